"""The default forecast beside its peers on four collections: accuracy, and the time it takes."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

import penumbral as pn
from benchmarks.common import print_table, real_data, timed
from benchmarks.forecast_data import LEVELS, Group, collections
from benchmarks.forecast_peers import LOCAL_MODELS, boosted_trees, local_model, workers

Forecaster = Callable[[Group], np.ndarray]


def one_at_a_time(group: Group) -> np.ndarray:
    seasons = group.options["season_length"]
    return np.array([pn.AutoFTS(seasons).fit(y).predict(group.h).mean for y in group.series])


OURS: dict[str, Forecaster] = {
    "Penumbral, with intervals": lambda group: group.forecasts(LEVELS),
    "Penumbral, `--no-rules`, with intervals": lambda group: group.given(rules=False).forecasts(
        LEVELS
    ),
    "`AutoFTS`, one series at a time on one core": one_at_a_time,
}


def rows(groups: list[Group], models: dict[str, Forecaster]) -> Iterator[list[str]]:
    ours = None
    for name, run in models.items():
        seconds, forecasts = timed(lambda run=run: [run(group) for group in groups])
        ours = ours or seconds
        scores = [group.smape_and_mase(made) for group, made in zip(groups, forecasts, strict=True)]
        scores += [np.vstack(scores)] * (len(groups) > 1)
        cells = ("{:.2f} / {:.3f}".format(*each.mean(axis=0)) for each in scores)
        yield [name, *cells, f"{seconds:.2f}", f"{seconds / ours:.1f}×"]


if __name__ == "__main__":
    found = collections(real_data())
    with workers() as pool:
        models = OURS | {"mlforecast with LightGBM": boosted_trees}
        for run in models.values():  # The first run loads code.
            run(found["M1"][1])
        models |= {name: partial(local_model, pool, each) for name, each in LOCAL_MODELS.items()}
        for name, groups in found.items():
            columns = [f"{group.name.capitalize()} ({len(group.series):,})" for group in groups]
            columns += ["All"] * (len(groups) > 1)
            header = ["Model", *columns, "Seconds", "Time ÷ Penumbral's"]
            print_table(f"{name}: sMAPE / MASE", header, rows(groups, models))
