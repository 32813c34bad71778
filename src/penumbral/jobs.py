"""The table of jobs that the command and the page both serve."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import penumbral
from penumbral.clustering.options import CLUSTER
from penumbral.decision.rank.options import RANK
from penumbral.decision.recognise.options import RECOGNISE
from penumbral.forecasting.backtest.options import BACKTEST
from penumbral.forecasting.forecast.options import FORECAST
from penumbral.options.option import Job
from penumbral.parallel import Progress

if TYPE_CHECKING:
    from penumbral.render.result import Result
    from penumbral.tables.source import Source

JOBS = {job.name: job for job in (CLUSTER, RECOGNISE, RANK, FORECAST, BACKTEST)}


def run_job(
    job: Job, source: "Source", given: Mapping[str, Any], progress: Progress | None
) -> "Result":
    """Call the library's function of the job's name, which is imported only now."""
    reporting = {"progress": progress} if hasattr(job.record, "progress") else {}
    return getattr(penumbral, job.name)(source, **given, **reporting)
