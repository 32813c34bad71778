"""A panel's judges in sentences and tables."""

import math
from collections.abc import Iterator
from itertools import groupby

import polars as pl

from penumbral.decision.methods.judges import Judge, Judges
from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views.compared import written_order
from penumbral.decision.rank.views.firmness import would_lead
from penumbral.errors import counted
from penumbral.render.document import TitledTable
from penumbral.render.sentences import joined

_MOST_JUDGES, _MOST_EFFORT = 50, 200_000
"""Each judge costs two rankings, so a crowd or a large table is not gone through unasked."""


def shown_judges(result: RankRecord) -> Judges | None:
    return None if _is_a_crowd(result) or len(result.items) == 1 else result.judges


def _is_a_crowd(result: RankRecord) -> bool:
    count = len(result.origin.experts)
    effort = max(result.ranking.effort, math.prod(result.evening.panel.shape))
    return count > _MOST_JUDGES or count * effort > _MOST_EFFORT


def evening_sentences(result: RankRecord) -> Iterator[str]:
    if result.evening.shifted:
        yield (
            "Not every judge scored every item, so harsh and kind judges were evened out: each "
            "one's leaning was measured on the items that others scored too, and taken off."
        )
    if result.evening.unlinked:
        yield (
            "Some judges have no item in common, so their harshness could not be evened out: an "
            "item may lead only because it met a kinder judge."
        )


def judge_sentences(result: RankRecord) -> Iterator[str]:
    if (judges := shown_judges(result)) is None:
        if result.origin.judged and _is_a_crowd(result):
            yield "The panel is too large to check whether the winner depends on one judge."
        return
    if judges.kendall_w is not None:
        if len(result.winners) == 1:
            yield _backers(judges, result.winners[0])
        some = judges.shared_items < len(result.items)
        over = f" on the {counted(judges.shared_items, 'item')} that all scored" * some
        yield (
            f"The judges' agreement{over} (Kendall's W, from 0 for none to 1 for the same order) "
            f"is {judges.kendall_w:.2f}."
        )
    decisive = [judge for judge in judges.each if judge.winners_without not in (result.winners, ())]
    if decisive:
        told = (
            f"without {' or '.join(judge.name for judge in alike)}, {would_lead(winners)}"
            for winners, alike in groupby(sorted(decisive, key=_winners), _winners)
        )
        yield f"The winner depends on a single judge: {'; '.join(told)}."
    elif all(judge.winners_without for judge in judges.each):
        yield "Leaving out any one judge does not change first place."


def judge_tables(result: RankRecord) -> Iterator[TitledTable]:
    if judges := shown_judges(result):
        rows = [
            (judge.name, _order(judge), joined(judge.winners_without or ["no ranking"]))
            for judge in judges.each
        ]
        columns = ["judge", "own order", "winner without this judge"]
        yield TitledTable("Each judge's order", pl.DataFrame(rows, columns, orient="row"))


def _winners(judge: Judge) -> tuple[str, ...]:
    return judge.winners_without


def _backers(judges: Judges, winner: str) -> str:
    orders = [judge.ranks for judge in judges.each if winner in judge.ranks]
    backing = [ranks for ranks in orders if ranks[winner] == 1]
    some = len(orders) < len(judges.each)
    level = ", alone or in a tie" * any([*ranks.values()].count(1) > 1 for ranks in backing)
    if len(orders) == 1:
        return f"Only one judge ranked {winner}."
    return (
        f"{len(backing)} of the {len(orders)} judges{f' who ranked {winner}' * some} "
        f"put{'s' * (len(backing) == 1)} {winner} first{level}."
    )


def _order(judge: Judge) -> str:
    return written_order(judge.ranks.items(), len(judge.ranks)) or "no ranking"
