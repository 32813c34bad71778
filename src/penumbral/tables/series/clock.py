"""Daylight-saving time and offsets. A series stays on its local clock, as its daily cycle does."""

from dataclasses import replace

import numpy as np

from penumbral.calendars import zones
from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.steps import FIRST_TIME, LAST_TIME, month_number, weekday
from penumbral.calendars.units import DAY, HOUR, MINUTE, SECOND, Integers
from penumbral.errors import InputError, counted, option
from penumbral.tables.series import grid
from penumbral.tables.series.points import Points
from penumbral.tables.series.times import IN_UTC, Times

_SUNDAY = 6
_APRIL, _OCTOBER, _NOVEMBER = 3, 9, 10


def localised(times: Times, zone: str | None) -> Times:
    """Put times on the clock of ``zone``, or else find the zone whose clock they keep."""
    if zone is not None and times.unit is not None:
        raise InputError(
            f"{option('timezone', zone)} needs dates, and the series has only {times.read_as}. "
            "Leave it out."
        )
    zone = zone and zones.zone_named(str(zone))
    if (given_offsets := times.utc_offsets) is None:
        if zone and (times.values % DAY).any():
            times = times.noting(
                f"The times state no offset, so they are taken as those of {zone}."
            )
        return replace(times, zone=zone)
    if times.zone not in (None, "UTC") and zone in (None, times.zone):
        return times
    known = slice(None) if times.unread is None else ~times.unread
    local, offsets = times.values[known], given_offsets[known]
    if not local.size:
        return times
    if zone is None and not offsets.any() and (zone := _zone_of_dates(local, times.read_as)):
        times = times.noting(
            f"The times are midnights in a zone such as {zone}, and are read as its dates. "
            f"{option('timezone', 'UTC')} keeps them as they are."
        )
    if zone is None:
        return replace(times, zone=zones.zone_with_offsets(local, offsets))
    instants = times.values - given_offsets
    offsets = zones.utc_offsets(instants.clip(FIRST_TIME, LAST_TIME), zone)
    read_as = times.read_as.removesuffix(IN_UTC)
    return replace(
        times, values=instants + offsets, utc_offsets=offsets, zone=zone, read_as=read_as
    )


def _zone_of_dates(instants: Integers, read_as: str) -> str | None:
    """Dates that were exported in UTC move with summer time or, as numbers, fall on the eve."""
    zone = zones.zone_of_midnights(instants)
    if zone is None or ((instants + zones.utc_offsets(instants, zone)) % DAY).any():
        return None
    clocks = instants % DAY
    is_eve = clocks[0] > DAY // 2 and read_as.endswith(IN_UTC)
    return zone if is_eve or clocks.min() < clocks.max() else None


def rounding_of(times: Times) -> int:
    """Return the unit from which times have drifted, as a spreadsheet's running sums do; or 1."""
    if times.unit is not None or times.unread is not None:
        return 1
    for unit, leeway in ((MINUTE, 10 * SECOND), (SECOND, SECOND // 20)):
        if _drifts(times.values[:: len(times.values) // 200 + 1], unit).max() > leeway:
            continue
        sample = np.r_[times.values[:: len(times.values) // 2_000 + 1], times.values.max()]
        if not _drifts(sample, unit).any():
            return 1
        distinct = np.unique(times.values)
        drifts, nearest = _drifts(distinct, unit), (distinct + unit // 2) // unit
        if drifts.min() == 0 and drifts.max() <= leeway and np.median(np.diff(nearest)) > 0:
            return unit
    return 1


def _drifts(times: Integers, unit: int) -> Integers:
    return np.abs((times + unit // 2) % unit - unit // 2)


def on_one_clock(points: Points, utc_offsets: Integers, spread: int = HOUR) -> Points:
    """Move each series whose offsets differ by more than ``spread`` to its latest offset."""
    offsets, starts = utc_offsets[points.rows], points.offsets[:-1]
    mixed = np.maximum.reduceat(offsets, starts) - np.minimum.reduceat(offsets, starts) > spread
    if not mixed.any():
        return points
    instants = points.times - offsets
    latest = offsets[np.lexsort((instants, points.series))[points.offsets[1:] - 1]]
    times = np.where(points.spread(mixed), instants + points.spread(latest), points.times)
    return replace(points, times=times, zone=None).noting(
        "The times of a series have different offsets from UTC: all are moved to its latest one."
    )


def with_one_point_a_time(points: Points, offsets: Integers | None, frequency: Frequency) -> Points:
    """Mend what a change of the clock does to readings."""
    # Steps of several hours may keep to UTC and not to the local clock.
    several_hours = frequency.has_clock and frequency.length > HOUR
    if offsets is not None and several_hours and grid.steps_to_next(points, frequency)[1].any():
        moved = on_one_clock(points, offsets, spread=0)
        latest = int(offsets[points.rows[points.times.argmax()]])
        return moved if moved is points else replace(moved, zone=zones.fixed_zone(latest))
    if frequency.has_clock or (frequency == IRREGULAR and points.dated):
        return _without_repeated_hour(points, offsets)
    return points


def _without_repeated_hour(points: Points, utc_offsets: Integers | None) -> Points:
    """Average the two readings of each time that the clock shows twice as it goes back."""
    twice = np.flatnonzero((points.distances == 0) & points.continues)
    if not twice.size:
        return points
    twice = twice[~np.isin(twice, np.r_[twice - 1, twice + 1])]
    if utc_offsets is None:
        days, clock = np.divmod(points.times[twice], DAY)
        in_autumn = np.isin(month_number(days) % 12, (_APRIL, _OCTOBER, _NOVEMBER))
        twice = twice[in_autumn & (weekday(days) == _SUNDAY) & (clock >= HOUR) & (clock < 4 * HOUR)]
    else:
        twice = twice[utc_offsets[points.rows[twice]] != utc_offsets[points.rows[twice + 1]]]
    if not twice.size:
        return points
    first, second, values = points.values[twice], points.values[twice + 1], points.values.copy()
    values[twice] = np.fmin(first, second) / 2 + np.fmax(first, second) / 2
    merged = replace(points, values=values).take(np.delete(np.arange(len(points)), twice + 1))
    return merged.noting(
        f"Where the clock went back, two readings are averaged: {counted(len(twice), 'time')}, "
        f"first at {points.when(twice[0])}."
    )
