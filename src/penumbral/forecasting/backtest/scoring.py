"""Score several models on the same windows."""

from collections.abc import Mapping

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.backtest.lineup import Lineup
from penumbral.forecasting.metrics import (
    Chances,
    Stated,
    diebold_mariano,
    mean_errors,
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
            None if capacities is None else capacities[rows],
            within(progress, rows.start, rows.stop, len(windows.counts)),
        )
        for rows in batches(windows.counts * windows.h, _BATCH_STEPS)
    ] or [_score_batch(lineup, windows, levels, capacities, None)]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _score_batch(
    lineup: Lineup,
    windows: Windows,
    levels: tuple[float, ...],
    capacities: Floats | None,
    progress: Progress | None,
) -> Mapping[str, Floats]:
    pasts, actual, firsts = windows.pasts, windows.actual, windows.firsts
    scales = naive_scales(pasts.values, pasts.starts, pasts.stops, lineup.seasonal.season)
    above = None if capacities is None else np.repeat(capacities, windows.counts)
    models, errors = lineup.models, []

    def stated(place: int) -> Stated:
        model, share = models[place], within(progress, place, place + 1, len(models))
        made = windows.forecast(model, levels, chances=above is not None, progress=share)
        errors.append(mean_errors(actual, made.mean, np.arange(len(actual))))
        if above is None or not model.has_ranges:
            return Stated(made.mean, made.lower, made.upper)
        chances = Chances(above[:, np.newaxis], made.chance_above(above))
        return Stated(made.mean, made.lower, made.upper, chances)

    scores = window_scores(actual, map(stated, range(len(models))), scales, firsts)
    naive, seasonal = map(models.index, lineup.pair)
    seasonal_is_better = scores["mae"][:, seasonal] < scores["mae"][:, naive]
    to_beat = np.where(seasonal_is_better.repeat(windows.counts), errors[seasonal], errors[naive])
    tests = np.array([diebold_mariano(error - to_beat, firsts) for error in errors])
    return scores | {"dm": tests[:, 0].T, "dm-p": tests[:, 1].T}
