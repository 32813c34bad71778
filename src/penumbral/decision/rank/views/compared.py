"""A comparison of rankings, and a sweep, in sentences and tables."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

import numpy as np
import polars as pl

from penumbral.decision.rank.comparison import Comparison, Outcome
from penumbral.decision.rank.request import Sweep
from penumbral.render.document import TitledTable, matrix_table
from penumbral.render.sentences import joined

_ITEMS_ACROSS = 8
"""How many items fit side by side, in a table or in a written order such as A ≻ B ≻ C."""
_COEFFICIENTS = {"spearman": "Spearman", "kendall": "Kendall", "ws": "WS"}


def tally_sentence(comparison: Comparison, noun: str) -> str:
    """Say who comes first most often, by the ranks in the table of the comparison."""
    firsts = np.array([outcome.ranks == 1 for outcome in comparison.outcomes.values()])
    wins, total = firsts.sum(axis=0), len(firsts)

    def who(count: int) -> list[str]:
        return [comparison.items[at] for at in comparison.order[wins[comparison.order] == count]]

    most, *fewer = np.unique(wins[wins > 0])[::-1].tolist()
    several = len(who(most)) > 1
    share = f"all {total}" if most == total else f"{most} of the {total}"
    lead = f"{joined(who(most))} {'each rank' if several else 'ranks'} first by {share} {noun}"
    rest = [f"{joined(who(count))}{' each' * (len(who(count)) > 1)} by {count}" for count in fewer]
    ties = " A shared first place counts for each." * bool(wins.sum() > total)
    return f"{'; '.join([lead, *rest])}.{ties}"


def comparison_sentences(comparison: Comparison) -> Iterator[str]:
    first, *others = comparison.outcomes.values()
    if not others:
        return
    if all(np.array_equal(first.ranks, other.ranks) for other in others):
        yield f"All {len(others) + 1} rankings that are compared have the same order."
        return
    defined = _against_first(comparison).drop_nulls().sort("spearman", maintain_order=True)
    if len(defined):
        least = defined.row(0, named=True)
        yield (
            f"The order least like that by {first.heading} is by "
            f"{comparison.outcomes[least['other']].heading}, with a Spearman coefficient of "
            f"{least['spearman']:z.3f}."
        )


def ranks_table(comparison: Comparison) -> TitledTable:
    return _side_by_side("Ranks compared", comparison, comparison.ranks, "by")


def orders_table(comparison: Comparison) -> TitledTable:
    first, *_ = comparison.outcomes.values()
    against = _against_first(comparison).select(*_COEFFICIENTS)
    orders = [_written(outcome, comparison) for outcome in comparison.outcomes.values()]
    itself = pl.DataFrame(dict.fromkeys(_COEFFICIENTS), against.schema)
    return TitledTable(
        "Orders compared",
        pl.DataFrame({"by": _headings(comparison), "order": orders}).hstack(
            pl.concat([itself, against])
        ),
        header=_COEFFICIENTS,
        caption=f"Each coefficient is with the order by {first.heading}, and 1 for the same order.",
    )


def comparison_details(comparison: Comparison) -> Iterator[TitledTable]:
    """Yield the scores, and each coefficient for every pair."""
    yield _side_by_side("Scores compared", comparison, comparison.scores, "by")
    places, headings = (
        {key: at for at, key in enumerate(comparison.outcomes)},
        _headings(comparison),
    )
    for key, title in _COEFFICIENTS.items():
        matrix = np.eye(len(places))
        for first, second, value in comparison.shown_correlations.select(
            "reference", "other", key
        ).rows():
            matrix[places[first], places[second]] = np.nan if value is None else value
        caption = "A row is the reference ranking." if key == "ws" else ""
        yield matrix_table(
            f"{title} coefficients", matrix, headings, headings, digits=3, caption=caption
        )


def sweep_sentence(swept: Comparison, sweep: Sweep) -> str:
    """Speak only of the values that were tried, since nothing is known of those between."""
    outcomes = [(value, swept.outcomes.get(sweep.key(value))) for value in sweep.values]
    tried = [(value, outcome) for value, outcome in outcomes if outcome]
    runs = [
        f"{joined(winners)} {_at([value for value, _ in run], sweep.symbol)}"
        for winners, run in groupby(tried, key=lambda each: each[1].winners)
    ]
    if all(np.array_equal(outcome.ranks, tried[0][1].ranks) for _, outcome in tried):
        return f"The order is the same {_at([value for value, _ in tried], sweep.symbol)}."
    return f"First place goes to {'; to '.join(runs)}."


def sweep_tables(swept: Comparison, sweep: Sweep) -> Iterator[TitledTable]:
    varies = f"as {sweep.symbol} varies"
    yield _side_by_side(f"Ranks {varies}", swept, swept.ranks, "value")
    yield _side_by_side(f"Scores {varies}", swept, swept.scores, "value")


def _at(values: Sequence[float], symbol: str) -> str:
    if len(values) <= 2:
        return f"at {symbol} = {joined([f'{value:g}' for value in values])}"
    return f"at the {len(values)} values of {symbol} from {values[0]:g} to {values[-1]:g}"


def _against_first(comparison: Comparison) -> pl.DataFrame:
    return comparison.shown_correlations.filter(reference=next(iter(comparison.outcomes)))


def _headings(comparison: Comparison) -> list[str]:
    return [outcome.heading for outcome in comparison.outcomes.values()]


def _side_by_side(
    title: str, comparison: Comparison, frame: pl.DataFrame, corner: str
) -> TitledTable:
    """A few items each have a column, as in a paper, and many each a row."""
    if len(frame) > _ITEMS_ACROSS:
        return TitledTable(title, frame, header=["item", *_headings(comparison)])
    values, items = frame.drop("item").to_numpy().T, frame["item"].to_list()
    return matrix_table(title, values, _headings(comparison), items, corner=corner)


def written_order(ranks: Iterable[tuple[str, int]], count: int) -> str:
    """Write the first of ``count`` items, which come best first with their ranks, as A ≻ B = C."""
    levels = groupby(islice(ranks, _ITEMS_ACROSS), key=lambda entry: entry[1])
    text = " ≻ ".join(" = ".join(item for item, _ in tied) for _, tied in levels)
    return text + " …" * (count > _ITEMS_ACROSS)


def _written(outcome: Outcome, comparison: Comparison) -> str:
    order = comparison.order[np.argsort(outcome.ranks[comparison.order], kind="stable")]
    return written_order(((comparison.items[at], outcome.ranks[at]) for at in order), len(order))
