"""One colour and one shape a group, the same in every chart."""

from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray

from penumbral.clustering.record import Clustering
from penumbral.render.charts.style import FAINT, PALETTE, SHAPES, label_from, name_list

DISTINCT_GROUPS = 7
"""Groups beyond the largest few share one mark."""
GROUP_NAMES = "groups"
"""The key of the chart's list of the groups' names."""


def group_marks(labels: NDArray[Any]) -> NDArray[Any]:
    """Return each label's place in the legend.

    >>> group_marks(np.array([0, 9])).tolist()
    [0, 7]
    """
    return np.minimum(labels, DISTINCT_GROUPS)


def legend_names(result: Clustering) -> alt.Parameter:
    """Return the names that a chart with ``group_points`` needs among its parameters."""
    return name_list(GROUP_NAMES, [*result.names[:DISTINCT_GROUPS], "Other groups"], letters=30)


def group_points(chart: alt.Chart, groups: int, size: int, opacity: float = 1) -> alt.Chart:
    """Draw points whose field "group" holds ``group_marks``."""
    marks = list(range(min(groups, DISTINCT_GROUPS + 1)))
    shapes = alt.Scale(domain=marks, range=list(SHAPES[: len(marks)]))
    colours = alt.Scale(domain=marks, range=[*PALETTE[:DISTINCT_GROUPS], FAINT][: len(marks)])
    legend = alt.Legend(
        title=None, symbolOpacity=1, symbolSize=90, labelExpr=label_from(GROUP_NAMES), columns=3
    )
    shown = legend if groups > 1 else None
    return chart.mark_point(filled=True, size=size, opacity=opacity).encode(
        color=alt.Color("group:N", scale=colours, legend=shown),
        shape=alt.Shape("group:N", scale=shapes, legend=shown),
    )
