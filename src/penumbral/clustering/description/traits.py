"""What sets each group apart, in words that suit votes, ratings, choices or degrees."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.clustering.description.profiles import Profiles
from penumbral.origin import Kind
from penumbral.render.cells import share_text
from penumbral.sets.family import ABSTINENCE, MEMBERSHIP, NON_MEMBERSHIP

VOTES = {MEMBERSHIP: "yes", NON_MEMBERSHIP: "no", ABSTINENCE: "abstain"}
"""The vote that each degree stands for."""
_TRAITS_A_GROUP, _SHARE_OF_STRONGEST = 5, 0.1
"""A group has at most this many traits, each with at least this share of the first's contrast."""
_MEMBERSHIP_SUFFICES = 0.75
"""Membership is the easiest to read, so it speaks for a cell if it has this share of its gap."""


@dataclass(frozen=True)
class Trait:
    """One criterion on which a group differs from the other items."""

    group: int
    criterion: str
    measure: str
    """What the figures are: "share voting yes", "mean" in the file's units, or a degree's name."""
    value: float
    others: float
    answers: int
    """How many members answered."""
    difference: str
    """Such as "more yes votes" or "a lower mean"."""
    figures: str
    """Such as "92% against 5%"."""


class _Wording(NamedTuple):
    part: int
    measure: str
    difference: str


def group_traits(profiles: Profiles) -> tuple[Trait, ...]:
    """Return the strongest traits of the largest groups: by group, the strongest first."""
    return tuple(
        _trait(profiles, group, column)
        for group, contrast in enumerate(profiles.contrast)
        for column in _strongest(contrast, profiles.criteria)
    )


def part_name(part: str) -> str:
    return part.replace("non_", "non-").replace("_", " ")


def _strongest(contrast: Floats, criteria: tuple[str, ...]) -> list[int]:
    if not contrast.any():
        return []
    shares = (contrast / contrast.max()).round(9)
    strong = np.flatnonzero(shares >= _SHARE_OF_STRONGEST).tolist()
    return sorted(strong, key=lambda column: (-shares[column], criteria[column]))[:_TRAITS_A_GROUP]


def _trait(profiles: Profiles, group: int, column: int) -> Trait:
    mean, others = profiles.means[group, column], profiles.others[group, column]
    part, measure, difference = _wording(profiles.kinds[column], mean - others, profiles.parts)
    value, rest = float(mean[part]), float(others[part])
    if measure.startswith("share"):
        figures = f"{share_text(round(value, 9))} against {share_text(round(rest, 9))}"
    else:
        needed = max(0, 1 - int(np.floor(np.log10(abs(value - rest) or 1))))
        decimals = needed if measure == "mean" else max(needed - 1, 2)
        figures = f"{value:z,.{decimals}f} against {rest:z,.{decimals}f}"
    answers = int(profiles.answers[group, column])
    return Trait(
        group, profiles.criteria[column], measure, value, rest, answers, difference, figures
    )


def _wording(kind: Kind, gaps: Floats, parts: tuple[str, ...]) -> _Wording:
    if kind is Kind.VOTE:
        part = int(gaps.round(9).argmax())
        vote = VOTES[parts[part]]
        votes = "abstentions" if parts[part] == ABSTINENCE else f"{vote} votes"
        return _Wording(
            part, f"share voting {vote}", f"{'more' if gaps[part] > 0 else 'fewer'} {votes}"
        )
    if kind in (Kind.CHOICE, Kind.CHOICES):
        return _Wording(0, "share choosing", f"a {_side(gaps[0])} share")
    if kind is not Kind.DEGREES:
        return _Wording(0, "mean", f"a {_side(gaps[0])} mean")
    sizes = np.abs(gaps).round(9)
    part = 0 if sizes[0] >= _MEMBERSHIP_SUFFICES * sizes.max() else int(sizes.argmax())
    name = part_name(parts[part])
    return _Wording(part, name, f"a {_side(gaps[part])} {name}")


def _side(gap: float) -> str:
    return "higher" if gap > 0 else "lower"
