"""What the page gets back: how its file reads, or a job's result as a file."""

import base64
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from penumbral.clustering import job as cluster_job
from penumbral.clustering.joined import joined_table
from penumbral.clustering.record import Clustering
from penumbral.decision.rank import job as rank_job
from penumbral.decision.rank.directions import suggested_directions
from penumbral.decision.recognise import job as recognise_job
from penumbral.errors import InputError
from penumbral.forecasting import job_input
from penumbral.jobs import run_job
from penumbral.parallel import Progress
from penumbral.render.export import rendered
from penumbral.render.names import shortened
from penumbral.render.roles import role_lines
from penumbral.sets.array import FuzzyArray
from penumbral.tables.read import read_table
from penumbral.tables.series.likeness import looks_like_series
from penumbral.tables.series.options import SeriesReading
from penumbral.tables.table import Table
from penumbral.tables.workbook import sheet_names
from penumbral.web.request import JobRequest
from penumbral.web.words import as_field, linked

Answer = dict[str, Any]
Work = Callable[[JobRequest, Progress], Answer]

_FIRST_ROWS, _LAST_ROWS = 4, 3
_READERS: dict[str, Callable[[Any, Any], Any]] = {
    "cluster": cluster_job.read_table,
    "recognise": recognise_job.read_table,
    "rank": rank_job.read_table,
    "forecast": job_input.read_table,
    "backtest": job_input.read_table,
}


def refusal(error: InputError) -> Answer:
    return {"error": linked(error.message)}


def preview(request: JobRequest, progress: Progress) -> Answer:
    """Return both ends of the file, and how the job reads each column or why it cannot."""
    answer: Answer = {"sheets": {name: sheet_names(file) for name, file in request.files.items()}}
    try:
        # Of several sheets, a job on series reads the first that holds some.
        suits = looks_like_series if issubclass(request.job.record, SeriesReading) else None
        table = read_table(request.data, suits=suits, **request.options(only=("sheet", "encoding")))
        answer |= _both_ends(table) | {"series": looks_like_series(table)}
        answer |= _reading(
            _READERS[request.job.name](request.data, request.job.record(**request.options()))
        )
    except InputError as error:
        return answer | refusal(error)
    return answer


def _both_ends(table: Table) -> Answer:
    first, last = range(len(table))[:_FIRST_ROWS], range(len(table))[_FIRST_ROWS:][-_LAST_ROWS:]
    ends = replace(table, frame=table.frame[[*first, *last]])
    return {
        "height": len(table),
        "rows": table.rows[[*first, *last]].tolist(),
        "gapAt": _FIRST_ROWS if len(table) > len(ends) else None,
        "columns": [
            {
                "name": name,
                "text": table.labels.get(name, name),
                "cells": [shortened(cell or "") for cell in ends.text(name)],
            }
            for name in table.names
        ],
    }


def _reading(read: Any) -> Answer:
    uses = read.origin.columns
    return {
        "uses": [(use.name, use.read_as, use.role, use.because) for use in uses],
        "roles": list(map(linked, role_lines(uses))),
        "notes": list(map(linked, read.origin.notes)),
        "criteria": _criteria(read) if isinstance(read, FuzzyArray) else [],
    }


def _criteria(sets: FuzzyArray) -> list[tuple[str, str | None, float]]:
    """Return each criterion with the direction and the weight that it has unless given others."""
    weights = sets.origin.weights
    return [(name, way, weights.get(name, 1)) for name, way in suggested_directions(sets).items()]


def result_as(kind: str) -> Work:
    """Return the work that runs a job and gives its result as a file of this kind."""

    def work(request: JobRequest, progress: Progress) -> Answer:
        result = run_job(request.job, request.data, request.options(), progress)
        return {"content": base64.b64encode(rendered(result, kind, as_field)).decode()}

    return work


def joined_workbook(request: JobRequest, progress: Progress) -> Answer:
    """Return the whole file with each row's group."""
    result = run_job(request.job, request.data, request.options(), progress)
    if not isinstance(result, Clustering):
        raise InputError("Only groups can be joined to the file. Find groups first.")
    content = joined_table(result, request.data).content("xlsx")
    return {"content": base64.b64encode(content).decode()}
