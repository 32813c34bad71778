"""Numbers as people write them, read a column at a time with one reading for the column."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.errors import InputError, Message
from penumbral.tables.table import Table, evaluated
from penumbral.tables.words import CURRENCY, is_missing

_SAMPLE = 1_000
_LOOKALIKES = dict(
    zip("−–\xa0\u202f\u2009０１２３４５６７８９．，", "--   0123456789.,", strict=True)
)
_EITHER_WAY = "^[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}$"
_TWO_READINGS = (
    "may have a decimal mark or a thousands separator. Write the numbers without thousands "
    "separators, and one of them with another decimal, such as 1.2340."
)
_OTHER_MARK = "has another decimal mark than the numbers around it. Write them all in one way."
_LACKS_PERCENT = "has no percent sign, unlike the numbers around it. Write them all in one way."


def _spelling(decimal: str, group: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:[{group}]\d\d)*[{group} '’]\d{{3}})+)"
    number = rf"^[-+]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?$"
    # Only ASCII digits can be cast, and the pattern compiles much faster.
    return number.replace(r"\d", "[0-9]")


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
"""What a number looks like, by its decimal mark."""


@dataclass(frozen=True)
class Numbers:
    """A column read as numbers."""

    values: NDArray[np.float64]
    """Finite, or NaN where a cell is missing or is no number. 45% is 0.45."""
    unread: int | None = None
    """The index of the first cell that is neither a number nor missing."""
    doubt: Message | None = None
    """Why the values cannot be trusted, where the column can be read in two ways."""
    mark: str = "."
    """The decimal mark."""


def read_numbers(table: Table, name: str) -> NDArray[np.float64]:
    """Return a column's numbers, with NaN for "not known". Refuse anything else."""
    numbers = parse_numbers(table, name)
    if numbers.unread is not None:
        raise InputError(not_a_number(table, numbers.unread, name))
    if numbers.doubt:
        raise InputError(numbers.doubt)
    return numbers.values


def not_a_number(table: Table, index: int, name: str) -> str:
    """Say what to do about a cell that holds something else."""
    cell, remedy = table.quoted(index, name), "Correct it"
    if re.fullmatch("'[0-9]+:[0-9]{2}'", cell):
        remedy = "Write a duration with its hours, minutes and seconds, as in 0:06:30"
    return (
        f"{table.place(index, name)}: {cell} is not a number. {remedy}, or leave the cell blank if "
        "it is not known."
    )


def number_share(table: Table, name: str) -> float:
    """Return the share of numbers among a sample of a column's known cells; 0 if it has none."""
    column = table[name]
    if column.dtype != pl.String:
        is_numeric = column.dtype.is_numeric() or column.dtype == pl.Boolean
        return float(is_numeric and column.null_count() < len(column))
    known = table.sample(name, _SAMPLE)
    if len(known) == column.count() and not known.str.contains(r"\d").any():
        return 0.0
    known = known.filter(~is_missing(known))
    if known.is_empty():
        known = column.filter(~is_missing(column)).head(_SAMPLE)
    bare = _bare(known)
    fits = bare.str.contains(_SPELLINGS["."]) | bare.str.contains(_SPELLINGS[","])
    return int(fits.sum()) / max(len(known), 1)


def parse_numbers(table: Table, name: str) -> Numbers:
    """Read what numbers a column has, and say where it has something else."""
    column = table[name]
    if column.dtype.is_temporal():
        column = table.text(name)
    plain = evaluated(pl.first().cast(pl.Float64, strict=False), column)
    values = plain.to_numpy()
    if column.dtype != pl.String:
        infinite = np.isinf(values)
        return Numbers(np.where(infinite, np.nan, values), _first(infinite))
    if np.isfinite(values).sum() + column.null_count() < len(column):
        others = column.filter(~plain.is_finite().fill_null(False))
        if not is_missing(others.unique()).all():
            return _written_numbers(table, name)
    # Beside semicolons or decimal commas, 1.234 may be a thousand and more.
    sample = table.sample(name, _SAMPLE)
    is_open = table.decimal_marks.get(name) == "," or sample.str.contains(_EITHER_WAY).any()
    if is_open and _decimal_mark(table, name, sample) != (".", None):
        return _written_numbers(table, name)
    return Numbers(values)


