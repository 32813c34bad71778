"""The size of a model's error at each step ahead, from its errors in the past."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.intervals.error_curve import fit_curves
from penumbral.forecasting.intervals.outcomes import TrialOutcomes
from penumbral.forecasting.runs import Positions, Runs

MOST_FREEDOM = 10.0  # Of Student's t, however long the series: real errors have heavy tails.
MEAN_SIZE = (
    2
    * math.sqrt(MOST_FREEDOM / math.pi)
    * math.gamma((MOST_FREEDOM + 1) / 2)
    / (math.gamma(MOST_FREEDOM / 2) * (MOST_FREEDOM - 1))
)
"""The mean size of Student's t, which turns a mean absolute error into a scale."""
_T_VARIATION = 0.7  # Standard deviation ÷ mean of the sizes of errors that are not all alike.
_FOUR_IN_FIVE = 0.8  # Standard deviations above their mean, below which four in five sizes lie.

ROOT = 0.5  # The power that steadies counts, and the one to take where the errors tell little.
POWERS = (0.05, ROOT, 1.0)  # Errors in proportion to the level, to its root, or of one size.
POWER_ODDS = (-2.0, 0.0, -2.0)  # Their log weights before any error is seen.
HEED = 0.4  # Of the likelihoods: errors and changes that follow each other are not independent.
ACTIVITY_POINTS = 24  # The changes that show how lively a series is at some time.
MOST_LIVELIER = 5.0  # A calmer or wilder time counts as differing by at most this factor.
LEAST_EXACT = 5  # So many forecasts without any error show a model to be exact.
NEXT_TO_NOTHING = 0.05  # A forecast below this share of the mean value.
LONE_VALUE_ERROR = 0.25  # The error of a series of one value, as a share of that value.


class StepErrors(NamedTuple):
    """The size of an error, in the series' units, at each step of each trial and of each series."""

    past: Floats
    ahead: Floats
    tried: Floats
    """How many errors of each series were seen at its best tried step."""


def steadying_powers(outcomes: TrialOutcomes, mean: Floats) -> Floats:
    """Return the power of each series' values in which its errors are most nearly of one size.

    It is the mean of ``POWERS``, each weighed by the Laplace likelihood of the errors, and of the
    changes from step to step, which reach back to levels that no trial saw.
    """
    fits = _power_fits(*outcomes.latest_forecasts(outcomes.values))
    fits += _power_fits(*outcomes.changes())
    fits = HEED * fits + POWER_ODDS
    weights = np.exp(fits - fits.max(axis=1, keepdims=True))
    powers = (weights * POWERS).sum(axis=1) / weights.sum(axis=1)
    # Near the log, a zero lies endlessly far from any other value.
    touches_zero = (mean <= 0).any(axis=1) | (outcomes.points.sum(outcomes.values <= 0) > 0)
    touches_zero |= outcomes.trials.sum((outcomes.past <= 0).sum(axis=1)) > 0
    return np.where(outcomes.signed, 1.0, np.where(touches_zero, np.maximum(powers, ROOT), powers))


def _power_fits(runs: Runs, actual: Floats, forecast: Floats) -> Floats:
    """Return the log likelihood of each series' errors in each of ``POWERS``, less a constant."""
    actual, forecast = np.abs(actual), np.abs(forecast)
    log_levels = runs.sum(np.log(np.where(actual > 0, actual, NEXT_TO_NOTHING)))
    sizes = [runs.sum(np.abs(actual**power - forecast**power)) / power for power in POWERS]
    log_sizes = np.log(np.column_stack(sizes) + 1e-9)
    return np.outer(log_levels, POWERS) - runs.lengths[:, np.newaxis] * log_sizes


def student_errors(outcomes: TrialOutcomes, mean: Floats, powers: Floats) -> StepErrors:
    """Measure errors by their mean size in a power of the values."""
    points, trials = outcomes.points, outcomes.trials
    levels = _steadied(outcomes.values, points.each(powers))
    trial_powers = trials.each(powers)[:, np.newaxis]
    steadied_past = _steadied(outcomes.past, trial_powers)
    changes = np.abs(np.diff(levels, prepend=np.nan))
    changes[points.places == 0] = np.nan
    # An error from a calmer or a wilder time is brought part of the way to the present.
    starts = points.offsets[:-1]
    now = trials.each(_activity(changes, starts, outcomes.ends))
    with np.errstate(divide="ignore", invalid="ignore"):
        livelier = now / _activity(changes, trials.each(starts), outcomes.positions)
    livelier = np.nan_to_num(np.clip(livelier, 1 / MOST_LIVELIER, MOST_LIVELIER), nan=1.0)
    livelier = np.sqrt(livelier)[:, np.newaxis]

    misses = livelier * np.abs(outcomes.following(levels) - steadied_past)
    sums, counts = _by_step(outcomes, misses)
    sizes = ratio(sums, MEAN_SIZE * counts, 0.0)
    tried, ahead = _smoothed(outcomes, sizes, counts, levels)
    standard, count = ratio(np.nan_to_num(misses), trials.each(tried)), counts.sum(axis=1)
    size, square = (ratio(trials.sum((standard**k).sum(axis=1)), count) for k in (1, 2))
    ahead *= evenness(size, square, outcomes.windows)[:, np.newaxis]
    return StepErrors(
        _in_units(trials.each(tried) / livelier, outcomes.past, steadied_past, trial_powers),
        _in_units(ahead, mean, _steadied(mean, powers[:, np.newaxis]), powers[:, np.newaxis]),
        counts.max(axis=1),
    )


