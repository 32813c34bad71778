"""A ranking in words and tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral import limits
from penumbral.decision.methods.reference_points import Vikor
from penumbral.decision.methods.scoring import PARAMETERS
from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views import compared, firmness
from penumbral.decision.rank.views.steps import step_tables
from penumbral.errors import counted
from penumbral.render.document import Document, Table
from penumbral.render.sentences import joined
from penumbral.render.tuples import tuples_table
from penumbral.sets.display import cell_text

_NAMED_CRITERIA = 12
"""A sentence counts more criteria of one direction than this, and the table names them."""
_DIGITS = range(4, 14)
"""A score has four decimals, unless it takes more to tell it from another."""
_PRINTED_CELLS = 2_000
"""The largest decision matrix that LaTeX holds unasked."""


def describe(result: RankRecord) -> Document:
    tables = [_ranking(result), *_comparisons(result), _criteria(result), *_dominated(result)]
    if len(result.items) > 1:
        if not result.methods_agree and not result.comparison:
            tables.append(firmness.verdicts_table(result))
        tables += [*firmness.reversal_tables(result), *firmness.weight_tables(result)]
    steps = []
    if result.settings["steps"]:
        steps = [*step_tables(result, wide=False), *_comparison_details(result)]
    return Document("Ranking", list(_summary(result)), tables, steps, list(_method(result)))


def printed_tables(result: RankRecord) -> list[Table]:
    """Return the tables in a paper's order: the judgements, the working, then the results."""
    items, criteria = len(result.items), len(result.criteria)
    small = items <= limits.STEPS_ITEMS and items * criteria <= _PRINTED_CELLS
    return [
        *([_decision_matrix(result)] if small or result.settings["steps"] else []),
        _criteria(result),
        *(step_tables(result, wide=True) if result.settings["steps"] else ()),
        _ranking(result),
        *_comparisons(result),
        *_comparison_details(result),
        *_dominated(result),
        *firmness.reversal_tables(result),
        *firmness.weight_tables(result),
    ]


def _summary(result: RankRecord) -> Iterator[str]:
    yield _lead(result)
    yield _directions(result)
    if len(result.items) == 1:
        return
    yield from _compromise(result)
    if result.comparison:
        yield from compared.comparison_sentences(result.comparison)
    if len(result.request.methods) == 1:
        yield firmness.agreement_sentence(result)
    if result.parameter_sweep and result.request.sweep:
        yield compared.sweep_sentence(result.parameter_sweep, result.request.sweep)
    yield from firmness.reversal_sentences(result)
    yield from firmness.weight_sentences(result)


def _lead(result: RankRecord) -> str:
    winners, order = result.winners, result.order
    best = result.scores[order[0]]
    if len(winners) > 1:
        return f"{joined(winners)} share first place, with a score of {best:z.4f}."
    if len(order) == 1:
        return f"{winners[0]} is the only item, so there is nothing to rank it against."
    seconds = joined([result.items[at] for at in order[result.ranks[order] == 2]])
    if result.ranking.ranks_by_score[order[1]] == 1:
        return (
            f"{winners[0]} ranks first with a score of {best:z.4f}. It leads {seconds}, with the "
            "same score, by its greater accuracy: its judgements leave less undecided."
        )
    second = result.scores[order[1]]
    digits = _decimals_apart(best, second)
    return (
        f"{winners[0]} ranks first with a score of {best:z.{digits}f}, ahead of {seconds} with "
        f"{second:z.{digits}f}."
    )


def _directions(result: RankRecord) -> str:
    costs, benefits = result.cost, [name for name in result.criteria if name not in result.cost]
    if not costs and len(benefits) > _NAMED_CRITERIA:
        return "More is better on every criterion."
    parts = [
        f"{side} is better on "
        + (
            joined(names, len(names))
            if len(names) <= _NAMED_CRITERIA
            else f"{len(names):,} criteria"
        )
        for side, names in (("less", costs), ("more", benefits))
        if names
    ]
    sentence = "; ".join(parts)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _compromise(result: RankRecord) -> Iterator[str]:
    if not isinstance(scorer := result.ranking.scorer, Vikor):
        return
    found = scorer.compromise(result.weights, result.order)
    if found.advantage and found.stability:
        yield "It meets both of VIKOR's conditions: an acceptable advantage, and stability."
        return
    lacks = "stability" if found.advantage else "an acceptable advantage"
    names = [result.items[at] for at in found.items]
    proposed = joined(names, len(names)) if len(names) <= 6 else f"the first {len(names):,} items"
    yield f"The first item lacks {lacks}, so VIKOR proposes a set of compromises: {proposed}."


