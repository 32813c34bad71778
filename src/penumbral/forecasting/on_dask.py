"""Run a job on the series of a Dask frame, lazily, with the results that it gives in memory.

Each source partition is computed once, and each series is brought into one partition. What the
series share (their calendar, the date on which most end, and pooled rules) is settled once, from
the same sample as in memory.
"""

import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from penumbral.calendars.frequency import Frequency
from penumbral.errors import InputError, listed, option
from penumbral.extras import is_dask_frame
from penumbral.forecasting.ids import names_of, pooled_rows
from penumbral.forecasting.models.choice import as_list
from penumbral.forecasting.series_result import SeriesResult
from penumbral.origin import Origin
from penumbral.tables.read import read_table
from penumbral.tables.series.headings import names_status
from penumbral.tables.series.plan import SeriesPlan
from penumbral.tables.series.points import NoSeriesLeftError
from penumbral.tables.series.read import SeriesReader
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.source import Upload, load

_Sizes = dict[str, int]

_NAME = "(name of the series)"
"""The column that is added to tell each row's series."""
_TYPES = {"unique_id": "string", "model": "string", "order": float, "partitions": float}
"""What a table without rows cannot show: text, and whole numbers that some rows lack."""


class _Plan(Protocol):
    @property
    def steps(self) -> bool: ...
    def learn(self, table: SeriesTable) -> "_Plan": ...
    def run(self, table: SeriesTable) -> SeriesResult: ...


def refuse_on_dask(data: object, options: dict[str, object]) -> None:
    """Refuse any of these options that is set, if ``data`` is a Dask frame."""
    for name, value in options.items():
        if value and is_dask_frame(data):
            raise InputError(
                f"{option(name, value is True or None)} needs all the series in memory. Compute "
                "the Dask frame first, or leave the option out."
            )


def map_series(frame: Any, given: SeriesReader, plan: _Plan) -> Any:
    """Return the tables that a job's plan gives, as a lazy frame.

    A lazy frame has no list of skipped series, so each is named in a warning when it is computed.
    """
    import dask.dataframe as dd
    from dask import delayed

    refuse_on_dask(frame, {"steps": plan.steps, "stays": given.stays})
    reader = _reader_for(frame, given)
    frame, no_series = _with_kind_of_times(frame[_used_columns(frame, reader)], reader)
    empty = _empty_result(plan.run(no_series), frame, reader)
    parts = _whole_series(frame, reader).to_delayed()

    def rows_of(owners: Any) -> list[Any]:
        return [delayed(_rows_of)(part, owners) for part in parts]

    # Bound methods keep Dask from taking these objects apart in search of lazy values.
    work = _Work(reader, plan, empty)
    met = delayed(_pooled)([delayed(_rows_by_owner)(part) for part in parts])
    sampled = delayed(work.infer)(rows_of(met))
    reading = delayed(_with_span)(sampled, [delayed(_span)(sampled, p) for p in parts])
    tables = [delayed(work.read)(part, reading) for part in parts]
    ends = delayed(_all_ends)([delayed(_ends)(table) for table in tables])
    pooled = delayed(_pooled)([delayed(_points_by_series)(table) for table in tables])
    learned = delayed(work.learned)(rows_of(delayed(work.owners)(pooled)), reading, ends)
    results = [delayed(work.run)(learned, *each, ends) for each in zip(parts, tables, strict=True)]
    return dd.from_delayed(results, meta=empty, verify_meta=False)


@dataclass(frozen=True, eq=False)
class _Work:
    """The tasks that need the job's options."""

    reader: SeriesReader
    plan: _Plan
    empty: Any

    def infer(self, sample: Sequence[Any]) -> SeriesPlan:
        """Return how to read any partition, which alone may be too small to show it."""
        return self.reader.plan(_joined(sample))

    def read(self, part: Any, reading: SeriesPlan) -> SeriesTable | None:
        if part.empty:
            return None
        try:
            return self.reader.read(_joined([part]), reading)
        except NoSeriesLeftError as error:
            names = part[_NAME].unique() if self.reader.id_col else as_list(self.reader.target_col)
            _warn(f"Skipped {listed(names, len(names))}: {error}")
            return None

    def owners(self, names: list[str]) -> list[str]:
        """Return the names that the rows of these series have, without a column of values."""
        if not self.reader.id_col:
            return [""]
        columns = as_list(self.reader.target_col)
        return [*names, *(name.removesuffix(f": {column}") for name in names for column in columns)]

    def learned(self, sample: Sequence[Any], reading: SeriesPlan, ends: NDArray[Any]) -> _Plan:
        return self.plan.learn(replace(self.reader.read(_joined(sample), reading), wider_ends=ends))

    def run(self, plan: _Plan, part: Any, table: SeriesTable | None, ends: NDArray[Any]) -> Any:
        if table is None:
            return self.empty
        result = plan.run(replace(table, wider_ends=ends))
        for skipped in result.skipped:
            _warn(f"Skipped {skipped.name!r}: {skipped.reason}")
        types = self.empty.dtypes.drop(["unique_id"] * _keeps_ids(self.reader))
        return result.with_ids_of(part).to_frame().astype(types)


def _span(reading: SeriesPlan, part: Any) -> list[tuple[int, int, int]]:
    with suppress(NoSeriesLeftError):
        if not part.empty:
            rows = reading.rows_of(read_table(_joined([part])))
            return [(rows.first, rows.last, rows.last_recorded)]
    return []


