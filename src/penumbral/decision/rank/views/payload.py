"""A ranking as JSON."""

from dataclasses import asdict
from typing import Any

from penumbral.decision.rank.record import RankRecord
from penumbral.decision.rank.views.panel import shown_judges
from penumbral.decision.rank.views.steps import working
from penumbral.sets.elicitation import ElicitedWeights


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
        "dominated": [{"item": item, "better": other} for item, other in result.dominated.items()],
        **_checks(result),
    }
    extras = {
        "variant": result.ranking.scorer.variant,
        "scale": result.scale,
        "ruled_out": result.ruled_out,
        "weighting": result.elicited and _weighting(result.elicited),
        "panel": result.origin.judged and _panel(result),
    }
    found |= {key: value for key, value in extras.items() if value}
    if comparison := result.comparison:
        found["comparison"] = {
            "ranks": comparison.ranks,
            "scores": comparison.scores,
            "correlations": comparison.shown_correlations,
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


def _checks(result: RankRecord) -> dict[str, Any]:
    if result.is_large:
        return {"methods_agree": None, "agreement": [], "tipping_points": [], "reversals": []}
    return {
        "methods_agree": result.methods_agree,
        "agreement": [vars(verdict) for verdict in result.agreement],
        "tipping_points": [asdict(tip) | {"change": tip.change} for tip in result.tipping_points],
        "reversals": [asdict(reversal) for reversal in result.reversals],
    }


def _weighting(elicited: ElicitedWeights) -> dict[str, Any]:
    return {key: value for key, value in asdict(elicited).items() if key != "weights"}


def _panel(result: RankRecord) -> dict[str, Any]:
    judges = shown_judges(result)
    return {
        "evened_out": result.evening.shifted,
        "kendall_w": judges and judges.kendall_w,
        "judges": [asdict(judge) for judge in judges.each] if judges else [],
    }
