"""The items that a method groups, in the order of their content: judgements, or a ready matrix."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, ratio, sums_by
from penumbral.clustering.parts import LocalParts, Parts
from penumbral.clustering.space import MatrixSpace, PointSpace, Space
from penumbral.errors import InputError, option
from penumbral.origin import Kind, Question
from penumbral.sets.answers import Questionnaire, questionnaire_of
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import COEFFICIENTS, weighted_points
from penumbral.sets.family import TOLERANCE, Family
from penumbral.sets.means import Means
from penumbral.sets.measures import Measure
from penumbral.sets.sparse import KnownCells, check_dense


@dataclass(frozen=True, kw_only=True, eq=False)
class Judged:
    """Items with their cells on the criteria that have weight.

    ``space`` holds the whole table once more, with its blanks. C-means never asks for it.
    """

    parts: Parts[KnownCells]
    family: Family
    criteria: tuple[str, ...]
    questions: tuple[Question, ...]
    """What the reader knew of the criteria."""
    weights: Floats
    item_weights: Floats
    """With a mean of 1."""
    answers: Indices
    """How many criteria each item answered."""
    means: Floats
    """Criteria × parts: what an unknown cell counts as in ``space``. A sample keeps the table's."""
    measure: Measure
    centred: Floats | None = None
    """The signs of ``centred_rows``, where each item's own level was taken out."""
    form: Questionnaire | None = None
    """The possible answers, where they were listed before some were hidden or left out."""

    def __len__(self) -> int:
        return len(self.answers)

    @property
    def is_geometric(self) -> bool:
        return self.measure.formula == "geometric"

    @property
    def means_step(self) -> Means:
        """Fuzzy c-means on the coordinates of the items' measure."""
        return Means(self.family, self.weights, hesitation=self.measure.hesitation)

    def take(self, rows: Indices) -> Self:
        """Return the items at these rising positions, in memory."""
        places = np.full(len(self), -1)
        places[rows] = np.arange(len(rows))
        *cells, values = map(np.concatenate, zip(*self.parts.gather(_chosen, places), strict=True))
        taken = KnownCells.at(cells[0], cells[1], values, (len(rows), len(self.criteria)))
        return replace(self.holding(taken, self.form), item_weights=self.item_weights[rows])

    def subsample(self, rows: Indices) -> Self:
        """Return some items of a sample, with its list of possible answers."""
        taken = self.holding(self.cells.take(rows), self.questionnaire)
        return replace(taken, item_weights=self.item_weights[rows])

    def holding(self, cells: KnownCells, form: Questionnaire | None = None) -> Self:
        """Return items like these with other cells."""
        whole = LocalParts([np.arange(len(cells))], [cells].__getitem__)
        return replace(self, parts=whole, answers=cells.counts, form=form)

    @cached_property
    def cells(self) -> KnownCells:
        """Of a sample, which ``take`` made."""
        (cells,) = self.parts.gather(lambda part: part)
        return cells

    @cached_property
    def questionnaire(self) -> Questionnaire:
        return self.form or questionnaire_of(
            self.cells, self.family, self.criteria, self.questions, self.weights
        )

    @cached_property
    def steps(self) -> Floats:
        """The least by which two memberships on each criterion differ: a level, or a last digit."""
        cells = self.cells
        order = np.lexsort((cells.values[:, 0], cells.columns))
        columns, gaps = cells.columns[order], np.diff(cells.values[order, 0])
        rises = (gaps > TOLERANCE) & (np.diff(columns) == 0)
        steps = np.ones(len(self.criteria))
        np.minimum.at(steps, columns[1:][rises], gaps[rises])
        scales = {q.text: q.answers for q in self.questions if q.kind is Kind.RATING and q.answers}
        return np.minimum(steps, [1 / len(scales.get(name, [1])) for name in self.criteria])

    @property
    def is_categorical(self) -> bool:
        """Whether most questions are votes, ratings or choices, and not degrees or measurements."""
        questions = self.questionnaire.questions
        return 2 * sum(question.banded for question in questions) < len(questions)

    @cached_property
    def space(self) -> Space:
        check_dense(len(self), len(self.criteria))
        cells = self.parts.by_item(partial(_filled, self.means))
        sets = FuzzyArray(cells, self.family, ("",) * len(self), self.criteria)
        if self.measure.formula in COEFFICIENTS:
            points = weighted_points(sets, self.weights, self.measure.hesitation)
            known = self.parts.by_item(_known)
            return PointSpace(points, known, self.weights, str(self.measure.formula))
        return MatrixSpace(_checked(self.measure.similarities(sets, None, self.weights)))


@dataclass(frozen=True, eq=False)
class Paired:
    """Items that are known only by their similarities."""

    space: MatrixSpace

    def __len__(self) -> int:
        return len(self.space)

    def take(self, rows: Indices) -> Self:
        return replace(self, space=self.space.take(rows))

    subsample = take

    @property
    def item_weights(self) -> Floats:
        return np.ones(len(self))


Items = Judged | Paired


def criterion_means(parts: Parts[KnownCells]) -> Floats:
    """Return each criterion's mean cell, or zeros where no item has an answer."""
    counts, *sums = parts.total(_by_criterion)
    return ratio(np.column_stack(sums), counts[:, None])


def _by_criterion(cells: KnownCells) -> Floats:
    ones = np.ones(len(cells.rows))
    return np.array([sums_by(cells.columns, v, cells.shape[1]) for v in (ones, *cells.values.T)])


def _filled(means: Floats, cells: KnownCells) -> Floats:
    table = cells.dense()
    return np.where(np.isnan(table), means, table)


def _known(cells: KnownCells) -> NDArray[np.bool_]:
    return ~np.isnan(cells.dense()[..., 0])


def _chosen(cells: KnownCells, places: Indices) -> tuple[Indices, Indices, Floats]:
    chosen = cells.where(places[cells.rows] >= 0)
    return places[chosen.rows], chosen.columns, chosen.values


def _checked(matrix: Floats) -> Floats:
    inside = ((matrix >= 0) & (matrix <= 1)).all() and (matrix.diagonal() == 1).all()
    if not inside or np.abs(matrix - matrix.T).max() > TOLERANCE:
        raise InputError(
            f"The measure given as {option('coefficient')} must be symmetric, stay between 0 "
            "and 1, and give 1 for an item with itself."
        )
    return matrix
