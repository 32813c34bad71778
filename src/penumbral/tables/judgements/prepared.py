"""The first steps of every job on judgements: read, reduce the family, resolve the weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.errors import InputError, Message, counted, option
from penumbral.options.measures import derivation
from penumbral.options.option import refuse_reading
from penumbral.origin import Origin, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.checks import real_numbers
from penumbral.sets.elicitation import ElicitedWeights
from penumbral.sets.family import NUMBERS, Family
from penumbral.sets.weights import Weights, by_name, criterion_weights
from penumbral.tables.judgements.options import Names
from penumbral.tables.judgements.plan import checked_names
from penumbral.tables.source import Source, Upload, load
from penumbral.tables.table import Table


@dataclass(frozen=True, kw_only=True, eq=False)
class Prepared:
    """Judgements and weights, ready for a job."""

    sets: FuzzyArray
    """In the family that was asked for. Unknown cells are still unknown."""
    weights: Floats
    """One a criterion: scaled to sum to 1 where given, else all 1."""
    origin: Origin
    """The reading's record, with a weights file among its paths."""
    settings: Mapping[str, object]
    """``weights`` and ``as_family`` as plain values, a file by its name."""


def prepare(
    sets: FuzzyArray, weights: Weights | Source, as_family: str | Family | None
) -> Prepared:
    given, origin, setting = load_weights(weights, sets)
    if isinstance(given, FuzzyArray):
        raise InputError(
            f"{option('weights')} holds fuzzy weights, which only a ranking takes. Give one "
            "number for each criterion."
        )
    sets = reduced(sets, as_family)
    return Prepared(
        sets=sets,
        weights=criterion_weights(sets, given),
        origin=origin,
        settings={"weights": setting, "as_family": as_family and sets.family.name},
    )


def as_sets(data: FuzzyArray | Source, reading: Mapping[str, Any], **implied: Any) -> FuzzyArray:
    """Read the data with the user's options and the job's. An array takes only the purpose."""
    if isinstance(data, FuzzyArray):
        refuse_reading(reading, "read_sets")
        return data.reread(implied["purpose"]) if data.reread and "purpose" in implied else data
    from penumbral.tables.judgements.read import read_sets

    return read_sets(data, **reading, **implied)


def reduced(sets: FuzzyArray, as_family: str | Family | None) -> FuzzyArray:
    """Return the array in the family ``as_family``, if one is given."""
    return sets if as_family is None else sets.as_family(as_family)


def filled_notes(
    sets: FuzzyArray,
    cells: str = "cells",
    treatment: str = "Where a formula needs a value, it takes the criterion's mean.",
) -> tuple[Message, ...]:
    """Count the unknown cells, if there are any, and say what becomes of them."""
    unknown = np.count_nonzero(~sets.known)
    note = f"Not known: {unknown:,} of {sets.known.size:,} {cells}. {treatment}"
    return (Message(note),) if unknown else ()


def answered(
    sets: FuzzyArray, counts: NDArray[np.bool_], noun: str = "item"
) -> tuple[FuzzyArray, tuple[Skipped, ...]]:
    """Split off the items that have no answer on any of the criteria marked in ``counts``."""
    kept = np.asarray((sets.known & counts).any(axis=1))
    if kept.all():
        return sets, ()
    if not kept.any():
        raise InputError(
            f"No {noun} has an answer on a criterion that counts. Fill in the table, or change "
            f"{option('weights')}."
        )
    reason = Message(f"This {noun} has no answer on a criterion that counts.")
    return sets[kept], tuple(Skipped(sets.items[at], reason) for at in np.flatnonzero(~kept))


def blank_criteria(sets: FuzzyArray) -> list[str]:
    """Name the criteria on which no item has an answer."""
    return [sets.criteria[at] for at in np.flatnonzero(~sets.known.any(axis=0))]


def check_steps(count: int, noun: str = "items") -> None:
    """Refuse to show the steps for more rows than anyone could check by hand."""
    if count > limits.STEPS_ITEMS:
        raise InputError(
            f"{option('steps', True)} shows at most {limits.STEPS_ITEMS:,} {noun}, and there are "
            f"{count:,}. Leave it out, or take fewer {noun}."
        )


