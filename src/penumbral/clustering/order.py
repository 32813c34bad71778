"""An order of items and criteria that depends on their content alone.

Linkages break ties by position, samples pick by position, and sums round by position. Working in
this order makes every result the same however the rows and columns of a table were arranged.
Content is compared by hashes, whose sums are exact in any order.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from penumbral.arrays import Floats, Indices
from penumbral.clustering.parts import Parts
from penumbral.sets.sparse import KnownCells

_Hashes = NDArray[np.uint64]

_MATRIX_ROWS = 256
"""Rows of a matrix that are hashed at a time."""


def table_order(
    cells: Parts[KnownCells], weights: Floats, items: Sequence[str], criteria: Sequence[str]
) -> tuple[Indices, Indices]:
    """Return the order of the items, and that of the criteria."""
    hashes = cells.map(_cell_hashes)
    keys = _mixed(np.array(weights).view(np.uint64))
    # The second round tells apart criteria that hold the same values for different items.
    for _ in range(2):
        keys = keys + hashes.total(partial(_criterion_keys, keys))
    columns = _by_key(keys, criteria)
    places = _mixed(np.argsort(columns).astype(np.uint64) + np.uint64(1))
    return _by_key(hashes.by_item(partial(_item_keys, places)), items), columns


def matrix_order(matrix: Floats, items: Sequence[str]) -> Indices:
    """Return the order of the items of a similarity matrix."""
    keys = np.zeros(len(matrix), dtype=np.uint64)
    for _ in range(2):
        blocks = (
            _mixed(_mixed((matrix[start : start + _MATRIX_ROWS] + 0.0).view(np.uint64)) + keys)
            for start in range(0, len(matrix), _MATRIX_ROWS)
        )
        keys = np.concatenate([block.sum(axis=1) for block in blocks])
    return _by_key(keys, items)


def relabelled(linkage: Floats, items: Indices) -> Floats:
    """Renumber a linkage's leaves, which stand for ``items``, in those items' own order."""
    nodes = np.concatenate([np.argsort(np.argsort(items)), len(items) + np.arange(len(linkage))])
    children = np.sort(nodes[linkage[:, :2].astype(np.intp)], axis=1)
    return np.column_stack([children, linkage[:, 2:]])


def evenly_spaced(count: int, most: int) -> Indices:
    """Return at most ``most`` positions. In content order they are a fair, repeatable sample."""
    size = min(count, most)
    return np.arange(size) * count // size


def numbered_by_size(labels: Indices, item_weights: Floats | None = None) -> Indices:
    """Renumber groups from the largest; of equal ones, that with the earlier item comes first.

    >>> numbered_by_size(np.array([7, 4, 4, 2]))
    array([1, 0, 0, 2])
    """
    _, first, group = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.lexsort((first, -np.bincount(group, item_weights))))[group]


class _Hashed(NamedTuple):
    """The known cells of a part. Their places take little room, since a large table's are kept."""

    cells: _Hashes
    columns: NDArray[np.unsignedinteger]
    counts: Indices


def _cell_hashes(cells: KnownCells) -> _Hashed:
    hashes = np.ones(len(cells.rows), dtype=np.uint64)
    for part in cells.values.T:
        hashes = _mixed(hashes + (part + 0.0).view(np.uint64))
    return _Hashed(hashes, cells.columns.astype(np.min_scalar_type(cells.shape[1])), cells.counts)


def _item_keys(criteria: _Hashes, part: _Hashed) -> _Hashes:
    running = np.append(np.uint64(0), _mixed(part.cells ^ criteria[part.columns]).cumsum())
    return np.diff(running[np.append(0, part.counts.cumsum())])


def _criterion_keys(criteria: _Hashes, part: _Hashed) -> _Hashes:
    keys, items = np.zeros_like(criteria), _item_keys(criteria, part).repeat(part.counts)
    np.add.at(keys, part.columns, _mixed(part.cells + items))
    return keys


def _by_key(keys: _Hashes, names: Sequence[str]) -> Indices:
    if len(np.unique(keys)) == len(keys):
        return np.argsort(keys)
    by_name = np.array(sorted(range(len(names)), key=names.__getitem__))
    return by_name[np.argsort(keys[by_name], kind="stable")]


def _mixed(bits: _Hashes) -> _Hashes:
    """Scramble each value one to one, by the finaliser of the SplitMix64 generator."""
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits = np.bitwise_xor(bits, bits >> shift)
        bits *= np.uint64(factor)
    return bits
