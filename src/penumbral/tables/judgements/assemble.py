"""From answers by row to cells by item and criterion, with panels joined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import polars as pl

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError, Message, listed, option
from penumbral.origin import Judged
from penumbral.parallel import run_chunks
from penumbral.sets.checks import admitted, check_cells, check_generated
from penumbral.sets.family import Family
from penumbral.sets.panel import joined, voices
from penumbral.sets.sparse import KnownCells
from penumbral.tables.judgements import panel
from penumbral.tables.judgements.answer_cells import Reading
from penumbral.tables.judgements.interpret import Interpreted
from penumbral.tables.judgements.keys import Key
from penumbral.tables.judgements.options import Options
from penumbral.tables.source import check_cell_count
from penumbral.tables.table import Table

_SPARSE = 0.25
"""A large, long table that fills less than this share of its cells is kept without its blanks."""
_BLOCK_CELLS, _FEWEST_ROWS = 100_000, 4_096
"""Answers are filled in by blocks of about so many cells, which fit the processor's cache."""


@dataclass(frozen=True, eq=False)
class _Grid:
    """Answers as rows × fields, with the item, the criterion and the expert of each."""

    table: Table
    readings: Sequence[Reading]
    items: Key
    criteria: Key
    experts: Key | None
    is_long: bool

    def place(self, row: int, field: int) -> str:
        item, criterion = self.items.at(row, field), self.criteria.at(row, field)
        return f"{self.table.place(row)} (item {item!r}, criterion {criterion!r})"


def assemble(
    found: Interpreted, options: Options
) -> tuple[Floats | KnownCells, Family, list[Message], dict[str, Judged]]:
    """Return the checked cells, their family, notes, and for a ranking each expert's answers."""
    grid = _grid(found)
    if not _is_sparse(grid):
        check_cell_count(len(grid.items.names), len(grid.criteria.names), grid.table.origin.name)
    family = grid.readings[0].family
    answers, rounded = _answers(grid, family)
    judged = _judged(answers, grid) if options.purpose == "rank" else {}
    cells, family, notes = _by_cell(answers, family, grid, options)
    if options.operator and options.purpose == "cluster" and not notes:
        notes = [Message(f"No cell has several rows, so {option('operator')} joined nothing.")]
    return cells, family, [*rounded, *notes, *_lone_criterion_notes(cells, grid)], judged


def _judged(answers: Floats, grid: _Grid) -> dict[str, Judged]:
    if grid.experts is None:
        return {}
    known = ~np.isnan(answers[..., 0])
    items, criteria, experts = (
        np.broadcast_to(key.codes, known.shape)[known]
        for key in (grid.items, grid.criteria, grid.experts)
    )
    cells, order = answers[known], np.argsort(criteria, kind="stable")
    runs = np.split(order, np.searchsorted(criteria[order], range(1, len(grid.criteria.names))))
    return {
        name: Judged(items[run], experts[run], cells[run])
        for name, run in zip(grid.criteria.names, runs, strict=True)
    }


def _grid(found: Interpreted) -> _Grid:
    layout = found.layout
    table, items, experts = layout.table, layout.items, layout.experts
    if found.fields:
        return _Grid(table, found.fields, items, layout.criteria, experts, layout.is_long)
    names = [name for question in found.questions for name in question.criteria]
    readings = [reading for each in found.criteria for reading in each.readings]
    parts = [each.tally.rows for each in found.criteria for _ in each.readings]
    if not (own_rows := [rows for rows in parts if rows is not None]):
        return _Grid(table, readings, items, Key.across(names), experts, is_long=False)
    rows = np.concatenate(own_rows)
    cells = np.concatenate([reading.cells(slice(None)) for reading in readings])
    return _Grid(
        replace(table.holding(pl.Series(rows)), rows=table.rows[rows]),
        [replace(readings[0], cells=cells.__getitem__)],
        items.of_rows(rows),
        Key(tuple(names), np.arange(len(names)).repeat([*map(len, own_rows)])[:, None]),
        experts and experts.of_rows(rows),
        is_long=True,
    )


def _is_sparse(grid: _Grid) -> bool:
    cells = len(grid.items.names) * len(grid.criteria.names)
    answers = len(grid.table) * len(grid.readings)
    return grid.is_long and cells > _BLOCK_CELLS and answers < _SPARSE * cells


