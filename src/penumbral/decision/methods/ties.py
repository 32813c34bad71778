"""Order scores so that rounding, and with it the order of rows and columns, splits no tie."""

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats

TIE = 1e-12
"""Scores this close are equal. Where scores exceed 1, it is a share of the largest."""

Ranks = NDArray[np.int64]


def ranks(scores: Floats) -> Ranks:
    """Return 1 for the highest score; ties share the better rank.

    >>> ranks(np.array([0.2, 0.1 + 0.2, 0.3]))
    array([3, 1, 1])
    """
    order = np.argsort(-scores)
    falling = scores[order]
    return _placed(order, falling[:-1] - falling[1:] > _tolerance(scores))


def untied(places: Ranks, second_scores: Floats) -> Ranks:
    """Order the items that share a rank by a second score, the higher first.

    >>> untied(np.array([2, 2, 1, 2]), np.array([0.5, 0.9, 0.1, 0.5]))
    array([3, 2, 1, 3])
    """
    order = np.lexsort((-second_scores, places))
    return _placed(order, (np.diff(places[order]) > 0) | (-np.diff(second_scores[order]) > TIE))


def mid_ranks(places: Ranks) -> Floats:
    """Give tied items the mean of the places that they fill."""
    return places + (np.bincount(places)[places] - 1) / 2


def highest(scores: Floats) -> NDArray[np.bool_]:
    """Mark the highest scores along the last axis."""
    return scores >= scores.max(axis=-1, keepdims=True) - _tolerance(scores)


def stretched(scores: Floats, if_alike: float) -> Floats:
    """Map the lowest score to 0 and the highest to 1, unless all tie."""
    spread = np.ptp(scores)
    if spread <= _tolerance(scores):
        return np.full_like(scores, if_alike)
    return (scores - scores.min()) / spread


def of_most(sums: Floats) -> Floats:
    """Divide by the greatest, unless that is nothing but rounding."""
    most = sums.max()
    return sums / most if most > TIE else np.zeros_like(sums)


def _tolerance(scores: Floats) -> float:
    return TIE * float(np.abs(scores[np.isfinite(scores)]).max(initial=1))


def _placed(order: NDArray[np.intp], drops: NDArray[np.bool_]) -> Ranks:
    """Rank the items of ``order``; ``drops`` marks each that is worse than the one before."""
    ranked, places = np.ones(len(order), dtype=np.int64), np.arange(2, len(order) + 1)
    ranked[order[1:]] = places if drops.all() else np.maximum.accumulate(places * drops).clip(1)
    return ranked
