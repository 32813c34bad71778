"""Judgements or a ready matrix, put in the order of their content for grouping."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral.arrays import Floats, Indices
from penumbral.clustering.items import Items, Judged, Paired, answer_counts, criterion_means, filled
from penumbral.clustering.order import matrix_order, table_order
from penumbral.clustering.parts import Parts, parts_of
from penumbral.clustering.set_aside import item_weights_of
from penumbral.clustering.space import MatrixSpace
from penumbral.errors import InputError, option
from penumbral.origin import Origin
from penumbral.sets import operations
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import check_energy, energies
from penumbral.sets.family import Family
from penumbral.sets.measures import Measure
from penumbral.tables.judgements.prepared import Prepared
from penumbral.tables.similarity import Similarity, read_similarity


@dataclass(frozen=True, kw_only=True, eq=False)
class Judgements:
    """A table as it was read, in memory or in the partitions of a Dask frame."""

    cells: Parts[Floats]
    items: tuple[str, ...]
    criteria: tuple[str, ...]
    family: Family
    weights: Floats
    origin: Origin
    sets: FuzzyArray | None
    """The same as one array, where it is in memory."""
    settings: Mapping[str, object]
    """``weights`` and ``as_family`` as plain values."""

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        sets = prepared.sets
        return cls(
            cells=parts_of(sets.cells),
            items=sets.items,
            criteria=sets.criteria,
            family=sets.family,
            weights=prepared.weights,
            origin=prepared.origin,
            sets=sets,
            settings=prepared.settings,
        )

    def arranged(self, items: Indices, criteria: Indices) -> Parts[Floats]:
        if self.sets is not None:
            return parts_of(self.sets.cells, items, criteria)
        places = np.argsort(items)
        cells = self.cells.map(partial(np.take, indices=criteria, axis=1))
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


def from_judgements(
    table: Judgements, measure: Measure, item_weights: str | ArrayLike | None
) -> Input:
    counted = item_weights_of(item_weights, table.origin, len(table.items))
    order, columns = table_order(table.cells, table.weights, table.items, table.criteria)
    columns = columns[table.weights[columns] > 0]
    parts = table.arranged(order, columns)
    items = Judged(
        parts=parts,
        family=table.family,
        criteria=tuple(table.criteria[column] for column in columns),
        questions=table.origin.questions,
        weights=table.weights[columns],
        item_weights=np.ones(len(order)) if counted is None else counted[order],
        answers=parts.by_item(answer_counts),
        means=criterion_means(parts),
        measure=measure,
    )
    if measure.formula is not None:
        _check_energy(items, table.items, order)
    return Input(
        names=table.items,
        items=items,
        order=order,
        origin=table.origin,
        item_weights=counted,
        table=table,
    )


def as_similarity(data: Any, **reading: str) -> Similarity:
    if isinstance(data, FuzzyArray):
        raise InputError(
            f"{option('precomputed', True)} is for a similarity matrix, but these are judgements. "
            "Leave it out."
        )
    if isinstance(data, np.ndarray | list | tuple):
        data = _as_frame(data)
    return data if isinstance(data, Similarity) else read_similarity(data, **reading)


def from_matrix(given: Similarity) -> Input:
    order = matrix_order(given.matrix, given.items)
    items = Paired(MatrixSpace(given.matrix[np.ix_(order, order)]))
    return Input(names=given.items, items=items, order=order, origin=given.origin)


def _check_energy(items: Judged, names: tuple[str, ...], order: Indices) -> None:
    lengths = items.parts.by_item(partial(_lengths, items.family, items.weights, items.means))
    empty = np.empty((len(names), 0, len(items.family.parts)))
    check_energy(FuzzyArray(empty, items.family, names, ()), lengths[np.argsort(order), None])


def _lengths(family: Family, weights: Floats, means: Floats, cells: Floats) -> Floats:
    return np.sqrt(energies(operations.coordinates(filled(means, cells), family, False)) @ weights)


def _as_frame(values: object) -> pl.DataFrame:
    try:
        columns = np.asarray(values, dtype=np.float64).T
    except (TypeError, ValueError) as error:
        raise InputError(f"A similarity matrix must hold only numbers: {error}") from None
    if columns.ndim != 2 or not 0 < len(columns) == columns.shape[1]:
        raise InputError(
            f"A similarity matrix has a row and a column for each item, but this has the shape "
            f"{columns.shape[::-1]}."
        )
    return pl.DataFrame({str(name): column for name, column in enumerate(columns, start=1)})
