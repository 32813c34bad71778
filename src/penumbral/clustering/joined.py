"""The whole input with each row's group and memberships, as a frame or a file."""

import io
import re
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from penumbral import limits
from penumbral.arrays import Indices
from penumbral.clustering.options import JOINED_FORMATS
from penumbral.clustering.record import Clustering
from penumbral.errors import InputError
from penumbral.extras import require_extra
from penumbral.render import document
from penumbral.render.csv_text import frame_text
from penumbral.render.export import check_target, write_whole
from penumbral.tables.decoding import codec_name
from penumbral.tables.read import read_table
from penumbral.tables.source import Source, Upload, is_file, load
from penumbral.tables.table import Table
from penumbral.tables.words import folded

_NUMBER = r"^-?(0|[1-9]\d{0,14})([.,]\d+)?$"
"""Text that loses nothing as a number: no leading zero, and no more digits than Excel keeps."""
_SPSS_WORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_SPSS_NAME_BYTES = 56


@dataclass(frozen=True, eq=False)
class JoinedTable:
    """The input's own columns, and those that are added to them."""

    own: pl.DataFrame
    added: pl.DataFrame
    spss: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the keywords of pyreadstat's writer: labels, formats and missing codes, by column."""

    @property
    def frame(self) -> pl.DataFrame:
        return self.own.hstack(self.added)

    def content(self, kind: str) -> bytes:
        """Return the file, in any of ``JOINED_FORMATS`` but SPSS's."""
        if kind == "csv":
            return frame_text(self.frame).encode()
        if kind == "xlsx":
            from penumbral.render.workbook import sheets_bytes

            return sheets_bytes([document.TitledTable("Joined", self.frame)])
        self.frame.write_parquet(content := io.BytesIO())
        return content.getvalue()

    def save(self, path: str | PathLike[str], inputs: tuple[Path, ...]) -> None:
        check_target(Path(path).expanduser(), inputs, JOINED_FORMATS)
        if (kind := Path(path).suffix.lower()[1:]) == "sav":
            write_whole(path, self._write_spss)
        else:
            write_whole(path, lambda draft: draft.write_bytes(self.content(kind)))

    def _write_spss(self, path: Path) -> None:
        require_extra("spss", "pyreadstat")
        import pyreadstat

        frame = self.frame.with_columns(pl.col(pl.Boolean).cast(pl.Int8))
        names = _spss_names(frame.columns)
        labels = {name: name for name in names if names[name] != name} | self.spss["column_labels"]
        about: dict[str, Any] = {
            keyword: {names[name]: value for name, value in by_column.items() if name in names}
            for keyword, by_column in (self.spss | {"column_labels": labels}).items()
        }
        try:
            pyreadstat.write_sav(frame.rename(names), path, **about)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise InputError(f"SPSS cannot hold this table ({error}). Save it as .csv.") from None


def joined_table(result: Clustering, source: Source) -> JoinedTable:
    """Read ``source`` again, and give each of its rows its item's group."""
    if is_file(source):
        content, origin = load(source)
        source = Upload(str(origin.name), content)
    reading: dict[str, Any] = {key: result.origin.options.get(key) for key in ("sheet", "encoding")}
    table = read_table(source, **(reading if is_file(source) else {}))
    whole = _as_stored(source, table, reading["encoding"])
    items = _items_of_rows(result, table)
    if whole is None:
        spss: Any = {"column_labels": table.labels, "variable_value_labels": table.value_labels}
        whole = JoinedTable(_typed(table, _id_column(result)), pl.DataFrame(), spss)
    else:
        by_row = np.full(len(whole.own), -1)
        by_row[table.rows - 1] = items
        items = by_row
    added, taken = result.table(), {folded(name) for name in whole.own.columns}
    added = added.select(pl.col("^(group|name|membership_[0-9]+)$"))
    if not result.is_fuzzy and result.n_clusters <= limits.C_MEANS_GROUPS:
        by_group = enumerate(result.memberships.T, start=1)
        added = added.hstack([pl.Series(f"membership_{group}", own) for group, own in by_group])
    added = added.rename({"name": "group_name"}, strict=False)
    while taken & {folded(name) for name in added.columns}:
        added = added.rename(lambda name: f"new_{name}")
    rows = pl.Series(items).replace(-1, None)
    names = {added.columns[0]: dict(enumerate(result.names, start=1))}
    labels = {"variable_value_labels": {**whole.spss.get("variable_value_labels", {}), **names}}
    formats = {**whole.spss.get("variable_format", {}), added.columns[0]: "F8.0"}
    spss = {"column_labels": {}} | whole.spss | labels | {"variable_format": formats}
    return replace(whole, added=added.select(pl.all().gather(rows)), spss=spss)


