"""The record of a reading: each column's role, what describes the items, and their raw numbers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

import numpy as np
import polars as pl

from penumbral.arrays import Floats, Indices
from penumbral.errors import InputError, option
from penumbral.origin import Background, ColumnUse, Kind, Origin, Role
from penumbral.sets.sparse import KnownCells
from penumbral.tables.judgements import topics
from penumbral.tables.judgements.arrangement import (
    BOOKKEEPING,
    COMPARED,
    IGNORED,
    ITEM_WEIGHTS,
    REMARKS,
    VALUE,
)
from penumbral.tables.judgements.choices import as_one_question, with_ticks_gathered
from penumbral.tables.judgements.forms import Form
from penumbral.tables.judgements.interpret import Interpreted
from penumbral.tables.judgements.layout import Layout
from penumbral.tables.judgements.options import Options
from penumbral.tables.judgements.profiles import Profile, profiles_of
from penumbral.tables.judgements.question_cells import has_words, numbers_of, options_of
from penumbral.tables.judgements.questions import as_choice, as_measurement
from penumbral.tables.judgements.roles import take_as_others
from penumbral.tables.judgements.tally import Tally
from penumbral.tables.numbers import read_numbers

_MOST_CODES = 7
"""A column of numbers with no more different ones than this, each recurring, holds categories."""
_MOST_COMPARED = 1_000
"""More different cells than this are no options to count groups against."""
_NO_BACKGROUND = (Kind.EMPTY, Kind.DEGREES, Kind.TEXT, Kind.BOOKKEEPING)
_KINDS = {BOOKKEEPING: Kind.BOOKKEEPING, REMARKS: Kind.TEXT, ITEM_WEIGHTS: Kind.BOOKKEEPING}


@dataclass
class _Uses:
    """The use of each column, and of each criterion of a long table that does not count."""

    by_column: dict[str, ColumnUse] = field(default_factory=dict)
    by_criterion: list[ColumnUse] = field(default_factory=list)

    def add(
        self, tally: Tally, read_as: str, role: Role, kind: Kind | None, text: str = ""
    ) -> None:
        text = text or tally.text
        use = ColumnUse(tally.name, read_as, role, kind, None if text == tally.name else text)
        if tally.whole is None:
            for name, own in (tally.ticked or {tally.column: ""}).items():
                self.by_column[name] = replace(
                    use, name=name, text=f"{text}: {own}" if own else use.text
                )
        elif role is not Role.CRITERION:
            self.by_criterion.append(use)
        elif (whole := self.by_column.get(tally.column)) is None:
            self.by_column[tally.column] = ColumnUse(tally.column, read_as, role, kind)
        elif read_as not in whole.read_as:
            self.by_column[tally.column] = replace(whole, read_as=f"{whole.read_as}; {read_as}")


def record_of(
    layout: Layout, found: Interpreted, cells: Floats | KnownCells, options: Options
) -> Origin:
    """Return all that is known of how ``layout``'s table became these cells."""
    uses = _Uses()
    for each in found.criteria:
        question = each.question
        uses.add(each.tally, each.readings[0].read_as, Role.CRITERION, question.kind, question.text)
    for tally in found.ignored:
        uses.add(tally, IGNORED, Role.UNUSED, None)
    background = tuple(_background(layout, found, options, uses))
    columns = tuple(_column_uses(layout, found, uses))
    aside = {
        use.name: values
        for use in columns
        if use.role not in (Role.CRITERION, Role.NAMES) and not layout.arrangement.items_across
        if (values := _text_by_item(layout, use.name)) is not None
    }
    return replace(
        layout.table.origin,
        columns=(*columns, *uses.by_criterion),
        questions=tuple(found.questions),
        background=background,
        aside=aside,
        item_weights=_item_weights(layout, options),
        measured=dict(_measured(found, cells, options)),
    )


