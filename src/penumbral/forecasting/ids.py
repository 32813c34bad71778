"""The names of series: which are pooled, and the caller's own ids for a result."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral.arrays import Indices
from penumbral.tables.frames import read_frame
from penumbral.tables.series.names import series_names, spaced
from penumbral.tables.series.table import SeriesTable

PLAIN_NAMES = ("y", "value", "values", "count")
"""Headings that do not say which series a column holds."""

POOLED_SERIES, POOLED_POINTS = 1_500, 10_000_000
"""The sample that pooled rules are learned from is full at this many series, or points."""


def pooled_rows(names: Sequence[str], lengths: ArrayLike) -> Indices:
    """Return the places of the series to learn from, in the order of their names.

    Series are drawn by a checksum of their names, so neither the rows' order nor a split into
    partitions changes the sample.

    >>> pooled_rows(["b", "a", "c"], [9, 9, 9])
    array([1, 0, 2])
    """
    drawn = sorted(range(len(names)), key=lambda row: (zlib.crc32(names[row].encode()), names[row]))
    points = np.cumsum(np.asarray(lengths)[drawn[:POOLED_SERIES]])
    count = min(int(np.searchsorted(points, POOLED_POINTS)) + 1, POOLED_SERIES)
    return np.array(sorted(drawn[:count], key=names.__getitem__), np.intp)


def names_of(ids: Any) -> pl.Series:
    """Return the name that the reader gives to each row of a pandas or Polars frame of ids."""
    table = read_frame(ids if isinstance(ids, pl.DataFrame) else ids.reset_index(drop=True))
    names, series = series_names(table, table.names)
    return names.gather(series)


@dataclass(frozen=True, eq=False)
class GivenIds:
    """The distinct ``values`` of a pandas or Polars column, and the name that each was read as."""

    names: pl.Series
    values: Any

    @classmethod
    def of(cls, data: Any, table: SeriesTable) -> "GivenIds | None":
        """Return None unless each series of the table is named by one value of a frame's column."""
        used = [use.name for use in table.origin.columns if use.read_as == "series names"]
        if len(used) != 1 or (values := _distinct(data, used[0])) is None:
            return None
        # Beside a column that is never blank, so that the reader drops no row.
        frame = values.to_frame("id")
        frame = frame.assign(row=0) if table.origin.from_pandas else frame.with_columns(row=0)
        names = spaced(read_frame(frame).text("id"))
        return cls(names, values) if set(table.ids) <= set(names) else None

    def restore(self, frame: Any, names: pl.Series) -> Any:
        """Return the frame with the caller's values in place of the ``names`` in its rows."""
        first = self.names.arg_unique()
        rows = names.replace_strict(self.names.gather(first), first, return_dtype=first.dtype)
        if isinstance(frame, pl.DataFrame):
            return frame.with_columns(unique_id=self.values.gather(rows))
        return frame.assign(unique_id=self.values.iloc[rows.to_numpy()].reset_index(drop=True))


def _distinct(data: Any, name: str) -> Any:
    if isinstance(data, pl.DataFrame | pl.LazyFrame):
        if name not in data.collect_schema():
            return None
        return data.lazy().select(pl.selectors.by_name(name)).unique().collect().to_series()
    if not hasattr(data, "iloc"):
        return None
    if name in data.index.names:
        return data.index.unique(name).to_series().reset_index(drop=True)
    if list(getattr(data, "columns", ())).count(name) != 1:
        return None
    return data[name].drop_duplicates().reset_index(drop=True)
