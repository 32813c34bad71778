"""Votes, ratings and choices as answers from a short list, which a group's centre can count."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, sums_by
from penumbral.origin import Kind, Question
from penumbral.sets.family import ABSTINENCE, MEMBERSHIP, NON_MEMBERSHIP, Family
from penumbral.sets.sparse import KnownCells

YES, NO, ABSTAIN = range(3)
"""The places of a vote's answers in its list."""

_MOST_LEVELS = 11
"""A scale with more steps than 0 to 10 has is taken for a measurement."""
_REPEATS = 3
"""Where no reader says what they are, pairs are ratings if the usual one occurs this often."""
_BANDS = 7
"""A degree or a measurement counts as the nearest of this many of its quantiles."""


@dataclass(frozen=True, eq=False)
class AnswerList:
    """The answers that one question can have."""

    kind: Kind
    """``VOTE``, ``RATING`` or ``CHOICE``."""
    columns: Indices
    """The criteria that hold the question: one, or for a choice one an option."""
    cells: Floats
    """Answers × those criteria × parts."""
    banded: bool = False
    """The answers are bands of a degree or a measurement."""


@dataclass(frozen=True, eq=False)
class Codes:
    """The answers that were given, item by item."""

    rows: Indices
    answers: Indices
    """Each one's place among all the questionnaire's answers."""
    items: int

    def where(self, kept: NDArray[np.bool_]) -> "Codes":
        return Codes(self.rows[kept], self.answers[kept], self.items)

    def by_item(self, values: Floats) -> Floats:
        """Add up, for each item, the entries of ``values`` at its answers."""
        return sums_by(self.rows, values[self.answers], self.items)


@dataclass(frozen=True, eq=False)
class Questionnaire:
    """Questions whose answers are numbered one after another, through all of them."""

    questions: tuple[AnswerList, ...]
    weights: Floats
    """One a question, with a mean of 1."""

    def codes(self, cells: KnownCells) -> Codes:
        """Number each cell as the nearest answer. An option that is not in the list is unknown."""
        points, numbers = self._by_criterion
        nearness = [
            np.einsum("cp,cp->c", cells.values, slot.take(cells.columns, axis=0))
            - (np.square(slot).sum(axis=1) / 2)[cells.columns]
            for slot in points
        ]
        answers = numbers[np.argmax(nearness, axis=0), cells.columns]
        return Codes(cells.rows, answers, len(cells)).where(answers >= 0)

    @cached_property
    def _by_criterion(self) -> tuple[Floats, Indices]:
        """The cells that each criterion can hold, and their answers, as slots × criteria.

        An option's criterion has one cell, that of being chosen. Any other is nearer to zero.
        """
        slots = max(2 if each.kind is Kind.CHOICE else len(each.cells) for each in self.questions)
        points = np.zeros((slots, len(self.held_by), self.questions[0].cells.shape[2]))
        numbers = np.full(points.shape[:2], -1)
        for question, start in zip(self.questions, self.starts, strict=True):
            if question.kind is Kind.CHOICE:
                answers, options = np.nonzero(question.cells[..., 0] > 0.5)
                points[0, question.columns[options]] = question.cells[answers, options]
                numbers[0, question.columns[options]] = start + answers
            else:
                answers = np.arange(slots) % len(question.cells)
                points[:, question.columns[0]] = question.cells[answers, 0]
                numbers[:, question.columns[0]] = start + answers
        return points, numbers

    @cached_property
    def held_by(self) -> Indices:
        """The question of each criterion."""
        columns = [question.columns for question in self.questions]
        questions = np.repeat(np.arange(len(columns)), [*map(len, columns)])
        return questions[np.argsort(np.concatenate(columns))]

    @cached_property
    def asked(self) -> Indices:
        """The question of each answer."""
        lengths = [len(question.cells) for question in self.questions]
        return np.repeat(np.arange(len(lengths)), lengths)

    @cached_property
    def starts(self) -> Indices:
        """The first answer of each question."""
        return np.searchsorted(self.asked, np.arange(len(self.questions)))

    @cached_property
    def votes(self) -> Indices:
        """The first answer of each vote. ``YES``, ``NO`` and ``ABSTAIN`` count from there."""
        return self.starts[[question.kind is Kind.VOTE for question in self.questions]]

    @cached_property
    def taking_sides(self) -> NDArray[np.bool_]:
        """Marks every answer but an abstention."""
        return ~np.isin(np.arange(len(self.asked)), self.votes + ABSTAIN)

    @cached_property
    def levels(self) -> Floats:
        """The membership that each rating stands for; NaN for other answers."""
        rated = np.array([question.kind is Kind.RATING for question in self.questions])
        firsts = np.concatenate([question.cells[:, 0, 0] for question in self.questions])
        return np.where(rated[self.asked], firsts, np.nan)

    @cached_property
    def has_ratings(self) -> bool:
        return not np.isnan(self.levels).all()

    def mean_cells(self, shares: Floats) -> Floats:
        """Return groups × criteria × parts, from answers × groups of shares."""
        parts = self.questions[0].cells.shape[2]
        cells = np.empty((shares.shape[1], len(self.held_by), parts))
        by_question = np.split(shares / self.totals(shares), self.starts[1:])
        for question, own in zip(self.questions, by_question, strict=True):
            means = own.T @ question.cells.reshape(len(own), -1)
            cells[:, question.columns] = means.reshape(len(cells), -1, parts)
        return cells

    def totals(self, values: Floats) -> Floats:
        """Give each answer the sum of its question's ``values``, along the first axis."""
        return (self._asking @ values).take(self.asked, axis=0)

    @cached_property
    def _asking(self) -> Any:
        """Sparse, questions × answers. NumPy is slow to add up so many short runs."""
        from scipy.sparse import csr_array

        answers = np.arange(len(self.asked))
        return csr_array((np.ones(len(answers)), answers, np.append(self.starts, len(answers))))


