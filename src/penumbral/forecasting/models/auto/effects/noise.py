"""What a series does beside its rules, and the regression that is left once that is allowed for.

It is a wandering level, a season, and noise that may last for some steps. The values and the sets'
degrees are both turned into the one-step errors of that model, as in generalised least squares.
That leaves the rules only what the filters could not have followed.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.effects.scaled import Scaled, moving_mean
from penumbral.forecasting.models.auto.effects.sets import Degrees
from penumbral.forecasting.runs import Positions
from penumbral.kernels import kernel

RATES = (0.01, 0.03, 0.06, 0.12, 0.25, 0.45, 0.7, 1.0)  # Of the level, for a day or a longer step.
RATE_SHARPNESS = 200.0  # A rate whose errors are 1 / this larger than the least counts 1 / e.
MOST_CARRY = 0.9  # Of an error into the next. What lasts longer is a change of level.
NOISE_REACH = 45  # An error is compared with those up to this many days, or longer steps, away.
FREEDOM = 6.0  # Of Student's t for errors, so that a wild one counts for less.
WILD = 8.0  # An error of this many standard deviations is left out.
LEAST_NOISE = 1e-4  # As a share of the level. It keeps an exact series in bounds.


@dataclass(frozen=True, eq=False)
class Noise:
    """The one-step errors of exponential smoothing, with NaN where a point is not learned from."""

    series: Scaled
    left: Floats
    """The values less the rules' output, and less the season that this leaves."""
    rates: Floats
    carries: Floats
    """The share of an error that lasts into the next, as a spell of weather does."""
    errors: Floats
    variances: Floats
    usual: Floats
    """The standard deviation over each whole series."""

    @classmethod
    def of(cls, series: Scaled, output: Floats) -> "Noise":
        """Find how fast each level moves, once the rules' ``output`` is taken out."""
        left, rates = series.seasonless(series.values - output), np.array(RATES) / series.day
        sizes = _smoothed(series, left, np.tile(rates, (len(series), 1)))[2] + 1e-12
        weights = np.exp(RATE_SHARPNESS * (1 - sizes / sizes.min(axis=1, keepdims=True)))
        return cls._at(series, left, np.exp((weights * np.log(rates)).sum(1) / weights.sum(1)))

    @classmethod
    def _at(cls, series: Scaled, left: Floats, rates: Floats) -> "Noise":
        errors, carries, _ = (part[:, 0] for part in _smoothed(series, left, rates[:, np.newaxis]))
        # The mean size of a normal error is 0.8 of its standard deviation.
        runs, sizes, reach = series.runs, np.abs(errors) / 0.8, NOISE_REACH * series.day
        usual = np.fmax(runs.mean(sizes), LEAST_NOISE)
        local = np.fmax(moving_mean(sizes, runs, reach, reach), 0)
        variances = (3 * local**2 + runs.each(usual**2)) / 4
        return cls(series, left, rates, carries, errors, variances, usual)

    def tamed(self, spared: Flags) -> "Noise":
        """Skip the wild errors but the ``spared`` ones, and weigh the rest as Student's t does."""
        found, wild = self, (self.errors**2 > WILD**2 * self.variances) & ~spared
        if wild.any():
            found = self._at(self.series, np.where(wild, np.nan, self.left), self.rates)
        variances = (FREEDOM * found.variances + np.fmax(found.errors**2, 0)) / (FREEDOM + 1)
        return replace(found, variances=variances)

    def products(
        self, held: Degrees, count: int, values: Floats, cycles: Positions
    ) -> tuple[Floats, Floats]:
        """Return the weighted products of the errors of ``count`` sets and, last, of the values.

        Also return how many errors are independent.
        """
        runs, known = self.series.runs, ~np.isnan(self.errors)
        products = np.zeros((len(runs), count + 1, count + 1))
        longest, lasting = int(runs.lengths.max()), self._lasting()
        _products(
            *held,
            values,
            known / (self.variances * runs.each(lasting)),
            runs.offsets,
            cycles,
            self.rates,
            np.ascontiguousarray(self.carries),
            products,
            np.empty((longest, count + 1)),
            np.empty((int(cycles.max()), count + 2)),
            *np.empty((3, count + 1)),
        )
        return products, np.maximum(runs.sum(known) - cycles, 0) / lasting

    def _lasting(self) -> Floats:
        """Return how many errors of one day are worth a single independent one."""
        runs, day = self.series.runs, self.series.day
        if day == 1:
            return np.ones(len(runs))
        sums = np.nan_to_num(moving_mean(self.errors, runs, day - 1, 0))
        return np.maximum(day * ratio(runs.sum(sums**2), runs.sum(np.fmax(self.errors**2, 0))), 1)


