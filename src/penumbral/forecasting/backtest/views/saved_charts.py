"""The chart of a saved forecast: its line and ranges, with what came."""

import altair as alt
import polars as pl

from penumbral.forecasting.backtest.record import SavedRecord
from penumbral.forecasting.backtest.views.saved import labels, step_table
from penumbral.forecasting.views.timeline import (
    ACTUAL,
    Line,
    hover_layer,
    line_layers,
    time_axis,
    value_axis,
    value_title,
)
from penumbral.forecasting.views.words import in_shown_units
from penumbral.render.charts.parts import CHOICE, Choice, Figure, Section, by_choice
from penumbral.render.charts.style import BLUE, HEIGHT, ORANGE, sample_of, spaced

_SERIES = 200
"""The most series that a report has a chart for."""
_BAND_COLOURS = ("#a9d0ea", "#d9eaf6")
"""For the two narrowest ranges; wider ones are in the table."""


def main_figure(result: SavedRecord) -> Figure:
    """Return the chart of the last series: the total, where the forecast has one."""
    last = len(result.ids) - 1
    figure = _figure(result, [last], result.ids[last:])
    return Figure(figure.title, figure.chart, {"points": figure.data["points"].drop(CHOICE)})


def sections(result: SavedRecord) -> list[Section]:
    places = spaced(len(result.ids), _SERIES).tolist()
    return [
        Section(
            "What came",
            [_figure(result, places, result.ids)],
            "Series",
            [Choice(result.ids[place]) for place in places],
            sample_of(len(places), len(result.ids), "series"),
            table=step_table(result),
        )
    ]


def _figure(result: SavedRecord, places: list[int], ids: pl.Series) -> Figure:
    title = value_title(ids, [result.unit])
    table, (saved, _, naive) = result.chosen.table, labels(result)
    x, levels = time_axis(table), result.levels[: len(_BAND_COLOURS)]
    lines = [
        ACTUAL,
        Line("naive", naive, ORANGE, (4, 3), 1.25),
        Line("saved", saved, BLUE, width=2),
    ]
    bands = [
        Line(str(at), f"{level}% range", _BAND_COLOURS[at], width=10)
        for at, level in enumerate(levels)
    ]
    areas = [
        alt.Chart()
        .mark_area(color=band.colour)
        .encode(x=x, y=value_axis(f"low{band.field}", title), y2=f"high{band.field}:Q")
        for band in reversed(bands)
    ]
    hover = hover_layer(table, x, {line.field: line.label for line in lines})
    layers = [*areas, *line_layers(lines, x, title, bands), hover]
    return Figure(
        "The saved forecast and what came",
        alt.LayerChart(data=alt.NamedData("points"), layer=layers, height=HEIGHT),
        {"points": by_choice([_points(result, place, levels) for place in places])},
    )


def _points(result: SavedRecord, place: int, levels: tuple[float, ...]) -> pl.DataFrame:
    """Return the scored steps, after twice as many of the values before them."""
    bounds = {
        f"{end}{at}": f"forecast-{side}-{level}"
        for at, level in enumerate(levels)
        for end, side in (("low", "lo"), ("high", "hi"))
    }
    scored = result.forecasts(place).select(
        time="ds", actual="y", saved="forecast", naive="seasonal-naive", **bounds
    )
    history = result.history(place).select(time="ds", actual="y")
    before = history.filter(pl.col("time") < scored["time"][0]).tail(2 * scored.height)
    return in_shown_units(pl.concat([before, scored], how="diagonal"), result.unit)
