"""What the methods need to know of items: their coefficients with each other and with groups.

In ``labels``, −1 marks an item that is in no group yet.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, ratio
from penumbral.clustering.closure.spanning.tree import closure_linkage, matrix_linkage
from penumbral.clustering.hierarchy import with_noise
from penumbral.clustering.order import evenly_spaced
from penumbral.parallel import Progress
from penumbral.sets.correlation import coefficient_matrix, energies, scaled

Rows = Indices | slice

EVERY = slice(None)
"""All rows."""

_FEW_GROUPS = 32
"""Up to this many, a matrix product sums the groups faster than sorting does."""
_STEP_ITEMS = 200
"""The items from which the size of a criterion's step is found."""


def group_sums(values: Floats, labels: Indices) -> Floats:
    """Return the sum of each group's rows. No group may be empty."""
    groups = np.arange(labels.max() + 1)
    if len(groups) <= _FEW_GROUPS:
        return (labels == groups[:, None]).astype(np.float64) @ values
    order = np.argsort(labels, kind="stable")
    return np.add.reduceat(values[order], np.searchsorted(labels[order], groups))


@dataclass(frozen=True, eq=False)
class PointSpace:
    """Items given by their judgements, as points whose dot product is their correlation."""

    points: Floats
    """One row an item. An unknown cell holds its criterion's mean."""
    known: NDArray[np.bool_]
    weights: Floats
    coefficient: str

    def __len__(self) -> int:
        return len(self.points)

    def take(self, rows: Rows) -> Self:
        return replace(self, points=self.points[rows], known=self.known[rows])

    def closure(self, progress: Progress | None = None) -> Floats:
        return closure_linkage(self.points, self.coefficient, progress)

    def coefficients(self, rows: Rows = EVERY, others: Rows | None = None) -> Floats:
        """Return the coefficients of ``rows`` with ``others``, or among themselves."""
        right = None if others is None else self.points[others]
        return coefficient_matrix(self.points[rows], right, self.coefficient)

    def kinds(self) -> Indices:
        """Return one item of each run of identical ones."""
        return _run_starts(self.points)

    def centres(self, labels: Indices) -> Floats:
        """Return each group's mean answers, or everyone's where no member answered."""
        counts = group_sums(self._counted, labels)[..., None]
        sums = group_sums(self._answers, labels).reshape(*counts.shape[:2], -1)
        overall = ratio(sums.sum(axis=0), counts.sum(axis=0))
        return np.where(counts > 0, ratio(sums, counts), overall).reshape(len(sums), -1)

    def distances(self, centres: Floats, rows: Rows = EVERY) -> Floats:
        """Return items' squared distances to centres, on the criteria that each item answered."""
        correlations, own, theirs = self._products(centres, rows)
        return own + theirs - 2 * correlations

    def with_centres(self, centres: Floats, rows: Rows = EVERY) -> Floats:
        """Return items' coefficients with centres, on the criteria that each item answered."""
        return self._scaled(*self._products(centres, rows))

    def with_own_centre(self, centres: Floats, labels: Indices) -> Floats:
        """Return each item's coefficient with the centre of its own group."""
        correlations = np.einsum("ij,ij->i", self._answers, centres[labels])
        theirs = np.einsum("ij,ij->i", self._counted, self._energy_by_criterion(centres)[labels])
        return self._scaled(correlations, self._energy, theirs)

    def coarseness(self, labels: Indices) -> Floats:
        """Return, for each pair of centres, the variance of x · (a − b) that rounding hides.

        A rating, or a rounded number, stands for any opinion within half a step of it.
        """
        cells = self.centres(labels).reshape(labels.max() + 1, len(self.weights), -1)
        return np.array([energies(cells - cell) @ self._squared_steps / 12 for cell in cells])

    @cached_property
    def blur(self) -> float:
        """The squared distance that rounding to such steps hides, for the average item."""
        return float(self._counted.mean(axis=0) @ self._squared_steps) / 12

    @cached_property
    def answered(self) -> Floats:
        """Each item's share of the criteria's weight that it answered."""
        return np.maximum(1 - ~self.known @ self.weights / self.weights.sum(), 0)

    @cached_property
    def filled(self) -> Self:
        """The same items, with the criterion's mean as their answer where they gave none."""
        return self if self._complete else replace(self, known=np.ones_like(self.known))

    @property
    def _cells(self) -> Floats:
        return self.points.reshape(*self.known.shape, -1)

    @cached_property
    def _complete(self) -> bool:
        return bool(self.known.all())

    @cached_property
    def _counted(self) -> Floats:
        """1 for each cell that places its item. Where no answer has energy, the means must."""
        heard = self.known & (self._energy_by_criterion(self.points) >= np.finfo(float).tiny)
        return (self.known | ~heard.any(axis=1, keepdims=True)).astype(np.float64)

    @cached_property
    def _answers(self) -> Floats:
        answers = (self._cells * self._counted[..., None]).reshape(len(self), -1)
        if self.coefficient == "geometric":
            # Scaled so that the item would have unit energy had it answered everything alike.
            shares = self._counted @ self.weights / self.weights.sum()
            answers *= (np.sqrt(shares) / np.sqrt(energies(answers)))[:, None]
        return answers

    @cached_property
    def _squared_steps(self) -> Floats:
        """The least gap between two answers to each criterion: a level, or the last digit."""
        steps = np.zeros(len(self.weights))
        for criterion, known in enumerate(self.known.T):
            rows = np.flatnonzero(known)
            cells = self._cells[rows[evenly_spaced(len(rows), _STEP_ITEMS)], criterion]
            gaps = energies(np.diff(cells[np.lexsort(cells.T)], axis=0))
            steps[criterion] = gaps[gaps > 0].min() if gaps.any() else 0
        return steps * self._energy.sum() / (self._counted * energies(self._cells)).sum()

    @cached_property
    def _energy(self) -> Floats:
        return energies(self._answers)

    def _products(self, centres: Floats, rows: Rows) -> tuple[Floats, Floats, Floats]:
        by_criterion = self._energy_by_criterion(centres)
        theirs = by_criterion.sum(1) if self._complete else self._counted[rows] @ by_criterion.T
        return self._answers[rows] @ centres.T, self._energy[rows, None], theirs

    def _energy_by_criterion(self, points: Floats) -> Floats:
        return energies(points.reshape(len(points), len(self.weights), -1))

    def _scaled(self, correlations: Floats, own: Floats, theirs: Floats) -> Floats:
        return scaled(correlations, own, theirs, self.coefficient, self.points.shape[1])