def load_weights(
    weights: Weights | FuzzyArray | Source, sets: FuzzyArray
) -> tuple[Weights | FuzzyArray, Origin, object]:
    """Return the weights themselves, the origin with their file, and their plain setting."""
    if weights is None or derivation(weights):
        return derivation(weights), sets.origin, derivation(weights)
    if isinstance(weights, FuzzyArray):
        return weights, with_paths(sets.origin, weights.origin.paths), _plain(weights)
    if not isinstance(weights, str | PathLike | Upload) and not hasattr(weights, "columns"):
        given = _from_memory(weights, sets)
        return given, sets.origin, _plain(given)
    if not isinstance(weights, str | PathLike | Upload):
        read = _read(weights, sets)
        return read, _noting(sets.origin, read), _plain(read)
    from penumbral.tables.judgements.judge_sheets import weights_table

    content, file = load(weights)
    table, notes = weights_table(Upload(str(file.name), content), sets.origin.experts)
    origin = replace(with_paths(sets.origin, file.paths), notes=(*sets.origin.notes, *notes))
    read = _read(table, sets)
    return read, _noting(origin, read), file.name


def _noting(origin: Origin, weights: Weights | FuzzyArray) -> Origin:
    notes = weights.origin.notes if isinstance(weights, FuzzyArray) else ()
    if isinstance(weights, ElicitedWeights):
        notes = (Message(str(weights)),)
    return replace(origin, notes=(*origin.notes, *notes))


def with_paths(origin: Origin, paths: Sequence[Path]) -> Origin:
    """Return the origin with more files that were read."""
    return replace(origin, paths=tuple(dict.fromkeys([*origin.paths, *paths])))


def _read(source: Table | Source | Mapping[str, object], sets: FuzzyArray) -> Weights | FuzzyArray:
    from penumbral.tables.judgements.cells import recorded_terms
    from penumbral.tables.judgements.weights import Panel, read_weights

    origin = sets.origin
    terms = recorded_terms(origin.terms, sets.family)
    panel = Panel(
        family=sets.family,
        terms=terms,
        experts=origin.experts,
        operator=origin.operator,
        parts=checked_names(cast(Names, origin.options.get("parts"))),
        is_plain=bool(origin.questions) and all(each.ends for each in origin.questions),
    )
    return read_weights(source, panel)


def _from_memory(weights: Any, sets: FuzzyArray) -> Weights | FuzzyArray:
    """Take a cell or a word for each criterion as its weight; leave the rest to be checked."""
    named = by_name(weights)
    values = np.asarray(weights if named is None else list(named.values()), dtype=object)
    has_words = values.ndim == 1 and any(isinstance(value, str) for value in values)
    if values.ndim < 2 and not has_words:
        return values.tolist() if named is None else named
    criteria, family = named or sets.criteria, sets.family
    if len(values) != len(criteria):
        raise InputError(
            f"{option('weights')} gives {counted(len(values), 'weight')} for "
            f"{counted(len(criteria), 'criterion', 'criteria')}. Give one for each criterion."
        )
    if has_words:
        return _read(dict(zip(criteria, values, strict=True)), sets)
    cells = real_numbers("weights", values)[None]
    if cells.ndim == 4 and family.interval:
        return FuzzyArray.from_degrees(cells, family, items=["weight"], criteria=criteria)
    if cells.shape[2:] != (len(family.parts),) and cells.ndim == 3 and (np.diff(cells) >= 0).all():
        family = next((Family(c) for c in NUMBERS.values() if len(c) == cells.shape[2]), family)
    if cells.shape[2:] != (len(family.parts),):
        raise InputError(
            f"{option('weights')} needs a number for each criterion, or as a fuzzy weight a "
            f"whole cell for each: {', '.join(family.parts)}."
        )
    return FuzzyArray.from_cells(cells, family, items=["weight"], criteria=criteria)


def _plain(weights: Weights | FuzzyArray) -> object:
    if isinstance(weights, FuzzyArray):
        return dict(zip(weights.criteria, weights.cells[0].tolist(), strict=True))
    return dict(weights) if isinstance(weights, ElicitedWeights) else weights
