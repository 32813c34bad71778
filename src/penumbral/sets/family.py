"""The families of fuzzy sets. A family is data: degrees, a power, ends, phases, a radius."""

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import Final

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.errors import InputError, option

MEMBERSHIP: Final = "membership"
"""μ: how far a judgement is in favour."""
ABSTINENCE: Final = "abstinence"
"""η: how far it declines to take a side."""
NON_MEMBERSHIP: Final = "non_membership"
"""ν: how far it is against."""
ENDS: Final = ("lower", "upper")
"""The last word in the name of each part of an interval family."""
MAX_RADIUS = math.sqrt(2)
"""The greatest radius: the distance from (1, 0) to (0, 1)."""
TOLERANCE = 1e-9
"""How far floating point may carry a cell past its constraint: 0.1 + 0.2 + 0.7 is valid."""

SINGLE = (MEMBERSHIP,)
"""The degree of an ordinary fuzzy set."""
PAIR = (MEMBERSHIP, NON_MEMBERSHIP)
"""The degrees of the intuitionistic family and its powers."""
TRIPLE = (MEMBERSHIP, ABSTINENCE, NON_MEMBERSHIP)
"""The degrees of the picture family and its powers."""
TRIANGLE = ("l", "m", "u")
"""The corners of a triangular fuzzy number: its least, its likeliest and its greatest value."""
TRAPEZOID = ("a", "b", "c", "d")
"""The corners of a trapezoidal one, which is fully possible from b to c."""
NUMBERS: Final = {"triangular": TRIANGLE, "trapezoidal": TRAPEZOID}
"""The families of fuzzy numbers, whose cells hold rising corners in place of degrees."""

BASES: dict[str, tuple[tuple[str, ...], float | None]] = {
    "fuzzy": (SINGLE, 1),
    "intuitionistic": (PAIR, 1),
    "pythagorean": (PAIR, 2),
    "q-rung": (PAIR, None),
    "picture": (TRIPLE, 1),
    "spherical": (TRIPLE, 2),
    "t-spherical": (TRIPLE, None),
}
"""Each plain family's degrees and power; ``None`` where the user gives the power."""

_NAMED = BASES | {"fermatean": (PAIR, 3), "neutrosophic": (TRIPLE, 1)}
_NAMED |= {name: (corners, 1) for name, corners in NUMBERS.items()}
_PREFIX_WORDS = ("complex", "circular", "interval", "single", "valued")
"""The words of a name that do not name its plain family. Papers say "interval-valued"."""


