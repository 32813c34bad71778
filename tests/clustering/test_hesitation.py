import numpy as np
import pytest

from penumbral import FuzzyArray, InputError, cluster, recognise
from tests.naive import groups as naive


@pytest.fixture(scope="module")
def thirds():
    """Items × criteria × (μ, ν, π), of which half the items hesitate more."""
    random = np.random.default_rng(0)
    return np.array([random.dirichlet([9, 6, 2 + 14 * (item % 2)], 4) for item in range(40)])


@pytest.fixture(scope="module")
def sets(thirds):
    return FuzzyArray.from_degrees(thirds[..., :2])


def cosines(thirds):
    points = thirds.reshape(len(thirds), -1)
    points = points / np.linalg.norm(points, axis=1, keepdims=True)
    return points @ points.T


def test_the_closure_and_recognition_count_it_as_a_coordinate(sets, thirds):
    steps = cluster(sets, method="closure", hesitation=True, steps=True).steps
    np.testing.assert_allclose(steps.correlation, cosines(thirds))
    np.testing.assert_allclose(steps.energy, np.square(thirds).sum(axis=(1, 2)))
    matched = recognise(sets[2:], sets[:2], hesitation=True, steps=True)
    np.testing.assert_allclose(matched.coefficients, cosines(thirds)[2:, :2])
    energies = matched.payload()["steps"]["sample_energy"]
    np.testing.assert_allclose(energies, np.square(thirds[2:]).sum(axis=(1, 2)))


def test_c_means_counts_it_and_saved_groups_keep_it(sets, thirds, tmp_path):
    result = cluster(sets, method="c-means", n_clusters=2, hesitation=True)
    again = naive.fuzzy_memberships(thirds, result.memberships, np.ones(4), 2)
    np.testing.assert_allclose(result.memberships, again, atol=1e-4)
    assert result.explained > 0.3
    result.save(tmp_path / "saved.groups")
    placed = recognise(sets, tmp_path / "saved.groups")
    np.testing.assert_allclose(placed.memberships, result.memberships)


def test_groups_that_were_found_without_it_refuse_it(sets):
    with pytest.raises(InputError, match="does not go with groups"):
        recognise(sets, cluster(sets, n_clusters=2), hesitation=True)
