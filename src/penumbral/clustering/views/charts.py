"""Charts of groups: what sets them apart, a map, a heat map and the tree."""

import altair as alt
import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral import limits
from penumbral.clustering.description.profiles import Profiles
from penumbral.clustering.hierarchy import leaf_order
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.dendrogram import WHOLE_TREE_ITEMS, alpha_slider, dendrogram
from penumbral.clustering.views.group_marks import (
    DISTINCT_GROUPS,
    GROUP_NAMES,
    group_marks,
    group_points,
    legend_names,
)
from penumbral.origin import Kind
from penumbral.render.charts.heat_map import Side, cells, heat_map
from penumbral.render.charts.parts import Figure, Section
from penumbral.render.charts.style import (
    FAINT,
    INK,
    chart_of,
    first_of,
    label_from,
    name_from,
    name_list,
    names_axis,
    rows_height,
    sample_of,
    spaced,
)
from penumbral.sets.family import NON_MEMBERSHIP

_LINES_ON_MAP = 14  # Of names, between the lowest item and the highest.
_MAP_ITEMS, _NAMED_ON_MAP = 1_000, 12
"""The most items on the map, and the most that have their names there."""
_HEAT_MAP_ITEMS, _NAMED_ON_HEAT_MAP = 72, 16
"""The same for the heat map."""
_CRITERIA = 20
"""The most criteria in the chart of what sets groups apart."""


def main_figure(result: Clustering) -> Figure:
    """Return the tree where it is whole or is the method itself, and otherwise the map."""
    tree = len(result.items) <= WHOLE_TREE_ITEMS or result.method == "closure"
    drawn = tree and len(result.items) > 1 and not result.is_fuzzy
    return dendrogram(result) if drawn else _map(result)


def sections(result: Clustering) -> list[Section]:
    if len(result.items) == 1:
        return []
    groups = Section("The groups", [*_profiles(result), _map(result), _coefficients(result)])
    if result.is_fuzzy:
        return [groups]
    if result.method == "closure":
        return [Section("Groups by α", [dendrogram(result)], slider=alpha_slider(result)), groups]
    return [groups, Section("How the items join", [dendrogram(result)])]


