"""Read a table as its plan says, and record how. Nothing here decides anything."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.errors import InputError, Message, listed, option
from penumbral.origin import Background, ColumnUse, Kind, Question, Role
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import MEMBERSHIP, PAIR, TRIPLE, Family
from penumbral.sets.sparse import KnownCells, Sets, sets_holding
from penumbral.tables.judgements.assemble import Grid, assemble, expert_shares
from penumbral.tables.judgements.cells import (
    Reading,
    RowNumbers,
    Spellings,
    cells_of,
    described,
    has_words,
    numbers_of,
    options_of,
    read_terms,
    stated_family,
)
from penumbral.tables.judgements.degrees import read_counts, read_degrees
from penumbral.tables.judgements.facts import Facts, Form
from penumbral.tables.judgements.headings import FOR
from penumbral.tables.judgements.plan import CHOICES, VALUE, Plan, Settings
from penumbral.tables.judgements.sheet import Sheet
from penumbral.tables.judgements.tuples import read_tuples
from penumbral.tables.numbers import read_numbers
from penumbral.tables.table import each_column

_Readings = Mapping[Facts, Sequence[Reading]]
"""For each question, a reading for each of its criteria. Those like all others cover all rows."""
_Numbers = Mapping[Facts, tuple[Question, RowNumbers]]


def apply(plan: Plan, sheet: Sheet, settings: Settings, terms: FuzzyArray | None) -> Sets:
    """Return all of the table's items on the plan's criteria, with the record of the reading."""
    questions = tuple(question for _, question in plan.criteria)
    asked = {facts: question for facts, question in plan.criteria if facts is not None}
    readings, numbers = _read(asked, {question.kind for question in questions}, settings, terms)
    grid = _grid(plan, sheet, readings)
    cells, family, notes, judged = assemble(grid, settings)
    layout, margins = sheet.layout, sheet.margins
    texts = {facts.name: question.text for facts, question in asked.items()}
    columns = _uses(plan, sheet, readings)
    stated = family if all(q.kind is Kind.DEGREES for q in questions) else settings.family
    options = {
        "id_col": layout.item,
        "criterion_col": layout.criterion,
        "value_col": layout.fields.get("", {}).get(VALUE),
        "expert_col": layout.expert,
        "family": stated and stated.name,
        "q": stated.q if stated else settings.q,
    }
    origin = replace(
        sheet.table.origin,
        columns=(*columns, *margins.columns),
        questions=questions,
        background=tuple(_background(plan, sheet)),
        aside=dict(_aside(columns, sheet)),
        item_weights=_item_weights(sheet),
        measured=dict(_measured(numbers, grid, cells, sheet, settings)),
        directions={texts[n]: sign for n, sign in margins.directions.items() if n in texts},
        weights=margins.weights_of(texts),
        decimal_marks={
            f.column: f.parsed.mark for f, (_, own) in numbers.items() if own.codes is None
        },
        experts=expert_shares(sheet.experts, settings),
        judged=judged,
        operator=settings.operator,
        layout={name: value for name, value in options.items() if value is not None},
        notes=(*sheet.table.origin.notes, *notes, *plan.notes, *_beyond_scale_notes(numbers)),
    )
    return sets_holding(cells, family, sheet.items.names, grid.criteria, origin)


def _read(
    asked: Mapping[Facts, Question], kinds: set[Kind], settings: Settings, terms: FuzzyArray | None
) -> tuple[_Readings, _Numbers]:
    """Read each question. Of those whose degrees are not written out, keep the numbers."""
    read_with = {facts: (facts.is_like_all and facts.whole) or facts for facts in asked}
    own = {whole: asked[facts] for facts, whole in read_with.items()}
    written = [facts for facts, question in own.items() if _is_written(facts, question)]
    readings = {facts: [each] for facts, each in _degrees(written, settings, terms).items()}
    numbers = {}
    if plain := [facts for facts in own if facts not in readings]:
        family = _family([each for [each] in readings.values()], plain, kinds, settings)
        found = each_column(
            lambda f: (options_of if own[f].kind in CHOICES else numbers_of)(f, own[f]), plain
        )
        numbers = {facts: (own[facts], each) for facts, each in zip(plain, found, strict=True)}
    for facts, (question, each) in numbers.items():
        how = family, described(question), question.kind is Kind.DEGREES
        readings[facts] = [Reading(cells, *how) for cells in cells_of(each, question, family)]
    return {facts: readings[whole] for facts, whole in read_with.items()}, numbers


def _is_written(facts: Facts, question: Question) -> bool:
    if facts.degrees or facts.whole is not None or question.kind in CHOICES:
        return bool(facts.degrees)
    is_worded = facts.form is Form.WORDS and question.kind is Kind.DEGREES
    return is_worded or facts.form in (Form.TUPLES, Form.TERMS)


def _degrees(
    columns: Sequence[Facts], settings: Settings, terms: FuzzyArray | None
) -> dict[Facts, Reading]:
    """Read degrees as they are written: in columns of parts, as terms or as tuples."""
    found = {
        facts: (read_counts if FOR in parts else read_degrees)(facts.table, parts, settings)
        for facts in columns
        if (parts := facts.degrees) and VALUE not in parts
    }
    worded = [facts for facts in columns if facts not in found and facts.form is not Form.TUPLES]
    if terms is not None and worded:
        found.update(zip(worded, read_terms(Spellings(worded), terms), strict=True))
    if tuples := [facts for facts in columns if facts not in found]:
        found.update(zip(tuples, read_tuples(Spellings(tuples), settings), strict=True))
    for facts in (facts for facts in columns if found[facts].family != found[columns[0]].family):
        own, first = (listed(f.degrees.values() or [f.name]) for f in (facts, columns[0]))
        raise InputError(
            f"{facts.table.title}: the columns {own} do not have the same parts as {first}. Give "
            "every criterion the same parts."
        )
    return found


def _family(
    degrees: Sequence[Reading], plain: Sequence[Facts], kinds: set[Kind], settings: Settings
) -> Family:
    """Votes need an abstinence. Beside degrees, other answers take those degrees' family."""
    title, stated = plain[0].table.title, settings.family
    names = [facts.name for facts in plain if facts.form is not Form.EMPTY]
    for reading in degrees:
        if names and len(reading.family.parts) > len(reading.family.degrees):
            raise InputError(
                f"{title}: {listed(names)} cannot be judged beside {reading.family} degrees. Write "
                f"them as such degrees, or leave them out with {settings.ignoring(names)}."
            )
        return reading.family
    if stated and Kind.DEGREES in kinds and (len(kinds) == 1 or stated.degrees == (MEMBERSHIP,)):
        found = Family(stated.degrees) if names else stated
        return stated_family(found, settings, f"{title} holds plain numbers")
    if Kind.VOTE in kinds:
        return stated_family(Family(TRIPLE), settings, f"{title} holds votes")
    held = " and ".join(sorted(f"{kind.value}s" for kind in kinds - {Kind.DEGREES}))
    return stated_family(Family(PAIR), settings, f"{title} holds {held}")


