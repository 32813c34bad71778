"""The closure's partitions, and the steps of the published method as the paper shows them."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from penumbral.clustering.closure.relation import alpha_cut
from penumbral.clustering.closure.steps import Partition, Steps, partitions
from penumbral.clustering.hierarchy import levels
from penumbral.clustering.record import Clustering
from penumbral.render.document import TitledTable, matrix_table

NAMED_ITEMS = 20
"""Up to this many items, a partition is written out by its members."""
_CUT_MATRIX_ITEMS = 30
"""Up to this many, each α-cut is shown as a matrix too."""
_ENERGY = (
    "E(Y) = Σₖ wₖ ⟨yₖ, yₖ⟩, where yₖ holds the item's degrees and any phases on criterion k, and "
    "wₖ is that criterion's weight."
)
_CORRELATION = "Δ(Y, Z) = Σₖ wₖ ⟨yₖ, zₖ⟩, so Δ(Y, Y) = E(Y)."
_COEFFICIENTS = {
    "geometric": "M(Y, Z) = Δ(Y, Z) / √(E(Y) · E(Z)).",
    "max": "M(Y, Z) = Δ(Y, Z) / max(E(Y), E(Z)).",
}
_CLOSURE = "The closure is the first of M, M², M⁴, … that composing with itself leaves unchanged."
_CUT = "An entry is 1 where closure(j, k) ≥ α, and else 0."
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def interval_text(above: float, up_to: float) -> str:
    """Write an interval of α to four decimals, or as many more as tell its ends apart.

    >>> interval_text(0.85291, 0.896), interval_text(0, 0.5), interval_text(0.99999, 1)
    ('(0.8529, 0.8960]', '[0.0000, 0.5000]', '(0.99999, 1.00000]')
    """
    digits = next((d for d in range(4, 15) if round(above, d) != round(up_to, d)), 4)
    return f"{'(' if above else '['}{above:.{digits}f}, {up_to:.{digits}f}]"


def partitions_table(result: Clustering) -> TitledTable:
    """Return every α-cut of a result by the closure, with the result's own one marked."""
    found = levels(result.linkage)
    frame = pl.DataFrame({"α above": found.above, "up to": found.up_to, "groups": found.counts})
    if len(result.items) <= NAMED_ITEMS:
        named = partitions(result.items, result.linkage)
        frame = frame.with_columns(partition=pl.Series(map(_members, named)))
    else:
        largest = np.maximum.accumulate(np.append(1, result.linkage[:, 3])).astype(np.int64)
        frame = frame.with_columns(largest=largest[len(result.items) - found.counts])
    given = result.settings["n_clusters"] is not None or result.settings["alpha"] is not None
    mark = pl.when(pl.col("groups") == result.n_clusters).then(
        pl.lit("chosen" if given else "suggested")
    )
    return TitledTable("Partitions", frame.with_columns(note=mark.otherwise(pl.lit(""))))


def step_tables(result: Clustering, steps: Steps) -> list[TitledTable]:
    items, tables = result.items, []
    if steps.raw_correlation is not None:
        tables += [
            TitledTable(
                "Energies E",
                pl.DataFrame({"item": items, "energy": steps.energy}),
                caption=_ENERGY
                + " It also holds the hesitation π." * bool(result.settings.get("hesitation")),
            ),
            matrix_table(
                "Correlations Δ", steps.raw_correlation, items, items, caption=_CORRELATION
            ),
        ]
    matrices = (steps.correlation, *steps.compositions)
    for step, (matrix, passes) in enumerate(zip(matrices, steps.equivalence, strict=True)):
        name, root = _power(step), _power(max(step - 1, 0))
        title = f"Composition {name} = {root}∘{root}" if step else "Coefficient matrix M"
        formula = _COEFFICIENTS.get(str(result.settings.get("coefficient")), "")
        if step:
            formula = f"{name}(j, k) = max over l of min({root}(j, l), {root}(l, k))."
        test = (
            f"is an equivalence: {name}∘{name} ⊆"
            if passes
            else f"is no equivalence: {name}∘{name} ⊄"
        )
        tables.append(
            matrix_table(
                title, matrix, items, items, caption=f"{name} {test} {name}. {formula}".strip()
            )
        )
    closed = len(matrices) - 2
    title = f"Closure: {_power(closed)} = {_power(closed + 1)}"
    tables.append(matrix_table(title, steps.closure, items, items, caption=_CLOSURE))
    if len(items) <= _CUT_MATRIX_ITEMS:
        tables += [_cut_table(items, steps, level) for level in steps.levels]
    tables.append(_levels_table(steps))
    if result.method not in ("closure", "c-means"):
        tables.append(_merges_table(result))
    return tables


def steps_payload(result: Clustering, steps: Steps) -> dict[str, Any]:
    return {
        "energy": steps.energy,
        "raw_correlation": steps.raw_correlation,
        "correlation": steps.correlation,
        "compositions": steps.compositions,
        "equivalence": steps.equivalence,
        "closure": steps.closure,
        "levels": [asdict(level) for level in steps.levels],
        "linkage": result.linkage,
    }


def _power(step: int) -> str:
    return "M" + (str(2**step).translate(_SUPERSCRIPTS) if step else "")


def members_text(groups: Iterable[Iterable[str]]) -> str:
    return " ".join(f"{{{', '.join(group)}}}" for group in groups)


def _members(partition: Partition) -> str:
    return members_text(partition.groups)


def _cut_table(items: tuple[str, ...], steps: Steps, level: Partition) -> TitledTable:
    together = alpha_cut(steps.closure, (level.above + level.up_to) / 2).astype(np.int64)
    title = f"α-cut for α in {interval_text(level.above, level.up_to)}"
    return matrix_table(title, together, items, items, caption=f"{_members(level)}. {_CUT}")


def _levels_table(steps: Steps) -> TitledTable:
    rows = [(cut.above, cut.up_to, len(cut.groups), _members(cut)) for cut in steps.levels]
    frame = pl.DataFrame(rows, ["α above", "up to", "groups", "partition"], orient="row")
    return TitledTable("Partitions of the closure", frame)


def _merges_table(result: Clustering) -> TitledTable:
    names = [*result.items, *(f"merge {step}" for step in range(1, len(result.items)))]
    rows = [
        (step, names[int(left)], names[int(right)], height, int(size))
        for step, (left, right, height, size) in enumerate(result.linkage.tolist(), start=1)
    ]
    frame = pl.DataFrame(rows, ["merge", "joins", "and", "height", "items"], orient="row")
    return TitledTable(f"Merges of the {result.method} linkage", frame)
