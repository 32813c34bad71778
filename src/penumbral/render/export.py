"""Saving a result: whole or not at all, and never over its input."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path

from penumbral.errors import InputError, Speller
from penumbral.options.spelling import as_flag
from penumbral.render.presentable import Presentable

FORMATS = ("csv", "xlsx", "tex", "json", "html", "png", "svg", "pdf", "groups")
_MARKS_OF_OPEN_FILES = ("~${}", ".~lock.{}#")
"""What Excel and LibreOffice put beside a file while they have it open."""


def rendered(result: Presentable, kind: str, speller: Speller = as_flag) -> bytes:
    """Return the content of a file of one of ``FORMATS``, importing only that view.

    ``speller`` writes the options that the sentences of a report or a workbook name.
    """
    match kind:
        case "csv":
            from penumbral.render.csv_text import csv_text

            return csv_text(result).encode()
        case "xlsx":
            from penumbral.render.workbook import workbook_bytes

            return workbook_bytes(result, speller)
        case "tex":
            from penumbral.render.latex import latex_text

            return latex_text(result).encode()
        case "json":
            from penumbral.render.json_text import json_text

            return json_text(result).encode()
        case "groups":
            from penumbral.render.json_text import plain_json

            return plain_json(result.saved_groups()).encode()
        case "html":
            from penumbral.render.report import report_html

            return report_html(result, speller).encode()
        case _:
            from penumbral.render.picture import figure_bytes

            return figure_bytes(result, kind)


def check_target(target: Path, inputs: Iterable[Path], formats: Sequence[str] = FORMATS) -> None:
    """Refuse a file that cannot or must not be written."""
    if _kind(target) not in formats:
        raise InputError(f"Cannot write {str(target)!r}: end its name in .{', .'.join(formats)}.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {str(target)!r}: create its folder first.")
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(f"Cannot write {str(target)!r}: it is not a file. Choose another name.")
    if any(source.exists() and target.samefile(source) for source in inputs):
        raise InputError(f"{str(target)!r} is an input of this job. Choose another name.")
    _check_not_in_use(target)


def _check_not_in_use(target: Path) -> None:
    """Windows locks a file that Excel has open. Elsewhere, only a mark beside it tells."""
    try:
        target.open("r+b").close()
    except PermissionError:
        raise InputError(
            f"Cannot write {str(target)!r}: it is open in another program, such as Excel, or is "
            "read-only. Close it, or choose another name."
        ) from None
    for pattern in _MARKS_OF_OPEN_FILES:
        if os.path.lexists(mark := target.with_name(pattern.format(target.name))):
            raise InputError(
                f"Cannot write {str(target)!r}: it is open in Excel or a like program. Close it, "
                f"or choose another name. If it is closed already, delete {mark.name!r} beside it."
            )


def save(result: Presentable, path: str | PathLike[str]) -> None:
    """Write ``result`` in the format that the name ends in."""
    target = Path(path).expanduser()
    check_target(target, result.origin.paths)
    content = rendered(result, _kind(target))
    write_whole(path, lambda draft: draft.write_bytes(content))


def write_whole(path: str | PathLike[str], write: Callable[[Path], object]) -> None:
    """Have a draft written beside ``path``, which then takes its place."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".penumbral-{secrets.token_hex(8)}")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        write(draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        if draft.exists():
            draft.unlink()


def _kind(target: Path) -> str:
    return target.suffix.lower().removeprefix(".")
