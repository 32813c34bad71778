"""What a reader accepts, and the bytes behind it."""

import io
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO, Protocol, TypeAlias, TypeGuard

import numpy as np

from penumbral import limits
from penumbral.errors import InputError
from penumbral.origin import Origin

STANDARD_INPUT, STANDARD_INPUT_NAME = "-", "standard input"


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory and never lies on disk."""

    name: str
    content: bytes = field(repr=False)

    def __str__(self) -> str:
        """Among a result's settings, it stands as its name, as a path would."""
        return self.name


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...


File: TypeAlias = str | os.PathLike[str] | Upload
Source: TypeAlias = File | Frame | np.ndarray
"""A path, ``"-"`` for standard input, an upload, a data frame or a 2-D array."""


def is_file(source: object) -> TypeGuard[File]:
    return isinstance(source, str | os.PathLike | Upload)


def load(file: File) -> tuple[bytes, Origin]:
    """Return a file's bytes, and the record of where they came from."""
    if isinstance(file, Upload):
        content, origin = file.content, Origin(name=file.name)
    elif file == STANDARD_INPUT:
        content = _up_to_the_limit(sys.stdin.buffer) if sys.stdin else b""
        origin = Origin(name=STANDARD_INPUT_NAME)
    else:
        origin = Origin(name=os.fspath(file), paths=(Path(os.path.expanduser(file)).absolute(),))  # noqa: PTH111
        content = _read(origin.paths[0], os.fspath(file))
    _check_size(len(content), origin.name)
    return content, origin


def _read(path: Path, name: str) -> bytes:
    try:
        size = path.stat().st_size
        _check_size(size, name)
        with path.open("rb") as stream:
            return stream.read() if size else _up_to_the_limit(stream)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"There is no file {name!r}. Check its name and folder.") from None
    except IsADirectoryError:
        raise InputError(f"{name!r} is a folder. Name a file inside it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name!r} cannot be read: {cause}.") from None


def _up_to_the_limit(stream: BinaryIO) -> bytes:
    """A pipe states no size, and may never end."""
    content = io.BytesIO()
    while content.tell() <= limits.FILE_BYTES and (chunk := stream.read(1 << 20)):
        content.write(chunk)
    return content.getvalue()


def _check_size(size: int, name: str | None) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"{name} is larger than the limit of {limits.FILE_BYTES / 1e6:,g} MB. Split it, or "
            "keep only the columns that you need."
        )


def check_cell_count(rows: int, columns: int, name: str | None) -> None:
    """Refuse a table with too many cells, before they are made."""
    if rows * columns > limits.CELLS:
        raise InputError(
            f"{name or 'The data frame'} makes a table of {rows:,} × {columns:,} cells, and the "
            f"limit is {limits.CELLS:,}. Split it, or delete the rows and columns that you do "
            "not need."
        )


def first_line(error: BaseException) -> str:
    """Return the gist of a library's complaint about a file."""
    return str(error).partition("\n")[0]
