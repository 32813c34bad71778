"""A backtest in words and tables."""

import math
from typing import Any

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.forecasting.backtest.record import BacktestRecord
from penumbral.forecasting.backtest.views.score_tables import (
    bound_titles,
    score_payload,
    score_tables,
)
from penumbral.forecasting.views.words import (
    beside_naive,
    decimals_for,
    difference,
    naive_phrase,
    steps_text,
    title_of,
    when,
)
from penumbral.render.document import Document, Table
from penumbral.render.sentences import joined

_SIGNIFICANT = 0.05
"""A difference with a lower p is called unlikely to be chance."""


def describe(result: BacktestRecord) -> Document:
    """Return the comparison in words and tables."""
    ids = result.ids
    if len(ids) == 1:
        title, summary = title_of("Backtest", ids[0], result.origin), _one_series(result)
    else:
        title, summary = f"Backtest of {len(ids):,} series", _many_series(result)
    names = [*(model.name for model in result.lineup.compared), *labels(result)[result.benchmarks]]
    steps = [_window_table(result, name) for name in (ids if result.steps else ())]
    return Document(title, [*summary, *_hindsight(result)], score_tables(result, names), steps)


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


def _window_table(result: BacktestRecord, name: str) -> Table:
    frame = result.forecasts(name)
    frame = frame.with_columns(pl.col("model").replace(result.labels, labels(result)))
    header = {"ds": "date" if result.chosen.table.dated else "step", "y": "actual"}
    header |= {"cutoff": "last seen", **bound_titles(result.levels)}
    digits = decimals_for(frame["y"].to_numpy())
    return Table(f"Forecasts of each window of {name}", frame, digits, header=header)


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
    names = [
        each.name for each in result.windows.series.exogenous.variables if each.kind != "event"
    ]
    if not names:
        return []
    return [
        f"The test used the true values of {joined(names, len(names))}. Where these must be "
        "forecast too, the errors will be larger."
    ]


def _best(result: BacktestRecord, errors: Floats) -> int:
    """Return the model with the least error, leaving the naive pair aside if there are others."""
    return int(np.argmin(errors[result.compared] if result.lineup.compared else errors))


def _one_series(result: BacktestRecord) -> list[str]:
    scores = {name: by_series[0] for name, by_series in result.scores.items()}
    mae, count = scores["mae"], len(result.lineup.compared)
    best, naive = _best(result, mae), count + int(mae[result.benchmarks].argmin())
    subject = f"The {result.labels[best]} model"
    if not count:
        subject = labels(result)[best].capitalize()
    if count > 1:
        subject = f"The best of the {count} models, {result.labels[best]},"
    verdict = f"{subject} was off by {difference(mae[best], result.unit)} on average"
    if best != naive:
        rival = beside_naive(mae[best], mae[naive], labels(result)[naive], result.unit)
        verdict += f": {rival}"
    sentences = [f"{verdict}."]
    if not math.isnan(p := scores["dm-p"][best]):
        doubt = "is unlikely to be chance" if p < _SIGNIFICANT else "could be chance"
        sentences.append(f"That difference {doubt} (p {'< 0.001' if p < 0.001 else f'= {p:.2g}'}).")
    return [*sentences, *_coverage(result, best), _design(result)]


def _many_series(result: BacktestRecord) -> list[str]:
    if not result.lineup.compared:
        return [_design(result)]
    wins = result.overview()["beats-naive"].to_numpy()
    best = _best(result, -wins)
    verdict = (
        f"The {result.labels[best]} model beat the better naive forecast on {wins[best]:.0f}% of "
        f"the series{', the most of any model' * (len(result.lineup.compared) > 1)}."
    )
    return [verdict, *_coverage(result, best), _design(result)]


def _coverage(result: BacktestRecord, model: int) -> list[str]:
    if not (result.levels and result.models[model].has_ranges):
        return []
    ranges = joined([f"{level}%" for level in result.levels])
    held = joined(
        [f"{result.scores[f'coverage-{v}'][:, model].mean():.0f}%" for v in result.levels]
    )
    return [f"Its {ranges} range{'s' * (len(result.levels) > 1)} held {held} of the actual values."]
