"""Charts of a forecast: history with what lies ahead, and for many series an overview."""

import altair as alt
import numpy as np
import polars as pl

from penumbral.forecasting.forecast.record import ForecastRecord, SeriesForecast
from penumbral.forecasting.forecast.views.model_charts import (
    fitted_figure,
    model_figures,
    model_tables,
)
from penumbral.forecasting.forecast.views.summary import series_summary
from penumbral.forecasting.forecast.views.tables import forecast_table
from penumbral.forecasting.runs import Runs
from penumbral.forecasting.views.timeline import (
    ACTUAL,
    Line,
    hover_layer,
    line_layers,
    time_axis,
    value_axis,
    value_title,
)
from penumbral.forecasting.views.words import in_shown_units, steps_text
from penumbral.render.charts.parts import CHOICE, Choice, Figure, Section, by_choice
from penumbral.render.charts.style import (
    BLUE,
    HEIGHT,
    RED,
    chart_of,
    first_of,
    label_from,
    panel_titles,
    spaced,
)

_PANELS, _PANEL_COLUMNS = 9, 3
_PANEL_STEPS = 1_000
_CHOICES = 200
_CELLS = 160_000
"""Values in the charts of all choices: under 2 MB."""
_HORIZONS_OF_HISTORY, _LEAST_HISTORY, _MOST_HISTORY = 4, 48, 1_500
_BAND_COLOURS = ("#a9d0ea", "#d9eaf6", "#edf5fb")
_BINS = 24


def main_figure(result: ForecastRecord) -> Figure:
    """With a published model's steps, it is what papers print: actual against fitted values."""
    if result.settings.get("steps") and len(result.ids) == 1 and result.series().rule_fit:
        return fitted_figure(result, [result.series()])
    return _outlook(result, [result.series()]) if len(result.ids) == 1 else _panels(result)


