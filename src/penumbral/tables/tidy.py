"""From a grid of cells to a table: names, and no empty, repeated or closing rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np
import polars as pl

from penumbral.errors import InputError, counted
from penumbral.origin import Origin
from penumbral.tables.header import ColumnHeader, Header, Row, looks_like_number
from penumbral.tables.numbers import parse_numbers
from penumbral.tables.table import Table
from penumbral.tables.words import folded

SUMMARY = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt|gesamtsumme|insgesamt|totaal|totale|somme"
    r"|(?P<mean>average|avg|mean|mittelwert))(?P<more> .*)?"
)
_FOOTNOTE = re.compile(
    r"[*†©]|# |(sources?|notes?|quelle) ?:|(generated|exported)[: ]", re.IGNORECASE
)
_FIGURES = r"^[\d\W]+$"
_FIGURES_OR_DATE = _FIGURES + r"|\b(19|20)\d\d\b|^\w{3}[- ]\d\d$"
_FOOTNOTE_ROWS, _SUMMARY_ROWS = 30, 3
_BEYOND_CHANCE = 3
"""Below fewer rows, an item's numbers often equal their sums by chance."""


def refuse_empty(origin: Origin) -> NoReturn:
    raise InputError(
        f"{origin.name or 'The data frame'} is empty: it has no rows of data. A table needs a "
        "header and at least one row below it."
    )


def below_header(body: Table, header: Header, head: Sequence[Row]) -> Table:
    """Make a table of the rows below a file's header, without what people add around them."""
    if not len(body):
        refuse_empty(body.origin)
    end = body.rows[0] - 1
    start = end + 1 - (header.body - header.top)
    body = _without_repeated_header(body, head[header.top : header.body])
    table = named(replace(body, has_header=header.present), header.columns)
    if titles := sum(map(any, head[: header.top])):
        table = table.noting(
            f"{table.title}: the table starts in row {start}; left out "
            f"{counted(titles, 'row')} above it."
        )
    if end > start:
        table = table.noting(f"{table.title}: read rows {start} to {end} as the header.")
    return _without_summaries(_without_footnotes(table))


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
    return table.keep(np.arange(len(table)) < end).noting(note)


def _without_summaries(table: Table) -> Table:
    """Drop closing rows of totals or averages. An item that is merely called Total stays."""
    end = len(table)
    for index in range(end - 1, max(end - _SUMMARY_ROWS - 1, 0), -1):
        row = table.frame.row(index, named=True)
        name, label = next((name, str(cell)) for name, cell in row.items() if cell is not None)
        if not (found := SUMMARY.fullmatch(folded(label))):
            break
        if _summarises(table, index, name, found):
            end, note = index, f"{table.place(index)}: left out the closing row {label!r}."
    return table if end == len(table) else table.keep(np.arange(len(table)) < end).noting(note)


def _summarises(table: Table, index: int, label_column: str, label: re.Match[str]) -> bool:
    above = table.text(label_column)[:index].drop_nulls()
    if (above == table[label_column][index]).any():
        return False
    # "Total Recall (1990)" may follow "Heat (1995)".
    if above.tail(20).str.contains(_FIGURES if label["more"] else _FIGURES_OR_DATE).all():
        return True
    others = (name for name in table.names if name != label_column)
    signs = [_is_summary_cell(table, index, name, is_mean=bool(label["mean"])) for name in others]
    lead = signs.count(True) - signs.count(False)
    return lead > 0 or (lead == 0 and any(signs) and index >= _BEYOND_CHANCE)


def _is_summary_cell(table: Table, index: int, name: str, *, is_mean: bool) -> bool | None:
    """Whether a cell is its column's sum or mean, or a count below words; None if it is blank."""
    cell = table.text(name)[index]
    if cell is None:
        return None
    numbers = parse_numbers(table, name).values.clip(-1e100, 1e100)
    above, value = numbers[:index], numbers[index]
    above = above[~np.isnan(above)]
    if not above.size:
        return looks_like_number(cell)
    rounding = min(0.051, np.ptp(above) / 20) if value % 1 else 0
    fits_mean = bool(abs(value - above.mean()) <= max(rounding, np.ptp(above) / 1_000))
    if is_mean:
        return fits_mean
    # A total may be a little out of date, and holds the mean in a column of rates.
    is_long = len(above) >= _BEYOND_CHANCE
    leeway = 0.05 if is_long and value > above.max() else 0.005
    fits_sum = np.isclose(value, above.sum(), rtol=leeway) and above.any()
    return bool(fits_sum or (is_long and fits_mean and value % 1))
