"""Any source as a table. The content tells the format, since names often mislead."""

import re
from collections.abc import Callable

from penumbral.errors import InputError, option
from penumbral.forks import refuse_after_fork
from penumbral.tables.delimited import read_delimited
from penumbral.tables.frames import read_frame, read_parquet
from penumbral.tables.labelled import LABELLED_STARTS, read_labelled
from penumbral.tables.source import Source, is_file, load
from penumbral.tables.table import Table

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_table(
    source: Source,
    sheet: str | None = None,
    encoding: str | None = None,
    suits: Callable[[Table], bool] | None = None,
) -> Table:
    """Read a text file, a workbook, a Parquet, SPSS or Stata file, a data frame or an array.

    Among the sheets of a workbook, the first whose first rows ``suits`` accepts is preferred.
    """
    refuse_after_fork()
    if is_file(source):
        content, origin = load(source)
        if content.startswith(_WORKBOOK_STARTS):
            from penumbral.tables.workbook import read_workbook

            return read_workbook(content, origin, sheet, suits)
        if _JSON_START.match(content):
            raise InputError(f"{origin.name} {_what_json_is_for(content)}")
        if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
            table = read_parquet(content, origin)
        elif content.startswith(LABELLED_STARTS):
            table = read_labelled(content, origin, encoding)
        else:
            table = read_delimited(content, origin, encoding)
    else:
        table = read_frame(source)
    if sheet is not None:
        raise InputError(f"{table.title} is not a workbook. Leave out {option('sheet')}.")
    return table


def _what_json_is_for(content: bytes) -> str:
    if re.search(rb'"patterns":\s*\{', content):
        return (
            f"holds saved groups, and no data. Give it to recognise as {option('patterns')}, "
            "beside the table of those who are to be matched."
        )
    if re.search(rb'"forecast":\s*\[', content):
        return (
            f"is a saved forecast, and no data. Give it to backtest as {option('saved')}, beside "
            "the series with what has come since."
        )
    return (
        "is JSON, and no table. Give the data as CSV, a workbook or Parquet. Of the results saved "
        "as JSON, only groups and forecasts can be read back."
    )
