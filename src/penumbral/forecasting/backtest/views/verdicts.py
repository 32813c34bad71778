"""Who erred least, by how much, and whether that beats the naive forecasts."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from penumbral.arrays import Floats
from penumbral.forecasting.backtest.record import ScoredRecord
from penumbral.forecasting.views.words import beside_naive, decimals_for, difference, off_by
from penumbral.render.document import TitledTable
from penumbral.render.sentences import joined


def is_sparse(result: ScoredRecord) -> bool:
    """Tell whether most series are sparse, so that their mean error is the RMSE."""
    return 2 * int(result.is_sparse[: result.chosen.parts].sum()) > result.chosen.parts


def mean_errors(result: ScoredRecord) -> Floats:
    """Return the figure of each model that the headline and its chart go by, from the table."""
    return result.overview()["rmse" if is_sparse(result) else "mae"].to_numpy()


def least(errors: Floats, among: slice) -> list[int]:
    """Return the places of those models ``among`` that have the least error."""
    places = np.arange(len(errors))[among]
    own = np.nan_to_num(errors[places], nan=np.inf)
    return places[np.isclose(own, own.min(), rtol=1e-9, atol=0)].tolist()


def best(result: ScoredRecord) -> list[int]:
    """Return the models with the least error, leaving the naive pair aside if there are others."""
    has_others = result.benchmarks.start > 0
    return least(mean_errors(result), result.compared if has_others else result.benchmarks)


def headline(result: ScoredRecord, subjects: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Tell the least error beside the naive one. ``subjects`` start a sentence on each model."""
    errors, count, winners = mean_errors(result), result.benchmarks.start, best(result)
    first, parts = winners[0], result.chosen.parts
    subject = f"{subjects[first]} was"
    if count > 1:
        names = joined([labels[place] for place in winners])
        verbs = (
            "tie for the least error, and were" if winners[1:] else "had the least error, and was"
        )
        subject = f"Of the {count} models, {names} {verbs}"
    verdict = f"{subject} {off_by(errors[first], result.unit, is_sparse(result))}"
    verdict += f" over the {parts:,} series" * (parts > 1)
    naive = least(errors, result.benchmarks)[0]
    if naive == first or np.isnan(errors[naive]):
        return [f"{verdict}.", *_bias(result, first)]
    sentences = [
        f"{verdict}: {beside_naive(errors[first], errors[naive], labels[naive], result.unit)}."
    ]
    if parts > 1 and count:
        wins = round(result.overview()["beats-naive"][first] * parts / 100)
        sentences.append(f"It beat both naive forecasts on {wins:,} of {parts:,} series.")
    return sentences + _bias(result, first)


def _bias(result: ScoredRecord, model: int) -> list[str]:
    bias = result.overview()["bias"][model]
    return [f"On balance it was {_lean(result, bias)}."] if bias else []


def _lean(result: ScoredRecord, bias: float) -> str:
    return f"{difference(abs(bias), result.unit)} too {'high' if bias > 0 else 'low'}"


def verdict_table(result: ScoredRecord, labels: Sequence[str]) -> TitledTable:
    """Return each series' error by the best model, with its bias, beside the better naive one."""
    model, judged, unit = best(result)[0], result.judged, result.unit
    biases = result.scores["bias"][:, model]

    def verdict(errors: Floats) -> str:
        naive = least(errors, result.benchmarks)[0]
        if np.isnan(errors[naive]):
            return "no history to compare with"
        return beside_naive(errors[model], errors[naive], labels[naive], unit)

    columns = {
        "series": result.ids,
        "error": judged[:, model] * unit.scale,
        "measure": np.where(result.is_sparse, "RMSE", "MAE"),
        "bias": biases * unit.scale,
        "verdict": [verdict(errors) for errors in judged],
    }
    caption = "A bias above 0 means forecasts that were too high."
    if result.is_sparse.any():
        caption += " A series with many zeros is judged by RMSE, since MAE rewards a forecast of 0."
    frame = pl.DataFrame(columns)
    digits = max(decimals_for(frame["error"].to_numpy()) - 1, 2)
    return TitledTable(
        f"Each series, by {labels[model]}", frame, digits, caption, amounts=["error"]
    )
