"""Patterns in a column's numbers that chance would not make, whatever the column is called."""

import re
from collections.abc import Sequence

import numpy as np

from penumbral.arrays import Floats
from penumbral.origin import Kind
from penumbral.tables.judgements import headings
from penumbral.tables.judgements.facts import ENOUGH
from penumbral.tables.judgements.profiles import SHORT_LIST, Profile

_FEWEST_NUMBERED = 8
"""So many ratings are each of 1, 2, 3 and so on exactly once in 1 of 400 columns."""
_LIKELY_REPEATS = 7
"""Where so many equal pairs are expected, there is none in 1 of 1,000 columns."""
_MOST_COMPARED = 200
"""With so many other columns at most is a column compared."""


def is_serial(profile: Profile) -> bool:
    """Whether its numbers count rows or groups of rows, or avoid each other as IDs do."""
    facts = profile.facts
    may_be = profile.kind is Kind.MEASUREMENT or profile.count == len(profile.levels)
    if not may_be or facts.count < _FEWEST_NUMBERED:
        return False
    values, counts = facts.wholes
    if len(values) < _FEWEST_NUMBERED:
        return False
    from_start = values[0] in (0, 1) and values[-1] - values[0] + 1 == len(values)
    if counts.max() == 1:
        spread = 2 * (values[3 * len(values) // 4] - values[len(values) // 4])
        return bool(from_start or len(values) ** 2 / (2 * spread) >= _LIKELY_REPEATS)
    if len(values) <= SHORT_LIST:
        return False
    is_nested = from_start and (np.diff(counts) <= 0).all() and counts[0] == counts[SHORT_LIST]
    is_listed = (
        from_start and len(values) > 31 and facts.count > 4 * len(values) and _is_even(profile)
    )
    return bool(is_nested or is_listed or 2 < counts.min() == counts.max())


def is_drawn_code(profile: Profile, others: Sequence[Profile]) -> bool:
    """Whether it holds long numbers with leading zeros, or spread evenly and related to nothing."""
    if profile.kind is not Kind.MEASUREMENT or profile.count < ENOUGH:
        return False
    values, _ = profile.facts.wholes
    if len(values) and any(re.fullmatch(r"0\d{3,}", cell) for cell in profile.facts.sample):
        return True
    if len(values) < max(0.9 * profile.count, 2 * ENOUGH) or np.median(values) < 10_000:
        return False
    return (
        _is_even(profile) and not closeness([profile], others)[0] > 3.5 / len(profile.values) ** 0.5
    )


def is_year_or_time(profile: Profile) -> bool:
    """Whether it holds years, dates as 20240131, or seconds or milliseconds since 1970."""
    if profile.kind is not Kind.MEASUREMENT or profile.count < ENOUGH:
        return False
    values, _ = profile.facts.wholes
    spans = (1850, 2100), (19000101, 21001231), (9e8, 2.2e9), (9e11, 2.2e12)
    return bool(len(values)) and any(low <= values[0] and values[-1] <= top for low, top in spans)


def is_day(profile: Profile) -> bool:
    values = profile.facts.wholes[0] if profile.kind is Kind.MEASUREMENT else np.empty(0)
    return len(values) >= ENOUGH and values[0] == 1 and 28 <= values[-1] <= 31 and _is_even(profile)


def is_month(profile: Profile, has_day: bool) -> bool:
    """Beside days, some months are enough, unless they could be ratings."""
    is_short = profile.facts.is_few and 1 < len(profile.answers) <= 12
    levels = profile.facts.wholes[0].tolist() if is_short else []
    if not levels or levels[0] < 1:
        return False
    if levels == list(range(1, 13)):
        return has_day or _is_even(profile)
    return has_day and 8 <= levels[-1] <= 12 and (levels[0] > 2 or levels[-1] > 10)


def is_shared_by_many(profile: Profile) -> bool:
    """Whether exact numbers each recur, as a province's population does in its people's rows."""
    facts = profile.facts
    if profile.kind is not Kind.MEASUREMENT or not facts.is_few:
        return False
    digits = [len(re.sub(r"\D", "", cell).strip("0")) for cell in facts.seen]
    if not 2 < len(digits) <= facts.count / 10 or np.median(digits) < 4:
        return False
    values = np.unique(profile.values[~np.isnan(profile.values)])
    return len(values) > 2 and bool(np.ptp(values) > 10 * len(values) * np.diff(values).min())


def _is_even(profile: Profile) -> bool:
    """The Kolmogorov–Smirnov test against a uniform spread, at 1%, with some slack for large n."""
    values, counts = profile.facts.wholes
    if not len(values):
        return False
    expected = (values - values[0] + 1) / (values[-1] - values[0] + 1)
    gap = np.abs(counts.cumsum() / counts.sum() - expected).max()
    return bool(gap < max(1.63 / counts.sum() ** 0.5, 0.08))


def closeness(profiles: Sequence[Profile], others: Sequence[Profile]) -> Floats:
    """Return each column's largest correlation with another; NaN in a long table."""
    others = sorted(others, key=lambda profile: profile.facts.name)[:_MOST_COMPARED]
    if not others or any(each.facts.whole is not None for each in (*profiles, *others)):
        return np.full(len(profiles), np.nan)
    sizes = np.abs(_standardised(profiles) @ _standardised(others).T)
    is_other = np.array([[own is not other for other in others] for own in profiles])
    return np.asarray((sizes * is_other).max(axis=1))


def _standardised(profiles: Sequence[Profile]) -> Floats:
    values = np.array([profile.values for profile in profiles])
    counts = np.maximum((~np.isnan(values)).sum(axis=1, keepdims=True), 1)
    centred = np.nan_to_num(values - np.nansum(values, axis=1, keepdims=True) / counts)
    return np.asarray(centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-300))


def totals(answers: Sequence[Profile]) -> set[Profile]:
    """Find the columns that are a sum, a mean, a count or a weighted sum of the rows' others."""
    answers = [profile for profile in answers if profile.facts.whole is None]
    called = [p for p in answers if p.in_numbers and headings.names_total(p.facts.name)]
    others = [profile for profile in answers if profile not in called]
    asked = [p for p in others if p.is_opinion and not p.is_named(headings.names_fact)]
    found = {p for p in called for parts in (others, asked) if _is_plain_total(p, parts)}
    if len(answers) > _MOST_COMPARED:
        return found
    parts = [profile for profile in answers if profile not in found and profile.in_numbers]
    return found | {p for p in _dependent(parts, called) if _is_weighted_sum(p, parts, p in called)}


def _is_plain_total(total: Profile, parts: Sequence[Profile]) -> bool:
    if len(parts) < 2:
        return False
    values = np.array([profile.values for profile in parts])
    counts, sums = (~np.isnan(values)).sum(axis=0), np.nansum(values, axis=0)
    derived = np.array([sums, sums / np.maximum(counts, 1), counts])
    # A mean may be rounded to one decimal.
    return bool((np.abs(derived - total.values) <= 0.051).mean(axis=1).max() >= 0.9)


def _dependent(parts: Sequence[Profile], called: Sequence[Profile]) -> list[Profile]:
    """Return the few columns worth a fit: those called a total, and those the others predict."""
    if len(parts) < 3 or len(parts[0].values) < len(parts) + ENOUGH:
        return [profile for profile in parts if profile in called]
    values = np.array([profile.values for profile in parts])
    values = values[:, ~np.isnan(values).any(axis=0)]
    if values.shape[1] < len(parts) + ENOUGH:
        return [profile for profile in parts if profile in called]
    values = values - values.mean(axis=1, keepdims=True)
    values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-300)
    unexplained = 1 / np.diag(np.linalg.inv(values @ values.T + 1e-9 * np.eye(len(parts))))
    return [p for p, share in zip(parts, unexplained, strict=True) if share < 0.02 or p in called]


