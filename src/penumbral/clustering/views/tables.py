"""The tables that an analyst hands on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.clustering.description.cross_tables import Agreement, CrossTable
from penumbral.clustering.description.profiles import Profiles
from penumbral.clustering.description.traits import VOTES, part_name
from penumbral.clustering.record import Clustering
from penumbral.origin import Kind
from penumbral.render.document import Table, matrix_table

_GROUPS_ACROSS = 30
"""A table with a column a group has this many of the largest."""
_LABELS_ACROSS = 12
"""With more labels than this, a comparison has a row for each pair."""


def groups_frame(result: Clustering) -> pl.DataFrame:
    groups = result.groups
    typical = [result.items[item] if item >= 0 else None for item in groups.typical.tolist()]
    staying = result.reruns.staying_by_group if result.reruns else np.nan * groups.shares
    return pl.DataFrame(
        {
            "group": np.arange(1, result.n_clusters + 1),
            "name": result.names,
            "size": groups.sizes,
            "share": groups.shares,
            "staying": pl.Series(staying, nan_to_null=True),
            "cohesion": groups.cohesion,
            "typical": pl.Series(typical, dtype=pl.String),
        }
    )


def groups_table(result: Clustering) -> Table:
    frame = groups_frame(result)
    return Table(
        "Groups",
        frame if result.given_names else frame.drop("name"),
        caption=f"{'Shares are weighted. ' * result.is_weighted}Staying is the share of the "
        "members that keep together when some items are left out. Cohesion says how alike they "
        "are, up to 1, and the typical item is the one most like the whole group.",
        shares=["share", "staying"],
    )


def traits_table(result: Clustering) -> Table:
    rows = [
        (_group(result, t.group), t.criterion, t.difference, t.figures, t.answers)
        for t in result.traits
    ]
    header = ["group", "criterion", "difference", "group against the rest", "answers"]
    return Table("What sets each group apart", pl.DataFrame(rows, header, orient="row"))


def consensus_tables(result: Clustering) -> Iterator[Table]:
    found, sides = result.consensus, "Support is yes, or above the middle of a scale."
    agreed = [(each, "support", each.support) for each in found.supported]
    agreed += [(each, "reject", each.rejection) for each in found.rejected]
    if agreed:
        front = {
            "statement": [s.criterion for s, _, _ in agreed],
            "most": [v for _, v, _ in agreed],
        }
        caption = f"The share of each group's answers that take this side. {sides}"
        yield _by_group(result, "Consensus", front, [shares for *_, shares in agreed], caption)
    if found.divisive:
        front = {"statement": [each.criterion for each in found.divisive]}
        caption = f"The share of each group's answers that support the statement. {sides}"
        shares = [each.support for each in found.divisive]
        yield _by_group(result, "The most divisive", front, shares, caption)


def questions_table(result: Clustering, profiles: Profiles) -> Table:
    """Return every group's answers to every criterion."""
    rows = [
        (criterion, figure, values, profiles.answers[:, column])
        for column, criterion in enumerate(profiles.criteria)
        for figure, values in _figures(profiles, column)
    ]
    criteria, figures, values, answers = zip(*rows, strict=True)
    table = _with_overall(result, {"question": criteria, "figure": figures}, values, answers)
    return replace(
        table,
        title="Groups by question",
        digits=2 if Kind.DEGREES in profiles.kinds else 1,
        amounts=table.frame.columns if Kind.MEASUREMENT in profiles.kinds else (),
    )


def background_table(result: Clustering, table: CrossTable) -> Table:
    values = np.vstack([table.overall, table.values]).T * (100 if table.answers else 1)
    figures = [f"% {answer}" for answer in table.answers] or ["mean"]
    found = _with_overall(result, {table.text: figures}, [*values], [table.counts] * len(figures))
    amounts = () if table.answers else found.frame.columns
    return replace(found, title=f"Groups by {table.text}", amounts=amounts)


