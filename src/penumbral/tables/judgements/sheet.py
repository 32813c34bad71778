"""A table in its layout: the item and the expert of each row, and the facts of each question."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError, counted, listed
from penumbral.tables.distinct import factorised
from penumbral.tables.judgements.facts import Facts, Form, facts_of
from penumbral.tables.judgements.layout import find_layout
from penumbral.tables.judgements.margins import Margins, without_margins
from penumbral.tables.judgements.plan import VALUE, Layout, Settings
from penumbral.tables.table import Table

_ODD_SPACE = r"\s{2,}|[^\S ]"


@dataclass(frozen=True, eq=False)
class Key:
    """Distinct names in order of appearance, and for each row the index of its name."""

    names: tuple[str, ...]
    codes: Indices


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table with a row for each item, for each item and expert, or for each answer."""

    table: Table
    layout: Layout
    margins: Margins
    columns: Mapping[str, Facts]
    items: Key
    criteria: Key | None
    """In a long table."""
    experts: Key | None

    def questions(self) -> tuple[list[Facts], list[Facts]]:
        """Return the questions that could be criteria, and the columns that stand beside them."""
        free = [self.columns[name] for name in self.layout.free if name in self.columns]
        fields = self.layout.fields
        if self.layout.items_across:
            fields = {"": {VALUE: next(iter(self.columns))}}
        answers = []
        for name, parts in fields.items():
            facts = self.columns[next(iter(parts.values()))]
            if VALUE not in parts or facts.form in (Form.TUPLES, Form.TERMS):
                facts = replace(facts, criterion=name, is_like_all=True, degrees=parts)
            answers += [facts] if self.criteria is None else _split(facts, self.criteria)
        return (answers, free) if fields else (free, [])

    def row_of_each_item(self, facts: Facts) -> Indices | None:
        """Return each item's row with a value, or one past the last; ``None`` if values differ."""
        items = self.items.codes if facts.rows is None else self.items.codes[facts.rows]
        if facts.rows is None and len(items) == len(self.items.names):
            return items
        filled = facts.cells.is_not_null().arg_true().to_numpy()
        chosen = np.full(len(self.items.names), len(facts))
        chosen[items[filled]] = filled
        values = facts.cells.extend_constant(None, 1).gather(chosen[items])
        return chosen if (values == facts.cells).all() else None


def sheet_of(table: Table, settings: Settings, terms: frozenset[str], is_bare: bool) -> Sheet:
    table, margins = without_margins(table, settings)
    columns = facts_of(table, terms)
    layout = find_layout(table, columns, settings, is_bare)
    if not table.has_header and table.origin.name:
        table = table.noting(f"{table.title} has no header, so its columns go by their numbers.")
    table = _with_names_filled_down(table, layout.keys)
    if layout.time and (times := _times(columns[layout.time])) is not None:
        table = _latest(table, layout, times)
        columns = facts_of(table, terms)
    is_plain = len(layout.keys) == 1
    keys = {n: _key(table.text(n), not is_plain or columns[n].repeats) for n in layout.keys}
    for name in () if is_plain else layout.keys:
        keys[name], joined = _one_spelling(keys[name], [keys[n] for n in keys if n != name])
        if joined:
            table = table.noting(
                f"{table.title}, column {name!r}: read {listed(joined)} as the same names in "
                "another spelling."
            )
    items = keys.get(layout.item or "") or _numbered(table, layout)
    criteria, experts = keys.get(layout.criterion or ""), keys.get(layout.expert or "")
    sheet = Sheet(table, layout, margins, columns, items, criteria, experts)
    return _with_a_row_an_answer(sheet, terms) if layout.items_across else sheet


def _split(whole: Facts, criteria: Key) -> list[Facts]:
    order = np.argsort(
        criteria.codes.astype(np.min_scalar_type(len(criteria.names))), kind="stable"
    )
    runs = zip(criteria.names, np.split(order, np.bincount(criteria.codes).cumsum()), strict=False)
    return [replace(whole, whole=whole, rows=rows, criterion=name) for name, rows in runs]


def _key(column: pl.Series, may_repeat: bool) -> Key:
    """Names that differ only in kinds of space are one name, unless each has one row."""
    distinct, codes = factorised(column) if may_repeat else (column, np.arange(len(column)))
    if len(distinct) < len(column) and distinct.str.contains(_ODD_SPACE).any():
        distinct, joined = factorised(distinct.str.replace_all(_ODD_SPACE, " "))
        codes = joined[codes]
    return Key(tuple(distinct.to_list()), codes)


