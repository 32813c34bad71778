import json

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_rel

import penumbral as pn
from penumbral import limits
from penumbral.forecasting.models.choice import MODELS
from penumbral.forecasting.models.published.partitions import PARTITIONERS
from penumbral.render.json_text import json_text
from tests.forecasting.samples import daily, wards, weekly_arrivals
from tests.naive import rule_models as naive
from tests.paths import INPUTS, PAPER_SERIES


def row_of(result, model):
    return result.table().row(by_predicate=pl.col("model") == model, named=True)


@pytest.mark.parametrize("model", ["auto", "circular", "cheng", "seasonal-naive"])
def test_scores_equal_those_of_forecasts_made_one_window_at_a_time(model):
    y = weekly_arrivals()
    y[[30, 121]], y[131] = np.nan, 0
    windows, inside, briers = [], [], []
    for origin in range(100, 140, 10):
        made = pn.forecast(daily(y[:origin]), h=10, model=model, above=100).table()
        actual = y[origin : origin + 10]
        windows.append((y[:origin], actual, made["forecast"]))
        for value, row in zip(actual, made.iter_rows(named=True), strict=True):
            if not np.isnan(value):
                inside.append(row["forecast-lo-80"] <= value <= row["forecast-hi-80"])
                briers.append((row["chance-above-100"] - (value > 100)) ** 2)
    expected = naive.scores(windows, season=7)
    expected |= {"coverage-80": 100 * np.mean(inside), "brier": np.mean(briers)}
    found = row_of(pn.backtest(daily(y), h=10, n_windows=4, model=model, above=100), model)
    assert {name: found[name] for name in expected} == pytest.approx(expected)


@settings(max_examples=25)
@given(
    seed=st.integers(0, 10**6),
    window=st.integers(1, 4),
    partitioner=st.sampled_from(PARTITIONERS),
    change=st.sampled_from([-50.0, 0.0, 1e6]),
)
def test_changing_the_future_never_changes_an_earlier_window(seed, window, partitioner, change):
    rng = np.random.default_rng(seed)
    y = weekly_arrivals(seed, 70)
    y[rng.integers(1, 69, 8)] = np.nan
    origin = 70 - 5 * (5 - window)
    changed = np.concatenate([y[:origin], change * rng.random(70 - origin)])
    options = {"h": 5, "n_windows": 4, "model": MODELS, "partitioner": partitioner, "p": 0.8}
    before, after = (
        pn.backtest(daily(values), **options).forecasts().drop("y") for values in (y, changed)
    )
    earlier = pl.col("window") <= window
    assert before.filter(earlier).equals(after.filter(earlier))
    assert window == 4 or not before.equals(after)


def test_each_window_gets_its_own_holidays():
    y = weekly_arrivals(days=730)
    y[[359, 724]] = 20  # Christmas Day, 2024 and 2025.
    windows = pn.backtest(daily(y), h=14, n_windows=2, holidays="US").forecasts()
    last = windows.filter(model="auto", window=2)["forecast"]
    assert last.equals(pn.forecast(daily(y[:-14]), holidays="US").table()["forecast"])
    assert last[8] < pn.forecast(daily(y[:-14])).table()["forecast"][8] - 10


def test_the_papers_model_does_not_beat_the_last_value_on_unseen_points():
    result = pn.backtest(
        PAPER_SERIES, h=1, n_windows=23, model="circular", order=[1, 2, 3], universe=(3920, 5600)
    )
    *circular, last_value, _ = result.table()["rmse"]
    assert round(last_value) == 137
    assert all(150 <= rmse <= 171 for rmse in circular)


def test_seasonal_naive_on_the_iowa_arrivals_equals_statsforecast(real_data):
    result = pn.backtest(real_data / "ed_iowa_daily.csv", h=14, n_windows=26, model="naive")
    assert round(row_of(result, "seasonal-naive")["mae"], 2) == 16.06


def test_diebold_mariano_is_the_paired_test_on_windows_against_the_better_naive():
    result = pn.backtest(daily(weekly_arrivals()), h=7, n_windows=9, model="yu")
    errors = result.forecasts().with_columns(error=(pl.col("y") - pl.col("forecast")).abs())

    def by_window(model):
        return errors.filter(model=model)["error"].to_numpy().reshape(9, 7).mean(axis=1)

    for model in ("yu", "naive"):
        expected = ttest_rel(by_window(model), by_window("seasonal-naive"))
        found = row_of(result, model)
        assert (found["dm"], found["dm-p"]) == pytest.approx((expected.statistic, expected.pvalue))
    assert row_of(result, "seasonal-naive")["dm"] is None


def test_lists_give_every_combination_once_and_then_the_naive_pair():
    names = ["naive", "chen", "song-chissom", "chen"]
    result = pn.backtest(PAPER_SERIES, h=2, model=names, order=[1, 2], partitions=[5, 9])
    assert result.table()["model", "order", "partitions"].rows() == [
        *(("chen", order, sets) for order in (1, 2) for sets in (5, 9)),
        ("song-chissom", 1, 5),
        ("song-chissom", 1, 9),
        ("naive", None, None),
        ("seasonal-naive", None, None),
    ]
    alone = pn.backtest(PAPER_SERIES, h=2, model="chen", order=2, partitions=5)
    assert result.table().row(2) == alone.table().row(0)
    assert len(set(result.labels)) == 8
    assert pn.backtest(PAPER_SERIES, **result.settings).table().equals(result.table())


