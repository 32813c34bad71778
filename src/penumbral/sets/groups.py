"""Groups that were found once, in the form in which they place other items."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol, TypeVar, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio, sums_by
from penumbral.errors import InputError, listed, option
from penumbral.origin import Origin
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP, Family
from penumbral.sets.means import Means
from penumbral.sets.shares import Shares
from penumbral.sets.sparse import KnownCells

Encoded = TypeVar("Encoded")

_BLOCK_CELLS = 500_000
"""Items are placed this many cells at a time, so that a large table is not held twice."""


class Step(Protocol[Encoded]):
    """The two halves of c-means. Memberships are groups × items, and centres a column a group."""

    def encoded(self, cells: KnownCells) -> Encoded: ...
    def sums(self, items: Encoded, memberships: Floats, item_weights: Floats, /) -> Floats: ...
    def centres(self, sums: Floats) -> Floats: ...
    def memberships(self, items: Encoded, centres: Floats, /) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Wave:
    """How the items that the groups were found in fell into them."""

    sizes: Floats
    shares: Floats
    """With the items' weights."""
    base: float
    """The effective number of the items."""
    weights_column: str | None


@dataclass(frozen=True, kw_only=True, eq=False)
class Groups:
    """The centres of groups, and the rule that gives any item its memberships in them."""

    names: tuple[str, ...]
    family: Family
    criteria: tuple[str, ...]
    weights: Floats
    """One a criterion."""
    step: Shares | Means
    values: Floats
    """The centres, as ``step`` lays them out."""
    scheme: Mapping[str, Any] | None
    """How the table was read, for ``read_sets(scheme=…)``; None for an array built in memory."""
    centred: Floats | None = None
    """The signs of ``centred_rows``, where each item's own level was taken out."""
    wave: Wave | None = None
    origin: Origin = field(default_factory=Origin)
    """The file that the groups were read from."""

    @property
    def centres(self) -> FuzzyArray:
        """Each group's centre, as a fuzzy set of the table's family."""
        cells = self.step.cells(self.values)
        return FuzzyArray(cells, self.family, self.names, self.criteria, self.origin)

    @property
    def hesitation(self) -> bool:
        return isinstance(self.step, Means) and self.step.hesitation

    def aligned(self, samples: FuzzyArray) -> FuzzyArray:
        """Return the samples on the groups' criteria, with those that they lack unanswered."""
        if samples.family != self.family:
            samples = samples.as_family(self.family)
        if samples.criteria == self.criteria:
            return samples
        places = {criterion: place for place, criterion in enumerate(samples.criteria)}
        columns = np.array([places.get(criterion, -1) for criterion in self.criteria])
        if (columns < 0).all():
            raise InputError(
                f"The samples have none of the criteria of {option('patterns')}, which are "
                f"{listed(self.criteria)}. Give their columns those names."
            )
        cells = samples.cells.take(columns, axis=1)
        cells[:, columns < 0] = np.nan
        return replace(samples, cells=cells, criteria=self.criteria)

    def as_grouped(self, samples: FuzzyArray) -> FuzzyArray:
        """Also take out each sample's own level, if that was done to the groups' items."""
        samples = self.aligned(samples)
        if self.centred is None:
            return samples
        cells = centred_rows(self.family, self.centred, KnownCells.of(samples.cells))
        return replace(samples, cells=cells.dense())

    def memberships(self, samples: FuzzyArray) -> Floats:
        """Return samples × groups. Criteria meet by name, and an absent one is unanswered."""
        cells, rows = self.as_grouped(samples).cells, _BLOCK_CELLS // len(self.criteria) + 1
        blocks = (
            KnownCells.of(cells[start : start + rows]) for start in range(0, len(cells), rows)
        )
        return np.concatenate([*map(self.placed, blocks)])

    def placed(self, cells: KnownCells) -> Floats:
        """Return the same for cells that are already as the groups' own were."""
        step: Step[Any] = self.step
        return step.memberships(step.encoded(cells), self.values).T


def centred_rows(
    family: Family, signs: Floats, cells: KnownCells, visible: NDArray[np.bool_] | bool = True
) -> KnownCells:
    """Take each item's own level, which is the mean of its ``visible`` cells, from its answers.

    A criterion's sign is 0 to leave it alone, and −1 where its cells run against the answers given.
    """
    own = signs[cells.columns] != 0
    rows, memberships, counted = cells.rows[own], cells.values[own, 0], (own & visible)[own]
    turned = signs[cells.columns[own]]
    heights = (memberships - 0.5) * turned
    sums, counts = (sums_by(rows, each * counted, len(cells)) for each in (heights, 1.0))
    # Rounded, so that the order of the columns does not show in the last digit.
    moved = (memberships - turned * ratio(sums, counts)[rows]).round(9).clip(0, 1)
    values = cells.values.copy()
    values[own] = np.outer(moved, family.marks(MEMBERSHIP)) + np.outer(
        1 - moved, family.marks(NON_MEMBERSHIP)
    )
    return replace(cells, values=values)


@runtime_checkable
class HasGroups(Protocol):
    """A result whose groups can serve as patterns."""

    @property
    def patterns(self) -> Groups: ...
