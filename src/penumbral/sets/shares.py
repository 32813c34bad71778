"""The c-means step for votes, ratings and choices: a centre holds the shares of each answer.

This is fuzzy c-means with a Kullback–Leibler divergence and an entropy term, and equally a latent
class model. docs/method-groups.md has the formulas.

Centres are an array with a column a group. Its rows are the questionnaire's answers, and last the
group's size. A vote's yes and no are shares of those who took a side; its abstention is the
chance that a member of ordinary habits abstains.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from penumbral.arrays import Floats, Indices, ratio, sums_by
from penumbral.sets.answers import ABSTAIN, NO, YES, Codes, Questionnaire
from penumbral.sets.sparse import KnownCells

_PRIOR_ANSWERS = 3.0
"""A group's shares are shrunk toward the question's overall shares by this many answers."""
_TABLE_ANSWERS = 1.5
"""And those toward the whole table's, by this many."""
_BELL_ANSWERS = 10.0
"""A rating's shares are also shrunk toward a bell around their mean, by this many a level."""
_HABIT_ANSWERS = 2.0
"""An item's habit of abstaining is shrunk toward the ordinary one by this many votes."""
_HABITS = np.exp(np.arange(-3.0, 4.0))
"""How many times the ordinary odds an item's odds of abstaining can be."""
_HABITUAL = 1.3
"""Items have habits where their abstentions vary this many times as much as by chance."""
_HABITUAL_WEIGHT = 0.5
"""Where they have, the weight of abstentions starts at this."""
_RAREST = 1e-9
"""No share is below this, so that none has an infinite logarithm."""


@dataclass(frozen=True, eq=False)
class Indicators:
    """Items' answers, ready for the step."""

    habits: Indices
    given: Indices
    """How many answers each item gave."""
    to_counts: tuple[Any, ...]
    """Sparse matrices that, in turn, take a weight an item to the counts of ``_pooling``."""
    to_fits: tuple[Any, ...]
    """And those that take the logarithms of the factors of ``_powers`` to a sum an item."""