def _numbered(table: Table, layout: Layout) -> Key:
    """A frame's empty rows keep their numbers, so that the results line up with it."""
    numbers = np.arange(len(table)) + 1 if table.origin.name else table.rows
    numbers = np.ones_like(numbers) if layout.criterion else numbers
    names = pl.int_range(1, numbers[-1] + 1, eager=True).cast(pl.String)
    return Key(tuple(names.to_list()), numbers - 1)


def _one_spelling(key: Key, others: list[Key]) -> tuple[Key, list[str]]:
    """Join names such as "Price" and "price.", and return the spellings that were given up.

    They are joined only where their rows do not overlap and make a nearly full table together.
    In a sparse table, "a" and "A" may well be two names.
    """
    names = pl.Series(key.names, dtype=pl.String)
    is_ascii = names.str.len_bytes().sum() == names.str.len_chars().sum()
    loose = (names if is_ascii else names.str.normalize("NFKC")).str.to_lowercase()
    loose = loose.str.strip_chars_end(".").str.replace_many([" ", "_"], ["", ""])
    if loose.n_unique() == len(names):
        return key, []
    groups = factorised(loose)[1]
    by_use = np.argsort(-np.bincount(key.codes), kind="stable")
    commonest = by_use[np.unique(groups[by_use], return_index=True)[1]]
    joined = Key(tuple(names.gather(commonest)), groups[key.codes])
    before, after = (
        pl.DataFrame(np.column_stack([k.codes for k in (own, *others)]), orient="row").n_unique()
        for own in (key, joined)
    )
    if after < before or after < 0.8 * math.prod(len(k.names) for k in (joined, *others)):
        return key, []
    return joined, sorted(set(key.names) - set(joined.names))


def _with_names_filled_down(table: Table, columns: list[str]) -> Table:
    """Merged cells write a name once for several rows. Other blank names are refused."""
    for name in columns:
        column = table[name]
        if not column.has_nulls():
            continue
        written = column.drop_nulls()
        is_merged = columns[1:] and column[0] is not None and len(written.rle()) == len(written)
        filled = pl.DataFrame([table[key].forward_fill() for key in columns])
        if not is_merged or filled.is_duplicated().any():
            raise InputError(
                f"{table.place(column.is_null().arg_true()[0], name)} is blank, and every row "
                "needs a name there. Fill it in, or delete the row."
            )
        table = replace(table, frame=table.frame.with_columns(column.forward_fill()))
        table = table.noting(f"{table.title}: blank cells in {name!r} take the name above them.")
    return table


def _times(facts: Facts) -> Floats | None:
    if facts.form is Form.NUMBERS:
        return np.nan_to_num(facts.numbers, nan=-np.inf)
    from penumbral.tables.series.times import read_times

    with suppress(InputError):
        times = read_times(facts.table, facts.name, None)
        instants = times.values - (0 if times.utc_offsets is None else times.utc_offsets)
        return np.where(False if times.unread is None else times.unread, -np.inf, instants)
    return None


def _latest(table: Table, layout: Layout, times: Floats) -> Table:
    """Answers that were given at the same time all stay, and are averaged."""
    keys = {str(at): table[name] for at, name in enumerate(layout.keys)}
    is_latest = pl.col("time") == pl.col("time").max().over(list(keys))
    kept = table.keep(pl.DataFrame(keys | {"time": times}).select(is_latest).to_series().to_numpy())
    changed = counted(len(table) - len(kept), "answer was", "answers were")
    note = f"{table.title}: {changed} given again later, by {layout.time!r}. The latest counts."
    return table if kept is table else kept.noting(note)


def _with_a_row_an_answer(sheet: Sheet, terms: frozenset[str]) -> Sheet:
    names, table = tuple(sheet.layout.fields), sheet.table
    cells = pl.concat([table.text(name) for name in names]).alias(f"{names[0]} … {names[-1]}")
    melted = replace(table.holding(cells), rows=np.tile(table.rows, len(names)))
    items = Key(names, np.arange(len(names)).repeat(len(table)))
    keys = (
        k and Key(k.names, np.tile(k.codes, len(names))) for k in (sheet.criteria, sheet.experts)
    )
    return Sheet(melted, sheet.layout, sheet.margins, facts_of(melted, terms), items, *keys)
