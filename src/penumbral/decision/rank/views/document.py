"""A ranking in words and tables."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from penumbral import limits
from penumbral.decision.methods.aggregates import ArithmeticMean
from penumbral.decision.methods.normalisation import extremes
from penumbral.decision.methods.reference_points import Vikor
from penumbral.decision.methods.scoring import PARAMETERS
from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views import compared, firmness, panel
from penumbral.decision.rank.views.steps import step_tables
from penumbral.errors import Message, counted, option
from penumbral.render.document import Document, TitledTable
from penumbral.render.sentences import joined
from penumbral.render.tuples import tuples_table
from penumbral.sets.display import cell_text

_NAMED_CRITERIA = 12
"""A sentence counts more criteria of one direction than this, and the table names them."""
_NAMED_ITEMS = 8
_USUAL_TOPS = (1, 5, 7, 10, 20, 100)
_PRINTED_CELLS = 2_000
"""The largest decision matrix that LaTeX holds unasked."""


def describe(result: RankRecord) -> Document:
    tables = [
        *_results(result),
        _criteria(result),
        *panel.judge_tables(result),
        *_dominated(result),
        *firmness.tables(result, by_method=True),
    ]
    steps = []
    if result.settings["steps"]:
        steps = [*step_tables(result, wide=False), *_comparison_details(result)]
    return Document("Ranking", list(_summary(result)), tables, steps, list(_method(result)))


def printed_tables(result: RankRecord) -> list[TitledTable]:
    """Return the tables in a paper's order: the judgements, the working, then the results."""
    items, criteria = len(result.items), len(result.criteria)
    small = items <= limits.STEPS_ITEMS and items * criteria <= _PRINTED_CELLS
    return [
        *([_decision_matrix(result)] if small or result.settings["steps"] else []),
        _criteria(result),
        *(step_tables(result, wide=True) if result.settings["steps"] else ()),
        *_results(result),
        *_comparison_details(result),
        *panel.judge_tables(result),
        *_dominated(result),
        *firmness.tables(result, by_method=False),
    ]


def _summary(result: RankRecord) -> Iterator[str]:
    comparison = result.comparison
    if comparison and len(comparison.outcomes) > 1 and len(result.items) > 1:
        of_methods = comparison.outcomes.keys() <= {each.name for each in result.request.methods}
        yield compared.tally_sentence(comparison, "methods" if of_methods else "rankings")
        family = "" if of_methods else f" as {result.family}"
        yield f"By {result.ranking.method.title}{family}, {_lead(result)}"
    else:
        yield _lead(result)
    if result.ruled_out:
        yield f"Ruled out before the ranking: {joined(result.ruled_out, _NAMED_ITEMS)}."
    yield from panel.evening_sentences(result)
    yield from _winners_gaps(result)
    yield from _perhaps_scores(result)
    yield _directions(result)
    yield from _tuple_order(result)
    if result.elicited:
        yield str(result.elicited)
    if len(result.items) == 1:
        return
    yield from _compromise(result)
    yield from panel.judge_sentences(result)
    if comparison:
        yield from compared.comparison_sentences(comparison)
    if result.parameter_sweep and result.request.sweep:
        yield compared.sweep_sentence(result.parameter_sweep, result.request.sweep)
    yield from firmness.sentences(result)


def _lead(result: RankRecord) -> str:
    winners, order, digits = result.winners, result.order, _decimals(result)
    best = f"a score of {result.scores[order[0]]:z.{digits}f}"
    if result.scale:
        best = f"a weighted average of {result.scores[order[0]]:z.{digits}f}"
        best += _out_of(result, *result.scale)
    if len(winners) > 1:
        return f"{joined(winners)} share first place, with {best}."
    if len(order) == 1:
        left = " left" * bool(result.ruled_out)
        return f"{winners[0]} is the only item{left}, so there is nothing to rank it against."
    seconds = joined([result.items[at] for at in order[result.ranks[order] == 2]])
    if result.ranking.ranks_by_score[order[1]] == 1:
        return (
            f"{winners[0]} ranks first with {best}. It leads {seconds}, with the same score, by "
            "its greater accuracy: its judgements leave less undecided."
        )
    second = result.scores[order[1]]
    return f"{winners[0]} ranks first with {best}, ahead of {seconds} with {second:z.{digits}f}."


def _out_of(result: RankRecord, low: float, high: float) -> str:
    """Claim no top of the scale that is only a guess."""
    plain = result.ranking.problem.matrix.plain
    if plain.is_measurement.any() and plain.numbers.max() <= high / 2:
        return ""
    if low not in (0, 1):
        return f" on {low:g} to {high:g}"
    is_stated = "scale" in result.origin.options or any(
        each.meanings for each in result.origin.questions
    )
    return (
        f" of {high:g}{'' if is_stated or high in _USUAL_TOPS else ' (the highest rating given)'}"
    )


def _winners_gaps(result: RankRecord) -> Iterator[str]:
    table, first = result.ranking.problem.table, result.order[: len(result.winners)]
    for at in first[:_NAMED_ITEMS] if table.has_gaps else ():
        if (gaps := np.flatnonzero(~table.known[at] & (result.weights > 0))).size:
            yield (
                f"{result.items[at]} has no answer on {joined([table.criteria[k] for k in gaps])}, "
                "and got the other items' mean there."
            )


