"""The rules on a series' own past written plainly, from docs/method-rules.md."""

import numpy as np


def weighted_mean(values, rate):
    """A plain mean while that gives the newest value more than ``rate``, then a weighted one."""
    mean = values[0]
    for count, value in enumerate(values[1:], 2):
        mean += max(rate, 1 / count) * (value - mean)
    return mean


def same_place(values, m, step):
    """Return the earlier values at the place of a step ahead, oldest first."""
    return values[(len(values) - 1 + step) % m :: m]


def profile_with_last_anomaly(values, m, step):
    anomaly = values[-1] - weighted_mean(same_place(values[:-1], m, 1), 0.2)
    return weighted_mean(same_place(values, m, step), 0.2) + anomaly


def combinations(guesses, actual, base, ridge):
    """Return the rivals' weights by their errors and by regression. ``guesses`` has a row each."""
    by_errors = (abs(base - actual).sum() / abs(guesses - actual).sum(axis=1)) ** 4
    by_errors /= by_errors.sum()
    left = actual - by_errors @ guesses
    typical, columns = abs(left).mean(), guesses - by_errors @ guesses
    heed = 1 / (1 + abs(left) / (2 * typical))
    products = columns * heed @ columns.T
    penalties = np.diag(ridge * typical**2 + 0.02 * np.diag(products))
    slopes = np.linalg.solve(products + penalties, columns * heed @ left)
    return by_errors, by_errors * (1 - slopes.sum()) + slopes


def burg(values, order, h):
    """Return the forecasts of an autoregression whose partial autocorrelations are shrunk."""
    n, centred, polynomial = len(values), values - values.mean(), np.ones(1)
    for lag in range(order):
        forward = np.convolve(centred, polynomial, "valid")[1:]
        backward = np.convolve(centred, polynomial[::-1], "valid")[:-1]
        partial = 2 * forward @ backward / (forward @ forward + backward @ backward)
        evidence = partial**2 * (n - lag)
        partial *= evidence / (evidence + 1 + 1.2 * np.log(1 + lag))
        polynomial = np.r_[polynomial, 0] - partial * np.r_[0, polynomial[::-1]]
    for _ in range(h):
        centred = np.r_[centred, -polynomial[1:] @ centred[: -order - 1 : -1]]
    return centred[n:] + values.mean()


def takagi_sugeno(features, layers, terms):
    """Return one step's median: each rule's degree times its linear right side, summed."""
    *hidden, (left, bars), (right, constants) = [
        [part.astype(float) for part in each] for each in layers
    ]
    signal, inputs = features, np.r_[features[:terms], 1] / 10
    for weights, shifts in hidden:
        signal = np.maximum(signal @ weights + shifts, 0)
    degrees = 1 / (1 + np.exp(-2 * (signal @ left + bars)))
    always = (constants - right.sum(axis=0))[: terms + 1] @ inputs
    return always + sum(
        degree * 2 * side[: terms + 1] @ inputs for degree, side in zip(degrees, right, strict=True)
    )
