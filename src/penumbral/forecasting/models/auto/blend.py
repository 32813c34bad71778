"""Forecast each series in three ways, and average them by their one-step errors.

The ways are a multiplicative season on the log scale, a multiplicative season on the plain scale,
and an additive season on the plain scale. A series with negative values has only the last.
"""

import math
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.preparation import (
    ACTIVITY_POINTS,
    RECENT_POINTS,
    PreparedSeries,
)
from penumbral.forecasting.models.auto.season import USABLE_EVIDENCE, remove_seasons
from penumbral.forecasting.models.auto.smoothing import KEEP, smooth
from penumbral.forecasting.models.histories import Positions
from penumbral.kernels import kernel

LOG_PRIOR = 2.0  # The weight of the log scale before any error is seen; the others have 1.
TEMPER = 0.3  # Below 1, it spreads the weight over more ways than their likelihood would.
FADES = np.array([0.04, 0.02, 0.02])  # The share of a doubtful drift that each way loses in a step.
MOST_ZEROS = 0.05  # With more zeros than this among the latest values, logs are not used.
LEAST_LOGGED = 0.02  # As a share of the series' size. Lower values would rule the log scale.
MOST_GROWTH = math.log(20.0)  # Growth on the log scale stops this far above the greatest value.


class Blend(NamedTuple):
    """The filters' one-step forecast of each point of some series, then that of each step."""

    fitted: Floats
    seasonless: Floats
    ways: Floats  # A row for each way, with NaN for a series that does not use it.
    level: Floats  # At each series' end, as is the trend.
    trend: Floats
    multiplicative: Flags
    evidence: Floats  # A t statistic for each series and season.


def blend(series: PreparedSeries, lengths: Positions) -> Blend:
    """Take out the seasons of these ``lengths``, smooth what is left, and put them back."""
    floored, count = series.floored, len(series)
    factors = remove_seasons(series, floored, lengths, multiplicative=True)
    amounts = remove_seasons(series, np.ones(count, bool), lengths, multiplicative=False)
    seasonal = (np.maximum(factors.evidence, amounts.evidence) >= USABLE_EVIDENCE).any(axis=1)
    ways = np.array([factors.adjusted, factors.adjusted, amounts.adjusted])
    shifts, tops = np.empty((2, count))
    take_logs(ways[0], series.offsets, series.known, floored, shifts, tops)
    # Without a season, the two ways on the plain scale are one, which counts twice.
    weights = np.array([LOG_PRIOR * (shifts >= 0), floored * (2.0 - seasonal), seasonal | ~floored])
    ends = smooth(ways, series, weights > 0, FADES)
    level = np.exp(np.minimum(ends[0, 0], tops))
    ends[:, 0] = level - shifts, level * ends[1, 0]
    weights[np.isnan(ends[0])] = 0
    blended = np.zeros((2, ways.shape[1]))
    layout = series.offsets, series.known, floored
    seasons = factors.combined, amounts.combined
    _blend(series.cleaned, *layout, ways, shifts, tops, *seasons, weights, blended)
    level, trend = np.where(weights > 0, weights * ends, 0).sum(axis=1)
    multiplicative = floored & (weights[2] <= 0.5)
    evidence = np.where(multiplicative[:, np.newaxis], factors.evidence, amounts.evidence)
    return Blend(blended[0], blended[1], ways, level, trend, multiplicative, evidence)


@kernel
def take_logs(
    values: Floats,
    offsets: Positions,
    known: Positions,
    floored: Flags,
    shifts: Floats,
    tops: Floats,
) -> None:
    """Replace values by their logs; write what each series adds before, and where growth stops.

    The shift is NaN for a series with too many zeros or a negative value.
    """
    for i in range(len(known)):
        own, recent = values[offsets[i] : offsets[i + 1]], min(known[i], RECENT_POINTS)
        least, most, zeros, lately = math.inf, 0.0, 0, 0
        for t in range(known[i]):
            if own[t] > 0:
                least, most = min(least, own[t]), max(most, own[t])
            elif own[t] == 0:
                zeros, lately = zeros + 1, lately + (t >= known[i] - recent)
        shift = max(least, LEAST_LOGGED) if zeros else max(LEAST_LOGGED - least, 0.0)
        usable = floored[i] and most > 0 and lately <= MOST_ZEROS * recent
        shifts[i], tops[i] = shift if usable else math.nan, math.log(most + shift) + MOST_GROWTH
        for t in range(len(own) * usable):
            own[t] = math.log(LEAST_LOGGED if own[t] + shift < LEAST_LOGGED else own[t] + shift)


@kernel
def _blend(
    values: Floats,
    offsets: Positions,
    known: Positions,
    floored: Flags,
    ways: Floats,
    shifts: Floats,
    tops: Floats,
    factors: Floats,
    amounts: Floats,
    weights: Floats,
    blended: Floats,
) -> None:
    """Weigh the ways by the likelihood of their one-step errors, and put their seasons back."""
    for i in range(len(known)):
        first, stop, floor = offsets[i], offsets[i + 1], 0.0 if floored[i] else -math.inf
        for t in range(first, stop if weights[0, i] else first):
            ways[0, t] = math.exp(tops[i] if ways[0, t] > tops[i] else ways[0, t]) - shifts[i]
        least = mass = 0.0
        for way in range(3):
            total = count = activity = 0.0
            for t in range(first + 1, first + known[i] * (weights[way, i] > 0)):
                guess = ways[way, t] * factors[t] if way < 2 else ways[way, t] + amounts[t]
                error = abs(values[t] - (floor if guess < floor else guess))
                if not math.isnan(error):
                    # Errors count against the changes of their time, or the wildest would decide.
                    change = abs(values[t] - values[t - 1])
                    if not math.isnan(change):
                        activity += (change - activity) * max(1 / (count + 1), 1 / ACTIVITY_POINTS)
                    total, count = KEEP * total + error / (activity + 1e-3), KEEP * count + 1
            misfit = TEMPER * count * math.log(total / count + 1e-9) if count else 0.0
            if weights[way, i]:
                # Weights are kept relative to the best so far, so that none overflows.
                earlier = math.exp(min(misfit - least, 0.0))
                least = min(least, misfit) if mass else misfit
                for other in range(way):
                    weights[other, i] *= earlier
                weights[way, i] *= math.exp(least - misfit) + 1e-30
                mass = mass * earlier + weights[way, i]
        for way in range(3):
            weights[way, i] /= mass
        for t in range(first, stop):
            fitted = plain = share = 0.0
            for way in range(3):
                level = ways[way, t] if weights[way, i] else math.nan
                guess = level * factors[t] if way < 2 else level + amounts[t]
                ways[way, t] = guess = floor if guess < floor else guess
                if not math.isnan(guess):
                    weight = weights[way, i]
                    fitted, plain, share = (
                        fitted + weight * guess,
                        plain + weight * level,
                        share + weight,
                    )
            blended[0, t] = fitted / share
            blended[1, t] = floor if plain / share < floor else plain / share
