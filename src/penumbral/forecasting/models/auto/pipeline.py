"""The steps of the model in their order, on a batch of series."""

from dataclasses import replace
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
from penumbral.forecasting.models.auto.outcomes import LIKELY_ZERO, Outcomes
from penumbral.forecasting.models.auto.own_past.situation import (
    FIRST_RUN,
    SUBJECTS,
    TERMS,
    Singles,
    Situation,
    describe,
)
from penumbral.forecasting.models.auto.preparation import ACTIVITY_POINTS, PreparedSeries, prepare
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


class Adjusted:
    """Series with the effects of their calendar and columns taken out: the ``ordinary`` values."""

    def __init__(self, histories: Histories, setup: Setup) -> None:
        FIRST_RUN.start()
        histories = histories.packed()
        values = histories.values
        self.whole: Flags = ~np.logical_or.reduceat(values > np.floor(values), histories.starts)
        self.histories, self.setup = with_lifted_floors(histories, self.whole), setup
        self.effects = BatchEffects.of(self.histories, setup.subjects)
        self.ordinary = replace(self.histories, values=self.effects.ordinary)
        # Rules on the time of year that earned weight take that season's place.
        is_daily = histories.frequency.days_a_step == 1
        self.ruled_season: Positions = self.effects.yearly * (DAYS_A_YEAR * is_daily)

    def examples(self, rows: Positions, backs: Positions, first_row: int) -> Examples:
        """Forecast series ``rows[k]`` from ``backs[k]`` points before its end, and compare."""
        h, numbers, origins = self.histories.h, first_row + rows, self.ordinary.stops[rows] - backs
        earlier, steps = self.ordinary.cut(rows, origins, h), past_steps(numbers, backs, h)
        series, _, situation, verdict = self._judged(earlier, rows, steps)
        actual = earlier.values.take(origins[:, np.newaxis] + steps - 1, mode="clip")
        actual[steps > backs[:, np.newaxis]] = np.nan
        is_sparse = (series.last(series.raw, ACTIVITY_POINTS) == 0).mean(axis=1) >= LIKELY_ZERO
        demands = np.dstack([actual / series.unit[:, np.newaxis], verdict.rates(situation)])
        demands[~(is_sparse & series.floored)] = 0
        draws = evenly((numbers + backs)[:, np.newaxis] * h + steps)
        actual = np.where(self.whole[rows, np.newaxis], blurred(actual, draws), actual)
        misses = situation.scores(actual / series.unit[:, np.newaxis]) - verdict.median
        return Examples.of(situation.features, misses, verdict, demands, steps, numbers, backs)

    def _judged(
        self, ordinary: Histories, rows: Positions | slice, steps: Positions
    ) -> tuple[PreparedSeries, Blend, Situation, Verdict]:
        lengths, order, sets, left_out, *_ = self.setup
        series = prepare(ordinary, lengths, self.ruled_season[rows])
        blended = blend(series, lengths)
        situation = describe(series, blended, self.whole[rows], steps, lengths, order, sets)
        verdict = judge(situation.features)
        if "own past" in left_out:
            parts = verdict.weights * situation.features[..., :TERMS]
            verdict.median[:] -= parts[..., OWN_PAST].sum(axis=-1)
        if "trained" in left_out:
            verdict.median[:] = 0
        return series, blended, situation, verdict


class Batch(Adjusted):
    """The forecasts of some series, with all that led to them."""

    def __init__(self, histories: Histories, setup: Setup) -> None:
        super().__init__(histories, setup)
        steps = np.ones((len(histories), 1), np.int64) + np.arange(histories.h)
        judged = self._judged(self.ordinary, slice(None), steps)
        self.series, self.blended, self.situation, self.verdict = judged
        median, reaches = self.verdict.median, self.verdict.reaches
        if setup.pooled:
            median = median + setup.pooled.changes(self.situation.features)
            reaches *= setup.pooled.width
        self.outcomes = self.outcomes_at(
            median, reaches, setup.pooled.demand if setup.pooled else 1.0
        )
        self.expected = self.series.in_units(self.outcomes.forecasts)
        """The forecasts before the effects are put back."""
        self.mean = self.effects.future.added_to(self.expected)

    def outcomes_at(self, median: Singles, reaches: Singles, demand: float = 1.0) -> Outcomes:
        scores = np.minimum(np.maximum(median[..., np.newaxis] + reaches, -MOST_SCORE), MOST_SCORE)
        rates = demand * self.verdict.rates(self.situation)
        if "trained" in self.setup.left_out and not self.setup.pooled:
            rates = self.situation.base**2
        return Outcomes.of(self.series, self.situation.values(scores), rates)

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
