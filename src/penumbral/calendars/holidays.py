"""The public holidays of a country or a region."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from penumbral.errors import InputError, option

_LABELS = {"observed_estimated_label": True, "observed_label": True, "estimated_label": False}
"""A calendar's ways to reword a name, and whether each marks a day off in lieu."""
_DATED = re.compile(r" \([^)]*\d\d/\d\d[^)]*\)$")
"""As in "Day off (substituted from 05/04/2024)", which would be a new holiday each time."""


@dataclass(frozen=True, eq=False)
class Holiday:
    """One holiday, in all years."""

    name: str
    days: NDArray[Any]
    """``datetime64[D]``, in order."""
    in_lieu: NDArray[np.bool_]
    """Marks each day that is taken off because the holiday itself fell on a free day."""
    region: str | None = None
    """One of the few regions that keep it, which makes it a candidate; None where it is certain."""


def public_holidays(
    place: object, first: "np.datetime64[Any]", last: "np.datetime64[Any]"
) -> tuple[Holiday, ...]:
    """Return the holidays of ``place``, such as "US" or "DE-BY", in the years of these times.

    For a whole country, the days that most of its regions keep are certain. Those of fewer regions
    are candidates for a series' history to confirm.

    >>> day = np.datetime64("2024-06-01")
    >>> regions = {each.name: each.region for each in public_holidays("GB", day, day)}
    >>> regions["Easter Monday"], regions["Battle of the Boyne"]
    (None, 'NIR')
    """
    # The steps beside a holiday matter too, and may lie in the next year or the last.
    margin = np.timedelta64(200, "D")
    start, end = np.array([first - margin, last + margin]).astype("M8[Y]").astype(int) + 1970
    return _holidays(*_country_and_region(str(place)), range(max(start, 1), min(end, 9998) + 1))


def years_without_holidays(
    place: object, first: "np.datetime64[Any]", last: "np.datetime64[Any]"
) -> list[int]:
    """Return the years of these times for which no holiday of the place is known."""
    known = {day.year for each in public_holidays(place, first, last) for day in each.days.tolist()}
    start, end = np.array([first, last]).astype("M8[Y]").astype(int) + 1970
    return [year for year in range(start, end + 1) if year not in known]


@lru_cache(maxsize=16)
def _country_and_region(place: str) -> tuple[str, str | None]:
    import holidays

    country, _, region = place.upper().partition("-")
    try:
        regions = holidays.country_holidays(country).subdivisions
    except (NotImplementedError, TypeError):
        raise InputError(
            f"{option('holidays', place)} is not a known country. Give a two-letter code such as "
            "US, GB or DE, or a region such as DE-BY."
        ) from None
    spelled = {name.upper(): name for name in regions}
    if region and region not in spelled:
        choices = f"Choose from {', '.join(regions)}, or give" if regions else "Give"
        raise InputError(
            f"{option('holidays', place)}: {country} has no region {region}. "
            f"{choices} the country alone."
        )
    return country, spelled.get(region)


@lru_cache(maxsize=16)
def _holidays(country: str, region: str | None, years: range) -> tuple[Holiday, ...]:
    import holidays

    regions = () if region else sorted(holidays.country_holidays(country).subdivisions)
    kept = {each: _entries(country, each, years) for each in regions}
    certain = _entries(country, region, years)
    taken = {day for _, day, _ in certain}
    keepers = Counter(entry for own in kept.values() for entry in own if entry[1] not in taken)
    certain |= {entry for entry, count in keepers.items() if 2 * count > len(regions)}
    taken = {day for _, day, _ in certain}
    found = _by_name(certain, None)
    for each, own in kept.items():
        found += _by_name({entry for entry in own if entry[1] not in taken}, each)
    return tuple(found)


def _entries(country: str, region: str | None, years: range) -> set[tuple[str, date, bool]]:
    """Return each holiday's plain name and day, and whether that day is in lieu."""
    import holidays

    calendar = holidays.country_holidays(country, region, years, language="en_US")
    labels = {calendar.tr(getattr(calendar, key, "%s")): lieu for key, lieu in _LABELS.items()}

    def plain(name: str, day: date) -> tuple[str, date, bool]:
        for label, in_lieu in labels.items():
            before, _, after = label.partition("%s")
            if (before or after) and name.startswith(before) and name.endswith(after):
                return plain(name.removeprefix(before).removesuffix(after), day)[0], day, in_lieu
        return _DATED.sub("", name), day, False

    return {plain(name, day) for day in calendar for name in calendar.get_list(day)}


def _by_name(entries: set[tuple[str, date, bool]], region: str | None) -> list[Holiday]:
    days: dict[str, dict[date, bool]] = defaultdict(dict)
    for name, day, in_lieu in sorted(entries):
        days[name].setdefault(day, in_lieu)
    return [
        Holiday(name, np.array(list(own), "M8[D]"), np.array(list(own.values())), region)
        for name, own in days.items()
    ]
