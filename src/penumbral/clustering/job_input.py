"""Judgements or a ready matrix made ready for grouping, with the columns that are set aside."""

from collections.abc import Iterable, Sized
from dataclasses import replace
from functools import partial
from itertools import compress
from operator import attrgetter
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral.arrays import Floats, Indices, sums_by
from penumbral.clustering.items import Judged, Paired, criterion_means
from penumbral.clustering.order import matrix_order, table_order
from penumbral.clustering.parts import parts_of
from penumbral.clustering.source import Input, Judgements
from penumbral.clustering.space import MatrixSpace
from penumbral.errors import InputError, counted, option
from penumbral.options.measures import derivation
from penumbral.origin import Kind, Origin
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import check_energy, energies
from penumbral.sets.family import NON_MEMBERSHIP, Family
from penumbral.sets.groups import centred_rows
from penumbral.sets.means import Means
from penumbral.sets.measures import Measure
from penumbral.sets.sparse import KnownCells, Sets, SparseSets
from penumbral.sets.weights import Weights
from penumbral.tables.judgements.prepared import prepare
from penumbral.tables.set_aside import column_aside, item_weights_of
from penumbral.tables.similarity import Similarity, read_similarity
from penumbral.tables.source import Source
from penumbral.tables.words import folded

Compare = str | Iterable[object] | None
"""The name of a column, several names, or one label an item."""


def judgements_of(
    sets: Sets, weights: Weights | Source, as_family: str | Family | None
) -> Judgements:
    """Reduce the family and settle the weights. A sparse table stays so if neither needs cells."""
    if isinstance(sets, SparseSets) and (as_family or derivation(weights)):
        sets = sets.dense()
    if isinstance(sets, SparseSets):
        no_cells = np.empty((0, len(sets.criteria), len(sets.family.parts)))
        heading = FuzzyArray(no_cells, sets.family, (), sets.criteria, sets.origin)
        prepared = prepare(heading, weights, None)
    else:
        prepared = prepare(sets, weights, as_family)
        sets = prepared.sets
    return Judgements(
        cells=parts_of(sets.cells),
        items=sets.items,
        criteria=sets.criteria,
        family=sets.family,
        weights=prepared.weights,
        origin=prepared.origin,
        sets=sets,
        settings=prepared.settings,
    )


def from_judgements(
    table: Judgements, measure: Measure, item_weights: str | ArrayLike | None, centre_rows: bool
) -> Input:
    counted = item_weights_of(item_weights, table.origin, len(table.items))
    centred = _on_scales(table) if centre_rows else None
    grouped = table if centred is None else _centred(table, centred)
    order, columns = table_order(grouped.cells, table.weights, table.items, table.criteria)
    columns = columns[table.weights[columns] > 0]
    parts = grouped.arranged(order, columns)
    items = Judged(
        parts=parts,
        family=table.family,
        criteria=tuple(table.criteria[column] for column in columns),
        questions=grouped.origin.questions,
        centred=None if centred is None else centred[columns],
        weights=table.weights[columns],
        item_weights=np.ones(len(order)) if counted is None else counted[order],
        answers=parts.by_item(attrgetter("counts")),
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


def _on_scales(table: Judgements) -> Floats:
    """Give a sign to the criteria that have a level: the ratings, or else the measurements."""
    kinds = {name: each.kind for each in table.origin.questions for name in each.criteria}
    counting = [*compress(table.criteria, table.weights > 0)]
    pairs = NON_MEMBERSHIP in table.family.parts and table.family.q == 1
    plain = not (table.family.complex or table.family.circular or table.family.interval)
    for kind in (Kind.RATING, Kind.MEASUREMENT, None) if pairs and plain else ():
        if len(found := [name for name in counting if kinds.get(name) is kind]) > 1:
            return np.where(np.isin(table.criteria, found), 1.0 - 2 * table.reversed, 0.0)
    raise InputError(
        f"{option('centre_rows', True)} needs at least two ratings or measurements, in the family "
        "that they are read in. Leave it out."
    )


def _centred(table: Judgements, signs: Floats) -> Judgements:
    """Centred ratings fall between the levels of their scale, so they are measurements."""
    cells = table.cells.map(partial(centred_rows, table.family, signs))
    criteria = set(compress(table.criteria, signs))
    questions = tuple(
        replace(each, kind=Kind.MEASUREMENT) if each.text in criteria else each
        for each in table.origin.questions
    )
    return replace(table, cells=cells, sets=None, origin=replace(table.origin, questions=questions))


def _check_energy(items: Judged, names: tuple[str, ...], order: Indices) -> None:
    lengths = items.parts.by_item(partial(_lengths, items.means_step, items.means))
    empty = np.empty((len(names), 0, len(items.family.parts)))
    check_energy(FuzzyArray(empty, items.family, names, ()), lengths[np.argsort(order), None])


def _lengths(step: Means, means: Floats, cells: KnownCells) -> Floats:
    """Return 0 for an item without energy, in its cells and in the means that fill its blanks."""
    own, fills = (energies(step.coordinates(x)) for x in (cells.values, means))
    filled = sums_by(cells.rows, fills[cells.columns] > 0, len(cells)) < np.count_nonzero(fills)
    return np.sqrt(sums_by(cells.rows, own * step.weights[cells.columns], len(cells)) + filled)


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
        return [column_aside("compare", name, origin) for name in names]
    texts = [_text(value) for value in compare] if isinstance(compare, Iterable) else []
    if len(texts) != count:
        raise InputError(
            f"{option('compare')} gives {counted(len(texts), 'label')} for "
            f"{counted(count, 'item')}. Give one for each, or the name of a column."
        )
    return [pl.Series("label", texts, dtype=pl.String)]


def _text(value: object) -> str | None:
    text = str(value)
    return None if not isinstance(value, str) and text in ("None", "nan", "<NA>", "NaT") else text
