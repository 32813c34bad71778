"""One table as an array with its record: by its own content, or as another table was read."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.origin import Kind, Question, Role, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.names import positions
from penumbral.sets.sparse import KnownCells, Sets, SparseSets, dense, sets_holding
from penumbral.tables.judgements.asked import counterparts
from penumbral.tables.judgements.assemble import assemble
from penumbral.tables.judgements.criteria import unmatched
from penumbral.tables.judgements.forms import term_key
from penumbral.tables.judgements.interpret import interpret
from penumbral.tables.judgements.layout import find_layout
from penumbral.tables.judgements.margins import Margins, without_margins
from penumbral.tables.judgements.options import Options
from penumbral.tables.judgements.panel import expert_shares
from penumbral.tables.judgements.questions import with_criteria_named
from penumbral.tables.judgements.record import record_of
from penumbral.tables.table import Table

Value = TypeVar("Value")

_BLOCK_ROWS = 4_096
"""Cells are moved so many rows at a time."""


def sets_of(
    table: Table,
    options: Options,
    terms: FuzzyArray | None = None,
    known: Sequence[Question] = (),
    is_bare: bool = False,
) -> Sets:
    """Return all of a table's items, on its own criteria or on those that it has of ``known``.

    In a bare table, as an array of numbers is, every column is a criterion.
    """
    table, margins = without_margins(table, options)
    words = frozenset(map(term_key, terms.items if terms else ()))
    columns = tuple(name for question in known for name in question.columns or [question.name])
    layout = find_layout(table, replace(options, use=columns or options.use), words, is_bare)
    if is_bare and not options.use and not known:
        options = replace(options, use=tuple(layout.arrangement.free))
    found = interpret(layout, options, terms, known)
    cells, family, notes, judged = assemble(found, options)
    origin = record_of(layout, found, cells, options)
    shape = layout.arrangement
    has_degrees = all(question.kind is Kind.DEGREES for question in found.questions)
    stated = family if has_degrees else options.family
    layout_options = {
        "id_col": shape.item,
        "criterion_col": shape.criterion,
        "value_col": None if shape.items_across else shape.fields.get("", {}).get("value"),
        "expert_col": shape.expert,
        "family": stated and stated.name,
        "q": stated.q if stated else options.q,
    }
    origin = replace(
        origin,
        layout={name: value for name, value in layout_options.items() if value is not None},
        experts=expert_shares(layout.experts, options),
        judged=judged,
        operator=options.operator,
        notes=(*origin.notes, *notes, *found.notes),
    )
    criteria = tuple(name for question in found.questions for name in question.criteria)
    sets = sets_holding(cells, family, layout.items.names, criteria, origin)
    if found.fields and known:
        matched = counterparts([(name, name) for name in criteria], known)
        if not matched:
            raise unmatched(layout, known, criteria)
        sets = with_questions(sets, [*matched.values()], list(matched))
    elif found.fields:
        sets = _chosen(sets, options, table)
    return _with_margins(sets, margins)


def _chosen(sets: Sets, options: Options, table: Table) -> Sets:
    """Among criteria of degrees, keep those that the options leave."""
    spare = [name for name in options.ignore if not table.has(name)]
    used = positions(sets.criteria, options.use or sets.criteria, option("use"), "criteria")
    kept = sorted({*used} - {*positions(sets.criteria, spare, option("ignore"), "criteria")})
    if not kept:
        raise InputError(f"{option('ignore')} leaves no criterion of {table.title}.")
    return with_questions(sets, [sets.origin.questions[at] for at in kept], kept)


def _with_margins(sets: Sets, margins: Margins) -> Sets:
    texts = {question.name: question.text for question in sets.origin.questions}
    origin = replace(
        sets.origin,
        directions={texts[n]: sign for n, sign in margins.directions.items() if n in texts},
        weights={texts[name]: weight for name, weight in margins.weights.items() if name in texts},
        columns=(*sets.origin.columns, *margins.columns),
    )
    return replace(sets, origin=origin)


def with_questions(sets: Sets, questions: Sequence[Question], places: list[int]) -> Sets:
    """Return the array with these questions, whose criteria stood at ``places``; −1 for none."""
    cells = sets.cells
    if places == list(range(cells.shape[1])):
        pass
    elif isinstance(cells, KnownCells):
        cells = cells.on(np.array(places))
    else:
        cells = cells.take(places, axis=1)
        cells[:, np.less(places, 0)] = np.nan
    criteria = tuple(name for question in questions for name in question.criteria)
    renamed = {
        sets.criteria[at]: name for at, name in zip(places, criteria, strict=True) if at >= 0
    }

    def moved(by_criterion: Mapping[str, Value]) -> dict[str, Value]:
        return {renamed[name]: value for name, value in by_criterion.items() if name in renamed}

    origin = sets.origin
    origin = replace(
        origin,
        questions=tuple(questions),
        columns=tuple(
            replace(use, text=renamed[use.text or use.name])
            if use.role is Role.CRITERION
            and renamed.get(use.text or use.name, use.name) != use.name
            else use
            for use in origin.columns
        ),
        measured=moved(origin.measured),
        judged=moved(origin.judged),
        directions=moved(origin.directions),
        weights=moved(origin.weights),
    )
    return sets_holding(cells, sets.family, sets.items, criteria, origin)


def with_labels(sets: Sets, texts: Mapping[str, str]) -> Sets:
    questions = with_criteria_named(sets.origin.questions, texts)
    sets = with_questions(sets, questions, list(range(len(sets.criteria))))
    if lacking := [question.name for question in questions if question.name not in texts]:
        return noting(sets, f"{option('labels')} has no text for {listed(lacking)}.")
    return sets


def conformed(sets: Sets, questions: Sequence[Question]) -> Sets:
    """Return the array with just these questions, in their order. Absent ones are not known."""
    places = {name: at for at, name in enumerate(sets.criteria)}
    own = {question.text: question for question in sets.origin.questions}
    absent = [question.name for question in questions if question.text not in own]
    wanted = [places.get(name, -1) for question in questions for name in question.criteria]
    sets = with_questions(sets, [own.get(q.text, q) for q in questions], wanted)
    title = sets.origin.name or "The data frame"
    return noting(sets, f"{title} lacks {listed(absent)}: not known.") if absent else sets


def without_blank_criteria(sets: Sets) -> Sets:
    """Only degrees can be blank by now. Other questions without answers never were criteria."""
    origin = sets.origin
    if len(origin.questions) == len(sets.criteria) and origin.questions[0].kind is Kind.DEGREES:
        answered = np.asarray(dense(sets).known.any(axis=0))
        if not answered.any():
            title = origin.name or "The data frame"
            raise InputError(f"{title} has no answers: every cell is blank or unknown.")
        blank = list(compress(sets.criteria, ~answered))
        kept = list(compress(origin.questions, answered))
        sets = with_questions(sets, kept, np.flatnonzero(answered).tolist())
        if not answered.all():
            return noting(sets, f"Left out, since no item has an answer there: {listed(blank)}.")
    return sets


def noting(sets: Sets, note: str) -> Sets:
    return replace(sets, origin=replace(sets.origin, notes=(*sets.origin.notes, Message(note))))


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
