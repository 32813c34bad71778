"""Groups with their checks: what they explain, whether they recur, and if one trait would do.

Checks run the method again, so they take a sample, and wait until they are needed.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from penumbral.arrays import Floats, Indices, ratio, sums_by
from penumbral.blas import one_blas_thread
from penumbral.clustering.agreement import adjusted_rand, staying
from penumbral.clustering.groups import reasons
from penumbral.clustering.groups.auto import FEW_ITEMS, auto_groups
from penumbral.clustering.groups.cross_validation import (
    Explained,
    Fold,
    Validation,
    answer_folds,
    can_hide,
    cell_folds,
    losses_of,
    ungrouped_losses,
    whole_memberships,
)
from penumbral.clustering.groups.fuzzy import sample_rows
from penumbral.clustering.groups.grouping import Evidence, Grouping
from penumbral.clustering.groups.k_means import scatter
from penumbral.clustering.groups.latent_trait import has_valley, predicts_as_well
from penumbral.clustering.groups.methods import GroupingMethod
from penumbral.clustering.groups.pilot import SAMPLE_ITEMS
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.order import evenly_spaced, numbered_by_size
from penumbral.errors import InputError
from penumbral.parallel import Progress, run_chunks
from penumbral.sets.shares import Shares

RERUNS = 5
"""Each rerun leaves out another one in this many items."""
CONFIRMING = 2
"""A number of groups is kept if this many reruns find it."""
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
    rows: Indices
    """The sample's."""
    runs: dict[int, Indices | None]
    """The labels from each rerun that has been made."""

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
        runs = [(labels[kept], again) for kept, again in self.rerun(RERUNS)]
        if not runs:
            return None
        before = np.concatenate([own for own, _ in runs])
        stays = np.concatenate([staying(*run) for run in runs])
        groups = self.grouping.count
        stayed, took_part = (
            sums_by(before, w, groups) for w in (stays.astype(float), np.ones(len(stays)))
        )
        return Reruns(
            counts=tuple(int(again.max()) + 1 for _, again in runs),
            stability=float(np.mean([max(adjusted_rand(*run), 0) for run in runs])),
            staying=float(stays.mean()),
            staying_by_group=ratio(stayed, took_part, np.nan),
            items=len(sample),
        )

    def rerun(self, times: int) -> list[tuple[Indices, Indices]]:
        """Return the sample's items in each of the first reruns that gave groups, and those."""
        parts = np.random.default_rng(0).permutation(len(self.rows)) % RERUNS
        kept, sample = (
            [np.flatnonzero(parts != part) for part in np.unique(parts)][:times],
            self.sample,
        )

        def labels(run: int, _: int) -> Indices | None:
            if run not in self.runs:
                found = _tried(self.method, sample.subsample(kept[run]))
                self.runs[run] = found.labels if found else None
            return self.runs[run]

        with one_blas_thread():
            found = run_chunks(labels, len(kept), 1)
        return [(rows, run) for rows, run in zip(kept, found, strict=True) if run is not None]

    def _of_hidden_answers(self, sample: Judged) -> Explained | None:
        count = len(np.unique(self.grouping.labels[self.rows]))
        folds: list[Fold] = [
            *(answer_folds(sample) if sample.is_categorical else cell_folds(sample))
        ]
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


def checked_groups(items: Items, method: GroupingMethod, progress: Progress | None) -> Checks:
    """Find the groups, test them against one trait, and let reruns settle a doubtful number."""
    grouping = _largest_first(method.groups(items, progress), items.item_weights)
    rows = evenly_spaced(len(items), SAMPLE_ITEMS)
    if isinstance(items, Judged) and grouping.fuzzy and isinstance(grouping.fuzzy.step, Shares):
        rows = sample_rows(items)
    checks = Checks(items, method, grouping, rows, {})
    if not grouping.evidence or not grouping.evidence.validation:
        return checks
    is_free = method.n_clusters is None and method.name in ("auto", "c-means")
    if _is_continuum(grouping.evidence.validation, is_free):
        # Any number of stretches is as true as another, so the reruns keep this one.
        method = replace(method, n_clusters=grouping.count)
        grouping = replace(grouping, evidence=Evidence("continuum"), verdict=reasons.CONTINUUM)
    elif is_free:
        grouping = _recurring(checks)
    if grouping.evidence:
        grouping = replace(grouping, evidence=replace(grouping.evidence, validation=None))
    return replace(checks, method=method, grouping=grouping)


def _is_continuum(groups: Validation, are_best: bool) -> bool:
    """Groups by another number or method may lose to the trait where the default's would not."""
    sample = groups.folds[0].items
    if not predicts_as_well(groups) or has_valley(sample):
        return False
    best = None if are_best else auto_groups(sample, None).evidence
    if best is None or best.validation is None:
        return best is None or best.verdict == "none"
    return predicts_as_well(best.validation)


def _recurring(checks: Checks) -> Grouping:
    """Keep a number of groups that two reruns find again, or else take their commonest."""
    first = checks.grouping
    for times in (CONFIRMING, RERUNS):
        counts = [int(labels.max()) + 1 for _, labels in checks.rerun(times)]
        if counts.count(first.count) >= CONFIRMING:
            return first
    votes = [count for count in (first.count, *counts) if count > 1] or [first.count]
    count = max(votes, key=lambda count: (votes.count(count), -abs(count - first.count), count))
    again = count != first.count and _tried(replace(checks.method, n_clusters=count), checks.items)
    if not again or not again.evidence:
        return first
    return replace(
        _largest_first(again, checks.items.item_weights),
        verdict=reasons.verdict(again.evidence, count, None),
        reasons=(*again.reasons, reasons.for_reruns(first.count, count, counts)),
    )


def _largest_first(grouping: Grouping, item_weights: Floats) -> Grouping:
    labels, fuzzy = numbered_by_size(grouping.labels, item_weights), grouping.fuzzy
    if fuzzy:
        before = grouping.labels[np.unique(labels, return_index=True)[1]]
        fuzzy = replace(
            fuzzy, centres=fuzzy.centres[:, before], memberships=fuzzy.memberships[:, before]
        )
    return replace(grouping, labels=labels, fuzzy=fuzzy)


def _tried(method: GroupingMethod, items: Items) -> Grouping | None:
    """Group the items, unless they lack the number of groups that the whole table has."""
    try:
        return method.groups(items)
    except InputError:
        return None
