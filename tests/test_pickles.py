import pickle

import pandas as pd
import pytest

import penumbral as pn
from penumbral.examples import FOLDER


@pytest.fixture(scope="module")
def survey():
    frame = pd.read_csv(FOLDER / "survey.csv")
    return frame.assign(
        email=[f"person{row}@example.org" for row in range(len(frame))],
        comments=[f"My doctor says that I should rest for {row} days" for row in range(len(frame))],
    )


@pytest.mark.parametrize("job", [pn.cluster, pn.rank, lambda frame: pn.recognise(frame, frame[:3])])
def test_a_pickled_result_is_whole_and_has_no_unused_column(survey, job):
    result = job(survey)
    summary, stored = result.document().summary, pickle.dumps(result)
    assert b"example.org" not in stored
    assert b"My doctor" not in stored
    again = pickle.loads(stored)
    assert again.document().summary == summary
    assert again.to_frame().equals(result.to_frame())
