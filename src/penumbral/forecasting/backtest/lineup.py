"""The models that a backtest compares: every combination of the lists, and the naive pair."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from typing import Any, cast

from penumbral import limits
from penumbral.calendars.frequency import Frequency
from penumbral.errors import InputError, Message, check_choice, listed, option
from penumbral.forecasting.models.choice import MODELS, as_list, model_named, refuse_unused
from penumbral.forecasting.models.interface import Model
from penumbral.forecasting.models.naive import Naive, naive_pair
from penumbral.forecasting.models.own import OwnModel
from penumbral.forecasting.models.published.model import Published

LISTED = ("order", "partitions", "partitioner", "p")
"""The options that take a list."""

_NAIVE = tuple(model.name for model in naive_pair(None))


@dataclass(frozen=True)
class Lineup:
    """The models to compare, and the two naive forecasts that they must beat."""

    compared: tuple[Model, ...]
    naive: Naive
    seasonal: Naive

    @property
    def pair(self) -> tuple[Naive, Naive]:
        return self.naive, self.seasonal

    @property
    def models(self) -> tuple[Model, ...]:
        """All, in the order of their scores."""
        return (*self.compared, *self.pair)

    def on_calendar(self, frequency: Frequency) -> "Lineup":
        compared = tuple(model.on_calendar(frequency) for model in self.compared)
        return Lineup(compared, self.naive, self.seasonal.on_calendar(frequency))


def line_up(model: object, given: Mapping[str, object], exogenous: Mapping[str, object]) -> Lineup:
    """Return each distinct model with each combination of its options, and the naive pair."""
    entries = _choices("model", model)
    names = [entry for entry in entries if isinstance(entry, str)]
    for name in names:
        check_choice("model", name, MODELS)
    refuse_unused({**given, **exogenous}, list(dict.fromkeys([*names, *_NAIVE])))
    lists = {key: _choices(key, given[key]) for key in LISTED}
    _check_count(len(entries), lists)
    models: list[Model] = []
    for entry in entries:
        models += _variants(entry, names, given, lists) if entry in names else [OwnModel.of(entry)]
    compared = dict.fromkeys(each for each in _told_apart(models) if each.name not in _NAIVE)
    return Lineup(tuple(compared), *(cast(Naive, model_named(name, given)) for name in _NAIVE))


def _choices(name: str, value: object) -> list[Any]:
    choices = as_list(value)
    if not choices:
        raise InputError(f"{option(name)} is an empty list. Give at least one value.")
    return choices


def _check_count(models: int, lists: Mapping[str, list[Any]]) -> None:
    if (count := models * prod(map(len, lists.values()))) > limits.BACKTEST_MODELS:
        long = ", ".join(option(key) for key in lists if len(lists[key]) > 1)
        raise InputError(
            f"The lists for {long or option('model')} make {count:,} models, and the limit is "
            f"{limits.BACKTEST_MODELS:,}. Shorten them."
        )


def _variants(
    name: str, names: Sequence[str], given: Mapping[str, object], lists: Mapping[str, list[Any]]
) -> list[Model]:
    own = dict(lists)
    # Auto's few sets cut what its smoothing leaves, so counts for a whole universe do not suit it.
    if name == "auto" and set(names) - {"auto", *_NAIVE}:
        own["partitions"] = [None]
    # Its rules are of the first order, so a list of orders is for the other models.
    if name == "song-chissom" and 1 in own["order"]:
        own["order"] = [1]
    return [
        model_named(name, {**given, **dict(zip(own, values, strict=True))})
        for values in product(*own.values())
    ]


def _told_apart(models: Sequence[Model]) -> list[Model]:
    """Number the user's own models whose names are taken."""
    uses, apart = Counter(MODELS), []
    for model in models:
        if isinstance(model, OwnModel):
            uses[model.name] += 1
            model = replace(model, name=f"{model.name} {uses[model.name]}".removesuffix(" 1"))
        apart.append(model)
    return apart


def varied(models: Sequence[Model], key: str) -> list[object]:
    """Return the distinct values that the models have for an option."""
    values = (model.options.get(key) for model in models)
    return list(dict.fromkeys(value for value in values if value is not None))


def labels_of(models: Sequence[Model]) -> list[str]:
    """Return a distinct name for each model, such as "chen (order 2, 7 sets)"."""
    forms = {"order": "order {}", "partitions": "{} sets"}
    forms |= {
        key: form
        for key, form in {"partitioner": "{}", "p": "p {:g}"}.items()
        if len(varied(models, key)) > 1
    }
    uses, labels = Counter(model.name for model in models), []
    for model in models:
        parts = [
            form.format(model.options[key]) for key, form in forms.items() if key in model.options
        ]
        labels.append(f"{model.name} ({', '.join(parts)})" if uses[model.name] > 1 else model.name)
    return labels


def sameness_notes(models: Sequence[Model]) -> list[Message]:
    """Say which of the models cannot differ."""
    alike = {
        model.name: model
        for model in models
        if isinstance(model, Published) and model.has_triangles and model.p == 0.5
    }
    if len(alike) < 2:
        return []
    return [
        Message(
            f"The models {listed(alike)} choose the same states, since ν = 1 − μ and the radius "
            f"has no effect at {option('p', 0.5)}."
        )
    ]
