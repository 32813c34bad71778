"""Rows that only sum up others: a closing total, and the subtotals of a pivot table."""

import re

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags, Integers
from penumbral.errors import counted
from penumbral.tables.header import heads_a_pivot, looks_like_number
from penumbral.tables.numbers import number_share, parse_numbers
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_TOTAL = "totals?|sum|summe|gesamt|gesamtsumme|insgesamt|totaal|totale|somme|ergebnis"
_GRAND_TOTAL = (
    "grand total|gesamtergebnis|total g[eé]n[eé]ral|total geral|totale complessivo|eindtotaal"
)
SUMMARY = re.compile(
    rf"(?P<grand>{_GRAND_TOTAL})|(grand |overall )?({_TOTAL}"
    r"|(?P<mean>average|avg|mean|mittelwert))(?P<more> .*)?"
)
_OF_A_GROUP = rf"(?i)^(?:sub-?)?(?:{_TOTAL}):? | (?:sub-?)?(?:{_TOTAL}|average)$"
_SUBTOTAL = r"(?i)^(?:sub[- ]?total|zwischensumme|sous-total):?$"
_FIGURES = r"^[\d\W]+$"
_FIGURES_OR_DATE = _FIGURES + r"|\b(19|20)\d\d\b|^\w{3}[- ]\d\d$"
_CLOSING_ROWS = 3
_BEYOND_CHANCE = 3
"""Below fewer rows, an item's numbers often equal their sums by chance."""
_LEVELS = 3
"""The most levels of subtotals that are looked for."""


def without_totals(table: Table) -> Table:
    """Leave out subtotals and closing totals. An item that is merely called Total stays."""
    return _without_closing_rows(_without_group_heads(_without_group_totals(_with_years(table))))


def _without(table: Table, subtotals: Flags) -> Table:
    return table.keep(~subtotals).noting(
        f"{table.title}: left out {counted(int(subtotals.sum()), 'row')} of subtotals, from row "
        f"{table.rows[subtotals.argmax()]} on."
    )


def _with_years(table: Table) -> Table:
    """Give each month or quarter the year that it stands under."""
    name, year = table.names[0], r"^(?:19|20)[0-9]{2}$"
    top = table.keep_first(2).text(name).fill_null("")
    if len(top) < 2 or not re.match(year, top[0]) or not top[1][:1].isalpha():
        return table
    labels = table.text(name).fill_null("")
    is_year = labels.str.contains(year)
    is_part = labels.str.contains(r"(?i)^(?:\p{L}{3,10}\.?|(?:q|qtr|qrtl|quarter|trim\.?) ?[1-4])$")
    has_first = labels.str.contains(r"(?i)^(?:jan|ene|gen|de[cz]|[qt]\D*[14]$)").any()
    if (
        not has_first
        or not (is_year | is_part)[:-1].all()
        or labels.filter(is_part).n_unique() > 17
    ):
        return table
    is_part &= ~labels.str.contains(f"(?i)^(?:{_TOTAL}|{_GRAND_TOTAL})$")
    dated = (labels.set(~is_year, None).forward_fill() + " " + labels).zip_with(is_part, labels)
    return _without(table.with_column(dated), is_year.to_numpy())


def _without_group_totals(table: Table) -> Table:
    """Leave out rows such as "East Total", and give the rows above them their group's name."""
    for name in table.names[:_LEVELS]:
        cells = table[name]
        if cells.dtype != pl.String or len(table) < 3:
            continue
        if not cells.tail(_CLOSING_ROWS + _LEVELS).str.contains(f"{_OF_A_GROUP}|{_SUBTOTAL}").any():
            continue
        is_total = cells.str.contains(_OF_A_GROUP).fill_null(False)
        groups = cells.set(is_total, None).forward_fill()
        is_own = is_total & (cells.str.replace(_OF_A_GROUP, "") == groups).fill_null(False)
        # "Colgate Total" may follow "Colgate", but then the other items have no such row.
        if is_own.any() and is_own.sum() >= len(groups.drop_nulls().rle()) < len(table) // 2:
            table = _without(table.with_column(cells.forward_fill()), is_own.to_numpy())
        elif (is_bare := cells.str.contains(_SUBTOTAL).fill_null(False)).any():
            table = _without(table, is_bare.to_numpy())
    return table