def _column_uses(layout: Layout, found: Interpreted, uses: _Uses) -> Iterator[ColumnUse]:
    table, shape = layout.table, layout.arrangement
    given: dict[str | None, tuple[str, Role, Kind | None]] = {
        name: (f"{noun} names", Role.NAMES, Kind.NAMES)
        for name, noun in (
            (shape.item, "item"),
            (shape.criterion, "criterion"),
            (shape.expert, "expert"),
        )
    }
    for name, reason in shape.set_aside.items():
        role = Role.ITEM_WEIGHTS if reason == ITEM_WEIGHTS else Role.UNUSED
        given[name] = reason, role, _KINDS.get(reason)
    for parts, reading in zip(shape.fields.values(), found.fields, strict=False):
        for part, name in parts.items():
            is_part = reading.read_as == "degrees" and part != VALUE
            given[name] = (
                part.replace("_", " ") if is_part else reading.read_as,
                Role.CRITERION,
                Kind.DEGREES,
            )
    if shape.items_across and found.criteria:
        melted = uses.by_column[found.criteria[0].tally.column]
        given |= dict.fromkeys(shape.fields, (melted.read_as, Role.CRITERION, melted.kind))
    for name in table.names:
        text = table.label(name)
        other = ColumnUse(name, *given.get(name, ("not used", Role.UNUSED, None)))
        yield uses.by_column.get(name, replace(other, text=None if text == name else text))


def _background(
    layout: Layout, found: Interpreted, options: Options, uses: _Uses
) -> Iterator[Background]:
    """Yield the questions that describe the items, and enter the use of all that do not count."""
    shape = layout.arrangement

    def profiles(names: Sequence[str]) -> list[Profile]:
        tallies = [Tally(layout.forms, name, name) for name in names]
        return profiles_of(with_ticks_gathered(tallies), options)

    compared = profiles([name for name, why in shape.set_aside.items() if why == COMPARED])
    beside = profiles(shape.free if shape.fields else [])
    take_as_others(beside, options)
    for profile in [*compared, *_with_boxes_gathered(found.others, options), *beside]:
        tally, kind, is_compared = profile.tally, profile.kind, profile in compared
        if not is_compared and (kind in _NO_BACKGROUND or profile.is_spare):
            uses.add(tally, "left out" if profile.is_spare else kind.value, Role.UNUSED, kind)
        elif described := _described(profile, found.layout if tally.whole else layout, is_compared):
            read_as = COMPARED if is_compared else described.kind.value
            uses.add(tally, read_as, Role.BACKGROUND, described.kind)
            yield described
        elif is_compared:
            uses.add(tally, COMPARED, Role.BACKGROUND, kind)
        else:
            why = "the same for all" if len(tally.sample) == 1 else "several values an item"
            uses.add(tally, why, Role.UNUSED, kind)


def _with_boxes_gathered(others: Sequence[Profile], options: Options) -> Iterator[Profile]:
    """Yes or no to several parts of one question is a multiple choice."""

    def box_of(profile: Profile) -> str:
        is_box = profile.kind is Kind.VOTE and len(profile.answers) <= 2 and not profile.tally.whole
        return profile.stem if is_box else ""

    for stem, members in groupby(others, box_of):
        run = list(members)
        if stem and len(run) > 1:
            run = profiles_of([as_one_question([profile.tally for profile in run])], options)
        yield from run


def _described(profile: Profile, layout: Layout, is_compared: bool) -> Background | None:
    tally = profile.tally
    rows = _row_of_each_item(layout, tally)
    is_constant = len(tally.sample) == 1 and not tally.cells.has_nulls() and len(tally.seen) == 1
    if rows is None or is_constant:
        return None
    if _is_amount(profile, is_compared):
        question = as_measurement(profile)
        values = np.append(numbers_of(tally, question, is_strict=False).by_row(), np.nan)[rows]
    elif len(tally.seen) > _MOST_COMPARED and profile.kind is not Kind.CHOICES:
        return None
    else:
        question = as_choice(profile)
        marks = options_of(tally, question)
        codes = np.append(tally.spelled[1], -1)[rows]
        if question.kind is Kind.CHOICES:
            values = marks.values[codes]
        else:
            values = ((marks.values == 1) @ np.arange(1, len(question.answers) + 1) - 1)[codes]
    return Background(
        name=tally.name,
        text=tally.text,
        kind=question.kind,
        answers=question.answers,
        values=values,
    )


