"""Test for seasons, estimate them and take them out.

A point's seasonal effect is predicted from the same place in the other cycles. Several ways to do
so are averaged, each by how well it predicts, and each is shrunk to the part that came true.
"""

import math
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.averages import (
    cycle_mean,
    pad_with_cycles,
    running_totals,
    triangular_mean,
)
from penumbral.forecasting.models.auto.preparation import PreparedSeries
from penumbral.forecasting.models.histories import Positions
from penumbral.kernels import kernel

DECAYS = (1.0, 0.9, 0.75, 0.5)  # The weight of a cycle against its nearer neighbour.
RADII = (0, 1, 4, 12, 30)  # Smoothing across the places of a cycle, up to an eighth of it.
TEMPER = 0.2  # Below 1, it spreads the weight over more ways than their likelihood would.
OWN_SHARE = 0.5  # How much a point counts toward its own effect.
CARRY = 0.3  # The share of a departure that is taken to persist, and so is no evidence.
# As t statistics: a season starts to count, counts in full, and is reported.
USABLE_EVIDENCE = 0.5
FULL_EVIDENCE = 2.0
CLEAR_EVIDENCE = 2.5
CLOSED = 0.1  # Below this factor, as on a closing day, a value says nothing about the level.


class Adjustment(NamedTuple):
    """The values of some series without their seasons, and what was taken out."""

    adjusted: Floats
    combined: Floats  # The factor, or the amount, that all seasons give each point.
    effects: Floats  # A row for each season: shares or amounts.
    evidence: Floats  # A t statistic for each series and season.


def remove_seasons(
    series: PreparedSeries, chosen: Flags, lengths: Positions, *, multiplicative: bool
) -> Adjustment:
    """Learn each season of the chosen series, shortest first, and extend it over their steps."""
    adjusted, combined = series.cleaned, np.full(len(series.cleaned), float(multiplicative))
    effects, evidence = (
        np.zeros((len(lengths), len(adjusted))),
        np.zeros((len(series), len(lengths))),
    )
    # Weekends would look like a drift in a daily pattern. So a season that lies within a longer
    # one is held steady at first, and drifts in a second round.
    for again in (False, True):
        for i, m in enumerate(lengths.tolist()):
            around = [longer for longer in lengths[i + 1 :].tolist() if longer % m == 0]
            if again and not around:
                continue
            nested = series.known >= 2 * min(around, default=math.inf)
            wanted = chosen & (series.known >= 2 * m) & (series.ruled_season != m)
            rows = (wanted & (nested | (not again))).nonzero()[0]
            if not len(rows):
                continue
            found, statistics = estimate_season(
                adjusted, series, rows, m, multiplicative, again | ~nested
            )
            evidence[:, i] = np.maximum(evidence[:, i], statistics)
            if multiplicative:
                factor = np.maximum(1 + found, 0)
                effects[i] += found * (1 + effects[i])
                combined *= factor
                adjusted = adjusted / np.where(factor > CLOSED, factor, np.nan)
            else:
                effects[i] += found
                combined += found
                adjusted = adjusted - found
    return Adjustment(adjusted, combined, effects, evidence)


def estimate_season(
    values: Floats,
    series: PreparedSeries,
    rows: Positions,
    m: int,
    multiplicative: bool,
    may_drift: Flags,
) -> tuple[Floats, Floats]:
    """Return one season's effect at each point of some series, and each series' evidence for it."""
    departures, weights, effects = np.zeros((3, len(values)))
    evidence, room = np.zeros(len(series)), np.empty((8, int(series.known.max()) + m + 1))
    offsets, known = series.offsets, series.known
    _departures(values, offsets, known, rows, m, multiplicative, departures, weights, *room[:3])
    _effects(departures, weights, offsets, known, rows, m, may_drift, effects, evidence, *room)
    return effects, evidence


