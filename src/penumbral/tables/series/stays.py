"""How many are present at the end of each step, from a row for each stay."""

from dataclasses import replace

import numpy as np
import polars as pl

from penumbral import limits
from penumbral.calendars.frequency import Frequency
from penumbral.calendars.steps import advance, period_bounds, spell, steps_between
from penumbral.calendars.units import DAY, Flags, Integers
from penumbral.errors import InputError, option
from penumbral.tables.series import strays
from penumbral.tables.series.aggregate import whole_periods
from penumbral.tables.series.points import Points
from penumbral.tables.series.times import Times
from penumbral.tables.words import is_missing

_NEVER = np.iinfo(np.int64).max // 2
_LACKING = 0.03
"""A step is counted where the extract lacks no more than this share of those present."""
_FEW_OPEN = 0.1
"""Where the open stays are a smaller share of those usually present, they are slips."""
_ENOUGH_STAYS = 100
"""Fewer stays do not show that an extract is too short for them."""


def _departures(arrivals: Points, times: Times) -> Integers:
    """Return when each stay ends. ``times`` has each row's departure."""
    table, name, rows = arrivals.table, arrivals.columns.time[1], arrivals.rows
    is_open = np.zeros(len(rows), bool) if times.unread is None else times.unread[rows]
    for row in rows[is_open & ~is_missing(table.text(name)).to_numpy()[rows]][:1]:
        raise InputError(
            f"{table.place(row, name)}: {table.quoted(row, name)} is not a date. Write it like "
            "2024-01-31, or leave it blank for someone who is still there."
        )
    departures = np.where(is_open, _NEVER, times.values[rows])
    # A departure without a time of day may be on the day of the arrival.
    latest = departures + (DAY - 1) * (departures % DAY == 0)
    for row in rows[latest < arrivals.times][:1]:
        raise InputError(
            f"{table.place(row)} ends before it starts. Correct its dates, and give "
            f"{option('stays')} the column of arrivals first."
        )
    return np.maximum(departures, arrivals.times)


