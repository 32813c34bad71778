"""Find the days that stand out each time they come: each 1st, each Christmas, a regional holiday.

There are about a thousand such days to try, so a quick test picks the few worth a rule.
"""

import math
from calendar import day_name, month_name
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.holidays import Holiday
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.effects.calendar import Steps, ordinal
from penumbral.forecasting.models.auto.effects.scaled import Scaled, moving_mean
from penumbral.forecasting.models.auto.effects.sets import Degrees, LeftSides, Shape
from penumbral.forecasting.models.auto.findings import Source
from penumbral.forecasting.runs import Positions, Runs
from penumbral.kernels import kernel

LEVEL_REACH = 7  # A day is compared with those up to this many days away.
NOISE_REACH = 45  # And its departure with theirs up to this many.
PRIOR_DAYS = 3.0  # The usual noise counts as so many days in judging how alike a day's cases are.
# The t statistic and the cases that a day needs, by how many of its kind are tried.
MONTHLY, YEARLY, EASTER, REGIONAL = (3.8, 3), (4.3, 2), (3.8, 2), (4.0, 1)
MOST_DAYS = 40  # Recurring days with a rule of their own.
_NTH = ("first", "second", "third", "fourth", "fifth", "last")
_AROUND_EASTER = ("Maundy Thursday", "Good Friday", "Holy Saturday", "Easter Day", "Easter Monday")
_MONTH_ENDS = ("last day", "last day but one", "first working day", "last working day")


class Candidates(NamedTuple):
    """Kinds of day. Each distinct date has a row with the codes of its kinds, then −1."""

    subject: str
    source: Source
    codes: Positions
    conditions: Sequence[str]
    keys: Sequence[object]
    needs: Floats  # For each kind, the t statistic and the cases.


@dataclass(frozen=True, eq=False)
class Departures:
    """How far each day of each series lies from those around it, in standard deviations."""

    scores: Floats
    days: Runs
    """The days of each series."""
    points: Runs
    """The points of each day."""
    dates: Positions

    @classmethod
    def of(cls, series: Scaled, steps: Steps, output: Floats, explained: Flags) -> "Departures":
        """Leave out the days on which a point is ``explained`` already."""
        runs, reach, values = series.runs, LEVEL_REACH * series.day, series.values - output
        left = series.seasonless(values - moving_mean(values, runs, reach, reach))
        # A day that stands out must not drag the level, and so its neighbours, along.
        bound = runs.each(3 * runs.mean(np.abs(left)))
        excess = left - np.clip(left, -bound, bound)
        calm = values - excess
        left = series.seasonless(calm - moving_mean(calm, runs, reach, reach)) + excess
        is_first = np.diff(steps.of_points, prepend=-1) != 0
        is_first[runs.offsets[:-1]] = True
        points, days = Runs(np.flatnonzero(np.append(is_first, True))), runs.where(is_first)
        if series.day > 1:
            left, explained = points.mean(left), points.sum(explained) > 0
        elif not is_first.all():
            left, explained = left[is_first], explained[is_first]
        sizes = np.minimum(np.abs(left), days.each(4 * days.mean(np.abs(left))))
        noise = moving_mean(sizes, days, NOISE_REACH, NOISE_REACH) + days.each(days.mean(sizes))
        scores = np.where(explained, np.nan, left / (1.25 * noise / 2 + 1e-6))
        return cls(scores, days, points, steps.of_points[is_first])

    def sides(self, kinds: Candidates, given: Sequence[object], tried: Flags) -> list[LeftSides]:
        """Return a set for each kind of day that is ``given`` by its key, or that stands out.

        A day counts toward one kind, and is not searched again.
        """
        first = [kinds.keys.index(key) if key in kinds.keys else -2 for key in given]
        chosen = np.full((len(self.days), max(MOST_DAYS, len(given))), -1)
        chosen[:, : len(first)], slots = first, np.full(len(self.scores), -1)
        room = np.empty((len(kinds.needs), 3))
        _standing_out(
            self.scores,
            self.days.offsets,
            self.dates,
            kinds.codes,
            kinds.needs,
            tried,
            chosen,
            slots,
            room,
        )
        if not (count := int((chosen != -1).sum(axis=1).max())):
            return []
        own = chosen[0, :count].tolist()
        return [
            LeftSides(
                kinds.subject,
                kinds.source,
                [kinds.conditions[code] if code >= 0 else "" for code in own],
                Degrees.crisp(self.points.each(slots)),
                [Shape("each", np.eye(count), 1.0)],
                [*given, *(kinds.keys[code] if code >= 0 else None for code in own[len(given) :])],
                rare=True,
            )
        ]


