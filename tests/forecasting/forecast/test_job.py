import json
import pickle
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import penumbral as pn
from penumbral import limits
from penumbral.forecasting.models.choice import MODELS
from penumbral.render.json_text import json_text
from tests.forecasting.samples import daily, wards, weekly_arrivals
from tests.paths import INPUTS, PAPER_SERIES

PAPER = {"model": "circular", "order": 2, "partitions": 14, "universe": (3920, 5600)}
BOUNDS = ["forecast-lo-95", "forecast-lo-80", "forecast", "forecast-hi-80", "forecast-hi-95"]


def summary(result):
    return " ".join(result.document().summary)


@pytest.mark.parametrize("model", MODELS)
def test_a_constant_series_stays_constant(model):
    result = pn.forecast(INPUTS / "series_constant.csv", model=model, steps=True, above=12)
    np.testing.assert_allclose(result.table()[BOUNDS], np.full((14, 5), 12), rtol=1e-12)
    assert result.table()["chance-above-12"].max() == 0
    assert "Expect about 12 on average over the 14 days from Wed 31 Jan 2024." in summary(result)


@pytest.mark.parametrize("model", MODELS)
def test_falling_counts_stay_at_or_above_zero(model):
    result = pn.forecast(INPUTS / "series_falling_counts.csv", h=60, model=model)
    assert result.table()[BOUNDS].to_numpy().min() >= 0
    assert result.totals()["total-lo-95"].item() >= 0


@pytest.mark.parametrize("model", ["auto", "seasonal-naive"])
def test_weekdays_stay_aligned_across_missing_days(model):
    result = pn.forecast(INPUTS / "series_missing_days.csv", h=7, model=model)
    by_day = {f"{day:%a}": value for day, value in result.table()["ds", "forecast"].iter_rows()}
    assert by_day["Mon"] == pytest.approx(130, abs=8)
    assert by_day["Sun"] == pytest.approx(60, abs=8)
    assert any("gap" in note for note in result.notes)


def test_counted_visits_repeat_by_weekday():
    visits = pn.read_series(INPUTS / "series_one_row_per_visit.csv", freq="day", aggregate="count")
    table = pn.forecast(visits, h=7).table().sort(pl.col("ds").dt.weekday())
    assert table["forecast"].to_list() == pytest.approx([5, 4, 3, 3, 4, 2, 0], abs=0.5)


@pytest.mark.parametrize(
    ("name", "dates"),
    [
        ("series_us_monthly.csv", [date(2024, 1, 1), date(2024, 2, 1)]),
        ("series_month_end.csv", [date(2024, 1, 31), date(2024, 2, 29)]),
    ],
)
def test_forecasts_carry_the_next_dates(name, dates):
    assert pn.forecast(INPUTS / name, h=2).table()["ds"].to_list() == dates


@pytest.mark.parametrize("name", ["series_german_excel.csv", "series_newest_first.csv"])
def test_a_saved_file_gives_the_same_forecast_as_a_clean_one(name):
    saved, clean = (pn.forecast(path, **PAPER).table() for path in (INPUTS / name, PAPER_SERIES))
    assert saved.drop("unique_id").equals(clean.drop("unique_id"))


def test_the_json_of_the_paper():
    found = json.loads(json_text(pn.forecast(PAPER_SERIES, h=2, steps=True, **PAPER)))
    assert found["model"] == "circular"
    assert set(found["forecast"][0]) == {"unique_id", "ds", *BOUNDS}
    assert [row["ds"] for row in found["forecast"]] == ["2002-01-01", "2002-01-02"]
    (steps,) = found["steps"]
    assert steps["states"] == pl.read_csv(INPUTS / "series_printed.csv")["state"].to_list()
    assert steps["fitted"][:3] == [None, None, 4100]
    assert steps["in_sample"] == pytest.approx({"rmse": 71.72, "afe": 1.24}, abs=0.005)


def test_the_steps_hold_the_tables_of_the_paper():
    document = pn.forecast(PAPER_SERIES, steps=True, **PAPER).document()
    tables = {table.title: table.frame for table in document.steps}
    assert [frame.height for frame in tables.values()] == [14, 84, 14, 43, 41, 25, 43, 1, 10]
    assert tables["Rules of order 2"]["rule"][-1] == "12, 12 → 14"
    assert tables["Rule groups"].row(0) == ("1, 1", 3, 4100, "1, 1, 2")
    assert (
        "In sample, on values that the rules have seen: RMSE 71.72, AFE 1.24%." in document.summary
    )


