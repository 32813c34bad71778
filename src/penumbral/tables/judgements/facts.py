"""Facts about one question's cells as they are written. Nothing here decides anything."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.tables.distinct import factorised, has_repeats
from penumbral.tables.header import looks_like_number
from penumbral.tables.judgements.headings import split_stem
from penumbral.tables.judgements.vocabulary import (
    is_answer,
    is_no_answer,
    is_unknown,
    term_key,
    whole_number,
)
from penumbral.tables.numbers import Numbers, parse_numbers
from penumbral.tables.table import Table, evaluated

ENOUGH = 20
"""From this many rows, a pattern in a column's cells is no longer put down to chance."""
SAMPLE = 200
"""How many cells are looked at, where they are too varied to be counted."""
SHORT = 5_000
"""Up to this many cells, all are sorted or compared. Of more, so many are enough."""

_FEW = 100
"""With no more different cells than these, each is interpreted once."""
_FEWEST_OF_OWN_FORM = 5
"""With fewer answers, a criterion of a long table is taken to be written as the others are."""
_SMALL_NUMBER = re.compile("-?[1-9]?[0-9]")
_DATE = re.compile(r"\d\d?\.\d\d?\.\d{2,4}")
_TUPLE = re.compile(
    r"^\$?(?:\\langle|[(⟨〈〈<\[{]+)[ \[]*(?:np\.float\d\d\()?-?[\d.].*[,;\s)\]>⟩〉〉}]"
    r"|^[01]?[.,]?\d+ ?[·*]? ?e.{0,8}(?:π|pi)"
    r"|^(?:[01]|0?\.\d+|1\.0+)(?:(?:[,;] +|[; ])(?:[01]|0?\.\d+|1\.\d+)){1,3}$"
    r"|^[\d.]*\.[\d.]*,[\d.,]*\.[\d.,]*$|^[01](?:,\d+)?(?:; ?[01](?:,\d+)?){1,3}$"
)
_STAMP = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?(\D.*)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}(\D.*)?|.*\b\d+:\d\d:\d\d\b.*"
    r"|\d\d?:\d\d( ?[AaPp][Mm])?|\d\d?[- ][^\W\d]{3,9}[- ]\d{2,4}|[^\W\d]{3,9} \d\d?, \d{4}"
    r"|.*\d{4}.{1,5}\d\d?:\d\d.{0,9}|\S+@\S+\.\w+|[\d*]{1,3}(\.[\d*]{1,3}){3}|https?://\S+"
)


class Form(Enum):
    """How most of a column's cells are written."""

    TERMS = auto()
    TUPLES = auto()
    WORDS = auto()
    """Votes, or the levels of a usual scale."""
    NUMBERS = auto()
    TEXT = auto()
    EMPTY = auto()


