"""The statements on which all groups agree, and those that divide them most."""

from dataclasses import dataclass

import numpy as np

from penumbral.arrays import Floats
from penumbral.clustering.description.profiles import Profiles
from penumbral.origin import Kind
from penumbral.sets.surveys import wilson_interval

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
    ends: tuple[str, str] | None
    """Where a scale's direction is not known: the ends of ``rejection`` and of ``support``."""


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
        _wilson_lower(share, profiles.bases).min(axis=0) for share in (support, rejection)
    ]
    net = (1 + support - rejection) / 2
    gaps = (
        _wilson_lower(net, profiles.bases).max(axis=0)
        + _wilson_lower(1 - net, profiles.bases).max(0)
        - 1
    )

    def above(scores: Floats, least: float) -> tuple[Statement, ...]:
        columns = np.flatnonzero(states & (scores > least)).tolist()
        columns.sort(key=lambda column: (-scores[column].round(9), profiles.criteria[column]))
        return tuple(_statement(profiles, column) for column in columns)

    supported, rejected = (above(majority, 0.5) for majority in majorities)
    return Consensus(supported, rejected, above(gaps, _DIVIDING_GAP)[:_MOST_DIVISIVE])


def _wilson_lower(shares: Floats, bases: Floats) -> Floats:
    """A few answers claim little."""
    return wilson_interval(shares, bases, _STANDARD_ERRORS)[0]


def _statement(profiles: Profiles, column: int) -> Statement:
    support, rejection, answers = (
        tuple(figure[:, column].tolist())
        for figure in (profiles.support, profiles.rejection, profiles.answers)
    )
    criterion = profiles.criteria[column]
    return Statement(criterion, support, rejection, answers, profiles.ends.get(criterion))
