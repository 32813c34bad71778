"""Level and damped trend: a bank of small Kalman filters, averaged by their likelihood.

Each filter tracks a level, a slope that fades, a swing that dies away and a steady drift. They
differ in how fast each may change. Their gains do not depend on the data, so they are worked out
once, and a step of the whole bank is one vectorised loop with no optimiser.
"""

import math
from functools import cache
from itertools import product

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.preparation import PreparedSeries
from penumbral.forecasting.models.histories import Positions
from penumbral.kernels import kernel

# The size of the level's shock at each step. The noise has the variance 1 − rate.
_LEVEL_RATES = (0.01, 0.05, 0.15, 0.35, 0.65, 1.0)
# Pairs of a shock's size, against the noise, and the share of it that is left a step later.
_SLOPES = ((0.0, 0.0), (0.02, 0.98), (0.1, 0.9), (0.4, 0.8), (1.5, 0.8))
_SWINGS = ((0.0, 0.0), (0.7, 0.5), (0.95, 0.85))
_DRIFTS = (0.0, 1.0)  # The standard deviation of the drift before any point is seen.
FILTERS = np.array(
    [
        (rate, *slope, *swing, drift)
        for rate, slope, swing, drift in product(_LEVEL_RATES, _SLOPES, _SWINGS, _DRIFTS)
        if swing[0] == 0 or (rate < 0.4 and slope[0] <= 0.1)
    ]
)
COUNT = len(FILTERS)
_SLOPE_KEPT, _SWING_KEPT = FILTERS[:, 2].copy(), FILTERS[:, 4].copy()
_TREND_PARTS = (FILTERS[:, 1] > 0) * 1.0 + (FILTERS[:, 5] > 0)
_LOG_PRIOR = FILTERS[:, 0] - _TREND_PARTS  # It favours a lively level, and each trend costs 1.

SETTLED = 120  # The gains stay as they are after this many points, so a drift is slowly forgotten.
KEEP = 1 - 1 / 300  # The weight of an error against the next one.
THETA_SHARE = 0.5  # The weight of the theta forecast where a trend is wholly in doubt.
THETA_SLOPE = 0.9  # The share of the long-run slope that the theta forecast follows.
SURE_POINTS = 100  # Beyond so many points, more of them make a trend surer.
THETA_POINTS = 1000  # The latest points that give the long-run slope.

# A state, and a row of gains, is six blocks of COUNT numbers. With constant offsets into one
# array the compiler can see that the blocks do not overlap, and vectorises.
_LEVEL, _SLOPE, _SWING, _DRIFT, _SQUARES, _LOG_VARIANCE = (COUNT * block for block in range(6))


def smooth(ways: Floats, series: PreparedSeries, used: Flags, fades: Floats) -> Floats:
    """Replace values by their one-step forecasts, and the steps after them by their forecasts.

    ``ways`` has a row for each form of all series, and ``used`` says which to follow. ``fades`` is
    the share of a doubtful drift that each form loses in a step. Return the last level and trend.
    """
    ends = np.full((2, *used.shape), np.nan)
    room = np.empty(6 * COUNT), np.zeros(COUNT), np.empty(2 * COUNT)
    each = np.empty((int(series.lengths.max()), COUNT))
    layout = series.offsets, series.known, series.lengths
    _smooth(ways, *layout, used, fades, filter_gains(), ends, *room, each)
    return ends


@cache
def filter_gains() -> Floats:
    """Return a row for each point seen: the four gains, 1 / variance and log variance."""
    rate, slope, slope_kept, swing, swing_kept, drift = FILTERS.T
    zero, one, diagonal = np.zeros(COUNT), np.ones(COUNT), np.eye(4)
    move = np.stack([one, slope_kept, swing_kept, one], axis=1)[:, None] * diagonal
    move[:, 0, [1, 3]] = 1
    shocks = np.stack([rate, slope, swing, zero], axis=1)[:, None] ** 2 * diagonal
    start = [1e7 * one, slope**2 / (1 - slope_kept**2), swing**2 / (1 - swing_kept**2), drift**2]
    covariance = np.stack(start, axis=1)[:, None] * diagonal
    rows = []
    for _ in range(SETTLED):
        with_value = covariance[:, 0] + covariance[:, 2]
        variance = with_value[:, 0] + with_value[:, 2] + (1 - rate) * (1 - swing**2)
        gain = with_value / variance[:, None]
        rows.append(np.concatenate([*gain.T, 1 / variance, np.log(variance)]))
        covariance -= gain[:, :, None] * with_value[:, None]
        covariance = move @ covariance @ move.transpose(0, 2, 1) + shocks
    return np.array(rows)