def _is_amount(profile: Profile, is_compared: bool) -> bool:
    """Whether a column's numbers say how much, and not which."""
    tally = profile.tally
    is_class = profile.is_named(topics.names_class) and all(map(str.isalnum, tally.sample))
    if is_class or profile.is_labelled or not profile.in_numbers:
        return False
    if profile.kind is not Kind.MEASUREMENT and not topics.asks_amount(tally.text):
        return False
    if not tally.is_few or len(tally.seen) > _MOST_CODES:
        return True
    return 2 * len(tally.seen) > profile.count and not is_compared


def _row_of_each_item(layout: Layout, tally: Tally) -> Indices | None:
    """Return each item's row with a value, or one past the last; ``None`` if values differ."""
    items, column = layout.items.codes[:, 0], tally.cells
    if tally.rows is not None:
        items = items[tally.rows]
    elif len(items) != len(column):
        return None
    elif len(items) == len(layout.items.names):
        return items
    rows = column.is_not_null().arg_true().to_numpy()
    chosen = np.full(len(layout.items.names), len(column))
    chosen[items[rows]] = rows
    values = column.extend_constant(None, 1).gather(chosen[items])
    return chosen if (values == column).all() else None


def _text_by_item(layout: Layout, name: str) -> pl.Series | None:
    table = layout.table
    rows = _row_of_each_item(layout, Tally(layout.forms, name, name))
    if rows is None:
        return None
    cells = table.text(name)
    if labels := table.value_labels.get(name):
        cells = cells.replace({f"{code:.15g}": label for code, label in labels.items()})
    is_plain = len(rows) == len(table) == len(layout.items.names)
    return cells if is_plain else cells.extend_constant(None, 1).gather(rows)


def _item_weights(layout: Layout, options: Options) -> Floats | None:
    if options.item_weights is None:
        return None
    table = layout.table
    name = table.find(options.item_weights, "item_weights")
    numbers = read_numbers(table, name)
    rows = _row_of_each_item(layout, Tally(layout.forms, name, name))
    for row in np.flatnonzero(numbers < 0)[:1]:
        raise InputError(
            f"{table.place(row, name)}: {numbers[row]:g} is no weight. Give 0 or more."
        )
    if rows is None or not (numbers > 0).any():
        raise InputError(
            f"{option('item_weights', name)} needs a column with one number for each item of "
            f"{table.title}, not all of them 0."
        )
    return np.append(numbers, np.nan)[rows]


def _measured(
    found: Interpreted, cells: Floats | KnownCells, options: Options
) -> Iterator[tuple[str, Floats]]:
    """Yield the plain numbers behind criteria. A panel's are the means that its cells stand for."""
    items, at = found.layout.items, 0
    for each in found.criteria:
        question, ends, rows = each.question, each.question.ends, each.tally.rows
        is_plain = question.kind is Kind.MEASUREMENT or (
            options.purpose != "cluster" and not has_words(question)
        )
        if ends and each.numbers and is_plain and each.tally.form is not Form.WORDS:
            numbers = each.numbers.by_row()
            if rows is not None or len(numbers) != len(cells):
                own = items.codes[:, 0] if rows is None else items.codes[rows, 0]
                scattered = np.full(len(cells), np.nan)
                scattered[own] = numbers
                numbers = scattered
                if np.bincount(own).max() > 1:
                    one = np.array([at])
                    means = (
                        cells.on(one).dense() if isinstance(cells, KnownCells) else cells[:, one]
                    )
                    numbers = ends[0] + means[:, 0, 0] * (ends[1] - ends[0])
            yield question.text, numbers
        at += len(question.criteria)
