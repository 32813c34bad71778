"""The effects of the calendar and of what users know: taken out of a series, then put back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.holidays import public_holidays
from penumbral.calendars.units import Flags
from penumbral.errors import InputError, option
from penumbral.forecasting.models.auto.effects.calendar import MONTH, TIME_OF_YEAR, WEEKDAY
from penumbral.forecasting.models.auto.effects.regression import Regression, RightSides
from penumbral.forecasting.models.auto.effects.scaled import Scaled, as_shares, has_days
from penumbral.forecasting.models.auto.effects.subjects import Subjects, most_series
from penumbral.forecasting.models.histories import Histories

LEAST_FACTOR = 0.25  # A value that rules cut further says little about the level.
LEAST_SEASON = 0.05  # But a low season lasts, so the level must be followed through it.
SEASONAL = (TIME_OF_YEAR, MONTH, WEEKDAY)


class Effects(NamedTuple):
    """At some points, the rules turn an expected value x into x · factor + amount."""

    factors: Floats
    amounts: Floats

    def added_to(self, expected: Floats) -> Floats:
        return expected * self.factors + self.amounts


class Learned(NamedTuple):
    """The rules of some series."""

    series: Scaled
    subjects: list[RightSides]


@dataclass(frozen=True, eq=False)
class BatchEffects:
    """What the rules do to each series of a packed batch."""

    ordinary: Floats
    """The values without the effects."""
    past: Effects
    future: Effects
    doubt: Effects
    """One standard deviation of what is not known at each step."""
    yearly: Flags
    """Whether each series of days has rules on the time of year."""
    learned: Learned | None = None
    """To explain a batch of one."""

    @classmethod
    def of(cls, batch: Histories, subjects: Subjects) -> "BatchEffects":
        if not subjects.apply_to(batch):
            return cls._none(batch)
        if len(batch) > (most := most_series(batch)):
            parts = (batch[first : first + most].packed() for first in range(0, len(batch), most))
            return cls._joined([cls.of(part, subjects) for part in parts])
        series = Scaled.of(batch, subjects.lengths)
        regression = Regression(series, subjects.sides(series), subjects.shared)
        if not regression.shapes:
            return cls._none(batch)
        return cls._of_rules(Learned(series, regression.right_sides()), regression.optimism)

    @classmethod
    def _none(cls, batch: Histories) -> "BatchEffects":
        shapes, none = (len(batch.values), batch.future.shape), np.zeros(batch.future.shape)
        past, future = (Effects(np.ones(shape), np.zeros(shape)) for shape in shapes)
        return cls(batch.values, past, future, Effects(none, none), np.zeros(len(batch), bool))

    @classmethod
    def _joined(cls, parts: list["BatchEffects"]) -> "BatchEffects":
        past, future, doubt = (
            Effects(*map(np.concatenate, zip(*effects, strict=True)))
            for effects in zip(
                *((each.past, each.future, each.doubt) for each in parts), strict=True
            )
        )
        ordinary, yearly = [each.ordinary for each in parts], [each.yearly for each in parts]
        return cls(np.concatenate(ordinary), past, future, doubt, np.concatenate(yearly))

    @classmethod
    def _of_rules(cls, learned: Learned, optimism: Floats) -> "BatchEffects":
        series, batch, owners = learned.series, learned.series.batch, learned.series.runs.owners
        past, ahead = series.past, np.flatnonzero(~series.past)
        seasons, others = np.zeros((2, len(owners)))
        variances, yearly = optimism[owners[ahead]], np.zeros(len(batch), bool)
        for left, outputs, doubts in learned.subjects:
            if outputs.any():
                part = seasons if left.subject in SEASONAL else others
                part += left.held.output(outputs, owners)
            if doubts.any():
                variances += left.held.at(ahead).output(doubts, owners[ahead]) ** 2
            if left.subject in (TIME_OF_YEAR, MONTH) and has_days(batch.frequency):
                yearly |= outputs.any(axis=1)
        bends, sizes = series.runs.each(series.bends), series.runs.each(series.sizes)
        shares = as_shares(seasons + others, bends)
        factors, amounts = 1 + shares * (sizes == 0), shares * sizes
        is_cut = (as_shares(others, bends) < LEAST_FACTOR - 1) & (sizes == 0) | (
            factors < LEAST_SEASON
        )
        ordinary = (batch.values - amounts[past]) / np.where(is_cut, np.nan, factors)[past]
        # The filters need a value.
        is_lost = np.isnan(np.fmax.reduceat(ordinary, batch.starts)).repeat(batch.lengths)
        ends = (seasons + others)[ahead] + np.outer([-1, 1], np.sqrt(variances))
        lower, higher = as_shares(ends, bends[ahead])
        doubts, shape = (higher - lower) / 2, batch.future.shape
        return cls(
            np.where(is_lost, batch.values, ordinary),
            Effects(factors[past], amounts[past]),
            Effects(factors[ahead].reshape(shape), amounts[ahead].reshape(shape)),
            Effects(
                (doubts * (sizes[ahead] == 0)).reshape(shape),
                (doubts * sizes[ahead]).reshape(shape),
            ),
            yearly,
            learned,
        )


def check_holidays(histories: Histories) -> None:
    """Refuse holidays that are not known, or that these series' calendar cannot show."""
    if (place := histories.exogenous.holidays) is None:
        return
    if not histories.dated or histories.frequency.months >= 12:
        raise InputError(
            f"{option('holidays', place)} needs dates, with several values a year. "
            "Give such dates, or leave the option out."
        )
    public_holidays(place, histories.times[0], histories.times[0])
