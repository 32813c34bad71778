"""Left sides from what users know: their events, and other columns of numbers or categories."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from penumbral.arrays import Floats, ratio
from penumbral.calendars.exogenous import ExogenousVariable
from penumbral.forecasting.models.auto.effects.scaled import Scaled, moving_mean
from penumbral.forecasting.models.auto.effects.sets import Degrees, LeftSides, Shape
from penumbral.forecasting.runs import Positions, Runs

QUANTILES = np.array([0, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97, 1])  # Where sets on a number peak.
MEDIAN = len(QUANTILES) // 2
NAMED_BAR = 1.5  # The log Bayes factor at which a column or an event that was named gets weight.
AFTERMATH_BAR = 3.0  # And at which its effect on later steps does.
LASTING_HOURS = (2, 6, 24)  # Within a day, what a number brings builds up, as heat does in a house.
WIGGLE = 0.25  # A turn by less than this share of an effect says nothing of what lies beyond.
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


class Partition(NamedTuple):
    """Where the sets on one number peak in all series of a table."""

    peaks: Floats
    is_relative: bool  # Whether in shares of each series' median, as for the prices of goods.


class _Number(NamedTuple):
    name: str
    phrase: str  # With a place for a size.
    values: Floats
    bar: float


def partitions_of(series: Scaled) -> dict[str, Partition]:
    """Return sets for each number, on the scale where the series' spreads are more alike."""
    found, runs = {}, series.runs
    for variable in series.batch.exogenous.variables:
        if variable.kind == "event" and (longest := np.nanmax(variable.past, initial=0)):
            found[variable.name] = Partition(np.array([0, longest]), is_relative=False)
        for _, phrase, values, _ in _numbers(series, variable) if variable.kind == "number" else ():
            seen = np.where(series.known, values, np.nan)
            own = _quantiles(seen, runs)
            units, widths = _units(seen, own, runs), own[:, -1] - own[:, 0]
            varies = (widths > 0) & (units > 0)
            logs = np.log([widths[varies], units[varies]])
            is_relative = bool(varies.any() and not (own < 0).any())
            is_relative = is_relative and bool(np.var(logs[0] - logs[1]) < np.var(logs[0]))
            seen = seen / runs.each(units) if is_relative else seen
            found[phrase] = Partition(_quantiles(seen, Runs(runs.offsets[[0, -1]]))[0], is_relative)
    return found


def exogenous_sides(series: Scaled, partitions: Mapping[str, Partition]) -> Iterator[LeftSides]:
    """Yield the left sides on each variable. A number without a partition gets each series' own."""
    one = np.ones((1, 1))
    for variable in series.batch.exogenous.variables:
        name, values = variable.name, series.laid(variable.past, variable.future)
        if variable.kind == "event":
            during = _during(series, np.nan_to_num(values), partitions.get(name))
            after = np.maximum(_a_step_before(during, series.runs) - during, 0)
            for words, degrees, bar in (
                (f"during {name}", during, NAMED_BAR),
                (f"just after {name}", after, AFTERMATH_BAR),
            ):
                held = Degrees(np.zeros((len(values), 1), np.int64), degrees[:, np.newaxis])
                shapes = [Shape("all", one, bar)]
                yield LeftSides(words, "events", [words], held, shapes, (), degrees is during, name)
            continue
        if variable.kind == "category":
            yield _categories(series, variable, values)
        for number in _numbers(series, variable) if variable.kind == "number" else ():
            yield _sets_on(series, number, partitions.get(number.phrase))
        words, unknown = f"when {name} is not known", Degrees.crisp(np.isnan(values) - 1)
        yield LeftSides(words, "columns", [words], unknown, [Shape("all", one, 1.0)], variable=name)