def comparison_table(result: Clustering, comparison: Agreement) -> Table:
    title = f"Groups against {comparison.name}"
    counts = comparison.counts.with_columns(pl.col("label").fill_null("(blank)"))
    labels, columns = np.unique(counts["label"].to_numpy(), return_inverse=True)
    if len(labels) > _LABELS_ACROSS:
        frame = counts.with_columns(pl.col("group") + 1)
        return Table(title, frame, header=["group", comparison.name, "items"])
    cells = np.zeros((result.n_clusters, len(labels)), dtype=np.int64)
    np.add.at(cells, (counts["group"].to_numpy(), columns), counts["items"].to_numpy())
    names = [str(_group(result, group)) for group in range(result.n_clusters)]
    return matrix_table(title, cells, names, labels.tolist(), corner="group")


def items_table(result: Clustering) -> Table:
    frame, groups = result.table(), range(result.n_clusters if result.is_fuzzy else 0)
    memberships = {f"membership_{group + 1}": f"in {result.names[group]}" for group in groups}
    front = [key for key in ("item", "group", "name") if key in frame.columns[:3]]
    caption = (
        "A coefficient says how like a group's centre the item is, up to 1, on the criteria that "
        "it answered."
    )
    return Table(
        "Items",
        frame.select(*front, *memberships, pl.exclude(*front, *memberships)),
        caption="The percentages say how far the item belongs to each group. " * bool(groups)
        + caption,
        header={"next_group": "next best group", "next_coefficient": "its coefficient"}
        | memberships,
        shares=list(memberships),
        split_by=front[-1] if 1 < result.n_clusters <= limits.C_MEANS_GROUPS else None,
    )


def _group(result: Clustering, group: int) -> int | str:
    return result.names[group] if result.given_names else group + 1


def _figures(profiles: Profiles, column: int) -> Iterator[tuple[str, Floats]]:
    """Yield a criterion's figures, each for all items and then for each group."""
    kind = profiles.kinds[column]
    means = np.vstack([profiles.overall[column], profiles.means[:, column]]).T
    parts = dict(zip(profiles.parts, means, strict=True))
    if kind is Kind.VOTE:
        cast = [part for part in VOTES if part in parts and _occurs(profiles, part)]
        yield from ((f"% {VOTES[part]}", 100 * parts[part]) for part in cast)
    elif kind in (Kind.CHOICE, Kind.CHOICES):
        yield "% chosen", 100 * means[0]
    elif kind is Kind.DEGREES:
        yield from ((part_name(part), mean) for part, mean in parts.items())
    else:
        yield "mean", means[0]


def _occurs(profiles: Profiles, part: str) -> bool:
    return bool((profiles.overall[:, profiles.parts.index(part)] > 0).any())


def _with_overall(
    result: Clustering,
    front: dict[str, Sequence[str]],
    rows: Sequence[Floats],
    answers: Sequence[NDArray[Any]],
) -> Table:
    """Lay out rows of a figure for all items and each group, with the answers behind them."""
    values = np.array(rows).T[: _GROUPS_ACROSS + 1]
    counts = [" / ".join(f"{count:,}" for count in each[:_GROUPS_ACROSS]) for each in answers]
    columns = [*front.values(), *values, counts]
    weighted = ", with the items' weights" * result.is_weighted
    return Table(
        "",
        pl.DataFrame({str(key): column for key, column in enumerate(columns)}, nan_to_null=True),
        digits=1,
        caption=f"Among the items that answered{weighted}.{_cut(result)}",
        header=[*front, "All", *result.names[: len(values) - 1], "answers by group"],
    )


def _by_group(
    result: Clustering,
    title: str,
    front: dict[str, list[str]],
    rows: Sequence[Sequence[float]],
    caption: str,
) -> Table:
    columns = np.array(rows).T[:_GROUPS_ACROSS].round(9)
    figures = {f"group {group}": column for group, column in enumerate(columns)}
    return Table(
        title,
        pl.DataFrame({**front, **figures}, nan_to_null=True),
        caption=caption + _cut(result),
        header=[*front, *result.names[: len(columns)]],
        shares=list(figures),
    )


def _cut(result: Clustering) -> str:
    return f" The {_GROUPS_ACROSS} largest groups." * (result.n_clusters > _GROUPS_ACROSS)
