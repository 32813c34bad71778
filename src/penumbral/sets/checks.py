"""Cells checked against their family: on entry, and where an operation can leave it."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from penumbral.arrays import Floats
from penumbral.errors import InputError, Message, counted, option
from penumbral.sets.family import TOLERANCE, Family
from penumbral.sets.operations import Cells, layer_sums
from penumbral.sets.operators import Operator

Place = Callable[[int, int], str]
"""Names the cell at (item index, criterion index) for a message."""
_FEWEST_DECIMALS = 3
"""With fewer decimals, an excess is as likely to be a slip, or a sign of another family."""
_MOST_DECIMALS = 10
"""Rounding at more decimals stays within ``TOLERANCE``."""


def admitted(cells: Floats, family: Family, place: Place) -> tuple[Floats, tuple[Message, ...]]:
    """Return checked cells, and a note on any that were outside ``family`` only by rounding."""
    notes: tuple[Message, ...] = ()
    if (rounded := _outside_by_rounding(cells, family)).any():
        places, cells = np.argwhere(rounded), cells.copy()
        cells[rounded] = _scaled_down(cells[rounded], family)
        notes += (
            Message(
                f"{counted(len(places), 'cell is', 'cells are')} outside the {family} family by no "
                "more than the rounding of the last decimal, and scaled down to fit. "
                f"{'The first: ' * (len(places) > 1)}{place(*places[0])}."
            ),
        )
    check_cells(cells, family, place)
    # Adding zero turns -0.0 into 0.0, so that equal cells have equal bytes.
    return np.clip(cells, 0, family.tops) + 0.0, notes


def check_cells(cells: Floats, family: Family, place: Place) -> None:
    """Refuse the first cell that is partly given or outside ``family``. All-NaN is unknown."""
    missing = np.isnan(cells)
    if missing.any():
        for item, criterion, part in np.argwhere(missing & ~missing.all(-1, keepdims=True))[:1]:
            raise InputError(
                f"{place(item, criterion)} is only partly given: its {family.parts[part]} is "
                "missing. Fill it in, or leave the whole cell blank if it is not known."
            )
    if family.is_number:
        return _check_corners(cells, family, place)
    tops = family.tops
    stray = (cells < -TOLERANCE) | (cells > tops + TOLERANCE)
    for item, criterion, part in np.argwhere(stray)[:1]:
        raise InputError(
            f"{place(item, criterion)}: {family.parts[part]} {cells[item, criterion, part]:g} is "
            f"not between 0 and {tops[part]:.4g}. Correct it, or divide by 100 if it is a "
            "percentage."
        )
    if family.interval:
        _check_ends(cells, family, place)
    if fault := _overfull(cells, family, place, "is"):
        free = f" Three independent degrees are {option('family', 'neutrosophic')}."
        free *= family == Family.named("picture")
        raise InputError(f"{fault} Correct the cell{_wider_family(cells, family)}.{free}")


def projected(cells: Cells, family: Family) -> Cells:
    """Return the cells, a row each, brought back into a family that they may have left."""
    cells = cells.clip(0, family.tops)
    if family.is_number:
        return np.sort(cells, axis=-1)
    if family.interval:
        graded = family.layers[-1].stop
        cells[:, :graded] = np.sort(family.layered(cells), axis=-2).reshape(len(cells), graded)
    return _scaled_down(cells, family) if _is_constrained(family) else cells


def check_result(cells: Floats, family: Family, place: Place, remedy: str) -> None:
    """Refuse the result of an operation that has left ``family``."""
    if fault := _overfull(cells, family, place, "would be"):
        raise InputError(f"{fault} {remedy}")


def check_generated(cells: Floats, family: Family, place: Place, operator: Operator) -> None:
    """Refuse what ``operator`` has made of cells with abstinence, if it has left ``family``."""
    remedy = (
        f"With abstinence, {option('operator', str(operator))} can do that. Use "
        f"{option('operator', 'algebraic')}, whose weighted means stay in every family."
    )
    check_result(cells, family, place, remedy)


def _check_corners(cells: Floats, family: Family, place: Place) -> None:
    faulty = (np.diff(cells, prepend=0) < -TOLERANCE) | np.isinf(cells)
    for item, criterion, _ in np.argwhere(faulty)[:1]:
        written = ", ".join(f"{corner:g}" for corner in cells[item, criterion])
        raise InputError(
            f"{place(item, criterion)}: ({written}) is not a {family} number, whose corners are "
            "at least 0 and never fall. Correct the cell."
        )


def _check_ends(cells: Floats, family: Family, place: Place) -> None:
    lower, upper = np.moveaxis(family.layered(cells), -2, 0)
    for item, criterion, is_phase, degree in np.argwhere(lower > upper + TOLERANCE)[:1]:
        at = item, criterion, is_phase, degree
        raise InputError(
            f"{place(item, criterion)}: its {family.degrees[degree]}{' phase' * is_phase} runs "
            f"from {lower[at]:g} down to {upper[at]:g}. Give the lower end first."
        )


def _overfull(cells: Floats, family: Family, place: Place, verb: str) -> str | None:
    if not _is_constrained(family):
        return None
    sums = layer_sums(cells, family)[..., family.ends - 1 :: family.ends]
    for item, criterion, layer in np.argwhere(sums > 1 + TOLERANCE)[:1]:
        power = "" if family.q == 1 else f", each to the power {family.q:g},"
        return (
            f"{place(item, criterion)} {verb} outside the {family} family: its "
            f"{'upper ' * family.interval}{('degrees', 'phases')[layer]}{power} sum to "
            f"{sums[item, criterion, layer]:.10g}, and the most is 1."
        )
    return None


def _wider_family(cells: Floats, family: Family) -> str:
    """Name the least power at which the table would be read, if there is one."""
    for power in range(math.floor(family.q) + 1, 11):
        wider = replace(family, q=power)
        if np.array_equal(_outside(cells, wider), _outside_by_rounding(cells, wider)):
            given_power = f" {option('q', power)}" if power > 2 else ""
            return f"; the table would be valid with {option('family', wider.name)}{given_power}"
    return ""


def _outside(cells: Cells, family: Family) -> NDArray[np.bool_]:
    """Mark the cells that break their family's constraint."""
    if not _is_constrained(family):
        return np.zeros(cells.shape[:-1], dtype=bool)
    return layer_sums(cells, family).max(axis=-1) > 1 + TOLERANCE