def test_counts_of_sets_go_to_auto_only_when_no_published_model_is_listed():
    beside = pn.backtest(PAPER_SERIES, model=["auto", "circular", "pythagorean"], partitions=20)
    assert (
        beside.labels[:2] == ["auto", "circular"] and "partitions" not in beside.models[0].options
    )
    assert "'circular', 'pythagorean' choose the same states" in beside.notes[-1]
    alone = pn.backtest(PAPER_SERIES, partitions=[3, 7])
    assert alone.labels[:2] == ["auto (3 sets)", "auto (7 sets)"]


def test_the_json_and_the_summary():
    result = pn.backtest(daily(weekly_arrivals()), h=7, steps=True)
    found = json.loads(json_text(result))
    assert [row["model"] for row in found["scores"]] == ["auto", "naive", "seasonal-naive"]
    measures = {"unique_id", "mae", "rmse", "mase", "smape", "afe", "coverage-80", "coverage-95"}
    assert measures <= set(found["scores"][0])
    first = found["steps"][0]["forecasts"][0]
    assert (first["cutoff"], first["ds"]) == ("2024-03-10", "2024-03-11")
    text = " ".join(result.document().summary)
    assert "better than repeating the last week" in text
    assert "the last 10 stretches of 7 days" in text


def test_a_constant_series_has_no_error_and_no_test():
    result = pn.backtest(INPUTS / "series_constant.csv", h=3, model=["chen", "circular"])
    assert set(result.table()["mae", "smape", "coverage-80", "mase", "dm"].rows()) == {
        (0, 0, 100, None, None)
    }
    assert "the same as repeating the last value" in result.document().summary[0]


def test_without_rules_many_series_are_scored_as_if_alone_and_short_ones_are_named():
    frame = pl.concat([daily(np.arange(20), "new"), wards(5)])
    result = pn.backtest(frame, h=7, n_windows=3, gaps="unknown", rules=False)
    alone = pn.backtest(frame.filter(unique_id="ward 3"), h=7, n_windows=3, rules=False)
    assert result.table().filter(unique_id="ward 3").equals(alone.table())
    assert result.forecasts("ward 3").equals(alone.forecasts())
    assert result.history("ward 3").equals(frame.filter(unique_id="ward 3").drop("unique_id"))
    (skipped,) = result.skipped
    assert skipped.name == "new" and "n_windows=2 or fewer" in skipped.reason
    mean_error = result.table().filter(model="auto")["mae"].mean()
    assert result.overview()["mae"][0] == pytest.approx(mean_error)
    assert result.document().title == "Backtest of 5 series"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"h": 10, "n_windows": 5}, "43 points: too few for 5 windows of 10 .* n_windows=4"),
        ({"h": 50}, "too few for 1 window of 50"),
        ({"n_windows": 0}, "n_windows=0"),
        ({"n_windows": limits.WINDOWS + 1}, "from 1 to 10,000"),
        ({"model": []}, "empty list"),
        ({"model": ["auto", "arima"]}, "arima"),
        ({"model": "chen", "order": [1, 99]}, "order=99"),
        ({"model": "song-chissom", "order": [2, 3]}, "first order only"),
        ({"model": ["auto", "chen"], "p": 0.3}, "p= has no effect"),
        ({"model": "chen", "order": [1, 2], "partitions": range(2, 200)}, "the limit is 200"),
        ({"model": "chen", "universe": (0, 5500)}, "5,539.31 at 2001-12-12 lies outside"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(pn.InputError, match=message):
        pn.backtest(PAPER_SERIES, **options)


def test_too_much_refitting_is_refused():
    with pytest.raises(pn.InputError, match="the limit is 5,000,000,000"):
        pn.backtest(np.ones(200_000), h=1, n_windows=limits.WINDOWS)


def test_provisional_last_days_are_warned_of_as_in_a_forecast():
    y = weekly_arrivals()
    y[-2:] = 30, 5
    (warning,) = pn.forecast(daily(y)).notes
    assert "until='2024-05-17'" in warning
    assert warning in pn.backtest(daily(y), n_windows=1).notes
    assert warning in pn.backtest(daily(y), saved=pn.forecast(daily(y[:-7]))).notes


def test_a_test_with_explanatory_columns_says_that_it_knew_their_values():
    heat = np.random.default_rng(1).uniform(0, 30, 140)
    frame = daily(weekly_arrivals() + 3 * heat).with_columns(heat=heat)
    told, untold = (pn.backtest(frame, 7, n_windows=2, using=using) for using in ("heat", None))
    assert "used the true values of heat" in told.document().summary[-1]
    assert row_of(told, "auto")["mae"] < row_of(untold, "auto")["mae"] / 2


def test_a_stretch_without_a_value_is_not_scored():
    with pytest.raises(pn.InputError, match="holds no value"):
        pn.backtest(daily(weekly_arrivals()), 7, n_windows=1, model="naive", exclude="2024-05..")
