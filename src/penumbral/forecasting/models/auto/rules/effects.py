"""The effects of the calendar and of what users know: taken out of a series, then put back."""

from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.calendars.holidays import public_holidays
from penumbral.calendars.units import Flags
from penumbral.errors import InputError, option
from penumbral.forecasting.models.auto.rules.calendar import (
    LEAST_MONTH_DAYS,
    MONTHS,
    TIMES_OF_YEAR,
    YEAR,
)
from penumbral.forecasting.models.auto.rules.series_rules import (
    LONGEST_STEP,
    SeriesRules,
    learn_series_rules,
)
from penumbral.forecasting.models.histories import Histories, Positions
from penumbral.forecasting.runs import Runs

LEAST_FACTOR = 0.25  # A value that the rules cut further says little about the level.
MONTHLY_HINT = 3.0  # The standard errors by which days of the month must differ to get a fit.


class Effects(NamedTuple):
    """At some points, the rules turn an expected value x into x · factor + amount."""

    factors: Floats
    amounts: Floats

    @classmethod
    def none(cls, shape: int | tuple[int, ...]) -> "Effects":
        return cls(np.ones(shape), np.zeros(shape))

    def added_to(self, expected: Floats) -> Floats:
        return expected * self.factors + self.amounts

    def taken_from(self, values: Floats) -> Floats:
        return (values - self.amounts) / np.where(self.factors < LEAST_FACTOR, np.nan, self.factors)

    def at(self, points: Positions) -> "Effects":
        return Effects(*(part.take(points, mode="clip") for part in self))


class BatchRules(NamedTuple):
    """The rules of a batch of series, and their effects."""

    past: Effects
    future: Effects
    doubt: Effects  # One standard deviation of what is not known at each step.
    yearly: Flags  # Whether each series has rules on the time of year.
    last: SeriesRules | None  # Of the last series with any, to explain a batch of one.


def check_holidays(histories: Histories) -> None:
    """Refuse holidays that are not known, or that these series' calendar cannot show."""
    if (place := histories.exogenous.holidays) is None:
        return
    if not histories.dated:
        raise InputError(
            f"{option('holidays', place)} needs dates, and the series has none. "
            "Give its dates, or leave the option out."
        )
    if not has_days(histories) and histories.frequency.unit != "irregular":
        raise InputError(
            f"{option('holidays', place)} needs a value for each day or more often. "
            "Leave the option out."
        )
    public_holidays(place, histories.times[0], histories.times[0])


def learn_effects(batch: Histories, lengths: Positions, *, unasked: bool) -> BatchRules:
    """Learn each series' own rules from a packed batch; ``unasked``, also on the plain calendar."""
    ahead = batch.future.shape
    past, future, last = Effects.none(len(batch.values)), Effects.none(ahead), None
    doubt, yearly = Effects(np.zeros(ahead), np.zeros(ahead)), np.zeros(len(batch), bool)
    if batch.exogenous.holidays or batch.exogenous.variables:
        rows = np.arange(len(batch))
    else:
        rows = np.flatnonzero(_worth_trying(batch)) if unasked else np.arange(0)
    for row in rows.tolist():
        if not (found := learn_series_rules(batch, row, lengths, unasked)):
            continue
        last, n, (outputs, doubts) = found, batch.lengths[row], found.totals()
        effects, part = found.effect_of(outputs), int(found.shift is None)
        past[part][batch.starts[row] : batch.stops[row]] += effects[:n]
        future[part][row] += effects[n:]
        doubt[part][row] = (found.effect_of(outputs + doubts) - effects)[n:]
        yearly[row] = any(left.conditions in (TIMES_OF_YEAR, MONTHS) for left, _ in found.weighted)
    return BatchRules(past, future, doubt, yearly, last)


def has_days(histories: Histories) -> bool:
    """Tell whether the series have a value for each day or working day, or more often."""
    frequency = histories.frequency
    daily = 0 < frequency.days_a_step <= LONGEST_STEP or frequency.unit == "business day"
    return histories.dated and daily


def _worth_trying(batch: Histories) -> Flags:
    """Mark the series that span a year, or whose days of the month differ.

    This one pass over all series spares most short ones a fit of their own.
    """
    spans = (batch.times[batch.stops - 1] - batch.times[batch.starts]) / np.timedelta64(1, "D")
    worth: Flags = spans > YEAR
    unsure = np.flatnonzero(~worth & (spans >= LEAST_MONTH_DAYS))
    if not len(unsure):
        return worth
    short = batch[unsure].packed()
    dates, owners = short.times.astype("M8[D]"), np.arange(len(short)).repeat(short.lengths)
    day, places = max(batch.frequency.steps_a_day, 1), Runs(short.offsets).places
    changes = short.values - np.roll(short.values, day)
    known = ~np.isnan(changes) & (places >= day) & (places < (short.lengths - short.fed)[owners])
    owners, dates, changes = owners[known], dates[known], changes[known]

    def explained(codes: Positions, count: int) -> tuple[Floats, Floats]:
        cells, size = owners * count + codes, len(short) * count
        cases = np.bincount(cells, minlength=size)
        means = ratio(np.bincount(cells, changes, size), cases)
        return means[cells], np.count_nonzero(cases.reshape(-1, count), axis=1).astype(float)

    changes = changes - explained(dates.astype(np.int64) % 7, 7)[0]
    means, days = explained((dates - dates.astype("M8[M]")).astype(np.int64), 31)
    between, total, cases = (
        np.bincount(owners, part, len(short)).astype(float) for part in (means**2, changes**2, None)
    )
    # Fisher's F of the days of the month, whose logarithm is about normal.
    freedom = np.maximum(cases - days - 6, 1)
    fisher = ratio(between * freedom, (total - between + 1e-9 * total) * days)
    worth[unsure] = fisher > np.exp(MONTHLY_HINT * np.sqrt(2 / np.maximum(days, 1) + 2 / freedom))
    return worth
