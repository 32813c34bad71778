"""Lines and bands over time, from a data set "points" with the column "time"."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import altair as alt
import polars as pl

from penumbral.calendars.units import DAY, MINUTE
from penumbral.render.charts.parts import CHOICE, Figure
from penumbral.render.charts.style import BLUE, HEIGHT, INK, ORANGE, SHORT_NUMBER, colours
from penumbral.render.names import shortened
from penumbral.tables.series.table import SeriesTable
from penumbral.tables.series.unit import Unit

_TESTED_POINTS = 84
_TICKS_BY_WIDTH = alt.ExprRef("max(2, width / 105)")


@dataclass(frozen=True)
class Line:
    """A column of the data set and its entry in the legend. Neither is a user's text."""

    field: str
    label: str
    colour: str
    dash: Sequence[int] = (1, 0)
    width: float = 1.5


ACTUAL = Line("actual", "Actual", INK, width=1.25)


def time_axis(table: SeriesTable, ticks: int | alt.ExprRef = _TICKS_BY_WIDTH) -> alt.X:
    frequency = table.frequency
    if not table.dated:
        title = "Year" if frequency.unit == "year" else "Step"
        axis = alt.Axis(title=title, format="d", tickCount=ticks, tickMinStep=1, grid=False)
        return alt.X("time:Q", axis=axis, scale=alt.Scale(zero=False, nice=False, padding=8))
    step = frequency.length or 31 * DAY * frequency.months or DAY
    axis = alt.Axis(
        title="Time" if frequency.has_clock else "Date",
        format=_date_format(table),
        tickCount=ticks,
        tickMinStep=step / 1000,
        grid=False,
    )
    return alt.X("time:T", axis=axis, scale=alt.Scale(type="utc", padding=8))


def value_axis(field: str, title: str) -> alt.Y:
    axis = alt.Axis(title=title, domain=False, labelExpr=SHORT_NUMBER)
    return alt.Y(f"{field}:Q", axis=axis, scale=alt.Scale(zero=False))


def line_layers(
    lines: Sequence[Line], x: alt.X, title: str, bands: Sequence[Line] = ()
) -> list[alt.Chart]:
    """Draw each line. ``bands`` only join the legend, as thick lines."""
    entries = [*lines, *bands]
    labels = [entry.label for entry in entries]
    strokes = colours(labels, [entry.colour for entry in entries])
    dashes = alt.Scale(domain=labels, range=[list(entry.dash) for entry in entries])
    widths = alt.Scale(domain=labels, range=[entry.width for entry in entries], type="ordinal")
    legend = alt.Legend(title=None, symbolType="stroke", symbolSize=400)
    layers = []
    for line in lines:
        base = alt.Chart().encode(x=x, y=value_axis(line.field, title))
        named = base.transform_calculate(line=json.dumps(line.label))
        stroke = named.mark_line(strokeJoin="round").encode(
            stroke=alt.Stroke("line:O", scale=strokes, legend=legend),
            strokeDash=alt.StrokeDash("line:O", scale=dashes, legend=legend),
            strokeWidth=alt.StrokeWidth("line:O", scale=widths, legend=legend),
        )
        layers += [stroke, _lone_points(base, line)]
    return layers


def _lone_points(base: alt.Chart, line: Line) -> alt.Chart:
    """Mark the points that a line cannot show, as they have no neighbour."""
    beside = base.transform_window(
        before=f"lag({line.field})", after=f"lead({line.field})", groupby=[]
    )
    size = alt.ExprRef("isValid(datum.before) || isValid(datum.after) ? 0 : 36")
    return beside.mark_circle(color=line.colour, size=size, opacity=1)


def hover_layer(table: SeriesTable, x: alt.X, titles: dict[str, str]) -> alt.Chart:
    """Show the values of these fields at the time under the pointer."""
    when = f"utcFormat(datum.time, '{_date_format(table, weekday=True)}')"
    values = ", ".join(
        f"'{title}': isValid(datum.{field}) ? format(datum.{field}, ',.6~r') : datum.absent"
        for field, title in titles.items()
    )
    # The tooltip leaves out an entry that is undefined, and shows "title" as its heading.
    tip = f"{{'title': {when if table.dated else 'datum.time'}, {values}}}"
    rules = alt.Chart().mark_rule(strokeWidth=14, opacity=0, tooltip=alt.ExprRef(tip))
    return rules.encode(x=x)


def comparison(table: SeriesTable, lines: Sequence[Line], title: str) -> alt.LayerChart:
    """Draw the actual values and other ``lines`` over the same times."""
    lines, x = [ACTUAL, *lines], time_axis(table)
    layers = [
        *line_layers(lines, x, title),
        hover_layer(table, x, {line.field: line.label for line in lines}),
    ]
    return alt.LayerChart(data=alt.NamedData("points"), layer=layers, height=HEIGHT - 60)


def tested_figure(
    table: SeriesTable, points: pl.DataFrame, model: str, naive: Mapping[str, str], value_title: str
) -> Figure:
    """Draw a backtest's columns "actual" and "model", and those that ``naive`` gives titles."""
    dashes = zip(naive.items(), ((4, 3), (1, 2)), strict=False)
    lines = [Line(field, title, ORANGE, dash, 1.25) for (field, title), dash in dashes]
    lines.append(Line("model", model, BLUE, width=2))
    shown = points.group_by(CHOICE, maintain_order=True).tail(_TESTED_POINTS)
    return Figure(
        "Backtest beside the naive forecast",
        comparison(table, lines, value_title),
        {"points": shown},
        caption="Each stretch was forecast from the values before it alone.",
        extent=f"The last {_TESTED_POINTS} tested points." * (shown.height < points.height),
    )


def value_title(ids: pl.Series, units: Sequence[Unit] = ()) -> str:
    """Title the axis of values. Give ``units`` for points that are ``in_shown_units``."""
    suffixes = {unit.suffix.strip() for unit in units}
    unit = f"({suffixes.pop()})" if len(suffixes) == 1 and all(suffixes) else ""
    # Vega fails on a title that is exactly a built-in name, such as "constructor". It trims spaces.
    return f"{shortened(ids[0], 40) if len(ids) == 1 else 'Value'} {unit}"


def _date_format(table: SeriesTable, *, weekday: bool = False) -> str:
    frequency = table.frequency
    if frequency.months:
        return "%Y" if frequency.unit == "year" else "%b %Y"
    day = "%a " * weekday + "%-d %b"
    if not frequency.has_clock:
        return f"{day} %Y"
    return f"{day} %H:%M" + ":%S" * bool(frequency.length % MINUTE)
