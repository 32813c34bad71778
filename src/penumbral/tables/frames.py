"""Data frames and Parquet files, whose columns already have names and types."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from penumbral.errors import InputError
from penumbral.origin import Origin
from penumbral.tables.header import ColumnHeader
from penumbral.tables.source import check_cell_count, first_line
from penumbral.tables.table import Table, evaluated
from penumbral.tables.tidy import named


def read_parquet(content: bytes, origin: Origin) -> Table:
    try:
        scan = pl.scan_parquet(io.BytesIO(content))
        rows = scan.select(pl.len()).collect().item()
        check_cell_count(rows, len(scan.collect_schema()), origin.name)
        frame = scan.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        raise InputError(
            f"{origin.name} cannot be read as Parquet ({first_line(error)}). Save it again."
        ) from None
    # pandas stores an index that has no name as the last column.
    columns = sorted(frame, key=lambda column: column.name != "__index_level_0__")
    return table_of(columns, origin)


def read_frame(frame: Any) -> Table:
    """Read a frame, a series or a 2-D array. A pandas index that holds labels is a column."""
    library = type(frame).__module__.partition(".")[0]
    if isinstance(frame, np.ndarray) and frame.ndim == 2:
        return _array_table(frame)
    if isinstance(frame, pl.LazyFrame):
        frame = frame.collect()
    if library in ("polars", "pandas") and hasattr(frame, "to_frame"):
        frame = frame.to_frame()
    if isinstance(frame, pl.DataFrame):
        return table_of(frame.get_columns(), Origin())
    if hasattr(frame, "iloc") and library != "dask":
        return table_of(_pandas_columns(frame), Origin(from_pandas=True))
    raise InputError(
        f"The {type(frame).__name__} cannot be read as a table. Give the path of a file, a "
        "pandas or Polars data frame, or a 2-D NumPy array."
    )


def _array_table(array: np.ndarray) -> Table:
    """Each row is an item. A masked cell is not known."""
    check_cell_count(len(array), array.shape[1], "The array")
    values, masked = np.ma.getdata(array), np.ma.getmaskarray(array)
    if values.dtype.kind in "biuf":
        columns = [pl.Series(np.ascontiguousarray(cells)) for cells in np.asarray(values).T]
    else:
        is_known = np.vectorize(lambda cell: cell is not None and cell == cell, [bool])(values)
        columns, masked = [pl.Series(cells) for cells in values.astype(str).T], masked | ~is_known
    known = [
        column.scatter(np.flatnonzero(hidden), None) if hidden.any() else column
        for column, hidden in zip(columns, masked.T, strict=True)
    ]
    return replace(table_of(known, Origin()), has_header=False)


def _pandas_columns(frame: Any) -> list[pl.Series]:
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    columns = [
        _from_pandas(level.to_series(), "index" if level.name is None else level.name)
        for level in levels
        if (level.name is not None or level.dtype.kind not in "iu")
        and level.name not in list(frame.columns)
    ]
    return columns + [_from_pandas(column, name) for name, column in frame.items()]


def _from_pandas(column: Any, label: object) -> pl.Series:
    name = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return pl.Series(name, _aligned(column.to_numpy()))
    if column.dtype.kind == "m":
        return pl.Series(name, _aligned(column.to_numpy(dtype="timedelta64[ms]")))
    if column.dtype.kind == "M":
        return _from_pandas_times(column, name)
    # Without pyarrow Polars takes only NumPy's types, so the rest goes by its distinct values.
    try:
        codes, distinct = column.factorize()
    except TypeError:
        codes, distinct = column.map(str, na_action="ignore").factorize()
    values = distinct.tolist()
    if not all(type(value) in (int, float) and abs(value) < 2**53 for value in values):
        values = [str(value) for value in values]
    return pl.Series(name, [*values, None], strict=False).gather(codes)


def _aligned(values: np.ndarray) -> np.ndarray:
    """Dask may hand over numbers at any address, and Polars then panics."""
    return np.require(values, requirements=["C", "A"])


def _from_pandas_times(column: Any, name: str) -> pl.Series:
    zone = getattr(column.dtype, "tz", None)
    times = pl.Series(name, _aligned(column.to_numpy(dtype="datetime64[us]")))
    try:
        return times if zone is None else times.dt.convert_time_zone(str(zone))
    except pl.exceptions.PolarsError:
        # A fixed offset has no name that Polars knows, and no summer time to lose.
        return _from_pandas_times(column.dt.tz_localize(None), name)


def table_of(columns: list[pl.Series], origin: Origin) -> Table:
    """Make a table of columns that have names and types already."""
    height = len(columns[0]) if columns else 0
    frame = pl.DataFrame({str(i): plain(column) for i, column in enumerate(columns)})
    table = Table(frame, np.arange(1, height + 1), origin)
    return named(table, [ColumnHeader(column.name.strip() or None, ()) for column in columns])


def plain(column: pl.Series) -> pl.Series:
    """Bring a column to what a file holds: trimmed text, numbers, truth values or dates."""
    dtype = column.dtype
    if dtype == pl.Float32 or dtype.is_decimal():
        # Through text, so that a single-precision 0.1 is 0.1.
        return column.cast(pl.String).cast(pl.Float64).fill_nan(None)
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Date, pl.Datetime):
        return column.fill_nan(None) if dtype.is_float() else column
    if dtype in (pl.Duration, pl.Time):
        return _as_clock(column.cast(pl.Duration("ms")).to_physical())
    if dtype not in (pl.String, pl.Categorical, pl.Enum, pl.Null):
        cells = [None if cell is None else str(cell) for cell in column.to_list()]
        column = pl.Series(column.name, cells, pl.String)
    column = evaluated(pl.first().cast(pl.String).str.strip_chars(), column)
    return column.replace("", None) if (column == "").any() else column


def _as_clock(milliseconds: pl.Series) -> pl.Series:
    """Write times of day and durations as a text file has them: 09:30:00, or 26:15:00."""
    size = pl.first().abs()
    sign = pl.when(pl.first() < 0).then(pl.lit("-")).otherwise(pl.lit(""))
    hours = (size // 3_600_000).cast(pl.String).str.zfill(2)
    rest = size.cast(pl.Datetime("ms")).dt.to_string(":%M:%S%.f")
    return evaluated((sign + hours + rest).alias(milliseconds.name), milliseconds)
