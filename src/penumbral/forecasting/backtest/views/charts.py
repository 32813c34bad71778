"""Charts of a backtest: each model's error, and the best one's forecasts beside naive."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.forecasting.backtest.record import BacktestRecord
from penumbral.forecasting.backtest.views.document import labels
from penumbral.forecasting.backtest.views.verdicts import is_sparse, mean_errors
from penumbral.forecasting.views.timeline import tested_figure, value_title
from penumbral.forecasting.views.words import in_shown_units
from penumbral.render.charts.bars import bar_rows, bars
from penumbral.render.charts.parts import Choice, Figure, Section, by_choice
from penumbral.render.charts.style import first_of, sample_of, spaced

_MODELS = 18
# Every model forecasts a series' windows anew for its chart.
_SERIES, _SERIES_TIMES_MODELS = 100, 400


def main_figure(result: BacktestRecord) -> Figure:
    title, errors = _errors(result)
    own = len(result.lineup.compared)
    kept = np.append(np.argsort(errors[:own], kind="stable")[:_MODELS], [own, own + 1])
    kept = kept[: -1 if result.lineup.seasonal.season == 1 else None]
    kept = kept[np.argsort(errors[kept], kind="stable")]
    names = np.array(labels(result))[kept].tolist()
    number_format = ",.4r" if 1e-5 <= errors[kept].max() < 1e12 else ".4~g"
    return Figure(
        "Errors on unseen values",
        bars(names, "Model", f"{title}; lower is better", number_format),
        {"bars": bar_rows(names, errors[kept], kept < own)},
        caption="The grey bars are the naive forecasts, which a useful model must beat.",
        extent=first_of(_MODELS, own, "best models"),
        widest=720,
    )


def sections(result: BacktestRecord) -> list[Section]:
    _, errors = _errors(result)
    own = len(result.lineup.compared)
    naive = own + int(errors[own:].argmin())
    best = int(errors[:own].argmin()) if own else 1 - naive
    most = min(_SERIES, max(_SERIES_TIMES_MODELS // len(errors), 1))
    places = spaced(len(result.ids), most).tolist()
    model, rival = result.labels[best], result.labels[naive]
    points = by_choice([_tested(result.forecasts(place), model, rival) for place in places])
    shown = labels(result)[best], labels(result)[naive]
    title = value_title(result.ids, [result.unit])
    points = in_shown_units(points, result.unit)
    figure = tested_figure(result.chosen.table, points, shown[0], {"naive": shown[1]}, title)
    choices = [Choice(result.ids[place]) for place in places]
    extent = sample_of(len(places), len(result.ids), "series")
    return [
        Section("The models", [main_figure(result)]),
        Section("The forecasts", [figure], "Series", choices, extent),
    ]


def _errors(result: BacktestRecord) -> tuple[str, NDArray[np.float64]]:
    title = "Root mean squared error" if is_sparse(result) else "Mean absolute error"
    return title + ", in points" * result.unit.is_percentage, mean_errors(
        result
    ) * result.unit.scale


def _tested(forecasts: pl.DataFrame, model: str, naive: str) -> pl.DataFrame:
    own, rival = (forecasts.filter(model=label) for label in (model, naive))
    return own.select(time=_local(own["ds"]), actual="y", model="forecast", naive=rival["forecast"])


def _local(times: pl.Series) -> pl.Series:
    return times.dt.replace_time_zone(None) if times.dtype == pl.Datetime else times
