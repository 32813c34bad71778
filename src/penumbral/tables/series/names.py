"""The names of the series in a long table, and the columns that could give them."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from penumbral.calendars.units import Integers
from penumbral.errors import InputError, option
from penumbral.tables.distinct import factorised
from penumbral.tables.series.headings import names_codes, part_of_time
from penumbral.tables.table import Table

BETWEEN_KEYS = " / "
"""What joins the cells of several columns into a series' name."""

TOTAL = "Total"
"""The name of the sum of all series, and in a subtotal's name each part that it adds over."""

_INVISIBLE = "[\u200b\u2060\ufeff]"
_MANY_REPEATS = 0.25
"""A smaller share of repeated times is a fault, and no sign of several series."""
_NEARLY_ALL = 0.98
"""The share of rows that names must tell apart. The rest are faults to be named."""
_LEAST_FILL = 0.2
"""Series have rows for at least this share of the table's times; a sorting of events has fewer."""


def spaced(names: pl.Series) -> pl.Series:
    """Write each run of spaces, tabs and no-break spaces as one plain space."""
    return names.str.replace_all(_INVISIBLE, "").str.replace_all(r"\s+", " ").str.strip_chars()


def series_names(table: Table, columns: Sequence[str]) -> tuple[pl.Series, Integers]:
    """Return the names of the series in the order met, and each row's index among them."""
    if not columns:
        return pl.Series([""]), np.zeros(len(table), np.int64)
    cells = [_filled(table, name) for name in columns]
    joined = cells[0]
    for more in cells[1:]:
        joined = joined + BETWEEN_KEYS + more
    names, series = factorised(joined)
    if (plain := spaced(names)).equals(names):
        return names, series
    names, merged = factorised(plain)
    return names, merged[series]


def odd_keys(table: Table, columns: Sequence[str], names: pl.Series) -> dict[str, tuple[str, ...]]:
    """Return the cells behind each name that cannot be split into them, as one holds the sign."""
    if len(columns) < 2 or (names.str.count_matches(BETWEEN_KEYS) < len(columns)).all():
        return {}
    keys = pl.DataFrame([table.text(name).alias(name) for name in columns]).unique()
    rows = pl.DataFrame(list(map(spaced, keys))).rows()
    # Also as a subtotal has them: each cell alone, with Total for the others.
    rows += [
        tuple(cell if at == own else TOTAL for at in range(len(row)))
        for row in rows
        for own, cell in enumerate(row)
    ]
    return {BETWEEN_KEYS.join(row): row for row in rows}


def _filled(table: Table, name: str) -> pl.Series:
    if table[name].has_nulls():
        raise InputError(
            f"{table.place(table[name].is_null().arg_true()[0], name)} is blank. Give each row the "
            "name of its series."
        )
    return table.text(name)


def telling_apart(
    table: Table, times: pl.Series, given: Sequence[str], free: Sequence[str]
) -> list[str] | None:
    """Return ``given`` and as few ``free`` columns as leave each series one row a time, if any do.

    Words are preferred to codes, since results are read by these names.
    """
    usable = [name for name in free if not (table[name].has_nulls() or part_of_time(name))]
    usable = [name for name in usable if 2 * table[name].n_unique() <= len(table)]
    words = [name for name in usable if _holds_words(table, name)]
    return _fewest(table, times, given, words) or _fewest(table, times, given, usable)


def _holds_words(table: Table, name: str) -> bool:
    cells = table.sample(name, 50)
    return not names_codes(name) and 2 * cells.str.contains(r"\p{L}{2}|^\D+$").sum() > len(cells)


def _fewest(
    table: Table, times: pl.Series, given: Sequence[str], candidates: Sequence[str]
) -> list[str] | None:
    def distinct(names: Sequence[str], *more: pl.Series) -> int:
        columns = [*(table[name] for name in names), *more]
        return pl.DataFrame({str(at): each for at, each in enumerate(columns)}).n_unique()

    def merit(names: Sequence[str]) -> tuple[float, int]:
        """Names of series fill their times evenly, and a column of small counts does not."""
        count, pairs = distinct(names), distinct(names, times)
        return round(pairs / (count * distinct([], times)), 1), pairs

    chosen = list(given)
    if distinct(chosen, times) > (1 - _MANY_REPEATS) * len(table):
        return None
    while (so_far := distinct(chosen, times)) < len(table):
        merits = {name: merit([*chosen, name]) for name in candidates}
        if not (helpful := [name for name in candidates if merits[name][1] > so_far]):
            break
        chosen.append(max(helpful, key=merits.__getitem__))
    for name in chosen[len(given) :]:
        if distinct(rest := [each for each in chosen if each != name], times) == so_far:
            chosen = rest
    if so_far < _NEARLY_ALL * len(table) or merit(chosen)[0] < _LEAST_FILL:
        return None
    return sorted(chosen, key=table.names.index) if len(table) >= 2 * distinct(chosen) else None


def id_option(columns: Sequence[str]) -> str:
    """Spell the option that names these columns."""
    is_plain = len(columns) == 1 and not re.search('[,"]', columns[0])
    return option("id_col", columns[0] if is_plain else list(columns))
