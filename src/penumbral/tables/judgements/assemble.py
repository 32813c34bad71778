"""From answers by row to cells by item and criterion, with panels joined, without blank items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.origin import Judged, Skipped
from penumbral.parallel import run_chunks
from penumbral.sets.checks import admitted, check_cells, check_generated
from penumbral.sets.family import Family
from penumbral.sets.operators import Operator
from penumbral.sets.panel import joined, voices
from penumbral.sets.sparse import KnownCells, Sets, SparseSets, sets_holding
from penumbral.sets.weights import scaled_weights
from penumbral.tables.judgements.cells import Reading
from penumbral.tables.judgements.plan import Settings
from penumbral.tables.judgements.sheet import Key, Sheet
from penumbral.tables.source import check_cell_count

_SPARSE = 0.25
"""A large, long table that fills less than this share of its cells is kept without its blanks."""
_BLOCK_CELLS, _BLOCK_ROWS = 100_000, 4_096
"""Answers are filled in by blocks of about so many cells, which fit the processor's cache."""
_NAMED_EXPERTS = 12
"""The most experts whose weights a note lists."""


@dataclass(frozen=True, eq=False)
class Grid:
    """Answers as rows × readings, with the item, the criterion and the expert of each."""

    sheet: Sheet
    criteria: tuple[str, ...]
    readings: Sequence[Reading]
    places: Indices
    """Among the criteria: of shape (rows, 1) in a long table, and (1, readings) in a wide one."""
    rows: Indices | None = None
    """The sheet's rows, unless they are all of them in their order."""

    def codes(self, key: Key) -> Indices:
        return (key.codes if self.rows is None else key.codes[self.rows])[:, None]

    def __len__(self) -> int:
        return len(self.sheet.table if self.rows is None else self.rows)

    def place(self, row: int, field: int) -> str:
        own = row if self.rows is None else self.rows[row]
        item = self.sheet.items.names[self.sheet.items.codes[own]]
        criterion = self.criteria[
            self.places[row, 0] if self.sheet.criteria else self.places[0, field]
        ]
        return f"{self.sheet.table.place(own)} (item {item!r}, criterion {criterion!r})"


