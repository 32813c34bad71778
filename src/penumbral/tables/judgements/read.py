"""Read judgements: a table's facts, then a plan that says why, and then its cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from penumbral.errors import InputError, Message, check_choice, listed, option
from penumbral.options.option import takes
from penumbral.origin import Kind, Question, Role
from penumbral.sets.array import FuzzyArray
from penumbral.sets.operators import Operator
from penumbral.sets.sparse import Sets, dense
from penumbral.tables.judgements.apply import apply
from penumbral.tables.judgements.assemble import without_unanswered
from penumbral.tables.judgements.cells import recorded_terms, words_in
from penumbral.tables.judgements.corners import with_fuzzy_numbers
from penumbral.tables.judgements.expert_columns import as_panels, may_be_a_panel
from penumbral.tables.judgements.infer import infer, with_texts
from penumbral.tables.judgements.judge_sheets import with_judges_sheets
from penumbral.tables.judgements.lists import read_labels, read_term_list, texts_of
from penumbral.tables.judgements.options import SetsReading
from penumbral.tables.judgements.plan import (
    POLICIES,
    Plan,
    Settings,
    checked_codes,
    checked_family,
    checked_names,
    checked_scale,
)
from penumbral.tables.judgements.sheet import Sheet, sheet_of
from penumbral.tables.judgements.tuples import checked_parts, family_of_parts
from penumbral.tables.read import read_table
from penumbral.tables.source import Source
from penumbral.tables.table import Table

_KEYS = ("id_col", "criterion_col", "value_col", "expert_col")
"""The options that give a table its layout."""
_LISTS = ("use", "ignore", "background", "categories", "reverse", "compare")
"""The options that name several columns."""


@takes(SetsReading)
def read_sets(source: Source, reading: SetsReading) -> FuzzyArray:
    """Read a table of degrees, votes, ratings, measurements or choices as fuzzy sets.

    Each column gets a role and a kind. The answers that belong together are the criteria;
    background such as a party or an age only describes the items, and bookkeeping is left out.

    Parameters
    ----------
    source
        A path, ``"-"`` for standard input, a pandas or Polars frame, or a 2-D NumPy array. A row
        is an item, or in a long table an answer.

    Returns
    -------
    FuzzyArray
        Items × criteria. Its ``origin`` says how each column was read.

    Examples
    --------
    >>> import polars as pl
    >>> table = {"member": ["Ada", "Bo", "Cy"], "party": ["red", "red", "blue"]}
    >>> sets = read_sets(pl.DataFrame(table | {"budget": ["yes", "abstain", "no"]}))
    >>> sets.criteria, sets.degrees[1, 0].tolist(), sets.origin.background[0].answers
    (('budget',), [0.0, 1.0, 0.0], ('blue', 'red'))
    """
    [table] = _tables([source], reading)

    def for_job(purpose: str | None) -> FuzzyArray:
        return dense(_read([source], [table], replace(reading, purpose=purpose))[0])

    sets = for_job(reading.purpose)
    if reading.purpose is None:
        object.__setattr__(sets, "reread", cache(for_job))
    return sets


@takes(SetsReading)
def read_together(sources: Sequence[Source], reading: SetsReading) -> tuple[FuzzyArray, ...]:
    """Read samples and then patterns, or any tables, with the criteria and scales of the last.

    So no row of an earlier table changes how another of its rows is read.

    Parameters
    ----------
    sources
        The tables, each a ``source`` of ``read_sets``. An option that names a column applies to
        the tables that have it, and ``min_answers`` to the first. ``sheet`` is the first table's,
        or a list with one for each.

    Returns
    -------
    tuple of FuzzyArray
        One for each table, all with the same criteria.

    Examples
    --------
    >>> import polars as pl
    >>> patterns = pl.DataFrame({"name": ["well", "fever"], "temperature": [37.0, 39.5]})
    >>> samples = pl.DataFrame({"name": ["Ada", "Bo"], "temperature": [38.25, 370.0]})
    >>> read_together([samples, patterns])[0].degrees[:, 0, 0].round(2).tolist()
    [0.5, 1.0]
    """
    return tuple(map(dense, _read(sources, _tables(sources, reading), reading)))


def read_known(source: Source, reading: SetsReading) -> Sets:
    """Read as ``read_sets`` does, but leave a long table of mostly blanks without them."""
    return _read([source], _tables([source], reading), reading)[0]


def _sheets(reading: SetsReading) -> list[str | None]:
    sheet = reading.sheet
    return [sheet] if sheet is None or isinstance(sheet, str) else [*sheet] or [None]


def _tables(sources: Sequence[Source], reading: SetsReading) -> list[Table]:
    sheets = chain(_sheets(reading), repeat(None))
    return [
        read_table(each, own, reading.encoding) for each, own in zip(sources, sheets, strict=False)
    ]


def _settings(reading: SetsReading, purpose: str) -> Settings:
    check_choice("purpose", purpose, POLICIES)
    named: dict[str, Any] = {name: getattr(reading, name) for name in (*_KEYS, "item_weights")}
    named |= {name: checked_names(getattr(reading, name)) for name in _LISTS}
    return Settings(
        family=checked_family(reading.family or family_of_parts(reading.parts), reading.q),
        q=reading.q,
        parts=checked_parts(reading.parts),
        operator=None if reading.operator is None else Operator.named(reading.operator),
        codes=checked_codes(reading.codes),
        scale=checked_scale(reading.scale),
        min_answers=reading.min_answers,
        policy=POLICIES[purpose],
        **named,
    )


def _read(sources: Sequence[Source], tables: Sequence[Table], reading: SetsReading) -> list[Sets]:
    """Read the tables by a scheme, or else by the plan of the last one."""
    settings = _settings(reading, reading.purpose or ("recognise" if tables[1:] else "cluster"))
    if not tables[1:] and reading.sheet is None and may_be_a_panel(tables[0], settings.policy):
        tables = [with_judges_sheets(tables[0], sources[0])]
    terms = listed_terms = (
        None if reading.terms is None else read_term_list(reading.terms, settings)
    )
    labels = None if reading.labels is None else read_labels(reading.labels, reading.encoding)
    tables, settings = with_fuzzy_numbers(tables, settings, terms)
    tables, settings = as_panels(tables, settings, reading.expert_weights, terms)
    files = {n: own.origin for n, own in (("terms", terms), ("labels", labels)) if own is not None}
    options = _given(settings, reading) | {n: file.name for n, file in files.items() if file.name}
    known: Sequence[Question] = ()
    layout: Mapping[str, Any] = {}
    if reading.scheme is not None:
        known, layout, settings, terms = _from_scheme(reading.scheme, settings, terms)
    arrays: list[Sets] = []
    for source, table in zip(sources[::-1], tables[::-1], strict=True):
        table = replace(table, decimal_marks=layout.get("decimal_marks", table.decimal_marks))
        own = _own_settings(table, tables, settings, layout)
        sheet, own = _sheet(table, isinstance(source, np.ndarray), own, words_in(terms), known)
        plan = infer(sheet, own, known)
        if labels is not None and not known:
            plan = with_texts(plan, texts_of([q.name for _, q in plan.criteria], labels))
        plan = _noting_absent(plan, sheet, own, None if reading.scheme else tables[-1])
        arrays.insert(0, apply(plan, sheet, own, terms))
        known = known or arrays[0].origin.questions
    _refuse_idle_options(arrays, tables[0].title, settings, listed_terms)
    words = dict(zip(terms.items, terms.cells[:, 0].tolist(), strict=True)) if terms else {}
    for index, sets in enumerate(arrays):
        origin = replace(
            sets.origin,
            options=options,
            terms=words,
            notes=(*sets.origin.notes, *(terms.origin.notes if terms else ())),
            paths=(*sets.origin.paths, *(path for each in files.values() for path in each.paths)),
        )
        least = 1 if index else reading.min_answers
        arrays[index] = without_unanswered(replace(sets, origin=origin), least)
    return arrays


def _sheet(
    table: Table,
    is_bare: bool,
    settings: Settings,
    terms: frozenset[str],
    known: Sequence[Question],
) -> tuple[Sheet, Settings]:
    """No known question names the items. An array's columns are all criteria, in their order."""
    if not known:
        sheet = sheet_of(table, settings, terms, is_bare)
        return sheet, replace(settings, use=settings.use or sheet.layout.free * is_bare)
    if is_bare and len(table.names) == len(known):
        columns = [column.alias(q.name) for column, q in zip(table.frame, known, strict=True)]
        table = replace(table, frame=type(table.frame)(columns))
    names = tuple(name for question in known for name in question.columns or [question.name])
    own = replace(settings, use=(), reverse=())
    return sheet_of(table, replace(own, use=names), terms, is_bare), own


