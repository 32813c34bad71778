"""Ridge regressions, one a series, in which each group of coefficients earns its own penalty."""

import math
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.forecasting.runs import Positions, Runs
from penumbral.kernels import kernel

GROUP_FREEDOM = 3.0  # Of Student's t within a group, so that Christmas may differ from the rest.
LEAST_NOISE = 1e-4  # Against the variance that the equations were weighed by.
NOISE_CASES = 2.0  # And that variance counts as so many errors.
JITTER = 1 + 1e-10  # On the diagonal, so that rounding leaves a series without noise solvable.


class Belief(NamedTuple):
    """For each group, a prior variance that counts as so many coefficients, and the bar to pass."""

    variances: Floats
    counts: Floats
    bars: Floats


class Posterior(NamedTuple):
    """A row for each series. A coefficient with the prior variance 0 is left out."""

    means: Floats
    variances: Floats
    priors: Floats
    noise: Floats
    evidence: Floats  # Each group's log Bayes factor, given the groups before it.

    @property
    def freedom(self) -> Floats:
        """How far the data decide each coefficient, from 0 to 1."""
        return np.maximum(ratio(self.priors - self.variances, self.priors), 0)


class Ridge(NamedTuple):
    """For each series, the weighted products of its columns and, last, of its values."""

    products: Floats
    counts: Floats  # Of independent errors.
    groups: Runs

    def posterior(self, priors: Floats, noise: Floats, bars: Floats | None = None) -> Posterior:
        """Solve the regressions, without each group that stays below its bar."""
        # Evidence must also pay for the unequal variances that were chosen within a group.
        costs = self.by_group(np.log(np.where(priors > 0, self._unequal(priors), 1)))
        bars = GROUP_FREEDOM / 2 * costs + (-np.inf if bars is None else bars)
        size = priors.shape[1] + 1
        means, variances = np.zeros((2, *priors.shape))
        found = Posterior(means, variances, priors.copy(), noise, np.zeros(bars.shape))
        lower, work = np.empty((size, size)), np.empty((3, size))
        order = np.empty(size, np.int64)
        _solve(self.products, self.counts, self.groups.offsets, bars, *found, lower, order, *work)
        return found

    def refined(
        self, found: Posterior, belief: Belief, *, selecting: bool = False, alike: bool = False
    ) -> Posterior:
        """Move the variances toward the greatest evidence, by MacKay's update, and solve again.

        ``selecting`` applies the bars. Series that are ``alike`` have one variance in each group.
        """
        freedom = found.freedom
        common = (
            self.variances(found, belief, alike=alike).repeat(self.groups.lengths, axis=1) + 1e-16
        )
        own = (found.means**2 + found.variances + GROUP_FREEDOM * common) / (GROUP_FREEDOM + 1)
        alone = self.groups.each(self.groups.lengths == 1)
        priors = np.where(alone, common, own) * (found.priors > 0)

        left = self.products[:, -1, -1] - (found.means * self.products[:, -1, :-1]).sum(axis=1)
        left -= found.noise * ratio(found.means**2, found.priors).sum(axis=1)
        cases = np.maximum(self.counts - freedom.sum(axis=1), 0)
        noise = (np.maximum(left, 0) + NOISE_CASES * found.noise) / (cases + NOISE_CASES)
        return self.posterior(
            priors, np.maximum(noise, LEAST_NOISE), belief.bars if selecting else None
        )

    def variances(self, found: Posterior, belief: Belief, *, alike: bool) -> Floats:
        """Return the variance that the coefficients of each group show."""
        squares = ratio(found.means**2, self._unequal(found.priors))
        sums = np.array([self.by_group(squares), self.by_group(found.freedom)])
        squares, used = sums.sum(axis=1, keepdims=True) if alike else sums
        return ratio(squares + belief.counts * belief.variances, used + belief.counts)

    def by_group(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.groups.offsets[:-1], axis=1)

    def _unequal(self, priors: Floats) -> Floats:
        """Return each prior variance against the harmonic mean of its group's."""
        inverses = ratio(self.by_group(ratio(priors > 0, priors)), self.by_group(np.sign(priors)))
        return priors * inverses.repeat(self.groups.lengths, axis=1)

    def pooled(self, weights: Floats) -> "Ridge":
        """Return one regression for all series."""
        products = np.tensordot(weights, self.products, 1)[np.newaxis]
        return Ridge(products, np.array([weights @ self.counts]), self.groups)

    def less(self, coefficients: Floats) -> "Ridge":
        """Return the regressions of what these coefficients leave of the values."""
        products, left = self.products.copy(), np.append(-coefficients, 1)
        products[:, -1] = products[:, :, -1] = self.products @ left
        products[:, -1, -1] = products[:, -1] @ left
        return self._replace(products=products)


@kernel(fastmath={"reassoc", "contract"})
def _solve(
    products: Floats,
    counts: Floats,
    offsets: Positions,
    bars: Floats,
    means: Floats,
    variances: Floats,
    priors: Floats,
    noise: Floats,
    evidence: Floats,
    lower: Floats,
    order: Positions,
    scales: Floats,
    fitted: Floats,
    column: Floats,
) -> None:
    """Build a Cholesky factor a row at a time, which also tells what each column adds."""
    for i in range(len(noise)):
        gram, n = products[i], 0
        for group in range(len(offsets) - 1):
            first, explained, occam = n, 0.0, 0.0
            for j in range(offsets[group], offsets[group + 1]):
                if priors[i, j] <= 0 or gram[j, j] <= 0:
                    priors[i, j] = 0.0
                    continue
                order[n], scales[n], row = j, math.sqrt(priors[i, j] / noise[i]), lower[n]
                for k in range(n):
                    entry = gram[j, order[k]] * scales[n] * scales[k]
                    row[k] = (entry - _dot(row, lower[k], k)) * lower[k, k]
                pivot = max(1 + JITTER * gram[j, j] * scales[n] ** 2 - _dot(row, row, n), 1.0)
                row[n] = 1 / math.sqrt(pivot)
                moment = gram[j, -1] * scales[n] / math.sqrt(noise[i])
                fitted[n] = (moment - _dot(row, fitted, n)) * row[n]
                explained += fitted[n] ** 2
                occam += math.log(pivot)
                n += 1
            # Without the group, the noise would be judged larger.
            cases = counts[i] + NOISE_CASES
            evidence[i, group] = gain = (cases * math.log1p(explained / cases) - occam) / 2
            for k in range(first, n if gain < bars[i, group] else first):
                priors[i, order[k]], n = 0.0, first
        # Each column of the factor's inverse gives one coefficient.
        for k in range(n):
            for r in range(k, n):
                column[r - k] = ((r == k) - _dot(lower[r, k:], column, r - k)) * lower[r, r]
            prior = priors[i, order[k]]
            means[i, order[k]] = math.sqrt(prior) * _dot(column, fitted[k:], n - k)
            variances[i, order[k]] = prior * _dot(column, column, n - k)


@kernel(fastmath={"reassoc", "contract"})
def _dot(one: Floats, other: Floats, n: int) -> float:
    total = 0.0
    for k in range(n):
        total += one[k] * other[k]
    return total
