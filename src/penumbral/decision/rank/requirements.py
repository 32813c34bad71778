"""What an item must have to be ranked at all."""

import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.decision.methods.plain import plain_numbers
from penumbral.errors import InputError, Message, listed, option
from penumbral.options.values import names
from penumbral.origin import Kind, Origin, Question, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.names import positions
from penumbral.tables.judgements.vocabulary import VOTES
from penumbral.tables.numbers import number_share, parse_numbers, read_numbers
from penumbral.tables.table import Table
from penumbral.tables.words import is_missing

_SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    **dict.fromkeys((">=", "=>", "≥"), operator.ge),
    **dict.fromkeys(("<=", "=<", "≤"), operator.le),
    **dict.fromkeys(("!=", "<>", "≠"), operator.ne),
    **dict.fromkeys(("==", "="), operator.eq),
    ">": operator.gt,
    "<": operator.lt,
}
_REQUIREMENT = re.compile(rf"(.*?[^<>=!])\s*({'|'.join(_SIGNS)})\s*([^<>=]+)", re.DOTALL)
_THOUSANDS = re.compile(r"\d,\d{3}(?:\.\d+)? ?\D?")
"""A comma that stands inside a number, and not between two requirements."""
_DATE = r"\d{4}-\d\d-\d\d"
"""Such dates have the order of their text."""
_DIGITS = 9
"""A panel's mean is rounded to these, so that a mean of 3 is at least 3."""


@dataclass(frozen=True)
class Requirement:
    """A column, a sign and a value, such as ``quality >= 3``."""

    column: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"


