"""A table of named columns that remembers where each row stood."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.errors import InputError, Message, listed, option
from penumbral.origin import Origin
from penumbral.parallel import core_count, run_chunks
from penumbral.tables.words import folded

Column = TypeVar("Column")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns with at least one row, and no empty row.

    Text is trimmed, and a blank cell is null. Columns of a text file are all text; those of a
    workbook or a data frame may also be numbers, truth values or dates.
    """

    frame: pl.DataFrame
    rows: NDArray[np.int64]
    """Each row's number in its file or sheet, from 1."""
    origin: Origin
    separator: str | None = None
    """What stood between the cells of a text file."""
    has_header: bool = True
    """Without a header, the columns are called "column 1", "column 2" and so on."""
    headings: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Where a header has several rows, each column's cells in them, from the top. A cell that
    spans columns is repeated for each."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a reader should see for a column whose name is a code: a question's text."""
    value_labels: Mapping[str, Mapping[float, str]] = field(default_factory=dict)
    """What the numbers in a column mean, where the file says so, as SPSS and Stata files do."""
    titles: tuple[str, ...] = ()
    """The lines above the header."""
    indents: Mapping[int, int] = field(default_factory=dict)
    """By the rows' numbers, how far a pivot table indents their labels."""
    decimal_marks: Mapping[str, str] = field(default_factory=dict)
    """For the columns whose decimal mark is known already, as in a part of a larger table."""

    @cached_property
    def names(self) -> list[str]:
        return self.frame.columns

    @property
    def title(self) -> str:
        """What a message calls the table."""
        return self.origin.name or "The data frame"

    def __len__(self) -> int:
        return self.frame.height

    def __getitem__(self, name: str) -> pl.Series:
        return self.frame.get_column(name)

    def text(self, name: str) -> pl.Series:
        """Return a column as a user would type it: the number 7.0 is "7"."""
        column = self[name]
        if column.dtype.is_float():
            return column.cast(pl.String).str.strip_suffix(".0")
        if column.dtype == pl.Datetime:
            return column.cast(pl.String).str.replace(r"( 00:00:00)?\.0+$", "")
        return column.cast(pl.String)

    def sample(self, name: str, size: int) -> pl.Series:
        """Return up to ``size`` filled cells as text, from all over a column."""
        filled = self[name].drop_nulls()
        return self.holding(filled.gather_every(len(filled) // size + 1)).text(name)

    def place(self, index: int | np.integer, name: str | None = None) -> str:
        """Name the row at ``index``, or a cell of it, for a message."""
        column = "" if name is None else f", column {name!r}"
        return f"{self.title}, row {self.rows[index]}{column}"

    def quoted(self, index: int | np.integer, name: str) -> str:
        """Quote a cell for a message, cut short if it is long."""
        text = str(self.holding(self[name].slice(int(index), 1)).text(name)[0])
        return repr(text if len(text) <= 100 else f"{text[:100]}…")

    def has(self, wanted: object) -> bool:
        return bool(self._called(str(wanted)))

    def label(self, name: str) -> str:
        """Return what a reader should see for a column."""
        return self.labels.get(name, name)

    def _called(self, text: str) -> list[str]:
        """Return the columns with this name, else those with it in any of their header rows."""
        if text in self.names:
            return [text]
        wanted = folded(text)
        return [name for name in self.names if folded(name) == wanted] or [
            name for name in self.names if wanted in map(folded, self._other_names(name))
        ]

    def _other_names(self, name: str) -> list[str]:
        cells = self.headings.get(name, ())
        return [*cells, " ".join(cells) or name, self.label(name)]

    def find(self, wanted: object, option_name: str) -> str:
        """Return the column that an option names, whatever its letter case and spacing."""
        text = str(wanted)
        alike = self._called(text)
        if len(alike) == 1:
            return alike[0]
        raise InputError(
            f"{option(option_name, text)} names no single column of {self.title}. "
            f"{'It could be' if alike else 'Its columns are'} {listed(alike or self.names, 20)}."
        )

    def keep(self, wanted: NDArray[np.bool_]) -> "Table":
        """Return the rows that ``wanted`` marks."""
        if wanted.all():
            return self
        return replace(self, frame=self.frame.filter(pl.Series(wanted)), rows=self.rows[wanted])

    def keep_first(self, count: int) -> "Table":
        return replace(self, frame=self.frame.head(count), rows=self.rows[:count])

    def with_column(self, column: pl.Series) -> "Table":
        """Return the table with one more column, or with another under the same name."""
        return replace(self, frame=self.frame.with_columns(column))

    def only(self, names: list[str]) -> "Table":
        """Return these columns. Polars' own ``select`` would read some names as patterns."""
        return replace(self, frame=pl.DataFrame([self[name] for name in names]))

    def holding(self, column: pl.Series) -> "Table":
        """Return a table of one other column, to be read in this table's place."""
        return replace(self, frame=column.to_frame())

    def noting(self, note: str) -> "Table":
        """Return the table with one more note on how it was read."""
        notes = (*self.origin.notes, Message(note))
        return replace(self, origin=replace(self.origin, notes=notes))


def each_column(work: Callable[[Column], Outcome], columns: Sequence[Column]) -> list[Outcome]:
    """Work on the columns side by side. The first column at fault raises its error."""
    share = len(columns) // (4 * core_count()) + 1
    parts = run_chunks(lambda start, end: [*map(work, columns[start:end])], len(columns), share)
    return [outcome for part in parts for outcome in part]


def evaluated(expression: pl.Expr, column: pl.Series) -> pl.Series:
    """Apply an expression on ``pl.first()``. A series' own methods would use only one core."""
    query = column.to_frame().lazy().select(expression)
    return query.collect(engine="streaming" if len(column) > 100_000 else "in-memory").to_series()
