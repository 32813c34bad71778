"""Rank by distance from the best and the worst point, or by likeness to the ideal."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices, ratio
from penumbral.decision.methods.matrix import Matrix, worth
from penumbral.decision.methods.normalisation import by_best, by_range, extremes, is_constant
from penumbral.decision.methods.scoring import OnBenefits, Scoring, Summed, Tuning
from penumbral.decision.methods.ties import TIE, highest, of_most, stretched
from penumbral.errors import InputError, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import energies
from penumbral.sets.family import MEMBERSHIP, NON_MEMBERSHIP
from penumbral.sets.operations import power_shares, powers


class Poles:
    """The best point is (max μ, min ν) and the worst (min μ, max ν); a cost swaps the two.

    A gap is taken over μ^q and ν^q, with their phases. With ``hesitation`` it is the form that
    papers print: η^q, the radius and π^q count too, and both points take the least η and radius.
    Penumbral's own addition: with ``p``, the score's term √(2r)(2p − 1) is one more coordinate.
    """

    def __init__(self, sets: FuzzyArray, cost: NDArray[np.bool_], tuning: Tuning) -> None:
        family, hesitation = sets.family, tuning.hesitation
        low, high = extremes(sets.cells)
        top = np.where(family.marks(MEMBERSHIP), high, low)
        bottom = np.where(family.marks(NON_MEMBERSHIP), high, low)
        points = np.where(cost[:, None], [bottom, top], [top, bottom])
        self.points = FuzzyArray(points, family, ("best", "worst"), sets.criteria)
        sided = family.part_shares * np.abs(family.signs)
        self.degrees = float(sided.sum())
        """How many degrees and phases of a cell take a side."""
        self._cells = powers(sets.cells, family, hesitation)
        self.best, self.worst = powers(points, family, hesitation)
        self._shares = power_shares(family, hesitation=True) if hesitation else sided
        if tuning.p is not None:
            self._add(3 * (sets.score(p=tuning.p) - sets.score(p=0.5)), 1 + family.complex)
        # Ratios of gaps have no scale: among equal items they would rank the rounding errors.
        counted = (sided > 0) | (hesitation or tuning.p is not None)
        self._varies = ~is_constant(low, high)[:, counted].all(axis=1)

    def squares(self, point: Floats) -> Floats:
        """Return Σδ² from each cell to its criterion's point, items × criteria."""
        gaps = self._cells - point
        return self._summed(np.square(gaps, out=gaps))

    def sizes(self, point: Floats) -> Floats:
        """Return Σ|δ| from each cell to its criterion's point, items × criteria."""
        gaps = self._cells - point
        return self._summed(np.abs(gaps, out=gaps))

    def span(self) -> Floats:
        """Return Σ|δ| between each criterion's two points."""
        return self._summed(np.abs(self.best - self.worst))

    def _summed(self, parts: Floats) -> Floats:
        sums = parts.reshape(-1, parts.shape[-1]) @ self._shares
        return sums.reshape(parts.shape[:-1]) * self._varies

    def _add(self, merits: Floats, share: float) -> None:
        low, high = extremes(merits)
        self._cells = np.dstack([self._cells, merits])
        self.best = np.column_stack([self.best, high])
        self.worst = np.column_stack([self.worst, low])
        self._shares = np.append(self._shares, share)


class Topsis(Summed):
    """Score each item by its closeness (Hwang and Yoon, 1981; on cells, Boran et al., 2012).

    .. math:: closeness = d_worst / (d_worst + d_best),  d = √(Σ_k w_k ‖δ_k‖²)

    δ_k is the gap to the criterion's best or worst point. Fuzzy weights multiply the cells first.
    Where all items are alike, each scores ½.
    """

    rises = (False, True)

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        weights = tuning.fuzzy_weights
        self.matrix = matrix
        self._weighted = matrix.sets if weights is None else matrix.sets * weights
        poles = Poles(self.sets, matrix.cost, tuning)
        self.points = poles.points
        if matrix.is_all_numbers:
            self.variant = (
                "Numbers count by their place on a scale or their ratio to the best, with the "
                "weights outside the squares."
            )
        self.terms = np.stack([poles.squares(poles.best), poles.squares(poles.worst)])

    @property
    def sets(self) -> FuzzyArray:
        return self._weighted

    def score(self, sums: Floats) -> Floats:
        return closeness(*np.sqrt(sums))

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        to_best, to_worst = np.sqrt(self.terms @ weights)
        return {"distance_to_best": to_best, "distance_to_worst": to_worst}


