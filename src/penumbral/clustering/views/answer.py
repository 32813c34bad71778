"""The groups in plain sentences, for a reader who knows no method by name."""

from collections import Counter

import numpy as np

from penumbral.clustering.description.consensus import Statement
from penumbral.clustering.description.cross_tables import CrossTable
from penumbral.clustering.description.traits import Trait
from penumbral.clustering.groups.auto import FEW_ITEMS
from penumbral.clustering.groups.checks import CONFIRMING, RERUNS
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.steps import interval_text
from penumbral.errors import Message, counted, option
from penumbral.origin import Kind
from penumbral.render.cells import share_text
from penumbral.render.sentences import joined

_METHOD_NAMES = {
    "c-means": "fuzzy c-means",
    "closure": "the closure",
    "ward": "Ward's method",
    "average": "average linkage",
    "complete": "complete linkage",
}
"""Each method as a sentence names it."""
_GROUPS_IN_WORDS, _TRAITS_IN_WORDS, _MEMBERS_IN_WORDS = 8, 3, 6
"""Sentences go this far. The tables have the rest."""
_MARKED_GAP, _FEWEST_DESCRIBED = 0.25, 10
"""A group's background is mentioned where its share leads by this much, among this many items."""
_ONLY_LEVEL = 2 / 3
"""Groups differ mainly in level where that is this share of all their differences."""
_PERSONAL = (Kind.VOTE, Kind.RATING, Kind.CHOICE, Kind.CHOICES)
"""Answers of these kinds make a table a survey, whose summary names nobody."""
_STABLE, _FAIRLY_STABLE = 0.8, 0.55
"""The stability from which groups are called so."""


def summary(result: Clustering) -> list[str]:
    """Return the answer, each group, what they share, and how far to trust them."""
    if result.n_clusters == 1:
        doubts = [*filter(None, [result.verdict]), *_one_group_again(result)]
        return [_answer(result), *doubts, *_consensus(result)]
    return [
        _answer(result),
        *_compared(result),
        *(_group(result, group) for group in range(min(result.n_clusters, _GROUPS_IN_WORDS))),
        *_consensus(result),
        *filter(None, [result.verdict]),
        *_only_level(result),
        _explained(result),
        *_stability(result),
        *_doubts(result),
    ]


def is_by_request(result: Clustering) -> bool:
    """Say whether the reader asked for the method, and so knows its name."""
    return result.settings["method"] != "auto" or result.settings["alpha"] is not None


def names_its_method(result: Clustering) -> bool:
    """A table as small as a paper's gets the published method's terms unasked."""
    return is_by_request(result) or (result.method == "closure" and len(result.items) <= FEW_ITEMS)


def _answer(result: Clustering) -> str:
    items = counted(len(result.items), "item")
    if result.n_clusters == 1 and result.evidence and result.evidence.verdict == "none":
        return f"The {items} show no real groups, so they stay in one."
    if _is_continuum(result) and result.n_clusters > 1:
        return f"The {items} form a continuum, cut here into {result.n_clusters:,} groups."
    forms = "forms" if len(result.items) == 1 else "form"
    cut = f", for α in {interval_text(*result.interval)}" if result.interval else ""
    method = f" by {_METHOD_NAMES[result.method]}{cut}" * names_its_method(result)
    return f"The {items} {forms} {counted(result.n_clusters, 'group')}{method}."


def _is_continuum(result: Clustering) -> bool:
    return result.evidence is not None and result.evidence.verdict == "continuum"


def _compared(result: Clustering) -> list[str]:
    if not result.solutions:
        return []
    return [
        f"Of {result.solutions[0].n_groups} to {result.solutions[-1].n_groups} groups, "
        f"{result.n_clusters} is the best by the share explained and stability together."
    ]


def _only_level(result: Clustering) -> list[str]:
    profiles = result.profiles
    if not profiles or result.settings.get("centre_rows") or profiles.level_share < _ONLY_LEVEL:
        return []
    return [
        Message(
            "The groups differ mainly in how high they rate everything. "
            f"{option('centre_rows', True)} takes out each one's own level, and groups by the rest."
        )
    ]


def _group(result: Clustering, group: int) -> str:
    size, share = int(result.groups.sizes[group]), share_text(result.groups.shares[group])
    who = f"{counted(size, 'item')} ({share}{' by weight' * result.is_weighted})"
    if not (result.profiles and set(result.profiles.kinds).intersection(_PERSONAL)):
        who += _members(result, group)
    named = group < len(result.given_names)
    subject = f"Group {group + 1}" + (f", “{result.names[group]}”," if named else "")
    traits = [trait for trait in result.traits if trait.group == group][:_TRAITS_IN_WORDS]
    compared = f" Compared with the rest, it has {_differences(traits)}." if traits else ""
    return f"{subject} has {who}.{compared}{_background(result.cross_tables, group)}"


def _members(result: Clustering, group: int) -> str:
    if result.groups.sizes[group] <= _MEMBERS_IN_WORDS:
        members = np.flatnonzero(result.labels == group)
        return ": " + joined([result.items[item] for item in members], _MEMBERS_IN_WORDS)
    examples = [result.items[item] for item in result.groups.examples[group] if item >= 0]
    return f", such as {joined(examples)}" if examples else ""


