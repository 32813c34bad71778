"""The rules that are learned from all series of a table."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from penumbral.forecasting.models.auto.forecaster import Auto
from penumbral.forecasting.models.histories import Histories

H = 8


def table(rows):
    count, n = rows.shape
    return Histories.numbered(rows.ravel(), np.arange(count + 1) * n, H)


def growing(count=60, seed=0):
    """The filters damp a trend that here goes on."""
    rng = np.random.default_rng(seed)
    trends = np.exp(rng.uniform(0.02, 0.04, (count, 1)) * np.arange(60 + H))
    return rng.uniform(1, 1000, (count, 1)) * trends * rng.lognormal(0, 0.05, trends.shape)


def forecast(rows, model=None):
    return (model or Auto()).fit(table(rows)).predict(table(rows), intervals=False).mean


@pytest.mark.parametrize("signed", [False, True])
def test_what_all_series_share_is_learned(signed):
    rows = growing() * (-1 if signed else 1)
    errors = [
        abs(forecast(rows[:, :-H], model) / rows[:, -H:] - 1).mean()
        for model in (Auto(), Auto(left_out=("pooled",)))
    ]
    assert errors[0] < 0.85 * errors[1]


def test_random_walks_lose_next_to_nothing():
    tables = 500 + np.random.default_rng(0).normal(size=(5, 40, 60 + H)).cumsum(axis=2)
    errors = [
        np.mean([abs(forecast(rows[:, :-H], model) - rows[:, -H:]) for rows in tables])
        for model in (Auto(), Auto(left_out=("pooled",)))
    ]
    assert errors[0] < 1.01 * errors[1]


def test_growth_that_has_ended_is_not_carried_on():
    rows = growing()
    plateau = rows[:, -1:]
    rows = np.hstack([rows, plateau * np.random.default_rng(1).lognormal(0, 0.05, (len(rows), 20))])
    errors = [
        abs(forecast(rows, model) / plateau - 1).mean() for model in (Auto(), Auto(rules=False))
    ]
    assert errors[0] < 1.03 * errors[1]


def test_neither_the_order_nor_the_units_of_the_series_matter():
    rows, rng = growing(), np.random.default_rng(1)
    order, units = rng.permutation(len(rows)), 10.0 ** rng.integers(-6, 6, (len(rows), 1))
    assert np.array_equal(forecast(rows[order]), forecast(rows)[order])
    assert_allclose(forecast(rows * units), forecast(rows) * units, rtol=1e-4)


def test_nothing_after_a_history_is_read():
    rows = growing()
    changed = np.hstack([rows[:, :-H], rows[:, -H:] * 9])
    first, second = (replace(table(each), stops=table(each).stops - H) for each in (rows, changed))
    made = [Auto().fit(each).predict(each) for each in (first, second)]
    assert np.array_equal(made[0].mean, made[1].mean)
    assert np.array_equal(made[0].spread.scales, made[1].spread.scales)


def test_an_intermittent_series_keeps_its_rate():
    rows = growing()
    rows[:20] = 5.0 * (np.random.default_rng(1).random(rows[:20].shape) < 0.25)
    together, alone = forecast(rows), forecast(rows, Auto(left_out=("pooled",)))
    assert together[:20].mean() == pytest.approx(rows[:20].mean(), rel=0.1)
    assert_allclose(together[:20] / alone[:20], (together / alone)[0, 0])


def test_the_pooled_rule_that_is_told_is_what_the_table_adds():
    rows = growing()
    model, added = (
        Auto().fit(table(rows)),
        forecast(rows) - forecast(rows, Auto(left_out=("pooled",))),
    )
    row = (added.sum(axis=1) / rows[:, -1]).argmax()
    found = model.explain(table(rows)[[row]]).findings
    (rule,) = (rule for rule in found.rules if rule.source == "pooled")
    assert found.pooled_weight > 0.5 and rule.support == 60
    assert rule.moved == pytest.approx(added[row].sum(), rel=0.02)
