import numpy as np
import pytest
from scipy.sparse import csr_array

from penumbral.forecasting.intervals.reconciliation import minimum_trace

MEMBERS = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [1, 1, 1, 1]], float)


def shrunk_correlations(errors):
    """Schäfer and Strimmer's estimate, pair by pair, for errors taken to have a mean of 0."""
    count, times = errors.shape
    z = errors / np.sqrt(np.mean(errors**2, axis=1, keepdims=True))
    correlations = z @ z.T / times
    pairs = [(i, j) for i in range(count) for j in range(count) if i != j]
    noise = sum(np.var(z[i] * z[j], ddof=1) / times for i, j in pairs)
    weight = min(noise / sum(correlations[pair] ** 2 for pair in pairs), 1)
    return weight * np.eye(count) + (1 - weight) * correlations


@pytest.mark.parametrize("seed", range(5))
def test_it_is_generalised_least_squares_on_the_summing_matrix(seed):
    rng = np.random.default_rng(seed)
    summing = np.vstack([np.eye(4), MEMBERS])
    errors = summing @ rng.normal(size=(4, 30)) + rng.normal(size=(8, 30))
    forecasts, deviations = rng.uniform(10, 50, (8, 3)), rng.uniform(1, 9, (8, 3))
    found = minimum_trace(forecasts, deviations, errors, csr_array(MEMBERS))
    for step in range(3):
        inverse = np.linalg.inv(np.outer(*[deviations[:, step]] * 2) * shrunk_correlations(errors))
        parts = np.linalg.solve(
            summing.T @ inverse @ summing, summing.T @ inverse @ forecasts[:, step]
        )
        np.testing.assert_allclose(found[:, step], summing @ parts, rtol=1e-6)
