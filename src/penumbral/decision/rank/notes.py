"""What a reader must know before trusting a ranking."""

from collections.abc import Iterator

import numpy as np

from penumbral.arrays import ratio
from penumbral.decision.methods.dominance import checked_items
from penumbral.decision.methods.normalisation import extremes
from penumbral.decision.methods.problem import Ranking
from penumbral.errors import Message, counted, option
from penumbral.sets.array import FuzzyArray

_NAMED_IN_A_NOTE = 10
"""More dominated items than this are counted in the note, and named in a table."""
_NEARLY_EQUAL = 0.05
"""Measurements within this share of each other are hardly worth a criterion's whole weight."""


def ranking_notes(ranking: Ranking) -> Iterator[Message]:
    """Yield the notes on the ranking that gives the answer."""
    method, problem = ranking.method, ranking.problem
    if isinstance(problem.weights, FuzzyArray) and not problem.multiplies(method):
        yield Message("This method takes each fuzzy weight as one number, made from its score.")
    for saturation in ranking.saturations:
        if stuck := int(saturation.fixed().sum()):
            yield Message(
                f"In {counted(stuck, 'item')}, {saturation.cause} fixes that degree of the "
                f"aggregate, whatever the other criteria say. {option('method', 'topsis')} does "
                "not saturate."
            )
    if method.by_range:
        yield from _stretched_criteria(ranking)


def dominance_notes(ranking: Ranking, title: str) -> Iterator[Message]:
    """Name the items that outrank a better one, in the ranking that a sentence calls ``title``."""
    if dominated := ranking.dominated:
        pairs = [f"{item!r} outranks {better!r}" for item, better in dominated.items()]
        told = (
            "; ".join(pairs)
            if len(pairs) <= _NAMED_IN_A_NOTE
            else f"{len(pairs):,} items outrank a better one, and a table names them all"
        )
        yield Message(
            f"By {title}, {told}. The better item is, in membership and non-membership, no worse "
            f"on any criterion and ahead on some. {option('method', 'topsis')} with no other "
            "option always puts it higher."
        )
    count = len(ranking.suspects)
    if count and (checked := checked_items(count)) < count:
        yield Message(
            f"By {title}, an item can outrank a better one. Only the first {checked:,} items were "
            "checked for that."
        )


def _stretched_criteria(ranking: Ranking) -> Iterator[Message]:
    plain = ranking.problem.matrix.plain
    if not plain.is_measurement.any():
        return
    low, high = extremes(plain.numbers)
    spread = ratio(high - low, np.abs(high))
    narrow = plain.is_measurement & (spread > 0) & (spread < _NEARLY_EQUAL)
    for at in np.flatnonzero(narrow & (ranking.weights[plain.criteria] > 0)):
        yield Message(
            f"{ranking.method.title} stretches each criterion over its range, so the step from "
            f"{low[at]:.10g} to {high[at]:.10g} on "
            f"{ranking.problem.table.criteria[plain.criteria[at]]!r} counts as much as any other "
            f"criterion's whole range. With {option('method', 'topsis')}, ratios count."
        )
