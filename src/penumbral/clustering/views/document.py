"""Groups in words and tables."""

from collections.abc import Iterator

from penumbral.clustering.record import Clustering
from penumbral.clustering.views import answer, tables
from penumbral.clustering.views.families import families_sentence, families_tables
from penumbral.clustering.views.steps import partitions_table, step_tables
from penumbral.origin import Kind
from penumbral.render.document import Document, TitledTable
from penumbral.render.tuples import tuples_table

_PRINTED_CELLS = 400
"""The largest table of judgements that is printed whole."""


def describe(result: Clustering) -> Document:
    summary, reasons = answer.summary(result), list(result.reasons[bool(result.verdict) :])
    if result.variants:
        summary.insert(1, families_sentence(result))
    if answer.is_by_request(result) and not result.is_fuzzy:
        summary, reasons = summary + reasons, []
    name = result.origin.file_name
    return Document(
        f"Groups in {name}" if name else "Groups",
        [*summary, *_agreements(result)],
        list(_tables(result)),
        step_tables(result, result.steps) if result.steps else (),
        method=[*reasons, *_checks(result)],
        main=3 if result.solutions or result.variants else 1,
    )


def printed_tables(result: Clustering) -> list[TitledTable]:
    """Put a small table of degrees first, as a paper does."""
    document, sets = describe(result), result.sets
    degrees = result.profiles is not None and Kind.DEGREES in result.profiles.kinds
    if sets is None or not degrees or sets.known.size > _PRINTED_CELLS:
        return [*document.tables, *document.steps]
    return [tuples_table("Decision matrix", sets), *document.tables, *document.steps]


def _tables(result: Clustering) -> Iterator[TitledTable]:
    if result.solutions:
        yield from tables.solutions_tables(result)
    yield tables.groups_table(result)
    if result.variants:
        yield from families_tables(result)
    if result.traits:
        yield tables.traits_table(result)
    yield from tables.consensus_tables(result)
    yield from (tables.comparison_table(result, each) for each in result.comparisons)
    yield from tables.background_tables(result)
    if result.interval and answer.names_its_method(result):
        yield partitions_table(result)
    if result.profiles:
        yield tables.questions_table(result, result.profiles)
    yield tables.items_table(result)


def _agreements(result: Clustering) -> list[str]:
    return [
        f"Agreement with {each.name}: {each.adjusted_rand:z.2f}, where 1 is the same partition "
        "and 0 is chance (the adjusted Rand index)."
        for each in result.comparisons
        if each.adjusted_rand is not None
    ]


def _checks(result: Clustering) -> Iterator[str]:
    if result.settings.get("hesitation"):
        yield "The hesitation π of each cell counted as one more coordinate."
    if result.n_clusters == 1:
        return
    if result.settings.get("centre_rows"):
        yield (
            "Each item's own mean was taken from its ratings before the grouping, and the share "
            "explained is of what was left. The tables show the answers as they were given."
        )
    if result.explanation.hidden:
        yield (
            "For the share explained, a fifth of the answers was hidden at a time, the rest were "
            "grouped, and the hidden ones were predicted from the groups. The share is the fall "
            "in the error against one group for all: the log loss for votes, ratings and choices, "
            "and else the squared error."
        )
    if result.stability is not None:
        yield (
            f"Stability is {result.stability:.2f}: the mean adjusted Rand index between these "
            "groups and those of the runs with items left out."
        )
