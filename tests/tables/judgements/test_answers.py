"""Degrees, votes, ratings and measurements as cells."""

import numpy as np
import polars as pl
import pytest

from penumbral.tables.judgements.read import read_sets, read_together
from tests.tables.saving import as_text, refusal, upload

NAN = np.nan
YES, ABSTAIN, NO, UNKNOWN = [1, 0, 0], [0, 1, 0], [0, 0, 1], [NAN] * 3


def across(*cells):
    """One item with these answers."""
    return as_text([["item", *(f"c{k}" for k in range(len(cells)))], ["A", *cells]])


def down(*cells):
    """One criterion with these answers."""
    return as_text([["item", "c"], *((f"i{i}", cell) for i, cell in enumerate(cells))])


def read(text, **options):
    return read_sets(upload(text), **options)


@pytest.mark.parametrize(
    ("cell", "options", "family", "parts"),
    [
        *(
            (cell, {}, "intuitionistic", [0.5, 0.2])
            for cell in (
                *("(0.5, 0.2)", "<.5,.2>", "[0.5 0.2]", "0.5, 0.2", "0.5;0.2", "(0,5; 0,2)"),
                *("(0,5, 0,2)", "(50%, 20%)", "(5e-1, 2E-1)", r"$\langle 0.5, 0.2\rangle$"),
            )
        ),
        ("(0,1)", {}, "intuitionistic", [0, 1]),
        ("(0.5)", {}, "fuzzy", [0.5]),
        ("(0.5; 0.2; 0.1)", {}, "picture", [0.5, 0.2, 0.1]),
        ("(0.5, 0.2; 1.3)", {}, "circular-intuitionistic", [0.5, 0.2, 1.3]),
        ("((0.8, 0.5); 0.1)", {"family": "pythagorean"}, "circular-pythagorean", [0.8, 0.5, 0.1]),
        (
            "(0.5, 0.2, 0.1)",
            {"family": "circular-pythagorean"},
            "circular-pythagorean",
            [0.5, 0.2, 0.1],
        ),
        ("(0.5, 0.2, 0.1; 0.3)", {}, "circular-picture", [0.5, 0.2, 0.1, 0.3]),
        ("0.5e^{2πi(0.3)}", {}, "complex-fuzzy", [0.5, 0.3]),
        ("(0.9, 0.6)", {"q": 3}, "q-rung", [0.9, 0.6]),
        ("(0.5, 0.2, 0.3)", {"family": "picture"}, "picture", [0.5, 0.2, 0.3]),
        ("(0.5, 0.2, 0.3)", {"family": "intuitionistic"}, "intuitionistic", [0.5, 0.2]),
        ("(0.8, 0.5, 0.33)", {"family": "pythagorean"}, "pythagorean", [0.8, 0.5]),
    ],
)
def test_tuples(cell, options, family, parts):
    sets = read(down(cell, "?"), **options)
    assert (sets.family.name, sets.cells.tolist()) == (family, [[parts]])


@pytest.mark.parametrize(
    ("header", "row", "options", "family", "parts"),
    [
        ("Membership degree", "0.5", {}, "fuzzy", [0.5]),
        ("nu,mu", "0.2,0.5", {}, "intuitionistic", [0.5, 0.2]),
        ("μ,ν,π", "0.5,0.2,0.3", {}, "intuitionistic", [0.5, 0.2]),
        ("μ,ν,π", "0.7,0.4,0.3", {"family": "spherical"}, "spherical", [0.7, 0.3, 0.4]),
        ("mu,neutral,nu", "0.5,0.1,0.2", {}, "picture", [0.5, 0.1, 0.2]),
        ("mu,nu,r", "0.5,0.2,0.1", {}, "circular-intuitionistic", [0.5, 0.2, 0.1]),
        ("μ,η", "0.5,0.2", {"family": "intuitionistic"}, "intuitionistic", [0.5, 0.2]),
        ("yes,no", "3,1", {}, "picture", [0.75, 0, 0.25]),
        ("for,abstain,against", "50%,10%,20%", {}, "picture", [0.5, 0.1, 0.2]),
    ],
)
def test_columns_of_parts(header, row, options, family, parts):
    sets = read(f"item,criterion,{header}\nA,c,{row}", **options)
    assert (sets.family.name, sets.cells.tolist()) == (family, [[parts]])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Yes", "ABSTAIN", "no", "absent"], [YES, ABSTAIN, NO, UNKNOWN]),
        (["y", "n", "?", ""], [YES, NO, UNKNOWN, UNKNOWN]),
        (["agree", "pass", "disagree"], [YES, ABSTAIN, NO]),
        (["TRUE", "FALSE"], [YES, NO]),
        ([1, 0, "−1", "NA"], [YES, ABSTAIN, NO, UNKNOWN]),
        ([1, 0, ""], [YES, NO, UNKNOWN]),
    ],
)
def test_votes(cells, expected):
    long = as_text([["item", "criterion", "vote"], *(("A", k, c) for k, c in enumerate(cells))])
    sets = read(long + "".join(f"B,{k},{cells[0]}\n" for k in range(len(cells))))
    np.testing.assert_array_equal(sets.cells[0], expected)