@dataclass(frozen=True, eq=False)
class Shares:
    """How answers give centres, and centres give memberships."""

    questionnaire: Questionnaire
    usual: Floats
    """The shares among all items, laid out as a centre's."""
    habitual: bool
    """Whether each item's own habit of abstaining is allowed for."""
    abstention_weight: float
    """How much it counts whether an item abstains, beside the side that it takes."""
    full_answers: float = math.inf
    """Past this many answers, an item's evidence grows only with the root of their number."""

    @classmethod
    def of(cls, questionnaire: Questionnaire, codes: Codes, item_weights: Floats) -> Self:
        """Take the overall shares from these answers, and see whether items have habits."""
        counts = sums_by(codes.answers, item_weights[codes.rows], len(questionnaire.asked))
        usual = _overall_shares(questionnaire, counts)
        habitual = _have_habits(questionnaire, usual, codes)
        return cls(questionnaire, usual, habitual, _HABITUAL_WEIGHT if habitual else 1.0)

    def encoded(self, cells: KnownCells) -> Indicators:
        return self.answers(self.questionnaire.codes(cells))

    def answers(self, codes: Codes) -> Indicators:
        habits = self._habits_of(codes)
        matrix, pooling = self._marked(codes, habits, len(self._habits)), self._pooling[0]
        given = np.diff(matrix.indptr)
        if self._powers.nnz < matrix.nnz:
            return Indicators(habits, given, (matrix.T, pooling), (self._powers, matrix))
        # With many questions, most pairs of a habit and an answer never occur.
        return Indicators(habits, given, ((matrix @ pooling.T).T,), (matrix @ self._powers,))

    def opinions(self, codes: Codes) -> Any:
        """Return sparse items × answers, without the abstentions where those are a habit."""
        if self.habitual:
            codes = codes.where(self.questionnaire.taking_sides[codes.answers])
        return self._marked(codes, np.zeros(codes.items, dtype=np.intp), 1)

    def sums(
        self, answers: Indicators, memberships: Floats, item_weights: Floats | float
    ) -> Floats:
        """Count each answer by groups × items of memberships. Sums over parts of a table add."""
        counted = memberships * item_weights
        counts = _through(answers.to_counts, counted.T)
        counts[len(self.usual)] = counted.sum(axis=1)
        return counts

    def centres(self, sums: Floats) -> Floats:
        form, (_, prior, totals, totals_of) = self.questionnaire, self._pooling
        counts, answers = sums + prior, len(self.usual)
        if form.has_ratings:
            counts[:answers] += _bells(form, counts[:answers])
        centres = counts[: answers + 1] / (totals @ counts).take(totals_of, axis=0)
        centres[-1] = sums[answers]
        return np.maximum(centres, _RAREST, out=centres)

    def abstaining(self, centres: Floats, habits: Indices, abstentions: Indices) -> Floats:
        """Return, for pairs of a habit and a vote's abstention, its chance in each group."""
        odds = self._habits[habits, None] * _odds(centres[abstentions])
        return odds / (1 + odds)

    def log_fits(self, answers: Indicators, centres: Floats) -> Floats:
        """Return the logarithm of each group's size times its chance of each item's answers.

        A factor that is the same for every group is left out.
        """
        odds = _odds(centres.take(self.questionnaire.votes + ABSTAIN, axis=0))
        factors = np.concatenate(
            [centres[:-1], odds, *(1 + habit * odds for habit in self._habits)]
        )
        fits = np.ascontiguousarray(_through(answers.to_fits, np.log(factors, out=factors)).T)
        if self.full_answers < math.inf:
            fits *= np.sqrt(self.full_answers / np.maximum(answers.given, self.full_answers))
        fits += np.log(centres[-1])[:, None]
        return fits

    def memberships(self, answers: Indicators, centres: Floats) -> Floats:
        """Return groups × items, from the questions that each item answered."""
        return normalised(self.log_fits(answers, centres))[0]

    def shares(self, centres: Floats) -> Floats:
        """Return answers × groups, with a vote's three shares adding up to 1."""
        votes, shares = self.questionnaire.votes, centres[:-1].copy()
        for side in (YES, NO):
            shares[votes + side] *= 1 - shares[votes + ABSTAIN]
        return shares

    def cells(self, centres: Floats) -> Floats:
        """Return each group's mean cell on each criterion."""
        return self.questionnaire.mean_cells(self.shares(centres))

    @cached_property
    def _habits(self) -> Floats:
        return _HABITS if self.habitual else np.ones(1)

    def _marked(self, codes: Codes, blocks: Indices, count: int) -> Any:
        """Return sparse items × (count · answers), with 1 under each answer in its item's block."""
        from scipy.sparse import csr_array

        columns = (codes.answers + blocks[codes.rows] * len(self.usual)).astype(np.int32)
        starts = np.searchsorted(codes.rows, np.arange(codes.items + 1)).astype(np.int32)
        shape = codes.items, count * len(self.usual)
        return csr_array((np.ones(len(columns)), columns, starts), shape)

    def _habits_of(self, codes: Codes) -> Indices:
        if not self.habitual:
            return np.zeros(codes.items, dtype=np.intp)
        abstains, rates = _abstentions(self.questionnaire, self.usual)
        cast, mean = codes.by_item(np.sign(rates)), rates[rates > 0].mean()
        own, ordinary = (
            (codes.by_item(each) + _HABIT_ANSWERS * mean) / (cast + _HABIT_ANSWERS)
            for each in (abstains, rates)
        )
        return np.searchsorted(np.sqrt(_HABITS[1:] * _HABITS[:-1]), _odds(own) / _odds(ordinary))

    # Both halves of the step run thousands of times, on tables that grow with the questions. As
    # sparse matrices, they take a few passes where indexing takes dozens.

    @cached_property
    def _pooling(self) -> tuple[Any, Floats, Any, Indices]:
        """How marked answers become counts, what the prior adds, and how counts make totals.

        The counts are the answers', the group's size, and for each vote that of taking a side.
        Abstaining and taking a side are pooled over the habits as Mantel and Haenszel pool odds.
        """
        form, answers = self.questionnaire, np.arange(len(self.usual))
        votes, habits, sided = form.votes, self._habits[:, None], form.taking_sides
        usual, siding = self.usual[votes + ABSTAIN], len(answers) + 1 + np.arange(len(votes))
        trust, blocks = 1 / (1 - usual + habits * usual), self._blocks
        pooling = _sparse(
            (len(answers) + 1 + len(votes), blocks.size * len(answers)),
            (answers[sided], blocks + answers[sided], 1.0),
            (votes + ABSTAIN, blocks + votes + ABSTAIN, trust),
            *((siding, blocks + votes + side, trust * habits) for side in (YES, NO)),
        )
        prior = _PRIOR_ANSWERS * np.concatenate([self.usual, [1], 1 - usual])[:, None]
        totals_of = np.append(form.asked, 0)
        totals_of[votes + ABSTAIN] = len(form.questions) + np.arange(len(votes))
        totals = _sparse(
            (len(form.questions) + len(votes), len(prior)),
            (totals_of[:-1], answers, 1.0),
            (totals_of[votes + ABSTAIN], siding, 1.0),
        )
        return pooling, prior, totals, totals_of

    @cached_property
    def _powers(self) -> Any:
        """The power of each factor in the chance of each answer, for each habit h.

        The factors are the shares, each vote's odds o of abstaining, and 1 + h·o. A side's chance
        is its share ÷ (1 + h·o), and an abstention's is in proportion to o ÷ (1 + h·o).
        """
        form, answers = self.questionnaire, np.arange(len(self.usual))
        votes, sided, blocks = form.votes, form.taking_sides, self._blocks
        weights = form.weights[form.asked]
        odds, abstaining = len(answers) + np.arange(len(votes)), self.abstention_weight * weights
        by_habit = odds + len(votes) * np.arange(1, blocks.size + 1)[:, None]
        return _sparse(
            (blocks.size * len(answers), len(answers) + (blocks.size + 1) * len(votes)),
            (blocks + answers[sided], answers[sided], weights[sided]),
            (blocks + votes + ABSTAIN, odds, abstaining[votes]),
            *((blocks + votes + each, by_habit, -abstaining[votes]) for each in (YES, NO, ABSTAIN)),
        )

    @property
    def _blocks(self) -> Indices:
        """Where each habit's answers start, as a column."""
        return len(self.usual) * np.arange(len(self._habits))[:, None]


