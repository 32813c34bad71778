"""Times that never occur are part of the calendar, and no gaps."""

import numpy as np
import pandas as pd
import pytest

from penumbral import read_series
from penumbral.calendars.frequency import Frequency
from tests.tables.series.support import ahead, notes

SHOP = dict.fromkeys(range(5), (9, 17)) | {5: (10, 13)}


def open_times(hours, days, step="h", start="2024-01-01"):
    every = pd.date_range(start, pd.Timestamp(start) + pd.Timedelta(days=days), freq=step)[:-1]
    spans = [hours.get(day, (1, 0)) for day in every.day_of_week]
    return every[
        [first <= hour <= last for hour, (first, last) in zip(every.hour, spans, strict=True)]
    ]


@pytest.mark.parametrize("days", [10, 16, 45, 800])
@pytest.mark.parametrize(
    ("hours", "step", "name", "seasons"),
    [
        (dict.fromkeys(range(7), (7, 17)), "h", "hour, Mon-Sun 07:00-17:00", (11, 77)),
        (dict.fromkeys(range(5), (9, 16)), "30min", "30 minutes, Mon-Fri 09:00-16:30", (16, 80)),
        (SHOP, "h", "hour, Mon-Fri 09:00-17:00, Sat 10:00-13:00", (49,)),
    ],
)
def test_open_times_continue(hours, step, name, seasons, days):
    times = open_times(hours, days + 14, step)
    count = len(open_times(hours, days, step))
    series = pd.Series(1.0, times[:count])
    for table in (read_series(series), read_series(series, freq=name)):
        assert (table.frequency.name, table.frequency.season_lengths) == (name, seasons)
        assert [*table.times, *table.future(len(times) - count)[0]] == list(times)


def test_blank_rows_at_night_are_closed_and_a_holiday_is_a_gap():
    times = open_times(SHOP, 42)
    series = pd.Series(1.0, times[times.date != times[-60].date()]).asfreq("h")
    table = read_series(series, freq="hour")
    assert (len(table.values), np.isnan(table.values).sum()) == (6 * 49, 9)


def test_a_lunch_break_and_hours_past_midnight():
    every = pd.date_range("2024-01-01", periods=24 * 21, freq="h")
    table = read_series(pd.Series(1.0, every[every.hour.isin([0, 1, 12, 13, 19, 20, 21, 22, 23])]))
    assert table.frequency.name == "hour, Mon-Sun 00:00-01:00 12:00-13:00 19:00-23:00"
    assert table.frequency == Frequency.named("hourly 12:00-13:00 19:00-01:00")


def test_one_late_evening_is_left_out_and_the_note_says_how_to_keep_it():
    series = pd.Series(1.0, open_times(SHOP, 42).append(pd.to_datetime(["2024-02-01 18:00"])))
    table = read_series(series)
    assert len(table.values) == 6 * 49
    assert "freq='hour, 00:00-24:00' keeps" in notes(table)
    assert np.nansum(read_series(series, freq="hour, 00:00-24:00").values) == len(series)


def test_the_latest_hours_hold():
    earlier = open_times(SHOP | {6: (10, 13)}, 70)
    series = pd.Series(1.0, earlier.append(open_times(SHOP, 28, start="2024-03-11")))
    assert ahead(read_series(series), 1) == ["2024-04-08 09:00:00"]


@pytest.mark.parametrize("lost", [0.02, 0.1, 0.3])
@pytest.mark.parametrize("days", [6, 20, 30, 100])
def test_lost_readings_and_outages_close_nothing(lost, days):
    every = pd.date_range("2024-01-01", periods=24 * days, freq="h")
    for seed in range(5):
        kept = np.random.default_rng(seed).random(len(every)) > lost
        kept[-100:-70] = False
        assert read_series(pd.Series(1.0, every[kept]), gaps="unknown").frequency == Frequency(
            "hour"
        )


def test_sales_counted_by_the_hour_have_zeros_only_while_open():
    random, hours = np.random.default_rng(0), open_times(SHOP, 56)
    counts = random.poisson(2, len(hours)) + np.isin(np.arange(len(hours)), [0, len(hours) - 1])
    sales = hours.repeat(counts) + pd.to_timedelta(random.integers(0, 3600, counts.sum()), "s")
    table = read_series(pd.DataFrame({"sold": sales}), freq="hour", aggregate="count")
    expected = pd.Series(counts, hours)[table.times[0] : table.times[-1]]
    assert table.values.tolist() == expected.tolist()


def test_hours_summed_into_days_skip_the_closed_day():
    table = read_series(pd.Series(1.0, open_times(SHOP, 28)), freq="day", aggregate="sum")
    assert table.values.tolist() == [9, 9, 9, 9, 9, 4] * 4


def test_a_series_may_be_closed_while_others_are_open():
    days = pd.date_range("2024-01-01", periods=35)
    frames = (
        pd.DataFrame({"unique_id": name, "ds": own, "y": 1.0})
        for name, own in (("ward", days), ("clinic", days[days.day_of_week < 5]))
    )
    table = read_series(pd.concat(frames, ignore_index=True))
    assert table.closed(table.future(4)).tolist() == [[False] * 4, [True, True, False, False]]
