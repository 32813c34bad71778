"""What a grouping found, as frozen data."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from penumbral import limits
from penumbral.arrays import Floats, Indices
from penumbral.blas import one_blas_thread
from penumbral.clustering.closure.steps import Steps
from penumbral.clustering.description.consensus import Consensus, consensus_of
from penumbral.clustering.description.cross_tables import Agreement, CrossTable, cross_table
from penumbral.clustering.description.fit import GroupFit, ItemFit
from penumbral.clustering.description.profiles import GROUPS_DESCRIBED, Profiles, group_profiles
from penumbral.clustering.description.solutions import Solution
from penumbral.clustering.description.traits import Trait, group_traits
from penumbral.clustering.groups.checks import Checks, Reruns
from penumbral.clustering.groups.cross_validation import Explained
from penumbral.clustering.groups.grouping import Evidence, Grouping
from penumbral.clustering.groups.patterns import patterns_of
from penumbral.clustering.groups.pilot import SAMPLE_ITEMS
from penumbral.clustering.items import Judged
from penumbral.clustering.linkages.agglomerate import build_linkage
from penumbral.clustering.order import evenly_spaced, relabelled
from penumbral.clustering.source import Input
from penumbral.errors import InputError, Message, option
from penumbral.origin import Origin, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import check_matrix_size
from penumbral.sets.family import Family
from penumbral.sets.groups import Groups
from penumbral.sets.sparse import dense


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Clustering:
    """Items are in the order of the input. What costs time is worked out when first read."""

    origin: Origin
    settings: Mapping[str, object]
    notes: tuple[Message, ...]
    skipped: tuple[Skipped, ...]
    items: tuple[str, ...]
    labels: Indices
    """Each item's group, from 0 for the largest. Tables and views count from 1."""
    given_names: tuple[str, ...]
    fit: ItemFit
    groups: GroupFit
    comparisons: tuple[Agreement, ...]
    steps: Steps | None
    variants: "tuple[Clustering, ...]" = ()
    """The result in each further family of ``as_family``."""
    solutions: tuple[Solution, ...] = ()
    """The groups for each number that was compared, the lowest first."""
    _input: Input
    _checks: Checks

    @property
    def n_clusters(self) -> int:
        return len(self.groups.sizes)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each group's name: as given, or "Group 1" and so on."""
        unnamed = range(len(self.given_names) + 1, self.n_clusters + 1)
        return (*self.given_names, *(f"Group {number}" for number in unnamed))

    @property
    def method(self) -> str:
        """The method used: "c-means", "closure", "ward", "average" or "complete", never "auto"."""
        return self._grouping.method

    @property
    def is_fuzzy(self) -> bool:
        return self._grouping.fuzzy is not None

    @cached_property
    def memberships(self) -> Floats:
        """Items × groups. Each row sums to 1, and holds only 0 and 1 unless ``is_fuzzy``."""
        if self._grouping.fuzzy:
            return self._grouping.fuzzy.memberships[self._places]
        check_matrix_size(len(self.items), self.n_clusters)
        return (self.labels[:, None] == np.arange(self.n_clusters)).astype(np.float64)

    @property
    def explained(self) -> float:
        """The share of hidden answers that the groups explain, from 0 to 1.

        Where none can be hidden it is the share of the variation, as ``explanation`` tells.
        """
        return self.explanation.share

    @property
    def explanation(self) -> Explained:
        return self._checks.explained

    @property
    def stability(self) -> float | None:
        """How well the groups return with a fifth of the items left out: 1 wholly, 0 by chance.

        None where that cannot be tried. ``reruns`` has the details.
        """
        return self.reruns.stability if self.reruns else None

    @property
    def reruns(self) -> Reruns | None:
        return self._checks.reruns

    @property
    def evidence(self) -> Evidence | None:
        """Whether the data hold real groups, where that was tested."""
        return self._grouping.evidence

    @property
    def verdict(self) -> Message | None:
        """The same in plain words."""
        return self._grouping.verdict

    @property
    def reasons(self) -> tuple[Message, ...]:
        """The verdict, and then what was chosen, and why."""
        return (*filter(None, [self.verdict]), *self._grouping.reasons)

    @property
    def refined(self) -> bool:
        """Whether items were placed after any cut, so groups need not be the tree's branches."""
        return self._grouping.refined or self.is_fuzzy

    @property
    def interval(self) -> tuple[float, float] | None:
        """For an α-cut of the closure, the α values (above, up to] that give these groups."""
        return self._grouping.interval

    @property
    def comparison(self) -> Agreement | None:
        """The first of ``comparisons``."""
        return self.comparisons[0] if self.comparisons else None

    @cached_property
    def sets(self) -> FuzzyArray | None:
        """The judgements; None for a ready matrix or a Dask frame."""
        table = self._input.table
        return None if table is None or table.sets is None else dense(table.sets)

    @property
    def family(self) -> Family | None:
        return self._input.table.family if self._input.table else None

    @property
    def weights(self) -> Floats | None:
        return self._input.table.weights if self._input.table else None

    @property
    def is_weighted(self) -> bool:
        """Whether the items have weights of their own."""
        return self._input.item_weights is not None

    @cached_property
    def patterns(self) -> Groups:
        """The groups as ``recognise`` takes them, with their ``centres`` as fuzzy sets."""
        if not isinstance(self._input.items, Judged) or self.n_clusters > limits.C_MEANS_GROUPS:
            raise InputError(
                f"{option('patterns')} needs at most {limits.C_MEANS_GROUPS} groups that were "
                "found in judgements, not in a ready matrix."
            )
        return patterns_of(self._input.items, self._grouping, self.names, self.origin)

    @cached_property
    def profiles(self) -> Profiles | None:
        """Each group's mean answers beside the other items'; None for a ready matrix."""
        if self._input.table is None:
            return None
        with one_blas_thread():
            return group_profiles(self._input.table, self.labels, self._item_weights)

    @cached_property
    def traits(self) -> tuple[Trait, ...]:
        """What sets each group apart: by group, the strongest first."""
        return group_traits(self.profiles) if self.profiles else ()

    @cached_property
    def consensus(self) -> Consensus:
        """The statements that every group supports or rejects, and the most divisive."""
        few = self.n_clusters <= limits.C_MEANS_GROUPS
        return consensus_of(self.profiles) if self.profiles and few else Consensus()

    @cached_property
    def cross_tables(self) -> tuple[CrossTable, ...]:
        """Each column that describes the items, by group, with a test of significance."""
        columns = self.origin.background if self.n_clusters <= GROUPS_DESCRIBED else ()
        return tuple(cross_table(each, self.labels, self._item_weights) for each in columns)

    @cached_property
    def tree(self) -> Floats:
        """The linkage that the groups came from, or for c-means Ward's, of ``tree_items``."""
        tree = self._grouping.linkage
        if tree is None:
            tree = build_linkage(self._checks.sample.take(self._tree_in_sample).space, "ward")
        return relabelled(tree, self._leaves)

    @cached_property
    def tree_items(self) -> Indices:
        """The item at each leaf of ``tree``: all, unless the method began with a sample."""
        return np.sort(self._leaves)

    @cached_property
    def linkage(self) -> Floats:
        """SciPy's matrix of all items. Height is 1 − coefficient (1 − α), or Ward's distance."""
        if len(self.tree_items) == len(self.items):
            return self.tree
        method = "ward" if self.is_fuzzy else self.method
        try:
            whole = build_linkage(self._input.items.space, method)
        except InputError:
            raise InputError(
                f"A linkage of all {len(self.items):,} items is past the limit of {method}. "
                "Use the result's tree, which joins the sample in its tree_items."
            ) from None
        return relabelled(whole, self._input.order)

    def coefficients(self, items: ArrayLike | None = None) -> Floats:
        """Return the matrix of coefficients among the items at these positions, or among all."""
        chosen = self._places if items is None else self._places[np.asarray(items)]
        if self.is_fuzzy and np.isin(chosen, self._checks.rows).all():
            # C-means never holds all items as points, and the charts need not make it.
            rows = self._checks.rows.searchsorted(chosen)
            return self._checks.sample.subsample(rows).space.coefficients()
        return self._input.items.space.coefficients(chosen)

    def detached(self) -> Self:
        """Work out now whatever the views need of the partitions, so that Dask may then close."""
        _ = self.profiles, self._checks.sample, [variant.detached() for variant in self.variants]
        return self

    def table(self) -> pl.DataFrame:
        fit, shown = self.fit, self.memberships.T if self.is_fuzzy else ()
        named = {"name": pl.Series(self.names).gather(self.labels)} if self.given_names else {}
        columns = {
            "item": pl.Series(self.items, dtype=pl.String),
            "group": self.labels + 1,
            **named,
            "coefficient": fit.own,
            "next_group": pl.Series(fit.next_group + 1).replace(0, None),
            # Where a tree or a membership decided, the coefficient can say otherwise.
            "next_coefficient": pl.Series(
                np.where(fit.next > fit.own, np.nan, fit.next), nan_to_null=True
            ),
            "borderline": fit.borderline,
            "uncertain": fit.sparse,
            "straight_line": fit.straight_line,
            **{f"membership_{group}": own for group, own in enumerate(shown, start=1)},
            **{f"group_of_{each.n_groups}": each.labels + 1 for each in self.solutions},
        }
        for comparison in self.comparisons:
            taken = comparison.name.casefold() in (*columns, "memberships")
            columns[f"compared_{comparison.name}" if taken else comparison.name] = comparison.values
        return pl.DataFrame(columns)

    @property
    def _grouping(self) -> Grouping:
        return self._checks.grouping

    @cached_property
    def _places(self) -> Indices:
        """Where each item is in the order of content."""
        return np.argsort(self._input.order)

    @property
    def _item_weights(self) -> Floats:
        return self._input.items.item_weights[self._places]

    @property
    def _tree_in_sample(self) -> Indices:
        return evenly_spaced(len(self._checks.rows), SAMPLE_ITEMS)

    @property
    def _leaves(self) -> Indices:
        leaves = self._checks.rows[self._tree_in_sample] if self.is_fuzzy else self._grouping.leaves
        return self._input.order if leaves is None else self._input.order[leaves]
