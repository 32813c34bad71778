"""What the results of forecast and backtest share: named series."""

from collections.abc import Sequence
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
    quantiles: tuple[float, ...]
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


def quantile_key(share: float) -> str:
    """Return how a quantile's columns end.

    >>> quantile_key(0.5), quantile_key(0.975)
    ('q-50', 'q-97.5')
    """
    return f"q-{100 * share:.10g}"


def prediction_columns(
    prediction: Prediction, quantiles: Sequence[float], name: str = "forecast"
) -> dict[str, Floats]:
    """Return the forecast, its bounds and its quantiles as flat columns."""
    columns = {name: prediction.mean}
    for level in prediction.levels:
        columns[f"{name}-lo-{level}"] = prediction.lower[level]
        columns[f"{name}-hi-{level}"] = prediction.upper[level]
    for share in quantiles if quantiles and prediction.has_spread else ():
        columns[f"{name}-{quantile_key(share)}"] = prediction.quantile(share)
    return {key: column.ravel() for key, column in columns.items()}
