"""A panel's judges in sentences and tables."""

from collections.abc import Iterator
from itertools import groupby

import polars as pl

from penumbral.decision.methods.judges import Judge, Judges
from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views.compared import written_order
from penumbral.decision.rank.views.firmness import would_lead
from penumbral.errors import counted
from penumbral.render.document import Table
from penumbral.render.sentences import joined

_MOST_JUDGES, _MOST_EFFORT = 50, 200_000
"""Each judge costs two rankings, so a crowd or a large table is not gone through unasked."""


def shown_judges(result: RankRecord) -> Judges | None:
    count = len(result.origin.experts)
    affordable = count <= _MOST_JUDGES and count * result.ranking.effort <= _MOST_EFFORT
    return result.judges if affordable and len(result.items) > 1 else None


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
        return
    if judges.kendall_w is not None and len(result.winners) == 1:
        backers = sum(judge.ranks.get(result.winners[0]) == 1 for judge in judges.each)
        yield (
            f"{backers} of the {len(judges.each)} judges put{'s' * (backers == 1)} "
            f"{result.winners[0]} first{_or_level(judges, result.winners[0])}."
        )
    if judges.kendall_w is not None:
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


def judge_tables(result: RankRecord) -> Iterator[Table]:
    if judges := shown_judges(result):
        rows = [
            (judge.name, _order(judge), joined(judge.winners_without or ["no ranking"]))
            for judge in judges.each
        ]
        columns = ["judge", "own order", "winner without this judge"]
        yield Table("Each judge's order", pl.DataFrame(rows, columns, orient="row"))


def _winners(judge: Judge) -> tuple[str, ...]:
    return judge.winners_without


def _or_level(judges: Judges, winner: str) -> str:
    backing = (judge.ranks for judge in judges.each if judge.ranks.get(winner) == 1)
    return ", alone or in a tie" * any([*ranks.values()].count(1) > 1 for ranks in backing)


def _order(judge: Judge) -> str:
    return written_order(judge.ranks.items(), len(judge.ranks)) or "no ranking"
