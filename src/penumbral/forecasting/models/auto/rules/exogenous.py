"""Left sides from what users know: their events, and other columns of numbers or categories."""

import re
from collections.abc import Iterator

import numpy as np

from penumbral.arrays import Floats
from penumbral.calendars.exogenous import ExogenousVariable
from penumbral.forecasting.models.auto.rules.base import LeftSides, crisp, triangles

QUANTILES = (0, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1)  # Where the sets on a number peak.
MOST_CATEGORIES = 60  # The rarer ones share the effect of the commonest.
NAMED_BAR = 1.5  # The log Bayes factor at which a column or an event that was named gets weight.
AFTERMATH_BAR = 3.0  # And at which its effect on the next step does.
_SIZES = (
    *("at its lowest", "very low", "low", "fairly low"),
    "middling",
    *("fairly high", "high", "very high", "at its highest"),
)
_WARMTHS = (
    *("at its coldest", "very cold", "cold", "cool"),
    "mild",
    *("warm", "hot", "very hot", "at its hottest"),
)
_TEMPERATURE = re.compile(
    r"temperat|(?<![a-z])(temp|tmax|tmin|tavg|tmean)(?![a-z])|°", re.IGNORECASE
)


def exogenous_sides(variable: ExogenousVariable, values: Floats, n: int) -> Iterator[LeftSides]:
    """Yield the left sides on a variable's past and future ``values``; ``n`` are learned from."""
    unknown = np.isnan(values)
    if unknown[:n].all():
        return
    if variable.kind == "event":
        during = np.nan_to_num(values)[:, np.newaxis]
        after = np.maximum(np.r_[during[:1], during[:-1]] - during, 0)
        own = (np.ones((1, 1)),)
        yield LeftSides("events", (f"during {variable.name}",), during, own, NAMED_BAR, rare=True)
        yield LeftSides("events", (f"just after {variable.name}",), after, own, AFTERMATH_BAR)
        return
    if variable.kind == "category":
        yield _categories(variable, values, n)
    else:
        yield from _numbers(variable.name, values, n)
    if unknown.any():
        words = (f"when {variable.name} is not known",)
        yield LeftSides("columns", words, 1.0 * unknown[:, np.newaxis], (np.ones((1, 1)),))


def _categories(variable: ExogenousVariable, values: Floats, n: int) -> LeftSides:
    """Each category's effect is told against that of the commonest."""
    codes, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    codes = codes[np.argsort(-counts, kind="stable")][:MOST_CATEGORIES]
    degrees = crisp(values, int(codes.max()) + 1)[:, codes.astype(int)]
    words = tuple(f"when {variable.name} is {variable.labels[int(code)]}" for code in codes)
    shape = np.eye(len(codes))
    return LeftSides("columns", words, degrees, (shape - shape[0],), NAMED_BAR, rare=True)


def _numbers(name: str, values: Floats, n: int) -> Iterator[LeftSides]:
    """The right sides lie on a line through 0 at the median, which may bend at each peak."""
    past = values[:n][~np.isnan(values[:n])]
    quantiles = np.quantile(past, QUANTILES, method="nearest")
    peaks, width = np.unique(quantiles), quantiles[-1] - quantiles[0]
    if len(peaks) < 2:
        return
    if np.isin(past, peaks).all():
        sizes = [f"{peak:,.6g}" for peak in peaks]
    else:
        names = np.array(_WARMTHS if _TEMPERATURE.search(name) else _SIZES)
        alike = [names[quantiles == peak] for peak in peaks]
        sizes = [
            f"{words[len(words) // 2]} (about {float(f'{peak:.3g}'):,.12g})"
            for words, peak in zip(alike, peaks, strict=True)
        ]
    # A value beyond those seen follows the slope at that end, as far again as they reach.
    if (lowest := max(np.nanmin(values), peaks[0] - width)) < peaks[0]:
        peaks, sizes = np.r_[lowest, peaks], ["lower than ever before", *sizes]
    if (highest := min(np.nanmax(values), peaks[-1] + width)) > peaks[-1]:
        peaks, sizes = np.r_[peaks, highest], [*sizes, "higher than ever before"]
    median, spread = quantiles[len(quantiles) // 2], past.std()
    inner = peaks[(peaks > quantiles[0]) & (peaks < quantiles[-1])]
    line, beyond = (peaks[:, np.newaxis] - median) / spread, (peaks[:, np.newaxis] - inner) / spread
    bends = np.abs(beyond) - np.abs(median - inner) / spread
    shapes = (line, bends) if len(inner) else (line,)
    degrees = triangles(values, peaks)
    words = tuple(f"when {name} is {size}" for size in sizes)
    yield LeftSides("columns", words, degrees, shapes, NAMED_BAR)
    words = tuple(f"when {name} was {size} a step before" for size in sizes)
    yield LeftSides("columns", words, np.r_[degrees[:1], degrees[:-1]], shapes, AFTERMATH_BAR)
