"""A backtest with checked options: which windows each series gets, and the run over them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from penumbral import limits
from penumbral.errors import InputError, Message, counted, option
from penumbral.forecasting.amounts import Capacity
from penumbral.forecasting.backtest.lineup import Lineup, sameness_notes
from penumbral.forecasting.backtest.result import BacktestResult
from penumbral.forecasting.backtest.scoring import score_models
from penumbral.forecasting.guidance import Guidance
from penumbral.forecasting.hierarchy import Hierarchy, check_same_times, with_sums_last
from penumbral.forecasting.job_input import Chosen, check_steps, time_at
from penumbral.forecasting.metrics import are_sparse
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.progress import within
from penumbral.forecasting.notes import provisional_notes
from penumbral.forecasting.runs import Positions
from penumbral.forecasting.windows import (
    TableFits,
    Windows,
    fitting_counts,
    reconciled_windows,
    usual_counts,
)
from penumbral.parallel import Progress
from penumbral.tables.series.table import SeriesTable


@dataclass(frozen=True, kw_only=True)
class BacktestPlan:
    lineup: Lineup
    h: int | None
    n_windows: int | None
    start: object
    refit: bool
    levels: tuple[float, ...]
    capacity: Capacity | None
    guidance: Guidance
    quantiles: tuple[float, ...]
    sums: tuple[str, ...] | None
    steps: bool
    settings: Mapping[str, object]
    shared: TableFits | None = None

    def learn(self, table: SeriesTable) -> "BacktestPlan":
        """Return the plan on the table's calendar, having learned what its series share."""
        plan = replace(
            self,
            lineup=self.lineup.on_calendar(table.frequency),
            h=self.h or (table.frequency.default_horizon if self.refit else 1),
        )
        sample = Chosen.of(table, self.guidance).pooled()
        origins, usable = plan._windows(sample)[1].fitted_at, plan._usable(sample).histories
        return replace(
            plan, shared=TableFits.before(origins, plan.lineup.models, usable, plan.h or 1)
        )

    def run(self, table: SeriesTable, progress: Progress | None = None) -> BacktestResult:
        if self.shared is None:
            return self.learn(table).run(table, progress)
        chosen = Chosen.of(table, self.guidance)
        if self.sums is None:
            chosen, windows = self._windows(with_sums_last(self._windows(chosen)[0]))
        else:
            chosen, windows = self._windows_with_sums(chosen, self.sums, progress)
            progress = None
        if self.steps:
            check_steps(chosen)
        # A part of a Dask frame cannot tell the data's own sums, so they keep their capacity.
        limited = replace(chosen, sums=0) if self.sums is None else chosen
        capacities = limited.capacities(self.capacity) if self.capacity else None
        return BacktestResult(
            origin=table.origin,
            settings={"h": self.h, **self.settings},
            notes=(
                *table.origin.notes,
                *chosen.notes,
                *sameness_notes(self.lineup.compared),
                *provisional_notes(
                    replace(chosen, rows=chosen.rows[: chosen.parts]), self.lineup.compared
                ),
            ),
            skipped=chosen.skipped,
            chosen=chosen,
            lineup=self.lineup,
            windows=windows,
            in_hindsight=tuple(
                each.name for each in table.exogenous_variables() if each.kind != "event"
            ),
            levels=self.levels,
            quantiles=self.quantiles,
            is_sparse=are_sparse(windows.actual, windows.firsts),
            scores=score_models(
                self.lineup, windows, self.levels, self.quantiles, capacities, progress
            ),
            steps=self.steps,
        )

    def _windows_with_sums(
        self, chosen: Chosen, subtotals: tuple[str, ...], progress: Progress | None
    ) -> tuple[Chosen, Windows]:
        """Return the series followed by their sums, on the windows that all of them have."""
        chosen, hierarchy = Hierarchy.asked_for(self._windows(chosen)[0], subtotals)
        check_same_times(chosen, chosen.table.ends[chosen.rows])
        own = self._windows(chosen)[1]
        shortest = own.counts.argmin()
        tested, count = own.series.stops[shortest] - own.origins[shortest], own.counts[shortest]

        def shared(series: Histories) -> Windows:
            counts = np.full(len(series), count)
            return replace(own, series=series, origins=series.stops - tested, counts=counts)

        parts, models = shared(chosen.histories), self.lineup.models
        closed = chosen.table.closed(parts.pasts.future, chosen.rows.repeat(count))
        reconciled = {
            model: reconciled_windows(
                parts,
                hierarchy,
                closed,
                model,
                self.levels,
                within(progress, at, at + 1, len(models)),
            )
            for at, model in enumerate(models)
        }
        chosen = hierarchy.added_to(chosen, complete=True)
        return chosen, replace(shared(chosen.histories), reconciled=reconciled)

    def _usable(self, chosen: Chosen) -> Chosen:
        for model in sorted(self.lineup.models, key=lambda model: -model.least_values):
            chosen = chosen.fit_for(model)
        return chosen

    def _windows(self, chosen: Chosen) -> tuple[Chosen, Windows]:
        chosen, models = self._usable(chosen), self.lineup.models
        h, least = self.h or 1, max(model.least_values for model in models)
        place = self._at_the_end if self.start is None else self._from_start
        origins, counts, reasons = place(chosen, h, least)
        series = chosen.histories
        tested = replace(
            series, starts=origins, stops=np.minimum(origins + counts * h, series.stops)
        )
        empty = np.flatnonzero(tested.known_counts() == 0).tolist()
        reasons = dict.fromkeys(empty, Message("The stretch to test holds no value.")) | reasons
        chosen = chosen.without(reasons)
        origins, counts = (np.delete(each, list(reasons)) for each in (origins, counts))
        windows = Windows(
            chosen.histories, origins, counts, h, self.refit, self.shared or TableFits()
        )
        _check_work(windows, len(models))
        return chosen, windows

    def _at_the_end(
        self, chosen: Chosen, h: int, least: int
    ) -> tuple[Positions, Positions, dict[int, Message]]:
        """Return each series' first origin and count of windows, and why some can have none."""
        series = chosen.histories
        fitting = fitting_counts(series, h, least)
        counts = np.clip(fitting, 1, usual_counts(series.lengths, h))
        if self.n_windows:
            counts = np.full(len(chosen), self.n_windows)
        reasons = {
            i: _too_short(series.lengths[i], counts[i], fitting[i], h, least)
            for i in np.flatnonzero(fitting < counts).tolist()
        }
        return series.stops - counts * h, counts, reasons

    def _from_start(
        self, chosen: Chosen, h: int, least: int
    ) -> tuple[Positions, Positions, dict[int, Message]]:
        series, table = chosen.histories, chosen.table
        if not len(table):  # The trial run that tells Dask the result's types.
            return series.stops, series.stops, {}
        is_before = table.times < table.period(self.start, "start")[0]
        origins = series.starts + series.count(is_before)
        counts = -(-(series.stops - origins) // h)
        is_early = series.count(is_before & ~np.isnan(series.values)) < least
        reasons = {
            i: Message(
                f"It runs from {time_at(table, series.starts[i])} to "
                f"{time_at(table, series.stops[i] - 1)}. Give a {option('start')} within that, "
                f"with at least {least} values before it to learn from."
            )
            for i in np.flatnonzero(is_early | (counts == 0)).tolist()
        }
        return origins, np.minimum(counts, self.n_windows or counts), reasons


def _too_short(length: int, wanted: int, fitting: int, h: int, least: int) -> Message:
    fewer = f"{option('n_windows', int(fitting))} or fewer, or " if fitting else ""
    return Message(
        f"It has {counted(length, 'point')}: too few for {counted(wanted, 'window')} of {h:,} "
        f"after {least} values to learn from. Give {fewer}a shorter {option('h')}."
    )


def _check_work(windows: Windows, models: int) -> None:
    points = models * int((windows.counts * windows.series.lengths).sum())
    if points > limits.BACKTEST_POINTS:
        raise InputError(
            f"Refitting {models} models for {counted(int(windows.counts.sum()), 'window')} would "
            f"take in {points:,} points, and the limit is {limits.BACKTEST_POINTS:,}. "
            f"Give fewer {option('n_windows')}, models or series."
        )
