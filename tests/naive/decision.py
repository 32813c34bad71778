"""The ranking methods on cells, in plain loops, from the manual's definitions."""

import math
import statistics

from tests.naive import algebra


def scores(method, cells, weights, family, cost, hesitation=False):
    """``cost`` holds the positions of the criteria on which less is better."""
    table = Table(cells, weights, family, cost, hesitation)
    return METHODS[method](table)


class Table:
    def __init__(self, cells, weights, family, cost, hesitation):
        self.cells, self.weights, self.family = [list(row) for row in cells], weights, family
        self.cost, self.hesitation = cost, hesitation
        self.alone = len(family.degrees) == 1
        self.benefits = [
            [algebra.complement(x, family) if at in cost else x for at, x in enumerate(row)]
            for row in cells
        ]
        self.numbers = [[self.worth(cell) for cell in row] for row in cells]
        self.ratios = self.by_column(lambda x, xs, less: min(xs) / x if less else x / max(xs))

    def worth(self, cell):
        score = algebra.score(cell, self.family)
        return score if self.alone else (1 + score) / 2

    def by_column(self, formula, rows=None):
        rows = rows or self.numbers
        columns = list(zip(*rows, strict=True))
        return [[formula(x, columns[k], k in self.cost) for k, x in enumerate(row)] for row in rows]

    def sums(self, rows):
        return [sum(w * x for w, x in zip(self.weights, row, strict=True)) for row in rows]

    def gaps(self, pole):
        """Each cell's (|δ|, how much it counts) from the "best" or "worst" point, then the span."""
        family, rows = self.family, []
        for at, column in enumerate(zip(*self.cells, strict=True)):
            top = algebra.on_powers(lambda m, h, n: (max(m), min(h), min(n)), column, family, min)
            end = algebra.on_powers(lambda m, h, n: (min(m), min(h), max(n)), column, family, min)
            point, other = (top, end) if (pole == "best") != (at in self.cost) else (end, top)
            rows.append([self.gap(cell, point) for cell in (*column, other)])
        *cells, spans = zip(*rows, strict=True)
        return cells, spans

    def gap(self, a, b):
        family, hesitation = self.family, self.hesitation
        sided = algebra.join([(1, 0, 1)] * algebra.layer_count(family), 0, family)
        counts = algebra.counts(family, hesitation)
        if not hesitation:
            counts = [count * side for count, side in zip(counts, sided, strict=True)]
        own, theirs = (algebra.coordinates(cell, family, hesitation) for cell in (a, b))
        return [(abs(x - y), count) for x, y, count in zip(own, theirs, counts, strict=True)]


def summed(gap, power):
    return sum(count * size**power for size, count in gap)


def stretched(values):
    return [(x - min(values)) / (max(values) - min(values)) for x in values]


def topsis(table):
    best, worst = (
        table.sums([[summed(gap, 2) for gap in row] for row in table.gaps(pole)[0]])
        for pole in ("best", "worst")
    )
    return [w**0.5 / (b**0.5 + w**0.5) for b, w in zip(best, worst, strict=True)]


def aggregated(aggregate):
    return lambda table: [
        algebra.score(aggregate(row, table.weights, table.family), table.family)
        for row in table.benefits
    ]


def ideal(table):
    family, weights = table.family, table.weights
    best = [algebra.join([(1, 0, 0)] * algebra.layer_count(family), 0, family)] * len(weights)
    return [algebra.coefficient("geometric", row, best, weights, family) for row in table.benefits]


def vikor(table, v=0.5):
    rows, spans = table.gaps("best")
    regrets = [
        [w * summed(x, 1) / summed(s, 1) for w, x, s in zip(table.weights, row, spans, strict=True)]
        for row in rows
    ]
    pairs = zip(*(stretched(list(map(join, regrets))) for join in (sum, max)), strict=True)
    return [1 - v * total - (1 - v) * greatest for total, greatest in pairs]


def edas(table):
    if table.alone:
        leads = table.by_column(
            lambda x, xs, less: (x / statistics.mean(xs) - 1) * (-1 if less else 1)
        )
    else:
        equal = [1 / len(table.cells)] * len(table.cells)

        def lead(cell, column, less):
            average = algebra.weighted_average(column, equal, table.family)
            return table.worth(cell) / table.worth(average) - 1

        leads = table.by_column(lead, table.benefits)
    above = table.sums([[max(x, 0) for x in row] for row in leads])
    below = table.sums([[max(-x, 0) for x in row] for row in leads])
    pairs = zip(above, below, strict=True)
    return [((a / max(above) if max(above) else 0) + 1 - b / max(below)) / 2 for a, b in pairs]


