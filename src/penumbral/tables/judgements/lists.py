"""Tables that give each name one value: terms, weights, and the criteria's texts."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import MEMBERSHIP, Family
from penumbral.sets.sparse import dense
from penumbral.tables.header import looks_like_number
from penumbral.tables.judgements.apply import apply
from penumbral.tables.judgements.cells import words_in
from penumbral.tables.judgements.corners import with_corners_joined
from penumbral.tables.judgements.facts import Facts, Form
from penumbral.tables.judgements.infer import infer
from penumbral.tables.judgements.plan import Settings, checked_scale
from penumbral.tables.judgements.sheet import sheet_of
from penumbral.tables.judgements.vocabulary import answer_key
from penumbral.tables.numbers import read_numbers
from penumbral.tables.read import read_table
from penumbral.tables.source import Source
from penumbral.tables.table import Table

Terms = Source | Mapping[str, object]
"""A table of words and their degrees, or a mapping such as ``{"good": (0.7, 0.2)}``."""

_TEXT_NAMES = re.compile(r"\b(text|label|body|question|statement|title|description|desc)\b")


def read_list(source: Source | Mapping[Any, object], title: str, sheet: str | None = None) -> Table:
    """Read names and their values. Messages call a mapping ``title``.

    A first row such as "speed, 3" is an entry, not a header.
    """
    if isinstance(source, Mapping):
        cells = [
            cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in source.values()
        ]
        table = read_table(pl.DataFrame({"name": [*map(str, source)], "value": [*map(str, cells)]}))
        return replace(table, origin=replace(table.origin, name=title))
    table = read_table(source, sheet)
    if len(table.names) != 2 or not looks_like_number(table.names[1]):
        return table
    columns = {
        f"column {number}": pl.concat([pl.Series([name]), table.text(name)])
        for number, name in enumerate(table.names, 1)
    }
    rows = np.insert(table.rows, 0, table.rows[0] - 1)
    return replace(table, frame=pl.DataFrame(columns), rows=rows, has_header=False)


def read_term_list(terms: Terms, settings: Settings) -> FuzzyArray:
    """Return an array with an item a word. A second column of words may abbreviate the first."""
    table, family = with_corners_joined(read_list(terms, "The mapping of terms"), settings.family)
    first, *rest = table.names
    words = [first, *(name for name in rest if Facts(table, name).form in (Form.TEXT, Form.WORDS))]
    values = [name for name in rest if name not in words]
    stated = Settings(family=family, q=settings.q, parts=settings.parts)
    if len(values) == 1 and Facts(table, values[0]).form is Form.NUMBERS:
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


def _for_plain_numbers(table: Table, name: str, settings: Settings) -> Settings:
    """One number a word is its membership if all are from 0 to 1, and otherwise its rating."""
    values = read_numbers(table, name)
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not (low < 0 or high > 1):
        return replace(settings, family=settings.family or Family((MEMBERSHIP,)))
    return replace(settings, scale=checked_scale((np.floor(low), np.ceil(high))))


def read_named_cells(
    table: Table, settings: Settings, terms: FuzzyArray | None = None
) -> FuzzyArray:
    """Read a table whose first column has distinct names, and whose others give each one cell."""
    first = table.names[0]
    refuse_repeats(table, first)
    stated = replace(settings, id_col=first, is_list=True)
    sheet = sheet_of(table, stated, words_in(terms), is_bare=False) if table.names[1:] else None
    sets = dense(apply(infer(sheet, stated), sheet, stated, terms)) if sheet else None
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


def read_labels(labels: Source | Mapping[Any, str], encoding: str | None) -> Table:
    if isinstance(labels, Mapping):
        columns = {"name": list(map(str, labels)), "text": list(map(str, labels.values()))}
        return read_table(pl.DataFrame(columns))
    return read_table(labels, encoding=encoding)


def texts_of(names: Sequence[str], table: Table) -> dict[str, str]:
    """Find the column that lists these criteria, and give each its cell in the column of text."""
    keys = {answer_key(name): name for name in names}
    numbers = {str(int(n[0])): name for name in names if (n := re.search(r"\d{1,15}$", name))}
    keys = (numbers if len(numbers) == len(names) else {}) | keys
    # Without a header, the first entry has been taken for one.
    cells = {name: [name, *table.text(name).to_list()] for name in table.names}

    def matches(column: str) -> tuple[bool, int]:
        own = [answer_key(cell) for cell in cells[column] if cell]
        return len(own) < 1.1 * len(set(own)), len(keys.keys() & own)

    def wordiness(column: str) -> tuple[bool, bool, int]:
        texts = {cell for cell in cells[column][1:] if cell and re.search(r"[^\W\d]{2}", cell)}
        is_called = bool(texts and _TEXT_NAMES.search(answer_key(column).replace("-", " ")))
        return 2 * len(texts) >= len(table), is_called, sum(map(len, texts))

    key = max((column for column in cells if matches(column)[1]), key=matches, default=None)
    text = max((column for column in cells if column != key), key=wordiness, default=None)
    if key is None or text is None:
        raise InputError(
            f"{option('labels', table.origin.name)} needs a column with the criteria's names or "
            f"numbers ({listed(names, 4)}) and one with their text. Its columns are "
            f"{listed(table.names)}."
        )
    pairs = ((answer_key(a), b) for a, b in zip(cells[key], cells[text], strict=True) if a and b)
    return {keys[name]: " ".join(label.split()) for name, label in pairs if name in keys}
