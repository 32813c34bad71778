"""A forecast's checked options, and the steps from a table of series to its result."""

from dataclasses import dataclass, replace
from functools import partial

from penumbral import limits
from penumbral.errors import InputError, Message, option
from penumbral.forecasting.amounts import Capacity
from penumbral.forecasting.forecast.periods import period_totals, steps_to_period_end
from penumbral.forecasting.forecast.result import ForecastResult
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.hierarchy import Hierarchy, check_same_times
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.job_input import Chosen, check_steps, settings_of
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Forecasts, Model
from penumbral.forecasting.models.progress import within
from penumbral.forecasting.notes import long_season_notes, odd_ending_notes
from penumbral.parallel import Progress
from penumbral.tables.series.table import SeriesTable


@dataclass(frozen=True, kw_only=True)
class ForecastPlan:
    """``models`` differ in their order alone, and the first gives the answer."""

    models: tuple[Model, ...]
    guidance: Guidance
    h: int | None
    levels: tuple[float, ...]
    capacity: Capacity | None
    quantiles: tuple[float, ...]
    sums: tuple[str, ...] | None
    """The columns to add subtotals by, beside the total; None for no sums at all."""
    totals_by: str | None
    steps: bool
    fitted: Model | None = None

    def learn(self, table: SeriesTable) -> "ForecastPlan":
        """Return the plan with its horizon settled, and its model fitted to the pooled sample."""
        return self._learned(Chosen.of(table, self.guidance))

    def run(self, table: SeriesTable, progress: Progress | None = None) -> ForecastResult:
        """Forecast every series of a table, first learning from it unless that has been done."""
        whole = Chosen.of(table, self.guidance)
        plan = self if self.fitted else self._learned(whole, within(progress, 0, 1, 4))
        assert plan.fitted and plan.h
        _check_rows(len(table), plan.h)
        model, chosen = plan.fitted, self._usable(whole)
        together = self.sums is not None and len(chosen) > 0
        chosen = chosen.known_ahead(plan.h, chosen.steps_behind(together=together))
        if self.steps:
            check_steps(chosen)
        hierarchy = None
        if self.sums is not None:
            chosen, hierarchy = Hierarchy.asked_for(chosen, self.sums)
        histories = chosen.with_future(plan.h, chosen.steps_behind(together=bool(hierarchy)))
        closed = table.closed(histories.future, chosen.rows)
        if hierarchy:
            check_same_times(chosen, histories.future)
            chosen = hierarchy.added_to(chosen, complete=False)
            histories = hierarchy.with_sums(histories)

        asked = (self.levels, self.quantiles, self.capacity, hierarchy, self.totals_by)
        made = model.predict(histories, intervals=any(asked), progress=within(progress, 1, 4, 4))
        prediction = self._prediction(model, made, histories)
        prediction = (
            hierarchy.reconciled(made, prediction, closed)
            if hierarchy
            else prediction.without(closed)
        )
        periods, period_notes = None, list[Message]()
        if self.totals_by and len(chosen):
            periods, period_notes = period_totals(
                chosen, histories, prediction, self.quantiles, hierarchy, self.totals_by
            )
        on_time = histories.lengths == chosen.histories.lengths
        return ForecastResult(
            origin=table.origin,
            settings=self._settings(plan.h),
            notes=(
                *table.origin.notes,
                *chosen.notes,
                *period_notes,
                *self._horizon_notes(plan.h),
                *long_season_notes(self.models[0], chosen),
                *odd_ending_notes(chosen, made.odd_latest * on_time),
            ),
            skipped=chosen.skipped,
            chosen=chosen,
            model=model,
            other_orders=self.models[1:],
            histories=histories,
            unfitted=self.models[0].on_calendar(table.frequency),
            prediction=prediction,
            capacity=self.capacity,
            quantiles=self.quantiles,
            period_totals=periods,
            steps=self.steps,
        )

    def _learned(self, whole: Chosen, progress: Progress | None = None) -> "ForecastPlan":
        table = whole.table
        h = self.h or table.steps_known_ahead or table.frequency.default_horizon
        if self.totals_by:
            behind = whole.steps_behind(together=self.sums is not None)
            h = max(h, steps_to_period_end(table, behind, self.totals_by))
        _check_rows(len(table), h)
        model = self.models[0].on_calendar(table.frequency)
        if model.learns_across_series:
            parts = self._usable(whole)
            if self.sums is not None:
                parts = Hierarchy.asked_for(parts, self.sums)[0]
            model = model.fit(parts.pooled().with_future(h), progress)
        return replace(self, h=h, fitted=model)

    def _horizon_notes(self, h: int) -> list[Message]:
        if not self.h or h == self.h:
            return []
        return [Message(f"{option('h', self.h)} became {h:,}, to finish this {self.totals_by}.")]

    def _usable(self, chosen: Chosen) -> Chosen:
        return chosen.fit_for(max(self.models, key=lambda model: model.least_values))

    def _prediction(self, model: Model, made: Forecasts, histories: Histories) -> Prediction:
        """Without intervals, the spread is measured only if a total or a chance is asked for."""
        prediction = made.prediction(histories, self.levels)
        has_spread = len(made.spread.scales) == len(histories)
        return (
            prediction
            if has_spread
            else replace(prediction, spread_source=partial(model.spread, histories))
        )

    def _settings(self, h: int) -> dict[str, object]:
        first = self.models[0]
        options = {"h": h, "model": first.name, "level": self.levels, **first.options}
        if len(self.models) > 1:
            options["order"] = tuple(model.options["order"] for model in self.models)
        options |= self.guidance.settings
        options["above"] = self.capacity and self.capacity.setting
        options |= {"total": self.sums is not None or None, "subtotals": self.sums or None}
        options |= {"quantiles": self.quantiles or None, "totals_by": self.totals_by}
        return settings_of({**options, "steps": self.steps}.items())


def _check_rows(count: int, h: int) -> None:
    if count * h > limits.FORECAST_ROWS:
        raise InputError(
            f"{count:,} series with {option('h', h)} make {count * h:,} rows, and the limit is "
            f"{limits.FORECAST_ROWS:,}. Give a shorter horizon, fewer series or a Dask frame."
        )