def _answers(grid: _Grid, family: Family) -> tuple[Floats, tuple[Message, ...]]:
    """Return rows × fields × parts, filled and checked block by block, and any note on rounding."""
    parts = len(family.parts)
    answers = np.empty((len(grid.table), len(grid.readings), parts))
    # NumPy copies a cell much faster as one record than as two or three numbers.
    record = np.dtype((np.void, parts * answers.itemsize))
    needs_check = any(reading.needs_check for reading in grid.readings)

    def fill(start: int, stop: int) -> bool:
        block = answers[start:stop]
        for index, reading in enumerate(grid.readings):
            block.view(record)[:, index] = reading.cells(slice(start, stop)).view(record)
        return not needs_check or _made_valid(block, family)

    if all(run_chunks(fill, len(answers), max(_BLOCK_CELLS // answers.shape[1], _FEWEST_ROWS))):
        return answers, ()
    # A refusal names the first fault, and a family that would hold the whole table.
    return admitted(answers, family, grid.place)


def _made_valid(block: Floats, family: Family) -> bool:
    """Tell whether cells lie in their family, and if so clip those that miss it by a few bits."""
    try:
        check_cells(block, family, lambda *_: "")
    except InputError:
        return False
    if not 0 <= block.min() <= block.max() <= 1:
        block.clip(0, family.tops, out=block)
    # Adding zero turns -0.0 into 0.0, so that equal cells have equal bytes.
    block += 0.0
    return True


def _by_cell(
    answers: Floats, family: Family, grid: _Grid, options: Options
) -> tuple[Floats | KnownCells, Family, list[Message]]:
    shape = len(grid.items.names), len(grid.criteria.names)
    is_circular = options.family is not None and options.family.circular
    with_radius = is_circular and not family.circular and not options.is_list
    is_plain_wide = not grid.is_long and grid.experts is None
    if is_plain_wide and answers.shape[:2] == shape and not with_radius:
        return answers, family, []
    places = np.broadcast_to(grid.items.codes * shape[1] + grid.criteria.codes, answers.shape[:2])
    places, answers = places.ravel(), answers.reshape(-1, answers.shape[2])
    is_ordered = bool((places[1:] > places[:-1]).all())
    is_panel = not is_ordered and bool((np.diff(np.sort(places)) == 0).any())
    if with_radius and not is_panel:
        raise InputError(
            f"{grid.table.title} has no radii, nor several judgements of a cell to make them "
            f"from. Add a column called radius, or leave 'circular' out of {option('family')}."
        )
    notes: list[Message] = []
    if is_panel or options.expert_weights is not None:
        places, answers, notes = _joined(answers, places, family, with_radius, grid, options)
    family = replace(family, circular=family.circular or with_radius)
    if _is_sparse(grid):
        return KnownCells.at(places // shape[1], places % shape[1], answers, shape), family, notes
    cells = answers
    if len(places) < shape[0] * shape[1] or not (is_ordered or is_panel):
        cells = np.full((shape[0] * shape[1], answers.shape[1]), np.nan)
        cells[places] = answers
    return cells.reshape(*shape, -1), family, notes


def _joined(
    answers: Floats,
    places: Indices,
    family: Family,
    with_radius: bool,
    grid: _Grid,
    options: Options,
) -> tuple[Indices, Floats, list[Message]]:
    """Join the answers to each cell, as the experts' weights and the operator say."""
    shares, operator = panel.expert_shares(grid.experts, options), options.operator
    weights = 1.0 - np.isnan(answers[:, 0])
    if grid.experts is not None:
        experts = np.repeat(grid.experts.codes[:, 0], len(grid.readings))
        weights = voices(places, experts, weights, np.array([*shares.values()]))
    answers, places, weights = answers[weights > 0], places[weights > 0], weights[weights > 0]
    how = panel.how_joined(shares, operator)
    notes = panel.panel_notes(places, grid.items, grid.criteria, how)
    places, cells = joined(answers, places, weights, family, operator, with_radius)

    def place(at: int, _: int) -> str:
        item, criterion = divmod(places[at], len(grid.criteria.names))
        return f"Item {grid.items.names[item]!r}, criterion {grid.criteria.names[criterion]!r}"

    if operator:
        check_generated(cells[:, None], family, place, operator)
    return places, cells, notes


def _lone_criterion_notes(cells: Floats | KnownCells, grid: _Grid) -> list[Message]:
    """In a long table that is otherwise full, a criterion with one answer may be a slip."""
    if isinstance(cells, KnownCells):
        return []
    if not grid.is_long or len(cells) < 3 or cells[..., 0].size == len(grid.table):
        return []
    counts = (~np.isnan(cells[..., 0])).sum(axis=0)
    if not (counts == 1).any() or np.median(counts) < len(cells) - 1:
        return []
    lone = listed(compress(grid.criteria.names, counts == 1))
    return [Message(f"Only one item has an answer on {lone}. Check the spelling.")]
