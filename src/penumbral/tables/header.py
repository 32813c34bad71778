"""The header: the rows between any title and the data, and the names that they give."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from penumbral.tables.words import CURRENCY, MISSING, folded

HEAD_ROWS = 200
"""How many rows are looked at to find the header."""

_FEWEST_TO_JUDGE = 4
"""Fewer cells than this do not show that a column keeps to a few words."""

_DIGITS = r"(?:[\d.,'’]|\s(?=\d{3}))*\d\.?(?:[eE][-+]?\d+)?"
# Accountants put negative numbers in brackets, but (0.5,0.2) is a tuple.
_NUMBER = re.compile(rf"(?!\([01]?[.,])[-+−–(]?(?:{CURRENCY} ?)?-?{_DIGITS}\s?(?:%|{CURRENCY})?\)?")
_DEGREE = re.compile(r"[(⟨<\[ ]*0[.,]\d+([,;e].*| [\d.e].*)?")
_DATE = re.compile(r"(?<![\d.])(1[6-9]|20)\d\d(\d{4})?(?!\d)|\d[-/.]\d\d?[-/.]\d|^\w{3}[- ]\d\d$")
_NO_PART_OF_A_DATE = re.compile(
    r"\b(?!jan|feb|mar|apr|ju[nl]|aug|sep|oct|nov|dec|week|quarter|\w+day)[^\W\d]{4}", re.IGNORECASE
)
_ROW_LABELS = re.compile(r"row labels|zeilenbeschriftungen|(étiquettes|etiquetas) de \w+|rijlabels")
_UNITS_LABEL = re.compile(r"[(\[].*|-|units?", re.IGNORECASE)
Row = Sequence[str | None]

_KEY_NAME = re.compile(
    r".*(date|time|timestamp|period|year|quarter|month|week|day|datum|zeit|jahr|monat|fecha)"
    r"|ds|id|name|item|alternative"
)
_CODE = re.compile(r"\S*[\d_]\S*")
_SENTENCE_WORDS = 2
"""A row whose cells have more words than this, on average, holds text rather than names."""


@dataclass(frozen=True)
class ColumnHeader:
    """What stands over one column."""

    name: str | None
    cells: tuple[str, ...]
    """Its cells in the header's rows, from the top, if it has several rows."""
    label: str | None = None
    """The question's text, where the name is a code."""


@dataclass(frozen=True)
class Header:
    """The rows (from 0) where the header and the body start, and what stands over each column."""

    top: int
    body: int
    columns: Sequence[ColumnHeader] = ()

    @property
    def present(self) -> bool:
        return self.body > self.top


def looks_like_number(text: str | None) -> bool:
    return text is not None and _NUMBER.fullmatch(text) is not None


def is_value(cell: str | None) -> bool:
    """Whether a cell is a number, or starts like a tuple of degrees."""
    return looks_like_number(cell) or _DEGREE.fullmatch(cell or "") is not None


def find_header(head: Sequence[Row]) -> Header:
    """Return the header of a table, given its first rows. They are equally long, not all empty."""
    title_end = _title_end(head)
    breaks = (at for at in range(title_end + 4, len(head)) if ends_table(head, at, head[:at]))
    head = head[: next(breaks, None)]
    top = _first_wide_row(head, title_end)
    if _is_data(head[top], _Body(head[top + 1 :])):
        return Header(top, top)
    end = top + 1
    if head[top] in head[end + 1 :]:  # In joined files, the next header is no sample of data.
        head = head[: head.index(head[top], end + 1)]
    for index in range(end, len(head)):
        if _filled(head[index]):
            if not _Body(head[index + 1 :]).is_headed_by(head[index], above=head[top:index]):
                break
            end = index + 1
    while top > title_end and len(_filled(head[top - 1])) > 1:
        top -= 1
    body = _Body(head[end:])
    return Header(top, end, _column_headings(head[top:end], body.key, body.usual_columns))


def ends_table(rows: Sequence[Row], at: int, earlier: Sequence[Row]) -> bool:
    """Whether an empty row parts rows of values from the header of another table."""
    if _filled(rows[at]) or not all(any(map(is_value, row)) for row in rows[at - 3 : at]):
        return False
    header, *body = [row for row in rows[at:] if len(_filled(row)) > 1][:3] or [()]
    if not body or _filled(header) in map(_filled, earlier) or not any(map(is_value, body[-1])):
        return False
    names = _filled(header)[:1] if _numbers_columns(_filled(header)[1:]) else _filled(header)
    is_over_values = any(map(is_value, (rows[at - 1][column] for column in _known(header))))
    return is_over_values and not any(map(_is_figure, names))


def heads_a_pivot(name: str | None) -> bool:
    """Whether a spreadsheet gave this name to the first column of a pivot table."""
    return _ROW_LABELS.fullmatch(folded(name or "")) is not None


