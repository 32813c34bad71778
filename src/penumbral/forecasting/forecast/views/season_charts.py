"""Each season that the automatic model found, as bars in calendar order."""

import math

import altair as alt
import numpy as np
import polars as pl

from penumbral.forecasting.forecast.record import SeriesForecast
from penumbral.forecasting.views.words import season_labels, season_name, season_span
from penumbral.render.charts.parts import Figure, by_choice
from penumbral.render.charts.style import (
    BLUE,
    ORANGE,
    chart_of,
    label_from,
    name_list,
    sample_of,
    spaced,
)

_BARS, _BARS_WITH_GAPS, _LABELS = 700, 60, 12
_SORTABLE = {"day": "%T", "week": "%u %T", "year": "%j %T"}


def season_figures(shown: list[SeriesForecast]) -> list[Figure]:
    """Return a figure for each kind of season that any of the series has."""
    kinds = {
        (season.length, season.multiplicative)
        for series in shown
        for season in (series.findings.seasons if series.findings else ())
    }
    return [_season(shown, *kind) for kind in sorted(kinds)]


def _calendar_order(series: SeriesForecast, length: int) -> list[int]:
    """Return the places in a season from midnight, Monday or January, where it has such a start."""
    count, stamp = len(series.times), _SORTABLE.get(season_span(length, series.frequency))
    if stamp is None or length > count or not series.times.dtype.is_temporal():
        return list(range(length))
    latest = series.times.tail(length).cast(pl.Datetime).dt.strftime(stamp)
    return ((latest.arg_sort().to_numpy().astype(int) + count) % length).tolist()


def _effects(series: SeriesForecast, length: int, multiplicative: bool) -> pl.DataFrame | None:
    for season in series.findings.seasons if series.findings else ():
        if (season.length, season.multiplicative) == (length, multiplicative):
            order = np.array(_calendar_order(series, length))[spaced(length, _BARS)]
            labels = pl.Series(season_labels(series.times, series.frequency, length)).gather(order)
            short = labels.str.replace(r"([A-Z][a-z]{2})[a-z]+", "$1")
            frame = pl.DataFrame({"when": short, "effect": season.effects[order]})
            return frame.with_row_index("place")
    return None


def _place_axis(span: str, bars: int) -> alt.X:
    stride = math.ceil(bars / (7 if span == "week" else _LABELS))
    axis = alt.Axis(
        title=f"Time of {span}" if span in _SORTABLE else "Step",
        labelExpr=label_from("places"),
        values=list(range(0, bars, stride)),
        labelAngle=0,
        labelOverlap="greedy",
        labelSeparation=3,
    )
    gap = 0.25 if bars <= _BARS_WITH_GAPS else 0
    return alt.X("place:O", axis=axis, scale=alt.Scale(paddingInner=gap))


def _season(shown: list[SeriesForecast], length: int, multiplicative: bool) -> Figure:
    effects = by_choice([_effects(series, length, multiplicative) for series in shown])
    bars, frequency = min(length, _BARS), shown[0].frequency
    signed = "+,.3~p" if multiplicative else "+,.3~r"
    size = alt.Axis(title="Against the average", format=signed, tickCount=5, domain=False)
    colour = alt.ExprRef(f"datum.effect < 0 ? '{ORANGE}' : '{BLUE}'")
    chart = (
        chart_of("effects")
        .mark_bar(color=colour)
        .encode(
            x=_place_axis(season_span(length, frequency), bars),
            y=alt.Y("effect:Q", axis=size),
            tooltip=[
                alt.Tooltip("when:N", title="When"),
                alt.Tooltip("effect:Q", title="Effect", format=signed),
            ],
        )
    )
    return Figure(
        f"The {season_name(length, frequency)}",
        chart.properties(height=180).add_params(name_list("places", effects["when"].head(bars))),
        {"effects": effects},
        extent=sample_of(bars, length, "steps"),
        widest=560 if bars <= _LABELS else 960,
    )
