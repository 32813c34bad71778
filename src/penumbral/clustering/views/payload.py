"""Groups as JSON, in a form that can be read back as patterns."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

import polars as pl

from penumbral import limits
from penumbral.clustering.description.cross_tables import Agreement, CrossTable
from penumbral.clustering.description.profiles import Profiles
from penumbral.clustering.record import Clustering
from penumbral.clustering.views.families import families_frame
from penumbral.clustering.views.steps import steps_payload
from penumbral.clustering.views.tables import groups_frame
from penumbral.errors import InputError, counted, option
from penumbral.origin import Kind
from penumbral.sets.surveys import FEWEST_SHOWN
from penumbral.tables.saved_groups import groups_record


def payload(result: Clustering) -> dict[str, Any]:
    few, reruns = result.n_clusters <= limits.C_MEANS_GROUPS, result.reruns
    evidence = result.evidence
    memberships = pl.Series(result.memberships) if few else pl.lit(None)
    items = result.table().drop(
        f"membership_{g + 1}" for g in range(result.n_clusters * result.is_fuzzy)
    )
    found: dict[str, Any] = {
        **groups_record(result.patterns if few and result.family else None),
        "method": result.method,
        "family": result.family and result.family.name,
        "n_groups": result.n_clusters,
        "explained": result.explained,
        "explained_of": "hidden answers" if result.explanation.hidden else "variation",
        "stability": result.stability,
        "reruns": reruns and {"n_groups": reruns.counts, "staying": reruns.staying},
        "refined": result.refined,
        "reasons": list(result.reasons),
        "evidence": evidence and {"verdict": evidence.verdict, "tested": evidence.tested},
        "alpha": result.interval and dict(zip(("above", "up_to"), result.interval, strict=True)),
        "groups": groups_frame(result),
        "traits": [asdict(trait) | {"group": trait.group + 1} for trait in result.traits],
        "consensus": asdict(result.consensus),
        "questions": _questions(result.profiles) if result.profiles else [],
        "background": [_background(table) for table in result.cross_tables],
        "items": items.with_columns(memberships=memberships),
    }
    if result.solutions:
        found["solutions"] = [
            {key: getattr(each, key) for key in ("n_groups", "explained", "stability", "sizes")}
            for each in result.solutions
        ]
        found["moves"] = [
            {"from": fewer.n_groups, "to": more.n_groups, "counts": fewer.moves_to(more)}
            for fewer, more in pairwise(result.solutions)
        ]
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


def saved_groups(result: Clustering) -> dict[str, Any]:
    """Return the groups alone. The centre of one or two people would be their own answers."""
    record, sizes = groups_record(result.patterns), result.groups.sizes
    are_degrees = result.profiles and set(result.profiles.kinds) == {Kind.DEGREES}
    if sizes.min() < FEWEST_SHOWN and not are_degrees:
        raise InputError(
            f"{result.names[sizes.argmin()]} has only {counted(int(sizes.min()), 'item')}, whose "
            "answers a .groups file would give away. Ask for fewer groups with "
            f"{option('n_clusters')}, or save the result as .json, which names every item."
        )
    return record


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
    values = dict(zip(table.answers or ["mean"], table.values.T, strict=False))
    return {
        "column": table.name,
        "text": table.text,
        "answers": table.counts,
        "values": values,
        "p_value": table.p_value,
        "strength": table.strength,
        "effective_base": table.bases,
        "small_base": table.small_bases,
    }


def _comparison(comparison: Agreement) -> dict[str, Any]:
    return {
        "column": comparison.name,
        "adjusted_rand": comparison.adjusted_rand,
        "counts": comparison.counts.with_columns(pl.col("group") + 1),
    }
