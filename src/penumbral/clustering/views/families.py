"""One table grouped in several families, side by side, as in Table 5 of Qu et al. (2022)."""

from itertools import combinations

import polars as pl

from penumbral.clustering.agreement import adjusted_rand
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.steps import NAMED_ITEMS, members_text, partitions_table
from penumbral.render.document import Table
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
    frame = families_frame(result)[1:]
    same, other = (
        frame.filter((pl.col("adjusted_rand") == 1) == agrees)["family"].to_list()
        for agrees in (True, False)
    )
    said = [
        f"as {joined(families, len(families))} it gives {what}"
        for families, what in ((same, "the same groups"), (other, "other groups"))
        if families
    ]
    return f"This is the table as {result.family}; {', and '.join(said)}."


def families_tables(result: Clustering) -> list[Table]:
    results = (result, *result.variants)
    tables = [
        Table(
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
        tables.append(Table("Partitions by family", pl.concat(cuts)))
    return tables


def _groups(result: Clustering) -> str:
    if len(result.items) > NAMED_ITEMS:
        return "sizes " + joined([f"{size:,}" for size in result.groups.sizes], most=8)
    labelled = list(zip(result.items, result.labels, strict=True))
    return members_text(
        [item for item, label in labelled if label == group]
        for group in dict.fromkeys(result.labels)
    )


def _coefficients(results: tuple[Clustering, ...]) -> Table:
    items = results[0].items
    pairs = list(combinations(range(len(items)), 2))
    rows = [(str(each.family), *(each.coefficients()[pair] for pair in pairs)) for each in results]
    header = ["family", *(f"{items[j]}–{items[k]}" for j, k in pairs)]
    return Table("Coefficients by family", pl.DataFrame(rows, orient="row"), header=header)
