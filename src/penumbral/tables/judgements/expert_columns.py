"""Panels with the experts side by side, turned into a row for each."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.errors import InputError, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.tables.judgements.facts import SAMPLE, Facts, Form
from penumbral.tables.judgements.headings import (
    CRITERIA,
    EXPERT,
    PANEL_ITEM,
    VALUE,
    names_an_expert,
    names_expert_weights,
    split_heading,
)
from penumbral.tables.judgements.plan import GivenExpertWeights, Policy, Settings
from penumbral.tables.judgements.vocabulary import term_key
from penumbral.tables.judgements.weights import Panel, read_expert_weights
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_Answers = Mapping[str, Mapping[str, pl.Series]]
"""For each expert, the columns of answers under their new names."""

_BETWEEN = r"\s*[,;/]\s*"
"""What stands between the experts' words in one cell."""
_SUMS = re.compile(
    r"(?:\w+ )?(?:totals?|sum|summary|average|avg|mean|median|overall|results?)(?: \w+)?"
)
_NO_JUDGE = re.compile(
    r"\b(?:(?:19|20)\d\d|(?:sheet|tabelle|feuil|hoja|round|wave|version|v|q) ?\d+|weights?|criteria"
    r"|terms|notes|instructions|template|ranking|consensus|combined|final|draft|old|copy"
    r"|samples|patterns|before|after)\b|^(?:data|new|scores?|rank|comments?)$"
)
"""What a sheet or a column is called that holds something other than one judge's own scores."""


def as_panels(
    tables: Sequence[Table],
    settings: Settings,
    weights: GivenExpertWeights | None,
    terms: FuzzyArray | None,
) -> tuple[list[Table], Settings]:
    """Return the tables with a row for each expert, and the options with those experts' weights.

    ``weights`` that are given take the place of a column of them.
    """
    panel = Panel(
        family=terms.family if terms else settings.family, terms=terms, parts=settings.parts
    )
    is_told = settings.expert_col or settings.value_col or settings.use
    found = [
        _without_weights(table if is_told else _with_experts_down(table, panel.words, settings))
        for table in tables
    ]
    if weights is None:
        weights = next((own for _, own in found if own), None)
    if weights is not None:
        settings = replace(settings, expert_weights=read_expert_weights(weights, panel))
    return [table for table, _ in found], settings


def _with_experts_down(table: Table, terms: frozenset[str], settings: Settings) -> Table:
    """Give each expert a row, where each has a column, or a word in a list such as "VG, G, G"."""
    # In a header of two rows, the corner may say "judge" of the top row, above the items' name.
    first = table.names[0]
    corner = table.headings.get(first, ())
    if len(corner) == 2 and folded(corner[0]) in EXPERT and corner[1] not in ("", *table.names):
        headings = {
            corner[1] if name == first else name: own for name, own in table.headings.items()
        }
        table = replace(table, frame=table.frame.rename({first: corner[1]}), headings=headings)
    if not EXPERT.isdisjoint(map(folded, table.names)):
        return table
    for find in (_under_criteria, _beside_criteria, _in_lists):
        used, panel = find(table, terms)
        if len(panel) > 1:
            return _stacked(table, [name for name in table.names if name not in used], panel)
    if settings.policy.reads_panels and (judges := numbered_judges(table)):
        panel = {name: {"score": table.text(name)} for name in judges}
        return _stacked(table, table.names[:1], panel).noting(
            f"{table.title}: read a column for each judge. {option('use')} keeps them as criteria."
        )
    return _with_named_judges_down(table) if may_be_a_panel(table, settings.policy) else table


def numbered_judges(table: Table) -> list[str]:
    """Return columns such as "Judge 1", if only sums stand beside them. "E1" may be a criterion."""
    names = [name for name in table.names[1:] if not _SUMS.fullmatch(folded(name))]
    are_judges = all(names_an_expert(name) and len(name) > len("DM 10") for name in names)
    return names if are_judges and len(names) > 1 and not names_an_expert(table.names[0]) else []


def may_be_a_panel(table: Table, policy: Policy) -> bool:
    """Say whether names of any kind may be judges'. In a survey they would be questions."""
    first = table.names[0]
    return policy.reads_panels or folded(table.headings.get(first, [first])[-1]) in PANEL_ITEM


def _with_named_judges_down(table: Table) -> Table:
    """The judges stand under each criterion, unless the header's corner puts them above."""
    corner = table.headings.get(table.names[0], ("", ""))
    level = 0 if folded(corner[0]) in EXPERT or folded(corner[-1]) in CRITERIA else 1
    cells = {name: own for name, own in table.headings.items() if len(own) == 2 and all(own)}
    cells.pop(table.names[0], None)
    times = Counter(own[level] for own in cells.values())
    used = [name for name, own in cells.items() if times[own[level]] > 1 and may_judge(own[level])]
    judges = dict.fromkeys(cells[name][level] for name in used)
    if not _are_judges(judges):
        return table
    blank = pl.Series([None] * len(table), dtype=pl.String)
    panel = {judge: {cells[name][1 - level]: blank for name in used} for judge in judges}
    for name in used:
        panel[cells[name][level]][cells[name][1 - level]] = table.text(name)
    sums = [name for name, own in cells.items() if _SUMS.fullmatch(folded(own[level]))]
    stacked = _stacked(table, [name for name in table.names if name not in used + sums], panel)
    advice = " If they are in its top row, write 'judge' in its first cell." * level
    return stacked.noting(f"{table.title}: the header names the judges {listed(judges)}.{advice}")


