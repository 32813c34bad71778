"""The default model behind the common interface, on many series at once, across all cores."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Self, TypeVar

import numpy as np

from penumbral import limits
from penumbral.arrays import ratio
from penumbral.blas import one_blas_thread
from penumbral.calendars.frequency import Frequency
from penumbral.forecasting.checks import check_count
from penumbral.forecasting.models.auto.effects.batch import check_holidays
from penumbral.forecasting.models.auto.effects.subjects import Shared
from penumbral.forecasting.models.auto.effects.table import learn_shared
from penumbral.forecasting.models.auto.explain import explanation_of
from penumbral.forecasting.models.auto.findings import Source
from penumbral.forecasting.models.auto.latest import count_odd_latest
from penumbral.forecasting.models.auto.own_past.situation import MOST_ORDER, STEP_SETS, cycles_of
from penumbral.forecasting.models.auto.pipeline import Adjusted, Batch, Setup
from penumbral.forecasting.models.auto.preparation import recent
from penumbral.forecasting.models.auto.rules.pooled import (
    LEAST_SERIES,
    Examples,
    PooledRules,
    learn_pooled,
    past_origins,
)
from penumbral.forecasting.models.histories import Histories, batches
from penumbral.forecasting.models.interface import LAST_ERRORS, Explanation, Forecasts, Model
from penumbral.forecasting.runs import Positions, Runs
from penumbral.parallel import Progress, core_count, run_chunks

# Points in one batch: enough to pay for its calls, and so few that Ctrl-C is heard.
LEAST_BATCH, MOST_BATCH = 5_000, 40_000
STEP_POINTS = 12  # A step ahead, with its terms and states, takes the room of so many points.

Part = TypeVar("Part")


@dataclass(frozen=True)
class Auto(Model):
    """Seasons, level and damped trend, with fuzzy rules. Each ``season_length`` is tested."""

    season_length: tuple[int, ...] | None = None
    order: int | None = None
    partitions: int | None = None
    rules: bool = True
    name: str = "auto"
    pooled_rules: PooledRules | None = field(default=None, compare=False, repr=False)
    shared: Shared = field(default_factory=Shared, compare=False, repr=False)
    left_out: tuple[Source, ...] = ()
    """Of "calendar", "shared", "trained", "own past" and "pooled": to measure their worth."""
    learns_across_series: ClassVar[bool] = True

    @property
    def options(self) -> dict[str, object]:
        given = {
            "order": self.order,
            "partitions": self.partitions,
            "season_length": self.season_length,
            "rules": None if self.rules else False,
        }
        return {key: value for key, value in given.items() if value is not None}

    @cached_property
    def setup(self) -> Setup:
        """The options, checked."""
        given = self.season_length or ()
        lengths = {check_count("season_length", m, 1, limits.SEASON) for m in given} - {1}
        order = (
            MOST_ORDER if self.order is None else check_count("order", self.order, 1, limits.ORDER)
        )
        sets = STEP_SETS if self.partitions is None else self.partitions
        sets = check_count("partitions", sets, 2, limits.AUTO_PARTITIONS)
        left_out = self.left_out if self.rules else ("calendar", "shared", "trained", "pooled")
        return Setup(
            np.array(sorted(lengths), np.int64),
            order,
            sets,
            left_out,
            self.pooled_rules,
            self.shared,
        )

    def on_calendar(self, frequency: Frequency) -> Self:
        return replace(self, season_length=self.season_length or frequency.season_lengths or None)

    @one_blas_thread()
    def fit(self, table: Histories, progress: Progress | None = None) -> Self:
        model = replace(self, pooled_rules=None, shared=Shared())
        if len(table) <= 1:
            return model
        check_holidays(table)
        table = _in_own_order(recent(table, self.setup.lengths)[1])
        if "shared" not in self.setup.left_out:
            model = replace(model, shared=learn_shared(table, model.setup.subjects))
        return model._with_pooled_rules(table, progress)

    def _with_pooled_rules(self, table: Histories, progress: Progress | None) -> Self:
        if "pooled" in self.setup.left_out or len(table) < LEAST_SERIES:
            return self
        rows, backs = past_origins(table.lengths, table.h, cycles_of(self.setup.lengths)[0])
        tried, rows, counts = np.unique(rows, return_inverse=True, return_counts=True)
        table = table[tried]

        def examples(part: slice) -> Examples:
            own = slice(*rows.searchsorted([part.start, part.stop]))
            batch = Adjusted(table[part], self.setup)
            return batch.examples(rows[own] - part.start, backs[own], part.start)

        parts = _in_batches(table, examples, progress, counts)
        return replace(self, pooled_rules=learn_pooled(parts, table.h) if parts else None)

    @one_blas_thread()
    def predict(
        self, histories: Histories, *, intervals: bool = True, progress: Progress | None = None
    ) -> Forecasts:
        check_holidays(histories)
        made = Forecasts.blank(histories, intervals=intervals)
        with_values, histories = recent(histories, self.setup.lengths)

        def forecast(rows: slice) -> None:
            made.put(with_values[rows], _forecasts(Batch(histories[rows], self.setup), intervals))

        _in_batches(histories, forecast, progress)
        return made

    @one_blas_thread()
    def of_one(self, history: Histories) -> Batch:
        """Forecast a single history that has a value, without the cost of sharing out work."""
        check_holidays(history)
        return Batch(recent(history, self.setup.lengths)[1], self.setup)

    @one_blas_thread()
    def explain(self, history: Histories) -> Explanation:
        batch = self.of_one(history)
        return explanation_of(batch, int(history.lengths[0] - batch.histories.lengths[0]))


def _in_own_order(table: Histories) -> Histories:
    """Sort series by their values, so that neither their names nor their order affect a fit."""
    points, sizes = Runs(table.offsets), np.fmax(np.abs(table.packed().values), 0)
    totals = points.sum(sizes)
    centres = ratio(points.sum(sizes * np.sqrt(points.places)), totals).round(9)
    return table[np.lexsort((totals, centres, table.lengths))]


def _in_batches(
    histories: Histories,
    work: Callable[[slice], Part],
    progress: Progress | None,
    times: Positions | int = 1,
) -> list[Part]:
    sizes = (histories.lengths + STEP_POINTS * histories.h) * times
    share = int(sizes.sum() + sizes.max(initial=0)) // core_count()
    parts = list(batches(sizes, min(max(share, LEAST_BATCH), MOST_BATCH)))
    return run_chunks(lambda part, _: work(parts[part]), len(parts), 1, progress)


def _forecasts(batch: Batch, intervals: bool) -> Forecasts:
    if not intervals:
        return replace(Forecasts.blank(batch.histories, intervals=False), mean=batch.mean)
    odd = count_odd_latest(batch.series, batch.blended)
    return Forecasts(batch.mean, batch.spread(), odd, batch.last_errors(LAST_ERRORS))
