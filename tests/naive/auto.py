"""AutoFTS written plainly, from the description in docs/method-auto.md."""

from itertools import product

import numpy as np


def _nearby(values, start, stop):
    part = values[max(start, 0) : stop]
    return part[~np.isnan(part)]


def triangular_mean(values, radius):
    means = []
    for t in range(len(values)):
        weights = np.maximum(radius + 1 - abs(np.arange(len(values)) - t), 0) * ~np.isnan(values)
        means.append(weights @ np.nan_to_num(values) / weights.sum() if weights.any() else np.nan)
    return np.array(means)


def cycle_mean(values, m):
    n, half, filled = len(values), m // 2, values.copy()
    for t in np.flatnonzero(np.isnan(values)):
        same_place = np.r_[values[t::-m], values[t::m]]
        filled[t] = next((value for value in same_place if not np.isnan(value)), np.nan)
    before = filled[m - half : m] + np.nansum(filled[:m] - filled[m : 2 * m]) / m
    after = filled[n - m : n - m + half] + np.nansum(filled[-m:] - filled[n - 2 * m : -m]) / m
    padded = np.r_[before, filled, after]
    weights = np.ones(m) if m % 2 else np.r_[0.5, np.ones(m - 1), 0.5]
    known = np.convolve(~np.isnan(padded), weights, "valid")
    return np.convolve(np.nan_to_num(padded), weights, "valid") / known


