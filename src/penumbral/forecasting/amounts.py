"""Capacities and bounds as people write them, and what they mean in each series' units."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.errors import InputError, listed, option
from penumbral.forecasting.checks import is_number
from penumbral.forecasting.intervals.prediction import UNBOUNDED
from penumbral.forecasting.runs import Runs
from penumbral.tables.series.table import SeriesTable

_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}([, ][0-9]{3})+(\.[0-9]*)?")
_MOST_FRACTION = 1.5  # Plain values that never pass this may be fractions, for a typed percentage.


@dataclass(frozen=True)
class Amount:
    """A number, with or without a per cent sign."""

    number: float
    in_percent: bool = False

    @classmethod
    def of(cls, given: object) -> "Amount | None":
        """Read a number or its text; None if it is neither.

        >>> Amount.of("92,5 %"), Amount.of("1,200"), Amount.of("30,40")
        (Amount(number=92.5, in_percent=True), Amount(number=1200.0, in_percent=False), None)
        """
        if not isinstance(given, str):
            return cls(float(given)) if is_number(given) else None
        text, in_percent = given.strip().removesuffix("%").strip(), given.strip().endswith("%")
        if in_percent:
            text = text.replace(",", ".")
        elif _THOUSANDS.fullmatch(text):
            text = re.sub("[, ]", "", text)
        try:
            return cls(float(text), in_percent) if math.isfinite(float(text)) else None
        except ValueError:
            return None

    def __str__(self) -> str:
        return f"{self.number:.15g}{'%' * self.in_percent}"


def _wholes(table: SeriesTable) -> Floats:
    return np.array([unit.whole for unit in table.units])


def _divisors(numbers: Floats | float, in_percent: Flags | bool, table: SeriesTable) -> Floats:
    """Return what turns typed numbers into each series' units; NaN where nothing does.

    On percentages, a plain 92 or 0.92 is read in the way that lies nearer to the values.
    """
    hundred, series = _wholes(table), Runs(table.offsets)
    if np.isnan(hundred).all() and not np.any(in_percent):
        return np.ones(len(table))
    sizes = np.abs(table.values)
    # The two readings are a factor of 100 apart, so they meet at 10 times the usual share.
    is_fraction = np.abs(numbers) <= np.minimum(10 * series.mean(sizes) / hundred, _MOST_FRACTION)
    of_plain = np.nan_to_num(np.where(is_fraction, 1, 100) / hundred, nan=1.0)
    are_fractions = np.isnan(hundred) & (series.reduced(np.fmax, sizes, 0) <= _MOST_FRACTION)
    return np.where(in_percent, 100 / np.where(are_fractions, 1.0, hundred), of_plain)


def _no_percentage(name: str, amount: Amount) -> InputError:
    return InputError(
        f"{option(name, str(amount))} is a percentage, and the values are not written as "
        f"percentages. Give it in the values' own units, such as {amount.number:.15g}."
    )


@dataclass(frozen=True)
class Capacity:
    """One amount for all series, or amounts by the series' names."""

    given: Amount | Mapping[str, Amount]

    @classmethod
    def checked(cls, above: object) -> "Capacity | None":
        """Return the option ``above`` as a capacity, or refuse it."""
        if above is None:
            return None
        if isinstance(above, Mapping):
            read = {str(name): Amount.of(each) for name, each in above.items()}
            if (named := {name: each for name, each in read.items() if each}) and named == read:
                return cls(named)
        elif amount := Amount.of(above):
            return cls(amount)
        raise InputError(
            f"{option('above', above)} is not a capacity. Give one number or percentage, or one "
            f"for each series by its name: {option('above', {'A': 30, 'B': 45})}."
        )

    @property
    def setting(self) -> object:
        """The option's value that gives this capacity again."""
        if isinstance(self.given, Amount):
            return _setting(self.given)
        return {name: _setting(amount) for name, amount in self.given.items()}

    @property
    def is_named(self) -> bool:
        return not isinstance(self.given, Amount)

    def of_series(self, table: SeriesTable) -> Floats:
        """Return the capacity of each series of the table in its own units; NaN if it has none."""
        if isinstance(self.given, Amount):
            return _in_units(self.given.number, self.given.in_percent, table)
        exact = self.given
        folded = {name.casefold(): amount for name, amount in exact.items()}
        own = [exact.get(name) or folded.get(name.casefold()) for name in table.ids]
        numbers = np.array([each.number if each else np.nan for each in own])
        signs = np.array([bool(each and each.in_percent) for each in own], bool)
        return _in_units(numbers, signs, table)

    def check(self, table: SeriesTable, added: Sequence[str] = ()) -> None:
        """Refuse a capacity that fits no series of a whole table, nor one that is ``added``."""
        for amount in set(self.given.values()) if isinstance(self.given, Mapping) else [self.given]:
            if amount.in_percent and np.isnan(_divisors(amount.number, True, table)).all():
                raise _no_percentage("above", amount)
        names = [*added, *table.ids, *(each.name for each in table.origin.skipped)]
        known = {name.casefold() for name in names} if self.is_named else set()
        for name in self.given if isinstance(self.given, Mapping) else ():
            if name.casefold() not in known:
                raise InputError(
                    f"{option('above')} names {name!r}, which is not a series. "
                    f"Choose from {listed(names)}."
                )


