"""The record of how a result was made: its settings, columns and repeat line."""

from typing import Any

import polars as pl

from penumbral.errors import Speller
from penumbral.options.option import Option, flag
from penumbral.options.shell import quoted
from penumbral.options.spelling import as_flag, spelled, typed_value
from penumbral.render.document import Table
from penumbral.render.presentable import Presentable
from penumbral.tables.source import STANDARD_INPUT, STANDARD_INPUT_NAME


def all_options(result: Presentable) -> dict[str, Any]:
    """Return the reader's and the job's options."""
    return {**result.origin.options, **result.settings}


def _given_options(result: Presentable) -> dict[str, object]:
    """Return the options that are set, in the order of the help."""
    merged = all_options(result)
    return {
        entry.name: value
        for entry in result.job.options
        if (value := merged.get(entry.name)) is not None and _is_set(entry, value)
    }


def _is_set(entry: Option, value: object) -> bool:
    if entry.metavar is None:
        return value == entry.switched
    return bool(typed_value(entry.name, value))


def repeat_command(result: Presentable) -> str:
    """Return the command line that gives this result again."""
    flags = (as_flag(name, value) for name, value in _given_options(result).items())
    name = result.origin.name
    file = STANDARD_INPUT if name == STANDARD_INPUT_NAME else name or "FILE"
    return " ".join(["penumbral", result.job.name, quoted(file), *flags])


def settings_table(result: Presentable) -> Table:
    rows = [
        (flag(name), "yes" if isinstance(value, bool) else typed_value(name, value))
        for name, value in _given_options(result).items()
    ]
    return text_table("Settings", ("option", "value"), rows)


def columns_table(result: Presentable) -> Table:
    uses = result.origin.columns
    cells: dict[str, list[str | None]] = {
        "column": [use.name for use in uses],
        "read as": [use.read_as for use in uses],
        "role": [use.role and use.role.lower() for use in uses],
        "because": [use.because for use in uses],
        "question": [use.text for use in uses],
    }
    filled = {title: column for title, column in cells.items() if any(column)}
    return Table("How the file was read", pl.DataFrame(filled))


def skipped_table(result: Presentable, speller: Speller = as_flag) -> Table:
    rows = [(entry.name, spelled(entry.reason, speller)) for entry in result.skipped]
    return text_table("Skipped", ("name", "reason"), rows)


def text_table(title: str, header: tuple[str, str], rows: list[tuple[str, str]]) -> Table:
    return Table(title, pl.DataFrame(rows, dict.fromkeys(header, pl.String), orient="row"))
