"""The steps of the model in their order, on a batch of series."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.intervals.spread import Spread
from penumbral.forecasting.models.auto.blend import Blend, blend
from penumbral.forecasting.models.auto.effects.batch import BatchEffects
from penumbral.forecasting.models.auto.effects.subjects import Shared, Subjects
from penumbral.forecasting.models.auto.findings import Source
from penumbral.forecasting.models.auto.floors import with_lifted_floors
from penumbral.forecasting.models.auto.outcomes import Outcomes
from penumbral.forecasting.models.auto.own_past.situation import (
    SUBJECTS,
    TERMS,
    Singles,
    Situation,
    describe,
)
from penumbral.forecasting.models.auto.preparation import PreparedSeries, prepare
from penumbral.forecasting.models.auto.rules.pooled import (
    Examples,
    PooledRules,
    evenly,
    past_steps,
)
from penumbral.forecasting.models.auto.rules.trained import MOST_SCORE, Verdict, blurred, judge
from penumbral.forecasting.models.histories import Histories, Positions

DAYS_A_YEAR = 365
OWN_PAST = np.array(SUBJECTS) == "patterns"


class Setup(NamedTuple):
    """What is the same for every series."""

    lengths: Positions  # Season lengths, rising.
    order: int  # The highest of the rules on a series' own past.
    sets: int  # On the step ahead, for those rules.
    left_out: tuple[Source, ...]
    pooled: PooledRules | None
    shared: Shared

    @property
    def subjects(self) -> Subjects:
        return Subjects(self.lengths, "calendar" not in self.left_out, self.shared)


@dataclass(frozen=True, eq=False)
class Batch:
    """Series with the effects that were taken out of them, and what the model makes of the rest."""

    histories: Histories
    setup: Setup
    effects: BatchEffects
    ordinary: Histories
    """The histories without those effects."""
    ruled_season: Positions
    whole: Flags
    """Whether each series holds whole numbers alone."""

    @classmethod
    def of(cls, histories: Histories, setup: Setup) -> "Batch":
        """Learn each history's own rules on the calendar and what is known, and take them out."""
        histories = histories.packed()
        values = histories.values
        whole = ~np.logical_or.reduceat(values > np.floor(values), histories.starts)
        histories = with_lifted_floors(histories, whole)
        effects = BatchEffects.of(histories, setup.subjects)
        ordinary = replace(histories, values=effects.ordinary)
        # Rules on the time of year that earned weight take that season's place.
        ruled = DAYS_A_YEAR * (effects.yearly & (histories.frequency.days_a_step == 1))
        return cls(histories, setup, effects, ordinary, ruled, whole)

    @cached_property
    def series(self) -> PreparedSeries:
        return prepare(self.ordinary, self.setup.lengths, self.ruled_season)

    @cached_property
    def blended(self) -> Blend:
        return blend(self.series, self.setup.lengths)

    @cached_property
    def situation(self) -> Situation:
        steps = np.ones((len(self.whole), 1), np.int64) + np.arange(self.histories.h)
        return self._described(self.series, self.blended, self.whole, steps)

    @cached_property
    def verdict(self) -> Verdict:
        return self._judged(self.situation)

    @cached_property
    def outcomes(self) -> Outcomes:
        """The distribution of each step, before the effects of its series' own rules."""
        median, reaches = self.verdict.median, self.verdict.reaches
        if pooled := self.setup.pooled:
            median, reaches = (
                median + pooled.changes(self.situation.features),
                reaches * pooled.width,
            )
        return self.outcomes_at(median, reaches)

    def outcomes_at(self, median: Singles, reaches: Singles) -> Outcomes:
        scores = (median[..., np.newaxis] + reaches).clip(-MOST_SCORE, MOST_SCORE)
        rates = self.verdict.rates(self.situation)
        if "trained" in self.setup.left_out and not self.setup.pooled:
            rates = self.situation.base**2
        return Outcomes.of(self.series, self.situation.values(scores), rates)

    @cached_property
    def expected(self) -> Floats:
        """The forecasts in the series' units, before the effects of their own rules."""
        return self.series.in_units(self.outcomes.forecasts)

    def spread(self) -> Spread:
        """Return the distributions around the forecasts, with the effects and the doubt in them."""
        doubt = self.effects.doubt.added_to(self.expected)
        units = self.series.unit[:, np.newaxis] * self.effects.future.factors
        shared, fading = self.verdict.correlation
        if pooled := self.setup.pooled:
            shared = np.minimum(shared * pooled.coherence**0.5, 1)
        spread = self.outcomes.spread(units, doubt, shared, fading)
        least = self.outcomes.least_demand * self.series.unit
        floor = np.where(self.series.floored, 0.0, -np.inf)
        return Spread(
            *spread, floor, self.whole.astype(float), np.where(self.whole, np.rint(least), least)
        )

    def last_errors(self, count: int) -> Floats:
        """Return the filters' one-step errors at each series' last points, in its units."""
        series, points = self.series, self.histories.stops[:, np.newaxis] + np.arange(-count, 0)
        errors = series.last(series.cleaned - self.blended.fitted, count)
        return (
            errors
            * series.unit[:, np.newaxis]
            * self.effects.past.factors.take(points, mode="clip")
        )

    def examples(self, rows: Positions, backs: Positions, first_row: int) -> Examples:
        """Forecast series ``rows[k]`` from ``backs[k]`` points before its end, and compare."""
        h, ends = self.histories.h, self.ordinary.stops[rows]
        earlier = self.ordinary.cut(rows, ends - backs, h)
        series = prepare(earlier, self.setup.lengths, self.ruled_season[rows])
        steps, whole = past_steps(first_row + rows, backs, h), self.whole[rows]
        situation = self._described(series, blend(series, self.setup.lengths), whole, steps)
        verdict, points = self._judged(situation), (ends - backs)[:, np.newaxis] + steps - 1
        actual = np.where(
            points < ends[:, np.newaxis], earlier.values.take(points, mode="clip"), np.nan
        )
        draws = evenly((first_row + rows + backs)[:, np.newaxis] * h + steps)
        actual = np.where(whole[:, np.newaxis], blurred(actual, draws), actual)
        misses = situation.scores(actual / series.unit[:, np.newaxis]) - verdict.median
        return Examples.of(situation.features, misses, verdict, steps, first_row + rows, backs)

    def _described(
        self, series: PreparedSeries, blended: Blend, whole: Flags, steps: Positions
    ) -> Situation:
        lengths, order, sets, *_ = self.setup
        return describe(series, blended, whole, steps, lengths, order, sets)

    def _judged(self, situation: Situation) -> Verdict:
        verdict, left_out = judge(situation.features), self.setup.left_out
        if "own past" in left_out:
            parts = verdict.weights * situation.features[..., :TERMS]
            verdict = verdict._replace(median=verdict.median - parts[..., OWN_PAST].sum(axis=-1))
        return verdict._replace(median=0 * verdict.median) if "trained" in left_out else verdict
