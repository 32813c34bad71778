"""The first steps of every job on judgements: read, reduce the family, resolve the weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.errors import InputError, Message, option
from penumbral.options.option import refuse_reading
from penumbral.origin import Origin, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import Family
from penumbral.sets.weights import Weights, criterion_weights
from penumbral.tables.judgements.given_weights import load_weights
from penumbral.tables.source import Source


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