def _are_judges(names: Collection[str]) -> bool:
    """Say whether columns with these names may each be one judge's, and not parts of a cell."""
    are_ends = {*map(folded, names)} <= {"min", "max", "low", "mid", "high", "lower", "upper"}
    return len(names) > 1 and not (are_ends or any(map(split_heading, names)))


def may_judge(name: str) -> bool:
    return not (_SUMS.fullmatch(folded(name)) or _NO_JUDGE.search(folded(name)))


def _without_weights(table: Table) -> tuple[Table, dict[str, object]]:
    """Take out a column that gives each expert a weight, if there is one."""
    experts = [name for name in table.names if folded(name) in EXPERT]
    columns = [name for name in table.names if names_expert_weights(name)]
    if not experts or not columns:
        return table, {}
    weights: dict[str, object] = {}
    pairs = zip(table.text(experts[0]).forward_fill(), table.text(columns[0]), strict=True)
    for row, (expert, weight) in enumerate(pairs):
        if weight is not None and weights.setdefault(expert, weight) != weight:
            raise InputError(
                f"{table.place(row, columns[0])}: {expert!r} has the weights "
                f"{listed([weights[expert], weight])}. Give each expert one."
            )
    rest = table.only([name for name in table.names if name != columns[0]])
    return rest.noting(f"{table.title}: {columns[0]!r} holds the experts' weights."), weights


def _under_criteria(table: Table, _: frozenset[str]) -> tuple[Collection[str], _Answers]:
    """One row of the header names the criteria, and another the same experts for each."""
    cells = {name: own for name, own in table.headings.items() if len(own) == 2 and all(own)}
    for level in (0, 1):
        used = [name for name, own in cells.items() if names_an_expert(own[level])]
        panel: dict[str, dict[str, pl.Series]] = {}
        for name in used:
            panel.setdefault(cells[name][level], {})[cells[name][1 - level]] = table.text(name)
        if len({frozenset(columns) for columns in panel.values()}) == 1 and len(used) > len(panel):
            return used, panel
    return (), {}


def _beside_criteria(table: Table, terms: frozenset[str]) -> tuple[Collection[str], _Answers]:
    """Two columns name the item and the criterion, and each other holds an expert's answers."""
    keys, used = table.names[:2], table.names[2:]
    if CRITERIA.isdisjoint(map(folded, keys)) or not VALUE.isdisjoint(map(folded, table.names)):
        return (), {}
    forms = {name: Facts(table, name, terms).form for name in table.names}
    in_words = all(forms[name] in (Form.TERMS, Form.TUPLES) for name in used)
    in_numbers = all(forms[name] is Form.NUMBERS and may_judge(name) for name in used)
    are_named = in_numbers and folded(keys[0]) in PANEL_ITEM and _are_judges(used)
    if any(forms[name] is not Form.TEXT for name in keys) or not (
        in_words or are_named or all(map(names_an_expert, used))
    ):
        return (), {}
    # A column that only describes the criteria, such as their direction, names no item.
    names = pl.DataFrame([table[name].forward_fill() for name in keys])
    if not all(column.is_duplicated().any() for column in names):
        return (), {}
    return used, {name: {"rating": table.text(name)} for name in used}


def _in_lists(table: Table, terms: frozenset[str]) -> tuple[Collection[str], _Answers]:
    """Each cell lists a term from each expert, in their order."""

    def is_list(cell: str) -> bool:
        words = re.split(_BETWEEN, cell.strip("()[]"))
        is_term = term_key(cell) in terms
        return len(words) > 1 and not is_term and term_key(words[0]) in terms

    texts = [name for name in table.names if terms and table[name].dtype == pl.String]
    used = [name for name in texts if any(map(is_list, table.sample(name, SAMPLE)))]
    lists = {
        name: table[name].str.strip_chars("()[]").str.replace_all(_BETWEEN, ",").str.split(",")
        for name in used
    }
    count = max((max(words.list.len().drop_nulls()) for words in lists.values()), default=0)
    for name, words in lists.items():
        for row in (words.list.len() != count).arg_true()[:1]:
            raise InputError(
                f"{table.place(row, name)}: {table.quoted(row, name)} does not list {count} words, "
                "as other cells do. Give one from each expert, or ? where it is not known."
            )
    return used, {
        f"E{at + 1}": {name: words.list.get(at) for name, words in lists.items()}
        for at in range(count)
    }


def _stacked(table: Table, keys: list[str], panel: _Answers) -> Table:
    """Repeat each row for each expert. Merged cells write an item's name only once."""
    is_long = not CRITERIA.isdisjoint(map(folded, keys))
    shared = {name: table[name].forward_fill() if is_long else table[name] for name in keys}
    names = list(next(iter(panel.values())))
    frame = pl.concat(
        pl.DataFrame({**shared, "expert": expert, **{name: columns[name] for name in names}})
        for expert, columns in panel.items()
    )
    order = np.arange(len(frame)).reshape(len(panel), -1).T.ravel()
    return replace(table, frame=frame[order], rows=table.rows.repeat(len(panel)), headings={})
