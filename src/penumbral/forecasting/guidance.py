"""What a user tells of the series beside their values: holidays, bounds, stretches to leave out."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from penumbral.errors import InputError, option
from penumbral.forecasting.amounts import Bounds
from penumbral.tables.series.table import SeriesTable


@dataclass(frozen=True)
class Stretch:
    """From one day, month, year or step to another, as typed. An empty end is open."""

    first: str
    last: str

    def __str__(self) -> str:
        return f"{self.first}..{self.last}"

    def holds(self, table: SeriesTable) -> NDArray[np.bool_]:
        """Mark the points of a table that lie within the stretch, both ends included."""
        inside = np.ones(len(table.times), bool)
        first = table.period(self.first, "exclude")[0] if self.first else None
        last = table.period(self.last, "exclude")[1] if self.last else None
        if first is not None and last is not None and last < first:
            raise InputError(
                f"{option('exclude', str(self))} ends before it starts. Give the earlier end first."
            )
        if first is not None:
            inside &= table.times >= first
        if last is not None:
            inside &= table.times <= last
        return inside


@dataclass(frozen=True)
class Guidance:
    """The options that apply to the series, whichever model forecasts them."""

    holidays: str | None = None
    exclude: tuple[Stretch, ...] = ()
    bounds: Bounds = field(default_factory=Bounds)

    @classmethod
    def checked(cls, holidays: str | None, exclude: object, bounds: object) -> "Guidance":
        """Return the options of these names, or refuse them."""
        return cls(holidays, _stretches(exclude), Bounds.checked(bounds))

    @property
    def settings(self) -> dict[str, object]:
        """The options' values that give this guidance again; None for one that is not set."""
        exclude = [str(stretch) for stretch in self.exclude] or None
        return {"holidays": self.holidays, "exclude": exclude, "bounds": self.bounds.setting}


def _stretches(exclude: object) -> tuple[Stretch, ...]:
    """Read one stretch or a list of them. Each is "FROM..TO", a pair, or a single period.

    >>> [str(each) for each in _stretches(["2020-03..2020-06", (None, 2001), "2024-07-01"])]
    ['2020-03..2020-06', '..2001', '2024-07-01..2024-07-01']
    """
    if exclude is None:
        return ()
    is_list = isinstance(exclude, list | tuple) and not _is_pair(exclude)
    return tuple(map(_stretch, exclude if is_list else [exclude]))  # type: ignore[call-overload]


def _is_pair(given: object) -> bool:
    """Only a tuple is a pair: a list of two months names two stretches, as a list of three does."""
    return (
        isinstance(given, tuple)
        and len(given) == 2
        and not any(isinstance(each, list | tuple) or ".." in str(each) for each in given)
    )


def _stretch(given: object) -> Stretch:
    ends = given if isinstance(given, list | tuple) else str(given).split("..")
    texts = ["" if end is None else str(end).strip() for end in ends]
    if len(texts) not in (1, 2) or not any(texts):
        raise InputError(
            f"{option('exclude', given)} is not a stretch of time. Give its first and last date, "
            f"as in {option('exclude', '2020-03-01..2020-06-30')}."
        )
    return Stretch(texts[0], texts[-1])
