"""Left sides from the calendar: the time of year and of month, the weekday, and holidays."""

from calendar import day_name, month_name
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.calendars.holidays import Holiday, public_holidays
from penumbral.calendars.steps import step_spans
from penumbral.calendars.units import DAY, Flags
from penumbral.forecasting.models.auto.effects.scaled import YEAR, Scaled, has_days
from penumbral.forecasting.models.auto.effects.sets import ALWAYS, Degrees, LeftSides, Shape, waves
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.runs import Positions, Runs

TIME_OF_YEAR, MONTH, WEEKDAY = "time of year", "month", "weekday"
IN_LIEU = "day in lieu"
LEAST_MONTH_DAYS = 85  # Days that show a monthly pattern three times.
UNASKED_BAR = 2.5  # The log Bayes factor that a pattern needs when nobody has named it.
HOLIDAY_BAR = 1.5  # And that which a holiday needs.
# Weather brings one wave a year and little else, so that wave earns its weight alone.
YEAR_WAVES = {"slow": range(1, 2), "fast": range(2, 18)}
_TIMES_OF_YEAR = tuple(
    f"in {part}{month}" for month in month_name[1:] for part in ("early ", "mid-", "late ")
)
_MONTHS = tuple(f"in {month}" for month in month_name[1:])
_DAYS_OF_MONTH = range(1, 30, 4)
_HOURS = range(0, 24, 3)


