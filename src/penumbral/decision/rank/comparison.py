"""Several rankings of one table side by side: by method, by family, or as a parameter varies."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from penumbral.arrays import Floats, Indices
from penumbral.decision.methods.concordance import kendall, spearman, ws
from penumbral.decision.methods.problem import Problem, Ranking
from penumbral.decision.methods.table import RankingMethod
from penumbral.decision.methods.ties import Ranks
from penumbral.decision.rank.notes import dominance_notes
from penumbral.errors import InputError, Message

_KENDALL_ITEMS = 20_000


@dataclass(frozen=True, eq=False)
class Trial:
    """One ranking to make."""

    key: str
    """Its name in frames and JSON: a method, a family, "edas (picture)" or "q=3"."""
    heading: str
    """Its name in a table or a chart."""
    title: str
    """Its name in a sentence."""
    problem: Problem
    method: RankingMethod


@dataclass(frozen=True, eq=False)
class Outcome:
    """What is kept of a trial, once its working is done with."""

    heading: str
    scores: Floats
    ranks: Ranks
    winners: tuple[str, ...]
    dominated: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Outcomes:
    """By key, the outcomes of some trials, and why the others give no ranking."""

    outcomes: Mapping[str, Outcome]
    refusals: Mapping[str, Message]
    notes: tuple[Message, ...]


def tried(trials: Iterable[Trial], first: Ranking | None = None) -> Outcomes:
    """Make each ranking, but for the ``first`` if it is given. A refusal becomes a note."""
    outcomes, refusals, notes = {}, {}, []
    for at, trial in enumerate(trials):
        try:
            ranking = first if first and not at else trial.problem.solved(trial.method)
        except InputError as refusal:
            refusals[trial.key] = refusal.message
            notes.append(refusal.message.after(f"Left out {trial.title}: "))
            continue
        outcomes[trial.key] = Outcome(
            trial.heading, ranking.scores, ranking.ranks, ranking.winners, ranking.dominated
        )
        notes += dominance_notes(ranking, trial.title)
    return Outcomes(outcomes, refusals, tuple(notes))


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Rankings of the same items. Its frames have a row an item, best first by the answer."""

    items: tuple[str, ...]
    order: Indices
    outcomes: Mapping[str, Outcome]

    @cached_property
    def ranks(self) -> pl.DataFrame:
        """``item``, and the ranks under each method, family or value."""
        ranks = {key: outcome.ranks for key, outcome in self.outcomes.items()}
        return pl.DataFrame({"item": self.items, **ranks})[self.order]

    @cached_property
    def scores(self) -> pl.DataFrame:
        """``item``, and the scores under each method, family or value."""
        scores = {key: outcome.scores for key, outcome in self.outcomes.items()}
        return pl.DataFrame({"item": self.items, **scores})[self.order]

    @cached_property
    def correlations(self) -> pl.DataFrame:
        """``spearman``, ``kendall`` and ``ws``, for each ``reference`` with each ``other``."""
        return self._correlations(with_kendall=True)

    @cached_property
    def shown_correlations(self) -> pl.DataFrame:
        """``correlations``, without Kendall's τ where it would take longer than the rankings."""
        quick = len(self.items) <= _KENDALL_ITEMS
        return self.correlations if quick else self._correlations(with_kendall=False)

    def _correlations(self, with_kendall: bool) -> pl.DataFrame:
        keys = pl.Series([*self.outcomes])
        rankings = [outcome.ranks for outcome in self.outcomes.values()]
        pairs = np.nonzero(~np.eye(len(keys), dtype=bool))
        columns = {
            "reference": keys.gather(pairs[0]),
            "other": keys.gather(pairs[1]),
            "spearman": spearman(rankings)[pairs],
            "kendall": kendall(rankings)[pairs] if with_kendall else pairs[0] * np.nan,
            "ws": ws(rankings)[pairs],
        }
        return pl.DataFrame(columns, nan_to_null=True)

    def __repr__(self) -> str:
        return f"<Comparison>\n{self.ranks}"
