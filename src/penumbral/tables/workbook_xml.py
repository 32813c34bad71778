"""What a workbook's reader does not tell: how far a sheet reaches, and how its cells are shown."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import IO
from xml.etree import ElementTree

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from penumbral import limits
from penumbral.errors import InputError
from penumbral.tables.header import HEAD_ROWS
from penumbral.tables.source import check_cell_count

_XLSX_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>(?!</)')
_XLSX_ROW_END = re.compile(rb"</((?:\w+:)?)row>")
_XLSX_HIDDEN = re.compile(rb'row r="(\d{1,9})"[^>]* hidden="(?:1|true)"')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^>]*)")
_ODS_REPEATS = re.compile(rb'-repeated="(\d{1,12})"')
_XLS_HEADER_BYTES, _XLS_TABLE_LIST = 512, 76
_BUILT_IN = {"9", "10"}
"""The numbers of Excel's own formats 0% and 0.00%."""
_LITERAL = re.compile(r'"[^"]*"|\\.')
_ROWS = 200
"""How many rows of the body are looked at."""

_Cells = Iterator[tuple[int, int, bool]]
"""The row and the column, from 0, of each number, and whether it is shown as a percentage."""


@dataclass(frozen=True)
class Looks:
    """How a sheet is shown. That of an xls file is not known."""

    hidden_rows: Sequence[int] = ()
    """Counted from 1."""
    percentages: Collection[int] = ()
    """The columns, from 0, in which each number is shown as a percentage."""
    indents: Mapping[int, int] = field(default_factory=dict)
    """For the rows that have an indented cell, how far."""


def preview(content: bytes, name: str | None) -> bytes:
    """Return an xlsx file with only the first rows of each sheet, and an ods file as it is.

    The reader parses a whole sheet to give any of its rows, and needs the header before the body.
    """
    short = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as archive, zipfile.ZipFile(short, "w") as copy:
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.UNPACKED_WORKBOOK_BYTES:
            raise InputError(
                f"{name} unpacks to {size / 1e6:,.0f} MB, and the limit is "
                f"{limits.UNPACKED_WORKBOOK_BYTES / 1e6:,g} MB. Save the sheet as CSV."
            )
        if "content.xml" in archive.namelist():
            for extent in _ods_extents(archive.read("content.xml")):
                check_cell_count(*extent, name)
            return content
        for member in dict.fromkeys(archive.namelist()):
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                sheet = _first_rows(archive.open(member))
                _check_extent(sheet, name)
                copy.writestr(member, sheet)
            elif not re.search("media/|pivotCache/|calcChain", member):
                copy.writestr(member, archive.read(member))
    return short.getvalue()


def _first_rows(sheet: IO[bytes]) -> bytes:
    start = b""
    while more := sheet.read(max(len(start), 1 << 16)):
        start += more
        first = _XLSX_CELL.search(start)
        ends = list(_XLSX_ROW_END.finditer(start, first.start() if first else 0))
        if first and len(ends) > HEAD_ROWS:
            end = ends[HEAD_ROWS]
            return start[: end.end()] + b"</%ssheetData></%sworksheet>" % (end[1], end[1])
    return start


