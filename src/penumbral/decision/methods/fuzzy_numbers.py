"""The ranking methods on triangular and trapezoidal numbers.

Arithmetic goes corner by corner, and a difference or a quotient takes the second number's corners
in reverse. A number becomes a score by the mean of its corners.
"""

from collections.abc import Mapping

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.decision.methods.matrix import Matrix
from penumbral.decision.methods.normalisation import by_best, by_range, extremes
from penumbral.decision.methods.reference_points import Vikor, closeness
from penumbral.decision.methods.scoring import Scoring, Tuning
from penumbral.decision.methods.ties import TIE, of_most
from penumbral.sets.array import FuzzyArray


class OnCorners(Scoring):
    """A method on normalised corners, by default r = (l, m, u) / max u, or min l / (u, m, l).

    A cost that reaches 0 has no inverse, and is mirrored on its scale instead.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, self._tuning = matrix, tuning
        cells = matrix.sets.cells
        by_corner = cells.swapaxes(1, 2).reshape(-1, cells.shape[1])
        normalised = self._normalised(by_corner).reshape(len(cells), -1, cells.shape[1])
        corners = normalised.swapaxes(1, 2)
        self._corners = np.where(matrix.cost[:, None], corners[..., ::-1], corners)

    @property
    def sets(self) -> FuzzyArray:
        table = self.matrix.sets
        return FuzzyArray(self._corners, table.family, table.items, table.criteria)

    def _normalised(self, numbers: Floats) -> Floats:
        return by_best(numbers, self.matrix.cost)

    def _weights(self, crisp: Floats) -> Floats:
        """Return criteria × corners. Equal crisp weights leave fuzzy ones as they are, up to 1."""
        if (fuzzy := self._tuning.fuzzy_weights) is None:
            return np.outer(crisp, np.ones(self._corners.shape[-1]))
        weights = fuzzy.cells[0] * (crisp * len(crisp))[:, None]
        return np.asarray(weights / max(weights.max(), 1))

    def _summed(self, corners: Floats, crisp: Floats) -> Floats:
        """Return Σ w x, items × corners."""
        return np.asarray(np.einsum("ikc,kc->ic", corners, self._weights(crisp)))


class ChenTopsis(OnCorners):
    """Score each item by D⁻ / (D⁺ + D⁻) (Chen, 2000).

    D⁺ and D⁻ sum, over the criteria, the root mean square gap of r × w from 1 and from 0.
    """

    variant = "It is Chen's form, with distances from (1, 1, 1) and (0, 0, 0)."

    def __call__(self, weights: Floats) -> Floats:
        return closeness(*self.working(weights).values())

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        weighted = self._corners * self._weights(weights)
        to_best, to_worst = (
            np.sqrt(np.einsum("ikc,ikc->ik", gaps, gaps) / gaps.shape[-1]).sum(axis=1)
            for gaps in (1 - weighted, weighted)
        )
        return {"distance_to_best": to_best, "distance_to_worst": to_worst}


class CornerAverage(OnCorners):
    """Score each item by Σ w r: fuzzy simple additive weighting."""

    variant = "It is the mean corner of the weighted sum of the normalised numbers."

    def __call__(self, weights: Floats) -> Floats:
        return self._summed(self._corners, weights).mean(axis=1)


class CornerGeometric(OnCorners):
    """Score each item by Π r^w. Since r ≤ 1, its least corner takes the weight's greatest."""

    variant = "It is the mean corner of the weighted product of the normalised numbers."

    def __call__(self, weights: Floats) -> Floats:
        return (self._corners ** self._weights(weights)[:, ::-1]).prod(axis=1).mean(axis=1)


class CornerWaspas(CornerAverage, CornerGeometric):
    """Score each item by λ · sum + (1 − λ) · product."""

    variant = "It blends the weighted sum and product of the normalised numbers."

    def __call__(self, weights: Floats) -> Floats:
        figures, share = self.working(weights), self._tuning.lambda_
        return share * figures["sum"] + (1 - share) * figures["product"]

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        return {
            "sum": CornerAverage.__call__(self, weights),
            "product": CornerGeometric.__call__(self, weights),
        }


class CornerMabac(OnCorners):
    """Score each item by Σ w (1 + n − g), with n and the border g as in crisp MABAC."""

    variant = (
        "It is the fuzzy form, with each criterion stretched from its least to its top corner."
    )

    def _normalised(self, numbers: Floats) -> Floats:
        return by_range(numbers, self.matrix.cost)

    def __call__(self, weights: Floats) -> Floats:
        border = np.exp(np.log1p(self._corners).mean(axis=0))
        return self._summed(1 + self._corners - border, weights).mean(axis=1)


class CornerVikor(CornerMabac, Vikor):
    """Score each item by 1 − Q (Opricovic, 2011). A triangle's middle counts twice in a score."""

    variant = "It is Opricovic's fuzzy form."

    def __call__(self, weights: Floats) -> Floats:
        return 1 - self.working(weights)["Q"]

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        regrets = (extremes(self._corners)[1] - self._corners[..., ::-1]) * self._weights(weights)
        total, greatest, v = regrets.sum(axis=1), regrets.max(axis=1), self._tuning.v

        def stretched(numbers: Floats) -> Floats:
            least = numbers.min(axis=0)
            span = numbers[:, -1].max() - least[0]
            return (numbers - least[::-1]) / span if span > TIE else numbers * 0

        index = v * stretched(total) + (1 - v) * stretched(greatest)
        figures = {"S": total, "R": greatest, "Q": index}
        return {name: each[:, [0, 1, -2, -1]].mean(axis=1) for name, each in figures.items()}

    def matrices(self) -> Mapping[str, Floats]:
        return {}


class CornerEdas(OnCorners):
    """Score each item by its appraisal (Keshavarz Ghorabaee et al., 2016)."""

    variant = "It is the fuzzy form, on each number's difference from the average number."

    def _normalised(self, numbers: Floats) -> Floats:
        return ratio(numbers, numbers.mean(axis=0)) * np.where(self.matrix.cost, -1, 1)

    def __call__(self, weights: Floats) -> Floats:
        figures = self.working(weights)
        return (figures["NSP"] + figures["NSN"]) / 2

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        leads = self._corners - self._corners.mean(axis=0)[:, ::-1]
        above, below = (
            self._summed(side * (side.mean(axis=-1, keepdims=True) > TIE), weights).mean(axis=1)
            for side in (leads, -leads[..., ::-1])
        )
        return {"SP": above, "SN": below, "NSP": of_most(above), "NSN": 1 - of_most(below)}
