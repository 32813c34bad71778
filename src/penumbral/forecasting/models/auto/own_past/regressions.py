"""Rules of high order, fitted to one series: on the rivals' forecasts, and on its last values."""

import math

from penumbral.arrays import Floats
from penumbral.forecasting.models.auto.own_past.rivals import FAST, SEASONED
from penumbral.kernels import kernel

# The rows of a record. The first two compare each rival's errors with the filters', from −1 to 1.
OVERALL, LATELY, BY_ERRORS, BY_REGRESSION, SUMMARY = range(5)
RECORD_ROWS, SUMMARIES = 5, 7
LAST_MEAN = SEASONED + 1  # The rival that stands in for one that has no forecast yet.
SHARPNESS = 4  # A rival's weight goes by this power of its accuracy.
OWN_RIDGE = 0.02  # A coefficient's penalty, as a share of its own sum of squares.
DOUBT_BY_LAG = 1.2  # A partial autocorrelation needs the more evidence, the longer its lag.


@kernel(fastmath=FAST)
def record_trials(
    guesses: Floats,
    rivals: int,
    actual: Floats,
    recent: int,
    ridge: float,
    record: Floats,
    room: Floats,
) -> None:
    """Score the rivals' past ``guesses``, newest first, and fit two ways to combine them.

    One weighs them by their errors. The other regresses what that leaves on their differences, and
    is tried on the newest third after a fit to the rest. Rivals with the filters' season take no
    part, since that season has seen the outcomes. The guesses and outcomes are overwritten.
    """
    count, left, summary = len(actual), guesses[rivals], record[SUMMARY]
    third, weights, mass = max(count // 3, 1), record[BY_ERRORS], 0.0
    for j in range(rivals):
        for row in (LATELY, OVERALL):
            own = base = 0.0
            for r in range(count if row == OVERALL else min(recent, count)):
                miss = abs(guesses[j, r] - actual[r])
                own += 0.0 if math.isnan(miss) else miss
                base += 0.0 if math.isnan(miss) else abs(guesses[0, r] - actual[r])
            record[row, j] = _contrast(own, base)
        usable = j >= SEASONED and not math.isnan(guesses[j, 0])
        weights[j] = ((base + 1e-9) / (own + 1e-9)) ** SHARPNESS * usable
        mass += weights[j]
    size = bias = squares = newest = typical = 0.0
    for r in range(count):
        error, left[r] = actual[r] - guesses[0, r], 0.0
        size, bias, squares = size + abs(error), bias + error, squares + error * error
        newest += abs(error) * (r < third)
    for j in range(SEASONED, rivals):
        weights[j] /= mass
        for r in range(count):
            guesses[j, r] = guesses[LAST_MEAN, r] if math.isnan(guesses[j, r]) else guesses[j, r]
            left[r] += weights[j] * guesses[j, r]
    for r in range(count):
        guesses[rivals + 1, r], left[r] = left[r], actual[r] - left[r]
        typical += abs(left[r]) / count
    for r in range(count):  # Large misses count less, as in least absolute error.
        actual[r] = 1 / math.sqrt(1 + abs(left[r]) / (2 * typical + 1e-12))
        left[r] *= actual[r]
    for j in range(SEASONED, rivals):
        for r in range(count):
            guesses[j, r] = (guesses[j, r] - guesses[rivals + 1, r]) * actual[r]
    columns, slopes = guesses[SEASONED : rivals + 1], record[BY_REGRESSION, SEASONED:rivals]
    weighed = regressed = total = 0.0
    for first, stop in ((third, count), (count - count, third)):
        _add_and_solve(columns, first, stop, ridge * typical * typical + 1e-18, slopes, room)
        for r in range(first):
            miss = left[r]
            for j in range(len(slopes)):
                miss -= slopes[j] * columns[j, r]
            weighed, regressed = (
                weighed + abs(left[r]) / actual[r],
                regressed + abs(miss) / actual[r],
            )
    for j in range(len(slopes)):
        total += slopes[j]
    for j in range(len(slopes)):
        slopes[j] += weights[SEASONED + j] * (1 - total)
    summary[0] = (size / count + newest / third) / 2
    summary[1], summary[2] = 5 * bias / (size + 1e-12), 5 * _contrast(newest / third, size / count)
    summary[3], summary[4] = 5 * _contrast(regressed, newest), 5 * _contrast(weighed, newest)
    summary[5], summary[6] = math.sqrt(squares * count) / (size + 1e-12), count


@kernel
def _contrast(own: float, other: float) -> float:
    return (own - other) / (own + other + 1e-12)


@kernel(fastmath=FAST, inline=True)
def _add_and_solve(
    columns: Floats, first: int, stop: int, penalty: float, slopes: Floats, room: Floats
) -> None:
    """Regress the last column on the others, by Cholesky. From 0, the cases join those before."""
    p, products, factor = len(slopes), room[0], room[1]
    for i in range(p + 1):
        for j in range(min(i + 1, p)):
            one, other, total = columns[i, first:], columns[j, first:], 0.0
            for r in range(stop - first):
                total += one[r] * other[r]
            products[i, j] = total = total + (0.0 if first else products[i, j])
            total += (penalty + OWN_RIDGE * total) * (i == j)
            for k in range(j):
                total -= factor[i, k] * factor[j, k]
            factor[i, j] = math.sqrt(max(total, 1e-30)) if i == j else total / factor[j, j]
    for back in range(p):
        i = p - 1 - back
        total = factor[p, i]
        for k in range(i + 1, p):
            total -= factor[k, i] * slopes[k]
        slopes[i] = total / factor[i, i]


@kernel(fastmath=FAST)
def autoregress(
    values: Floats, order: int, summed: bool, path: Floats, doubt: Floats, room: Floats
) -> None:
    """Write the forecast and its standard error, by Burg's method, of values or of their sums.

    Each partial autocorrelation is shrunk by its evidence, so a high order costs little.
    """
    forward, backward, slopes, earlier = room[0], room[1], room[2], room[3]
    centred, echoes, n, mean, variance = room[4], room[5], len(values), 0.0, 0.0
    for t in range(n):
        mean += values[t] / n
    for t in range(n):
        forward[t] = backward[t] = centred[t] = values[t] - mean
        variance += centred[t] * centred[t] / max(n - 1, 1)
    for i in range(order):
        later, cross, power = forward[i + 1 :], 0.0, 1e-18
        for t in range(n - i - 1):
            cross += later[t] * backward[t]
            power += later[t] * later[t] + backward[t] * backward[t]
        partial = 2 * cross / power
        evidence = partial * partial * (n - i)
        trust = evidence / (evidence + 1 + DOUBT_BY_LAG * math.log(1.0 + i))
        variance *= (1 - partial * partial * trust * (2 - trust)) * (1 + 2 * trust / (n - i))
        slopes[i] = partial = partial * trust
        for t in range(n - i - 1):
            later[t], backward[t] = (
                later[t] - partial * backward[t],
                backward[t] - partial * later[t],
            )
        for j in range(i):
            earlier[j] = slopes[i - 1 - j]
        for j in range(i):
            slopes[j] -= partial * earlier[j]
    total = reach = squares = 0.0
    for step in range(len(path)):
        guess, echo = 0.0, 1.0 * (step == 0)
        for j in range(order):
            guess += slopes[j] * centred[n + step - 1 - j]
            echo += slopes[j] * echoes[step - 1 - j] if j < step else 0.0
        centred[n + step], echoes[step] = guess, echo
        total, reach = total * summed + guess + mean, reach * summed + echo
        squares += reach * reach
        path[step], doubt[step] = total, math.sqrt(variance * squares)