def _without_group_heads(table: Table) -> Table:
    """Leave out the rows that sum up those below them, where all rows are so grouped."""
    name = table.names[0]
    is_closed = bool(SUMMARY.fullmatch(folded(str(table[name][-1]))))
    if not (is_closed or heads_a_pivot(name)) or (levels := _grouping(table, is_closed)) is None:
        return table
    levels = np.append(levels, [0] * is_closed).astype(int)
    labels, is_item = table[name], pl.Series(levels == 0)
    is_item[-1] = not is_closed
    for column in table.frame[:, :_LEVELS]:
        if not column.filter(is_item).count():
            table = table.with_column(column.forward_fill())
    keys = [labels]
    for level in range(levels.max(), 0, -1):
        if (
            labels.filter(is_item).count()
            and pl.DataFrame(keys).filter(is_item).is_duplicated().any()
        ):
            group = labels.set(pl.Series(levels != level), None).forward_fill()
            keys.append(group.alias(f"group {len(keys)}"))
            table = table.with_column(keys[-1])
    return _without(table, levels > 0)


def _grouping(table: Table, is_closed: bool) -> Integers | None:
    """Return how many levels lie below each row above any closing total, by indents or numbers."""
    rows = len(table) - is_closed
    if heads_a_pivot(table.names[0]) and table.indents:
        indents = np.array([table.indents.get(row, 0) for row in table.rows[:rows]])
        levels = (indents.max() - indents) * (np.diff(indents, append=0) > 0)
        return levels if levels.any() else None
    figures = [name for name in table.names[1:] if number_share(table, name) > 0.5]
    for name in figures[:1] + figures[1:][-2:]:
        values = np.nan_to_num(parse_numbers(table, name).values)
        # A first row may equal the sum of some others by chance, but then the total counts it.
        if is_closed and np.isclose(values[-1], values[:-1].sum()):
            return None
        are_means = bool(re.match("(average|mittelwert|moyenne) (of|von|de) ", folded(name)))
        for depth in range(_LEVELS, 0, -1):
            if (found := _levels(values[:rows], depth, are_means)) is not None:
                return found
    return None


def _levels(values: Floats, depth: int, are_means: bool) -> Integers | None:
    """Return how many levels lie below each row, if all rows are groups that are so deep."""
    levels = np.zeros(len(values), np.int64)

    def end_of(head: int, level: int) -> int | None:
        levels[head], at, rest = level, head + 1, 0 if are_means else values[head]
        while level and at < len(values):
            rest -= values[at] - values[head] * are_means
            if (after := end_of(at, level - 1)) is None:
                return None
            at = after
            # Each number that is shown may be rounded, and items of 0 may close a group.
            is_met = abs(rest) <= 1e-4 * abs(values[head])
            if is_met and (level > 1 or at == len(values) or values[at]):
                return at
        return None if level else at

    at: int | None = 0
    while at is not None and at < len(values):
        at = end_of(at, depth)
    return levels if at and 2 * np.count_nonzero(levels == 1) < (levels <= 1).sum() else None


def _without_closing_rows(table: Table) -> Table:
    end = len(table)
    for index in range(end - 1, max(end - _CLOSING_ROWS - 1, 0), -1):
        row = table.frame.row(index, named=True)
        name, label = next((name, str(cell)) for name, cell in row.items() if cell is not None)
        if not (found := SUMMARY.fullmatch(folded(label))):
            break
        if found["grand"] or _summarises(table, index, name, found):
            end, note = index, f"{table.place(index)}: left out the closing row {label!r}."
    return table if end == len(table) else table.keep_first(end).noting(note)


def _summarises(table: Table, index: int, label_column: str, label: re.Match[str]) -> bool:
    above = table.text(label_column)[:index].drop_nulls()
    if (above == table[label_column][index]).any():
        return False
    # "Total Recall (1990)" may follow "Heat (1995)".
    if above.tail(20).str.contains(_FIGURES if label["more"] else _FIGURES_OR_DATE).all():
        return True
    others = (name for name in table.names if name != label_column)
    signs = [_is_summary_cell(table, index, name, is_mean=bool(label["mean"])) for name in others]
    lead = signs.count(True) - signs.count(False)
    return lead > 0 or (lead == 0 and any(signs) and index >= _BEYOND_CHANCE)


def _is_summary_cell(table: Table, index: int, name: str, *, is_mean: bool) -> bool | None:
    """Whether a cell is its column's sum or mean, or a count below words; None if it is blank."""
    cell = table.text(name)[index]
    if cell is None:
        return None
    numbers = parse_numbers(table, name).values.clip(-1e100, 1e100)
    above, value = numbers[:index], numbers[index]
    above = above[~np.isnan(above)]
    if not above.size:
        return looks_like_number(cell)
    rounding = min(0.051, np.ptp(above) / 20) if value % 1 else 0
    fits_mean = bool(abs(value - above.mean()) <= max(rounding, np.ptp(above) / 1_000))
    if is_mean:
        return fits_mean
    # A total may be a little out of date, and holds the mean in a column of rates.
    is_long = len(above) >= _BEYOND_CHANCE
    leeway = 0.05 if is_long and value > above.max() else 0.005
    fits_sum = np.isclose(value, above.sum(), rtol=leeway) and above.any()
    return bool(fits_sum or (is_long and fits_mean and value % 1))