def _noting_absent(plan: Plan, sheet: Sheet, settings: Settings, lender: Table | None) -> Plan:
    """A later wave may lack a question. Wide samples must have all that their patterns have."""
    if not (absent := [question.name for facts, question in plan.criteria if facts is None]):
        return plan
    lacks = f"{sheet.table.title} lacks {listed(absent)}"
    if lender is not None and sheet.criteria is None:
        raise InputError(
            f"{lacks}, which {lender.title} has. Give the same criterion the same name in both, or "
            f"leave it out with {settings.ignoring(absent)}."
        )
    return replace(plan, notes=(*plan.notes, Message(f"{lacks}: not known.")))


def _from_scheme(
    scheme: Mapping[str, Any], settings: Settings, terms: FuzzyArray | None
) -> tuple[list[Question], dict[str, Any], Settings, FuzzyArray | None]:
    try:
        known = [Question.from_plain(question) for question in scheme["questions"]]
        layout, words = dict(scheme["layout"]), dict(scheme["terms"])
    except (KeyError, TypeError, ValueError, IndexError):
        known = []
    if not known:
        raise InputError(f"{option('scheme')} takes what origin.scheme() gave for a table.")
    family = settings.family or checked_family(layout.get("family"), layout.get("q"))
    settings = replace(settings, family=family, q=settings.q or layout.get("q"))
    if terms is None and words:
        terms = (family and recorded_terms(words, family)) or read_term_list(words, settings)
    return known, layout, settings, terms


