"""Tables that give each name one value: terms, and weights."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import MEMBERSHIP, Family
from penumbral.sets.sparse import dense
from penumbral.tables.header import looks_like_number
from penumbral.tables.judgements.corners import with_corners_joined
from penumbral.tables.judgements.forms import Form, Forms
from penumbral.tables.judgements.options import Options, checked_scale
from penumbral.tables.judgements.table_sets import sets_of
from penumbral.tables.numbers import read_numbers
from penumbral.tables.read import read_table
from penumbral.tables.source import Source
from penumbral.tables.table import Table

Terms = Source | Mapping[str, object]
"""A table of words and their degrees, or a mapping such as ``{"good": (0.7, 0.2)}``."""


def read_list(source: Source | Mapping[Any, object], title: str) -> Table:
    """Read names and their values. Messages call a mapping ``title``.

    A first row such as "speed, 3" is an entry, not a header.
    """
    if isinstance(source, Mapping):
        cells = [
            cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in source.values()
        ]
        table = read_table(pl.DataFrame({"name": [*map(str, source)], "value": [*map(str, cells)]}))
        return replace(table, origin=replace(table.origin, name=title))
    table = read_table(source)
    if len(table.names) != 2 or not looks_like_number(table.names[1]):
        return table
    columns = {
        f"column {number}": pl.concat([pl.Series([name]), table.text(name)])
        for number, name in enumerate(table.names, 1)
    }
    rows = np.insert(table.rows, 0, table.rows[0] - 1)
    return replace(table, frame=pl.DataFrame(columns), rows=rows, has_header=False)


def read_term_list(terms: Terms, options: Options) -> FuzzyArray:
    """Return an array with an item a word. A second column of words may abbreviate the first."""
    table, family = with_corners_joined(read_list(terms, "The mapping of terms"), options.family)
    forms = Forms(table)
    first, *rest = table.names
    words = [first, *(name for name in rest if forms[name] in (Form.TEXT, Form.WORDS))]
    values = [name for name in rest if name not in words]
    stated = Options(family=family, q=options.q, parts=options.parts)
    if len(values) == 1 and forms[values[0]] is Form.NUMBERS:
        stated = _for_plain_numbers(table, values[0], stated)
    sets = read_named_cells(table.only([first, *values]), stated)
    rows = {word: row for row, word in enumerate(sets.items)}
    for name in words[1:]:
        for row, word in enumerate(table.text(name)):
            if word is not None and table[name].eq(word).sum() == 1:
                rows.setdefault(word, row)
    origin = replace(sets.origin, name=None) if isinstance(terms, Mapping) else sets.origin
    return FuzzyArray(
        sets.cells[list(rows.values())], sets.family, tuple(rows), sets.criteria, origin
    )


def _for_plain_numbers(table: Table, name: str, options: Options) -> Options:
    """One number a word is its membership if all are from 0 to 1, and otherwise its rating."""
    values = read_numbers(table, name)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not (low < 0 or high > 1):
        return replace(options, family=options.family or Family((MEMBERSHIP,)))
    return replace(options, scale=checked_scale((np.floor(low), np.ceil(high))))


def read_named_cells(table: Table, options: Options, terms: FuzzyArray | None = None) -> FuzzyArray:
    """Read a table whose first column has distinct names, and whose others give each one cell."""
    first = table.names[0]
    refuse_repeats(table, first)
    stated = replace(options, id_col=first, is_list=True)
    sets = dense(sets_of(table, stated, terms)) if len(table.names) > 1 else None
    if sets is None or len(sets.criteria) != 1:
        raise InputError(
            f"{table.title} has the columns {listed(table.names)}. It needs a column of names, "
            "then their degrees: as tuples, or in columns called membership, abstinence and "
            "non_membership."
        )
    for row in np.flatnonzero(~sets.known[:, 0])[:1]:
        raise InputError(f"{table.place(row)}: {sets.items[row]!r} has no degrees. Give it some.")
    return sets


def refuse_repeats(table: Table, name: str) -> None:
    names = table.text(name)
    for row in (names.is_null() | ~names.is_first_distinct()).arg_true()[:1]:
        cause = "is blank" if names[row] is None else f"repeats {names[row]!r}"
        raise InputError(f"{table.place(row, name)} {cause}. Give each name once.")
