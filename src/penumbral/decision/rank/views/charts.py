"""Charts of a ranking: the scores, any comparison, and how the scores move with each weight."""

from collections.abc import Iterator

import altair as alt
import numpy as np
import polars as pl

from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views.ranks_chart import ranks_figure
from penumbral.render.charts.bars import bar_rows, bars
from penumbral.render.charts.parts import Choice, Figure, Section, by_choice
from penumbral.render.charts.style import (
    DASHES,
    HEIGHT,
    MUTED,
    PALETTE,
    chart_of,
    first_of,
    label_from,
    name_list,
)

_BARS = 20
"""How many of the first items have a bar."""
_LEADERS, _LINES = 5, 7
"""A weight's chart follows the present leaders, and with those who win on the way this many."""

# Each point of each sweep ranks every item anew, so a large table gets fewer of both.
_LARGE_CELLS = 100_000
_CRITERIA, _CRITERIA_IF_LARGE = 20, 5
_POINTS, _POINTS_IF_LARGE = 41, 11


def main_figure(result: RankRecord) -> Figure:
    """A sweep or a comparison, where one was asked for, is what a saved figure should show."""
    return [_scores(result), *_ranks(result)][-1]


def _ranks(result: RankRecord) -> Iterator[Figure]:
    if result.comparison:
        yield ranks_figure(result.comparison, "Ranks compared", "Ranked by")
    if result.parameter_sweep and (sweep := result.request.sweep):
        yield ranks_figure(result.parameter_sweep, f"Ranks as {sweep.symbol} varies", "Value")


def _scores(result: RankRecord) -> Figure:
    best = result.order[:_BARS]
    names = [result.items[item] for item in best]
    title = "Weighted average" if result.scale else "Score (higher is better)"
    return Figure(
        "Scores",
        bars(names, "Item", title, ".2f" if result.scale else ".4f"),
        {"bars": bar_rows(names, result.scores[best], result.ranks[best] == 1)},
        extent=first_of(len(best), len(result.items), "best items"),
        widest=720,
    )


def sections(result: RankRecord) -> list[Section]:
    ranking = Section("The ranking", [_scores(result), *_ranks(result)])
    if (
        1 in (len(result.criteria), len(result.items))
        or result.is_large
        or result.moving_weights is None
    ):
        return [ranking]
    tipping = [point.criterion for point in result.tipping_points]
    heaviest = [result.criteria[k] for k in np.argsort(-result.weights, kind="stable")]
    large = len(result.items) * len(result.criteria) > _LARGE_CELLS
    most, points = (_CRITERIA_IF_LARGE, _POINTS_IF_LARGE) if large else (_CRITERIA, _POINTS)
    criteria = list(dict.fromkeys([*tipping, *heaviest]))[:most]
    weights = Section(
        "How the order moves with the weights",
        [_sweeps(result, criteria, points)],
        choose="Criterion",
        choices=[Choice(name) for name in criteria],
        extent=first_of(len(criteria), len(result.criteria), "most decisive criteria"),
    )
    return [ranking, weights]


def _sweep(result: RankRecord, criterion: str, points: int) -> pl.DataFrame:
    """Return the lines of the items that are first at some weight, and of the present leaders."""
    sweep = result.sweep(criterion, top=_LEADERS, points=points)
    first = pl.col("rank") == 1
    items = sweep.group_by("item", maintain_order=True).agg(first.sum())
    kept = items.sort("rank", descending=True, maintain_order=True)["item"].head(_LINES)
    return sweep.filter(pl.col("item").is_in(kept.implode()))


def _sweeps(result: RankRecord, criteria: list[str], points: int) -> Figure:
    lines = by_choice([_sweep(result, criterion, points) for criterion in criteria])
    drawn = set(lines["item"])
    names = [name for name in np.array(result.items, object)[result.order] if name in drawn]
    lines = lines.with_columns(line=pl.col("item").replace_strict(names, range(len(names))))
    present = [
        pl.DataFrame({"weight": [result.weights[result.criteria.index(name)]]}) for name in criteria
    ]
    weight = alt.X(
        "weight:Q",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(title="The criterion's share of the weight", format="%", tickCount=5),
    )
    legend = alt.Legend(title=None, labelExpr=label_from("items"), symbolSize=400)
    scores = chart_of("lines").encode(
        x=weight,
        y=alt.Y("score:Q", title="Score", scale=alt.Scale(zero=False)),
        color=alt.Color("line:N", scale=alt.Scale(range=list(PALETTE)), legend=legend),
    )
    dashes = alt.StrokeDash("line:N", scale=alt.Scale(range=DASHES), legend=legend)
    tips = scores.mark_circle(size=200, opacity=0).encode(
        color=alt.value(MUTED),
        tooltip=[
            alt.Tooltip("item:N", title="Item"),
            alt.Tooltip("weight:Q", title="Weight", format=".1%"),
            alt.Tooltip("score:Q", title="Score", format=".4f"),
            alt.Tooltip("rank:Q", title="Rank"),
        ],
    )
    now = chart_of("present").encode(x=weight)
    layers = [
        now.mark_rule(color=MUTED),
        now.mark_text(text="now", color=MUTED, fontSize=12, y=-8),
        scores.mark_line(strokeWidth=2).encode(strokeDash=dashes),
        tips,
    ]
    return Figure(
        "Scores as one weight changes",
        alt.LayerChart(layer=layers, height=HEIGHT).add_params(name_list("items", names)),
        {"lines": lines, "present": by_choice(present)},
        caption="The other criteria keep their proportions. Where two lines cross, the items "
        "change places.",
        extent="Only the leaders are drawn." if len(result.items) > _LEADERS else "",
    )
