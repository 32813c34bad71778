"""A result as LaTeX tables, each with a caption and a label."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from penumbral.options.spelling import spelled
from penumbral.render.cells import numeric_columns, text_rows
from penumbral.render.document import TitledTable
from penumbral.render.latex_escapes import escaped, needs_unicode_engine
from penumbral.render.presentable import Presentable

PREAMBLE = r"\usepackage[T1]{fontenc} \usepackage{booktabs,longtable}"
"""What a document must load. T1 has the letters of Polish, Icelandic and the like."""

# In characters of \footnotesize, for the text width of the plain article class.
_LINE, _WIDEST_TEXT, _GAP = 82, 36, 2

# Tables float, as in a paper, while each fits on a page and LaTeX can keep them all waiting.
_LINES_OF_A_FLOAT, _MOST_FLOATS = 49, 30

_SMALL_AND_TIGHT = r"\footnotesize\setlength{\tabcolsep}{4pt}"

# A cell as `display.cell_text` writes it, such as (0.6∠0.2, 0.3∠0.1; 0.05), and its parts.
_TUPLE = re.compile(r"\([-\d.,;∠\[\] ]+\)")
_BETWEEN_DEGREES = re.compile(r"(?<=[,;]) (?![\d.]+\])")
_PHASE = re.compile(r"∠([\d.]+|\[.*?\])")


@dataclass(frozen=True)
class _Column:
    """One column as LaTeX, with its width in characters and each cell's height in lines."""

    alignment: str
    title: str
    cells: Sequence[str]
    width: int
    heights: Sequence[int]


@dataclass(frozen=True)
class _Part:
    """As many columns of a table as fit across the page."""

    title: str
    caption: str
    columns: Sequence[_Column]

    @property
    def lines(self) -> int:
        return sum(map(max, zip(*(column.heights for column in self.columns), strict=True)))

    @property
    def is_spaced(self) -> bool:
        """Whether rows take so many lines that they need space between them."""
        return self.lines > 1.5 * len(self.columns[0].cells)

    @property
    def height(self) -> float:
        """Its lines, and half a line for any space between its rows."""
        return self.lines + self.is_spaced * len(self.columns[0].cells) / 2

    @property
    def alignments(self) -> str:
        return "".join(column.alignment for column in self.columns)

    def head_and_body(self) -> tuple[list[str], list[str]]:
        cells = ([column.title, *column.cells] for column in self.columns)
        head, *body = (" & ".join(row) + r" \\" for row in zip(*cells, strict=True))
        if self.is_spaced:
            body[:-1] = [rf"{row} \addlinespace" for row in body[:-1]]
        return [r"\toprule", head, r"\midrule"], [*body, r"\bottomrule"]


def latex_text(result: Presentable) -> str:
    """Return every table of the result, and of its steps, whole."""
    parts = [part for table in result.printed_tables() for part in _parts(table)]
    floats = len(parts) <= _MOST_FLOATS and all(part.height <= _LINES_OF_A_FLOAT for part in parts)
    laid_out = _floating if floats else _long
    tables = "\n\n".join(
        "\n".join(laid_out(part, rf"\caption{{{escaped(part.caption)}}}\label{{{label}}}"))
        for part, label in zip(parts, _labels(result.job.name, parts), strict=True)
    )
    needs = [f"% Needs {PREAMBLE}"]
    if needs_unicode_engine(tables):
        needs.append(
            "% Some names need LuaLaTeX or XeLaTeX, and in place of fontenc a font that has their "
            "letters."
        )
    return "\n".join([*needs, tables, ""])


def _labels(job: str, parts: Sequence[_Part]) -> Iterator[str]:
    """Yield labels such as tab:rank-weights; one that would repeat ends in -2, -3 and so on."""
    seen: Counter[str] = Counter()
    for part in parts:
        label = "-".join([f"tab:{job}", *re.findall("[a-z0-9]+", part.title.lower())])
        seen[label] += 1
        while seen[label] > 1:
            label = f"{label}-{seen[label]}"
            seen[label] += 1
        yield label


def _parts(table: TitledTable) -> Iterator[_Part]:
    """Yield the table in parts that fit the page. Each repeats the columns that name a row."""
    columns = _columns(table, stacked=False)
    if _width(columns) > _LINE:
        columns = _columns(table, stacked=True)
    naming = len(columns) > 1 and not any(dtype.is_numeric() for dtype in table.frame.dtypes[:2])
    two_keys = naming and columns[1].alignment != "c" and _width(columns[:2]) < _LINE / 2
    keys = columns[: max(table.pinned, 1 + two_keys)]
    parts = [list(keys)]
    for column in columns[len(keys) :]:
        if _width([*parts[-1], column]) > _LINE and len(parts[-1]) > len(keys):
            parts.append(list(keys))
        parts[-1].append(column)
    yield _Part(
        table.title, ". ".join(filter(None, [table.title, spelled(table.caption)])), parts[0]
    )
    for part in parts[1:]:
        yield _Part(table.title, f"{table.title}, continued", part)


