"""The score of a saved forecast, in words and tables."""

from typing import Any

import polars as pl

from penumbral.forecasting.backtest.record import SavedRecord
from penumbral.forecasting.backtest.views.score_tables import (
    score_payload,
    score_tables,
)
from penumbral.forecasting.backtest.views.verdicts import headline
from penumbral.forecasting.views.words import (
    decimals_for,
    in_shown_units,
    naive_phrase,
    range_titles,
    steps_text,
    title_of,
    when,
)
from penumbral.render.document import Document, TitledTable
from penumbral.render.sentences import joined

SAVED_LABEL = "saved forecast"


def describe(result: SavedRecord) -> Document:
    """Return how far off the forecast was, and each step beside what came."""
    ids = result.ids
    title = title_of("Score of the saved forecast", ids[0], result.origin)
    if len(ids) > 1:
        title = f"Score of the saved forecast of {result.chosen.parts:,} series"
    verdicts = headline(result, ["The saved forecast"], labels(result))
    summary = [*verdicts, *_ranges(result), _stretch(result)]
    tables = [*score_tables(result, labels(result), labels(result)), step_table(result)]
    return Document(title, summary, tables, main=2)


def payload(result: SavedRecord) -> dict[str, Any]:
    return score_payload(result) | {"forecasts": result.forecasts()}


def labels(result: SavedRecord) -> list[str]:
    frequency = result.chosen.table.frequency
    return [SAVED_LABEL, *(naive_phrase(model, frequency) for model in result.lineup.pair)]


def step_table(result: SavedRecord) -> TitledTable:
    """Return each step's forecast and ranges beside the value that came."""
    is_many, bounds = len(result.ids) > 1, pl.col("^forecast-.*$")
    error = (pl.col("forecast") - pl.col("y")).alias("error")
    frame = result.forecasts().select("unique_id", "ds", "y", "forecast", error, bounds)
    frame = in_shown_units(frame, result.unit)
    header = {"unique_id": "series", "y": "actual", "error": "forecast − actual"}
    header["ds"] = "date" if result.chosen.table.dated else result.chosen.table.frequency.unit
    return TitledTable(
        "Forecast and actual",
        frame if is_many else frame.drop("unique_id"),
        decimals_for(frame["y"].to_numpy()),
        "In per cent." * result.unit.is_percentage,
        header=header | range_titles(result.levels, result.quantiles),
        pinned=1 + is_many,
        split_by="unique_id" if is_many else None,
    )


def _ranges(result: SavedRecord) -> list[str]:
    if not result.levels:
        return []
    points = result.points.filter(pl.col("row").is_in(result.chosen.rows[: result.chosen.parts]))
    inside = (pl.col("y").is_between(f"forecast-lo-{v}", f"forecast-hi-{v}") for v in result.levels)
    held = [f"{points.select(each.sum()).item():,}" for each in inside]
    ranges = joined([f"{level}%" for level in result.levels])
    return [
        f"Its {ranges} range{'s' * (len(held) > 1)} held {joined(held)} of the "
        f"{points.height:,} values."
    ]


def _stretch(result: SavedRecord) -> str:
    frequency, times = result.chosen.table.frequency, result.forecasts()["ds"].sort()
    came = int(result.points["row"].unique_counts().to_numpy().max())
    share = f"{came:,} of its" if came < result.forecast_steps else "its"
    stretch = f"{when(times[0], frequency)} to {when(times[-1], frequency)}"
    return f"This covers {share} {steps_text(result.forecast_steps, frequency)}, from {stretch}."
