"""The default forecast beside Chronos-2 on twenty real tasks: quantile loss, ranges and time.

Name some tasks to run only those. With ``--chronos``, Chronos-2 is run on every forecast, and not
read from the suite's table; ``--chronos 20`` times it on so many forecasts of each task.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

import penumbral as pn
from benchmarks.common import print_table, real_data

DECILES = np.arange(1, 10) / 10
KEYS = ("unique_id", "ds", "y")
CHRONOS_POINTS = 2048


@dataclass(frozen=True)
class Task:
    """A row of the suite's table, and its series."""

    name: str
    frame: pl.DataFrame
    h: int
    windows: int
    lag: int
    holidays: str | None
    alone: bool
    recorded_loss: float
    """That of Chronos-2."""

    @property
    def using(self) -> list[str]:
        return [column for column in self.frame.columns if column not in KEYS]

    @cached_property
    def cases(self) -> list[list[pl.DataFrame]]:
        """For each window, each series up to the window's end."""
        parts = self.frame.partition_by("unique_id", maintain_order=True)
        return [[part[: len(part) - w * self.h] for part in parts] for w in range(self.windows)]

    @cached_property
    def tables(self) -> list[pl.DataFrame]:
        """What the forecast is given: the steps ahead are there only to bring known columns."""

        def hidden(case: pl.DataFrame) -> pl.DataFrame:
            past = case[: -self.h]
            return (
                pl.concat([past, case[-self.h :].drop("y")], how="diagonal") if self.using else past
            )

        windows = [list(map(hidden, window)) for window in self.cases]
        return [case for each in windows for case in (each if self.alone else [pl.concat(each)])]

    def deciles(self, **options: object) -> np.ndarray:
        """Return the default's deciles: a row for each case, and a column for each step."""
        options = {
            "using": self.using or None,
            "holidays": self.holidays,
            "gaps": "unknown",
        } | options
        made = (pn.forecast(table, self.h, **options).prediction for table in self.tables)
        return np.vstack([np.stack([each.quantile(q) for q in DECILES], axis=-1) for each in made])

    def scores(self, deciles: np.ndarray) -> tuple[float, float]:
        """Return the loss, and the share of values within the 80% range."""
        series = [case["y"].to_numpy() for window in self.cases for case in window]
        pasts, actual = [y[: -self.h] for y in series], np.array([y[-self.h :] for y in series])
        scales = np.array([np.nanmean(abs(y[self.lag :] - y[: -self.lag])) for y in pasts])
        errors = (actual[..., None] - deciles) / np.where(scales > 0, scales, np.nan)[:, None, None]
        inside = (deciles[..., 0] <= actual) & (actual <= deciles[..., -1])
        return np.nanmean(2 * errors * (DECILES - (errors < 0))), inside[~np.isnan(actual)].mean()


def tasks(folder: Path) -> Iterator[Task]:
    for row in pl.read_csv(folder / "suite" / "tasks.csv").iter_rows(named=True):
        frame = pl.read_parquet(folder / "suite" / f"{row['task']}.parquet").sort(KEYS[:2])
        settings = (
            row[key] for key in ("h", "windows", "lag", "holidays", "alone", "chronos2_loss")
        )
        yield Task(row["task"], frame.with_columns(pl.col("y").cast(float)), *settings)


def geometric_mean(ratios: list[float]) -> float:
    return float(np.exp(np.log(ratios).mean()))


def chronos() -> Callable[[Task, pl.DataFrame], np.ndarray]:
    """Return a function that gives Chronos-2's deciles for one case, with the same knowledge."""
    import holidays
    import torch
    from chronos import Chronos2Pipeline

    torch.set_num_threads(1)
    pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")

    def deciles(task: Task, case: pl.DataFrame) -> np.ndarray:
        case, h = case[-CHRONOS_POINTS - task.h :], task.h
        known = {name: case[name].cast(float).to_numpy() for name in task.using}
        if task.holidays:
            days = holidays.country_holidays(task.holidays)
            known["holiday"] = np.array([day in days for day in case["ds"]], float)
        given = {
            "target": case["y"].to_numpy()[:-h].copy(),
            "past_covariates": {name: values[:-h].copy() for name, values in known.items()},
            "future_covariates": {name: values[-h:].copy() for name, values in known.items()},
        }
        return pipeline.predict_quantiles([given], h, DECILES.tolist())[0][0][0].numpy()

    return deciles


def rows(chosen: list[Task], sample: int | None) -> Iterator[list[str]]:
    peer, ratios, held, seconds = None if sample is None else chronos(), [], [], np.zeros(2)
    for task in chosen:
        pn.forecast(task.tables[0][:60].drop(task.using), 1)  # The first run loads code.
        start, deciles = time.process_time(), task.deciles()
        own, theirs, peers_loss = time.process_time() - start, np.nan, task.recorded_loss
        if peer:
            cases = [case for window in task.cases for case in window]
            tried = cases[:: -(-len(cases) // (sample or len(cases)))]
            start, made = time.process_time(), np.array([peer(task, case) for case in tried])
            theirs = (time.process_time() - start) * len(cases) / len(tried)
            peers_loss = task.scores(made)[0] if len(tried) == len(cases) else peers_loss
        loss, inside = task.scores(deciles)
        ratios, held, seconds = (
            [*ratios, loss / peers_loss],
            [*held, inside],
            np.add(seconds, (own, theirs)),
        )
        cells = f"{loss:.4f}", f"{peers_loss:.4f}", f"{ratios[-1]:.3f}", f"{inside:.0%}"
        yield [task.name, *cells, f"{own:.2f}", *[f"{theirs:.1f}"] * bool(peer)]
    cells = f"{geometric_mean(ratios):.3f}", f"{np.mean(held):.0%}", f"{seconds[0]:.2f}"
    yield ["All", "", "", *cells, *[f"{seconds[1]:.1f}"] * bool(peer)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--chronos", type=int, nargs="?", const=0)
    given = parser.parse_args()
    if folder := real_data():
        chosen = [task for task in tasks(folder) if task.name in (given.names or [task.name])]
        header = ["Task", "Loss", "Chronos-2's", "Ratio", "In the 80% range", "Processor seconds"]
        header += ["Chronos-2's"] * (given.chronos is not None)
        print_table("The suite", header, rows(chosen, given.chronos))
