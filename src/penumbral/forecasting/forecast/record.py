"""What a forecast found, and one of its series in detail."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.errors import InputError, option
from penumbral.forecasting.amounts import Capacity
from penumbral.forecasting.checks import all_whole
from penumbral.forecasting.forecast.recent import RecentCheck, recent_checks
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.metrics import InSample, in_sample_errors
from penumbral.forecasting.models.auto.findings import Findings
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Explanation, Model
from penumbral.forecasting.models.published.model import RuleFit
from penumbral.forecasting.models.running_totals import Restarts
from penumbral.forecasting.series_result import SeriesResult, prediction_columns, quantile_key
from penumbral.tables.series.unit import Unit

_CHECKED_SERIES = 100


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SeriesForecast:
    """One series with its forecast. What the model found is worked out when first asked for."""

    name: str
    model: Model
    history: Histories
    """This series alone, as the model was given it."""
    times: pl.Series
    values: Floats
    """What the model learned from. NaN marks a gap, or a value that was excluded."""
    observed: Floats
    """The values as they were read."""
    future: pl.Series
    prediction: Prediction
    """NaN at a step on which the series is closed."""
    unit: Unit
    capacity: float | None
    is_sum: bool
    checker: Callable[[], RecentCheck | None]

    @property
    def frequency(self) -> Frequency:
        return self.history.frequency

    @property
    def has_total(self) -> bool:
        """Whether the steps may be added up: percentages, stocks and running totals may not."""
        return self.unit.adds_up and not math.isnan(self.prediction.total)

    @cached_property
    def is_whole(self) -> bool:
        """Whether every value is a whole number."""
        return all_whole(self.values)

    @cached_property
    def explanation(self) -> Explanation:
        return self.model.explain(self.history)

    @property
    def rule_fit(self) -> RuleFit | None:
        """A published model's sets, states and rules."""
        return found if isinstance(found := self.explanation.findings, RuleFit) else None

    @property
    def findings(self) -> Findings | None:
        """The seasons, trend and rules that auto found."""
        return found if isinstance(found := self.explanation.findings, Findings) else None

    @property
    def restarts(self) -> Restarts | None:
        """When the series starts afresh, if it is a running total."""
        return found if isinstance(found := self.explanation.findings, Restarts) else None

    @property
    def fitted(self) -> Floats:
        """The model's in-sample forecast of each point, one step ahead; NaN where it has none."""
        return self.explanation.fitted

    @property
    def in_sample(self) -> InSample:
        return in_sample_errors(self.values, self.fitted)

    @property
    def check(self) -> RecentCheck | None:
        """The model on this series alone, beside naive, on the latest points; None if too few."""
        return self.checker()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ForecastRecord(SeriesResult):
    """Forecasts of one or more series. ``future`` and ``prediction`` have a row a series.

    ``prediction`` holds NaN, and the tables no row, for a time at which a series is closed.
    """

    model: Model
    other_orders: tuple[Model, ...]
    """The same published model at the further orders that were asked for."""
    histories: Histories
    unfitted: Model
    """The model before it learned from the table, which holds the values that it is checked on."""
    prediction: Prediction
    capacity: Capacity | None
    period_totals: pl.DataFrame | None
    _details: dict[int, SeriesForecast] = field(default_factory=dict, init=False)
    _checks: dict[int, RecentCheck | None] = field(default_factory=dict, init=False)

    @property
    def future(self) -> NDArray[Any]:
        return self.histories.future

    @property
    def h(self) -> int:
        return self.histories.h

    @property
    def steps_behind(self) -> NDArray[np.int64]:
        """How many steps each series stopped before the others."""
        return self.histories.lengths - self.chosen.histories.lengths

    @cached_property
    def capacities(self) -> Floats:
        """Each series' capacity in its own units; NaN where it has none."""
        return self.chosen.capacities(self.capacity)

    @cached_property
    def chances(self) -> Floats:
        """A row for each series: the chance of exceeding its capacity at each step."""
        return self.prediction.chance_above(self.capacities)

    def table(self) -> pl.DataFrame:
        """Return a row for each series and step: the forecast, its bounds and any chance."""
        places = np.repeat(np.arange(len(self.chosen)), self.h)
        columns = prediction_columns(self.prediction, self.quantiles)
        if self.capacity and self.capacity.is_named:
            columns |= {"capacity": self.capacities[places], "chance-above": self.chances.ravel()}
        elif self.capacity:
            columns[f"chance-above-{self.capacity.given}"] = self.chances.ravel()
        times = self.chosen.table.zoned_column(self.future)
        frame = pl.DataFrame(
            {"unique_id": self.ids.gather(places), "ds": times, **columns}, nan_to_null=True
        )
        return frame.drop_nulls("forecast")

    def totals(self) -> Any:
        """Return ``totals_table()`` as the kind of frame that ``to_frame()`` gives."""
        return self._native(self.totals_table())

    def periods(self) -> Any:
        """Return a row for each series and calendar period: what has come so far, and the total."""
        if self.period_totals is None:
            raise InputError(f"Totals by period need {option('totals_by', 'year')} or the like.")
        return self._native(self.period_totals)

    def totals_table(self) -> pl.DataFrame:
        """Return a row for each series: its total over the horizon, with that total's bounds.

        Percentages, stocks and running totals have none. Where the series' times ahead differ,
        "from" and "to" give them.
        """
        prediction = self.prediction
        columns = {"total": prediction.total}
        for level in prediction.levels:
            columns[f"total-lo-{level}"] = prediction.total_lower[level]
            columns[f"total-hi-{level}"] = prediction.total_upper[level]
        for share in self.quantiles:
            columns[f"total-{quantile_key(share)}"] = prediction.total_quantile(share)
        adds_up, table = [unit.adds_up for unit in self.chosen.units], self.chosen.table
        totals = {name: np.where(adds_up, column, np.nan) for name, column in columns.items()}
        frame = pl.DataFrame({"unique_id": self.ids, **totals}, nan_to_null=True)
        if (self.future[:, 0] == self.future[:1, 0]).all():
            return frame
        ends = {"from": self.future[:, 0], "to": self.future[:, -1]}
        return frame.with_columns(table.time_column(at).alias(name) for name, at in ends.items())

    def series(self, series: int | str = 0) -> SeriesForecast:
        """Return one series in detail, by its name or its place in ``ids``."""
        place = self.chosen.place_of(series)
        if place not in self._details:
            table, row = self.chosen.table, self.chosen.rows[place]
            history, capacity = self.histories[place : place + 1], float(self.capacities[place])
            own = slice(history.starts[0], history.stops[0])
            read = table.values[table.offsets[row] : table.offsets[row + 1]]
            self._details[place] = SeriesForecast(
                name=table.ids[row],
                model=self.model,
                history=history,
                times=table.time_column(history.times[own]),
                values=history.values[own].copy(),
                observed=np.append(read, np.full(history.lengths[0] - len(read), np.nan)),
                future=table.time_column(self.future[place]),
                prediction=self.prediction[place],
                unit=table.units[row],
                capacity=None if math.isnan(capacity) else capacity,
                is_sum=place >= self.chosen.parts,
                checker=partial(self._check, place),
            )
        return self._details[place]

    def _check(self, place: int) -> RecentCheck | None:
        """Check a series, and with it, since that is faster, all others that were looked at."""
        if place not in self._checks:
            places = np.array([each for each in self._details if each not in self._checks])
            checks = recent_checks(self.unfitted, self.histories[places], len(self.chosen))
            self._checks.update(zip(places.tolist(), checks, strict=True))
        return self._checks[place]

    def sample(self) -> list[SeriesForecast]:
        """Return every series in detail or, of more than 100, that many evenly spread."""
        count = len(self.chosen)
        places = np.linspace(0, count - 1, min(count, _CHECKED_SERIES)).round()
        return [self.series(int(place)) for place in places]

    def told(self) -> list[SeriesForecast]:
        """Return the series whose rules are told: all or, of more than 100, every eighth sampled.

        Each is fitted again for that, at several times its share of the forecast's cost.
        """
        return self.sample()[:: 1 if len(self.chosen) <= _CHECKED_SERIES else 8]