def assemble(
    grid: Grid, settings: Settings
) -> tuple[Floats | KnownCells, Family, list[Message], dict[str, Judged]]:
    """Return the checked cells, their family, notes, and for a ranking each expert's answers."""
    sheet, shape = grid.sheet, (len(grid.sheet.items.names), len(grid.criteria))
    size = shape[0] * shape[1]
    is_sparse = bool(sheet.criteria) and size > _BLOCK_CELLS and len(grid) < _SPARSE * size
    if not is_sparse:
        check_cell_count(*shape, sheet.table.origin.name)
    family = grid.readings[0].family
    answers, rounded = _answers(grid, family)
    judged = _judged(answers, grid) if settings.policy.reads_panels else {}
    is_circular = settings.family is not None and settings.family.circular
    with_radius = is_circular and not family.circular and not settings.is_list
    cells: Floats | KnownCells = answers
    notes: list[Message] = []
    if sheet.criteria or sheet.experts or with_radius or answers.shape[:2] != shape:
        places, values, notes = _by_cell(answers, grid, with_radius, settings)
        if is_sparse:
            cells = KnownCells.at(places // shape[1], places % shape[1], values, shape)
        else:
            cells = _filled(places, values, size).reshape(*shape, -1)
    if settings.operator and not settings.policy.keeps_every_number and not notes:
        notes = [Message(f"No cell has several rows, so {option('operator')} joined nothing.")]
    family = replace(family, circular=family.circular or with_radius)
    return cells, family, [*rounded, *notes, *_lone_criterion_notes(cells, grid)], judged


def _answers(grid: Grid, family: Family) -> tuple[Floats, tuple[Message, ...]]:
    """Return rows × readings × parts, filled and checked by blocks, and any note on rounding."""
    parts = len(family.parts)
    answers = np.empty((len(grid), len(grid.readings), parts))
    # NumPy copies a cell much faster as one record than as two or three numbers.
    record = np.dtype((np.void, parts * answers.itemsize))
    needs_check = any(reading.needs_check for reading in grid.readings)

    def fill(start: int, stop: int) -> bool:
        block = answers[start:stop]
        for index, reading in enumerate(grid.readings):
            block.view(record)[:, index] = reading.cells(slice(start, stop)).view(record)
        return not needs_check or _made_valid(block, family)

    if all(run_chunks(fill, len(answers), max(_BLOCK_CELLS // answers.shape[1], _BLOCK_ROWS))):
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


def _judged(answers: Floats, grid: Grid) -> dict[str, Judged]:
    if grid.sheet.experts is None:
        return {}
    known = ~np.isnan(answers[..., 0])
    items, criteria, experts = (
        np.broadcast_to(codes, known.shape)[known]
        for codes in (grid.codes(grid.sheet.items), grid.places, grid.codes(grid.sheet.experts))
    )
    cells, order = answers[known], np.argsort(criteria, kind="stable")
    runs = np.split(order, np.searchsorted(criteria[order], range(1, len(grid.criteria))))
    return {
        name: Judged(items[run], experts[run], cells[run])
        for name, run in zip(grid.criteria, runs, strict=True)
    }


def _by_cell(
    answers: Floats, grid: Grid, with_radius: bool, settings: Settings
) -> tuple[Indices, Floats, list[Message]]:
    """Join the answers to each cell, as the experts' weights and the operator say."""
    sheet, family, operator = grid.sheet, grid.readings[0].family, settings.operator
    places = (grid.codes(sheet.items) * len(grid.criteria) + grid.places).ravel()
    answers = answers.reshape(-1, answers.shape[2])
    is_panel = not _rise(places) and not _rise(np.sort(places))
    if with_radius and not is_panel:
        raise InputError(
            f"{sheet.table.title} has no radii, nor several judgements of a cell to make them "
            f"from. Add a column called radius, or leave 'circular' out of {option('family')}."
        )
    if not is_panel and settings.expert_weights is None:
        return places, answers, []
    shares, weights = expert_shares(sheet.experts, settings), 1.0 - np.isnan(answers[:, 0])
    if sheet.experts is not None:
        experts = np.repeat(grid.codes(sheet.experts), len(grid.readings))
        weights = voices(places, experts, weights, np.array([*shares.values()]))
    answers, places, weights = answers[weights > 0], places[weights > 0], weights[weights > 0]

    def names(place: int) -> tuple[str, str]:
        item, criterion = divmod(int(place), len(grid.criteria))
        return sheet.items.names[item], grid.criteria[criterion]

    distinct, counts = np.unique(places, return_counts=True)
    notes = [
        Message(
            f"{counted(int((counts > 1).sum()), 'cell has', 'cells have')} several rows, such as "
            f"{'{!r} on {!r}'.format(*names(first))}. They were {_how_joined(shares, operator)}."
        )
        for first in distinct[counts > 1][:1]
    ]
    places, cells = joined(answers, places, weights, family, operator, with_radius)
    if operator:
        place = "Item {!r}, criterion {!r}".format
        check_generated(cells[:, None], family, lambda at, _: place(*names(places[at])), operator)
    return places, cells, notes


def _rise(places: Indices) -> bool:
    return bool((places[1:] > places[:-1]).all())


def _filled(places: Indices, values: Floats, size: int) -> Floats:
    if len(places) == size and _rise(places):
        return values
    cells = np.full((size, values.shape[1]), np.nan)
    cells[places] = values
    return cells


def expert_shares(experts: Key | None, settings: Settings) -> dict[str, float]:
    """Return each expert's weight, scaled to sum to 1; 1 for all, where none is given."""
    if experts is None:
        return {}
    shares = scaled_weights(
        settings.expert_weights, experts.names, "expert", "experts", option_name="expert_weights"
    )
    return dict(zip(experts.names, shares.tolist(), strict=True))


def _how_joined(shares: Mapping[str, float], operator: Operator | None) -> str:
    how = f"joined by {option('operator', str(operator))}" if operator else "averaged"
    if len({*shares.values()}) < 2:
        return f"{how} over the experts ({listed(shares)}), equally" if shares else how
    if len(shares) > _NAMED_EXPERTS:
        return f"{how} over {len(shares):,} experts, by their weights"
    weights = ", ".join(f"{name!r} {share:.3g}" for name, share in shares.items())
    return f"{how} over the experts, by their weights ({weights})"


def _lone_criterion_notes(cells: Floats | KnownCells, grid: Grid) -> list[Message]:
    """In a long table that is otherwise full, a criterion with one answer may be a slip."""
    if isinstance(cells, KnownCells) or not grid.sheet.criteria:
        return []
    if len(cells) < 3 or cells[..., 0].size == len(grid):
        return []
    counts = (~np.isnan(cells[..., 0])).sum(axis=0)
    if not (counts == 1).any() or np.median(counts) < len(cells) - 1:
        return []
    lone = listed(compress(grid.criteria, counts == 1))
    return [Message(f"Only one item has an answer on {lone}. Check the spelling.")]


def without_unanswered(sets: Sets, least: int) -> Sets:
    """Skip the items with fewer than ``least`` answers, or without the weight that they need."""
    origin = sets.origin
    counts = _answer_counts(sets)
    kept = counts >= least
    if not kept.any():
        remedy = f"Lower {option('min_answers', least)}." if counts.any() else "Fill some in."
        raise InputError(
            f"No item of {origin.name or 'the data frame'} has {counted(least, 'answer')}: the "
            f"most is {counts.max()}. {remedy}"
        )
    reasons = {
        count: Message(
            f"It has {counted(count, 'answer')}, fewer than {option('min_answers', least)}."
            if count
            else "It has no answers."
        )
        for count in set(counts[~kept].tolist())
    }
    if origin.item_weights is not None:
        kept &= ~np.isnan(origin.item_weights)
    if kept.all():
        return sets
    unweighted = Message(f"It has no weight in {option('item_weights')}.")
    skipped = [
        Skipped(sets.items[at], reasons.get(counts[at], unweighted)) for at in np.flatnonzero(~kept)
    ]
    origin = replace(origin.of_items(np.flatnonzero(kept)), skipped=tuple(skipped))
    items = tuple(compress(sets.items, kept))
    return sets_holding(_moved_up(sets.cells, kept), sets.family, items, sets.criteria, origin)


def _answer_counts(sets: Sets) -> Indices:
    """A choice counts once, by the last of its options."""
    lasts = np.cumsum([len(question.criteria) for question in sets.origin.questions]) - 1
    if isinstance(sets, SparseSets):
        return sets.cells.where(np.isin(sets.cells.columns, lasts)).counts
    known = sets.known[:, lasts] if len(lasts) < len(sets.criteria) else sets.known
    return np.full(len(known), known.shape[1]) if known.all() else known.sum(axis=1)


def _moved_up(cells: Floats | KnownCells, kept: NDArray[np.bool_]) -> Floats | KnownCells:
    """Close the gaps in cells that nobody else holds yet, so that they are not held twice."""
    if isinstance(cells, KnownCells):
        return cells.take(np.flatnonzero(kept))
    cells.flags.writeable = True
    filled = 0
    for start in range(0, len(cells), _BLOCK_ROWS):
        block = cells[start : start + _BLOCK_ROWS][kept[start : start + _BLOCK_ROWS]]
        cells[filled : filled + len(block)] = block
        filled += len(block)
    return cells[:filled]
