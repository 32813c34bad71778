"""The statements on which all groups agree, and those that divide them most."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.clustering.description.profiles import Profiles
from penumbral.origin import Kind

_STANDARD_ERRORS = 1.28
"""A majority or a gap must hold by this many standard errors, which chance gives once in ten."""
_DIVIDING_GAP = 0.25
"""A statement divides where support less rejection differs by twice this between two groups."""
_MOST_DIVISIVE = 10


@dataclass(frozen=True)
class Statement:
    """One criterion, with a figure for each group, among the members that answered."""

    criterion: str
    support: tuple[float, ...]
    """The share that said yes, or rated above the middle of the scale."""
    rejection: tuple[float, ...]
    answers: tuple[int, ...]


@dataclass(frozen=True)
class Consensus:
    """Each list has its clearest case first. Measurements and choices are no statements."""

    supported: tuple[Statement, ...] = ()
    """A majority of every group supports these."""
    rejected: tuple[Statement, ...] = ()
    divisive: tuple[Statement, ...] = ()


def consensus_of(profiles: Profiles) -> Consensus:
    states = np.array([kind in (Kind.VOTE, Kind.RATING, Kind.DEGREES) for kind in profiles.kinds])
    support, rejection = np.nan_to_num(profiles.support), np.nan_to_num(profiles.rejection)
    majorities = [
        _wilson_lower(share, profiles.answers).min(axis=0) for share in (support, rejection)
    ]
    net = (1 + support - rejection) / 2
    gaps = (
        _wilson_lower(net, profiles.answers).max(axis=0)
        + _wilson_lower(1 - net, profiles.answers).max(0)
        - 1
    )

    def above(scores: Floats, least: float) -> tuple[Statement, ...]:
        columns = np.flatnonzero(states & (scores > least)).tolist()
        columns.sort(key=lambda column: (-scores[column].round(9), profiles.criteria[column]))
        return tuple(_statement(profiles, column) for column in columns)

    supported, rejected = (above(majority, 0.5) for majority in majorities)
    return Consensus(supported, rejected, above(gaps, _DIVIDING_GAP)[:_MOST_DIVISIVE])


def _wilson_lower(shares: Floats, answers: NDArray[np.int64]) -> Floats:
    """Return the lower end of Wilson's interval, so that a few answers claim little."""
    z, count = _STANDARD_ERRORS, answers.astype(np.float64)
    spread = z * np.sqrt(np.maximum(count * shares * (1 - shares), 0) + z**2 / 4)
    return (count * shares + z**2 / 2 - spread) / (count + z**2)


def _statement(profiles: Profiles, column: int) -> Statement:
    figures = (profiles.support, profiles.rejection, profiles.answers)
    return Statement(profiles.criteria[column], *(tuple(f[:, column].tolist()) for f in figures))
