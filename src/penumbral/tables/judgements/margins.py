"""What a decision table says about its criteria beside the items: directions and weights."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import InputError, listed, option
from penumbral.origin import ColumnUse, Role
from penumbral.tables.judgements import headings
from penumbral.tables.judgements.plan import Settings
from penumbral.tables.judgements.vocabulary import answer_key
from penumbral.tables.numbers import parse_numbers
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_DIRECTIONS = {
    word: direction
    for direction, words in (
        (
            1,
            "max, maximum, maximise, maximize, benefit, beneficial, profit, +, ↑, higher is better",
        ),
        (-1, "min, minimum, minimise, minimize, cost, non-beneficial, -, −, –, ↓, lower is better"),
    )
    for word in words.split(", ")
}
_SHORT_DIRECTIONS = dict.fromkeys(["1", "b", "high", "higher"], 1)
_SHORT_DIRECTIONS |= dict.fromkeys(["-1", "c", "low", "lower"], -1)
"""These could be answers, so they are directions only under a name that says so."""
_DIRECTION_NAMES = headings.name_set(
    "type, types, direction, directions, goal, objective, objectives, impact, impacts, sense"
)
_BY_HEADING = "its heading says so"
_EDGE = 2
"""Such rows stand among this many first or last rows."""


@dataclass
class Margins:
    """By the column's name; or in a table with a row a criterion, by that criterion's name."""

    directions: dict[str, int] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    columns: list[ColumnUse] = field(default_factory=list)
    """The columns that held them."""
    place: str | None = None
    """Where the weights stand, if the table has any."""

    def weights_of(self, texts: Mapping[str, str]) -> dict[str, float]:
        """Return the weights of the criteria with these names, by their texts."""
        if self.place and (lacking := [name for name in texts if name not in self.weights]):
            raise InputError(
                f"{self.place} leaves the weight of {listed(lacking)} blank. Fill it in, with 0 "
                "for a criterion that should not count."
            )
        return {text: self.weights[name] for name, text in texts.items() if self.place}


def without_margins(table: Table, settings: Settings) -> tuple[Table, Margins]:
    """Take a table's rows or columns of directions and weights out of it."""
    margins = Margins()
    for name, above in table.headings.items():
        if len(above) > 1 and (direction := _direction(above[-1])):
            margins.directions[name] = direction
    if 2 * len(margins.directions) < len(table.names) - 1:
        margins.directions.clear()
    if criteria := [name for name in table.names if folded(name) in headings.CRITERIA]:
        return _without_columns(table, criteria[0], margins, settings), margins
    first, kept = table.names[0], np.ones(len(table), dtype=bool)
    if folded(first) in headings.CRITERION or first == settings.criterion_col or len(table) < 2:
        return table, margins
    names = [
        n for n in table.names[1:] if folded(n) not in headings.EXPERT and n != settings.expert_col
    ]
    for index in sorted({*range(_EDGE), *range(len(table) - _EDGE, len(table))}):
        row = table.frame.row(index, named=True)
        label, cells = str(row[first] or ""), {n: str(row[n]) for n in names if row[n] is not None}
        if directions := _directions(label, cells):
            margins.directions.update(directions)
            if _direction(label):  # No column names the items.
                margins.directions[first] = _direction(label)
        elif folded(label) in headings.WEIGHT and settings.id_col is None:
            margins.weights, margins.place = (
                _row_of_weights(table, index, cells, settings),
                table.place(index),
            )
        else:
            continue
        # A panel may repeat the row for each expert.
        kept &= table.text(first).ne_missing(label).to_numpy()
        kept[index] = False
    return (table.keep(kept) if kept.any() else table), margins


def _direction(cell: str) -> int:
    """Return 1 or −1 for a cell such as "max" or "cost (−)", and 0 for any other."""
    return _DIRECTIONS.get(answer_key(cell).partition(" (")[0], 0)


def _directions(label: str, cells: dict[str, str]) -> dict[str, int]:
    words = set(folded(label).split())
    is_called = bool(words & _DIRECTION_NAMES) or words in ({"min", "max"}, {"cost", "benefit"})
    short = _SHORT_DIRECTIONS if is_called else {}
    found = {n: _direction(cell) or short.get(answer_key(cell), 0) for n, cell in cells.items()}
    # A row of dashes is an item without answers.
    is_blank = not is_called and set(cells.values()) <= {"-", "–", "−"}
    return {} if is_blank or not all(found.values()) else found


def _row_of_weights(
    table: Table, index: int, cells: dict[str, str], settings: Settings
) -> dict[str, float]:
    row = table.keep(np.arange(len(table)) == index)
    repeats = table.frame.filter(table.text(table.names[0]) == row.text(table.names[0])[0])
    if not settings.policy.reads_panels or repeats.select(*cells).n_unique() > 1:
        raise InputError(
            f"{table.place(index)}: {table.quoted(index, table.names[0])} stands among the items. "
            f"If it is an item, add {option('id_col', table.names[0])}. If not, delete its row, "
            f"and give the weights with {option('weights')}."
        )
    weights = {name: float(_weights(row, name)[0]) for name in cells}
    return {name: weight for name, weight in weights.items() if weight >= 0}


def _weights(table: Table, name: str) -> Floats:
    numbers = parse_numbers(table, name)
    negative = np.flatnonzero(numbers.values < 0)
    for row in negative[:1] if numbers.unread is None else [numbers.unread]:
        raise InputError(
            f"{table.place(row, name)}: {table.quoted(row, name)} is no weight. Write a number of "
            f"0 or more. Words and degrees go in a file of their own: {option('weights')}."
        )
    if numbers.doubt:
        raise InputError(numbers.doubt)
    return numbers.values


def _without_columns(table: Table, key: str, margins: Margins, settings: Settings) -> Table:
    """Where the rows name the criteria, their directions and weights are columns."""
    named = {settings.value_col, settings.id_col, settings.item_weights, *settings.ignore}
    for name in table.names:
        is_weight = folded(name) in headings.WEIGHT and settings.policy.reads_panels
        if name in named or not (is_weight or folded(name).split(" ")[-1] in _DIRECTION_NAMES):
            continue
        pairs = table.only([key, name]).frame.drop_nulls().unique(maintain_order=True).rows()
        cells = {str(criterion): str(cell) for criterion, cell in pairs}
        if len(cells) < len(pairs) or len(table.names) < 3:
            continue
        if not is_weight and (directions := _directions(name, cells)):
            margins.directions.update(directions)
            margins.columns.append(
                ColumnUse(name, "their directions", Role.CRITERION, because=_BY_HEADING)
            )
        elif is_weight:
            margins.place = f"{table.title}, column {name!r},"
            own = zip(table.text(key).forward_fill(), _weights(table, name).tolist(), strict=True)
            margins.weights.update({criterion: weight for criterion, weight in own if weight >= 0})
            margins.columns.append(
                ColumnUse(name, "their weights", Role.CRITERION, because=_BY_HEADING)
            )
    taken = {use.name for use in margins.columns}
    return table.only([name for name in table.names if name not in taken])
