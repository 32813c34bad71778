"""Users' text, and the signs of the formulas, as LaTeX prints them."""

import re
import unicodedata

_BEYOND_T1 = re.compile("[^\x00-\u017fȘșȚț–—…‘’‚“”„‹›•‰€™№]|[ĦħĸĿŀŉŦŧſ]")
"""The letters and signs that pdfLaTeX lacks, even with the T1 encoding."""


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower()
    name = {"lamda": "lambda", "epsilon": "varepsilon"}.get(name, name)
    return "\\" + (name.title() if letter.isupper() else name)


_MATHS = {
    "→": r"\rightarrow",
    "≤": r"\leq",
    "≥": r"\geq",
    "≠": r"\neq",
    "⊆": r"\subseteq",
    "⊄": r"\not\subseteq",
    "∘": r"\circ",
    "−": "-",
    "√": r"\surd",
    "⟨": r"\langle",
    "⟩": r"\rangle",
    "℘": r"\wp",
    "≻": r"\succ",
    "∠": r"\angle",
    "∞": r"\infty",
    "≈": r"\approx",
    "′": "'",
    "⁺": "^+",
    "⁻": "^-",
}
_MATHS |= {raised: f"^{digit}" for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
_MATHS |= {lowered: f"_{digit}" for digit, lowered in enumerate("₀₁₂₃₄₅₆₇₈₉")}
_MATHS |= {lowered: f"_{letter}" for lowered, letter in zip("ᵢⱼₖₗ", "ijkl", strict=True)}
_MATHS |= {letter: _greek(letter) for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"}

_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    # After a row's closing \\, a bare [ or * would be read as part of that command.
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
    | {sign: f"${command}$" for sign, command in _MATHS.items()}
    | dict.fromkeys(map(chr, range(32)), " ")
    | dict.fromkeys("\x7f\u2009\u202f", " ")
)


def escaped(text: str) -> str:
    r"""Return LaTeX that prints ``text`` as it is.

    >>> print(escaped("[red]50%_off"))
    {[}red{]}50\%\_off
    """
    # Doubled, these signs would join into a dash or a quotation mark.
    return re.sub(r"([-',])(?=\1)", r"\1{}", unicodedata.normalize("NFC", text).translate(_ESCAPES))


def needs_unicode_engine(latex: str) -> bool:
    """Say whether the text has a letter that only LuaLaTeX or XeLaTeX can print."""
    return bool(_BEYOND_T1.search(latex))
