"""Group items by their judgements."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from penumbral import limits
from penumbral.arrays import Indices
from penumbral.blas import one_blas_thread
from penumbral.clustering.closure.steps import Steps, closure_steps
from penumbral.clustering.description.cross_tables import compared
from penumbral.clustering.description.fit import group_fit, item_fit, straight_liners
from penumbral.clustering.description.solutions import Solution, best_of
from penumbral.clustering.groups.checks import checked_groups
from penumbral.clustering.groups.grouping import Grouping
from penumbral.clustering.groups.methods import GroupingMethod
from penumbral.clustering.items import Judged
from penumbral.clustering.job_input import (
    as_similarity,
    compared_columns,
    from_judgements,
    from_matrix,
    judgements_of,
    reference_labels,
)
from penumbral.clustering.options import ClusterOptions
from penumbral.clustering.order import relabelled
from penumbral.clustering.result import ClusterResult
from penumbral.clustering.source import Input, Judgements
from penumbral.errors import InputError, Message, counted, listed, option
from penumbral.extras import is_dask_frame
from penumbral.options.option import given, takes
from penumbral.sets.array import FuzzyArray
from penumbral.sets.correlation import weighted_points
from penumbral.sets.family import Family
from penumbral.sets.measures import Measure
from penumbral.sets.sparse import dense
from penumbral.tables.judgements.options import JudgementReading, SetsReading
from penumbral.tables.judgements.prepared import as_sets, check_steps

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
    counts = _counts(options.n_clusters)
    methods = [GroupingMethod(options.method, count, options.alpha) for count in counts]
    measure, names = Measure.named(options.coefficient), _checked_names(options.names, counts[-1])
    measure = replace(measure, hesitation=measure.hesitation or options.hesitation)
    settings: dict[str, object] = {
        "method": options.method,
        "n_clusters": counts[0] if len(counts) == 1 else f"{counts[0]}..{counts[-1]}",
        "alpha": None if options.alpha is None else float(options.alpha),
        "precomputed": options.precomputed,
        "names": names or None,
        "steps": options.steps,
    }
    if options.precomputed:
        return _best(from_matrix(read_table(sets, options)), methods, options, settings)

    if on_dask := is_dask_frame(sets):
        methods = [_on_dask(method, options.steps) for method in methods]
    settings |= {"coefficient": measure.name, "item_weights": _weights_column(options)}
    settings |= {"centre_rows": bool(options.centre_rows), "hesitation": bool(options.hesitation)}
    first, *variants = (
        _best(
            from_judgements(table, measure, options.item_weights, options.centre_rows),
            methods,
            options,
            {**settings, **table.settings},
        )
        for table in _tables(sets, options)
    )
    if variants:
        settings["as_family"] = [result.settings["as_family"] for result in (first, *variants)]
        first = replace(first, settings={**first.settings, **settings}, variants=tuple(variants))
    return first.detached() if on_dask else first


def read_table(source: Any, options: ClusterOptions) -> Any:
    """Return the judgements, or the ready matrix, as this job reads them."""
    reading = given(options, JudgementReading)
    if options.precomputed:
        _refuse_with_matrix(options)
        return as_similarity(source, **reading)
    if isinstance(source, FuzzyArray):
        return as_sets(source, reading)
    from penumbral.tables.judgements.read import read_known

    return read_known(source, SetsReading(**reading, **_set_aside(source, options)))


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
    steps = [
        partial(judgements_of, weights=options.weights, as_family=family) for family in families
    ]
    if is_dask_frame(source):
        from penumbral.clustering.on_dask import read_partitions

        reading = given(options, JudgementReading) | _set_aside(source, options)
        yield from (read_partitions(source, reading, step) for step in steps)
    else:
        sets = read_table(source, options)
        yield from (step(sets) for step in steps)


def _best(
    job_input: Input,
    methods: Sequence[GroupingMethod],
    options: ClusterOptions,
    settings: dict[str, object],
) -> ClusterResult:
    """Run each method, and return the best with the others beside it."""
    results, notes = [_grouped(job_input, methods[0], options, settings)], []
    if len(methods) == 1:
        return results[0]
    for method in methods[1:]:
        try:
            results.append(_grouped(job_input, method, options, settings))
        except InputError as error:
            notes.append(error.message.after("Not compared: "))
    solutions = tuple(Solution(each.labels, each.explained, each.stability) for each in results)
    best = results[best_of(solutions)]
    return replace(best, solutions=solutions, notes=(*best.notes, *notes))


def _grouped(
    job_input: Input, method: GroupingMethod, options: ClusterOptions, settings: dict[str, object]
) -> ClusterResult:
    table, names = job_input.table, _checked_names(options.names, None)
    items, places = job_input.items, np.argsort(job_input.order)
    if settings["steps"]:
        check_steps(len(items))
    references = reference_labels(options.compare, job_input.origin, len(items))
    columns = [each.name for each in references if each.name in job_input.origin.aside]
    with one_blas_thread():
        checks = checked_groups(items, method, options.progress)
        straight = straight_liners(table) if table else np.zeros(len(items), dtype=bool)
        fit = item_fit(items, grouping := checks.grouping, straight[job_input.order])
    labels, count = grouping.labels[places], grouping.count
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
        _checks=checks,
    )


def _counts(asked: object) -> Sequence[int | None]:
    """Return the numbers of groups to try, the lowest first."""
    if asked is None:
        return [None]
    ends: Sequence[object] = [asked]
    if isinstance(asked, str) and (span := re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", asked)):
        ends = [*map(int, span.groups())]
    elif isinstance(asked, range | list | tuple) and asked:
        ends = [asked[0], asked[-1]]
    # Arithmetic with a narrow NumPy integer would overflow.
    whole = [int(end) for end in ends if isinstance(end, int | np.integer) and end is not True]
    if len(whole) < len(ends) or not 1 <= whole[0] <= whole[-1] < whole[0] + limits.COMPARED_COUNTS:
        raise InputError(
            f"{option('n_clusters', asked)} is not possible: give a whole number from 1, or a "
            f"rising range of at most {limits.COMPARED_COUNTS}, such as 3..5."
        )
    return range(whole[0], whole[-1] + 1)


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


def _steps(job_input: Input, places: Indices) -> Steps:
    raw_correlation, space = None, job_input.items.space
    if job_input.table and job_input.table.sets is not None and isinstance(job_input.items, Judged):
        points = weighted_points(
            dense(job_input.table.sets), job_input.table.weights, job_input.items.measure.hesitation
        )
        raw_correlation = (
            points @ points.T
            if job_input.items.measure.formula and job_input.items.centred is None
            else None
        )
    linkage = relabelled(space.closure(), job_input.order)
    return closure_steps(job_input.names, raw_correlation, space.coefficients(places), linkage)


def _notes(job_input: Input, grouping: Grouping, names: Sequence[str]) -> tuple[Message, ...]:
    notes, items, count = [], job_input.items, grouping.count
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