def outliers(values, m):
    """One look for leaps that come back, in a positive series without gaps."""
    n = len(values)
    jumps = np.r_[np.nan, np.diff(np.sqrt(values)), np.nan]
    surprises = jumps.copy()
    for t in range(1, n if m else 0):
        places = [t + k * m for k in (1, -1, 2, -2, 3, -3, 4, -4) if 0 < t + k * m < n]
        usual = sorted(jumps[places[:4]])
        middle = usual[(len(usual) - 1) // 2], usual[len(usual) // 2]
        surprises[t] = min((jumps[t] - each for each in middle), key=abs)
    found, sizes = set(), abs(surprises)
    for t in range(1, n - 1):
        bar = 5.5 * np.r_[_nearby(sizes, t - 24, t), _nearby(sizes, t + 2, t + 26)].mean()
        for back in (t + 1, t + 2):
            returns = sizes[back] > bar and 1 / 3 < -surprises[back] / surprises[t] < 3
            if t not in found and sizes[t] > bar and returns:
                found |= set(range(t, back))
    return sorted(found)


def last_is_outlier(values):
    """Judge the last point of a positive series without a season, gaps or other outliers."""
    *before, leap = np.diff(np.sqrt(values))[-97:]
    before = np.array(before)
    taken_back = before[1:] @ before[:-1] < -0.25 * before @ before
    bar = max(5.5 * abs(before[-24:]).mean(), (2 if taken_back else 8) * abs(before).max())
    return abs(leap) > bar


def log_shift(values):
    if np.mean(values[-100:] == 0) > 0.05:
        return np.nan
    least = values[values > 0].min()
    return max(least, 0.02) if 0 in values else max(0.02 - least, 0)


def season(values, m, multiplicative):
    """Return the effects through one more cycle, and their evidence. For m below 48."""
    n, means = len(values), cycle_mean(values, m)
    gappy = values / means - 1 if multiplicative else values - means
    known, departures = ~np.isnan(gappy), np.nan_to_num(gappy)
    weights = known * (means if multiplicative else 1.0)
    changes, reach = np.r_[np.nan, abs(np.diff(gappy))] * np.sqrt(weights), max(m, 20)
    noise = np.array([_nearby(changes, t - reach, t + reach + 1).mean() for t in range(n)])
    weights = weights / (noise / np.nanmean(changes) + 0.05) ** 2
    apart = abs(np.arange(n + m)[:, None] - np.arange(n))
    used = np.flatnonzero(known[1:]) + 1
    recency = np.exp(-np.arange(len(used))[::-1] / max(12 * m, 300))
    ways = []
    for radius, decay in product([r for r in (0, 1, 4) if 8 * r <= m], (1, 0.9, 0.75, 0.5)):
        smooth = np.nan_to_num(triangular_mean(gappy, radius))
        pull = (apart % m == 0) * (apart > 0) * decay ** (apart / m) * weights
        guess = pull @ smooth / pull.sum(axis=1)
        x, y = (each[used] - 0.3 * known[used - 1] * each[used - 1] for each in (guess, departures))
        heed = recency * weights[used]
        slope = np.clip(heed @ (x * y) / (heed @ x**2), 0, 1)
        left = heed @ (y - slope * x) ** 2 / (heed @ y**2)
        guess[:n] += 0.5 * weights / (pull[:n].sum(axis=1) + weights) * (smooth - guess[:n])
        pairs = recency.sum() / 2
        ways.append((left ** (-0.2 * pairs), slope * guess, np.sqrt((1 / left - 1) * pairs)))
    likelihoods, effects, statistics = zip(*ways, strict=True)
    evidence = np.average(statistics, weights=likelihoods)
    return np.average(effects, axis=0, weights=likelihoods) * min(evidence / 2, 1), evidence


def _kalman(values, h, rate, slope, slope_kept, swing, swing_kept, drift):
    """Return one filter's log likelihood, forecasts without drift, drift and one-step forecasts."""
    move = np.array([[1, 1, 0, 1], [0, slope_kept, 0, 0], [0, 0, swing_kept, 0], [0, 0, 0, 1.0]])
    shown, noise = np.array([1.0, 0, 1, 0]), (1 - rate) * (1 - swing**2)
    spread = np.diag(
        [1e7, slope**2 / (1 - slope_kept**2), swing**2 / (1 - swing_kept**2), drift**2]
    )
    state, fitted, squares, logs = np.array([values[0], 0, 0, 0]), [], [], []
    for t, value in enumerate(values):
        if t:
            state = move @ state
            spread = move @ spread @ move.T + np.diag([rate**2, slope**2, swing**2, 0])
        variance = shown @ spread @ shown + noise
        gain, error = spread @ shown / variance, value - shown @ state
        fitted.append(shown @ state)
        squares.append(error**2 / variance)
        logs.append(np.log(variance))
        state, spread = state + gain * error, spread - np.outer(gain, gain) * variance
    recency = (1 - 1 / 300) ** np.arange(len(values) - 1)[::-1]
    likelihood = -(recency.sum() * np.log(recency @ squares[1:]) + recency @ logs[1:]) / 2
    steady = state * [1, 1, 1, 0]
    ahead = [shown @ np.linalg.matrix_power(move, step + 1) @ steady for step in range(h)]
    return likelihood, ahead, state[3], [np.nan, *fitted[1:]]


def smooth(values, h, fade, filters, known=None):
    """Return the forecast and the one-step forecasts of up to 120 values without gaps.

    The weights and the long-run slope come from the first ``known`` values.
    """
    runs = [_kalman(values, h, *each) for each in filters]
    likelihood, ahead, drifts, fitted = map(np.array, zip(*runs, strict=True))
    if known:
        values = values[:known]
        likelihood = np.array([_kalman(values, 0, *each)[0] for each in filters])
    n = len(values)
    parts = (filters[:, 1] > 0).astype(int) + (filters[:, 5] > 0)
    weights = np.exp(likelihood - likelihood.max() + filters[:, 0] - parts)
    flat = weights * (parts == 0)
    points = sum((1 - 1 / 300) ** k for k in range(n - 1))
    doubt = np.exp(2 * (likelihood[parts == 0].max() - likelihood.max()) / min(points, 100))
    theta = np.sqrt(doubt) / 2
    weights = (1 - theta) * weights / weights.sum() + theta * flat / flat.sum()
    whole, late = (
        np.polyfit(np.arange(len(part)), part, 1)[0] * (1 - 4 / len(part) ** 2)
        for part in (values, values[2 * n // 3 :])
    )
    line = 0.9 * theta * whole * np.clip((1 + late / whole) / 2, 0, 1)
    damped = np.cumsum((1 - fade * doubt) ** np.arange(1, h + 1))
    return weights @ ahead + (weights @ drifts + line) * damped, weights @ fitted + line


def blend(values, h, m, filters):
    """Return the forecast, before rules, of a series well above zero with a clear season."""
    n, forecasts, weights = len(values), [], []
    for multiplicative, logged in ((True, True), (True, False), (False, False)):
        effects = season(values, m, multiplicative)[0]
        adjusted = values / (1 + effects[:n]) if multiplicative else values - effects[:n]
        if logged:
            ahead, fitted = map(np.exp, smooth(np.log(adjusted), h, 0.04, filters))
        else:
            ahead, fitted = smooth(adjusted, h, 0.02, filters)
        path, effects = np.r_[fitted, ahead], np.r_[effects[:n], np.resize(effects[n:], h)]
        path = path * (1 + effects) if multiplicative else path + effects
        recency, activity, errors = (1 - 1 / 300) ** np.arange(n - 1)[::-1], 0.0, []
        for t in range(1, n):
            activity += (abs(values[t] - values[t - 1]) - activity) / min(recency[-t:].sum(), 24)
            errors.append(abs(values[t] - path[t]) / (activity + 1e-3))
        weights.append((1 + logged) * np.average(errors, weights=recency) ** (-0.3 * recency.sum()))
        forecasts.append(path[n:])
    return np.average(forecasts, axis=0, weights=weights)


def smoothing_errors(values, rate, carry):
    """Return the one-step errors of exponential smoothing, each less a share of the one before."""
    level, before, errors = values[0], 0.0, []
    for seen, value in enumerate(values[1:], 2):
        error = value - level
        errors.append(error - carry * before)
        level, before = level + max(rate, 1 / seen) * error, error
    return np.array(errors)
