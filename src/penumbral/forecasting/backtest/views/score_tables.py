"""The tables of measures, for a backtest and for a saved forecast alike."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from penumbral.forecasting.backtest.record import ScoredRecord
from penumbral.forecasting.backtest.views.verdicts import verdict_table
from penumbral.forecasting.views.words import decimals_for
from penumbral.render.document import TitledTable

_TITLES = {
    "unique_id": "series",
    "partitions": "sets",
    "mae": "MAE",
    "rmse": "RMSE",
    "mase": "MASE",
    "smape": "sMAPE",
    "afe": "AFE",
    "brier": "Brier",
    "dm": "DM",
    "dm-p": "p",
    "beats-naive": "beats naive",
}
_PERCENTAGES = "Lower errors are better. sMAPE, AFE and the share in each range are percentages."
_TEST = (
    "DM is the Diebold–Mariano statistic against the better naive forecast, with its p: "
    "below 0 favours the model."
)
_WINS = "The last column is the percentage of series on which it beats both naive ones."


def score_tables(
    result: ScoredRecord, names: Sequence[str], labels: Sequence[str]
) -> list[TitledTable]:
    """Return the measures of each series and model, after their means if there are many series."""

    def table(title: str, frame: pl.DataFrame, *captions: str) -> TitledTable:
        if result.unit.is_percentage:
            frame = frame.with_columns(pl.col("mae", "rmse", "bias") * result.unit.scale)
            captions += ("MAE, RMSE and bias are in percentage points.",)
        return _table(title, _named(result, frame, names), " ".join(captions))

    scores, test = result.table().drop("windows"), [_TEST] * ("dm" in result.scores)
    if len(result.ids) == 1:
        return [table("Errors on unseen values", scores.drop("unique_id"), _PERCENTAGES, *test)]
    return [
        table(
            "Means over the series" + ", without their sums" * bool(result.chosen.sums),
            result.overview(),
            _PERCENTAGES,
            _WINS,
        ),
        verdict_table(result, labels),
        table("Errors on unseen values", scores, *test),
    ]


def score_payload(result: ScoredRecord) -> dict[str, Any]:
    overview = {"overview": result.overview()} if len(result.chosen) > 1 else {}
    return {"scores": result.table(), **overview}


def _named(result: ScoredRecord, frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """Call the models as the sentences do. Without a season, the naive forecasts are one."""
    place = np.arange(frame.height) % len(names)
    is_twin = (place == len(names) - 1) & (result.lineup.seasonal.season == 1)
    return frame.with_columns(model=pl.Series(names).gather(place)).filter(~is_twin)


def _table(title: str, frame: pl.DataFrame, caption: str) -> TitledTable:
    header = [_TITLES.get(name, name.replace("coverage-", "in ")) for name in frame.columns]
    digits = max(decimals_for(frame["mae"].to_numpy()) - 1, 2)
    return TitledTable(
        title,
        frame,
        digits,
        caption,
        header,
        pinned=1 + ("unique_id" in frame),
        amounts=("mae", "rmse", "dm-p"),
    )
