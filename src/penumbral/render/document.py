"""A result in words and tables: the one form that every text view renders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

METHOD_TITLE = "How it was worked out"


@dataclass(frozen=True, eq=False)
class TitledTable:
    """A titled table. Views shorten a long one where they must; exports keep it whole.

    Every field that names columns does so by the frame's keys, which readers never see where
    ``header`` gives a title.
    """

    title: str
    frame: pl.DataFrame
    digits: int = 4
    """Decimals shown for floats. Workbooks and CSV keep the full value."""
    caption: str = ""
    header: Sequence[str] | Mapping[str, str] = field(default_factory=dict)
    """The readers' titles: one for each column, or by key for those that need one."""
    amounts: Sequence[str] = ()
    """Columns in the data's own unit: a value keeps its digits, however small."""
    decimals: Mapping[str, int] = field(default_factory=dict)
    """For columns that show another number of decimals than ``digits``."""
    shares: Sequence[str] = ()
    """Columns of fractions, shown as percentages: whole ones, unless ``decimals`` has them."""
    pinned: int = 1
    """How many of the first columns stay in view, and are repeated where print splits the table."""
    split_by: str | None = None
    """A column, such as the series or the group, from which a reader picks whose rows to see."""

    @property
    def titles(self) -> Sequence[str]:
        if isinstance(self.header, Mapping):
            return [self.header.get(key, key) for key in self.frame.columns]
        return self.header

    def digits_of(self, key: str) -> int:
        return self.decimals.get(key, 0 if key in self.shares else self.digits)


@dataclass(frozen=True)
class Document:
    """The answer in plain sentences, the tables behind it, and the steps if they were asked for."""

    title: str
    summary: Sequence[str]
    """The answer first. A sentence that names an option is a ``Message``."""
    tables: Sequence[TitledTable]
    steps: Sequence[TitledTable] = ()
    method: Sequence[str] = ()
    """How the answer was worked out, for the reader who asks. It stands after the tables."""
    main: int = 1
    """How many of the first tables the terminal shows unasked."""


def matrix_table(
    title: str,
    values: NDArray[Any],
    rows: Sequence[str],
    columns: Sequence[str],
    *,
    corner: str = "",
    digits: int = 4,
    caption: str = "",
) -> TitledTable:
    """Return a matrix as a table with its row names in the first column."""
    body = {str(index): column for index, column in enumerate(np.transpose(values))}
    frame = pl.DataFrame({"name": list(rows), **body}, nan_to_null=True)
    return TitledTable(title, frame, digits, caption, [corner, *columns])
