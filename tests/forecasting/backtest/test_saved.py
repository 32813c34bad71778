"""Scoring a saved forecast. The files in inputs/saved are of format 1, and must always open."""

import json
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest

import penumbral as pn
from tests.command import run, run_json
from tests.forecasting.samples import daily, wards, weekly_arrivals
from tests.paths import INPUTS
from tests.results import ARRIVALS

FORMATS = ["csv", "xlsx", "json"]


def errors(result):
    return dict(result.table()["model", "mae"].rows())


@pytest.mark.parametrize("kind", FORMATS)
def test_files_of_format_1_open_whole(kind):
    found = run_json("backtest", ARRIVALS, "--saved", INPUTS / "saved" / f"forecast.{kind}")
    saved, last_value, last_week = found["scores"]
    assert (saved["model"], round(saved["mae"], 2)) == ("saved", 13.70)
    y, stored = pl.read_csv(ARRIVALS)[:, 1].to_numpy(), pl.read_csv(INPUTS / "saved/forecast.csv")
    assert last_value["mae"] == pytest.approx(np.abs(y[-14:] - y[-15]).mean())
    assert last_week["mae"] == pytest.approx(np.abs(y[-14:] - np.tile(y[-21:-14], 2)).mean())
    came = pl.Series(y[-14:])
    inside = (stored["forecast-lo-80"] <= came) & (stored["forecast-hi-80"] >= came)
    assert saved["coverage-80"] == pytest.approx(100 * inside.mean())
    for name in stored.columns[2:]:
        assert [row[name] for row in found["forecasts"]] == pytest.approx(stored[name].to_list())


@pytest.mark.parametrize("above", [140, {"arrivals": 140}])
def test_retyped_headers_lose_no_range_or_chance(above):
    saved = pn.forecast(pn.read_series(ARRIVALS, until="2025-06-16"), above=above).table()
    retyped = saved.rename(lambda name: name.replace("-", " ").title())
    scores = pn.backtest(ARRIVALS, saved=retyped).table()
    assert {"coverage-80", "brier"} <= set(scores.columns)
    assert scores.equals(pn.backtest(ARRIVALS, saved=saved).table())


@pytest.mark.parametrize("above", ["94%", 94, 0.94])
def test_a_saved_chance_on_percentages_is_scored_in_their_units(above, tmp_path):
    whole = pn.read_series(INPUTS / "series_percent.csv")
    past = pn.read_series(INPUTS / "series_percent.csv", until=str(whole.times[-15])[:10])
    made = pn.forecast(past, above=above)
    made.save(tmp_path / "f.csv")
    passed = whole.values[-14:] > 0.94
    assert 0 < passed.sum() < 14
    brier = pn.backtest(whole, saved=tmp_path / "f.csv").table()["brier"][0]
    assert brier == pytest.approx(np.mean((made.chances[0] - passed) ** 2))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_saved_forecast_scores_as_the_backtest_of_its_window(kind, tmp_path):
    frame = wards(3).filter(pl.col("ds") < date(2024, 4, 1))
    frame = frame.with_columns(pl.col("unique_id").replace({"ward 0": "=A1", "ward 1": "007"}))
    past = frame.filter(pl.col("ds") <= pl.col("ds").max() - pl.duration(days=7))
    pn.forecast(past, 7, model="chen", above=100).save(tmp_path / f"f.{kind}")
    found = pn.backtest(frame, saved=tmp_path / f"f.{kind}").table().filter(model="saved")
    expected = pn.backtest(frame, 7, n_windows=1, model="chen", above=100).table()
    assert found["unique_id"].to_list() == ["=A1", "007", "ward 2"]
    for name in ("mae", "mase", "coverage-80", "brier"):
        np.testing.assert_allclose(found[name], expected.filter(model="chen")[name])


def test_only_the_steps_that_have_come_are_scored():
    y = weekly_arrivals()
    made = pn.forecast(daily(y[:100]), 14, model="naive")
    result = pn.backtest(daily(y[:104]), saved=made)
    assert errors(result)["saved"] == pytest.approx(np.abs(y[100:104] - y[99]).mean())
    assert "4 of its 14 days" in result.document().summary[-1]


def test_the_new_values_alone_are_enough_but_give_no_naive_forecast():
    y = weekly_arrivals()
    made = pn.forecast(daily(y[:100]), 14, model="naive")
    result = pn.backtest(daily(y)[102:], saved=made)
    expected = pytest.approx(np.abs(y[102:114] - y[99]).mean())
    assert errors(result) == {"saved": expected, "naive": None, "seasonal-naive": None}
    assert "repeating" not in result.document().summary[0]


