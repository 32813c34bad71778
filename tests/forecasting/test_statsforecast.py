"""The models inside StatsForecast, which holds pandas back: ``make statsforecast-check``."""

import numpy as np
import pandas as pd
import pytest

import penumbral as pn
from tests.forecasting.samples import weekly_arrivals

statsforecast = pytest.importorskip("statsforecast", reason="make statsforecast-check runs these")

SERIES = {"a": weekly_arrivals()[:84], "b": 3 * weekly_arrivals()[7:91]}
FRAME = pd.concat(
    pd.DataFrame({"unique_id": name, "ds": pd.date_range("2024-01-01", periods=84), "y": y * 1.0})
    for name, y in SERIES.items()
)
MODELS = {"AutoFTS": lambda: pn.AutoFTS(7), "circle": lambda: pn.CircularFTS(alias="circle")}


@pytest.fixture
def runner():
    return statsforecast.StatsForecast([make() for make in MODELS.values()], freq="D")


def assert_as_alone(rows, y, level):
    for name, make in MODELS.items():
        alone = make().fit(y).predict(len(rows), level)
        np.testing.assert_allclose(rows[name], alone.mean, rtol=1e-5)
        for each in level or ():
            np.testing.assert_allclose(rows[f"{name}-lo-{each}"], alone.lower[each], rtol=1e-5)
            np.testing.assert_allclose(rows[f"{name}-hi-{each}"], alone.upper[each], rtol=1e-5)


@pytest.mark.parametrize("level", [None, [80, 95]])
def test_forecast_and_predict_give_what_the_model_gives_alone(runner, level):
    at_once = runner.forecast(5, FRAME, level=level, fitted=True)
    for made in (at_once, runner.fit(FRAME).predict(5, level=level)):
        assert made.shape[1] == 2 + len(MODELS) * (1 + 2 * len(level or ()))
        for name, y in SERIES.items():
            assert_as_alone(made[made.unique_id == name], y, level)
    fitted = runner.forecast_fitted_values()["AutoFTS"][:84]
    np.testing.assert_allclose(fitted, pn.AutoFTS(7).fit(SERIES["a"]).fitted_, rtol=1e-5)


def test_cross_validation_fits_each_window_to_its_past(runner):
    made = runner.cross_validation(7, FRAME, n_windows=2, step_size=7, level=[80])
    for length, (_, rows) in zip(
        (70, 77), made[made.unique_id == "b"].groupby("cutoff"), strict=True
    ):
        assert_as_alone(rows, SERIES["b"][:length], [80])