def occupancy(arrivals: Points, leaving: Times, frequency: Frequency) -> Points:
    """Count those present at each step's end. It is not known where the extract lacks some."""
    title, times = arrivals.table.title, arrivals.times
    if not (frequency.days_a_step and arrivals.dated) or (
        frequency.has_clock and not (times % DAY).any()
    ):
        needed = "times of day" if frequency.has_clock else "dates and a calendar"
        raise InputError(
            f"Stays counted by {frequency.name} need {needed}. Check the columns that "
            f"{option('stays')} names, or give {option('freq', 'day')}."
        )
    departures = _departures(arrivals, leaving)
    # Those who came before the first departure may be only the long stays of an earlier time.
    opening = min(int(departures.min()), int(times.max()))
    recent = strays.reject_far_off(arrivals.take(times >= opening).as_one())
    # A departure far past every arrival, such as 9999-12-31, stands for "still there".
    is_open = departures > 2 * times.max() - times.min() + 30 * DAY
    lengths = np.where(is_open | (times < opening), 0, departures - times)
    span = max(int(times.max()) - opening, 1)
    is_finished = is_open.sum() < _FEW_OPEN * lengths.sum(dtype=float) / span
    closing = int(departures.max(where=~is_open, initial=times.max()))
    last = _last_covered(recent, closing, frequency)
    # In an extract of finished stays, the last arrivals are as few as the shortest stays.
    if is_finished and closing - times.max() <= np.quantile(lengths, 0.5):
        last = closing
    starts, ends = _steps(arrivals, last, frequency)

    lags = _lags(arrivals.series, lengths)
    too_long = (2 * lags > span) & (np.diff(arrivals.offsets) >= _ENOUGH_STAYS)
    lags = np.minimum(lags, span // 3)[:, None]
    is_early = ends <= np.maximum(np.maximum(times.min() + lags - 1, opening), _firsts(arrivals))
    is_late = is_finished & (ends > closing + DAY * (closing % DAY == 0) - lags)
    present = _present(arrivals, times, ends) - _present(arrivals, departures, ends)
    points = replace(
        arrivals,
        series=arrivals.series[arrivals.offsets[:-1]].repeat(len(ends)),
        rows=arrivals.rows[arrivals.offsets[:-1]].repeat(len(ends)),
        times=np.tile(starts, len(lags)),
        values=np.where(is_early | is_late, np.nan, present).ravel(),
    )
    points = points.reject(
        np.union1d(points.offsets[:-1][too_long], points.without_values()),
        lambda at: (
            f"{title} covers too short a time for the stays of {points.name(at)!r}, so it lacks "
            "many who were there. Export a longer time, with the stays that are still open."
        ),
    )
    return points.noting(_note(starts, is_early, is_late))


def _last_covered(arrivals: Points, closing: int, frequency: Frequency) -> int:
    """Return a time in the last step whose end the arrivals cover."""
    last = int(arrivals.times[-1])
    # Departures go on long after the arrivals where stays were followed up, or are planned.
    if closing - last < arrivals.distances.max(initial=0):
        last = closing
    partial = whole_periods(arrivals, frequency)[1]
    is_last = partial == period_bounds(np.array([last]), frequency)[0][0]
    return partial - 1 if partial is not None and is_last else last


def _steps(stays: Points, last: int, frequency: Frequency) -> tuple[Integers, Integers]:
    """Return the start and the end of each step, from the first arrival to ``last``."""
    first = int(stays.times.min())
    bounds = period_bounds(np.array([first, last]), frequency)[0]
    count = int(steps_between(bounds[:1], bounds[1:], frequency)[0][0]) + 1
    if count > limits.GAP_POINTS or count * len(stays.ids) > limits.SERIES_POINTS:
        raise InputError(
            f"{stays.table.title}: the stays span {count:,} steps ({frequency.name}), from "
            f"{spell(first)} on, which is too many. Correct a mistyped date, or give a longer "
            f"{option('freq')}."
        )
    starts = advance(bounds[:1], np.arange(2), np.zeros(count, int), np.arange(count), frequency)
    return period_bounds(starts[starts <= last], frequency)


def _firsts(arrivals: Points) -> Integers:
    return np.minimum.reduceat(arrivals.times, arrivals.offsets[:-1])[:, None]


def _present(stays: Points, times: Integers, ends: Integers) -> Integers:
    """Count, a row a series, the ``times`` that lie before each of the ``ends``."""
    count, width = len(stays.offsets) - 1, len(ends) + 1
    cells = stays.spread(np.arange(count)) * width + np.searchsorted(ends, times, "right")
    return np.bincount(cells, minlength=count * width).reshape(count, width).cumsum(axis=1)[:, :-1]


def _lags(series: Integers, lengths: Integers) -> Integers:
    """Return for each series how far into an extract the stays that it lacks still reach.

    After a time d, those who came before the extract make up Σ max(length − d, 0) / Σ length of
    all who are present. The same holds before its end for the stays that were not finished.
    """
    longest_first = pl.col("length").sort(descending=True)
    sizes = longest_first.cast(pl.Float64)
    lacking = sizes.cum_sum() - sizes * pl.int_range(1, pl.len() + 1)
    lag = longest_first.filter(lacking <= _LACKING * sizes.sum()).min()
    stays = pl.DataFrame({"series": series, "length": lengths})
    return stays.group_by("series", maintain_order=True).agg(lag)["length"].to_numpy()


def _note(starts: Integers, is_early: Flags, is_late: Flags) -> str:
    first = spell(starts[is_early.all(axis=0).argmin()])
    note = f"Counted those present at each step's end, from {first}: before that, the file lacks "
    if not is_late.any():
        return f"{note}some who came earlier."
    return (
        f"{note}some who came earlier. It has finished stays only, so the counts from "
        f"{spell(starts[is_late.any(axis=0).argmax()])} on would be too low, and are taken as not "
        "known. With the open stays in the file, they would be known."
    )
