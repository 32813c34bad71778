"""A table with its layout settled: which item and criterion each answer belongs to."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed
from penumbral.tables.judgements.arrangement import Arrangement, given_arrangement
from penumbral.tables.judgements.forms import Forms
from penumbral.tables.judgements.key_columns import find_arrangement
from penumbral.tables.judgements.keys import Key, one_spelling
from penumbral.tables.judgements.options import Options
from penumbral.tables.judgements.unclear import refuse_answers_as_header, refuse_stray_parts
from penumbral.tables.table import Table


@dataclass(frozen=True, eq=False)
class Layout:
    """A table whose answers, as rows × fields, each have an item and perhaps an expert."""

    table: Table
    forms: Forms
    arrangement: Arrangement
    items: Key
    criteria: Key
    """In a wide table, only those whose parts stand in columns of their own."""
    experts: Key | None

    @property
    def is_long(self) -> bool:
        return self.arrangement.criterion is not None


def find_layout(
    table: Table, options: Options, terms: frozenset[str], is_bare: bool = False
) -> Layout:
    """Settle which columns hold names. In a bare table none does, unless an option says so."""
    forms = Forms(table, terms)
    found = given_arrangement(table, options)
    if not is_bare:
        find_arrangement(found, forms, options)
        refuse_answers_as_header(found, forms)
        refuse_stray_parts(found, forms, options)
    if not table.has_header and table.origin.name:
        table = table.noting(f"{table.title} has no header, so its columns go by their numbers.")
    columns = found.keys
    table = _with_names_filled_down(table, columns)
    keys = {
        name: Key.down(table.text(name), len(columns) > 1 or forms.repeats(name))
        for name in columns
    }
    for name in columns if len(columns) > 1 else ():
        keys[name], joined = one_spelling(keys[name], [keys[n] for n in columns if n != name])
        if joined:
            table = table.noting(
                f"{table.title}, column {name!r}: read {listed(joined)} as the same names in "
                "another spelling."
            )
    across = Key.across(list(found.fields))
    criteria = keys[found.criterion] if found.criterion else across
    if found.item:
        items = keys[found.item]
    elif found.criterion:
        items = across if found.items_across else Key.across(["1"])
    else:
        # A frame's empty rows keep their numbers, so that the results line up with it.
        items = Key.numbered(np.arange(len(table)) + 1 if table.origin.name else table.rows)
    return Layout(table, forms, found, items, criteria, keys.get(found.expert or ""))


def _with_names_filled_down(table: Table, columns: list[str]) -> Table:
    """Merged cells write a name once for several rows. Other blank names are refused."""
    for name in columns:
        column = table[name]
        if not column.has_nulls():
            continue
        written = column.drop_nulls()
        is_merged = (
            len(columns) > 1 and column[0] is not None and len(written.rle()) == len(written)
        )
        filled = pl.DataFrame([table[key].forward_fill() for key in columns])
        if not is_merged or filled.is_duplicated().any():
            raise InputError(
                f"{table.place(column.is_null().arg_true()[0], name)} is blank, and every row "
                "needs a name there. Fill it in, or delete the row."
            )
        table = replace(table, frame=table.frame.with_columns(column.forward_fill()))
        table = table.noting(f"{table.title}: blank cells in {name!r} take the name above them.")
    return table