def _grid(plan: Plan, sheet: Sheet, readings: _Readings) -> Grid:
    """Give each reading its place among the criteria. One that the table lacks has no reading."""
    names: list[str] = []
    placed: list[tuple[int, Facts, Reading]] = []
    for facts, question in plan.criteria:
        if facts is not None:
            placed += [(at, facts, own) for at, own in enumerate(readings[facts], len(names))]
        names += question.criteria
    places, asked, found = zip(*placed, strict=True)
    if sheet.criteria is None:
        return Grid(sheet, tuple(names), found, np.array([places]))
    rows = np.concatenate([facts.rows for facts in asked])
    codes = np.repeat(places, [*map(len, asked)])
    if not asked[0].is_like_all:
        cells = np.concatenate([reading.cells(slice(None)) for reading in found])
    elif len(rows) < len(sheet.table):
        cells = found[0].cells(slice(None))[rows]
    else:
        in_order = np.empty_like(codes)
        in_order[rows] = codes
        return Grid(sheet, tuple(names), found[:1], in_order[:, None])
    reading = replace(max(found, key=lambda each: each.needs_check), cells=cells.__getitem__)
    return Grid(sheet, tuple(names), [reading], codes[:, None], rows)


def _uses(plan: Plan, sheet: Sheet, readings: _Readings) -> list[ColumnUse]:
    """Return each column's use, and that of each criterion of a long table that does not count."""
    layout, hows = sheet.layout, {facts: own[0].read_as for facts, own in readings.items() if own}
    found = {
        n: ColumnUse(n, "not used", Role.UNUSED, because="items stand across") for n in layout.names
    }
    others = []
    for column in (*layout.settled, *plan.columns):
        facts = column.facts
        if facts is None and column.question:
            continue
        name = column.name if facts is None else facts.name
        text = column.question.text if column.question else sheet.table.label(name)
        how = (facts and hows.get(facts)) or column.read_as or str(column.kind)
        use = ColumnUse(
            name, how, column.role, column.kind, None if text == name else text, column.because
        )
        if facts is None:
            found[name] = use
        elif facts.whole is None:
            found |= _by_part(use, facts.degrees)
            found |= {
                n: replace(use, name=n, text=f"{text}: {own}") for n, own in facts.ticked.items()
            }
            found |= {} if facts.degrees or facts.ticked else {name: use}
        elif column.role is not Role.CRITERION:
            others.append(use)
        elif facts is next(iter(readings)):
            for parts in layout.fields.values():
                found |= _by_part(
                    replace(use, read_as="; ".join(dict.fromkeys(hows.values()))), parts
                )
    return [*found.values(), *others]


