"""Rank by each item's aggregate: a weighted average, its geometric dual, or WASPAS's blend."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from penumbral.arrays import Floats
from penumbral.decision.methods.matrix import Matrix, in_blocks, worth
from penumbral.decision.methods.normalisation import by_best
from penumbral.decision.methods.scoring import OnBenefits, Scoring, Summed, Tuning
from penumbral.origin import Kind
from penumbral.sets.array import FuzzyArray
from penumbral.sets.operations import margin_score, powers, score_worth
from penumbral.sets.operators import Operator

LOG_ZERO = -1e300
"""Stands for log 0: any weight above 0 gives exp(...) = 0, and a weight of 0 gives no NaN."""


class Aggregated(OnBenefits):
    """Score each item by μ^q − ν^q of its aggregate under any operator, averaged over layers."""

    def __init__(self, matrix: Matrix, operator: Operator, p: float | None) -> None:
        self.matrix, self.operator, self._p = matrix, operator, p

    def __call__(self, weights: Floats) -> Floats:
        return self._aggregate(weights).score(p=self._p)[:, 0]

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        whole = self._aggregate(weights)
        parts = dict(zip(whole.family.parts, whole.cells[:, 0].T, strict=True))
        return parts | {"accuracy": whole.accuracy()[:, 0]}

    def accuracy(self, weights: Floats) -> Floats:
        return self._aggregate(weights).accuracy()[:, 0]

    def _aggregate(self, weights: Floats) -> FuzzyArray:
        sets = self.sets
        join = sets.weighted_geometric if self.operator.geometric else sets.weighted_average
        return join(weights, operator=self.operator)


class Algebraic(Summed, Aggregated):
    """The same for the algebraic operator, whose products are weighted sums of logarithms.

    .. math:: average = (1 − Π(1 − μ)^w, Πη^w, Πν^w),  geometric = (Πμ^w, Πη^w, 1 − Π(1 − ν)^w)
    """

    def __init__(self, matrix: Matrix, operator: Operator) -> None:
        super().__init__(matrix, operator, None)
        scored = matrix.family.signs != 0
        self._grows = matrix.family.marks(operator.growing)[scored]
        self._signs = matrix.family.signs[scored]
        self.rises = (operator.geometric,) * len(self._signs)
        self._first: tuple[bytes, Floats] | None = None

    @cached_property
    def terms(self) -> Floats:  # type: ignore[override]
        return log_factors(self.matrix, self.operator)

    def __call__(self, weights: Floats) -> Floats:
        return self.score(self.sums(weights))

    def sums(self, weights: Floats) -> Floats:
        """Storing the logarithms takes longer than they do, so it waits for a second weighting."""
        if self._first is None:

            def weighed(rows: slice) -> Floats:
                return log_factors(self.matrix, self.operator, rows) @ weights

            self._first = weights.tobytes(), np.hstack(in_blocks(weighed, self.matrix.sets))
        return self._first[1] if weights.tobytes() == self._first[0] else self.terms @ weights

    def score(self, sums: Floats) -> Floats:
        parts = zip(sums, self._grows, self._signs, strict=True)
        total = sum(sign * (-np.expm1(log) if grows else np.exp(log)) for log, grows, sign in parts)
        return margin_score(np.asarray(total) / len(self.matrix.family.layers), self.matrix.family)


class ArithmeticMean(Summed):
    """Score each item by Σ w x, as a spreadsheet would. A cost is mirrored on its scale.

    Without one scale, x is a rating's share of full marks, or a measurement's ratio to the best.
    A yes beside them is 1, and a no 0.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.matrix, plain = matrix, matrix.plain
        low, high = matrix.common_range or plain.scales.T
        cost = matrix.cost[plain.criteria]
        numbers = np.where(cost, low + high - plain.numbers, plain.numbers)
        mirrored = ", with a cost mirrored on it" * bool(cost.any())
        self.variant = f"It is the arithmetic one, on the numbers' own scale{mirrored}."
        if not matrix.common_range:
            zero = np.minimum(low, 0)
            shares = (numbers - zero) / (high - zero)
            numbers = worth(matrix.benefits)
            ratios = by_best(plain.numbers, cost)
            numbers[:, plain.criteria] = np.where(plain.is_measurement, ratios, shares)
            votes = " A yes counts as 1, and a no as 0." * (not matrix.is_all_numbers)
            self.variant = (
                "It is the arithmetic one. The criteria share no scale, so a rating counts by its "
                f"share of full marks, and any other number by its ratio to the best.{votes}"
            )
        self.terms = numbers[None]

    def matrices(self) -> Mapping[str, Floats]:
        return {"numbers_as_averaged": self.terms[0]}


