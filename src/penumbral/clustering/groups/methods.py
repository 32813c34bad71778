"""Run a method by its name."""

from dataclasses import dataclass

from penumbral import limits
from penumbral.clustering.groups import reasons
from penumbral.clustering.groups.alpha_cuts import closure_groups
from penumbral.clustering.groups.auto import auto_groups
from penumbral.clustering.groups.fuzzy import c_means_groups
from penumbral.clustering.groups.grouping import Grouping
from penumbral.clustering.groups.names import METHODS
from penumbral.clustering.groups.pilot import SAMPLE_ITEMS, pilot_search
from penumbral.clustering.groups.separation import best_candidate, candidates
from penumbral.clustering.hierarchy import check_alpha
from penumbral.clustering.items import Items, Judged
from penumbral.clustering.linkages.agglomerate import build_linkage, cut_into
from penumbral.errors import InputError, Message, check_choice, counted, option
from penumbral.parallel import Progress


@dataclass(frozen=True)
class GroupingMethod:
    """A method with the place where it cuts. ``alpha`` means the closure."""

    name: str
    n_clusters: int | None = None
    alpha: float | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.name, METHODS)
        if self.alpha is None:
            return
        check_alpha(self.alpha)
        if self.n_clusters is not None:
            raise InputError(
                f"{option('alpha')} and {option('n_clusters')} both say where to cut. Give one."
            )
        if self.name not in ("auto", "closure"):
            raise InputError(
                f"{option('alpha')} cuts the closure, so it does not go with "
                f"{option('method', self.name)}. Give {option('n_clusters')} instead."
            )

    def groups(self, items: Items, progress: Progress | None = None) -> Grouping:
        self._check(items)
        if self.name == "closure" or self.alpha is not None:
            return closure_groups(items.space, self.n_clusters, self.alpha, progress)
        if self.name == "auto":
            return auto_groups(items, self.n_clusters)
        if self.name == "c-means" and isinstance(items, Judged):
            return c_means_groups(items, self.n_clusters)
        return self._linkage_groups(items, progress)

    def _check(self, items: Items) -> None:
        count, asked = self.n_clusters or 0, option("n_clusters", self.n_clusters)
        if count > len(items):
            raise InputError(
                f"{asked} is more than the {counted(len(items), 'item')}. "
                f"Give at most {len(items):,}."
            )
        most = limits.C_MEANS_GROUPS if self.name == "c-means" else len(items)
        if self.name == "auto" and len(items) > SAMPLE_ITEMS:
            most = limits.AUTO_GROUPS
        if count > most:
            raise InputError(
                f"{asked} is more than the {most:,} groups that {option('method', self.name)} "
                f"can find here. Ask for fewer, or use {option('method', 'ward')}."
            )
        others = f"{option('method', 'average')} or {option('method', 'auto')}"
        if not isinstance(items, Judged):
            if self.name == "c-means":
                raise InputError(
                    f"{option('method', 'c-means')} needs the judgements themselves, of which its "
                    f"centres are made. For a ready matrix, use {others}."
                )
        elif self.name in ("ward", "c-means") and not items.is_geometric:
            points = "points on a sphere" if self.name == "ward" else "points"
            raise InputError(
                f"{option('method', self.name)} needs items as {points}, which only "
                f"{option('coefficient', 'geometric')} gives. Use that, or {others}."
            )

    def _linkage_groups(self, items: Items, progress: Progress | None) -> Grouping:
        linkage = build_linkage(items.space, self.name, progress)
        cuts = []
        if self.n_clusters is None:
            cuts = candidates(
                items.space, linkage, lambda ks: {k: cut_into(linkage, k) for k in ks}
            )
        if not cuts:
            labels = cut_into(linkage, self.n_clusters or 1)
            return Grouping(method=self.name, labels=labels, linkage=linkage)
        best, evidence = best_candidate(cuts), pilot_search(items).evidence
        said = (
            "This is the finest cut whose groups stand out."
            if best.stands_out
            else "No cut stands out, so this is the coarsest."
        )
        doubted = evidence.verdict == "none"
        return Grouping(
            method=self.name,
            labels=best.labels,
            linkage=linkage,
            evidence=evidence,
            verdict=reasons.verdict(evidence, best.count, best.count) if doubted else None,
            reasons=(Message(said),),
        )
