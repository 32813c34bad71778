"""A result as one JSON object."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from datetime import date
from typing import Any

import numpy as np
import polars as pl

from penumbral.options.spelling import spelled
from penumbral.render.presentable import Presentable
from penumbral.render.record import all_options


def json_text(result: Presentable) -> str:
    """Return the object, with ``null`` for a missing number."""
    whole = {
        **result.payload(),
        "settings": all_options(result),
        "columns": [asdict(column) for column in result.origin.columns],
        "notes": result.notes,
        "skipped": [{"name": entry.name, "reason": entry.reason} for entry in result.skipped],
    }
    return plain_json(whole)


def plain_json(whole: Mapping[str, Any]) -> str:
    return json.dumps(_plain(whole), allow_nan=False)


def _plain(value: Any) -> Any:
    match value:
        case None | bool() | int():
            return value
        case str():
            return spelled(value)
        case float():
            return value if math.isfinite(value) else None
        case Mapping():
            return {str(key): _plain(entry) for key, entry in value.items()}
        case list() | tuple():
            return [_plain(entry) for entry in value]
        case np.ndarray() | np.generic():
            return _plain(value.tolist())
        case pl.DataFrame():
            return _plain(value.to_dicts())
        case pl.Series():
            return _plain(value.to_list())
        case date():
            return value.isoformat()
    return str(value)
