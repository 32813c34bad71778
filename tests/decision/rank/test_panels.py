"""A panel's decision: plain scores, judges, weights as panels give them, and requirements."""

import io
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from numpy.testing import assert_allclose
from scipy.optimize import linprog
from scipy.stats import friedmanchisquare

from penumbral import InputError, cluster, rank, read_sets
from tests.command import run, run_json
from tests.paths import INPUTS

PANELS = INPUTS / "panels"
INTERVIEWS = PANELS / "interviews.csv"
CRITERIA = ["technical", "communication", "leadership"]


def frame(text):
    return pl.read_csv(io.StringIO(text), infer_schema=False)


def scores(result):
    return dict(zip(result.items, result.scores.round(9).tolist(), strict=True))


def said(result):
    return " ".join(result.document().summary)


def random_panel(seed, items=7, judges=4):
    rng = np.random.default_rng(seed)
    rows = [(f"item {i}", f"J{j}") for i in range(items) for j in range(judges)]
    table = pd.DataFrame(rows, columns=["candidate", "judge"])
    return table.assign(**{name: rng.integers(1, 6, len(rows)) for name in CRITERIA})


@pytest.mark.parametrize("name", ["interviews.csv", "sheet_per_judge.xlsx"])
def test_ratings_give_the_spreadsheets_weighted_average(name, tmp_path):
    result = rank(PANELS / name, weights=[50, 30, 20], steps=True)
    assert scores(result) == {"Ann": 4.2, "Bob": 4.08, "Cy": 3.32}
    assert scores(rank(read_sets(PANELS / name), weights=[50, 30, 20])) == scores(result)
    printed = run("rank", PANELS / name, "--weights", "50,30,20").stdout
    assert "weighted average of 4.20 of 5, ahead of Bob with 4.08" in printed
    assert "intuitionistic" not in printed
    assert "TOPSIS" not in printed
    assert sum("methods" in sentence for sentence in result.document().summary) == 1
    assert said(pickle.loads(pickle.dumps(result))) == said(result)
    for suffix in ("tex", "xlsx", "json"):
        result.save(tmp_path / f"result.{suffix}")


def test_topsis_and_an_operator_remain_by_name():
    assert rank(INTERVIEWS, method="topsis").scores.max() < 1
    fuzzy = rank(INTERVIEWS, weights=[50, 30, 20], operator="algebraic")
    assert (fuzzy.winners, fuzzy.scale) == (("Bob",), None)
    compared = rank(INTERVIEWS, method="all")
    assert compared.method == "weighted-average"
    assert rank(INTERVIEWS, **compared.settings).table().equals(compared.table())


def test_a_cost_is_mirrored_on_its_scale():
    table = frame("item,quality,risk\na,5,4\nb,4,1\nc,2,2")
    assert scores(rank(table, cost="risk")) == {"a": 3.5, "b": 4.5, "c": 3}


@pytest.mark.parametrize(
    ("text", "expected", "top"),
    [
        ("item,x,y\na,4.5,3\nb,3.5,5\nc,2,1", {"a": 3.75, "b": 4.25, "c": 1.5}, 5),
        ("item,judge,x,y\na,P,81,60\na,Q,75,64\nb,P,55,90\nb,Q,61,92", {"a": 70, "b": 74.5}, 100),
    ],
)
def test_half_points_and_judges_marks_are_scores(text, expected, top):
    result = rank(frame(text))
    assert (scores(result), result.scale[1]) == (expected, top)


def test_measurements_are_no_scores_and_have_a_plain_average_by_name():
    table = frame("item,range,seats\na,400,12\nb,300,24")
    assert rank(table).method == "topsis"
    assert scores(rank(table, method="weighted-average")) == {"a": 0.75, "b": 0.875}


@pytest.mark.parametrize(
    "text",
    [
        (PANELS / "judges_in_header.csv").read_text(),
        "candidate,criterion,Pat,Quinn\nAnn,technical,4,5\nAnn,communication,5,4\nBob,technical,5,5\n"
        "Bob,communication,2,3\nCy,technical,3,3\nCy,communication,4,4",
        "judge,Pat,,Quinn,\ncandidate,technical,communication,technical,communication\n"
        "Ann,4,5,5,4\nBob,5,2,5,3\nCy,3,4,3,4",
        ",technical,,,communication,,\ncandidate,Pat,Quinn,Mean,Quinn,Pat,Mean\n"
        "Ann,4,5,4.5,4,5,4.5\nBob,5,5,5,3,2,2.5\nCy,3,3,3,4,4,4",
    ],
)
def test_judges_named_in_the_header(text, tmp_path):
    (path := tmp_path / "panel.csv").write_text(text)
    assert read_sets(path).criteria == ("technical", "communication")
    result = rank(path)
    assert scores(result) == {"Ann": 4.5, "Bob": 3.75, "Cy": 3.5}
    assert [judge.name for judge in result.judges.each] == ["Pat", "Quinn"]