def questionnaire_of(
    cells: KnownCells,
    family: Family,
    criteria: Sequence[str],
    record: Sequence[Question],
    weights: Floats,
) -> Questionnaire:
    """List the answers in a table. Degrees and measurements are cut into bands.

    ``record`` is what the reader knew of the questions. Without it, the cells must tell.
    """
    positions, votes = cells.by_criterion(), vote_cells(family)[:, None]
    others = np.bincount(cells.columns[~are_votes(cells.values, family)], minlength=len(criteria))
    questions = []
    for kind, columns in _questions(criteria, record):
        own = positions[columns[0]]
        if kind is Kind.CHOICE and len(own):
            given = cells.on(columns)
            options = given.take(np.flatnonzero(given.counts == len(columns))).dense()
            questions.append(AnswerList(kind, columns, np.unique(options, axis=0)))
        elif not len(own) or not (kind in (Kind.RATING, Kind.DEGREES) or others[columns[0]]):
            questions += [AnswerList(Kind.VOTE, one, votes) for one in columns[:, None]]
        else:
            questions.append(_scale(kind, columns, cells.values[own]))
    form = Questionnaire(tuple(questions), weights)
    shares = np.bincount(form.held_by, weights) / np.bincount(form.held_by)
    return replace(form, weights=shares / shares.mean())


def vote_cells(family: Family) -> Floats:
    """Return the cells of yes, no and abstain."""
    return np.array(
        [family.marks(part) for part in (MEMBERSHIP, NON_MEMBERSHIP, ABSTINENCE)], float
    )


def are_votes(given: Floats, family: Family) -> NDArray[np.bool_]:
    """Mark the known cells that are a plain yes, no or abstention."""
    return np.any(
        [np.logical_and.reduce([*(given == vote).T]) for vote in vote_cells(family)], axis=0
    )


def _questions(
    criteria: Sequence[str], record: Sequence[Question]
) -> Iterator[tuple[Kind | None, Indices]]:
    """Yield each question's kind, where known, and its columns: a single choice has several."""
    asking = {criterion: question for question in record for criterion in question.criteria}
    columns: dict[tuple[Kind | None, str], list[int]] = {}
    for column, criterion in enumerate(criteria):
        question = asking.get(criterion)
        name = question.text if question and question.kind is Kind.CHOICE else criterion
        columns.setdefault((question.kind if question else None, name), []).append(column)
    for (kind, _), found in columns.items():
        yield kind, np.array(found)


def _scale(kind: Kind | None, columns: Indices, given: Floats) -> AnswerList:
    levels, firsts = np.unique(given[:, 0], return_index=True)
    if kind is None:
        pairs = given.shape[1] > 1 and np.allclose(given[:, 0] + given[:, -1], 1)
        kind = Kind.RATING if pairs and len(given) >= _REPEATS * len(levels) else None
    if kind is Kind.RATING and len(levels) <= _MOST_LEVELS:
        return AnswerList(kind, columns, given[firsts, None])
    middles = (2 * np.arange(_BANDS) + 1) * len(given) // (2 * _BANDS)
    bands = np.unique(given[np.argsort(given[:, 0], kind="stable")[middles]], axis=0)
    return AnswerList(Kind.RATING, columns, bands[:, None], banded=True)
