"""The kernels of the rule models and the naive pair, beside their plain twins."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from penumbral.forecasting.models.choice import MODELS, model_named
from penumbral.forecasting.models.histories import Histories
from penumbral.forecasting.models.published.model import Published, RuleFit
from penumbral.forecasting.models.published.partitions import PARTITIONERS
from tests.naive import rule_models as naive

PUBLISHED = [name for name in MODELS if isinstance(model_named(name, {}), Published)]


def ahead(model, y, h):
    return model.predict(Histories.of_one(y, h), intervals=False).mean[0]


def walk(seed, length=80):
    """A series in [0, 100] with gaps. Every other one is in whole tens, which lie on the knots."""
    rng = np.random.default_rng(seed)
    y = 100 - np.abs(100 - np.abs(50 + rng.normal(0, 12, length).cumsum()) % 200)
    y[rng.integers(1, length - 1, 4)] = np.nan
    return y.round(-1) if seed % 2 else y


def assert_equal_to_twin(y, name, options):
    model = model_named(name, options)
    states, fitted, forecasts = naive.run(y.tolist(), 9, model=name, **options)
    fit = RuleFit(model, y)
    assert [state + 1 or None for state in fit.states] == states
    np.testing.assert_allclose(fit.fitted, fitted, rtol=1e-12)
    np.testing.assert_allclose(ahead(model, y, 9), forecasts, rtol=1e-12)


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("seed", range(12))
def test_each_model_equals_its_definition(name, seed):
    options = {
        "order": 1 if name == "song-chissom" else 1 + seed % 3,
        "partitions": (5, 10, 13, 20)[seed % 4],
        "universe": (0, 100),
        "memory": (None, 25, None, 1000, 6)[seed % 5],
    }
    assert_equal_to_twin(walk(seed), name, options)


@pytest.mark.parametrize("p", [0, 0.2, 0.9, 1])
@pytest.mark.parametrize("seed", [0, 2, 4])
def test_the_radius_moves_states_as_the_score_says(p, seed):
    y, options = (
        walk(seed, 200),
        {"order": 2, "partitions": 8, "universe": (0, 100), "epsilon": 0.05},
    )
    assert_equal_to_twin(y, "circular", options | {"p": p})
    moved, usual = (RuleFit(model_named("circular", options | {"p": q}), y) for q in (p, 0.5))
    assert (moved.states != usual.states).any()


@pytest.mark.parametrize(("order", "partitions"), [(12, 1000), (12, 2), (3, 30)])
def test_many_groups_stay_apart(order, partitions):
    y = np.tile(np.random.default_rng(0).uniform(0, 100, 1500), 2)
    assert_equal_to_twin(y, "yu", {"order": order, "partitions": partitions, "universe": (0, 100)})


def test_chen_on_the_enrollments_of_alabama(real_data):
    y = np.loadtxt(real_data / "alabama_enrollments.csv", delimiter=",", skiprows=1)[:, 1].copy()
    fit = RuleFit(model_named("chen", {"partitions": 7, "universe": (13000, 20000)}), y)
    assert round(fit.errors.rmse, 2) == 638.37


def test_gaps_at_the_end_are_forecast_like_later_steps():
    model, y = model_named("circular", {}), np.tile([1.0, 5, 9, 5, 3], 6)
    assert ahead(model, np.append(y, [np.nan] * 2), 4).tolist() == ahead(model, y, 6)[2:].tolist()


def test_counts_get_no_negative_forecast_from_a_wide_universe():
    model = model_named("chen", {"universe": (-30, 10), "partitions": 2})
    assert ahead(model, np.array([-1.0, 1, 1]), 1) == 0
    wider = model_named("chen", {"universe": (-50, 10), "partitions": 2})
    assert (ahead(wider, np.array([-1.0, 1, 1]), 1), ahead(wider, np.ones(3), 1)) == (-5, 0)


@pytest.mark.parametrize("season", [1, 4, 7, 100])
@pytest.mark.parametrize("seed", range(4))
def test_seasonal_naive_equals_its_definition(season, seed):
    y = walk(seed, 20)[:-1]
    model = model_named("seasonal-naive", {"season_length": season})
    assert ahead(model, y, 17).tolist() == naive.seasonal_naive(y.tolist(), 17, season)


def fit_with(name, partitioner, y, sets=6):
    return RuleFit(model_named(name, {"partitioner": partitioner, "partitions": sets}), y)


def test_quantile_sets_lie_on_numpys_quantiles():
    y = walk(0)
    edges, peaks = fit_with("chen", "quantile", y).knots, fit_with("circular", "quantile", y).peaks
    np.testing.assert_allclose(edges, np.nanquantile(y, np.linspace(0, 1, 7)))
    np.testing.assert_allclose(peaks, np.nanquantile(y, np.linspace(0, 1, 6)))


@pytest.mark.parametrize("seed", range(4))
def test_c_means_sets_lie_on_the_means_of_scikit_learn(seed):
    y = np.random.default_rng(seed).lognormal(size=300)
    start = np.quantile(y, (np.arange(6) + 0.5) / 6)[:, None]
    means = KMeans(6, init=start, n_init=1, tol=0).fit(y[:, None]).cluster_centers_.ravel()
    np.testing.assert_allclose(fit_with("circular", "c-means", y).peaks, means)
    edges = [y.min(), *(means[1:] + means[:-1]) / 2, y.max()]
    np.testing.assert_allclose(fit_with("chen", "c-means", y).knots, edges)


@pytest.mark.parametrize("partitioner", PARTITIONERS)
@pytest.mark.parametrize("name", ["circular", "chen"])
@pytest.mark.parametrize("y", [[0, 0, 0, 0, 0, 1, 0, 0], [3, 3, 3], [0.1, 0.3 - 0.2, 0.1, 0.1]])
def test_few_distinct_values_give_rising_knots_and_forecasts_in_range(partitioner, name, y):
    fit = fit_with(name, partitioner, np.array(y, float))
    assert (np.diff(fit.knots) > 0).all()
    forecasts = ahead(fit.model, fit.values, 3)
    assert (min(y) - 1e-12 <= forecasts).all() and (forecasts <= max(y) + 1e-12).all()


def test_fuzzy_c_means_sets_lie_on_the_centres_of_the_plain_twin():
    y = np.random.default_rng(0).lognormal(size=40)
    centres = naive.fuzzy_c_means(y.tolist(), np.quantile(y, [1 / 6, 3 / 6, 5 / 6]).tolist())
    np.testing.assert_allclose(fit_with("circular", "fuzzy-c-means", y, 3).peaks, centres, 1e-6)


@pytest.mark.parametrize("unit", [1e-3, 1, 100])
@pytest.mark.parametrize(("partitioner", "length"), [("huarng", 10), ("huarng-distribution", 20)])
def test_huarngs_lengths_by_hand(partitioner, length, unit):
    # The changes are 20, 30, 40, 20, 50: half their mean is 16, and three of five exceed 20.
    y = np.array([30.0, 50, 80, 120, 100, 50]) * unit
    knots = fit_with("chen", partitioner, y).knots
    np.testing.assert_allclose(knots / unit, np.arange(30, 120 + length, length))


def test_huarngs_intervals_keep_to_the_limit_on_sets():
    knots = fit_with("chen", "huarng", np.arange(50_000.0)).knots
    assert len(knots) <= 1_001
    assert knots[-1] >= 49_999


def test_ones_own_edges_are_the_intervals():
    model = model_named("chen", {"edges": [0, 10, 30, 100]})
    fit = RuleFit(model, np.array([5.0, 12, 80, 5, 29]))
    assert (fit.states.tolist(), fit.fitted[1:].tolist()) == ([0, 1, 2, 0, 1], [20, 65, 5, 20])
    assert model.outside(np.array([100, 101])).tolist() == [False, True]