@dataclass(frozen=True, eq=False)
class MatrixSpace:
    """Items given by a ready similarity matrix."""

    matrix: Floats
    coefficient: ClassVar[str] = "geometric"
    """How its entries are read."""

    def __len__(self) -> int:
        return len(self.matrix)

    def take(self, rows: Rows) -> Self:
        return replace(self, matrix=self.coefficients(rows))

    def closure(self, progress: Progress | None = None) -> Floats:
        return matrix_linkage(self.matrix)

    def coefficients(self, rows: Rows = EVERY, others: Rows | None = None) -> Floats:
        """Return the coefficients of ``rows`` with ``others``, or among themselves."""
        return self.matrix[rows][:, rows if others is None else others]

    def kinds(self) -> Indices:
        return _run_starts(self.matrix)

    def centres(self, labels: Indices) -> Floats:
        """Return each centre as its correlation with every item, then its energy.

        These are mean entries of the matrix, as they would be if its items were unit points.
        """
        members = np.flatnonzero(labels >= 0)
        sizes = np.bincount(labels[members])
        means = group_sums(self.matrix, labels) / sizes[:, None]
        totals = np.bincount(labels[members], means[labels[members], members])
        return np.column_stack([means, totals / sizes])

    def distances(self, centres: Floats, rows: Rows = EVERY) -> Floats:
        return 1 + centres[:, -1] - 2 * centres[:, :-1][:, rows].T

    def with_centres(self, centres: Floats, rows: Rows = EVERY) -> Floats:
        return _capped(centres[:, :-1][:, rows].T / np.sqrt(centres[:, -1]))

    def with_own_centre(self, centres: Floats, labels: Indices) -> Floats:
        return _capped(centres[labels, np.arange(len(self))] / np.sqrt(centres[labels, -1]))

    def coarseness(self, labels: Indices) -> Floats:
        """Return the same as for points, with the usual gap between neighbours as the step."""
        sizes = np.bincount(labels)
        means = group_sums(self.centres(labels)[:, :-1].T, labels) / sizes[:, None]
        return np.maximum(means.diagonal()[:, None] + means.diagonal() - 2 * means, 0) * self.blur

    @cached_property
    def blur(self) -> float:
        rows = self.matrix[evenly_spaced(len(self), _STEP_ITEMS)]
        return float(2 - 2 * np.median(rows.max(axis=1, where=rows < 1, initial=0))) / 12

    @property
    def filled(self) -> Self:
        return self

    @property
    def answered(self) -> Floats:
        return np.ones(len(self))


Space = PointSpace | MatrixSpace


def _run_starts(rows: Floats) -> Indices:
    return np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))


def _capped(coefficients: Floats) -> Floats:
    coefficients[coefficients > 1 - with_noise(0.0)] = 1.0
    return coefficients