class TextbookTopsis(Scoring):
    """TOPSIS on plain numbers, with the weights inside the squares (Hwang and Yoon, 1981).

    .. math:: v = w x / √Σx²,  or  v = w (x − min) / (max − min)
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        name = tuning.normalisation
        if not matrix.is_plain.all():
            raise InputError(
                f"{option('normalisation', name)} is for plain numbers, and "
                f"{matrix.table.criteria[matrix.is_plain.argmin()]!r} holds other judgements. "
                "Leave it out."
            )
        self.matrix, numbers = matrix, matrix.numbers(tuning.p)
        self.variant = f"It is the textbook form, with {name} normalisation."
        if name == "minmax":
            self._normalised, cost = by_range(numbers, matrix.cost), np.zeros_like(matrix.cost)
        else:
            self._normalised, cost = ratio(numbers, np.linalg.norm(numbers, axis=0)), matrix.cost
        low, high = extremes(self._normalised)
        poles = np.where(cost, [low, high], [high, low])
        self._squares = np.square(self._normalised - poles[:, None]) * ~is_constant(low, high)

    def __call__(self, weights: Floats) -> Floats:
        return closeness(*self.working(weights).values())

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        to_best, to_worst = np.sqrt(self._squares @ weights**2)
        return {"distance_to_best": to_best, "distance_to_worst": to_worst}

    def matrices(self) -> Mapping[str, Floats]:
        return {"normalised": self._normalised}


def topsis(matrix: Matrix, tuning: Tuning) -> Scoring:
    return (TextbookTopsis if tuning.normalisation else Topsis)(matrix, tuning)


def closeness(to_best: Floats, to_worst: Floats) -> Floats:
    return ratio(to_worst, to_best + to_worst, 0.5)


class ZhangXu(Scoring):
    """Score each item by the revised closeness of Zhang and Xu (2014).

    .. math:: D⁻ / max D⁻ − D⁺ / min D⁺,  D = Σ_k w_k ½ (|δμ^q| + |δν^q| + |δπ^q|)

    The poles are each criterion's cells of highest and lowest score. Where an item is itself the
    best pole, min D⁺ is 0, and Penumbral's own 1 + D⁺ / max D⁺ takes that ratio's place.
    """

    variant = "The poles are each criterion's cells of highest and lowest score."

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, sets = matrix, matrix.sets
        points = powers(sets.cells, sets.family, hesitation=True)
        scores = worth(sets) * np.where(matrix.cost, -1, 1)

        def pole(merits: Floats, cells: Floats) -> Floats:
            # Among equal scores the parts decide, so that the order of rows does not.
            tied = cells[highest(merits)]
            return tied[np.lexsort(tied.T[::-1])[-1]]

        columns = list(zip(scores.T, points.swapaxes(0, 1), strict=True))
        poles = [[pole(sign * merits, cells) for merits, cells in columns] for sign in (1, -1)]
        shares = power_shares(sets.family, hesitation=True) / 2
        self._distances = np.array([np.abs(points - each) @ shares for each in poles])

    def __call__(self, weights: Floats) -> Floats:
        to_best, to_worst = self._distances @ weights
        least = to_best.min()
        lag = to_best / least if least > TIE else 1 + of_most(to_best)
        return np.asarray(of_most(to_worst) - lag)

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        to_best, to_worst = self._distances @ weights
        return {"distance_to_best": to_best, "distance_to_worst": to_worst}


@dataclass(frozen=True, eq=False)
class Compromise:
    """VIKOR's two conditions for a single winner, and the items that it proposes."""

    advantage: bool
    """Whether the first item leads the second by at least 1 / (n − 1) in Q."""
    stability: bool
    """Whether the first item is also first by S or by R."""
    items: Indices


