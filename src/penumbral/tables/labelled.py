"""SPSS and Stata files, with the labels of their variables and values."""

import io
import re
from dataclasses import replace

import polars as pl

from penumbral.errors import InputError
from penumbral.extras import require_extra
from penumbral.origin import Origin
from penumbral.tables.decoding import codec_name
from penumbral.tables.frames import table_of
from penumbral.tables.source import check_cell_count, first_line
from penumbral.tables.table import Table, evaluated

_SPSS_STARTS = (b"$FL2", b"$FL3")
_STATA_STARTS = (
    b"<stata_dta>",
    # Before Stata 13: the version, the byte order, a file type of 1 and a spare byte.
    *(bytes([version, order, 1, 0]) for version in range(104, 116) for order in (1, 2)),
)
LABELLED_STARTS = _SPSS_STARTS + _STATA_STARTS
_SPSS_1970 = 12_219_379_200
"""The seconds from 14 October 1582 to 1970."""
_STATA_1970 = 3_653
"""The days from 1960 to 1970."""
_DAY = 86_400_000


def read_labelled(content: bytes, origin: Origin, encoding: str | None) -> Table:
    """Read a .sav, .zsav or .dta file. Codes that it declares missing are not known."""
    require_extra("spss", "pyreadstat")
    import pyreadstat

    is_spss = content.startswith(_SPSS_STARTS)
    read = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    codec = encoding and codec_name(encoding)
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, output_format="dict")
        check_cell_count(about.number_rows or 0, about.number_columns, origin.name)
        frame, about = read(
            io.BytesIO(content),
            encoding=codec,
            output_format="polars",
            disable_datetime_conversion=True,
        )
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        pl.exceptions.PolarsError,
        UnicodeError,
    ) as error:
        raise InputError(
            f"{origin.name} cannot be read as an SPSS or Stata file ({first_line(error)}). Save "
            "it again, or as CSV."
        ) from None
    columns, value_labels = [], {}
    for column in frame:
        labels = about.variable_value_labels.get(column.name, {})
        if column.dtype == pl.String and not all(str(code).isdecimal() for code in labels):
            column, labels = column.replace(labels), {}
        elif column.dtype != pl.String:
            form = about.original_variable_types.get(column.name) or ""
            column = (_spss_times if is_spss else _stata_times)(column, form)
        if column.dtype.is_float() and about.readstat_variable_types[column.name] == "float":
            column = column.cast(pl.Float32)
        columns.append(column)
        value_labels[column.name] = {
            float(code): label for code, label in labels.items() if not str(code).isalpha()
        }
    table = table_of(columns, origin)
    texts = about.column_names_to_labels
    return replace(
        table,
        labels={name: " ".join(texts[name].split()) for name in table.names if texts.get(name)},
        value_labels={name: labels for name, labels in value_labels.items() if labels},
    )


def _spss_times(column: pl.Series, form: str) -> pl.Series:
    """SPSS counts seconds: since the Gregorian calendar began, or of a duration."""
    kind = form.rstrip("0123456789.").upper()
    if kind in ("TIME", "DTIME", "MTIME"):
        return _cast(column * 1_000, pl.Duration("ms"))
    if kind.endswith(("DATE", "YR")) or kind in ("DATETIME", "YMDHMS"):
        return _cast((column - _SPSS_1970) * 1_000, pl.Datetime("ms"))
    return column


def _stata_times(column: pl.Series, form: str) -> pl.Series:
    """Stata counts the periods that its format names, from 1960. A year has 52 weeks."""
    kind = found[1] if (found := re.match("%-?t?(d|(?<=t)[cCwmqh])", form)) else None
    if kind in ("c", "C"):
        if column.is_between(0, _DAY, closed="left").all():
            return _cast(column, pl.Duration("ms"))
        # The second of the two also counts leap seconds, of which there have been under 60.
        whole = column if kind == "c" else column // 60_000 * 60_000
        return _cast(whole - _STATA_1970 * _DAY, pl.Datetime("ms"))
    if kind is None:
        return column
    count = column.floor().cast(pl.Int64, strict=False)
    if kind == "d":
        return _cast(count - _STATA_1970, pl.Date)
    a_year = {"w": 52, "m": 12, "q": 4, "h": 2}[kind]
    year, part = 1960 + pl.first() // a_year, pl.first() % a_year
    start = pl.date(year, part * (12 // a_year) + 1, 1)
    if kind == "w":
        start += pl.duration(weeks=part)
    return evaluated(start.alias(column.name), count)


def _cast(counts: pl.Series, dtype: pl.DataType | type[pl.DataType]) -> pl.Series:
    return counts.round().cast(pl.Int64, strict=False).cast(dtype, strict=False)