def test_a_total_is_set_against_the_sum_of_its_series():
    frame = wards(2).filter(pl.col("ds") < date(2024, 4, 1))
    last = frame.filter(pl.col("ds") == pl.col("ds").max())
    saved = pl.DataFrame({"unique_id": ["ward 0", "ward 1", "gone", "Total"]})
    saved = saved.with_columns(forecast=pl.Series([50.0, 50, 0, 100]))
    result = pn.backtest(frame, saved=saved[[0, 1, 3]].with_columns(ds=last["ds"][0]))
    assert result.table().filter(unique_id="Total")["mae"][0] == pytest.approx(
        abs(last["y"].sum() - 100)
    )
    result = pn.backtest(frame, saved=saved.with_columns(ds=last["ds"][0]))
    assert [each.name for each in result.skipped] == ["Total", "gone"]


def test_numbered_steps(tmp_path):
    pn.forecast([1, 2, 3], 2, model="naive").save(tmp_path / "f.csv")
    assert errors(pn.backtest([1, 2, 3, 5, 7], saved=tmp_path / "f.csv"))["saved"] == 3


def test_weekly_totals_are_not_scored_against_days_and_the_advice_mends_it(tmp_path):
    weeks = ["--freq", "week", "--aggregate", "sum"]
    run(
        "forecast",
        ARRIVALS,
        *weeks,
        "--until",
        "2025-05-04",
        "--horizon",
        4,
        "--out",
        tmp_path / "f.csv",
    )
    with pytest.raises(pn.InputError, match=r"freq= and aggregate="):
        pn.backtest(ARRIVALS, saved=tmp_path / "f.csv")
    found = run_json("backtest", ARRIVALS, *weeks, "--saved", tmp_path / "f.csv")
    assert min(row["y"] for row in found["forecasts"]) > 700


def test_the_report_and_the_chart_are_written_but_never_over_the_saved_file(tmp_path):
    saved = tmp_path / "f.csv"
    saved.write_bytes((INPUTS / "saved/forecast.csv").read_bytes())
    result = pn.backtest(ARRIVALS, saved=saved)
    result.save(tmp_path / "score.html")
    result.save(tmp_path / "score.svg")
    assert "80% range" in (tmp_path / "score.svg").read_text("utf-8")
    with pytest.raises(pn.InputError, match="is an input"):
        result.save(saved)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps({"format": 2, "forecast": []}), "a later version"),
        ('{"forecast": [', "damaged"),
        ('{"groups": []}', "another job"),
        ("date,arrivals\n2025-06-17,3", "no column 'unique_id'"),
        ("unique_id,ds,forecast\ny,2030-01-01,130", "forecasts 2030-01-01 to 2030-01-01"),
        ("unique_id,ds,forecast\na,2025-06-17,3\nb,2025-06-17,3", "forecasts 'a', 'b'"),
        ("unique_id,ds,forecast\na,2025-06-17,3\na,2025-06-17,4", "row 3 repeats"),
        ("unique_id,ds,forecast\na,44,3", "numbered steps"),
    ],
)
def test_what_cannot_be_scored_is_refused(content, message, tmp_path):
    (tmp_path / "f").write_text(content)
    with pytest.raises(pn.InputError, match=message):
        pn.backtest(ARRIVALS, saved=tmp_path / "f")


def test_options_of_models_are_refused_beside_a_saved_forecast():
    with pytest.raises(pn.InputError, match="h= has no effect beside saved="):
        pn.backtest(ARRIVALS, 7, saved=INPUTS / "saved/forecast.csv")


@pytest.mark.parametrize("kind", FORMATS)
def test_hours_in_a_zone_come_back_on_the_same_clock(kind, tmp_path):
    start = datetime(2024, 3, 20, tzinfo=ZoneInfo("Europe/Berlin"))
    hours = pl.datetime_range(start, start + timedelta(13), "1h", eager=True)
    frame = pl.DataFrame({"ds": hours, "y": hours.dt.hour()})
    pn.forecast(frame[:240], 60, model="seasonal-naive").save(tmp_path / f"f.{kind}")
    result = pn.backtest(frame, saved=tmp_path / f"f.{kind}")
    assert (errors(result)["saved"], result.forecasts().height) == (0, 59)