def _setting(amount: Amount) -> object:
    return str(amount) if amount.in_percent else amount.number


def _in_units(numbers: Floats | float, in_percent: Flags | bool, table: SeriesTable) -> Floats:
    divisors = _divisors(numbers, in_percent, table)
    # Rounded, so that 92% and 0.92 are the same number to the last bit.
    return np.where(divisors == 1, numbers, np.round(numbers / divisors, 12))


@dataclass(frozen=True)
class Bounds:
    """The floor and the ceiling that a user gave. Either may be missing."""

    floor: Amount | None = None
    ceiling: Amount | None = None

    @classmethod
    def checked(cls, bounds: object) -> "Bounds":
        """Return the option ``bounds``, a pair or the text "LO..HI", or refuse it."""
        if bounds is None:
            return cls()
        ends = bounds.split("..") if isinstance(bounds, str) else bounds
        if isinstance(ends, Sequence) and len(ends) == 2 and "..." not in str(bounds):
            given = [end not in (None, "", *UNBOUNDED) for end in ends]
            low, high = (Amount.of(end) for end in ends)
            sizes = [abs(end.number) for end in (low, high) if end]
            is_read = [bool(low), bool(high)] == given and any(given)
            is_rising = not (low and high) or low.number < high.number
            if is_read and is_rising and max(sizes) <= limits.FORECAST_VALUE:
                return cls(low, high)
        raise InputError(
            f"{option('bounds', bounds)} is not a floor and a higher ceiling. Give both, as in "
            f"{option('bounds', '0..40')}, or one, as in {option('bounds', '..40')}."
        )

    @property
    def setting(self) -> str | None:
        """The option's value that gives these bounds again."""
        return f"{self.floor or ''}..{self.ceiling or ''}" if self.floor or self.ceiling else None

    def of_series(self, table: SeriesTable) -> Floats:
        """Return a row for each series: its floor and its ceiling, infinite where it has none.

        Unless a ceiling is given, a percentage stays within 100% if it always has.
        """
        bounds, hundred = np.tile(UNBOUNDED, (len(table), 1)), _wholes(table)
        if not np.isnan(hundred).all():
            within = Runs(table.offsets).reduced(np.fmax, table.values, 0) <= hundred
            bounds[within, 1] = hundred[within]
        ends = {side: end for side, end in enumerate((self.floor, self.ceiling)) if end}
        if ends:
            # Both ends are in one unit, which a per cent sign or the larger end shows best.
            telling = max(ends.values(), key=lambda end: (end.in_percent, abs(end.number)))
            divisors = _divisors(telling.number, telling.in_percent, table)
            usable = ~np.isnan(divisors)
            if len(table) and not usable.any():
                raise _no_percentage("bounds", telling)
            for side, end in ends.items():
                bounds[usable, side] = end.number / divisors[usable]
            bounds[bounds[:, 0] >= bounds[:, 1], 1] = np.inf
        return bounds
