"""Where data came from and how it was read, carried from a reader to a job's result."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from penumbral.errors import Message

if TYPE_CHECKING:
    import numpy as np
    import polars as pl
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Skipped:
    """An item or a series that was left out, and why."""

    name: str
    reason: Message


class Role(StrEnum):
    """What a column of judgements is for. Each value can head a line that lists such columns."""

    NAMES = "Names"
    """It names the items, or in a long table or a panel the criteria or the experts."""
    CRITERION = "Criteria"
    BACKGROUND = "Background"
    """It describes the items and their groups, and takes no part in any formula."""
    ITEM_WEIGHTS = "Item weights"
    UNUSED = "Not used"


class Kind(StrEnum):
    """What a column or a question holds."""

    NAMES = "names"
    VOTE = "vote"
    RATING = "rating"
    MEASUREMENT = "measurement"
    DEGREES = "degrees"
    CHOICE = "single choice"
    CHOICES = "multiple choice"
    TEXT = "free text"
    BOOKKEEPING = "bookkeeping"
    EMPTY = "no answers"


@dataclass(frozen=True)
class ColumnUse:
    """How one column was read."""

    name: str
    read_as: str
    """Such as "item names", "votes", "ratings from 1 to 5" or "ignored"."""
    role: Role | None = None
    """Columns of a series or a ready matrix have no role and no kind."""
    kind: Kind | None = None
    text: str | None = None
    """Its question's text, where that differs from its name."""
    because: str | None = None
    """The rule that decided, in a few words."""


