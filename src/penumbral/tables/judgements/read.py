"""Read judgements from a file, a data frame or an array."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np

from penumbral.errors import InputError, listed, option
from penumbral.options.option import takes
from penumbral.origin import Question, Role
from penumbral.sets.array import FuzzyArray
from penumbral.sets.operators import Operator
from penumbral.sets.sparse import Sets, dense
from penumbral.tables.judgements.corners import with_fuzzy_numbers
from penumbral.tables.judgements.expert_columns import as_panels, may_be_a_panel, with_judges_sheets
from penumbral.tables.judgements.keywords import SetsReading
from penumbral.tables.judgements.labels import read_labels, texts_of
from penumbral.tables.judgements.lists import read_term_list
from penumbral.tables.judgements.options import (
    Options,
    checked_codes,
    checked_family,
    checked_names,
    checked_scale,
)
from penumbral.tables.judgements.table_sets import (
    conformed,
    sets_of,
    with_labels,
    without_blank_criteria,
    without_unanswered,
)
from penumbral.tables.judgements.terms import recorded_terms
from penumbral.tables.judgements.tuples import checked_parts, family_of_parts
from penumbral.tables.read import read_table
from penumbral.tables.source import Source
from penumbral.tables.table import Table

_KEY_OPTIONS = ("id_col", "criterion_col", "value_col", "expert_col")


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
    tables, bare = _tables([source], reading), [isinstance(source, np.ndarray)]

    def for_job(purpose: str | None) -> FuzzyArray:
        [table] = tables
        if reading.sheet is None and may_be_a_panel(table, purpose):
            table = with_judges_sheets(table, source)
        return dense(_arrays([table], bare, replace(reading, purpose=purpose))[0])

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
    bare = [isinstance(source, np.ndarray) for source in sources]
    return tuple(map(dense, _arrays(_tables(sources, reading), bare, reading)))


def read_known(source: Source, reading: SetsReading) -> Sets:
    """Read as ``read_sets`` does, but leave a long table of mostly blanks without them."""
    return _arrays(_tables([source], reading), [isinstance(source, np.ndarray)], reading)[0]


def _sheets(reading: SetsReading) -> list[str | None]:
    sheet = reading.sheet
    return [sheet] if sheet is None or isinstance(sheet, str) else [*sheet] or [None]


def _tables(sources: Sequence[Source], reading: SetsReading) -> list[Table]:
    sheets = chain(_sheets(reading), repeat(None))
    return [
        read_table(each, own, reading.encoding) for each, own in zip(sources, sheets, strict=False)
    ]


def _arrays(
    tables: Sequence[Table], bare: Sequence[bool], reading: SetsReading
) -> tuple[Sets, ...]:
    options = Options(
        family=checked_family(reading.family or family_of_parts(reading.parts), reading.q),
        q=reading.q,
        parts=checked_parts(reading.parts),
        id_col=reading.id_col,
        criterion_col=reading.criterion_col,
        value_col=reading.value_col,
        expert_col=reading.expert_col,
        operator=None if reading.operator is None else Operator.named(reading.operator),
        use=checked_names(reading.use),
        ignore=checked_names(reading.ignore),
        categories=checked_names(reading.categories),
        codes=checked_codes(reading.codes),
        scale=checked_scale(reading.scale),
        compare=checked_names(reading.compare),
        item_weights=reading.item_weights,
        min_answers=reading.min_answers,
        purpose=reading.purpose or ("recognise" if len(tables) > 1 else "cluster"),
    )
    term_list = None if reading.terms is None else read_term_list(reading.terms, options)
    tables, options = with_fuzzy_numbers(tables, options, term_list)
    tables, options = as_panels(tables, options, reading.expert_weights, term_list)
    label_list = None if reading.labels is None else read_labels(reading.labels, reading.encoding)
    given = _given(options) | {
        "terms": term_list and term_list.origin.name,
        "labels": label_list and label_list.origin.name,
        "sheet": _sheets(reading)[0],
        "encoding": reading.encoding,
    }
    if reading.scheme is None:
        arrays = _by_the_last(tables, bare, options, term_list, label_list)
    else:
        arrays, term_list = _by_scheme(tables, bare, options, term_list, reading.scheme)
    _refuse_idle_options(arrays, tables, options, None if reading.terms is None else term_list)
    lists = [each.origin for each in (term_list, label_list) if each is not None]
    words = (
        dict(zip(term_list.items, term_list.cells[:, 0].tolist(), strict=True)) if term_list else {}
    )
    results = []
    for index, sets in enumerate(arrays):
        origin = replace(
            sets.origin,
            options={name: value for name, value in given.items() if value is not None},
            terms=words,
            notes=(*sets.origin.notes, *(term_list.origin.notes if term_list else ())),
            paths=(*sets.origin.paths, *(path for each in lists for path in each.paths)),
        )
        results.append(
            without_unanswered(replace(sets, origin=origin), 1 if index else reading.min_answers)
        )
    return tuple(results)


def _by_the_last(
    tables: Sequence[Table],
    bare: Sequence[bool],
    options: Options,
    terms: FuzzyArray | None,
    labels: Table | None,
) -> list[Sets]:
    own = [_own_options(table, tables, options) for table in tables]
    last = without_blank_criteria(sets_of(tables[-1], own[-1], terms, is_bare=bare[-1]))
    if labels is not None:
        last = with_labels(last, texts_of([q.name for q in last.origin.questions], labels))
    known, arrays = last.origin.questions, []
    for index, table in enumerate(tables[:-1]):
        if bare[index] and len(table.names) == len(known):
            table = _named(table, known)
        sets = sets_of(table, replace(own[index], use=()), terms, known, bare[index])
        texts = {question.text for question in sets.origin.questions}
        absent = [question for question in known if question.text not in texts]
        if absent and "criterion_col" not in sets.origin.layout:
            names = [question.name for question in absent]
            raise InputError(
                f"{table.title} lacks {listed(names)}, which {tables[-1].title} has. Give the same "
                f"criterion the same name in both, or leave it out with {options.ignoring(names)}."
            )
        arrays.append(conformed(sets, [*sets.origin.questions, *absent]))
    return [*arrays, last]


def _by_scheme(
    tables: Sequence[Table],
    bare: Sequence[bool],
    options: Options,
    terms: FuzzyArray | None,
    scheme: Mapping[str, Any],
) -> tuple[list[Sets], FuzzyArray | None]:
    try:
        known = [Question.from_plain(question) for question in scheme["questions"]]
        layout, words = dict(scheme["layout"]), dict(scheme["terms"])
    except (KeyError, TypeError, ValueError, IndexError):
        known = []
    if not known:
        raise InputError(f"{option('scheme')} takes what origin.scheme() gave for a table.")
    family = options.family or checked_family(layout.get("family"), layout.get("q"))
    options = replace(options, family=family, q=options.q or layout.get("q"), use=())
    if terms is None and words:
        terms = (family and recorded_terms(words, family)) or read_term_list(words, options)
    arrays = []
    for table, is_bare in zip(tables, bare, strict=True):
        keys: dict[str, Any] = {
            name: getattr(options, name) or (layout[name] if table.has(layout.get(name)) else None)
            for name in _KEY_OPTIONS
        }
        if is_bare and len(table.names) == len(known):
            table = _named(table, known)
        sets = sets_of(table, replace(options, **keys), terms, known, is_bare)
        arrays.append(conformed(sets, known))
    return arrays, terms


def _named(table: Table, known: Sequence[Question]) -> Table:
    """An array's columns are the known questions, in their order."""
    columns = [column.alias(q.name) for column, q in zip(table.frame, known, strict=True)]
    return replace(table, frame=type(table.frame)(columns))