def _is_weighted_sum(total: Profile, answers: Sequence[Profile], is_called: bool) -> bool:
    """Whether weights of 0 or more give every row's number, but for its rounding."""
    parts = [p for p in answers if p is not total and not headings.names_total(p.facts.name)]
    values = np.array([profile.values for profile in (total, *parts)]).T
    values = values[~np.isnan(values).any(axis=1)]
    if len(parts) < 2 or len(values) < 2:
        return False
    sums, terms = values[:, 0], values[:, 1:]
    # A column that is never negative is no sum with a difference in it: that is the derived one.
    terms = terms * ((terms >= 0).all(axis=0) | (sums < 0).any() | is_called)
    steps = (10.0**-decimals for decimals in range(7))
    step = next((s for s in steps if np.allclose(sums / s, np.round(sums / s), 0, 1e-6)), 1e-6)
    # Rounding that is coarse beside the column's spread would let anything fit.
    slack = 0.75 * step if step < sums.std() / 3 else 1e-6 * step
    if len(values) < len(parts) + ENOUGH:
        # Few rows prove little, unless the weights also sum to 1, as those of a score do.
        if not is_called or (len(values) <= len(parts) and "weigh" not in total.facts.name.lower()):
            return False
        sums, terms = np.append(sums, 1e3), np.vstack([terms, np.full(len(parts), 1e3)])
    elif np.abs(terms @ np.linalg.lstsq(terms, sums)[0] - sums).max() > 2 * slack:
        return False
    from scipy.optimize import nnls

    weights = nnls(terms, sums, maxiter=100 * len(parts))[0]
    matters = weights * np.ptp(terms[: len(values)], axis=0) > 2 * slack
    return bool(matters.sum() > 1 and np.abs(terms @ weights - sums).max() <= slack)
