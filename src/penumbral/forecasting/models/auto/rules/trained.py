"""The rule base that was trained beforehand, on simulated series, by ``python -m training``.

It is a Takagi–Sugeno system. A small network turns a step's terms and states into the degrees to
which the rules hold. Each right side is linear: it weighs the terms for the median, and sets the
gaps between the quantiles, the rate of sparse demand, and how far errors move together.
"""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats
from penumbral.forecasting.intervals.spread import MEDIAN, SCORES
from penumbral.forecasting.models.auto.own_past.situation import TERMS, Singles, Situation

FILE = files(__package__) / "trained.npz"
# The outputs that follow the terms' weights.
CONSTANT, GAPS, RATE, SHARED, FADING = (
    TERMS + k for k in (0, 1, *range(len(SCORES), len(SCORES) + 3))
)
OUTPUTS = FADING + 1
WEIGHT_SCALE = 0.1  # Weights are small beside the other outputs.
USUAL_GAPS = (np.diff(SCORES) / 2).astype(np.float32)
ZERO_BLUR = 0.6
MOST_SCORE = 10.0  # No quantile lies further from the base, in squashed units.
_SUMS = np.arange(len(USUAL_GAPS))[:, np.newaxis] < np.arange(len(SCORES))
FROM_GAPS = _SUMS.astype(np.float32) - _SUMS[:, [MEDIAN]]
"""Turns the gaps between the quantiles into their distances from the median."""


class Verdict(NamedTuple):
    """What the rules say of some steps. Distances are in the squashed units of a ``Situation``."""

    outputs: Singles
    median: Singles

    @property
    def weights(self) -> Singles:
        """The weight of each term in the median."""
        return WEIGHT_SCALE * self.outputs[..., :TERMS]

    @property
    def reaches(self) -> Singles:
        """How far each quantile lies from the median."""
        return (USUAL_GAPS * np.exp(self.outputs[..., GAPS:RATE].clip(-12, 4))) @ FROM_GAPS

    @property
    def correlation(self) -> tuple[Singles, Floats]:
        """How far errors move together, as a ``Spread`` keeps it."""
        shared = (1 + np.tanh(self.outputs[..., SHARED])) / 2
        return shared, np.exp(self.outputs[:, 0, FADING].clip(-5, 1), dtype=float)

    def rates(self, situation: Situation) -> Floats:
        """Return the mean at each step of a series that has zeros."""
        return situation.usual_rate * np.exp(
            self.outputs[..., RATE].clip(-20, 5) * (situation.unit > 0)
        )


@cache
def layers() -> list[tuple[Singles, Singles]]:
    """Return each layer's weights and constants. The last layer holds the right sides."""
    with FILE.open("rb") as file, np.load(file) as stored:
        arrays = [stored[name].astype(np.float32) for name in stored.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))


def blurred(counts: Floats, draws: Floats) -> Floats:
    """Move counts to numbers that round to them, by draws from 0 to 1, as the rules see them.

    Then quantiles have no jumps. Zeros stay well short of a half, since they may be nearly all.
    """
    return counts + (draws - 0.5) * np.where(counts == 0, ZERO_BLUR, 1)


def judge(features: Singles) -> Verdict:
    """Fire the rules. Each series is a product of its own, so its neighbours change no digit."""
    *hidden, left_sides, right_sides = layers()
    signal = features
    for weights, constants in hidden:
        signal = signal @ weights
        signal += constants
        np.maximum(signal, 0, out=signal)
    # A degree runs from 0 to 1. It is kept as 2μ − 1, which the constants make up for.
    degrees = np.tanh(signal @ left_sides[0] + left_sides[1])
    outputs = degrees @ right_sides[0] + right_sides[1]
    median = np.vecdot(outputs[..., :TERMS], features[..., :TERMS]) + outputs[..., CONSTANT]
    return Verdict(outputs, WEIGHT_SCALE * median)