def _method(result: RankRecord) -> Iterator[str]:
    method, problem = result.ranking.method, result.ranking.problem
    tuning = problem.tuning
    settings = [
        f"{parameter.symbol} = {value:g}"
        for name, parameter in PARAMETERS.items()
        if name in method.uses and (value := getattr(tuning, parameter.field)) is not None
    ]
    if tuning.operator and "operator" in method.uses:
        settings.insert(0, f"the operator {tuning.operator}")
    if tuning.hesitation and "hesitation" in method.uses:
        settings.append("hesitation in the distances")
    yield (
        f"Ranked {counted(len(result.items), 'item')} on "
        f"{counted(len(result.criteria), 'criterion', 'criteria')} ({result.family}) by "
        f"{method.title}{f', with {joined(settings)}' if settings else ''}."
    )
    if isinstance(result.ranking.scorer, Vikor):
        yield "The score is 1 − Q, so that higher is better."
    if problem.matrix.plain.is_measurement.any() and not method.by_range:
        yield "Measurements count by their ratios, so that a small difference counts little."
    if result.moving_weights is None:
        yield "Weights that would change the winner were not searched for."


def _ranking(result: RankRecord) -> Table:
    frame = result.table().select("item", "rank", "score")
    if isinstance(scorer := result.ranking.scorer, Vikor):
        frame = frame.hstack(pl.DataFrame(dict(scorer.working(result.weights)))[result.order])
    return Table("Ranking", frame)


def _criteria(result: RankRecord) -> Table:
    problem = result.ranking.problem
    columns = {"criterion": result.criteria, "better": np.where(problem.cost, "less", "more")}
    frame = pl.DataFrame({**columns, "weight": result.weights})
    if (fuzzy := problem.fuzzy_weights) is not None:
        cells = pl.Series(
            "fuzzy weight", [cell_text(cell, fuzzy.family) for cell in fuzzy.cells[0]]
        )
        multiplied = "fuzzy_weights" in result.ranking.method.uses
        frame = (frame.drop("weight") if multiplied else frame).with_columns(cells)
    return Table("Criteria", frame)


def _decision_matrix(result: RankRecord) -> Table:
    """Plain numbers stand as they were given, and a panel's as their means."""
    matrix = result.ranking.problem.matrix
    table = tuples_table("Decision matrix", matrix.table)
    written = [
        pl.Series(str(at), [f"{x:.10g}" if known else None for x, known in zip(*each, strict=True)])
        for at, *each in zip(
            matrix.plain.criteria,
            matrix.plain.numbers.round(8).T,
            matrix.table.known.T[matrix.plain.criteria],
            strict=True,
        )
    ]
    caption = "" if len(written) == len(result.criteria) else table.caption
    return replace(table, frame=table.frame.with_columns(written), caption=caption)


def _comparisons(result: RankRecord) -> Iterator[Table]:
    if result.comparison:
        yield from compared.comparison_tables(result.comparison)
    if result.parameter_sweep and result.request.sweep:
        yield from compared.sweep_tables(result.parameter_sweep, result.request.sweep)


def _comparison_details(result: RankRecord) -> Iterator[Table]:
    if result.comparison:
        yield from compared.comparison_details(result.comparison)


def _dominated(result: RankRecord) -> Iterator[Table]:
    outcomes = [*result.compared.outcomes.values()]
    outcomes += result.swept.outcomes.values() if result.swept else ()
    rows = [(each.heading, *pair) for each in outcomes for pair in each.dominated.items()]
    if rows:
        yield Table(
            "Items that outrank a better one",
            pl.DataFrame(rows, ["by", "item", "better item"], orient="row"),
            caption="The better item is no worse on any criterion, and ahead on some.",
        )


def _decimals_apart(first: float, second: float) -> int:
    """Return the fewest decimals at which two different numbers print differently.

    >>> _decimals_apart(0.7, 0.6), _decimals_apart(0.70001, 0.70002)
    (4, 5)
    """
    return next((n for n in _DIGITS if f"{first:z.{n}f}" != f"{second:z.{n}f}"), _DIGITS[-1])
