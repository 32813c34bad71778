"""What all rules share: fuzzy sets as left sides, and how a rule is told once it has fired.

Rule j says "when this condition holds, change the forecast by b_j". With μ_j the degree to which
its condition holds, the rules' output is Σ μ_j b_j, as Takagi and Sugeno define it. So learning
the right sides is a linear problem, whatever the source of the left sides.
"""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats

Source = Literal["calendar", "holidays", "events", "columns", "trained", "own past", "pooled"]


@dataclass(frozen=True, eq=False)
class LeftSides:
    """Fuzzy sets on one subject, such as the time of year or a temperature."""

    source: Source
    conditions: tuple[str, ...]
    """When each set holds, in words: "on Christmas Day"."""
    degrees: Floats
    """A row for each past and future point, and a column for each set."""
    shapes: tuple[Floats, ...]
    """Ways in which the right sides may differ from 0, each a matrix with a row for each set.

    The right sides are a sum of columns of these. Each shape earns its own weight.
    """
    bar: float = 1.0
    """The log Bayes factor at which a shape gets weight."""
    rare: bool = False
    """Whether the sets hold on few days, so that intervals must count the doubt in their effect."""
    variable: str | None = None
    """The name of the event or the column that the sets are on."""


class Firing(NamedTuple):
    """A rule with weight, and what it adds to one forecast at each step."""

    source: Source
    condition: str
    support: int
    changes: Floats
    effect: float | None = None
    """Where its right side is a constant: that, as a share or, below a floor of 0, an amount."""


def triangles(values: NDArray[Any], peaks: NDArray[Any]) -> Floats:
    """Return each value's degrees in triangular sets, each of which ends at its neighbours' peaks.

    A value beyond the end peaks is wholly in the end set, and NaN is in none.

    >>> triangles(np.array([12.5, 40]), np.array([10, 20, 30]))
    array([[0.75, 0.25, 0.  ],
           [0.  , 0.  , 1.  ]])
    """
    sets = np.arange(len(peaks))
    places = np.interp(values, peaks, sets)
    degrees: Floats = np.fmax(1 - np.abs(places[..., np.newaxis] - sets), 0)
    return degrees


def triangles_round(turns: Floats, count: int) -> Floats:
    """Return degrees in ``count`` triangular sets round a circle; the first peaks at 0 turns."""
    degrees = triangles(turns % 1, np.linspace(0, 1, count + 1))
    degrees[:, 0] += degrees[:, -1]
    return degrees[:, :-1]


def crisp(codes: NDArray[Any], count: int) -> Floats:
    """Return degrees of 1 in the set with each code, and of 0 in the others."""
    degrees: Floats = (codes[:, np.newaxis] == np.arange(count)).astype(float)
    return degrees


def waves(count: int, fall: float) -> Floats:
    """Return the shape of right sides round a circle: wave k has the height 1 / k ** ``fall``."""
    orders = np.arange(1, (count + 1) // 2)
    angles = 2 * np.pi * np.outer(np.arange(count) / count, orders)
    return np.hstack([np.cos(angles) / orders**fall, np.sin(angles) / orders**fall])
