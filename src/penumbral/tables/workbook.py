"""Workbooks: xlsx, xls and ods."""

import logging
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import fastexcel
import numpy as np
import polars as pl

from penumbral.errors import InputError, counted, listed, option
from penumbral.origin import Origin
from penumbral.tables.frames import plain
from penumbral.tables.header import HEAD_ROWS, find_header, is_value
from penumbral.tables.source import Upload, first_line
from penumbral.tables.table import Table
from penumbral.tables.tidy import below_header, first_table, refuse_empty
from penumbral.tables.totals import without_totals
from penumbral.tables.words import folded
from penumbral.tables.workbook_xml import is_cut_short, preview, sheet_looks

_DAMAGE = (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
_DAY_ZERO = pl.datetime(1899, 12, 31, time_unit="ms")
"""The date that the reader gives to a time of day, or to a duration."""

# The reader warns of every empty column.
logging.getLogger("fastexcel").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class _Top:
    """A sheet's first rows as text, from the first that is not empty."""

    name: str
    head: pl.DataFrame
    start: int
    is_visible: bool

    def as_table(self, origin: Origin) -> Table:
        rows = self.head.rows()
        header = find_header(rows)
        body = Table(self.head[header.body :], np.arange(header.body, len(rows)) + 1, origin)
        return below_header(first_table(body, rows[: header.body]), header, rows)


def read_workbook(
    content: bytes, origin: Origin, sheet: str | None, suits: Callable[[Table], bool] | None
) -> Table:
    """Read the sheet named, or else the first that ``suits``, or the first that holds data."""
    try:
        start = _start_of(content, origin.name)
        book = fastexcel.read_excel(start)
        names = book.sheet_names if sheet is None else [_find_sheet(book, str(sheet), origin)]
        top = _chosen([*_tops(book, names)], origin, suits)
        table = _read_sheet(book if start is content else None, content, top, origin)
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
        return fastexcel.read_excel(_start_of(upload.content, upload.name)).sheet_names
    return []


def visible_sheets(upload: Upload) -> list[str]:
    """List those of ``sheet_names`` that are not hidden."""
    with suppress(BaseException):
        book = fastexcel.read_excel(_start_of(upload.content, upload.name))
        return [n for n in book.sheet_names if book.load_sheet(n, n_rows=0).visible == "visible"]
    return []


def _start_of(content: bytes, name: str | None) -> bytes:
    if content.startswith(b"PK"):
        return preview(content, name)
    if is_cut_short(content):
        raise EOFError("its end is missing")
    return content


def _find_sheet(book: fastexcel.ExcelReader, wanted: str, origin: Origin) -> str:
    for name in sorted(book.sheet_names, key=lambda name: name != wanted):
        if folded(name) == folded(wanted):
            return name
    raise InputError(
        f"{option('sheet', wanted)} names no sheet of {origin.name}. Its sheets are "
        f"{listed(book.sheet_names, 20)}."
    )


def _tops(book: fastexcel.ExcelReader, names: list[str]) -> Iterator[_Top]:
    for name in names:
        sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        cells = pl.DataFrame(map(_as_shown, sheet.to_polars()))
        if starts := [column.is_not_null().arg_max() or 0 for column in cells if column.count()]:
            head = cells.slice(min(starts), HEAD_ROWS)
            yield _Top(name, head, min(starts), sheet.visible == "visible")


def _chosen(tops: list[_Top], origin: Origin, suits: Callable[[Table], bool] | None) -> _Top:
    """Pass over hidden sheets and covers."""
    tops = [top for top in tops if top.is_visible] or tops or refuse_empty(origin)
    for test in filter(None, (suits, _holds_data) if len(tops) > 1 else ()):
        for top in tops:
            with suppress(InputError):
                if test(top.as_table(origin)):
                    return top
    return tops[0]


def _holds_data(table: Table) -> bool:
    """Beside the names of its rows, a table has a column of numbers or of recurring answers."""
    columns = [column.drop_nulls() for column in table.frame]
    return any(
        4 * max(cells.is_duplicated().sum(), sum(map(is_value, cells))) > 3 * len(cells)
        for cells in columns[1:] or columns
    )


def _read_sheet(
    opened: fastexcel.ExcelReader | None, content: bytes, top: _Top, origin: Origin
) -> Table:
    head = top.head.rows()
    header = find_header(head)
    if header.body >= len(head):
        refuse_empty(origin)
    above = top.start + header.body
    book = opened or fastexcel.read_excel(content)
    looks = sheet_looks(content, book.sheet_names.index(top.name), above, origin.name)
    load = partial(book.load_sheet, top.name, header_row=None, skip_rows=above)
    sheet = load(schema_sample_rows=None)
    columns = [_as_shown(column) for column in sheet.to_polars()]
    if any(map(_has_rounded_numbers, columns)):
        columns = list(map(_with_all_digits, columns, load(dtypes="float").to_polars()))
    frame = pl.DataFrame(
        _as_percentages(column) if about.absolute_index in looks.percentages else column
        for column, about in zip(columns, sheet.selected_columns, strict=True)
    )
    body = Table(frame, np.arange(frame.height) + above + 1, origin, indents=looks.indents)
    table = below_header(first_table(body, head[: header.body]), header, head)
    hidden = np.isin(table.rows, looks.hidden_rows)
    if not hidden.any() or hidden.all():
        return table
    # A total may count the hidden rows or not, so totals are looked for again.
    return without_totals(table.keep(~hidden)).noting(
        f"{origin.name}: left out {counted(int(hidden.sum()), 'hidden row')}, from row "
        f"{table.rows[hidden.argmax()]} on. To include them, clear the filter or unhide them."
    )


def _as_shown(column: pl.Series) -> pl.Series:
    """Write times of day and durations as the sheet shows them."""
    if column.dtype == pl.Datetime and column.dt.year().min() == 1899:
        column = pl.select(column - _DAY_ZERO).to_series()
    column = plain(column)
    return column.str.strip_prefix("1899-12-31 ") if column.dtype == pl.String else column


def _as_percentages(column: pl.Series) -> pl.Series:
    """Write 0.953 as "95.3%", as the sheet shows it and as it would be saved in a text file."""
    shown = (column.cast(pl.Float64, strict=False) * 100).round_sig_figs(15).cast(pl.String)
    return (shown.str.strip_suffix(".0") + "%").fill_null(column.cast(pl.String))


def _has_rounded_numbers(column: pl.Series) -> bool:
    """A column that mixes numbers and words arrives as text, rounded to nine decimals."""
    if column.dtype != pl.String or not (numbers := column.cast(pl.Float64, strict=False)).count():
        return False
    return (numbers == 0).all() or column.str.contains(r"\.[0-9]{7}").any()


def _with_all_digits(column: pl.Series, exact: pl.Series) -> pl.Series:
    if column.dtype != pl.String:
        return column
    is_rounded = (column.cast(pl.Float64, strict=False) != exact).fill_null(False)
    return exact.cast(pl.String).zip_with(is_rounded, column)
