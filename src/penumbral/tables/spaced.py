"""Text with only spaces between its cells: a matrix from a paper, or columns that are lined up."""

import re
from bisect import bisect
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from penumbral.tables.header import is_value, looks_like_number
from penumbral.tables.splitting import TUPLE

_CELL = re.compile(f'{TUPLE}|"[^"]*"|\\S+')
_VALUE = re.compile(f"{TUPLE}|-?\\d*\\.?\\d+")

_Span = tuple[int, int]


def splitter_at_spaces(top: str) -> Callable[[str], str] | None:
    """Return what puts tabs between a line's cells, if these first lines have only spaces there."""
    lines = [line.rstrip() for line in top.split("\n") if line.strip()]
    if "\t" in top or len(lines) < 3 or " " not in lines[-1] + lines[-2]:
        return None
    body = [line for line in lines[len(lines) // 2 :] if any(map(is_value, _CELL.findall(line)))]
    if not body or any(map(_has_separator, body)):
        return None
    if _is_matrix(*map(_CELL.findall, lines)):
        return lambda line: "\t".join(_CELL.findall(line))
    is_lined_up = len(body) > 1 and any("  " in line.strip() for line in body)
    return partial(_at_columns, spans) if is_lined_up and len(spans := _spans(body)) > 1 else None


def _has_separator(line: str) -> bool:
    cells = _CELL.findall(line)
    return any(
        re.search("[,;|]", cell) and not (_VALUE.fullmatch(cell) or looks_like_number(cell))
        for cell in cells
    ) or any(cell[0] == "," for cell in cells)


def _is_matrix(header: list[str], *body: list[str]) -> bool:
    """Whether each row has as many cells, and all but the first are numbers or tuples."""
    width = len(body[0])
    is_dated = width == len(header) == 2 and re.search(r"\d[-/.]\d", body[0][0])
    return (
        bool(width > 2 or is_dated)
        and 0 <= width - len(header) <= 1
        and all(len(row) == width and all(map(_VALUE.fullmatch, row[1:])) for row in body)
    )


def _spans(body: list[str]) -> list[_Span]:
    """Find the columns. A single space parts numbers, but not the words of a name or a date."""
    inked = np.zeros(max(map(len, body)) + 2, bool)
    for line in body:
        for cell in _CELL.finditer(line):
            inked[cell.start() + 1 : cell.end() + 1] = True
    spans: list[_Span] = []
    for start, end in np.flatnonzero(np.diff(inked)).reshape(-1, 2).tolist():
        is_close = spans and start - spans[-1][1] == 1
        if is_close and not is_value(body[0][slice(*spans[-1])].strip()):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _at_columns(spans: list[_Span], line: str) -> str:
    """Put each word in the column that it stands in. A title stays whole."""
    cells = re.split(r"\s{2,}", line.strip())
    if len(cells) != len(spans):
        borders = [(before[1] + after[0]) / 2 for before, after in pairwise(spans)]
        columns: list[list[str]] = [[] for _ in range(len(spans) + 1)]
        for word in _CELL.finditer(line):
            is_remark = word.start() > spans[-1][1] and columns[-2]
            columns[-1 if is_remark else bisect(borders, sum(word.span()) / 2)].append(word[0])
        is_title = len(cells) == 1 and any(len(words) > 1 for words in columns)
        cells = cells if is_title else [" ".join(words) for words in columns]
    return "\t".join(cells + [""] * (len(spans) + 1 - len(cells)))
