"""The README and the manual: their examples run, their links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

import penumbral as pn
from docs import generate
from penumbral.examples import FOLDER
from tests.command import run
from tests.paths import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(python|console)\n(.*?)^```", re.M | re.S)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.M)


def text(page):
    return page.read_text("utf-8")


def words(shown):
    return " ".join(shown.split())


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(text(page))], ids=lambda page: page.name
)
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in BLOCK.findall(text(page)):
        if language == "python":
            exec(code, names)
            continue
        for command, shown in COMMAND.findall(code.replace("\\\n", "")):
            program, *arguments = shlex.split(command, comments=True)
            assert program == "penumbral"
            printed = words(run(*arguments).output)
            for passage in shown.split("..."):
                assert words(passage) in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)#?([\w-]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    assert not [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text(PAGES[0])]


@pytest.mark.parametrize("name", generate.PAGES)
def test_the_generated_pages_are_up_to_date(name):
    assert text(ROOT / "docs" / name) == generate.page_text(name), "Run make docs."


def test_the_library_page_has_every_name():
    assert not [name for name in pn.__all__ if f"`{name}" not in text(ROOT / "docs/library.md")]


def test_the_site_builds_with_search_and_fails_on_a_broken_link(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    shutil.copy(ROOT / "mkdocs.yml", tmp_path)

    def build():
        command = [sys.executable, "-m", "mkdocs", "build"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert (built := build()).returncode == 0, built.stderr
    assert "minimum trace" in text(tmp_path / "site/search/search_index.json")
    (tmp_path / "docs/index.md").write_text("[Lost](command.md#no-such-heading)")
    assert build().returncode != 0
