"""The chart of a comparison or a sweep: each leading item's rank, from one ranking to the next."""

import altair as alt
import numpy as np
import polars as pl

from penumbral.decision.rank.comparison import Comparison
from penumbral.render.charts.parts import Figure
from penumbral.render.charts.style import (
    PALETTE,
    SHAPES,
    chart_of,
    first_of,
    label_from,
    name_from,
    name_list,
    names_axis,
    rows_height,
)

_LINES = len(PALETTE)
_TICKS = 10
"""The most ranks that are labelled."""
_SPREAD = 0.12
"""How far apart, in ranks, the lines are drawn, so that tied items both show."""


def ranks_figure(comparison: Comparison, title: str, side: str) -> Figure:
    """Rankings run down the side, so that their names stay level; ranks run across."""
    outcomes = list(comparison.outcomes.values())
    ranks = np.array([outcome.ranks[comparison.order] for outcome in outcomes])
    shown = np.sort(np.argsort(ranks.min(axis=0) > 1, kind="stable")[:_LINES])
    ranks, items = ranks[:, shown], comparison.order[shown]
    rows, lines = np.indices(ranks.shape).reshape(2, -1)
    points = pl.DataFrame(
        {
            "row": rows,
            "line": lines,
            "rank": ranks.ravel(),
            "score": np.array([outcome.scores[items] for outcome in outcomes]).ravel(),
        }
    )
    tied = pl.col("line").rank().over("row", "rank")
    points = points.with_columns(
        at=pl.col("rank") + _SPREAD * (tied - tied.mean().over("row", "rank"))
    )
    last = int(ranks.max())
    ticks = np.unique(np.linspace(1, last, _TICKS).round()).astype(int).tolist()
    legend = alt.Legend(title=None, labelExpr=label_from("items"), columns=min(len(items), 2))
    colours = alt.Scale(range=list(PALETTE))
    base = (
        chart_of("ranks")
        .transform_calculate(
            item=name_from("items", "datum.line"), ranking=name_from("rankings", "datum.row")
        )
        .encode(
            x=alt.X(
                "at:Q",
                scale=alt.Scale(domain=[0.5, last + 0.5], nice=False, zero=False),
                axis=alt.Axis(title="Rank (1 is the best)", values=ticks, format=",d"),
            ),
            y=alt.Y("row:O", axis=names_axis("rankings", side)),
        )
    )
    marks = base.mark_point(filled=True, size=90, opacity=1).encode(
        color=alt.Color("line:N", scale=colours, legend=legend),
        shape=alt.Shape("line:N", scale=alt.Scale(range=list(SHAPES)), legend=legend),
        tooltip=[
            alt.Tooltip("item:N", title="Item"),
            alt.Tooltip("ranking:N", title=side),
            alt.Tooltip("rank:Q", title="Rank"),
            alt.Tooltip("score:Q", title="Score", format=".4f"),
        ],
    )
    paths = base.mark_line(strokeWidth=2).encode(
        stroke=alt.Stroke("line:N", scale=colours, legend=None), order="row:O"
    )
    chart = alt.LayerChart(layer=[paths, marks], height=rows_height(len(outcomes)))
    return Figure(
        title,
        chart.add_params(
            name_list("items", [comparison.items[at] for at in items]),
            name_list("rankings", [outcome.heading for outcome in outcomes]),
        ),
        {"ranks": points},
        caption="An upright line is an item that keeps its rank. Where lines cross, items swap.",
        extent=first_of(len(items), len(comparison.items), "leading items"),
        widest=720,
    )
