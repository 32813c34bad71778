"""What the name of a column says about it."""

import re

from penumbral.tables.words import folded

_PARTS = {
    "year": "year yr yyyy yy jahr année annee año ano anno jaar",
    "quarter": "quarter qtr quartal trimestre",
    "month": "month mo mon mth mm monat mois mes mese maand",
    "week": "week wk woche kw kalenderwoche semaine semana",
    "day": "day dd dy dom mday dayofmonth dateofmonth monthday tag jour día dia giorno dag",
    "day of year": "doy yday dayofyear",
    "weekday": "weekday dow wday dayofweek wochentag",
    "hour": "hour hr hh hourofday stunde heure hora",
    "minute": "minute",
}
_PART_BY_NAME = {name: part for part, names in _PARTS.items() for name in names.split()}
_QUALIFIERS = re.compile(
    r"^(?:year|epi|iso|mmwr|cdc|calendar|fiscal) ?(?=week|quarter)|^(?:epi|iso|mmwr) ?(?=year)"
    r"|^nth |\bthe\b| ?(?:number|num|no|nr|name)$|(?<=week) ?of ?year$|(?<=month) ?of ?year$"
)
_DATES = re.compile(r"(.* )?(date|datum|fecha|datetime|timestamp)( .*)?")
_POSITIONS = ("t", "step", "index")
_OTHER_TIMES = re.compile(
    r"ds|time|zeit|(time |reference )?period(en)?|fy|(fiscal|financial|calendar|school) year"
)
_ROW_NUMBERS = re.compile(r"column 1|unnamed 0|index.*|id|n[or]?|row|x|")
_CODES = re.compile(r"(.* )?(id|code|key|flag|status)")
_REMARKS = re.compile(r"(remark|(foot)?note|comment)s?|(bemerkung|anmerkung)(en)?|kommentar")
_STATUS = re.compile(
    r"((data|obs|reading|meter|sensor|value) )?"
    r"(status|quality|qualität|(is )?valid|validity|flag|qc)( flag| code)?"
)
_VALUES = ("y", "value", "obs value", "observation value", "data value", "wert", "valeur", "valor")
_ENDS = re.compile(r"\b(end|ended|ending|w e)\b|weekend(ed|ing)")
_US_WEEKS = re.compile(r"\b(mmwr|epi|cdc)")
_PERCENT = re.compile(
    r"(?i)(?<![0-9])(?<![0-9] )%|(?<![a-z])(per ?cent(age)?|pct|prozent)(?![a-z])"
)


def part_of_time(name: str) -> str | None:
    """Return "year", "month", "day" or another part of a time, for a column so named.

    >>> part_of_time("Day of the month"), part_of_time("MMWR week"), part_of_time("day_of_week")
    ('day', 'week', 'weekday')
    """
    return _PART_BY_NAME.get(_QUALIFIERS.sub("", folded(name)).replace(" ", ""))


def part_beside(name: str, year: str) -> str | None:
    """Also take "date" for a day, and "arrival month" for a month beside "arrival year"."""
    words, prefix = folded(name), folded(year).removesuffix("year")
    return (
        "day" if words == "date" else part_of_time(words.removeprefix(prefix)) or part_of_time(name)
    )


def names_years(name: str) -> bool:
    words = folded(name)
    is_rate = re.search(r"\b(of|per|a|by|last|previous|on|base) year$", words)
    is_named = part_of_time(name) == "year" or words in ("fy", "years", "years date", "jahre")
    return is_named or (words.endswith(" year") and not is_rate)


def names_dates(name: str) -> bool:
    return _DATES.fullmatch(folded(name)) is not None


def names_positions(name: str) -> bool:
    return folded(name) in _POSITIONS


def names_times(name: str) -> bool:
    return bool(part_of_time(name) or names_dates(name) or _OTHER_TIMES.fullmatch(folded(name)))


def names_row_numbers(name: str) -> bool:
    return _ROW_NUMBERS.fullmatch(folded(name)) is not None


def names_codes(name: str) -> bool:
    return _CODES.fullmatch(folded(name)) is not None


def names_status(name: str) -> bool:
    """Whether a column says how far each row's value can be trusted."""
    return _STATUS.fullmatch(folded(name)) is not None


def names_values(name: str) -> bool:
    return folded(name) in _VALUES


def names_remarks(name: str) -> bool:
    return _REMARKS.fullmatch(folded(name)) is not None


def names_units(name: str) -> bool:
    return folded(name) in ("unit", "units", "uom", "unit of measure")


def names_ends(name: str) -> bool:
    """Whether a column dates each period by its last day, as "Week ending" does."""
    return _ENDS.search(folded(name)) is not None


def names_us_weeks(name: str) -> bool:
    return _US_WEEKS.search(folded(name)) is not None


def names_percentages(text: str) -> bool:
    """Whether a heading says "%" or "percent", unlike "95% limit"."""
    return _PERCENT.search(text) is not None
