"""Aggregation operators: a generator, a kind of mean, and whether it is the geometric dual."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Final

import numpy as np

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.errors import InputError, counted, option
from penumbral.sets import aggregation
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP, Family
from penumbral.sets.generators import (
    DEFAULT_PARAMETERS,
    Curve,
    Generator,
    named_generator,
    own_generator,
)
from penumbral.sets.operations import Cells, Growing, algebraic, from_logarithms, logarithms

MEANS: Final = ("weighted", "ordered", "bonferroni", "heronian")
"""The kinds of mean. Each takes any generator."""

_SIDES = ("average", "geometric")
"""The words for a mean built on sums, and for its dual built on products."""
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
"""A parameter as it is typed."""
_WORD = re.compile(
    rf"({'|'.join([*DEFAULT_PARAMETERS, *MEANS, *_SIDES])})"
    rf"(?:\s*[:=(]\s*({_NUMBER}(?:\s*,\s*{_NUMBER})*)\s*\)?)?[-+,\s]*"
)
"""One word of an operator's name, with any numbers after it."""


@dataclass(frozen=True)
class Operator:
    """A way to join cells, built from the additive generator g of a t-norm.

    .. math:: weighted average = (1 − g⁻¹(Σ w g(1 − μ)), g⁻¹(Σ w g(η)), g⁻¹(Σ w g(ν)))

    The formula applies to degree^q, and to each phase and each end of an interval. A radius is
    the weighted mean of the radii. The manual's page on operators has the other means. Give an
    operator to ``FuzzyArray.weighted_average``, ``read_sets`` or ``rank``.

    Parameters
    ----------
    generator
        ``algebraic``, ``einstein``, ``hamacher``, ``frank``, ``dombi`` or ``aczel-alsina``; or
        your own function g(t) of an array, which falls to g(1) = 0.
    parameter
        The generator's parameter. Your own function is then called as g(t, parameter).
    inverse
        The inverse of your own generator, called in the same way. It is found numerically if not
        given, which is slower.
    mean
        ``weighted``, ``ordered``, ``bonferroni`` or ``heronian``.
    powers
        The two exponents of a Bonferroni or Heronian mean.
    positions
        The weights of an ordered mean, from the best cell to the worst. Default: a bell.
    geometric
        Whether μ and ν change roles, which turns a sum into a product.

    Examples
    --------
    >>> str(Operator("dombi", 3, mean="bonferroni"))
    'dombi:3+bonferroni:1,1'
    >>> Operator.named("Einstein geometric") == Operator("einstein", geometric=True)
    True
    """

    generator: str | Callable[..., Floats] = "algebraic"
    parameter: float | None = None
    _: KW_ONLY
    inverse: Callable[..., Floats] | None = None
    mean: str = "weighted"
    powers: Sequence[float] = (1, 1)
    positions: Sequence[float] | None = None
    geometric: bool = False

    def __post_init__(self) -> None:
        if self.mean not in MEANS:
            raise InputError(f"An operator's mean is one of {', '.join(MEANS)}, not {self.mean!r}.")
        if not isinstance(self.parameter, Real | None):
            raise InputError(f"An operator's parameter is a number, not {self.parameter!r}.")
        if isinstance(self.generator, str) and self.parameter is None:
            object.__setattr__(self, "parameter", DEFAULT_PARAMETERS.get(self.generator))
        object.__setattr__(self, "powers", _amounts(self.powers, "two powers", 2))
        if self.positions is not None:
            object.__setattr__(self, "positions", _amounts(self.positions, "position weights"))
        self._generator()

    @classmethod
    def named(cls, name: "OperatorLike") -> "Operator":
        """Return the operator with a name such as ``einstein`` or ``dombi:3+bonferroni:1,2``.

        Parameters
        ----------
        name
            A generator, a mean and ``geometric``, each optional, with any numbers after a colon.
            Also an operator, your own generator, or ``None`` for the algebraic weighted average.

        Examples
        --------
        >>> Operator.named("hamacher:0.5").parameter
        0.5
        """
        if isinstance(name, Operator):
            return name
        if not isinstance(name, str):
            return cls() if name is None else cls(name)
        words = _words(name)
        generator, mean, side = (
            _one_of(kind, words, name) for kind in (tuple(DEFAULT_PARAMETERS), MEANS, _SIDES)
        )
        parameters, numbers = words.get(generator, ()), words.get(mean, ())
        if len(parameters) > 1 or words.get(side) or (numbers and mean == "weighted"):
            raise _not_known(name)
        return cls(
            generator,
            parameters[0] if parameters else None,
            mean=mean,
            powers=numbers if numbers and mean != "ordered" else (1, 1),
            positions=numbers if numbers and mean == "ordered" else None,
            geometric=side == "geometric",
        )

    @property
    def growing(self) -> Growing:
        """The degree that accumulates."""
        return NON_MEMBERSHIP if self.geometric else MEMBERSHIP

    @np.errstate(all="ignore")
    def aggregate(self, cells: Cells, family: Family, weights: Floats) -> Cells:
        """Join the members along the first axis. The result is not checked against ``family``.

        ``weights`` has one a member, or one for each member's every cell.
        """
        self._check_members(cells)
        if family.is_number and self == Operator():
            return aggregation.weighted_mean(cells, weights)
        generator, logs = self._generator(), logarithms(cells, family, self.growing)
        if self.mean == "ordered":
            weights = aggregation.ordered_weights(cells, family, weights, self.positions)
        if self.mean in ("weighted", "ordered") or len(cells) == 1:
            mean = aggregation.generated_mean(generator, logs, weights)
        else:
            sided = family.marks(MEMBERSHIP, NON_MEMBERSHIP)[: logs.shape[-1]]
            mean = aggregation.paired_mean(
                generator, logs, weights, sided, self.powers, self.mean == "heronian"
            )
        radius = aggregation.weighted_mean(cells[..., -1:], weights) if family.circular else mean
        return from_logarithms(mean, radius, family, self.growing)

    @np.errstate(all="ignore")
    def combined(self, left: Cells, right: Cells, family: Family) -> Cells:
        """Return the sum, or if ``geometric`` the product, with the greater radius. Unchecked."""
        if self.generator == "algebraic":  # Plain products are exact, and several times as fast.
            return algebraic(left, right, family, self.growing)
        logs = (logarithms(cells, family, self.growing) for cells in (left, right))
        total = aggregation.generated_sum(self._generator(), *logs)
        return from_logarithms(total, np.maximum(left, right), family, self.growing)

    @np.errstate(all="ignore")
    def repeated(self, cells: Cells, family: Family, times: float) -> Cells:
        """Return the multiple, or if ``geometric`` the power, with the same radius. Unchecked."""
        logs = logarithms(cells, family, self.growing)
        multiple = aggregation.generated_multiple(self._generator(), logs, times)
        return from_logarithms(multiple, cells, family, self.growing)

    def __str__(self) -> str:
        def written(word: str, numbers: Sequence[float] | None) -> str:
            return f"{word}:{','.join(f'{number:.15g}' for number in numbers)}" if numbers else word

        own = getattr(self.generator, "__name__", "own").replace("<lambda>", "own")
        name = self.generator if isinstance(self.generator, str) else own
        words = [written(name, None if self.parameter is None else [self.parameter])]
        if self.mean != "weighted":
            numbers = self.positions if self.mean == "ordered" else self.powers
            words.append(written(self.mean, numbers))
        return "+".join(words + ["geometric"] * self.geometric)

    def _generator(self) -> Generator:
        if callable(self.generator):
            return own_generator(
                self._bound(self.generator), self.inverse and self._bound(self.inverse)
            )
        if not isinstance(self.generator, str) or self.generator not in DEFAULT_PARAMETERS:
            raise _not_known(self.generator)
        if DEFAULT_PARAMETERS[self.generator] is None and self.parameter is not None:
            having = [name for name, default in DEFAULT_PARAMETERS.items() if default]
            raise InputError(
                f"{option('operator', self.generator)} has no parameter. These have one: "
                f"{', '.join(having)}."
            )
        return named_generator(self.generator, self.parameter)

    def _bound(self, function: Callable[..., Floats]) -> Curve:
        return function if self.parameter is None else lambda t: function(t, self.parameter)

    def _check_members(self, cells: Cells) -> None:
        members = len(cells)
        if self.mean == "ordered" and self.positions and len(self.positions) != members:
            raise InputError(
                f"{option('operator', str(self))} weighs {counted(len(self.positions), 'position')}"
                f", but there are {members:,} judgements to join. Give a weight for each position, "
                "or none."
            )
        pairs = members * math.prod(cells.shape[:-1])
        if self.mean in ("bonferroni", "heronian") and pairs > limits.OPERATOR_PAIRS:
            raise InputError(
                f"{option('operator', str(self))} would join {pairs:,} pairs of cells; the limit "
                f"is {limits.OPERATOR_PAIRS:,}. Use a weighted or an ordered mean."
            )


