from datetime import date

import numpy as np
import pytest

from penumbral.calendars.holidays import public_holidays
from penumbral.errors import InputError

JUNE = np.datetime64("2025-06-01")


def regions_by_day(place):
    found = public_holidays(place, JUNE, JUNE)
    assert len({(holiday.name, holiday.region) for holiday in found}) == len(found)
    return {day: holiday.region for holiday in found for day in holiday.days.tolist()}


def test_the_days_of_few_regions_are_candidates_for_a_country_and_certain_for_their_region():
    easter, andrew, christmas = date(2025, 4, 21), date(2025, 11, 30), date(2025, 12, 25)
    country, scotland = regions_by_day("GB"), regions_by_day("gb-sct")
    assert country[andrew] == "SCT" and easter not in scotland
    assert country[christmas] is country[easter] is scotland[andrew] is None


@pytest.mark.parametrize(("place", "day"), [("US", date(2025, 7, 4)), ("BR", date(2025, 9, 7))])
def test_countries_of_many_regions_need_none(place, day):
    assert regions_by_day(place)[day] is None


@pytest.mark.parametrize("place", ["US", "PK", "SG", "KR", "TW", "CN", "UA", "RU", "ZA"])
def test_a_reworded_name_makes_no_new_holiday(place):
    found = public_holidays(place, np.datetime64("2019-01-01"), np.datetime64("2029-01-01"))
    marks = ("observed", "estimated", "in lieu", "substitute", "Alternative holiday")
    assert not [each.name for each in found if any(mark in each.name for mark in marks)]


def test_a_day_in_lieu_belongs_to_its_holiday():
    day = np.datetime64("2026-07-04")  # A Saturday.
    found = next(
        each for each in public_holidays("US", day, day) if each.name == "Independence Day"
    )
    assert found.days[found.in_lieu].tolist()[0] == date(2026, 7, 3) and day in found.days


@pytest.mark.parametrize("place", ["Narnia", "DE-XX", "", "utils", "HolidayBase", 7])
def test_unknown_places_are_refused(place):
    with pytest.raises(InputError, match=r"not a known country|no region XX"):
        public_holidays(place, JUNE, JUNE)
