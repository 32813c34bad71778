"""The total over the horizon: how far it lies from the sum of typical values, and its error."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.intervals.outcomes import TrialOutcomes
from penumbral.forecasting.intervals.step_errors import MEAN_SIZE, StepErrors, evenness

SKEW_EVIDENCE = 2.0  # Standard errors by which the mean error must lie beyond the median error.
MEDIAN_NOISE = 0.755  # The standard error of that distance, in those of the mean: √(π/2 − 1).
RATE_EVIDENCE = 2.5  # Standard errors by which a rate must have missed, since it is a mean already.
MOST_OF_SKEW = 2.0  # A mean error beyond so many times that distance is a missed trend, not skew.
LEAST_EXCESS = 0.03  # A smaller share of the forecast is not worth a total that differs.
RECENCY = 5.0  # A trial counts by this power of the share of the series that it had seen.
FEW_WINDOWS = 0.3  # A total's scale is widened by this share, ÷ the horizons that were tried.


class Excess(NamedTuple):
    """How far each series' mean value lies above a forecast: a share of it, and an amount."""

    shares: Floats
    amounts: Floats

    def of(self, forecasts: Floats) -> Floats:
        """Return the excess over forecasts that have a row for each entry."""
        return forecasts * self.shares[:, np.newaxis] + self.amounts[:, np.newaxis]


def skew_excess(outcomes: TrialOutcomes, is_rate: NDArray[np.bool_]) -> Excess:
    """Return the mean error of each series whose errors are clearly skewed, and 0 for the rest.

    One outlier alone is never enough evidence.
    """
    runs, actual, forecast = outcomes.latest_forecasts(outcomes.values)
    errors, level = actual - forecast, runs.mean(np.abs(forecast))
    missed = runs.mean(errors)
    skew = missed - runs.median(errors)
    noise = np.sqrt(runs.mean((errors - runs.each(missed)) ** 2) / np.maximum(runs.lengths - 1, 1))
    excess = np.sign(skew) * np.clip(missed * np.sign(skew), 0, MOST_OF_SKEW * np.abs(skew))
    clear = np.abs(skew) > SKEW_EVIDENCE * MEDIAN_NOISE * noise
    clear &= np.abs(excess) > np.maximum(LEAST_EXCESS * level, RATE_EVIDENCE * noise * is_rate)
    shares = np.where(clear & ~outcomes.signed, ratio(excess, level, 0.0), 0.0)
    return Excess(shares, np.where(clear & outcomes.signed, excess, 0.0))


def total_scales(
    outcomes: TrialOutcomes, steps: StepErrors, excess: Excess, is_rate: NDArray[np.bool_]
) -> Floats:
    """Return the size of an error in each total, from how far past errors added up or cancelled."""
    trials = outcomes.trials
    skewed = (excess.shares != 0) | (excess.amounts != 0)
    expected = outcomes.past + Excess(*map(trials.each, excess)).of(outcomes.past)
    errors = outcomes.following(outcomes.values) - expected
    known = ~np.isnan(errors)
    net = np.abs(np.where(known, errors, 0.0).sum(axis=1))
    gross = np.where(known, steps.past, 0.0).sum(axis=1)
    # A trial that reached few steps says little of how they add up.
    longest = trials.each(trials.reduced(np.maximum, outcomes.reach, 0))
    counted = (2 * outcomes.reach >= longest) & (gross > 0)
    weights = counted * (outcomes.origins / trials.each(outcomes.points.lengths)) ** RECENCY
    shares = ratio(net, gross, 0.0)
    weight = trials.sum(weights)
    size, square = (ratio(trials.sum(weights * shares**k), weight, 1.0) for k in (1, 2))
    coherence = np.where(is_rate | skewed, np.sqrt(square), size / MEAN_SIZE)
    coherence *= 1 + FEW_WINDOWS / np.maximum(outcomes.windows, 1)
    return coherence * evenness(size, square, outcomes.windows) * steps.ahead.sum(axis=1)
