"""The criteria that came as plain numbers, such as prices or ratings, with those numbers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.origin import Kind
from penumbral.sets.array import FuzzyArray
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP

_UNCLIPPED = (0.1, 0.9)
"""Between these memberships, no reading has clipped a measurement."""


@dataclass(frozen=True, eq=False)
class Plain:
    """Some of a table's criteria as numbers."""

    criteria: Indices
    """Their positions in the table."""
    numbers: Floats
    """Items × those criteria, with NaN where unknown."""
    is_measurement: NDArray[np.bool_]
    """For each of them, whether it has no scale of its own, as a rating has."""
    scales: Floats
    """For each of them, the lowest and the highest rating; NaN for a measurement."""


def plain_numbers(sets: FuzzyArray) -> Plain:
    """Return the ratings and measurements that ``sets`` was read from."""
    questions = {question.text: question for question in sets.origin.questions}
    found: dict[int, Floats] = {}
    for at, name in enumerate(sets.criteria):
        if (question := questions.get(name)) and question.ends:
            numbers = _numbers(sets.cells[:, at, 0], question.ends, sets.origin.measured.get(name))
            if numbers is not None:
                found[at] = numbers
    asked = [questions[sets.criteria[at]] for at in found]
    is_measurement = np.array([question.kind is Kind.MEASUREMENT for question in asked], bool)
    # A scale's ends lie half a level beyond its lowest and its highest rating.
    scales = np.reshape([question.ends or () for question in asked], (-1, 2)) + np.array(
        [0.5, -0.5]
    )
    scales[is_measurement] = np.nan
    return Plain(
        np.array(list(found), dtype=np.intp),
        np.array(list(found.values())).reshape(len(found), len(sets)).T,
        is_measurement,
        scales,
    )


def memberships_of(numbers: Floats, ends: tuple[float, float]) -> Floats:
    """Place numbers from 0 to 1 on the scale with these ends, or at ½ if it has no width."""
    low, high = ends
    return ((numbers - low) / (high - low)).clip(0, 1) if high > low else numbers * 0 + 0.5


def with_memberships(sets: FuzzyArray, memberships: Mapping[int, Floats]) -> FuzzyArray:
    """Return the array with the cells (m, 1 − m) on the criteria at these positions."""
    if not memberships:
        return sets
    cells, marks = sets.cells.copy(), sets.family.marks
    for at, column in memberships.items():
        cells[:, at, marks(MEMBERSHIP)] = column[:, None]
        cells[:, at, marks(NON_MEMBERSHIP)] = 1 - column[:, None]
    return replace(sets, cells=cells)


def _numbers(
    memberships: Floats, ends: tuple[float, float], recorded: Floats | None
) -> Floats | None:
    """Return None where an operation has changed the cells since their numbers were recorded."""
    low, high = ends
    if recorded is None or len(recorded) != len(memberships):
        # Rounded, so that a rating of 0 comes back as 0, yet too finely to split a tie.
        return np.round(low + memberships * (high - low), 13)
    read = memberships_of(recorded, ends)
    unchanged = np.allclose(
        read.clip(*_UNCLIPPED), memberships.clip(*_UNCLIPPED), atol=1e-6, equal_nan=True
    )
    return recorded if unchanged else None
