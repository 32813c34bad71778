"""The page's words for the options, in its fields and in messages."""

from typing import Any

from penumbral.errors import Message
from penumbral.options.spelling import typed_value

_LABELS = {
    "X_df": "Future values",
    "above": "Capacity",
    "alpha": "Level α",
    "as_family": "Reduce to",
    "background": "Background only",
    "benefit": "More is better",
    "categories": "Unordered choices",
    "centre_rows": "Take out each one’s level",
    "cost": "Less is better",
    "criterion_col": "Criterion names",
    "dates": "Date order",
    "edges": "Intervals’ edges",
    "epsilon": "ε",
    "exclude": "Do not learn from",
    "expert_col": "Expert names",
    "freq": "Step",
    "gaps": "Gaps mean",
    "h": "Steps ahead",
    "id_col": "Names",
    "ignore": "Leave out",
    "labels": "Questions’ texts",
    "level": "Range levels",
    "min_answers": "Fewest answers",
    "n_clusters": "Number of groups",
    "n_windows": "Windows",
    "names": "Groups’ names",
    "p": "p",
    "parts": "Order in a tuple",
    "patterns_sheet": "Patterns’ sheet",
    "precomputed": "Similarity matrix",
    "q": "Power q",
    "refit": "Fit only once",
    "require": "Must have",
    "reverse": "Runs the other way",
    "rules": "No fuzzy rules",
    "saved": "Saved forecast",
    "season_length": "Season",
    "start": "First date tested",
    "stays": "Stays: from, to",
    "steps": "Show the steps",
    "subtotals": "Subtotals by",
    "target_col": "Values",
    "time_col": "Dates",
    "timezone": "Time zone",
    "total": "Add a total",
    "totals_by": "Totals by period",
    "use": "Use only these",
    "using": "Explains the values",
    "value_col": "Answers",
}
"""Any other option goes by its keyword."""

_BREAK = "\ufdd2"
"""A Unicode noncharacter, which users' text does not hold."""


def label(name: str) -> str:
    return _LABELS.get(name, name.replace("_", " ").capitalize())


def as_field(name: str, value: object) -> str:
    """Spell one option as the page labels it.

    >>> as_field("h", 14), as_field("steps", True)
    ('“Steps ahead: 14”', '“Show the steps”')
    """
    plain = value is None or isinstance(value, bool)
    return f"“{label(name)}”" if plain else f"“{label(name)}: {typed_value(name, value)}”"


def linked(text: str) -> list[dict[str, Any]]:
    """Split a message into plain parts, and links with the options and values that they name.

    Options that stand side by side are one piece of advice, and so one link.

    >>> from penumbral.errors import option
    >>> linked(f"Add {option('freq', 'day')} {option('aggregate', 'count')}.")[1]["options"]
    [('freq', 'day'), ('aggregate', 'count')]
    """
    named: list[tuple[str, object]] = []

    def noted(name: str, value: object) -> str:
        named.append((name, value))
        return _BREAK

    plain = Message(text).spelled(noted).split(_BREAK, len(named))
    parts: list[dict[str, Any]] = []
    for before, (name, value) in zip(plain, named, strict=False):
        if before != " " or not parts:
            parts += [{"text": before}, {"text": "", "options": []}]
        parts[-1]["text"] = f"{parts[-1]['text']} {as_field(name, value)}".lstrip()
        parts[-1]["options"].append((name, None if value is None else typed_value(name, value)))
    return [*parts, {"text": plain[-1]}]
