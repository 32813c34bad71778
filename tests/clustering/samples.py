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


def on_scale(scores, levels):
    """Turn standard scores into ratings, into 1 and 0, or for no levels into measurements."""
    if levels:
        scores = np.rint((levels + 1) / 2 + scores * levels / 4.2).clip(1, levels).astype(int)
    frame = pd.DataFrame(scores - (levels in (2, 11)))
    return frame.rename(columns=lambda column: f"q{column + 1}")


def one_trait(items, questions, levels, seed):
    random = np.random.default_rng(seed)
    loadings, shape = random.uniform(0.6, 0.85, questions), (items, questions)
    noise = np.sqrt(1 - loadings**2) * random.normal(size=shape)
    scores = random.normal(size=(items, 1)) * loadings + noise
    return on_scale(scores + random.normal(0, 0.3, questions), levels)


def segments(items, questions, levels, count, seed, style=0.0):
    """Return answers and their planted segments. ``style`` is the spread of people's levels."""
    random = np.random.default_rng(seed)
    truth = random.choice(count, items, p=(sizes := np.arange(count) + 2) / sizes.sum())
    signs = random.permuted(np.tile([-1, 1], (count, questions))[:, :questions], axis=1)
    opinions = (signs * random.uniform(0.5, 1, signs.shape))[truth]
    scores = opinions + random.normal(0, 0.55, opinions.shape)
    scores += random.normal(0, style, (items, 1))
    return on_scale(scores / np.sqrt(1 + style**2 / 2), levels), truth


def sparse_votes(people, statements, votes, seed=0):
    """Return a long table of three blocs, in which each vote falls on a cell at random."""
    random = np.random.default_rng(seed)
    person, statement = np.divmod(random.choice(people * statements, votes, False), statements)
    lines = random.choice([1, -1], (3, statements))[person % 3, statement]
    whims = random.choice([1, 0, -1], votes, p=[0.4, 0.2, 0.4])
    vote = np.where(random.random(votes) < 0.7, lines, whims)
    return pd.DataFrame({"voter-id": person, "comment-id": statement, "vote": vote})
