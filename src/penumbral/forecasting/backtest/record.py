"""What a backtest, or the score of a saved forecast, found: measures by series and model."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.forecasting.backtest.lineup import LISTED, Lineup, labels_of, varied
from penumbral.forecasting.models.histories import Positions
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.series_result import SeriesResult, prediction_columns
from penumbral.forecasting.windows import Windows
from penumbral.tables.series.unit import Unit


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ScoredRecord(SeriesResult):
    """Scores on unseen points."""

    lineup: Lineup
    levels: tuple[float, ...]
    scores: Mapping[str, Floats]
    """Each measure as an array of series × models; NaN where it does not exist."""
    is_sparse: NDArray[np.bool_]

    @abstractmethod
    def model_columns(self) -> pl.DataFrame:
        """Return a row for each model: its name, and the options that tell it from others."""

    @abstractmethod
    def window_counts(self) -> Positions:
        """Return how many forecasts of each series were scored."""

    @property
    def unit(self) -> Unit:
        """The unit that all the series have, else the plain one."""
        return Unit.shared_by(self.chosen.units)

    @property
    def benchmarks(self) -> slice:
        """The naive pair's places among the models."""
        return slice(self.scores["mae"].shape[1] - len(self.lineup.pair), None)

    @property
    def compared(self) -> slice:
        """The other models' places."""
        return slice(self.benchmarks.start)

    def table(self) -> pl.DataFrame:
        """Return a row for each series and model."""
        series, model = np.divmod(np.arange(self.scores["mae"].size), self.scores["mae"].shape[1])
        scores = (pl.Series(k, v.ravel(), nan_to_null=True) for k, v in self.scores.items())
        windows = pl.Series("windows", self.window_counts()[series])
        return pl.DataFrame(
            [self.ids.gather(series), *self.model_columns()[model], *scores, windows]
        )

    @property
    def judged(self) -> Floats:
        """Series × models: the MAE or, for a sparse series, the RMSE, which does not reward 0."""
        return np.where(self.is_sparse[:, np.newaxis], self.scores["rmse"], self.scores["mae"])

    def overview(self) -> pl.DataFrame:
        """Return a row for each model: its mean scores over the series, without their sums.

        "beats-naive" is the percentage of series on which it errs less than both naive forecasts.
        """
        judged = self.judged[: self.chosen.parts]
        wins = 100 * (judged < judged[:, self.benchmarks].min(axis=1, keepdims=True)).mean(axis=0)
        means = {
            name: [pl.Series(column, nan_to_null=True).mean() for column in scores[: len(judged)].T]
            for name, scores in self.scores.items()
            if not name.startswith("dm")
        }
        columns = (pl.Series(name, values, pl.Float64) for name, values in means.items())
        return self.model_columns().with_columns(*columns, pl.Series("beats-naive", wins))

    def history(self, series: int | str = 0) -> pl.DataFrame:
        """Return one series as it was read: ds and y, with null for a gap."""
        table, row = self.chosen.table, self.chosen.rows[self.chosen.place_of(series)]
        own = slice(table.offsets[row], table.offsets[row + 1])
        values = pl.Series("y", table.values[own], nan_to_null=True)
        return pl.DataFrame([table.time_column(table.times[own]), values])


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BacktestRecord(ScoredRecord):
    """Models scored on windows of the past."""

    windows: Windows
    in_hindsight: tuple[str, ...]
    """The explanatory columns whose true values the windows were given."""

    @property
    def models(self) -> tuple[Model, ...]:
        return self.lineup.models

    @property
    def h(self) -> int:
        return self.windows.h

    @property
    def labels(self) -> list[str]:
        """A distinct name for each model, such as "chen (order 2, 7 sets)"."""
        return labels_of(self.models)

    def forecasts(self, series: int | str = 0) -> pl.DataFrame:
        """Return every model's forecast of every window of one series, beside the actual values.

        ``cutoff`` is the last time that a window's forecast could see.
        """
        place, table = self.chosen.place_of(series), self.chosen.table
        windows = self.windows[place : place + 1]
        points = {
            "window": np.repeat(np.arange(1, len(windows.actual) + 1), self.h),
            "cutoff": table.zoned_column(
                windows.pasts.times[windows.pasts.stops - 1].repeat(self.h)
            ),
            "ds": table.zoned_column(windows.pasts.future),
            "y": windows.actual.ravel(),
        }
        frames = (
            pl.DataFrame(
                {
                    "model": label,
                    **points,
                    **prediction_columns(
                        windows.forecast(model, self.levels, spread=bool(self.quantiles)),
                        self.quantiles,
                    ),
                },
                nan_to_null=True,
            ).filter(windows.is_tested.ravel())
            for model, label in zip(self.models, self.labels, strict=True)
        )
        return pl.concat(frames, how="diagonal")

    def model_columns(self) -> pl.DataFrame:
        columns = [pl.Series("model", [model.name for model in self.models])]
        for key in LISTED:
            # The sizes always show, and the other options only where they differ.
            if len(varied(self.models, key)) > (key not in ("order", "partitions")):
                columns.append(pl.Series(key, [model.options.get(key) for model in self.models]))
        return pl.DataFrame(columns)

    def window_counts(self) -> Positions:
        return self.windows.counts


SAVED = "saved"
"""What the saved forecast is called among the models."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SavedRecord(ScoredRecord):
    """A saved forecast against what came. The models are "saved" and the naive pair."""

    points: pl.DataFrame
    """A row for each time that was forecast and has come, by the series' ``row`` in the table."""
    forecast_steps: int
    """How many steps the forecast had, whether they have come or not."""

    def forecasts(self, series: int | str | None = None) -> pl.DataFrame:
        """Return what came (``y``) beside the saved and the naive forecasts: one series, or all."""
        points, table = self.points, self.chosen.table
        if series is not None:
            points = points.filter(row=self.chosen.rows[self.chosen.place_of(series)])
        times = table.time_column(points["time"].to_numpy().view(table.times.dtype))
        others = pl.exclude("unique_id", "time", "y", "row")
        return points.select("unique_id", times, "y", others).fill_nan(None)

    def model_columns(self) -> pl.DataFrame:
        return pl.DataFrame({"model": [SAVED, *(model.name for model in self.lineup.pair)]})

    def window_counts(self) -> Positions:
        return np.ones(len(self.chosen), np.int64)
