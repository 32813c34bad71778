"""Find the calendar of the points that were read, and put them on it."""

from dataclasses import dataclass

import numpy as np

from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.inference import infer_frequency, settled
from penumbral.calendars.steps import period_bounds
from penumbral.calendars.units import DAY, Integers
from penumbral.errors import InputError, option
from penumbral.tables.series import aggregate, clock, gaps, grid
from penumbral.tables.series.aggregate import Aggregation
from penumbral.tables.series.gather import Rows
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.series.points import Points
from penumbral.tables.series.times import POSITIONS

_STEP = Frequency("step")


@dataclass(frozen=True, kw_only=True)
class Placement:
    """What all series of a table share in time."""

    frequency: Frequency
    aggregation: Aggregation | None
    absent_is_zero: bool
    span: tuple[int, int] | None
    """The table's first and last time; None where its series do not run on one clock."""
    may_end: bool
    """Whether a series that has long been silent at the end has ended."""
    spares_late: bool
    """Whether a busy series that stops before the end is late, rather than at 0."""


def find_placement(rows: Rows, given: Frequency | None, options: SeriesReading) -> Placement:
    """Decide the calendar and the meaning of a gap, or ask for them."""
    points, how, asks = rows.points, options.aggregate, not (options.gaps or options.stays)
    is_timed, is_zero, aggregation = rows.times.read_as != POSITIONS, options.gaps == "zero", None
    own = infer_frequency(points.times, points.series, points.unit) if is_timed else _STEP
    frequency = _chosen(rows, own, given)
    if frequency == IRREGULAR and how is None and given is None:
        sparse = infer_frequency(points.times, points.series, points.unit, sparse=True)
        if asks and sparse != IRREGULAR:
            gaps.refuse_possible_zeros(points, sparse)
        frequency = sparse if is_zero else frequency
    if frequency == IRREGULAR and (is_zero or (how == "count" and given is None)):
        raise InputError(f"Say which periods to count the rows in, as in {option('freq', 'day')}.")
    is_timed &= frequency != IRREGULAR
    if how is not None:
        aggregation = aggregate.find_aggregation(grid.trimmed(points), frequency, own, how, is_zero)
        is_zero |= aggregation.are_events and how != "mean" and asks and frequency != IRREGULAR
    # A day without events has a 0, however often that happens. Whoever asks for days may want the
    # weekends too.
    if not (frequency.length == DAY and (is_zero or (given is not None and how is None))):
        frequency = _with_closed_times(points, frequency, aggregation, is_zero)
    if asks and is_timed and aggregation is None:
        gaps.refuse_possible_zeros(points, frequency)
    elif asks and is_timed and aggregation is not None and not aggregation.are_events:
        gaps.refuse_possible_zeros(points, _with_closed_times(points, own, None, False))
    may_end = asks and is_timed and frequency.unit != "step"
    return Placement(
        frequency=frequency,
        aggregation=aggregation,
        absent_is_zero=is_zero,
        span=(rows.first, rows.last) if is_timed else None,
        may_end=may_end and gaps.shares_a_present(points, frequency, rows.last),
        spares_late=is_zero and asks,
    )


def _with_closed_times(
    points: Points, frequency: Frequency, aggregation: Aggregation | None, is_zero: bool
) -> Frequency:
    if not points.dated:
        return frequency
    times = points.known_times
    if aggregation is not None and aggregation.relabels:
        times = period_bounds(times, frequency)[0]
    return settled(frequency, times, events=is_zero or bool(aggregation and aggregation.are_events))


def _chosen(rows: Rows, own: Frequency, given: Frequency | None) -> Frequency:
    if given is None:
        return own
    if rows.points.dated:
        return IRREGULAR if given.unit == "step" else given
    if given.unit not in ("year", "step", "irregular"):
        raise InputError(
            f"{option('freq', given.name)} needs dates, and {rows.points.table.title} has only "
            f"{rows.times.read_as}. Name a column of dates with {option('time_col')}, or leave it "
            "out."
        )
    return given


def placed(points: Points, utc_offsets: Integers | None, placement: Placement) -> Points:
    """Return a point for each step of each series."""
    frequency, aggregation, span = placement.frequency, placement.aggregation, placement.span
    late = np.empty(0, np.int64)
    if span is not None and placement.may_end:
        points = gaps.without_ended(points, frequency, span[1])
    if span is not None and placement.spares_late:
        late = gaps.late_series(points, frequency, span[1])
    if placement.absent_is_zero and (aggregation is None or not placement.spares_late):
        points = gaps.without_blanks(points)
    if aggregation is None:
        points = clock.with_one_point_a_time(points, utc_offsets, frequency)
    else:
        points = aggregate.aggregated(points, frequency, aggregation, late, utc_offsets)
        if span is not None and aggregation.relabels:
            since, until = aggregation.whole
            start = int(period_bounds(np.array(span), frequency, points.dated)[0][0])
            span = since or start, until - 1 if until else span[1]
    points = grid.within_open_times(points, frequency)
    if placement.absent_is_zero:
        points = gaps.with_zeros(points, frequency, span, late)
    points = grid.on_grid(points, frequency)
    return points.noting(note) if (note := grid.gaps_note(points)) else points