def requirements(given: str | Sequence[str] | None) -> list[Requirement]:
    """Read requirements from text with commas between them, or from a list."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    listing = [] if not given else given if several else names(str(given).strip() or "?")
    entries: list[str] = []
    for entry in map(str, listing):
        if entries and _THOUSANDS.fullmatch(f"{entries[-1][-1:]},{entry}"):
            entry = f"{entries.pop()},{entry}"
        entries.append(entry)
    found = []
    for entry in entries:
        if not (parts := _REQUIREMENT.fullmatch(entry.strip())):
            raise InputError(
                f"{option('require', entry)} is not understood. Give a column, one of =, !=, <, "
                "<=, > and >=, and a value, as in certified=yes or price<=900."
            )
        found.append(Requirement(*parts.groups()))
    return found


def ruled_out(
    table: FuzzyArray, required: Sequence[Requirement]
) -> tuple[NDArray[np.bool_], tuple[Skipped, ...], list[Message]]:
    """Mark the items that meet all requirements, and give each other the first that it fails.

    Also note each requirement that all items meet, since its value may be mistyped.
    """
    kept, out, idle = np.ones(len(table), dtype=bool), [], []
    for requirement in required:
        meets, known = _tested(table, requirement)
        if (meets & known).all():
            idle.append(Message(f"Every item meets {requirement}."))
        for failed, verb in ((known & ~meets, "does not"), (~known, "is not known to")):
            reason = Message(f"Ruled out: it {verb} meet {requirement}.")
            out += [Skipped(table.items[at], reason) for at in np.flatnonzero(kept & failed)]
        kept &= meets & known
        if not kept.any():
            raise InputError(
                f"{option('require')} rules out every item: none that is left meets {requirement}. "
                "Check its value, or ask for less."
            )
    return kept, tuple(out), idle


def settled_criteria(table: FuzzyArray, required: Sequence[Requirement]) -> set[str]:
    """Name the votes and choices that are left with one answer, and so are no criteria any more."""
    settled: set[str] = set()
    for each in required:
        asked = _column(table, each)
        if isinstance(asked, Question) and _SIGNS[each.sign] in (operator.eq, operator.ne):
            is_answer = _meaning(each.value) in (0, 1) or asked.kind in (Kind.VOTE, Kind.CHOICE)
            cells = table[:, [*asked.criteria]].cells
            if is_answer and (_SIGNS[each.sign] is operator.eq or (cells == cells[0]).all()):
                settled.update(asked.criteria)
    return settled


def _column(table: FuzzyArray, requirement: Requirement) -> Question | pl.Series:
    origin = table.origin
    asked = [each for each in origin.questions if set(each.criteria) <= set(table.criteria)]
    columns: dict[str, Question | pl.Series] = {**origin.aside}
    if items := origin.layout.get("id_col"):
        columns[str(items)] = pl.Series(str(items), table.items)
    columns |= {name: each for each in asked for name in (each.name, each.text)}
    [at] = positions([*columns], [requirement.column], option("require"), "columns")
    return [*columns.values()][at]


def _tested(
    table: FuzzyArray, requirement: Requirement
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Mark the items that meet the requirement, and those for which that is known."""
    column, compare = _column(table, requirement), _SIGNS[requirement.sign]
    wanted = _amount(requirement.value)
    if isinstance(column, pl.Series):
        is_ordered = compare not in (operator.eq, operator.ne)
        cells = Table(column.to_frame(), np.arange(len(column)) + 2, table.origin)
        if not math.isnan(wanted) and (is_ordered or number_share(cells, column.name) == 1):
            numbers = read_numbers(cells, column.name)
            return compare(numbers, wanted), ~np.isnan(numbers)
        days = column.str.extract(f"^({_DATE})")
        if re.fullmatch(_DATE, requirement.value) and (days.is_null() == is_missing(column)).all():
            meets = compare(days, requirement.value).fill_null(False)
            return meets.to_numpy(), days.is_not_null().to_numpy()
        _check_unordered(requirement)
        texts = column.drop_nulls().unique()
        alike = [text for text in texts if _meaning(text) == _meaning(requirement.value)]
        matches = column.is_in(alike).fill_null(False).to_numpy()
        return compare(matches, True), matches | ~is_missing(column).to_numpy()
    cells_of = table[:, list(column.criteria)]
    known = cells_of.known[:, 0]
    if column.ends and len((plain := plain_numbers(cells_of)).criteria):
        if math.isnan(wanted):
            wanted = column.ends[0] + 0.5 + _answer(column, requirement)
        return compare(plain.numbers[:, 0].round(_DIGITS), wanted), known
    at = _answer(column, requirement)
    _check_unordered(requirement)
    # A panel has given an answer where all of its judges have.
    shares: Floats = (
        cells_of.cells[:, 0, at] if column.kind is Kind.VOTE else cells_of.cells[:, at, 0]
    )
    rounded = shares.round(_DIGITS)
    return rounded == (1 if compare is operator.eq else 0), known


def _answer(question: Question, requirement: Requirement) -> int:
    """Return where the required value stands among the question's answers."""
    answers = [*map(_meaning, question.answers)]
    if (wanted := _meaning(requirement.value)) in answers:
        return answers.index(wanted)
    holds = listed(question.answers, 12) if answers else "numbers" if question.ends else "tuples"
    raise InputError(
        f"{option('require', str(requirement))} cannot be tested: {question.text!r} holds {holds}. "
        "Require one of a column's answers, or compare plain numbers with a number."
    )


def _check_unordered(requirement: Requirement) -> None:
    if _SIGNS[requirement.sign] not in (operator.eq, operator.ne):
        raise InputError(
            f"{option('require', str(requirement))} cannot be tested, since those answers have "
            "no order. Use = or !=, or write dates as 2027-03-31, in the table too."
        )


def _amount(text: str) -> float:
    """Read a number as a cell would be, such as $1,200 or 5%; NaN for anything else."""
    cell = Table(pl.DataFrame({"value": [text]}), np.array([1]), Origin(), separator=",")
    return float(parse_numbers(cell, "value").values[0])


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def _meaning(text: str) -> object:
    """Return what two spellings of one answer share, such as "Y", "true" and 1."""
    number = _number(text)
    if math.isnan(number):
        key = " ".join(text.casefold().split())
        return {1: 1.0, -1: 0.0}.get(VOTES.get(key, 0), key)
    return number
