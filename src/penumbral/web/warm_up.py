"""Compiling the usual jobs' kernels while the user picks a file."""

from penumbral.clustering.job import cluster
from penumbral.examples import FOLDER
from penumbral.forecasting.forecast.job import forecast
from penumbral.render.export import rendered


def warm_up() -> None:
    """Run each job on an example, and drop the result. The forecast compiles longest."""
    rendered(forecast(FOLDER / "arrivals.csv"), "html")
    rendered(cluster(FOLDER / "survey.csv"), "html")