def _own_settings(
    table: Table, tables: Sequence[Table], settings: Settings, layout: Mapping[str, Any]
) -> Settings:
    """Drop the columns that this table lacks but another has, and add those of a like layout."""

    def applies(name: str) -> bool:
        return table.has(name) or not any(other.has(name) for other in tables)

    own: dict[str, Any] = {n: tuple(filter(applies, getattr(settings, n))) for n in _LISTS[1:]}
    for name in (*_KEYS, "item_weights"):
        given, alike = getattr(settings, name), layout.get(name)
        if given is None or not applies(given):
            own[name] = alike if alike is not None and table.has(alike) else None
    return replace(settings, **own)


def _refuse_idle_options(
    arrays: Sequence[Sets], title: str, settings: Settings, terms: FuzzyArray | None
) -> None:
    uses = [use for sets in arrays for use in sets.origin.columns]
    read_as = {use.read_as.split(" ")[0] for use in uses if use.role is Role.CRITERION}
    if terms is not None and "terms" not in read_as:
        raise InputError(
            f"{title} uses none of the terms ({listed(terms.items)}). Check their spelling, or "
            f"leave out {option('terms')}."
        )
    if settings.parts and all(use.kind is not Kind.DEGREES for use in uses):
        raise InputError(f"{title} holds no tuples. Leave out {option('parts')}.")
    questions = [question for sets in arrays for question in sets.origin.questions]
    if settings.scale is not None and not any(question.ends for question in questions):
        raise InputError(f"{title} holds no ratings, so no scale. Leave out {option('scale')}.")
    if settings.expert_weights is not None and not any(
        "expert_col" in s.origin.layout for s in arrays
    ):
        raise InputError(
            f"{option('expert_weights')} needs a column that names the expert of each row of "
            f"{title}. Name it with {option('expert_col')}."
        )


def _given(settings: Settings, reading: SetsReading) -> dict[str, object]:
    """Return as plain values the options that are not at their defaults."""
    family = settings.family
    plain = vars(settings) | {
        **{name: list(getattr(settings, name)) or None for name in (*_LISTS, "parts")},
        "family": family and family.name,
        "q": family.q if family and family.q not in (1, 2) else settings.q,
        "codes": dict(settings.codes) or None,
        "min_answers": None if settings.min_answers == 1 else settings.min_answers,
        "operator": settings.operator and str(settings.operator),
        "sheet": _sheets(reading)[0],
        "encoding": reading.encoding,
        "policy": None,
        "is_list": None,
    }
    return {name: value for name, value in plain.items() if value is not None}
