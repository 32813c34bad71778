"""Tables cut to what a report or a notebook can hold."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from penumbral.errors import counted
from penumbral.render.cells import numeric_columns, text_columns
from penumbral.render.document import TitledTable
from penumbral.render.names import LONGEST_NAME, distinctly_shortened

_REPORT_COLUMNS, _NOTEBOOK_COLUMNS = 1_000, 60
_LONGEST_CELL = 1_000
_PAGE_ROWS, _FEWEST_PAGE_ROWS, _PAGE_CELLS = 31, 5, 1_500
"""A page holds a month of days. That of a wide table has fewer rows."""
_MARKUP_OF_A_CELL, _MARKUP_OF_A_TITLE, _MARKUP_OF_A_TABLE = 28, 40, 500
_LEAST_BYTES_A_CELL = 4
"""Bounds the cells that are worth turning into text at all."""


@dataclass(frozen=True)
class Excerpt:
    """As much of a table as is shown: a first page as markup, and any further rows as data."""

    table: TitledTable
    columns: Sequence[Sequence[str]]
    page_rows: int

    @property
    def height(self) -> int:
        return len(self.columns[0])

    @property
    def titles(self) -> list[str]:
        return distinctly_shortened(self.table.titles[: len(self.columns)])

    @property
    def numeric(self) -> list[bool]:
        return numeric_columns(self.table)

    @property
    def split_at(self) -> int | None:
        split_by = self.table.split_by
        return None if split_by is None else self.table.frame.get_column_index(split_by)

    @property
    def pinned(self) -> int:
        """How many columns name a row: also the second, where the first repeats itself."""
        names = self.table.frame[: self.page_rows, :2]
        is_label = names.width == 2 and not names.dtypes[1].is_float()
        repeats = is_label and names.to_series().is_duplicated().any()
        return max(self.table.pinned, 1 + repeats)

    @property
    def first_page(self) -> list[tuple[str, ...]]:
        return list(zip(*(column[: self.page_rows] for column in self.columns), strict=True))

    @cached_property
    def data(self) -> Markup:
        """All rows as JSON, by column; nothing where the first page holds them."""
        if self.height <= self.page_rows:
            return Markup()
        packed = list(map(_packed, self.columns))
        return htmlsafe_json_dumps(packed, json.dumps, separators=(",", ":"), ensure_ascii=False)

    @property
    def size(self) -> int:
        """Bytes in a report, at most."""
        cells = [cell for row in self.first_page for cell in row]
        text = escape("".join([*cells, *self.titles, self.table.title * 2, self.table.caption]))
        markup = _MARKUP_OF_A_CELL * len(cells) + _MARKUP_OF_A_TITLE * len(self.columns)
        return len(text.encode()) + len(self.data.encode()) + markup + _MARKUP_OF_A_TABLE

    @property
    def extent(self) -> str:
        height, width = self.table.frame.shape
        sides = ((self.height, height, "row"), (len(self.columns), width, "column"))
        cuts = [
            f"{kept:,} of {counted(total, noun)}" for kept, total, noun in sides if kept < total
        ]
        return f"The first {' and '.join(cuts)}. A workbook (.xlsx) holds them all." * bool(cuts)

    def head(self, rows: int) -> "Excerpt":
        return replace(self, columns=[column[:rows] for column in self.columns])


def first_rows(table: TitledTable, rows: int) -> Excerpt:
    """Return the top of a table as a single page."""
    return Excerpt(table, _texts(table, rows, _NOTEBOOK_COLUMNS), rows)


def sharing(tables: Sequence[TitledTable], room: int) -> dict[TitledTable, Excerpt]:
    """Fit the tables that have rows into ``room`` bytes. What small ones leave, large ones get."""
    filled = [table for table in tables if table.frame.height]
    filled.sort(key=lambda table: table.frame.height * table.frame.width)
    excerpts = {}
    for done, table in enumerate(filled):
        excerpts[table] = _within(table, room // (len(filled) - done))
        room -= excerpts[table].size
    return excerpts


def _within(table: TitledTable, room: int) -> Excerpt:
    width = min(table.frame.width, _REPORT_COLUMNS)
    page_rows = min(max(_PAGE_CELLS // width, _FEWEST_PAGE_ROWS), _PAGE_ROWS)
    rows = max(room // (_LEAST_BYTES_A_CELL * width), 1)
    excerpt = Excerpt(table, _texts(table, rows, width), page_rows)
    while excerpt.height > 1 and (size := excerpt.size) > room:
        excerpt = excerpt.head(max(int(0.98 * excerpt.height * room / size), 1))
    return excerpt


def _texts(table: TitledTable, rows: int, columns: int) -> list[list[str]]:
    narrow = replace(table, frame=table.frame[:, :columns])
    # The names that split a table are cut as a section's list cuts them, so that the two match.
    limits = [
        LONGEST_NAME if key == table.split_by else _LONGEST_CELL for key in narrow.frame.columns
    ]
    return [
        distinctly_shortened(texts, most) if max(map(len, texts)) > most else texts
        for texts, most in zip(text_columns(narrow, rows), limits, strict=True)
    ]


def _packed(texts: Sequence[str]) -> dict[str, Any]:
    """Hold a column that repeats itself as its distinct texts, and each cell's place among them."""
    places = {text: place for place, text in enumerate(dict.fromkeys(texts))}
    if 2 * len(places) > len(texts):
        return {"texts": texts}
    return {"texts": list(places), "places": [places[text] for text in texts]}