def _by_part(use: ColumnUse, parts: Mapping[str, str]) -> dict[str, ColumnUse]:
    hows = {p: p.replace("_", " ") if use.read_as == "degrees" else use.read_as for p in parts}
    return {n: replace(use, name=n, read_as=hows[part], text=None) for part, n in parts.items()}


def _background(plan: Plan, sheet: Sheet) -> Iterator[Background]:
    """Yield the questions that describe the items. Those that are compared come first."""
    for column in sorted(plan.columns, key=lambda column: not column.read_as):
        facts, question = column.facts, column.question
        if column.role is not Role.BACKGROUND or facts is None or question is None:
            continue
        rows = sheet.row_of_each_item(facts)
        if question.kind is Kind.MEASUREMENT:
            values = np.append(numbers_of(facts, question, is_strict=False).by_row(), np.nan)[rows]
        else:
            marks = options_of(facts, question).values
            if question.kind is Kind.CHOICE:
                marks = (marks == 1) @ np.arange(1, len(question.answers) + 1) - 1
            values = marks[np.append(facts.spelled[1], -1)[rows]]
        yield Background(
            name=facts.name,
            text=facts.text,
            kind=question.kind,
            answers=question.answers,
            values=values,
        )


def _aside(columns: Sequence[ColumnUse], sheet: Sheet) -> Iterator[tuple[str, pl.Series]]:
    """Yield as text each column that is no criterion and has one value an item."""
    table = sheet.table
    for use in columns[: len(sheet.layout.names)]:
        if use.role in (Role.CRITERION, Role.NAMES) or use.name not in sheet.columns:
            continue
        if (rows := sheet.row_of_each_item(sheet.columns[use.name])) is None:
            continue
        cells = table.text(use.name)
        if labels := table.value_labels.get(use.name):
            cells = cells.replace({f"{code:.15g}": label for code, label in labels.items()})
        is_plain = len(table) == len(sheet.items.names)
        yield use.name, cells if is_plain else cells.extend_constant(None, 1).gather(rows)


def _item_weights(sheet: Sheet) -> Floats | None:
    for name in (each.name for each in sheet.layout.settled if each.role is Role.ITEM_WEIGHTS):
        table = sheet.table
        rows = sheet.row_of_each_item(sheet.columns[name]) if name in sheet.columns else None
        numbers = np.zeros(1) if rows is None else read_numbers(table, name)
        for row in np.flatnonzero(numbers < 0)[:1]:
            raise InputError(
                f"{table.place(row, name)}: {numbers[row]:g} is no weight. Give 0 or more."
            )
        if not (numbers > 0).any():
            raise InputError(
                f"{option('item_weights', name)} needs a column with one number for each item of "
                f"{table.title}, not all of them 0."
            )
        return np.asarray(np.append(numbers, np.nan)[rows])
    return None


def _measured(
    numbers: _Numbers, grid: Grid, cells: Floats | KnownCells, sheet: Sheet, settings: Settings
) -> Iterator[tuple[str, Floats]]:
    """Yield the plain numbers behind criteria. A panel's are the means that its cells stand for."""
    for facts, (question, own) in numbers.items():
        is_plain = settings.policy.keeps_every_number and not has_words(question)
        if not question.ends or not (is_plain or question.kind is Kind.MEASUREMENT):
            continue
        values, (low, high) = own.by_row(), question.ends
        items = sheet.items.codes if facts.rows is None else sheet.items.codes[facts.rows]
        if facts.rows is None and len(values) == len(cells):
            yield question.text, values
        elif np.bincount(items).max() > 1:
            one = np.array([grid.criteria.index(question.text)])
            means = cells.on(one).dense() if isinstance(cells, KnownCells) else cells[:, one]
            yield question.text, low + means[:, 0, 0] * (high - low)
        else:
            scattered = np.full(len(cells), np.nan)
            scattered[items] = values
            yield question.text, scattered


def _beyond_scale_notes(numbers: _Numbers) -> list[Message]:
    """Name the first number that lies past the ends of its scale, and count the others."""
    first, count = "", 0
    for facts, (question, own) in numbers.items():
        if (ends := question.ends) and ends[0] < ends[1]:
            beyond = (own.values < ends[0]) | (own.values > ends[1])
            if beyond.any():
                rows = np.flatnonzero(RowNumbers(beyond, own.codes).by_row())
                first, count = first or facts.cell(rows[0]), count + len(rows)
    more = f" So {'does' if count == 2 else 'do'} {count - 1:,} more." if count > 1 else ""
    note = f"{first} lies beyond its criterion's usual range, and counts as that range's end.{more}"
    return [Message(note)] if count else []
