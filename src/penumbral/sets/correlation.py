"""Energy, correlation and the coefficients of Qu et al. (2022), doi:10.1155/2022/7389882.

In the formulas, y_k holds an item's coordinates on criterion k: its degrees and phases. Given
weights w_k are scaled to sum to 1; without weights each is 1. Penumbral's own extensions: for
q > 1 the coordinates are degree^q and phase^q, a radius is one more coordinate, the two ends of an
interval count ½ each, and an unknown cell takes its criterion's mean over all the items compared.
"""

from collections.abc import Callable

import numpy as np

from penumbral import limits
from penumbral.arrays import Floats, ratio
from penumbral.errors import InputError, check_choice, listed, option
from penumbral.sets.array import FuzzyArray
from penumbral.sets.cell_table import stacked
from penumbral.sets.weights import Weights, criterion_weights

Formula = Callable[[Floats, Floats, Floats], Floats]
"""A coefficient as a function of the arrays Δ, E and E′, which broadcast against each other."""

COEFFICIENTS = ("geometric", "max")
"""The paper's two coefficients, which the closure has fast paths for."""
_BLOCK_ROWS = 256
"""How many rows of a matrix are worked at a time, so that temporaries stay small."""


def energy(sets: FuzzyArray, weights: Weights = None, *, hesitation: bool = False) -> Floats:
    """Return each item's information energy (Qu et al., Definition 10).

    .. math:: E(Y) = Σ_k w_k ⟨y_k, y_k⟩

    Parameters
    ----------
    sets
        The items.
    weights
        The criteria's weights, which are scaled to sum to 1. Without them each w_k is 1.
    hesitation
        Count π^q as one more coordinate, as Xu, Chen and Wu (2008) do.

    Returns
    -------
    One number an item.

    Examples
    --------
    >>> energy(FuzzyArray.from_degrees([[[0.5, 0.25], [1.0, 0.0]]]))
    array([1.3125])
    """
    both = compared(sets, None)
    return energies(weighted_points(both, criterion_weights(both, weights), hesitation))


def raw_correlation(
    sets: FuzzyArray,
    other: FuzzyArray | None = None,
    weights: Weights = None,
    *,
    hesitation: bool = False,
) -> Floats:
    """Return the correlation Δ of each pair, before scaling (Qu et al., Definition 11).

    .. math:: Δ(Y, Z) = Σ_k w_k ⟨y_k, z_k⟩

    Parameters
    ----------
    sets, other
        The items of the rows, and of the columns. Default for the columns: ``sets`` again.
    weights
        The criteria's weights, which are scaled to sum to 1. Without them each w_k is 1.
    hesitation
        Count π^q as one more coordinate, as Xu, Chen and Wu (2008) do.

    Returns
    -------
    A matrix with a row for each item of ``sets``.

    Examples
    --------
    >>> raw_correlation(FuzzyArray.from_degrees([[[0.5, 0.5]], [[1.0, 0.0]]]))
    array([[0.5, 0.5],
           [0.5, 1. ]])
    """
    both = compared(sets, other)
    points = weighted_points(both, criterion_weights(both, weights), hesitation)
    return _products(points[: len(sets)], None if other is None else points[len(sets) :])


def correlation(
    sets: FuzzyArray,
    other: FuzzyArray | None = None,
    weights: Weights = None,
    coefficient: str | Formula = "geometric",
    *,
    hesitation: bool = False,
) -> Floats:
    """Return the correlation coefficient of each pair (Qu et al., Definitions 12 to 15).

    .. math:: geometric = Δ(Y, Z) / √(E(Y) E(Z)),  max = Δ(Y, Z) / max(E(Y), E(Z))

    Both coefficients are symmetric, lie in [0, 1] and are exactly 1 for identical items;
    ``geometric`` is 1 for proportional items too. An item with zero energy is refused.

    Parameters
    ----------
    sets, other
        The items of the rows, and of the columns. Default for the columns: ``sets`` again.
    weights
        The criteria's weights, which are scaled to sum to 1. Without them each w_k is 1.
    coefficient
        ``geometric``, ``max``, or your own function of the arrays Δ, E and E′.
    hesitation
        Count π^q as one more coordinate, as Xu, Chen and Wu (2008) do.

    Returns
    -------
    A matrix with a row for each item of ``sets``.

    Examples
    --------
    >>> sets = FuzzyArray.from_degrees([[[0.8, 0.2]], [[0.4, 0.1]]])
    >>> correlation(sets, coefficient="max")
    array([[1. , 0.5],
           [0.5, 1. ]])
    """
    both = compared(sets, other)
    points = weighted_points(both, criterion_weights(both, weights), hesitation)
    check_energy(both, points)
    right = None if other is None else points[len(sets) :]
    return coefficient_matrix(points[: len(sets)], right, coefficient)


