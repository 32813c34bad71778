"""The page's form, made from the jobs' options."""

from typing import Any

from penumbral.jobs import JOBS
from penumbral.options.option import Heading, Option
from penumbral.tables.series.options import SeriesReading
from penumbral.web.request import takes_file
from penumbral.web.words import label

_GROUPS = {Heading.USUAL: "first", Heading.READING: "reading"}
_SHEETS_OF = {"sheet": "data", "patterns_sheet": "patterns"}
_DIRECTIONS = ("benefit", "cost")


def job_forms() -> list[dict[str, Any]]:
    """Return each job with its fields."""
    return [
        {
            "name": job.name,
            "label": job.label,
            "help": job.help,
            "series": issubclass(job.record, SeriesReading),
            "fields": [_field(entry) for entry in job.options],
        }
        for job in JOBS.values()
    ]


def _field(entry: Option) -> dict[str, Any]:
    return {
        "name": entry.name,
        "key": _key(entry),
        "label": label(entry.name),
        "help": entry.help,
        "control": _control(entry),
        "choices": entry.choices,
        "list": entry.is_list,
        "attach": takes_file(entry),
        "sheetsOf": _SHEETS_OF.get(entry.name),
        "group": _GROUPS.get(entry.heading, "settings"),
    }


def _key(entry: Option) -> str:
    """Name the place of an option's value. Jobs share it, unless they offer other choices."""
    first = next(
        job
        for job in JOBS.values()
        if any(other.name == entry.name and other.choices == entry.choices for other in job.options)
    )
    return f"{first.name}.{entry.name}"


def _control(entry: Option) -> str:
    if entry.metavar is None:
        return "switch"
    if entry.name in _SHEETS_OF:
        return "sheet"
    if entry.name in _DIRECTIONS:
        return "direction"
    if entry.metavar.startswith("COL"):
        return "column"
    if entry.metavar == "FILE":
        return "file"
    # Choices that may take a parameter, as in NAME[:N], are only suggestions.
    return "choice" if entry.choices and entry.metavar == "NAME" else "text"
