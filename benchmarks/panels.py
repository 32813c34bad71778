"""A panel's methods beside pyfdm, pymcdm and AHPy, and the cost of what was not asked for."""

import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path

import ahpy
import numpy as np
import polars as pl
import pyfdm.methods as fuzzy
import pymcdm.methods as crisp
from pyfdm.utils.normalizations import linear_normalization
from pymcdm import normalizations

import penumbral as pn
from benchmarks.common import print_table

CRITERIA, CHECKED, SAMPLED, RANKED = 10, 30, 1_000, 100_000
NAMES = [f"c{at}" for at in range(CRITERIA)]
WEIGHTS = np.arange(1, CRITERIA + 1) / 55
KINDS = np.array([-1] + [1] * (CRITERIA - 1))


def _normalised(peer):
    """pyfdm's sum and product know no costs, so they are given Chen's normalised matrix."""
    return lambda cells, weights, kinds: peer(linear_normalization(cells, kinds), weights)


TRIANGULAR_PEERS = {
    "topsis": fuzzy.fTOPSIS(),
    "weighted-average": _normalised(fuzzy.fWSM()),
    "weighted-geometric": _normalised(fuzzy.fWPM()),
    "vikor": lambda *given: 1 - fuzzy.fVIKOR()(*given)[2],
    "edas": fuzzy.fEDAS(),
    "mabac": fuzzy.fMABAC(),
}
CRISP_PEERS = {
    "`--normalisation vector`": (
        {"normalisation": "vector"},
        crisp.TOPSIS(normalizations.vector_normalization),
    ),
    "`--normalisation minmax`": (
        {"normalisation": "minmax"},
        crisp.TOPSIS(normalizations.minmax_normalization),
    ),
    "promethee": ({"method": "promethee"}, crisp.PROMETHEE_II("usual")),
}


def processor_seconds(call) -> float:
    times = []
    for _ in range(2):
        start = time.process_time()
        call()
        times.append(time.process_time() - start)
    return min(times)


def gap(own, theirs) -> str:
    return f"{np.abs(np.subtract(own, theirs)).max():.0e}"


def peer_rows() -> Iterator[list[str]]:
    rng = np.random.default_rng(0)
    cells = np.sort(rng.uniform(1, 10, (RANKED, CRITERIA, 3)))
    fuzzy_weights = np.sort(rng.uniform(0.1, 1, (CRITERIA, 3)))
    sets = pn.FuzzyArray.from_degrees(cells, "triangular")
    for name, peer in TRIANGULAR_PEERS.items():
        # pyfdm's product raises each corner to its own weight's, so only crisp ones compare.
        weights = WEIGHTS if name == "weighted-geometric" else fuzzy_weights
        own = partial(pn.rank, method=name, weights=weights, cost="1")
        difference = gap(own(sets[:CHECKED]).scores, peer(cells[:CHECKED], weights, KINDS))
        theirs = (
            processor_seconds(partial(peer, cells[:SAMPLED], weights, KINDS)) * RANKED / SAMPLED
        )
        faster = theirs / processor_seconds(partial(own, sets))
        yield [f"Triangular {name}", "pyfdm", difference, f"{faster:,.1f}×"]
    numbers = rng.uniform(20, 900, (CHECKED, CRITERIA))
    for name, (options, peer) in CRISP_PEERS.items():
        scores = pn.rank(numbers, weights=WEIGHTS, cost=[0], **options).scores
        yield [name, "pymcdm", gap(scores, peer(numbers, WEIGHTS, KINDS)), ""]
    pairs = {pair: rng.choice([1 / 5, 1 / 3, 1, 2, 4, 7]) for pair in combinations(NAMES, 2)}
    square = {
        second: [pairs.get((first, second), 1.0 if first == second else None) for first in NAMES]
        for second in NAMES
    }
    table = pl.DataFrame(
        {"item": [f"i{at}" for at in range(CHECKED)], **dict(zip(NAMES, numbers.T, strict=True))}
    )
    found = pn.rank(table, weights=pl.DataFrame({"criterion": NAMES, **square})).elicited
    compared = ahpy.Compare("criteria", pairs, precision=12, random_index="saaty")
    yield [
        "Pairwise weights",
        "AHPy",
        gap([*found.values()], [compared.local_weights[n] for n in NAMES]),
        "",
    ]
    yield [
        "Their consistency ratio",
        "AHPy",
        gap(found.consistency_ratio, compared.consistency_ratio),
        "",
    ]


def child_seconds(*arguments: str) -> float:
    times = []
    for _ in range(2):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        times.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return min(times)


def unasked_rows(folder: Path) -> Iterator[list[str]]:
    rng = np.random.default_rng(0)
    items = {"item": [f"item {at}" for at in range(RANKED)]}
    degrees = np.floor(rng.dirichlet([1, 1, 1], (CRITERIA, RANKED)) * 1000) / 1000
    tables = {
        "Ratings": {name: rng.integers(1, 6, RANKED) for name in NAMES},
        "Intuitionistic": {
            f"{name}_{part}": degrees[k, :, at]
            for k, name in enumerate(NAMES)
            for at, part in enumerate(("mu", "nu"))
        },
    }
    for kind, columns in tables.items():
        pl.DataFrame(items | columns).write_csv(folder / f"{kind}.csv")
    for kind, methods in (
        ("Ratings", "weighted-average"),
        ("Intuitionistic", "topsis"),
        ("Intuitionistic", "vikor,edas"),
        ("Intuitionistic", "all"),
    ):
        path = str(folder / f"{kind}.csv")
        named = child_seconds(
            "-c", f"import penumbral; penumbral.rank({path!r}, method={methods.split(',')}).ranks"
        )
        command = ["-m", "penumbral", "rank", path, "--method", methods]
        whole = [child_seconds(*command, *output) for output in ([], ["--json"])]
        yield [
            kind,
            methods,
            f"{named:.2f}",
            *(f"{each:.2f} ({each / named:.1f}×)" for each in whole),
        ]


def main() -> None:
    warnings.simplefilter("ignore")  # The peers remark on weights and on dominated items.
    print_table(
        f"Beside the peers: scores on {CHECKED} items, and processor time on {RANKED:,}",
        ["Method", "Peer", "Largest difference", "Faster by"],
        peer_rows(),
    )
    with tempfile.TemporaryDirectory() as folder:
        print_table(
            f"What was not asked for: {RANKED:,} items × {CRITERIA} criteria, processor seconds",
            ["Cells", "`--method`", "Reading and those methods", "The command", "With `--json`"],
            unasked_rows(Path(folder)),
        )


if __name__ == "__main__":
    main()