OperatorLike = Operator | str | Callable[..., Floats] | None
"""What ``Operator.named`` takes."""


def _words(name: str) -> dict[str, tuple[float, ...]]:
    """Split a name into its words, each with its numbers. "Aczél–Alsina" is read as typed."""
    letters = unicodedata.normalize("NFKD", name.casefold().strip())
    plain = re.sub(r"[_–]|(?<=aczel) ", "-", letters.replace("\N{COMBINING ACUTE ACCENT}", ""))
    found = _WORD.findall(plain)
    if not found or _WORD.sub("", plain) or len(dict(found)) < len(found):
        raise _not_known(name)
    return {word: tuple(map(float, re.findall(_NUMBER, numbers))) for word, numbers in found}


def _one_of(kind: Sequence[str], words: dict[str, tuple[float, ...]], name: str) -> str:
    """Return the word of this kind that the name holds, or else the first of the kind."""
    # "ordered weighted average" and "weighted Bonferroni" are how papers name those means.
    found = [word for word in kind if word in words and (word != "weighted" or words[word])]
    if len(found) > 1:
        raise InputError(f"{option('operator', name)} names {' and '.join(found)}. Keep one.")
    return found[0] if found else kind[0]


def _amounts(values: Sequence[float], what: str, count: int | None = None) -> tuple[float, ...]:
    try:
        numbers = tuple(map(float, values))
    except (TypeError, ValueError):
        numbers = ()
    possible = any(numbers) and all(0 <= number < math.inf for number in numbers)
    if not possible or count not in (None, len(numbers)):
        raise InputError(
            f"{option('operator')} needs {what} of at least 0, and not all 0; it has {values!r}."
        )
    return numbers


def _not_known(name: object) -> InputError:
    return InputError(
        f"{option('operator', name)} is not known. Name a generator "
        f"({', '.join(DEFAULT_PARAMETERS)}), a mean ({', '.join(MEANS)}) or both, with any "
        "parameter after a colon, as in dombi:3+bonferroni. Add geometric for the geometric form."
    )
