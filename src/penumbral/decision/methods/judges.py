"""A panel judge by judge: harsh and kind ones evened out, and how far each agrees with the rest."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.decision.methods.concordance import kendall_w
from penumbral.decision.methods.plain import memberships_of, plain_numbers, with_memberships
from penumbral.decision.methods.problem import Ranking
from penumbral.decision.methods.ties import ranks
from penumbral.errors import InputError
from penumbral.origin import Judged, Kind
from penumbral.sets.array import FuzzyArray
from penumbral.sets.checks import projected
from penumbral.sets.panel import joined, voices

_GRADED = (Kind.RATING, Kind.MEASUREMENT, Kind.DEGREES)
"""What a judge can be harsh in. A vote or a choice has no level to shift."""
_NO_LEANING = 1e-9
"""A smaller offset than this is only rounding."""
_DIGITS = 13
"""Evened answers are rounded to these, so that the solver's last bits split no tie."""


@dataclass(frozen=True, eq=False)
class Evening:
    """What was done about judges who did not all score every item."""

    panel: FuzzyArray
    """All that they scored, as it was read."""
    shifted: bool = False
    """Whether any judge's scores were moved."""
    unlinked: bool = False
    """Whether some judges share no item, even through others, and so cannot be compared."""


@dataclass(frozen=True)
class Judge:
    """One judge's own ranking, and the panel's winners without that judge."""

    name: str
    ranks: dict[str, int]
    """The items that the judge scored, best first; empty if the method cannot rank them."""
    winners_without: tuple[str, ...]
    """Empty if the others' scores give no ranking."""


@dataclass(frozen=True)
class Judges:
    """The judges of a panel, and Kendall's W over the ``shared_items`` that all of them ranked."""

    each: tuple[Judge, ...]
    kendall_w: float | None
    shared_items: int


def evened_out(table: FuzzyArray) -> tuple[FuzzyArray, Evening]:
    """Return the table as if each judge of a criterion had scored every item on it."""
    return _joined(table, np.array([*table.origin.experts.values()]), only_uneven=True)


def judges(ranking: Ranking, panel: FuzzyArray) -> Judges:
    """Rank by each judge alone, and by all but each, with the panel's method and weights."""
    experts = panel.origin.experts
    weights, found = np.array([*experts.values()]), []
    for at, name in enumerate(experts):
        if weights[at] > 0:
            own = np.arange(len(weights)) == at
            alone, others = (_ranks(ranking, panel, each) for each in (own * 1.0, weights * ~own))
            winners = tuple(item for item, place in others.items() if place == 1)
            found.append(Judge(name, alone, winners))
    ranked = [judge.ranks for judge in found if judge.ranks]
    shared = [item for item in ranking.problem.table.items if all(item in each for each in ranked)]
    if min(len(ranked), len(shared)) < 2:
        return Judges(tuple(found), None, 0)
    orders = [ranks(-np.array([each[item] for item in shared], float)) for each in ranked]
    return Judges(tuple(found), kendall_w(orders), len(shared))


def _ranks(ranking: Ranking, panel: FuzzyArray, shares: Floats) -> dict[str, int]:
    ranked = ranking.problem.table
    table = _joined(panel, shares, only_uneven=False)[0][[*ranked.items], [*ranked.criteria]]
    with suppress(InputError):
        table = table[np.flatnonzero(table.known.any(axis=1))]
        places = ranking.problem.on(table).solved(ranking.method).ranks.tolist()
        return {item: place for place, item in sorted(zip(places, table.items, strict=True))}
    return {}