def test_zero_has_one_meaning_in_a_file():
    assert read("who,a,b\nx,0,-1\ny,1,1").cells[0].tolist() == [ABSTAIN, NO]


def test_truth_values_are_votes():
    frame = pl.DataFrame({"who": ["x", "y"], "a": [True, False]})
    assert read_sets(frame).cells[:, 0].tolist() == [YES, NO]


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Disagree|Neither agree nor disagree|Agree|Strongly Agree",
        "Strongly disagree|Somewhat disagree|Somewhat agree|Strongly agree",
        "Strongly disagree|Disagree|Somewhat disagree|Neutral|Somewhat agree|Agree|Strongly agree",
        "Disagree|Neutral|Agree",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Never|Rarely|Sometimes|Often|Always",
        "Poor|Fair|Good|Very good|Excellent",
        "Very poor|Poor|Average|Good|Very good",
        "Very low|Low|Medium|High|Very high",
        "None|Mild|Moderate|Severe",
        "Not at all useful|Slightly useful|Moderately useful|Very useful|Extremely useful",
        "Not at all|Slightly|Moderately|Very|Extremely",
        "1 - Not at all|2|3|4|5 - Very much",
        "Bad (1)|Middling (2)|Fine (3)",
    ],
)
def test_the_levels_of_a_scale_are_evenly_spaced(scale):
    words = scale.split("|")
    expected = (np.arange(len(words)) + 0.5) / len(words)
    sets = read(down(*words, "Don't know", "N/A"))
    np.testing.assert_allclose(sets.cells[:, 0], np.column_stack([expected, 1 - expected]))
    assert sets.origin.units["c"] == (0.5, len(words) + 0.5)


def test_each_criterion_is_rated_on_the_whole_of_its_own_scale():
    sets = read("who,a,b,c\nx,Strongly agree,Agree,Never\ny,Neutral,Disagree,Always")
    np.testing.assert_allclose(sets.cells[..., 0], [[0.9, 0.7, 0.1], [0.5, 0.3, 0.9]])


def test_a_stated_scale_adds_the_levels_that_nobody_chose():
    sets = read("who,a,b\nx,Agree,2\ny,Disagree,5", scale=(1, 5))
    np.testing.assert_allclose(sets.cells[..., 0], [[0.7, 0.3], [0.3, 0.9]])


def test_a_scale_of_seven_has_its_unchosen_levels_inside():
    sets = read(down("Agree", "Strongly agree"), scale=(1, 7))
    np.testing.assert_allclose(sets.cells[:, 0, 0], [5.5 / 7, 6.5 / 7])


def test_measurements_may_stand_beside_ratings_in_words():
    sets = read("car,price,quality\nAudi,250,Good\nFiat,200,Poor", family="intuitionistic")
    np.testing.assert_allclose(sets.cells[..., 0], [[0.95, 0.75], [0.05, 0.25]])


