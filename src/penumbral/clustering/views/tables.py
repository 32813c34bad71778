"""The tables that an analyst hands on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from penumbral import limits
from penumbral.arrays import Floats
from penumbral.clustering.description.consensus import Statement
from penumbral.clustering.description.cross_tables import SMALL_BASE, Agreement, CrossTable
from penumbral.clustering.description.profiles import Profiles
from penumbral.clustering.description.traits import VOTES, part_name
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.answer import side
from penumbral.origin import Kind
from penumbral.render.document import TitledTable, matrix_table

_GROUPS_ACROSS = 30
"""A table with a column a group has this many of the largest."""
_LABELS_ACROSS = 12
"""With more labels than this, a comparison has a row for each pair."""
_CROSS_TABLES = 5
"""Only this many describing columns get a table of their own, beside those that were asked for."""
_SMALL = f"A * marks a base below {SMALL_BASE}."
_WITHHELD = "Answers that only one or two items gave are left out of the shares."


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


def groups_table(result: Clustering) -> TitledTable:
    frame = groups_frame(result)
    return TitledTable(
        "Groups",
        frame if result.given_names else frame.drop("name"),
        caption=f"{'Shares are weighted. ' * result.is_weighted}Staying is the share of the "
        "members that keep together when some items are left out. Cohesion says how alike they "
        "are, up to 1, and the typical item is the one most like the whole group.",
        shares=["share", "staying"],
    )


def traits_table(result: Clustering) -> TitledTable:
    rows = [
        (_group(result, t.group), t.criterion, t.difference, t.figures, t.answers)
        for t in result.traits
    ]
    header = ["group", "criterion", "difference", "group against the rest", "answers"]
    return TitledTable("What sets each group apart", pl.DataFrame(rows, header, orient="row"))


def consensus_tables(result: Clustering) -> Iterator[TitledTable]:
    found = result.consensus
    agreed = [(each, True) for each in found.supported] + [(each, False) for each in found.rejected]
    sides = "A side is yes or no, or one half of a scale."
    if agreed:
        caption = (
            f"The share of each group's answers that take this side. {sides} A statement is "
            "listed if in every group that share is over half by a one-sided test at 90%, which "
            "is the lower end of Wilson's interval."
        )
        yield _by_group(result, "Consensus", "most", agreed, caption)
    if found.divisive:
        caption = f"The share of each group's answers that take this side. {sides}"
        divisive = [(each, True) for each in found.divisive]
        yield _by_group(result, "The most divisive", "side", divisive, caption)


def solutions_tables(result: Clustering) -> Iterator[TitledTable]:
    rows = [
        (
            each.n_groups,
            _by_slashes(each.sizes),
            each.explained,
            each.stability,
            "best" * (each.n_groups == result.n_clusters),
        )
        for each in result.solutions
    ]
    yield TitledTable(
        "Numbers of groups compared",
        pl.DataFrame(rows, ["groups", "sizes", "explained", "stability", "note"], orient="row"),
        digits=2,
        caption="The best is the fewest groups whose share explained times stability is about the "
        "highest. Stability is 1 where the same groups always come back, and 0 by chance.",
        shares=["explained"],
        decimals={"explained": 1},
    )
    for fewer, more in pairwise(result.solutions):
        names = [[f"{g + 1} of {s.n_groups}" for g in range(s.n_groups)] for s in (fewer, more)]
        title = f"Who moves from {fewer.n_groups} to {more.n_groups} groups"
        yield matrix_table(title, fewer.moves_to(more), names[0], names[1], corner="group")


def questions_table(result: Clustering, profiles: Profiles) -> TitledTable:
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


def background_tables(result: Clustering) -> Iterator[TitledTable]:
    """Yield the test of every describing column, and the cross tables of the strongest."""
    ranked = sorted(
        result.cross_tables, key=lambda each: (not each.is_significant(), -each.strength)
    )
    if not ranked or result.n_clusters == 1:
        return
    rows = [
        (
            each.text,
            each.strength,
            _p_text(each.p_value),
            _standing(each, len(ranked)),
            _bases(each),
        )
        for each in ranked
    ]
    effective = " Bases are effective ones, which allow for the weights." * result.is_weighted
    yield TitledTable(
        "Background",
        pl.DataFrame(
            rows, ["column", "strength", "p", "significant", "base by group"], orient="row"
        ),
        digits=2,
        caption="Strength runs from 0 to 1. The test is Pearson's χ², or for a number the analysis "
        "of variance. Significant is p below 0.05, and “yes, alone” where that could be chance "
        f"among so many columns.{effective} {_SMALL}",
    )
    compared = {each.name for each in result.comparisons}
    strongest = [each for each in ranked if each.is_significant() or len(ranked) <= _CROSS_TABLES]
    for each in ranked:
        if each.name in compared and each.answers and not result.is_weighted:
            continue
        if (each.name in compared or each in strongest[:_CROSS_TABLES]) and each.values.size:
            yield _cross_table(result, each)


def _p_text(p_value: float | None) -> str:
    return "" if p_value is None else "< 0.001" if p_value < 0.001 else f"{p_value:.3f}"


def _standing(table: CrossTable, tests: int) -> str:
    return (
        "yes" if table.is_significant(tests) else "yes, alone" if table.is_significant() else "no"
    )


def _bases(table: CrossTable) -> str:
    bases = zip(table.bases[:_GROUPS_ACROSS], table.small_bases, strict=False)
    return " / ".join(f"{base:,.0f}{'*' * int(is_small)}" for base, is_small in bases)


def _cross_table(result: Clustering, table: CrossTable) -> TitledTable:
    values = np.vstack([table.overall, table.values]).T * (100 if table.answers else 1)
    figures = [f"% {answer}" for answer in table.answers] or ["mean"]
    found = _with_overall(result, {table.text: figures}, [*values], [table.counts] * len(figures))
    marks = ["", "", *("*" * int(small) for small in table.small_bases[:_GROUPS_ACROSS]), ""]
    return replace(
        found,
        title=f"Groups by {table.text}",
        amounts=() if table.answers else found.frame.columns,
        header=[title + mark for title, mark in zip(found.titles, marks, strict=True)],
        caption=found.caption + f" {_SMALL}" * any(marks) + f" {_WITHHELD}" * bool(table.withheld),
    )


def comparison_table(result: Clustering, comparison: Agreement) -> TitledTable:
    title = f"Groups against {comparison.name}"
    caption = _WITHHELD * (comparison.counts["items"].sum() < len(result.items))
    counts = comparison.counts.with_columns(pl.col("label").fill_null("(blank)"))
    labels, columns = np.unique(counts["label"].to_numpy(), return_inverse=True)
    if len(labels) > _LABELS_ACROSS:
        frame = counts.with_columns(pl.col("group") + 1)
        return TitledTable(
            title, frame, header=["group", comparison.name, "items"], caption=caption
        )
    cells = np.zeros((result.n_clusters, len(labels)), dtype=np.int64)
    np.add.at(cells, (counts["group"].to_numpy(), columns), counts["items"].to_numpy())
    names = [str(_group(result, group)) for group in range(result.n_clusters)]
    return matrix_table(title, cells, names, labels.tolist(), corner="group", caption=caption)


def items_table(result: Clustering) -> TitledTable:
    frame, groups = result.table(), range(result.n_clusters if result.is_fuzzy else 0)
    memberships = {f"membership_{group + 1}": f"in {result.names[group]}" for group in groups}
    front = [key for key in ("item", "group", "name") if key in frame.columns[:3]]
    caption = (
        "A coefficient says how like a group's centre the item is, up to 1, on the criteria that "
        "it answered. The next group's is blank where the tree placed the item against it."
    )
    if memberships:
        caption = "The percentages say how far the item belongs to each group."
        frame = frame.drop("coefficient", "next_coefficient")
    return TitledTable(
        "Items",
        frame.select(*front, *memberships, pl.exclude(*front, *memberships)),
        caption=caption,
        header={
            "next_group": "next best group",
            "next_coefficient": "its coefficient",
            "straight_line": "one answer throughout",
            **{
                f"group_of_{each.n_groups}": f"group of {each.n_groups}"
                for each in result.solutions
            },
            **memberships,
        },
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
) -> TitledTable:
    """Lay out rows of a figure for all items and each group, with the answers behind them."""
    values = np.array(rows).T[: _GROUPS_ACROSS + 1]
    columns = [*front.values(), *values, [*map(_by_slashes, answers)]]
    weighted = ", with the items' weights" * result.is_weighted
    return TitledTable(
        "",
        pl.DataFrame({str(key): column for key, column in enumerate(columns)}, nan_to_null=True),
        digits=1,
        caption=f"Among the items that answered{weighted}.{_cut(result)}",
        header=[*front, "All", *result.names[: len(values) - 1], "answers by group"],
    )


def _by_group(
    result: Clustering,
    title: str,
    heading: str,
    sides: Sequence[tuple[Statement, bool]],
    caption: str,
) -> TitledTable:
    """Lay out statements with a side each, and the shares and counts that take it."""
    shares = np.array([each.support if is_top else each.rejection for each, is_top in sides])
    figures = {f"group {g}": column for g, column in enumerate(shares.T[:_GROUPS_ACROSS].round(9))}
    answers = [each.answers[:_GROUPS_ACROSS] for each, _ in sides]
    counts = [
        _by_slashes(np.array(bases))
        if result.is_weighted
        else " / ".join(f"{s * n:,.0f} of {n:,}" for s, n in zip(own, bases, strict=False))
        for own, bases in zip(np.nan_to_num(shares), answers, strict=True)
    ]
    front = {"statement": [each.criterion for each, _ in sides], heading: [side(*s) for s in sides]}
    return TitledTable(
        title,
        pl.DataFrame({**front, **figures, "answers": counts}, nan_to_null=True),
        caption=caption + " Shares are weighted." * result.is_weighted + _cut(result),
        header=[*front, *result.names[: len(figures)], "answers by group"],
        shares=list(figures),
    )


def _by_slashes(counts: NDArray[Any]) -> str:
    return " / ".join(f"{count:,}" for count in counts[:_GROUPS_ACROSS].tolist())


def _cut(result: Clustering) -> str:
    return f" The {_GROUPS_ACROSS} largest groups." * (result.n_clusters > _GROUPS_ACROSS)