def compared(sets: FuzzyArray, other: FuzzyArray | None) -> FuzzyArray:
    """Return the items of both arrays as one, on the criteria of the first."""
    if not isinstance(sets, FuzzyArray):
        raise InputError(
            f"A FuzzyArray is needed, not {type(sets).__name__}. Make one with read_sets or "
            "FuzzyArray.from_degrees."
        )
    return stacked(sets, other)


def weighted_points(sets: FuzzyArray, weights: Floats, hesitation: bool = False) -> Floats:
    """Return one row an item, such that the dot product of two rows is their correlation Δ."""
    scaled = sets.filled().coordinates(hesitation) * np.sqrt(weights)[:, None]
    return scaled.reshape(len(sets), -1)


def energies(points: Floats) -> Floats:
    """Return the sum of squares along the last axis."""
    return np.einsum("...j,...j->...", points, points)


def check_energy(sets: FuzzyArray, points: Floats) -> None:
    """Refuse items whose energy is zero, since a coefficient would divide by it."""
    empty = np.flatnonzero(energies(points) < np.finfo(float).tiny)
    if names := dict.fromkeys(sets.items[index] for index in empty):
        subject = "Item" if len(names) == 1 else "Each of the items"
        raise InputError(
            f"{subject} {listed(names)} has zero energy: all its degrees are 0 on the criteria "
            "that have weight, so its coefficient would be 0 ÷ 0. Remove the item or correct its "
            "degrees."
        )


def check_matrix_size(rows: int, columns: int) -> None:
    """Refuse a matrix of pairs that is too large to hold."""
    if rows * columns > limits.MATRIX_ITEMS**2:
        raise InputError(
            f"A matrix of {rows:,} × {columns:,} pairs would take {rows * columns * 8e-9:,.1f} GB; "
            f"the limit is {limits.MATRIX_ITEMS:,} × {limits.MATRIX_ITEMS:,}. Compare fewer items "
            "at a time."
        )


def coefficient_matrix(left: Floats, right: Floats | None, coefficient: str | Formula) -> Floats:
    """Return the coefficients of weighted points; without ``right``, of ``left`` with itself."""
    if not callable(coefficient):
        check_choice("coefficient", coefficient, COEFFICIENTS)
    matrix = _products(left, right)
    own = energies(left)
    theirs = own if right is None else energies(right)
    for start in range(0, len(left), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        matrix[rows] = scaled(matrix[rows], own[rows, None], theirs, coefficient, left.shape[1])
    return matrix


def scaled(
    delta: Floats, own: Floats, theirs: Floats, coefficient: str | Formula, terms: int
) -> Floats:
    """Turn Δ and both energies, each a sum of ``terms`` products, into coefficients."""
    if callable(coefficient):
        values = checked_numbers(coefficient(delta, own, theirs), delta.shape, "coefficient")
    else:
        geometric = coefficient == "geometric"
        scale = np.sqrt(own) * np.sqrt(theirs) if geometric else np.maximum(own, theirs)
        values = ratio(delta, scale)
    # The most by which rounding in those sums can move the coefficient of twins away from 1.
    rounding = 4 * (terms + 4) * np.finfo(float).eps
    return np.where(np.abs(values - 1) <= rounding, 1.0, values)


def checked_numbers(returned: object, shape: tuple[int, ...], name: str) -> Floats:
    """Check what a caller's own function, given as the option ``name``, has returned."""
    values = np.asarray(returned)
    if values.shape != shape or values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        wanted = (
            f"an array of finite numbers with the shape {shape}" if shape else "a finite number"
        )
        raise InputError(f"The function given as {option(name)} must return {wanted}.")
    return values.astype(np.float64, copy=False)


def _products(left: Floats, right: Floats | None) -> Floats:
    check_matrix_size(len(left), len(left if right is None else right))
    if right is not None:
        return left @ right.T
    # One triangle, mirrored: half the work, and symmetric to the last bit.
    products = np.empty((len(left), len(left)))
    for start in range(0, len(left), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        block = left[rows] @ left[start:].T
        square = block[:, :_BLOCK_ROWS]
        square[:] = np.maximum(square, square.T)
        products[rows, start:], products[start:, rows] = block, block.T
    return products
