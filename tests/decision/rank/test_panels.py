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


def test_an_item_that_is_ruled_out_still_shows_how_harsh_its_judges_are():
    # On z, H gives 2 less than K. So x's 3 from H is worth 4, and y's 4 from K is worth 3.
    table = frame("judge,candidate,a,ok\nH,x,3,yes\nH,z,2,no\nK,y,4,yes\nK,z,4,no")
    result = rank(table, require="ok=yes", scale=(1, 5))
    assert scores(result) == {"x": 4, "y": 3}
    assert not result.evening.unlinked


BIDS = """supplier,price,defects,start,insured,quality
A,"$1,200",3%,2027-03-01,yes,5
B,$950,1%,2027-01-15,no,4
C,"$1,050",5%,,yes,2
"""


@pytest.mark.parametrize(
    ("require", "out"),
    [
        ("price<=$1,100", ["A"]),
        ("price<=1,100,defects<4%", ["A", "C"]),
        ("price=1200", ["B", "C"]),
        ("defects=3%", ["B", "C"]),
        ("start<=2027-02-01", ["A", "C"]),
    ],
)
@pytest.mark.parametrize("option", ["--cost", "--ignore"])
def test_a_requirement_is_written_as_its_cells_are(require, out, option, tmp_path):
    (path := tmp_path / "bids.csv").write_text(BIDS)
    found = run_json("rank", path, option, "price,defects", "--require", require)
    assert sorted(found["ruled_out"]) == out


def test_a_requirement_that_all_meet_is_noted():
    result = rank(frame(OFFERS), require="region!=Suoth,quality>2", cost="price")
    assert [note for note in result.notes if "meets" in note] == ["Every item meets region!=Suoth."]


def test_a_vote_that_is_left_with_one_answer_is_no_criterion():
    table = frame("candidate,a,b,licence\nx,4,5,yes\ny,5,5,no\nz,3,1,yes")
    assert scores(rank(table, require="licence!=no")) == {"x": 4.5, "z": 2}


def test_a_yes_counts_as_1_in_a_plain_weighted_average():
    table = frame("candidate,licence,a,b\nx,yes,4,5\ny,no,5,5\nz,yes,3,1")
    result = rank(table, method="weighted-average", weights=[2, 1, 1])
    assert scores(result) == {"x": 0.95, "y": 0.5, "z": 0.7}


@pytest.mark.parametrize(
    ("rows", "lead"),
    [
        ("A,x,80%,70%\nA,y,60%,50%\nB,x,70%,60%\nB,y,65%,85%", "0.70 of 1,"),
        ("A,x,8.5,4\nA,y,7,2.5\nB,x,9.5,3\nB,y,6,4.5", "6.25 of 10,"),
        ("A,x,45,40\nA,y,30,22\nB,x,41,38\nB,y,28,35", "41.00,"),
        ("A,x,9,8\nA,y,6,7\nB,x,8,7\nB,y,5,6", "8.00 of 9 (the highest rating given),"),
    ],
)
def test_the_answer_claims_no_scale_that_the_marks_do_not_bear_out(rows, lead):
    result = rank(frame(f"judge,candidate,a,b\n{rows}"))
    assert f"x ranks first with a weighted average of {lead}" in said(result)


def test_numbers_that_may_be_marks_lead_to_their_plain_average():
    table = frame("candidate,a,b\nx,80,75\ny,85,60\nz,55,70")
    assert "If the numbers are scores on one scale" in said(rank(table))
    assert scores(rank(table, method="weighted-average")) == {"x": 77.5, "y": 72.5, "z": 62.5}


def test_a_judge_who_skipped_the_winner_is_not_counted_against_it():
    text = "judge,candidate,a\nA,x,4\nA,y,5\nA,z,2\nB,x,3\nB,z,1"
    assert "Only one judge ranked y." in said(rank(frame(text)))
    third = "\nC,x,3\nC,y,5\nC,z,1"
    assert "2 of the 2 judges who ranked y put y first." in said(rank(frame(text + third)))


def test_the_answer_says_where_the_winner_has_no_score():
    result = rank(frame("candidate,a,b\nx,5,\ny,2,5\nz,1,3"))
    assert "x has no answer on b, and got the other items' mean there." in said(result)


def test_fuzzy_weights_may_be_typed(tmp_path):
    (path := tmp_path / "t.csv").write_text(
        'item,a,b\nx,"(1,3,5)","(5,7,9)"\ny,"(3,5,7)","(1,1,3)"'
    )
    weights = [(0.7, 0.9, 1), (0.1, 0.3, 0.5)]
    expected = rank(path, family="triangular", weights=weights).scores
    for typed in ("(0.7,0.9,1),(0.1, 0.3, 0.5)", "b=(0.1,0.3,0.5),a=(0.7,0.9,1)"):
        found = run_json("rank", path, "--family", "triangular", "--weights", typed)
        assert_allclose(sorted(each["score"] for each in found["items"]), sorted(expected))
    with pytest.raises(InputError, match="weights='entropy' has no form"):
        rank(path, family="triangular", weights="entropy")


