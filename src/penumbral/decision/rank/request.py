"""Which rankings were asked for: the methods, their tuning and any sweep, checked once."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from penumbral.decision.methods.problem import Problem
from penumbral.decision.methods.scoring import PARAMETERS, OwnMethod, Tuning, parameter_name, tuned
from penumbral.decision.methods.table import METHODS, RankingMethod
from penumbral.errors import InputError, check_choice, option
from penumbral.options.measures import NORMALISATIONS
from penumbral.options.spelling import typed_value
from penumbral.options.values import number, several, span
from penumbral.render.sentences import joined
from penumbral.sets.family import SINGLE
from penumbral.sets.operators import Operator, OperatorLike

SweepLike = str | Mapping[str, Sequence[float]]
"""Text such as "q=1..5" or "v=0,0.5,1", or one parameter with its values."""

_EVEN_POINTS = 11
"""How many values a range gives."""
_WHOLE_STEPS = range(3, 21)
"""A range with whole ends that lie this far apart gives each whole number instead."""
_MOST_POINTS = 101
"""The most values that may be listed."""
Methods = str | OwnMethod | Sequence[str | OwnMethod] | None
"""A method's name, ``all``, a researcher's own function, or several of these."""

_RESERVED = ("item", "rank", "score")
"""The columns that stand beside one for each method."""


@dataclass(frozen=True)
class Sweep:
    """One parameter and the values that it takes, in rising order."""

    name: str
    values: tuple[float, ...]

    @classmethod
    def parsed(cls, given: SweepLike) -> "Sweep":
        """Read a sweep as it was typed or passed.

        >>> Sweep.parsed("q=2..5")
        Sweep(name='q', values=(2.0, 3.0, 4.0, 5.0))
        """
        try:
            [(name, values)] = (_from_text(given) if isinstance(given, str) else given).items()
            distinct = tuple(sorted({float(value) for value in values}))
        except (ValueError, TypeError, AttributeError):
            distinct = ()
        if not 2 <= len(distinct) <= _MOST_POINTS:
            raise InputError(
                f"{option('sweep', given)} is not understood. Give one parameter and a range, as "
                f"in q=1..5, or 2 to {_MOST_POINTS} values, as in v=0,0.5,1."
            )
        return cls(parameter_name(name, "sweep", ("q",)), distinct)

    @property
    def symbol(self) -> str:
        """What readers see."""
        if self.name == "operator":
            return "γ"
        return PARAMETERS[self.name].symbol if self.name in PARAMETERS else self.name

    def key(self, value: float) -> str:
        return f"{self.name}={typed_value('sweep', value)}"

    def problem(self, base: Problem, value: float) -> Problem:
        """Return the problem with the parameter at ``value``."""
        if self.name != "q":
            return replace(base, tuning=tuned(base.tuning, self.name, value, "sweep"))
        if base.family.degrees == SINGLE or not value >= 1:
            raise InputError(
                f"{option('sweep')} varies q from 1 upwards, in a family with a non-membership. "
                f"Here q is {value:g} and the family {base.family}."
            )
        return replace(base, family=replace(base.family, q=value))

    def __str__(self) -> str:
        low, high = self.values[0], self.values[-1]
        if self.values == tuple(_between(low, high)):
            return f"{self.key(low)}..{typed_value('sweep', high)}"
        return f"{self.name}={typed_value('sweep', self.values)}"


def _from_text(text: str) -> dict[str, Iterable[float]]:
    name, values = text.split("=")
    return {name: _between(*span(values)) if ".." in values else several(number)(values)}


def _between(low: float, high: float) -> list[float]:
    whole = float(low).is_integer() and high - low in _WHOLE_STEPS
    points = int(high - low) + 1 if whole else _EVEN_POINTS
    return [float(f"{value:.10g}") for value in np.linspace(low, high, points)]


@dataclass(frozen=True, kw_only=True)
class Request:
    """The first of ``methods`` gives the answer, and is the one that is swept."""

    methods: tuple[RankingMethod, ...]
    tuning: Tuning
    parameters: Mapping[str, float]
    """Those that the user gave."""
    sweep: Sweep | None
    is_open: bool
    """Whether no option says which method should give the answer."""

    def led_by(self, name: str) -> "Request":
        """Return the request with this method in first place, and in that of a lone one."""
        others = [method for method in self.methods if method.name != name]
        return replace(self, methods=(METHODS[name], *others * (len(self.methods) > 1)))

    @property
    def settings(self) -> dict[str, object]:
        names = [method.name for method in self.methods]
        if names[1:] == [name for name in METHODS if name != names[0]]:
            names = ["all"] if names == [*METHODS] else [names[0], "all"]
        operator, normalisation = self.tuning.operator, self.tuning.normalisation
        return {
            "method": names[0] if len(names) == 1 else names,
            **({"normalisation": normalisation} if normalisation else {}),
            "hesitation": self.tuning.hesitation,
            "parameters": dict(self.parameters) or None,
            "sweep": self.sweep and str(self.sweep),
            **({"operator": str(operator)} if operator else {}),
        }


def requested(
    method: Methods,
    operator: OperatorLike,
    parameters: Mapping[str, float] | None,
    hesitation: bool,
    sweep: SweepLike | None,
    normalisation: str | None,
) -> Request:
    """Check the options against each other: none may be given to no effect."""
    if not isinstance(parameters, Mapping | None):
        raise InputError(f"{option('parameters')} takes numbers by name, such as v=0.3.")
    given = {parameter_name(name, "parameters"): x for name, x in (parameters or {}).items()}
    swept = None if sweep is None else Sweep.parsed(sweep)
    if normalisation is not None:
        normalisation = str(normalisation).casefold().replace("-", "")
        check_choice("normalisation", normalisation, NORMALISATIONS)
    tuning = Tuning(
        hesitation=bool(hesitation),
        normalisation=normalisation,
        operator=None if operator is None else Operator.named(operator),
    )
    for name, value in given.items():
        tuning = tuned(tuning, name, value, "parameters")
    needs = {name: option("parameters", {name: value}) for name, value in given.items()}
    if hesitation:
        needs["hesitation"] = option("hesitation", True)
    if normalisation:
        if hesitation:
            raise InputError(
                f"{option('normalisation', normalisation)} is for plain numbers, which have no "
                f"hesitation. Leave out {option('hesitation', True)}."
            )
        needs["normalisation"] = option("normalisation", normalisation)
    swept_needs = {swept.name: option("sweep", str(swept))} if swept and swept.name != "q" else {}
    methods = (_default([*needs, *swept_needs], tuning),) if method is None else _methods(method)
    _check_used(needs, methods)
    _check_used(swept_needs, methods[:1])
    unnamed = method is None or (isinstance(method, Sequence) and method in ("all", ["all"]))
    is_open = unnamed and not (needs or swept or tuning.operator)
    return Request(methods=methods, tuning=tuning, parameters=given, sweep=swept, is_open=is_open)


def _default(needs: Sequence[str], tuning: Tuning) -> RankingMethod:
    """Return the first method on which the other options have an effect."""
    operator = tuning.operator
    able = [method for method in METHODS.values() if set(needs) <= set(method.uses)]
    if operator and (joining := [method for method in able if "operator" in method.uses]):
        geometric = METHODS["weighted-geometric"]
        return geometric if operator.geometric and geometric in joining else joining[0]
    return able[0] if able else METHODS["topsis"]


def _methods(given: str | OwnMethod | Sequence[str | OwnMethod]) -> tuple[RankingMethod, ...]:
    entries: list[str | OwnMethod] = []
    for entry in [given] if isinstance(given, str) or not isinstance(given, Iterable) else given:
        entries += list(METHODS) if entry == "all" else [entry]
    if not entries:
        raise InputError(f"{option('method')} names no method. Choose from {', '.join(METHODS)}.")
    methods: dict[str, RankingMethod] = {}
    for at, entry in enumerate(entries):
        if entry in entries[:at]:
            continue
        method = RankingMethod.named(entry)
        if callable(entry) and method.name in (*methods, *METHODS, *_RESERVED):
            name = f"{method.name} {at + 1}"
            method = replace(method, name=name, title=name)
        methods[method.name] = method
    return tuple(methods.values())


def _check_used(needs: Mapping[str, str], methods: Sequence[RankingMethod]) -> None:
    for name, spelled in needs.items():
        if not any(name in method.uses for method in methods):
            able = [method for method in METHODS.values() if name in method.uses]
            raise InputError(
                f"{spelled} changes only {joined([each.title for each in able], len(able))}. "
                f"Leave it out, or use {option('method', able[0].name)}."
            )
