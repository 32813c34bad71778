"""A result as plain text for a terminal."""

import textwrap
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from penumbral.errors import counted, listed
from penumbral.options.spelling import spelled
from penumbral.render.cells import numeric_columns, text_rows
from penumbral.render.document import METHOD_TITLE, Document, TitledTable
from penumbral.render.inert import inert
from penumbral.render.presentable import Presentable
from penumbral.render.roles import role_lines

_WIDTH = 100
_WIDEST_COLUMN = 60
_SCREEN_LINES = 58
_MOST_ROWS, _FEWEST_ROWS = 1_000, 5
_REMARK_LINES = 4
"""Of one list of columns or names, unless everything is asked for."""
_MOST_REASONS = 3
_REST, _SAVED = "--full prints them.", "--out result.xlsx holds them all."


def paragraph(text: str, most_lines: int | None = None) -> str:
    """Wrap a sentence or message, with its options as flags."""
    return textwrap.fill(
        inert(spelled(text)),
        _WIDTH,
        break_long_words=False,
        break_on_hyphens=False,
        max_lines=most_lines,
        placeholder=f" ... {_REST}",
    )


def table_text(table: TitledTable, most: int | None = None) -> str:
    """Lay a table out in columns: all its rows, or the first ``most``."""
    most = most if most and table.frame.height > most else None
    rows = [list(map(inert, row)) for row in (table.titles, *text_rows(table, most))]
    # A longer cell pushes only its own row to the right.
    widths = [min(max(map(cell_len, column)), _WIDEST_COLUMN) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    numeric = numeric_columns(table)
    lines = [inert(table.title), *(_line(row, widths, numeric) for row in rows)]
    if most:
        hidden = counted(table.frame.height - most, "more row")
        lines.append(f"  ... {hidden}: {_REST if most < _MOST_ROWS else _SAVED}")
    if table.caption:
        lines.append(paragraph(table.caption))
    return "\n".join(lines)


def _line(row: list[str], widths: list[int], numeric: list[bool]) -> str:
    line = ""
    for cell, width, to_right in zip(row, widths, numeric, strict=True):
        gap = " " * (width - cell_len(cell))
        line += "  " + (gap + cell if to_right else cell + gap)
    return line.rstrip()


def result_text(result: Presentable, *, full: bool = False) -> str:
    """Return the answer and its main tables, which with the remarks fill about a screen.

    With ``full``, or with steps, every table follows, and how the answer was worked out.
    """
    document = result.document()
    title = inert(document.title)
    blocks = [f"{title}\n{'=' * cell_len(title)}", "\n".join(map(paragraph, document.summary))]
    if not (full or document.steps):
        taken = _lines([*blocks, *remarks(result)]) + len(blocks)
        return "\n\n".join([*blocks, *_main_tables(document, _SCREEN_LINES - taken)])
    blocks += [table_text(table, _MOST_ROWS) for table in document.tables]
    if document.method:
        blocks.append("\n".join([METHOD_TITLE, *map(paragraph, document.method)]))
    if document.steps:
        blocks += ["Steps\n=====", *map(table_text, document.steps)]
    return "\n\n".join(blocks)


def _main_tables(document: Document, room: int) -> list[str]:
    """Share so many lines among the main tables, and name the others."""
    main, others = document.tables[: document.main], document.tables[document.main :]
    titles = [table.title for table in others] + [METHOD_TITLE] * bool(document.method)
    rest = [paragraph(f"--full adds: {listed(titles, 4)}.")] if titles else []
    room -= _lines(rest) + 1
    shown = []
    for done, table in enumerate(main):
        around = _lines([table_text(table, 1)])
        shown.append(table_text(table, max(room // (len(main) - done) - around, _FEWEST_ROWS)))
        room -= _lines(shown[-1:]) + 1
    return shown + rest


def _lines(blocks: Iterable[str]) -> int:
    return sum(block.count("\n") + 1 for block in blocks)


def remarks(result: Presentable, *, full: bool = False) -> Iterator[str]:
    """Yield how the columns were read, the notes and what was skipped, for standard error."""
    for line in role_lines(result.origin.columns):
        yield paragraph(line, None if full else _REMARK_LINES)
    for note in result.notes:
        yield paragraph(f"Note: {spelled(note)}")
    by_reason: dict[str, list[str]] = {}
    for entry in result.skipped:
        by_reason.setdefault(spelled(entry.reason), []).append(entry.name)
    most = _MOST_ROWS if full else _MOST_REASONS
    for reason, names in list(by_reason.items())[:most]:
        yield paragraph(f"Skipped {listed(names)}: {reason}")
    if len(by_reason) > most:
        yield f"{len(result.skipped):,} were skipped in all: --json lists them."