def _check_extent(sheet: bytes, name: str | None) -> None:
    """Refuse a sheet that would exhaust memory. One stray cell can span billions of cells."""
    rows = max(map(int, re.findall(rb'row r="(\d{1,9})"', sheet)), default=1 << 20)
    # Looking for a column that could be too far costs a tenth of looking at every cell.
    first, *others = xl_col_to_name(min(limits.CELLS // max(rows, 1), 16_383))
    too_far = f'c r="(?:[{first}-Z][A-Z]{{{len(others)}}}|[A-Z]{{{len(others) + 2}}})'
    if re.search(too_far.encode(), sheet):
        check_cell_count(*_xlsx_extent(sheet), name)


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    """Count rows and columns up to the last filled cell."""
    cells = _XLSX_CELL.findall(sheet)
    columns = (
        xl_cell_to_rowcol(f"{each.decode()}1")[1] + 1 for each in {cell[0] for cell in cells}
    )
    return max((int(cell[1]) for cell in cells), default=0), max(columns, default=0)


def _ods_extents(content: bytes) -> Iterator[tuple[int, int]]:
    """Count each sheet's rows and columns up to its last filled cell. Tags may repeat."""
    row = column = rows = columns = 0
    for tag in _ODS_TAG.finditer(content):
        repeats = _repeats(tag[2])
        if tag[1] == b"table":
            yield rows, columns
            row = rows = columns = 0
        elif tag[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value" in tag[2]:
                rows, columns = row, max(columns, column)
    yield rows, columns


def is_cut_short(xls: bytes) -> bool:
    """Whether an xls file ends before the last sector that its allocation tables have in use."""
    if len(xls) < _XLS_HEADER_BYTES or xls[30] not in (9, 12):
        return True
    size = 1 << xls[30]
    listed = np.frombuffer(xls[_XLS_TABLE_LIST:_XLS_HEADER_BYTES], "<i4").tolist()
    tables = [xls[(sector + 1) * size : (sector + 2) * size] for sector in listed if sector >= 0]
    if not tables or any(len(table) < size for table in tables):
        return True
    # Each entry names the sector that follows its own. The header stands before sector 0.
    return len(xls) <= (max(*listed, *np.frombuffer(b"".join(tables), "<i4").tolist()) + 1) * size


def sheet_looks(content: bytes, sheet: int, first_row: int, name: str | None) -> Looks:
    """Check the sheet at this place in a workbook, and tell how it is shown from ``first_row``."""
    if not content.startswith(b"PK"):
        return Looks()
    marked: set[int] = set()
    plain: set[int] = set()
    hidden: list[int] = []
    indents: dict[int, int] = {}
    # The values can be read even where their look is stored in some other form.
    with (
        zipfile.ZipFile(io.BytesIO(content)) as archive,
        suppress(ElementTree.ParseError, LookupError),
    ):
        if "content.xml" in archive.namelist():
            hidden = [*_ods_hidden_rows(archive.read("content.xml"), sheet)]
            cells = _ods_cells(archive, sheet)
        else:
            xml = archive.read(_sheet_path(archive, sheet))
            _check_extent(xml, name)
            hidden = [*map(int, _XLSX_HIDDEN.findall(xml))] if b'hidden="' in xml else []
            styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
            indents, cells = _xlsx_indents(styles, xml), _xlsx_cells(styles, xml)
        for row, column, is_percent in takewhile(lambda c: c[0] < first_row + _ROWS, cells):
            if row >= first_row:
                (marked if is_percent else plain).add(column)
    return Looks(hidden, marked - plain, indents)


def _ods_hidden_rows(content: bytes, sheet: int) -> Iterator[int]:
    table, row = -1, 1
    for tag in _ODS_TAG.finditer(content) if b"table:visibility" in content else ():
        if tag[1] == b"table":
            table, row = table + 1, 1
        elif tag[1] == b"table-row" and table == sheet:
            start, row = row, row + _repeats(tag[2])
            if re.search(b'visibility="(?:collapse|filter)', tag[2]):
                yield from range(start, min(row, 1 << 20))


def _repeats(attributes: bytes) -> int:
    return int(found[1]) if (found := _ODS_REPEATS.search(attributes)) else 1


def _xlsx_indents(styles: ElementTree.Element, sheet: bytes) -> dict[int, int]:
    depths = {
        b"%d" % style: int(indented.attrib["indent"])
        for style, each in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (indented := each.find("{*}alignment[@indent]")) is not None
    }
    styled = b"|".join(style for style, depth in depths.items() if depth)
    cells = re.findall(rb'c r="[A-Z]+(\d+)" s="(%s)"' % styled, sheet) if styled else []
    return {int(row): depths[style] for row, style in cells}


def _xlsx_cells(styles: ElementTree.Element, sheet: bytes) -> _Cells:
    formats = _BUILT_IN | {
        each.attrib["numFmtId"]
        for each in styles.iterfind("{*}numFmts/*")
        if "%" in _LITERAL.sub("", each.attrib["formatCode"])
    }
    is_percent = [each.get("numFmtId") in formats for each in styles.iterfind("{*}cellXfs/*")]
    if not any(is_percent):
        return
    for _, cell in ElementTree.iterparse(io.BytesIO(sheet)):
        if cell.tag.endswith("}c") and cell.get("t", "n") == "n" and len(cell):
            row, column = xl_cell_to_rowcol(cell.attrib["r"])
            yield row, column, is_percent[int(cell.get("s", 0))]


def _sheet_path(archive: zipfile.ZipFile, sheet: int) -> str:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    target = targets[_attributes(book.findall("{*}sheets/*")[sheet])["id"]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _ods_cells(archive: zipfile.ZipFile, sheet: int) -> _Cells:
    table = row = column = 0
    with archive.open("content.xml") as stream:
        for _, element in ElementTree.iterparse(stream):
            tag, about = element.tag.rpartition("}")[2], _attributes(element)
            if tag == "table":
                table, row = table + 1, 0
            elif tag == "table-row":
                row, column = row + int(about.get("number-rows-repeated", 1)), 0
                element.clear()
            elif tag.endswith("table-cell"):
                start, column = column, column + int(about.get("number-columns-repeated", 1))
                if table == sheet and (kind := about.get("value-type")) in ("float", "percentage"):
                    yield from ((row, at, kind == "percentage") for at in range(start, column))


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {name.rpartition("}")[2]: value for name, value in element.attrib.items()}