def _during(series: Scaled, shares: Floats, partition: Partition | None) -> Floats:
    """An event holds wholly in a step of which it covers as much as it ever has.

    So a day's feast has the effect that its week shows, and a longer one only a little more.
    """
    most = series.runs.reduced(np.maximum, shares * series.known, 0)
    most = np.full_like(most, partition.peaks[-1]) if partition else most
    degrees = np.where(
        series.runs.each(most) > 0, ratio(shares, series.runs.each(most)), shares > 0
    )
    return np.where(degrees > 1, 1 + np.tanh(2 * (degrees - 1)) / 2, degrees)


def _categories(series: Scaled, variable: ExogenousVariable, values: Floats) -> LeftSides:
    """Each category's effect is told against that of the series' commonest."""
    count, owners, given = len(variable.labels), series.runs.owners, ~np.isnan(values)
    codes, seen = np.nan_to_num(values).astype(np.int64), given & series.known
    cases = np.bincount((owners * count + codes)[seen], minlength=len(series) * count)
    commonest = cases.reshape(-1, count).argmax(axis=1)
    return LeftSides(
        f"when {variable.name} is",
        "columns",
        [f"when {variable.name} is {label}" for label in variable.labels],
        Degrees.crisp(np.where(given, codes, commonest[owners])),
        [Shape("each", np.eye(count), NAMED_BAR)],
        [" ".join(label.lower().split()) for label in variable.labels],
        rare=True,
        variable=variable.name,
        usual=np.eye(count)[commonest],
    )


def _numbers(series: Scaled, variable: ExogenousVariable) -> Iterator[_Number]:
    """Yield a column of numbers as it is, and as it has lately been."""
    name, values = variable.name, series.laid(variable.past, variable.future)
    yield _Number(name, f"when {name} is \0", values, NAMED_BAR)
    spans = {hours: round(hours * series.day / 24) for hours in LASTING_HOURS}
    for hours, span in spans.items():
        if span > 1:
            mean = moving_mean(values, series.runs, span - 1, 0)
            yield _Number(name, f"when {name} has been \0 for {hours} hours", mean, AFTERMATH_BAR)
    if series.day == 1:
        before = _a_step_before(values, series.runs)
        yield _Number(name, f"when {name} was \0 a step before", before, AFTERMATH_BAR)


def _a_step_before(values: Floats, runs: Runs) -> Floats:
    return values[np.arange(len(values)) - (runs.places > 0)]


def _quantiles(values: Floats, runs: Runs) -> Floats:
    """Return the ``QUANTILES`` of each run's known values, each one of them; NaN without any."""
    rising = values[np.lexsort((values, runs.owners))]
    lasts = np.maximum(runs.sum(~np.isnan(values)) - 1, 0)
    return rising[runs.offsets[:-1, np.newaxis] + np.rint(np.outer(lasts, QUANTILES)).astype(int)]


def _units(values: Floats, quantiles: Floats, runs: Runs) -> Floats:
    """Return each series' median or, where that is 0, its mean; NaN unless that is above 0."""
    units = np.where(quantiles[:, MEDIAN] > 0, quantiles[:, MEDIAN], runs.mean(values))
    return np.where(units > 0, units, np.nan)


