"""Groups as JSON, in a form that can be read back as patterns."""

from dataclasses import asdict
from typing import Any

import polars as pl

from penumbral import limits
from penumbral.clustering.description.cross_tables import Agreement, CrossTable
from penumbral.clustering.description.profiles import Profiles
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.families import families_frame
from penumbral.clustering.views.steps import steps_payload
from penumbral.clustering.views.tables import groups_frame
from penumbral.origin import Kind
from penumbral.tables.saved_groups import FORMAT, groups_record


def payload(result: Clustering) -> dict[str, Any]:
    few, reruns = result.n_clusters <= limits.C_MEANS_GROUPS, result.reruns
    memberships = pl.Series(result.memberships) if few else pl.lit(None)
    items = result.table().drop(
        f"membership_{g + 1}" for g in range(result.n_clusters * result.is_fuzzy)
    )
    found: dict[str, Any] = {
        "format": FORMAT,
        "method": result.method,
        "family": result.family and result.family.name,
        "n_groups": result.n_clusters,
        "explained": result.explained,
        "explained_of": "hidden answers" if result.explanation.hidden else "variation",
        "stability": result.stability,
        "reruns": reruns and {"n_groups": reruns.counts, "staying": reruns.staying},
        "refined": result.refined,
        "reasons": list(result.reasons),
        "evidence": result.evidence and asdict(result.evidence),
        "alpha": result.interval and dict(zip(("above", "up_to"), result.interval, strict=True)),
        "groups": groups_frame(result),
        "traits": [asdict(trait) | {"group": trait.group + 1} for trait in result.traits],
        "consensus": asdict(result.consensus),
        "questions": _questions(result.profiles) if result.profiles else [],
        "background": [_background(table) for table in result.cross_tables],
        "items": items.with_columns(memberships=memberships),
        "patterns": groups_record(result.patterns) if few and result.family else None,
    }
    if result.comparison:
        found["comparison"] = _comparison(result.comparison)
        found["comparisons"] = [_comparison(each) for each in result.comparisons]
    if result.variants:
        found["families"] = [
            row | {"labels": each.labels + 1}
            for row, each in zip(
                families_frame(result).to_dicts(), (result, *result.variants), strict=True
            )
        ]
    if result.steps:
        found["steps"] = steps_payload(result, result.steps)
    return found


def _questions(profiles: Profiles) -> list[dict[str, Any]]:
    return [
        {
            "criterion": criterion,
            "kind": kind.value,
            "answers": profiles.answers[:, column],
            "means": dict(zip(profiles.parts, profiles.means[:, column].T, strict=True))
            if kind in (Kind.VOTE, Kind.DEGREES)
            else {"mean": profiles.means[:, column, 0]},
        }
        for column, (criterion, kind) in enumerate(
            zip(profiles.criteria, profiles.kinds, strict=True)
        )
    ]


def _background(table: CrossTable) -> dict[str, Any]:
    values = dict(zip(table.answers or ["mean"], table.values.T, strict=True))
    return {"column": table.name, "text": table.text, "answers": table.counts, "values": values}


def _comparison(comparison: Agreement) -> dict[str, Any]:
    return {
        "column": comparison.name,
        "adjusted_rand": comparison.adjusted_rand,
        "counts": comparison.counts.with_columns(pl.col("group") + 1),
    }