@dataclass(frozen=True, kw_only=True)
class Question:
    """One thing that was asked or measured, and how its answers became cells.

    With m the membership of a cell:

    - a vote is (1, 0, 0) for yes, (0, 1, 0) for abstain and (0, 0, 1) for no;
    - a rating or a measurement is (m, 1 − m), and stands for ``ends[0] + m · (ends[1] − ends[0])``;
      a rating's index in ``answers`` is ⌊m · len(answers)⌋;
    - a choice has a criterion for each of ``answers``, which is (1, 0) where it was chosen and
      (0, 1) where not. Without any answer, all of them are unknown.

    Beside votes, pairs have an abstinence of 0. A panel's cells are means of such cells.
    """

    name: str
    """As the file has it: a column's name, or in a long table a criterion's."""
    text: str
    """What a reader should see: the question's text where there is one, else the name."""
    kind: Kind
    criteria: tuple[str, ...]
    """The array's criteria that hold it: ``(text,)``, or for a choice one for each answer."""
    answers: tuple[str, ...] = ()
    """A rating's levels from the lowest, a choice's options, or yes, abstain and no."""
    ends: tuple[float, float] | None = None
    """A rating's or a measurement's values at membership 0 and 1. Values past them are clipped."""
    meanings: Mapping[str, float | None] = field(default_factory=dict)
    """The number that each word or code stands for, or a choice's index; ``None`` if not known."""
    separator: str | None = None
    """What stands between the options in a cell of a multiple choice."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Where each option has a column to tick, the option by that column's name."""
    is_reversed: bool = False
    """Whether the file's numbers, or their ``meanings``, are turned round between the ends."""
    is_directed: bool = True
    """Whether the top of the scale is the side of yes. Some labels do not say."""

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Question":
        """Return the question that one entry of a scheme describes."""
        return cls(
            name=plain["name"],
            text=plain["text"],
            kind=Kind(plain["kind"]),
            criteria=tuple(plain["criteria"]),
            answers=tuple(plain["answers"]),
            ends=plain["ends"] and (plain["ends"][0], plain["ends"][1]),
            meanings=dict(plain["meanings"]),
            separator=plain["separator"],
            columns=dict(plain["columns"]),
            is_reversed=bool(plain.get("is_reversed", False)),
            is_directed=bool(plain.get("is_directed", True)),
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Background:
    """A question that describes the items, such as their party or their age."""

    name: str
    text: str
    kind: Kind
    """``CHOICE``, ``CHOICES`` or ``MEASUREMENT``."""
    answers: tuple[str, ...]
    """The options of a choice, in their own order if they have one, else by the alphabet."""
    values: "NDArray[Any]"
    """For each item: a choice's index in ``answers``, or −1; a measurement, or NaN; for a
    multiple choice a row of 1 and 0 by ``answers``, or of NaN."""


@dataclass(frozen=True, eq=False)
class Judged:
    """The experts' own answers on one criterion, before they were joined."""

    items: "NDArray[np.intp]"
    experts: "NDArray[np.intp]"
    """Positions in ``Origin.experts``."""
    cells: "NDArray[np.float64]"

    def of_items(self, rows: "NDArray[np.intp]") -> "Judged":
        import numpy as np

        places = np.full(max(rows.max(initial=0), self.items.max(initial=0)) + 1, -1)
        places[rows] = np.arange(len(rows))
        kept = places[self.items] >= 0
        return Judged(places[self.items[kept]], self.experts[kept], self.cells[kept])


@dataclass(frozen=True, kw_only=True)
class Origin:
    """The record of one reading. Data built in memory has the empty record."""

    name: str | None = None
    """The file as the user named it."""
    paths: tuple[Path, ...] = ()
    """Every file that was read: no result may be written over one."""
    from_pandas: bool = False
    options: Mapping[str, object] = field(default_factory=dict)
    """The reader's options that were given, by their library names."""
    columns: tuple[ColumnUse, ...] = ()
    questions: tuple[Question, ...] = ()
    """The questions that the criteria hold, in the criteria's order."""
    background: tuple[Background, ...] = field(default=(), compare=False)
    aside: Mapping[str, "pl.Series"] = field(default_factory=dict, compare=False)
    """As text, every column that is no criterion and has one value an item, in the items' order."""
    item_weights: "NDArray[np.float64] | None" = field(default=None, compare=False)
    """How much each item counts, where a column was named for that."""
    measured: Mapping[str, "NDArray[np.float64]"] = field(default_factory=dict, compare=False)
    """For each criterion of measurements, each item's own number, or NaN."""
    directions: Mapping[str, int] = field(default_factory=dict)
    """By criterion, what a row of the table says: 1 where more is better, −1 where less is."""
    weights: Mapping[str, float] = field(default_factory=dict)
    """By criterion, the weights in a row of a table that was read for a ranking."""
    terms: Mapping[str, Sequence[float]] = field(default_factory=dict)
    """The user's own words, each with the parts of its cell. Weights may use them too."""
    experts: Mapping[str, float] = field(default_factory=dict)
    """The experts of a panel, each with a weight."""
    judged: Mapping[str, Judged] = field(default_factory=dict, compare=False)
    """By criterion, what each expert said, where the table was read for a ranking."""
    operator: Any = None
    """The ``Operator`` that joins a panel's judgements and weights; ``None`` for their mean."""
    layout: Mapping[str, object] = field(default_factory=dict)
    """The options, given or worked out, with which a like table has its names in like columns."""
    decimal_marks: Mapping[str, str] = field(default_factory=dict)
    """By column. They hold for other parts of this table, but not for another file."""
    notes: tuple[Message, ...] = ()
    skipped: tuple[Skipped, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        """Leave the unused columns, such as addresses and remarks, out of every pickle."""
        unused = {use.name for use in self.columns if use.role is Role.UNUSED}
        aside = {name: values for name, values in self.aside.items() if name not in unused}
        return vars(self) | {"aside": aside}

    @property
    def file_name(self) -> str:
        """The file without its folders, for a title; empty for data built in memory."""
        return Path(self.name or "").name

    @property
    def units(self) -> dict[str, tuple[float, float]]:
        """For each criterion of ratings or measurements, its values at membership 0 and 1."""
        return {question.text: question.ends for question in self.questions if question.ends}

    @property
    def aliases(self) -> dict[str, tuple[str, ...]]:
        """The criteria that an option may name in another way: by a column, or a whole choice."""
        return {
            name: question.criteria
            for question in self.questions
            for name in (question.name, question.text)
            if question.criteria != (name,)
        }

    def scheme(self) -> dict[str, Any]:
        """Return the reading as JSON can hold it. ``read_sets(scheme=…)`` repeats it."""
        return {
            "layout": dict(self.layout),
            "terms": {word: list(cell) for word, cell in self.terms.items()},
            "questions": [
                {part.name: _plain(getattr(question, part.name)) for part in fields(Question)}
                for question in self.questions
            ],
        }

    def of_items(self, rows: "NDArray[np.intp]") -> "Origin":
        """Return the record of the items at these positions."""
        return replace(
            self,
            background=tuple(replace(each, values=each.values[rows]) for each in self.background),
            aside={name: values.gather(rows) for name, values in self.aside.items()},
            item_weights=None if self.item_weights is None else self.item_weights[rows],
            measured={name: values[rows] for name, values in self.measured.items()},
            judged={name: answers.of_items(rows) for name, answers in self.judged.items()},
        )


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Kind):
        return value.value
    return list(value) if isinstance(value, tuple) else value
