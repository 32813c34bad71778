"""Hours or single events summed, averaged or counted into longer periods."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.steps import period_bounds, spell, steps_between, weekday
from penumbral.calendars.units import DAY, HOUR, Flags, Integers
from penumbral.errors import counted, option
from penumbral.tables.series import grid
from penumbral.tables.series.points import Points

_NEARLY_WHOLE = 0.95
_MOST = 0.75
_ENOUGH_ALIKE = 3


@dataclass(frozen=True, kw_only=True)
class Aggregation:
    """How the rows of a period become one value."""

    how: str
    own: Frequency
    """The calendar of the rows themselves."""
    are_events: bool
    """Events come when they come, whereas readings follow a calendar."""
    relabels: bool
    """Whether periods go by their starts, since the rows' own times do not name them."""
    whole: tuple[int | None, int | None]
    """Where a table of events covers its first or last period in part, the whole ones' bounds."""


def find_aggregation(
    points: Points, hours: Frequency, own: Frequency, how: str, absent_is_zero: bool
) -> Aggregation:
    frequency = replace(hours, opening=())
    are_events = absent_is_zero or how == "count" or not _are_readings(points, own)
    is_judged_whole = are_events and points.dated and frequency not in (own, IRREGULAR)
    return Aggregation(
        how=how,
        own=own,
        are_events=are_events,
        relabels=frequency != IRREGULAR and (frequency != own or not _keeps_to(points, frequency)),
        whole=whole_periods(points.as_one(), frequency) if is_judged_whole else (None, None),
    )


def aggregated(
    points: Points,
    hours: Frequency,
    aggregation: Aggregation,
    late: Integers,
    utc_offsets: Integers | None,
) -> Points:
    """Return one point for each period with rows. The events of ``late`` series stop early."""
    points, own, expected = grid.trimmed(points), aggregation.own, None
    frequency = replace(hours, opening=())
    if points.dated and frequency not in (own, IRREGULAR):
        points = _without_partial_ends(points, frequency, aggregation, late)
    if aggregation.relabels:
        starts, ends = period_bounds(points.times, hours, points.dated)
        points = replace(points, times=starts)
        if not aggregation.are_events and own.unit != "business day":
            if utc_offsets is not None and own.has_clock:
                ends = ends - _clock_changes(points, utc_offsets)
            expected = steps_between(starts, ends, own, points.dated)[0]
    return _combined(points, aggregation.how, expected)


def _firsts(points: Points) -> Integers:
    """Return the first point of each run that shares a series and a time."""
    return np.flatnonzero(np.r_[True, (points.distances != 0) | ~points.continues])


def _clock_changes(points: Points, utc_offsets: Integers) -> Integers:
    """Return, for each point, how far the clock goes forward within its period."""
    offsets, firsts = utc_offsets[points.rows], _firsts(points)
    sizes = np.diff(firsts, append=len(points))
    return np.repeat((offsets[firsts + sizes - 1] - offsets[firsts]).clip(0, HOUR), sizes)


def _are_readings(points: Points, own: Frequency) -> bool:
    """Readings mostly come a step apart, with the same number of rows each time."""
    if own == IRREGULAR:
        return False
    firsts = _firsts(points)
    rows, steps = np.diff(firsts, append=len(points)), grid.steps_to_next(points, own)[0]
    unbroken = (steps == 1).sum() >= _MOST * (steps > 0).sum()
    return bool(unbroken and np.bincount(rows).max() >= _MOST * len(rows))


def _keeps_to(points: Points, frequency: Frequency) -> bool:
    """Whether different times are different steps, so that they can label their periods."""
    steps, off = grid.steps_to_next(points, frequency)
    has_clock = points.dated and not frequency.has_clock and (points.times % DAY).any()
    return not (has_clock or off.any() or ((steps == 0) & (points.distances != 0)).any())


def _combined(points: Points, how: str, expected: Integers | None) -> Points:
    """Combine the points of each time. ``expected`` is how many a whole period has."""
    firsts, missing = _firsts(points), np.isnan(points.values)
    known = np.add.reduceat(~missing, firsts)
    with np.errstate(over="ignore", invalid="ignore"):
        sums = np.add.reduceat(np.where(missing, 0, points.values), firsts)
        values = sums / known if how == "mean" else sums
    periods = replace(
        points.take(firsts), values=np.where((known > 0) & np.isfinite(values), values, np.nan)
    )
    if how == "sum":
        wanted = np.diff(firsts, append=len(points))
        # Hours that are absent from every day are closing hours, not lost readings.
        if expected is not None and np.median(wanted / np.maximum(expected[firsts], 1)) >= 1:
            wanted = np.maximum(wanted, expected[firsts])
        periods = _marking_short_sums(periods, known / wanted)
    return periods.reject(
        periods.without_values(),
        lambda at: (
            f"{points.table.title}: no period of {periods.name(at)!r} has all its values. Fill "
            f"them in, or give {option('aggregate', 'mean')}."
        ),
    )


