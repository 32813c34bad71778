"""The options of the forecast job."""

from dataclasses import dataclass
from typing import Annotated

from penumbral.forecasting.options import MODEL, PARTITIONER, PARTITIONS, P, SeriesOptions
from penumbral.options.option import Job, Option
from penumbral.options.values import word

PERIODS = ("week", "month", "quarter", "year")


@dataclass(frozen=True, kw_only=True, eq=False)
class ForecastOptions(SeriesOptions):
    model: Annotated[str, MODEL] = "auto"
    totals_by: Annotated[
        str | None,
        Option("NAME", "Add totals by calendar period, with what has come so far.", word, PERIODS),
    ] = None
    partitions: Annotated[int | None, PARTITIONS] = None
    partitioner: Annotated[str | None, PARTITIONER] = None
    p: Annotated[float | None, P] = None


FORECAST = Job(
    name="forecast",
    label="Forecast",
    help="Forecast one series or many, with intervals.",
    record=ForecastOptions,
)
