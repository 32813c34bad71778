"""What each source of rules is worth, what a useless one costs, and how often the ranges hold."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import polars as pl

from benchmarks.common import print_table, real_data
from benchmarks.forecast_data import LEVELS, WINDOWS, Group, collections, electricity, hospitals
from benchmarks.forecast_peers import LOCAL_MODELS, local_model, prophet, workers
from benchmarks.forecast_suite import Task, geometric_mean, tasks
from penumbral.forecasting.models.choice import DEFAULTS

UNASKED = ("trained", "own past", "pooled", "shared", "calendar")
DRAWS = 5  # Of the column of noise and of the event without an effect.
EVENTS_A_YEAR, EVENT_DAYS = 6, 3


def daily_rows(groups: list[Group]) -> Iterator[list[str]]:
    with workers() as pool:
        for group in groups:
            made = [
                group.forecasts(),
                *(local_model(pool, m, group) for m in LOCAL_MODELS.values()),
            ]
            made += [prophet(group)] if "using" in group.options else []
            errors = [group.mae(each) for each in made]
            cells = [f"{error:.2f} ({error / errors[1]:.3f})" for error in errors]
            yield [group.name, *cells, *[""] * ("using" not in group.options)]


def switched_off_row(name: str, error: Callable[..., str]) -> list[str]:
    def without(*left_out: str, **options: object) -> str:
        # No option switches off one of the sources that need no asking.
        with patch.dict(DEFAULTS["auto"], left_out=left_out):
            return error(**options)

    return [
        name,
        without(),
        *map(without, UNASKED),
        without(holidays=None),
        without(using=None),
        without(rules=False, holidays=None, using=None),
    ]


def groups_error(groups: Sequence[Group], **options: object) -> str:
    made = [group.given(**options).forecasts() for group in groups]
    if len(groups[0].tables) > 1:
        return f"{groups[0].mae(made[0]):.2f}"
    scores = np.vstack([g.smape_and_mase(f) for g, f in zip(groups, made, strict=True)])
    return f"{scores[:, 1].mean():.3f}"


def suite_error(suite: list[Task], **options: object) -> str:
    ratios = [task.scores(task.deciles(**options))[0] / task.recorded_loss for task in suite]
    return f"{geometric_mean(ratios):.3f}"


def with_noise(group: Group, rng: np.random.Generator) -> Group:
    noise = rng.normal(size=group.tables[-1].height)
    tables = [table.with_columns(noise=noise[: table.height]) for table in group.tables]
    using = [*filter(None, [group.options.get("using")]), "noise"]
    return replace(group, tables=tables).given(using=using)


def with_idle_event(group: Group, rng: np.random.Generator) -> Group:
    days = group.tables[-1]["ds"].to_numpy()
    starts = rng.choice(days, len(days) * EVENTS_A_YEAR // 365, replace=False)
    events = pl.DataFrame({"event": "idle", "start": starts, "end": starts + EVENT_DAYS - 1})
    return group.given(events=events)


def useless_row(group: Group) -> list[str]:
    rng, plain, cells = np.random.default_rng(0), group.mae(group.forecasts()), []
    for spoil in (with_noise, with_idle_event):
        costs = [group.mae(spoil(group, rng).forecasts()) / plain - 1 for _ in range(DRAWS)]
        cells += [f"{np.mean(costs):+z.2%}", f"{max(costs):+z.2%}"]
    return [group.name, *cells]


def coverage_row(name: str, groups: Sequence[Group]) -> list[str]:
    steps, totals = [], []
    for group in groups:
        each_table = np.split(group.actual, len(group.tables))
        for made, actual in zip(group.predictions(LEVELS), each_table, strict=True):
            total = actual.sum(axis=1)
            steps.append(
                [((made.lower[v] <= actual) & (actual <= made.upper[v])).ravel() for v in LEVELS]
            )
            totals.append(
                [(made.total_lower[v] <= total) & (total <= made.total_upper[v]) for v in LEVELS]
            )
    shares = np.concatenate([np.hstack(part).mean(axis=1) for part in (steps, totals)])
    return [name, *(f"{share:.1%}" for share in shares)]


if __name__ == "__main__":
    folder = real_data()
    daily = [*hospitals(folder), electricity(folder)] if folder else []
    sets = collections(folder) | {group.name: [group] for group in daily}
    print_table(
        f"Daily series: MAE (and MAE ÷ AutoETS's) over the last {WINDOWS} windows",
        ["Series", "Penumbral", *LOCAL_MODELS, "Prophet"],
        daily_rows(daily),
    )
    sources = [*UNASKED, "holidays", "columns"]
    errors = {"The suite": partial(suite_error, list(tasks(folder)))} if folder else {}
    errors |= {name: partial(groups_error, groups) for name, groups in sets.items()}
    print_table(
        "Each source of rules switched off in turn",
        ["Series", "All rules", *(f"No {source}" for source in sources), "No rules"],
        (switched_off_row(*each) for each in errors.items()),
    )
    print_table(
        f"What useless knowledge adds to the MAE, in {DRAWS} draws",
        ["Series", "Noise, mean", "Noise, worst", "Event, mean", "Event, worst"],
        map(useless_row, daily),
    )
    print_table(
        "How often the ranges hold",
        ["Series", "Steps, 80%", "Steps, 95%", "Total, 80%", "Total, 95%"],
        (coverage_row(name, groups) for name, groups in sets.items()),
    )