class _Body:
    """What a table's data look like, judged by the later half of the rows below some row."""

    def __init__(self, below: Sequence[Row]) -> None:
        rows = [row for row in below if len(_filled(row)) > 1] or [*filter(_filled, below)]
        self.words = Counter(cell for row in rows for cell in _filled(row))
        self.rows = rows[len(rows) // 2 :]
        self.columns = [_filled(column) for column in zip(*self.rows, strict=True)]
        self.key = next((at for at, cells in enumerate(self.columns) if cells), 0)
        """The first column that holds anything: the names or the dates of the rows."""
        self.usual_columns = [
            at for at, cells in enumerate(self.columns) if 2 * len(cells) > len(self.rows)
        ]

    def is_headed_by(self, row: Row, above: Sequence[Row]) -> bool:
        """Whether ``row``, below the header rows ``above``, is one more of them and no data.

        In doubt it is data: a bad cell gets a message, whereas a lost row might go unseen.
        """
        if not self.rows or heads_a_pivot(above[-1][self.key]):
            return False
        name, others = row[self.key], [at for at in _known(row) if at != self.key]
        if self._holds_dates(self.key) and name and not re.search(r"\d", name):
            return name.lower() not in MISSING
        unlike = [at for at in _known(row) if self._is_unlike(row[at], at)]
        figures = [at for at in others if self.holds_figures(at) and at not in unlike]
        recurring = [at for at in others if self._recurs(row[at], at)]
        lacks_names = not any(_tells_apart(upper, self.usual_columns, self.key) for upper in above)
        if figures or recurring:
            is_nameless = name is None or lacks_names
            return is_nameless and len(unlike) > 2 * (len(figures) + len(recurring))
        if name is None or _UNITS_LABEL.fullmatch(name):
            return len(self.columns[self.key]) == len(self.rows)
        if lacks_names and len(above) == 1:
            return bool(others)
        # Single words, such as "min" and "max" or a mistyped answer, are for the reader to judge.
        is_text = any(not str(row[at]).isalpha() for at in unlike)
        is_distinct = len({row[at] for at in unlike}) == len(unlike) > 1
        return is_distinct and (is_text or _names_the_key(name))

    def holds_figures(self, at: int) -> bool:
        known = [cell for cell in self.columns[at] if cell.lower() not in MISSING]
        return 2 * sum(map(_is_figure, known)) > len(known)

    def _holds_dates(self, at: int) -> bool:
        return 2 * sum(map(_is_date, self.columns[at])) > len(self.rows)

    def _is_unlike(self, cell: str | None, at: int) -> bool:
        """Whether a cell is a word above figures, or a new word above a few that recur."""
        if self.holds_figures(at):
            return not (is_value(cell) or (_is_date(cell) and self._holds_dates(at)))
        cells = self.columns[at]
        is_closed = len(cells) >= _FEWEST_TO_JUDGE and all(self.words[word] > 1 for word in cells)
        return is_closed and cell not in self.words

    def _recurs(self, cell: str | None, at: int) -> bool:
        """A column for one choice holds that choice's name as its only answer: no sign of data."""
        is_ticked = set(self.columns[at]) <= {cell} and len(self.columns[at]) < len(self.rows)
        return cell in self.words and not is_ticked and not _is_figure(cell)


def _known(row: Row) -> list[int]:
    return [at for at, cell in enumerate(row) if cell and cell.lower() not in MISSING]


def _is_date(cell: str | None) -> bool:
    return cell is not None and bool(_DATE.search(cell)) and not _NO_PART_OF_A_DATE.search(cell)


def _is_figure(cell: str | None) -> bool:
    return is_value(cell) or _is_date(cell)


def _title_end(head: Sequence[Row]) -> int:
    """Pass over comments and lines such as "Exported:, 2024-01-05", which may be table-wide."""
    end = 0
    for index, row in enumerate(head[:-2]):
        cells, below = _filled(row), head[index + 1]
        if not cells:
            starts_table = _heads_values(below, head[index + 2]) and below not in head[:index]
            end = index + 1 if starts_table else end
        elif cells[0].startswith("# ") and not any(map(is_value, below)):
            end = index + 1 if index == end else end
        elif len(cells) > 2 or cells[0][0].isdigit() or (_is_date(cells[0]) and cells[1:]):
            break
        elif cells[0].endswith(":") and not any(map(looks_like_number, below)):
            end = index + 1
    return end if any(map(_filled, head[end:])) else 0


def _heads_values(row: Row, below: Row) -> bool:
    words = _filled(row)
    return (
        len(words) > 1
        and not any(is_value(word) or word.lower() in MISSING for word in words)
        and any(map(is_value, below))
    )


def _first_wide_row(head: Sequence[Row], start: int) -> int:
    """Return the first row that fills most of the columns that the rows below it fill."""
    rows = [index for index in range(start, len(head)) if _filled(head[index])]
    counts = sorted(len(_filled(head[index])) for index in rows)
    usual = counts[len(counts) * 3 // 4]
    left = min(column for i in rows[len(rows) // 2 :] for column, c in enumerate(head[i]) if c)
    for index in rows[:-1]:
        count = len(_filled(head[index]))
        reach = head[index][max(left + usual - count, left + 1) : left + usual]
        has_blank_corner = head[index][left] is None and (
            count == usual - 1 or len(_filled(reach)) == count > 1
        )
        if 2 * count > usual or has_blank_corner:
            return index
    return rows[0]


def _is_data(row: Row, body: _Body) -> bool:
    """Whether the first wide row is plainly no header."""
    cells = _filled(row)
    if body.rows and any(body.holds_figures(at) and not _is_figure(row[at]) for at in _known(row)):
        return False
    if any(_DEGREE.fullmatch(cell) for cell in cells):
        return True
    if _numbers_columns(cells):
        return False
    has_value = any(map(looks_like_number, cells)) or re.match(r"\d+[-/.]\d+[-/.]\d", cells[0])
    has_only_figures = all(re.search(r"\d", cell) for cell in cells)
    return row[0] is not None and has_only_figures and bool(has_value)


def _numbers_columns(cells: list[str]) -> bool:
    """Whether a row counts up as headings do: from 0, from 1 or from a year."""
    if not re.fullmatch("[01]|(19|20)[0-9]{2}", cells[0]):
        return False
    counts_up = cells == [str(int(cells[0]) + step) for step in range(len(cells))]
    return counts_up and len(cells) > 2


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell is not None]


def _names_the_key(cell: str | None) -> bool:
    """Whether a cell is a usual name for the column that names or dates the rows."""
    return _KEY_NAME.fullmatch(folded(cell or "")) is not None


def _tells_apart(row: Row, columns: Sequence[int], key: int) -> bool:
    """Whether a row gives each of these columns, but for the key, a name of its own."""
    names = [row[at] for at in columns if at != key]
    return None not in names and len(set(names)) == len(names)


def _column_headings(block: Sequence[Row], key: int, usual: Sequence[int]) -> list[ColumnHeader]:
    """Name the columns by one row that tells the ``usual`` ones apart, else by several joined."""
    rows = [row for row in block if _filled(row)]
    fullest = max(len(_filled(row)) for row in rows)
    has_corner = any(row[key] for row in rows[:-1])
    whole = [
        index
        for index, row in enumerate(rows)
        if _tells_apart(row, usual, key) and (row[key] or not has_corner or not index)
        if 2 * len(_filled(row)) > fullest
    ]
    # Facts such as "Release date" come after the names, and titles before them.
    keyed = [at for at in whole if at <= whole[0] + 1 and _names_the_key(rows[at][key])]
    if whole and not _is_nested(rows, whole[0]):
        last = (keyed or whole)[0]
        rows, names = _spanned(rows, last), list(rows[last])
    else:
        last, names = _joined(rows, key, usual)
        rows = _spanned(rows, last)
    if _names_the_key(rows[-1][key]) and (len(_filled(rows[-1])) == 1 or not names[key]):
        names[key] = rows[-1][key]
    labels = _labels([*rows[last + 1 :], *block[:last]], names, key)
    return [
        ColumnHeader(name, tuple(_filled(cells)) if len(rows) > 1 else (), label)
        for name, cells, label in zip(names, zip(*rows, strict=True), labels, strict=True)
    ]


def _is_nested(rows: Sequence[Row], index: int) -> bool:
    """Whether a row repeats a name, though over columns that are seldom filled."""
    names = _filled(rows[index])
    return index > 0 and len(set(names)) < len(names)


def _spanned(rows: Sequence[Row], last: int) -> list[Row]:
    """Above row ``last``, repeat each cell over the blanks to its right that it spans."""
    spanned = [list(row) for row in rows]
    for at in range(1, len(rows[0])):
        for index in range(last if rows[last][at] else 0):
            if rows[index][at]:
                break
            spanned[index][at] = spanned[index][at - 1] if rows[last][at - 1] else None
    return [*spanned]


def _joined(rows: Sequence[Row], key: int, usual: Sequence[int]) -> tuple[int, list[str | None]]:
    """Join rows from the top, as "price" over "μ" and "ν", until the names differ."""
    for last in range(1, len(rows)):
        columns = [_filled(cells) for cells in zip(*_spanned(rows, last)[: last + 1], strict=True)]
        tops = Counter(cells[0] for cells in columns if cells)
        names = [
            " ".join(cells if cells and tops[cells[0]] > 1 else cells[:1]) or None
            for cells in columns
        ]
        if _tells_apart(names, usual, key):
            return last, names
    fullest = max(range(len(rows)), key=lambda index: len(_filled(rows[index])))
    return fullest, list(rows[fullest])


def _labels(others: Sequence[Row], names: Row, key: int) -> Row:
    """Return the row that says in words what the names say in short, if there is one."""
    named = [at for at, name in enumerate(names) if name and at != key]
    are_codes = all(_CODE.fullmatch(names[at] or "") for at in named)
    least = max(_mean_words([names[at] for at in named]), 0 if are_codes else _SENTENCE_WORDS)
    for row in others:
        texts = [row[at] for at in named if re.match(r"[^{(\[]*[^\W\d]{2}", row[at] or "")]
        if 2 * len(set(texts)) > len(named) and _mean_words(texts) > least:
            return row
    return [None] * len(names)


def _mean_words(cells: Row) -> float:
    return fmean(len(cell.split()) for cell in _filled(cells)) if cells else 0