def test_ratings_in_numbers():
    np.testing.assert_allclose(read(across(2, 4.5), scale=(1, 5)).cells[0, :, 0], [0.3, 0.8])
    guessed = read(across(2, 5, 3))
    np.testing.assert_allclose(guessed.cells[0, :, 0], [0.3, 0.9, 0.5])
    assert "ratings from 1 to 5" in guessed.origin.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "car,price,weight,doors\nx,100,2.5,4\ny,300,1.5,4\nz,200,,4",
        "car,feature,value\nx,price,100\nx,weight,2.5\nx,doors,4\ny,price,300\ny,weight,1.5\n"
        "y,doors,4\nz,price,200\nz,doors,4",
    ],
)
def test_measurements_are_scaled_by_criterion(text):
    sets = read(text)
    expected = np.array([[0.05, 0.95, 0.5], [0.95, 0.05, 0.5], [0.5, NAN, 0.5]])
    np.testing.assert_allclose(sets.cells, np.stack([expected, 1 - expected], axis=-1))
    low, high = sets.origin.units["price"]
    np.testing.assert_allclose(low + sets.cells[:, 0, 0] * (high - low), [100, 300, 200])


def test_the_family_says_what_plain_numbers_are():
    assert read(down(0.2, 0.6), family="fuzzy").cells.ravel().tolist() == [0.2, 0.6]
    np.testing.assert_allclose(
        read(down(2, 3), family="intuitionistic").cells[:, 0, 0], [0.05, 0.95]
    )


@pytest.mark.parametrize(
    ("samples", "patterns", "cell"),
    [
        ("who,Fever\nx,38.5", "name,fever\ncold,37.5\nflu,39.5", [0.5, 0.5]),
        ("who,a\nx,0", "name,a\nleft,1\nright,-1", ABSTAIN),
        ("who,a\nx,2", "name,a\nlow,1\nhigh,5", [0.3, 0.7]),
        ("who,a\nx,Agree", "name,a\np,Neutral\nq,Strongly agree", [0.7, 0.3]),
    ],
)
def test_tables_read_together_share_one_mapping(samples, patterns, cell):
    sets, _ = read_together([upload(samples), upload(patterns)])
    np.testing.assert_allclose(sets.cells[0, 0], cell)


def test_a_sample_may_lack_what_its_patterns_have():
    samples, patterns = upload("who,ward,a,b\nx,south,yes,?"), upload("name,a,b\np,yes,no")
    sets, _ = read_together([samples, patterns], id_col="who", ignore=["ward"])
    np.testing.assert_array_equal(sets.cells[0], [YES, UNKNOWN])


RATINGS = "who,a,b,c,d\nx,1,5,4,{}\ny,5,2,5,3\nz,3,4,1,5"


