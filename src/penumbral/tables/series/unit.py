"""What the values of a series are measured in."""

from collections.abc import Iterable
from enum import Enum


class Unit(Enum):
    """A value times ``scale``, followed by ``suffix``, is what a reader sees."""

    PLAIN = "", 1
    FRACTION = "%", 100
    """A percentage that is held as 0.45."""
    PERCENT = "%", 1
    """A percentage that is held as 45."""
    MINUTES = " minutes", 1
    """A duration, written as 0:05:30."""
    PRESENT = "", 1, True
    """How many are there at a step's end."""

    def __init__(self, suffix: str, scale: int, is_stock: bool = False) -> None:
        self.suffix, self.scale = suffix, scale
        self.adds_up = not (is_stock or self.is_percentage)
        """Whether a sum over several steps means anything."""

    @classmethod
    def shared_by(cls, units: Iterable["Unit"]) -> "Unit":
        """Return the unit that all have, else the plain one."""
        distinct = set(units)
        return distinct.pop() if len(distinct) == 1 else cls.PLAIN

    def of_sum(self) -> "Unit":
        return Unit.PLAIN if self.is_percentage else self

    @property
    def is_percentage(self) -> bool:
        return self.suffix == "%"

    @property
    def whole(self) -> float:
        """The value that stands for 100%; NaN for any other unit."""
        return 100 / self.scale if self.is_percentage else float("nan")
