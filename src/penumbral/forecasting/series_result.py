"""What the results of forecast and backtest share: named series."""

from dataclasses import dataclass, replace
from typing import Any, Self

import polars as pl

from penumbral.arrays import Floats
from penumbral.forecasting.ids import GivenIds
from penumbral.forecasting.intervals.prediction import Prediction
from penumbral.forecasting.job_input import Chosen
from penumbral.render.result import Result
from penumbral.sets.display import native_frame


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SeriesResult(Result):
    """A result with rows for each of the ``chosen`` series."""

    chosen: Chosen
    steps: bool
    given_ids: GivenIds | None = None

    @property
    def ids(self) -> pl.Series:
        """The names of the series, without those that were skipped."""
        return self.chosen.ids

    def with_ids_of(self, data: object) -> Self:
        """Return the result with the ids of the frame that its series were read from."""
        return replace(self, given_ids=GivenIds.of(data, self.chosen.table))

    def to_frame(self) -> Any:
        """Return the whole result: pandas for pandas input, else Polars, with the ids as given."""
        return self._native(self.table())

    def _native(self, table: pl.DataFrame) -> Any:
        frame = native_frame(table, self.origin)
        return self.given_ids.restore(frame, table["unique_id"]) if self.given_ids else frame


def prediction_columns(prediction: Prediction) -> dict[str, Floats]:
    """Return the forecast and its bounds as flat columns."""
    columns = {"forecast": prediction.mean.ravel()}
    for level in prediction.levels:
        columns[f"forecast-lo-{level}"] = prediction.lower[level].ravel()
        columns[f"forecast-hi-{level}"] = prediction.upper[level].ravel()
    return columns
