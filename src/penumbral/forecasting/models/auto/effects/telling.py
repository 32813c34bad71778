"""Tell the rules of one series: what each did to its forecast, its holidays and its seasons."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.steps import times_after
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.effects.batch import SEASONAL, Learned
from penumbral.forecasting.models.auto.effects.calendar import (
    IN_LIEU,
    WEEKDAY,
    Steps,
    seasonal_degrees,
)
from penumbral.forecasting.models.auto.effects.regression import RightSides
from penumbral.forecasting.models.auto.effects.scaled import as_shares, has_days
from penumbral.forecasting.models.auto.effects.subjects import on_rare_days
from penumbral.forecasting.models.auto.findings import Firing, HolidayEffect, Season
from penumbral.forecasting.runs import Positions


class Telling:
    """The rules with weight of a batch of one series. ``expected`` is its forecast without them."""

    def __init__(self, learned: Learned | None, expected: Floats) -> None:
        self._expected = expected
        self._weighted = (
            [each for each in learned.subjects if each.outputs.any()] if learned else []
        )
        if learned:
            self._series, self._sides = learned.series, [each.left for each in learned.subjects]

    @property
    def variables(self) -> tuple[str, ...]:
        """The events and columns that have an effect."""
        return tuple(
            dict.fromkeys(each.left.variable for each in self._weighted if each.left.variable)
        )

    def has_rule(self, count: int) -> Flags:
        """Mark those of the first points that lie on a day with a rule."""
        marks = np.zeros(count, bool)
        for each in self._weighted:
            rare = on_rare_days([each.left], len(self._series.values))
            marks |= (rare & (self._output(each) != 0))[:count]
        return marks

    @property
    def seasonal_changes(self) -> Floats:
        """What the table's share of the filters' seasons adds at each step."""
        changes = (
            self._changes(each).sum(axis=1) for each in self._weighted if self._is_season(each)
        )
        return sum(changes, 0 * self._expected)

    def firings(self) -> Iterator[Firing]:
        """Yield each rule, with its share of what all of them add at each step."""
        for each in self._weighted:
            if self._is_season(each):
                continue
            left, conditions = each.left, np.array(each.left.conditions)
            changes, effects = self._changes(each), self._effect(each.outputs[0])
            # What a user named is told even where it moves no step ahead.
            told = (effects != 0) & (changes.any(axis=0) | bool(left.variable)) & (conditions != "")
            if not told.any():
                continue
            seen = left.held.dense(len(left))[self._series.known]
            # Sets on a number coincide where many values are the same.
            for condition in dict.fromkeys(conditions[told].tolist()):
                own = conditions == condition
                degrees, change = seen[:, own].sum(axis=1), changes[:, own].sum(axis=1)
                cases = int(np.count_nonzero(degrees) if left.rare else np.ceil(degrees.sum()))
                if cases or change.any():
                    yield Firing(left.source, condition, cases, change, float(effects[own][0]))

    def holidays(self, level: float) -> Iterator[HolidayEffect]:
        """Yield what each holiday, and each step beside one, brought on the days where it fell."""
        subjects = [each for each in self._weighted if each.left.source == "holidays"]
        if not subjects:
            return
        series, outputs = self._series, np.sum(list(map(self._output, subjects)), axis=0)
        moved = [each.held.degrees[:, 0] == 0 for each in self._sides if each.subject == IN_LIEU]
        counted = np.logical_and.reduce([series.known, *moved])
        for left, *_ in subjects:
            for condition, degrees in zip(
                left.conditions, left.held.dense(len(left)).T, strict=True
            ):
                seen = (degrees > 0) & counted
                if condition.startswith("on a holiday") or not outputs[seen].any():
                    continue
                change = self._effect(outputs[seen].mean(keepdims=True))[0]
                days = len(np.unique(series.times[seen].astype("M8[D]")))
                yield HolidayEffect(
                    condition[3:], float(change * (1 if series.sizes[0] else level)), days
                )

    def seasons(self, lengths: Positions, skipped: int) -> Iterator[Season]:
        """Yield the rules on the year and the week as patterns of these lengths."""
        subjects = [each for each in self._weighted if each.left.subject in SEASONAL]
        for m in lengths.tolist() if subjects else ():
            batch = self._series.batch
            frequency, span = batch.frequency, batch.frequency.season_span(m)
            own = [
                each
                for each in subjects
                if span == ("week" if each.left.subject == WEEKDAY else "year")
            ]
            if not own:
                continue
            times = times_after(batch.times, batch.offsets, np.arange(1, m + 1), frequency)[0]
            steps = Steps.of(times, batch)
            found, owners = seasonal_degrees(steps, frequency.days_a_step), np.zeros(m, np.int64)
            parts = [
                found[left.subject][1].at(steps.of_points).output(right, owners)
                for left, right, _ in own
            ]
            effects = self._effect(np.sum(parts, axis=0))
            is_share = not self._series.sizes[0]
            effects = (effects - effects.mean()) / (1 + effects.mean() * is_share)
            yield Season(m, is_share, np.roll(effects, skipped + len(batch.values)))

    def _is_season(self, rules: RightSides) -> bool:
        subject, frequency = rules.left.subject, self._series.batch.frequency
        return subject == WEEKDAY or (subject in SEASONAL and not has_days(frequency))

    def _effect(self, outputs: Floats) -> Floats:
        """Return outputs as shares of what is otherwise expected, or else as amounts."""
        effects: Floats = as_shares(outputs, self._series.bends) * (self._series.sizes[0] or 1)
        return effects

    def _output(self, rules: RightSides) -> Floats:
        return rules.left.held.output(rules.outputs, self._series.runs.owners)

    @cached_property
    def _scales(self) -> Floats:
        """What one unit of output adds at each step, so that the rules' changes add up."""
        total = np.sum([self._output(each)[~self._series.past] for each in self._weighted], axis=0)
        total = np.where(total == 0, 1e-9, total)
        scales: Floats = self._effect(total) / total
        return scales if self._series.sizes[0] else scales * self._expected

    def _changes(self, rules: RightSides) -> Floats:
        """Return what each set adds at each step; a column for each."""
        degrees = rules.left.held.at(np.flatnonzero(~self._series.past)).dense(len(rules.left))
        changes: Floats = degrees * rules.outputs * self._scales[:, np.newaxis]
        return changes
