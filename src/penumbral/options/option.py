"""How an option is declared, once, for the library, the command, the page and the manual.

The options of a function are the fields of a frozen dataclass, each with its type, its default and
an ``Option``::

    n_clusters: Annotated[int | None, Option("K", "How many groups.", whole_number)] = None
"""

import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from enum import StrEnum
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from penumbral.errors import InputError, option
from penumbral.forks import refuse_after_fork
from penumbral.options.values import several

_FLAGS = {
    "X_df": "future",
    "as_family": "as",
    "criterion_col": "criterion",
    "expert_col": "expert",
    "h": "horizon",
    "id_col": "id",
    "n_clusters": "groups",
    "n_windows": "windows",
    "refit": "no-refit",
    "rules": "no-rules",
    "season_length": "season",
    "start": "from",
    "target_col": "value",
    "time_col": "time",
    "value_col": "value",
}
"""The keywords that follow scikit-learn or statsforecast, where the command has a plainer word."""


def flag(name: str) -> str:
    """Return the command's flag for a keyword of the library."""
    return "--" + _FLAGS.get(name, name.replace("_", "-"))


class Heading(StrEnum):
    """Where an option stands in the help and on the page."""

    USUAL = "Usual options"
    MORE = "More options"
    READING = "Reading the file"
    RESEARCH = "For researchers"
    LIBRARY = "In the library alone"


@dataclass(frozen=True)
class Option:
    """What a user is told of one option. One without a ``metavar`` is a switch."""

    metavar: str | None
    help: str
    parse: Callable[[str], object] = str
    choices: tuple[str, ...] = ()
    heading: Heading = Heading.MORE
    library: str = ""
    """What else the keyword takes in Python."""
    name: str = ""
    """The keyword, which ``declared`` takes from the field."""

    @property
    def is_list(self) -> bool:
        return self.metavar is not None and self.metavar.endswith(",...")

    @property
    def switched(self) -> bool:
        """The value that a switch gives: False for one such as ``--no-rules``."""
        return not flag(self.name).startswith("--no-")

    def value(self, text: str) -> object:
        try:
            return self.parse(text)
        except ValueError as expected:
            raise InputError(f"{option(self.name)} takes {expected}, not {text!r}.") from None


usual = partial(Option, heading=Heading.USUAL)
reading = partial(Option, heading=Heading.READING)
research = partial(Option, heading=Heading.RESEARCH)


def keyword(help: str) -> Option:
    return Option("", help, heading=Heading.LIBRARY)


def to_compare(single: Option) -> Option:
    help = f"{single.help} Give several to compare them."
    return replace(single, metavar=f"{single.metavar},...", help=help, parse=several(single.parse))


def declared(record: Any) -> tuple[Option, ...]:
    """Return the options of a dataclass under their keywords, in the order of the headings."""
    options = (replace(field.type.__metadata__[0], name=field.name) for field in fields(record))  # type: ignore[union-attr]
    return tuple(sorted(options, key=lambda entry: list(Heading).index(entry.heading)))


def given(options: object, among: Any) -> dict[str, Any]:
    """Return those options of the dataclass ``among`` that are not at their defaults."""
    values = ((field.name, getattr(options, field.name), field.default) for field in fields(among))
    return {
        name: value
        for name, value, default in values
        if value is not None and not (type(value) is type(default) and value == default)
    }


def refuse_reading(names: Iterable[str], reader: str) -> None:
    """Refuse reading options beside data that a reader has already returned."""
    for name in names:
        raise InputError(
            f"{option(name)} has no effect on data that are already read. "
            f"Give it to {reader} instead."
        )


@dataclass(frozen=True, kw_only=True)
class Job:
    """A function of the library, as the command and the page offer it."""

    name: str
    label: str
    """The job's name on the page."""
    help: str
    record: type
    """The dataclass of its options."""

    @cached_property
    def options(self) -> tuple[Option, ...]:
        return tuple(each for each in declared(self.record) if each.heading != Heading.LIBRARY)


Keywords = ParamSpec("Keywords")
Data = TypeVar("Data")
Record = TypeVar("Record")
Outcome = TypeVar("Outcome")


def takes(
    record: Callable[Keywords, Record],
) -> Callable[[Callable[[Data, Record], Outcome]], Callable[Concatenate[Data, Keywords], Outcome]]:
    """Turn ``work(data, options)`` into a public function with a keyword for each option.

    The signature and the docstring list them, type checkers know them, and a misspelt one raises
    ``TypeError``.
    """

    def public(work: Callable[[Data, Record], Outcome]) -> Any:
        own = inspect.signature(work)
        data = next(iter(own.parameters.values()))
        keywords = inspect.signature(record).parameters.values()
        signature = own.replace(
            parameters=[data, *(each.replace(annotation=_type(each)) for each in keywords)]
        )

        @wraps(work)
        def function(*positional: Any, **named: Any) -> Outcome:
            refuse_after_fork()
            try:
                arguments = signature.bind(*positional, **named).arguments
            except TypeError as error:
                raise TypeError(f"{work.__name__}() {error}") from None
            return work(arguments.pop(data.name), record(**arguments))  # type: ignore[call-arg]

        entries = "".join(map(_documented, declared(record)))
        function.__doc__ = (inspect.getdoc(work) or "").replace(_RETURNS, entries + _RETURNS)
        function.__signature__ = signature  # type: ignore[attr-defined]
        return function

    return public


_RETURNS = "\nReturns\n"


def _type(parameter: inspect.Parameter) -> object:
    hint = parameter.annotation.__origin__
    return getattr(hint, "__forward_arg__", hint)


def _documented(entry: Option) -> str:
    help = entry.help if entry.switched else f"If false: {entry.help}"
    choices = f"One of {', '.join(entry.choices)}." if entry.choices else ""
    text = " ".join(filter(None, (help, choices, entry.library)))
    return f"{entry.name}\n{textwrap.indent(textwrap.fill(text, 96), '    ')}\n"


STEPS = research(None, "Show each intermediate table.")
ENCODING = reading("NAME", "The encoding of a text file, such as windows-1250.")
SHEET = reading("NAME", "The sheet to read from a workbook.")
PROGRESS = keyword("Called as ``progress(done, total)`` during a long run.")
