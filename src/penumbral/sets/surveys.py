"""What a weighted sample of people says of their shares."""

import numpy as np

from penumbral.arrays import Floats, ratio

FEWEST_SHOWN = 3
"""A figure about fewer people than this would tell of each of them."""


def effective_base(weights: Floats) -> float:
    """Return Kish's (Σ w)² / Σ w²: how many people of equal weight would say as much.

    >>> effective_base(np.array([1.0, 1.0, 4.0]))
    2.0
    """
    return float(ratio(np.array(weights.sum() ** 2), np.array(weights @ weights)))


def wilson_interval(shares: Floats, base: Floats | float, z: float) -> tuple[Floats, Floats]:
    """Return the lower and the upper end of Wilson's score interval, at z standard errors."""
    spread = z * np.sqrt(np.maximum(base * shares * (1 - shares), 0) + z**2 / 4)
    middle = base * shares + z**2 / 2
    return (middle - spread) / (base + z**2), (middle + spread) / (base + z**2)


def change_interval(
    before: Floats, base_before: float, now: Floats, base_now: float
) -> tuple[Floats, Floats]:
    """Return Newcombe's 95% interval for now − before, between two separate samples."""
    z = 1.959964
    (low, high), (new_low, new_high) = (
        wilson_interval(before, base_before, z),
        wilson_interval(now, base_now, z),
    )
    change = now - before
    return change - np.hypot(now - new_low, high - before), change + np.hypot(
        new_high - now, before - low
    )
