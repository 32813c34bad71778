"""How long the command takes to start, beside Python importing a library."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import best_seconds, print_table
from penumbral.examples import FOLDER

PENUMBRAL = Path(sys.executable).with_name("penumbral")
LAPTOPS = ["cluster", FOLDER / "laptops.csv", "--weights", "0.3,0.1,0.3,0.2,0.1"]
JOBS = {
    "The laptops by the closure": [*LAPTOPS, "--method", "closure"],
    "The laptops by default": LAPTOPS,
    "A forecast of two years of days": ["forecast", FOLDER / "arrivals.csv"],
}


def seconds(command: list[object], repeats: int, **environment: str) -> float:
    def run() -> None:
        subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)

    return best_seconds(run, repeats)


def row(name: str, arguments: list[object], library: str) -> list[str]:
    with tempfile.TemporaryDirectory() as empty:
        first = seconds([PENUMBRAL, *arguments], 1, NUMBA_CACHE_DIR=empty)
        warm = seconds([PENUMBRAL, *arguments], 5, NUMBA_CACHE_DIR=empty)
    peer = seconds([sys.executable, "-c", f"import {library}"], 5)
    beside = f"`import {library}`: {peer:.3f} s"
    return [
        name,
        f"{first:.2f} s",
        f"{warm:.3f} s",
        beside,
        f"{first / peer:.1f}",
        f"{warm / peer:.2f}",
    ]


if __name__ == "__main__":
    cases = [("`penumbral --help`", ["--help"], "numpy")]
    cases += [(name, arguments, "sklearn.cluster") for name, arguments in JOBS.items()]
    header = ["Command", "First run", "Later runs", "Beside", "Ratio, first", "Ratio, later"]
    print_table("Start-up", header, (row(*case) for case in cases))
