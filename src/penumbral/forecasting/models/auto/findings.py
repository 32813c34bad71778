"""What AutoFTS found in a series, in the series' own units."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from penumbral.arrays import Floats
from penumbral.errors import counted

Source = Literal[
    "calendar", "holidays", "events", "columns", "trained", "own past", "pooled", "shared"
]


class Firing(NamedTuple):
    """A rule with weight, and what it adds to one forecast at each step."""

    source: Source
    condition: str
    support: int
    changes: Floats
    effect: float | None = None
    """Where its right side is a constant: that, as a share or, below a floor of 0, an amount."""


@dataclass(frozen=True, eq=False)
class Season:
    """A repeating pattern. ``effects[i]`` belongs to the positions t with t % length == i.

    An effect is a share of the level if the season is multiplicative, else in the series' units.
    """

    length: int
    multiplicative: bool
    effects: Floats


@dataclass(frozen=True)
class Rule:
    """A fuzzy rule that has weight, and what it does to the forecast.

    ``source`` is "calendar", "holidays", "events", "columns", "trained", "own past" or "pooled".
    ``change`` is its effect on a step, in the series' units, and ``share`` the same against the
    value otherwise expected; None for a series with negative values. ``support`` counts the points
    that it was learned from or read, or for a pooled rule the series. ``moved`` is what it adds
    to all steps of this forecast together.

    >>> print(Rule("columns", "when temperature is hot", 40.0, 0.18, 31, 52.0))
    When temperature is hot, values are 18% higher (31 cases).
    """

    source: str
    condition: str
    change: float
    share: float | None
    support: int
    moved: float

    def __str__(self) -> str:
        cases = counted(self.support, *(("series",) * 2 if self.source == "pooled" else ("case",)))
        basis = cases if self.support else self.basis
        return f"{self.condition[0].upper()}{self.condition[1:]}, values are {self.size} ({basis})."

    @property
    def basis(self) -> str:
        """What a rule rests on that has no case in its own series."""
        if "than ever before" in self.condition:
            return "carried on from the values seen"
        return f"learned from other {'days like it' if self.source == 'holidays' else 'series'}"

    @property
    def size(self) -> str:
        """The effect in words, to two digits: "18% higher", "9.6 times as high", or "2.5 lower"."""
        if self.share is not None and self.share >= 2:
            return f"{float(f'{1 + self.share:.2g}'):,.12g} times as high"
        number, sign = (self.change, "") if self.share is None else (100 * self.share, "%")
        return f"{float(f'{abs(number):.2g}'):,.12g}{sign} {'higher' if number > 0 else 'lower'}"


@dataclass(frozen=True, eq=False)
class Split:
    """Three parts that add up to the forecast at each step. The level includes its trend."""

    level: Floats
    season: Floats
    rules: Floats


@dataclass(frozen=True)
class HolidayEffect:
    """The change that a holiday brings at the present level, learned from ``count`` of them."""

    name: str
    change: float
    count: int


@dataclass(frozen=True)
class Findings:
    """The parts of a fitted model.

    ``faint_seasons`` are the lengths of seasons that are not clear, yet shape the forecast.
    ``trend`` is the change a step at the series' end. ``outliers`` are the positions set aside.
    ``odd_latest`` counts the latest points that lie far outside what their past predicted.
    ``rules`` start with those that moved the forecast most. ``rule_weight`` is the weight that the
    rules on the series' own past got, and ``pooled_weight`` that of the rules from all series.
    ``naive_share`` is how far the forecast repeats the last cycles as they were.
    ``drivers_used`` names the events and other columns whose rules earned weight.
    """

    seasons: tuple[Season, ...]
    level: float
    trend: float
    intermittent: bool
    rule_weight: float
    rules: tuple[Rule, ...]
    holidays: tuple[HolidayEffect, ...]
    outliers: tuple[int, ...]
    odd_latest: int
    faint_seasons: tuple[int, ...]
    pooled_weight: float
    naive_share: float
    drivers_used: tuple[str, ...]
    split: Split
