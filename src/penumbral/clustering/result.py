"""The public result of grouping."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from penumbral.clustering.options import CLUSTER
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.document import describe, printed_tables
from penumbral.clustering.views.payload import payload, saved_groups
from penumbral.options.option import Job
from penumbral.render.document import Document, TitledTable
from penumbral.render.result import Result

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Figure, Section
    from penumbral.tables.source import Source


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ClusterResult(Clustering, Result):
    """Groups of items, with what explains them. Items are in the order of the input.

    ``explained`` and ``stability`` run the method again, so they are worked out when first read.

    Examples
    --------
    >>> from penumbral import cluster
    >>> groups = cluster([[1, 0.9, 0.2], [0.9, 1, 0.3], [0.2, 0.3, 1]], precomputed=True)
    >>> groups.memberships.tolist()
    [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
    """

    job: ClassVar[Job] = CLUSTER

    variants: "tuple[ClusterResult, ...]" = ()

    def joined(self, source: "Source", out: str | PathLike[str] | None = None) -> Any:
        """Return every row and column of ``source``, with ``group`` and the memberships.

        Rows meet their items by the column of names, or else by position. One that was skipped
        has no group. The frame is pandas for pandas input, else Polars. ``out`` also saves it, as
        .csv, .xlsx, .parquet or .sav.
        """
        from penumbral.clustering.joined import joined_table

        table = joined_table(self, source)
        if out is not None:
            own = [Path(source).expanduser()] if isinstance(source, str | PathLike) else []
            table.save(out, (*self.origin.paths, *own))
        if not hasattr(source, "assign"):
            return table.frame
        return source.assign(**{column.name: column.to_numpy() for column in table.added})

    def saved_groups(self) -> dict[str, Any]:
        return saved_groups(self)

    def document(self) -> Document:
        return describe(self)

    def printed_tables(self) -> list[TitledTable]:
        return printed_tables(self)

    def payload(self) -> dict[str, Any]:
        return payload(self)

    def main_figure(self) -> "Figure":
        from penumbral.clustering.views.charts import main_figure

        return main_figure(self)

    def sections(self) -> "list[Section]":
        from penumbral.clustering.views.charts import sections

        return sections(self)