def test_the_job_and_the_estimators_agree():
    y = weekly_arrivals()
    estimators = {"auto": pn.AutoFTS(season_length=7), "circular": pn.CircularFTS()}
    for name, estimator in estimators.items():
        season = 7 if name == "auto" else None
        table = pn.forecast(y, h=9, model=name, season_length=season).table()
        np.testing.assert_allclose(table["forecast-hi-80"], estimator.fit(y).predict(9).upper[80])


@pytest.mark.parametrize("model", MODELS)
@settings(max_examples=15)
@given(
    seed=st.integers(0, 10**6), length=st.integers(3, 90), factor=st.sampled_from([1e-9, 0.37, 1e9])
)
def test_rescaling_a_series_rescales_its_nested_intervals(model, seed, length, factor):
    y = np.random.default_rng(seed).normal(size=length).cumsum()
    plain, scaled = (
        pn.forecast(v, h=5, model=model).table()[BOUNDS].to_numpy() for v in (y, y * factor)
    )
    np.testing.assert_allclose(scaled / factor, plain, rtol=1e-6, atol=1e-6)
    assert (np.diff(plain) >= 0).all()


def test_the_summary_tells_a_planner_what_to_expect():
    result = pn.forecast(daily(weekly_arrivals()), above=125)
    text = summary(result)
    assert "over the 14 days from Mon 20 May 2024: highest" in text
    assert f"that makes {result.table()['forecast'].sum():,.0f} in total (80% range" in text
    assert "The chance of exceeding 125 peaks at" in text
    assert "Tested on the last 70 days without seeing them, 14 at a time" in text
    assert "better than repeating the last week" in text
    assert "weekly pattern (Monday" in text and "average, Sunday" in text


def test_the_recent_check_is_a_backtest():
    frame = daily(weekly_arrivals())
    check = pn.forecast(frame, model="chen").series().check
    mae = dict(pn.backtest(frame, model="chen").table()["model", "mae"].iter_rows())
    assert (check.mae, check.naive_mae) == (mae["chen"], mae["seasonal-naive"])


def test_days_still_being_reported_get_a_note_whose_date_removes_them():
    y = weekly_arrivals()
    y[-2:] = [20, 3]
    result = pn.forecast(daily(y))
    assert "Take care: this leans on the last 2 days" in summary(result)
    (note,) = result.notes
    assert "last 2 values" in note and "until='2024-05-17'" in note
    assert not pn.forecast(daily(y[:-2])).notes


@pytest.mark.parametrize("model", ["circular", "seasonal-naive"])
def test_each_of_many_series_is_forecast_as_if_alone(model):
    frame, calls = wards(600), []
    result = pn.forecast(frame, h=3, model=model, progress=lambda *call: calls.append(call))
    for name in ("ward 0", "ward 333", "ward 599"):
        alone = pn.forecast(frame.filter(unique_id=name), h=3, model=model).table()
        assert result.table().filter(unique_id=name).equals(alone)
        assert result.series(name).prediction.mean.tolist() == alone["forecast"].to_list()
    shares = [done / total for done, total in calls]
    assert shares == sorted(shares) and shares[0] < shares[-1] == 1


def test_the_summary_of_many_names_those_likely_to_pass_the_capacity():
    frame = pl.concat([wards(2), daily(2 * weekly_arrivals(), "busy")])
    text = summary(pn.forecast(frame, above=200, gaps="unknown"))
    assert "More likely than not to exceed 200 on its worst day: busy (over 99%)." in text
    assert "of 3 series" in text


def test_bad_series_are_named_and_the_others_are_kept():
    short, wild = daily([90, 91], "short"), daily([90, 91, 92, 999], "wild")
    frame = pl.concat([short, wards(2), wild])
    result = pn.forecast(frame, model="circular", universe=(0, 300), gaps="unknown")
    assert result.ids.to_list() == ["ward 0", "ward 1"]
    reasons = {skipped.name: skipped.reason for skipped in result.skipped}
    assert "2 values, and a rule of order 2 needs 3" in reasons["short"]
    assert "999 at 2024-01-04 lies outside" in reasons["wild"]
    assert "2 more could not be forecast." in summary(result)
    with pytest.raises(pn.InputError, match="no series 'wild'"):
        result.series("wild")


@pytest.mark.parametrize("model", ["auto", "chen"])
def test_point_forecasts_alone_are_the_same_forecasts(model):
    alone, full = (pn.forecast(PAPER_SERIES, model=model, level=level) for level in (None, [80]))
    assert alone.table().equals(full.table()["unique_id", "ds", "forecast"])
    assert alone.prediction.upper == {} and "range" not in summary(alone)


