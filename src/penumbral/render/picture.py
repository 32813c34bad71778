"""A result's main chart, for a notebook or as a picture."""

import re
from typing import Any

import altair as alt
import vl_convert

from penumbral.render.charts.style import CONFIG
from penumbral.render.inert import inert
from penumbral.render.presentable import Presentable

_WIDTH = 560
_DOTS_AN_INCH = 300


def main_chart(result: Presentable) -> alt.TopLevelMixin:
    """Return the job's main chart, with its data inside."""
    figure = result.main_figure()
    chart = figure.chart
    if not isinstance(chart, alt.FacetChart):
        chart = chart.properties(width=min(_WIDTH, figure.widest))
    title = alt.Title(figure.title, subtitle=figure.extent or alt.Undefined, offset=12)
    return chart.properties(title=title, datasets=figure.rows(), padding=12).configure(**CONFIG)


def figure_bytes(result: Presentable, kind: str) -> bytes:
    """Return the main chart as a "png", "svg" or "pdf" file."""
    spec = _printable(main_chart(result).to_dict(validate=False))
    match kind:
        case "png":
            return vl_convert.vegalite_to_png(spec, ppi=_DOTS_AN_INCH, allowed_base_urls=[])
        case "svg":
            return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()
        case _:
            return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])


def _printable(value: Any) -> Any:
    """Escape control characters throughout a spec: every picture is drawn by way of XML."""
    match value:
        case str():
            return inert(re.sub(r"[\t\r\n\ufffe\uffff]+", " ", value))
        case list():
            return [_printable(entry) for entry in value]
        case dict():
            return {key: _printable(entry) for key, entry in value.items()}
    return value
