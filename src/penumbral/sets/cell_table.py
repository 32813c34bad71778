"""Cells with the names of their items and criteria: picking some, and lining two tables up."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError, option
from penumbral.origin import Origin
from penumbral.sets.family import Family
from penumbral.sets.names import distinct_names, matching_order, positions

Selector = str | int | slice | Sequence[str] | Sequence[int] | NDArray[Any] | None
"""A name or a position, a list of either, a slice, a mask, or ``None`` for all."""


@dataclass(frozen=True, eq=False, repr=False)
class CellTable:
    """The data of a ``FuzzyArray``, which is all that the functions behind its methods need."""

    cells: Floats
    family: Family
    items: tuple[str, ...]
    criteria: tuple[str, ...]
    origin: Origin = field(default_factory=Origin)

    def __post_init__(self) -> None:
        self.cells.flags.writeable = False

    @property
    def shape(self) -> tuple[int, int]:
        """The number of items and of criteria."""
        return len(self.items), len(self.criteria)

    def __len__(self) -> int:
        return len(self.items)


Sets = TypeVar("Sets", bound=CellTable)


def selected(sets: Sets, items: Selector, criteria: Selector) -> Sets:
    """Return the chosen items on the chosen criteria, in the order asked for."""
    rows, item_names = _chosen(sets.items, items, "items")
    columns, criterion_names = _chosen(sets.criteria, criteria, "criteria")
    return replace(
        sets,
        cells=sets.cells[np.ix_(rows, columns)],
        items=item_names,
        criteria=criterion_names,
        origin=sets.origin.of_items(rows),
    )


def aligned(sets: Sets, other: Sets, subject: str) -> Sets:
    """Return ``other``, which messages call ``subject``, with the criteria of ``sets`` in order."""
    if not isinstance(other, type(sets)):
        raise InputError(f"{subject} must be a FuzzyArray, not {type(other).__name__}.")
    if other.family != sets.family:
        raise InputError(
            f"{subject} is {other.family}, but is set against a table that is {sets.family}. "
            f"Bring both to one family with {option('as_family')}."
        )
    if other.criteria == sets.criteria:
        return other
    order = matching_order(sets.criteria, other.criteria, subject, "criteria")
    return replace(other, cells=other.cells[:, order], criteria=sets.criteria)


def comparable(sets: Sets, other: Sets, subject: str) -> Sets:
    """Return ``other`` aligned, unless its ratings or measurements were scaled differently."""
    matched = aligned(sets, other, subject)
    own = positions(sets.criteria, other.criteria, subject, "criteria")
    own_units, other_units = sets.origin.units, other.origin.units
    for at, name in zip(own, other.criteria, strict=True):
        units = own_units.get(sets.criteria[at]), other_units.get(name)
        if None not in units and units[0] != units[1]:
            raise InputError(
                f"{subject} was read with its own range for {name!r}, so equal degrees stand for "
                "different values in the two tables. Read both at once, with read_together."
            )
    return matched


def paired_cells(sets: CellTable, other: CellTable) -> Floats:
    """Return the cells of ``other`` that meet those of ``sets``: by name, or one item for all."""
    other = aligned(sets, other, "The second array")
    if 1 in (len(sets), len(other)) or other.items == sets.items:
        return other.cells
    return other.cells[matching_order(sets.items, other.items, "The second array", "items")]


def stacked(sets: Sets, other: Sets | None) -> Sets:
    """Return the items of ``sets``, then those of any ``other``, whose names may repeat them."""
    if other is None:
        return sets
    other = comparable(sets, other, "The second array")
    cells = np.concatenate([sets.cells, other.cells])
    origin = replace(sets.origin, measured={}, judged={})
    return replace(sets, cells=cells, items=sets.items + other.items, origin=origin)


def _chosen(
    names: Sequence[str], selector: Selector, plural: str
) -> tuple[Indices, tuple[str, ...]]:
    try:
        key: Any = slice(None) if selector is None else selector
        if not isinstance(key, slice):
            key = np.atleast_1d(np.asarray(key))
            if key.dtype.kind in "UOT":
                key = positions(names, list(map(str, key)), "The selection", plural)
        chosen = np.arange(len(names))[key]
    except InputError:
        raise
    except (IndexError, TypeError, ValueError):
        chosen = np.arange(0)
    if chosen.ndim != 1 or not chosen.size:
        raise InputError(
            f"The selection picks none of the {len(names):,} {plural}. Give names, positions from "
            f"0 to {len(names) - 1:,}, a slice of positions, or a mask as long as the {plural}."
        )
    return chosen, distinct_names(plural, [names[at] for at in chosen.tolist()], len(chosen))
