"""A ready matrix of similarities between items."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.origin import ColumnUse, Origin
from penumbral.sets.family import TOLERANCE
from penumbral.tables.numbers import read_numbers
from penumbral.tables.read import read_table
from penumbral.tables.source import Source
from penumbral.tables.table import Table

_LAST_DIGIT = 0.0011
"""How far a printed matrix may miss symmetry, from cutting or rounding to three decimals."""


@dataclass(frozen=True, eq=False)
class Similarity:
    """A square, symmetric matrix in [0, 1] with ones on its diagonal."""

    items: tuple[str, ...]
    matrix: NDArray[np.float64]
    origin: Origin


def read_similarity(
    source: Source, *, sheet: str | None = None, encoding: str | None = None
) -> Similarity:
    """Read a matrix, or one triangle of it. Names may stand above it, beside it, or both."""
    table = read_table(source, sheet, encoding)
    items, columns = _items_and_columns(table)
    matrix = np.stack([read_numbers(table, name) for name in columns], axis=1)

    def cell(row: int, column: int) -> str:
        return table.place(row, columns[column])

    for row, column in np.argwhere((matrix < -TOLERANCE) | (matrix > 1 + TOLERANCE))[:1]:
        raise InputError(
            f"{cell(row, column)}: {matrix[row, column]:g} is not a similarity between 0 and 1. "
            "Rescale the matrix: (1 + r) / 2 does it for correlations."
        )
    for row in np.flatnonzero(np.abs(matrix.diagonal() - 1) > _LAST_DIGIT)[:1]:
        raise InputError(
            f"{cell(row, row)}: an item's similarity with itself is 1, not {matrix[row, row]:g}. "
            "If these are distances, give 1 − distance."
        )
    np.fill_diagonal(matrix, 1)
    matrix = np.where(np.isnan(matrix), matrix.T, matrix)
    for row, column in np.argwhere(np.isnan(matrix))[:1]:
        raise InputError(
            f"{cell(row, column)}: the similarity of {items[row]!r} and {items[column]!r} is "
            "missing. Give it on at least one side of the diagonal."
        )
    gaps = np.abs(matrix - matrix.T)
    for row, column in np.argwhere(gaps > _LAST_DIGIT)[:1]:
        raise InputError(
            f"{cell(row, column)}: {items[row]!r} with {items[column]!r} is "
            f"{matrix[row, column]:g}, but the other way round it is {matrix[column, row]:g}. "
            "Make the matrix symmetric."
        )
    notes = table.origin.notes
    if uneven := int((gaps > TOLERANCE).sum()) // 2:
        pairs = counted(uneven, "pair differs", "pairs differ")
        notes += (Message(f"{pairs} across the diagonal in the last digit: took the mean."),)
    uses = [ColumnUse(n, "similarities" if n in columns else "item names") for n in table.names]
    given = {} if sheet is None else {"sheet": sheet}
    origin = replace(table.origin, columns=tuple(uses), notes=notes, options=given)
    return Similarity(items, ((matrix + matrix.T) / 2).clip(0, 1), origin)


def _items_and_columns(table: Table) -> tuple[tuple[str, ...], list[str]]:
    """Return the items in the order of the rows, and the column of each."""
    count, names = len(table), table.names
    if len(names) == count:
        return tuple(names if table.has_header else map(str, range(1, count + 1))), names
    if len(names) != count + 1:
        raise InputError(
            f"{table.title} has {counted(count, 'row')} and {counted(len(names), 'column')}, but "
            "a similarity matrix has a row and a column for each item. For a table of "
            f"judgements, leave out {option('precomputed', True)}."
        )
    items = tuple(name or "" for name in table.text(names[0]))
    if "" in items or len(set(items)) < count:
        raise InputError(f"{table.title}: {names[0]!r} needs a distinct name in every row.")
    if not table.has_header:
        return items, names[1:]
    columns = {name.casefold(): name for name in names[1:]} | {name: name for name in names[1:]}
    keys = [" ".join(item.split()) for item in items]
    matched = [columns.get(key, columns.get(key.casefold(), "")) for key in keys]
    if set(matched) == set(names[1:]):
        return items, matched
    # Papers number the columns of a matrix whose rows have names.
    if [name.strip("().") for name in names[1:]] == [str(n + 1) for n in range(count)]:
        return items, names[1:]
    raise InputError(
        f"{table.title}: the rows are {listed(items)}, but the columns are {listed(names[1:])}. "
        "Give both the same names."
    )
