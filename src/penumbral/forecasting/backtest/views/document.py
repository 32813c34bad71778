"""A backtest in words and tables."""

import math
from typing import Any

import polars as pl

from penumbral.forecasting.backtest.record import BacktestRecord
from penumbral.forecasting.backtest.views.score_tables import (
    score_payload,
    score_tables,
)
from penumbral.forecasting.backtest.views.verdicts import best, headline
from penumbral.forecasting.views.words import (
    decimals_for,
    naive_phrase,
    range_titles,
    steps_text,
    title_of,
    when,
)
from penumbral.render.document import Document, TitledTable
from penumbral.render.sentences import joined

_SIGNIFICANT = 0.05
"""A difference with a lower p is called unlikely to be chance."""


def describe(result: BacktestRecord) -> Document:
    """Return the comparison in words and tables."""
    ids, model = result.ids, best(result)[0]
    title = f"Backtest of {result.chosen.parts:,} series"
    if len(ids) == 1:
        title = title_of("Backtest", ids[0], result.origin)
    subjects = [f"The {label} model" for label in result.labels[result.compared]]
    subjects += [label.capitalize() for label in labels(result)[result.benchmarks]]
    verdict, *more = headline(result, subjects, labels(result))
    summary = [verdict, *_chance(result, model), *more, *_coverage(result, model), _design(result)]
    names = [*(model.name for model in result.lineup.compared), *labels(result)[result.benchmarks]]
    steps = [_window_table(result, name) for name in (ids if result.steps else ())]
    tables = score_tables(result, names, labels(result))
    return Document(title, [*summary, *_hindsight(result)], tables, steps, main=min(len(ids), 2))


def payload(result: BacktestRecord) -> dict[str, Any]:
    found = score_payload(result)
    if result.steps:
        found["steps"] = [
            {"unique_id": name, "forecasts": result.forecasts(name)} for name in result.ids
        ]
    return found


def labels(result: BacktestRecord) -> list[str]:
    """Return what readers see for each model. A naive forecast goes by what it does."""
    frequency = result.chosen.table.frequency
    pair = (naive_phrase(model, frequency) for model in result.lineup.pair)
    return [*result.labels[result.compared], *pair]


def _window_table(result: BacktestRecord, name: str) -> TitledTable:
    frame = result.forecasts(name)
    frame = frame.with_columns(pl.col("model").replace(result.labels, labels(result)))
    header = {"ds": "date" if result.chosen.table.dated else "step", "y": "actual"}
    header |= {"cutoff": "last seen", **range_titles(result.levels, result.quantiles)}
    digits = decimals_for(frame["y"].to_numpy())
    return TitledTable(f"Forecasts of each window of {name}", frame, digits, header=header)


def _design(result: BacktestRecord) -> str:
    windows, table = result.windows, result.chosen.table
    fewest, most = windows.counts.min(), int(windows.counts.max())
    stretches = f"{most:,} stretches" if most > 1 else "stretch"
    if fewest < most:
        stretches = f"{fewest:,} to {stretches}"
    stretches = f"{stretches} of {steps_text(result.h, table.frequency)}"
    if "start" in result.settings:
        first = table.time_column(windows.series.times[windows.origins]).sort()[0]
        stretches = f"the {stretches} from {when(first, table.frequency)}"
    else:
        stretches = f"the last {stretches}"
    once = "" if windows.refit else " It was fitted once, and then only fed each new value."
    return f"Each model forecast {stretches}, seeing only what came before.{once}"


def _hindsight(result: BacktestRecord) -> list[str]:
    names = result.in_hindsight
    if not names:
        return []
    return [
        f"The test used the true values of {joined(names, len(names))}. Where these must be "
        "forecast too, the errors will be larger."
    ]


def _chance(result: BacktestRecord, model: int) -> list[str]:
    if len(result.ids) > 1 or math.isnan(p := result.scores["dm-p"][0, model]):
        return []
    doubt = "is unlikely to be chance" if p < _SIGNIFICANT else "could be chance"
    return [f"That difference {doubt} (p {'< 0.001' if p < 0.001 else f'= {p:.2g}'})."]


def _coverage(result: BacktestRecord, model: int) -> list[str]:
    if not (result.levels and result.models[model].has_ranges):
        return []
    ranges = joined([f"{level}%" for level in result.levels])
    held = joined([f"{result.overview()[f'coverage-{v}'][model]:.0f}%" for v in result.levels])
    return [f"Its {ranges} range{'s' * (len(result.levels) > 1)} held {held} of the actual values."]