def minutes_of(cells: pl.Series) -> pl.Series:
    """Read durations that have hours, minutes and seconds; null for any other text.

    >>> minutes_of(pl.Series(["0:06:30", "26:00:00", "6:30"])).to_list()
    [6.5, 1560.0, None]
    """
    parts = cells.str.extract_groups(r"^(-)?([0-9]+):([0-5][0-9]):([0-5][0-9](?:\.[0-9]+)?)$")
    sign, hours, minutes, seconds = parts.struct.unnest()
    size = hours.cast(pl.Float64) * 60 + minutes.cast(pl.Float64) + seconds.cast(pl.Float64) / 60
    return size.zip_with(sign.is_null(), -size).alias(cells.name)


def _first(marks: NDArray[np.bool_]) -> int | None:
    return int(marks.argmax()) if marks.any() else None


def _bare(cells: pl.Series) -> pl.Series:
    """Strip currency and percent signs, and write each minus and space in one way."""
    return (
        cells.str.replace_many(_LOOKALIKES)
        .str.replace(r"^'|^=\"(.*)\"$", "${1}")
        .str.replace(r"^\(([^-+ ]+)\)$", "-${1}")
        .str.replace(rf"^([-+]?){CURRENCY} ?| ?(?:{CURRENCY}|%)$", "${1}")
    )


def _written_numbers(table: Table, name: str) -> Numbers:
    """Read each distinct spelling once."""
    column = table[name]
    spellings = column.drop_nulls().unique(maintain_order=True)
    spellings = spellings.filter(~is_missing(spellings))
    bare = _bare(spellings)
    mark, doubtful = _decimal_mark(table, name, bare)
    digits = bare.str.replace_all(rf"[^0-9eE+\-{mark}]", "").str.replace(",", ".", literal=True)
    values = digits.cast(pl.Float64, strict=False).to_numpy()
    spelled = bare.str.contains(_SPELLINGS[mark]).to_numpy()
    read = spelled & np.isfinite(values)
    percent = spellings.str.ends_with("%").to_numpy() & read
    if percent.any():
        shifted = (digits + "e-2").cast(pl.Float64, strict=False).to_numpy()
        values = np.where(percent, np.where(np.isnan(shifted), values / 100, shifted), values)
    values = np.where(read, values, np.nan)

    def row(spelling: int | None) -> int | None:
        return None if spelling is None else column.index_of(spellings[spelling])

    other_way = bare.str.contains(_SPELLINGS["," if mark == "." else "."]).to_numpy() & ~spelled
    doubts = {
        _first(percent.any() & ~percent & (np.abs(values) > 1)): _LACKS_PERCENT,
        _first(other_way): _OTHER_MARK,
        doubtful: _TWO_READINGS,
    }
    doubt = None
    for found, cause in doubts.items():
        if found is not None:
            doubt = Message(f"{table.place(row(found) or 0, name)}: {spellings[found]!r} {cause}")
    cells = column.replace_strict(spellings, values, default=None, return_dtype=pl.Float64)
    return Numbers(cells.to_numpy(), row(_first(~read & ~other_way)), doubt, mark)


def _votes_for_point(bare: pl.Series) -> int:
    """Count the cells that only a decimal point explains, less those that only a comma does."""
    point, comma = (int(bare.str.contains(_SPELLINGS[mark]).sum()) for mark in ".,")
    return point - comma


def _file_votes_for_point(table: Table) -> int:
    columns = [column for column in table.frame[:, :100] if column.dtype == pl.String]
    cells = _bare(pl.concat([column.gather_every(len(table) // 1_000 + 1) for column in columns]))
    # Between commas, "1,2" is as likely a list of choices.
    if table.separator == ",":
        cells = cells.filter(~cells.str.contains(r"^[1-9],\d$"))
    return _votes_for_point(cells)


def _decimal_mark(table: Table, name: str, bare: pl.Series) -> tuple[str, int | None]:
    """Decide by the column, else by the rest of the file. Else also return a cell in doubt."""
    if name in table.decimal_marks:
        return table.decimal_marks[name], None
    either = bare.str.contains(_EITHER_WAY)
    votes = _votes_for_point(bare) or (_file_votes_for_point(table) if either.any() else 1)
    if votes:
        return "," if votes < 0 else ".", None
    first = int(either.arg_true()[0])
    written, other = (",", ".") if bare.filter(either).str.contains(",").any() else (".", ",")
    if table.separator == "," or (written == "." and table.separator != ";"):
        return ".", None
    # 987 beside 1,024 is a count that passes a thousand.
    if bare.str.contains(r"^[-+]?[1-9]\d\d$").any():
        return other, None
    return (",", None) if (written, table.separator) == (",", ";") else (written, first)
