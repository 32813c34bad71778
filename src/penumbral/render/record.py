"""The record of how a result was made: its settings, columns and repeat line."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl

from penumbral.errors import Speller
from penumbral.options.option import Option, flag
from penumbral.options.shell import quoted
from penumbral.options.spelling import as_flag, spelled, typed_value
from penumbral.render.document import TitledTable
from penumbral.render.presentable import Presentable
from penumbral.tables.source import STANDARD_INPUT, STANDARD_INPUT_NAME


def all_options(result: Presentable) -> dict[str, Any]:
    """Return the reader's and the job's options."""
    return {**result.origin.options, **result.settings}


def _file_names(result: Presentable) -> dict[str, str]:
    """Return each input file's name by its path as typed, the longest path first."""
    inputs = {path.name for path in result.origin.paths}
    values = (result.origin.name, *all_options(result).values())
    typed = [str(value) for value in values if isinstance(value, str | PathLike)]
    names = {path: Path(path).name for path in sorted(typed, key=len, reverse=True)}
    return {path: name for path, name in names.items() if name in inputs}


def without_folders(result: Presentable, messages: Iterable[str], speller: Speller) -> list[str]:
    """Spell messages for a file that is passed on: a folder may name a user or a client."""
    texts = [spelled(message, speller) for message in messages]
    for path, name in _file_names(result).items():
        texts = [text.replace(path, name) for text in texts]
    return texts


def _given_options(result: Presentable, files: Mapping[str, str]) -> dict[str, object]:
    """Return the options that are set, in the order of the help, with ``files`` renamed."""
    merged = all_options(result)
    return {
        entry.name: files.get(str(value), value) if isinstance(value, str | PathLike) else value
        for entry in result.job.options
        if (value := merged.get(entry.name)) is not None and _is_set(entry, value)
    }


def _is_set(entry: Option, value: object) -> bool:
    if entry.metavar is None:
        return value == entry.switched
    return bool(typed_value(entry.name, value))


def repeat_command(result: Presentable, *, folders: bool = True) -> str:
    """Return the command line that gives this result again."""
    files = {} if folders else _file_names(result)
    flags = (as_flag(name, value) for name, value in _given_options(result, files).items())
    name = result.origin.name or "FILE"
    file = STANDARD_INPUT if name == STANDARD_INPUT_NAME else files.get(name, name)
    return " ".join(["penumbral", result.job.name, quoted(file), *flags])


def settings_table(result: Presentable) -> TitledTable:
    rows = [
        (flag(name), "yes" if isinstance(value, bool) else typed_value(name, value))
        for name, value in _given_options(result, _file_names(result)).items()
    ]
    return text_table("Settings", ("option", "value"), rows)


def columns_table(result: Presentable) -> TitledTable:
    uses = result.origin.columns
    cells: dict[str, list[str | None]] = {
        "column": [use.name for use in uses],
        "read as": [use.read_as for use in uses],
        "role": [use.role and use.role.lower() for use in uses],
        "because": [use.because for use in uses],
        "question": [use.text for use in uses],
    }
    filled = {title: column for title, column in cells.items() if any(column)}
    return TitledTable("How the file was read", pl.DataFrame(filled))


def skipped_table(result: Presentable, speller: Speller = as_flag) -> TitledTable:
    reasons = without_folders(result, (entry.reason for entry in result.skipped), speller)
    rows = [(entry.name, reason) for entry, reason in zip(result.skipped, reasons, strict=True)]
    return text_table("Skipped", ("name", "reason"), rows)


def text_table(title: str, header: tuple[str, str], rows: list[tuple[str, str]]) -> TitledTable:
    return TitledTable(title, pl.DataFrame(rows, dict.fromkeys(header, pl.String), orient="row"))
