"""Judgements as their known cells alone, so that cost follows the answers and not the blanks."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError
from penumbral.origin import Origin
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import Family


@dataclass(frozen=True, eq=False)
class KnownCells:
    """The known cells of a table of items × criteria, by item and then by criterion."""

    rows: Indices
    columns: Indices
    values: Floats
    """Known cells × parts."""
    shape: tuple[int, int]

    @classmethod
    def at(cls, rows: Indices, columns: Indices, values: Floats, shape: tuple[int, int]) -> Self:
        """Take cells in any order, one to a place, and leave out those that are NaN."""
        known = np.flatnonzero(~np.isnan(values[:, 0]))
        order = known[np.argsort((rows.astype(np.intp) * shape[1] + columns)[known], kind="stable")]
        return cls(
            rows[order].astype(np.intp), columns[order].astype(np.intp), values[order], shape
        )

    @classmethod
    def of(cls, cells: Floats) -> Self:
        """Take the known cells of items × criteria × parts."""
        known = ~np.isnan(cells[..., 0])
        rows, columns = np.nonzero(known)
        values = cells.reshape(-1, cells.shape[2])
        if len(rows) < len(values):
            values = values.compress(known.ravel(), axis=0)
        return cls(rows, columns, values, known.shape)

    def __len__(self) -> int:
        return self.shape[0]

    @cached_property
    def counts(self) -> Indices:
        """How many cells each item has."""
        return np.bincount(self.rows, minlength=len(self))

    def take(self, items: Indices) -> "KnownCells":
        """Return the items at these positions."""
        counts, starts = self.counts[items], (self.counts.cumsum() - self.counts)[items]
        rows = np.repeat(np.arange(len(items)), counts)
        cells = np.arange(len(rows)) + (starts - counts.cumsum() + counts)[rows]
        shape = len(items), self.shape[1]
        return KnownCells(rows, self.columns[cells], self.values.take(cells, axis=0), shape)

    def on(self, criteria: Indices) -> "KnownCells":
        """Return the criteria at these positions, where −1 is one without a known cell."""
        places = np.full(self.shape[1] + 1, -1)
        places[criteria] = np.arange(len(criteria))
        kept = self.where(places[self.columns] >= 0)
        return self.at(kept.rows, places[kept.columns], kept.values, (len(self), len(criteria)))

    def where(self, kept: NDArray[np.bool_]) -> "KnownCells":
        """Return the same table with only the marked cells known."""
        return KnownCells(self.rows[kept], self.columns[kept], self.values[kept], self.shape)

    def by_criterion(self) -> list[Indices]:
        """Return the positions of each criterion's cells."""
        ends = np.bincount(self.columns, minlength=self.shape[1]).cumsum()
        return np.split(np.argsort(self.columns, kind="stable"), ends[:-1])

    def dense(self) -> Floats:
        """Return items × criteria × parts, with NaN where the cell is not known."""
        if len(self.rows) == self.shape[0] * self.shape[1]:
            return self.values.reshape(*self.shape, -1)
        check_dense(*self.shape)
        cells = np.full((*self.shape, self.values.shape[1]), np.nan)
        cells[self.rows, self.columns] = self.values
        return cells


@dataclass(frozen=True, eq=False)
class SparseSets:
    """A ``FuzzyArray`` without its blanks."""

    cells: KnownCells
    family: Family
    items: tuple[str, ...]
    criteria: tuple[str, ...]
    origin: Origin = field(default_factory=Origin)

    def dense(self) -> FuzzyArray:
        return FuzzyArray(self.cells.dense(), self.family, self.items, self.criteria, self.origin)


Sets = FuzzyArray | SparseSets


def sets_holding(
    cells: Floats | KnownCells,
    family: Family,
    items: tuple[str, ...],
    criteria: tuple[str, ...],
    origin: Origin,
) -> Sets:
    if isinstance(cells, KnownCells):
        return SparseSets(cells, family, items, criteria, origin)
    return FuzzyArray(cells, family, items, criteria, origin)


def dense(sets: Sets) -> FuzzyArray:
    return sets.dense() if isinstance(sets, SparseSets) else sets


def check_dense(items: int, criteria: int) -> None:
    """Refuse to fill in the blanks of a table that would then be too large."""
    if items * criteria > limits.CELLS:
        raise InputError(
            f"With its blanks, this is a table of {items:,} × {criteria:,} cells, and the limit is "
            f"{limits.CELLS:,}. Only the default groups of votes or ratings need no blanks. Take "
            "fewer items or criteria."
        )
