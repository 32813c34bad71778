"""Mistyped years, found before they stretch a series or become its latest point."""

import numpy as np

from penumbral.calendars.units import DAY, Flags, Integers
from penumbral.tables.series.points import Points

_MOST_STRAYS = 3
_FAR = 10
"""A stray lies at least this many of its series' mean steps away."""


def _nearly_a_year(points: Points) -> int:
    return 300 * DAY if points.dated else 1


def in_order(points: Points, is_sparse: bool) -> Points:
    """Sort the points by time. Sparse series have long silences, so they are judged as one."""
    points = _reject_out_of_line(points).in_time_order()
    if not is_sparse or len(points.offsets) == 2:
        return reject_far_off(points)
    reject_far_off(points.as_one())
    return points


def _reject_out_of_line(points: Points) -> Points:
    """In rows that are otherwise in order, find one that jumps a year away and comes back."""
    if not (points.distances < 0).any() or not (points.distances > 0).any():
        return points
    in_order = _nearly_in_order(points)
    if not in_order.any():
        return points
    before, after = points.distances[:-1], points.distances[1:]
    jump = np.minimum(np.abs(before), np.abs(after))
    is_jump = (np.sign(before) != np.sign(after)) & (jump >= _nearly_a_year(points))
    jumps = np.flatnonzero(is_jump & (jump > 2 * np.abs(before + after))) + 1
    series, starts = np.searchsorted(points.offsets, jumps, side="right") - 1, points.offsets[:-1]
    latest, earliest = (end.reduceat(points.times, starts) for end in (np.maximum, np.minimum))
    is_outermost = (points.times[jumps] == latest[series]) | (
        points.times[jumps] == earliest[series]
    )
    return points.reject(
        jumps[is_outermost & in_order[series]],
        lambda at: (
            f"{points.place(at)}: {points.when(at)} stands between {points.when(at - 1)} and "
            f"{points.when(at + 1)}. If its year is mistyped, correct it. Otherwise sort the rows."
        ),
    )


def _nearly_in_order(points: Points) -> Flags:
    """Tell which series run one way with too few exceptions for chance."""
    distances, starts = np.r_[points.distances, 0], points.offsets[:-1]
    ways = [np.add.reduceat(way, starts) for way in (distances > 0, distances < 0)]
    against, along = np.min(ways, axis=0), np.max(ways, axis=0)
    return along > 10 * against


def reject_far_off(points: Points) -> Points:
    """In sorted points, find the few at either end of a series that lie far from all others."""
    longest = _longest_steps(points)
    series = np.searchsorted(points.offsets, longest, side="right") - 1
    first, last = points.offsets[series], points.offsets[series + 1] - 1
    is_early = longest - first < last - longest - 1
    strays = np.where(is_early, longest - first + 1, last - longest)
    others = last - first + 1 - strays
    times = points.times
    span = np.where(is_early, times[last] - times[longest + 1], times[longest] - times[first])
    is_far = points.distances[longest] > _FAR * span / np.maximum(others - 1, 1)
    found = is_far & (span > 0) & (strays <= _MOST_STRAYS) & (others >= 2 * strays)
    faults = np.where(is_early, longest, longest + 1)[found]
    nearest = dict(zip(faults, np.where(is_early, longest + 1, longest)[found], strict=True))
    return points.reject(
        faults,
        lambda at: (
            f"{points.place(at)}: {points.when(at)} lies far from the rest of the series, which "
            f"{'starts' if nearest[at] > at else 'ends'} at {points.when(nearest[at])}. "
            "If its year is mistyped, correct it. Otherwise delete the row, or add rows with no "
            "value for the time between."
        ),
    )


def _longest_steps(points: Points) -> Integers:
    """Return the points before each series' longest step, where that could be a wrong year."""
    distances = points.distances
    long = np.flatnonzero(distances >= max(_nearly_a_year(points), _FAR))
    if not long.size:
        return long
    longest = np.maximum.reduceat(np.r_[distances, 0], points.offsets[:-1])
    return long[distances[long] == points.spread(longest)[long]]
