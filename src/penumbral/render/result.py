"""What a user can do with every job's result."""

from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any

from penumbral.render.export import save
from penumbral.render.presentable import Presentable
from penumbral.sets.display import native_frame

if TYPE_CHECKING:
    import altair


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result(Presentable):
    """The frozen outcome of a job."""

    def to_frame(self) -> Any:
        """Return the whole result as a frame: pandas for pandas input, else Polars."""
        return native_frame(self.table(), self.origin)

    def plot(self) -> "altair.TopLevelMixin":
        """Return the job's main chart, which a notebook displays."""
        from penumbral.render.picture import main_chart

        return main_chart(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the result as .csv, .xlsx, .tex, .json, .html, .png, .svg, .pdf or .groups."""
        save(self, path)

    def _repr_html_(self) -> str:
        from penumbral.render.report import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>\n{self.table()}"
