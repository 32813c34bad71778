"""What a workbook's reader does not tell: how far a sheet reaches, and how its cells are shown."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.etree import ElementTree

import numpy as np

from penumbral import limits
from penumbral.errors import InputError
from penumbral.tables.source import check_cell_count

_XLSX_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>]*+(?<!/)>(?!</)')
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


def check_archive(content: bytes, name: str | None) -> None:
    """Refuse an xlsx or ods file that is too large. One stray cell can span billions of cells."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        if size > limits.UNPACKED_WORKBOOK_BYTES:
            raise InputError(
                f"{name} unpacks to {size / 1e6:,.0f} MB, and the limit is "
                f"{limits.UNPACKED_WORKBOOK_BYTES / 1e6:,g} MB. Save the sheet as CSV."
            )
        for member in archive.namelist():
            if member.startswith("xl/worksheets/") and member.endswith(".xml"):
                check_cell_count(*_xlsx_extent(archive.read(member)), name)
            elif member == "content.xml":
                for extent in _ods_extents(archive.read(member)):
                    check_cell_count(*extent, name)


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    """Count rows and columns up to the last filled cell."""
    rows, letters = 0, set()
    for cell in _XLSX_CELL.finditer(sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    places = ([code - ord("A") + 1 for code in reversed(column)] for column in letters)
    return rows, max((sum(d * 26**i for i, d in enumerate(digits)) for digits in places), default=0)


def _ods_extents(content: bytes) -> Iterator[tuple[int, int]]:
    """Count each sheet's rows and columns up to its last filled cell. Tags may repeat."""
    row = column = rows = columns = 0
    for tag in _ODS_TAG.finditer(content):
        repeats = int(found[1]) if (found := _ODS_REPEATS.search(tag[2])) else 1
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


def percent_columns(content: bytes, sheet: int, first_row: int) -> set[int]:
    """Return the columns, from 0, in which each number from ``first_row`` on is a percentage.

    ``sheet`` is the sheet's place in an xlsx or ods file. The formats of xls files are not known.
    """
    if not content.startswith(b"PK"):
        return set()
    marked: set[int] = set()
    plain: set[int] = set()
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        read = _ods_cells if "content.xml" in archive.namelist() else _xlsx_cells
        try:
            for row, column, is_percent in read(archive, sheet):
                if row >= first_row + _ROWS:
                    break
                if row >= first_row:
                    (marked if is_percent else plain).add(column)
        except (ElementTree.ParseError, LookupError, ValueError):
            # The values were read, and only their look is in some other form.
            return set()
    return marked - plain


def _xlsx_cells(archive: zipfile.ZipFile, sheet: int) -> _Cells:
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN | {
        each.attrib["numFmtId"]
        for each in styles.iterfind("{*}numFmts/*")
        if "%" in _LITERAL.sub("", each.attrib["formatCode"])
    }
    is_percent = [each.get("numFmtId") in formats for each in styles.iterfind("{*}cellXfs/*")]
    if not any(is_percent):
        return
    with archive.open(_sheet_path(archive, sheet)) as stream:
        for _, cell in ElementTree.iterparse(stream):
            if cell.tag.endswith("}c") and cell.get("t", "n") == "n" and len(cell):
                letters = cell.attrib["r"].rstrip("0123456789")
                column = sum((ord(c) - 64) * 26**at for at, c in enumerate(reversed(letters)))
                row = int(cell.attrib["r"].removeprefix(letters))
                yield row - 1, column - 1, is_percent[int(cell.get("s", 0))]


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
