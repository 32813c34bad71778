"""Weights of criteria or of experts: numbers, degrees or words, from one person or a panel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.errors import InputError, listed, option
from penumbral.sets.aggregation import weighted_mean
from penumbral.sets.array import FuzzyArray
from penumbral.sets.checks import check_generated
from penumbral.sets.family import Family
from penumbral.sets.names import positions
from penumbral.sets.operators import Operator
from penumbral.sets.panel import centres, circles
from penumbral.sets.weights import by_name, importance
from penumbral.tables.distinct import factorised
from penumbral.tables.header import looks_like_number
from penumbral.tables.judgements.comparisons import elicited
from penumbral.tables.judgements.corners import with_corners_joined
from penumbral.tables.judgements.facts import Facts, Form
from penumbral.tables.judgements.headings import (
    CRITERION,
    EXPERT,
    WEIGHT,
    is_blank,
    names_an_expert,
    split_heading,
)
from penumbral.tables.judgements.lists import read_list, read_named_cells, refuse_repeats
from penumbral.tables.judgements.plan import ExpertWeights, GivenExpertWeights, Settings
from penumbral.tables.judgements.tuples import rising_family
from penumbral.tables.judgements.vocabulary import term_key
from penumbral.tables.numbers import parse_numbers
from penumbral.tables.source import Source
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_WEIGHING = (Form.NUMBERS, Form.TUPLES, Form.TERMS, Form.WORDS)
"""What a column of weights may hold."""


@dataclass(frozen=True, kw_only=True)
class Panel:
    """What the table of judgements lends to its weights."""

    family: Family | None
    terms: FuzzyArray | None = None
    experts: Mapping[str, float] = field(default_factory=dict)
    """Each expert's weight."""
    operator: Operator | None = None
    parts: tuple[str, ...] = ()
    is_plain: bool = False
    """Whether its family is only how plain answers are held, and so says nothing of its weights."""

    @property
    def words(self) -> frozenset[str]:
        """The terms, but for numbers: a weight of 3 is 3, whatever a rating of 3 stands for."""
        terms = self.terms.items if self.terms else ()
        return frozenset(term_key(word) for word in terms if not looks_like_number(word))

    def forms(self, table: Table) -> dict[str, Form]:
        return {name: Facts(table, name, self.words).form for name in table.names}


def read_weights(
    source: Table | Source | Mapping[str, object], panel: Panel
) -> Mapping[str, float] | FuzzyArray:
    """Read a weight for each criterion, joining those of several experts.

    Numbers, ranks, comparisons and the words of usual scales give a mapping by name. Degrees, fuzzy
    numbers and the user's own terms give an array of one item.
    """
    title = f"The list in {option('weights')}"
    table = source if isinstance(source, Table) else read_list(source, title)
    if found := elicited(table):
        return found
    in_degrees = panel.family is None or not panel.family.is_number
    table, corners = with_corners_joined(table, None if in_degrees else panel.family)
    table, expert = _in_long_form(table, panel := replace(panel, family=corners or panel.family))
    names, values = table.names[0], _weight_columns(table, panel, expert)
    if expert is None:
        criteria = tuple(table.text(names))
        read = _read_values(table.only([names, *values]), panel)
    else:
        criteria, read = _joined(table, expert, values, panel)
    if isinstance(read, FuzzyArray):
        cells = read.cells.swapaxes(0, 1)
        return FuzzyArray(cells, read.family, ("weight",), criteria, read.origin)
    return dict(zip(criteria, read.tolist(), strict=True))


def read_expert_weights(given: GivenExpertWeights, panel: Panel) -> ExpertWeights:
    """Turn words or degrees into numbers, by name or in order as they were given."""
    named = by_name(given)
    values = np.atleast_1d(np.asarray(given if named is None else [*named.values()], dtype=object))
    if not any(isinstance(value, str) or np.ndim(value) for value in values):
        return named or values.tolist()
    entries = dict(zip(named or range(1, len(values) + 1), values.tolist(), strict=True))
    read = _read_values(read_list(entries, f"The list in {option('expert_weights')}"), panel)
    numbers = (importance(read)[:, 0] if isinstance(read, FuzzyArray) else read).tolist()
    return numbers if named is None else dict(zip(named, numbers, strict=True))


def _read_values(table: Table, panel: Panel) -> Floats | FuzzyArray:
    """Read a weight a row, from the columns after the first."""
    form = panel.forms(table)[table.names[1]]
    if form is Form.WORDS:
        return read_named_cells(table, Settings()).degrees[:, 0, 0]
    if len(table.names) > 2 or form in (Form.TUPLES, Form.TERMS):
        terms = panel.terms if form is Form.TERMS else None
        rising = (
            panel.is_plain and form is Form.TUPLES and rising_family(table.text(table.names[1]))
        )
        stated = Settings(family=rising or panel.family, parts=panel.parts)
        sets = read_named_cells(table, stated, terms)
        # Where a panel gave the judgements their radii, the weights have none: theirs are zero.
        circular = panel.family is not None and panel.family.circular
        return sets.as_family(replace(sets.family, circular=True)) if circular else sets
    names, values = table.names
    refuse_repeats(table, names)
    numbers = parse_numbers(table, values)
    if numbers.doubt:
        raise InputError(numbers.doubt)
    for row in np.flatnonzero(~(numbers.values >= 0))[:1]:
        raise InputError(
            f"{table.place(row, values)} needs a weight: a number of 0 or more, degrees such as "
            f"(0.7, 0.2), or a word from {option('terms')}."
        )
    return numbers.values