def _differences(traits: list[Trait]) -> str:
    """Name each kind of difference once, with the criteria on which it shows."""
    places: dict[str, list[str]] = {}
    for trait in traits:
        places.setdefault(trait.difference, []).append(f"“{trait.criterion}” ({trait.figures})")
    return joined([f"{kind} on {joined(criteria)}" for kind, criteria in places.items()])


def _background(tables: tuple[CrossTable, ...], group: int) -> str:
    """Name the one answer to a describing column that is most typical of the group."""
    leads = [
        (own - others, table.text, answer, own, others)
        for table in tables
        if table.answers
        and table.is_significant(len(tables))
        and table.bases[group] >= _FEWEST_DESCRIBED
        for answer, own, others in zip(
            table.answers, table.values[group], table.others[group], strict=True
        )
        if own - others >= _MARKED_GAP
    ]
    if not leads:
        return ""
    _, column, answer, own, others = max(leads)
    figures = f"{share_text(round(own, 9))} against {share_text(round(others, 9))}"
    return f" Under “{column}”, it has more “{answer}” ({figures})."


def _consensus(result: Clustering) -> list[str]:
    if not result.profiles or not {Kind.VOTE, Kind.RATING} & set(result.profiles.kinds):
        return []
    found, who = result.consensus, "Most of every group" if result.n_clusters > 1 else "Most"
    said = [
        f"{who} {_first_of(statements, is_top)}."
        for is_top, statements in ((True, found.supported), (False, found.rejected))
        if statements
    ]
    if result.n_clusters > 1 and not said:
        said.append("No statement has a clear majority on the same side in every group.")
    for first in found.divisive[:1]:
        support = np.array(first.support)
        ends = [
            f"{share_text(round(support[group], 9))} in {result.names[group]}"
            for group in (np.nanargmax(support), np.nanargmin(support))
        ]
        what = f"the share {side(first, True)}" if first.ends else "support"
        said.append(
            f"The most divisive is “{first.criterion}”: {what} runs from {ends[0]} to {ends[1]}."
        )
    return said


def side(statement: Statement, is_top: bool) -> str:
    """Name one side of a statement, by its end of the scale where the direction is not known."""
    if statement.ends:
        return f"towards “{statement.ends[is_top]}”"
    return "support" if is_top else "reject"


def _first_of(statements: tuple[Statement, ...], is_top: bool) -> str:
    first, verb = f"“{statements[0].criterion}”", side(statements[0], is_top)
    count = sum(side(each, is_top) == verb for each in statements)
    what = first if count == 1 else f"{count:,} statements, above all {first}"
    return f"answer {verb} on {what}" if statements[0].ends else f"{verb} {what}"


def _explained(result: Clustering) -> str:
    found, share = result.explanation, share_text(result.explained)
    if not found.hidden:
        return f"The groups account for {share} of the variation between the items."
    said = (
        f"The groups explain {share} of the answers: knowing an item's group makes guesses at "
        "answers that were hidden that much better."
    )
    if found.abstentions > max(found.share, 0.01):
        said += f" They also explain {share_text(found.abstentions)} of who abstains on what."
    return said


def _stability(result: Clustering) -> list[str]:
    reruns = result.reruns
    if reruns is None:
        return ["Stability could not be tested: the items are too few to leave any out."]
    runs, same = len(reruns.counts), reruns.counts.count(result.n_clusters)
    word = "stable" if reruns.stability >= _STABLE and same == runs else "fairly stable"
    word = (
        word
        if reruns.stability >= _FAIRLY_STABLE and same >= min(CONFIRMING, runs)
        else "not stable"
    )
    verdict = "The cuts are a choice" if _is_continuum(result) else f"They are {word}"
    left_out = "a fifth of the items" if reruns.items > RERUNS else "one item"
    if reruns.items < len(result.items):
        left_out = f"a fifth of a sample of {reruns.items:,} items"
    said = (
        f"{verdict}: in {counted(runs, 'run')} that each left out {left_out}, "
        f"{share_text(reruns.staying)} of the rest stayed with their group."
    )
    if same < runs:
        others = Counter(sorted(reruns.counts))
        del others[result.n_clusters]
        found = [f"{counted(n, 'run')} found {counted(k, 'group')}" for k, n in others.items()]
        said += f" In place of {result.n_clusters:,}, {joined(found, RERUNS)}."
    return [said]


def _one_group_again(result: Clustering) -> list[str]:
    if result.settings["n_clusters"] or result.reruns is None:
        return []
    counts = result.reruns.counts
    return [
        f"One group explains nothing. Of {counted(len(counts), 'run')} that each left out some "
        f"of the items, {counts.count(1)} found no groups either."
    ]


def _doubts(result: Clustering) -> list[str]:
    kinds = {
        "Borderline, with another group about as near": result.fit.borderline,
        "Uncertain, with few answers": result.fit.sparse,
        "Marked, with one answer throughout": result.fit.straight_line,
    }
    return [
        f"{kind}: {counted(int(marked.sum()), 'item')}."
        for kind, marked in kinds.items()
        if marked.any()
    ]
