"""Each job through the command, with each kind of output, on a usual input and ten times that."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import best_seconds, print_table

OUTPUTS = ("text", "json", "csv", "xlsx", "tex", "html", "png")
JOBS = {
    "cluster": "survey.csv",
    "recognise": "survey.csv --patterns survey.groups",
    "rank": "survey.csv",
    "forecast": "wards.csv --id ward",
    "backtest": "wards.csv --id ward --windows 4",
}


def write_inputs(folder: Path, times: int) -> None:
    """Write 1,000 respondents × 20 ratings, and 10 wards × 730 days, or so many ``times`` that."""
    rng = np.random.default_rng(0)
    liking = rng.integers(2, 5, (3, 20))[rng.integers(0, 3, 1_000 * times)]
    ratings = pl.DataFrame(liking + rng.integers(-1, 2, liking.shape))
    names = pl.Series("name", [f"R{row}" for row in range(len(ratings))])
    ratings.insert_column(0, names).write_csv(folder / "survey.csv")
    ward, day = np.indices((10 * times, 730)).reshape(2, -1)
    columns = {
        "ward": np.char.add("W", ward.astype(str)),
        "date": np.datetime64("2023-01-01") + day,
        "arrivals": rng.poisson((20 + ward % 30) * (1 + 0.3 * (day % 7 < 5))),
    }
    pl.DataFrame(columns).write_csv(folder / "wards.csv")


def run(folder: Path, arguments: str) -> None:
    command = [sys.executable, "-m", "penumbral", *arguments.split()]
    subprocess.run(command, check=True, capture_output=True, cwd=folder)


def rows(times: int) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder, times)
        run(folder, "cluster survey.csv --out survey.groups")
        for job, arguments in JOBS.items():
            run(folder, f"{job} {arguments}")
            endings = [{"text": "", "json": "--json"}.get(k, f"--out out.{k}") for k in OUTPUTS]
            commands = [f"{job} {arguments} {ending}" for ending in endings]
            seconds = [best_seconds(lambda each=each: run(folder, each), 1) for each in commands]
            yield [f"`{job}`", f"{times}×", *(f"{each:.1f}" for each in seconds)]


if __name__ == "__main__":
    print_table("Seconds, start-up included", ["Job", "Input", *OUTPUTS], [*rows(1), *rows(10)])
