"""The examples that the shipped rules learn from. Training itself needs PyTorch."""

import numpy as np
import pytest

from training.examples import examples_of
from training.simulation import CALENDARS


@pytest.mark.parametrize("calendar", CALENDARS, ids=lambda each: str(each[:3]))
def test_examples_are_finite_and_follow_their_seed(calendar):
    first, again, other = (examples_of(calendar, 8, (seed, 0)) for seed in (1, 1, 2))
    assert len(first.features) and np.isfinite(first.features).all()
    assert np.array_equal(first.features, again.features)
    assert not np.array_equal(first.features, other.features)
