"""Find the days that stand out each time they come: each 1st, each Christmas, a regional holiday.

There are about a thousand such days to try, so a quick test picks the few worth a rule.
"""

from calendar import day_name, month_name
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, ratio
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.rules.right_sides import Scaled, moving_mean
from penumbral.forecasting.models.histories import Positions

LEVEL_REACH = 7  # A day is compared with those up to this many days away.
NOISE_REACH = 45  # And its departure with theirs up to this many.
PRIOR_DAYS = 3.0  # The usual noise counts as so many days in judging how alike a day's cases are.
# The t statistics that a day needs, by how many of its kind are tried.
MONTHLY_BAR, YEARLY_BAR, REGIONAL_BAR = 3.8, 4.3, 3.0
MOST_DAYS = 40  # Recurring days with a rule of their own.
_NTH = ("first", "second", "third", "fourth", "fifth", "last")
_AROUND_EASTER = ("Maundy Thursday", "Good Friday", "Holy Saturday", "Easter Day", "Easter Monday")
_MONTH_ENDS = ("last day", "last day but one", "first working day", "last working day")


class Recurrence(NamedTuple):
    """Days of one kind. Each date has the code of one of them, or −1."""

    codes: Positions
    words: Callable[[int], str]
    bar: float
    least_cases: int


def departures(series: Scaled, days: Positions) -> Floats:
    """Return how far each day lies from those around it, in standard deviations; NaN if unknown.

    ``days`` counts each point's day from 0.
    """
    reach = LEVEL_REACH * series.day
    left = series.seasonless(series.values - moving_mean(series.values, reach))
    # A day that stands out must not drag the level, and so its neighbours, along.
    bound = 3 * np.nanmean(np.abs(left))
    calm = series.values - left + np.clip(left, -bound, bound)
    calm_left = calm - moving_mean(calm, reach)
    left = series.seasonless(calm_left) + series.values - calm
    known = ~np.isnan(left)
    daily = ratio(np.bincount(days, np.where(known, left, 0)), np.bincount(days, known), np.nan)
    sizes = np.minimum(np.abs(daily), 4 * np.nanmean(np.abs(daily)))
    noise = 1.25 * (moving_mean(sizes, NOISE_REACH) + np.nanmean(sizes)) / 2
    scores: Floats = daily / (noise + 1e-6)
    return scores


def standing_out(scores: Floats, families: list[Recurrence]) -> list[tuple[int, int]]:
    """Return the family and code of each day that passes its bar. A date counts toward one."""
    if not families:
        return []
    sizes = [max(int(family.codes.max()), 0) + 1 for family in families]
    firsts = np.cumsum([0, *sizes])
    every = np.array([family.codes[: len(scores)] for family in families])
    kinds, dates = np.nonzero((every >= 0) & ~np.isnan(scores))
    codes = every[kinds, dates] + firsts[kinds]
    bars = np.repeat([family.bar for family in families], sizes)
    least = np.repeat([family.least_cases for family in families], sizes)
    found = []
    for _ in range(MOST_DAYS):
        values = scores[dates]
        cases, sums, squares = (
            np.bincount(codes, x, firsts[-1]) for x in (None, values, values**2)
        )
        counted = np.maximum(cases, 1)
        # One wild day among ordinary ones makes its cases unlike, and so cannot pass.
        variance = (PRIOR_DAYS + squares - sums**2 / counted) / (PRIOR_DAYS + counted - 1)
        statistic = np.abs(sums) / np.sqrt(counted * np.maximum(variance, 1))
        passed = (statistic > bars) & (cases >= least)
        if not passed.any():
            break
        best = int(np.where(passed, sums**2 / counted / bars, 0).argmax())
        kind = int(firsts.searchsorted(best, side="right")) - 1
        found.append((kind, best - int(firsts[kind])))
        unused = every[kind, dates] != best - firsts[kind]
        codes, dates = codes[unused], dates[unused]
    return found


@lru_cache(maxsize=8)
def families_of(first: "np.datetime64[Any]", count: int) -> list[Recurrence]:
    """Return the ways in which ``count`` dates from the ``first`` on recur."""
    dates = first + np.arange(count)
    months, numbers = dates.astype("M8[M]"), dates.astype(np.int64)
    starts, ends = months.astype("M8[D]"), (months + 1).astype("M8[D]") - 1
    month, weekday = months.astype(np.int64) % 12, (numbers + 3) % 7
    day, to_go = (dates - starts).astype(np.int64), (ends - dates).astype(np.int64)
    nth, last = day // 7 * 7 + weekday, np.where(to_go < 7, 35 + weekday, -1)
    first_working = (weekday < 5) & ((day == 0) | ((day < 3) & (weekday == 0)))
    last_working = (weekday < 5) & ((to_go == 0) | ((to_go < 3) & (weekday == 4)))
    from_easter = (dates - _easter(dates.astype("M8[Y]"))).astype(np.int64) + 3

    def monthly(codes: Positions, words: Callable[[int], str]) -> Recurrence:
        return Recurrence(codes, lambda code: f"on the {words(code)} of the month", MONTHLY_BAR, 3)

    def yearly(codes: Positions, words: Callable[[int], str]) -> Recurrence:
        def in_month(code: int) -> str:
            return f"on the {words(code // 12)} of {month_name[code % 12 + 1]}"

        return Recurrence(_only(codes >= 0, codes * 12 + month), in_month, YEARLY_BAR, 2)

    return [
        monthly(day, lambda code: ordinal(code + 1)),
        monthly(_only(to_go < 2, to_go), _MONTH_ENDS.__getitem__),
        monthly(_only(first_working | last_working, 2 + last_working), _MONTH_ENDS.__getitem__),
        monthly(nth, _nth_weekday),
        monthly(last, _nth_weekday),
        yearly(day, lambda code: ordinal(code + 1)),
        yearly(nth, _nth_weekday),
        yearly(last, _nth_weekday),
        Recurrence(
            _only((from_easter >= 0) & (from_easter < len(_AROUND_EASTER)), from_easter),
            lambda code: f"on {_AROUND_EASTER[code]}",
            MONTHLY_BAR,
            2,
        ),
    ]


def ordinal(number: int) -> str:
    """Return "1st" for 1, up to 31."""
    endings = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}
    return f"{number}{endings.get(number, 'th')}"


def _only(chosen: Flags, codes: NDArray[Any]) -> Positions:
    return np.where(chosen, codes, -1)


def _nth_weekday(code: int) -> str:
    return f"{_NTH[code // 7]} {day_name[code % 7]}"


def _easter(years: NDArray[Any]) -> NDArray[Any]:
    """Return Western Easter: the first Sunday after the church's full moon of spring."""
    year = years.astype(np.int64) + 1970
    golden, century = year % 19, year // 100
    moon = (19 * golden + 15 + century - century // 4 - (8 * century + 13) // 25) % 30
    moon -= (moon == 29) | ((moon == 28) & (golden > 10))
    full = (years.astype("M8[M]") + 2).astype("M8[D]") + 20 + moon
    sundays: NDArray[Any] = full + 7 - (full.astype(np.int64) + 4) % 7
    return sundays
