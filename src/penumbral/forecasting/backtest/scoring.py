"""Score several models on the same windows."""

from collections.abc import Mapping

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.backtest.lineup import Lineup
from penumbral.forecasting.metrics import (
    Chances,
    Stated,
    are_sparse,
    diebold_mariano,
    mean_errors,
    root_mean_errors,
    window_scores,
)
from penumbral.forecasting.models.naive import naive_scales
from penumbral.forecasting.models.progress import within
from penumbral.forecasting.runs import batches
from penumbral.forecasting.windows import Windows
from penumbral.parallel import Progress

_BATCH_STEPS = 500_000
"""Forecast steps of one model that are held at a time."""


def score_models(
    lineup: Lineup,
    windows: Windows,
    levels: tuple[float, ...],
    quantiles: tuple[float, ...],
    capacities: Floats | None = None,
    progress: Progress | None = None,
) -> dict[str, Floats]:
    """Return each measure as an array of series × models.

    "dm" and "dm-p" test each model against the series' better naive forecast.
    """
    parts = [
        _score_batch(
            lineup,
            windows[rows],
            levels,
            quantiles,
            None if capacities is None else capacities[rows],
            within(progress, rows.start, rows.stop, len(windows.counts)),
        )
        for rows in batches(windows.counts * windows.h, _BATCH_STEPS)
    ] or [_score_batch(lineup, windows, levels, quantiles, capacities, None)]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _score_batch(
    lineup: Lineup,
    windows: Windows,
    levels: tuple[float, ...],
    quantiles: tuple[float, ...],
    capacities: Floats | None,
    progress: Progress | None,
) -> Mapping[str, Floats]:
    pasts, actual, firsts = windows.pasts, windows.actual, windows.firsts
    scales = naive_scales(pasts.values, pasts.starts, pasts.stops, lineup.seasonal.season)
    above = None if capacities is None else np.repeat(capacities, windows.counts)
    models, errors = lineup.models, []
    sparse = are_sparse(actual, firsts)

    def stated(place: int) -> Stated:
        model, share = models[place], within(progress, place, place + 1, len(models))
        made = windows.forecast(
            model, levels, spread=above is not None or bool(quantiles), progress=share
        )
        by_window = actual, made.mean, np.arange(len(actual))
        errors.append(
            np.where(
                sparse.repeat(windows.counts), root_mean_errors(*by_window), mean_errors(*by_window)
            )
        )
        if not model.has_ranges:
            return Stated(made.mean)
        chances = None if above is None else Chances(above[:, None], made.chance_above(above))
        return Stated(
            made.mean, made.lower, made.upper, chances, {q: made.quantile(q) for q in quantiles}
        )

    scores = window_scores(actual, map(stated, range(len(models))), scales, firsts)
    naive, seasonal = map(models.index, lineup.pair)
    judged = np.where(sparse[:, np.newaxis], scores["rmse"], scores["mae"])
    seasonal_is_better = judged[:, seasonal] < judged[:, naive]
    to_beat = np.where(seasonal_is_better.repeat(windows.counts), errors[seasonal], errors[naive])
    tests = np.array([diebold_mariano(error - to_beat, firsts) for error in errors])
    return scores | {"dm": tests[:, 0].T, "dm-p": tests[:, 1].T}
