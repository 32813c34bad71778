"""The samples and the patterns, read together from files, sheets or frames."""

from collections.abc import Mapping
from os import PathLike
from typing import Any, TypeGuard

from penumbral.errors import InputError, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.tables.judgements.read import read_together
from penumbral.tables.source import File, Source, Upload, load


def is_file(source: object) -> TypeGuard[File]:
    return isinstance(source, str | PathLike | Upload)


def read_both(
    source: Source, reading: Mapping[str, Any], patterns: Source, sheet: str | None
) -> tuple[FuzzyArray, FuzzyArray]:
    """Return the samples and the patterns. ``sheet`` is the patterns'."""
    options: dict[str, Any] = {**reading, "purpose": "recognise"}
    if sheet is not None:
        options["sheet"] = [reading.get("sheet"), sheet]
    try:
        samples, known = read_together([source, patterns], **options)
    except InputError as error:
        if sheet is None:
            raise
        own = option("sheet", sheet), option("patterns_sheet", sheet)
        message = error.message.template.replace(*own)
        if "sheet" not in reading:
            message = message.replace(option("sheet"), option("patterns_sheet"))
        raise InputError(message) from None
    if is_file(patterns) and sheet is None and samples.items == known.items and samples == known:
        _check_one_sheet(patterns)
    return samples, known


def _check_one_sheet(patterns: File) -> None:
    from penumbral.tables.workbook import sheet_names

    content, origin = load(patterns)
    if len(sheets := sheet_names(Upload(str(origin.name), content))) > 1:
        raise InputError(
            f"The samples and the patterns are the same sheet of {origin.file_name}. Name the "
            f"patterns' sheet with {option('patterns_sheet')}: it has {listed(sheets, 20)}."
        )
