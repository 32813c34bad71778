"""A ranking's working: from the cells to the scores."""

from collections.abc import Iterator

import polars as pl

from penumbral.decision.methods.aggregates import ArithmeticMean
from penumbral.decision.methods.reference_points import TextbookTopsis, Topsis
from penumbral.decision.rank.record import RankRecord
from penumbral.render.document import TitledTable, matrix_table
from penumbral.render.tuples import tuples_table
from penumbral.sets.array import FuzzyArray
from penumbral.sets.display import long_frame

_TITLES = {
    "fuzzy_weights": "Fuzzy weights",
    "cells": "Cells as scored",
    "points": "Best and worst points",
}
_ROW_NAMES = {"fuzzy_weights": "", "cells": "item", "points": "point"}
"""What a row of each array is, where it has several."""


def working(result: RankRecord) -> dict[str, object]:
    """Return each step by its key in the JSON."""
    arrays = {key: _long(key, sets) for key, sets in _arrays(result).items()}
    return {**arrays, **result.ranking.scorer.matrices(), "scores": _figures(result)}


def step_tables(result: RankRecord, wide: bool) -> Iterator[TitledTable]:
    """Yield the steps; arrays have a row a cell or, if ``wide``, a tuple a cell."""
    for key, sets in _arrays(result).items():
        if wide:
            yield tuples_table(_TITLES[key], sets, corner=_ROW_NAMES[key])
        else:
            yield _table(_TITLES[key], _long(key, sets))
    for key, values in result.ranking.scorer.matrices().items():
        title = _in_words(key).capitalize()
        yield matrix_table(title, values, result.items, result.criteria, corner="item")
    yield _table("From cells to scores", _figures(result))


def _arrays(result: RankRecord) -> dict[str, FuzzyArray]:
    scorer = result.ranking.scorer
    arrays = {
        "fuzzy_weights": result.ranking.problem.fuzzy_weights,
        "cells": None if isinstance(scorer, ArithmeticMean | TextbookTopsis) else scorer.sets,
        "points": scorer.points if isinstance(scorer, Topsis) else None,
    }
    return {key: sets for key, sets in arrays.items() if sets is not None}


def _long(key: str, sets: FuzzyArray) -> pl.DataFrame:
    frame = long_frame(sets)
    return frame.rename({"item": _ROW_NAMES[key]}) if _ROW_NAMES[key] else frame.drop("item")


def _figures(result: RankRecord) -> pl.DataFrame:
    figures = result.ranking.scorer.working(result.weights)
    return pl.DataFrame(
        {"item": result.items, **figures, "score": result.scores, "rank": result.ranks}
    )


def _table(title: str, frame: pl.DataFrame) -> TitledTable:
    return TitledTable(title, frame, header=list(map(_in_words, frame.columns)))


def _in_words(key: str) -> str:
    return key.replace("non_", "non-").replace("anti_", "anti-").replace("_", " ")
