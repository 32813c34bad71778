"""A backtest's sentences say what its tables show."""

import re

import numpy as np
import polars as pl
import pytest

import penumbral as pn
from tests.forecasting.samples import daily


def constant(value):
    def model(y, h):
        return [value] * h

    model.__name__ = f"always{value}"
    return model


@pytest.mark.parametrize("seed", range(40))
def test_the_headline_names_the_least_error_in_the_table(seed):
    rng = np.random.default_rng(seed)
    rates = rng.uniform(13, 19, (rng.integers(1, 5), 1))
    rows = rng.poisson(rates, (len(rates), 42))
    frame = pl.concat(daily(row, f"s{at}") for at, row in enumerate(rows))
    models = [constant(value) for value in rng.choice(np.arange(10, 24), 3, replace=False)]
    document = pn.backtest(frame, 7, model=models).document()
    errors = dict(document.tables[0].frame["model", "mae"].rows())
    own = {name: error for name, error in errors.items() if name.startswith("always")}
    least, naive = min(own.values()), min(errors[name] for name in errors.keys() - own.keys())
    headline = document.summary[0]
    winners = {name for name, error in own.items() if error == pytest.approx(least)}
    assert set(re.findall(r"always\d+", headline)) == winners
    assert float(re.search(r"off by ([\d.]+)", headline)[1]) == pytest.approx(least, rel=0.006)
    if abs(least / naive - 1) > 0.005:
        assert ("better" in headline, "worse" in headline) == (least < naive, least > naive)


def test_models_that_tie_are_all_named():
    summary = (
        pn.backtest(daily([10, 12] * 30), 2, model=[constant(10), constant(12)]).document().summary
    )
    assert "always10 and always12 tie for the least error" in summary[0]


def test_forecasting_zero_does_not_win_on_sparse_series():
    rows = np.random.default_rng(0).poisson(0.3, (3, 200))
    frame = pl.concat(daily(row, f"s{at}") for at, row in enumerate(rows))
    document = pn.backtest(frame, 7, model=[constant(0), constant(0.3)]).document()
    assert document.summary[0].startswith("Of the 2 models, always0.3 had the least error")
    assert document.tables[1].frame["measure"].to_list() == ["RMSE"] * 3


def test_each_series_has_its_bias_and_a_verdict():
    frame = pl.concat([daily([10] * 40, "flat"), daily([14, 20] * 20, "uneven")])
    verdicts = pn.backtest(frame, 2, model=constant(15)).document().tables[1].frame
    assert verdicts["bias"].to_list() == [5, -2]
    assert "worse" in verdicts["verdict"][0]
