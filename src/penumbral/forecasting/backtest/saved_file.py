"""Read back a forecast that was saved as CSV, as a workbook or as JSON."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from penumbral.errors import InputError, option
from penumbral.forecasting.amounts import Amount, Capacity
from penumbral.forecasting.series_result import quantile_key
from penumbral.origin import Origin
from penumbral.tables.frames import table_of
from penumbral.tables.numbers import read_numbers
from penumbral.tables.read import read_table
from penumbral.tables.series.times import read_times
from penumbral.tables.source import Upload, is_file, load
from penumbral.tables.table import Table
from penumbral.tables.workbook import sheet_names

FORMAT = 1
"""The newest format that can be read. A file that states none is in format 1."""

_NEEDED = ("unique_id", "ds", "forecast")
_LOWER_BOUND = re.compile(r"forecast[-_ ]lo[-_ ](\d+(?:\.\d+)?)", re.IGNORECASE)
_QUANTILE = re.compile(r"forecast[-_ ]q[-_ ](\d+(?:\.\d+)?)", re.IGNORECASE)
_CHANCE = re.compile(r"chance[-_ ]above[-_ ](.+)", re.IGNORECASE)
# A CSV file guards a name that a spreadsheet would run, such as =A1, with an apostrophe.
_GUARD = r"^'(\s*[=+\-@])"


@dataclass(frozen=True, eq=False)
class SavedForecast:
    """The rows of a saved forecast, with its times as plain numbers, as a series table has them.

    The columns are unique_id, time, forecast, the bounds of each level, and where a capacity was
    given, "chance". One for all series is ``capacity``, and several are a column of that name.
    """

    rows: pl.DataFrame
    levels: tuple[float, ...]
    quantiles: tuple[float, ...]
    capacity: Capacity | None
    freq: str | None
    """The step that was asked for, where the file keeps its settings."""
    origin: Origin

    @property
    def title(self) -> str:
        return self.origin.name or "The saved forecast"


def read_saved(source: Any, *, dated: bool, order: str | None) -> SavedForecast:
    """Read a saved file, a forecast's result or its frame, for series that are ``dated`` or not."""
    table, settings = _table(source)
    if lacking := [name for name in _NEEDED if not table.has(name)]:
        raise _not_a_forecast(table.title, f"it has no column {lacking[0]!r}")
    ids, time, forecast = (table.find(name, "saved") for name in _NEEDED)
    columns = {
        "unique_id": table.text(ids).str.replace(_GUARD, "${1}").fill_null(""),
        "time": _times(table, time, dated, order),
        "forecast": read_numbers(table, forecast),
    }
    stated = [found[1] for name in table.names if (found := _LOWER_BOUND.fullmatch(name))]
    levels = {level: text for text in stated for level in [_whole_if_it_is(float(text))]}
    for level, text in levels.items():
        for side in ("lo", "hi"):
            name = table.find(f"forecast-{side}-{text}", "saved")
            columns[f"forecast-{side}-{level}"] = read_numbers(table, name)
    quantiles = {
        float(found[1]) / 100: found[0]
        for name in table.names
        if (found := _QUANTILE.fullmatch(name))
    }
    columns |= {
        f"forecast-{quantile_key(share)}": read_numbers(table, name)
        for share, name in quantiles.items()
    }
    chances, capacity = _chances(table)
    rows = pl.DataFrame(columns | chances)
    for index in rows.select("unique_id", "time").is_duplicated().arg_true()[-1:]:
        raise InputError(
            f"{table.place(index)} repeats a series and a time. Score one forecast at a time."
        )
    return SavedForecast(
        rows, tuple(sorted(levels)), tuple(quantiles), capacity, settings.get("freq"), table.origin
    )


def _table(source: Any) -> tuple[Table, Mapping[str, Any]]:
    """Return the rows, and those settings that the source keeps."""
    if not is_file(source):
        if hasattr(source, "prediction"):
            return read_table(source.table()), source.origin.options
        return read_table(source), {}
    content, origin = load(source)
    if not re.match(rb"(\xef\xbb\xbf)?\s*\{", content):
        file = Upload(str(origin.name), content)
        table = replace(read_table(file), origin=origin)
        if table.separator and not content.endswith(b"\n"):
            _check_last_row(table, content)
        entries = (
            read_table(file, "Settings").frame.rows() if "Settings" in sheet_names(file) else ()
        )
        return table, {str(row[0]).removeprefix("--"): row[-1] for row in entries}
    try:
        saved = json.loads(content)
        if saved.get("format", 1) > FORMAT:
            raise _not_a_forecast(origin.name, "a later version wrote it. Update Penumbral")
        frame = pl.DataFrame(saved["forecast"], infer_schema_length=None)
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, RecursionError, pl.exceptions.PolarsError):
        raise _not_a_forecast(origin.name, "it is damaged, or another job's result") from None
    return table_of(frame.get_columns(), origin), saved.get("settings") or {}


def _check_last_row(table: Table, content: bytes) -> None:
    """A saved file ends its last line. One that does not may stop within a number."""
    names, cells = table.text(table.names[0]), table.text(table.names[-1])
    lengths = cells.filter(names.eq_missing(names[-1])).str.len_chars().fill_null(0).to_numpy()
    separator = str(table.separator).encode()
    lacks_cells = content.rpartition(b"\n")[2].count(separator) < len(table.names) - 1
    if lacks_cells or (len(lengths) > 1 and lengths[-1] < lengths[:-1].min()):
        raise InputError(
            f"{table.place(len(table) - 1)} seems to be cut off. Give the file as it was saved or, "
            "if that row is whole, end it with a line break."
        )


def _not_a_forecast(name: str | None, cause: str) -> InputError:
    return InputError(
        f"{name} cannot be read as a saved forecast: {cause}. {option('saved')} takes the .csv, "
        ".xlsx or .json file that a forecast was saved as."
    )


def _times(table: Table, name: str, dated: bool, order: str | None) -> np.ndarray:
    times = read_times(table, name, order, as_steps=not dated)
    if (times.unit is None) != dated:
        kinds = ["numbered steps or years", "dates"]
        raise InputError(
            f"{table.title} has {kinds[not dated]}, and the data have {kinds[dated]}. Give the "
            "data that were forecast, with the values that have come since."
        )
    if times.unread is not None:
        at = times.unread.argmax()
        raise InputError(f"{table.place(at, name)}: {table.quoted(at, name)} is not a time.")
    return times.values


def _whole_if_it_is(level: float) -> float:
    return int(level) if level.is_integer() else level


def _chances(table: Table) -> tuple[dict[str, Any], Capacity | None]:
    """One capacity stands in the column's name, as typed, and several in a column of their own."""
    if table.has("capacity") and table.has("chance-above"):
        names = {"capacity": "capacity", "chance": "chance-above"}
        return {key: read_numbers(table, table.find(names[key], "saved")) for key in names}, None
    for found in filter(None, map(_CHANCE.fullmatch, table.names)):
        if amount := Amount.of(found[1]):
            return {"chance": read_numbers(table, found[0])}, Capacity(amount)
    return {}, None
