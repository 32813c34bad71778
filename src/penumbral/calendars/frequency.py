"""The distance from one point of a series to the next, and how people spell it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from penumbral.calendars.units import DAY, HOUR, LONGEST, MINUTE, MONTH, SECOND, WEEK, WEEKDAYS
from penumbral.errors import InputError, option

LENGTHS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}
MONTHS = {"year": 12, "quarter": 3, "month": 1}
MONDAY_TO_FRIDAY = "1111100"

_OTHER_NAMES = {
    "hourly": "hour",
    "daily": "day",
    "weekly": "week",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annual": "year",
    "min": "minute",
    "weekday": "business day",
    "twice a month": "half month",
    "semi monthly": "half month",
    "semimonthly": "half month",
}
_DAY = "|".join(WEEKDAYS)
_CLOCK = "(?:[01]?[0-9]|2[0-4]):[0-5][0-9]"
_TERM = re.compile(rf"(?i)({_DAY})(?:-({_DAY}))?|({_CLOCK})(?:-({_CLOCK}))?")


@dataclass(frozen=True)
class Frequency:
    """A calendar of ``count`` units a step.

    Besides the units of time there are "business day", "half month", "step" (numbered points with
    no dates) and "irregular" (dated points taken as consecutive steps).

    >>> Frequency("minute", 15).name, Frequency("minute", 15).season_lengths
    ('15 minutes', (96, 672))
    >>> Frequency.named("hour, Mon-Fri 09:00-16:00").season_lengths
    (8, 40)
    """

    unit: str
    count: int = 1
    weekmask: str = MONDAY_TO_FRIDAY
    """Which days from Monday to Sunday are business days."""
    opening: tuple[int, ...] = ()
    """The only times of the week that occur, from Monday 00:00. Empty where all do."""
    month_days: tuple[int, ...] = ()
    """The two days of the month of half months, once they are known. 31 is the month's end."""

    @classmethod
    def of_length(cls, microseconds: int) -> "Frequency":
        """Return a step of whole seconds in the largest unit that divides it."""
        unit = next(unit for unit, length in LENGTHS.items() if microseconds % length == 0)
        return cls(unit, microseconds // LENGTHS[unit])

    @classmethod
    def of_months(cls, months: int) -> "Frequency":
        """Return a step of whole months in the largest unit that divides it."""
        unit = next(unit for unit, length in MONTHS.items() if months % length == 0)
        return cls(unit, months // MONTHS[unit])

    @classmethod
    def named(cls, name: object) -> "Frequency":
        """Return the frequency that a user or ``.name`` spells.

        >>> Frequency.named("business-day").name, Frequency.named("3 months").name
        ('business day', 'quarter')
        """
        step, hours = _split_opening(str(name))
        found = cls._plainly_named(step)
        if found and not hours:
            return found
        if found and found.can_close and (opening := _opening_times(hours, found.length)):
            return replace(found, opening=opening)
        raise InputError(
            f"{option('freq', name)} is not known. Choose from minute, hour, day, business-day, "
            "week, half-month, month, quarter, year, step and irregular, a multiple such as "
            "'15 minutes', or opening hours such as 'hour, Mon-Fri 09:00-17:00'."
        )

    @classmethod
    def _plainly_named(cls, name: str) -> "Frequency | None":
        words = re.findall(r"[0-9]+|[^0-9\s,_-]+", name.lower())
        days = [day.lower() for day in WEEKDAYS]
        if len(set(words)) > 1 and set(words) < set(days):
            if span := re.fullmatch(r"([a-z]+) ?- ?([a-z]+)", name.lower().strip()):
                first = days.index(span[1])
                words = (days * 2)[first : (days * 2).index(span[2], first) + 1]
            if len(set(words)) == len(days):
                return cls("day")
            return cls("business day", weekmask="".join(str(int(day in words)) for day in days))
        found = re.fullmatch(r"(?:([1-9][0-9]{0,14}) )?([a-z ]+?)s?", " ".join(words))
        if not found or name.startswith("-"):
            return None
        count, unit = int(found[1] or 1), _OTHER_NAMES.get(found[2], found[2])
        if unit in LENGTHS and count * LENGTHS[unit] < LONGEST:
            return cls.of_length(count * LENGTHS[unit])
        if unit in MONTHS and count * MONTHS[unit] * 28 * DAY < LONGEST:
            return cls.of_months(count * MONTHS[unit])
        is_single = unit in ("business day", "half month", "irregular") and count == 1
        return cls(unit, count) if unit == "step" or is_single else None

    @property
    def name(self) -> str:
        """The frequency in words. ``read_series`` takes it back as ``freq``."""
        if self.weekmask != MONDAY_TO_FRIDAY:
            marked = zip(WEEKDAYS, self.weekmask, strict=True)
            return ",".join(day for day, mark in marked if mark == "1")
        step = self.unit if self.count == 1 else f"{self.count} {self.unit}s"
        return f"{step}, {_opening_text(self.opening, self.length)}" if self.opening else step

    @property
    def length(self) -> int:
        """Microseconds in a step, or 0 where steps differ in length. Closed times may follow it."""
        return self.count * LENGTHS.get(self.unit, 0)

    @property
    def months(self) -> int:
        """Months in a step, or 0 where a step is not counted in months."""
        return self.count * MONTHS.get(self.unit, 0)

    @property
    def has_clock(self) -> bool:
        """Whether the time of day is part of a point's time."""
        return self.length % DAY != 0

    @property
    def can_close(self) -> bool:
        """Whether the calendar may have opening hours: each day is whole steps of whole minutes."""
        return self.has_clock and self.length % MINUTE == 0 and DAY % self.length == 0

    @property
    def steps_a_week(self) -> int:
        """The steps in a week, or 0 where that is no whole number."""
        if self.unit == "business day":
            return self.weekmask.count("1")
        return len(self.opening) or self._steps_in(WEEK)

    @property
    def steps_a_day(self) -> int:
        """The steps in an open day, or 0 where that is no whole number, or differs by weekday."""
        if self.opening:
            counts = set(Counter(time // DAY for time in self.opening).values())
            return counts.pop() if len(counts) == 1 else 0
        return 1 if self.unit == "business day" else self._steps_in(DAY)

    def _steps_in(self, span: int) -> int:
        return span // self.length if self.length and span % self.length == 0 else 0

    @property
    def days_a_step(self) -> float:
        """The mean days from one point to the next, closed times included; 0 if not known."""
        if self.steps_a_week:
            return 7 / self.steps_a_week
        return (MONTH / 2 if self.unit == "half month" else self.length + self.months * MONTH) / DAY

    @property
    def season_lengths(self) -> tuple[int, ...]:
        """The seasons worth testing for, in steps, shortest first."""
        if self.unit == "half month":
            return 2, 24
        if self.length == DAY:
            return 7, 365
        if self.months or self.unit == "week":
            year, step = (12, self.months) if self.months else (52, self.count)
            lengths = [year // step * (year % step == 0)]
        elif self.opening or not 0 < self.length < 5 * MINUTE:
            lengths = [self.steps_a_day, self.steps_a_week]
        else:
            spans = (HOUR, DAY) if self.length >= MINUTE else (MINUTE, HOUR)
            lengths = [self._steps_in(span) for span in spans]
        return tuple(sorted({length for length in lengths if length > 1}))

    def season_span(self, length: int) -> str | None:
        """Return "day", "week", "month" or "year" where ``length`` steps make one.

        >>> Frequency("business day").season_span(5), Frequency("week").season_span(52)
        ('week', 'year')
        """
        if length in (self.steps_a_day, self.steps_a_week):
            return "day" if length == self.steps_a_day else "week"
        if self.unit == "half month" and length == 2:
            return "month"
        return "year" if 364 <= round(length * self.days_a_step) <= 366 else None

    @property
    def default_horizon(self) -> int:
        """Two weeks of days; otherwise one season, five years or ten steps."""
        if not self.season_lengths:
            return 5 if self.unit == "year" else 10
        if self.unit == "half month":
            return 24
        return self.season_lengths[0] * (2 if self.unit in ("day", "business day") else 1)


IRREGULAR = Frequency("irregular")


def _opening_text(opening: Sequence[int], step: int) -> str:
    """Write the open times of a week. A span names its first and its last step.

    >>> _opening_text([9 * HOUR, 10 * HOUR, DAY + 9 * HOUR, DAY + 10 * HOUR], HOUR)
    'Mon-Tue 09:00-10:00'
    """
    hours = [_spans([time % DAY for time in opening if time // DAY == d], step) for d in range(7)]
    parts = []
    for spans, alike in groupby(range(7), hours.__getitem__):
        days = [WEEKDAYS[day] for day in alike]
        if spans:
            parts.append(f"{_from_to(days[0], days[-1])} {spans}")
    return ", ".join(parts)


def _spans(clocks: list[int], step: int) -> str:
    runs = groupby(enumerate(clocks), lambda pair: pair[1] - pair[0] * step)
    texts = (
        [f"{time // HOUR:02}:{time % HOUR // MINUTE:02}" for _, time in run] for _, run in runs
    )
    return " ".join(_from_to(run[0], run[-1]) for run in texts)


def _from_to(first: str, last: str) -> str:
    return first if first == last else f"{first}-{last}"


def _split_opening(text: str) -> tuple[str, str]:
    """Return what stands before any opening hours, and the hours."""
    found = _TERM.search(text) if ":" in text else None
    return (text[: found.start()], text[found.start() :]) if found else (text, "")


def _opening_times(text: str, step: int) -> tuple[int, ...]:
    """Read what ``_opening_text`` writes. Hours without days hold daily; bad text gives ().

    >>> [time // HOUR for time in _opening_times("Tue 23:00-01:00", HOUR)]
    [47, 48, 49]
    """
    if _TERM.sub("", text).strip(" ,;"):
        return ()
    times: set[int] = set()
    days: list[int] = []
    after_hours = False
    for first_day, last_day, opens, closes in _TERM.findall(text):
        if first_day:
            first, last = (
                WEEKDAYS.index(day.title()) for day in (first_day, last_day or first_day)
            )
            days = [*([] if after_hours else days), *range(first, first + (last - first) % 7 + 1)]
        else:
            start, end = _clock(opens), _clock(closes or opens)
            clocks = range(start, min(end + DAY * (end < start) + 1, start + DAY), step)
            times |= {(day * DAY + clock) % WEEK for day in days or range(7) for clock in clocks}
        after_hours = not first_day
    return tuple(sorted(times)) if after_hours else ()


def _clock(text: str) -> int:
    hours, minutes = text.split(":")
    return int(hours) * HOUR + int(minutes) * MINUTE