def workbook(path, sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    return path


PAT = [["Name", "Skill", "Drive"], ["Ann", 5, 4], ["Bob", 2, 3]]
QUINN = [["name", "drive", "skill"], ["bob", 5, 4], ["Ann", 2, 3]]


def test_only_the_judges_sheets_are_stacked_whatever_their_order(tmp_path):
    weights = [["criterion", "weight"], ["Skill", 2], ["Drive", 1]]
    sheets = {"Weights": weights, "Pat": PAT, "Max": QUINN, "Average": PAT}
    result = rank(workbook(tmp_path / "panel.xlsx", sheets), weights=[3, 1])
    assert scores(result) == {"Ann": 3.75, "Bob": 3.25}
    assert scores(rank(tmp_path / "panel.xlsx", sheet="Pat")) == {"Ann": 4.5, "Bob": 2.5}
    years = rank(workbook(tmp_path / "years.xlsx", {"2025": PAT, "2024": QUINN}))
    assert scores(years) == {"Ann": 4.5, "Bob": 2.5}


def test_a_candidate_gains_nothing_by_missing_the_harsh_judge():
    result = rank(PANELS / "recused.csv")
    assert scores(result) == {"Ann": 4, "Bob": 3.375, "Cy": 2.75}
    assert "ahead of Bob with 3.375" in said(result)
    assert "evened out" in said(result)
    assert "evened out" not in said(rank(INTERVIEWS))


@pytest.mark.parametrize("seed", range(4))
def test_evened_scores_are_those_of_least_squares(seed):
    table = random_panel(seed).drop(index=[1, 6, 11, 12, 21]).sample(frac=1, random_state=seed)
    shares = pd.Series({"J0": 0.4, "J1": 0.3, "J2": 0.2, "J3": 0.1})
    design = pd.get_dummies(table[["candidate", "judge"]], prefix="", prefix_sep="", dtype=float)
    roots = np.sqrt(shares[table["judge"]].to_numpy())[:, None]
    fit = np.linalg.lstsq(design * roots, table[CRITERIA] * roots, rcond=None)[0]
    effects = pd.DataFrame(fit, design.columns)
    result = rank(table, expert_weights=shares.to_dict())
    expected = (effects.loc[list(result.items)] + shares @ effects.loc[shares.index]).clip(1, 5)
    assert_allclose(result.scores, expected.mean(axis=1))


@pytest.mark.parametrize(
    ("terms", "options"),
    [
        ({"P": (0.1, 0.8), "F": (0.5, 0.4), "G": (0.7, 0.2), "E": (0.9, 0.05)}, {}),
        (
            {"P": (0.1, 0.8), "F": (0.5, 0.4), "G": (0.7, 0.2), "E": (0.9, 0.05)},
            {"operator": "einstein"},
        ),
        (
            {"P": (0.1, 0.8), "F": (0.5, 0.4), "G": (0.7, 0.2), "E": (0.9, 0.05)},
            {"family": "circular-intuitionistic"},
        ),
        (
            {"P": (0, 1, 3), "F": (3, 5, 7), "G": (5, 7, 9), "E": (9, 10, 10)},
            {"family": "triangular"},
        ),
    ],
)
def test_judges_who_answer_in_words_are_evened_out_too(terms, options):
    table = frame("item,judge,x\nAnn,Kind,E\nAnn,Harsh,P\nBob,Kind,G\nCy,Kind,F\nCy,Harsh,P")
    result = rank(table, terms=terms, **options)
    assert result.winners == ("Ann",)
    assert list(result.judges.each[0].ranks) == ["Ann", "Bob", "Cy"]


def test_judges_without_a_common_item_are_not_claimed_to_be_evened_out():
    result = rank(frame("item,judge,x,y\na,P,5,4\nb,P,4,4\nc,Q,2,3\nd,Q,1,2"))
    assert scores(result) == {"a": 4.5, "b": 4, "c": 2.5, "d": 1.5}
    assert "could not be evened out" in said(result)
    assert "were evened out" not in said(result)


@pytest.mark.parametrize("seed", range(6))
def test_each_judges_order_their_agreement_and_the_winner_without_each(seed):
    table = random_panel(seed)
    table["total"] = table[CRITERIA] @ np.array([2, 1, 1])
    totals = table.pivot_table("total", "candidate", "judge")
    result = rank(table.drop(columns="total"), weights=[2, 1, 1])
    for judge in result.judges.each:
        assert judge.ranks == totals[judge.name].rank(method="min", ascending=False).to_dict()
        others = totals.drop(columns=judge.name).sum(axis=1)
        assert judge.winners_without == tuple(others.index[others == others.max()])
    friedman = friedmanchisquare(*totals.to_numpy()).statistic
    assert_allclose(result.judges.kendall_w, friedman / (4 * (7 - 1)))
    depends = any(judge.winners_without != result.winners for judge in result.judges.each)
    assert ("depends on a single judge" in said(result)) == depends


@pytest.mark.parametrize(
    ("name", "weights"),
    [
        ("weights_as_ranks.csv", [11 / 18, 5 / 18, 2 / 18]),
        ("pairwise.csv", [0.637, 0.258, 0.105]),
        ("best_worst.csv", [0.590, 0.339, 0.071]),
    ],
)
def test_weights_as_panels_give_them(name, weights):
    assert_allclose(rank(INTERVIEWS, weights=PANELS / name).weights, weights, atol=5e-4)
    grouped = cluster(INTERVIEWS, weights=PANELS / name, n_clusters=2)
    assert any(note.startswith("The weights come from") for note in grouped.notes)


HEADER = "criterion,technical,communication,leadership\n"


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        (HEADER + "technical,,3,5\ncommunication,,,3\nleadership,,,", [0.637, 0.258, 0.105]),
        (
            HEADER + "Leadership,0.2,0.33,1\ntechnical,1,3,5\ncommunication,0.33,1,3",
            [0.637, 0.258, 0.105],
        ),
        (
            f"judge,{HEADER}P,technical,1,1,8\nP,communication,,1,2\nP,leadership,,,1\n"
            "Q,technical,1,4,2\nQ,communication,,1,2\nQ,leadership,,,1",
            [4 / 7, 2 / 7, 1 / 7],
        ),
        (
            "criterion,Priority\nleadership,3\ntechnical,1\ncommunication,2",
            [11 / 18, 5 / 18, 2 / 18],
        ),
        (
            "criterion,rank\ntechnical,1st\ncommunication,1st\nleadership,3rd",
            [8 / 18, 8 / 18, 2 / 18],
        ),
        (
            "leadership,criterion,notes,communication,technical\n5,technical,,3,\n3,communication,,,\n"
            ",leadership,,,",
            [0.637, 0.258, 0.105],
        ),
        (HEADER + "rank,3,2,1", [2 / 18, 5 / 18, 11 / 18]),
        (
            "criterion,rank,weight\ntechnical,1,6\ncommunication,2,3\nleadership,3,1",
            [0.6, 0.3, 0.1],
        ),
    ],
)
def test_other_ways_to_write_them(text, weights):
    assert_allclose(rank(INTERVIEWS, weights=frame(text)).weights, weights, atol=5e-4)