def _through(matrices: tuple[Any, ...], values: Floats) -> Floats:
    for matrix in matrices:
        values = matrix @ values
    return values


def _sparse(shape: tuple[int, int], *entries: tuple[Indices, Indices, Floats | float]) -> Any:
    """Return the matrix with these rows, columns and values, which broadcast against each other."""
    from scipy.sparse import csr_array

    flat = ([each.ravel() for each in np.broadcast_arrays(*entry)] for entry in entries)
    rows, columns, values = map(np.concatenate, zip(*flat, strict=True))
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def normalised(log_fits: Floats) -> tuple[Floats, Floats]:
    """Turn … × groups × items into memberships. Also return the logarithm of each item's total."""
    top = log_fits.max(axis=-2, keepdims=True)
    fits = np.exp(log_fits - top)
    totals = fits.sum(axis=-2, keepdims=True)
    fits /= totals
    return fits, (top + np.log(totals))[..., 0, :]


def _odds(chances: Floats) -> Floats:
    return chances / (1 - chances)


def _overall_shares(form: Questionnaire, counts: Floats) -> Floats:
    yes, no, abstained = (counts[form.votes + answer] for answer in (YES, NO, ABSTAIN))
    prior = 1 / form.totals(np.ones(len(counts)))
    prior[form.votes + YES] = (yes.sum() + 0.5) / (yes.sum() + no.sum() + 1)
    prior[form.votes + NO] = 1 - prior[form.votes + YES]
    sided = (counts + _TABLE_ANSWERS * prior) * form.taking_sides
    shares = sided / form.totals(sided)
    cast = yes + no + abstained
    rate = (abstained.sum() + 0.5) / (cast.sum() + 1)
    shares[form.votes + ABSTAIN] = (abstained + _TABLE_ANSWERS * rate) / (cast + _TABLE_ANSWERS)
    return shares


def _abstentions(form: Questionnaire, usual: Floats) -> tuple[Floats, Floats]:
    """Mark the answers that are abstentions, and give each answer its vote's rate of them."""
    abstains = (~form.taking_sides).astype(np.float64)
    return abstains, form.totals(abstains * usual)


def _have_habits(form: Questionnaire, usual: Floats, codes: Codes) -> bool:
    """A habit shows even on the votes on which few abstain. A bloc's abstentions do not."""
    abstains, rates = _abstentions(form, usual)
    counts = np.bincount(codes.answers, minlength=len(usual)) * (rates > 0)
    by_rate, half = np.argsort(rates, kind="stable"), np.zeros(len(usual))
    half[by_rate] = np.cumsum(counts[by_rate]) <= counts.sum() / 2
    half = 1.0 * (form.totals(1 - half) == 0)
    surplus = codes.by_item((abstains - rates) * half)
    return bool(surplus @ surplus > _HABITUAL * (counts * rates * (1 - rates)) @ half)


def _bells(form: Questionnaire, counts: Floats) -> Floats:
    """Return answers spread around each group's mean rating: a 4 says something about 3 and 5."""
    rated = ~np.isnan(form.levels)[:, None]
    levels, totals = np.nan_to_num(form.levels)[:, None], form.totals(counts)
    squares = np.square(levels - form.totals(counts * levels) / totals)
    bells = np.exp(-ratio(squares, 2 * form.totals(counts * squares) / totals)) + _RAREST
    return _BELL_ANSWERS * form.totals(rated * 1.0) * bells / form.totals(bells)
