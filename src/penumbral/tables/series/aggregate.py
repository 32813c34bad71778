"""Hours or single events summed, averaged or counted into longer periods."""

from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral import limits
from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.inference import infer_frequency, settled
from penumbral.calendars.steps import period_bounds, spell, steps_between, weekday
from penumbral.calendars.units import DAY, HOUR, Flags, Integers
from penumbral.errors import counted, option
from penumbral.tables.series import grid, strays
from penumbral.tables.series.points import Points

_NEARLY_WHOLE = 0.95
_MOST = 0.75
_ENOUGH_ALIKE = 3


def aggregated(
    points: Points, frequency: Frequency, how: str, utc_offsets: Integers | None
) -> tuple[Points, Frequency]:
    """Return one point for each period of ``frequency``, and the calendar without closed times.

    Readings follow a calendar of their own, so a period without them is a gap. Events come when
    they come, so a period without them has a sum and a count of 0.
    """
    own = infer_frequency(points.times, points.series, points.unit)
    points = grid.trimmed(points)
    are_events = how == "count" or not _are_readings(points, own)
    hours, frequency = frequency, replace(frequency, opening=())
    if how == "count" and len(points.ids) > 1:
        # The latest event ends every series, so it must not be a mistyped one.
        strays.reject_far_off(points.as_one())
    if points.dated and frequency not in (own, IRREGULAR):
        points = _without_partial_ends(points, frequency, are_events)
    expected = None
    if frequency != IRREGULAR and (frequency != own or not _keeps_to(points, frequency)):
        starts, ends = period_bounds(points.times, hours, points.dated)
        points = replace(points, times=starts)
        if not are_events and own.unit != "business day":
            if utc_offsets is not None and own.has_clock:
                ends = ends - _clock_changes(points, utc_offsets)
            expected = steps_between(starts, ends, own, points.dated)[0]
    periods = _combined(points, how, expected)
    fills_zeros = are_events and how != "mean" and frequency != IRREGULAR
    # A day without events has a count of 0, however often that happens.
    if points.dated and not (fills_zeros and frequency.length == DAY):
        hours = settled(hours, periods.times, events=are_events)
    periods = grid.within_open_times(periods, hours)
    if fills_zeros:
        periods = _with_zeros(_to_one_end(periods) if how == "count" else periods, hours)
    return periods, hours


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


def _to_one_end(counts: Points) -> Points:
    """Carry each series of counts on to the file's last period, in which it had no event."""
    lasts, end = counts.offsets[1:] - 1, counts.times.max()
    early = lasts[counts.times[lasts] < end]
    longer = counts.take(np.insert(np.arange(len(counts)), early + 1, early))
    added = early + 1 + np.arange(len(early))
    longer.times[added], longer.values[added] = end, 0
    return longer


def _with_zeros(periods: Points, frequency: Frequency) -> Points:
    steps = grid.steps_to_next(periods, frequency)[0]
    periods = grid.reject_long_gaps(periods, frequency, steps, limits.GAP_POINTS)
    full = grid.filled(periods, frequency, grid.steps_to_next(periods, frequency)[0], 0)
    if full is periods:
        return full
    return full.noting(f"{counted(len(full) - len(periods), 'period')} without rows: taken as 0.")


def _without_partial_ends(points: Points, frequency: Frequency, are_events: bool) -> Points:
    """Drop an end period whose rows start later, or stop sooner, than those of other periods.

    Events are judged on the whole file, since a series may have none for a while.
    """
    judged = points.as_one() if are_events else points
    periods = _periods(judged, frequency)
    leeway = _leeway(judged, are_events)
    late, early = (_falls_short(periods, side, leeway) for side in ("lead", "tail"))
    first, last = periods.group_by("series", maintain_order=True).agg(
        first=pl.col("start").first(), last=pl.col("start").last()
    )[:, 1:]
    starts = period_bounds(points.times, frequency)[0]
    keep = np.ones(len(points), bool)
    for end, is_partial, period in (("first", late, first), ("last", early, last)):
        if is_partial.any():
            partial = np.where(is_partial, period, starts.min() - 1)
            keep &= starts != (partial[0] if are_events else points.spread(partial))
            which = f"which starts on {spell(partial.max())}"
            if len(partial) > 1:
                which = f"in {counted(int(is_partial.sum()), 'series', 'series')}"
            points = points.noting(f"Left out the {end} period, {which}: it is covered in part.")
    whole = points.reject(
        points.lacking(keep),
        lambda at: (
            f"{points.table.title}: {points.name(at)!r} covers no whole period "
            f"({frequency.name}). Give a shorter {option('freq')}."
        ),
    )
    return whole.take(keep[np.isin(points.series, whole.series)] if whole is not points else keep)


def _periods(points: Points, frequency: Frequency) -> pl.DataFrame:
    """List each series' periods, with the time before their first row and after their last."""
    starts, ends = period_bounds(points.times, frequency)
    firsts = np.flatnonzero(np.r_[True, (np.diff(starts) != 0) | ~points.continues])
    lasts = np.r_[firsts[1:], len(points)] - 1
    return pl.DataFrame(
        {
            "series": points.series[firsts],
            "start": starts[firsts],
            "kind": weekday(starts[firsts] // DAY) * (frequency.length == DAY),
            "lead": points.times[firsts] - starts[firsts],
            "tail": ends[lasts] - points.times[lasts],
        }
    )


def _leeway(points: Points, are_events: bool) -> float:
    """Half the time between readings; twice the time between events, which varies."""
    distances = points.distances if are_events else points.distances[points.distances > 0]
    return float(np.median(distances)) * (2 if are_events else 0.5) if distances.size else 0.0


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