@dataclass(frozen=True, eq=False)
class Facts:
    """A wide table's column, or part of a long one's. Each fact is found when first asked for."""

    table: Table
    column: str
    terms: frozenset[str] = frozenset()
    """The user's own words."""
    whole: "Facts | None" = None
    """In a long table, the whole column, of which ``rows`` answer ``criterion``."""
    rows: Indices | None = None
    criterion: str | None = None
    is_like_all: bool = False
    """Whether the whole column is read at once, since all its criteria are answered in one way."""
    degrees: Mapping[str, str] = field(default_factory=dict)
    """Where a table holds degrees throughout, this criterion's columns by their parts."""
    ticked: Mapping[str, str] = field(default_factory=dict)
    """If the cells were gathered from a column for each option, the option by each column."""

    @property
    def name(self) -> str:
        return self.criterion or self.column

    def __len__(self) -> int:
        return len(self.table if self.rows is None else self.rows)

    @cached_property
    def text(self) -> str:
        """What a reader should see. A statement needs no "Do you agree?" before it."""
        stem, own = self.parts
        is_statement = own.count(" ") > 1 and re.search(r"agree|statement", stem.lower())
        return own if is_statement and self._heading != self.name else self._heading

    @property
    def _heading(self) -> str:
        *upper, last = self.table.headings.get(self.name) or ("",)
        if upper and self.name == " ".join([*upper, last]):
            return " - ".join([*upper, last])
        return self.table.label(self.name)

    @cached_property
    def parts(self) -> tuple[str, str]:
        """What this column shares with others of one question, and what is its own."""
        stem, own = split_stem(self._heading)
        return stem or split_stem(self.name)[0], own

    @property
    def stem(self) -> str:
        return self.parts[0]

    @property
    def series(self) -> str:
        """What it shares with others that are numbered on, such as A1 with A2; or its stem."""
        return self.stem or re.sub(r"\d+$|^.*\D$", lambda end: "#" * end[0].isdigit(), self.name)

    @cached_property
    def cells(self) -> pl.Series:
        column = self.table[self.column]
        return column if self.rows is None else column.gather(self.rows)

    @cached_property
    def count(self) -> int:
        """How many cells are filled."""
        return sum(self.seen.values()) if self._shares_spellings else self.cells.count()

    @property
    def _shares_spellings(self) -> bool:
        return self.whole is not None and self.whole.is_few

    @cached_property
    def _some(self) -> Counter[str]:
        """Sorted, the cells give the same sample in any order of the rows."""
        filled = self.cells.drop_nulls()
        filled = filled.sort() if len(filled) <= SHORT else filled
        return Counter(self._as_text(filled.gather_every(len(filled) // SAMPLE + 1)).to_list())

    def _as_text(self, cells: pl.Series) -> pl.Series:
        return cells if cells.dtype == pl.String else self.table.holding(cells).text(self.column)

    @cached_property
    def is_few(self) -> bool:
        return self._shares_spellings or (len(self._some) <= _FEW and len(self.seen) <= _FEW)

    @cached_property
    def sample(self) -> Mapping[str, int]:
        """All the cells if they are few, else some of them, counted."""
        return self.seen if self.is_few or all(map(is_no_answer, self._some)) else self._some

    @cached_property
    def form(self) -> Form:
        form = form_of(self.sample, self.terms)
        if self.whole is not None and form is Form.TEXT and self.count < _FEWEST_OF_OWN_FORM:
            return self.whole.form
        return form

    @cached_property
    def are_stamps(self) -> bool:
        """Whether most cells are what a program records: dates, times, durations or addresses."""
        if self.form not in (Form.TEXT, Form.TUPLES, Form.NUMBERS):
            return False
        stamps = sum(count for cell, count in self.sample.items() if _is_stamp(cell))
        return 2 * stamps > sum(self.sample.values())

    @cached_property
    def repeats(self) -> bool:
        return max(self._some.values(), default=1) > 1 or has_repeats(self.cells)

    @property
    def is_constant(self) -> bool:
        return self.is_few and len(self.seen) == 1 and self.count == len(self)

    @cached_property
    def spelled(self) -> tuple[list[str], NDArray[Any]]:
        """The different cells, and each row's index among them; −1 for a blank."""
        if self.whole is not None and self.whole.is_few:
            return self.whole.spelled[0], self.whole.spelled[1][self.rows]
        if len(self) <= SHORT:
            places: dict[str | None, int] = {None: -1}
            cells = self._as_text(self.cells).to_list()
            codes = np.array([places.setdefault(cell, len(places) - 1) for cell in cells])
            return [cell for cell in places if cell is not None], codes
        if small := self._small_numbers():
            return small
        distinct, codes = factorised(self._as_text(self.cells))
        return distinct.to_list(), codes.astype(np.min_scalar_type(-2 - len(distinct)))

    def _small_numbers(self) -> tuple[list[str], NDArray[Any]] | None:
        """Ratings are quicker to parse than to look up."""
        if not all(_SMALL_NUMBER.fullmatch(cell) for cell in self._some):
            return None
        numbers = evaluated(pl.first().cast(pl.Int8, strict=False), self.cells)
        is_exact = not self.cells.dtype.is_float() or (numbers == self.cells).all()
        if numbers.null_count() > self.cells.null_count() or not is_exact:
            return None
        low, high = cast(int, numbers.min() or 0), cast(int, numbers.max() or 0)
        codes = (numbers.cast(pl.Int16) - low).fill_null(-1).to_numpy()
        return list(map(str, range(low, high + 1))), codes

    @cached_property
    def seen(self) -> dict[str, int]:
        """How often each cell occurs, by the alphabet."""
        texts, codes = self.spelled
        counts = np.bincount(codes + 1, minlength=len(texts) + 1)[1:].tolist()
        return {text: count for text, count in sorted(zip(texts, counts, strict=True)) if count}

    @cached_property
    def parsed(self) -> Numbers:
        if self.whole is None:
            return parse_numbers(self.table, self.column)
        return replace(self.whole.parsed, values=self.whole.parsed.values[self.rows])

    @property
    def numbers(self) -> Floats:
        """Each row's number, or NaN where it holds anything else."""
        return self.parsed.values

    @cached_property
    def wholes(self) -> tuple[Floats, Indices]:
        """The different numbers, rising, and their counts; none unless all are whole."""
        if self.form in (Form.NUMBERS, Form.TERMS) and not (self.numbers[:SAMPLE] % 1 > 0).any():
            values, counts = np.unique(
                self.numbers[np.abs(self.numbers) < 1e18], return_counts=True
            )
            if not (values % 1).any():
                return values, counts
        return np.empty(0), np.empty(0, np.intp)

    @property
    def has_degrees(self) -> bool:
        rows = range(len(self)) if self.rows is None else map(int, self.rows)
        cells = (self.table[name][row] for row in rows for name in self.degrees.values())
        return any(cell is not None and not is_unknown(str(cell)) for cell in cells)

    def cell(self, row: int | np.integer) -> str:
        """Name one of this question's cells and quote it, for a message."""
        row = row if self.rows is None else self.rows[row]
        return f"{self.table.place(row, self.column)}: {self.table.quoted(row, self.column)}"

    def first(self, text: str) -> str:
        """Name and quote the first cell that is written so."""
        texts, codes = self.spelled
        return self.cell(np.argmax(codes == texts.index(text)))


def facts_of(table: Table, terms: frozenset[str] = frozenset()) -> dict[str, Facts]:
    return {name: Facts(table, name, terms) for name in table.names}


def form_of(cells: Mapping[str, int], terms: frozenset[str] = frozenset()) -> Form:
    """Return the form of most of these counted cells."""
    in_terms = sum(count for text, count in cells.items() if terms and term_key(text) in terms)
    found: Counter[Form] = Counter()
    for text, count in cells.items():
        found[_form_of_cell(text)] += count
    total = found.total() - found.pop(Form.EMPTY, 0)
    if in_terms and 2 * in_terms >= total:
        return Form.TERMS
    if not total:
        return Form.WORDS if any(map(is_answer, cells)) else Form.EMPTY
    form = max((form for form in Form if form in found), key=found.__getitem__)
    words = [text for text in cells if _form_of_cell(text) is Form.WORDS]
    # Single letters are also names: they must be votes nearly throughout, and not only "A".
    are_letters = form is Form.WORDS and all(len(text) == 1 for text in words)
    return Form.TEXT if are_letters and (found[form] < 0.9 * total or words == ["A"]) else form


@lru_cache(maxsize=1_000)
def _form_of_cell(text: str) -> Form:
    if is_no_answer(text):
        return Form.EMPTY
    if _TUPLE.match(text[:200]):
        return Form.TUPLES
    if (looks_like_number(text) and not _DATE.fullmatch(text)) or whole_number(text):
        return Form.NUMBERS
    return Form.WORDS if is_answer(text) else Form.TEXT


@lru_cache(maxsize=1_000)
def _is_stamp(text: str) -> bool:
    return _STAMP.fullmatch(text[:200]) is not None
