"""Workbooks with a sheet for each judge, or for each item that the judges scored."""

from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.errors import InputError, Message, listed, option
from penumbral.tables.judgements.comparisons import elicited
from penumbral.tables.judgements.expert_columns import may_judge, numbered_judges
from penumbral.tables.judgements.headings import CRITERIA, EXPERT, WEIGHT, names_items
from penumbral.tables.judgements.lists import read_list
from penumbral.tables.judgements.vocabulary import term_key
from penumbral.tables.numbers import number_share
from penumbral.tables.read import read_table
from penumbral.tables.source import STANDARD_INPUT, Source, Upload, is_file, load
from penumbral.tables.table import Table
from penumbral.tables.words import folded


def with_judges_sheets(table: Table, source: Source) -> Table:
    """Stack the sheets of a workbook that judge the same items on the same criteria.

    Each sheet is one judge's or, where the sheets themselves list the judges, one item's.
    """
    if table.separator or not is_file(source) or source == STANDARD_INPUT:
        return table
    upload, sheets = Upload(table.title, load(source)[0]), {}
    if len(names := _sheets(upload)) < 2:
        return table
    for name in filter(may_judge, names):
        with suppress(InputError):
            sheets[name] = read_table(upload, name)
    first = next((each for each in sheets.values() if len(each.names) > 1), table)
    lists_judges = folded(first.names[0]) in EXPERT and not any(map(names_items, first.names[1:]))
    lists_judges = lists_judges and first[first.names[0]].is_unique().all()
    if not (lists_judges or EXPERT.isdisjoint(map(folded, first.names))):
        return table
    is_by_item = lists_judges or (folded(first.names[0]) in CRITERIA and numbered_judges(first))
    noun, place = ("item", 0) if is_by_item else ("judge", 1)
    sheets = {name: each for name, each in sheets.items() if _is_alike(each, first)}
    items = [*map(_items, sheets.values())]
    if len(set().union(*items)) == sum(map(len, items)):
        return table
    scored = {
        name: [
            column
            for column in each.names
            if number_share(each, column) or not each[column].count()
        ]
        for name, each in sheets.items()
    }
    _refuse_renamed(table, scored)
    if not is_by_item:
        listings = {name: each.text(each.names[0]).drop_nulls() for name, each in sheets.items()}
        _refuse_renamed(table, listings)
    columns = {folded(each.names[0]): first.names[0] for each in sheets.values()}
    frame = pl.concat(
        [
            pl.DataFrame(
                {columns.setdefault(folded(name), name): each.text(name) for name in each.names}
            ).insert_column(place, pl.Series(noun, [title] * len(each)))
            for title, each in sheets.items()
        ],
        how="diagonal",
    )
    spelled = pl.nth(1 - place).first().over(pl.nth(1 - place).str.to_lowercase())
    others = [name for name in names if name not in sheets]
    left_out = f", and not {listed(others)}" * bool(others)
    return replace(
        first,
        frame=frame.with_columns(spelled),
        rows=np.concatenate([each.rows for each in sheets.values()]),
        origin=replace(table.origin, notes=first.origin.notes),
    ).noting(
        f"{table.title}: read a sheet for each {noun} ({listed(sheets)}){left_out}. "
        f"{option('sheet')} reads one alone."
    )


def weights_table(upload: Upload, experts: Collection[str]) -> tuple[Table, tuple[Message, ...]]:
    """Read a file of weights: its sheet of that name, its judges' sheets, or its first table."""
    table = read_list(upload, upload.name)
    if table.separator or len(names := _sheets(upload)) < 2:
        return table, ()
    for name in names:
        if folded(name) in WEIGHT:
            return read_list(upload, upload.name, name), ()
    stacked = with_judges_sheets(table, upload)
    if stacked is table or "judge" not in stacked.names:
        return table, ()
    # Sheets of plain weights that bear other names than the panel's may be scenarios.
    judges = stacked["judge"].unique(maintain_order=True)
    if {*map(folded, judges)} <= {*map(folded, experts)} or elicited(stacked):
        return stacked, (Message(f"{table.title}: joined the weights of {listed(judges)}."),)
    return table, (Message(f"{table.title}: only its first sheet of weights was read."),)


def _sheets(upload: Upload) -> list[str]:
    from penumbral.tables.workbook import visible_sheets

    return visible_sheets(upload)


def _refuse_renamed(table: Table, sheets: Mapping[str, Collection[str]]) -> None:
    """Refuse a sheet that has a name of its own in place of one that all the others have."""
    keys = {sheet: {folded(name): name for name in names} for sheet, names in sheets.items()}
    times = Counter(key for own in keys.values() for key in own)
    spelled = {key: name for own in keys.values() for key, name in own.items()}
    for sheet, own in keys.items() if len(sheets) > 2 else ():
        alone = [name for key, name in own.items() if times[key] == 1 and may_judge(name)]
        lacking = [spelled[key] for key in times if times[key] == len(keys) - 1 and key not in own]
        if alone and lacking:
            raise InputError(
                f"{table.title}: the sheet {sheet!r} has {listed(alone)}, where the others have "
                f"{listed(lacking)}. Spell a name alike on all sheets. If these are not the same, "
                f"add {listed(lacking)} to that sheet, with blank scores."
            )


def _is_alike(sheet: Table, first: Table) -> bool:
    """A judge may add a column of remarks, leave a criterion out, or rename the first column."""
    own, theirs = ([*map(folded, each.names)] for each in (sheet, first))
    has_the_items = own[0] == theirs[0] or bool(_items(sheet) & _items(first))
    return has_the_items and 2 * len({*own[1:]} & {*theirs[1:]}) >= max(len(own), len(theirs)) - 1


def _items(sheet: Table) -> set[str]:
    return {*map(term_key, sheet.text(sheet.names[0]).drop_nulls())}
