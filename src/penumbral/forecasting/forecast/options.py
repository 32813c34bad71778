"""The options of the forecast job."""

from dataclasses import dataclass
from typing import Annotated

from penumbral.forecasting.options import MODEL, PARTITIONER, PARTITIONS, P, SeriesOptions
from penumbral.options.option import Job


@dataclass(frozen=True, kw_only=True, eq=False)
class ForecastOptions(SeriesOptions):
    model: Annotated[str, MODEL] = "auto"
    partitions: Annotated[int | None, PARTITIONS] = None
    partitioner: Annotated[str | None, PARTITIONER] = None
    p: Annotated[float | None, P] = None


FORECAST = Job(
    name="forecast",
    label="Forecast",
    help="Forecast one series or many, with intervals.",
    record=ForecastOptions,
)
