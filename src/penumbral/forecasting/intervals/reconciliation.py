"""Forecasts of series and of their sums, made to add up by minimum trace.

Wickramasuriya, Athanasopoulos and Hyndman (2019). With the gaps d = Cŷ between each sum's own
forecast and the sum of its parts', the forecasts become ŷ − WCᵀ(CWCᵀ)⁻¹d, where W is the covariance
of their errors. Rows hold the parts and then the sums, and ``members`` is sums × parts.
"""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.linalg import LinearOperator, cg

from penumbral.arrays import Floats, ratio
from penumbral.calendars.units import Flags
from penumbral.forecasting.intervals.prediction import LEAST_EXCESS, Prediction
from penumbral.forecasting.intervals.spread import SCORES, Spread

_PRIOR_ERRORS = 4


def reconciled(made: Prediction, errors: Floats, members: csr_array) -> Prediction:
    """Return forecasts that add up at every step and over the horizon.

    ``errors`` holds each row's last one-step errors. A closed step is NaN, and stays so.
    """
    count, is_open = members.shape[1], ~np.isnan(made.mean)

    def added_up(forecasts: Floats, deviations: Floats, floor: Floats, ceiling: Floats) -> Floats:
        moved = minimum_trace(np.nan_to_num(forecasts), deviations * is_open, errors, members)
        parts = (np.clip(moved, floor, ceiling) * is_open)[:count]
        return np.where(is_open, np.vstack([parts, members @ parts]), np.nan)

    if not made.has_spread:
        # Without errors to go by, each part is taken to err alike, and apart from the others.
        errors = np.zeros((len(made.mean), 0))
        structural = np.sqrt(np.append(np.ones(count), members.sum(axis=1)))[:, np.newaxis]
        return replace(made, mean=added_up(made.mean, structural, *np.hsplit(made.bounds, 2)))
    errors, limits = np.nan_to_num(errors), made.floor_and_ceiling()
    weights = _deviations(made, errors)
    # A running total has no expected values to add up over time, and nor has a sum that holds one.
    is_running: Flags = np.logical_and.reduce(np.isnan(made.spread.excess), axis=1)
    is_running[count:] |= members @ is_running[:count] > 0
    stated = np.where(is_running[:, np.newaxis], made.mean, made.expected)
    mean, expected = (added_up(each, weights, *limits) for each in (made.mean, stated))
    # A sum is the less sure, the more its own forecast and its parts' disagree.
    scales = made.deviation.copy()
    scales[count:] = np.hypot(scales, np.nan_to_num(expected - stated))[count:]
    own = made.spread._replace(scales=scales, excess=np.nan_to_num(expected - mean))
    typical, total = np.nansum(mean, axis=1), np.nansum(expected, axis=1)
    total = typical if np.allclose(total, typical, LEAST_EXCESS, 0) else total
    spread = _with_sums_of_parts(own, is_open, errors, members)
    spread.excess[is_running] = total[is_running] = np.nan
    return replace(made, mean=mean, spread_source=spread, given_total=total)


def minimum_trace(
    forecasts: Floats, deviations: Floats, errors: Floats, members: csr_array
) -> Floats:
    """Reconcile each step with W = DRD: its own deviations, and the errors' shrunk correlations.

    Conjugate gradients never form W, so memory grows with the rows and not with their square.
    """
    constraints = hstack([-members, eye_array(members.shape[0])], format="csr")
    unit = max(np.abs(forecasts).max(), deviations.max()) or 1.0
    gaps, deviations = constraints @ forecasts / unit, deviations / unit
    # A sum that is sure of itself must still give way to parts that are.
    sums = deviations[members.shape[1] :]
    np.maximum(sums, 1e-6 * np.abs(gaps), out=sums)
    directions = _unit_rows(errors)
    shrinkage, sizes = _shrinkage(directions), np.sqrt(abs(constraints) @ deviations**2)
    inverse = ratio(np.ones_like(sizes), sizes)
    own = 1 - (1 - shrinkage) * np.square(directions).sum(axis=1, keepdims=True)

    def changes(multipliers: Floats) -> Floats:
        scaled = deviations * (constraints.T @ (inverse * multipliers.reshape(gaps.shape)))
        together = directions @ (directions.T @ scaled)
        return deviations * (own * scaled + (1 - shrinkage) * together)

    def closed_gaps(multipliers: Floats) -> Floats:
        return (inverse * (constraints @ changes(multipliers))).ravel()

    system = LinearOperator((gaps.size, gaps.size), closed_gaps, dtype=np.float64)
    return forecasts - unit * changes(cg(system, (inverse * gaps).ravel(), rtol=1e-9)[0])


