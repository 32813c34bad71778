"""The trained rules' update on one table: how their forecasts of its series have tended to miss.

One rule always holds, and each of four states adds one for "low" and one for "high". Their right
sides are linear in the same terms, by least absolute error. Factors correct ranges and rates.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.units import Flags
from penumbral.forecasting.intervals.spread import SCORES, SHARES
from penumbral.forecasting.models.auto.own_past.situation import (
    GROWTH_SO_FAR,
    LENGTH,
    STEADINESS,
    STEP,
    TERMS,
    Singles,
)
from penumbral.forecasting.models.auto.rules.trained import Verdict
from penumbral.forecasting.runs import Positions

LEAST_SERIES = 8  # Fewer cannot show that rules carry over from one series to another.
FORECASTS, POINTS = 4000, 500_000  # About how many past forecasts are made, and of how much data.
STEPS_AN_ORIGIN = 8  # More would add little, since the errors of one forecast move together.
LEAST_TURNS, MOST_TURNS = 4, 24  # The origins of a table lie so many half horizons back.
LEAST_HISTORY, LEAST_SHARE = 5, 0.4  # The points before an origin, and their share of the series.
STATES = [STEP, LENGTH, GROWTH_SO_FAR, STEADINESS]
OUTER_PEAKS = (0.05, 0.95)  # The quantiles of a state at which it is wholly low and wholly high.
# Where the series' misses share one cause at each time, they are fewer cases than they seem. With
# this share of their variance in common, the states' rules get half their room.
COMMON_SHARE, STATE_ROOM = 0.05, 0.6
RIDGE = 300.0  # The penalty on squared coefficients, against examples with a mean weight of 1.
ROUNDS = 6  # Of the search for the least absolute error.
SMOOTH = 0.15  # Below this many units, an error counts by its square.
PERIODS = 3  # The examples are held out by so many stretches of time.
USUAL_WEIGHT, HEED = 0.3, 0.55  # The weight is the first, plus the second times the best held out.
WIDTH_CASES, WIDTH_HEED = 300, 0.7  # How far the ranges' width follows what did best.
COHERENCE_DOUBT = 50.0  # So much of the expected correlation is taken to have come true.
DEMAND_DOUBT, MOST_DEMAND = 300.0, 1.25  # The same of the rates, and the most that they change.
_COLUMNS = TERMS * (1 + len(STATES))
_JUDGED = [3, 5, 9, 11]  # The quantiles that judge it.


class Examples(NamedTuple):
    """Past forecasts of single steps, and how the trained rules missed, in squashed units."""

    terms: Singles
    states: Singles
    misses: Singles
    reaches: Singles
    correlations: Floats  # Summed over the other steps of the same forecast.
    demands: Floats  # What came and the rate expected, in two columns; 0 unless zeros are common.
    steps: Positions
    series: Positions
    ages: Positions  # The points of its series that follow the one forecast.

    @classmethod
    def of(
        cls,
        features: Singles,
        misses: Floats,
        verdict: Verdict,
        demands: Floats,
        steps: Positions,
        series: Positions,
        backs: Positions,
    ) -> "Examples":
        """Keep the steps that have an outcome, of forecasts made ``backs`` points before an end."""
        known, (shared, fading) = np.isfinite(misses), verdict.correlation
        apart = np.abs(np.log(steps[..., np.newaxis] / steps[:, np.newaxis]))
        pairs = np.exp(-fading[:, np.newaxis, np.newaxis] * apart) * (apart > 0)
        correlations, kept = (
            shared * np.vecdot(pairs, (shared * known)[:, np.newaxis]),
            known.nonzero(),
        )
        return cls(
            features[..., :TERMS][kept],
            features[..., STATES][kept],
            misses[kept].astype(np.float32),
            verdict.reaches[kept][:, _JUDGED],
            correlations[kept],
            demands[kept],
            steps[kept],
            series[kept[0]],
            backs[kept[0]] - steps[kept],
        )


@dataclass(frozen=True, eq=False)
class PooledRules:
    """The rules of one table, with the weight that they earned counted in."""

    peaks: Singles
    """For each state, a row where it is wholly low, and a row where it is wholly high."""
    coefficients: Singles
    """A column for the rule that always holds, then one for each "high". "Low" has its opposite."""
    weight: float
    width: float
    coherence: float
    """The factor on the correlation of errors."""
    demand: float
    """The factor on the rates of sparse demand."""
    series: int

    def changes(self, features: Singles) -> Singles:
        """Return what the rules add to the median of each step."""
        leanings = _leanings(features[..., STATES], self.peaks)
        return np.vecdot(features[..., :TERMS] @ self.coefficients, leanings)


def _leanings(states: Singles, peaks: Singles) -> Singles:
    """Return 1 for the rule that always holds, then each state's degree of high less low."""
    leanings, (low, high) = np.ones((*states.shape[:-1], 1 + len(STATES)), np.float32), peaks
    leanings[..., 1:] = ((2 * states - low - high) / (high - low + 1e-6)).clip(-1, 1)
    return leanings


