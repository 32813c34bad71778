"""How words in cells and headers are compared."""

import re
import unicodedata

import polars as pl

CURRENCY = "(?:[$€£¥₹]|USD|EUR|GBP|CHF)"
DASHES = ("-", "--", "---", "–", "—", "−")
MISSING = (
    *DASHES,
    *("", "?", "??", ".", "..", "...", "…"),
    *("na", "n/a", "n.a.", "n.a", "n/d", "n.d.", "k.a.", "nan", "nat", "<na>", "null", "none"),
    *("\\n", "#n/a", "#na", "#nv", "#div/0!", "#value!", "#num!", "#ref!", "#null!"),
    *("missing", "unknown", "not known", "not available", "no data", "blank", "(blank)"),
)
"""The usual ways to write "not known", in lower case. They apply to values, never to names."""


def is_missing(cells: pl.Series) -> pl.Series:
    """Mark the cells of a text column that are blank or hold a word for "not known"."""
    return cells.str.to_lowercase().is_in(MISSING).fill_null(True)


def folded(text: str) -> str:
    """Drop the differences of case, spacing and punctuation between two spellings of a name.

    >>> folded(" Non-Membership "), folded("nonMembership")
    ('non membership', 'nonmembership')
    """
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))