def test_the_consistency_ratio_and_the_pair_that_spoils_it():
    found = run_json("rank", INTERVIEWS, "--weights", PANELS / "pairwise.csv")["weighting"]
    assert 0.03 <= found["consistency_ratio"] <= 0.04
    # Weights of 8, 4, 2 and 1, but for b against d, which is turned round.
    pairs = frame("criterion,a,b,c,d\na,1,2,4,8\nb,,1,2,1/4\nc,,,1,2\nd,,,,1")
    result = rank(frame("item,a,b,c,d\nx,1,2,3,4\ny,5,3,2,1"), weights=pairs)
    assert "above the usual 0.1: revise them. The most inconsistent pair is d against b" in said(
        result
    )


@pytest.mark.parametrize("seed", range(3))
def test_best_and_worst_beyond_three_criteria_match_linear_programs(seed):
    rng, names = np.random.default_rng(seed), list("vwxyz")
    a, b = [1, *rng.integers(2, 8, 3), 9], [9, *rng.integers(2, 8, 3), 1]

    def solved(slack, aim):
        unit, rows = np.eye(5), []
        for top, bottom, given in [
            *((0, j, a[j]) for j in range(5)),
            *((j, 4, b[j]) for j in range(5)),
        ]:
            rows += [
                unit[top] - (given + slack) * unit[bottom],
                (given - slack) * unit[bottom] - unit[top],
            ]
        return linprog(aim, rows, np.zeros(len(rows)), [np.ones(5)], [1])

    low, high = 0, 9
    for _ in range(22):
        middle = (low + high) / 2
        low, high = (low, middle) if solved(middle, np.zeros(5)).success else (middle, high)
    high += 1e-6
    middles = np.array([solved(high, aim).fun - solved(high, -aim).fun for aim in np.eye(5)])
    weights = pl.DataFrame({"criterion": names, "Best to others": a, "Others to the worst": b})
    result = rank(frame("item,v,w,x,y,z\np,1,2,3,4,5\nq,5,4,3,2,1"), weights=weights)
    assert_allclose(result.weights, middles / middles.sum(), atol=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            HEADER + "technical,1,3,5\ncommunication,3,1,3\nleadership,1/5,1/3,1",
            "must be its inverse",
        ),
        (HEADER + "technical,1,3,\ncommunication,,1,3\nleadership,,,1", "'leadership' is blank"),
        (HEADER + "technical,1,3,5\ncommunication,01-Mar,1,3\nleadership,,,1", "into a date"),
        ("criterion,rank\ntechnical,1\ncommunication,\nleadership,2", "needs a number above 0"),
        ("criterion,best,worst\ntechnical,2,8\ncommunication,2,5\nleadership,8,1", "must be 1"),
    ],
)
def test_faulty_comparisons_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        rank(INTERVIEWS, weights=frame(text))