def waspas(table, share=0.5):
    if table.alone:
        sums = table.sums(table.ratios)
        products = [algebra.product(row, table.weights) for row in table.ratios]
    else:
        sums, products = (
            [table.worth(aggregate(row, table.weights, table.family)) for row in table.benefits]
            for aggregate in (algebra.weighted_average, algebra.weighted_geometric)
        )
    return [share * a + (1 - share) * b for a, b in zip(sums, products, strict=True)]


def codas(table, tau=0.02):
    if table.alone:
        sizes = table.by_column(lambda x, xs, less: x - min(xs), table.ratios)
        squares = [[x * x for x in row] for row in sizes]
    else:
        rows, degrees = table.gaps("worst")[0], 2 * (1 + table.family.complex)
        sizes, squares = ([[summed(x, p) / degrees for x in row] for row in rows] for p in (1, 2))
    euclidean = [
        math.sqrt(sum(w * w * x for w, x in zip(table.weights, row, strict=True)))
        for row in squares
    ]
    items = list(zip(euclidean, table.sums(sizes), strict=True))
    return [sum(e - f + (abs(e - f) >= tau) * (t - u) for f, u in items) for e, t in items]


def mabac(table):
    ranged = table.by_column(
        lambda x, xs, less: (max(xs) - x if less else x - min(xs)) / (max(xs) - min(xs))
    )
    weighted = [[w * (1 + x) for w, x in zip(table.weights, row, strict=True)] for row in ranged]
    beyond = table.by_column(lambda x, xs, less: x - statistics.geometric_mean(xs), weighted)
    return list(map(sum, beyond))


def marcos(table):
    [worst] = table.sums([list(map(min, zip(*table.ratios, strict=True)))])
    utilities = []
    for plus in table.sums(table.ratios):
        minus = plus / worst
        f_plus, f_minus = minus / (plus + minus), plus / (plus + minus)
        utilities.append((plus + minus) / (1 + (1 - f_plus) / f_plus + (1 - f_minus) / f_minus))
    return utilities


def copras(table):
    gains = table.sums(table.by_column(lambda x, xs, less: 0 if less else x / sum(xs)))
    costs = table.sums(table.by_column(lambda x, xs, less: x / sum(xs) if less else 0))
    significance = [
        gain + min(costs) * sum(costs) / (cost * sum(min(costs) / other for other in costs))
        for gain, cost in zip(gains, costs, strict=True)
    ]
    return [each / max(significance) for each in significance]


def todim(table, theta=1):
    shares = table.by_column(
        lambda x, xs, less: (1 / x) / sum(1 / y for y in xs) if less else x / sum(xs)
    )

    def phi(x, y, w):
        return math.sqrt(w * (x - y)) if x >= y else -math.sqrt((y - x) / w) / theta

    return stretched(
        [sum(sum(map(phi, own, other, table.weights)) for other in shares) for own in shares]
    )


def promethee(table):
    def flow(x, xs, less):
        return sum(int(x > y) - int(x < y) for y in xs) * (-1 if less else 1) / (len(xs) - 1)

    return table.sums(table.by_column(flow))


def zhang_xu(table):
    family = table.family

    def distances(wanted):
        def from_pole(cell, column, less):
            pole = (max if wanted != less else min)(column, key=table.worth)
            return algebra.distance("hamming", [cell], [pole], [1], family, hesitation=True)

        return table.sums(table.by_column(from_pole, table.cells))

    best, worst = distances(True), distances(False)
    lags = [b / min(best) if min(best) else 1 + b / max(best) for b in best]
    return [w / max(worst) - lag for lag, w in zip(lags, worst, strict=True)]


METHODS = {
    "topsis": topsis,
    "weighted-average": aggregated(algebra.weighted_average),
    "weighted-geometric": aggregated(algebra.weighted_geometric),
    "ideal": ideal,
    "vikor": vikor,
    "edas": edas,
    "waspas": waspas,
    "codas": codas,
    "mabac": mabac,
    "marcos": marcos,
    "copras": copras,
    "todim": todim,
    "promethee": promethee,
    "zhang-xu": zhang_xu,
}


def with_weight(weights, criterion, weight):
    rest = math.fsum(weights) - weights[criterion]
    return [weight if at == criterion else w * (1 - weight) / rest for at, w in enumerate(weights)]


def dominates(better, worse, family, cost):
    """Say whether one row is nowhere worse in μ and ν than another, and somewhere better."""
    leads = []
    for at, pair in enumerate(zip(better, worse, strict=True)):
        own, theirs = (algebra.split(cell, family)[0] for cell in pair)
        for (m, _, n), (other_m, _, other_n) in zip(own, theirs, strict=True):
            leads += [x * (-1 if at in cost else 1) for x in (m - other_m, other_n - n)]
    return min(leads) >= 0 and max(leads) > 0
