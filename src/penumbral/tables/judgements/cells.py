"""A question's answers as numbers and as cells, by what its plan says and nothing else."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.errors import InputError, listed, option
from penumbral.origin import Kind, Question
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import Family
from penumbral.tables.distinct import factorised
from penumbral.tables.judgements.choices import options_in
from penumbral.tables.judgements.codes import FAR_CODES
from penumbral.tables.judgements.facts import Facts
from penumbral.tables.judgements.plan import CHOICES, Settings
from penumbral.tables.judgements.vocabulary import (
    VOTES,
    answer_key,
    is_no_answer,
    term_key,
    whole_number,
    wordings,
)
from penumbral.tables.words import folded, is_missing

Cells = Callable[[slice], Floats]
"""Gives some rows × the family's parts, with NaN where the answer is not known. Cells are made a
block of rows at a time, so that a large table is not held twice."""


@dataclass(frozen=True, eq=False)
class Reading:
    """A field's answers as cells."""

    cells: Cells
    family: Family
    read_as: str
    needs_check: bool = False
    """Whether the user wrote the degrees, which may then lie outside their family."""


def side_by_side(parts: Sequence[Floats]) -> Cells:
    return lambda rows: np.stack([part[rows] for part in parts], axis=-1)


def looked_up(meanings: Floats, codes: NDArray[Any]) -> Cells:
    """Give each row the meaning at its code. The code −1 is the last meaning."""
    return lambda rows: meanings.take(codes[rows], axis=0)


def stated_family(found: Family, settings: Settings, what: str) -> Family:
    """Return the family of a table with the parts of ``found``: the user's, if it has them."""
    stated = settings.family
    if stated is None:
        return found if settings.q is None else replace(found, q=settings.q)
    if (
        stated.degrees != found.degrees
        or stated.complex > found.complex
        or stated.interval > found.interval
    ):
        raise InputError(
            f"{what}, of the {found.name} family, but {option('family', stated.name)} says that "
            f"it holds {', '.join(stated.parts)}. Leave that out; to convert the table, use "
            f"{option('as_family', stated.name)}."
        )
    return replace(found, q=stated.q, neutrosophic=stated.neutrosophic, fermatean=stated.fermatean)


class Spellings:
    """The distinct cells of some columns of text, so that each is interpreted only once."""

    def __init__(self, columns: Sequence[Facts]) -> None:
        self.columns = columns
        self.title = columns[0].table.title
        texts = [column.table.text(column.name) for column in columns]
        self.distinct, codes = factorised(pl.concat(texts))
        self.codes = np.split(codes, np.cumsum([len(text) for text in texts[:-1]], dtype=np.intp))
        self.missing: NDArray[np.bool_] = is_missing(self.distinct).to_numpy()

    def spread(self, meanings: Floats) -> list[Cells]:
        """Give each cell the meaning of its spelling, and each blank NaN, column by column."""
        padded = np.concatenate([meanings, np.full((1, *meanings.shape[1:]), np.nan)])
        return [looked_up(padded, codes) for codes in self.codes]

    def first(self, spelling: int) -> tuple[Facts, int]:
        """Return the column and the row where a spelling first stands."""
        column, codes = next(
            pair for pair in zip(self.columns, self.codes, strict=True) if spelling in pair[1]
        )
        return column, int(np.argmax(codes == spelling))

    def cell(self, spelling: int) -> str:
        column, row = self.first(spelling)
        return column.cell(row)

    def place(self, spelling: int) -> str:
        column, row = self.first(spelling)
        return column.table.place(row, column.name)


def words_in(terms: FuzzyArray | None) -> frozenset[str]:
    return frozenset(map(term_key, terms.items if terms else ()))


def read_terms(spellings: Spellings, terms: FuzzyArray) -> list[Reading]:
    """Look each word up in ``terms``, which has an item a word and one criterion."""
    keys = Counter(map(term_key, terms.items))
    rows = {
        term_key(word): row for row, word in enumerate(terms.items) if keys[term_key(word)] == 1
    }
    rows |= {word: row for row, word in enumerate(terms.items)}
    meanings = np.full((len(spellings.distinct), len(terms.family.parts)), np.nan)
    for index, text in enumerate(spellings.distinct):
        if (row := rows.get(text, rows.get(term_key(text)))) is not None:
            meanings[index] = terms.cells[row, 0]
        elif not is_no_answer(text):
            raise InputError(
                f"{spellings.cell(index)} is not one of the terms ({listed(terms.items, 12)}). "
                f"Correct it, or add it to {option('terms', terms.origin.name)}."
            )
    return [Reading(cells, terms.family, "terms") for cells in spellings.spread(meanings)]


