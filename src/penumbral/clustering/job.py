"""Group items by their judgements."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from penumbral import limits
from penumbral.arrays import Floats, Indices
from penumbral.blas import one_blas_thread
from penumbral.clustering.closure.steps import Steps, closure_steps
from penumbral.clustering.description.cross_tables import compared
from penumbral.clustering.description.fit import group_fit, item_fit
from penumbral.clustering.grouping import Grouping
from penumbral.clustering.groups.checks import Checks
from penumbral.clustering.groups.methods import GroupingMethod
from penumbral.clustering.items import Judged
from penumbral.clustering.job_input import (
    Compare,
    as_similarity,
    compared_columns,
    from_judgements,
    from_matrix,
    reference_labels,
)
from penumbral.clustering.options import ClusterOptions
from penumbral.clustering.order import numbered_by_size, relabelled
from penumbral.clustering.result import ClusterResult
from penumbral.clustering.source import Input, Judgements
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.extras import is_dask_frame
from penumbral.options.option import given, takes
from penumbral.parallel import Progress
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import weighted_points
from penumbral.sets.family import Family
from penumbral.sets.measures import Measure
from penumbral.tables.judgements.keywords import JudgementReading
from penumbral.tables.judgements.prepared import as_sets, check_steps, prepare

if TYPE_CHECKING:
    from penumbral.tables.similarity import Similarity
    from penumbral.tables.source import Source


@takes(ClusterOptions)
def cluster(
    sets: "FuzzyArray | Source | Similarity | ArrayLike", options: ClusterOptions
) -> ClusterResult:
    """Find groups of like items, and say how much they explain and how stable they are.

    The order of rows and columns changes nothing. docs/method-groups.md has the formulas.

    Parameters
    ----------
    sets
        A ``FuzzyArray``, a file, a pandas or Polars frame, or a 2-D array with a row an item.
        A Dask frame is grouped by c-means where its partitions are.

    Returns
    -------
    ClusterResult
        With ``labels``, ``memberships``, ``explained`` and ``stability``, among others.

    Examples
    --------
    >>> degrees = [[[0.7, 0.1]], [[0.1, 0.8]], [[0.6, 0.2]]]
    >>> cluster(FuzzyArray.from_degrees(degrees)).labels
    array([0, 1, 0])
    """
    how = GroupingMethod(options.method, _count(options.n_clusters), options.alpha)
    measure, names = (
        Measure.named(options.coefficient),
        _checked_names(options.names, how.n_clusters),
    )
    compare, progress = options.compare, options.progress
    settings: dict[str, object] = {
        "method": options.method,
        "n_clusters": how.n_clusters,
        "alpha": None if options.alpha is None else float(options.alpha),
        "precomputed": options.precomputed,
        "names": names or None,
        "steps": options.steps,
    }
    if options.precomputed:
        return _grouped(
            from_matrix(read_table(sets, options)), how, compare, names, settings, progress
        )

    on_dask = is_dask_frame(sets)
    how = _on_dask(how, options.steps) if on_dask else how
    settings |= {"coefficient": measure.name, "item_weights": _weights_column(options)}
    first, *variants = (
        _grouped(
            from_judgements(table, measure, options.item_weights),
            how,
            compare,
            names,
            {**settings, **table.settings},
            progress,
        )
        for table in _tables(sets, options)
    )
    if variants:
        settings["as_family"] = [result.settings["as_family"] for result in (first, *variants)]
        first = replace(first, settings={**first.settings, **settings}, variants=tuple(variants))
    return first.detached() if on_dask else first


def read_table(source: Any, options: ClusterOptions) -> Any:
    """Return the judgements, or the ready matrix, as this job reads them."""
    if options.precomputed:
        _refuse_with_matrix(options)
        return as_similarity(source, **given(options, JudgementReading))
    return as_sets(source, given(options, JudgementReading), **_set_aside(source, options))


def _weights_column(options: ClusterOptions) -> str | None:
    return options.item_weights if isinstance(options.item_weights, str) else None


def _set_aside(source: Any, options: ClusterOptions) -> dict[str, Any]:
    columns = compared_columns(options.compare, getattr(source, "columns", None))
    return {"compare": columns, "item_weights": _weights_column(options)}


def _tables(source: Any, options: ClusterOptions) -> Iterator[Judgements]:
    """Yield the table in each family."""
    asked = options.as_family
    families: Sequence[str | Family | None] = (
        [asked] if isinstance(asked, str | Family | None) else asked or [None]
    )
    steps = [partial(prepare, weights=options.weights, as_family=family) for family in families]
    if is_dask_frame(source):
        from penumbral.clustering.on_dask import read_partitions

        reading = given(options, JudgementReading) | _set_aside(source, options)
        yield from (read_partitions(source, reading, step) for step in steps)
    else:
        sets = read_table(source, options)
        yield from (Judgements.of(step(sets)) for step in steps)


def _grouped(
    job_input: Input,
    method: GroupingMethod,
    compare: Compare,
    names: Sequence[str],
    settings: dict[str, object],
    progress: Progress | None,
) -> ClusterResult:
    items, places = job_input.items, np.argsort(job_input.order)
    if settings["steps"]:
        check_steps(len(items))
    references = reference_labels(compare, job_input.origin, len(items))
    columns = [each.name for each in references if each.name in job_input.origin.aside]
    with one_blas_thread():
        grouping = _largest_first(method.groups(items, progress), items.item_weights)
        fit = item_fit(items, grouping)
    labels, count = grouping.labels[places], int(grouping.labels.max()) + 1
    return ClusterResult(
        origin=job_input.origin,
        settings={**settings, "compare": columns[0] if len(columns) == 1 else columns or None},
        notes=job_input.origin.notes + _notes(job_input, grouping, names),
        skipped=job_input.origin.skipped,
        items=job_input.names,
        labels=labels,
        given_names=tuple(names[:count]),
        fit=fit.take(places),
        groups=group_fit(items, grouping.labels, fit, job_input.order),
        comparisons=tuple(compared(labels, reference) for reference in references),
        steps=_steps(job_input, places) if settings["steps"] else None,
        _input=job_input,
        _checks=Checks(items, method, grouping),
    )


def _count(n_clusters: int | None) -> int | None:
    if n_clusters is None:
        return None
    whole = isinstance(n_clusters, int | np.integer) and not isinstance(n_clusters, bool)
    if not whole or n_clusters < 1:
        raise InputError(
            f"{option('n_clusters', n_clusters)} is not possible: give a whole number from 1."
        )
    # Arithmetic with a narrow NumPy integer would overflow.
    return int(n_clusters)


def _checked_names(names: Sequence[str] | None, n_clusters: int | None) -> list[str]:
    texts = [str(name) for name in ([names] if isinstance(names, str) else names or ())]
    if len(set(texts)) < len(texts) or not all(text.strip() for text in texts):
        raise InputError(f"{option('names')} needs a name of its own for each group.")
    if n_clusters and len(texts) > n_clusters:
        raise InputError(
            f"{option('names')} gives {len(texts)} names for {counted(n_clusters, 'group')}. "
            f"Give one for each, or change {option('n_clusters')}."
        )
    return texts


def _refuse_with_matrix(options: ClusterOptions) -> None:
    usable = {"n_clusters", "method", "names", "alpha", "precomputed", "steps", "progress"}
    usable |= {"sheet", "encoding"} | (set() if isinstance(options.compare, str) else {"compare"})
    for name in given(options, ClusterOptions):
        if name not in usable:
            raise InputError(
                f"{option(name)} does not apply with {option('precomputed', True)}: a ready "
                "matrix holds nothing but coefficients. Leave it out."
            )


def _on_dask(method: GroupingMethod, steps: bool) -> GroupingMethod:
    if method.name not in ("auto", "c-means") or method.alpha is not None or steps:
        raise InputError(
            f"A Dask frame takes only {option('method', 'c-means')}, without {option('steps')}: "
            "the other methods compare every pair of items. Use that, or compute the frame first."
        )
    return replace(method, name="c-means")


def _largest_first(grouping: Grouping, item_weights: Floats) -> Grouping:
    labels, fuzzy = numbered_by_size(grouping.labels, item_weights), grouping.fuzzy
    if fuzzy:
        before = grouping.labels[np.unique(labels, return_index=True)[1]]
        fuzzy = replace(
            fuzzy, centres=fuzzy.centres[:, before], memberships=fuzzy.memberships[:, before]
        )
    return replace(grouping, labels=labels, fuzzy=fuzzy)


def _steps(job_input: Input, places: Indices) -> Steps:
    raw_correlation, space = None, job_input.items.space
    if job_input.table and job_input.table.sets is not None and isinstance(job_input.items, Judged):
        points = weighted_points(job_input.table.sets, job_input.table.weights)
        raw_correlation = points @ points.T if job_input.items.measure.formula else None
    linkage = relabelled(space.closure(), job_input.order)
    return closure_steps(job_input.names, raw_correlation, space.coefficients(places), linkage)


def _notes(job_input: Input, grouping: Grouping, names: Sequence[str]) -> tuple[Message, ...]:
    notes, items, count = [], job_input.items, int(grouping.labels.max()) + 1
    cells = len(items) * len(items.criteria) if isinstance(items, Judged) else 0
    if isinstance(items, Judged) and (unknown := cells - int(items.answers.sum())):
        use = (
            "Items are placed and described by the criteria that they answered."
            if grouping.refined or grouping.fuzzy
            else "The linkage gives each its criterion's mean; groups are described by the answers."
        )
        notes.append(f"Not known: {counted(unknown, 'cell')} of {cells:,}. {use}")
    if outliers := sorted(job_input.names[item] for item in job_input.order[grouping.outliers]):
        notes.append(
            "Far from every group, so left out of the search and then placed in the nearest: "
            f"{listed(outliers)}."
        )
    if count > limits.RIVAL_GROUPS:
        notes.append(f"An item's next group is the best of the {limits.RIVAL_GROUPS} largest.")
    if len(names) > count:
        notes.append(
            f"The items form only {counted(count, 'group')}, so {listed(names[count:])} went "
            f"unused. {option('n_clusters', len(names))} gives a group for each name."
        )
    return tuple(map(Message, notes))
