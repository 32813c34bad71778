"""The stated limits, each tried with input just past it while memory is capped."""

import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.common import print_table
from penumbral import limits
from penumbral.examples import FOLDER

MEMORY_CAP = 2_000_000_000

Maker = Callable[[Path], Path]


def sparse_file(folder: Path) -> Path:
    with (folder / "large.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    return folder / "large.csv"


def swollen_workbook(folder: Path) -> Path:
    path = folder / "swollen.xlsx"
    pl.DataFrame({"y": [1, 2, 3]}).write_excel(path)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/worksheets/sheet2.xml", "w") as sheet,
    ):
        for _ in range(limits.UNPACKED_WORKBOOK_BYTES // 1_000_000):
            sheet.write(b" " * 1_000_000)
    return path


def saved(frame: pl.DataFrame, folder: Path) -> Path:
    frame.write_parquet(folder / "table.parquet")
    return folder / "table.parquet"


def scattered_answers(folder: Path) -> Path:
    names = pl.int_range(int(limits.CELLS**0.5) + 1).cast(pl.String)
    long = pl.select(item="i" + names, criterion="c" + names, value=pl.lit("yes"))
    return saved(long, folder)


def items(count: int) -> Maker:
    return lambda folder: saved(pl.DataFrame(np.random.default_rng(0).random((count, 2))), folder)


def series(count: int, length: int, value: float = 1.0) -> Maker:
    names, steps = np.divmod(np.arange(count * length), length)
    frame = {"unique_id": names, "ds": steps, "y": value * (1 + steps % 7)}
    return lambda folder: saved(pl.DataFrame(frame), folder)


def mistyped_year(folder: Path) -> Path:
    hours = [f"2024-01-01 {hour:02}:00" for hour in range(23)] + ["2924-01-01 23:00"]
    return saved(pl.DataFrame({"time": hours, "visits": np.arange(24) % 5}), folder)


def many_criteria(folder: Path) -> Path:
    count = int((limits.OPERATOR_PAIRS / 1_000) ** 0.5) + 1
    degrees = np.random.default_rng(0).random((1_000, count))
    return saved(pl.DataFrame(degrees), folder)


def explained_series(columns: int, categories: int) -> Maker:
    """A series with explanatory columns x0, x1, …, whose last value is still to come."""
    steps = np.arange(2 * categories + 20)
    words = [f"kind {step % categories}" for step in steps]
    frame = {"ds": steps, "y": [*(steps[1:] % 7).tolist(), None]}
    frame |= {f"x{column}": words for column in range(columns)}
    return lambda folder: saved(pl.DataFrame(frame), folder)


def arrivals(folder: Path) -> Path:
    return FOLDER / "arrivals.csv"


@dataclass(frozen=True)
class Limit:
    subject: str
    stated: str
    make_file: Maker
    command: str
    phrase: str = ""
    """What the refusal says, where that is not the stated figure."""

    def refusal(self, folder: Path) -> tuple[subprocess.CompletedProcess[str], float]:
        """Run the command past the limit; return how it ended, and its seconds."""
        job, *options = self.command.split()
        command = [sys.executable, "-m", "penumbral", job, self.make_file(folder), *options]
        start = time.perf_counter()
        ended = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap_memory)
        return ended, time.perf_counter() - start


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))


def on_items(subject: str, most: int, options: str) -> Limit:
    return Limit(subject, f"{most:,}", items(most + 1), f"cluster {options}")


def on_option(subject: str, most: int, command: str) -> Limit:
    return Limit(subject, f"{most:,}", arrivals, f"{command} {most + 1}")


