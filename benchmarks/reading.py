"""How long clean files take to read, beside ``polars.read_csv``, and how that time grows."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from benchmarks.common import best_seconds, print_table, seconds_and_megabytes
from penumbral.tables.judgements.read import read_sets
from penumbral.tables.series.read import read_series

ROWS = 1_000_000


def series(count: int, points: int, step: str = "D") -> pl.DataFrame:
    """Return ``count`` series of ``points`` values each, one after another."""
    times = np.datetime64("2020-01-01", "us") + np.arange(points) * np.timedelta64(1, step)
    names = "series" + pl.Series("unique_id", np.arange(count)).cast(pl.String)
    return pl.DataFrame(
        {
            "unique_id": names.gather(np.repeat(np.arange(count), points)),
            "ds": pl.Series(np.tile(times, count)).cast(pl.Date if step == "D" else pl.Datetime),
            "y": np.random.default_rng(0).normal(100, 10, count * points).round(2),
        }
    )


def judgements(items: int, criteria: int) -> pl.DataFrame:
    """Return intuitionistic degrees, a row for each item and criterion."""
    degrees = np.random.default_rng(0).dirichlet([1, 1, 1], items * criteria)
    degrees = np.floor(degrees * 1_000) / 1_000
    return pl.DataFrame(
        {
            "item": "item" + pl.Series(np.repeat(np.arange(items), criteria)).cast(pl.String),
            "criterion": "c" + pl.Series(np.tile(np.arange(criteria), items)).cast(pl.String),
            "membership": degrees[:, 0],
            "non_membership": degrees[:, 1],
        }
    )


def wide(answers: Callable[[], object]) -> pl.DataFrame:
    """Return a row for each item, with its name and ten columns of answers."""
    names = "item" + pl.Series(np.arange(ROWS)).cast(pl.String)
    return pl.DataFrame({"item": names} | {f"q{number}": answers() for number in range(10)})


def files() -> Iterator[tuple[str, pl.DataFrame, Callable[[Path], object]]]:
    many = series(10_000, ROWS // 10_000)
    one = series(1, ROWS, "m").drop("unique_id")
    yield "One series, by the minute", one, read_series
    zoned = one.with_columns(pl.col("ds").dt.strftime("%Y-%m-%dT%H:%M:%S+01:00"))
    yield "The same, with offsets from UTC", zoned, read_series
    yield "10,000 daily series", many, read_series
    yield "The same, ordered by date", many.sort("ds", maintain_order=True), read_series
    yield "The same, shuffled", many.sample(fraction=1, shuffle=True, seed=0), read_series
    american = many.with_columns(pl.col("ds").dt.strftime("%m/%d/%Y"))
    yield "The same, dates as 01/31/2020", american, read_series
    yield "The same, 1 row in 50 absent", many.filter(np.arange(ROWS) % 50 != 7), read_series
    yield "Judgements, 100,000 items × 10 criteria", judgements(ROWS // 10, 10), read_sets
    random, words = np.random.default_rng(0), pl.Series(["yes", "abstain", "no"])
    yield "Wide, 10 ratings an item", wide(lambda: random.integers(1, 6, ROWS)), read_sets
    yield "Wide, 10 votes an item", wide(lambda: words[random.integers(0, 3, ROWS)]), read_sets
    measured = wide(lambda: random.normal(50, 9, ROWS).round(2))
    yield "Wide, 10 measurements an item", measured, read_sets


def beside_polars(path: Path) -> Iterator[tuple[str, ...]]:
    for title, frame, read in files():
        frame.write_csv(path, datetime_format="%Y-%m-%d %H:%M:%S")
        peer, ours = (best_seconds(partial(call, path), 7) for call in (pl.read_csv, read))
        yield title, f"{peer * 1e3:.0f}", f"{ours * 1e3:.0f}", f"{ours / peer:.1f}"


def beside_fastexcel(path: Path) -> Iterator[tuple[str, ...]]:
    ratings = wide(lambda: np.random.default_rng(0).integers(1, 6, ROWS)).head(30_000)
    for title, frame, read in (
        ("1,000 daily series of 100 points", series(1_000, 100), read_series),
        ("30,000 items with 10 ratings", ratings, read_sets),
    ):
        frame.write_excel(path)
        peer = best_seconds(lambda: fastexcel.read_excel(path).load_sheet(0).to_polars(), 5)
        ours = best_seconds(partial(read, path), 5)
        yield title, f"{peer * 1e3:.0f}", f"{ours * 1e3:.0f}", f"{ours / peer:.1f}"


def growth(path: Path) -> Iterator[tuple[str, ...]]:
    setup = "from penumbral.tables.series.read import read_series"
    for count, points in ((1, ROWS), (1, 10 * ROWS), (10_000, 100), (100_000, 100)):
        frame = series(count, points, "m" if count == 1 else "D")
        frame.write_csv(path, datetime_format="%Y-%m-%d %H:%M:%S")
        seconds, megabytes = seconds_and_megabytes(setup, f"read_series({str(path)!r})")
        yield f"{count:,}", f"{count * points:,}", f"{seconds:.2f}", f"{megabytes:,.0f}"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        header = ["File", "polars.read_csv (ms)", "Penumbral (ms)", "Ratio"]
        print_table("Reading a clean CSV of a million rows", header, beside_polars(path))
        header = ["Workbook", "fastexcel (ms)", "Penumbral (ms)", "Ratio"]
        print_table("Reading a workbook", header, beside_fastexcel(path.with_suffix(".xlsx")))
        header = ["Series", "Points", "Seconds", "Peak memory (MB)"]
        print_table("Reading series: growth", header, growth(path))


if __name__ == "__main__":
    main()