def _unit_rows(rows: Floats) -> Floats:
    rows = ratio(rows, np.abs(rows).max(axis=1, keepdims=True, initial=0))
    return ratio(rows, np.linalg.norm(rows, axis=1, keepdims=True))


def _shrinkage(directions: Floats) -> float:
    """Return how far to shrink correlations toward 0, after Schäfer and Strimmer (2005)."""
    squares, times = np.square(directions), np.count_nonzero(directions.any(axis=0))
    signal = np.square(directions.T @ directions).sum() - np.square(squares.sum(axis=1)).sum()
    products = np.square(squares.sum(axis=0)).sum() - np.square(squares).sum()
    if times < 2 or signal <= 0:
        return 1.0
    # Never 0, which would leave W singular where series are copies of each other.
    return float(np.clip((products * times - signal) / (times - 1) / signal, 0.01, 1))


def _deviations(made: Prediction, errors: Floats) -> Floats:
    """Return each row's root mean squared error, shared over the steps as its ranges are."""
    stated, counts = np.nan_to_num(made.deviation), np.count_nonzero(errors, axis=1)
    largest = np.abs(errors).max(axis=1)
    measured = largest * np.sqrt(ratio(np.square(ratio(errors.T, largest)).sum(axis=0), counts))
    # A few errors say little, so the stated deviation of the first step counts as some more.
    size = (counts * measured + _PRIOR_ERRORS * stated[:, 0]) / (counts + _PRIOR_ERRORS)
    return size[:, np.newaxis] * ratio(stated, stated.mean(axis=1, keepdims=True))


def _with_sums_of_parts(own: Spread, is_open: Flags, errors: Floats, members: csr_array) -> Spread:
    """Give each sum the distribution of its parts added up, as far as they err together.

    The sum's own forecast says how wide that is, within what its parts allow: no wider than if all
    erred as one, and no narrower than their last errors were together.
    """
    count, excess = members.shape[1], own.excess
    parts, past = np.where(is_open, own.scales, 0.0)[:count], errors[:count]
    past = ratio(past, np.abs(past).max(initial=0))
    as_one = members @ parts
    together = ratio(np.linalg.norm(members @ past, axis=1), members @ np.linalg.norm(past, axis=1))
    scales = np.clip(own.scales[count:], together[:, np.newaxis] * as_one, as_one)
    distances = np.nan_to_num(own.shapes[:count]) * parts[..., np.newaxis] - excess[:count, :, None]
    summed = (members @ distances.reshape(count, -1)).reshape(*as_one.shape, -1)
    alike = ratio(scales, as_one)[..., np.newaxis]
    shapes = SCORES + alike * (ratio(summed, as_one[..., np.newaxis]) - SCORES)
    shapes += ratio(excess[count:], scales)[..., np.newaxis]
    is_sparse = own.least_demand[count:, np.newaxis, np.newaxis] > 0
    shapes = np.where(is_sparse, own.shapes[count:], shapes).astype(np.float32)
    return own._replace(
        scales=np.vstack([own.scales[:count], scales]),
        shapes=np.concatenate([own.shapes[:count], shapes]),
        whole=np.append(own.whole[:count], members @ (1 - own.whole[:count]) == 0),
    )
