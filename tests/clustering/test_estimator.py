import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone, is_clusterer
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

from penumbral import FuzzyGroups, cluster
from tests.clustering.samples import blobs, blocs, vote_frame

OWN_ERRORS = "Bad input raises InputError in Penumbral's words, not with scikit-learn's."
NOT_APPLYING = {
    "check_estimators_unfitted": OWN_ERRORS,
    "check_complex_data": OWN_ERRORS,
    "check_estimators_empty_data_messages": OWN_ERRORS,
}


@pytest.mark.filterwarnings("ignore:Estimator FuzzyGroups does not inherit")
def test_scikit_learns_own_checks():
    model = FuzzyGroups(2, "ward")
    estimator_checks.check_estimator(model, expected_failed_checks=NOT_APPLYING, on_skip=None)
    estimator_checks.check_clustering("FuzzyGroups", FuzzyGroups())
    assert is_clusterer(model)


def test_in_a_pipeline():
    values, truth = blobs([50, 40, 30], 6, 1.5, seed=0)
    pipeline = clone(make_pipeline(StandardScaler(), FuzzyGroups())).fit(values[::2])
    pipeline = pickle.loads(pickle.dumps(pipeline))
    assert adjusted_rand_score(truth[1::2], pipeline.predict(values[1::2])) == 1
    np.testing.assert_allclose(pipeline.predict_proba(values).sum(axis=1), 1)


@pytest.mark.parametrize("kind", ["measurements", "votes"])
def test_a_grid_search_finds_the_planted_count(kind):
    table = blobs([60] * 3, 8, 3, seed=0)[0]
    if kind == "votes":
        table = vote_frame(blocs([60] * 3, 15, seed=0)[0])
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(FuzzyGroups(), {"n_clusters": [1, 2, 3, 7]}, cv=folds).fit(table)
    assert search.best_params_ == {"n_clusters": 3}
    assert search.cv_results_["mean_test_score"][0] == pytest.approx(0)


def test_every_row_of_a_frame_gets_a_label_even_one_without_answers():
    frame = vote_frame(blocs([40, 20], 10, seed=0)[0])
    frame.iloc[50, 1:] = ""
    model = FuzzyGroups(2).fit(frame)
    assert np.delete(model.labels_, 50).tolist() == cluster(frame, n_clusters=2).labels.tolist()
    assert model.predict(frame).tolist() == model.labels_.tolist()
    np.testing.assert_allclose(
        model.predict_proba(frame)[50], np.bincount(np.delete(model.labels_, 50)) / 59
    )


def test_scikit_learn_is_not_needed():
    code = "import sys, penumbral; penumbral.FuzzyGroups(); assert 'sklearn' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
