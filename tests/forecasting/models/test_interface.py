"""What holds for every model behind the common interface."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from penumbral import AutoFTS, CircularFTS, InputError
from penumbral.forecasting.models.choice import MODELS, model_named
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.interface import Explanation, Forecasts, Model
from penumbral.forecasting.windows import TableFits, Windows

WALKS = 100 + np.random.default_rng(0).normal(size=(3, 60)).cumsum(axis=1)


def table(rows, h=4):
    return Histories.numbered(np.concatenate(rows), np.cumsum([0, *map(len, rows)]), h)


@pytest.mark.parametrize("name", MODELS)
def test_one_series_is_a_row_of_many(name):
    model = model_named(name, {"season_length": 4})
    together = model.predict(table(WALKS))
    for row, values in enumerate(WALKS):
        alone = model.predict(Histories.of_one(values, 4))
        assert np.array_equal(together.mean[row], alone.mean[0])
        assert all(map(np.array_equal, together.spread.take([row]), alone.spread))
        assert model.explain(table(WALKS)[row : row + 1]).fitted.shape == values.shape


def test_an_unknown_model_is_refused():
    with pytest.raises(InputError, match="arima"):
        model_named("arima", {})


@pytest.mark.parametrize("model", [AutoFTS(), CircularFTS()])
def test_a_masked_value_is_a_gap(model):
    gap = np.arange(60) == 58
    masked = np.ma.array(np.where(gap, -999, WALKS[0]), mask=gap)
    expected = model.fit(np.where(gap, np.nan, WALKS[0])).predict(3).mean
    assert np.array_equal(model.fit(masked).predict(3).mean, expected)


def test_fed_values_move_the_state_and_teach_no_rule():
    # In the first five points, 25 is always followed by 5. The fed points break that rule.
    history = Histories.of_one(np.array([5.0, 25, 5, 25, 5, 25, 15, 25]), 1)
    chen = model_named("chen", {"partitions": 3, "universe": (0, 30)})
    assert chen.predict(history).mean.item() == 10
    assert chen.predict(replace(history, fed=np.array([3]))).mean.item() == 5


@dataclass(frozen=True)
class LatestTimeSeen(Model):
    """Forecasts the latest time in the table that it was fitted to."""

    latest: float = np.nan
    name: str = "spy"
    learns_across_series = True

    def fit(self, table, progress=None):
        return replace(self, latest=table.packed().times.max())

    def predict(self, histories, *, intervals=True, progress=None):
        made = Forecasts.blank(histories, intervals=intervals)
        made.mean[:] = self.latest
        return made

    def explain(self, history):
        return Explanation(history.values)


def test_a_backtest_shows_a_shared_fit_nothing_from_the_origin_on_in_any_series():
    series = table([WALKS[0], WALKS[1, :45], WALKS[2, :31]])
    windows = Windows.last(series, np.array([7, 5, 3]), 4)
    windows = replace(
        windows, shared=TableFits.before(windows.fitted_at, [LatestTimeSeen()], series, 4)
    )
    seen, origins = windows.forecast(LatestTimeSeen()).mean[:, 0], windows.pasts.future[:, 0]
    assert (seen < origins).all() and (seen == origins - 1).any()
