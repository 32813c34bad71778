"""A forecast as its level, with what the seasons and the rules add to it."""

import altair as alt
import polars as pl

from penumbral.forecasting.forecast.record import SeriesForecast
from penumbral.forecasting.forecast.views.rules import split_frame
from penumbral.forecasting.views.timeline import Line, hover_layer, line_layers, time_axis
from penumbral.render.charts.parts import Figure, by_choice
from penumbral.render.charts.style import BLUE, HEIGHT, MUTED, ORANGE
from penumbral.tables.series.table import SeriesTable

_MOST_STEPS = 400
_LINES = (
    Line("level", "Level", MUTED, (4, 3)),
    Line("seasoned", "With seasons", ORANGE),
    Line("ruled", "With seasons and rules", BLUE, width=2),
)


def split_figure(table: SeriesTable, shown: list[SeriesForecast], title: str) -> Figure:
    """Draw the level, then the level with the seasons, then both with the rules."""
    seasoned = pl.col("level") + pl.col("season")
    frames = [
        split_frame(series, series.findings)
        .head(_MOST_STEPS)
        .with_columns(seasoned=seasoned, ruled=seasoned + pl.col("rules"))
        .drop("other")
        if series.findings
        else None
        for series in shown
    ]
    x = time_axis(table)
    parts = {name: name.capitalize() for name in ("level", "season", "rules", "forecast")}
    band = alt.Chart().mark_area(color=BLUE, opacity=0.15).encode(x=x, y="seasoned:Q", y2="ruled:Q")
    layers = [*line_layers(_LINES, x, title), band, hover_layer(table, x, parts)]
    return Figure(
        "Level, season and rules",
        alt.LayerChart(data=alt.NamedData("points"), layer=layers, height=HEIGHT - 60),
        {"points": by_choice(frames)},
        caption="The shaded gap is what the fuzzy rules add or take away.",
        extent=f"The first {_MOST_STEPS} steps." * (len(shown[0].future) > _MOST_STEPS),
    )
