"""Groups as ``cluster`` saves them, alone or in its JSON. Every later release must open format 1.

docs/method-groups.md describes the keys.
"""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from penumbral.arrays import Floats
from penumbral.errors import InputError, option
from penumbral.origin import Kind, Origin
from penumbral.sets.answers import AnswerList, Questionnaire
from penumbral.sets.family import Family
from penumbral.sets.groups import Groups, Wave
from penumbral.sets.means import Means
from penumbral.sets.shares import Shares
from penumbral.tables.source import File, Upload, load

_FORMAT, _WIDER_FORMAT = 1, 2
"""Groups with centred rows or hesitation are format 2, since a reader of 1 would misread them."""


def is_saved_groups(source: object) -> bool:
    """Say whether ``source`` is a file whose name ends in .groups or .json."""
    name = source.name if isinstance(source, Upload) else source
    return isinstance(name, str | os.PathLike) and os.fspath(name).lower().endswith(
        (".groups", ".json")
    )


def groups_record(groups: Groups | None) -> dict[str, Any]:
    """Return the keys ``format`` and ``patterns``."""
    number = (
        _WIDER_FORMAT if groups and (groups.centred is not None or groups.hesitation) else _FORMAT
    )
    return {"format": number, "patterns": groups and _patterns_record(groups)}


def _patterns_record(groups: Groups) -> dict[str, Any]:
    step = groups.step
    return {
        "names": groups.names,
        "family": groups.family.name,
        "q": groups.family.q,
        "criteria": groups.criteria,
        "weights": groups.weights,
        "reading": groups.scheme,
        "centres": groups.values.T,
        "centred": groups.centred,
        "wave": groups.wave and asdict(groups.wave),
        **({"shares": _shares_record(step)} if isinstance(step, Shares) else {}),
        **({"means": _means_record(step)} if isinstance(step, Means) else {}),
    }


def read_groups(file: File) -> Groups:
    """Read the groups that ``cluster`` saved as JSON."""
    content, origin = load(file)
    again = (
        f"Save the groups with cluster, as a .groups file, and give that as {option('patterns')}."
    )
    try:
        whole = json.loads(content)
    except (ValueError, RecursionError):
        raise InputError(f"{origin.name} is not JSON, or is cut short. {again}") from None
    if not isinstance(whole, dict) or "format" not in whole or "patterns" not in whole:
        raise InputError(f"{origin.name} holds no saved groups. {again}")
    if whole["format"] not in (_FORMAT, _WIDER_FORMAT):
        raise InputError(
            f"{origin.name} has format {whole['format']!r}, and this release reads up to "
            f"format {_WIDER_FORMAT}. Upgrade Penumbral."
        )
    if whole["patterns"] is None:
        raise InputError(
            f"{origin.name} holds no centres: its groups came from a ready matrix, or were too "
            "many to save. Group the judgements themselves, into fewer groups."
        )
    try:
        return _checked(_groups({"wave": _wave_in_result(whole)} | whole["patterns"], origin))
    except (LookupError, TypeError, ValueError, AttributeError):
        raise InputError(f"The groups in {origin.name} are damaged. {again}") from None


def _shares_record(step: Shares) -> dict[str, Any]:
    form = step.questionnaire
    return {
        "questions": [
            {"kind": each.kind.value, "columns": each.columns, "answers": each.cells, "weight": w}
            for each, w in zip(form.questions, form.weights, strict=True)
        ],
        "usual": step.usual,
        "habitual": step.habitual,
        "abstention_weight": step.abstention_weight,
        "full_answers": step.full_answers if math.isfinite(step.full_answers) else None,
    }


def _means_record(step: Means) -> dict[str, Any]:
    return {"fuzziness": step.fuzziness, "owners": step.owners, "hesitation": step.hesitation}


def _wave_in_result(whole: Mapping[str, Any]) -> dict[str, Any] | None:
    """The first files of format 1 have it only in the result around the patterns."""
    if "groups" not in whole:
        return None
    sizes, shares = ([group[key] for group in whole["groups"]] for key in ("size", "share"))
    column = whole.get("settings", {}).get("item_weights")
    return {"sizes": sizes, "shares": shares, "base": sum(sizes), "weights_column": column}


def _wave(record: Mapping[str, Any], groups: int) -> Wave:
    sizes, shares = _numbers([record["sizes"], record["shares"]]).reshape(2, groups)
    if not sizes.any() or not record["base"] > 0:
        raise ValueError("base")
    column = record["weights_column"]
    return Wave(sizes, shares, float(record["base"]), column and str(column))


def _groups(record: Mapping[str, Any], origin: Origin) -> Groups:
    family, weights = Family.named(record["family"], record["q"]), _numbers(record["weights"])
    return Groups(
        names=tuple(map(str, record["names"])),
        family=family,
        criteria=tuple(map(str, record["criteria"])),
        weights=weights,
        step=_shares(record["shares"])
        if "shares" in record
        else _means(record["means"], family, weights),
        values=_numbers(record["centres"]).T,
        scheme=record["reading"] and dict(record["reading"]),
        centred=np.sign(record["centred"], dtype=float) if record.get("centred") else None,
        wave=record["wave"] and _wave(record["wave"], len(record["names"])),
        origin=origin,
    )


def _shares(record: Mapping[str, Any]) -> Shares:
    questions = tuple(
        AnswerList(Kind(each["kind"]), np.array(each["columns"], int), _numbers(each["answers"]))
        for each in record["questions"]
    )
    form = Questionnaire(questions, _numbers([each["weight"] for each in record["questions"]]))
    return Shares(
        form,
        _numbers(record["usual"]),
        habitual=bool(record["habitual"]),
        abstention_weight=float(record["abstention_weight"]),
        full_answers=float(record["full_answers"] or math.inf),
    )


def _means(record: Mapping[str, Any], family: Family, weights: Floats) -> Means:
    owners = None if record["owners"] is None else np.array(record["owners"], int)
    if not record["fuzziness"] > 1:
        raise ValueError("fuzziness")
    return Means(
        family, weights, float(record["fuzziness"]), owners, bool(record.get("hesitation"))
    )


def _numbers(values: object) -> Floats:
    numbers = np.array(values, dtype=np.float64)
    if not (np.isfinite(numbers) & (numbers >= 0)).all():
        raise ValueError("numbers")
    return numbers


def _checked(groups: Groups) -> Groups:
    """Place the centres themselves, which fails now if the parts do not fit together."""
    with np.errstate(all="ignore"):
        memberships = groups.memberships(groups.centres)
    whole = memberships.shape == (len(groups.names),) * 2 and np.isfinite(memberships).all()
    if not whole or len(groups.weights) != len(groups.criteria):
        raise ValueError("shape")
    return groups
