"""Judgements as their known cells alone, so that cost follows the answers and not the blanks."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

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

    def dense(self) -> Floats:
        """Return items × criteria × parts, with NaN where the cell is not known."""
        if self.shape[0] * self.shape[1] > limits.CELLS:
            raise InputError(
                f"That needs a table of {self.shape[0]:,} × {self.shape[1]:,} cells with its "
                f"blanks, and the limit is {limits.CELLS:,}. Take fewer items or criteria."
            )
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
