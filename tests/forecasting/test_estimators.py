"""The models as classes, inside scikit-learn and under pickle."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.utils import estimator_checks

import penumbral as pn
from tests.forecasting.samples import weekly_arrivals

MODELS = [pn.AutoFTS(7), pn.CircularFTS(1, 9, memory=50, alias="circle")]


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_clone_has_the_parameters_and_none_of_the_fit(model):
    fitted = clone(model).fit(weekly_arrivals())
    copy = clone(fitted)
    assert copy.get_params() == model.get_params()
    with pytest.raises(pn.InputError, match="fit"):
        copy.predict(3)


def test_a_parameter_that_is_set_reaches_the_next_fit():
    y = weekly_arrivals()
    changed = pn.CircularFTS(order=1).set_params(order=3).fit(y)
    np.testing.assert_array_equal(changed.fitted_, pn.CircularFTS(order=3).fit(y).fitted_)


@pytest.mark.filterwarnings("ignore:.*set_params")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
    ],
)
@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_the_checks_of_scikit_learn_that_need_no_matrix(model, check):
    check(type(model).__name__, model)


@pytest.mark.parametrize("model", MODELS, ids=repr)
def test_a_fit_and_its_prediction_pickle(model):
    fitted = clone(model).fit(weekly_arrivals())
    ahead = pickle.loads(pickle.dumps(fitted.predict(3)))
    again = pickle.loads(pickle.dumps(fitted)).predict(3)
    np.testing.assert_array_equal(ahead.upper[80], again.upper[80])
