"""Two checks of any grouping: how much it explains, and whether it survives leaving items out.

Each runs the method again several times, so it is done on a sample, and when first asked for.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from penumbral.arrays import Floats, Indices, ratio
from penumbral.blas import one_blas_thread
from penumbral.clustering.agreement import adjusted_rand, staying
from penumbral.clustering.grouping import Explained, Grouping
from penumbral.clustering.groups.auto import FEW_ITEMS
from penumbral.clustering.groups.cross_validation import (
    Fold,
    answer_folds,
    can_hide,
    cell_folds,
    losses_of,
    ungrouped_losses,
    whole_memberships,
)
from penumbral.clustering.groups.fuzzy import sample_rows
from penumbral.clustering.groups.k_means import scatter
from penumbral.clustering.groups.methods import GroupingMethod
from penumbral.clustering.groups.pilot import SAMPLE_ITEMS
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.order import evenly_spaced
from penumbral.clustering.space import weighed_counts
from penumbral.errors import InputError
from penumbral.parallel import run_chunks

RERUNS = 5
"""Each rerun leaves out another one in this many items."""
_NOTHING = 0.02
"""A share of hidden answers that is as good as none."""
_FEWEST_ITEMS = 3
"""With fewer, no two items would be left to compare."""


@dataclass(frozen=True, eq=False)
class Reruns:
    """What the same options give with a part of the items left out."""

    counts: tuple[int, ...]
    """The number of groups in each run."""
    stability: float
    """The runs' mean adjusted Rand index with the groups: 1 for the same, about 0 for chance."""
    staying: float
    """The share of the items that stay with their group."""
    staying_by_group: Floats
    """The same for each group; NaN where the sample holds none of it."""
    items: int
    """How many items took part: all, or a sample."""


@dataclass(frozen=True, eq=False)
class Checks:
    items: Items
    method: GroupingMethod
    grouping: Grouping

    @cached_property
    def rows(self) -> Indices:
        if self.grouping.fuzzy and isinstance(self.items, Judged):
            return sample_rows(self.items)
        return evenly_spaced(len(self.items), SAMPLE_ITEMS)

    @cached_property
    def sample(self) -> Items:
        return self.items.take(self.rows)

    @cached_property
    def explained(self) -> Explained:
        sample, grouping = self.sample, self.grouping
        if not grouping.labels.any():
            return Explained(0.0)
        with one_blas_thread():
            testable = len(sample) > FEW_ITEMS and grouping.compact
            if testable and isinstance(sample, Judged) and can_hide(sample):
                found = grouping.explained or self._of_hidden_answers(sample)
                # Groups that lie along one criterion are real, and still predict no other.
                apart = grouping.evidence and grouping.evidence.verdict == "separate"
                if found and not (apart and found.share + found.abstentions < _NOTHING):
                    return found
            return self._of_variation()

    @cached_property
    def reruns(self) -> Reruns | None:
        """None where the items are too few, or no run can give the number of groups asked for."""
        sample, labels = self.sample, self.grouping.labels[self.rows]
        if len(sample) < _FEWEST_ITEMS:
            return None
        parts = np.random.default_rng(0).permutation(len(sample)) % RERUNS
        kept = [np.flatnonzero(parts != part) for part in np.unique(parts)]
        with one_blas_thread():
            found = run_chunks(
                lambda run, _: _tried(self.method, sample.take(kept[run])), len(kept), 1
            )
        runs = [(labels[rows], run.labels) for rows, run in zip(kept, found, strict=True) if run]
        if not runs:
            return None
        before = np.concatenate([own for own, _ in runs])
        stays = np.concatenate([staying(*run) for run in runs])
        groups = int(self.grouping.labels.max()) + 1
        stayed, took_part = (
            weighed_counts(before, w, groups) for w in (stays.astype(float), np.ones(len(stays)))
        )
        return Reruns(
            counts=tuple(int(again.max()) + 1 for _, again in runs),
            stability=float(np.mean([max(adjusted_rand(*run), 0) for run in runs])),
            staying=float(stays.mean()),
            staying_by_group=ratio(stayed, took_part, np.nan),
            items=len(sample),
        )

    def _of_hidden_answers(self, sample: Judged) -> Explained | None:
        form, count = sample.questionnaire, len(np.unique(self.grouping.labels[self.rows]))
        folds: list[Fold] = [*(answer_folds(sample, form) if form else cell_folds(sample))]
        method = (
            replace(self.method, n_clusters=count) if self.method.alpha is None else self.method
        )
        runs = [(fold, run) for fold in folds if (run := _tried(method, fold.visible))]
        if not runs:
            return None
        folds = [fold for fold, _ in runs]
        memberships = (
            run.fuzzy.memberships.T if run.fuzzy else whole_memberships(run.labels)
            for _, run in runs
        )
        return losses_of(folds, memberships).explained(ungrouped_losses(folds))

    def _of_variation(self) -> Explained:
        _, labels = np.unique(self.grouping.labels[self.rows], return_inverse=True)
        within, whole = (scatter(self.sample.space, each) for each in (labels, labels * 0))
        return Explained(max(1 - within / whole, 0.0), hidden=False)


def _tried(method: GroupingMethod, items: Items) -> Grouping | None:
    """Group the items, unless they lack the number of groups that the whole table has."""
    try:
        return method.groups(items)
    except InputError:
        return None