def _joined(
    table: Table, expert: str, values: Sequence[str], panel: Panel
) -> tuple[tuple[str, ...], Floats | FuzzyArray]:
    """Join each criterion's weights over the experts who gave one."""
    names = table.names[0]
    keys = table.frame.with_columns(table.text(n).forward_fill() for n in (names, expert))
    table = replace(table, frame=keys)
    every = table.text(names).unique(maintain_order=True).drop_nulls()
    table = table.keep(table.text(values[0]).is_not_null().to_numpy())
    if lacking := [name for name in every if name not in table.text(names)]:
        raise InputError(f"{table.title}: no expert gives {listed(lacking)} a weight. Add one.")
    pairs = (table.text(names) + " by " + table.text(expert)).alias(names)
    read = _read_values(replace(table, frame=table.frame.select(pairs, *values)), panel)
    (criteria, columns), (experts, rows) = (factorised(table.text(n)) for n in (names, expert))
    given = read.cells[:, 0] if isinstance(read, FuzzyArray) else read[:, None]
    members = np.full((len(experts), len(criteria), given.shape[1]), np.nan)
    members[rows, columns] = given
    shares = np.ones(len(experts))
    if len({*panel.experts.values()}) > 1:
        known = positions([*panel.experts], [*experts], table.title, "experts")
        shares = np.array([*panel.experts.values()])[known]
    if not isinstance(read, FuzzyArray):
        return tuple(criteria), weighted_mean(members, shares)[:, 0]
    join = circles if read.family.circular else centres
    cells = join(members[shares > 0], read.family, shares[shares > 0], panel.operator)[:, None]
    if panel.operator:
        check_generated(
            cells, read.family, lambda at, _: f"The weight of {criteria[int(at)]!r}", panel.operator
        )
    return tuple(criteria), replace(read, cells=cells, items=tuple(criteria))


def _weight_columns(table: Table, panel: Panel, expert: str | None) -> list[str]:
    forms = panel.forms(table)
    rest = [name for name in table.names[1:] if name != expert]
    values = [name for name in rest if forms[name] in _WEIGHING] or rest
    values = [name for name in values if folded(name) in WEIGHT] or values
    if not values or (len(values) > 1 and not any(map(split_heading, values))):
        raise InputError(
            f"{table.title} has the columns {listed(table.names)}. A file of weights "
            "has the columns criterion and weight, a column for each expert (DM1, DM2), or the "
            "criteria in its header and one row of weights. Pairwise comparisons have the same "
            "names down the side as across the top."
        )
    return values


def _in_long_form(table: Table, panel: Panel) -> tuple[Table, str | None]:
    """Return the table with the criteria down its first column, and any column of experts."""
    forms = panel.forms(table)
    first, *rest = table.names
    expert = next((name for name in table.names if folded(name) in EXPERT), None)
    others = [name for name in table.names if name != expert]
    if expert is not None and others:
        names = [n for n in others if folded(n) in CRITERION or forms[n] is Form.TEXT][:1]
        if not names:
            return _melted(table, expert, others, "expert", "criterion"), "expert"
        return table.only([*names, *(name for name in table.names if name not in names)]), expert
    if len(table) == 1 and table.has_header and folded(first) not in ("criterion", "name"):
        return _names_down(table, forms), None
    known = {folded(name) for name in panel.experts}
    voices = [n for n in rest if folded(n) in known or names_an_expert(n)]
    if len(voices) > 1 and WEIGHT.isdisjoint(map(folded, rest)):
        return _melted(table, first, voices, "criterion", "expert"), "expert"
    return table, None


def _melted(table: Table, key: str, columns: Sequence[str], down: str, across: str) -> Table:
    """Give each weight a row, with the names that stood ``down`` the side and ``across``."""
    frame = pl.concat(
        pl.DataFrame({down: table.text(key), across: name, "weight": table.text(name)})
        for name in columns
    )
    frame = frame.select("criterion", "expert", "weight")
    return replace(table, frame=frame, rows=np.tile(table.rows, len(columns)))


def _names_down(table: Table, forms: Mapping[str, Form]) -> Table:
    """Turn a single row of weights below the criteria's names into two columns."""
    names = [name for name in table.names if forms[name] is not Form.TEXT and not is_blank(name)]
    if not names:
        return table
    cells = pl.Series([table.text(name)[0] for name in names], dtype=pl.String)
    frame = pl.DataFrame({"criterion": names, "weight": cells})
    return replace(table, frame=frame, rows=table.rows.repeat(len(names)))
