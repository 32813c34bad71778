"""A ranking problem, and its solution by a method."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.decision.methods.dominance import outranked_betters
from penumbral.decision.methods.matrix import Matrix, worth
from penumbral.decision.methods.reference_points import Ideal
from penumbral.decision.methods.saturation import Saturation, saturations
from penumbral.decision.methods.scoring import Scoring, Tuning
from penumbral.decision.methods.table import RankingMethod
from penumbral.decision.methods.ties import Ranks, ranks, untied
from penumbral.decision.methods.utilities import Edas
from penumbral.errors import InputError, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import check_energy, weighted_points
from penumbral.sets.family import Family
from penumbral.sets.weights import criterion_weights

_OPERATOR_EFFORT = 20
"""About how many times longer a generator takes over a cell than a weighted sum does."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem:
    """Everything that a ranking rests on, so that a changed copy answers "what if"."""

    table: FuzzyArray
    """As it was read. Each item and each criterion has some answer."""
    family: Family
    """The family to rank it in."""
    weights: Floats | FuzzyArray | str
    """Crisp weights, one item of fuzzy ones, or the name of a way to derive them."""
    cost: NDArray[np.bool_]
    tuning: Tuning

    @cached_property
    def matrix(self) -> Matrix:
        same = self.family == self.table.family
        return Matrix(self.table if same else self.table.as_family(self.family), self.cost)

    @cached_property
    def fuzzy_weights(self) -> FuzzyArray | None:
        if not isinstance(self.weights, FuzzyArray):
            return None
        if self.weights.family.is_number and not self.family.is_number:
            return None
        if not set(self.family.parts) <= set(self.weights.family.parts):
            raise InputError(
                f"{option('weights')} are {self.weights.family}, but the table is {self.family}. "
                f"Give each weight all the parts of a cell, or reduce the table with "
                f"{option('as_family')}."
            )
        # A table of one item must keep its name in a product with the weights.
        items = self.table.items if len(self.table) == 1 else ("weight",)
        return replace(self.weights.as_family(self.family), items=items)

    @cached_property
    def shares(self) -> Floats:
        """Crisp weights that sum to 1. A fuzzy weight counts by its worth."""
        if isinstance(self.weights, FuzzyArray):
            crisp = worth(self.fuzzy_weights or self.weights)[0]
        else:
            crisp = criterion_weights(self.matrix.table, self.weights, self.cost)
        return crisp / crisp.sum()

    def without(self, item: int) -> "Problem":
        """Return the problem as it would be had this item never been in the table."""
        return replace(self, table=self.table[np.arange(len(self.table)) != item])

    def on(self, table: FuzzyArray) -> "Problem":
        """Return the problem on other judgements, without the criteria that they leave blank."""
        kept = np.flatnonzero(table.known.any(axis=0))
        weights = (
            self.weights[:, kept] if isinstance(self.weights, FuzzyArray) else self.shares[kept]
        )
        return replace(self, table=table[:, kept], weights=weights, cost=self.cost[kept])

    def multiplies(self, method: RankingMethod) -> bool:
        """Say whether ``method`` takes fuzzy weights as they are, and not by their worth.

        Among degrees only TOPSIS does: in a product over the criteria they would scale every item
        alike.
        """
        if self.fuzzy_weights is None:
            return False
        if self.family.is_number:
            return method.on_corners not in (method.prepare, None)
        return "fuzzy_weights" in method.uses and not self.tuning.normalisation

    def solved(self, method: RankingMethod) -> "Ranking":
        """Rank by ``method``, or refuse it where its scores would mean nothing."""
        tuning, weights = self.tuning, self.shares
        if self.multiplies(method):
            tuning = replace(tuning, fuzzy_weights=self.fuzzy_weights)
            weights = np.full(len(weights), 1 / len(weights))
        scorer = method.scorer(self.matrix, tuning)
        if isinstance(scorer, Ideal):
            check_energy(scorer.sets, weighted_points(scorer.sets, weights))
        ranking = Ranking(self, method, scorer, weights, scorer(weights))
        for saturation in ranking.saturations:
            if (tied := np.flatnonzero(saturation.falsely_tied(ranking.scores))).size:
                raise InputError(
                    f"{option('method', method.name)} saturates on this table: {saturation.cause} "
                    "on one criterion outweighs all the others, so items that differ would tie "
                    f"({listed(sorted(self.table.items[at] for at in tied), most=4)}). "
                    f"Use {option('method', 'topsis')}."
                )
        return ranking


@dataclass(frozen=True, eq=False)
class Ranking:
    """One method's scores, in the order of the problem's items."""

    problem: Problem
    method: RankingMethod
    scorer: Scoring
    weights: Floats
    scores: Floats

    @cached_property
    def ranks_by_score(self) -> Ranks:
        return ranks(self.scores)

    @cached_property
    def ranks(self) -> Ranks:
        """By score, and among equal scores by accuracy. Plain numbers have no accuracy."""
        places = self.ranks_by_score
        if self.problem.matrix.is_plain.all() or np.bincount(places).max() == 1:
            return places
        return untied(places, self.scorer.accuracy(self.weights))

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(sorted(self.problem.table.items[at] for at in np.flatnonzero(self.ranks == 1)))

    @cached_property
    def saturations(self) -> list[Saturation]:
        return saturations(self.scorer, self.weights)

    @property
    def effort(self) -> int:
        """Roughly what it costs to rank the table again, in cells of a plain weighted sum."""
        items, criteria = self.problem.table.shape
        cells, operator = items * criteria, self.problem.tuning.operator
        if operator is None or "operator" not in self.method.uses:
            return cells
        paired = operator.mean in ("bonferroni", "heronian")
        members = items if isinstance(self.scorer, Edas) else criteria
        return cells * _OPERATOR_EFFORT * (members if paired else 1)

    @cached_property
    def suspects(self) -> Indices:
        """The items among which one might outrank another that dominates it."""
        tuning, uses = self.problem.tuning, self.method.uses
        if (
            not self.method.keeps_dominance
            or (tuning.hesitation and "hesitation" in uses)
            or (tuning.p is not None and "p" in uses)
            or (tuning.operator and tuning.operator.mean != "weighted" and "operator" in uses)
        ):
            return np.arange(len(self.scores))
        # Accuracy may have put the worse of two items with equal scores first.
        parted = self.ranks_by_score[self.ranks != self.ranks_by_score]
        return np.flatnonzero(np.isin(self.ranks_by_score, parted)) if parted.size else parted

    @cached_property
    def dominated(self) -> dict[str, str]:
        """Each item that outranks one that dominates it, with the first such; best item first."""
        if not (suspects := self.suspects).size:
            return {}
        merits = self.problem.matrix.merits(self.weights)[suspects]
        found = outranked_betters(merits, self.ranks[suspects])
        items = self.problem.table.items
        return {items[suspects[item]]: items[suspects[better]] for item, better in found.items()}