def test_a_requirement_rules_out_and_lists():
    found = run_json("rank", PANELS / "must_have.csv", "--require", "ISO certified=yes")
    assert (found["winners"], found["ruled_out"]) == (["Bolt"], ["Acme"])
    assert [each["name"] for each in found["skipped"]] == ["Acme"]
    for weights in ([1, 1, 1, 5], [9, 1, 1, 1, 5]):
        result = rank(PANELS / "must_have.csv", require="iso_certified = Y", weights=weights)
        assert scores(result) == {"Bolt": 3.125, "Core": 2.875}
    assert "Ruled out before the ranking: Acme." in said(result)


OFFERS = """supplier,region,insured,price,quality,service
Acme,North,yes,900,5,good
Bolt,south,no,1200,4,poor
Core,South,yes,,3,very good
Dyne,North,,700,2,fair
Echo,South,yes,950,3,good
"""


@pytest.mark.parametrize(
    ("require", "out"),
    [
        ("quality>=3", {"Dyne"}),
        ("price<=950", {"Bolt", "Core"}),
        ("insured=yes,quality>3", {"Bolt", "Core", "Dyne", "Echo"}),
        (["insured!=no"], {"Bolt", "Dyne"}),
        ("region=SOUTH", {"Acme", "Dyne"}),
        ("service>=good", {"Bolt", "Dyne"}),
        ("supplier!=Acme", {"Acme"}),
    ],
)
@pytest.mark.parametrize("options", [{"cost": "price"}, {"ignore": ["price", "insured"]}])
def test_requirements_on_criteria_and_on_other_columns(require, out, options):
    result = rank(frame(OFFERS), require=require, **options)
    assert set(result.ruled_out) == out
    assert set(result.items) == {"Acme", "Bolt", "Core", "Dyne", "Echo"} - out
    assert said(result)


def test_a_column_of_0_and_1_that_is_required_leaves_the_average():
    table = frame("supplier,iso,x,y\na,0,5,5\nb,1,3,4\nc,1,2,2")
    assert scores(rank(table, require="iso=yes")) == {"b": 3.5, "c": 2}


def test_a_requirement_tests_the_panels_mean():
    assert rank(INTERVIEWS, require="communication>=4").items == ("Ann", "Cy")


@pytest.mark.parametrize(
    ("require", "cause"),
    [
        ("quality", "not understood"),
        ("quality>>3", "not understood"),
        ("colour=red", "names 'colour'"),
        ("quality>5", "rules out every item"),
        ("insured=perhaps", "holds 'yes'"),
        ("region>North", "no order"),
        ("price<cheap", "holds numbers"),
    ],
)
def test_faulty_requirements_are_refused(require, cause):
    with pytest.raises(InputError, match=cause):
        rank(frame(OFFERS), require=require, cost="price")


def test_equal_means_of_words_tie_although_they_are_thirds():
    rows = ["a,P,good,good", "a,Q,good,good", "a,R,fair,fair"]
    rows += ["b,P,good,good", "b,Q,good,fair", "b,R,good,fair"]
    rows += ["c,P,poor,good", "c,Q,fair,fair", "c,R,poor,fair"]
    assert rank(frame("\n".join(["item,judge,x,y", *rows]))).winners == ("a", "b")
