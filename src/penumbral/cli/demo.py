"""The demo: both papers, then each job, computed from the files inside the package."""

import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from penumbral.clustering.job import cluster
from penumbral.clustering.views.families import families_tables
from penumbral.decision.rank.job import rank
from penumbral.decision.recognise.job import recognise
from penumbral.errors import InputError
from penumbral.examples import EXAMPLES, FOLDER
from penumbral.forecasting.forecast.job import forecast
from penumbral.render.document import TitledTable
from penumbral.render.record import repeat_command
from penumbral.render.result import Result
from penumbral.render.terminal import paragraph, table_text

_LAPTOPS, _SERIES = FOLDER / "laptops.csv", FOLDER / "series.csv"
_LAPTOP_WEIGHTS = [0.3, 0.1, 0.3, 0.2, 0.1]
_COMPARED_FAMILIES = ("complex-picture", "complex-intuitionistic", "picture", "intuitionistic")
_SENTENCES, _ROWS = 3, 12
"""How much of each job's answer is shown."""
_PRINTED_ERRORS = {1: (98.03, 1.61), 2: (84.61, 1.34), 3: (None, None)}


def demo_blocks() -> Iterator[str]:
    """Yield the demo's text, each part as soon as it is computed."""
    for part in (_clustering_paper, _forecasting_paper, _other_jobs):
        yield from (block + "\n" for block in part())
    yield paragraph(
        "`penumbral demo --copy examples` gives you these files. Each command says more than is "
        "shown here: add --steps for every intermediate table, or --out report.html for charts."
    )


def copy_examples(folder: str) -> Iterator[str]:
    """Copy the example files into ``folder``, never over a file; yield a line for each."""
    targets = {name: Path(folder, name).expanduser() for name in EXAMPLES}
    for name, target in targets.items():
        if target.exists() and target.read_bytes() != (FOLDER / name).read_bytes():
            raise InputError(
                f"{str(target)!r} exists and is not the example. Choose another folder."
            )
    Path(folder).expanduser().mkdir(parents=True, exist_ok=True)
    for name, target in targets.items():
        if not target.exists():
            shutil.copyfile(FOLDER / name, target)
        yield f"{target}: {EXAMPLES[name]}"


def _heading(title: str, result: Result) -> str:
    command = repeat_command(result).replace(str(FOLDER), "examples")
    return f"{title}\n{'=' * len(title)}\n$ {command}"


def _clustering_paper() -> Iterator[str]:
    result = cluster(
        _LAPTOPS, method="closure", weights=_LAPTOP_WEIGHTS, as_family=_COMPARED_FAMILIES
    )
    yield _heading("Paper 1: clustering of complex picture fuzzy sets", result)
    _, coefficients, partitions = families_tables(result)
    between = partitions.frame.filter(pl.col("groups").is_between(2, len(result.items) - 1))
    yield table_text(coefficients)
    yield table_text(replace(partitions, frame=between))


def _forecasting_paper() -> Iterator[str]:
    results = {
        order: forecast(
            _SERIES, model="circular", order=order, partitions=14, universe=(3920, 5600)
        )
        for order in _PRINTED_ERRORS
    }
    yield _heading("Paper 2: circular Pythagorean fuzzy time series", results[2])
    fit = results[2].series().rule_fit
    assert fit is not None
    yield paragraph("States: " + " ".join(map(str, fit.states + 1)))
    rows = [
        (order, errors.rmse, errors.afe, *_PRINTED_ERRORS[order])
        for order, result in results.items()
        for errors in [result.series().in_sample]
    ]
    header = ["order", "RMSE", "AFE", "printed RMSE", "printed AFE"]
    caption = (
        "In sample, the rules have seen the values that they forecast: on unseen values they do "
        "no better than repeating the last one. The print differs by slips in its tables, which "
        "docs/method-circular.md lists."
    )
    yield table_text(
        TitledTable("In-sample errors", pl.DataFrame(rows, header, orient="row"), 2, caption)
    )


def _other_jobs() -> Iterator[str]:
    yield from _in_short("Ranking", rank(_LAPTOPS, weights=_LAPTOP_WEIGHTS))
    yield from _in_short("Recognition", recognise(_LAPTOPS, FOLDER / "profiles.csv"))
    yield from _in_short("Groups in made-up votes", cluster(FOLDER / "votes.csv", compare="party"))
    yield from _in_short("A forecast of made-up arrivals", forecast(FOLDER / "arrivals.csv", h=7))


def _in_short(title: str, result: Result) -> Iterator[str]:
    document = result.document()
    yield _heading(title, result)
    yield "\n".join(map(paragraph, document.summary[:_SENTENCES]))
    yield table_text(document.tables[0], _ROWS)
