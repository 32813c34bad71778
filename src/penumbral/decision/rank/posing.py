"""From a table and the user's options to a ranking problem."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats
from penumbral.decision.methods.judges import Evening, evened_out
from penumbral.decision.methods.problem import Problem
from penumbral.decision.methods.scoring import Tuning
from penumbral.decision.rank.directions import directions
from penumbral.decision.rank.options import RankOptions
from penumbral.decision.rank.requirements import requirements, ruled_out, settled_criteria
from penumbral.errors import InputError, Message, listed, option
from penumbral.options.measures import derivation
from penumbral.origin import Kind, Origin, Skipped
from penumbral.sets.array import FuzzyArray
from penumbral.sets.elicitation import ElicitedWeights
from penumbral.sets.family import MEMBERSHIP, Family
from penumbral.sets.names import matching_order
from penumbral.sets.weights import Weights, criterion_weights
from penumbral.tables.judgements.prepared import (
    answered,
    blank_criteria,
    filled_notes,
    load_weights,
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Posed:
    """A problem, with what the result must say of how it was made."""

    problem: Problem
    origin: Origin
    settings: dict[str, object]
    notes: tuple[Message, ...]
    skipped: tuple[Skipped, ...]
    ruled_out: tuple[str, ...]
    evening: Evening
    elicited: ElicitedWeights | None


def posed(table: FuzzyArray, family: Family, options: RankOptions, tuning: Tuning) -> Posed:
    """Rule items out, settle the weights and the directions, and leave out what has no answers."""
    required = requirements(options.require)
    # An item that is ruled out still shows how harsh its judges are.
    table, evening = evened_out(table)
    whole, (kept, out, idle) = table, ruled_out(table, required)
    if required:
        table = whole = table[kept]
        settled = settled_criteria(table, required)
        if others := [name for name in table.criteria if name not in settled]:
            table = whole[:, others]
    given, origin, weights_setting, elicited = _weights(options, table, whole)
    notes = [note for note in origin.notes if note != str(elicited)]
    notes += [*idle, *_unranked_columns(table, {each.column for each in required})]
    if given is None and table.origin.weights:
        given = {name: table.origin.weights.get(name, 0) for name in table.criteria}
        notes.append(Message("The weights come from the table's own row of weights."))
    derived = derivation(given)
    crisp = criterion_weights(table, None if isinstance(given, FuzzyArray) or derived else given)
    used, skipped = np.ones(len(crisp), dtype=bool), origin.skipped + out
    costs, benefits = directions(table, options.cost, options.benefit, crisp > 0)
    judged = table
    if table.has_gaps:
        judged, unanswered = answered(table, crisp > 0)
        if blank := blank_criteria(judged):
            used = ~np.isin(table.criteria, blank)
            judged = judged[:, used]
        notes += filled_notes(judged)
        if blank:
            notes.append(
                Message(f"No item has an answer on {listed(blank)}: left out of the ranking.")
            )
        skipped += unanswered
    chosen: Floats | FuzzyArray | str = derived or crisp[used]
    if isinstance(given, FuzzyArray):
        chosen = _fuzzy_weights(given, table, used)
    costs = [name for name in costs if name in judged.criteria]
    return Posed(
        problem=Problem(
            table=judged,
            family=family,
            weights=chosen,
            cost=np.array([name in costs for name in judged.criteria]),
            tuning=tuning,
        ),
        origin=origin,
        settings={
            "weights": weights_setting,
            "cost": costs,
            "benefit": benefits,
            **({"require": [*map(str, required)]} if required else {}),
        },
        notes=tuple(notes),
        skipped=skipped,
        ruled_out=tuple(each.name for each in out),
        evening=evening,
        elicited=elicited,
    )


def _weights(
    options: RankOptions, table: FuzzyArray, whole: FuzzyArray
) -> tuple[Weights | FuzzyArray, Origin, object, ElicitedWeights | None]:
    """Load the weights. They may cover the criteria of ``whole`` that a requirement has settled."""
    given, origin, setting = load_weights(options.weights, table)
    elicited = given if isinstance(given, ElicitedWeights) else None
    if isinstance(given, Mapping | list) and len(table.criteria) < len(given) == whole.shape[1]:
        given = criterion_weights(whole, given)[np.isin(whole.criteria, table.criteria)]
    return given, origin, setting, elicited


def _unranked_columns(table: FuzzyArray, required: set[str]) -> list[Message]:
    """The reader may have set measurements aside, above all if it read them for grouping."""
    names = [
        each.text
        for each in table.origin.background
        if each.kind is Kind.MEASUREMENT and each.name not in required
    ]
    if not names or "use" in table.origin.options:
        return []
    return [
        Message(
            f"{listed(names)} took no part in the ranking. To choose the criteria yourself, read "
            f"the table with {option('use')}."
        )
    ]


def _fuzzy_weights(weights: FuzzyArray, table: FuzzyArray, used: NDArray[np.bool_]) -> FuzzyArray:
    name = option("weights")
    if len(weights) != 1:
        raise InputError(
            f"{name} holds {len(weights):,} rows of fuzzy weights. Give one, such as their "
            "weighted average."
        )
    order = np.array(matching_order(table.criteria, weights.criteria, name, "criteria"))[used]
    criteria = tuple(table.criteria[at] for at in np.flatnonzero(used))
    weights = FuzzyArray(weights.cells[:, order], weights.family, weights.items, criteria)
    if blank := blank_criteria(weights):
        raise InputError(f"{name} leaves {listed(blank)} blank. Give every criterion a weight.")
    if not weights.cells[..., weights.family.marks(MEMBERSHIP)].any():
        raise InputError(f"{name} all have a membership of 0. Give some criterion more.")
    return weights
