"""What is known beside the values of series, for their past and for the steps ahead."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats


@dataclass(frozen=True, eq=False)
class ExogenousVariable:
    """One explanatory column, or one kind of event. NaN marks what is not known.

    A category's values are indices into ``labels``. An event's are the share of each step that it
    covers, from 0 to 1.
    """

    name: str
    kind: Literal["number", "category", "event"]
    past: Floats
    """A value beside each point of the series."""
    future: Floats
    """A row for each series that is forecast, and a column for each step."""
    labels: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Exogenous:
    """The country or region whose ``holidays`` count, and the user's events and other columns."""

    holidays: str | None = None
    variables: tuple[ExogenousVariable, ...] = ()
    by_end: bool = False
    """Whether a week is dated by its last day, which tells the holidays that it holds."""

    def of_histories(self, chosen: slice | NDArray[Any]) -> "Exogenous":
        """Return what is known of some of the histories."""
        variables = (replace(each, future=each.future[chosen]) for each in self.variables)
        return replace(self, variables=tuple(variables))

    def in_hindsight(self, positions: NDArray[np.int64]) -> "Exogenous":
        """Return what is known where the steps ahead are past points, a row for each history."""
        variables = (replace(each, future=each.past[positions]) for each in self.variables)
        return replace(self, variables=tuple(variables))

    def of_points(self, points: NDArray[np.int64]) -> "Exogenous":
        """Return what is known once only these points of the values are kept."""
        variables = (replace(each, past=each.past[points]) for each in self.variables)
        return replace(self, variables=tuple(variables))

    def followed_by(self, others: "Exogenous") -> "Exogenous":
        """Return what is known of these histories and then of the ``others``."""
        variables = (
            replace(a, past=np.append(a.past, b.past), future=np.vstack([a.future, b.future]))
            for a, b in zip(self.variables, others.variables, strict=True)
        )
        return replace(self, variables=tuple(variables))
