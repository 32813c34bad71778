"""The c-means step for degrees and measurements: Bezdek's fuzzy c-means.

The squared distance of an item from a centre is E + E′ − 2Δ in the terms of the weighted
correlation, over the criteria that the item answered. Centres are an array with a column a group,
and a row for each coordinate of each criterion.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from penumbral.arrays import Floats, Indices, ratio
from penumbral.sets import operations
from penumbral.sets.family import Family
from penumbral.sets.sparse import KnownCells

USUAL_FUZZINESS = 2.0
"""The power m of memberships that nearly all uses of fuzzy c-means take."""
_SPARSE = 0.1
"""Below this share of known cells, sparse matrices are the quicker."""
_TOUCHING = 1e-15
"""An item at this squared distance from a centre, for each unit of weight, lies on it."""


@dataclass(frozen=True, eq=False)
class Coordinates:
    """Items' coordinates, ready for the step."""

    values: Any
    """Items × (criteria · parts), with 0 where the cell is unknown. Sparse where most are."""
    known: Any
    """Items × criteria, as 1 and 0."""


@dataclass(frozen=True, eq=False)
class Means:
    """How points give centres, and centres give memberships."""

    family: Family
    weights: Floats
    fuzziness: float = USUAL_FUZZINESS
    owners: Indices | None = None
    """The group of each centre, in rising order, where groups such as rings need several."""
    hesitation: bool = False
    """Whether π is one more coordinate."""

    def coordinates(self, cells: Floats) -> Floats:
        return operations.coordinates(cells, self.family, self.hesitation)

    def encoded(self, cells: KnownCells) -> Coordinates:
        items, criteria = cells.shape
        if len(cells.rows) >= _SPARSE * items * criteria:
            table = cells.dense()
            values = np.fmax(self.coordinates(table), 0)
            return Coordinates(values.reshape(items, -1), 1.0 * ~np.isnan(table[..., 0]))
        from scipy.sparse import csr_array

        values, starts = self.coordinates(cells.values), cells.counts
        parts, starts = values.shape[1], np.append(0, starts.cumsum())
        columns = (cells.columns[:, None] * parts + np.arange(parts)).ravel()
        return Coordinates(
            csr_array((values.ravel(), columns, starts * parts), (items, criteria * parts)),
            csr_array((np.ones(len(values)), cells.columns, starts), cells.shape),
        )

    def sums(self, points: Coordinates, memberships: Floats, item_weights: Floats) -> Floats:
        """Add up the points and their number by groups × items of memberships, to the power m."""
        counted = (memberships**self.fuzziness * item_weights).T
        return np.vstack([points.values.T @ counted, points.known.T @ counted])

    def centres(self, sums: Floats) -> Floats:
        """Return the mean coordinates, or everyone's where no member answered."""
        counts = sums[-len(self.weights) :, None]
        totals = sums[: -len(self.weights)].reshape(len(counts), -1, sums.shape[1])
        overall = ratio(totals.sum(axis=2, keepdims=True), counts.sum(axis=2, keepdims=True))
        return np.where(counts > 0, ratio(totals, counts), overall).reshape(-1, sums.shape[1])

    def products(self, points: Coordinates, centres: Floats) -> tuple[Floats, Floats, Floats]:
        """Return Δ, the item's energy and the centre's, which broadcast to centres × items."""
        weights = np.repeat(self.weights, len(centres) // len(self.weights))
        weighted = centres * weights[:, None]
        theirs = (weighted * centres).reshape(len(self.weights), -1, centres.shape[1]).sum(axis=1)
        own = points.values**2 @ weights
        return weighted.T @ points.values.T, own, theirs.T @ points.known.T

    def memberships(self, points: Coordinates, centres: Floats) -> Floats:
        """Return groups × items, in proportion to distance^(−2 / (m − 1))."""
        correlations, own, theirs = self.products(points, centres)
        squares = np.maximum(own + theirs - 2 * correlations, _TOUCHING * self.weights.sum())
        if self.owners is not None:
            squares = np.minimum.reduceat(squares, np.unique(self.owners, return_index=True)[1])
        nearness = (squares.min(axis=0) / squares) ** (1 / (self.fuzziness - 1))
        return nearness / nearness.sum(axis=0)

    def cells(self, centres: Floats) -> Floats:
        """Return each group's centre as cells of the family."""
        means = centres.T
        if self.owners is not None:
            means = np.array([means[self.owners == g].mean(axis=0) for g in np.unique(self.owners)])
        ones = np.ones(len(self.family.parts))
        powers = means.reshape(len(means), len(self.weights), -1)[..., : len(ones)]
        powers = powers / operations.coordinates(ones, self.family, False)
        return np.maximum(powers, 0) ** np.where(self.family.marks("radius"), 1, 1 / self.family.q)
