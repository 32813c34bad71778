"""Left sides from the calendar: the time of year and of month, recurring days, and holidays."""

from calendar import day_name, month_name
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.calendars.holidays import Holiday
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.rules import recurring
from penumbral.forecasting.models.auto.rules.base import LeftSides, crisp, triangles_round, waves
from penumbral.forecasting.models.auto.rules.right_sides import Scaled
from penumbral.forecasting.models.histories import Positions

YEAR, DAYS_A_YEAR = 365.2425, 365  # In days: on average, and as the season of a daily series.
LEAST_YEARS = 1.5  # With less, a yearly pattern cannot be told from a level that wanders.
YEAR_FALL, MONTH_FALL = 1.0, 0.5  # How much less likely a faster wave is; see ``waves``.
LEAST_MONTH_DAYS = 85  # Days that show a monthly pattern three times.
UNASKED_BAR = 2.5  # The log Bayes factor that a pattern needs when nobody has named it.
HOLIDAY_BAR = 1.5  # And that which a holiday needs.
TIMES_OF_YEAR = tuple(
    f"in {part}{month}" for month in month_name[1:] for part in ("early ", "mid-", "late ")
)
MONTHS = tuple(f"in {month}" for month in month_name[1:])
_TIMES_OF_MONTH = tuple(
    f"around the {recurring.ordinal(day)} of the month" for day in range(1, 30, 4)
)
_HOURS = range(0, 24, 3)


def yearly_degrees(dates: NDArray[Any]) -> dict[tuple[str, ...], Floats]:
    """Return the dates' degrees in ``TIMES_OF_YEAR`` and in ``MONTHS``."""
    count = len(TIMES_OF_YEAR)
    return {
        TIMES_OF_YEAR: triangles_round((dates.astype(np.int64) + 0.5) / YEAR - 0.5 / count, count),
        # Prices, terms and opening times change from one calendar month to the next.
        MONTHS: crisp(dates.astype("M8[M]").astype(np.int64) % 12, 12),
    }


def calendar_sides(
    series: Scaled, times: NDArray[Any], holidays: tuple[Holiday, ...], taken: Flags, unasked: bool
) -> Iterator[LeftSides]:
    """Yield the left sides that the series' past and future ``times`` give.

    ``taken`` marks the past points that an event explains. Without ``unasked``, only the
    ``holidays`` count.
    """
    n, point_dates = len(series.values), times.astype("M8[D]")
    dates = np.arange(point_dates[0], point_dates[-1] + 1)
    days = (point_dates - dates[0]).astype(np.int64)
    scores = recurring.departures(series, days[:n])
    scores[days[:n][taken]] = np.nan
    names, on = _confirmed(holidays, dates, scores)
    if names:
        yield from _holiday_sides(series, times, days, names, on)
        scores[on[1 : len(scores) + 1].any(axis=1)] = np.nan
    span = np.count_nonzero(np.bincount(days[:n][~np.isnan(series.values)] // 7)) * 7
    if unasked and span >= LEAST_YEARS * YEAR:
        degrees_in, smooth = yearly_degrees(dates), (waves(len(TIMES_OF_YEAR), YEAR_FALL),)
        yield LeftSides(
            "calendar", TIMES_OF_YEAR, degrees_in[TIMES_OF_YEAR][days], smooth, UNASKED_BAR
        )
        yield LeftSides(
            "calendar", MONTHS, degrees_in[MONTHS][days], (np.eye(12),), 2 * UNASKED_BAR
        )
    if unasked and span >= LEAST_MONTH_DAYS:
        months, count = dates.astype("M8[M]"), len(_TIMES_OF_MONTH)
        turns = (dates - months) / ((months + 1).astype("M8[D]") - months)
        degrees = triangles_round(turns, count)[days]
        yield LeftSides(
            "calendar", _TIMES_OF_MONTH, degrees, (waves(count, MONTH_FALL),), 2 * UNASKED_BAR
        )
        families = recurring.families_of(dates[0], len(dates))
        if found := [(families[k], code) for k, code in recurring.standing_out(scores, families)]:
            words = tuple(family.words(code) for family, code in found)
            degrees = np.array([family.codes == code for family, code in found], float).T[days]
            yield LeftSides("calendar", words, degrees, (np.eye(len(found)),), rare=True)


def _confirmed(
    holidays: tuple[Holiday, ...], dates: NDArray[Any], scores: Floats
) -> tuple[list[str], Flags]:
    """Return the certain holidays within the dates, and the regional ones that stand out.

    Their flags have a column for each, and a row for each date and for one more at each end.
    """
    on = np.zeros((len(holidays), len(dates) + 2), bool)
    for flags, holiday in zip(on, holidays, strict=True):
        places = (holiday.days - dates[0]).astype(np.int64) + 1
        flags[places[(places >= 0) & (places < len(flags))]] = True
    regional = np.array([bool(holiday.regions) for holiday in holidays], bool)
    kept, candidates = ~regional & on.any(axis=1), np.flatnonzero(regional)
    families = [
        recurring.Recurrence(on[i, 1:-1] - 1, str, recurring.REGIONAL_BAR, 1) for i in candidates
    ]
    unexplained = np.where(on[kept, 1 : len(scores) + 1].any(axis=0), np.nan, scores)
    kept[[candidates[kind] for kind, _ in recurring.standing_out(unexplained, families)]] = True
    return [holidays[i].name for i in np.flatnonzero(kept)], on[kept].T


def _holiday_sides(
    series: Scaled, times: NDArray[Any], days: Positions, names: list[str], on: Flags
) -> Iterator[LeftSides]:
    """Yield sets on each holiday, on the days beside it, and on its weekday and its hours."""
    degrees = on / np.maximum(on.sum(axis=1, keepdims=True), 1)
    ordinary = on[1:-1].sum(axis=1, keepdims=True) == 0
    alike_or_not = np.ones((len(names), 1)), np.eye(len(names))
    for words, part in (
        ("on", degrees[1:-1]),
        ("on the day before", degrees[2:] * ordinary),
        ("on the day after", degrees[:-2] * ordinary),
    ):
        conditions = tuple(f"{words} {name}" for name in names)
        yield LeftSides(
            "holidays", conditions, part[days], alike_or_not, HOLIDAY_BAR, words == "on"
        )

    # A holiday tends to cancel what its weekday usually brings, such as Monday's peak.
    n, holiday = len(series.values), ~ordinary[days]
    weekdays = (times.astype("M8[D]").astype(np.int64) + 3) % 7
    counted = ~np.isnan(series.values) & ~holiday[:n, 0]
    seen = np.bincount(weekdays[:n], counted, 7)
    usual = ratio(np.bincount(weekdays[:n], np.where(counted, series.values, 0), 7), seen)
    usual = np.where(seen > 0, usual - usual @ seen / max(seen.sum(), 1), 0)
    shapes = usual[:, np.newaxis] / (np.abs(usual).max() + 1e-12), np.eye(7)
    conditions = tuple(f"on a holiday that is a {name}" for name in day_name)
    yield LeftSides("holidays", conditions, crisp(weekdays, 7) * holiday, shapes, HOLIDAY_BAR)
    if series.day > 1:
        turns = (times - times.astype("M8[D]")) / np.timedelta64(1, "D")
        conditions = tuple(f"on a holiday, around {hour:02}:00" for hour in _HOURS)
        degrees = triangles_round(turns, len(_HOURS)) * holiday
        yield LeftSides("holidays", conditions, degrees, (waves(len(_HOURS), 0.5),), HOLIDAY_BAR)