def test_pandas_in_gives_pandas_out():
    days = pd.date_range("2024-01-01", periods=30)
    frame = pd.DataFrame({"ward": "A", "day": days, "beds": np.arange(30.0)})
    found = pn.forecast(frame, 2, model="naive", id_col="ward", time_col="day", target_col="beds")
    assert found.to_frame()["ds"].tolist() == [days[-1] + timedelta(days=n) for n in (1, 2)]


@pytest.mark.parametrize(
    "options", [PAPER, {}, {"model": "yu", "memory": 20, "level": [], "above": 5e3}]
)
def test_the_settings_repeat_the_result(options):
    result = pn.forecast(PAPER_SERIES, **options)
    assert pn.forecast(PAPER_SERIES, **result.settings).table().equals(result.table())


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "y", [[0, 0, 0], [5, 7, 6], [-1e-200, None, 2e-200, 0], [1e100, 3e100, 2e100, 0]]
)
def test_awkward_series_give_a_whole_answer(model, y):
    result = pn.forecast(y, h=4, model=model, steps=True, above=1)
    assert np.isfinite(result.table().drop("unique_id").to_numpy()).all()
    assert "nan" not in summary(result).lower()
    assert len(json.loads(json_text(result))["steps"][0]["fitted"]) == len(y)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "arima"}, "Choose from auto, circular"),
        ({"model": ["auto", "chen"]}, "compare several with backtest"),
        ({"h": 0}, "h=0"),
        ({"h": limits.HORIZON + 1}, "from 1 to 10,000"),
        ({"level": [100]}, "not a percentage"),
        ({"above": float("nan")}, "not a capacity"),
        ({"season_length": 0}, "season_length=0"),
        ({"universe": (0, 9999)}, "universe= has no effect on auto"),
        ({"model": "chen", "p": 0.2}, "takes it: circular"),
        ({"model": "circular", "holidays": "US"}, "takes it: auto"),
        ({"model": "song-chissom", "order": 2}, "first order only"),
        ({"model": "circular", "universe": (4000, 6000)}, "3,929.69 at 2001-11-01 lies outside"),
        ({"holidays": "Atlantis"}, "Atlantis"),
        ({"holidays": 5}, "holidays"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(pn.InputError, match=message):
        pn.forecast(PAPER_SERIES, **options)


@pytest.mark.parametrize("job", [pn.forecast, pn.backtest])
def test_values_too_large_to_compute_with_are_refused(job):
    with pytest.raises(pn.InputError, match="beyond the limit"):
        job([1, -1.7e308, 1.7e308, 4, 5], h=1, model="circular")


def test_columns_cannot_be_named_for_series_that_are_read():
    with pytest.raises(pn.InputError, match="read_series"):
        pn.forecast(pn.read_series(PAPER_SERIES), target_col="value")


def test_too_many_rows_or_steps_are_refused():
    count = limits.FORECAST_ROWS // limits.HORIZON + 1
    frame = pl.DataFrame(
        {"unique_id": np.arange(3 * count) // 3, "ds": [1, 2, 3] * count, "y": 1.0}
    )
    with pytest.raises(pn.InputError, match="the limit is 25,000,000"):
        pn.forecast(frame, h=limits.HORIZON)
    with pytest.raises(pn.InputError, match="at most 200 series"):
        pn.forecast(frame, steps=True)


def test_a_series_check_does_not_depend_on_what_was_looked_at_before():
    rng = np.random.default_rng(0)
    frame = pl.concat(
        pl.DataFrame({"unique_id": f"s{at}", "ds": range(n), "y": rng.normal(size=n).cumsum()})
        for at, n in enumerate(range(40, 100, 5))
    )
    alone, after_others = pn.forecast(frame, 4), pn.forecast(frame, 4)
    after_others.sample()
    assert alone.series("s3").check.mae == pytest.approx(after_others.series("s3").check.mae)


@pytest.mark.parametrize("level", [None, [80]])
def test_a_result_pickles_without_the_columns_that_were_not_used(level):
    frame = daily(weekly_arrivals()).with_columns(
        contact=pl.format("p{}@example.org", pl.row_index())
    )
    result = pn.forecast(frame, level=level)
    result.series()
    stored = pickle.dumps(result)
    assert b"example.org" not in stored
    assert pickle.loads(stored).totals().equals(result.totals())
