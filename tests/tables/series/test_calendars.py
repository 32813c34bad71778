import tracemalloc
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from penumbral import limits, read_series
from penumbral.calendars.frequency import Frequency
from penumbral.errors import InputError
from tests.tables.series.support import NEW_YEAR, ahead, dated, notes, refusal, upload, written


@pytest.mark.parametrize(
    ("rule", "name", "seasons", "horizon"),
    [
        ("10s", "10 seconds", (6, 360), 6),
        ("5min", "5 minutes", (288, 2016), 288),
        ("90min", "90 minutes", (16, 112), 16),
        ("h", "hour", (24, 168), 24),
        ("D", "day", (7, 365), 14),
        ("3D", "3 days", (), 10),
        ("B", "business day", (5,), 10),
        (pd.offsets.CDay(weekmask="Sun Mon Tue Wed Thu"), "Mon,Tue,Wed,Thu,Sun", (5,), 10),
        (pd.offsets.CDay(weekmask="Mon Wed Fri"), "Mon,Wed,Fri", (3,), 6),
        ("W-SAT", "week", (52,), 52),
        ("4W", "4 weeks", (13,), 13),
        *((rule, "month", (12,), 12) for rule in ("MS", "ME", "BMS", "BME")),
        *((rule, "quarter", (4,), 4) for rule in ("QS", "QE", "QE-JAN")),
        ("6MS", "6 months", (2,), 2),
        *((rule, "year", (), 5) for rule in ("YS", "YE", "YE-FEB")),
    ],
)
def test_calendars_continue_as_in_pandas(rule, name, seasons, horizon):
    times = pd.date_range("2021-01-01", periods=50, freq=rule)
    series = pd.Series(1.0, times[:40]).drop(times[[7, 20]])
    for table in (read_series(series), read_series(series, freq=name)):
        assert table.frequency == Frequency.named(name)
        assert [*table.times.tolist(), *table.future(10)[0].tolist()] == times.tolist()
        assert np.flatnonzero(np.isnan(table.values)).tolist() == [7, 20]
    assert (table.frequency.season_lengths, table.frequency.default_horizon) == (seasons, horizon)


def test_readings_a_little_early_or_late_are_on_time():
    times = [NEW_YEAR + timedelta(seconds=600 * step + step * 7 % 13) for step in range(99)]
    table = read_series(dated(times[:50] + times[51:]))
    assert (table.frequency.name, np.isnan(table.values).sum()) == ("10 minutes", 1)


def test_one_reading_a_day_at_any_hour_is_daily():
    times = [NEW_YEAR + timedelta(days=step, hours=step * 7 % 24) for step in range(20)]
    assert ahead(read_series(dated(times)), 1) == ["2024-01-21"]


def test_trading_days_with_some_saturdays_are_consecutive_steps():
    days = sorted([*written(100, "business day"), "2024-01-13", "2024-02-10", "2024-03-09"])
    table = read_series(dated(days))
    assert table.values.tolist() == list(range(10, 113))
    assert ahead(table) == ["2024-05-20", "2024-05-21"]
    assert "consecutive steps" in notes(table)
    assert len(read_series(dated(days), freq="day").values) == 138
    assert "2024-01-13 is not on the calendar" in refusal(dated(days), freq="business-day")


def test_one_saturday_does_not_cost_the_working_week():
    table = read_series(dated(sorted([*written(100, "business day"), "2024-01-13"])))
    assert (table.frequency.name, len(table.values)) == ("business day", 100)
    assert "1 value at times that are closed, the latest at 2024-01-13" in notes(table)


def test_shifts_at_uneven_hours():
    table = read_series(dated(f"{day} {hour}:00" for day in written(20) for hour in (7, 15, 20)))
    assert ahead(table) == ["2024-01-21 07:00:00", "2024-01-21 15:00:00"]


@pytest.mark.parametrize("days", [(1, 15), (1, 16), (15, 31), (10, 25)])
@pytest.mark.parametrize("off_weekends", [False, True])
def test_twice_a_month(days, off_weekends):
    months = pd.date_range("2021-01-01", periods=20, freq="MS")
    times = [month.replace(day=min(day, month.days_in_month)) for month in months for day in days]
    paid = [pd.offsets.BDay().rollback(time) if off_weekends else time for time in times[:35]]
    table = read_series(pd.Series(1.0, paid).drop(paid[9]))
    assert table.future(5)[0].tolist() == times[35:]
    assert np.flatnonzero(np.isnan(table.values)).tolist() == [9]


def test_irregular_closes_the_gaps_on_request():
    days = written(9)
    assert len(read_series(dated(days[:4] + days[6:]), freq="irregular").values) == 7


def test_rows_without_values_at_the_ends_are_left_out():
    table = read_series(upload(zip(written(6), ["", 1, "n/a", 3, "", ""], strict=True)))
    np.testing.assert_array_equal(table.values, [1, np.nan, 3])
    assert ahead(table, 1) == ["2024-01-05"]
    assert "3 rows without a value" in notes(table)


@pytest.mark.parametrize("frequency", ["hour", "day", "business day", "week", "month"])
@pytest.mark.parametrize(
    ("row", "years"), [(0, -1), (0, -1800), (33, 1), (33, 180), (35, 1), (35, 7000), (20, -20)]
)
def test_a_mistyped_year_is_named(frequency, row, years):
    cells = written(36, frequency, "%F %R")
    cells[row] = f"{int(cells[row][:4]) + years:04}{cells[row][4:]}"
    message = refusal(dated(cells))
    assert f"row {row + 2}: {cells[row][:10]}" in message
    assert "mistyped" in message


@pytest.mark.parametrize("typo", [1929, 2992, 19992, 199])
def test_a_mistyped_year_alone_is_named(typo):
    assert f"row 23: {typo} " in refusal(dated([*range(1971, 1992), typo], "year,students"))


def test_a_long_gap_that_is_written_out_is_kept():
    rows = [(month, "" if 20 < step < 35 else 1) for step, month in enumerate(written(36, "month"))]
    assert np.isnan(read_series(upload(rows)).values).sum() == 14


def test_many_rows_with_a_wrong_year_make_no_gaps():
    late = written(20, "15 minutes", "%F %R", datetime(9024, 1, 2))
    tracemalloc.start()
    message = refusal(dated(written(40, "15 minutes", "%F %R") + late))
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 10_000_000  # The gaps would take gigabytes.
    assert "row 42: 9024-01-02" in message
    assert "nearly all gaps" in message


def test_the_limit_on_all_points(monkeypatch):
    monkeypatch.setattr(limits, "SERIES_POINTS", 30)
    days = written(40)
    assert "40 points with its gaps" in refusal(dated(days[:10] + days[30:]))


@pytest.mark.parametrize("freq", ["fortnight", "0 days", "-1 day", "", 7, "99999999 weeks"])
def test_an_unknown_frequency_is_refused(freq):
    assert "is not known" in refusal(dated(written(9)), freq=freq)


def test_a_frequency_that_the_times_do_not_have_is_refused():
    assert "aggregate=" in refusal(dated(written(30)), freq="month")
    assert "more than one step" in refusal(dated(written(30)), freq="hour")
    assert "needs dates" in refusal([1, 2, 3], freq="day")


def test_the_future_ends_with_the_calendar():
    with pytest.raises(InputError, match="past the year 9999"):
        read_series(dated(written(5, "year"))).future(9_000)
