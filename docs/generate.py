"""Write the manual's pages of options and of signatures from the source: ``make docs``."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import penumbral as pn
from penumbral.jobs import JOBS
from penumbral.options.option import Heading, Option, flag

_MADE = "<!-- Made by docs/generate.py from the source. Change the source, then run make docs. -->"
_SECTION = re.compile(r"^(\w[\w ]*)\n-{4,}\n", re.M)
_ENTRY = re.compile(r"^(\S.*)\n((?: {4}.*\n?)+)", re.M)


def options_page() -> Iterator[str]:
    yield f"# Options\n\n{_MADE}\n"
    yield (
        "Each works in [the command](command.md), on [the page](page.md) and in "
        "[the library](library.md). Its keyword has `_` for `-`, unless another is shown.\n"
    )
    subjects = {
        "cluster, recognise and rank": list(JOBS)[:3],
        "forecast and backtest": list(JOBS)[3:],
    }
    for subject, names in subjects.items():
        yield f"## {subject}\n"
        takers: dict[tuple[Heading, str], list[str]] = {}
        for name in names:
            for entry in JOBS[name].options:
                takers.setdefault((entry.heading, _option_row(entry)), []).append(name)
        rows = sorted(takers, key=lambda row: list(Heading).index(row[0]))
        for heading, own in groupby(rows, lambda row: row[0]):
            yield f"| {heading} | Effect | Only in |\n| --- | --- | --- |"
            for key in own:
                yield f"{key[1]} {'' if takers[key] == names else ', '.join(takers[key])} |"
            yield ""


def _option_row(entry: Option) -> str:
    typed = f"`{' '.join(filter(None, (flag(entry.name), entry.metavar)))}`"
    if flag(entry.name) != "--" + entry.name.replace("_", "-"):
        typed += f" (`{entry.name}={'' if entry.switched else False}`)"
    choices = f" {', '.join(f'`{choice}`' for choice in entry.choices)}." * bool(entry.choices)
    return f"| {typed} | {entry.help}{choices} |"


def reference_page() -> Iterator[str]:
    yield f"# Reference\n\n{_MADE}\n"
    yield "Keywords that are not described here are [options](options.md).\n"
    plain = {entry.name for job in JOBS.values() for entry in job.options if not entry.library}
    for name in pn.__all__:
        public = getattr(pn, name)
        takes_options = hasattr(public, "__signature__")
        yield f"## {name}\n\n```text\n{_signature(name, public)}\n```\n"
        yield from _described(public, plain if takes_options else set())
        for member, value in vars(public).items() if inspect.isclass(public) else ():
            value = getattr(public, member, value)
            if not member.startswith("_") and _is_documented_member(value):
                shown = _signature(member, value) if callable(value) else member
                yield f"- `{' '.join(shown.split())}`: {_markdown(value.__doc__.splitlines()[0])}"
        yield ""


def _is_documented_member(value: object) -> bool:
    return (inspect.isroutine(value) or isinstance(value, property)) and bool(value.__doc__)


def _signature(name: str, function: object) -> str:
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    text = name + str(signature.replace(parameters=bare, return_annotation=signature.empty))
    text = re.sub(r"<function (\w+) at \w+>", r"\1", text)
    return textwrap.fill(text, 96, subsequent_indent="    ", break_on_hyphens=False)


def _described(public: object, known: set[str]) -> Iterator[str]:
    opening, *sections = _SECTION.split(inspect.getdoc(public) + "\n")
    yield _markdown(opening.partition(">>>")[0]).strip() + "\n"
    for title, body in zip(sections[::2], sections[1::2], strict=True):
        if title in ("Parameters", "Attributes", "Returns"):
            for name, text in _ENTRY.findall(body):
                if name not in known:
                    text = _markdown(" ".join(text.split()))
                    yield f"- {'Returns ' * (title == 'Returns')}`{name}`: {text}"


def _markdown(text: str) -> str:
    text = re.sub(r"^\.\. math:: (.*)", r"`\1`", text, flags=re.M)
    return text.replace(":math:", "").replace("``", "`")


PAGES = {"options.md": options_page, "reference.md": reference_page}


def page_text(name: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", "\n".join(PAGES[name]())).rstrip() + "\n"


if __name__ == "__main__":
    for page in PAGES:
        Path(__file__).with_name(page).write_text(page_text(page), "utf-8")