@pytest.mark.parametrize(
    ("text", "options", "causes"),
    [
        (across("(0.5, 0.2, 0.3)"), {}, ["family='picture'", "family='intuitionistic'"]),
        (across("(0.5, 0.2, 0.1)"), {"family": "intuitionistic"}, ["not the hesitation"]),
        (across("(0.5, 0.2)"), {"family": "picture"}, ["as_family='picture'"]),
        (across("(0.5, 0.2)"), {"scale": (1, 5)}, ["no ratings"]),
        (across("(0.5, 0.2)"), {"family": "circular-pythagorean"}, ["no radii"]),
        (across("(0.5, 0.2)", "(0.1, 0.2)", "(0.5, )"), {}, ["row 2, column 'c2'", "every part"]),
        (across("(0.5, 0.2)", "(0.1, 0.2)", "(0.5.1)"), {}, ["row 2, column 'c2'"]),
        (across("(0.1, 0.3, 0.2, 0.4)"), {}, ["known notation"]),
        (across("(0.5, -0.2)"), {}, ["'c0'", "between 0 and 1"]),
        ("item,criterion,mu,nu\nA,c,0.5,", {}, ["row 2", "partly given"]),
        ("item,criterion,mu,nu\nA,c,0.5,low", {}, ["row 2", "not a number"]),
        ("item,criterion,mu,nu\nA,c,0.9,0.9\nA,c,0,0", {}, ["row 2", "sum to 1.8"]),
        ("item,criterion,μ,η\nA,c,0.5,0.2", {}, ["'η' is the abstinence in some papers"]),
        ("item,criterion,mu,nu,pi\nA,c,0.5,0.2,0.1", {}, ["not the hesitation"]),
        ("item,criterion,mu,nu,mu_phase\nA,c,0.5,0.2,0.1", {}, ["non_membership_phase"]),
        ("item,criterion,mu,non_membershp\nA,c,0.5,0.2", {}, ["'non_membershp'"]),
        ("item,a_mu,a_nu,b_mu\nA,0.5,0.2,0.1", {}, ["same parts"]),
        ("item,criterion,for,against,voters\nA,c,6,5,10", {}, ["11 votes", "10 voters"]),
        ("item,criterion,for,against\nA,c,6,-5", {}, ["count of 0 or more"]),
        ("item,criterion,agree,disagree,strongly agree\nA,c,6,5,4", {}, ["'strongly agree'"]),
        (down("yes", "no", "yse"), {}, ["row 4", "'yse'", "codes={'yse': 'yes'}"]),
        (down("yes", "no"), {"scale": (1, 5)}, ["no scale"]),
        (down("never", "agree"), {}, ["'never' does not fit"]),
        (down("splendid", "meh"), {}, ["terms="]),
        (RATINGS.format(34), {}, ["row 2, column 'd'", "codes={'34': 'unknown'}"]),
        (RATINGS.format(6), {"scale": (1, 5)}, ["row 2, column 'd'", "scale=[1, 6]"]),
        ("who,a,b\nx,1,99\ny,99,2\nz,3,4", {}, ["'99' looks like a code"]),
        ("a,b\n1,9\n" + "5,2\n3,4\n" * 8, {}, ["row 2, column 'b': '9' looks like a code"]),
        ("who,a,b\nx,1,-1\ny,5,2\nz,3,4", {}, ["'-1' looks like a code"]),
        ("car,a,b\nWeights,0.4,0.6\nx,250,16\ny,200,32", {}, ["weights=", "id_col='car'"]),
        (across("?", ""), {}, ["no answers"]),
    ],
)
def test_what_cannot_be_read_is_refused(text, options, causes):
    message = refusal(read_sets, text, **options)
    for cause in causes:
        assert cause in message


@pytest.mark.parametrize(
    "options",
    [
        *({"scale": scale} for scale in [(5, 1), (1, NAN), (0.5, 2), (1, np.inf), 5, "ab"]),
        *({"min_answers": least} for least in [0, 1.5, "2", 9]),
        *({"q": q} for q in [0.5, NAN, "3"]),
        *({name: "absent"} for name in ["id_col", "value_col", "expert_col", "ignore"]),
        {"expert_weights": [1]},
    ],
)
def test_a_bad_option_is_named(options):
    assert f"{next(iter(options))}=" in refusal(read_sets, RATINGS.format(2), **options)


def test_scores_beside_a_price_are_measurements():
    sets = read("car,style,safety,fuel,Price (€)\nA,7,9,9,18000\nB,8,7,8,17000\nC,9,6,8,19000")
    np.testing.assert_allclose(sets.degrees[0, :, 0], [0.05, 0.95, 0.95, 0.5])


def test_a_nine_among_few_scores_is_a_score():
    sets = read("alternative,a,b,c\nA,1,3,9\nB,5,3,1\nC,3,5,5")
    np.testing.assert_allclose(sets.degrees[0, :, 0], np.array([0.5, 2.5, 8.5]) / 9)


def test_a_table_of_several_blocks_is_read_and_checked_throughout():
    rows = np.arange(120_000)
    frame = pl.DataFrame({"a": rows % 5 + 1, "b": rows * 3 % 5 + 1})
    np.testing.assert_allclose(read_sets(frame).degrees[..., 0], (frame.to_numpy() - 0.5) / 5)
    degrees = pl.DataFrame({"mu": np.full(len(rows), 0.6), "nu": 0.2})
    degrees[5, "nu"], degrees[110_000, "nu"] = 0.5, 0.9
    message = refusal(read_sets, degrees)
    assert "row 6 " in message
    assert "q=3" in message
