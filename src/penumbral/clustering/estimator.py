"""``cluster`` as a scikit-learn estimator, which works without scikit-learn too."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import polars as pl

from penumbral.arrays import Floats, Indices
from penumbral.clustering.groups.cross_validation import FOLDS
from penumbral.clustering.job import cluster
from penumbral.errors import InputError
from penumbral.estimator import Estimator
from penumbral.sets.array import FuzzyArray
from penumbral.tables.judgements.read import read_sets

_ROW = "(row)"
"""The column that numbers the rows, since the reader skips those without an answer."""


@dataclass(eq=False)
class FuzzyGroups(Estimator):
    """Groups of the rows of an array or a data frame, in which new rows can be placed.

    Every column of an array counts. A frame's columns get their roles as in ``cluster``, and may
    hold words. NaN is an answer that is not known.

    Parameters
    ----------
    n_clusters, method
        As in ``cluster``.

    Attributes
    ----------
    labels_
        Each row's group, from 0 for the largest.
    result_
        All that ``cluster`` found.

    Examples
    --------
    >>> model = FuzzyGroups(2).fit([[0.1, 9.5], [0.4, 9.1], [0.3, 8.8], [7.2, 1.3], [7.9, 0.6]])
    >>> model.predict([[7.5, 1.1], [0.2, np.nan]])
    array([1, 0])
    """

    n_clusters: int | None = None
    method: str = "auto"

    def fit(self, X: Any, y: object = None) -> Self:
        """Find the groups. ``y`` is not used."""
        frame, use = _numbered(X)
        sets = read_sets(frame, id_col=_ROW, use=use)
        self.result_ = cluster(sets, **self.get_params())
        self.n_features_in_ = frame.shape[1] - 1
        self.labels_ = np.zeros(len(frame), dtype=np.intp)
        self.labels_[_rows(sets)] = self.result_.labels
        return self

    def fit_predict(self, X: Any, y: object = None) -> Indices:
        """Find the groups, and return ``labels_``."""
        return self.fit(X).labels_

    def predict_proba(self, X: Any) -> Floats:
        """Return rows × groups of memberships. A row without answers gets the groups' shares."""
        sets, count = self._read(X)
        memberships = np.tile(self.result_.groups.shares, (count, 1))
        memberships[_rows(sets)] = self.result_.patterns.memberships(sets)
        return memberships

    def predict(self, X: Any) -> Indices:
        """Return the group in which each row has its highest membership."""
        return self.predict_proba(X).argmax(axis=1)

    def score(self, X: Any, y: object = None) -> float:
        """Return the share of the squared error that the groups remove from hidden cells.

        Each fifth of the columns is hidden in turn, and predicted from the group that the others
        give. So more groups score higher only where they predict better.
        """
        sets, groups = self._read(X)[0], self.result_.patterns
        sets = sets.select(criteria=list(groups.criteria))
        truth, centres = sets.coordinates(), groups.centres.coordinates()
        guesses = np.empty_like(truth)
        folds = np.arange(len(sets.criteria)) % FOLDS
        for fold in np.unique(folds):
            hidden = folds == fold
            visible = replace(sets, cells=np.where(hidden[:, None], np.nan, sets.cells))
            guesses[:, hidden] = centres[:, hidden][groups.memberships(visible).argmax(axis=1)]
        overall = np.tensordot(self.result_.groups.shares, centres, 1)
        grouped, ungrouped = (np.nansum(np.square(truth - each)) for each in (guesses, overall))
        return float(1 - grouped / ungrouped) if ungrouped else 0.0

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags

        inputs = InputTags(allow_nan=True, string=True, categorical=True)
        return Tags("clusterer", TargetTags(required=False), input_tags=inputs)

    def _read(self, X: Any) -> tuple[FuzzyArray, int]:
        if not hasattr(self, "result_"):
            raise InputError("This FuzzyGroups is not fitted yet. Call fit first.")
        frame, use = _numbered(X)
        if use and len(use) != self.n_features_in_:
            raise InputError(
                f"X has {len(use)} features, but FuzzyGroups is expecting {self.n_features_in_} "
                "features as input."
            )
        return read_sets(frame, scheme=self.result_.patterns.scheme), len(frame)


def _numbered(table: Any) -> tuple[Any, list[str]]:
    """Return a frame with ``_ROW``, and for an array the columns, all of which count."""
    if isinstance(table, pl.DataFrame):
        return table.with_row_index(_ROW), []
    if hasattr(table, "assign"):
        return table.reset_index(drop=True).assign(**{_ROW: range(len(table))}), []
    values = np.asarray(table)
    if values.ndim != 2 or not values.size or values.dtype.kind == "c":
        raise InputError(
            "X must be a data frame or a dense array of real numbers, with a row an item. Reshape "
            "your data, or make a sparse matrix dense."
        )
    frame = pl.DataFrame(values.astype(np.float64), orient="row")
    return frame.with_row_index(_ROW), frame.columns


def _rows(sets: FuzzyArray) -> Indices:
    return np.array(sets.items, dtype=np.intp)