def _smoothed(series: Scaled, values: Floats, rates: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the errors, each series' carry and the sum of its errors' sizes; a column a rate."""
    errors, found = np.empty((len(values), rates.shape[1])), np.zeros((6, *rates.shape))
    _smooth(values, series.runs.offsets, rates, MOST_CARRY, errors, *found)
    return errors, found[0], found[1]


@kernel
def _smooth(
    values: Floats,
    offsets: Positions,
    rates: Floats,
    most_carry: float,
    errors: Floats,
    carries: Floats,
    sizes: Floats,
    levels: Floats,
    befores: Floats,
    drifts: Floats,
    squares: Floats,
) -> None:
    count = rates.shape[1]
    for i in range(len(rates)):
        rate, level, before, drift = rates[i], levels[i], befores[i], drifts[i]
        carry, square, size, seen = carries[i], squares[i], sizes[i], 0
        for t in range(offsets[i], offsets[i + 1]):
            value, row, gap = values[t], errors[t], math.isnan(values[t])
            seen += not gap
            for j in range(count if gap or seen == 1 else 0):
                row[j], level[j] = math.nan, level[j] if gap else value
            for j in range(0 if gap or seen == 1 else count):
                row[j] = error = value - level[j]
                level[j] += max(rate[j], 1 / seen) * error
                drift[j] += error
                square[j] += error * error
                carry[j] += error * before[j]
                before[j] = error
        for j in range(count):
            steady = drift[j] ** 2 / max(seen - 1, 1)
            carry[j] = min(max((carry[j] - steady) / (square[j] - steady + 1e-300), 0), most_carry)
            drift[j], before[j] = drift[j] / max(seen - 1, 1), 0.0
        for t in range(offsets[i], offsets[i + 1]):
            row = errors[t]
            for j in range(0 if math.isnan(row[0]) else count):
                error = row[j] - drift[j]
                row[j], before[j] = error - carry[j] * before[j], error
                size[j] += abs(row[j])


@kernel(fastmath={"contract"})
def _products(
    sets: Positions,
    degrees: Floats,
    values: Floats,
    weights: Floats,
    offsets: Positions,
    cycles: Positions,
    rates: Floats,
    carries: Floats,
    products: Floats,
    errors: Floats,
    seasons: Floats,
    levels: Floats,
    before: Floats,
    now: Floats,
) -> None:
    """Write X′F′W(I − P)FX, where F turns a column into its errors and P gives their cycle's means.

    The filter runs forward, and then its transpose backward. Few sets hold at any one point, so
    the last product is cheap.
    """
    count = len(levels)
    for i in range(len(cycles)):
        first, n, m, carry, seen = offsets[i], offsets[i + 1] - offsets[i], cycles[i], carries[i], 0
        for j in range(count + 1):
            for place in range(m):
                seasons[place, j] = 0.0
        for j in range(count):
            levels[j] = before[j] = now[j] = 0.0
        for t in range(n):
            if math.isnan(values[first + t]):
                continue
            seen += 1
            gain, weight, row, season = (
                max(rates[i], 1 / seen),
                weights[first + t],
                errors[t],
                seasons[t % m],
            )
            now[count - 1], later = values[first + t], 1.0 * (seen > 1)
            for k in range(sets.shape[1]):
                now[sets[first + t, k]] += degrees[first + t, k]
            for j in range(count):
                error = now[j] - levels[j]
                row[j] = error - carry * before[j]
                levels[j] += gain * error
                before[j], now[j] = later * error, 0.0
            for j in range(count):
                season[j] += weight * row[j]
            season[count] += weight
        for j in range(count):
            levels[j] = before[j] = 0.0
        for t in range(n - 1, -1, -1):
            if math.isnan(values[first + t]):
                continue
            gain, weight, row, season = (
                max(rates[i], 1 / seen),
                weights[first + t],
                errors[t],
                seasons[t % m],
            )
            share, kept = weight / (season[count] + 1e-300), carry * (seen > 1)
            seen -= 1
            for j in range(count):
                row[j] = weight * row[j] - share * season[j]
            for j in range(count):
                now[j] = row[j] - kept * before[j] + gain * levels[j]
                levels[j] -= now[j]
                before[j] = row[j]
            for k in range(sets.shape[1] + 1):
                last = k == sets.shape[1]
                degree = values[first + t] if last else degrees[first + t, k]
                sums = products[i, count - 1 if last else sets[first + t, k]]
                for j in range(count if degree else 0):
                    sums[j] += degree * now[j]
