"""Several answers for one cell: who counts how much, and the cell that they make together."""

from collections.abc import Mapping

import numpy as np

from penumbral.arrays import Indices
from penumbral.errors import Message, counted, listed, option
from penumbral.sets.operators import Operator
from penumbral.sets.weights import scaled_weights
from penumbral.tables.judgements.keys import Key
from penumbral.tables.judgements.options import Options

_NAMED_EXPERTS = 12
"""The most experts whose weights a note lists."""


def expert_shares(experts: Key | None, options: Options) -> dict[str, float]:
    """Return each expert's weight, scaled to sum to 1; 1 for all, where none is given."""
    if experts is None:
        return {}
    shares = scaled_weights(
        options.expert_weights, experts.names, "expert", "experts", option_name="expert_weights"
    )
    return dict(zip(experts.names, shares.tolist(), strict=True))


def how_joined(shares: Mapping[str, float], operator: Operator | None) -> str:
    """Say how a panel's answers became one cell, as the end of "They were …"."""
    how = f"joined by {option('operator', str(operator))}" if operator else "averaged"
    if len({*shares.values()}) < 2:
        return f"{how} over the experts ({listed(shares)}), equally" if shares else how
    if len(shares) > _NAMED_EXPERTS:
        return f"{how} over {len(shares):,} experts, by their weights"
    weights = ", ".join(f"{name!r} {share:.3g}" for name, share in shares.items())
    return f"{how} over the experts, by their weights ({weights})"


def panel_notes(places: Indices, items: Key, criteria: Key, how: str) -> list[Message]:
    """Count the cells that have several answers, if any has."""
    several = np.flatnonzero(np.bincount(places) > 1)
    if not several.size:
        return []
    item, criterion = divmod(int(several[0]), len(criteria.names))
    return [
        Message(
            f"{counted(several.size, 'cell has', 'cells have')} several rows, such as "
            f"{items.names[item]!r} on {criteria.names[criterion]!r}. They were {how}."
        )
    ]