def _joined(table: FuzzyArray, shares: Floats, only_uneven: bool) -> tuple[FuzzyArray, Evening]:
    """Join the answers with these weights of the judges, less each judge's own leaning."""
    origin = table.origin
    if not origin.judged:
        return table, Evening(table)
    graded = {name for each in origin.questions if each.kind in _GRADED for name in each.criteria}
    plain = plain_numbers(table)
    scales = dict(zip(plain.criteria.tolist(), plain.scales, strict=True))
    cells, numbers, shifted, unlinked = table.cells.copy(), {}, False, False
    for at, name in enumerate(table.criteria):
        answers, weights = _weighed(origin.judged[name], shares)
        offsets, linked = _leanings(answers, weights, shares) if name in graded else (None, True)
        shifted, unlinked = shifted or offsets is not None, unlinked or not linked
        if offsets is None and only_uneven:
            continue
        if offsets is not None:
            answers = replace(answers, cells=answers.cells - offsets[answers.experts])
        cells[:, at] = _column(table, answers, weights)
        if at in scales:
            low, high = origin.units[name]
            exact = (low + cells[:, at, 0] * (high - low)).round(_DIGITS)
            numbers[at] = exact if np.isnan(scales[at]).any() else exact.clip(*scales[at])
        if (known := ~np.isnan(cells[:, at, 0])).any():
            cells[known, at] = projected(cells[known, at].round(_DIGITS), table.family)
    measured = {table.criteria[at]: column for at, column in numbers.items()}
    origin = replace(origin, measured={**origin.measured, **measured})
    memberships = {
        at: memberships_of(x, origin.units[table.criteria[at]]) for at, x in numbers.items()
    }
    evened = with_memberships(replace(table, cells=cells, origin=origin), memberships)
    return evened, Evening(table, shifted, unlinked)


def _weighed(answers: Judged, shares: Floats) -> tuple[Judged, Floats]:
    """Return the answers of the judges who have weight, and the weight of each."""
    kept = shares[answers.experts] > 0
    answers = Judged(answers.items[kept], answers.experts[kept], answers.cells[kept])
    if not kept.any():
        return answers, np.zeros(0)
    return answers, voices(answers.items, answers.experts, np.ones(kept.sum()), shares)


def _column(table: FuzzyArray, answers: Judged, weights: Floats) -> Floats:
    """Join one criterion's answers as the reader did."""
    column = np.full((len(table), len(table.family.parts)), np.nan)
    if len(weights):
        operator, with_radius = table.origin.operator, answers.cells.shape[1] < column.shape[1]
        family = replace(table.family, circular=False) if with_radius else table.family
        cells = projected(answers.cells, family) if operator else answers.cells
        items, cells = joined(cells, answers.items, weights, family, operator, with_radius)
        column[items] = cells
    return column


def _leanings(answers: Judged, weights: Floats, shares: Floats) -> tuple[Floats | None, bool]:
    """Fit answer = item + judge by weighted least squares; say too if all judges are linked.

    Return each judge's offset from the mean judge in each part of a cell, or None where taking
    them out would change nothing.
    """
    items, experts, count = answers.items, answers.experts, len(shares)
    active, scored = np.unique(experts), np.unique(items)
    if len(np.unique(items * count + experts)) == len(active) * len(scored):
        return None, True
    from scipy.sparse import coo_array, diags_array
    from scipy.sparse.csgraph import connected_components
    from scipy.sparse.linalg import cg

    totals = np.bincount(items, weights)
    links = coo_array((weights / np.sqrt(totals[items]), (items, experts)), (len(totals), count))
    overlap = (links.T @ links).tocsr()
    normal = diags_array(np.bincount(experts, weights, count), dtype=float) - overlap
    panels = connected_components(overlap, directed=False)[1]

    def offsets(values: Floats) -> Floats:
        gaps = values - ratio(np.bincount(items, weights * values), totals)[items]
        found = cg(normal, np.bincount(experts, weights * gaps, count), rtol=1e-14, atol=1e-14)[0]
        means = ratio(np.bincount(panels, shares * found), np.bincount(panels, shares))
        return np.asarray(found - means[panels])

    found = np.column_stack([offsets(part) for part in answers.cells.T])
    return found if np.abs(found).max() > _NO_LEANING else None, np.ptp(panels[active]) == 0
