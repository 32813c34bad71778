"""What a reader should know before relying on a forecast or a backtest."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from penumbral.errors import Message, counted, listed, option
from penumbral.forecasting.job_input import Chosen, time_at
from penumbral.forecasting.models.choice import as_list
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.runs import Positions

_NAMED_SERIES = 50  # A note names so many series, and counts the rest.


def long_season_notes(given: Model, chosen: Chosen) -> list[Message]:
    """Name each season that was asked for, and that no series is long enough to show."""
    longest = int(chosen.histories.lengths.max(initial=0))
    return [
        Message(
            f"{option('season_length', length)} is not used: it takes {2 * length:,} points to see "
            f"a season twice, and no series has more than {longest:,}."
        )
        for length in as_list(given.options.get("season_length", ()))
        if given.name == "auto" and 2 * length > longest
    ]


def odd_ending_notes(chosen: Chosen, odd_latest: Positions) -> list[Message]:
    """Warn of last values that may be provisional. ``odd_latest`` counts them for each series."""
    odd = np.flatnonzero(odd_latest)
    if not len(odd):
        return []
    table, count = chosen.table, int(odd_latest[odd].max())
    last_usual = chosen.histories.stops[odd] - odd_latest[odd] - 1
    until = time_at(table, last_usual[table.times[last_usual].argmin()])
    if len(chosen) > 1:
        subject = f"The latest values of {listed(chosen.ids.gather(odd), _NAMED_SERIES)} lie"
    elif count > 1:
        subject = f"The last {counted(count, 'value')} lie"
    else:
        subject = "The last value lies"
    return [
        Message(
            f"{subject} far outside what the earlier ones predicted. If the latest figures are "
            f"still being reported, read the data with {option('until', until)} to leave them out."
        )
    ]


def provisional_notes(chosen: Chosen, models: Sequence[Model]) -> list[Message]:
    """Warn of them before they are scored, as a forecast by the default model would."""
    auto = next((model for model in models if model.name == "auto"), None)
    if auto is None or not len(chosen):
        return []
    series, table = chosen.histories, chosen.table
    # The forecast itself is not wanted, so explanatory values may stay as they last were.
    ended = series.cut(np.arange(len(series)), series.stops, table.frequency.default_horizon)
    ahead = replace(ended, future=table.future(ended.h)[chosen.rows])
    return odd_ending_notes(chosen, auto.predict(ahead).odd_latest)
