"""Seeded tables with known groups."""

import numpy as np
import pandas as pd

from penumbral import FuzzyArray


def measured(values):
    """Map each column's range onto [0.05, 0.95], as a file of measurements is read."""
    values = values[:, np.ptp(values, axis=0) > 0]
    degrees = 0.05 + 0.9 * (values - values.min(axis=0)) / np.ptp(values, axis=0)
    return FuzzyArray.from_degrees(np.stack([degrees, 1 - degrees], axis=-1))


def voted(votes):
    """Read 1, 0, −1 and NaN as yes, abstain, no and unknown."""
    cells = (votes[..., None] == [1, 0, -1]).astype(float)
    cells[np.isnan(votes)] = np.nan
    return FuzzyArray.from_degrees(cells, "picture")


def blobs(sizes, columns, spread, seed):
    random = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    centres = random.uniform(-10, 10, (len(sizes), columns))
    return centres[truth] + random.normal(0, spread, (len(truth), columns)), truth


def blocs(sizes, motions, seed, loyalty=0.8, missing=0.0):
    """Return votes that follow a bloc's line or else chance; members differ in attendance."""
    random = np.random.default_rng(seed)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    shape = len(truth), motions
    lines = random.choice([1.0, -1.0], (len(sizes), motions))
    whims = random.choice([1.0, 0.0, -1.0], shape, p=[0.45, 0.1, 0.45])
    votes = np.where(random.random(shape) < loyalty, lines[truth], whims)
    if missing:
        absent = random.random(shape) < random.beta(2, 2 / missing - 2, (len(truth), 1))
        absent[np.arange(len(truth)), random.integers(motions, size=len(truth))] = False
        votes[absent] = np.nan
    return votes, truth


def random_sets(items, criteria=4, seed=0):
    degrees = np.random.default_rng(seed).dirichlet(np.ones(4), (items, criteria))[..., :3]
    return FuzzyArray.from_degrees(degrees, "picture")


def with_habits(votes, seed):
    """Let each voter pass at a rate of their own: half of them seldom, and half mostly."""
    random = np.random.default_rng(seed)
    rates = np.where(random.random(len(votes)) < 0.5, 0.08, 0.65)[:, None]
    return np.where(np.isfinite(votes) & (random.random(votes.shape) < rates), 0.0, votes)


def vote_frame(votes):
    """Write votes in words, with a column of names first."""
    words = np.select([votes == 1, votes == 0, votes == -1], ["yes", "abstain", "no"], "")
    frame = pd.DataFrame(words, columns=[f"motion {n}" for n in range(votes.shape[1])])
    frame.insert(0, "member", [f"m{number}" for number in range(len(votes))])
    return frame


def votes_of(sets):
    return sets.cells[..., 0] - sets.cells[..., -1]
