import csv
import datetime
import json
import shutil

import openpyxl
import polars as pl
import pytest

import penumbral as pn
from penumbral.examples import FOLDER
from penumbral.render import workbook
from penumbral.render.cells import text_rows
from penumbral.render.document import TitledTable
from penumbral.render.terminal import remarks, result_text, table_text
from tests.command import run, spawn
from tests.paths import INPUTS, LAPTOP_WEIGHTS, LAPTOPS, PAPER_SERIES

AWKWARD = INPUTS / "sets_awkward_names.csv"
NAMES = ["=1+1", "<b>R&D</b>", "007", "NA", "[red]50%_off"]


@pytest.fixture(params=["cluster", "rank", "recognise"])
def awkward(request):
    patterns = [AWKWARD] if request.param == "recognise" else []
    return getattr(pn, request.param)(AWKWARD, *patterns, steps=True)


def saved(result, path):
    result.save(path)
    return path


def test_names_come_back_as_typed_in_the_terminal_and_json(awkward, tmp_path):
    assert all(name in result_text(awkward) for name in NAMES)
    items = json.loads(saved(awkward, tmp_path / "r.json").read_text())["items"]
    assert {entry["item"] for entry in items} == set(NAMES)


def test_a_workbook_holds_names_as_text_and_no_formula(awkward, tmp_path):
    book = openpyxl.load_workbook(saved(awkward, tmp_path / "r.xlsx"))
    assert {cell.value for cell in book["Result"]["A"][1:]} == set(NAMES)
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


def test_csv_disarms_a_formula_and_changes_no_other_name(awkward, tmp_path):
    rows = list(csv.reader(saved(awkward, tmp_path / "r.csv").read_text().splitlines()))
    assert {row[0] for row in rows[1:]} == {"'=1+1", *NAMES[1:]}
    assert not [cell for row in rows for cell in row if cell.startswith("=")]


def test_csv_disarms_a_header_and_keeps_signed_numbers(tmp_path):
    table = pl.DataFrame(
        {"item": ["@a", "-5", "é"], "=b": ["+x", "y", "z"], "q": ["yes", "no", "yes"]}
    )
    written = saved(pn.cluster(table, compare="=b"), tmp_path / "r.csv").read_text("utf-8")
    assert written.startswith("\ufeff")
    rows = list(csv.reader(written.splitlines()))
    assert [row[0] for row in rows[1:]] == ["'@a", "-5", "é"]
    assert [row[-1] for row in rows] == ["'=b", "'+x", "y", "z"]


def test_a_terminal_gets_no_control_character_from_a_name():
    table = pl.DataFrame({"item": ["\x1b[2Ja", "b\u202e"], "q\x1b[0m": ["yes", "no"]})
    result = pn.cluster(table, steps=True)
    shown = "\n".join([result_text(result), *remarks(result)])
    assert r"\x1b[2Ja" in shown
    assert not {"\x1b", "\u202e"} & set(shown)


def test_a_workbook_has_the_result_the_settings_and_a_sheet_a_step(tmp_path):
    result = pn.cluster(LAPTOPS, method="closure", weights=LAPTOP_WEIGHTS, steps=True)
    book = openpyxl.load_workbook(saved(result, tmp_path / "r.xlsx"))
    assert book.sheetnames[0] == "Result"
    assert ("--method", "closure") in book["Settings"].values
    assert book["Coefficient matrix M"]["C2"].value == pytest.approx(0.7531, abs=5e-5)


@pytest.mark.parametrize(
    "make",
    [
        lambda: pn.forecast(PAPER_SERIES, model="naive", level=[80], above=5600),
        lambda: pn.backtest(PAPER_SERIES, model="chen", h=2),
        lambda: pn.recognise(LAPTOPS, FOLDER / "profiles.csv"),
    ],
)
def test_a_workbook_holds_the_result_once(make, tmp_path):
    book = openpyxl.load_workbook(saved(make(), tmp_path / "r.xlsx"))
    assert book.sheetnames == ["Result", "Settings", "How the file was read"]


def test_a_workbook_does_not_show_a_tiny_value_as_zero(tmp_path):
    result = pn.forecast(pl.DataFrame({"y": [5e-7, 6e-7, 4e-7, 5e-7]}), model="naive")
    cell = openpyxl.load_workbook(saved(result, tmp_path / "r.xlsx"))["Result"]["C2"]
    assert (cell.value, cell.number_format) == (5e-7, "General")


def test_amounts_of_unlike_sizes_all_keep_their_digits():
    frame = pl.DataFrame({"total": [1234.56, 0.0000533], "chance": [50.0, 0.0000533]})
    rows = text_rows(TitledTable("Totals", frame, 1, amounts=["total"]))
    assert rows == [["1234.6", "50.0"], ["5.33e-05", "0.0"]]


def test_one_long_name_does_not_stretch_every_row():
    lines = table_text(
        TitledTable("Ranks", pl.DataFrame({"item": ["a", "b" * 200], "rank": [1, 2]}))
    )
    assert [len(line) <= 80 for line in lines.splitlines()] == [True, True, True, True, False]


def test_a_workbook_holds_dates_as_dates(tmp_path):
    result = pn.forecast(PAPER_SERIES, model="naive")
    sheet = openpyxl.load_workbook(saved(result, tmp_path / "r.xlsx"))["Result"]
    assert sheet["B2"].value == datetime.datetime(2002, 1, 1)
    assert sheet["C2"].value == 5551.24


def test_rows_past_a_sheets_end_are_refused_not_dropped(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "_EXCEL_ROWS", 4)
    with pytest.raises(pn.InputError, match="does not fit a sheet"):
        pn.rank(LAPTOPS).save(tmp_path / "r.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_long_table_is_cut_in_the_terminal_and_whole_in_an_export(tmp_path):
    shown = run("rank", FOLDER / "survey.csv", "--ignore", "team", "--out", tmp_path / "r.csv")
    assert len(shown.stdout.splitlines()) < 80
    assert pl.read_csv(tmp_path / "r.csv").height == 120


def test_no_input_is_written_over(tmp_path):
    data, weights, link = (tmp_path / name for name in ("data.csv", "weights.csv", "link.csv"))
    shutil.copyfile(AWKWARD, data)
    weights.write_text("criterion,weight\nprice,2\nrange,1\n")
    link.symlink_to(data)
    result = pn.rank(data, weights=weights)
    for target in (data, weights, link):
        with pytest.raises(pn.InputError, match="is an input"):
            result.save(target)
    with data.open() as redirected:
        assert spawn("rank", "-", "--out", data, stdin=redirected).returncode == 2
    assert data.read_bytes() == AWKWARD.read_bytes()


def test_an_input_is_still_known_after_a_change_of_folder(tmp_path, monkeypatch):
    shutil.copyfile(AWKWARD, tmp_path / "data.csv")
    monkeypatch.chdir(tmp_path)
    result = pn.rank("data.csv")
    monkeypatch.chdir(tmp_path.parent)
    with pytest.raises(pn.InputError, match="is an input"):
        result.save(tmp_path / "data.csv")


def test_saving_again_keeps_a_private_file_private(tmp_path):
    target = tmp_path / "r.csv"
    target.touch(0o600)
    assert saved(pn.rank(LAPTOPS), target).stat().st_mode & 0o777 == 0o600
