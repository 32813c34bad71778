"""The decision matrix, in each of the forms that a method may start from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.decision.methods.normalisation import by_best, extremes
from penumbral.decision.methods.plain import Plain, plain_numbers, with_memberships
from penumbral.origin import Judged
from penumbral.parallel import Part, run_chunks
from penumbral.sets.aggregation import criterion_means
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import SINGLE, TOLERANCE, Family
from penumbral.sets.operations import Cells, complement, score, score_worth

_BEST_MEMBERSHIP = 0.95
"""The membership of the best measurement. One of 1 would saturate every aggregate."""
_FULL_MARKS = (1, 5, 10, 20, 100)
"""What judges usually mark out of. Percentages are read as shares of 1."""
_TOP_OF_HALVES = 10
"""The longest scale on which people give half points."""
_BLOCK_CELLS = 100_000
"""How many cells are worked on at a time, so that they stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Matrix:
    """Items × criteria, each criterion with a direction."""

    table: FuzzyArray
    """The cells as read, unknown ones included."""
    cost: NDArray[np.bool_]

    @property
    def family(self) -> Family:
        return self.table.family

    @cached_property
    def plain(self) -> Plain:
        """The ratings and measurements, a gap at its criterion's mean."""
        plain = plain_numbers(self.table)
        if not (unknown := np.isnan(plain.numbers)).any():
            return plain
        means = criterion_means(plain.numbers[..., None])[:, 0]
        return replace(plain, numbers=np.where(unknown, means, plain.numbers))

    @cached_property
    def is_plain(self) -> NDArray[np.bool_]:
        """Marks the criteria that hold one number a cell: membership alone is such a number."""
        marked = np.full(len(self.cost), self.family.degrees == SINGLE)
        marked[self.plain.criteria] = True
        return marked

    @property
    def is_all_numbers(self) -> bool:
        """Whether every criterion holds ratings or measurements."""
        return len(self.plain.criteria) == len(self.cost)

    @cached_property
    def common_range(self) -> tuple[float, float] | None:
        """The scale that holds every criterion, if one does.

        Numbers on no stated scale may be marks out of the least usual top that holds them.
        """
        plain = self.plain
        if not self.is_all_numbers or (plain.is_measurement & self.cost).any():
            return None
        scales = plain.scales
        if plain.is_measurement.any():
            low, high = extremes(plain.numbers)
            usual = np.append(_FULL_MARKS, np.nan)[np.searchsorted(_FULL_MARKS, high - TOLERANCE)]
            tops = np.where(plain.is_measurement, usual, scales[:, 1])
            if tops.max() <= _TOP_OF_HALVES and tops.min() > 1 and self._are_scores:
                tops[:] = tops.max()  # On one criterion, no one may have scored above 5 of 10.
            scales = np.column_stack([np.where((low < 0) | self.cost, np.nan, 0), tops])
        return (float(scales[0, 0]), float(scales[0, 1])) if (scales == scales[0]).all() else None

    @cached_property
    def scale(self) -> tuple[float, float] | None:
        """``common_range``, where each criterion is surely a score."""
        return self.common_range if self.common_range and self._are_scores else None

    @cached_property
    def _are_scores(self) -> bool:
        """Scores are ratings, half points, and numbers on which judges differ."""
        for at in np.flatnonzero(self.plain.is_measurement):
            numbers = self.plain.numbers[:, at]
            in_halves = numbers.max() <= _TOP_OF_HALVES and not (numbers % 0.5).any()
            answers = self.table.origin.judged.get(self.table.criteria[at])
            if not (in_halves or (answers and _judges_differ(answers))):
                return False
        return True

    @cached_property
    def sets(self) -> FuzzyArray:
        """The cells without gaps. A measurement's is (t, 1 − t), by its ratio t to the best."""
        criteria = self.plain.criteria[self.plain.is_measurement]
        if not criteria.size:
            return self.table.filled()
        cost = self.cost[criteria]
        merits = _BEST_MEMBERSHIP * by_best(self.plain.numbers[:, self.plain.is_measurement], cost)
        memberships = np.where(cost, 1 - merits, merits)
        return with_memberships(
            self.table.filled(), dict(zip(criteria, memberships.T, strict=True))
        )

    @cached_property
    def benefits(self) -> FuzzyArray:
        """``sets`` with the costs complemented, so that more is better everywhere."""
        if not self.cost.any():
            return self.sets
        return replace(self.sets, cells=self.turned(self.sets.cells.copy()))

    def turned(self, cells: Cells) -> Cells:
        """Complement the costs among these rows of cells, in place."""
        cells[:, self.cost] = complement(cells[:, self.cost], self.family)
        return cells

    def numbers(self, p: float | None = None) -> Floats:
        """Return one number a cell: a plain number as it is, and otherwise its ``worth``.

        A cost keeps its direction, so that a low number is the better one.
        """
        if p is None:
            numbers = worth(self.sets)
        else:
            # A radius counts for an item or against it, whatever the criterion's direction.
            merits = worth(self.benefits, p)
            numbers = np.where(self.cost, 1 - merits, merits)
        numbers[:, self.plain.criteria] = self.plain.numbers
        return numbers

    def merits(self, weights: Floats) -> Floats:
        """Return what dominance is judged by, a row an item: μ and −ν wherever there is weight."""
        signs = self.family.signs
        cells = self.sets.cells * np.where(self.cost, -1, 1)[:, None]
        counted = cells[:, weights > 0][..., signs != 0] * signs[signs != 0]
        return counted.reshape(len(counted), -1)


def _judges_differ(answers: Judged) -> bool:
    lasts = np.zeros(answers.items.max(initial=0) + 1)
    lasts[answers.items] = answers.cells[:, 0]
    return bool((lasts[answers.items] != answers.cells[:, 0]).any())


def worth(sets: FuzzyArray, p: float | None = None) -> Floats:
    """Return each cell's score on a scale from 0 to 1: (1 + score) / 2, or membership alone."""
    # A criterion's numbers lie together, which makes later work on columns much faster.
    worths = np.empty(sets.shape, order="F")

    def fill(rows: slice) -> None:
        scores = score(sets.cells[rows], sets.family, p)
        worths[rows] = score_worth(scores, sets.family) if p is None else (1 + scores) / 2

    in_blocks(fill, sets)
    return worths


def in_blocks(work: Callable[[slice], Part], sets: FuzzyArray) -> list[Part]:
    """Call ``work`` on the items, a block of rows at a time, on all cores."""
    items, criteria = sets.shape
    return run_chunks(
        lambda start, stop: work(slice(start, stop)), items, _BLOCK_CELLS // criteria + 1
    )