def _sets_on(series: Scaled, number: _Number, partition: Partition | None) -> LeftSides:
    """The right sides lie on a line, which may bend at each peak. Two more sets lie beyond."""
    runs, values = series.runs, number.values
    seen = np.where(series.known, values, np.nan)
    own = _quantiles(seen, runs)
    peaks, medians = own, own[:, MEDIAN]
    if partition:
        units = _units(seen, own, runs) if partition.is_relative else np.ones(len(runs))
        peaks = np.outer(units, partition.peaks)
        medians = np.where(np.isnan(medians), peaks[:, MEDIAN], medians)
    peaks, medians = np.nan_to_num(peaks), np.nan_to_num(medians)
    values = np.where(np.isnan(values), runs.each(medians), values)
    count, everyone = len(QUANTILES) + 2, np.arange(len(series))

    def degrees_at(points: Floats) -> Floats:
        return _degrees(points, peaks, everyone).dense(count)

    lowest, widths = peaks[:, :1], peaks[:, -1:] - peaks[:, :1]
    places = ratio(np.hstack([lowest, peaks, peaks[:, -1:]]) - lowest, widths)
    inner = places[:, 2:-2]
    is_new = (inner > places[:, 1:-3]) & (inner < 1)
    # As in a smoothing spline, a bend may be the larger the more of the range it stands for.
    above = np.where(places[:, np.newaxis] > inner[..., np.newaxis], places[:, np.newaxis], 1).min(
        2
    )
    stretches = np.sqrt(above - places[:, 1:-3]) * is_new
    bends = np.abs(places[..., np.newaxis] - inner[:, np.newaxis]) * stretches[:, np.newaxis]
    # A bend leaves the line between the ends as it is.
    bends -= bends[:, :1] + places[..., np.newaxis] * (bends[:, -1:] - bends[:, :1])
    probes = [degrees_at((lowest + share * widths)[:, 0]) for share in (0, 0.25, 0.5, 0.75)]
    return LeftSides(
        number.phrase,
        "columns",
        [number.phrase.replace("\0", size) for size in _sizes(number, series, peaks[0])],
        _degrees(values, peaks, runs.owners),
        [Shape("line", places[..., np.newaxis], number.bar), Shape("bends", bends, number.bar)],
        range(count),
        variable=number.name,
        usual=degrees_at(medians),
        probes=np.stack([*probes, degrees_at(peaks[:, -1])], axis=1),
    )


def _degrees(values: Floats, peaks: Floats, owners: Positions) -> Degrees:
    """Beyond the values seen, the outer sets hold ever more, and wholly only at infinity."""
    own, rows = peaks[owners], np.arange(len(values))
    inside = np.clip(values, own[:, 0], own[:, -1])
    lower = (own <= inside[:, np.newaxis]).sum(axis=1) - 1
    low, high = own[rows, lower], own[rows, np.minimum(lower + 1, len(QUANTILES) - 1)]
    beyond = np.tanh(ratio(2 * (values - inside), own[:, -1] - own[:, 0]))
    places = 1 + np.where(beyond < 0, 0, lower + ratio(inside - low, high - low)) + beyond
    return Degrees.triangles(places, len(QUANTILES) + 2)


def _sizes(number: _Number, series: Scaled, peaks: Floats) -> list[str]:
    """Name the sets of the first series."""
    first = slice(series.runs.offsets[1])
    if len(np.unique(number.values[first][series.known[first]])) <= len(np.unique(peaks)) < 5:
        sizes = [f"{peak:,.6g}" for peak in peaks]
    else:
        names = np.array(_WARMTHS if _TEMPERATURE.search(number.name) else _SIZES)
        alike = [names[peaks == peak] for peak in peaks]
        sizes = [
            f"{words[len(words) // 2]} (about {float(f'{peak:.3g}'):,.12g})"
            for words, peak in zip(alike, peaks, strict=True)
        ]
    return ["lower than ever before", *sizes, "higher than ever before"]


def continued(outputs: Floats, probes: Floats) -> tuple[Floats, Floats]:
    """Return the right sides of the two sets beyond the values seen, and the doubt in them.

    An effect goes on as over the outer half of the range seen, and gains at most as much again; or
    half of that, if it has levelled off. It stays level where it is past a peak.
    """
    seen = np.einsum("ips,is->ip", probes, outputs)
    ends, whole = seen[:, [0, -1]], np.ptp(seen, axis=1, keepdims=True)
    halves, quarters = ends - seen[:, [2]], ends - seen[:, [1, 3]]
    pace = ratio(2 * quarters * np.sign(halves), np.abs(halves))
    is_past_a_peak = (pace < 0) & (np.abs(quarters) > WIGGLE * whole)
    # Where both ends lie to one side of the middle, the nearer one may do so by chance.
    is_chance = (halves * halves[:, ::-1] > 0) & (np.abs(halves) < WIGGLE * whole)
    further = halves * (1 + pace.clip(0, 1)) / 2 * ~(is_past_a_peak | is_chance)
    return ends + further, np.abs(halves) / 2 + whole / 20
