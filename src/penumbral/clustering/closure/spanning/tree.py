"""The closure of items, or of a ready matrix, as SciPy's linkage matrix."""

import numpy as np

from penumbral.arrays import Floats, Indices
from penumbral.clustering.closure.relation import strongest_tree
from penumbral.clustering.closure.spanning.prim import Edges, prim
from penumbral.clustering.hierarchy import settle_ties, with_noise
from penumbral.errors import check_choice
from penumbral.kernels import kernel
from penumbral.parallel import Progress
from penumbral.sets.correlation import COEFFICIENTS, energies

_PRIM_WORK = 1_000_000_000
"""Up to this many items² × (coordinates + 10), Prim's method ends before the sweep has loaded."""


def closure_linkage(points: Floats, coefficient: str, progress: Progress | None = None) -> Floats:
    """Return the single linkage of ``weighted_points``, none of zero energy, at heights 1 − α.

    Twins join at exactly 0 and unrelated items at exactly 1. Heights that differ by rounding
    alone are made equal.
    """
    check_choice("coefficient", coefficient, COEFFICIENTS)
    energy = energies(points)
    if coefficient == "geometric":
        points, energy = points / np.sqrt(energy)[:, None], np.ones(len(points))
    first, second, heights = _tree(np.require(points, np.float64, ["C", "W"]), energy, progress)
    heights[with_noise(heights) >= 1] = 1
    return tree_linkage((first, second, heights))


def matrix_linkage(similarity: Floats) -> Floats:
    """Return the single linkage of a symmetric matrix of coefficients, at heights 1 − α."""
    order, links = strongest_tree(similarity)
    return tree_linkage((order[:-1], order[1:], 1 - links))


def _tree(points: Floats, energy: Floats, progress: Progress | None) -> Edges:
    count, width = points.shape
    if count**2 * (width + 10) <= _PRIM_WORK:
        return prim(points, energy, np.arange(count))
    from penumbral.clustering.closure.spanning.sweep import sweep_tree

    return sweep_tree(points, energy, progress)


def tree_linkage(tree: Edges) -> Floats:
    """Return SciPy's linkage matrix for the edges of a spanning tree."""
    first, second, heights = tree
    order = np.argsort(heights)
    linkage = np.empty((len(order), 4))
    linkage[:, 2] = settle_ties(heights[order])
    nodes = 2 * len(order) + 1
    _merge(first[order], second[order], np.arange(nodes), np.ones(nodes, np.int64), linkage)
    return linkage


@kernel
def _merge(first: Indices, second: Indices, tops: Indices, sizes: Indices, linkage: Floats) -> None:
    for row in range(len(linkage)):
        left, right, node = _top(tops, first[row]), _top(tops, second[row]), len(linkage) + 1 + row
        tops[left] = tops[right] = node
        sizes[node] = linkage[row, 3] = sizes[left] + sizes[right]
        linkage[row, 0], linkage[row, 1] = (left, right) if left < right else (right, left)


@kernel
def _top(tops: Indices, node: int) -> int:
    while tops[node] != node:
        tops[node] = tops[tops[node]]
        node = tops[node]
    return node
