"""One table grouped in several families, side by side, as in Table 5 of Qu et al. (2022)."""

from itertools import combinations

import polars as pl

from penumbral.clustering.agreement import adjusted_rand
from penumbral.clustering.closure.steps import partitions
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.steps import NAMED_ITEMS, members_text, partitions_table
from penumbral.errors import counted
from penumbral.render.document import TitledTable
from penumbral.render.sentences import joined

_PAIRED_ITEMS = 6
"""Up to this many items, a row has room for every pair's coefficient."""


def families_frame(result: Clustering) -> pl.DataFrame:
    """Return each family's groups, and how far they agree with the first's."""
    rows = [
        (
            str(each.family),
            each.n_clusters,
            _groups(each),
            adjusted_rand(result.labels, each.labels),
        )
        for each in (result, *result.variants)
    ]
    return pl.DataFrame(rows, ["family", "groups", "partition", "adjusted_rand"], orient="row")


def families_sentence(result: Clustering) -> str:
    """Say at which numbers of groups each other family parts from the first."""
    said: dict[str, list[str]] = {}
    for other in result.variants:
        said.setdefault(_likeness(result, other), []).append(str(other.family))
    parts = [f"as {joined(families, len(families))} {what}" for what, families in said.items()]
    return f"This is the table as {result.family}; {'; '.join(parts)}."


def _likeness(first: Clustering, other: Clustering) -> str:
    agrees, count = (
        adjusted_rand(first.labels, other.labels) == 1,
        counted(first.n_clusters, "group"),
    )
    if not (first.interval and other.interval) or len(first.items) > NAMED_ITEMS:
        return f"it agrees at {count}" if agrees else "it gives other groups"
    own, theirs = (
        {len(cut.groups): set(cut.groups) for cut in partitions(each.items, each.linkage)}
        for each in (first, other)
    )
    differing = [str(k) for k in sorted(own | theirs) if own.get(k) != theirs.get(k)]
    if not differing:
        return "every partition is the same"
    but = f"it agrees at {count}, but " * agrees
    return f"{but}the partitions into {joined(differing)} groups differ"


def families_tables(result: Clustering) -> list[TitledTable]:
    results = (result, *result.variants)
    tables = [
        TitledTable(
            "Groups by family",
            families_frame(result),
            caption="Agreement is the adjusted Rand index with the first row.",
            header={"adjusted_rand": "agreement"},
        )
    ]
    if len(result.items) <= _PAIRED_ITEMS:
        tables.append(_coefficients(results))
    if len(result.items) <= NAMED_ITEMS and all(each.interval for each in results):
        cuts = [
            partitions_table(each).frame.insert_column(0, pl.lit(str(each.family)).alias("family"))
            for each in results
        ]
        tables.append(TitledTable("Partitions by family", pl.concat(cuts)))
    return tables


def _groups(result: Clustering) -> str:
    if len(result.items) > NAMED_ITEMS:
        return "sizes " + joined([f"{size:,}" for size in result.groups.sizes], most=8)
    labelled = list(zip(result.items, result.labels, strict=True))
    return members_text(
        [item for item, label in labelled if label == group]
        for group in dict.fromkeys(result.labels)
    )


def _coefficients(results: tuple[Clustering, ...]) -> TitledTable:
    items = results[0].items
    pairs = list(combinations(range(len(items)), 2))
    rows = [(str(each.family), *(each.coefficients()[pair] for pair in pairs)) for each in results]
    header = ["family", *(f"{items[j]}–{items[k]}" for j, k in pairs)]
    return TitledTable("Coefficients by family", pl.DataFrame(rows, orient="row"), header=header)
