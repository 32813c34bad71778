from datetime import datetime, timedelta
from statistics import fmean

import numpy as np
import pandas as pd
import pytest

from penumbral import read_series
from tests.naive import series as naive
from tests.paths import INPUTS
from tests.tables.series.support import NEW_YEAR, dated, each, notes, refusal, upload, written


@pytest.mark.parametrize("how", ["sum", "mean"])
@pytest.mark.parametrize(
    ("step", "freq", "rule"),
    [
        ("15min", "hour", "h"),
        ("h", "day", "D"),
        ("D", "week", "W-MON"),
        ("D", "month", "MS"),
        ("B", "month", "MS"),
        ("MS", "year", "YS"),
    ],
)
def test_periods_match_pandas_without_the_partial_ends(how, step, freq, rule):
    start = "2021-03-10 05:30" if step in ("15min", "h") else "2021-03-10"
    series = pd.Series(np.arange(400.0) % 17, pd.date_range(start, periods=400, freq=step))
    expected = series.resample(rule, closed="left", label="left").agg(how)[1:-1]
    table = read_series(series, freq=freq, aggregate=how)
    assert table.times.tolist() == expected.index.tolist()
    np.testing.assert_allclose(table.values, expected)
    assert "first period" in notes(table)
    assert "last period" in notes(table)


def test_whole_ends_are_kept():
    table = read_series(dated(written(91)), freq="month", aggregate="count")
    assert table.values.tolist() == [31, 29, 31]
    assert not table.origin.notes


@pytest.mark.parametrize(("how", "combine"), [("count", len), ("sum", sum), ("mean", fmean)])
def test_events_match_the_plain_loop(how, combine):
    minutes = np.random.default_rng(0).integers(0, 30 * 1440, 900).tolist()
    moments = [NEW_YEAR + timedelta(minutes=minute) for minute in [0, 30 * 1440 - 1, *minutes]]
    moments = [moment for moment in moments if moment.day != 9]
    values = range(10, 10 + len(moments))
    empty = np.nan if how == "mean" else 0
    expected = naive.by_day(moments, values, lambda day: combine(day) if day else empty)
    table = read_series(dated(moments), freq="day", aggregate=how)
    np.testing.assert_allclose(table.values, list(expected.values()))


def test_an_export_that_stops_at_noon_loses_its_last_day():
    minutes = np.sort(np.random.default_rng(0).integers(0, 29 * 1440 + 720, 3_000)).tolist()
    visits = dated(NEW_YEAR + timedelta(minutes=minute) for minute in minutes)
    assert len(read_series(visits, freq="day", aggregate="count").values) == 29


def test_absent_readings_are_not_summed_as_zero():
    hours = pd.Series(1.0, pd.date_range("2024-01-01", periods=24 * 9, freq="h"))
    hours = hours.drop(hours.index[24:48]).drop(hours.index[72:84]).drop(hours.index[130])
    table = read_series(hours, freq="day", aggregate="sum")
    np.testing.assert_array_equal(table.values, [24, np.nan, 24, np.nan, 24, 23, 24, 24, 24])
    assert "a little low" in notes(table)


def test_opening_hours_are_whole_days():
    hours = pd.Series(1.0, pd.date_range("2024-01-01", periods=24 * 5, freq="h"))
    table = read_series(hours.between_time("08:00", "17:00"), freq="day", aggregate="sum")
    assert table.values.tolist() == [10] * 5


def test_wards_add_up_and_a_day_without_rows_stays_a_gap():
    rows = [(day, ward, 2) for day in written(9) if day != "2024-01-04" for ward in "AB"]
    table = read_series(upload(rows, "date,ward,beds"), aggregate="sum")
    np.testing.assert_array_equal(table.values, [4, 4, 4, np.nan, 4, 4, 4, 4, 4])


def test_counts_run_to_the_end_of_the_file():
    rows = [*((day, "A") for day in written(5)), ("2024-01-02", "B"), ("2024-01-02", "B")]
    table = read_series(upload(rows, "date,ward"), id_col="ward", freq="day", aggregate="count")
    assert each(table) == {"A": [1] * 5, "B": [2, 0, 0, 0]}


def test_a_mistyped_event_stretches_no_series():
    rows = [*((day, "A") for day in written(30)), (datetime(2204, 1, 5).date(), "B")]
    options = {"id_col": "ward", "freq": "day", "aggregate": "count"}
    assert "row 32: 2204-01-05" in refusal(upload(rows, "date,ward"), **options)


def test_options_that_cannot_work_are_refused():
    days = dated(written(20, start=datetime(2024, 1, 20)))
    assert "aggregate='median' is not known" in refusal(days, aggregate="median")
    assert "counts rows" in refusal(days, aggregate="count", target_col="value")
    assert "no whole period" in refusal(days, freq="month", aggregate="sum")
    assert "freq='day'" in refusal(INPUTS / "series_one_row_per_visit.csv", aggregate="count")
