"""Text files: which separator they have, and their cells as a table."""

import re
from collections import Counter
from typing import cast

import numpy as np

from penumbral.errors import InputError
from penumbral.origin import Origin
from penumbral.tables.decoding import as_utf8
from penumbral.tables.header import HEAD_ROWS, find_header, is_value, looks_like_number
from penumbral.tables.spaced import splitter_at_spaces
from penumbral.tables.splitting import split_cells, split_rows
from penumbral.tables.table import Table
from penumbral.tables.tidy import below_header, first_table, refuse_empty
from penumbral.tables.words import MISSING

SEPARATORS = "\t;|,"
_NO_SEPARATOR = "\x1f"
_SEPARATOR_ROWS = 60
"""How many rows are tried with each separator."""
_FIRST_LINES = re.compile(rb"(?:[^\n]*+\n?){0,%d}" % HEAD_ROWS)
_SEPARATOR_LINE = re.compile(rb'"?sep=([\t!#-/:-@^|~])"?[,;\t]*\n', re.IGNORECASE)
_BLANK_LINES = re.compile(rb'(?:(?:[ \t,;|]|"")*+\n)*+')

Record = list[str | None]


def read_delimited(content: bytes, origin: Origin, encoding: str | None) -> Table:
    """Read CSV, TSV or pasted cells. Every column is text."""
    data, origin = as_utf8(content, origin, encoding)
    if stated := _SEPARATOR_LINE.match(data):
        data = data[stated.end() - 1 :]
    blank = cast(re.Match[bytes], _BLANK_LINES.match(data))[0]
    data = data[len(blank) :]
    if not data.strip():
        refuse_empty(origin)
    top = cast(re.Match[bytes], _FIRST_LINES.match(data))[0]
    if not stated and (split := splitter_at_spaces(top.decode())):
        data, top = (
            "\n".join(map(split, each.decode().split("\n"))).encode() for each in (data, top)
        )
    separator = stated[1].decode() if stated else _separator(top, origin)
    head = split_rows(top, separator, origin.name, HEAD_ROWS)
    if not any(map(any, head)):
        refuse_empty(origin)
    if separator == "\t" and _lacks_corner(head):
        data, head[0] = b"\t" + data, [None, *head[0]]
    width = max(map(len, head))
    cells = split_cells(data, separator, origin.name, width)
    padded = [record + [None] * (width - len(record)) for record in head]
    header = find_header(padded)
    rows = np.arange(header.body + 1, cells.height + 1) + blank.count(b"\n")
    body = first_table(Table(cells[header.body :], rows, origin, separator), padded[: header.body])
    _refuse_overflow(body, max(map(len, head[header.top : max(header.body, header.top + 1)])))
    return below_header(body, header, padded)


def _lacks_corner(head: list[Record]) -> bool:
    """R, and a table copied from a paper, have no cell above the names of the rows."""
    header, *body = filter(any, head)
    is_short = len(header) > 1 and {len(record) for record in body} == {len(header) + 1}
    return is_short and any(record[-1] for record in body) and any(map(is_value, body[0]))


def _separator(top: bytes, origin: Origin) -> str:
    head = top.decode()
    first, *rest = [line.strip('" ') for line in head.split("\n")[:HEAD_ROWS] if line] or [""]
    # One column of numbers may be full of decimal commas.
    if not set(first) & set(SEPARATORS) and all(
        looks_like_number(c) or c.lower() in MISSING for c in rest
    ):
        return _NO_SEPARATOR
    present = [mark for mark in SEPARATORS if mark in head] or [","]
    if len(present) == 1:
        return present[0]
    return max(
        present, key=lambda mark: _fit(split_rows(top, mark, origin.name, _SEPARATOR_ROWS), mark)
    )


def _fit(records: list[Record], separator: str) -> float:
    """Count the rows that split equally, for less where cells still hold another separator."""
    others = re.compile(f"[{SEPARATORS.replace(separator, '')}]")
    fits: Counter[int] = Counter()
    clean_widths = set()
    for record in records:
        width = len(record)
        unsplit = [c for c in record if c and others.search(c) and not looks_like_number(c)]
        if not unsplit and any(record):
            clean_widths.add(width)
        # Below a row that splits cleanly, a comma and a space belong to a name or a date.
        if width in clean_widths:
            unsplit = [cell for cell in unsplit if others.search(cell.replace(", ", ""))]
        if width > 1:
            fits[width] += 100 - 50 * len(unsplit) // width
    return max(fits.values(), default=0)


def _refuse_overflow(body: Table, width: int) -> None:
    """A cell past the header's end means that the cells of its row have shifted."""
    for column in body.frame.get_columns()[width:]:
        for index in column.is_not_null().arg_true()[:1]:
            raise InputError(
                f"{body.place(index)} has more cells than the {width} at the top of the table. "
                f"Put quotes round any name or number that holds {body.separator!r}, or give "
                "every column a name."
            )