def _marking_short_sums(periods: Points, shares: NDArray[np.float64]) -> Points:
    """A sum that lacks part of its period would pass for a drop."""
    too_short = (shares > 0) & (shares < _NEARLY_WHOLE)
    periods = replace(periods, values=np.where(too_short, np.nan, periods.values))
    for which, outcome in (
        (too_short, "more than 5% of the values, so the sum is not known"),
        ((shares >= _NEARLY_WHOLE) & (shares < 1), "a few values, so the sum is a little low"),
    ):
        if which.any():
            periods = periods.noting(
                f"In {counted(int(which.sum()), 'period')} the rows lack {outcome}; the first is "
                f"{periods.when(int(which.argmax()))}."
            )
    return periods


def whole_periods(events: Points, frequency: Frequency) -> tuple[int | None, int | None]:
    """Return the end of a first period, and the start of a last, that events cover in part.

    All series are judged as one, since each may have none for a while.
    """
    # The time between events varies, so the leeway is twice the usual one.
    leeway = 2 * np.median(events.distances) if len(events) > 1 else 0
    starts_late, stops_early = _partial_ends(events, frequency, leeway)
    starts, ends = period_bounds(events.times[[0, -1]], frequency)
    return int(ends[0]) if starts_late[0] else None, int(starts[1]) if stops_early[0] else None


def _without_partial_ends(
    points: Points, frequency: Frequency, aggregation: Aggregation, late: Integers
) -> Points:
    """Drop an end period whose rows start later, or stop sooner, than those of other periods."""
    starts, firsts = period_bounds(points.times, frequency)[0], points.offsets[:-1]
    since, until = aggregation.whole
    partial = [starts < (since or starts.min()), starts >= (until or starts.max() + 1)]
    if not aggregation.are_events or late.size:
        distances = points.distances[points.distances > 0]
        leeway = np.median(distances) / 2 if distances.size else 0
        starts_late, stops_early = _partial_ends(points, frequency, leeway)
        if aggregation.are_events:
            stops_early = stops_early & np.isin(points.series[firsts], late)
        else:
            partial[0] = points.spread(starts_late) & (starts == points.spread(starts[firsts]))
        lasts = points.spread(starts[points.offsets[1:] - 1])
        partial[1] |= points.spread(stops_early) & (starts == lasts)
    for end, marks in zip(("first", "last"), partial, strict=True):
        if marks.any():
            which = f"which starts on {spell(starts[marks].max())}"
            if np.ptp(starts[marks]) or (len(firsts) > 1 and not aggregation.are_events):
                which = f"in {counted(len(np.unique(points.series[marks])), 'series', 'series')}"
            points = points.noting(f"Left out the {end} period, {which}: it is covered in part.")
    keep = ~(partial[0] | partial[1])
    whole = points.reject(
        points.lacking(keep),
        lambda at: (
            f"{points.table.title}: {points.name(at)!r} covers no whole period "
            f"({frequency.name}). Give a shorter {option('freq')}."
        ),
    )
    return whole.take(keep[np.isin(points.series, whole.series)] if whole is not points else keep)


def _partial_ends(points: Points, frequency: Frequency, leeway: float) -> tuple[Flags, Flags]:
    """Tell for each series whether its rows cover its first period in part, and its last."""
    starts, ends = period_bounds(points.times, frequency)
    firsts = np.flatnonzero(np.r_[True, (np.diff(starts) != 0) | ~points.continues])
    lasts = np.r_[firsts[1:], len(points)] - 1
    periods = pl.DataFrame(
        {
            "series": points.series[firsts],
            "start": starts[firsts],
            "kind": weekday(starts[firsts] // DAY) * (frequency.length == DAY),
            "lead": points.times[firsts] - starts[firsts],
            "tail": ends[lasts] - points.times[lasts],
        }
    )
    return _falls_short(periods, "lead", leeway), _falls_short(periods, "tail", leeway)


def _falls_short(periods: pl.DataFrame, side: str, leeway: float) -> Flags:
    """Compare each series' end period with nine in ten of its others, or of its weekday's."""
    at = 0 if side == "lead" else -1
    is_other = pl.col("start") != pl.col("start").get(at)
    others = pl.col(side).filter(is_other)
    alike = pl.col(side).filter(is_other & (pl.col("kind") == pl.col("kind").get(at)))
    usual = pl.when(alike.len() >= _ENOUGH_ALIKE).then(alike.quantile(0.9))
    short = pl.col(side).get(at) > usual.otherwise(others.quantile(0.9)) + leeway
    by_series = periods.group_by("series", maintain_order=True).agg(short=short.fill_null(False))
    return by_series["short"].to_numpy()
