"""Questions with several answers: "1,3" or "Parks;Pool" in a cell, or a column for each option."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import polars as pl

from penumbral.tables.judgements.facts import SAMPLE, Facts, Form
from penumbral.tables.judgements.vocabulary import answer_key, is_no_answer
from penumbral.tables.table import Table

_TICK_SEPARATOR = "\x1f"
"""Joins the options that a row has ticked. No option's text holds it."""
_MOST_OPTIONS = 40
_NUMBERED = re.compile(r"[1-9]\d?(?:([,;|]) ?[1-9]\d?)+")
_TICKS = frozenset(["x", "✓", "✔", "checked", "selected", "quoted", "on"])
_UNTICKED = frozenset(["0", "no", "n", "false", "unchecked", "not selected", "not quoted", "off"])
_FEWEST_LISTS = 10
"""In fewer cells, "1,3" is a decimal number, unless it stands beside "2" and between commas."""


def options_in(cell: str, separator: str | None) -> list[str]:
    """Split a cell into the options that it names. A comma within brackets parts nothing.

    >>> options_in("Parks (large, small), Pool,", ",")
    ['Parks (large, small)', 'Pool']
    """
    parts = re.split(rf"{re.escape(separator)}(?![^()]*\))", cell) if separator else [cell]
    return [part.strip() for part in parts if part.strip()]


def list_separator(facts: Facts) -> str | None:
    """Return what parts the options in a column's cells, if they are lists of options."""
    if facts.ticked:
        return _TICK_SEPARATOR if any(_TICK_SEPARATOR in cell for cell in facts.seen) else None
    cells = {cell: count for cell, count in facts.sample.items() if not is_no_answer(cell)}
    if all(cell.isdigit() or _NUMBERED.fullmatch(cell) for cell in cells):
        return _numbered_separator(facts.table, cells)
    written = "".join(cells) if facts.form in (Form.TEXT, Form.WORDS) else ""
    for separator in filter(written.__contains__, ";|,"):
        lists = {cell: options_in(cell, separator) for cell in cells}
        uses = Counter(option for options in lists.values() for option in options)
        alone = {options[0] for options in lists.values() if len(options) == 1}
        # "Yes, always" and "No, never" have commas too, but their parts do not recombine.
        shared = [option for option, count in uses.items() if count > 1]
        recombine = len(alone.intersection(shared)) > 1 or len(lists) > len(uses) > 2
        is_closed = len(shared) <= _MOST_OPTIONS and 2 * sum(uses[o] for o in shared) > uses.total()
        if is_closed and (recombine or separator != ","):
            return separator
    return None


def _numbered_separator(table: Table, cells: Mapping[str, int]) -> str | None:
    lists = {found[0]: found[1] for found in map(_NUMBERED.fullmatch, cells) if found}
    if not lists:
        return None
    separator = next(iter(lists.values()))
    numbers = [list(map(int, re.findall(r"\d+", cell))) for cell in lists]
    if separator != "," or max(map(len, numbers)) > 2:
        return separator
    is_rising = all(first < second <= _MOST_OPTIONS for first, second in numbers)
    are_halves = len(numbers) > 1 and all(second == 5 for _, second in numbers)
    has_singles = table.separator == "," and len(lists) < len(cells)
    if not is_rising or are_halves or not (has_singles or sum(cells.values()) >= _FEWEST_LISTS):
        return None
    others = (cell for name in table.names[:100] for cell in table.sample(name, SAMPLE))
    has_decimals = any(re.fullmatch(r"-?(0,\d+|\d+,0\d*|\d{3,},\d\d?)", cell) for cell in others)
    return None if has_decimals else separator


def with_ticks_gathered(columns: Iterable[Facts]) -> list[Facts]:
    """Make one question of the columns that are each ticked in one way, or left blank."""

    def are_boxes(run: Sequence[Facts]) -> bool:
        have_one_mark = all(len(each.sample) == 1 and each.count < len(each) for each in run)
        return have_one_mark or all(map(_is_box, run))

    def question(facts: Facts) -> str | None:
        is_filled = facts.criterion is None and facts.form is not Form.EMPTY
        return facts.stem if is_filled and (facts.stem or _is_box(facts)) else None

    return gathered(list(columns), question, are_boxes)


def gathered(
    columns: Sequence[Facts],
    question: Callable[[Facts], str | None],
    are_boxes: Callable[[Sequence[Facts]], bool] = bool,
) -> list[Facts]:
    """Put one question in the place of the first of its boxes."""
    runs = defaultdict(list)
    for facts in columns:
        runs[question(facts)].append(facts)
    found: dict[Facts, Facts | None] = {}
    for stem, run in runs.items():
        if stem is not None and len(run) > 1 and are_boxes(run):
            found |= dict.fromkeys(run) | {run[0]: _as_one_question(run)}
    return [own for facts in columns if (own := found.get(facts, facts)) is not None]


def _is_box(facts: Facts) -> bool:
    """Whether a column holds only a tick, or its own name, for those who chose it."""
    marks = {answer_key(cell) for cell in facts.sample} - _UNTICKED if facts.is_few else set()
    return len(marks) == 1 and marks <= {*_TICKS, answer_key(facts.parts[1])}


def _as_one_question(boxes: Sequence[Facts]) -> Facts:
    """An option goes by its cells if they differ, else by its column."""
    table, name = boxes[0].table, boxes[0].stem or f"{boxes[0].name} … {boxes[-1].name}"
    marks = [next((c for c in box.seen if answer_key(c) not in _UNTICKED), "") for box in boxes]
    by_column = ticked(table, name, {box.column: box.parts[1] for box in boxes})
    is_single = not any(_TICK_SEPARATOR in cell for cell in by_column.seen)
    if len(set(marks)) < len(marks) or (marks[0].isdigit() and not is_single):
        return by_column
    return ticked(table, name, dict(zip(by_column.ticked, marks, strict=True)))


def ticked(table: Table, name: str, options: Mapping[str, str]) -> Facts:
    """Return as one question what each row ticked, among columns that each stand for an option."""
    chosen = []
    for column in filter(table.names.__contains__, options):
        cells = table.text(column)
        meanings = {
            cell: "" if answer_key(cell) in _UNTICKED else options[column] + _TICK_SEPARATOR
            for cell in cells.drop_nulls().unique()
            if not is_no_answer(cell) or cell == options[column]
        }
        chosen.append(cells.replace_strict(meanings, default=None, return_dtype=pl.String))
    joined = pl.concat_str(pl.all(), ignore_nulls=True).str.strip_suffix(_TICK_SEPARATOR)
    answered = pl.any_horizontal(pl.all().is_not_null())
    cells = pl.DataFrame(chosen).select(pl.when(answered).then(joined).alias(name)).to_series()
    return Facts(table.holding(cells), name, ticked=options)
