"""The tree of a grouping, and for the closure the slider that cuts it."""

import altair as alt
import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.clustering.hierarchy import leaf_order, levels
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.group_marks import group_marks, group_points, legend_names
from penumbral.clustering.views.steps import interval_text
from penumbral.errors import counted
from penumbral.render.charts.parts import AlphaSlider, Figure
from penumbral.render.charts.style import (
    FAINT,
    INK,
    MUTED,
    chart_of,
    name_list,
    names_axis,
    rows_height,
    sample_of,
    spaced,
)

WHOLE_TREE_ITEMS, _BRANCHES = 50, 24
"""A tree of up to this many items is drawn whole; of a larger one, this many branches."""
_SLIDER_STOPS, _SLIDER_ITEMS = 200, 5_000
"""The most partitions and items that a report's slider holds."""

_AXES = {
    "closure": "α",
    "ward": "Ward's distance",
    "average": "Mean coefficient between the branches",
    "complete": "Least coefficient between the branches",
}
"""What the height of a join means under each method."""


def dendrogram(result: Clustering) -> Figure:
    """Draw the whole tree, or of a large one its last branches."""
    count = len(result.tree_items)
    shown = count if count <= WHOLE_TREE_ITEMS else _BRANCHES
    tips = _tips(result, shown)
    links = _links(result.tree, tips["node"].to_list())
    foot, top = 0.0, 1.08 * float(result.tree[:, 2].max()) or 0.1
    if result.method != "ward":
        links = links.with_columns(level=1 - pl.col("level"), level2=1 - pl.col("level2"))
        foot, top = 1.0, max(1 - top, 0)
    last = f"The last {shown} branches, each marked with its commonest group. " * (shown < count)
    return Figure(
        "Dendrogram",
        _tree_chart(result, tips["name"].to_list(), (top, foot)),
        {"links": links, "tips": tips.with_columns(level=foot)},
        caption=_caption(result),
        extent=last + sample_of(count, len(result.items), "items"),
    )