def regional_days(steps: Steps, holidays: list[Holiday]) -> Candidates:
    days = np.concatenate([each.days for each in holidays]).astype(np.int64)
    owners = Runs.of_lengths(np.array([len(each.days) for each in holidays])).owners
    return Candidates(
        "regional holiday",
        "holidays",
        steps.holding(days, owners),
        [f"on {each.name}" for each in holidays],
        [(each.region, each.name) for each in holidays],
        np.tile(REGIONAL, (len(holidays), 1)),
    )


def recurring_days(steps: Steps) -> Candidates:
    """Return the ways in which dates recur, each month, each year or with Easter."""
    dates, weekday = steps.dates, steps.weekdays
    months = dates.astype("M8[M]")
    day = (dates - months.astype("M8[D]")).astype(np.int64)
    to_go = ((months + 1).astype("M8[D]") - 1 - dates).astype(np.int64)
    first_working = (weekday < 5) & ((day == 0) | ((day < 3) & (weekday == 0)))
    last_working = (weekday < 5) & ((to_go == 0) | ((to_go < 3) & (weekday == 4)))
    from_easter = (dates - easter(dates.astype("M8[Y]"))).astype(np.int64) + 3
    # The codes follow the order of the conditions.
    in_month = np.array([day, 31 + day // 7 * 7 + weekday, np.where(to_go < 7, 66 + weekday, -1)])
    in_year = np.where(in_month < 0, -1, in_month + 73 * (1 + months.astype(np.int64) % 12))
    others = (
        np.where(to_go < 2, to_go, -1),
        np.where(first_working | last_working, 2 + last_working, -1),
        np.where((from_easter >= 0) & (from_easter < len(_AROUND_EASTER)), 4 + from_easter, -1),
    )
    codes = [*in_month, *in_year, *(np.where(each < 0, -1, each + 73 * 13) for each in others)]
    conditions, needs = _recurring_kinds()
    return Candidates(
        "recurring day", "calendar", np.column_stack(codes), conditions, conditions, needs
    )


@cache
def _recurring_kinds() -> tuple[list[str], Floats]:
    days = [*map(ordinal, range(1, 32)), *(f"{nth} {name}" for nth in _NTH for name in day_name)]
    needs: dict[str, tuple[float, int]] = {f"on the {day} of the month": MONTHLY for day in days}
    needs |= {f"on the {day} of {month}": YEARLY for month in month_name[1:] for day in days}
    needs |= {f"on the {day} of the month": MONTHLY for day in _MONTH_ENDS}
    needs |= {f"on {day}": EASTER for day in _AROUND_EASTER}
    return list(needs), np.array(list(needs.values()))


def easter(years: NDArray[Any]) -> NDArray[Any]:
    """Return Western Easter: the first Sunday after the church's full moon of spring."""
    year = years.astype(np.int64) + 1970
    golden, century = year % 19, year // 100
    moon = (19 * golden + 15 + century - century // 4 - (8 * century + 13) // 25) % 30
    moon -= (moon == 29) | ((moon == 28) & (golden > 10))
    full = (years.astype("M8[M]") + 2).astype("M8[D]") + 20 + moon
    sundays: NDArray[Any] = full + 7 - (full.astype(np.int64) + 4) % 7
    return sundays


@kernel
def _standing_out(
    scores: Floats,
    offsets: Positions,
    dates: Positions,
    codes: Positions,
    needs: Floats,
    tried: Flags,
    chosen: Positions,
    slots: Positions,
    totals: Floats,
) -> None:
    """Fill each series' row of ``chosen`` with the strongest kinds, and mark their days."""
    for i in range(len(chosen)):
        for slot in range(chosen.shape[1]):
            if chosen[i, slot] == -1 and tried[i]:
                for code in range(len(needs)):
                    totals[code, 0] = totals[code, 1] = totals[code, 2] = 0.0
                for t in range(offsets[i], offsets[i + 1]):
                    for k in range(0 if math.isnan(scores[t]) else codes.shape[1]):
                        kind = codes[dates[t], k]
                        if kind >= 0:
                            totals[kind, 0] += 1
                            totals[kind, 1] += scores[t]
                            totals[kind, 2] += scores[t] ** 2
                greatest = 0.0
                for code in range(len(needs)):
                    cases, bar = totals[code, 0], needs[code, 0]
                    gain = totals[code, 1] ** 2 / max(cases, 1.0)
                    # One wild day among ordinary ones makes its cases unlike, and so cannot pass.
                    variance = (PRIOR_DAYS + totals[code, 2] - gain) / (PRIOR_DAYS + cases - 1)
                    passes = cases >= needs[code, 1] and gain > bar**2 * max(variance, 1.0)
                    if passes and gain / bar > greatest:
                        greatest, chosen[i, slot] = gain / bar, code
            if chosen[i, slot] == -1:
                break
            for t in range(offsets[i], offsets[i + 1]):
                for k in range(codes.shape[1]):
                    if codes[dates[t], k] == chosen[i, slot] and slots[t] < 0:
                        slots[t], scores[t] = slot, math.nan
