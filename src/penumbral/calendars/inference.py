"""Which calendar a set of times follows, judged by the steps from each time to the next."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from penumbral.calendars.frequency import IRREGULAR, Frequency
from penumbral.calendars.opening import without_closed_times
from penumbral.calendars.steps import (
    MONTH_END,
    month_number,
    month_start,
    steps_between,
    weekday,
)
from penumbral.calendars.units import DAY, HOUR, MINUTE, SECOND, WEEK, Integers

_SAMPLE = 8_000
"""How many steps are judged."""
_ROUND_STEPS = np.array(
    [count * unit for unit in (SECOND, MINUTE) for count in (1, 2, 3, 5, 10, 15, 20, 30)]
    + [count * HOUR for count in (1, 2, 3, 4, 6, 8, 12)]
)
"""The steps that a logger may be set to."""
# A calendar holds when nearly all steps are on it, so that the few others can be named as faults.
_NEARLY_ALL = 0.95
# The share of steps that skip nothing: what a plain calendar needs, and what a loose one does.
_SOME, _MOST = 0.25, 0.75
_SHIFTS = 6
"""The most times of day that count as shifts."""
_EXCEPTIONS = 0.02
"""A weekday with no greater share of the rows is a closed one with exceptions."""


@dataclass(frozen=True)
class _Pairs:
    """Times that follow each other within a series."""

    earlier: Integers
    later: Integers
    series: Integers
    dated: bool

    def fit(self, frequency: Frequency, unbroken: float) -> bool:
        steps, off = steps_between(self.earlier, self.later, frequency, self.dated)
        on = ~off & (steps > 0)
        return bool(on.mean() >= _NEARLY_ALL and (on & (steps == 1)).mean() >= unbroken)


Candidates = Iterator[tuple[Frequency, float]]
"""Calendars to try in turn, each with the share of unbroken steps that it needs."""


def infer_frequency(
    times: Integers, series: Integers, unit: str | None = None, *, sparse: bool = False
) -> Frequency:
    """Return the calendar of times that are sorted within their series.

    ``unit`` is "year" or "step" for plain numbers, and None for dates. ``sparse`` says that most
    steps may have no time.
    """
    at = np.flatnonzero((times[1:] != times[:-1]) & (series[1:] == series[:-1]))
    if not at.size:
        return Frequency(unit or "day")
    if at.size > _SAMPLE:
        at = at[np.random.default_rng(0).integers(at.size, size=_SAMPLE)]
    pairs = _Pairs(times[at], times[at + 1], series[at], dated=unit is None)
    distances = pairs.later - pairs.earlier
    candidates: Candidates
    if unit:
        candidates = ((Frequency(unit, size), _SOME) for size in _sizes(distances))
    elif (pairs.earlier // DAY != pairs.later // DAY).mean() < _NEARLY_ALL:
        candidates = _within_days(distances, pairs.later % DAY)
    else:
        candidates = _by_date(pairs)
    if sparse:
        days = [(Frequency("day"), 0.0)] * (unit is None and not (pairs.later % DAY).any())
        candidates = chain(((each, 0.0) for each, needs in candidates if needs == _SOME), days)
    return next((found for found, needs in candidates if pairs.fit(found, needs)), IRREGULAR)


def settled(frequency: Frequency, times: Integers, *, events: bool = False) -> Frequency:
    """Complete a frequency from the times that have values: their open hours, or days of the month.

    ``events`` says that a step without a time is a quiet one, and not a lost reading.
    """
    if frequency.unit == "half month" and not frequency.month_days:
        return replace(frequency, month_days=_two_days(times // DAY)[0])
    return without_closed_times(frequency, times, events=events)


def _two_days(days: Integers) -> tuple[tuple[int, ...], float]:
    """Return the commonest two days of the month that lie half a month apart, and their share."""
    day, to_end = _place_in_month(days)
    counts = np.bincount(np.where(to_end == 1, MONTH_END, day + 1), minlength=MONTH_END + 1)
    pairs = [(first, first + apart) for apart in (15, 14, 16) for first in range(1, 32 - apart)]
    best = max(pairs, key=lambda pair: counts[list(pair)].sum())
    return best, counts[list(best)].sum() / len(days)


def filled_share(times: Integers, frequency: Frequency) -> float:
    """Return how much of a calendar some sorted, distinct dates fill, from first to last."""
    if frequency == IRREGULAR:
        return 0.0
    return len(times) / (1 + int(steps_between(times[:-1], times[1:], frequency)[0].sum()))


def _usual(distances: Integers) -> int:
    """Return the shortest of the common distances: longer ones may be gaps."""
    sizes, counts = np.unique(distances, return_counts=True)
    return int(sizes[np.argmax(2 * counts >= counts.max())])


def _sizes(distances: Integers) -> list[int]:
    return [size for size in (_usual(distances), int(np.gcd.reduce(distances))) if size > 0]


def _divides(size: int, distances: Integers) -> bool:
    return bool((distances % size == 0).mean() >= _NEARLY_ALL)


def _within_days(distances: Integers, clocks: Integers) -> Candidates:
    for size in _sizes(distances):
        if size % SECOND == 0 and _divides(size, distances):
            yield Frequency.of_length(size), _SOME
    # Shifts start at a few fixed times of day, which become the opening hours.
    starts = np.unique(clocks)
    if 1 < len(starts) <= min(len(clocks) // 5, _SHIFTS) and not (starts % MINUTE).any():
        yield Frequency.of_length(int(np.gcd.reduce([HOUR, *starts]))), 0.0
    # Loggers stamp a reading a little early or late.
    nearness = np.abs(_ROUND_STEPS / np.median(distances) - 1)
    if nearness.min() < 0.05:
        yield Frequency.of_length(int(_ROUND_STEPS[nearness.argmin()])), _MOST


def _by_date(pairs: _Pairs) -> Candidates:
    earlier, later = pairs.earlier // DAY, pairs.later // DAY
    distances = later - earlier
    months = month_number(later) - month_number(earlier)
    (day, to_end), (next_day, next_to_end) = _place_in_month(earlier), _place_in_month(later)
    drift = np.minimum(np.abs(next_day - day), np.abs(next_to_end - to_end))
    monthly = [Frequency.of_months(size) for size in _sizes(months)]
    if (drift == 0).mean() >= _MOST:
        yield from ((frequency, _SOME) for frequency in monthly)
    for size in _sizes(distances):
        if size > 1 and _divides(size, distances):
            yield Frequency.of_length(size * DAY), _SOME
    # A payday moves off weekends.
    if 13 <= np.median(distances) <= 18 and _two_days(np.r_[earlier, later])[1] >= 0.6:
        yield Frequency("half month"), _MOST
    # A weekly report moves by a day round holidays.
    if (distances % 7 == 0).mean() >= 0.6:
        yield Frequency.of_length(max(_usual(distances) // 7, 1) * WEEK), _MOST
    if np.median(distances) > 20:
        needs = _SOME if (drift <= 4).mean() >= _NEARLY_ALL else _MOST
        yield from ((frequency, needs) for frequency in monthly)
    elif not _has_occasional_weekday(later, pairs.series):
        yield from _working_weeks(pairs, distances)
        yield Frequency("day"), _SOME


def _place_in_month(days: Integers) -> tuple[Integers, Integers]:
    months = month_number(days)
    return days - month_start(months), month_start(months + 1) - days


def _has_occasional_weekday(days: Integers, series: Integers) -> bool:
    """An exchange that opens on a few Saturdays keeps neither a five- nor a six-day week."""
    weekdays = weekday(days)
    counts = np.bincount(weekdays, minlength=7)
    rarest = np.where(counts > 0, counts, len(days)).argmin()
    concerned = np.isin(series, series[weekdays == rarest])
    counts = np.bincount(weekdays[concerned], minlength=7)
    is_exception = counts[rarest] <= _EXCEPTIONS * counts.sum()
    return bool(counts.min() == 0 and 3 * counts[rarest] < counts.max() and not is_exception)


def _working_weeks(pairs: _Pairs, distances: Integers) -> Candidates:
    """Offer weeks without certain days, once the times have skipped those days often enough."""
    counts = np.bincount(weekday(np.r_[pairs.earlier, pairs.later] // DAY), minlength=7)
    # A few series that are open every day make no exceptions: their weeks are unbroken.
    seen = counts > _EXCEPTIONS * counts.sum() * (counts.min() == 0)
    own_week = Frequency("business day", weekmask="".join(str(int(day)) for day in seen))
    for frequency, weeks, needs in ((own_week, 3, _MOST), (Frequency("business day"), 1, 0.5)):
        skipped = distances - steps_between(pairs.earlier, pairs.later, frequency)[0]
        closed = np.array([mark == "0" for mark in frequency.weekmask])
        if seen.sum() > 1 and not seen[closed].any() and skipped.sum() >= weeks * closed.sum() > 0:
            yield frequency, needs
