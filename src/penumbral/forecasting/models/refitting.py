"""Forecasts with intervals from any way of making point forecasts, by trying it on the past."""

from collections.abc import Callable

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.intervals.trials import Trials
from penumbral.forecasting.models.histories import Histories, batches
from penumbral.forecasting.models.interface import LAST_ERRORS, Forecasts
from penumbral.parallel import Progress, run_chunks

# Points and steps in one call: a kernel's share is small, so that Ctrl-C is heard.
_CHUNK_POINTS = 50_000
_BATCH_POINTS = 2_000_000


def predict_by_refitting(
    point_forecasts: Callable[[Histories], Floats],
    histories: Histories,
    *,
    least_values: int,
    most_origins: int,
    progress: Progress | None = None,
) -> Forecasts:
    """Forecast each history, on all cores. ``point_forecasts`` returns a row for each history.

    Intervals come from its errors at up to ``most_origins`` earlier points; 0 gives none.
    """
    made, h = Forecasts.blank(histories, intervals=most_origins > 0), histories.h
    chunks = list(batches(histories.lengths + h, _CHUNK_POINTS))

    def run(chunk: int, _: int) -> None:
        rows = chunks[chunk]
        own = histories[rows]
        made.mean[rows] = mean = point_forecasts(own)
        if not most_origins:
            return
        trials = Trials.among_values(
            own.values, own.starts, own.stops, h, least_values - 1, most_origins
        )
        pasts = own.cut(trials.owners, own.starts[trials.owners] + trials.origins, h)
        past = np.empty((len(pasts), h))
        for part in batches(trials.origins, _BATCH_POINTS):
            past[part] = point_forecasts(pasts[part])
        spread = trials.spread(own.values, own.starts, own.stops, past, mean, signed=own.signed)
        made.spread.put(rows, spread)
        backs = own.lengths[trials.owners] - trials.origins
        late = np.flatnonzero(backs <= LAST_ERRORS)
        errors = own.values[pasts.stops[late]] - past[late, 0]
        made.errors[rows][trials.owners[late], -backs[late]] = errors

    run_chunks(run, len(chunks), 1, progress)
    return made
