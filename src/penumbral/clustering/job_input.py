"""Judgements or a ready matrix made ready for grouping, with the columns that are set aside."""

from collections.abc import Iterable, Sized
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral.arrays import Floats, Indices
from penumbral.clustering.items import Judged, Paired, answer_counts, criterion_means, filled
from penumbral.clustering.order import matrix_order, table_order
from penumbral.clustering.source import Input, Judgements
from penumbral.clustering.space import MatrixSpace
from penumbral.errors import InputError, counted, listed, option
from penumbral.origin import Origin
from penumbral.sets import operations
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import check_energy, energies
from penumbral.sets.family import Family
from penumbral.sets.measures import Measure
from penumbral.tables.similarity import Similarity, read_similarity
from penumbral.tables.words import folded

Compare = str | Iterable[object] | None
"""The name of a column, several names, or one label an item."""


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


def compared_columns(compare: Compare, columns: Iterable[object] | None) -> list[str]:
    """Return the columns that ``compare`` names: none where it is a label for each item.

    Texts are names if none repeats and, where the ``columns`` are known, any is among them.
    """
    if isinstance(compare, str):
        return [compare]
    if not isinstance(compare, list | tuple) or not all(isinstance(x, str) for x in compare):
        return []
    names = {folded(name) for name in compare}
    known = names if columns is None else {folded(str(column)) for column in columns}
    return list(compare) if len(names) == len(compare) and names & known else []


def reference_labels(compare: Compare, origin: Origin, count: int) -> list[pl.Series]:
    """Return one label an item for each comparison, in a series named after its column."""
    if compare is None or (isinstance(compare, list | tuple) and not compare):
        return []
    one_each = isinstance(compare, Sized) and len(compare) == count
    if names := compared_columns(compare, origin.aside if one_each else None):
        return [_column("compare", name, origin) for name in names]
    texts = [_text(value) for value in compare] if isinstance(compare, Iterable) else []
    if len(texts) != count:
        raise InputError(
            f"{option('compare')} gives {counted(len(texts), 'label')} for "
            f"{counted(count, 'item')}. Give one for each, or the name of a column."
        )
    return [pl.Series("label", texts, dtype=pl.String)]


def item_weights_of(given: str | ArrayLike | None, origin: Origin, count: int) -> Floats | None:
    """Return one weight an item, scaled to a mean of 1, or None where all count alike."""
    read = origin.options.get("item_weights")
    if given is None or (isinstance(given, str) and given == read):
        given = given if origin.item_weights is None else origin.item_weights
    if given is None:
        return None
    if isinstance(given, str):
        given = _column("item_weights", given, origin).cast(pl.Float64, strict=False).to_numpy()
    try:
        weights = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        weights = np.empty(0)
    if weights.shape != (count,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError(
            f"{option('item_weights')} needs a number of at least 0 for each of the "
            f"{counted(count, 'item')}, or the name of a column that has them."
        )
    if not weights.any():
        raise InputError(f"{option('item_weights')} are all 0. Give some items a weight.")
    weights = weights / weights.max()
    return weights / np.sort(weights).mean()


def _column(keyword: str, wanted: str, origin: Origin) -> pl.Series:
    texts = {use.text: use.name for use in origin.columns if use.text and use.name in origin.aside}
    names = texts | {name: name for name in origin.aside}
    alike = (column for name, column in names.items() if folded(name) == folded(wanted))
    column = names.get(wanted) or next(alike, None)
    if column is None:
        others = f" The columns set aside are {listed(origin.aside)}." if origin.aside else ""
        raise InputError(
            f"{option(keyword, wanted)} must name a column that has one value for each item, and "
            f"is no criterion.{others}"
        )
    return pl.Series(column, origin.aside[column], dtype=pl.String)


def _text(value: object) -> str | None:
    text = str(value)
    return None if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT") else text
