"""What is settled before a cell is read: the job's policy, the user's options, and the plan."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

from penumbral.errors import InputError, Message, option
from penumbral.origin import Kind, Question, Role
from penumbral.sets.family import MEMBERSHIP, PAIR, Family
from penumbral.sets.operators import Operator
from penumbral.tables.judgements.facts import Facts
from penumbral.tables.judgements.options import Names
from penumbral.tables.words import folded

ExpertWeights = Mapping[str, float] | Sequence[float]
"""A number for each expert, by name or in order of appearance."""
GivenExpertWeights = Mapping[str, object] | Sequence[object]
"""The same, or in place of each number a word or degrees."""

OPINIONS = (Kind.VOTE, Kind.RATING)
CHOICES = (Kind.CHOICE, Kind.CHOICES)

VALUE = "value"
Field = Mapping[str, str]
"""The columns that hold one answer a row: by their part of a cell, or one under ``VALUE``."""


@dataclass(frozen=True, kw_only=True)
class Policy:
    """All that differs between the jobs in how a table is read."""

    keeps_every_number: bool = False
    """Else only the columns that belong together count, and outliers are clipped."""
    needs_order: bool = False
    """Whether more must be better or worse. Then no choice counts, and no number is a code."""
    reads_panels: bool = False
    """Whether a table may hold weights and judges of any name, whose own answers are kept."""
    has_second_table: bool = False
    """An option that fits nothing in one table may then be meant for the other."""


POLICIES = {
    "cluster": Policy(),
    "recognise": Policy(keeps_every_number=True, has_second_table=True),
    "rank": Policy(keeps_every_number=True, needs_order=True, reads_panels=True),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The user's options, checked. ``read_sets`` describes each."""

    family: Family | None = None
    q: float | None = None
    parts: tuple[str, ...] = ()
    id_col: str | None = None
    criterion_col: str | None = None
    value_col: str | None = None
    expert_col: str | None = None
    expert_weights: ExpertWeights | None = None
    operator: Operator | None = None
    ignore: tuple[str, ...] = ()
    scale: tuple[int, int] | None = None
    min_answers: int = 1
    use: tuple[str, ...] = ()
    background: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    reverse: tuple[str, ...] = ()
    codes: Mapping[str, str] = field(default_factory=dict)
    compare: tuple[str, ...] = ()
    item_weights: str | None = None
    policy: Policy = POLICIES["rank"]
    """Lists of terms and weights are read as for a ranking: every column counts."""
    is_list: bool = False
    """A list of terms or weights may lack the radii that a panel gives to a circular family."""

    def __post_init__(self) -> None:
        if not isinstance(self.min_answers, Integral) or self.min_answers < 1:
            raise InputError(
                f"{option('min_answers', self.min_answers)} must be a whole number of at least 1."
            )

    @property
    def plain_numbers(self) -> Kind | None:
        """What the family says that plain numbers are: memberships, or measurements."""
        degrees = self.family.degrees if self.family and self.scale is None else None
        return {(MEMBERSHIP,): Kind.DEGREES, PAIR: Kind.MEASUREMENT}.get(degrees or ())

    def ignoring(self, names: Iterable[str]) -> str:
        """Spell the option that leaves out these columns too."""
        return option("ignore", [*self.ignore, *names])


@dataclass(frozen=True)
class PlannedColumn:
    """A column, a question of several columns, or a criterion of a long table."""

    name: str
    role: Role
    because: str
    """The rule that decided, in a few words."""
    kind: Kind | None = None
    read_as: str = ""
    """For what is no criterion, where its kind does not say it."""
    question: Question | None = None
    """For criteria and background: the scale with its direction, and the codes."""
    facts: Facts | None = None
    """Its cells, unless the layout settled it, or it is a criterion that the table lacks."""


@dataclass(frozen=True)
class Layout:
    """The columns that give a table its shape."""

    names: tuple[str, ...]
    free: tuple[str, ...]
    """The columns to which the shape gives no role."""
    item: str | None = None
    criterion: str | None = None
    expert: str | None = None
    time: str | None = None
    """The column by which only the latest answer to a cell counts."""
    fields: Mapping[str, Field] = field(default_factory=dict)
    """A long table's answers, under an empty name; or columns of parts, by their criterion."""
    items_across: bool = False
    """Whether the header names the items, and the rows the criteria."""
    settled: tuple[PlannedColumn, ...] = ()
    """The columns of names, and those that are no answers whatever they hold."""

    @property
    def keys(self) -> list[str]:
        return [name for name in (self.item, self.criterion, self.expert) if name is not None]

    def called(self, names: frozenset[str]) -> list[str]:
        return [name for name in self.free if folded(name) in names]

    def settling(self, *columns: PlannedColumn) -> "Layout":
        names = {column.name for column in columns}
        free = tuple(name for name in self.free if name not in names)
        return replace(self, free=free, settled=(*self.settled, *columns))

    def naming(self, key: str, name: str, because: str) -> "Layout":
        """Return the layout in which this column names the item, the criterion or the expert."""
        column = PlannedColumn(name, Role.NAMES, because, Kind.NAMES, f"{key} names")
        changes: dict[str, Any] = {key: name}
        return replace(self.settling(column), **changes)

    def answering(self, fields: Mapping[str, Field]) -> "Layout":
        names = {name for parts in fields.values() for name in parts.values()}
        return replace(self, free=tuple(n for n in self.free if n not in names), fields=fields)


@dataclass(frozen=True)
class Plan:
    """How a table in a known layout is to be read, and why."""

    columns: tuple[PlannedColumn, ...]
    """The criteria come first, in the order of the result."""
    notes: tuple[Message, ...] = ()

    @property
    def criteria(self) -> list[tuple[Facts | None, Question]]:
        counted = (column for column in self.columns if column.role is Role.CRITERION)
        return [(column.facts, column.question) for column in counted if column.question]


def checked_family(family: str | Family | None, q: float | None) -> Family | None:
    if q is not None and not isinstance(q, Real):
        raise InputError(f"{option('q', q)} must be a number of at least 1.")
    if family is None:
        return None
    return Family.named(family if isinstance(family, Family) else str(family), q)


def checked_names(names: Names) -> tuple[str, ...]:
    if isinstance(names, Iterable) and not isinstance(names, str):
        return tuple(map(str, names))
    return () if names is None else (str(names),)


def checked_codes(codes: Mapping[Any, object] | None) -> dict[str, str]:
    if codes is not None and not isinstance(codes, Mapping):
        raise InputError(
            f"{option('codes', codes)} must give each code its meaning, such as "
            f"{option('codes', {1: 'yes', 6: 'no', 9: 'unknown'})}."
        )
    return {str(code): str(meaning) for code, meaning in (codes or {}).items()}


def checked_scale(scale: Sequence[float] | None) -> tuple[int, int] | None:
    if scale is None:
        return None
    try:
        low, high = scale
        if low == int(low) < int(high) == high and high - low < 1e9:
            return int(low), int(high)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(
        f"{option('scale', scale)} is not a scale. Give its lowest and its highest rating as "
        f"whole numbers, such as {option('scale', (1, 5))}."
    )
