"""The kinds of array, and the arithmetic on them, that the numeric packages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]


def ratio(above: NDArray[Any], below: NDArray[Any], otherwise: float = 0.0) -> Floats:
    """Divide, giving ``otherwise`` where the divisor is 0."""
    return np.divide(above, below, out=np.full_like(above, otherwise, float), where=below > 0)


def sums_by(labels: Indices, values: NDArray[Any], count: int) -> Floats:
    """Return the sum of the values under each of ``count`` labels, which may have none."""
    return np.bincount(labels, values, count).astype(np.float64, copy=False)
