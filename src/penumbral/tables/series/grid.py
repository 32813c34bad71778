"""Put sorted points on their calendar, a point a step, with gaps kept as gaps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral import limits
from penumbral.calendars.frequency import Frequency
from penumbral.calendars.steps import advance, is_open, spell, steps_between
from penumbral.calendars.units import DAY, Flags, Integers
from penumbral.errors import InputError, counted, option
from penumbral.tables.series.names import id_option, telling_apart
from penumbral.tables.series.points import Points

_FEW_POINTS = 5

_Check = Callable[[Points, Frequency, Integers, Flags], Points]


def on_grid(points: Points, frequency: Frequency) -> Points:
    """Return each series with a point for every step from its first value to its last."""
    points = trimmed(points)
    steps, off = steps_to_next(points, frequency)
    if off.any() or (steps != 1).any():
        checks = (_reject_repeats, _reject_off_calendar, _reject_coarser, _reject_stretched)
        points, steps = _after(checks, points, frequency, steps, off)
        points = _filled(points, frequency, steps, np.nan)
    if points.dated and not frequency.has_clock and frequency.unit != "irregular":
        return replace(points, times=points.times // DAY * DAY)
    return points


def with_zero_for_absent(points: Points, frequency: Frequency) -> Points:
    """Return each series with a 0 for every step between two rows."""
    checks = (_reject_repeats, _reject_off_calendar, _reject_endless)
    points, steps = _after(checks, points, frequency, *steps_to_next(points, frequency))
    return _filled(points, frequency, steps, 0)


def _after(
    checks: Sequence[_Check], points: Points, frequency: Frequency, steps: Integers, off: Flags
) -> tuple[Points, Integers]:
    for check in checks:
        if (rest := check(points, frequency, steps, off)) is not points:
            points, (steps, off) = rest, steps_to_next(rest, frequency)
    return points, steps


def steps_to_next(points: Points, frequency: Frequency) -> tuple[Integers, Flags]:
    """Return the steps from each point to the next, and which are off the calendar."""
    steps, off = steps_between(points.times[:-1], points.times[1:], frequency, points.dated)
    borders = points.offsets[1:-1] - 1
    steps[borders], off[borders] = 1, False
    return steps, off


def trimmed(points: Points, *, quietly: bool = False) -> Points:
    """Drop the rows before a series' first value and after its last."""
    starts, lasts = points.offsets[:-1], points.offsets[1:] - 1
    if not np.isnan(points.values[np.r_[starts, lasts]]).any():
        return points
    known = np.flatnonzero(~np.isnan(points.values))
    first = known[np.searchsorted(known, starts)]
    last = known[np.searchsorted(known, lasts, side="right") - 1]
    index = np.arange(len(points))
    kept = points.take((index >= points.spread(first)) & (index <= points.spread(last)))
    if quietly:
        return kept
    return kept.noting(
        f"Left out {counted(len(points) - len(kept), 'row')} without a value at the start or end "
        "of a series."
    )


def within_open_times(points: Points, frequency: Frequency) -> Points:
    """Leave out the rows at closed times: a night's blanks, or one late evening."""
    if not (frequency.opening or frequency.unit == "business day"):
        return points
    if frequency.opening:
        points = points.noting(
            f"The calendar is {frequency.name!r}: other times are closed, and are not forecast."
        )
    points = points.reject(
        points.lacking(is_open(points.times, frequency) & ~np.isnan(points.values)),
        lambda at: (
            f"{points.table.title}: {points.name(at)!r} has no value on the calendar "
            f"{frequency.name!r}. Read it on its own, with its own {option('freq')}."
        ),
    )
    closed = ~is_open(points.times, frequency)
    if (lost := closed & ~np.isnan(points.values)).any():
        every = Frequency.of_length(frequency.length or DAY).name
        every += ", 00:00-24:00" * frequency.has_clock
        points = points.noting(
            f"Left out {counted(int(lost.sum()), 'value')} at times that are closed, the latest at "
            f"{spell(points.times[lost].max())}. {option('freq', every)} keeps all times."
        )
    return points.take(~closed)


def reject_closed_days(points: Points, frequency: Frequency) -> Points:
    """Set aside each series that has a value on a day that is no business day."""
    return points.reject(
        np.flatnonzero(~is_open(points.times, frequency) & ~np.isnan(points.values)),
        lambda at: (
            f"{points.place(at)}: {points.when(at)} is not on the calendar {frequency.name!r}. "
            f"Correct the date, or give {option('freq', 'day')}."
        ),
    )


def _reject_repeats(points: Points, frequency: Frequency, steps: Integers, _: object) -> Points:
    repeats = np.flatnonzero(steps == 0)
    if not repeats.size:
        return points
    remedy = "Correct one of them, or"
    if names := _columns_that_tell_apart(points, repeats):
        each = " and ".join(map(repr, names))
        remedy = f"If each {each} is a series, give {id_option(names)}. Otherwise"
    remedy += f" combine them with {option('aggregate', 'sum')}, mean or count"
    if frequency.unit == "irregular" and points.dated:
        remedy += f" and {option('freq', 'day')}"

    def explain(at: int) -> str:
        first, second = sorted((points.row(at), points.row(at + 1)))
        cause = f"both have the time {points.when(at)}"
        if points.times[at] != points.times[at + 1]:
            cause = f"({points.when(at)}, {points.when(at + 1)}) are in one step ({frequency.name})"
        return f"{points.table.title}: rows {first} and {second} {cause}. {remedy}."

    return points.reject(repeats, explain)


