"""The form that the ranking methods share, and the numbers that tune them."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Final

from penumbral.arrays import Floats
from penumbral.decision.methods.matrix import Matrix
from penumbral.errors import InputError, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import checked_numbers
from penumbral.sets.operators import Operator

OwnMethod = Callable[[FuzzyArray, Floats], Floats]
"""A score an item, higher for better, from the cells (costs complemented) and the weights."""


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """Everything that a method can be tuned by. Each takes what concerns it."""

    hesitation: bool = False
    normalisation: str | None = None
    """``vector`` or ``minmax``, for the textbook form of TOPSIS."""
    operator: Operator | None = None
    fuzzy_weights: FuzzyArray | None = None
    p: float | None = None
    """The attitude to a radius, from 0 for a pessimist to 1. Without it, radii do not count."""
    v: float = 0.5
    """VIKOR's share for the group's utility, against the greatest regret."""
    lambda_: float = 0.5
    """WASPAS's share for the sum, against the product."""
    tau: float = 0.02
    """The gap in CODAS's Euclidean distances from which the taxicab distance counts too."""
    theta: float = 1.0
    """What TODIM divides losses by."""


class Scoring(ABC):
    """A method that has done its work on a matrix, but for the weights."""

    matrix: Matrix
    variant: str = ""
    """Which of the method's published forms this is, in a sentence."""

    @property
    def sets(self) -> FuzzyArray:
        """The cells that are scored."""
        return self.matrix.sets

    @abstractmethod
    def __call__(self, weights: Floats) -> Floats:
        """Return each item's score, higher for better."""

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        """Return, by name, the figures of each item that lead to its score."""
        return {}

    def matrices(self) -> Mapping[str, Floats]:
        """Return, by name, the tables of items × criteria that those figures come from."""
        return {}

    def accuracy(self, weights: Floats) -> Floats:
        """Return what orders the items whose scores are equal."""
        return self.sets.accuracy() @ weights


class Summed(Scoring):
    """A score whose order follows from a few weighted sums of each item's own terms.

    New weights then cost one matrix product, and a range of weights has bounds that are cheap to
    find, which is what the exact search for tipping points rests on.
    """

    terms: Floats
    """What is summed: sums × items × criteria."""
    rises: tuple[bool, ...] = (True,)
    """For each sum, whether the score rises or falls with it."""

    def __call__(self, weights: Floats) -> Floats:
        return self.score(self.terms @ weights)

    def score(self, sums: Floats) -> Floats:
        """Turn the sums, on the first axis, into numbers that order items as their scores do."""
        return sums[0]


class OnBenefits(Scoring):
    """A method that scores the cells with their costs complemented."""

    @property
    def sets(self) -> FuzzyArray:
        return self.matrix.benefits


class Own(OnBenefits):
    """A researcher's own method."""

    def __init__(self, method: OwnMethod, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, self._method = matrix, method

    def __call__(self, weights: Floats) -> Floats:
        return checked_numbers(self._method(self.sets, weights), (len(self.sets),), "method")


@dataclass(frozen=True)
class Parameter:
    """One number of ``Tuning``."""

    field: str
    symbol: str
    greatest: float = 1
    positive: bool = False
    """Whether 0 is ruled out."""


PARAMETERS: Final[Mapping[str, Parameter]] = {
    "p": Parameter("p", "p"),
    "v": Parameter("v", "v"),
    "lambda": Parameter("lambda_", "λ"),
    "tau": Parameter("tau", "τ"),
    "theta": Parameter("theta", "θ", greatest=math.inf, positive=True),
}
"""The methods' own parameters. An operator's goes by the name ``operator``."""

_OTHER_NAMES = {"gamma": "operator", "γ": "operator"} | {
    parameter.symbol: name for name, parameter in PARAMETERS.items()
}


def parameter_name(typed: object, option_name: str, others: tuple[str, ...] = ()) -> str:
    """Return the name of the parameter that was typed; ``others`` are more that may be.

    >>> parameter_name("λ", "parameters")
    'lambda'
    """
    name = str(typed).strip().casefold()
    name, known = _OTHER_NAMES.get(name, name), (*others, *PARAMETERS, "operator")
    if name not in known:
        raise InputError(
            f"{option(option_name)} names {typed!r}, which is no parameter. Choose from "
            f"{', '.join(known)}."
        )
    return name


def tuned(tuning: Tuning, name: str, value: float, option_name: str) -> Tuning:
    """Return the tuning with one parameter changed, or refuse a value that it cannot take."""
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{option(option_name)} must give {name} a number, not {value!r}.")
    if name == "operator":
        operator = tuning.operator or Operator()
        if operator.parameter is None:
            raise InputError(
                f"{option(option_name)} names the operator's parameter, and {operator} has none. "
                f"Use one that has, such as {option('operator', 'dombi')}."
            )
        return replace(tuning, operator=replace(operator, parameter=value))
    parameter = PARAMETERS[name]
    if not 0 <= value <= parameter.greatest or (parameter.positive and value == 0):
        allowed = "above 0" if parameter.positive else f"from 0 to {parameter.greatest:g}"
        raise InputError(
            f"{option(option_name)} gives {name} the value {value:g}. Give it a number {allowed}."
        )
    change: dict[str, Any] = {parameter.field: float(value)}
    return replace(tuning, **change)
