"""Rank by setting each item against every other."""

from collections.abc import Mapping

import numpy as np

from penumbral import limits
from penumbral.arrays import Floats, Indices, ratio
from penumbral.decision.methods.matrix import Matrix
from penumbral.decision.methods.normalisation import by_best, by_range, by_sum
from penumbral.decision.methods.scoring import Scoring, Summed, Tuning
from penumbral.decision.methods.ties import mid_ranks, ranks, stretched
from penumbral.errors import InputError, option

_BLOCK_PAIRS = 100_000
"""How many pairs are worked on at a time, so that they stay in the processor's cache."""
_DIGITS = 12
"""Ratios are rounded to these, since a root would turn a rounding error into a visible gain."""


class Todim(Scoring):
    """Score each item by its dominance δ, stretched to run from 0 to 1 (Gomes and Lima, 1992).

    .. math:: δ_i = Σ_j Σ_k √(w_k max(0, P_ik − P_jk)) − √(max(0, P_jk − P_ik) / w_k) / θ

    P is a number's share of its criterion's total, and for a cost that of its inverse. A
    criterion without weight takes no part.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, self._theta = matrix, tuning.theta
        ratios = np.round(by_best(matrix.numbers(tuning.p), matrix.cost), _DIGITS)
        self._shares = by_sum(ratios)
        levels = [np.unique(row, return_inverse=True, return_counts=True) for row in self._shares.T]
        _check_size([len(values) for values, _, _ in levels])
        sums = [_gains_and_losses(values, counts)[:, own] for values, own, counts in levels]
        self._gains, self._losses = np.stack(sums, axis=-1)

    def __call__(self, weights: Floats) -> Floats:
        return stretched(self.working(weights)["dominance"], 0.5)

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        roots = np.sqrt(weights)
        gains = self._gains @ roots
        losses = self._losses @ ratio(np.ones_like(roots), roots) / self._theta
        return {"gains": gains, "losses": losses, "dominance": gains - losses}

    def matrices(self) -> Mapping[str, Floats]:
        return {"shares": self._shares}


def _check_size(distinct: list[int]) -> None:
    if (pairs := sum(count**2 for count in distinct)) > limits.TODIM_PAIRS:
        raise InputError(
            f"{option('method', 'todim')} compares every two different values of a criterion: "
            f"here {pairs:,} pairs, and the limit is {limits.TODIM_PAIRS:,}. Round the values, "
            f"rank fewer items, or use {option('method', 'topsis')}."
        )


def _gains_and_losses(values: Floats, counts: Indices) -> Floats:
    """Return each rising value's sum of √(lead) over the lower ones, and √(lag) over the higher."""
    sums, times = np.zeros((2, len(values))), counts.astype(np.float64)
    step = max(1, _BLOCK_PAIRS // len(values))
    for start in range(0, len(values), step):
        rows, lower = slice(start, start + step), slice(0, start + step)
        roots = values[rows, None] - values[lower]
        np.sqrt(np.maximum(roots, 0, out=roots), out=roots)
        sums[0, rows] = roots @ times[lower]
        sums[1, lower] += times[rows] @ roots
    return sums


class Promethee(Summed):
    """Score each item by its net flow in PROMETHEE II (Brans and Vincke, 1985).

    .. math:: φ_i = Σ_j Σ_k w_k sign(x_ik − x_jk) / (n − 1)

    The sum over j follows from an item's mid-rank on each criterion.
    """

    variant = "It is PROMETHEE II with the usual preference: any lead on a criterion counts fully."

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix = matrix
        merits = by_range(matrix.numbers(tuning.p), matrix.cost)
        places = np.column_stack([mid_ranks(ranks(column)) for column in merits.T])
        self.terms = ((len(places) + 1 - 2 * places) / max(len(places) - 1, 1))[None]

    def matrices(self) -> Mapping[str, Floats]:
        return {"net_flows": self.terms[0]}
