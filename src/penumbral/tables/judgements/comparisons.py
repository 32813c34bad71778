"""Files that weigh criteria by ranks, by pairwise comparisons, or by the best and the worst."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.errors import InputError
from penumbral.sets.elicitation import ElicitedWeights, from_best_and_worst, from_pairs, from_ranks
from penumbral.tables.judgements.headings import CRITERION, EXPERT, WEIGHT
from penumbral.tables.judgements.lists import refuse_repeats
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_RANK = re.compile(r".*\b(?:ranks?|ranking|order|place|position|rang|rangfolge)\b.*")
_PRIORITY = re.compile(r"priority|prio|priorität")
"""Ranks where the column holds 1, 2, 3 and so on, and otherwise weights."""
_FRACTION = re.compile(r"'?=?(\d*[.,]?\d+)(?: ?[/:⁄] ?(\d*[.,]?\d+)|st|nd|rd|th|\.)?")
_ROUNDING = 0.15
"""How far the product of a comparison and its inverse may miss 1, as 0.3 × 3 does."""


def elicited(table: Table) -> ElicitedWeights | None:
    """Return the weights that a table of ranks or comparisons gives; None for any other table."""
    table = _with_extremes_across(table)
    expert = next((name for name in table.names if folded(name) in EXPERT), None)
    columns = [name for name in table.names if name != expert and table[name].count()]
    if len(columns) < 2:
        return None
    first = next((name for name in columns if folded(name) in CRITERION), columns[0])
    rest = [name for name in columns if name != first]
    names = [*table.text(first).drop_nulls().unique(maintain_order=True)]
    headed = {folded(name): name for name in table.names if name not in (first, expert)}
    judges = _by_judge(table, expert)
    if len(names) > 1 and headed.keys() >= {*map(folded, names)}:
        square = [headed[folded(name)] for name in names]
        matrices = [_reciprocal(_in_order(own, first, names), square) for own in judges]
        return from_pairs(names, np.exp(np.log(matrices).mean(axis=0)))
    if extremes := _extremes(headed.values()):
        given = [_to_extremes(_in_order(own, first, names), extremes) for own in judges]
        return from_best_and_worst(names, *np.exp(np.log(given).mean(axis=0)))
    if not WEIGHT.isdisjoint(headed):
        return None
    if len(table) == 1 and _RANK.fullmatch(folded(" ".join(names))):
        return from_ranks(rest, _numbers(table, rest))
    if ranked := [name for name in rest if _holds_ranks(table, name, len(names))]:
        ranks = [_numbers(_in_order(own, first, names), ranked).T for own in judges]
        return from_ranks(names, np.concatenate(ranks))
    return None


def _extremes(names: Collection[str]) -> list[str]:
    """Return the names of the comparisons with the best and with the worst, if both are there."""
    best, worst = (
        [name for name in names if word in folded(name).split() or folded(name) == short]
        for word, short in (("best", "bo"), ("worst", "ow"))
    )
    return best + worst if len(best) == len(worst) == 1 and best != worst else []


def _with_extremes_across(table: Table) -> Table:
    """Turn two rows of comparisons, with the best and with the worst, into columns."""
    first, *criteria = table.names
    if len(table) != 2 or not criteria or not _extremes([*table.text(first).drop_nulls()]):
        return table
    cells = pl.DataFrame([table.text(name) for name in criteria])
    frame = cells.transpose(
        include_header=True, header_name="criterion", column_names=table.text(first)
    )
    return replace(table, frame=frame, rows=table.rows[:1].repeat(len(criteria)))


def _holds_ranks(table: Table, name: str, count: int) -> bool:
    if _PRIORITY.fullmatch(folded(name)):
        return {*table.text(name)} == {str(place + 1) for place in range(count)}
    return bool(_RANK.fullmatch(folded(name)))


def _by_judge(table: Table, expert: str | None) -> list[Table]:
    if expert is None:
        return [table]
    who = table.text(expert).forward_fill().fill_null("")
    return [table.keep((who == name).to_numpy()) for name in who.unique(maintain_order=True)]


def _in_order(table: Table, column: str, names: Sequence[str]) -> Table:
    """Return one judge's rows in the order of the criteria."""
    refuse_repeats(table, column)
    own = table.text(column).to_list()
    for name in names:
        if name not in own:
            raise InputError(f"{table.place(0)}: this judge has no row for {name!r}. Add one.")
    order = [*map(own.index, names)]
    return replace(table, frame=table.frame[order], rows=table.rows[order])


def _numbers(table: Table, columns: Sequence[str], blanks: bool = False) -> Floats:
    """Read rows × columns of numbers above 0, which may be fractions such as 1/3."""
    numbers = np.full((len(table), len(columns)), np.nan)
    for at, name in enumerate(columns):
        for row, text in enumerate(table.text(name)):
            if text in (None, "-", "–") and blanks:
                continue
            found = _FRACTION.fullmatch(text or "")
            above, below = (
                (float(x.replace(",", ".")) for x in found.groups("1")) if found else (0, 0)
            )
            if not (above and below):
                is_date = table[name].dtype.is_temporal() or re.search(r"\d-\w+", text or "")
                raise InputError(
                    f"{table.place(row, name)} needs a number above 0, such as 3 or 1/3."
                    + " A spreadsheet turns 1/3 into a date: type =1/3 there." * bool(is_date)
                )
            numbers[row, at] = above / below
    return numbers


def _reciprocal(table: Table, columns: Sequence[str]) -> Floats:
    """Complete a matrix in which each pair is compared at least one way round."""
    given = _numbers(table, columns, blanks=True)
    np.fill_diagonal(given, np.nan_to_num(given.diagonal(), nan=1))
    for row, at in np.argwhere(np.isnan(given) & np.isnan(given.T))[:1]:
        raise InputError(
            f"{table.place(row, columns[at])} is blank. Say how many times as important "
            f"{columns[row]!r} is as {columns[at]!r}."
        )
    for row, at in np.argwhere(np.abs(given * given.T - 1) > _ROUNDING)[:1]:
        raise InputError(
            f"{table.place(row, columns[at])} is {given[row, at]:.3g}, so {columns[at]!r} against "
            f"{columns[row]!r} must be its inverse, and is {given[at, row]:.3g}. Correct one of "
            "them, or leave one blank. A criterion against itself is 1."
        )
    # Of 3 and 0.33, the greater is the one that was meant.
    meant = np.isnan(given.T) | (given >= given.T)
    return np.where(meant, given, 1 / given.T)


def _to_extremes(table: Table, columns: Sequence[str]) -> Floats:
    """Read how far the best leads each criterion, and how far each leads the worst."""
    given = _numbers(table, columns).T
    for name, column in zip(columns, given, strict=True):
        if column.min() != 1:
            raise InputError(
                f"{table.title}: the least number under {name!r} must be 1, where the best or the "
                "worst criterion meets itself. The others say how many times as important the "
                "better one of the two is."
            )
    return given