def _with_span(reading: SeriesPlan, by_partition: list[list[tuple[int, int, int]]]) -> SeriesPlan:
    firsts, lasts, recorded = zip(*chain(*by_partition), strict=True)
    return reading.spanning(min(firsts), max(lasts), max(recorded))


def _reader_for(frame: Any, given: SeriesReader) -> SeriesReader:
    """Name every column, and load the other files, which the workers may not be able to open."""
    usual_id = "unique_id" if "unique_id" in frame.columns else None
    reader = replace(
        given,
        id_col=given.id_col or usual_id,
        time_col=given.time_col or "ds",
        target_col=given.target_col or (None if given.aggregate == "count" else "y"),
        X_df=_loaded(given.X_df),
        events=_loaded(given.events),
    )
    for key in ("id_col", "time_col", "target_col", *["using"] * (given.X_df is None)):
        for name in filter(None, as_list(getattr(reader, key))):
            if name not in frame.columns:
                raise InputError(
                    f"The Dask frame has no column {name!r}. "
                    f"Name one of {listed(frame.columns)} with {option(key)}."
                )
    others = [name for name in frame.columns if name not in _used_columns(frame, reader)]
    if others and not reader.id_col:
        raise InputError(
            f"Does one of {listed(others)} name the series? Give it as {option('id_col')}, "
            "or select the columns of times and values alone."
        )
    return reader


def _loaded(source: Any) -> Any:
    if isinstance(source, str | os.PathLike):
        return Upload(os.fspath(source), load(source)[0])
    return source.compute() if is_dask_frame(source) else source


def _used_columns(frame: Any, reader: SeriesReader) -> list[str]:
    using = reader.using or (None if reader.X_df is None else read_table(reader.X_df).names)
    named = (reader.id_col, reader.time_col, reader.target_col, using)
    return [
        name
        for name in frame.columns
        if any(name in as_list(names) for names in named) or names_status(str(name))
    ]


def _keeps_ids(reader: SeriesReader) -> bool:
    """With several columns of names or of values, each series has a name that is made of them."""
    return bool(reader.id_col) and len([*as_list(reader.id_col), *as_list(reader.target_col)]) == 2


def _with_kind_of_times(frame: Any, reader: SeriesReader) -> tuple[Any, SeriesTable]:
    """Return the frame, and a table of no series with its kind of times.

    Text and numbers may be dates or years, and the result's type must be known at once. So the
    first partition with rows is computed now, and kept.
    """
    import dask.dataframe as dd

    cells = frame._meta_nonempty[reader.time_col]
    if cells.dtype.kind != "M":
        parts = frame.to_delayed()
        for index in range(len(parts)):
            parts[index] = parts[index].persist()
            if len(cells := parts[index][reader.time_col].compute().dropna()):
                break
        frame = dd.from_delayed(parts, meta=frame._meta, verify_meta=False)
    dated, zone = reader.kind_of_times(cells.reset_index(drop=True))
    return frame, SeriesTable(
        ids=(),
        units=(),
        values=np.empty(0),
        offsets=np.zeros(1, np.int64),
        times=np.empty(0, "datetime64[us]" if dated else np.int64),
        frequency=Frequency("day" if dated else "step"),
        zone=zone,
        origin=Origin(from_pandas=True),
    )


def _empty_result(result: SeriesResult, frame: Any, reader: SeriesReader) -> Any:
    empty = result.to_frame()
    empty = empty.astype({name: kind for name, kind in _TYPES.items() if name in empty})
    if _keeps_ids(reader):
        empty["unique_id"] = frame._meta[as_list(reader.id_col)[0]].reset_index(drop=True)
    return empty


def _whole_series(frame: Any, reader: SeriesReader) -> Any:
    """Add each row's name as it is read, and bring the rows of one name together."""
    if not reader.id_col:
        return frame.assign(**{_NAME: ""}).repartition(npartitions=1)
    meta = frame._meta.assign(**{_NAME: ""})
    return frame.map_partitions(_named, as_list(reader.id_col), meta=meta).shuffle(_NAME)


def _named(part: Any, columns: Sequence[str]) -> Any:
    if part[list(columns)].isna().any(axis=None):
        raise InputError(
            f"A cell of {listed(columns)} is blank. Give each row the name of its series."
        )
    return part.assign(**{_NAME: names_of(part[list(columns)]).to_numpy() if len(part) else ""})


def _rows_by_owner(part: Any) -> _Sizes:
    return dict(part[_NAME].value_counts().items())


def _points_by_series(table: SeriesTable | None) -> _Sizes:
    return {} if table is None else dict(zip(table.ids, np.diff(table.offsets), strict=True))


def _pooled(by_partition: Iterable[_Sizes]) -> list[str]:
    sizes = {name: size for each in by_partition for name, size in each.items()}
    names = list(sizes)
    return [names[row] for row in pooled_rows(names, list(sizes.values()))]


def _rows_of(part: Any, owners: Sequence[str]) -> Any:
    return part[part[_NAME].isin(owners)]


def _joined(parts: Sequence[Any]) -> Any:
    import pandas as pd

    if all(part.empty for part in parts):
        raise InputError("The Dask frame has no rows. Give at least one series.")
    return pd.concat(parts, ignore_index=True).drop(columns=_NAME)


def _ends(table: SeriesTable | None) -> NDArray[Any] | None:
    return None if table is None else table.ends


def _all_ends(by_partition: Sequence[NDArray[Any] | None]) -> NDArray[Any]:
    return np.concatenate([ends for ends in by_partition if ends is not None])


def _warn(text: str) -> None:
    # On a cluster, its own warn() carries the text from the worker to the user.
    sys.modules.get("distributed", warnings).warn(text)
