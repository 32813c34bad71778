"""Weights as a job receives them: numbers, words, cells, a derivation, a file or a data frame."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, cast

import numpy as np

from penumbral.errors import InputError, Message, counted, option
from penumbral.options.measures import derivation
from penumbral.origin import Origin
from penumbral.sets.array import FuzzyArray
from penumbral.sets.checks import real_numbers
from penumbral.sets.elicitation import ElicitedWeights
from penumbral.sets.family import NUMBERS, Family
from penumbral.sets.weights import Weights, by_name
from penumbral.tables.judgements.keywords import Names
from penumbral.tables.judgements.options import checked_names
from penumbral.tables.source import Source, Upload, load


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
    content, file = load(weights)
    read = _read(Upload(str(file.name), content), sets)
    return read, _noting(with_paths(sets.origin, file.paths), read), file.name


def _noting(origin: Origin, weights: Weights | FuzzyArray) -> Origin:
    notes = weights.origin.notes if isinstance(weights, FuzzyArray) else ()
    if isinstance(weights, ElicitedWeights):
        notes = (Message(str(weights)),)
    return replace(origin, notes=(*origin.notes, *notes))


def with_paths(origin: Origin, paths: Sequence[Path]) -> Origin:
    """Return the origin with more files that were read."""
    return replace(origin, paths=tuple(dict.fromkeys([*origin.paths, *paths])))


def _read(source: Source | Mapping[str, object], sets: FuzzyArray) -> Weights | FuzzyArray:
    from penumbral.tables.judgements.terms import recorded_terms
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
