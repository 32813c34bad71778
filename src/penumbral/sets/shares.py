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

from penumbral.arrays import Floats, Indices, ratio
from penumbral.sets.answers import ABSTAIN, NO, YES, Codes, Questionnaire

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

    codes: Codes
    habits: Indices
    matrix: Any
    """Sparse, items × (habits · answers): 1 under each answer, in the block of the item's habit."""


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
        items, questions = np.nonzero(codes >= 0)
        counts = np.bincount(codes[items, questions], item_weights[items], len(questionnaire.asked))
        usual = _overall_shares(questionnaire, counts.astype(np.float64))
        habitual = _have_habits(questionnaire, usual, codes)
        return cls(questionnaire, usual, habitual, _HABITUAL_WEIGHT if habitual else 1.0)

    def encoded(self, table: Floats) -> Indicators:
        """Prepare cells of items × criteria × parts."""
        return self.answers(self.questionnaire.codes(table))

    def answers(self, codes: Codes) -> Indicators:
        from scipy.sparse import csr_array

        habits, known = self._habits_of(codes), codes >= 0
        columns = (codes + (habits * len(self.usual)).astype(np.int32)[:, None])[known]
        starts = np.append(0, known.sum(axis=1).cumsum()).astype(np.int32)
        shape = len(codes), len(self._habits) * len(self.usual)
        return Indicators(codes, habits, csr_array((np.ones(len(columns)), columns, starts), shape))

    def sums(
        self, answers: Indicators, memberships: Floats, item_weights: Floats | float
    ) -> Floats:
        """Count each answer by groups × items of memberships. Sums over parts of a table add."""
        counted = memberships * item_weights
        return np.vstack([answers.matrix.T @ counted.T, counted.sum(axis=1)])

    def centres(self, sums: Floats) -> Floats:
        form, usual = self.questionnaire, self.usual[:, None]
        by_habit = sums[:-1].reshape(len(self._habits), len(usual), -1)
        counts = by_habit.sum(axis=0) * form.taking_sides[:, None]
        counts += (_PRIOR_ANSWERS * usual) * form.taking_sides[:, None]
        if not np.isnan(form.levels).all():
            counts += _bells(form, counts)
        shares = counts / form.totals(counts)
        shares[form.votes + ABSTAIN] = self._abstaining(by_habit)
        return np.maximum(np.vstack([shares, sums[-1]]), _RAREST)

    def log_chances(self, centres: Floats, abstention_weight: float = 1.0) -> Floats:
        """Return the logarithm of each answer's chance, as habits × answers × groups."""
        votes = self.questionnaire.votes
        table = np.repeat(np.log(centres[None, :-1]), len(self._habits), axis=0)
        odds = _odds(centres[votes + ABSTAIN])
        siding = -abstention_weight * np.log1p(self._habits[:, None, None] * odds)
        table[:, votes + YES] += siding
        table[:, votes + NO] += siding
        log_odds = np.log(self._habits)[:, None, None] + np.log(odds)
        table[:, votes + ABSTAIN] = siding + abstention_weight * log_odds
        return table

    def log_fits(self, answers: Indicators, centres: Floats) -> Floats:
        """Return the logarithm of each group's size times its chance of each item's answers."""
        table = self.log_chances(centres, self.abstention_weight)
        table *= self.questionnaire.weights[self.questionnaire.asked, None]
        fits = np.ascontiguousarray((answers.matrix @ table.reshape(-1, table.shape[2])).T)
        if self.full_answers < math.inf:
            given = np.diff(answers.matrix.indptr)
            fits *= np.sqrt(self.full_answers / np.maximum(given, self.full_answers))
        fits += np.log(centres[-1])[:, None]
        return fits

    def memberships(self, answers: Indicators, centres: Floats) -> Floats:
        """Return groups × items, from the questions that each item answered."""
        return normalised(self.log_fits(answers, centres))[0]

    def cells(self, centres: Floats, criteria: int) -> Floats:
        """Return each group's mean cell on each criterion: for a vote, its three shares."""
        form, shares = self.questionnaire, centres[:-1].copy()
        for side in (YES, NO):
            shares[form.votes + side] *= 1 - shares[form.votes + ABSTAIN]
        cells = np.full((shares.shape[1], criteria, form.questions[0].cells.shape[2]), np.nan)
        for question, own in zip(form.questions, np.split(shares, form.starts[1:]), strict=True):
            cells[:, question.columns] = np.tensordot(
                own.T / own.sum(0)[:, None], question.cells, 1
            )
        return cells

    @cached_property
    def _habits(self) -> Floats:
        return _HABITS if self.habitual else np.ones(1)

    def _habits_of(self, codes: Codes) -> Indices:
        if not self.habitual:
            return np.zeros(len(codes), dtype=np.intp)
        abstained, cast, rates = _abstentions(self.questionnaire, self.usual, codes)
        own, ordinary = (
            (count + _HABIT_ANSWERS * rates.mean()) / (cast.sum(axis=1) + _HABIT_ANSWERS)
            for count in (abstained.sum(axis=1), cast @ rates)
        )
        return np.searchsorted(np.sqrt(_HABITS[1:] * _HABITS[:-1]), _odds(own) / _odds(ordinary))

    def _abstaining(self, by_habit: Floats) -> Floats:
        """Pool each habit's odds of abstaining, as Mantel and Haenszel pool odds ratios."""
        votes, habits = self.questionnaire.votes, self._habits[:, None, None]
        usual = self.usual[votes + ABSTAIN, None]
        trust = 1 / (1 - usual + habits * usual)
        sided = by_habit[:, votes + YES] + by_habit[:, votes + NO]
        above = (trust * by_habit[:, votes + ABSTAIN]).sum(axis=0) + _PRIOR_ANSWERS * usual
        below = (trust * habits * sided).sum(axis=0) + _PRIOR_ANSWERS * (1 - usual)
        return above / (above + below)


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


def _abstentions(form: Questionnaire, usual: Floats, codes: Codes) -> tuple[Floats, Floats, Floats]:
    """Mark items × votes where they abstained and where they voted at all; add each vote's rate."""
    votes, places = codes[:, form.asked[form.votes]], form.votes + ABSTAIN
    return (votes == places).astype(float), (votes >= 0).astype(float), usual[places]


def _have_habits(form: Questionnaire, usual: Floats, codes: Codes) -> bool:
    """A habit shows even on the votes on which few abstain. A bloc's abstentions do not."""
    abstained, cast, rates = _abstentions(form, usual, codes)
    by_rate, counts = np.argsort(rates, kind="stable"), cast.sum(axis=0)
    half = by_rate[np.cumsum(counts[by_rate]) <= counts.sum() / 2]
    surplus = abstained[:, half].sum(axis=1) - cast[:, half] @ rates[half]
    return bool(surplus @ surplus > _HABITUAL * (counts * rates * (1 - rates))[half].sum())


def _bells(form: Questionnaire, counts: Floats) -> Floats:
    """Return answers spread around each group's mean rating: a 4 says something about 3 and 5."""
    rated = ~np.isnan(form.levels)[:, None]
    levels, totals = np.nan_to_num(form.levels)[:, None], form.totals(counts)
    squares = np.square(levels - form.totals(counts * levels) / totals)
    bells = np.exp(-ratio(squares, 2 * form.totals(counts * squares) / totals)) + _RAREST
    return _BELL_ANSWERS * form.totals(rated * 1.0) * bells / form.totals(bells)
