"""The table that is grouped, as it was read and in the order of its content."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.clustering.items import Items
from penumbral.clustering.parts import Parts, parts_of
from penumbral.origin import Origin
from penumbral.sets.family import Family
from penumbral.sets.sparse import KnownCells, Sets


@dataclass(frozen=True, kw_only=True, eq=False)
class Judgements:
    """A table as it was read, in memory or in the partitions of a Dask frame."""

    cells: Parts[KnownCells]
    items: tuple[str, ...]
    criteria: tuple[str, ...]
    family: Family
    weights: Floats
    origin: Origin
    sets: Sets | None
    """The same in one piece, where it is in memory."""
    settings: Mapping[str, object]
    """``weights`` and ``as_family`` as plain values."""

    @property
    def reversed(self) -> NDArray[np.bool_]:
        """Marks the criteria whose cells run against the answers as they were given."""
        turned = {each.text for each in self.origin.questions if each.is_reversed}
        return np.array([name in turned for name in self.criteria])

    def arranged(self, items: Indices, criteria: Indices) -> Parts[KnownCells]:
        if self.sets is not None:
            return parts_of(self.sets.cells, items, criteria)
        places = np.argsort(items)
        cells = self.cells.map(partial(KnownCells.on, criteria=criteria))
        return replace(cells, rows=[places[rows] for rows in cells.rows])


@dataclass(frozen=True, kw_only=True, eq=False)
class Input:
    names: tuple[str, ...]
    items: Items
    order: Indices
    """Which of ``names`` is at each place of ``items``."""
    origin: Origin
    item_weights: Floats | None = None
    """In the order of ``names``, with a mean of 1."""
    table: Judgements | None = None
