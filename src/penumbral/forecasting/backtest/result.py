"""The public results of the backtest job."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from penumbral.forecasting.backtest.options import BACKTEST
from penumbral.forecasting.backtest.record import BacktestRecord, SavedRecord
from penumbral.forecasting.backtest.views import document, saved
from penumbral.options.option import Job
from penumbral.render.document import Document

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Figure, Section


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BacktestResult(BacktestRecord):
    """Models scored on windows of the past, beside the naive forecasts."""

    job: ClassVar[Job] = BACKTEST

    def document(self) -> Document:
        return document.describe(self)

    def payload(self) -> dict[str, Any]:
        return document.payload(self)

    def main_figure(self) -> "Figure":
        from penumbral.forecasting.backtest.views.charts import main_figure

        return main_figure(self)

    def sections(self) -> "list[Section]":
        from penumbral.forecasting.backtest.views.charts import sections

        return sections(self)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SavedResult(SavedRecord):
    """A saved forecast against what came, beside the naive forecasts."""

    job: ClassVar[Job] = BACKTEST

    def document(self) -> Document:
        return saved.describe(self)

    def payload(self) -> dict[str, Any]:
        return saved.payload(self)

    def main_figure(self) -> "Figure":
        from penumbral.forecasting.backtest.views.saved_charts import main_figure

        return main_figure(self)

    def sections(self) -> "list[Section]":
        from penumbral.forecasting.backtest.views.saved_charts import sections

        return sections(self)
