"""A ranking as JSON."""

from dataclasses import asdict
from typing import Any

from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views.steps import working


def payload(result: RankRecord) -> dict[str, Any]:
    found: dict[str, Any] = {
        "method": result.method,
        "family": result.family.name,
        "items": result.table().select("item", "rank", "score"),
        "winners": result.winners,
        "weights": dict(zip(result.criteria, result.weights.tolist(), strict=True)),
        "directions": {
            name: "cost" if name in result.cost else "benefit" for name in result.criteria
        },
        "methods_agree": result.methods_agree,
        "agreement": [vars(verdict) for verdict in result.agreement],
        "tipping_points": [asdict(tip) | {"change": tip.change} for tip in result.tipping_points],
        "dominated": [{"item": item, "better": other} for item, other in result.dominated.items()],
        "reversals": [asdict(reversal) for reversal in result.reversals],
    }
    if comparison := result.comparison:
        found["comparison"] = {
            "ranks": comparison.ranks,
            "scores": comparison.scores,
            "correlations": comparison.correlations,
        }
    if (swept := result.parameter_sweep) and (sweep := result.request.sweep):
        found["sweep"] = {
            "parameter": sweep.name,
            "values": [value for value in sweep.values if sweep.key(value) in swept.outcomes],
            "ranks": swept.ranks,
            "scores": swept.scores,
        }
    if result.settings["steps"]:
        found["steps"] = working(result)
    return found