@dataclass(frozen=True, eq=False)
class Steps:
    """The distinct days, or longer steps, on which some points lie. Days count from 1970."""

    starts: Positions
    stops: Positions
    of_points: Positions
    is_coarse: bool
    """Whether they are longer than days."""

    @classmethod
    def of(cls, times: NDArray[Any], batch: Histories) -> "Steps":
        days, of_points = np.unique(times.view(np.int64) // DAY, return_inverse=True)
        if has_days(batch.frequency) or not batch.frequency.days_a_step:
            return cls(days, days + 1, of_points, is_coarse=False)
        starts, stops = step_spans(days * DAY, batch.frequency, True, by_end=batch.exogenous.by_end)
        return cls(starts // DAY, stops // DAY, of_points, is_coarse=True)

    @cached_property
    def dates(self) -> NDArray[Any]:
        """The middle day of each."""
        return ((self.starts + self.stops) // 2).astype("M8[D]")

    @cached_property
    def weekdays(self) -> Positions:
        return (self.starts + 3) % 7

    def holding(self, days: Positions, codes: Positions, shift: int = 0) -> Positions:
        """Return for each step, moved by ``shift``, the codes of the days within it; then −1."""
        order, move = np.argsort(days, kind="stable"), shift * (self.stops - self.starts)
        first, stop = days[order].searchsorted([self.starts + move, self.stops + move])
        places = first[:, np.newaxis] + np.arange(max((stop - first).max(), 1))
        return np.append(codes[order], -1)[np.where(places < stop[:, np.newaxis], places, -1)]


def seasonal_degrees(
    steps: Steps, days_a_step: float
) -> dict[str, tuple[tuple[str, ...], Degrees]]:
    """Return the sets on each subject that repeats with the year or the week, and their degrees."""
    months = _MONTHS, Degrees.crisp(steps.dates.astype("M8[M]").astype(np.int64) % 12)
    if days_a_step > 28:
        return {MONTH: months}
    weeks = tuple(f"in week {week}" for week in range(1, 53))
    names = weeks if steps.is_coarse else _TIMES_OF_YEAR
    places = (steps.starts + steps.stops) / 2 / YEAR * len(names) - 0.5
    found = {TIME_OF_YEAR: (names, Degrees.triangles(places, len(names)))}
    weekdays = tuple(f"on {name}s" for name in day_name), Degrees.crisp(steps.weekdays)
    return found if steps.is_coarse else found | {MONTH: months, WEEKDAY: weekdays}


def seasonal_sides(series: Scaled, steps: Steps, tried: dict[str, Flags]) -> Iterator[LeftSides]:
    """Yield the subjects in ``tried``, which marks the series that may have a shape of their own.

    The filters learn a week, or a year of weeks or months, better than these sets could. There
    only what a table's series share is taken out.
    """
    found = seasonal_degrees(steps, series.batch.frequency.days_a_step)
    for subject, (names, held) in found.items():
        if subject in tried:
            shapes = _seasonal_shapes(subject, len(names), steps.is_coarse)
            own = [shape._replace(tried=tried[subject]) for shape in shapes if tried[subject].any()]
            yield LeftSides(subject, "calendar", names, held.at(steps.of_points), own)


@cache
def _seasonal_shapes(subject: str, count: int, is_coarse: bool) -> list[Shape]:
    if subject == WEEKDAY:
        return [Shape("each", np.eye(count), ALWAYS, is_taken=False)]
    smooth = [
        Shape(name, waves(count, orders, 1.0), UNASKED_BAR, is_taken=not is_coarse)
        for name, orders in YEAR_WAVES.items()
    ]
    if is_coarse:
        return [*smooth, Shape("each", np.eye(count), UNASKED_BAR, is_taken=False)]
    # Prices, terms and opening times change from one calendar month to the next.
    return [Shape("each", np.eye(count), 2 * UNASKED_BAR)] if subject == MONTH else smooth


def time_of_month(steps: Steps, tried: Flags) -> LeftSides:
    months, count = steps.dates.astype("M8[M]"), len(_DAYS_OF_MONTH)
    turns = (steps.dates - months) / ((months + 1).astype("M8[D]") - months)
    return LeftSides(
        "time of month",
        "calendar",
        [f"around the {ordinal(day)} of the month" for day in _DAYS_OF_MONTH],
        Degrees.triangles(turns * count, count).at(steps.of_points),
        [Shape("waves", waves(count, range(1, count), 0.5), 2 * UNASKED_BAR, tried)],
    )


def ordinal(number: int) -> str:
    """Return "1st" for 1, up to 31."""
    endings = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
    return f"{number}{endings.get(number, 'th')}"


def holidays_in(steps: Steps, place: str) -> tuple[list[Holiday], list[Holiday]]:
    """Return the certain holidays of these steps' years, and the regional ones."""
    found = public_holidays(place, steps.dates[0], steps.dates[-1])
    return [each for each in found if not each.region], [each for each in found if each.region]


def holiday_sides(series: Scaled, steps: Steps, holidays: list[Holiday]) -> Iterator[LeftSides]:
    """Yield sets on each holiday and on the steps beside it; for days, on its weekday and hours."""
    days = np.concatenate([each.days for each in holidays]).astype(np.int64)
    in_lieu = np.concatenate([each.in_lieu for each in holidays])
    codes = Runs.of_lengths(np.array([len(each.days) for each in holidays])).owners
    # A longer step holds a share of a feast of several days.
    keys = (codes * 10**7 + days)[~in_lieu]
    lasts = np.subtract(*keys.searchsorted(codes * 10**7 + days + np.array([[8], [-7]])))
    weights = np.append(ratio(~in_lieu, lasts) if steps.is_coarse else np.ones(len(days)), 0)

    def held(shift: int) -> Degrees:
        entries = steps.holding(days, np.arange(len(days)), shift)
        degrees = weights[entries]
        at_once = 1 if steps.is_coarse else np.maximum(degrees.sum(axis=1, keepdims=True), 1)
        return Degrees(codes[entries], degrees / at_once)

    frequency, on, count = series.batch.frequency, held(0), len(holidays)
    is_holiday = on.degrees.sum(axis=1) > 0
    step = f"in the {frequency.name}" if steps.is_coarse else "on the day"
    shapes = _alike_or_not(count)
    for words, degrees in (
        (f"{step} of" if steps.is_coarse else "on", on),
        (f"{step} before", held(1).where(~is_holiday | steps.is_coarse)),
        (f"{step} after", held(-1).where(~is_holiday | steps.is_coarse)),
    ):
        conditions = [f"{words} {each.name}" for each in holidays]
        at_points = degrees.at(steps.of_points)
        yield LeftSides(words, "holidays", conditions, at_points, shapes, rare=degrees is on)
    if not steps.is_coarse:
        yield from _kinds_of_holiday(series, steps, is_holiday)
    if in_lieu.any() and not steps.is_coarse:
        # A day in lieu has its holiday's effect, until it shows otherwise.
        moved, places = np.unique(codes[in_lieu], return_inverse=True)
        conditions = [f"on a holiday in lieu of {holidays[k].name}" for k in moved.tolist()]
        degrees = Degrees.crisp(steps.holding(days[in_lieu], places)[:, 0]).at(steps.of_points)
        yield LeftSides(IN_LIEU, "holidays", conditions, degrees, _alike_or_not(len(moved)))


def _alike_or_not(count: int) -> list[Shape]:
    return [
        Shape("all", np.ones((count, 1)), HOLIDAY_BAR),
        Shape("each", np.eye(count), HOLIDAY_BAR),
    ]


def _kinds_of_holiday(series: Scaled, steps: Steps, is_holiday: Flags) -> Iterator[LeftSides]:
    points, weekdays = is_holiday[steps.of_points], steps.weekdays[steps.of_points]
    # A holiday tends to cancel what its weekday usually brings, such as Monday's peak.
    counted, size = series.known & ~points, 7 * len(series)
    cells = (7 * series.runs.owners + weekdays)[counted]
    seen, sums = (
        np.bincount(cells, x, size).reshape(-1, 7) for x in (None, series.values[counted])
    )
    usual: Floats = (seen > 0) * (
        ratio(sums, seen) - ratio(sums.sum(1), seen.sum(1))[:, np.newaxis]
    )
    yield LeftSides(
        "weekday of a holiday",
        "holidays",
        [f"on a holiday that is a {name}" for name in day_name],
        Degrees.crisp(np.where(points, weekdays, -1)),
        [
            Shape("cancel", usual[..., np.newaxis], HOLIDAY_BAR),
            Shape("each", np.eye(7), HOLIDAY_BAR),
        ],
    )
    if series.day > 1:
        count = len(_HOURS)
        yield LeftSides(
            "hour of a holiday",
            "holidays",
            [f"on a holiday, around {hour:02}:00" for hour in _HOURS],
            Degrees.triangles(series.times.view(np.int64) % DAY / DAY * count, count).where(points),
            [Shape("waves", waves(count, range(1, count), 0.5), HOLIDAY_BAR)],
        )
