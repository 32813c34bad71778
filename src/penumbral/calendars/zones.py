"""Time zones: from instants to the local clock and back, and which zone some times keep."""

from collections.abc import Iterator
from functools import cache
from zoneinfo import available_timezones

import numpy as np
import polars as pl

from penumbral.calendars.units import DAY, HOUR, Flags, Integers
from penumbral.errors import InputError, option

_COMMON_ZONES = (
    *(f"Europe/{city}" for city in ("London", "Berlin", "Athens", "Moscow")),
    *(f"America/{city}" for city in ("New_York", "Chicago", "Denver", "Los_Angeles")),
    *(f"America/{city}" for city in ("Anchorage", "Halifax", "St_Johns", "Mexico_City")),
    *(f"America/{city}" for city in ("Sao_Paulo", "Santiago")),
    *(f"Asia/{city}" for city in ("Jerusalem", "Tehran", "Dubai", "Karachi", "Kolkata")),
    *(f"Asia/{city}" for city in ("Kathmandu", "Dhaka", "Bangkok", "Shanghai", "Tokyo")),
    *(f"Australia/{city}" for city in ("Sydney", "Adelaide", "Darwin")),
    *("Pacific/Auckland", "Pacific/Honolulu", "Africa/Cairo"),
)
"""One zone for each widely kept clock. An offset alone cannot tell Paris from Berlin."""
_SAMPLE = 2_000
"""How many times a zone is tried on."""


@cache
def zone_named(name: object) -> str:
    """Return the IANA zone that a user spells, whatever the letter case, or by its city alone.

    >>> zone_named("europe/berlin"), zone_named("New York")
    ('Europe/Berlin', 'America/New_York')
    """
    wanted = str(name).strip().lower().replace(" ", "_")
    for zone in sorted(available_timezones() | {"UTC"}, key=lambda zone: (len(zone), zone)):
        if wanted in (zone.lower(), zone.lower().rpartition("/")[2]) and _is_known(zone):
            return zone
    raise InputError(
        f"{option('timezone', name)} is not known. Give a name such as Europe/Berlin, "
        "America/New_York or UTC."
    )


def _is_known(zone: str) -> bool:
    try:
        utc_offsets(np.zeros(1, np.int64), zone)
    except pl.exceptions.PolarsError:
        return False
    return True


def utc_offsets(instants: Integers, zone: str) -> Integers:
    """Return how far the zone's clock is ahead of UTC at each instant."""
    local = pl.Series(instants).cast(pl.Datetime("us")).dt.convert_time_zone(zone)
    return local.dt.replace_time_zone(None).dt.epoch("us").to_numpy() - instants


def in_zone(local: pl.Series, zone: str) -> pl.Series:
    """Attach a zone to local times: the first of a repeated time, and null for a skipped one."""
    times = local.cast(pl.Datetime("us"))
    return times.dt.replace_time_zone(zone, ambiguous="earliest", non_existent="null")


def is_skipped(local: Integers, zone: str) -> Flags:
    """Mark the local times that the clock jumps over in spring."""
    return in_zone(pl.Series(local.ravel()), zone).is_null().to_numpy().reshape(local.shape)


def fixed_zone(offset: int) -> str | None:
    """Name the zone that is always so far ahead of UTC. Only whole hours have one."""
    if offset % HOUR or not -12 * HOUR <= offset <= 14 * HOUR:
        return None
    return f"Etc/GMT{-offset // HOUR:+}" if offset else "UTC"


def zone_with_offsets(local: Integers, offsets: Integers) -> str | None:
    """Find a zone whose clock has these offsets at these local times."""
    if offsets.min() == offsets.max() and (zone := fixed_zone(int(offsets[0]))):
        return zone
    every = len(local) // _SAMPLE + 1
    found = _tried(local[::every] - offsets[::every])
    return next((zone for zone, own in found if (own == offsets[::every]).all()), None)


def zone_of_midnights(instants: Integers) -> str | None:
    """Find a zone in which all these instants are midnights."""
    sample = instants[:: len(instants) // _SAMPLE + 1]
    if len(np.unique(sample % DAY)) > 2:
        return None
    return next((zone for zone, own in _tried(sample) if not ((sample + own) % DAY).any()), None)


def _tried(instants: Integers) -> Iterator[tuple[str, Integers]]:
    return ((zone, utc_offsets(instants, zone)) for zone in _COMMON_ZONES)
