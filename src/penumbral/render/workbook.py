"""A result as a formatted Excel workbook."""

import io
import math
import re
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

import polars as pl
import xlsxwriter
from rich.cells import cell_len

from penumbral.errors import InputError, Speller
from penumbral.options.spelling import as_flag, spelled
from penumbral.render.cells import cell_text, text_rows, without_lists
from penumbral.render.document import Document, TitledTable
from penumbral.render.presentable import Presentable
from penumbral.render.record import (
    columns_table,
    repeat_command,
    settings_table,
    skipped_table,
    text_table,
    without_folders,
)

_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_TEXT, _EXCEL_SHEET_NAME = 1_048_576, 16_384, 32_767, 31
_FIRST_EXCEL_YEAR = 1900
_WIDEST_COLUMN = 100
_HEADING = {"bold": True, "bg_color": "#E8EEF4", "bottom": 1}


def workbook_bytes(result: Presentable, speller: Speller = as_flag) -> bytes:
    """Return a workbook: the result, its other tables, the settings, and a sheet for each step."""
    return sheets_bytes(list(_tables(result, result.document(), speller)), speller)


def sheets_bytes(tables: Sequence[TitledTable], speller: Speller = as_flag) -> bytes:
    for table in tables:
        _check_fits(table)
    content = io.BytesIO()
    # in_memory keeps users' data out of temporary files.
    with xlsxwriter.Workbook(content, {"in_memory": True, "remove_timezone": True}) as book:
        for table in tables:
            _write_sheet(book, table, speller)
    return content.getvalue()


def _tables(result: Presentable, document: Document, speller: Speller) -> Iterator[TitledTable]:
    whole = result.table()
    copy = next((table for table in document.tables if _restates(table, whole)), None)
    yield TitledTable("Result", whole)
    yield from (table for table in document.tables if table is not copy)
    about = [("answer", spelled(sentence, speller)) for sentence in document.summary]
    about += [("method", spelled(sentence, speller)) for sentence in document.method]
    about += [("note", note) for note in without_folders(result, result.notes, speller)]
    if copy and copy.caption:
        about.append(("note", spelled(copy.caption, speller)))
    about += settings_table(result).frame.rows()
    about.append(("command", repeat_command(result, folders=False)))
    yield text_table("Settings", ("entry", "value"), about)
    yield from (
        table
        for table in (columns_table(result), skipped_table(result, speller))
        if table.frame.height
    )
    yield from document.steps


def _restates(table: TitledTable, whole: pl.DataFrame) -> bool:
    """Say whether ``table`` is the result itself, arranged for reading: most columns are its."""
    if table.frame.height != whole.height:
        return False
    shared = sum(any(map(column.equals, whole)) for column in table.frame)
    return shared > max(table.frame.width, whole.width) / 2


def _check_fits(table: TitledTable) -> None:
    frame = without_lists(table.frame)
    too_long = any(
        (column.str.len_chars() > _EXCEL_TEXT).any()
        for column in frame
        if column.dtype == pl.String
    )
    if frame.height + 3 > _EXCEL_ROWS or frame.width > _EXCEL_COLUMNS or too_long:
        raise InputError(
            f"The table {table.title!r} ({frame.height:,} rows) does not fit a sheet, which holds "
            f"{_EXCEL_ROWS:,} rows, {_EXCEL_COLUMNS:,} columns and {_EXCEL_TEXT:,} characters a "
            "cell. Save the result as .csv or .json instead."
        )


def _sheet_name(book: Any, title: str) -> str:
    taken = {"history"} | {sheet.name.casefold() for sheet in book.worksheets()}
    stem = " ".join(re.sub(r"[\[\]:*?/\\'\x00-\x1f]", " ", title).split()) or "Table"
    name, copy = stem[:_EXCEL_SHEET_NAME], 1
    while name.casefold() in taken:
        copy += 1
        name = f"{stem[: _EXCEL_SHEET_NAME - len(str(copy)) - 1]} {copy}"
    return name


def _write_sheet(book: Any, table: TitledTable, speller: Speller) -> None:
    sheet = book.add_worksheet(_sheet_name(book, table.title))
    sample = text_rows(table, 200)
    for index, (title, column) in enumerate(
        zip(table.titles, without_lists(table.frame), strict=True)
    ):
        width = max(cell_len(title), *(cell_len(row[index]) for row in sample), 8)
        sheet.set_column(index, index, min(width + 2, _WIDEST_COLUMN))
        layout = {
            "align": "right" if column.dtype.is_numeric() else "left",
            "valign": "top",
            "text_wrap": width > _WIDEST_COLUMN,
        }
        sheet.write_string(0, index, title, book.add_format(layout | _HEADING))
        style = book.add_format(layout | {"num_format": _number_format(column, table)})
        for row, value in enumerate(column, start=1):
            _write_cell(sheet, row, index, value, style)
    sheet.freeze_panes(1, 1)
    cut_title = table.title if sheet.name != table.title else ""
    if remark := ". ".join(filter(None, [cut_title, spelled(table.caption, speller)])):
        sheet.write_string(table.frame.height + 2, 0, remark)


def _number_format(column: pl.Series, table: TitledTable) -> str:
    digits = table.digits_of(column.name)
    if column.name in table.shares:
        return f"{0:.{digits}%}"
    if column.dtype.is_float():
        # Fixed decimals would show a tiny value as zero, and a huge one as ####.
        sizes = column.abs()
        extreme = sizes.is_between(0, 10.0**-digits, "none") | sizes.is_between(1e15, math.inf)
        return "General" if extreme.any() else f"{0:.{digits}f}"
    if column.dtype.is_temporal():
        return "yyyy-mm-dd" if column.dtype == pl.Date else "yyyy-mm-dd hh:mm"
    return "General" if column.dtype.is_numeric() else "@"


def _write_cell(sheet: Any, row: int, column: int, value: object, style: Any) -> None:
    if isinstance(value, date) and value.year >= _FIRST_EXCEL_YEAR:
        sheet.write_datetime(row, column, value, style)
    elif type(value) is int or (isinstance(value, float) and math.isfinite(value)):
        sheet.write_number(row, column, value, style)
    elif text := cell_text(value, 0):
        sheet.write_string(row, column, text, style)
