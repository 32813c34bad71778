"""The method c-means: choose the centres on a sample, and settle them on all items."""

import numpy as np

from penumbral.arrays import Indices
from penumbral.clustering.groups import reasons
from penumbral.clustering.groups.c_means import around_means, settled
from penumbral.clustering.groups.grouping import Evidence, Fuzzy, Grouping
from penumbral.clustering.groups.latent_classes import latent_classes
from penumbral.clustering.groups.outliers import groups_despite_outliers
from penumbral.clustering.groups.pilot import SAMPLE_ITEMS, Pilot, of_real_groups, pilot_search
from penumbral.clustering.groups.separation import answers_separation
from penumbral.clustering.items import Judged
from penumbral.clustering.order import evenly_spaced
from penumbral.errors import InputError, counted, option

_SAMPLE_ANSWERS, _MOST_SAMPLE_ITEMS = 100_000, 10_000
"""Where items answer little, the sample grows to hold this many answers, or this many items."""


def c_means_groups(items: Judged, n_clusters: int | None) -> Grouping:
    """Return fuzzy groups, or refuse a number that would leave one without a member."""
    grouping = by_shares(items, n_clusters)
    if grouping is None:
        found, start, _ = groups_despite_outliers(pilot_search(items, n_clusters), n_clusters)
        grouping = by_means(items, found, start, n_clusters)
    if n_clusters and (count := grouping.count) < n_clusters:
        raise InputError(
            f"{option('n_clusters', n_clusters)} is more than c-means finds here: the items fall "
            f"into {counted(count, 'group')}. Ask for fewer, or use {option('method', 'ward')}."
        )
    return grouping


def sample_rows(items: Judged) -> Indices:
    """Return the positions of the items on which groups of opinion are sought."""
    enough = int(_SAMPLE_ANSWERS / max(items.answers.mean(), 1))
    return evenly_spaced(len(items), min(max(enough, SAMPLE_ITEMS), _MOST_SAMPLE_ITEMS))


def by_shares(items: Judged, n_clusters: int | None) -> Grouping | None:
    """Group votes, ratings or choices. Return None for other tables."""
    rows = sample_rows(items)
    sample = items.take(rows)
    if not sample.is_categorical:
        return None
    found = latent_classes(sample, n_clusters)
    fuzzy = _with_members(items, settled(items, found.step, found.centres))
    labels, count = fuzzy.memberships.argmax(axis=1), fuzzy.memberships.shape[1]
    evidence = Evidence("none")
    if found.real:
        _, seen = np.unique(labels[rows], return_inverse=True)
        apart = answers_separation(sample, seen) if seen.any() else 0
        evidence = of_real_groups(apart, found.validation)
    return Grouping(
        method="c-means",
        labels=labels,
        fuzzy=fuzzy,
        evidence=evidence,
        explained=found.explained.get(count),
        verdict=reasons.verdict(evidence, count, n_clusters),
        reasons=reasons.for_shares(found, n_clusters, len(rows), len(items)),
    )


def by_means(items: Judged, found: Pilot, start: Indices, n_clusters: int | None) -> Grouping:
    """Group degrees or measurements, from the groups ``start`` of the pilot's sample."""
    assert isinstance(found.items, Judged)
    first = around_means(found.items, start)
    fuzzy = _with_members(items, settled(items, first.step, first.centres))
    return Grouping(
        method="c-means",
        labels=fuzzy.memberships.argmax(axis=1),
        fuzzy=fuzzy,
        evidence=found.evidence,
        verdict=reasons.for_count(found, n_clusters),
        reasons=(reasons.for_means(first, len(found.rows), len(items)),),
    )


def _with_members(items: Judged, fuzzy: Fuzzy) -> Fuzzy:
    """Dissolve any group in which no item has its highest membership."""
    kept = np.unique(fuzzy.memberships.argmax(axis=1))
    if len(kept) == fuzzy.memberships.shape[1]:
        return fuzzy
    return _with_members(items, settled(items, fuzzy.step, fuzzy.centres[:, kept]))
