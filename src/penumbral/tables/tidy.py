"""From a grid of cells to a table: names, and no empty, repeated or closing rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np
import polars as pl

from penumbral.errors import InputError, counted
from penumbral.origin import Origin
from penumbral.tables.header import ColumnHeader, Header, Row, ends_table
from penumbral.tables.table import Table
from penumbral.tables.totals import without_totals

_FOOTNOTE = re.compile(
    r"[*†©]|# |(sources?|notes?|quelle) ?:|(generated|exported)[: ]", re.IGNORECASE
)
_FOOTNOTE_ROWS = 30
_BREAKS = 100
"""After how many empty rows another table is looked for."""


def refuse_empty(origin: Origin) -> NoReturn:
    raise InputError(
        f"{origin.name or 'The data frame'} is empty: it has no rows of data. A table needs a "
        "header and at least one row below it."
    )


def first_table(body: Table, above: Sequence[Row]) -> Table:
    """Cut the rows below a header off where another table starts."""
    if not len(body) or not all(column.has_nulls() for column in body.frame):
        return body
    is_empty = body.frame.select(pl.all_horizontal(pl.all().is_null())).to_series()
    for index in is_empty.arg_true().head(_BREAKS):
        around = replace(body, frame=body.frame.slice(max(index - 3, 0), 20))
        if index >= 3 and ends_table(
            [*zip(*map(around.text, around.names), strict=True)], 3, above
        ):
            return body.keep_first(index).noting(
                f"{body.title} holds several tables: read the first, which ends in row "
                f"{body.rows[index - 1]}. To read another, save it on its own."
            )
    return body


def below_header(body: Table, header: Header, head: Sequence[Row]) -> Table:
    """Make a table of the rows below a file's header, without what people add around them."""
    if not len(body):
        refuse_empty(body.origin)
    end = body.rows[0] - 1
    start = end + 1 - (header.body - header.top)
    body = _without_repeated_header(body, head[header.top : header.body])
    table = named(replace(body, has_header=header.present), header.columns)
    if titles := [" ".join(filter(None, row)) for row in head[: header.top] if any(row)]:
        table = replace(table, titles=tuple(titles)).noting(
            f"{table.title}: the table starts in row {start}; left out "
            f"{counted(len(titles), 'row')} above it."
        )
    if end > start:
        table = table.noting(f"{table.title}: read rows {start} to {end} as the header.")
    return without_totals(_without_footnotes(table))


def named(table: Table, headings: Sequence[ColumnHeader]) -> Table:
    """Give the columns distinct names, and drop empty rows and nameless empty columns."""
    columns: dict[str, pl.Series] = {}
    over: dict[str, ColumnHeader] = {}
    for index, column in enumerate(table.frame):
        heading = headings[index] if index < len(headings) else ColumnHeader(None, ())
        name = heading.name
        if name is None and column.null_count() == len(column):
            continue
        name = " ".join(name.split()) if name else f"column {index + 1}"
        if name in columns:
            table = table.noting(
                f"{table.title}: column {index + 1} repeats the name {name!r}, and is called "
                f"'{name} ({index + 1})' here."
            )
        while name in columns:
            name = f"{name} ({index + 1})"
        columns[name], over[name] = column, heading
    table = replace(
        table,
        frame=pl.DataFrame(columns),
        headings={name: _spaced(each.cells) for name, each in over.items() if each.cells},
        labels={name: " ".join(each.label.split()) for name, each in over.items() if each.label},
    )
    if columns and all(column.has_nulls() for column in columns.values()):
        filled = table.frame.select(pl.any_horizontal(pl.all().is_not_null()))
        table = table.keep(filled.to_series().to_numpy())
    if not len(table):
        refuse_empty(table.origin)
    return table


def _spaced(cells: Sequence[str]) -> tuple[str, ...]:
    return tuple(" ".join(cell.split()) for cell in cells)


def _without_repeated_header(body: Table, block: Sequence[Row]) -> Table:
    """Files that were joined end to end repeat their header. Markdown rules it off."""
    repeats = np.zeros(len(body), bool)
    for row in filter(any, block):
        same = None
        for column, cell in zip(body.frame, row, strict=False):
            if cell is not None and (same is None or same.any()):
                found = column.dtype == pl.String and column.eq_missing(cell).to_numpy()
                same = np.asarray(found) & (True if same is None else same)
        repeats |= False if same is None else same
    first = [cell for cell in body.frame.row(0) if cell is not None]
    repeats[0] |= bool(first) and all(re.fullmatch(":?---+:?", str(cell)) for cell in first)
    return body.keep(~repeats)


def _without_footnotes(table: Table) -> Table:
    """Drop closing lines of lone text that stand apart or start like a footnote."""
    end = len(table)
    for index in range(end - 1, max(end - _FOOTNOTE_ROWS, 0), -1):
        cells = [str(cell) for cell in table.frame.row(index) if cell is not None]
        marked = _FOOTNOTE.match(cells[0]) and len(cells) <= 1 + (":" in cells[0])
        is_prose = len(cells) == 1 < table.frame.width and re.search(r"[^\W\d]{3}", cells[0])
        if not (marked or is_prose):
            break
        if marked or table.rows[index] > table.rows[index - 1] + 1:
            end = index
    if end == len(table):
        return table
    note = f"{table.title}: left out the text below the table, from row {table.rows[end]}."
    return table.keep_first(end).noting(note)
