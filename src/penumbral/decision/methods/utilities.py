"""Rank by weighted sums of one number a cell, each method with its own normalisation."""

from collections.abc import Mapping

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.decision.methods.aggregates import operator_of
from penumbral.decision.methods.matrix import Matrix, worth
from penumbral.decision.methods.normalisation import by_best, by_range, extremes, from_zero
from penumbral.decision.methods.scoring import OnBenefits, Scoring, Summed, Tuning
from penumbral.decision.methods.ties import of_most


class Edas(OnBenefits):
    """Score each item by its appraisal (Keshavarz Ghorabaee et al., 2015; on cells, Liang, 2020).

    .. math::
        SP = Σ_k w_k max(0, x_k − a_k) / a_k,  SN = Σ_k w_k max(0, a_k − x_k) / a_k

        appraisal = ½ (SP / max SP + 1 − SN / max SN)

    For plain numbers a is the mean, and a cost swaps the two sides. Cells have their costs
    complemented; x is then a cell's worth, and a that of the operator's average over the items.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, plain = matrix, matrix.is_plain
        numbers = from_zero(matrix.numbers(tuning.p))
        average = numbers.mean(axis=0)
        if not plain.all():
            operator = operator_of(tuning, geometric=False)
            mean_cell = self.sets.weighted_average(over="items", operator=operator)
            numbers = np.where(matrix.cost & ~plain, 1 - numbers, numbers)
            average = np.where(plain, average, worth(mean_cell, tuning.p)[0])
        leads = ratio(numbers - average, average) * np.where(matrix.cost & plain, -1, 1)
        self._above, self._below = np.maximum(leads, 0), np.maximum(-leads, 0)

    def __call__(self, weights: Floats) -> Floats:
        figures = self.working(weights)
        return (figures["NSP"] + figures["NSN"]) / 2

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        above, below = self._above @ weights, self._below @ weights
        return {"SP": above, "SN": below, "NSP": of_most(above), "NSN": 1 - of_most(below)}

    def matrices(self) -> Mapping[str, Floats]:
        return {"above_average": self._above, "below_average": self._below}


class Mabac(Summed):
    """Score each item by its distances from the border (Pamučar and Ćirović, 2015).

    .. math:: score = Σ_k w_k (1 + n_k − g_k),  g_k = (Π_i (1 + n_ik))^{1/items}

    n runs from 0 at the criterion's worst number to 1 at its best.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix = matrix
        self._normalised = by_range(matrix.numbers(tuning.p), matrix.cost)
        border = np.exp(np.log1p(self._normalised).mean(axis=0))
        self.terms = (self._normalised + (1 - border))[None]

    def matrices(self) -> Mapping[str, Floats]:
        return {"normalised": self._normalised, "distances_from_border": self.terms[0]}


class Marcos(Summed):
    """Score each item by its utility function (Stević et al., 2020).

    .. math::
        f = (K⁺ + K⁻) / (1 + (1 − f⁺) / f⁺ + (1 − f⁻) / f⁻),  f⁺ = K⁻ / (K⁺ + K⁻) = 1 − f⁻

    With S = Σ w r over the ratios to the best, and a the S of the anti-ideal, K⁺ = S and
    K⁻ = S / a. That makes f = S (1 + a) / (1 + a + a²), which holds at a = 0 too.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix = matrix
        self.terms = by_best(matrix.numbers(tuning.p), matrix.cost)[None]
        self._anti_ideal = extremes(self.terms[0])[0]

    def __call__(self, weights: Floats) -> Floats:
        worst = self._anti_ideal @ weights
        return self.terms[0] @ weights * ((1 + worst) / (1 + worst + worst**2))

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        sums = self.terms[0] @ weights
        worst = np.array(self._anti_ideal @ weights)
        return {"utility_to_ideal": sums, "utility_to_anti_ideal": ratio(sums, worst, np.nan)}

    def matrices(self) -> Mapping[str, Floats]:
        return {"ratios": self.terms[0]}


class Copras(Scoring):
    """Score each item by its utility Q / max Q (Zavadskas, Kaklauskas and Sarka, 1994).

    .. math:: Q_i = S⁺_i + Σ_j S⁻_j / (S⁻_i Σ_j 1 / S⁻_j)

    S⁺ and S⁻ are the weighted shares of the criteria's totals, over the benefits and over the
    costs. A cost that reaches 0 has no inverse, so its ratios to the best count as a benefit.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix = matrix
        numbers = from_zero(matrix.numbers(tuning.p))
        self._cost = matrix.cost.copy()
        self._cost[matrix.cost] = (numbers[:, matrix.cost] > 0).all(axis=0)
        if (turned := matrix.cost & ~self._cost).any():
            numbers[:, turned] = by_best(numbers[:, turned], matrix.cost[turned])
        numbers[:, (totals := numbers.sum(axis=0)) == 0] = 1
        self._numbers, self._totals = numbers, np.where(totals > 0, totals, len(numbers))

    def __call__(self, weights: Floats) -> Floats:
        significance = self.working(weights)["significance"]
        return significance / significance.max()

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        benefits, costs = (
            self._numbers @ (side * weights / self._totals) for side in (~self._cost, self._cost)
        )
        savings = costs.sum() / (costs * (1 / costs).sum()) if costs.all() else 0
        return {"benefits": benefits, "costs": costs, "significance": benefits + savings}

    def matrices(self) -> Mapping[str, Floats]:
        return {"shares": self._numbers / self._totals}
