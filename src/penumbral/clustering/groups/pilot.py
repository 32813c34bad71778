"""A pilot search, on a sample if the items are many: how many groups, and are they real?"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups.c_means import around_means
from penumbral.clustering.groups.cross_validation import (
    Validation,
    cell_folds,
    losses_of,
    ungrouped_losses,
    whole_memberships,
)
from penumbral.clustering.groups.grouping import Evidence
from penumbral.clustering.groups.k_means import refined, refined_cuts
from penumbral.clustering.groups.separation import (
    Candidate,
    best_candidate,
    candidates,
    is_mere_step,
)
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.linkages.agglomerate import build_linkage, cut_into, distinct_count
from penumbral.clustering.order import evenly_spaced
from penumbral.clustering.space import Space

SAMPLE_ITEMS = 2_000
"""The items on which groups are sought. The others are placed afterwards."""
_VALLEY, _DEEP_VALLEY = 2.0, 3.0
"""The separation from which a valley lies between groups, and from which chance makes none."""
_UNTESTED_STRENGTH = 3.0
"""The strength that a count needs where no answer can be hidden."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Pilot:
    rows: Indices
    items: Items
    """Those at ``rows``."""
    linkage: Floats
    """Ward's."""
    candidates: list[Candidate]
    """Refined cuts of the linkage; none where all items are twins."""
    best: Candidate | None
    evidence: Evidence

    @property
    def sample(self) -> Space:
        return self.items.space


def pilot_search(items: Items, n_clusters: int | None = None) -> Pilot:
    """Search a sample that can be cut into ``n_clusters`` groups, if the whole can."""
    rows = evenly_spaced(len(items), SAMPLE_ITEMS)
    sample = items.take(rows)
    linkage = build_linkage(sample.space, "ward")
    if n_clusters and distinct_count(linkage) < n_clusters and len(rows) < len(items):
        kinds = items.space.kinds()
        rows = np.union1d(rows, kinds[evenly_spaced(len(kinds), SAMPLE_ITEMS)])
        sample = items.take(rows)
        linkage = build_linkage(sample.space, "ward")
    found = candidates(sample.space, linkage, partial(refined_cuts, sample.space, linkage))
    best, evidence = _tested(sample, found) if found else (None, Evidence("none"))
    return Pilot(
        rows=rows,
        items=sample,
        linkage=linkage,
        candidates=found,
        best=best,
        evidence=evidence,
    )


def _tested(sample: Items, found: list[Candidate]) -> tuple[Candidate, Evidence]:
    """Two groups may only halve an unrelated criterion, so the strongest count gets a test too."""
    best, strongest = best_candidate(found), max(found, key=lambda each: each.strength)
    evidence = weigh_evidence(sample, best)
    if evidence.verdict == "none" and strongest is not best:
        second = weigh_evidence(sample, strongest)
        return (best, evidence) if second.verdict == "none" else (strongest, second)
    return best, evidence


def predictions(sample: Judged, count: int) -> tuple[Validation, Validation]:
    """Test Ward's groups refined, and those of c-means, on hidden cells."""
    folds, whole, fuzzy = cell_folds(sample), [], []
    for fold in folds:
        space = fold.visible.space
        linkage = build_linkage(space, "ward")
        labels = refined(space, cut_into(linkage, min(count, distinct_count(linkage))))
        whole.append(whole_memberships(labels))
        fuzzy.append(around_means(fold.visible, labels).memberships.T)
    ungrouped = ungrouped_losses(folds)
    return (
        Validation(folds, losses_of(folds, whole), ungrouped),
        Validation(folds, losses_of(folds, fuzzy), ungrouped),
    )


def weigh_evidence(sample: Items, found: Candidate) -> Evidence:
    """Judge a partition. That of a ready matrix cannot be tested, so it must stand out more."""
    gaps = not is_mere_step(sample, found.labels)
    if gaps and (_self_evident(found) or len(sample.space.kinds()) == 2):
        return Evidence("separate")
    if not isinstance(sample, Judged):
        real = found.stands_out and found.strength >= _UNTESTED_STRENGTH
        return of_real_groups(found.separation, None) if real else Evidence("none", tested=False)
    tried = [each for each in predictions(sample, found.count) if each.is_real]
    if not tried:
        return Evidence("none")
    best = min(tried, key=lambda each: each.losses.total.sum())
    return of_real_groups(found.separation * gaps, best)


def of_real_groups(separation: float, validation: Validation | None) -> Evidence:
    if separation >= _VALLEY:
        return Evidence("separate")
    return Evidence("overlapping", validation=validation)


def _self_evident(found: Candidate) -> bool:
    """Groups along one criterion predict no other, so a plain valley counts by itself."""
    # About the most that noise reaches, even that with square ends. It is more among few items.
    by_chance = 3 + 25 / np.sqrt(len(found.labels))
    return found.separation >= (_VALLEY if found.strength >= by_chance else _DEEP_VALLEY)