def sections(result: ForecastRecord) -> list[Section]:
    shown = _foremost(result, _CHOICES)
    figures = _figures(result, shown)
    while len(shown) > 1 and (cells := sum(figure.cells for figure in figures)) > _CELLS:
        shown = _foremost(result, max(len(shown) * _CELLS // cells, 1))
        figures = _figures(result, shown)
    if len(result.ids) == 1:
        only = [Choice("", model_tables(shown[0]))]
        return [Section("The forecast", figures, choices=only, table=forecast_table(result))]
    choices = [Choice(s.name, model_tables(s), series_summary(s)) for s in shown]
    extent = first_of(len(shown), len(result.ids), _which(result))
    overview = [_panels(result), *([_changes(result)] if len(result.ids) > _PANELS else [])]
    return [
        Section("Overview", overview),
        Section("One series", figures, "Series", choices, extent, table=forecast_table(result)),
    ]


def _figures(result: ForecastRecord, shown: list[SeriesForecast]) -> list[Figure]:
    return [_outlook(result, shown), *model_figures(result, shown)]


def _foremost(result: ForecastRecord, most: int) -> list[SeriesForecast]:
    """Return the total, then the series most at risk or, without a capacity, the largest."""
    keys = [-np.nansum(np.abs(result.prediction.mean), axis=1)]
    if result.capacity:
        keys.append(-np.nan_to_num(result.chances).max(axis=1).round(2))
    others = len(result.ids) - bool(result.chosen.sums)
    total = range(others, len(result.ids))
    places = np.sort(np.lexsort(np.array(keys)[:, :others])[: most - len(total)])
    return [result.series(place) for place in [*total, *places.tolist()]]


def _which(result: ForecastRecord) -> str:
    return "series most at risk" if result.capacity else "largest series"


def _history_length(series: SeriesForecast) -> int:
    wanted = max(_HORIZONS_OF_HISTORY * len(series.future), _LEAST_HISTORY)
    since_last = int(np.isnan(series.observed[::-1]).argmin())
    return min(wanted + since_last, _MOST_HISTORY, len(series.values))


def _levels(levels: tuple[float, ...]) -> list[float]:
    return [levels[place] for place in spaced(len(levels), len(_BAND_COLOURS))]


def _points(series: SeriesForecast, *, with_limit: bool) -> pl.DataFrame:
    prediction = series.prediction
    past = pl.DataFrame({"time": series.times, "actual": series.observed})
    ahead = {"time": series.future, "forecast": prediction.mean}
    for band, level in enumerate(_levels(prediction.levels)):
        ahead |= {f"low{band}": prediction.lower[level], f"high{band}": prediction.upper[level]}
    points = pl.concat([past.tail(_history_length(series)), pl.DataFrame(ahead)], how="diagonal")
    if with_limit:
        points = points.with_columns(limit=pl.lit(series.capacity, pl.Float64))
    return in_shown_units(points, series.unit)


def _bands(result: ForecastRecord, x: alt.X, title: str) -> list[alt.Chart]:
    """Shade the ranges, the widest first. One step has no width to fill, so it gets bars."""
    shade = alt.Chart().mark_area() if result.h > 1 else alt.Chart().mark_bar(size=14)
    colours = _BAND_COLOURS[: len(result.prediction.levels)]
    bands = [
        shade.encode(
            x=x, y=value_axis(f"low{band}", title), y2=f"high{band}:Q", fill=alt.value(colour)
        )
        for band, colour in enumerate(colours)
    ]
    return bands[::-1]


def _chart(result: ForecastRecord, x: alt.X, title: str) -> alt.LayerChart:
    lines = [ACTUAL, Line("forecast", "Forecast", BLUE, width=2.25)]
    titles, keys = {line.field: line.label for line in lines}, []
    for band, level in enumerate(_levels(result.prediction.levels)):
        titles |= {f"low{band}": f"{level}% low", f"high{band}": f"{level}% high"}
        keys.append(Line(f"low{band}", f"{level}% range", _BAND_COLOURS[band], width=11))
    if result.capacity:
        titles["limit"] = "Capacity"
        lines.append(Line("limit", "Capacity", RED, (5, 3), 1.25))
    layers = [
        *_bands(result, x, title),
        *line_layers(lines, x, title, keys),
        hover_layer(result.chosen.table, x, titles),
    ]
    return alt.LayerChart(data=alt.NamedData("points"), layer=layers)


def _outlook(result: ForecastRecord, shown: list[SeriesForecast]) -> Figure:
    table = result.chosen.table
    ranges = "A value should fall inside an 80% range about 8 times in 10, and so on."
    return Figure(
        f"Recent values and {steps_text(result.h, table.frequency)} ahead",
        _chart(result, time_axis(table), value_title(result.ids, result.chosen.units)).properties(
            height=HEIGHT
        ),
        {
            "points": by_choice(
                [_points(series, with_limit=bool(result.capacity)) for series in shown]
            )
        },
        caption=ranges if result.prediction.levels else "",
    )


def _panels(result: ForecastRecord) -> Figure:
    shown = _foremost(result, min(_PANELS, max(_PANEL_STEPS // result.h, 1)))
    header = alt.Header(title=None, labelExpr=label_from("names"), labelPadding=4)
    chart = (
        _chart(
            result,
            time_axis(result.chosen.table, ticks=2),
            value_title(result.ids, result.chosen.units),
        )
        .properties(width=170, height=110)
        .facet(alt.Facet("panel:O", header=header), columns=_PANEL_COLUMNS)
        .resolve_scale(x="independent", y="independent")
        .add_params(panel_titles("names", [series.name for series in shown]))
    )
    return Figure(
        f"Each series, {steps_text(result.h, result.chosen.table.frequency)} ahead",
        chart,
        {
            "points": by_choice(
                [_points(series, with_limit=bool(result.capacity)) for series in shown]
            ).rename({CHOICE: "panel"})
        },
        caption="Each panel has its own scale.",
        extent=first_of(len(shown), len(result.ids), _which(result)),
    )


def _changes(result: ForecastRecord) -> Figure:
    """Count all series by how their forecast differs from as many of their latest values."""
    table, rows = result.chosen.table, result.chosen.rows
    starts, stops = table.offsets[rows, None], table.offsets[rows + 1, None]
    places = stops - 1 - np.arange(result.h)
    latest = np.where(places >= starts, table.values[np.maximum(places, starts)], np.nan)
    before, ahead = (
        np.nanmean(latest, axis=1),
        Runs.of_lengths(np.full(len(rows), result.h)).mean(result.prediction.mean.ravel()),
    )
    kept = (before != 0) & ~np.isnan(ahead)
    changes = (ahead - before)[kept] / np.abs(before[kept])
    reach = max(float(np.quantile(np.abs(np.append(changes, 0)), 0.98)), 0.01)
    counts, edges = np.histogram(changes.clip(-reach, reach), _BINS, (-reach, reach))
    stretch = steps_text(result.h, table.frequency)
    axis = alt.Axis(
        title=f"Change from the last {stretch}", format="+~%", tickCount=6, grid=False, zindex=1
    )
    chart = (
        chart_of("bins")
        .mark_rect(color=BLUE, stroke="white", strokeWidth=1)
        .encode(
            x=alt.X("start:Q", axis=axis),
            x2="stop:Q",
            y=alt.Y("series:Q", axis=alt.Axis(title="Series", tickCount=4, tickMinStep=1)),
            y2=alt.datum(0),
            tooltip=alt.Tooltip("series:Q"),
        )
    )
    left_out = " Series whose last values average zero are left out." * bool((before == 0).any())
    return Figure(
        "How all the series are expected to change",
        chart.properties(height=180),
        {"bins": pl.DataFrame({"start": edges[:-1], "stop": edges[1:], "series": counts})},
        caption=f"The bars at the two ends also hold the changes beyond them.{left_out}",
        widest=720,
    )
