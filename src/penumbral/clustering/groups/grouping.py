"""What a method found."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups.cross_validation import Explained, Validation
from penumbral.errors import Message
from penumbral.sets.means import Means
from penumbral.sets.shares import Shares


@dataclass(frozen=True)
class Evidence:
    """Whether the data hold groups at all."""

    verdict: Literal["separate", "overlapping", "continuum", "none"]
    tested: bool = True
    """False for a ready matrix, which has no answers to hide."""
    validation: Validation | None = field(default=None, compare=False, repr=False)
    """The test on hidden answers that the verdict rests on."""


@dataclass(frozen=True, eq=False)
class Fuzzy:
    """The outcome of c-means."""

    step: Shares | Means
    centres: Floats
    memberships: Floats
    """Items × groups."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Grouping:
    method: str
    labels: Indices
    linkage: Floats | None = None
    """The tree that the groups came from. C-means has none."""
    leaves: Indices | None = None
    """The items in the linkage, where it holds only a sample."""
    fuzzy: Fuzzy | None = None
    refined: bool = False
    """The labels are not simply a cut of the linkage."""
    compact: bool = True
    """False for shapes such as rings, where nearness to a centre says nothing of an item."""
    outliers: Indices = field(default_factory=lambda: np.arange(0))
    """Far-off items that were left out of the search for groups, and placed afterwards."""
    interval: tuple[float, float] | None = None
    """For an α-cut of the closure, the α values (above, up to] that give it."""
    evidence: Evidence | None = None
    explained: Explained | None = None
    """Where the method measured that as it chose."""
    verdict: Message | None = None
    """What ``evidence`` means, in plain words."""
    reasons: tuple[Message, ...] = ()
    """What was chosen, and why."""

    @property
    def count(self) -> int:
        return int(self.labels.max()) + 1
