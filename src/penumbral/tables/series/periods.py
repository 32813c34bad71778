"""Times that name whole periods: a date that a user types, and months stacked below years."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.calendars.frequency import Frequency
from penumbral.calendars.steps import month_number
from penumbral.calendars.units import DAY
from penumbral.errors import InputError, counted, option
from penumbral.tables.series.dates import (
    DAY_FIRST,
    GRAINS,
    MONTH_FIRST,
    ends_of,
    grains_of,
    times_of,
)
from penumbral.tables.series.points import Points
from penumbral.tables.series.spellings import date_parts, split_clock
from penumbral.tables.series.times import Times

_STRAY = 0.05
"""Shorter periods in a smaller share of the rows are slips, and no frequency of their own."""


def typed_period(
    text: object, name: str, *, dated: bool, order: str | None, example: str
) -> tuple[int, int]:
    """Return the first and last moment of the day, month or year that the option ``name`` gives.

    ``order`` is how the file writes its dates, which the option may follow.
    """
    typed = str(text).strip()
    period = _dated_period(typed, order) if dated else _numbered_period(typed)
    if period is None:
        raise InputError(
            f"{option(name, typed)} is not a time like those of the series, or can be read in "
            f"two ways. Write it like {example}."
        )
    return period


def _numbered_period(text: str) -> tuple[int, int] | None:
    found = re.fullmatch(r"(-?[0-9]{1,15})(?:-01-01|-12-31)?", text)
    return (int(found[1]), int(found[1])) if found else None


def _dated_period(text: str, order: str | None) -> tuple[int, int] | None:
    date, clocks = split_clock(pl.Series([text]))
    parts, clock = date_parts(date), clocks["clock"][0]
    orders = [order] if order else [DAY_FIRST, MONTH_FIRST]
    readings = {times_of(parts, each)[0] for each in orders} - {None}
    if len(readings) != 1 or clock is None:
        return None
    start: int = readings.pop()
    if clock:
        return start + clock, start + clock
    return start, int(ends_of(np.array([start]), grains_of(parts))[0]) - 1


def end_of(points: Points, until: object, order: str | None) -> int:
    """Return the last moment of the period that ``until`` names."""
    example = points.when(len(points) - 1)
    return typed_period(until, "until", dated=points.dated, order=order, example=example)[1]


def up_to(points: Points, last: int, until: object) -> Points:
    starts = points.offsets[:-1]
    rest = points.reject(
        starts[np.minimum.reduceat(points.times, starts) > last],
        lambda at: (
            f"{points.table.title}: {points.name(at)!r} has no row up to "
            f"{option('until', str(until))}. Give a later time."
        ),
    )
    kept = rest.take(rest.times <= last)
    if kept is rest:
        return kept
    return kept.noting(f"Left out {counted(len(rest) - len(kept), 'point')} after {until}.")


def of_one_length(points: Points, times: Times, wanted: Frequency | None) -> Points:
    """Where years, quarters and months share a column, keep those wanted, or else the shortest."""
    if times.grains is None:
        return points
    grains = times.grains[points.rows]
    counts = np.bincount(grains, minlength=len(GRAINS))
    present = np.flatnonzero((counts >= _STRAY * len(points)) | (counts > 3)).tolist()
    kept = next((grain for grain in present if GRAINS[grain] == wanted), present[0])
    name = GRAINS[kept].name
    points = points.reject(
        np.flatnonzero(grains < present[0]),
        lambda at: (
            f"{points.place(at)} names a shorter period than the other rows ({name}). Correct it, "
            "or delete the row."
        ),
    )
    points = points.reject(
        points.lacking(times.grains[points.rows] == kept),
        lambda at: (
            f"{points.table.title}: {points.name(at)!r} has no rows by {name}. Read it with "
            f"{option('freq', GRAINS[times.grain(points.rows[at])].name)}."
        ),
    )
    others = [option("freq", GRAINS[grain].name) for grain in present if grain != kept]
    rest = points.take(times.grains[points.rows] == kept)
    if rest is not points:
        choice = f" {' or '.join(others)} takes those." if others else ""
        rest = rest.noting(
            f"The times name periods of different lengths: kept the rows by {name}, and left out "
            f"{counted(len(points) - len(rest), 'other')}.{choice}"
        )
    if GRAINS[kept].unit == "year":
        return replace(rest, times=1970 + month_number(rest.times // DAY) // 12, unit="year")
    return rest
