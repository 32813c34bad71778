"""A result as CSV."""

import polars as pl

from penumbral.render.cells import without_lists
from penumbral.render.presentable import Presentable

_FORMULA = r"^\s*[=+\-@]|^[\t\r]"
_NUMBER = r"^[+-]?\d+(\.\d+)?$"


def csv_text(result: Presentable) -> str:
    return frame_text(result.table())


def frame_text(frame: pl.DataFrame) -> str:
    """Text that a spreadsheet would run gets an apostrophe before it."""
    frame = without_lists(frame).fill_nan(None)
    titles = _inert(pl.Series(frame.columns))
    safe = pl.DataFrame(dict(zip(titles, map(_inert, frame), strict=True)))
    text = safe.write_csv(datetime_format="%Y-%m-%d %H:%M:%S")
    # Without a byte-order mark, Excel reads accented names in the system's old code page.
    return text if text.isascii() else "\ufeff" + text


def _inert(cells: pl.Series) -> pl.Series:
    if cells.dtype != pl.String:
        return cells
    runs = cells.str.contains(_FORMULA) & ~cells.str.contains(_NUMBER)
    return ("'" + cells).zip_with(runs.fill_null(False), cells)