@dataclass(frozen=True)
class Family:
    """A family of fuzzy sets, whose cells satisfy Σ degree^q ≤ 1, and Σ phase^q ≤ 1 if complex.

    Parameters
    ----------
    degrees
        Membership alone, with non-membership, or with abstinence too; or a number's corners.
    q
        The power in the constraint, at least 1.
    complex
        Whether each degree has a phase in [0, 1].
    circular
        Whether each cell has a radius in [0, √2].
    interval
        Whether each degree and phase has a lower and an upper end.
    neutrosophic
        Whether the three degrees are truth, indeterminacy and falsity. Each is then free in
        [0, 1], and indeterminacy counts against a cell as falsity does.
    fermatean
        Whether pairs with q = 3 go by that name. It changes nothing else.

    Examples
    --------
    >>> Family.named("interval-fuzzy").parts
    ('membership_lower', 'membership_upper')
    >>> Family.named("complex-picture").degrees
    ('membership', 'abstinence', 'non_membership')
    >>> Family.named("circular-q-rung", q=2).name
    'circular-pythagorean'
    """

    degrees: tuple[str, ...]
    q: float = 1
    complex: bool = False
    circular: bool = False
    interval: bool = False
    neutrosophic: bool = False
    fermatean: bool = field(default=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.degrees not in (SINGLE, PAIR, TRIPLE, *NUMBERS.values()):
            raise InputError(f"A family's degrees are {SINGLE}, {PAIR} or {TRIPLE}.")
        if self.is_number and (self.q != 1 or self.complex or self.circular or self.interval):
            raise InputError(
                "A fuzzy number has only its corners: no power, phase, radius or ends."
            )
        if self.neutrosophic and (self.degrees != TRIPLE or self.q != 1):
            raise InputError("A neutrosophic cell has three degrees, and no power.")
        possible = isinstance(self.q, Real) and 1 <= float(self.q) < math.inf
        if not possible or (self.degrees == SINGLE and self.q != 1):
            raise InputError(
                f"{option('q', self.q)} is not possible: the power is a number of at least 1, "
                "and 1 where there is membership alone."
            )

    @classmethod
    def named(
        cls, name: "str | Family", q: float | None = None, *, default_q: float | None = None
    ) -> "Family":
        """Return the family with a name such as ``complex-picture`` or ``circular-q-rung``.

        Parameters
        ----------
        name
            A plain family, after any of ``interval-``, ``complex-`` and ``circular-``.
        q
            The power, which ``q-rung`` and ``t-spherical`` need.
        default_q
            The power that those two take where ``q`` is not given.

        Examples
        --------
        >>> str(Family.named("interval-q-rung", q=3))
        'interval-q-rung (q = 3)'
        """
        if isinstance(name, Family):
            return name if q is None else cls.named(name.name, q)
        words = str(name).casefold().replace("_", " ").replace("-", " ").split()
        base = "-".join(word for word in words if word not in _PREFIX_WORDS)
        if base not in _NAMED:
            raise InputError(
                f"{name!r} is not a family. Choose from {', '.join(_NAMED)}; all but the last "
                "two with 'interval-', 'complex-' or 'circular-' before it if need be."
            )
        degrees, own_power = _NAMED[base]
        power = (own_power or default_q) if q is None else q
        if power is None:
            raise InputError(f"The {base} family needs its power: add {option('q', 3)}, say.")
        if own_power not in (None, power):
            raise InputError(
                f"The {base} family has the power {own_power}, not {power}. Leave out "
                f"{option('q')}, or use the q-rung or t-spherical family."
            )
        return cls(
            degrees,
            power,
            "complex" in words,
            "circular" in words,
            "interval" in words,
            base == "neutrosophic",
            base == "fermatean",
        )

    @property
    def name(self) -> str:
        """The name that ``named`` reads, without the power."""
        base = next(
            name
            for name, (degrees, power) in _NAMED.items()
            if degrees == self.degrees and power in (self.q, None)
        )
        if self.neutrosophic:
            base = "neutrosophic"
        elif self.fermatean and (self.degrees, self.q) == _NAMED["fermatean"]:
            base = "fermatean"
        prefix = "interval-" * self.interval + "complex-" * self.complex
        return prefix + "circular-" * self.circular + base

    @property
    def is_number(self) -> bool:
        """Whether a cell is a triangular or a trapezoidal number."""
        return self.degrees in NUMBERS.values()

    @property
    def degree_names(self) -> tuple[str, ...]:
        """What a reader calls the degrees."""
        if self.neutrosophic:
            return "truth", "indeterminacy", "falsity"
        return tuple(degree.replace("_", "-") for degree in self.degrees)

    @property
    def parts(self) -> tuple[str, ...]:
        """The numbers in a cell, in their stored order: each of ``layers``, then any radius."""
        kinds = ("", "_phase")[: 1 + self.complex]
        ends = [f"_{end}" for end in ENDS] if self.interval else [""]
        graded = (degree + kind + end for kind in kinds for end in ends for degree in self.degrees)
        return (*graded, *["radius"] * self.circular)

    @property
    def ends(self) -> int:
        """How many numbers give one degree: 2 in an interval family, else 1."""
        return 1 + self.interval

    @property
    def layers(self) -> tuple[slice, ...]:
        """Where each run of μ, η, ν stands in a cell. All runs obey the same rules.

        The degrees come before any phases, and each one's lower ends before its upper ends.
        """
        count, layers = len(self.degrees), self.ends * (1 + self.complex)
        return tuple(slice(at * count, (at + 1) * count) for at in range(layers))

    @property
    def signs(self) -> Floats:
        """For each part: 1 where more is better, −1 where less is, and 0 where neither."""
        return self.marks(MEMBERSHIP) * 1.0 - self.marks(NON_MEMBERSHIP)

    @property
    def part_shares(self) -> Floats:
        """How much each part counts in a measure: an interval's two ends count ½ each."""
        return np.where(self.marks("radius"), 1.0, 1 / self.ends)

    @property
    def tops(self) -> Floats:
        """The greatest value of each part."""
        return np.where(self.marks("radius"), MAX_RADIUS, math.inf if self.is_number else 1.0)

    def marks(self, *kinds: str) -> NDArray[np.bool_]:
        """Mark the parts of these kinds, a degree's phase and ends together with it.

        Indeterminacy behaves as a non-membership, and each corner of a number as a membership.
        """
        own = (MEMBERSHIP,) * len(self.degrees) if self.is_number else self.degrees
        if self.neutrosophic:
            own = (MEMBERSHIP, NON_MEMBERSHIP, NON_MEMBERSHIP)
        kind_of_part = own * len(self.layers) + ("radius",) * self.circular
        return np.array([kind in kinds for kind in kind_of_part])

    def layered(self, cells: Floats) -> Floats:
        """Return cells without any radius, their last axis split as (degree or phase, end, μην)."""
        shape = (1 + self.complex, self.ends, len(self.degrees))
        return cells[..., : math.prod(shape)].reshape(*cells.shape[:-1], *shape)

    def check_degrees(self) -> None:
        """Refuse fuzzy numbers, for an operation that is defined on degrees."""
        if self.is_number:
            raise InputError(
                f"This needs degrees of membership, and the cells are {self} numbers. Those can "
                "be ranked, and joined by their arithmetic mean."
            )

    def __str__(self) -> str:
        name = self.name
        return f"{name} (q = {self.q:g})" if name.endswith(("q-rung", "t-spherical")) else name