def test_a_column_for_each_judge():
    table = frame(
        "Candidate,Judge 1,Judge 2,Judge 3,Average\nx,8,5,9,7.3\ny,8.5,,9,8.8\nz,6,3,7,5.3"
    )
    result = rank(table)
    assert result.evening.shifted
    assert [judge.name for judge in result.judges.each] == ["Judge 1", "Judge 2", "Judge 3"]
    assert_allclose([scores(result)[item] for item in "xz"], [22 / 3, 16 / 3])
    assert rank(table, use=["Judge 1", "Judge 3"]).criteria == ("Judge 1", "Judge 3")


def test_the_note_on_a_header_leads_to_judges_in_its_top_row(tmp_path):
    text = ",Pat,,Quinn,\nCandidate,skill,drive,skill,drive\nAnn,5,4,3,2\nBob,2,3,4,5"
    (path := tmp_path / "panel.csv").write_text(text)
    assert any("write 'judge' in its first cell" in note for note in rank(path).notes)
    path.write_text(f"judge{text}")
    assert scores(rank(path, weights={"skill": 3, "drive": 1})) == {"Ann": 3.75, "Bob": 3.25}


@pytest.mark.parametrize(
    "sheets",
    [
        {
            "Ann": [["Interviewer", "Skill", "Drive"], ["Pat", 5, 4], ["Max", 3, 2]],
            "Bob": [["Interviewer", "Skill", "Drive"], ["max", 4, 5], ["Pat", 2, 3]],
        },
        {
            "Ann": [["Criterion", "Judge 1", "Judge 2"], ["Skill", 5, 3], ["Drive", 4, 2]],
            "Bob": [["Criterion", "Judge 1", "Judge 2"], ["Skill", 2, 4], ["Drive", 3, 5]],
        },
    ],
)
def test_a_sheet_for_each_candidate(sheets, tmp_path):
    result = rank(workbook(tmp_path / "panel.xlsx", sheets), weights=[3, 1])
    assert scores(result) == {"Ann": 3.75, "Bob": 3.25}


@pytest.mark.parametrize(
    ("third", "completed"),
    [
        (
            [["Name", "Skil", "Drive"], *PAT[1:]],
            [["Name", "Skil", "Drive", "Skill"], *PAT[1:]],
        ),
        ([*PAT[:2], ["Bobby", 5, 5]], [*PAT[:2], ["Bobby", 5, 5], ["Bob"]]),
    ],
)
def test_a_name_that_one_judge_spells_otherwise_is_asked_about(third, completed, tmp_path):
    sheets = {"Pat": PAT, "Max": QUINN}
    with pytest.raises(InputError, match=r"the sheet 'Sam' has .* where the others have"):
        rank(workbook(tmp_path / "panel.xlsx", sheets | {"Sam": third}))
    assert rank(workbook(tmp_path / "panel.xlsx", sheets | {"Sam": completed})).winners


def test_a_judge_may_call_the_first_column_otherwise(tmp_path):
    sheets = {"Pat": PAT, "Max": [["Applicant", "drive", "skill"], *QUINN[1:]]}
    result = rank(workbook(tmp_path / "panel.xlsx", sheets), weights=[3, 1])
    assert scores(result) == {"Ann": 3.75, "Bob": 3.25}


def test_weights_in_the_panels_own_workbook(tmp_path):
    expected = {"Ann": 3.75, "Bob": 3.25}
    weights = [["criterion", "weight"], ["Skill", 3], ["Drive", 1]]
    path = workbook(tmp_path / "panel.xlsx", {"Pat": PAT, "Max": QUINN, "Weights": weights})
    assert scores(rank(path, weights=path)) == expected
    rows = {"Pat": [*PAT, ["Weight", 3, 1]], "Max": [*QUINN, ["Weight", 1, 3]]}
    assert scores(rank(workbook(path, rows))) == expected


def test_a_sheet_of_weights_from_each_judge(tmp_path):
    panel = workbook(tmp_path / "panel.xlsx", {"Pat": PAT, "Max": QUINN})

    def weights(sheets):
        return rank(panel, weights=workbook(tmp_path / "weights.xlsx", sheets)).weights

    pairs = [[["", "Skill", "Drive"], ["Skill", 1, x], ["Drive", None, 1]] for x in (9, 1)]
    assert_allclose(weights(dict(zip(("Lee", "Sam"), pairs, strict=True))), [0.75, 0.25])
    plain = [[["criterion", "weight"], ["Skill", x], ["Drive", 10 - x]] for x in (9, 5)]
    assert_allclose(weights(dict(zip(("Pat", "Max"), plain, strict=True))), [0.7, 0.3])
    assert_allclose(weights(dict(zip(("Bold", "Safe"), plain, strict=True))), [0.9, 0.1])


def test_best_and_worst_as_two_rows():
    rows = f"side,{','.join(CRITERIA)}\nBest to others,1,2,4\nOthers to worst,4,2,1"
    assert_allclose(rank(INTERVIEWS, weights=frame(rows)).weights, np.array([4, 2, 1]) / 7)
