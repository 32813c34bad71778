"""The record of a ranking. What costs more than the ranking itself is worked out on demand."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.decision.methods.aggregates import ArithmeticMean
from penumbral.decision.methods.judges import Evening, Judges, judges
from penumbral.decision.methods.problem import Ranking
from penumbral.decision.methods.sensitivity import (
    Reversal,
    Reversals,
    can_search,
    reversals,
    shifted,
    tipping_points,
)
from penumbral.decision.methods.table import METHODS, RankingMethod
from penumbral.decision.methods.ties import Ranks, ranks
from penumbral.decision.rank.comparison import Comparison, Outcomes
from penumbral.decision.rank.request import Request
from penumbral.errors import InputError, Message
from penumbral.origin import Origin
from penumbral.sets.elicitation import ElicitedWeights
from penumbral.sets.family import Family
from penumbral.sets.names import positions

_ALL_PAIRS_UNASKED = 1_000
"""The most items on which a method that needs all pairs gives its verdict without being asked."""
_CHECKED_CELLS, _CHECKED_ITEMS = 200_000, 20_000


@dataclass(frozen=True)
class Verdict:
    """One method's winners, or why it gives no ranking of this table."""

    method: str
    winners: tuple[str, ...]
    refusal: Message | None = None


@dataclass(frozen=True)
class TippingPoint:
    """The nearest weight of one criterion at which the lead passes to ``winners``."""

    criterion: str
    weight: float
    new_weight: float
    winners: tuple[str, ...]

    @property
    def change(self) -> float:
        return self.new_weight - self.weight


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RankRecord:
    """Scores and ranks, in the order of ``items``, and how firm they are."""

    origin: Origin
    settings: Mapping[str, object]
    ranking: Ranking
    request: Request
    compared: Outcomes
    swept: Outcomes | None
    ruled_out: tuple[str, ...]
    """The items that fail a requirement. ``skipped`` says which one."""
    evening: Evening
    elicited: ElicitedWeights | None
    """The weights with their consistency, where they came from ranks or comparisons."""

    @property
    def scores(self) -> Floats:
        """Higher is better, by every method."""
        return self.ranking.scores

    @property
    def ranks(self) -> Ranks:
        """1 is the best. Equal scores go by accuracy, and ties share the better rank."""
        return self.ranking.ranks

    @property
    def weights(self) -> Floats:
        """The crisp weights that were used, which sum to 1."""
        return self.ranking.weights

    @property
    def method(self) -> str:
        """The name of the method that gave the answer."""
        return self.ranking.method.name

    @property
    def family(self) -> Family:
        return self.ranking.problem.family

    @property
    def items(self) -> tuple[str, ...]:
        return self.ranking.problem.table.items

    @property
    def criteria(self) -> tuple[str, ...]:
        return self.ranking.problem.table.criteria

    @property
    def cost(self) -> tuple[str, ...]:
        """The criteria on which less is better."""
        return tuple(self.criteria[at] for at in np.flatnonzero(self.ranking.problem.cost))

    @property
    def scale(self) -> tuple[float, float] | None:
        """The lowest and the highest score, where ``scores`` are on the panel's own scale."""
        scorer = self.ranking.scorer
        return scorer.matrix.scale if isinstance(scorer, ArithmeticMean) else None

    @property
    def is_large(self) -> bool:
        """Whether the checks of the winner would cost more than the ranking, so wait to be read."""
        return (
            len(self.items) * len(self.criteria) > _CHECKED_CELLS
            or len(self.items) > _CHECKED_ITEMS
        )

    @cached_property
    def judges(self) -> Judges | None:
        """A panel's judges: each one's order, their agreement, and the winners without each."""
        panel = self.evening.panel
        voices = sum(weight > 0 for weight in panel.origin.experts.values())
        return judges(self.ranking, panel) if panel.origin.judged and voices > 1 else None

    @cached_property
    def order(self) -> NDArray[np.int64]:
        """The items' positions, best first; tied items go by name."""
        frame = pl.DataFrame({"rank": self.ranks, "item": self.items})
        return frame.select(pl.arg_sort_by("rank", "item")).to_series().to_numpy().astype(np.int64)

    @property
    def winners(self) -> tuple[str, ...]:
        """The items of rank 1, by name."""
        return self.ranking.winners

    @property
    def dominated(self) -> dict[str, str]:
        """Each item that outranks one that is nowhere worse and somewhere better, with that one."""
        return self.ranking.dominated

    @cached_property
    def comparison(self) -> Comparison | None:
        """The rankings by each method and family, where several were asked for."""
        several = len(self.compared.outcomes) + len(self.compared.refusals) > 1
        return Comparison(self.items, self.order, self.compared.outcomes) if several else None

    @cached_property
    def parameter_sweep(self) -> Comparison | None:
        """The rankings at each value of the parameter that was swept."""
        return Comparison(self.items, self.order, self.swept.outcomes) if self.swept else None

    @cached_property
    def agreement(self) -> tuple[Verdict, ...]:
        """The winners by each built-in method, with the same weights, costs and parameters."""
        small = len(self.items) <= _ALL_PAIRS_UNASKED
        return tuple(
            self._verdict(method)
            for method in METHODS.values()
            if (small or not method.all_pairs or method in self.request.methods)
        )

    @property
    def methods_agree(self) -> bool:
        """Whether every method that can rank this table has the same winners."""
        return all(one.refusal or one.winners == self.winners for one in self.agreement)

    @cached_property
    def dropping_losers(self) -> Reversals:
        """The trials behind ``reversals``."""
        return reversals(self.ranking)

    @property
    def reversals(self) -> tuple[Reversal, ...]:
        """The losing items without which first place would change, each with the new winners."""
        return self.dropping_losers.found

    @cached_property
    def moving_weights(self) -> tuple[TippingPoint, ...] | None:
        """``tipping_points``, or None where they were not searched for."""
        scorer = self.ranking.scorer
        if not can_search(scorer, self.ranking.effort):
            return None
        try:
            tips = tipping_points(scorer, self.weights, self.ranks == 1)
        except InputError:  # Under some weights, the operator would leave the family.
            return None
        found = [
            TippingPoint(criterion, float(weight), tip[0], self._names(tip[1]))
            for criterion, weight, tip in zip(self.criteria, self.weights, tips, strict=True)
            if tip
        ]
        return tuple(sorted(found, key=lambda tip: (round(abs(tip.change), 7), tip.criterion)))

    @property
    def tipping_points(self) -> tuple[TippingPoint, ...]:
        """For each weight that can change the winner alone, the least change; smallest first.

        The other weights keep their proportions, so that all still sum to 1.
        """
        return self.moving_weights or ()

    def winners_with(self, criterion: str, weight: float) -> tuple[str, ...]:
        """Return who has the highest score with one weight changed, the others in proportion."""
        [at] = positions(self.criteria, [criterion], "The weight", "criteria")
        return self._names(ranks(self.ranking.scorer(shifted(self.weights, at, weight))) == 1)

    def sweep(self, criterion: str, top: int = 8, points: int = 41) -> pl.DataFrame:
        """Follow the leaders as one weight goes from 0 to 1, the others keeping their proportions.

        Parameters
        ----------
        criterion
            The criterion whose weight moves.
        top
            How many of the first items to follow. At most as many others that win on the way join.
        points
            How many evenly spaced weights to try.

        Returns
        -------
        polars.DataFrame
            ``weight``, ``item``, ``score`` and ``rank``.

        Examples
        --------
        >>> from penumbral import FuzzyArray, rank
        >>> result = rank(FuzzyArray.from_degrees([[0.9, 0.1], [0.2, 0.8]], "fuzzy"))
        >>> result.sweep("1", top=1, points=2).filter(rank=1).select("weight", "item").rows()
        [(0.0, '2'), (1.0, '1')]
        """
        [at] = positions(self.criteria, [criterion], "The sweep", "criteria")
        if top < 1 or points < 2:
            raise InputError("A sweep follows at least 1 item over at least 2 points.")
        alone = len(self.criteria) == 1
        steps = np.ones(1) if alone else np.linspace(0, 1, points)
        trials = [self.weights] if alone else [shifted(self.weights, at, step) for step in steps]
        scores = np.array([self.ranking.scorer(weights) for weights in trials])
        places = np.array([ranks(row) for row in scores])
        wins = (places == 1).any(axis=0)
        later = self.order[top:]
        shown = np.concatenate([self.order[:top], later[wins[later]][:top]])
        return pl.DataFrame(
            {
                "weight": np.repeat(steps, len(shown)),
                "item": [self.items[item] for item in shown] * len(steps),
                "score": scores[:, shown].ravel(),
                "rank": places[:, shown].ravel(),
            }
        )

    def table(self) -> pl.DataFrame:
        """Return item, rank and score, best first; then the ranks of any comparison and sweep."""
        frame = pl.DataFrame({"item": self.items, "rank": self.ranks, "score": self.scores})
        others = (
            each.ranks.drop("item") for each in (self.comparison, self.parameter_sweep) if each
        )
        return frame[self.order].hstack([column for ranked in others for column in ranked])

    def _names(self, marked: NDArray[np.bool_]) -> tuple[str, ...]:
        return tuple(sorted(self.items[at] for at in np.flatnonzero(marked)))

    def _verdict(self, method: RankingMethod) -> Verdict:
        """A method that was not asked for takes the algebraic operator, which is always quick."""
        if known := self.compared.outcomes.get(method.name):
            return Verdict(method.name, known.winners)
        problem = self.ranking.problem
        if problem.tuning.operator and method not in self.request.methods:
            problem = replace(problem, tuning=replace(problem.tuning, operator=None))
        try:
            return Verdict(method.name, problem.solved(method).winners)
        except InputError as refusal:
            return Verdict(method.name, (), refusal.message)
