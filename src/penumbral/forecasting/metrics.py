"""Measures of forecast error. Each is a mean over the points where its terms exist."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.forecasting.runs import Positions

_ROUNDING = 1e-12
_SPARSE_ZEROS = 0.25
"""From this share of zeros, a forecast of 0 may have less MAE than a right one of the rate."""


@dataclass(frozen=True)
class InSample:
    """Errors of fitted values, which the rules have seen. None where no point has one."""

    rmse: float | None
    afe: float | None


def in_sample_errors(actual: Floats, fitted: Floats) -> InSample:
    """Return RMSE, and AFE = mean(|forecast − actual| / |actual|) × 100 where actual ≠ 0."""
    error, whole = _errors(actual, fitted)[np.newaxis], np.array([0])
    rmse = _root_mean_square(error, whole)[0]
    afe = 100 * _means(_share(error, np.abs(actual)), whole)[0]
    return InSample(*(None if np.isnan(each) else float(each) for each in (rmse, afe)))


@dataclass(frozen=True, eq=False)
class Chances:
    """The chance at each point that the value exceeds a capacity; NaN where there is none."""

    capacity: Floats
    above: Floats


@dataclass(frozen=True, eq=False)
class Stated:
    """What a model said about some points, a row a window. Bounds go by their level."""

    mean: Floats
    lower: Mapping[float, Floats] = field(default_factory=dict)
    upper: Mapping[float, Floats] = field(default_factory=dict)
    chances: Chances | None = None
    quantiles: Mapping[float, Floats] = field(default_factory=dict)


def window_scores(
    actual: Floats, models: Iterable[Stated], scales: Floats, firsts: Positions
) -> dict[str, Floats]:
    """Return each measure as an array of series × models; NaN where a model lacks what it takes.

    Series i has the windows from ``firsts[i]`` to the next series' first. ``scales`` holds each
    window's scale for MASE. sMAPE, AFE and coverage are percentages.
    """
    by_model = [_model_scores(actual, stated, scales, firsts) for stated in models]
    absent = np.full(len(firsts), np.nan)
    return {
        name: np.column_stack([scores.get(name, absent) for scores in by_model])
        for name in max(by_model, key=len)
    }


def _model_scores(
    actual: Floats, stated: Stated, scales: Floats, firsts: Positions
) -> dict[str, Floats]:
    error = _errors(actual, stated.mean)
    sizes = np.abs(stated.mean) + np.abs(actual)
    scores = {
        "mae": _means(error, firsts),
        "rmse": _root_mean_square(error, firsts),
        "mase": _means(error / scales[:, np.newaxis], firsts),
        "smape": 200 * _means(np.where(sizes == 0, 0.0, _share(error, sizes)), firsts),
        "afe": 100 * _means(_share(error, np.abs(actual)), firsts),
        "bias": _means(np.sign(stated.mean - actual) * error, firsts),
    }
    for level, lower in stated.lower.items():
        inside = ((lower <= actual) & (actual <= stated.upper[level])) | (error == 0)
        held = np.where(np.isnan(error + lower), np.nan, inside)
        scores[f"coverage-{level}"] = 100 * _means(held, firsts)
    for share, quantile in stated.quantiles.items():
        loss = np.maximum(share * (actual - quantile), (share - 1) * (actual - quantile))
        scores[f"pinball-{100 * share:.10g}"] = _means(loss, firsts)
    if chances := stated.chances:
        exceeded = np.where(np.isnan(actual), np.nan, actual > chances.capacity)
        scores["brier"] = _means((chances.above - exceeded) ** 2, firsts)
    return scores


def mean_errors(actual: Floats, mean: Floats, firsts: Positions) -> Floats:
    """Return the mean absolute error of each run of rows; NaN where all are gaps."""
    return _means(_errors(actual, mean), firsts)


def root_mean_errors(actual: Floats, mean: Floats, firsts: Positions) -> Floats:
    """Return the root mean squared error of each run of rows."""
    return _root_mean_square(_errors(actual, mean), firsts)


def are_sparse(actual: Floats, firsts: Positions) -> NDArray[np.bool_]:
    """Mark the runs of rows that are to be judged by RMSE, which the true mean makes least."""
    return _means(np.where(np.isnan(actual), np.nan, actual == 0), firsts) >= _SPARSE_ZEROS


def diebold_mariano(differences: Floats, firsts: Positions) -> tuple[Floats, Floats]:
    """Test whether two models' losses differ; return each series' statistic and two-sided p.

    ``differences`` holds one difference of losses for each window. With the correction of Harvey,
    Leybourne and Newbold for one observation a window, the statistic is d̄ / √(s² / n), on
    Student's t with n − 1 degrees of freedom. NaN where the differences do not vary.
    """
    from scipy.special import stdtr

    column = differences[:, np.newaxis]
    count = np.add.reduceat(~np.isnan(differences), firsts, dtype=np.int64)
    mean = _means(column, firsts)
    deviations = np.abs(column - _for_each_row(mean, firsts, len(column)))
    spread = _root_mean_square(deviations, firsts)
    varies = spread > 1e-12 * np.abs(mean)
    statistic = _share(mean * np.sqrt(np.maximum(count - 1, 0)), np.where(varies, spread, 0.0))
    return statistic, 2 * stdtr(np.maximum(count - 1, 1), -np.abs(statistic))


def _errors(actual: Floats, forecast: Floats) -> Floats:
    """Return the absolute errors. One in the last digits of a number is rounding, and so 0."""
    error = np.abs(forecast - actual)
    return np.where(error <= _ROUNDING * np.abs(actual), 0.0, error)


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.where(whole == 0, np.nan, whole)


def _means(terms: Floats, firsts: Positions) -> Floats:
    counts = np.add.reduceat((~np.isnan(terms)).sum(axis=1), firsts)
    return _share(np.add.reduceat(np.nansum(terms, axis=1), firsts), counts)


def _for_each_row(by_series: Floats, firsts: Positions, rows: int) -> Floats:
    return np.repeat(by_series, np.diff(firsts, append=rows))[:, np.newaxis]


def _root_mean_square(sizes: Floats, firsts: Positions) -> Floats:
    # Squared in units of their mean, so that no size of number overflows or vanishes.
    mean = _means(sizes, firsts)
    unit = np.where(mean > 0, mean, 1.0)
    return unit * np.sqrt(_means((sizes / _for_each_row(unit, firsts, len(sizes))) ** 2, firsts))