def _is_constrained(family: Family) -> bool:
    """Say whether Σ degree^q may be at most 1."""
    return not (family.neutrosophic or family.is_number)


def _outside_by_rounding(cells: Cells, family: Family) -> NDArray[np.bool_]:
    """Mark those that would keep it with each number lower by half a unit of its last decimal.

    None is marked unless the table has numbers of three decimals or more.
    """
    marked = _outside(cells, family)
    if not marked.any() or not _is_finer(cells, _FEWEST_DECIMALS - 1).any():
        return np.zeros_like(marked)
    own = cells[marked]
    decimals = np.sum([_is_finer(own, count).any(axis=-1) for count in range(_MOST_DECIMALS)], 0)
    half_units = 0.5 * 10.0 ** -np.maximum(decimals, _FEWEST_DECIMALS)
    marked[marked] = ~_outside(np.maximum(own - half_units[:, None], 0), family)
    return marked


def _scaled_down(cells: Cells, family: Family) -> Cells:
    """Divide the degrees, and the phases, by what brings their upper ends onto the constraint."""
    layers = family.layered(cells)
    upper_sums = (layers[..., -1:, :] ** family.q).sum(axis=-1, keepdims=True)
    scaled = (layers / np.maximum(upper_sums, 1) ** (1 / family.q)).reshape(len(cells), -1)
    return np.concatenate([scaled, cells[:, scaled.shape[1] :]], axis=-1)


def _is_finer(values: Floats, decimals: int) -> NDArray[np.bool_]:
    """Mark the numbers that have more than so many decimals, not counting zeros at their end."""
    degrees = np.clip(values, 0, 2)
    return np.abs(degrees - degrees.round(decimals)) > 1e-14


def joined_cells(
    family: Family, degrees: ArrayLike, phases: ArrayLike | None, radius: ArrayLike | None
) -> Floats:
    """Lay degrees, phases and radii side by side, after checking their shapes."""
    for name, given, needed, prefix in (
        ("phases", phases, family.complex, "complex-"),
        ("radius", radius, family.circular, "circular-"),
    ):
        if (given is not None) != needed:
            raise InputError(
                f"{option(name)} goes with a family whose name starts with {prefix!r}, and "
                f"such a family needs it. The family given is {family}."
            )
    layers = [_layer("degrees", degrees, family)]
    shape = np.shape(degrees)
    if phases is not None:
        layers.append(_layer("phases", phases, family))
        if layers[1].shape != layers[0].shape:
            raise InputError(f"{option('phases')} must have the degrees' shape, {shape}.")
    if radius is not None:
        radii = real_numbers("radius", radius)
        if radii.shape not in ((), shape[:2]):
            raise InputError(f"{option('radius')} is one number, or has the shape {shape[:2]}.")
        layers.append(np.where(np.isnan(layers[0]).all(-1), np.nan, radii)[..., None])
    return np.concatenate(layers, axis=-1)


def real_numbers(name: str, values: ArrayLike) -> Floats:
    """Return the option ``name`` as an array of floats, with NaN for a masked entry."""
    try:
        if np.iscomplexobj(values):
            raise TypeError("give amplitudes as the degrees, and fractions of a turn as the phases")
        if isinstance(values, np.ma.MaskedArray):
            return np.ma.filled(values.astype(np.float64), np.nan)
        return np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{option(name)} must be a regular array of real numbers: {error}"
        ) from None


def _layer(name: str, values: ArrayLike, family: Family) -> Floats:
    given = real_numbers(name, values)
    cell = (len(family.degrees), *[2] * family.interval)
    lacks_its_one_degree = cell[0] == 1 and given.ndim == 1 + len(cell)
    layer = np.expand_dims(given, 2) if lacks_its_one_degree else given
    if layer.shape[2:] != cell or not layer.size:
        raise InputError(
            f"{option(name)} has the shape {given.shape}, but the {family} family needs "
            f"(items, criteria, {', '.join(map(str, cell))}), with at least one item and one "
            "criterion."
        )
    return layer.swapaxes(2, -1).reshape(*layer.shape[:2], -1)