def _id_column(result: Clustering) -> str | None:
    name = result.origin.layout.get("id_col")
    return None if name is None else str(name)


def _items_of_rows(result: Clustering, table: Table) -> Indices:
    """Match by the column of names, or else by position. A row that was skipped gets −1."""
    name, is_long = _id_column(result), "criterion_col" in result.origin.layout
    if name is not None and table.has(name):
        keys, items = table.text(table.find(name, "id_col")), pl.Series(result.items)
        keys = keys.forward_fill() if is_long or "expert_col" in result.origin.layout else keys
        skipped = pl.Series([each.name for each in result.skipped], dtype=pl.String)
        rows = keys.replace_strict(
            pl.concat([items, skipped]), [*range(len(items)), *[-1] * len(skipped)], default=None
        )
        if rows.has_nulls():
            places = {folded(item): at for at, item in enumerate(result.items)}
            loose = {
                key: places.get(folded(key), -1) for key in keys.filter(rows.is_null()).drop_nulls()
            }
            rows = rows.fill_null(keys.replace_strict(loose, default=-1) if loose else -1)
        if (rows >= 0).any():
            return rows.to_numpy().astype(np.intp)
    elif name is None and not is_long:
        # A frame's empty rows keep their numbers.
        numbers = np.arange(len(table)) + 1 if result.origin.name else table.rows
        names = [*result.items, *(each.name for each in result.skipped)]
        if all(map(str.isdigit, names)) and max(map(int, names)) == numbers[-1]:
            by_number = np.full(numbers[-1] + 1, -1)
            by_number[np.array(result.items, dtype=np.intp)] = np.arange(len(result.items))
            return by_number[numbers]
    needs = f"its column {name!r}" if name else "the same rows, each an item, in the same order"
    raise InputError(
        f"{table.title} cannot be joined with these groups. Give the table that was grouped, with "
        f"{needs}."
    )


def _as_stored(source: Any, table: Table, encoding: str | None) -> JoinedTable | None:
    """Return every row of a source whose columns have types, with its own codes for no answer."""
    if isinstance(source, pl.DataFrame):
        return JoinedTable(source, pl.DataFrame())
    if not isinstance(source, Upload):
        rows = pl.Series(np.full(len(source), -1)).scatter(table.rows - 1, np.arange(len(table)))
        own = table.frame.select(pl.all().gather(rows.replace(-1, None)))
        return JoinedTable(own, pl.DataFrame())
    if source.content.startswith(b"PAR1") and source.content.endswith(b"PAR1"):
        return JoinedTable(pl.read_parquet(source.content), pl.DataFrame())
    if not source.content.startswith(b"$FL"):
        return None
    import pyreadstat

    own, about = pyreadstat.read_sav(
        io.BytesIO(source.content),
        encoding=encoding and codec_name(encoding),
        user_missing=True,
        output_format="polars",
    )
    spss = {
        "column_labels": {n: text for n, text in about.column_names_to_labels.items() if text},
        "variable_value_labels": about.variable_value_labels,
        "missing_ranges": about.missing_ranges,
        "variable_measure": {n: m for n, m in about.variable_measure.items() if m != "unknown"},
        "variable_format": {n: f for n, f in about.original_variable_types.items() if f[0] == "F"},
    }
    return JoinedTable(own, pl.DataFrame(), spss)


def _typed(table: Table, names: str | None) -> pl.DataFrame:
    """Turn the text of a column that holds only numbers into numbers. Names such as 1.10 stay."""

    def typed(column: pl.Series) -> pl.Series:
        if column.dtype != pl.String or not column.str.contains(_NUMBER).all():
            return column
        if not column.str.contains("[.,]").any():
            return column.cast(pl.Int64)
        is_unsure = table.separator != ";" and column.str.contains(",").any()
        if is_unsure or column.name == names:
            return column
        return column.str.replace(",", ".").cast(pl.Float64)

    return pl.DataFrame([typed(column) for column in table.frame])


def _spss_names(columns: list[str]) -> dict[str, str]:
    """SPSS takes short names of letters and digits, which begin with a letter."""
    names: dict[str, str] = {}
    taken = set(_SPSS_WORDS)
    for column in columns:
        stem = (
            re.sub(r"[^\w.@#$]+", "_", column).encode()[:_SPSS_NAME_BYTES].decode(errors="ignore")
        )
        stem = (stem if stem[:1].isalpha() else f"v{stem}").rstrip("._")
        name, copy = stem, 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}_{copy}"
        names[column] = name
        taken.add(name.casefold())
    return names
