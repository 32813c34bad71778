"""Turn simulated series into what the rules see, and into what then came."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from penumbral.blas import one_blas_thread
from penumbral.forecasting.models.auto.blend import blend
from penumbral.forecasting.models.auto.own_past.situation import describe
from penumbral.forecasting.models.auto.preparation import RECENT_POINTS, prepare
from penumbral.forecasting.models.auto.rules.trained import blurred
from penumbral.forecasting.models.histories import Histories
from training.simulation import CALENDARS, Calendar, Simulator, with_gaps

STEPS = 6  # Of each series. More would add little, since the errors of one forecast move together.
BATCH_POINTS = 60_000
RULED_SHARE = 0.3  # Of daily series, whose year the calendar's rules would have taken out.
MOST_RATE = 100  # A larger demand, against the usual one, counts as this large.
# The filters' trends were settled on real series, and simulated growth is only a guess. So a change
# to their forecast must pay this much more than it costs, by the steps in a year.
CAUTION = {1: 0.1, 4: 0.05, 12: 0.022, 261: 0.06, 365: 0.02}
USUAL_CAUTION = 0.008


class Examples(NamedTuple):
    """A row for each series, and a column for each of its steps."""

    features: np.ndarray
    scores: np.ndarray
    demands: np.ndarray  # Against the usual rate; NaN unless the series has zeros.
    steps: np.ndarray
    caution: np.ndarray


def batches(count: int) -> Iterator[tuple[Calendar, int]]:
    """Share ``count`` series among the calendars, in batches of about the same work."""
    total = sum(calendar.share for calendar in CALENDARS)
    for calendar in CALENDARS:
        wanted, size = (
            int(count * calendar.share / total),
            max(BATCH_POINTS // calendar.points[1], 20),
        )
        yield from ((calendar, min(size, wanted - done)) for done in range(0, wanted, size))


@one_blas_thread()
def examples_of(calendar: Calendar, count: int, seed: tuple[int, int]) -> Examples:
    rng, h, seasons = np.random.default_rng(seed), calendar.horizon, np.array(calendar.seasons, int)
    lengths = np.exp(rng.uniform(*np.log(calendar.points), count)).astype(int)
    drawn = [Simulator(rng, calendar, n + h).series() for n in lengths]
    pasts = [with_gaps(rng, values[:-h]) for values in drawn]
    histories = Histories.numbered(np.concatenate(pasts), np.r_[0, lengths.cumsum()], h)
    series = prepare(histories, seasons, 365 * (rng.random(count) < RULED_SHARE))
    whole = np.array([not (past > np.floor(past)).any() for past in pasts])
    places = (np.arange(STEPS) + rng.random((count, STEPS))) / STEPS
    steps = 1 + (places**1.5 * h).astype(np.int64)
    situation = describe(series, blend(series, seasons), whole, steps, seasons)

    actual = np.take_along_axis(np.array([values[-h:] for values in drawn]), steps - 1, axis=1)
    seen = np.where(whole[:, np.newaxis], blurred(actual, rng.random(actual.shape)), actual)
    seen = np.where(situation.floored & (actual < 0), 0, seen)
    unit = series.unit[:, np.newaxis]
    scores = situation.scores(seen / unit)
    sparse = situation.floored & (series.last(series.raw, RECENT_POINTS) == 0).any(1, keepdims=True)
    demands = np.clip(actual / unit / (situation.usual_rate + 1e-30), 0, MOST_RATE)
    caution = np.where(sparse, 0, CAUTION.get(calendar.steps_a_year, USUAL_CAUTION))
    parts = scores, np.where(sparse, demands, np.nan), steps, caution
    kept = np.isfinite(scores).sum(axis=1) > STEPS // 3
    singles = (part[kept].astype(np.float32) for part in parts)
    return Examples(situation.features[kept].astype(np.float16), *singles)
