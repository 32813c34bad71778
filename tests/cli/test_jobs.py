import json
import shlex
import shutil

import numpy as np
import polars as pl
import pytest

import penumbral as pn
from penumbral.examples import EXAMPLES, FOLDER
from penumbral.jobs import JOBS
from penumbral.render.json_text import json_text
from penumbral.render.record import repeat_command
from tests.command import run, run_json, spawn
from tests.paths import INPUTS, LAPTOPS, PAPER_SERIES

WEIGHTS = ("--weights", "0.3,0.1,0.3,0.2,0.1")
PAPER_MODEL = ("--model", "circular", "--partitions", "14", "--universe", "3920..5600")


def test_laptop_steps_show_the_papers_figures():
    shown = run("cluster", LAPTOPS, *WEIGHTS, "--method", "closure", "--steps").stdout
    for figure in ("0.7531", "0.8529", "0.6415", "0.8960", "0.9168", "0.7899"):
        assert figure in shown


def test_cluster_json_has_the_published_keys():
    found = run_json("cluster", LAPTOPS, *WEIGHTS, "--method", "closure", "--steps")
    assert {"settings", "notes", "skipped"} <= found.keys()
    assert (found["method"], found["family"]) == ("closure", "complex-picture")
    level = found["steps"]["levels"][1]
    assert (round(level["above"], 4), round(level["up_to"], 4)) == (0.8529, 0.896)
    assert sorted(level["groups"]) == [["Z1"], ["Z2", "Z3", "Z4"]]


def test_forecast_json_has_the_papers_errors_and_null_for_no_forecast():
    found = run_json("forecast", PAPER_SERIES, *PAPER_MODEL, "--order", "2", "--steps")
    steps = found["steps"][0]
    assert round(steps["in_sample"]["rmse"], 2) == 71.72
    assert steps["fitted"][:3] == [None, None, 4100.0]
    assert found["forecast"][0]["ds"] == "2002-01-01"


def test_standard_input_gives_the_files_result():
    piped = spawn("rank", "-", "--json", input=LAPTOPS.read_text())
    assert json.loads(piped.stdout)["items"] == run_json("rank", LAPTOPS)["items"]


def test_a_repeated_list_option_adds_up():
    found = run_json("cluster", FOLDER / "votes.csv", "--ignore", "party", "--ignore", "budget")
    assert found["settings"]["ignore"] == ["party", "budget"]


def test_a_compared_column_is_not_called_ignored():
    result = pn.cluster(FOLDER / "votes.csv", compare="Party", ignore=["budget"])
    assert "--compare party --ignore budget " in repeat_command(result)
    uses = {use["name"]: use["read_as"] for use in json.loads(json_text(result))["columns"]}
    assert (uses["party"], uses["budget"]) == ("compared with the groups", "ignored")


def test_negative_values_are_not_taken_for_flags():
    found = run_json(
        "forecast", INPUTS / "series_constant.csv", "--model", "chen", "--universe", "-5..20"
    )
    assert found["settings"]["universe"] == [-5, 20]


@pytest.mark.parametrize(
    ("job", "file", "options"),
    [
        ("cluster", "votes.csv", {"compare": "party"}),
        ("cluster", "survey.csv", {"ignore": ["team", "Our tools work well"], "n_clusters": 3}),
        ("cluster", "laptops.csv", {"alpha": 0.9, "as_family": "picture", "weights": "entropy"}),
        ("rank", "laptops.csv", {"cost": ["cost"], "hesitation": True, "weights": [3, 1, 3, 2, 1]}),
        ("recognise", "laptops.csv", {"patterns": FOLDER / "profiles.csv", "coefficient": "max"}),
        ("forecast", "arrivals.csv", {"holidays": "US", "above": 130, "until": "2025-05-01"}),
        ("forecast", "series.csv", {"model": "circular", "universe": (3920, 5600), "memory": 20}),
        ("backtest", "series.csv", {"model": ["chen", "auto"], "order": [1, 2], "h": 2}),
    ],
)
def test_the_repeat_command_gives_the_same_result(job, file, options):
    result = getattr(pn, job)(FOLDER / file, **options)
    assert run_json(*shlex.split(repeat_command(result))[1:]) == json.loads(json_text(result))


def test_the_demo_reproduces_both_papers():
    shown = run("demo").stdout
    for figure in ("0.7531", "0.7511", "0.7569", "0.7964", "92.55", "71.72", "47.47", "0.7399"):
        assert figure in shown


def test_examples_are_copied_but_never_over_a_users_file(tmp_path):
    run("demo", "--copy", tmp_path)
    assert {file.name for file in tmp_path.iterdir()} == set(EXAMPLES)
    shutil.copyfile(LAPTOPS, tmp_path / "votes.csv")
    with pytest.raises(pn.InputError, match="is not the example"):
        run("demo", "--copy", tmp_path)
    assert (tmp_path / "votes.csv").read_bytes() == LAPTOPS.read_bytes()


@pytest.fixture(scope="module")
def battery(tmp_path_factory):
    """A survey with many questions, and many columns that describe the respondents."""
    rng = np.random.default_rng(0)
    liking = rng.integers(2, 5, (3, 40))[rng.integers(0, 3, 400)]
    answers = {
        f"Question {at}": (column + rng.integers(-1, 2, 400)) for at, column in enumerate(liking.T)
    }
    facts = {f"Fact {at}": rng.choice(["north", "south", f"isle {at}"], 400) for at in range(60)}
    path = tmp_path_factory.mktemp("survey") / "battery.csv"
    pl.DataFrame(answers | facts).write_csv(path)
    return path


@pytest.mark.parametrize(
    "command",
    [
        "cluster {battery} --groups 6",
        "rank {battery} --method all",
        "forecast {examples}/wards.csv --id ward --total --above 30 --horizon 90",
        "forecast {examples}/arrivals.csv --horizon 90",
        "backtest {examples}/wards.csv --id ward --model chen,yu --order 1,2,3 --windows 2",
    ],
)
def test_an_answer_fits_a_screen_and_full_gives_the_rest(command, battery):
    arguments = [word.format(battery=battery, examples=FOLDER) for word in command.split()]
    short, full = run(*arguments), run(*arguments, "--full")
    assert len(short.output.splitlines()) <= 60 < len(full.output.splitlines())
    assert "--full" in short.output
    assert short.stdout.split("\n\n")[1] == full.stdout.split("\n\n")[1]


@pytest.mark.parametrize("job", JOBS)
def test_the_help_has_the_usual_options_first_and_the_researchers_apart(job):
    shown = run(job, "--help").stdout
    usual = shown[shown.index("Usual options:") : shown.index("Output:")]
    assert 1 < usual.count("\n  --") <= 7
    assert shown.index("Output:") < shown.index("For researchers:") < shown.index("--steps  ")