def _columns(table: TitledTable, stacked: bool) -> list[_Column]:
    """With ``stacked``, each degree of a tuple has a line of its own."""
    rows, columns = text_rows(table), []
    for at, (title, numeric) in enumerate(zip(table.titles, numeric_columns(table), strict=True)):
        cells = [row[at] for row in rows]
        if at and any(cells) and all(map(_TUPLE.fullmatch, filter(None, cells))):
            columns.append(_tuples(title, cells, stacked))
        else:
            columns.append(_numbers(title, cells) if numeric else _texts(title, cells))
    return columns


def _numbers(title: str, cells: Sequence[str]) -> _Column:
    body = [re.sub("^-", "$-$", cell).replace("%", r"\%") for cell in cells]
    return _headed("r", title, body, _longest(title, cells), [1] * len(cells))


def _texts(title: str, cells: Sequence[str]) -> _Column:
    width = min(_longest(title, cells), _WIDEST_TEXT)
    box = rf"\parbox[t]{{{width / 2}em}}"
    body = [
        escaped(cell) if _room(cell) <= width else rf"{box}{{\raggedright {escaped(cell)}\strut}}"
        for cell in cells
    ]
    heights = [1 if _room(cell) <= width else 2 + _room(cell) // width for cell in cells]
    return _headed("l", title, body, width, heights)


def _tuples(title: str, cells: Sequence[str], stacked: bool) -> _Column:
    """Set cells as mathematics, with a phase as the power of e that it stands for."""
    split = [_BETWEEN_DEGREES.split(cell) if stacked else [cell] for cell in cells]
    body = []
    for lines in split:
        maths = [f"${_PHASE.sub(_as_power, line)}$" if line else "" for line in lines]
        stack = r"\\".join(maths)
        body.append(
            rf"\begin{{tabular}}{{@{{}}c@{{}}}}{stack}\end{{tabular}}" if maths[1:] else stack
        )
    printed = [line.replace("∠", "e2πi") for lines in split for line in lines]
    return _headed("c", title, body, _longest(title, printed), list(map(len, split)))


def _as_power(phase: re.Match[str]) -> str:
    return rf"e^{{2\pi i({phase[1]})}}"


def _longest(title: str, cells: Sequence[str]) -> int:
    return max(map(_room, {*cells, *title.split(), " "}))


def _room(text: str) -> int:
    """Return the width in characters, of which a capital or a sign between names takes more."""
    return len(text) + (sum(map(str.isupper, text)) + 2 * text.count("≻")) // 2


def _headed(
    alignment: str, title: str, body: Sequence[str], width: int, heights: Sequence[int]
) -> _Column:
    """Put the title above the cells, on several lines if it is wider than they are."""
    lines = textwrap.wrap(title, max(width, len(title) // 4), break_on_hyphens=False)
    stack = r"\\".join(rf"\strut {escaped(line)}" for line in lines)
    head = rf"\shortstack[{alignment}]{{{stack}}}" if len(lines) > 1 else escaped(title)
    return _Column(alignment, head, body, max([width, *map(_room, lines)]) + _GAP, heights)


def _width(columns: Sequence[_Column]) -> int:
    return sum(column.width for column in columns)


def _floating(part: _Part, caption: str) -> list[str]:
    """A wide table spans both columns of a two-column paper."""
    kind = "table*" if _width(part.columns) > _LINE / 2 else "table"
    head, body = part.head_and_body()
    return [
        rf"\begin{{{kind}}}[!htbp]",
        rf"\centering{_SMALL_AND_TIGHT}",
        caption + r"\smallskip",
        rf"\begin{{tabular}}{{{part.alignments}}}",
        *head,
        *body,
        r"\end{tabular}",
        rf"\end{{{kind}}}",
    ]


def _long(part: _Part, caption: str) -> list[str]:
    head, body = part.head_and_body()
    return [
        rf"\begingroup{_SMALL_AND_TIGHT}",
        rf"\begin{{longtable}}{{{part.alignments}}}",
        rf"{caption} \\",
        *head,
        r"\endfirsthead",
        *head,
        r"\endhead",
        *body,
        r"\end{longtable}",
        r"\endgroup",
    ]
