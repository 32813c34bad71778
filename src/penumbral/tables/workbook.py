"""Workbooks: xlsx, xls and ods."""

import logging
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import fastexcel
import numpy as np
import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.origin import Origin
from penumbral.tables.header import HEAD_ROWS, Row, find_header, looks_like_number
from penumbral.tables.source import Upload, first_line
from penumbral.tables.table import Table, trimmed
from penumbral.tables.tidy import below_header, refuse_empty
from penumbral.tables.words import folded
from penumbral.tables.workbook_xml import check_archive, is_cut_short, percent_columns

_DAMAGE = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)

# The reader warns of every empty column.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


def read_workbook(content: bytes, origin: Origin, sheet: str | None) -> Table:
    """Read the sheet named, or else the first that holds a table."""
    try:
        book = _opened(content, origin.name)
        names = book.sheet_names if sheet is None else [_find_sheet(book, str(sheet), origin)]
        top = _first_table(book, names, origin)
        table = _read_sheet(book, top, origin, content)
    except BaseException as error:
        # A panic in the reader's Rust code is no Exception, and its class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            f"{origin.name} cannot be read as a workbook ({first_line(error)}). If it is "
            "damaged, packed or has a password, save it again as a plain xlsx or CSV file."
        ) from None
    if others := [name for name in names if name != top.name]:
        return table.noting(
            f"{origin.name}: read the sheet {top.name!r}. {option('sheet')} chooses another: "
            f"{listed(others)}."
        )
    return table


def sheet_names(upload: Upload) -> list[str]:
    """List a workbook's sheets, also where the first cannot be read as a table; else nothing."""
    # Reading the table says why a file does not open. A panic in the reader is no Exception.
    with suppress(BaseException):
        return _opened(upload.content, upload.name).sheet_names
    return []


def visible_sheets(upload: Upload) -> list[str]:
    """List those of ``sheet_names`` that are not hidden."""
    with suppress(BaseException):
        book = _opened(upload.content, upload.name)
        return [n for n in book.sheet_names if book.load_sheet(n, n_rows=0).visible == "visible"]
    return []


def _opened(content: bytes, name: str | None) -> fastexcel.ExcelReader:
    if content.startswith(b"PK"):
        check_archive(content, name)
    elif is_cut_short(content):
        raise EOFError("its end is missing")
    return fastexcel.read_excel(content)


@dataclass(frozen=True)
class _Top:
    """A sheet's first rows as text, from the first that is not empty."""

    name: str
    head: list[Row]
    start: int
    height: int


def _first_table(book: fastexcel.ExcelReader, names: list[str], origin: Origin) -> _Top:
    """Pass over empty sheets, hidden ones and cover notes."""
    passed = []
    for name in names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        cells = pl.DataFrame([trimmed(column) for column in sheet.to_polars()])
        starts = [column.is_not_null().arg_max() or 0 for column in cells if column.count()]
        if not starts:
            continue
        head = cells.slice(min(starts), HEAD_ROWS)
        top = _Top(name, list(head.rows()), min(starts), cells.height)
        is_notes = head.width == 1 and not any(map(looks_like_number, head.to_series()))
        if sheet.visible == "visible" and not is_notes:
            return top
        passed.append(top)
    return passed[0] if passed else refuse_empty(origin)


def _find_sheet(book: fastexcel.ExcelReader, wanted: str, origin: Origin) -> str:
    for name in sorted(book.sheet_names, key=lambda name: name != wanted):
        if folded(name) == folded(wanted):
            return name
    raise InputError(
        f"{option('sheet', wanted)} names no sheet of {origin.name}. Its sheets are "
        f"{listed(book.sheet_names, 20)}."
    )


def _read_sheet(book: fastexcel.ExcelReader, top: _Top, origin: Origin, content: bytes) -> Table:
    header = find_header(top.head)
    above = top.start + header.body
    if above >= top.height:
        refuse_empty(origin)
    load = partial(book.load_sheet, top.name, header_row=None, skip_rows=above)
    sheet = load(schema_sample_rows=None)
    body = sheet.to_polars()
    columns = [trimmed(column) for column in body]
    if any(map(_has_rounded_numbers, columns)):
        columns = list(map(_with_all_digits, columns, load(dtypes="float").to_polars()))
    if percentages := percent_columns(content, book.sheet_names.index(top.name), above):
        columns = [
            _as_percentages(column) if about.absolute_index in percentages else column
            for column, about in zip(columns, sheet.selected_columns, strict=True)
        ]
    rows = np.arange(body.height) + above + 1
    return below_header(Table(pl.DataFrame(columns), rows, origin), header, top.head)


def _as_percentages(column: pl.Series) -> pl.Series:
    """Write 0.953 as "95.3%", as the sheet shows it and as it would be saved in a text file."""
    shown = (column.cast(pl.Float64, strict=False) * 100).round_sig_figs(15).cast(pl.String)
    return (shown.str.strip_suffix(".0") + "%").fill_null(column.cast(pl.String))


def _has_rounded_numbers(column: pl.Series) -> bool:
    """A column that mixes numbers and words arrives as text, rounded to nine decimals."""
    return column.dtype == pl.String and column.cast(pl.Float64, strict=False).count() > 0


def _with_all_digits(column: pl.Series, exact: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column
    is_rounded = (column.cast(pl.Float64, strict=False) != exact).fill_null(False)
    return exact.cast(pl.String).zip_with(is_rounded, column)
