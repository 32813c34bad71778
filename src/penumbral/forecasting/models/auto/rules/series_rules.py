"""One series' own rules: on its calendar, its events and its other columns."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.holidays import Holiday, public_holidays
from penumbral.calendars.units import Flags
from penumbral.forecasting.models.auto.rules.base import Firing, LeftSides
from penumbral.forecasting.models.auto.rules.calendar import DAYS_A_YEAR, YEAR, calendar_sides
from penumbral.forecasting.models.auto.rules.exogenous import exogenous_sides
from penumbral.forecasting.models.auto.rules.right_sides import (
    RightSides,
    Scaled,
    learn_right_sides,
)
from penumbral.forecasting.models.histories import Histories, Positions

LEAST_VALUES = 8  # With fewer, no effect can be told from the level.
LONGEST_STEP = 1.5  # In days. The calendar's rules need a value for each day or working day.
MOST_YEARS = 12  # Of a series with daily or finer steps. Older habits say little about today's.
LEAST_SHIFT = 0.05  # Added before logs, as a share of a low value: the first decile above 0.
MOST_OUTPUT = 6.0  # On the log scale: no rule multiplies a forecast by more than about 400.


@dataclass(frozen=True, eq=False)
class SeriesRules:
    """One series' rules. Their degrees have a row for each of its past and future points."""

    subjects: list[LeftSides]
    right_sides: list[RightSides]
    learned_from: Flags
    shift: float | None
    """What was added before taking logs, as a share of the mean; None if effects are amounts."""

    def effect_of(self, outputs: Floats) -> Floats:
        """Return outputs as shares of what is otherwise expected, or else as amounts."""
        if self.shift is None:
            return outputs
        return np.maximum(np.expm1(np.minimum(outputs, MOST_OUTPUT)) * (1 + self.shift), -1)

    @property
    def weighted(self) -> list[tuple[LeftSides, Floats]]:
        """The subjects whose rules earned weight, with their right sides."""
        pairs = zip(self.subjects, self.right_sides, strict=True)
        return [(left, right.outputs) for left, right in pairs if right.outputs.any()]

    def totals(self) -> tuple[Floats, Floats]:
        """Return the summed output of all rules at each point, and the doubt in it."""
        pairs = list(zip(self.subjects, self.right_sides, strict=True))
        outputs = np.sum([left.degrees @ right.outputs for left, right in pairs], axis=0)
        variances = np.sum([left.degrees**2 @ right.doubts**2 for left, right in pairs], axis=0)
        return outputs, np.sqrt(variances)

    def firings(self, expected: Floats) -> Iterator[Firing]:
        """Share out the change to the ``expected`` steps among the rules, by their outputs."""
        n, h = len(self.learned_from), len(expected)
        total = self.totals()[0][-h:]
        change = self.effect_of(total) * (1 if self.shift is None else expected)
        scale = change / np.where(total == 0, 1, total)
        for left, outputs in self.weighted:
            supports = np.rint(self.learned_from @ left.degrees[:n]).astype(int).tolist()
            effects = self.effect_of(outputs).tolist()
            for j in np.flatnonzero(outputs).tolist():
                changes = left.degrees[-h:, j] * outputs[j] * scale
                yield Firing(left.source, left.conditions[j], supports[j], changes, effects[j])


def learn_series_rules(
    batch: Histories, row: int, lengths: Positions, unasked: bool
) -> SeriesRules | None:
    """Learn the rules of one history; None if it has too few values or no left side."""
    own = slice(batch.starts[row], batch.stops[row])
    values = batch.values[own][: batch.lengths[row] - batch.fed[row]]
    if np.count_nonzero(~np.isnan(values)) < LEAST_VALUES:
        return None
    series, shift = _scaled(
        values, batch, lengths, signed=bool(batch.signed[row] or np.nanmin(batch.values[own]) < 0)
    )
    if np.count_nonzero(~np.isnan(series.values)) < LEAST_VALUES:
        return None
    subjects = list(_subjects(series, batch, row, unasked))
    if not subjects:
        return None
    return SeriesRules(
        subjects, learn_right_sides(series, subjects), ~np.isnan(series.values), shift
    )


def _scaled(
    values: Floats, batch: Histories, lengths: Positions, *, signed: bool
) -> tuple[Scaled, float | None]:
    """Return the series as rules learn from it, and the shift before its logs if it has any."""
    step = batch.frequency.days_a_step
    day = max(round(1 / step), 1) if step else 1
    cycles = [m for m in lengths.tolist() if 2 * m < len(values) and (m, day) != (DAYS_A_YEAR, 1)]
    cycle = max(cycles, default=1)
    if 0 < step <= LONGEST_STEP:
        values = np.where(np.arange(len(values))[::-1] * step < MOST_YEARS * YEAR, values, np.nan)
    positive = values[values > 0]
    if signed or not len(positive):
        return Scaled(values, cycle, day, logged=False), None
    places = np.arange(len(values)) % cycle
    closed = np.bincount(places, values > 0)[places] == 0
    values = np.where(closed & (len(values) > 3 * cycle), np.nan, values)
    # The commoner zeros are, the less one of them means.
    zeros = np.count_nonzero(values == 0) / np.count_nonzero(~np.isnan(values))
    shift = np.quantile(positive, 0.1) * max(np.sqrt(zeros), LEAST_SHIFT)
    return Scaled(np.log(values + shift), cycle, day, logged=True), float(
        shift / np.nanmean(values)
    )


def _subjects(series: Scaled, batch: Histories, row: int, unasked: bool) -> Iterator[LeftSides]:
    own, n = slice(batch.starts[row], batch.stops[row]), len(series.values)
    taken = np.zeros(n, bool)
    for variable in batch.exogenous.variables:
        values = np.concatenate([variable.past[own], variable.future[row]]).astype(float)
        if variable.kind == "event" and not values.any():
            continue
        yield from (
            replace(each, variable=variable.name) for each in exogenous_sides(variable, values, n)
        )
        if variable.kind == "event":
            taken |= values[:n] > 0
    if unasked or batch.exogenous.holidays:
        times = np.concatenate([batch.times[own], batch.future[row]])
        holidays: tuple[Holiday, ...] = ()
        if place := batch.exogenous.holidays:
            holidays = public_holidays(place, times[0], times[-1])
        yield from calendar_sides(series, times, holidays, taken, unasked)
