"""What every forecasting model offers: fit, predict, fitted values and findings."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.calendars.frequency import Frequency
from penumbral.errors import Message, counted
from penumbral.forecasting.checks import beyond_limit
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.intervals.spread import Spread
from penumbral.forecasting.models.histories import Histories, Positions
from penumbral.parallel import Progress

LAST_ERRORS = 120


@dataclass(frozen=True, eq=False)
class Forecasts:
    """A row for each history; NaN for one without a value.

    Without intervals, ``spread`` has no rows. ``odd_latest`` counts the latest points that lie
    far outside what their past predicted, and is 0 where the model does not look.
    """

    mean: Floats
    spread: Spread
    odd_latest: Positions
    errors: Floats
    """With intervals: the one-step errors at the last points, oldest first; NaN where unknown."""

    @staticmethod
    def blank(histories: Histories, *, intervals: bool) -> "Forecasts":
        """Return room for the forecasts of these histories."""
        count, h = len(histories), histories.h
        spread, errors = (
            Spread.blank(count * intervals, h),
            np.full((count * intervals, LAST_ERRORS), np.nan),
        )
        return Forecasts(np.full((count, h), np.nan), spread, np.zeros(count, np.int64), errors)

    def prediction(self, histories: Histories, levels: tuple[float, ...]) -> Prediction:
        """Return the forecasts with their ranges, all within the bounds of their histories."""
        mean = np.clip(self.mean, histories.bounds[:, :1], histories.bounds[:, 1:])
        return Prediction(mean, self.spread, levels, histories.bounds)

    def put(self, rows: slice | NDArray[Any], part: "Forecasts") -> None:
        """Overwrite some rows with the forecasts of their histories."""
        self.mean[rows], self.odd_latest[rows] = part.mean, part.odd_latest
        if len(self.spread.scales):
            self.spread.put(rows, part.spread)
            self.errors[rows] = part.errors


@dataclass(frozen=True, eq=False)
class Explanation:
    """One history as a model sees it.

    ``fitted`` is the in-sample forecast of each point, one step ahead, and NaN where there is
    none. ``findings`` is of the model's own kind, or None if it has nothing to tell.
    """

    fitted: Floats
    findings: object = None


class Model(ABC):
    """A model with checked options. It never changes, and ``choice.model_named`` builds one.

    ``fit`` learns what the series of a table share. What belongs to one series is learned inside
    ``predict`` and ``explain``, so that no state is kept for each of 100,000 series.
    """

    name: str
    learns_across_series: ClassVar[bool] = False
    """Whether ``fit`` learns anything, so that a backtest must hide the future from it."""
    has_ranges: ClassVar[bool] = True
    """Whether ``predict`` can give intervals."""

    @property
    def options(self) -> dict[str, object]:
        """The options that have a value, by their keywords."""
        return {}

    @property
    def label(self) -> str:
        """The name with the order and the count of sets, where they are set."""
        forms = {"order": "order {}", "partitions": "{} sets"}
        sizes = [
            form.format(self.options[key]) for key, form in forms.items() if key in self.options
        ]
        return f"{self.name} ({', '.join(sizes)})" if sizes else self.name

    def on_calendar(self, frequency: Frequency) -> Self:
        """Return the model with the calendar's seasons, if it takes seasons and was given none."""
        return self

    def fit(self, table: Histories, progress: Progress | None = None) -> Self:
        """Return the model once it has learned what all these series have in common."""
        return self

    @abstractmethod
    def predict(
        self, histories: Histories, *, intervals: bool = True, progress: Progress | None = None
    ) -> Forecasts:
        """Forecast the future times of each history. No history affects another's forecast."""

    def spread(self, histories: Histories) -> Spread:
        """Return the distributions alone, for a point forecast whose ranges are read later."""
        return self.predict(histories).spread

    @abstractmethod
    def explain(self, history: Histories) -> Explanation:
        """Return the fitted values and the findings of a single history."""

    @property
    def least_values(self) -> int:
        """How many values a series needs. Two leave one error to measure."""
        return 2

    def too_short(self, known: int) -> Message:
        """Say why a series with ``known`` values cannot be fitted."""
        return Message(
            f"It has {counted(known, 'value')}, and a forecast needs at least "
            f"{self.least_values}. Give more history."
        )

    def outside(self, values: Floats) -> NDArray[np.bool_]:
        """Mark the values that the model cannot take."""
        return np.abs(values) > limits.FORECAST_VALUE

    def why_outside(self, values: Floats, position: int, place: str) -> Message:
        """Say why the model cannot take the value at ``position``, which a user calls ``place``."""
        return beyond_limit(values[position], place)
