"""Ward, average and complete linkage on the coefficients."""

import numpy as np

from penumbral import limits
from penumbral.arrays import Floats, Indices
from penumbral.clustering.hierarchy import cut
from penumbral.clustering.space import PointSpace, Space
from penumbral.errors import InputError, counted, option
from penumbral.parallel import Progress

_QUICKER_BY_MATRIX = 4_000
"""Up to this many items, SciPy on the whole matrix is done before a kernel has loaded."""
_MATRIX_ROWS = 256
"""Rows of coefficients that are worked out at a time."""


def build_linkage(space: Space, method: str, progress: Progress | None = None) -> Floats:
    """Return SciPy's matrix. Height is 1 − coefficient, or Ward's distance between unit points."""
    if len(space) == 1:
        return np.empty((0, 4))
    if method == "closure":
        return space.closure(progress)
    if isinstance(space, PointSpace) and space.coefficient == "geometric" and method != "complete":
        _check_size(len(space), limits.LINKAGE_ITEMS, f"{option('method', method)} takes")
        if len(space) > _QUICKER_BY_MATRIX:
            return _by_means(space.points, method, progress)
    subject = f"{option('method', method)} needs every pair's coefficient here, so it takes"
    _check_size(len(space), limits.MATRIX_ITEMS, subject)
    return _by_matrix(space, method)


def distinct_count(linkage: Floats) -> int:
    """Return the number of items, counting twins once."""
    return 1 + int(np.count_nonzero(linkage[:, 2]))


def cut_into(linkage: Floats, count: int) -> Indices:
    """Undo the last merges to leave ``count`` groups, even where their heights tie."""
    if count > (distinct := distinct_count(linkage)):
        raise InputError(
            f"{option('n_clusters', count)} would part items whose coefficient is 1: the "
            f"data hold only {counted(distinct, 'distinct item')}. Give at most {distinct:,}."
        )
    ranked = linkage.copy()
    ranked[:, 2] = np.arange(1, len(linkage) + 1)
    return cut(ranked, count)


def _check_size(count: int, most: int, subject: str) -> None:
    if count > most:
        raise InputError(
            f"{subject} at most {most:,} items, and there are {count:,}. Use "
            f"{option('method', 'auto')} or {option('method', 'closure')}."
        )


def _by_matrix(space: Space, method: str) -> Floats:
    from scipy.cluster.hierarchy import linkage

    if method == "ward" and isinstance(space, PointSpace) and space.coefficient == "max":
        # Only `auto` asks for this. Like that coefficient, the unscaled points count size.
        return linkage(space.points, method)
    count, filled = len(space), 0
    condensed = np.empty(count * (count - 1) // 2)
    for start in range(0, count, _MATRIX_ROWS):
        block = space.coefficients(slice(start, start + _MATRIX_ROWS), slice(start, None))
        pairs = block[~np.tri(*block.shape, dtype=np.bool_)]
        condensed[filled : filled + len(pairs)] = 1 - pairs
        filled += len(pairs)
    if method == "ward":
        np.sqrt(np.multiply(condensed, 2, out=condensed), out=condensed)
    return linkage(condensed, method)


def _by_means(points: Floats, method: str, progress: Progress | None) -> Floats:
    from penumbral.clustering.closure.spanning.tree import tree_linkage
    from penumbral.clustering.linkages.chain import chain_merges
    from penumbral.clustering.linkages.rounds import Clusters, Merges, merge_in_rounds

    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    left = Clusters(np.ascontiguousarray(units), np.ones(len(units)), np.arange(len(units)))
    merges: list[Merges] = []
    if method == "ward":
        left, merges = merge_in_rounds(left, progress)
    merges.append(chain_merges(left, method == "ward", progress))
    first, second, costs = map(np.concatenate, zip(*merges, strict=True))
    return tree_linkage((first, second, np.sqrt(2 * costs) if method == "ward" else costs))
