"""The page's form, made from the jobs' options."""

from typing import Any

from penumbral.jobs import JOBS
from penumbral.options.option import Heading, Job, Option, declared
from penumbral.tables.series.options import SeriesReading
from penumbral.web.request import takes_file
from penumbral.web.words import label

_GROUPS = {Heading.USUAL: "first", Heading.READING: "reading", Heading.RESEARCH: "research"}
_SHEETS_OF = {"sheet": "data", "patterns_sheet": "patterns"}
_DIRECTIONS = ("benefit", "cost")
_BESIDE_A_ROLE = ("subtotals", "stays")
"""They name columns that have another role too, or whose order counts."""

_FOR_ANY_TABLE = (
    *("method", "model", "h", "holidays", "level", "quantiles", "n_windows", "steps"),
    *("patterns", "saved"),
)
"""They say how to work, or bring a file that is checked against the table."""
_FOR_ONE_TABLE = ("until", "start", "exclude", "X_df", "names", "weights", "expert_weights")
"""They hold dates, or go by position. Any other option passes to a table with like columns."""

_SCORING = ("saved", "season_length", *(entry.name for entry in declared(SeriesReading)))
"""The options that have an effect on the score of a saved forecast."""


def job_forms() -> list[dict[str, Any]]:
    """Return each job with its fields."""
    return [
        {
            "name": job.name,
            "label": job.label,
            "help": job.help,
            "series": issubclass(job.record, SeriesReading),
            "fields": [_field(job, entry) for entry in job.options],
        }
        for job in JOBS.values()
    ]


def _field(job: Job, entry: Option) -> dict[str, Any]:
    return {
        "name": entry.name,
        "key": _key(job, entry),
        "holds": _holds(entry.name),
        "whileScoring": _while_scoring(entry.name),
        "label": label(entry.name),
        "help": entry.help,
        "control": _control(entry),
        "choices": entry.choices,
        "list": entry.is_list,
        "attach": takes_file(entry),
        "sheetsOf": _SHEETS_OF.get(entry.name),
        "group": _GROUPS.get(entry.heading, "settings"),
    }


def _key(job: Job, entry: Option) -> str:
    """Name the place of an option's value. Jobs share it, unless they offer other choices.

    Each job has its own weights: what matters in a ranking need not set groups apart.
    """
    sharing = (
        other.name
        for other in JOBS.values()
        if any((each.name, each.choices) == (entry.name, entry.choices) for each in other.options)
    )
    return f"{job.name if entry.name == 'weights' else next(sharing)}.{entry.name}"


def _holds(name: str) -> str:
    if name in _FOR_ANY_TABLE:
        return "any table"
    return "one table" if name in _FOR_ONE_TABLE else "like tables"


def _while_scoring(name: str) -> str | None:
    # The date at which a forecast's data were cut would cut off what came after it.
    if name == "until":
        return "anew"
    return None if name in _SCORING else "set aside"


def _control(entry: Option) -> str:
    if entry.metavar is None:
        return "switch"
    if entry.name in _SHEETS_OF:
        return "sheet"
    if entry.name in _DIRECTIONS:
        return "direction"
    if entry.name in _BESIDE_A_ROLE:
        return "columns"
    if entry.metavar.startswith("COL"):
        return "column"
    if entry.metavar == "FILE":
        return "file"
    # Choices that may take a parameter, as in NAME[:N], are only suggestions.
    return "choice" if entry.choices and entry.metavar == "NAME" else "text"
