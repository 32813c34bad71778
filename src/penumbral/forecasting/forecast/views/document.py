"""A forecast as a document and as JSON."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import polars as pl

from penumbral.forecasting.forecast.record import ForecastRecord, SeriesForecast
from penumbral.forecasting.forecast.views.overview import (
    NAMED_SERIES,
    ended_sentences,
    many_summary,
    period_sentences,
    risk_table,
    stopped_table,
)
from penumbral.forecasting.forecast.views.rules import rule_tables
from penumbral.forecasting.forecast.views.steps import order_table, step_payload, step_tables
from penumbral.forecasting.forecast.views.summary import series_summary
from penumbral.forecasting.forecast.views.tables import forecast_table, periods_table, totals_table
from penumbral.forecasting.views.words import title_of
from penumbral.render.document import Document, TitledTable

FORMAT = 1
"""The version of the JSON object, which ``backtest`` reads back."""
_MAIN_TABLES = 3


def describe(result: ForecastRecord) -> Document:
    """Return the forecast in words and tables."""
    count = len(result.chosen)
    if count == 1:
        series = result.series()
        title = title_of("Forecast", series.name, result.origin)
        summary = [*period_sentences(result, 0), *series_summary(series), *ended_sentences(result)]
        steps = step_tables(series) if result.steps else []
        overviews = [periods_table(result), totals_table(result) if result.quantiles else None]
    else:
        sums = ("", " and their total", " and their sums")[min(result.chosen.sums, 2)]
        title, summary = f"Forecast of {result.chosen.parts:,} series{sums}", many_summary(result)
        steps = [
            replace(table, title=f"{series.name}: {table.title}")
            for series in _stepped(result)
            for table in step_tables(series)
        ]
        overviews = [
            periods_table(result),
            risk_table(result) if result.capacity else None,
            totals_table(result),
            stopped_table(result) if np.count_nonzero(result.steps_behind) > NAMED_SERIES else None,
        ]
    main = [*filter(None, overviews), forecast_table(result), *_order_tables(result)]
    tables = [*main, *rule_tables(result.told(), named=count > 1)]
    return Document(title, summary, tables, steps, main=min(len(main), _MAIN_TABLES))


def payload(result: ForecastRecord) -> dict[str, Any]:
    """Return the forecasts and totals, and for a sample of the series what the model found."""
    found = {
        "format": FORMAT,
        "model": result.model.name,
        "forecast": result.table(),
        "totals": result.totals_table(),
        "findings": [_findings(series) for series in result.sample()],
    }
    if result.period_totals is not None:
        found["periods"] = result.period_totals
    if result.steps_behind.any():
        found["stopped"] = stopped_table(result).frame
    if result.other_orders:
        found["orders"] = _order_tables(result)[0].frame
    if result.steps:
        found["steps"] = [step_payload(series) for series in _stepped(result)]
    return found


def _order_tables(result: ForecastRecord) -> list[TitledTable]:
    """Return the errors at each order, if several were asked for, for a sample of the series."""
    if not result.other_orders:
        return []
    shown = result.sample()
    tables = [order_table(series, [result.model, *result.other_orders]) for series in shown]
    if len(shown) == 1:
        return tables
    frame = pl.concat(
        table.frame.select(pl.lit(series.name).alias("unique_id"), pl.all())
        for series, table in zip(shown, tables, strict=True)
    )
    return [replace(tables[0], frame=frame, header=["series", *tables[0].titles])]


def _stepped(result: ForecastRecord) -> list[SeriesForecast]:
    return [result.series(place) for place in range(len(result.chosen) if result.steps else 0)]


def _findings(series: SeriesForecast) -> dict[str, Any]:
    found: dict[str, Any] = {"unique_id": series.name, "recent": None}
    if check := series.check:
        found["recent"] = {
            "points": len(check.actual),
            "horizon": check.h,
            "mae": check.mae,
            "naive": check.naive_model.name,
            "naive_mae": check.naive_mae,
        }
    if series.restarts:
        found["restarts"] = series.restarts.period
    return found | (asdict(series.findings) if series.findings else {})