def _own_options(table: Table, tables: Sequence[Table], options: Options) -> Options:
    """Drop the columns that this table lacks but another has."""

    def applies(name: str | None) -> bool:
        return name is not None and (table.has(name) or not any(t.has(name) for t in tables))

    def own(name: str | None) -> str | None:
        return name if applies(name) else None

    return replace(
        options,
        id_col=own(options.id_col),
        criterion_col=own(options.criterion_col),
        value_col=own(options.value_col),
        expert_col=own(options.expert_col),
        item_weights=own(options.item_weights),
        ignore=tuple(filter(applies, options.ignore)),
        categories=tuple(filter(applies, options.categories)),
        compare=tuple(filter(applies, options.compare)),
    )


def _refuse_idle_options(
    arrays: Sequence[Sets],
    tables: Sequence[Table],
    options: Options,
    terms: FuzzyArray | None,
) -> None:
    title = tables[0].title
    uses = [use for sets in arrays for use in sets.origin.columns]
    read_as = {use.read_as.split(" ")[0] for use in uses if use.role is Role.CRITERION}
    if terms is not None and "terms" not in read_as:
        raise InputError(
            f"{title} uses none of the terms ({listed(terms.items)}). Check their spelling, or "
            f"leave out {option('terms')}."
        )
    if options.parts and not read_as & {"tuples", "terms"}:
        raise InputError(f"{title} holds no tuples. Leave out {option('parts')}.")
    questions = [question for sets in arrays for question in sets.origin.questions]
    if options.scale is not None and not any(question.ends for question in questions):
        raise InputError(f"{title} holds no ratings, so no scale. Leave out {option('scale')}.")
    if options.expert_weights is not None and not any(
        "expert_col" in s.origin.layout for s in arrays
    ):
        raise InputError(
            f"{option('expert_weights')} needs a column that names the expert of each row of "
            f"{title}. Name it with {option('expert_col')}."
        )


def _given(options: Options) -> dict[str, object]:
    """Return the options as plain values, with ``None`` for those at their defaults."""
    family = options.family
    return vars(options) | {
        "family": family and family.name,
        "q": family.q if family and family.q not in (1, 2) else options.q,
        "parts": list(options.parts) or None,
        "use": list(options.use) or None,
        "ignore": list(options.ignore) or None,
        "categories": list(options.categories) or None,
        "compare": list(options.compare) or None,
        "codes": dict(options.codes) or None,
        "min_answers": None if options.min_answers == 1 else options.min_answers,
        "operator": options.operator and str(options.operator),
        "purpose": None,
        "is_list": None,
    }
