"""Simulate series, train the rule base on them, and write it into the package."""

import argparse
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from penumbral.forecasting.models.auto.rules.trained import FILE
from penumbral.parallel import core_count
from training.examples import Examples, batches, examples_of

if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--series", type=int, default=900_000)
    parser.add_argument("--epochs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", default=str(FILE))
    given = parser.parse_args()

    jobs = [(*batch, (given.seed, k)) for k, batch in enumerate(batches(given.series))]
    with ProcessPoolExecutor(core_count()) as pool:
        parts = pool.map(examples_of, *zip(*jobs, strict=True), chunksize=8)
        examples = Examples._make(map(np.concatenate, zip(*parts, strict=True)))

    # PyTorch starts threads, so it is loaded after the workers have forked.
    import torch

    from training.network import train

    torch.set_num_threads(1)  # The same numbers on any count of cores.
    np.savez_compressed(given.out, *train(examples, given.epochs, given.seed).arrays())