def evenness(mean_size: Floats, mean_square: Floats, windows: Floats) -> Floats:
    """Return the factor for a scale where errors differ in size less than Student's t does.

    A trend that is always missed gives errors of nearly one size. That finding is trusted the
    more, the more ``windows`` the errors span.
    """
    variation = np.sqrt(np.maximum(ratio(mean_square, mean_size**2, np.inf) - 1, 0))
    narrower = np.maximum(_T_VARIATION - variation, 0) * windows / (windows + 1)
    return 1 - _FOUR_IN_FIVE * narrower / (1 + _FOUR_IN_FIVE * _T_VARIATION)


def base_rates(outcomes: TrialOutcomes) -> Floats:
    """Return the mean of the values whose forecast was next to nothing, and of that bar itself."""
    actual = outcomes.following(outcomes.values)
    sums, counts = _by_step(outcomes, np.where(outcomes.past < NEXT_TO_NOTHING, actual, np.nan))
    return (NEXT_TO_NOTHING + sums.sum(axis=1)) / (1 + counts.sum(axis=1))


def gamma_errors(outcomes: TrialOutcomes, mean: Floats, base: Floats) -> StepErrors:
    """Measure errors by their variance, which is in proportion to the rate that is expected."""
    trials = outcomes.trials
    squares = (outcomes.following(outcomes.values) - outcomes.past) ** 2
    rates = np.maximum(outcomes.past, trials.each(base)[:, np.newaxis])
    sums, counts = _by_step(outcomes, squares)
    expected = trials.sum(np.where(np.isnan(squares), 0.0, rates))
    sizes = np.sqrt(ratio(sums, expected, 0.0))
    tried, ahead = _smoothed(outcomes, sizes, counts, _steadied(outcomes.values, np.array(ROOT)))
    return StepErrors(
        trials.each(tried) * np.sqrt(rates),
        ahead * np.sqrt(np.maximum(mean, base[:, np.newaxis])),
        counts.max(axis=1),
    )


def _steadied(values: Floats, powers: Floats) -> Floats:
    return np.where(powers == 1, values, np.maximum(values, 0) ** powers / powers)


def _in_units(scales: Floats, forecasts: Floats, steadied: Floats, powers: Floats) -> Floats:
    """Return the scales of steadied errors in the series' units, at these forecasts.

    A forecast nearer to zero than one such error counts as that far from it.
    """
    sizes = scales * np.where(powers == 1, 1.0, ratio(forecasts, powers * steadied, 0.0))
    near_zero = (steadied < scales) & (powers < 1)
    own = np.broadcast_to(powers, scales.shape)[near_zero]
    sizes[near_zero] = (own * scales[near_zero]) ** (1 / own) / own
    return sizes


def _activity(changes: Floats, starts: Positions, stops: Positions) -> Floats:
    """Return the mean of the last changes before each stop; NaN if gaps hide them all."""
    padded = np.append(np.full(ACTIVITY_POINTS, np.nan), changes)
    last = sliding_window_view(padded, ACTIVITY_POINTS)[stops]
    known = np.arange(-ACTIVITY_POINTS, 0) >= (starts - stops)[:, np.newaxis]
    known &= ~np.isnan(last)
    return ratio(np.where(known, last, 0.0).sum(axis=1), known.sum(axis=1, dtype=float), np.nan)


def _by_step(outcomes: TrialOutcomes, terms: Floats) -> tuple[Floats, Floats]:
    """Return the sum and the count of each series' terms at each step."""
    known = ~np.isnan(terms)
    return outcomes.trials.sum(np.where(known, terms, 0.0)), outcomes.trials.sum(known)


def _smoothed(
    outcomes: TrialOutcomes, sizes: Floats, counts: Floats, levels: Floats
) -> tuple[Floats, Floats]:
    """Return the curves as tried and ahead. With no error to go by, a series is a random walk."""
    gaps = outcomes.points.offsets[1:] - outcomes.ends
    tried, ahead = np.zeros_like(sizes), np.zeros_like(sizes)
    erred = sizes.any(axis=1)
    tried[erred], ahead[erred] = fit_curves(sizes[erred], counts[erred], gaps[erred])
    untried = ~erred & (counts.max(axis=1) < LEAST_EXACT)
    if untried.any():
        steps = gaps[untried, np.newaxis] + np.arange(1, outcomes.h + 1)
        ahead[untried] = _walk_scales(outcomes, levels)[untried, np.newaxis] * np.sqrt(steps)
    return tried, ahead


def _walk_scales(outcomes: TrialOutcomes, levels: Floats) -> Floats:
    known = ~np.isnan(levels)
    runs = outcomes.points.where(known)
    changes = np.where(runs.places == 0, np.nan, np.abs(np.diff(levels[known], prepend=0.0)))
    lone = LONE_VALUE_ERROR * (runs.sum(outcomes.values[known] != 0) > 0)
    return np.where(runs.lengths > 1, runs.mean(changes) / MEAN_SIZE, lone)