def alpha_slider(result: Clustering) -> AlphaSlider:
    """Return the closure's partitions: the coarsest, the result's own and a spread of the rest."""
    found, count = levels(result.tree), len(result.tree_items)
    own = min(int(np.searchsorted(found.counts, result.n_clusters)), len(found.counts) - 1)
    coarsest = np.arange(min(len(found.counts), _SLIDER_STOPS // 2))
    stops = np.unique([*coarsest, own, *spaced(len(found.counts), _SLIDER_STOPS // 2)])
    rows = [
        (above, up_to, groups, f"α in {interval_text(above, up_to)}: {counted(groups, 'group')}")
        for above, up_to, groups in zip(*(column[stops].tolist() for column in found), strict=True)
    ]
    joins = _joins(result.tree)
    # The leaf after each of the weakest joins is kept, so that no coarse group goes missing.
    places = np.union1d(spaced(count, _SLIDER_ITEMS), np.argsort(joins)[:_SLIDER_STOPS] + 1)
    items = result.tree_items[leaf_order(result.tree)[places]]
    names = [result.items[item] for item in np.sort(items)]
    skipping = f"The slider stops at {len(stops)} of the {len(found.counts):,} partitions. "
    sampling = f"The names and counts are those of a sample of {len(names):,} items."
    return AlphaSlider(
        pl.DataFrame(rows, ["above", "up_to", "groups", "text"], orient="row"),
        start=int(np.searchsorted(stops, own)),
        items=names,
        leaves=np.argsort(np.argsort(items)).tolist(),
        joins=np.minimum.reduceat(joins, places[:-1]).tolist(),
        extent=skipping * (len(stops) < len(found.counts))
        + sampling * (len(names) < len(result.items)),
    )


def _caption(result: Clustering) -> str:
    caption = "The further right two branches join, the more alike they are."
    if result.interval:
        return f"{caption} The band is the range of α that gives the groups; pale links are cut."
    if result.refined:
        return f"{caption} Items then moved to the nearest group, so a branch can mix groups."
    return caption


def _tree_chart(result: Clustering, tips: list[str], span: tuple[float, float]) -> alt.LayerChart:
    level = alt.X(
        "level:Q",
        scale=alt.Scale(domain=span, nice=False, zero=False, clamp=True),
        axis=alt.Axis(title=_AXES[result.method], tickCount=6),
    )
    axis = names_axis("tips", "Item" if len(tips) == len(result.items) else "Branch")
    axis.orient, axis.labelPadding = "right", 10
    axis.values, axis.labelOverlap = list(range(len(tips))), False
    scale = alt.Scale(domain=[len(tips) - 0.5, -0.5], nice=False, zero=False)
    place = alt.Y("place:Q", scale=scale, axis=axis)
    joined = alt.ExprRef(f"datum.groups >= cut.groups ? '{INK}' : '{FAINT}'")
    links = chart_of("links").mark_rule(strokeWidth=1.5, strokeCap="square", color=joined)
    points = group_points(chart_of("tips"), result.n_clusters, size=80)
    layers = [
        *([_cut_band(level)] if result.interval else []),
        links.encode(x=level, x2="level2:Q", y=place, y2="place2:Q"),
        points.encode(x=level, y=place, tooltip=alt.Tooltip("name:N")),
    ]
    above, up_to = result.interval or (0, 0)
    cut = {"above": above, "up_to": up_to, "groups": 1 if result.refined else result.n_clusters}
    chart = alt.LayerChart(layer=layers, height=rows_height(len(tips)))
    return chart.add_params(
        legend_names(result), name_list("tips", tips), alt.param(name="cut", value=cut)
    )


def _cut_band(level: alt.X) -> alt.Chart:
    return (
        chart_of("tips")
        .transform_sample(1)
        .transform_calculate(level="cut.up_to", level2="cut.above")
        .mark_rect(fill=MUTED, fillOpacity=0.1, stroke=MUTED, strokeWidth=0.6, strokeDash=[3, 3])
        .encode(x=level, x2="level2:Q")
    )


def _spans(linkage: NDArray[np.float64]) -> tuple[list[int], list[int]]:
    """Return where each node's leaves start in the order of the leaves, and how many they are."""
    count = len(linkage) + 1
    sizes = [1] * count + linkage[:, 3].astype(int).tolist()
    starts = [0] * len(sizes)
    for node, (left, right) in reversed(list(enumerate(_children(linkage), count))):
        starts[left], starts[right] = starts[node], starts[node] + sizes[left]
    return starts, sizes


def _children(merges: NDArray[np.float64]) -> list[list[int]]:
    return merges[:, :2].astype(int).tolist()


def _joins(linkage: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the α at which each leaf joins the next."""
    starts = np.array(_spans(linkage)[0])
    return 1 - linkage[np.argsort(starts[linkage[:, 1].astype(int)]), 2]


def _tips(result: Clustering, shown: int) -> pl.DataFrame:
    """Return the ``shown`` nodes that the last merges join, in the order of the leaves."""
    count = len(result.tree_items)
    first_merge = count - shown
    last = result.tree[first_merge:, :2].astype(int)
    starts, sizes = _spans(result.tree)
    nodes = sorted(last[last < count + first_merge].tolist(), key=starts.__getitem__)
    leaves = result.tree_items[leaf_order(result.tree)]
    branches = [leaves[starts[node] : starts[node] + sizes[node]] for node in nodes]
    names = [
        result.items[items[0]] if len(items) == 1 else counted(len(items), "item")
        for items in branches
    ]
    groups = np.array([np.bincount(result.labels[items]).argmax() for items in branches])
    return pl.DataFrame(
        {"node": nodes, "place": range(shown), "name": names, "group": group_marks(groups)}
    )


def _links(linkage: NDArray[np.float64], tips: list[int]) -> pl.DataFrame:
    """Return the lines above the tips, each with the number of groups that its merge leaves."""
    count = len(linkage) + 1
    ends = {node: (0.0, float(place)) for place, node in enumerate(tips)}
    lines = []
    for merge in range(count - len(tips), count - 1):
        left, right = (ends[int(node)] for node in linkage[merge, :2])
        level, groups = float(linkage[merge, 2]), count - 1 - merge
        lines += [(*end, level, end[1], groups) for end in (left, right)]
        lines.append((level, left[1], level, right[1], groups))
        ends[count + merge] = (level, (left[1] + right[1]) / 2)
    return pl.DataFrame(lines, ["level", "place", "level2", "place2", "groups"], orient="row")