WARDS = ARRIVALS.with_name("wards.csv")


def test_a_stored_workbook_of_wards_and_their_total_opens_whole():
    result = pn.backtest(WARDS, id_col="ward", saved=INPUTS / "saved/forecast_wards.xlsx")
    scores = result.table().filter(model="saved")
    assert sorted(scores["mae"].round(2)) == [2.47, 2.59, 4.28, 4.91, 6.13]
    assert result.overview()["mae"][0] == pytest.approx((2.47 + 2.59 + 4.28 + 6.13) / 4, abs=0.01)


def test_a_total_is_not_scored_against_fewer_wards_and_the_advice_mends_it():
    saved = INPUTS / "plans/saved_without_a_ward.csv"
    with pytest.raises(pn.InputError, match="'Total' is not the sum"):
        pn.backtest(WARDS, id_col="ward", saved=saved)
    rest = pl.read_csv(saved).filter(pl.col("unique_id") != "Total")
    assert len(pn.backtest(WARDS, id_col="ward", saved=rest).ids) == 3


def test_one_weeks_sum_is_not_scored_against_a_day():
    saved = INPUTS / "plans/saved_week_sum.xlsx"
    for source in (saved, pl.read_excel(saved)):
        with pytest.raises(pn.InputError, match="other steps"):
            pn.backtest(ARRIVALS, saved=source)
    assert (
        pn.backtest(ARRIVALS, saved=saved, freq="week", aggregate="sum").forecasts()["y"][0] > 700
    )


def test_days_are_not_scored_against_weeks():
    with pytest.raises(pn.InputError, match="shorter steps"):
        pn.backtest(ARRIVALS, saved=INPUTS / "saved/forecast.csv", freq="week", aggregate="sum")


def test_one_ward_is_not_scored_against_another():
    y = weekly_arrivals()
    made = pn.forecast(daily(y[:100], "Surgery"), model="naive")
    with pytest.raises(pn.InputError, match="'Surgery', and the data hold 'Medicine'"):
        pn.backtest(daily(y, "Medicine"), saved=made)
    assert pn.backtest(daily(y), saved=made).forecasts().height == 14


@pytest.mark.parametrize("lost", [8, 17, 45, 90])
def test_a_file_that_is_cut_off_is_refused(lost, tmp_path):
    (tmp_path / "f.csv").write_bytes((INPUTS / "saved/forecast.csv").read_bytes()[:-lost])
    with pytest.raises(pn.InputError, match="row 15"):
        pn.backtest(ARRIVALS, saved=tmp_path / "f.csv")


def test_the_order_of_dates_holds_for_the_saved_file_too(tmp_path):
    (tmp_path / "f.csv").write_text("unique_id,ds,forecast\ny,03/04/2024,50\n")
    frame = daily(np.arange(140) % 100)
    for dates, day in (("day-first", date(2024, 4, 3)), ("month-first", date(2024, 3, 4))):
        scored = pn.backtest(frame, saved=tmp_path / "f.csv", dates=dates).forecasts()
        assert scored["ds"].to_list() == [day]


def test_saved_subtotals_and_quantiles_score_as_the_backtest_of_their_window():
    frame = wards(4).filter(pl.col("ds") < date(2024, 4, 1))
    frame = frame.with_columns(site=pl.col("unique_id").is_in(["ward 0", "ward 1"]).cast(str))
    options = {"subtotals": "site", "quantiles": 0.9, "model": "chen"}
    ids = {"id_col": ["site", "unique_id"]}
    made = pn.forecast(frame, 7, until="2024-03-24", **ids, **options)
    found = pn.backtest(frame, saved=made, **ids).table().filter(model="saved")
    expected = pn.backtest(frame, 7, n_windows=1, **ids, **options).table().filter(model="chen")
    assert found["unique_id"].equals(expected["unique_id"])
    for name in ("mae", "bias", "pinball-90"):
        np.testing.assert_allclose(found[name], expected[name])


def test_a_cut_is_noticed_where_the_last_column_is_blank_for_some_series(tmp_path):
    pn.forecast(wards(2), 7, until="2024-03-01", above={"ward 0": 90}).save(tmp_path / "f.csv")
    (tmp_path / "f.csv").write_bytes((tmp_path / "f.csv").read_bytes()[:-8])
    with pytest.raises(pn.InputError, match="cut off"):
        pn.backtest(wards(2), saved=tmp_path / "f.csv")
