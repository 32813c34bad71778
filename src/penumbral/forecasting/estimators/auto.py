"""AutoFTS on one series."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.calendars.exogenous import Exogenous
from penumbral.calendars.schedule import Schedule
from penumbral.errors import InputError, option
from penumbral.forecasting.checks import beyond_limit, check_series
from penumbral.forecasting.estimators.base import SeriesEstimator
from penumbral.forecasting.intervals.prediction import Prediction, check_horizon, check_levels
from penumbral.forecasting.models.auto.effects.batch import check_holidays
from penumbral.forecasting.models.auto.findings import Findings
from penumbral.forecasting.models.auto.forecaster import Auto
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Explanation

UNDATED_HORIZON = 10  # The steps whose forecast the findings explain, where no calendar tells.


@dataclass(eq=False, repr=False)
class AutoFTS(SeriesEstimator):
    """Forecast one series as (level + damped trend) × seasons × the effect of fuzzy rules.

    Nothing needs tuning: each season and each rule gets the weight that the series' history gives
    it. Findings and fitted values are worked out when first read, so forecasts in a loop do not pay
    for them. For rules on events, on other columns or from many series, call
    ``forecast``. The formulas are in docs/method-auto.md.

    Parameters
    ----------
    season_length
        The lengths to test for, such as 7 or (24, 168). Without it they follow from the dates.
    holidays
        A country such as "US", or a region such as "DE-BY". It needs dates.
    rules
        False leaves level, trend and seasons alone, without any fuzzy rule.
    order
        How many of its last values a rule on the series' own past may look at. Without it, that
        follows from the series' length and seasons.
    partitions
        The number of fuzzy sets on the step ahead in those rules, from 2 to 9; 7 unless given.
    alias
        The name of its columns in ``StatsForecast``.

    Examples
    --------
    >>> week = [10, 12, 14, 13, 15, 6, 5]
    >>> AutoFTS(season_length=7).fit(week * 6).predict(3).mean.round(1)
    array([10., 12., 14.])
    """

    season_length: int | Sequence[int] | None = None
    _: KW_ONLY
    holidays: str | None = None
    rules: bool = True
    order: int | None = None
    partitions: int | None = None

    def fit(self, y: ArrayLike, dates: ArrayLike | None = None, *, X: object = None) -> Self:
        """Learn from a series, and return the model itself.

        Parameters
        ----------
        y
            Evenly spaced values, oldest first, with NaN or a NumPy mask for a gap.
        dates
            One for each value. They give the seasons to test and the calendar's rules.
        """
        if self.holidays is not None and not self.rules:
            raise InputError(
                f"{option('holidays', self.holidays)} works through rules, and "
                f"{option('rules', False)} switches them off. Leave one of them out."
            )
        values = _checked_values(y)
        schedule = None if dates is None else Schedule.of(dates, len(values))
        given = self.season_length
        lengths = tuple(given) if isinstance(given, Iterable) else () if given is None else (given,)
        model = Auto(lengths, self.order, self.partitions, self.rules)
        if schedule and given is None:
            model = model.on_calendar(schedule.frequency)
        model.setup  # noqa: B018  (Bad options are refused here, not when a result is read.)
        series = _OneSeries(model, values, schedule, Exogenous(self.holidays))
        if self.holidays is not None:
            check_holidays(series.history(1))
        self._last_fit = series
        return self

    def dates_ahead(self, h: int) -> NDArray[Any]:
        """Return the dates of the next ``h`` steps, for a series that was fitted with dates."""
        if self._fit.schedule is None:
            raise InputError("The series has no dates. Give them to fit, after the values.")
        return self._fit.schedule.future(check_horizon(h))

    def predict(self, h: int, level: Sequence[float] | float | None = (80, 95)) -> Prediction:
        """Forecast the steps after the series' end.

        Parameters
        ----------
        h
            The number of steps.
        level
            The percentages that the intervals are to hold, or None for no intervals.

        Returns
        -------
        Prediction
            The forecasts in ``mean``, their bounds, their total and the chance above a capacity.
        """
        series, h, levels = self._fit, check_horizon(h), check_levels(level)
        made = series.model.of_one(series.history(h))
        return Prediction(made.mean[0], made.spread, levels)

    @property
    def findings_(self) -> Findings:
        """The seasons, trend and holidays found, and the rules that move the default horizon."""
        return cast(Findings, self._fit.explanation.findings)

    @property
    def fitted_(self) -> Floats:
        """The in-sample forecast of each point, one step ahead; NaN where there is none."""
        fitted, schedule = self._fit.explanation.fitted, self._fit.schedule
        return np.append(fitted, np.nan)[schedule.places] if schedule else fitted

    @property
    def _fit(self) -> "_OneSeries":
        if not hasattr(self, "_last_fit"):
            raise InputError("The model has not been fitted. Call fit first.")
        return self._last_fit


@dataclass(frozen=True, eq=False)
class _OneSeries:
    model: Auto
    values: Floats
    schedule: Schedule | None
    exogenous: Exogenous

    def history(self, h: int) -> Histories:
        if self.schedule is None:
            return replace(Histories.of_one(self.values, h), exogenous=self.exogenous)
        return replace(
            Histories.of_one(self.schedule.spread(self.values), h),
            times=self.schedule.times,
            future=self.schedule.future(h)[np.newaxis],
            frequency=self.schedule.frequency,
            exogenous=self.exogenous,
        )

    @cached_property
    def explanation(self) -> Explanation:
        h = self.schedule.frequency.default_horizon if self.schedule else UNDATED_HORIZON
        return self.model.explain(self.history(h))


def _checked_values(y: ArrayLike) -> Floats:
    values = check_series(y)
    if np.isnan(values).all():
        raise InputError("The series has no value. Give at least one number.")
    if (huge := np.abs(values) > limits.FORECAST_VALUE).any():
        first = int(huge.argmax())
        raise InputError(beyond_limit(values[first], f"at position {first}"))
    return values
