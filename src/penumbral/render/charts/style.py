"""The look of all charts, and the pieces that keep users' text out of their expressions."""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import altair as alt
import numpy as np
from numpy.typing import NDArray

from penumbral.render.names import distinctly_shortened

INK, MUTED, FAINT, GRID = "#1c2430", "#566070", "#b4bcc8", "#e8ebef"

# The palette of Okabe and Ito, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PALETTE = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", RED, "#000000", "#f0e442")
SHAPES = (
    *("circle", "square", "triangle-up", "diamond"),
    *("cross", "triangle-down", "triangle-right", "triangle-left"),
)

DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4]]

HEIGHT = 300

_PANEL_LETTERS, _PANEL_LINES = 28, 3
"""What fits above one of several small panels."""
_LABEL_LETTERS, _NARROW_LABEL_LETTERS = 48, 20
"""What fits beside a chart, and beside one on a phone."""

SHORT_NUMBER = (
    "datum.value == 0 ? '0' : abs(datum.value) >= 1e12 || abs(datum.value) < 1e-5"
    " ? format(datum.value, '.12~e') : datum.label"
)
"""An axis label that has an exponent in place of a long run of zeros."""

# Vega would cut long labels at their ends, where they differ. ``name_list`` shortens them instead.
_LABELS = {"labelColor": INK, "labelFontSize": 12, "labelLimit": 0}
_TITLES = {"titleColor": MUTED, "titleFontSize": 12, "titleFontWeight": "normal"}

CONFIG: dict[str, Any] = {
    "font": "Helvetica, Arial, sans-serif",
    "background": "white",
    # Vega-Lite would build a spoken description of each mark from titles, which are users' text.
    "aria": False,
    "view": {"stroke": None},
    "title": {"anchor": "start", "color": INK, "fontSize": 14, "subtitleColor": MUTED},
    "axis": {
        **_LABELS,
        **_TITLES,
        "domainColor": FAINT,
        "tickColor": FAINT,
        "gridColor": GRID,
        "titlePadding": 8,
        "maxExtent": 600,
        "labelSeparation": 8,
    },
    "legend": {**_LABELS, **_TITLES, "orient": "bottom", "columnPadding": 16, "offset": 12},
    "header": {**_LABELS, "labelFontWeight": "bold", "labelAnchor": "start"},
}


def chart_of(data: str) -> alt.Chart:
    """Start a chart of the figure's data set with this name."""
    return alt.Chart(alt.NamedData(data))


def name_list(key: str, names: Iterable[str], letters: int = _LABEL_LETTERS) -> alt.Parameter:
    """Hold names for ``name_from(key, …)``, and labels of ``letters`` for ``label_from(key)``.

    Charts encode positions and look their labels up here, so that a name is never a key, a
    field or part of an expression, and positions alone decide the order.
    """
    names = list(names)
    lists = {
        "names": distinctly_shortened(names),
        "labels": distinctly_shortened(names, letters),
        "narrow": distinctly_shortened(names, min(letters, _NARROW_LABEL_LETTERS)),
    }
    return alt.param(name=key, value=lists)


def panel_titles(key: str, names: Sequence[str]) -> alt.Parameter:
    """Hold names for ``label_from(key)``, each broken into the lines above its panel."""
    titles = distinctly_shortened(names, _PANEL_LINES * _PANEL_LETTERS)
    lines = [textwrap.wrap(title, _PANEL_LETTERS) for title in titles]
    return alt.param(name=key, value={"labels": lines})


def label_from(key: str, position: str = "datum.value") -> str:
    """Return the expression for a short label, which differs from those of the other names."""
    return f"{key}.labels[{position}]"


def name_from(key: str, position: str) -> str:
    """Return the expression for a name in full, as a tooltip shows it."""
    return f"{key}.names[{position}]"


def names_axis(key: str, title: str, angle: int = 0) -> alt.Axis:
    """Return an axis of positions that shows the names of ``name_list(key)``."""
    return alt.Axis(
        title=title,
        labelExpr=label_from(key),
        labelAngle=angle,
        labelPadding=6,
        ticks=False,
        domain=False,
        grid=False,
    )


def colours(labels: Sequence[str], palette: Sequence[str] = PALETTE) -> alt.Scale:
    """Give each of the project's own labels a colour, in order."""
    return alt.Scale(domain=list(labels), range=list(palette[: len(labels)]))


def first_of(shown: int, total: int, which: str) -> str:
    """Say that a chart holds only part of a result, if it does.

    >>> first_of(30, 1200, "best items"), first_of(4, 4, "best items")
    ('The 30 best items of 1,200.', '')
    """
    return f"The {shown:,} {which} of {total:,}." if shown < total else ""


def sample_of(shown: int, total: int, what: str) -> str:
    """Say that a chart holds only a sample of a result, if it does."""
    return f"A sample of {shown:,} of the {total:,} {what}." if shown < total else ""


def spaced(count: int, most: int) -> NDArray[np.int64]:
    """Return all positions below ``count``, or ``most`` of them evenly spaced.

    >>> spaced(3, 5).tolist(), spaced(101, 3).tolist()
    ([0, 1, 2], [0, 50, 100])
    """
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.int64)


def rows_height(rows: int) -> int:
    """Return the pixels for labelled rows: roomy for a few, close for many."""
    return min(36 * rows, 100 + 16 * rows)
