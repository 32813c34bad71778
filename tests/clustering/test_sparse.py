import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from penumbral import InputError, cluster, limits, read_sets
from tests.clustering.samples import sparse_votes


@pytest.fixture(scope="module")
def votes():
    return sparse_votes(400, 300, 9_000)


def test_a_long_table_gives_what_its_array_gives(votes):
    sparse, dense = cluster(votes, min_answers=15), cluster(read_sets(votes, min_answers=15))
    assert sparse.skipped == dense.skipped != ()
    assert sparse.sets == dense.sets
    np.testing.assert_allclose(sparse.memberships, dense.memberships)
    np.testing.assert_allclose(sparse.profiles.means, dense.profiles.means)
    assert adjusted_rand_score(np.array(sparse.items, int) % 3, sparse.labels) > 0.9


def test_the_limit_on_cells_does_not_count_blanks(votes, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "CELLS", 50_000)
    result = cluster(votes)
    assert result.n_clusters == 3
    for kind in ("json", "groups", "html"):
        result.save(tmp_path / f"votes.{kind}")
    with pytest.raises(InputError, match="400 × 300 cells"):
        cluster(votes, method="ward")
