import pytest
from numpy.testing import assert_allclose

import penumbral as pn
from tests.paths import PAPER_SERIES


@pytest.mark.parametrize(("order", "rmse"), [(1, 92.55), (2, 71.72)])
def test_the_saved_figure_of_the_steps_is_actual_against_fitted(order, rmse, tmp_path):
    options = {"model": "circular", "order": order, "universe": (3920, 5600), "steps": True}
    result = pn.forecast(PAPER_SERIES, **options)
    points = result.main_figure().data["points"]
    assert len(points) == 43
    assert_allclose(
        ((points["actual"] - points["fitted"]).fill_nan(None) ** 2).mean() ** 0.5, rmse, atol=0.005
    )
    result.save(tmp_path / "figure.svg")
    assert "Fitted" in (tmp_path / "figure.svg").read_text("utf-8")
