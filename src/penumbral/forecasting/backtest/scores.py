"""What a backtest and the score of a saved forecast share: measures for each series and model."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.forecasting.backtest.options import BACKTEST
from penumbral.forecasting.models.histories import Positions
from penumbral.forecasting.series_result import SeriesResult
from penumbral.options.option import Job
from penumbral.tables.series.unit import Unit


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ScoredResult(SeriesResult):
    """Scores on unseen points. The last two models are always naive and seasonal naive."""

    job: ClassVar[Job] = BACKTEST

    levels: tuple[float, ...]
    scores: Mapping[str, Floats]
    """Each measure as an array of series × models; NaN where it does not exist."""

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

    def payload(self) -> dict[str, Any]:
        overview = {"overview": self.overview()} if len(self.chosen) > 1 else {}
        return {"scores": self.table(), **overview}

    def table(self) -> pl.DataFrame:
        """Return a row for each series and model."""
        series, model = np.divmod(np.arange(self.scores["mae"].size), self.scores["mae"].shape[1])
        scores = (pl.Series(k, v.ravel(), nan_to_null=True) for k, v in self.scores.items())
        windows = pl.Series("windows", self.window_counts()[series])
        return pl.DataFrame(
            [self.ids.gather(series), *self.model_columns()[model], *scores, windows]
        )

    def overview(self) -> pl.DataFrame:
        """Return a row for each model: its mean scores over the series.

        "beats-naive" is the percentage of series on which its MAE is below both naive ones.
        """
        mae = self.scores["mae"]
        wins = 100 * (mae < mae[:, -2:].min(axis=1, keepdims=True)).mean(axis=0)
        means = {
            name: [pl.Series(column, nan_to_null=True).mean() for column in scores.T]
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