def weighted_average(matrix: Matrix, tuning: Tuning) -> Scoring:
    """Plain scores stay plain, unless an operator was asked for."""
    votes = {each.text for each in matrix.table.origin.questions if each.kind is Kind.VOTE}
    others = {*np.delete(matrix.table.criteria, matrix.plain.criteria)}
    is_plain = matrix.plain.criteria.size and others <= votes
    if is_plain and tuning.operator is None and tuning.p is None:
        return ArithmeticMean(matrix)
    return _aggregated(matrix, tuning, geometric=False)


def weighted_geometric(matrix: Matrix, tuning: Tuning) -> Aggregated:
    return _aggregated(matrix, tuning, geometric=True)


def operator_of(tuning: Tuning, geometric: bool) -> Operator:
    """Return one side of the operator that was asked for, or else of the algebraic one."""
    return replace(tuning.operator or Operator(), geometric=geometric)


@np.errstate(divide="ignore")
def log_factors(matrix: Matrix, operator: Operator, rows: slice = slice(None)) -> Floats:
    """Return the logarithm of each factor in an algebraic aggregate's μ and ν, a row a part."""
    family, scored = matrix.family, np.flatnonzero(matrix.family.signs)
    raised = powers(matrix.turned(matrix.sets.cells[rows].copy(order="F")), family)
    factors = np.moveaxis(raised if len(scored) == raised.shape[-1] else raised[..., scored], -1, 0)
    for part in np.flatnonzero(family.marks(operator.growing)[scored]):
        np.subtract(1, factors[part], out=factors[part])
    logs = np.log(factors, out=factors)
    return np.maximum(logs, LOG_ZERO) if logs.min() < LOG_ZERO else logs


def _aggregated(matrix: Matrix, tuning: Tuning, geometric: bool) -> Aggregated:
    operator, p = operator_of(tuning, geometric), tuning.p
    if p is None and operator == Operator(geometric=operator.geometric):
        return Algebraic(matrix, operator)
    return Aggregated(matrix, operator, p)


class Waspas(Scoring):
    """Score each item by λ · sum + (1 − λ) · product (Zavadskas et al., 2012)."""

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, self._lambda = matrix, tuning.lambda_

    def __call__(self, weights: Floats) -> Floats:
        figures = self.working(weights)
        return self._lambda * figures["sum"] + (1 - self._lambda) * figures["product"]


class WaspasOnNumbers(Waspas):
    """With r each number's ratio to the best: sum = Σ w r, product = Π r^w."""

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        super().__init__(matrix, tuning)
        self._ratios = by_best(matrix.numbers(tuning.p), matrix.cost)
        with np.errstate(divide="ignore"):
            self._logs = np.maximum(np.log(self._ratios), LOG_ZERO)

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        return {"sum": self._ratios @ weights, "product": np.exp(self._logs @ weights)}

    def matrices(self) -> Mapping[str, Floats]:
        return {"ratios": self._ratios}


class WaspasOnCells(Waspas, OnBenefits):
    """The two are the worth of the weighted average and geometric (Mishra et al., 2019)."""

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        super().__init__(matrix, tuning)
        self.aggregates = [_aggregated(matrix, tuning, geometric) for geometric in (False, True)]

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        scores = np.array([aggregate(weights) for aggregate in self.aggregates])
        worths = score_worth(scores, self.matrix.family)
        return dict(zip(("sum", "product"), worths, strict=True))


def waspas(matrix: Matrix, tuning: Tuning) -> Waspas:
    """A table of plain numbers has plain sums and products, unless an operator was asked for."""
    plain = matrix.is_plain.all() and tuning.operator is None
    return (WaspasOnNumbers if plain else WaspasOnCells)(matrix, tuning)
