"""A result as plain text for a terminal."""

import textwrap
from collections.abc import Iterator

from rich.cells import cell_len

from penumbral.errors import counted, listed
from penumbral.options.spelling import spelled
from penumbral.render.cells import numeric_columns, text_rows
from penumbral.render.document import METHOD_TITLE, Table
from penumbral.render.inert import inert
from penumbral.render.presentable import Presentable
from penumbral.render.roles import role_lines

_WIDTH = 100
_WIDEST_COLUMN = 60
_WHOLE_UP_TO = 60
_FIRST_ROWS = 20


def paragraph(text: str) -> str:
    """Wrap a sentence or message, with its options as flags."""
    return textwrap.fill(
        inert(spelled(text)), _WIDTH, break_long_words=False, break_on_hyphens=False
    )


def table_text(table: Table, *, whole: bool = False) -> str:
    """Lay a table out in columns. Unless ``whole``, a long one shows its first rows."""
    most = None if whole or table.frame.height <= _WHOLE_UP_TO else _FIRST_ROWS
    rows = [list(map(inert, row)) for row in (table.titles, *text_rows(table, most))]
    # A longer cell pushes only its own row to the right.
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    numeric = numeric_columns(table)
    lines = [inert(table.title), *(_line(row, widths, numeric) for row in rows)]
    if most:
        hidden = counted(table.frame.height - most, "more row")
        lines.append(f"  ... {hidden}: --out result.xlsx holds them all.")
    if table.caption:
        lines.append(paragraph(table.caption))
    return "\n".join(lines)


def _line(row: list[str], widths: list[int], numeric: list[bool]) -> str:
    line = ""
    for cell, width, to_right in zip(row, widths, numeric, strict=True):
        gap = " " * (width - cell_len(cell))
        line += "  " + (gap + cell if to_right else cell + gap)
    return line.rstrip()


def result_text(result: Presentable) -> str:
    """Return the answer, its tables and any steps, for standard output."""
    document = result.document()
    title = inert(document.title)
    blocks = [f"{title}\n{'=' * cell_len(title)}", "\n".join(map(paragraph, document.summary))]
    blocks += [table_text(table) for table in document.tables]
    if document.method:
        blocks.append("\n".join([METHOD_TITLE, *map(paragraph, document.method)]))
    if document.steps:
        blocks += ["Steps\n=====", *(table_text(table, whole=True) for table in document.steps)]
    return "\n\n".join(blocks)


def remarks(result: Presentable) -> Iterator[str]:
    """Yield how the columns were read, the notes and what was skipped, for standard error."""
    yield from map(paragraph, role_lines(result.origin.columns))
    for note in result.notes:
        yield paragraph(f"Note: {spelled(note)}")
    by_reason: dict[str, list[str]] = {}
    for entry in result.skipped:
        by_reason.setdefault(spelled(entry.reason), []).append(entry.name)
    for reason, names in list(by_reason.items())[:_FIRST_ROWS]:
        yield paragraph(f"Skipped {listed(names)}: {reason}")
    if len(by_reason) > _FIRST_ROWS:
        yield f"{len(result.skipped):,} were skipped in all: --json lists them."
