"""A matrix of coefficients as coloured cells."""

from collections.abc import Mapping
from dataclasses import dataclass

import altair as alt
import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral.render.charts.style import INK, chart_of, name_from, name_list, names_axis

_CELLS_WITH_NUMBERS = 400
_WIDTH_OF_A_NUMBER = 40
_LABEL_LETTERS = 24
_LEAST_WIDTH, _LETTER, _SLANTED_LINE = 290, 7, 24
"""Pixels: of a phone's chart without the axis's title, of a letter, and between slanted labels."""


@dataclass(frozen=True)
class Side:
    """The rows or the columns of a matrix."""

    title: str
    names: list[str]
    labels: Mapping[int, str] | None = None
    """Labels for a few positions, where the names are too many to show."""


def cells(values: NDArray[np.float64]) -> pl.DataFrame:
    """Return the data set "cells" that ``heat_map`` draws."""
    rows, columns = np.indices(values.shape).reshape(2, -1)
    return pl.DataFrame({"row": rows, "column": columns, "value": values.ravel().round(4)})


def heat_map(
    values: NDArray[np.float64], rows: Side, columns: Side, value_title: str = "Coefficient"
) -> alt.LayerChart:
    """Draw ``cells(values)``, with each value as a number where there is room for it."""
    lowest, highest = min(float(values.min()), 0.99), 1.0
    across = names_axis("column_labels", columns.title, _slant(rows, columns))
    base = (
        chart_of("cells")
        .transform_calculate(
            row_name=name_from("rows", "datum.row"),
            column_name=name_from("columns", "datum.column"),
        )
        .encode(
            x=alt.X("column:O", axis=across),
            y=alt.Y("row:O", axis=names_axis("row_labels", rows.title)),
            tooltip=[
                alt.Tooltip("row_name:N", title="Row"),
                alt.Tooltip("column_name:N", title="Column"),
                alt.Tooltip("value:Q", title=value_title, format=".4f"),
            ],
        )
    )
    shades = alt.Scale(scheme="blues", domain=[lowest, highest])
    legend = alt.Legend(title=value_title, gradientLength=160, gradientThickness=10)
    filled = base.encode(fill=alt.Fill("value:Q", scale=shades, legend=legend))
    if values.size > _CELLS_WITH_NUMBERS:
        layers = [filled.mark_rect()]
    else:
        dark = lowest + 0.6 * (highest - lowest)
        numbers = base.mark_text(
            fontSize=12,
            color=alt.ExprRef(f"datum.value > {dark} ? 'white' : '{INK}'"),
            opacity=alt.ExprRef(f"bandwidth('x') > {_WIDTH_OF_A_NUMBER} ? 1 : 0"),
        )
        layers = [
            filled.mark_rect(stroke="white", strokeWidth=1),
            numbers.encode(text=alt.Text("value:Q", format=".3f")),
        ]
    return alt.LayerChart(layer=layers).add_params(
        name_list("rows", rows.names),
        name_list("columns", columns.names),
        name_list("row_labels", _labels(rows), _LABEL_LETTERS),
        name_list("column_labels", _labels(columns), _LABEL_LETTERS),
    )


def _slant(rows: Side, columns: Side) -> int:
    """Return the least angle at which the two closest labels of columns stay apart on a phone."""
    beside, below = (min(max(map(len, _labels(side))), _LABEL_LETTERS) for side in (rows, columns))
    places = sorted(columns.labels or range(len(columns.names)))
    closest = np.diff(places).min(initial=len(columns.names)) / len(columns.names)
    room = closest * (_LEAST_WIDTH - _LETTER * beside)
    return 0 if room > _LETTER * below else -40 if room > _SLANTED_LINE else -90


def _labels(side: Side) -> list[str]:
    if side.labels is None:
        return side.names
    return [side.labels.get(place, "") for place in range(len(side.names))]