class Vikor(Scoring):
    """Score each item by 1 − Q (Duckstein and Opricovic, 1980; on cells, as pyifdm has it).

    .. math::
        S = Σ_k w_k f_k,  R = max_k w_k f_k,  f_k = d(best_k, x_k) / d(best_k, worst_k)

        Q = v (S − min S) / (max S − min S) + (1 − v) (R − min R) / (max R − min R)

    d is the Hamming distance between cells, or the difference of plain numbers.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, self._v = matrix, tuning.v
        poles, plain = Poles(matrix.sets, matrix.cost, tuning), matrix.plain
        regrets = ratio(poles.sizes(poles.best), poles.span())
        regrets[:, plain.criteria] = 1 - by_range(plain.numbers, matrix.cost[plain.criteria])
        # A row a criterion, since NumPy finds the greatest of long rows much faster.
        self._regrets = np.ascontiguousarray(regrets.T)

    def __call__(self, weights: Floats) -> Floats:
        return 1 - self.working(weights)["Q"]

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        total, greatest = weights @ self._regrets, (weights[:, None] * self._regrets).max(axis=0)
        index = self._v * stretched(total, 0) + (1 - self._v) * stretched(greatest, 0)
        return {"S": total, "R": greatest, "Q": index}

    def matrices(self) -> Mapping[str, Floats]:
        return {"regrets": self._regrets.T}

    def compromise(self, weights: Floats, order: Indices) -> Compromise:
        """Test the first of ``order``, which holds two items or more, by the two conditions."""
        figures = self.working(weights)
        leads = figures["Q"][order] - figures["Q"][order[0]]
        close = order[leads < 1 / (len(order) - 1) - TIE]
        stable = bool((highest(-figures["S"]) | highest(-figures["R"]))[order[0]])
        return Compromise(len(close) == 1, stable, order[: max(len(close), 2 - stable)])


class Codas(Scoring):
    """Score each item by its assessment H (Keshavarz Ghorabaee et al., 2016).

    .. math::
        H_i = Σ_j (E_i − E_j) + [|E_i − E_j| ≥ τ] (T_i − T_j)

        E = √(Σ_k (w_k e_k)²),  T = Σ_k w_k h_k

    e and h are a cell's Euclidean and Hamming distances from the worst point, each 1 from (1, 0)
    to (0, 1). For a plain number both are the difference in ratios to the best. Sorting by E
    gives the sum over j without visiting the pairs.
    """

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, self._tau = matrix, tuning.tau
        poles = Poles(matrix.sets, matrix.cost, tuning)
        self._squares = poles.squares(poles.worst) / poles.degrees
        self._sizes = poles.sizes(poles.worst) / poles.degrees
        if (plain := matrix.is_plain).any():
            ratios = by_best(matrix.numbers(tuning.p)[:, plain], matrix.cost[plain])
            self._sizes[:, plain] = ratios - extremes(ratios)[0]
            self._squares[:, plain] = self._sizes[:, plain] ** 2

    def __call__(self, weights: Floats) -> Floats:
        figures = self.working(weights)
        order = np.argsort(figures["euclidean"])
        euclidean, taxicab = figures["euclidean"][order], figures["taxicab"][order]
        reach = max(self._tau - TIE, 0)
        near_from = np.searchsorted(euclidean, euclidean - reach, side="right")
        near_to = np.maximum(np.searchsorted(euclidean, euclidean + reach), near_from)
        # Centred, so that the sum over all items is 0 and the running sums stay small.
        taxicab = taxicab - taxicab.mean()
        running = np.concatenate([[0], np.cumsum(taxicab)])
        far = len(order) - (near_to - near_from)
        scores = np.empty(len(order))
        scores[order] = len(order) * (euclidean - euclidean.mean()) + far * taxicab
        scores[order] += running[near_to] - running[near_from]
        return scores

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        return {"euclidean": np.sqrt(self._squares @ weights**2), "taxicab": self._sizes @ weights}

    def matrices(self) -> Mapping[str, Floats]:
        return {"distances_from_worst": self._sizes}


class Ideal(Summed, OnBenefits):
    """Score each item by its geometric coefficient with the ideal I.

    .. math:: Δ(Y, I) / √(E(Y) E(I))

    I has membership and its phase 1, and all else 0. The coefficient ignores size, so it can
    rank a dominated item higher.
    """

    rises = (True, False)

    def __init__(self, matrix: Matrix, tuning: Tuning) -> None:
        self.matrix, family = matrix, matrix.family
        coordinates = self.sets.coordinates()
        ideal = family.marks(MEMBERSHIP) * np.sqrt(family.part_shares)
        self.terms = np.stack([coordinates @ ideal, energies(coordinates)])
        self._ideal_energy = 1 + family.complex

    def score(self, sums: Floats) -> Floats:
        delta, energy = sums
        # Bounds on the sums can pair an energy of 0 with a Δ above 0; no coefficient exceeds 1.
        scale = np.maximum(np.sqrt(energy * self._ideal_energy), delta)
        return ratio(delta, scale, 0)

    def working(self, weights: Floats) -> Mapping[str, Floats]:
        delta, energy = self.terms @ weights
        ideal = np.full_like(energy, self._ideal_energy)
        return {"correlation": delta, "energy": energy, "ideal_energy": ideal}
