"""Tables whose headings are times: a column for each date, or a grid of years by months."""

from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.tables.series.columns import Columns, named_columns
from penumbral.tables.series.dates import with_calendar_year
from penumbral.tables.series.headings import part_of_time
from penumbral.tables.series.spellings import YEAR, YEAR_SPAN, date_parts, split_clock
from penumbral.tables.series.time_columns import CLOCK, holds_dates, holds_years
from penumbral.tables.series.times import are_year_spans
from penumbral.tables.table import Table

_FEWEST_TIMES = 3
"""Fewer headings that look like times may be so by chance."""
_YEAR_WITH_CODE = r"^(?:[XYxy]|YR)?([0-9]{4})(?: ?\[.*\])?$"
HEADINGS, CELLS = "(headings)", "(cells)"
"""What the two columns of the long table are called."""


def turned_long(table: Table, id_col: object) -> tuple[Table, Columns] | None:
    """Return a row for each cell under a time, or None unless the headings are times."""
    headings = pl.Series(table.names).str.replace(_YEAR_WITH_CODE, "${1}")
    if len(headings) < _FEWEST_TIMES:
        return None
    is_time, beside = _time_headings(table, headings)
    names = pl.Series(table.names)
    timed, others = names.filter(is_time).to_list(), names.filter(~is_time).to_list()
    if len(timed) < _FEWEST_TIMES - bool(beside):
        return None
    others = [name for name in others if name != beside]
    ids = named_columns(table, id_col, "id_col") or _names_columns(table, others, beside)
    rows, columns = np.divmod(np.arange(len(table) * len(timed)), len(timed))
    alike = len({table[name].dtype for name in timed}) == 1
    cells = pl.concat([table[name] if alike else table.text(name) for name in timed])
    times = headings.filter(is_time).gather(columns)
    if beside:
        down = table.text(beside).gather(rows)
        if holds_years(table, beside):
            times = with_calendar_year(down, times)
        elif holds_dates(table, beside):
            times = down + " " + times.str.extract(CLOCK)
        else:
            order = np.argsort(columns, kind="stable")
            times = with_calendar_year(times[order], down[order])[np.argsort(order)]
    long = {HEADINGS: times, CELLS: cells[columns * len(table) + rows]}
    long |= {name: table[name].gather(rows) for name in ids}
    table = replace(table, frame=pl.DataFrame(long), rows=table.rows[rows], headings={})
    because = {HEADINGS: "the headings are times", CELLS: "they stand under the times"}
    because |= dict.fromkeys(() if id_col else ids, "it tells the rows apart")
    return table, Columns(ids, (HEADINGS,), (CELLS,), because, is_across=True)


def _time_headings(table: Table, headings: pl.Series) -> tuple[pl.Series, str | None]:
    """Mark the headings that are times, and name any column that holds the other half of them."""
    is_year, is_within = headings.str.contains(YEAR), _are_within_years(headings)
    if are_year_spans(headings.filter(is_span := headings.str.contains(YEAR_SPAN))):
        is_year |= is_span
    is_clock = headings.str.contains(CLOCK)
    for marks, holds_the_rest in (
        (is_within & _is_a_cycle(headings.filter(is_within)), holds_years),
        (is_clock, holds_dates),
        (is_year, _holds_months),
    ):
        if marks.sum() >= _FEWEST_TIMES - (marks is is_year):
            for name in pl.Series(table.names).filter(~marks):
                if holds_the_rest(table, name):
                    return marks, name
    is_date = is_year
    if headings.str.contains("[0-9]{2}").sum() >= _FEWEST_TIMES:
        is_bare = headings.str.contains(r"^[0-9]{4}$|^[0-9]{1,2}\.[0-9]{2}$")
        is_date |= date_parts(split_clock(headings)[0])["year"].is_not_null() & ~is_bare
        is_date |= headings.str.contains("^[0-9]{1,2}/[0-9]{2}$")
    is_most = 2 * is_date.sum() > len(headings) or is_date.tail(_FEWEST_TIMES).all()
    return is_date & is_most, None


def _holds_months(table: Table, name: str) -> bool:
    cells = table.sample(name, 50)
    is_named = part_of_time(name) == "month" or not cells.str.contains("^[0-9]+$").any()
    return is_named and 4 * _are_within_years(cells).sum() > 3 * len(cells)


def _are_within_years(texts: pl.Series) -> pl.Series:
    """Mark months and quarters, such as "Jan", "1" and "Q1"."""
    if not texts.str.contains(r"(?i)^(?:[mq]|qtr ?|quarter )?0?1$|^[jeg][aäe]n|^(?:apr|dec)").any():
        return texts.is_null()
    parts = date_parts("2000 " + texts)
    return (parts["month"].is_not_null() | parts["quarter"].is_not_null()) & parts["day"].is_null()


def _is_a_cycle(headings: pl.Series) -> bool:
    """Whether bare numbers are all the months, and not the numbers of some questions."""
    return len(headings) == 12 or not headings.str.contains("^[0-9]+$").any()


def _names_columns(table: Table, others: list[str], beside: str | None) -> tuple[str, ...]:
    """Return the first column that tells the rows apart, or else several that do."""

    def kinds(names: list[str]) -> int:
        return (
            table.only(keys).frame.n_unique() if (keys := [*filter(None, [beside]), *names]) else 1
        )

    if beside and kinds([]) == len(table):
        return ()
    filled = [name for name in others if not table[name].has_nulls()]
    words = [name for name in filled if table.text(name).str.contains(r"\p{L}").any()]
    if single := next((name for name in words if kinds([name]) == len(table)), None):
        return (single,)
    together: list[str] = []
    for name in dict.fromkeys([*words, *filled]):
        if kinds([*together, name]) > kinds(together):
            together.append(name)
        if kinds(together) == len(table):
            return tuple(together)
    if len(table) == 1:
        return ()
    raise InputError(
        f"{table.title} has a column for each date, but no column with a different name for each "
        f"row{f' among {listed(others)}' if others else ''}. Add one, or name it with "
        f"{option('id_col')}."
    )
