"""Cells spread over columns that do not name their degrees: corners, or a merged heading."""

import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import PAIR, TRAPEZOID, TRIANGLE, TRIPLE, Family
from penumbral.tables.judgements.cells import words_in
from penumbral.tables.judgements.facts import Facts, Form
from penumbral.tables.judgements.headings import (
    EXPERT,
    HESITATION,
    WEIGHT,
    is_blank,
    names_expert_weights,
    names_items,
)
from penumbral.tables.judgements.plan import Settings
from penumbral.tables.numbers import read_numbers
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_TELLING = ("l m u", "lower middle upper")
"""Names of corners that need no stated family."""
_OTHERS = (
    *("low mid high", "low medium high", "lower mid upper", "min mode max", "left middle right"),
    *("a b c", "a1 a2 a3", "a b c d", "a1 a2 a3 a4", "l m1 m2 u", "l m n u"),
)
_LAST_WORD = re.compile(r"(.*?)[\W_]*([^\W_]+)\W*", re.DOTALL)


def with_fuzzy_numbers(
    tables: Sequence[Table], settings: Settings, terms: FuzzyArray | None
) -> tuple[list[Table], Settings]:
    """Return the tables with each fuzzy number as a tuple, and the options with their family."""
    family = settings.family or (terms.family if terms and terms.family.is_number else None)
    joined = []
    for table in tables:
        table, family = with_corners_joined(_with_parts_named(table, settings), family)
        if family and family.is_number:
            table = _with_numbers_as_tuples(table, family, settings, terms)
        joined.append(table)
    return joined, replace(settings, family=family)


def _with_parts_named(table: Table, settings: Settings) -> Table:
    """Under a heading that spans them, columns hold the parts of one cell in their order."""
    spans: dict[str, list[str]] = {}
    for name in table.names[1:] if table.has_header else ():
        spans.setdefault(next(reversed(spans), name) if is_blank(name) else name, []).append(name)
    spans = {name: own for name, own in spans.items() if own[1:] and not is_blank(name)}
    columns = [Facts(table, name) for own in spans.values() for name in own]
    sizes = set(map(len, spans.values()))
    if len(sizes) != 1 or any(facts.form is not Form.NUMBERS for facts in columns):
        return table
    size, family = sizes.pop(), settings.family
    if family is None and not settings.parts:
        if size > len(TRIPLE) or any((abs(facts.numbers - 0.5) > 0.5).any() for facts in columns):
            return table
        raise InputError(
            f"{table.title}: each of {listed(spans, 3)} stands over {size} columns. If those are "
            f"degrees, add {option('family', Family(PAIR if size == 2 else TRIPLE).name)} or their "
            "own family. If not, give each column a name."
        )
    parts = [*(settings.parts or (family.parts if family else ()))]
    parts += [HESITATION] * (size == len(parts) + 1 and parts == [*PAIR])
    if len(parts) != size:
        return table
    names = {
        n: f"{top} {part}" for top, own in spans.items() for n, part in zip(own, parts, strict=True)
    }
    return replace(table, frame=table.frame.rename(names))


def with_corners_joined(table: Table, family: Family | None) -> tuple[Table, Family | None]:
    """Join columns such as l, m and u, or price_l, price_m and price_u, and give their family."""
    if family and not family.is_number:
        return table, family
    stems: dict[str, dict[str, str]] = {}
    for name in table.names:
        written = " ".join(table.headings.get(name, [name]))
        if found := _LAST_WORD.fullmatch(written[:200]):
            stems.setdefault(found[1].strip(), {})[folded(found[2])] = name
    spellings = sorted(map(str.split, _TELLING + _OTHERS * bool(family)), key=len, reverse=True)
    columns = {name: table[name] for name in table.names}
    for stem, own in stems.items():
        # Without a stem, the corners stand beside every other column that has a name of one word.
        fitting = (s for s in spellings if (own.keys() == {*s} if stem else own.keys() >= {*s}))
        if corners := [own[corner] for corner in next(fitting, ())]:
            columns[corners[0]] = _tuples(table, corners).alias(stem or "value")
            columns = {name: each for name, each in columns.items() if name not in corners[1:]}
            family = family or Family(TRIANGLE if len(corners) == len(TRIANGLE) else TRAPEZOID)
    if len(columns) == len(table.names):
        return table, family
    return replace(table, frame=pl.DataFrame([*columns.values()]), headings={}), family


def _with_numbers_as_tuples(
    table: Table, family: Family, settings: Settings, terms: FuzzyArray | None
) -> Table:
    """A plain number x beside fuzzy ones, such as a price, is (x, x, x)."""
    named = (settings.id_col, settings.expert_col, settings.criterion_col, *settings.ignore)
    spared = {folded(name) for name in named if name} | EXPERT | WEIGHT
    plain = [
        _tuples(table, [name] * len(family.degrees)).alias(name)
        for name in table.names[1:]
        if Facts(table, name, words_in(terms)).form is Form.NUMBERS
        and not (folded(name) in spared or names_items(name) or names_expert_weights(name))
    ]
    return replace(table, frame=table.frame.with_columns(plain))


def _tuples(table: Table, names: Sequence[str]) -> pl.Series:
    numbers = {str(at): read_numbers(table, name) for at, name in enumerate(names)}
    texts = pl.concat_str(pl.all(), separator=", ", ignore_nulls=True).replace("", None)
    return pl.DataFrame(numbers, nan_to_null=True).select("(" + texts + ")").to_series()
