"""A planner's table on one core: 300 daily series of three years, with holidays, beside AutoETS."""

import io
import os
import tempfile
import time
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import holidays
import numpy as np
import polars as pl
from statsforecast.models import AutoETS
from threadpoolctl import threadpool_limits

import penumbral as pn
from benchmarks.common import print_table
from penumbral.cli.main import penumbral

SERIES, DAYS, H = 300, 1095, 28
PEERS_SERIES = 20  # AutoETS fits each series alone, so a sample gives its time.
WEEK = np.array([0.8, 0.7, 1, 1.1, 1.1, 1, 1.2])


def sales() -> tuple[np.ndarray, np.ndarray]:
    """Return dates and counts. Each series has its own size, year, holidays and wandering level."""
    rng, steps = np.random.default_rng(0), np.arange(DAYS + H)
    dates, each = np.datetime64("2021-12-12") + steps, (SERIES, 1)
    is_holiday = np.isin(dates, np.array(list(holidays.US(years=range(2021, 2026))), "M8[D]"))
    year = rng.uniform(0, 0.3, each) * np.sin(2 * np.pi * steps / 365.25 + rng.normal(0, 0.7, each))
    level = np.exp(rng.normal(3.5, 1, each) + rng.normal(0, 0.005, (SERIES, len(steps))).cumsum(1))
    rates = level * WEEK[steps % 7] * (1 + year) * (1 - is_holiday * rng.uniform(0, 0.6, each))
    return dates, rng.poisson(rates).astype(float)


def processor_seconds(call: Callable[[], object]) -> float:
    """Return the time of a second call, once the first has loaded the code."""
    call()
    start = time.process_time()
    call()
    return time.process_time() - start


def rows(path: Path) -> list[list[str]]:
    dates, values = sales()
    past, came = values[:, :DAYS], values[:PEERS_SERIES, DAYS:]
    names = np.repeat([f"item {number:03}" for number in range(SERIES)], DAYS)
    pl.DataFrame(
        {"unique_id": names, "ds": np.tile(dates[:DAYS], SERIES), "y": past.ravel()}
    ).write_csv(path)
    made = {}

    def library() -> None:
        result = pn.forecast(path, H, holidays="US")
        result.to_frame()
        made["own"] = result.prediction.mean[:PEERS_SERIES]

    def command() -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            penumbral(
                ["forecast", str(path), "--horizon", str(H), "--holidays", "US"],
                standalone_mode=False,
            )

    own, typed = processor_seconds(library), processor_seconds(command)
    AutoETS(season_length=7).forecast(past[0, :50], H)
    start = time.process_time()
    made["peer"] = [
        AutoETS(season_length=7).forecast(y, H, level=[80, 95])["mean"] for y in past[:PEERS_SERIES]
    ]
    theirs = (time.process_time() - start) * SERIES / PEERS_SERIES
    errors = {name: f"{np.abs(came - each).mean():.2f}" for name, each in made.items()}
    return [
        ["Library", f"{own:.2f}", f"{theirs / own:.0f}", errors["own"]],
        ["Command, start-up aside", f"{typed:.2f}", f"{theirs / typed:.0f}", errors["own"]],
        ["AutoETS", f"{theirs:.0f}", "1", errors["peer"]],
    ]


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    warnings.simplefilter("ignore")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        header = ["", "Processor seconds", "Times AutoETS's speed", f"MAE on {PEERS_SERIES} series"]
        print_table("300 daily series, read from a file", header, rows(Path(folder) / "sales.csv"))