def _columns_that_tell_apart(points: Points, repeats: Integers) -> list[str] | None:
    """Where many times repeat, find the columns that name several series."""
    if 4 * len(repeats) < len(points):
        return None
    table, columns = points.table, points.columns
    rows, firsts = np.unique(points.rows, return_index=True)
    free = [name for name in table.names if name not in (*columns.time, *columns.values)]
    read = table.keep(np.isin(np.arange(len(table)), rows))
    return telling_apart(read, pl.Series(points.times[firsts]), columns.ids, free)


def _reject_off_calendar(points: Points, frequency: Frequency, _: Integers, off: Flags) -> Points:
    return points.reject(
        np.flatnonzero(off) + 1,
        lambda at: (
            f"{points.place(at)}: {points.when(at)} is no whole number of steps "
            f"({frequency.name}) after {points.when(at - 1)}. Correct it, or take the rows as "
            f"consecutive steps with {option('freq', 'irregular')}."
        ),
    )


def _reject_coarser(points: Points, frequency: Frequency, steps: Integers, _: object) -> Points:
    """A weekly series among daily ones is not a daily series with gaps."""
    starts, sizes = points.offsets[:-1], np.diff(points.offsets)
    unbroken = np.add.reduceat(np.r_[(steps == 1) & points.continues, False], starts)
    return points.reject(
        starts[(unbroken == 0) & (sizes > _FEW_POINTS)],
        lambda at: (
            f"{points.place(at)}: the times of {points.name(at)!r} ({points.when(at)}, "
            f"{points.when(at + 1)}, …) are all more than one step ({frequency.name}) apart. "
            f"Read it on its own, with its own {option('freq')}."
        ),
    )


def _reject_stretched(points: Points, frequency: Frequency, steps: Integers, _: object) -> Points:
    sizes = np.diff(points.offsets)
    return _reject_long_gaps(points, frequency, steps, limits.GAPS_PER_VALUE * sizes + 100)


def _reject_endless(points: Points, frequency: Frequency, steps: Integers, _: object) -> Points:
    return _reject_long_gaps(points, frequency, steps, limits.GAP_POINTS)


def _reject_long_gaps(
    points: Points, frequency: Frequency, steps: Integers, allowed: Integers | int
) -> Points:
    """Set aside each series that would get more gaps than allowed, naming its longest."""
    starts, absent = points.offsets[:-1], np.r_[steps - 1, 0]
    too_many = np.add.reduceat(absent, starts) > np.minimum(allowed, limits.GAP_POINTS)
    if not too_many.any():
        return points
    is_longest = absent == points.spread(np.maximum.reduceat(absent, starts))
    return points.reject(
        np.flatnonzero(points.spread(too_many) & is_longest),
        lambda at: (
            f"{points.place(at + 1)}: {points.when(at + 1)} comes {steps[at]:,} steps "
            f"({frequency.name}) after {points.when(at)} in row {points.row(at)}, which would "
            "leave the series nearly all gaps. Correct a mistyped date, delete the rows on one "
            f"side, or give another {option('freq')}."
        ),
    )


def _filled(points: Points, frequency: Frequency, steps: Integers, value: float) -> Points:
    """Add a point with ``value`` for each step that has no row."""
    places = np.r_[0, np.cumsum(steps)]
    total = int(places[-1]) + 1
    if total == len(points):
        return points
    if total > limits.SERIES_POINTS:
        raise InputError(
            f"{points.table.title} makes {total:,} points with its gaps, and the limit is "
            f"{limits.SERIES_POINTS:,}. Split it, or give a longer {option('freq')}."
        )
    before = np.repeat(np.arange(len(points)), np.r_[steps, 1])
    ahead = np.arange(total) - places[before]
    added, grid = np.flatnonzero(ahead), points.take(before)
    grid.values[added] = value
    if points.dated:
        grid.times[added] = advance(
            points.times, points.offsets, before[added], ahead[added], frequency
        )
    else:
        grid.times[added] += ahead[added] * frequency.count
    return grid


def gaps_note(points: Points) -> str | None:
    """Count the gaps, and say where the longest run of them is."""
    missing = np.isnan(points.values)
    if not missing.any():
        return None
    edges = np.flatnonzero(np.diff(missing))
    first, last = edges[::2] + 1, edges[1::2]
    longest = np.argmax(last - first)
    start, end = first[longest], last[longest]
    where = f"the first is {points.when(start)}"
    if end > start:
        where = f"the longest run is {points.when(start)} to {points.when(end)}"
    if len(points.ids) > 1:
        where += f" in {points.name(start)!r}"
    gaps = counted(int(missing.sum()), "gap")
    return f"{gaps} among {len(points):,} points, kept as not known and not as zero; {where}."