def recorded_terms(terms: Mapping[str, Sequence[float]], family: Family) -> FuzzyArray | None:
    """Return the terms in a table's record, if their cells are those of ``family``.

    Where a panel gave the table its radii, the terms have none.
    """
    for own in (family, replace(family, circular=False)):
        if {*map(len, terms.values())} == {len(own.parts)}:
            return FuzzyArray.from_cells(np.array([*terms.values()])[:, None], own, items=terms)
    return None


@dataclass(frozen=True, eq=False)
class RowNumbers:
    """A number for each row, or NaN: ``values`` themselves, or those that ``codes`` point at."""

    values: NDArray[Any]
    codes: NDArray[Any] | None = None

    def by_row(self) -> Floats:
        return self.values if self.codes is None else self.values.take(self.codes, axis=0)

    def cells(self, as_cells: Callable[[Floats], Floats]) -> Cells:
        if self.codes is None:
            return lambda rows: as_cells(self.values[rows])
        return looked_up(as_cells(self.values), self.codes)


def numbers_of(facts: Facts, question: Question, is_strict: bool = True) -> RowNumbers:
    """Return each row's vote, rating or measurement. Unless strict, a bad cell is not known."""
    numbers = _as_written(facts, question, is_strict)
    if not question.is_reversed:
        return numbers
    return replace(numbers, values=sum(question.ends or (0, 0)) - numbers.values)


def _as_written(facts: Facts, question: Question, is_strict: bool) -> RowNumbers:
    in_words = question.kind is Kind.VOTE or has_words(question)
    if facts.is_few or in_words:
        texts, codes = facts.spelled
        meanings = [meaning_of(text, question) if text in facts.seen else np.nan for text in texts]
        if None not in meanings:
            return RowNumbers(np.array([*meanings, np.nan]), codes)
        if in_words:
            raise _refusal(facts.first(texts[meanings.index(None)]), question)
    if facts.parsed.doubt and is_strict:
        raise InputError(facts.parsed.doubt)
    numbers = facts.numbers
    for code, meaning in question.meanings.items():
        if whole := whole_number(code):
            numbers = np.where(
                facts.numbers == whole[0], np.nan if meaning is None else meaning, numbers
            )
    if facts.parsed.unread is None:
        return RowNumbers(numbers)
    texts, codes = facts.spelled
    others = np.full(len(texts) + 1, np.nan)
    unread = np.isnan(facts.numbers)
    for code in np.unique(codes[unread & (codes >= 0)]).tolist():
        if (meaning := meaning_of(texts[code], question)) is not None:
            others[code] = meaning
        elif is_strict:
            raise _refusal(facts.first(texts[code]), question)
    return RowNumbers(np.where(unread, others[codes], numbers))


def has_words(question: Question) -> bool:
    """Whether a rating's levels are words."""
    return question.kind is Kind.RATING and "".join(question.answers[:1])[:1].isalpha()


def meaning_of(cell: str, question: Question) -> float | None:
    """Return the number that a cell stands for without a parser's help, or ``None``."""
    whole = whole_number(cell)
    for key in (answer_key(cell), str(whole[0]) if whole else folded(cell)):
        if key in question.meanings:
            meaning = question.meanings[key]
            return np.nan if meaning is None else meaning
    if has_words(question) and (level := _level_between(folded(cell), question)) is not None:
        return level
    if is_no_answer(cell):
        return np.nan
    if question.kind is Kind.VOTE:
        return VOTES.get(folded(cell))
    if whole and whole[0] in FAR_CODES and question.kind is Kind.RATING and question.ends:
        return whole[0] if question.ends[0] < whole[0] < question.ends[1] else np.nan
    return None if whole is None else whole[0]