LIMITS = [
    Limit("A file", f"{limits.FILE_BYTES // 10**6:,} MB", sparse_file, "forecast"),
    Limit(
        "A workbook, unpacked",
        f"{limits.UNPACKED_WORKBOOK_BYTES // 10**6:,} MB",
        swollen_workbook,
        "forecast",
    ),
    Limit(
        "Cells: rows × columns, or items × criteria", f"{limits.CELLS:,}", scattered_answers, "rank"
    ),
    on_items("Items for the closure", limits.CLOSURE_ITEMS, "--method closure"),
    on_items("Items for Ward and average linkage", limits.LINKAGE_ITEMS, "--method ward"),
    on_items(
        "Items where a whole matrix is needed: complete linkage, average linkage with `max`",
        limits.MATRIX_ITEMS,
        "--method complete",
    ),
    on_items("Items, or series, for `--steps`", limits.STEPS_ITEMS, "--steps"),
    Limit(
        "Groups for `auto`, on a table that it samples",
        f"{limits.AUTO_GROUPS:,}",
        items(10_000),
        f"cluster --groups {limits.AUTO_GROUPS + 1}",
    ),
    Limit(
        "Groups for `c-means`",
        f"{limits.C_MEANS_GROUPS:,}",
        items(1_000),
        f"cluster --method c-means --groups {limits.C_MEANS_GROUPS + 1}",
    ),
    Limit(
        "TODIM: pairs of different values, over all criteria",
        f"{limits.TODIM_PAIRS:,}",
        items(int((limits.TODIM_PAIRS / 2) ** 0.5) + 1),
        "rank --method todim",
    ),
    Limit(
        "Bonferroni and Heronian means: items × criteria²",
        f"{limits.OPERATOR_PAIRS:,}",
        many_criteria,
        "rank --operator bonferroni",
    ),
    Limit(
        "Explanatory columns and kinds of event",
        f"{limits.EXOGENOUS_VARIABLES:,}",
        explained_series(limits.EXOGENOUS_VARIABLES + 1, 2),
        "forecast --horizon 1 --using "
        + ",".join(f"x{n}" for n in range(limits.EXOGENOUS_VARIABLES + 1)),
    ),
    Limit(
        "Categories in an explanatory column",
        f"{limits.CATEGORIES:,}",
        explained_series(1, limits.CATEGORIES + 1),
        "forecast --horizon 1 --using x0",
    ),
    Limit(
        "Absent steps in one series",
        f"{limits.GAPS_PER_VALUE} for each value and 100 more, at most {limits.GAP_POINTS:,}",
        mistyped_year,
        "forecast",
        phrase="2924",
    ),
    Limit(
        "Points for `--steps`",
        f"{limits.STEPS_POINTS:,}",
        series(1, limits.STEPS_POINTS + 1),
        "forecast --steps",
    ),
    Limit("The size of a value", f"±{limits.FORECAST_VALUE:g}", series(1, 20, 1e151), "forecast"),
    on_option("Order", limits.ORDER, "forecast --model circular --order"),
    on_option(
        "Partitions of a published model", limits.PARTITIONS, "forecast --model chen --partitions"
    ),
    on_option("Partitions of `auto`", limits.AUTO_PARTITIONS, "forecast --partitions"),
    on_option("Horizon", limits.HORIZON, "forecast --horizon"),
    on_option("Season length", limits.SEASON, "forecast --season"),
    Limit(
        "Series × horizon",
        f"{limits.FORECAST_ROWS:,}",
        series(limits.FORECAST_ROWS // limits.HORIZON + 1, 10),
        f"forecast --horizon {limits.HORIZON}",
    ),
    on_option("Backtest windows", limits.WINDOWS, "backtest --windows"),
    Limit(
        "Models in one backtest",
        f"{limits.BACKTEST_MODELS:,}",
        arrivals,
        "backtest --model chen --partitions "
        + ",".join(map(str, range(2, limits.BACKTEST_MODELS + 3))),
    ),
    Limit(
        "Backtest models × windows × points",
        f"{limits.BACKTEST_POINTS:,}",
        series(1, limits.BACKTEST_POINTS // limits.WINDOWS + 1),
        f"backtest --horizon 1 --windows {limits.WINDOWS}",
    ),
]


def row(limit: Limit) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        ended, seconds = limit.refusal(Path(folder))
    refused = ended.returncode == 2 and (limit.phrase or limit.stated) in ended.stderr
    return [limit.subject, limit.stated, f"{seconds:.1f} s" if refused else "NOT REFUSED"]


if __name__ == "__main__":
    print_table("Limits", ["What", "At most", "Refused in"], map(row, LIMITS))
