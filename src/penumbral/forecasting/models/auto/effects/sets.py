"""Fuzzy sets as the left sides of rules.

Rule j says "when this condition holds, change the forecast by b_j". With μ_j the degree to which
its condition holds, the rules' output is Σ μ_j b_j, as Takagi and Sugeno define it. So learning
the right sides is a linear problem, whatever the left sides are about.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.findings import Source
from penumbral.forecasting.runs import Positions
from penumbral.kernels import kernel

ALWAYS = -np.inf  # The bar of a shape that needs no evidence.


class Degrees(NamedTuple):
    """For each point, the few ``sets`` that may hold, and the ``degrees`` to which they do."""

    sets: Positions
    degrees: Floats

    @classmethod
    def crisp(cls, codes: NDArray[Any]) -> "Degrees":
        """Put each point wholly in the set with its code; in none if that is negative."""
        return cls(np.maximum(codes, 0)[:, np.newaxis], (codes >= 0)[:, np.newaxis].astype(float))

    @classmethod
    def triangles(cls, places: Floats, count: int) -> "Degrees":
        """Share each point between two of ``count`` sets, which peak at 0, 1, … round a circle.

        >>> Degrees.triangles(np.array([0.25, 2.5]), 3).dense(3)
        array([[0.75, 0.25, 0.  ],
               [0.5 , 0.  , 0.5 ]])
        """
        lower = np.floor(places)
        sets = (lower.astype(np.int64)[:, np.newaxis] + (0, 1)) % count
        return cls(sets, np.column_stack([1 + lower - places, places - lower]))

    def at(self, points: NDArray[Any]) -> "Degrees":
        return Degrees(self.sets.take(points, axis=0), self.degrees.take(points, axis=0))

    def where(self, held: NDArray[Any]) -> "Degrees":
        return Degrees(self.sets, self.degrees * held[:, np.newaxis])

    def dense(self, count: int) -> Floats:
        """Return a column for each set."""
        cells = np.arange(len(self.sets))[:, np.newaxis] * count + self.sets
        found = np.bincount(cells.ravel(), self.degrees.ravel(), len(cells) * count)
        return found.reshape(-1, count).astype(float, copy=False)

    def output(self, right_sides: Floats, owners: Positions) -> Floats:
        """Return Σ μ_j b_j at each point, where each of the ``owners`` has its row of b."""
        outputs = np.zeros(len(owners))
        _add_outputs(*self, np.ascontiguousarray(right_sides), owners, outputs)
        return outputs


class Shape(NamedTuple):
    """A way in which right sides may differ from 0: by any sum of these ``columns``.

    They have a row for each set, and may have a first axis for the series. A shape gets weight
    where its log Bayes factor passes its ``bar``.
    """

    name: str
    columns: Floats
    bar: float
    tried: Flags | bool = True  # For each series.
    is_taken: bool = True  # If not, it keeps the other rules from claiming what the filters learn.


@dataclass(frozen=True, eq=False)
class LeftSides:
    """Fuzzy sets on one subject, such as the time of year or a temperature."""

    subject: str
    source: Source
    conditions: Sequence[str]
    """When each set holds, in words: "on Christmas Day". They are the first series'."""
    held: Degrees
    shapes: Sequence[Shape]
    keys: Sequence[object] = ()
    """What names each set in every series of a table, where the conditions do not."""
    rare: bool = False
    """Whether the sets hold on few days, so that ranges must count the doubt in their effect."""
    variable: str | None = None
    """The name of the event or the column that the sets are on."""
    usual: Floats | None = None
    """Each series' degrees at its usual value, against which effects are told."""
    probes: Floats | None = None
    """For sets on a number, each series' degrees at 0, ¼, ½, ¾ and all of the range seen."""

    def __len__(self) -> int:
        return len(self.conditions)


def waves(count: int, orders: range, fall: float) -> Floats:
    """Return the columns of a shape round a circle: wave k has the height 1 / k ** ``fall``."""
    k = np.array([order for order in orders if 2 * order < count])
    angles = 2 * np.pi * np.outer(np.arange(count) / count, k)
    return np.hstack([np.cos(angles) / k**fall, np.sin(angles) / k**fall])


@kernel
def _add_outputs(
    sets: Positions, degrees: Floats, right_sides: Floats, owners: Positions, outputs: Floats
) -> None:
    for t in range(len(outputs)):
        for k in range(sets.shape[1]):
            outputs[t] += degrees[t, k] * right_sides[owners[t], sets[t, k]]