@kernel
def _departures(
    values: Floats,
    offsets: Positions,
    known: Positions,
    rows: Positions,
    m: int,
    multiplicative: bool,
    departures: Floats,
    weights: Floats,
    work: Floats,
    sums: Floats,
    counts: Floats,
) -> None:
    """Write each value's departure from its cycle's mean, and its weight: NaN and 0 for a gap.

    A weight is divided by the variance around it, so that one wild stretch cannot decide.
    """
    radius = min(max(m, 20), 170)
    for i in rows:
        first, n = offsets[i], known[i]
        pad_with_cycles(values[first:], n, m, work)
        running_totals(work, n + m // 2 * 2, sums, counts)
        previous = math.nan
        for t in range(n):
            value, mean = values[first + t], cycle_mean(sums, counts, t, m)
            departure, weight = value - mean, 1.0
            if multiplicative:
                departure, weight = value / mean - 1 if mean > 1e-9 else math.nan, mean
            weight = 0.0 if math.isnan(departure) else weight
            work[t] = abs(departure - previous) * math.sqrt(weight)
            departures[first + t], weights[first + t], previous = departure, weight, departure
        running_totals(work, n, sums, counts)
        for t in range(n if sums[n] > 1e-9 else 0):
            start, stop = max(t - radius, 0), min(t + radius + 1, n)
            if counts[stop] > counts[start]:
                local = (sums[stop] - sums[start]) / (counts[stop] - counts[start])
                relative = local * counts[n] / sums[n] + 0.05
                weights[first + t] /= relative * relative


@kernel
def _from_other_cycles(
    departures: Floats,
    weights: Floats,
    n: int,
    m: int,
    decay: float,
    guesses: Floats,
    totals: Floats,
) -> None:
    """Write the weighted mean, and the weight, of the other cycles' departures at each place."""
    for place in range(m):
        earlier = mass = 0.0
        t = place
        while t < n:
            guesses[t], totals[t] = earlier, mass
            earlier = decay * (earlier + weights[t] * departures[t])
            mass = decay * (mass + weights[t])
            t += m
        guesses[t] = earlier / (mass + 1e-100)
        later = mass = 0.0
        while t >= m:
            t -= m
            totals[t] += mass + 1e-100
            guesses[t] = (guesses[t] + later) / totals[t]
            later = decay * (later + weights[t] * departures[t])
            mass = decay * (mass + weights[t])


@kernel
def _judge(
    departures: Floats, weights: Floats, guesses: Floats, n: int, m: int
) -> tuple[float, float, float]:
    """Regress departures on their predictions; return the slope, the misfit and a t statistic."""
    # Neighbours within a long cycle move together, so they count as one.
    lag = max(m // 24, 1)
    keep = math.exp(-1 / max(12 * m, 300))
    predicted = cross = observed = count = 0.0
    for t in range(lag, n):
        if weights[t] > 0:
            carry = CARRY if weights[t - lag] > 0 else 0.0
            actual = departures[t] - carry * departures[t - lag]
            guess = guesses[t] - carry * guesses[t - lag]
            predicted = keep * predicted + weights[t] * guess * guess
            cross = keep * cross + weights[t] * guess * actual
            observed = keep * observed + weights[t] * actual * actual
            count = keep * count + 1 / lag
    if predicted < 1e-18 or observed < 1e-18:
        return 0.0, 0.0, 0.0
    slope = min(max(cross / predicted, 0.0), 1.0)
    explained = slope * (2 * cross - slope * predicted) / observed
    left = max(1 - explained, 1e-9)
    # Each pair of cycles enters twice, once as the prediction and once as the outcome.
    return slope, count / 2 * math.log(left), math.sqrt(explained / left * count / 2)


@kernel
def _effects(
    departures: Floats,
    all_weights: Floats,
    offsets: Positions,
    known: Positions,
    rows: Positions,
    m: int,
    may_drift: Flags,
    effects: Floats,
    evidence: Floats,
    plain: Floats,
    smooth: Floats,
    guesses: Floats,
    totals: Floats,
    mixed: Floats,
    sums: Floats,
    counts: Floats,
    weights: Floats,
) -> None:
    """Write the effect at each point, repeating the next cycle, and each series' evidence."""
    for i in rows:
        first, n = offsets[i], known[i]
        running_totals(departures[first:], n, sums, counts)
        for t in range(n + m):
            weights[t] = all_weights[first + t] if t < n else 0.0
            plain[t] = smooth[t] = departures[first + t] if weights[t] > 0 else 0.0
            mixed[t] = 0.0
        least_misfit = mass = statistics = 0.0
        for radius in RADII:
            if 8 * radius > m:
                break
            if radius:
                triangular_mean(sums, counts, n, radius, smooth)
            for decay in DECAYS:
                _from_other_cycles(smooth, weights, n, m, decay, guesses, totals)
                slope, misfit, statistic = _judge(plain, weights, guesses, n, m)
                # Weights are kept relative to the best so far, so that none overflows.
                earlier = math.exp(TEMPER * min(misfit - least_misfit, 0.0))
                least_misfit = min(least_misfit, misfit)
                weight = math.exp(TEMPER * (least_misfit - misfit))
                mass = earlier * mass + weight
                statistics = earlier * statistics + weight * statistic
                for t in range(n + m):
                    own = OWN_SHARE * weights[t] / (totals[t] + weights[t]) if t < n else 0.0
                    effect = guesses[t] + own * (smooth[t] - guesses[t])
                    mixed[t] = earlier * mixed[t] + weight * slope * effect
                if not may_drift[i]:
                    break
        evidence[i] = statistics / mass
        share = min(evidence[i] / FULL_EVIDENCE, 1.0) / mass
        for t in range(offsets[i + 1] - first if evidence[i] >= USABLE_EVIDENCE else 0):
            effects[first + t] = share * mixed[t if t < n else n + (t - n) % m]