def _sample(result: Clustering, most: int) -> NDArray[np.int64]:
    """Return items by group, with like items together, and none of the largest groups missed."""
    leaves, criteria = result.tree_items, len(result.profiles.criteria) if result.profiles else 1
    most = min(most, limits.CELLS // (10 * criteria) + 2)
    if result.is_fuzzy:
        leaves = leaves[
            np.lexsort((-result.memberships[leaves].max(axis=1), result.labels[leaves]))
        ]
    else:
        leaves = leaves[leaf_order(result.tree)]
    _, first_leaves, groups = np.unique(
        result.labels[leaves], return_index=True, return_inverse=True
    )
    ordered = leaves[np.argsort(first_leaves[groups], kind="stable")]
    firsts = np.unique(result.labels[ordered], return_index=True)[1][:DISTINCT_GROUPS]
    places = spaced(len(ordered), most)
    missed = ~np.isin(result.labels[ordered[firsts]], result.labels[ordered[places]])
    return ordered[np.union1d(places, firsts[missed])]


def _coefficients(result: Clustering) -> Figure:
    items = _sample(result, _HEAT_MAP_ITEMS)
    matrix = result.coefficients(items)
    labels = None
    if len(items) > _NAMED_ON_HEAT_MAP:
        groups, starts, sizes = np.unique(
            result.labels[items], return_index=True, return_counts=True
        )
        roomy = sizes * _NAMED_ON_HEAT_MAP >= len(items)
        middles = (starts + sizes // 2)[roomy].tolist()
        labels = {at: result.names[g] for at, g in zip(middles, groups[roomy], strict=True)}
    side = Side("Items, in group order", [result.items[item] for item in items], labels)
    return Figure(
        "Coefficients between items",
        heat_map(matrix, side, side).properties(height=min(420, 56 * len(items))),
        {"cells": cells(matrix)},
        caption="Darker pairs are more alike, so a clear group is a dark square on the diagonal.",
        extent=sample_of(len(items), len(result.items), "items"),
        widest=min(520, 160 + 64 * len(items)),
    )


def scaled_to_plane(
    coefficients: NDArray[np.float64],
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return classical scaling of the distances √(2 − 2s), and each axis's share of them."""
    centred = coefficients - coefficients.mean(axis=0)
    spreads, directions = np.linalg.eigh(centred - centred.mean(axis=1, keepdims=True))
    spreads = np.where(spreads > 1e-12, spreads, 0)
    # Indices wrap around, so that a single item has two axes too.
    largest = np.array([-1, -2]) % len(spreads)
    points = directions[:, largest] * np.sqrt(spreads[largest])
    return points * np.where(points[0] > 0, -1, 1), spreads[largest] / (spreads.sum() or 1)


def _in_rows(heights: NDArray[np.float64]) -> NDArray[np.float64]:
    """Raise names until each has a line of its own, since like items lie on top of each other.

    >>> _in_rows(np.array([0, 14, 0.0]))
    array([ 0., 14.,  1.])
    """
    order, line = np.argsort(heights, kind="stable"), (np.ptp(heights) or 1) / _LINES_ON_MAP
    lines, raised = line * np.arange(len(heights)), np.empty(len(heights))
    raised[order] = np.maximum.accumulate(heights[order] - lines) + lines
    return raised


def _map(result: Clustering) -> Figure:
    items = _sample(result, _MAP_ITEMS)
    points, shares = scaled_to_plane(result.coefficients(items))
    is_named, middle = len(items) <= _NAMED_ON_MAP, (points[:, 0].min() + points[:, 0].max()) / 2
    frame = pl.DataFrame(
        {
            "x": points[:, 0],
            "y": points[:, 1],
            "item": [result.items[item] for item in items],
            "group": group_marks(result.labels[items]),
            "number": result.labels[items] + 1,
            "place": range(len(items)),
            "label_y": _in_rows(points[:, 1]) if is_named else points[:, 1],
        }
    )
    first, second = (
        alt.Axis(title=f"Axis {axis} ({share:.0%} of the variation)", tickCount=5)
        for axis, share in enumerate(shares, 1)
    )
    room = alt.Scale(padding=24, nice=False)
    base = chart_of("items").encode(
        x=alt.X("x:Q", axis=first, scale=room),
        y=alt.Y("y:Q", axis=second, scale=room),
        tooltip=[alt.Tooltip("item:N", title="Item"), alt.Tooltip("number:Q", title="Group")],
    )
    size, opacity = (90, 0.9) if len(items) <= WHOLE_TREE_ITEMS else (40, 0.65)
    layers = [group_points(base, result.n_clusters, size, opacity)]
    named = [result.items[item] for item in items] if is_named else []
    if named:
        names = base.transform_calculate(label=label_from("named", "datum.place"))
        # A name runs toward the middle, so that it stays off the axes at any width.
        inward = alt.expr(f"datum.x > {middle:.9f} ? 'right' : 'left'")
        text = names.mark_text(dy=-13, align=inward, fontSize=12, color=INK)
        layers.insert(0, base.mark_rule(color=FAINT, y2Offset=-8).encode(y2="label_y:Q"))
        layers.append(text.encode(y="label_y:Q", text="label:N"))
    chart = alt.LayerChart(layer=layers, height=380)
    return Figure(
        "Map of the items",
        chart.add_params(legend_names(result), name_list("named", named, letters=20)),
        {"items": frame.sort(pl.col("number") <= DISTINCT_GROUPS, "number")},
        caption="Items that answered alike lie close together. A flat map cannot keep every "
        "distance, so groups that overlap here may still differ.",
        extent=sample_of(len(items), len(result.items), "items"),
        widest=720,
    )


def _mean_answers(result: Clustering, profiles: Profiles) -> tuple[str, NDArray[np.float64]]:
    """Reduce mean cells to one number, in the file's units where all criteria share them."""
    units, kinds = result.origin.units, set(profiles.kinds)
    if len({units.get(criterion) for criterion in profiles.criteria} | {None}) == 2 and (
        kinds <= {Kind.RATING, Kind.MEASUREMENT}
    ):
        return "Mean answer", profiles.means[..., 0]
    if kinds <= {Kind.CHOICE, Kind.CHOICES}:
        return "Share that chose it (%)", 100 * profiles.means[..., 0]
    if NON_MEMBERSHIP not in profiles.parts:
        return "Mean membership", (profiles.leaning + 1) / 2
    ends = "low (−1) to high (1)" if Kind.MEASUREMENT in kinds else "against (−1) to for (1)"
    return f"Mean answer, from {ends}", profiles.leaning


def _profiles(result: Clustering) -> list[Figure]:
    if result.profiles is None or result.n_clusters == 1:
        return []
    contrast = result.profiles.contrast[:DISTINCT_GROUPS]
    # Each group's strongest criteria take turns, so that a small group's are shown too.
    turns = np.argsort(np.argsort(-contrast, kind="stable")).min(axis=0)
    criteria = np.lexsort((-contrast.sum(axis=0), turns))[:_CRITERIA]
    title, means = _mean_answers(result, result.profiles)
    means = means[: len(contrast), criteria]
    names = [result.profiles.criteria[criterion] for criterion in criteria]
    groups, places = np.indices(means.shape).reshape(2, -1)
    frame = pl.DataFrame({"group": groups, "place": places, "mean": means.ravel()})
    place = alt.Y("place:O", axis=names_axis("criteria", "Criterion"))
    axis, scale = alt.Axis(title=title, tickCount=6), alt.Scale(zero=False, nice=False, padding=16)
    base = chart_of("means").encode(y=place)
    spans = base.mark_rule(color=FAINT).encode(alt.X("min(mean):Q", axis=axis), x2="max(mean):Q")
    points = group_points(base, len(contrast), size=90, opacity=0.9)
    points = points.transform_calculate(
        criterion=name_from("criteria", "datum.place"), name=name_from(GROUP_NAMES, "datum.group")
    ).encode(
        x=alt.X("mean:Q", axis=axis, scale=scale),
        tooltip=[
            alt.Tooltip("criterion:N", title="Criterion"),
            alt.Tooltip("name:N", title="Group"),
            alt.Tooltip("mean:Q", title="Mean", format=".2f"),
        ],
    )
    chart = alt.LayerChart(layer=[spans, points], height=rows_height(len(names)))
    cuts = (
        first_of(len(names), len(result.profiles.criteria), "most telling criteria"),
        first_of(len(contrast), result.n_clusters, "largest groups"),
    )
    figure = Figure(
        "What sets the groups apart",
        chart.add_params(legend_names(result), name_list("criteria", names)),
        {"means": frame},
        caption="Each group's mean answer, with the most telling criteria at the top.",
        extent=" ".join(cuts),
    )
    return [figure]