def past_origins(lengths: Positions, h: int, m: int) -> tuple[Positions, Positions]:
    """Return the series of a table to forecast again, and how far before its end each time."""
    wanted = min(FORECASTS, POINTS / lengths.mean())
    turns = np.arange(1, np.clip(wanted // len(lengths), LEAST_TURNS, MOST_TURNS) + 1)
    backs = np.ceil(turns * max(h / 2, 1)).astype(np.int64)
    least = np.maximum(np.where(lengths > 2 * m + 3, 2 * m, LEAST_HISTORY), LEAST_SHARE * lengths)
    rows, places = np.nonzero(lengths[:, np.newaxis] - backs >= least[:, np.newaxis])
    # Whole series are kept, since each has its effects taken out only once.
    kept = evenly(rows) * len(rows) < wanted
    return rows[kept], backs[places[kept]]


def past_steps(rows: Positions, backs: Positions, h: int) -> Positions:
    """Spread the steps of each past forecast over the horizon, at other places each time."""
    count = min(h, STEPS_AN_ORIGIN)
    places = np.arange(count) + evenly(rows + backs * np.sqrt(2))[:, np.newaxis]
    return 1 + (places * backs.clip(count, h)[:, np.newaxis] / count).astype(np.int64)


def evenly(numbers: Positions | Floats) -> Floats:
    """Scatter numbers evenly between 0 and 1, by the golden ratio."""
    return numbers * (np.sqrt(5) - 1) / 2 % 1


def learn_pooled(parts: list[Examples], h: int) -> PooledRules | None:
    """Return the rules, weighed by how they do on series and times that they have not seen."""
    examples = Examples._make(map(np.concatenate, zip(*parts, strict=True)))
    if (count := len(np.unique(examples.series))) < LEAST_SERIES:
        return None
    misses = examples.misses
    # Errors count at their real size, and recent ones most.
    weights = np.sqrt(examples.steps / (1 + examples.ages / h)).astype(np.float32)
    weights /= weights.mean()
    peaks, common = (
        np.quantile(examples.states, OUTER_PEAKS, axis=0).astype(np.float32),
        _common_share(examples),
    )
    room = np.array(
        [1] + [STATE_ROOM / (1 + (common / COMMON_SHARE) ** 2)] * len(STATES), np.float32
    )
    leanings = _leanings(examples.states, peaks) * room
    periods, halves = examples.ages * PERIODS // (examples.ages.max() + 1), examples.series % 2
    cells = [(period, half) for period in range(PERIODS) for half in range(2)]
    marks = [(periods == period) & (halves == half) for period, half in cells]
    folds = [_Fold.of(examples, leanings, weights, chosen) for chosen in marks]
    foreseen = np.zeros_like(misses)
    for (period, half), chosen, fold in zip(cells, marks, folds, strict=True):
        apart = [
            each for (p, s), each in zip(cells, folds, strict=True) if p != period and s != half
        ]
        foreseen[chosen] = fold.outputs(_fitted(apart))
    shares = np.linspace(-0.5, 1, 31, dtype=np.float32)
    best = shares[(np.abs(misses - shares[:, np.newaxis] * foreseen) @ weights).argmin()]
    weight = round((USUAL_WEIGHT + HEED * float(best)) / (1 + 2 * common), 3)
    left = misses - weight * foreseen
    width, coherence = _width(left, examples.reaches, weights), _coherence(left, examples)
    came, expected = examples.demands.sum(axis=0) + DEMAND_DOUBT
    demand = float(np.clip(came / expected, 1 / MOST_DEMAND, MOST_DEMAND))
    return PooledRules(
        peaks, weight * room * _fitted(folds), weight, width, coherence, demand, count
    )


def _common_share(examples: Examples) -> float:
    """Return the share of the misses' variance that lies between times, beyond that by chance."""
    scores = np.tanh(2 * examples.misses.astype(float))
    cases, sums = np.bincount(examples.ages), np.bincount(examples.ages, scores - scores.mean())
    between = (sums**2 / np.maximum(cases, 1)).sum() / (scores.var() + 1e-12)
    return max(float(between - np.count_nonzero(cases)) / len(scores), 0.0)


class _Fold(NamedTuple):
    terms: Singles
    leanings: Singles
    misses: Singles
    weights: Singles
    curvature: Floats

    @classmethod
    def of(cls, examples: Examples, leanings: Singles, weights: Singles, chosen: Flags) -> "_Fold":
        terms, misses = examples.terms[chosen], examples.misses[chosen]
        leanings, weights = leanings[chosen], weights[chosen]
        # The weights of reweighted least squares, fixed at about what they will come to.
        scaled = terms * np.sqrt(weights / np.maximum(np.abs(misses), SMOOTH))[:, np.newaxis]
        design = (leanings[..., np.newaxis] * scaled[:, np.newaxis]).reshape(-1, _COLUMNS)
        return cls(terms, leanings, misses, weights, (design.T @ design).astype(float))

    def outputs(self, coefficients: Singles) -> Singles:
        return np.einsum("ij,ij->i", self.terms @ coefficients, self.leanings)


def _fitted(folds: list[_Fold]) -> Singles:
    inverse = np.linalg.inv(sum(fold.curvature for fold in folds) + RIDGE * np.eye(_COLUMNS))
    coefficients = np.zeros((TERMS, 1 + len(STATES)), np.float32)
    for _ in range(ROUNDS):
        pull = -RIDGE * coefficients
        for fold in folds:
            left = fold.misses - fold.outputs(coefficients)
            slopes = fold.weights * left / np.maximum(np.abs(left), SMOOTH)
            pull += fold.terms.T @ (slopes[:, np.newaxis] * fold.leanings)
        coefficients += (inverse @ pull.T.ravel()).reshape(-1, TERMS).T
    return coefficients


def _width(misses: Singles, reaches: Singles, weights: Singles) -> float:
    """Return the factor on the ranges with the least pinball loss, moved part of the way to 1."""
    factors, shares = np.geomspace(0.5, 2, 29).tolist(), SHARES[_JUDGED].astype(np.float32)
    lefts = (misses[:, np.newaxis] - factor * reaches for factor in factors)
    losses = [(weights @ (left * (shares - (left < 0)))).sum() for left in lefts]
    return float(
        factors[np.argmin(losses)] ** (WIDTH_HEED * len(misses) / (len(misses) + WIDTH_CASES))
    )


def _coherence(misses: Singles, examples: Examples) -> float:
    """Return how far the errors of one forecast moved together, against what was expected."""
    scores = np.tanh(misses / (examples.reaches[:, -1] - examples.reaches[:, 0]) * 2 * SCORES[11])
    firsts = np.diff(examples.series, prepend=-1) | np.diff(
        examples.ages + examples.steps, prepend=0
    )
    products = np.square(np.add.reduceat(scores, firsts.nonzero()[0])).sum() - scores @ scores
    found, expected = products / (np.mean(scores**2) + 1e-9), examples.correlations.sum()
    return float(np.clip((found + COHERENCE_DOUBT) / (expected + COHERENCE_DOUBT), 0.05, 2))
