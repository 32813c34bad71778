"""A table in parts, so that sums over its items need neither one copy of it nor one machine."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.parallel import run_chunks
from penumbral.sets.sparse import KnownCells

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")

_PART_CELLS = 250_000
"""The cells in one part of a table in memory: few enough that no copy of a part matters."""


@dataclass(frozen=True, eq=False)
class Parts(ABC, Generic[Part]):
    """Work is called with a part, and then with that part's share of each ``per_item`` array."""

    rows: Sequence[Indices]
    """The positions of each part's items."""

    @abstractmethod
    def gather(self, work: Callable[..., Outcome], *per_item: NDArray[Any]) -> list[Outcome]:
        """Return the outcome for each part."""

    @abstractmethod
    def map(self, work: Callable[..., Outcome], *per_item: NDArray[Any]) -> "Parts[Outcome]":
        """Keep each outcome where its part is, for further work."""

    def __len__(self) -> int:
        return sum(map(len, self.rows))

    def total(self, work: Callable[..., NDArray[Any]], *per_item: NDArray[Any]) -> NDArray[Any]:
        """Add up the outcomes."""
        first, *others = self.gather(work, *per_item)
        return sum(others, first)

    def by_item(self, work: Callable[..., NDArray[Any]], *per_item: NDArray[Any]) -> NDArray[Any]:
        """Join outcomes that have a row an item."""
        outcomes = self.gather(work, *per_item)
        joined = np.empty((len(self), *outcomes[0].shape[1:]), outcomes[0].dtype)
        for rows, outcome in zip(self.rows, outcomes, strict=True):
            joined[rows] = outcome
        return joined


@dataclass(frozen=True, eq=False)
class LocalParts(Parts[Part]):
    """Parts in this process, worked on by all its cores."""

    part: Callable[[int], Part]

    def gather(self, work: Callable[..., Outcome], *per_item: NDArray[Any]) -> list[Outcome]:
        def outcome(number: int, _: int) -> Outcome:
            return work(self.part(number), *(values[self.rows[number]] for values in per_item))

        return run_chunks(outcome, len(self.rows), 1)

    def map(self, work: Callable[..., Outcome], *per_item: NDArray[Any]) -> Parts[Outcome]:
        return LocalParts(self.rows, self.gather(work, *per_item).__getitem__)


def parts_of(
    cells: Floats | KnownCells, items: Indices | None = None, criteria: Indices | None = None
) -> Parts[KnownCells]:
    """Split cells by items. With an order of both, each part is put in it when it is needed."""
    size = len(cells.rows) if isinstance(cells, KnownCells) else cells[..., 0].size
    rows = np.array_split(np.arange(len(cells)), min(size // _PART_CELLS + 1, len(cells)))
    sources = rows if items is None else [items[own] for own in rows]
    return LocalParts(rows, partial(_part, cells, sources, criteria))


def _part(
    cells: Floats | KnownCells, sources: list[Indices], criteria: Indices | None, number: int
) -> KnownCells:
    if isinstance(cells, KnownCells):
        part = cells.take(sources[number])
        return part if criteria is None else part.on(criteria)
    table = cells.take(sources[number], axis=0)
    return KnownCells.of(table if criteria is None else table.take(criteria, axis=1))
