"""A result as one HTML file that opens offline, and as a notebook's view of it."""

import base64
import hashlib
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

import jinja2
import polars as pl
from markupsafe import Markup

from penumbral.errors import Speller
from penumbral.options.spelling import as_flag, spelled
from penumbral.render.charts.bundle import chart_bundle
from penumbral.render.document import METHOD_TITLE
from penumbral.render.excerpt import first_rows, sharing
from penumbral.render.names import distinctly_shortened
from penumbral.render.presentable import Presentable
from penumbral.render.record import (
    columns_table,
    repeat_command,
    settings_table,
    skipped_table,
    without_folders,
)
from penumbral.render.roles import role_lines

if TYPE_CHECKING:
    from penumbral.render.charts.parts import Section

TEMPLATES = Path(__file__).parent / "templates"

_SCRIPTS = ("charts.js", "slider.js", "tables.js", "print.js", "framed.js")
_REPORT_BYTES = 4_900_000
_LEAST_TABLE_BYTES = 300_000
"""What the tables get even where the charts have used up the report's size."""
_MOST_STEP_TABLES = 40
_NOTEBOOK_ROWS = 12


def report_html(result: Presentable, speller: Speller = as_flag) -> str:
    """Return the answer, charts, tables and settings, with the scripts that draw the charts."""
    from penumbral.render.charts.style import CONFIG

    document, sections = result.document(), list(map(_choices_first, result.sections()))
    under_charts = [section.table for section in sections if section.table]
    placed = {table.title for table in under_charts}
    tables = [*document.tables, skipped_table(result, speller)]
    tables = [table for table in tables if table.frame.height and table.title not in placed]
    steps = document.steps[:_MOST_STEP_TABLES]
    record = (settings_table(result), columns_table(result))
    page = partial(
        _environment().get_template("report.html").render,
        document=document,
        result=result,
        sections=sections,
        tables=tables,
        steps=steps,
        record=record,
        roles=role_lines(result.origin.columns),
        notes=without_folders(result, result.notes, speller),
        command=repeat_command(result, folders=False),
        version=version("penumbral"),
        speller=speller,
        chart_config=CONFIG,
        scripts=_scripts(),
    )
    of_choices = [t for section in sections for choice in section.choices for t in choice.tables]
    room = max(_REPORT_BYTES - len(page(excerpts={}).encode()), _LEAST_TABLE_BYTES)
    return page(excerpts=sharing([*under_charts, *tables, *steps, *record, *of_choices], room))


def _choices_first(section: "Section") -> "Section":
    """Move up the rows that a section's list can ask for, so that a cut table still has them."""
    table = section.table
    if table is None or table.split_by is None:
        return section
    names = table.frame[table.split_by].cast(pl.String)
    unlisted = ~names.is_in([choice.name for choice in section.choices])
    frame = table.frame.sort(unlisted, maintain_order=True)
    return replace(section, table=replace(table, frame=frame))


def notebook_html(result: Presentable) -> str:
    """Return the answer and the first rows of each table, with no script and no style sheet."""
    document = result.document()
    tables = [*document.tables, skipped_table(result), *document.steps[:_MOST_STEP_TABLES]]
    excerpts = {table: first_rows(table, _NOTEBOOK_ROWS) for table in tables if table.frame.height}
    template = _environment().get_template("notebook.html")
    return template.render(
        document=document, result=result, tables=tables, excerpts=excerpts, speller=as_flag
    )


@cache
def _scripts() -> dict[str, Markup]:
    """Return each script by its hash: the report's policy lets no other script run."""
    own = [(TEMPLATES / name).read_text("utf-8") for name in _SCRIPTS]
    return {
        base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(): Markup(script)
        for script in (chart_bundle(), *own)
    }


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(spelled=spelled, shortened=distinctly_shortened)
    environment.globals["method_title"] = METHOD_TITLE
    return environment
