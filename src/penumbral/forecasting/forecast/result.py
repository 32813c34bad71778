"""The public result of a forecast."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from penumbral.forecasting.forecast.options import FORECAST
from penumbral.forecasting.forecast.record import ForecastRecord
from penumbral.forecasting.forecast.views import document
from penumbral.options.option import Job
from penumbral.render.document import Document

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Figure, Section


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ForecastResult(ForecastRecord):
    """Forecasts of one or more series, with their ranges and totals."""

    job: ClassVar[Job] = FORECAST

    def document(self) -> Document:
        return document.describe(self)

    def payload(self) -> dict[str, Any]:
        return document.payload(self)

    def main_figure(self) -> "Figure":
        from penumbral.forecasting.forecast.views.charts import main_figure

        return main_figure(self)

    def sections(self) -> "list[Section]":
        from penumbral.forecasting.forecast.views.charts import sections

        return sections(self)