def _perhaps_scores(result: RankRecord) -> Iterator[str]:
    """Marks such as 85 or 4.33 cannot be told from measurements."""
    matrix = result.ranking.problem.matrix
    if not result.request.is_open or result.comparison or len(result.criteria) == 1:
        return
    shared = None if matrix.scale else matrix.common_range
    if shared and (extremes(matrix.plain.numbers)[1] > shared[1] / 2).all():
        yield Message(
            "If the numbers are scores on one scale, "
            f"{option('method', 'weighted-average')} gives their plain weighted average."
        )


def _decimals(result: RankRecord) -> int:
    """Return the usual decimals of a score, or as many as tell the first two items apart."""
    usual, leaders = 2 if result.scale else 4, result.order[:2]
    if (
        result.scale
        and ((result.scores[result.order[:_NAMED_ITEMS]] * 1000).round(6) % 10 == 5).any()
    ):
        usual = 3  # A spreadsheet rounds 3.625 up, and Python down.
    if (result.ranking.ranks_by_score[leaders] == 1).all():
        return usual
    first, second = result.scores[leaders]
    return next((n for n in range(usual, 13) if f"{first:z.{n}f}" != f"{second:z.{n}f}"), 13)


def _tuple_order(result: RankRecord) -> Iterator[str]:
    """Papers write triples in several orders, so the answer says which was read."""
    is_given = "parts" in result.origin.options
    for use in result.origin.columns:
        if use.read_as.startswith("tuples of") and (is_given or use.read_as.count(",") > 1):
            yield Message(
                f"The cells were read as {use.read_as}. For another order, give {option('parts')}."
            )
            return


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
    is_plain = problem.matrix.is_all_numbers or isinstance(result.ranking.scorer, ArithmeticMean)
    as_given = is_plain and not result.family.circular and not tuning.operator
    family = "" if as_given else f" ({result.family})"
    yield (
        f"Ranked {counted(len(result.items), 'item')} on "
        f"{counted(len(result.criteria), 'criterion', 'criteria')}{family} by "
        f"{method.title}{f', with {joined(settings)}' if settings else ''}."
    )
    if variant := result.ranking.scorer.variant:
        yield variant
    if isinstance(result.ranking.scorer, Vikor):
        yield "The score is 1 − Q, so that higher is better."
    by_ratios = not (method.by_range or result.ranking.scorer.variant)
    if by_ratios and problem.matrix.plain.is_measurement.any():
        yield "Measurements count by their ratios, so that a small difference counts little."
    if result.is_large:
        yield "On so large a table, other methods, weights and items were not tried unasked."
    elif result.moving_weights is None:
        yield "Weights that would change the winner were not searched for."


def _ranking(result: RankRecord) -> TitledTable:
    frame = result.table().select("item", "rank", "score")
    if isinstance(scorer := result.ranking.scorer, Vikor):
        frame = frame.hstack(pl.DataFrame(dict(scorer.working(result.weights)))[result.order])
    header = {"score": "weighted average"} if result.scale else {}
    return TitledTable("Ranking", frame, decimals={"score": _decimals(result)}, header=header)


def _criteria(result: RankRecord) -> TitledTable:
    problem = result.ranking.problem
    columns = {"criterion": result.criteria, "better": np.where(problem.cost, "less", "more")}
    frame = pl.DataFrame({**columns, "weight": result.weights})
    if (fuzzy := problem.fuzzy_weights) is not None:
        cells = pl.Series(
            "fuzzy weight", [cell_text(cell, fuzzy.family) for cell in fuzzy.cells[0]]
        )
        multiplied = problem.multiplies(result.ranking.method)
        frame = (frame.drop("weight") if multiplied else frame).with_columns(cells)
    return TitledTable("Criteria", frame)


def _decision_matrix(result: RankRecord) -> TitledTable:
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


def _results(result: RankRecord) -> Iterator[TitledTable]:
    """The table behind the headline comes first."""
    if result.comparison:
        yield compared.ranks_table(result.comparison)
    yield _ranking(result)
    if result.comparison:
        yield compared.orders_table(result.comparison)
    if result.parameter_sweep and result.request.sweep:
        yield from compared.sweep_tables(result.parameter_sweep, result.request.sweep)


def _comparison_details(result: RankRecord) -> Iterator[TitledTable]:
    if result.comparison:
        yield from compared.comparison_details(result.comparison)


def _dominated(result: RankRecord) -> Iterator[TitledTable]:
    outcomes = [*result.compared.outcomes.values()]
    outcomes += result.swept.outcomes.values() if result.swept else ()
    rows = [(each.heading, *pair) for each in outcomes for pair in each.dominated.items()]
    if rows:
        yield TitledTable(
            "Items that outrank a better one",
            pl.DataFrame(rows, ["by", "item", "better item"], orient="row"),
            caption="The better item is no worse on any criterion, and ahead on some.",
        )
