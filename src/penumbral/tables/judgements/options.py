"""The options of the reader of judgements, checked once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

from penumbral.errors import InputError, check_choice, option
from penumbral.sets.family import Family
from penumbral.sets.operators import Operator
from penumbral.tables.judgements.keywords import Names

ExpertWeights = Mapping[str, float] | Sequence[float]
"""A number for each expert, by name or in order of appearance."""
GivenExpertWeights = Mapping[str, object] | Sequence[object]
"""The same, or in place of each number a word or degrees."""

PURPOSES = ("cluster", "recognise", "rank")


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user said about a table. ``read_sets`` describes each."""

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
    categories: tuple[str, ...] = ()
    codes: Mapping[str, str] = field(default_factory=dict)
    compare: tuple[str, ...] = ()
    item_weights: str | None = None
    purpose: str = "rank"
    """Lists of terms and weights are read as for a ranking: every column counts."""
    is_list: bool = False
    """A list of terms or weights may lack the radii that a panel gives to a circular family."""

    def __post_init__(self) -> None:
        check_choice("purpose", self.purpose, PURPOSES)
        if not isinstance(self.min_answers, Integral) or self.min_answers < 1:
            raise InputError(
                f"{option('min_answers', self.min_answers)} must be a whole number of at least 1."
            )

    def ignoring(self, names: Iterable[str]) -> str:
        """Spell the option that leaves out these columns too."""
        return option("ignore", [*self.ignore, *names])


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
