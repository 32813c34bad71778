"""The options of the backtest job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Protocol

from penumbral.forecasting.options import MODEL, PARTITIONER, PARTITIONS, P, SeriesOptions
from penumbral.options.option import Job, Option, research, to_compare, usual
from penumbral.options.values import whole_number


class OutsideModel(Protocol):
    """A model of one's own, as statsforecast's are."""

    def fit(self, y: Any, /) -> object: ...
    def predict(self, h: int, /) -> object: ...


Entrant = str | OutsideModel | Callable[[Any, int], object]


@dataclass(frozen=True, kw_only=True, eq=False)
class BacktestOptions(SeriesOptions):
    n_windows: Annotated[
        int | None,
        usual(
            "N",
            "Test on the last N stretches of the horizon. Default: the later half, 20 at most.",
            whole_number,
        ),
    ] = None
    saved: Annotated[
        Any,
        usual(
            "FILE",
            "Score this saved forecast against what came.",
            Path,
            library="Or a result of ``forecast``.",
        ),
    ] = None
    start: Annotated[str | int | date | None, Option("DATE", "The first date to test.")] = None
    refit: Annotated[
        bool,
        research(None, "Fit once, and then only feed in new values. The horizon's default is 1."),
    ] = True
    model: Annotated[
        Entrant | Sequence[Entrant],
        replace(
            to_compare(MODEL),
            library="Or objects with ``fit(y)`` and ``predict(h)``, or functions of ``(y, h)``.",
        ),
    ] = "auto"
    partitions: Annotated[int | Sequence[int] | None, to_compare(PARTITIONS)] = None
    partitioner: Annotated[str | Sequence[str] | None, to_compare(PARTITIONER)] = None
    p: Annotated[float | Sequence[float] | None, to_compare(P)] = None


BACKTEST = Job(
    name="backtest",
    label="Test forecasts",
    help="Measure forecasts on past points that the model has not seen.",
    record=BacktestOptions,
)
