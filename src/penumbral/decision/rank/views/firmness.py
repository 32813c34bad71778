"""How firm the winner is, in sentences and tables: by other methods, items and weights."""

import math
from collections.abc import Iterator, Sequence

import polars as pl

from penumbral.decision.methods.table import METHODS
from penumbral.decision.rank.record import RankRecord, TippingPoint
from penumbral.errors import Message, option
from penumbral.render.document import TitledTable
from penumbral.render.sentences import joined

_DIGITS = range(3, 11)
"""The decimals of a weight in a sentence: the fewest at which it is true."""
_A_NUDGE = 1e-6
"""A smaller change of weight than this only breaks a tie."""
_TOLD_ONE_BY_ONE = 3
"""More reversals than this are counted in the sentence, and named in a table."""


def sentences(result: RankRecord) -> Iterator[str]:
    if result.is_large:
        return
    if len(result.request.methods) == 1:
        yield _agreement_sentence(result)
    yield from _reversal_sentences(result)
    yield from _weight_sentences(result)


def tables(result: RankRecord, by_method: bool) -> Iterator[TitledTable]:
    if result.is_large or len(result.items) == 1:
        return
    if by_method and not (result.comparison or result.scale or result.methods_agree):
        yield _verdicts_table(result)
    yield from _reversal_tables(result)
    yield from _weight_tables(result)


def _agreement_sentence(result: RankRecord) -> str:
    able = [verdict for verdict in result.agreement if not verdict.refusal]
    which = "" if len(able) == len(METHODS) else " that can rank this table"
    if result.methods_agree:
        return f"All {len(able)} methods{which} agree on first place."
    if result.scale:
        same = sum(verdict.winners == result.winners for verdict in able) - 1
        return Message(
            f"{same} of {len(able) - 1} other methods {'has' if same == 1 else 'have'} the same "
            f"winner: {option('method', 'all')} compares them."
        )
    camps: dict[tuple[str, ...], list[str]] = {}
    for verdict in able:
        camps.setdefault(verdict.winners, []).append(METHODS[verdict.method].title)
    largest = max(camps.values(), key=len)
    parts = [
        f"{joined(winners)} by "
        + (
            f"{len(by)} of the {len(able)} methods"
            if by is largest and len(by) > 3
            else joined(by, len(by))
        )
        for winners, by in sorted(camps.items(), key=lambda camp: -len(camp[1]))
    ]
    return f"The methods disagree on the winner: {'; '.join(parts)}."


def _verdicts_table(result: RankRecord) -> TitledTable:
    rows = [
        (METHODS[one.method].heading, "gives no ranking" if one.refusal else joined(one.winners))
        for one in result.agreement
    ]
    return TitledTable("Winner by method", pl.DataFrame(rows, ["method", "winner"], orient="row"))


def _reversal_sentences(result: RankRecord) -> Iterator[str]:
    found = result.reversals
    if len(found) > _TOLD_ONE_BY_ONE:
        yield (
            f"The winner depends on items that lose: dropping any one of {len(found)} of them "
            "would change it. A table names them."
        )
    elif found:
        told = (f"without {each.dropped}, {would_lead(each.winners)}" for each in found)
        yield f"The winner depends on an item that loses: {'; '.join(told)}."
    elif (
        result.dropping_losers.complete
        and not result.scale
        and len(result.items) > max(2, len(result.winners))
    ):
        yield "Dropping any one losing item leaves first place as it is."


def _reversal_tables(result: RankRecord) -> Iterator[TitledTable]:
    if len(result.reversals) > _TOLD_ONE_BY_ONE:
        rows = [(each.dropped, joined(each.winners)) for each in result.reversals]
        frame = pl.DataFrame(rows, ["without", "winner"], orient="row")
        caption = "" if result.dropping_losers.complete else "Not every losing item was tried."
        yield TitledTable("Losing items that decide the winner", frame, caption=caption)


def _weight_sentences(result: RankRecord) -> Iterator[str]:
    if len(result.criteria) == 1 or result.moving_weights is None:
        return
    if not result.tipping_points:
        yield "No change in one weight changes first place."
        return
    tip = result.tipping_points[0]
    verb = "raising" if tip.change > 0 else "lowering"
    if abs(tip.change) < _A_NUDGE and (result.ranking.ranks_by_score == 1).sum() > 1:
        yield f"The tie rests on the weights: {verb} that of {tip.criterion} at all breaks it."
        return
    digits, weight, winners = _stated(result, tip)
    yield (
        f"The smallest change in one weight that changes the winner: {verb} {tip.criterion} from "
        f"{tip.weight:.{digits}f} to {weight:.{digits}f} puts {joined(winners)} first"
        f"{', in a tie' * (len(winners) > 1)}."
    )
    if result.ranking.problem.multiplies(result.ranking.method):
        yield "These crisp weights start equal, and act on top of the fuzzy ones."


def _weight_tables(result: RankRecord) -> Iterator[TitledTable]:
    if not result.tipping_points:
        return
    stated = [(tip, *_stated(result, tip)) for tip in result.tipping_points]
    rows = [
        (tip.criterion, tip.weight, weight, weight - tip.weight, joined(winners))
        for tip, _, weight, winners in stated
    ]
    yield TitledTable(
        "Weights that change the winner",
        pl.DataFrame(rows, ["criterion", "weight", "new weight", "change", "winner"], orient="row"),
        digits=max(digits for _, digits, _, _ in stated),
        caption="One weight moves, and the others keep their proportions.",
    )


def _stated(result: RankRecord, tip: TippingPoint) -> tuple[int, float, tuple[str, ...]]:
    """Return the decimals of the first round weight past the tip, that weight and its winners."""
    past = math.ceil if tip.change > 0 else math.floor
    for digits in _DIGITS:
        weight = past(tip.new_weight * 10**digits) / 10**digits
        winners = result.winners_with(tip.criterion, weight)
        if winners != tip.winners:  # A tip at a round weight is a tie there.
            weight = min(max(weight + math.copysign(10**-digits, tip.change), 0), 1)
            winners = result.winners_with(tip.criterion, weight)
        if winners == tip.winners and round(tip.weight, digits) != round(weight, digits):
            break
    return digits, weight, winners


def would_lead(winners: Sequence[str]) -> str:
    return f"{joined(winners)} would {'share first place' if len(winners) > 1 else 'rank first'}"