def _level_between(word: str, question: Question) -> float | None:
    """Place a word of the question's scale that the first table did not have, among its levels."""
    levels = list(map(folded, question.answers[:: -1 if question.is_reversed else 1]))
    for wording in wordings():
        if {word, *levels} <= wording.ranks.keys():
            ranks = [wording.ranks[level] for level in levels]
            places = [0.5, *range(1, len(levels) + 1), len(levels) + 0.5]
            return float(
                np.interp(wording.ranks[word], [ranks[0] - 1, *ranks, ranks[-1] + 1], places)
            )
    return None


def _refusal(cell: str, question: Question) -> InputError:
    if question.kind is Kind.VOTE or has_words(question):
        cause = f"is none of the answers to {question.name!r} ({listed(question.answers, 11)})"
    else:
        cause = "is not a number"
    is_numbered = question.kind is Kind.VOTE and "1" in question.meanings
    other = (
        f" If these are no votes, add {option('scale')} or {option('family', 'intuitionistic')}."
    )
    return InputError(
        f"{cell} {cause}. Correct it, leave it blank if it is not known, or say what it means "
        f"with {option('codes')}.{other if is_numbered else ''}"
    )


def options_of(facts: Facts, question: Question) -> RowNumbers:
    """Return for each row a 1 or a 0 by option. An option that the question lacks marks none."""
    texts, codes = facts.spelled
    marks = np.full((len(texts) + 1, len(question.answers)), np.nan)
    for row, text in zip(marks, texts, strict=False):
        parts = options_in(text, question.separator)
        found = [
            question.meanings.get(answer_key(p), None if is_no_answer(p) else -1) for p in parts
        ]
        if not parts or any(at is not None for at in found):
            row[:] = np.isin(np.arange(len(row)), [at for at in found if at is not None])
    return RowNumbers(marks, codes)


def cells_of(numbers: RowNumbers, question: Question, family: Family) -> list[Cells]:
    """Return the cells of each of a question's criteria, in a family without phases or radii."""
    count = len(family.degrees)

    def pair(membership: Floats) -> Floats:
        cells = np.empty((len(membership), count))
        cells[:, -1] = 1 - membership
        cells[:, 0] = membership
        cells[:, 1:-1] = 0 * membership[:, None]
        return cells

    def vote(votes: Floats) -> Floats:
        cells = np.stack([votes == 1, votes == 0, votes == -1], axis=-1) + 0 * votes[:, None] + 0.0
        return (
            cells if count == 3 else cells[:, ::2].copy() if count == 2 else pair(votes / 2 + 0.5)
        )

    def scaled(values: Floats) -> Floats:
        # Halves, since the difference of two huge numbers can overflow.
        low, high = (end / 2 for end in question.ends or (0, 1))
        if low == high:
            return pair(0 * values + 0.5)
        with np.errstate(over="ignore"):
            return pair(((values / 2 - low) / (high - low)).clip(0, 1))

    if question.kind in CHOICES:
        return [RowNumbers(marks, numbers.codes).cells(pair) for marks in numbers.values.T]
    return [numbers.cells({Kind.VOTE: vote, Kind.DEGREES: pair}.get(question.kind, scaled))]


def described(question: Question) -> str:
    """Say how a question's answers were read."""
    return _described(question) + ", reversed" * question.is_reversed


def _described(question: Question) -> str:
    answers, codes = question.answers, question.meanings
    if question.kind is Kind.VOTE:
        words = {1: "yes", 0: "abstain", -1: "no"}
        coded = [
            f"{code} {word}".replace("-", "−")
            for vote, word in words.items()
            for code in sorted(code for code in codes if codes[code] == vote)
            if code.lstrip("-").isdigit()
        ]
        return f"votes ({', '.join(coded)})" if coded else "votes"
    if has_words(question):
        levels = ", ".join(f"{at} {word.lower()}" for at, word in enumerate(answers, 1))
        return f"ratings on {len(answers)} levels ({levels})"
    if question.kind is Kind.RATING and question.ends:
        return f"ratings from {question.ends[0] + 0.5:.0f} to {question.ends[1] - 0.5:.0f}"
    plain = {Kind.MEASUREMENT: "measurements", Kind.DEGREES: "memberships"}
    return plain.get(question.kind, question.kind.value)