@kernel(fastmath={"contract", "reassoc", "nsz"})
def _advance(
    values: Floats, start: int, stop: int, seen: int, state: Floats, gains: Floats, each: Floats
) -> int:
    """Feed values to every filter, writing its forecast of each; count the values seen."""
    for t in range(start, stop):
        known = not math.isnan(values[t])
        if seen == 0:
            for j in range(COUNT):
                each[t, j] = math.nan
            for j in range(6 * COUNT):
                state[j] = values[t] if j < COUNT else 0.0
        else:
            value, heed, keep = (values[t], 1.0, KEEP) if known else (0.0, 0.0, 1.0)
            row = min(seen, SETTLED - 1)
            for j in range(COUNT):
                level = state[_LEVEL + j] + state[_SLOPE + j] + state[_DRIFT + j]
                swing = state[_SWING + j] * _SWING_KEPT[j]
                error = heed * (value - level - swing)
                each[t, j] = level + swing
                slope = state[_SLOPE + j] * _SLOPE_KEPT[j]
                state[_LEVEL + j] = level + gains[row, _LEVEL + j] * error
                state[_SLOPE + j] = slope + gains[row, _SLOPE + j] * error
                state[_SWING + j] = swing + gains[row, _SWING + j] * error
                state[_DRIFT + j] += gains[row, _DRIFT + j] * error
                square = gains[row, _SQUARES + j] * error * error
                state[_SQUARES + j] = keep * state[_SQUARES + j] + square
                log_variance = heed * gains[row, _LOG_VARIANCE + j]
                state[_LOG_VARIANCE + j] = keep * state[_LOG_VARIANCE + j] + log_variance
        seen += known
    return seen


@kernel
def _weigh(state: Floats, seen: int, weights: Floats, flat_weights: Floats) -> tuple[float, float]:
    """Write the filters' weights; return the share of the theta line, and the doubt in a trend.

    The doubt is the error variance of the best filter over that of the best one without a trend.
    """
    points = max((1 - math.pow(KEEP, seen - 1.0)) / (1 - KEEP), 1.0)
    best = best_flat = math.inf
    for j in range(COUNT):
        misfit = points * math.log(state[_SQUARES + j] + 1e-20) + state[_LOG_VARIANCE + j]
        weights[j] = misfit / 2
        best = min(best, weights[j])
        if _TREND_PARTS[j] == 0:
            best_flat = min(best_flat, weights[j])
    mass = flat_mass = 0.0
    for j in range(COUNT):
        flat = _TREND_PARTS[j] == 0
        flat_weights[j] = math.exp(_LOG_PRIOR[j] + best_flat - weights[j]) if flat else 0.0
        weights[j] = math.exp(_LOG_PRIOR[j] + best - weights[j])
        mass += weights[j]
        flat_mass += flat_weights[j]
    doubt = math.exp(2 * (best - best_flat) / min(points, SURE_POINTS))
    theta = THETA_SHARE * math.sqrt(doubt)
    for j in range(COUNT):
        weights[j] = (1 - theta) * weights[j] / mass + theta * flat_weights[j] / flat_mass
    return theta, doubt


@kernel
def _line_slope(values: Floats, start: int, stop: int) -> float:
    """Return the least-squares slope, shrunk to nothing where there are only two points."""
    count = times = squares = total = cross = 0.0
    for t in range(stop - start):
        value = values[start + t]
        if not math.isnan(value):
            count += 1
            times += t
            squares += t * t
            total += value
            cross += t * value
    if count < 3:
        return 0.0
    return (
        (1 - 4 / (count * count))
        * (count * cross - times * total)
        / (count * squares - times * times)
    )


@kernel(fastmath={"contract", "reassoc", "nsz"})
def _project(
    state: Floats, weights: Floats, drift: float, damping: float, fading: Floats, ahead: Floats
) -> tuple[float, float]:
    """Write the weighted forecast for each step ahead; return the present level and trend."""
    level = slope = 0.0
    for j in range(COUNT):
        level += weights[j] * state[_LEVEL + j]
        drift += weights[j] * state[_DRIFT + j]
        fading[j] = weights[j] * state[_SLOPE + j]
        fading[COUNT + j] = weights[j] * state[_SWING + j]
        slope += fading[j]
    present = level, slope + drift
    for step in range(len(ahead)):
        drift *= damping
        level += drift
        swing = 0.0
        for j in range(COUNT):
            level += fading[j]
            fading[j] *= _SLOPE_KEPT[j]
            fading[COUNT + j] *= _SWING_KEPT[j]
            swing += fading[COUNT + j]
        ahead[step] = level + swing
    return present


@kernel(fastmath={"contract", "reassoc", "nsz"})
def _weighted(each: Floats, t: int, weights: Floats) -> float:
    total = 0.0
    for j in range(COUNT):
        total += weights[j] * each[t, j]
    return total


@kernel
def _smooth(
    ways: Floats,
    offsets: Positions,
    known: Positions,
    lengths: Positions,
    used: Flags,
    fades: Floats,
    gains: Floats,
    ends: Floats,
    state: Floats,
    weights: Floats,
    work: Floats,
    each: Floats,
) -> None:
    # A literal would have _advance compiled twice.
    none: int = np.int64(0)  # type: ignore[assignment]
    for job in range(used.size):
        way, i = divmod(job, len(known))
        own, stop, n = ways[way, offsets[i] : offsets[i + 1]], known[i], lengths[i]
        seen = _advance(own, none, stop * used[way, i], none, state, gains, each)
        if seen == 0:
            continue
        theta, doubt = _weigh(state, seen, weights, work)
        # The long-run slope is reduced as far as the last third of the values disagrees.
        start = max(stop - THETA_POINTS, 0)
        whole = _line_slope(own, start, stop)
        agreed = (whole + _line_slope(own, start + 2 * (stop - start) // 3, stop)) / 2
        drift = theta * THETA_SLOPE * min(max(agreed, min(whole, 0.0)), max(whole, 0.0))
        _advance(own, stop, n, seen, state, gains, each)
        damping = 1 - fades[way] * doubt
        ends[0, way, i], ends[1, way, i] = _project(state, weights, drift, damping, work, own[n:])
        for t in range(n):
            own[t] = drift + _weighted(each, t, weights)
