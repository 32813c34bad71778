"""What lies behind a forecast: its seasons, its sets and fit, its rules and its recent record."""

from dataclasses import replace

import altair as alt
import numpy as np
import polars as pl

from penumbral.forecasting.forecast.recent import RecentCheck
from penumbral.forecasting.forecast.record import ForecastRecord, SeriesForecast
from penumbral.forecasting.forecast.views.findings import finding_tables
from penumbral.forecasting.forecast.views.season_charts import season_figures
from penumbral.forecasting.forecast.views.split_chart import split_figure
from penumbral.forecasting.models.published.model import RuleFit
from penumbral.forecasting.views.timeline import (
    Line,
    comparison,
    tested_figure,
    value_title,
)
from penumbral.forecasting.views.words import (
    amount,
    decimals_for,
    in_shown_units,
    naive_phrase,
)
from penumbral.render.charts.parts import Figure, by_choice
from penumbral.render.charts.style import (
    BLUE,
    INK,
    MUTED,
    ORANGE,
    chart_of,
)
from penumbral.render.document import TitledTable

_FITTED_POINTS = 150
_RULES = 8


def model_figures(result: ForecastRecord, shown: list[SeriesForecast]) -> list[Figure]:
    """Return the figures that explain the forecasts, with a choice for each series."""
    table, title = result.chosen.table, value_title(result.ids, result.chosen.units)
    explained = any(series.findings for series in shown)
    figures = [split_figure(table, shown, title)] if explained else []
    figures += season_figures(shown)
    if shown[0].rule_fit:
        figures += [_sets(result, shown), fitted_figure(result, shown)]
    if checks := [series.check for series in shown if series.check]:
        naive = {
            _naive_field(check): naive_phrase(check.naive_model, table.frequency).capitalize()
            for check in checks
        }
        points = by_choice([_tested(series, list(naive)) for series in shown])
        figures.append(tested_figure(table, points, "Model", naive, title))
    return figures


def model_tables(series: SeriesForecast) -> list[TitledTable]:
    """Return the series' recent errors, its holidays, and a published model's strongest rules."""
    tables, digits = [], decimals_for(series.values)
    if check := series.check:
        names = [f"{series.model.label} model", naive_phrase(check.naive_model, series.frequency)]
        frame = pl.DataFrame({"forecast": names, "mean error": [check.mae, check.naive_mae]})
        tables.append(TitledTable("Errors in the backtest", frame, digits))
    if series.findings:
        tables += reversed(finding_tables(series, replace(series.findings, seasons=())))
    if fit := series.rule_fit:
        tables.append(TitledTable("Strongest rules", _strongest_rules(fit), digits))
    return tables


def _strongest_rules(fit: RuleFit) -> pl.DataFrame:
    rows = [
        (", then ".join(amount(fit.peaks[state]) for state in g.left), g.forecast, len(g.rights))
        for g in fit.groups(most=_RULES)
    ]
    return pl.DataFrame(rows, ["after about", "expect", "cases"], orient="row")


def _naive_field(check: RecentCheck) -> str:
    return f"naive{check.naive_model.season}"


def _tested(series: SeriesForecast, naive_fields: list[str]) -> pl.DataFrame | None:
    """Return the tested points. Of the naive forecasts, only the series' better one has values."""
    if not (check := series.check):
        return None
    columns = {"actual": check.actual, "model": check.forecast}
    columns |= dict.fromkeys(naive_fields, np.full(len(check.actual), np.nan))
    columns[_naive_field(check)] = check.naive_forecast
    points = pl.DataFrame({"time": series.times.slice(check.first, len(check.actual)), **columns})
    return in_shown_units(points, series.unit)


def fitted_figure(result: ForecastRecord, shown: list[SeriesForecast]) -> Figure:
    frames = [
        in_shown_units(
            pl.DataFrame({"time": series.times, "actual": series.values, "fitted": series.fitted}),
            series.unit,
        )
        for series in shown
    ]
    cut = any(frame.height > _FITTED_POINTS for frame in frames)
    fitted = Line("fitted", "Fitted", BLUE, (4, 3), 2)
    return Figure(
        "Fitted values",
        comparison(result.chosen.table, [fitted], value_title(result.ids, result.chosen.units)),
        {"points": by_choice([frame.tail(_FITTED_POINTS) for frame in frames])},
        caption="The rules were learned from these same values, so the fit is closer than a "
        "forecast will be.",
        extent=f"The last {_FITTED_POINTS} points." * cut,
    )


def _outlines(fit: RuleFit) -> pl.DataFrame:
    """Return the corners of each set: a triangle, or the box of an interval."""
    if fit.model.has_triangles:
        corners, heights = fit.triangles, [0, 1, 0]
    else:
        corners = np.column_stack([fit.knots[:-1], fit.knots[1:]]).repeat(2, axis=1)
        heights = [0, 1, 1, 0]
    sets, corner = np.indices(corners.shape).reshape(2, -1)
    columns = {"set": sets + 1, "corner": corner, "value": corners.ravel()}
    return pl.DataFrame({**columns, "degree": np.array(heights)[corner]})


def _sets(result: ForecastRecord, shown: list[SeriesForecast]) -> Figure:
    fits = [series.rule_fit for series in shown if series.rule_fit]
    value = alt.X(
        "value:Q",
        axis=alt.Axis(title=value_title(result.ids), tickCount=6, grid=False),
        scale=alt.Scale(zero=False, nice=False),
    )
    degree = alt.Y("degree:Q", axis=alt.Axis(title="Membership", values=[0, 0.5, 1]))
    colour = alt.ExprRef(f"datum.set % 2 ? '{BLUE}' : '{ORANGE}'")
    outlines = chart_of("outlines").mark_line(color=colour, strokeWidth=1.5, strokeJoin="round")
    roomy = alt.ExprRef(f"width > {18 * len(fits[0].peaks)} ? 1 : 0")
    numbers = chart_of("peaks").mark_text(y=-9, color=MUTED, fontSize=12, opacity=roomy)
    rug = chart_of("values").mark_rule(color=INK, opacity=0.5)
    layers = [
        outlines.encode(x=value, y=degree, detail="set:N", order="corner:Q"),
        numbers.encode(x=value, text="set:N"),
        rug.encode(x=value, y=alt.value("height"), y2=alt.value(alt.ExprRef("height - 9"))),
    ]
    peaks = [pl.DataFrame({"value": fit.peaks}).with_row_index("set", 1) for fit in fits]
    values = [pl.DataFrame({"value": fit.values[-_FITTED_POINTS:]}) for fit in fits]
    return Figure(
        "The triangular sets" if fits[0].model.has_triangles else "The intervals",
        alt.LayerChart(layer=layers, height=130),
        {
            "outlines": by_choice(list(map(_outlines, fits))),
            "peaks": by_choice(peaks),
            "values": by_choice(values),
        },
        caption="The dashes along the foot are the series' latest values.",
    )
