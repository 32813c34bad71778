"""Short, sparse and cyclic series, each over many draws."""

import numpy as np
import pytest

import penumbral as pn

DRAWS = 40


def draws():
    return map(np.random.default_rng, range(DRAWS))


def test_last_christmas_comes_again_after_one_year():
    made = []
    for rng in draws():
        y = rng.normal(1000, 12, 91).round()
        y[[43, 45, 46, 47]] += [430, 200, 300, 740]
        made.append((pn.AutoFTS(52).fit(y).predict(13), y[47]))
    assert all(each.mean[8] > 1300 and each.upper[95][8] >= last for each, last in made)
    assert all(abs(each.mean[[0, 1, 2, 10, 11]] - 1000).max() < 50 for each, _ in made)


def test_a_spare_part_does_not_chase_its_last_big_order():
    histories = (np.r_[5 * (rng.random(38) < 0.25), 15] for rng in draws())
    shares = np.array(
        [pn.AutoFTS(12).fit(y).predict(12).total / (12 * y.mean()) for y in histories]
    )
    assert shares.min() > 0.6 and np.median(shares) < 1.5 and shares.max() < 3


def test_one_large_sale_does_not_become_the_rate():
    histories = (np.r_[2 * rng.poisson(0.5, 89), 60] for rng in draws())
    assert max(pn.AutoFTS(7).fit(y).predict(14).mean.max() for y in histories) < 4


def test_last_years_one_large_order_is_not_replayed():
    for rng in draws():
        y = rng.poisson(0.5, 30)
        y[20] = 40
        assert pn.AutoFTS(12).fit(y).predict(12).mean[2] < 8


@pytest.mark.parametrize("period", [4.3, 9.6, 23])
def test_a_cycle_that_no_calendar_names_is_followed(period):
    errors = []
    for rng in draws():
        truth = 100 + 40 * np.sin(2 * np.pi * (np.arange(130) / period + rng.random()))
        errors.append(
            pn.AutoFTS().fit(truth[:120] + rng.normal(0, 6, 120)).predict(10).mean - truth[120:]
        )
    assert np.abs(errors).mean() < 7  # The mean of the past would be off by 25.


@pytest.mark.parametrize(("rate", "size"), [(0.05, 1), (0.2, 1), (0.2, 5), (0.7, 1), (3, 1)])
def test_chances_and_stock_levels_of_sparse_counts_hold(rate, size):
    rows = size * np.random.default_rng(1).poisson(rate, (150, 134))
    made = [pn.AutoFTS(7).fit(row[:120]).predict(14) for row in rows]
    came, stock = rows[:, 120:], np.array([each.total_quantile(0.9) for each in made])
    for bar in (0, size):
        chance = np.mean([each.chance_above(bar) for each in made])
        assert chance == pytest.approx((came > bar).mean(), abs=0.04)
    assert np.mean([each.mean for each in made]) == pytest.approx(size * rate, rel=0.2)
    assert (stock == stock.round()).all()
    assert (came.sum(axis=1) <= stock).mean() > 0.85 and (came.sum(axis=1) < stock).mean() < 0.98
