"""Which columns name items, criteria and experts; panels; terms and weights."""

import numpy as np
import pandas as pd
import pytest

from penumbral import limits
from penumbral.sets.family import Family
from penumbral.tables.judgements.read import read_sets
from tests.tables.saving import refusal, upload

GOOGLE = """Timestamp,Email Address,"How is it? [Pay, perks]",How is it? [Hours],Comments
2024/05/01 9:15:02 AM GMT+2,ada@example.org,Agree,Neutral,
2024/05/01 9:15:02 AM GMT+2,bo@example.org,Strongly agree,Disagree,
"""
QUALTRICS = """ResponseId,Q1,Q2
Response ID,How is the pay?,How are the hours?
"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}","{""ImportId"":""QID2""}"
R_1,4,3
R_2,5,2
"""


def read(text, **options):
    return read_sets(upload(text), **options)


@pytest.mark.parametrize(
    ("text", "items", "criteria"),
    [
        ("n,a,b\n1,10.5,3\n2,20.5,4\n3,7.5,9", "1 2 3", "a b"),
        ("code,a,b\n907,yes,no\n12,no,no", "907 12", "a b"),
        ("code,a,b\n907,1,5\n12,4,2", "907 12", "a b"),
        ("price,a,b\n499,10.5,3\n699,20.5,40\n999,7.5,9", "1 2 3", "price a b"),
        ("Q1,Q2,Q3\n1,5,3\n2,4,4\n3,1,2", "1 2 3", "Q1 Q2 Q3"),
        ("a,b\nyes,no\nno,no", "1 2", "a b"),
        ("grade,a\nGood,0.5\nPoor,0.75", "Good Poor", "a"),
        ("x,a\nA,yes\nB,no", "A B", "a"),
        ("x,a\nA,yes\nN,no\nY,no\nZ,no", "A N Y Z", "a"),
        ("a,b,id\n1.5,2.5,17\n2.5,4.5,9", "17 9", "a b"),
        (",name,a\n0,x,yes\n1,y,no", "x y", "a"),
        ("No.,Name,Staff ID,a\n1,Ann,507,2.5\n2,Bo,311,1.5", "1 2", "a"),
        ("judge,a,b\nx,yes,no\ny,no,no", "x y", "a b"),
        ("car,value,feature\nx,1,5\ny,4,2", "x y", "value feature"),
        ("who,gym membership,visits\nx,1.5,20\ny,2.5,30", "x y", "gym membership visits"),
        (
            "team,goals for,goals against,points\nx,41,20,50\ny,32,30,40",
            "x y",
            "goals for goals against points",
        ),
        ("who,a_for,a_against,b_for,b_against,voters\nx,1,2,3,4,9", "x", "a b"),
        ("item,mu1,nu1,mu2,nu2\nx,0.1,0.2,0.3,0.4", "x", "1 2"),
        ("country,2019,2020\nx,10.5,11\ny,9,12.5", "x y", "2019 2020"),
        ("who,bill,said\nx,a,yes\nx,b,no\ny,a,no", "x y", "a b"),
        ("user,film,rating\n7,30,4\n7,31,5\n8,30,1", "7 8", "30 31"),
        ("question,respondent,answer\n1,7,4\n2,7,5\n1,8,1", "7 8", "1 2"),
        ("item,criterion,vote\na,p,yes\nA,q,no\nb,r,no", "a A b", "p q r"),
        ("Z1,0.5,0.25\nZ2,0.75,0.5", "Z1 Z2", "column 2 column 3"),
        ("n,a,b\n007,1,2\n8,2,5\nNA,3,1", "007 8 NA", "a b"),
        ("CustomerID,age,income\n1043,19,15.5\n1002,21,16", "1043 1002", "age income"),
        ("userId,movieId,rating,timestamp\n1,10,4,964982703\n1,20,3,964981247", "1", "10 20"),
        ("sample,10,20,50\nx,15,25,31\ny,22,14,40", "x y", "10 20 50"),
        ("2019,2020,2021\n1.5,2,3\n4,5.5,1", "1 2", "2019 2020 2021"),
        ("C1\tC2\nA1\t(0.5, 0.3)\t(0.6, 0.2)\nA2\t(0.4, 0.4)\t(0.1, 0.8)", "A1 A2", "C1 C2"),
        (GOOGLE, "1 2", "How is it? [Pay, perks] How is it? [Hours]"),
        (QUALTRICS, "R_1 R_2", "How is the pay? How are the hours?"),
    ],
)
def test_the_layout_is_found(text, items, criteria):
    sets = read(text)
    assert (" ".join(sets.items), " ".join(sets.criteria)) == (items, criteria)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,a,b\n1,10.5,3\n1,20.5,4", "row 3, column 'id' repeats '1'"),
        ("who,a\nx,yes\n,no", "row 3, column 'who' is blank"),
        ("item,criterion,vote\nA,p,yes\n,p,no", "row 3, column 'item' is blank"),
        ("land,issue,bill,mu,nu\nx,y,z,0.1,0.2", "criterion_col="),
        ("land,issue,criterion,vote\nChad,arms,r1,yes", "id_col='land'"),
        ("item,criterion,before,after\nx,y,1,2", "value_col="),
        ("x,yes,no\ny,no,no\nz,yes,yes", "not with a header"),
        ("x,3,4,5\ny,1,5,2\nz,2,2,4", "not with a header"),
        ("yes,no,yes\nno,no,yes\nyes,yes,no", "not with a header"),
        ("name\nx\ny", "no column of answers"),
    ],
)
def test_an_unclear_layout_is_refused(text, cause):
    assert cause in refusal(read_sets, text)


def test_the_origin_records_the_reading():
    text = "Who,Party,a,b,c\nx,red,yes,no,\ny,blue,?,,\nz,,no,,\nw,red,no,no,"
    sets = read(text, ignore="party", min_answers=2)
    origin = sets.origin
    assert (sets.items, sets.criteria) == (("x", "w"), ("a", "b"))
    assert [use.read_as for use in origin.columns] == [
        *("item names", "ignored", "votes", "votes", "no answers")
    ]
    assert [(entry.name, entry.reason[:12]) for entry in origin.skipped] == [
        *(("y", "It has no an"), ("z", "It has 1 ans"))
    ]
    assert origin.aside["Party"].to_list() == ["red", "red"]
    assert origin.options == {"ignore": ["party"], "min_answers": 2}


def test_only_what_is_constant_for_an_item_is_kept_aside():
    sets = read("item,criterion,vote,bloc,day\nx,a,yes,east,Mon\nx,b,no,,Tue\ny,a,no,west,Mon")
    assert sets.origin.aside["bloc"].to_list() == ["east", "west"]


def test_a_lone_criterion_is_noted():
    rows = "".join(f"{item},speed,yes\n{item},cost,no\n" for item in "xyz")
    sets = read("item,criterion,vote\n" + rows.replace("y,speed", "y,spead"))
    assert "'spead'" in sets.origin.notes[0]


def test_a_sparse_table_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "CELLS", 99)
    rows = "".join(f"i{n},c{n},yes\n" for n in range(10))
    assert "10 × 10" in refusal(read_sets, "item,criterion,vote\n" + rows)


PANELS = [
    "expert,item,criterion,mu,nu\nann,A,c,0.8,0.1\nben,A,c,0.2,0.4\nann,B,c,0.3,0.3\nben,B,c,,",
    "Expert;Supplier;c\nann;A;(0.8, 0.1)\n;B;(0.3, 0.3)\nben;A;(0.2, 0.4)\n;B;?",
    "DM;criterion;A;B\nann;c;(0.8, 0.1);(0.3, 0.3)\nben;c;(0.2, 0.4);",
]


@pytest.mark.parametrize("text", PANELS)
@pytest.mark.parametrize(
    ("weights", "centre"),
    [
        (None, [0.5, 0.25]),
        ({"Ben": 1, "ann": 2}, [0.6, 0.2]),
        ([2, 1], [0.6, 0.2]),
        ([1, 0], [0.8, 0.1]),
    ],
)
def test_experts_are_averaged(text, weights, centre):
    sets = read(text, expert_weights=weights)
    assert (sets.items, sets.criteria) == (("A", "B"), ("c",))
    np.testing.assert_allclose(sets.cells[:, 0], [centre, [0.3, 0.3]])


def test_an_expert_has_one_voice_in_a_cell():
    sets = read("who,item,c\nann,A,yes\nann,A,yes\nben,A,no", expert_col="who")
    assert sets.cells.tolist() == [[[0.5, 0, 0.5]]]
    assert "1 cell has several rows" in sets.origin.notes[0]


def test_a_panel_as_a_circular_set():
    sets = read(PANELS[0], family="circular-intuitionistic")
    np.testing.assert_allclose(sets.cells[:, 0], [[0.5, 0.25, np.hypot(0.3, 0.15)], [0.3, 0.3, 0]])


@pytest.mark.parametrize("weights", [{"ann": 1}, {"ann": 1, "bob": 1}, [1], [1, -1], [0, 0], "x"])
def test_bad_weights_of_experts_are_refused(weights):
    assert "expert_weights=" in refusal(read_sets, PANELS[0], expert_weights=weights)


@pytest.mark.parametrize(
    "terms",
    [
        {"very good": (0.9, 0.05), "None": np.array([0.1, 0.8])},
        upload("term,membership,non_membership\nVery Good,0.9,0.05\nnone,0.1,0.8"),
        upload(
            "Linguistic term;Short;Degrees\nExcellent;Very good;(0,9; 0,05)\nNil;none;(0,1; 0,8)"
        ),
        upload('very good,"(0.9, 0.05)"\nnone,"(0.1, 0.8)"'),
    ],
)
def test_terms(terms):
    sets = read("item,a,b\nx,very good,none\ny,VERY  GOOD,?", terms=terms)
    expected = [[[0.9, 0.05], [0.1, 0.8]], [[0.9, 0.05], [np.nan, np.nan]]]
    np.testing.assert_array_equal(sets.cells, expected)


def test_terms_with_one_number_are_memberships_or_ratings():
    text = "item,a\nx,A+\ny,A-"
    assert read(text, terms={"A+": 1, "A-": 0.75}).cells.ravel().tolist() == [1, 0.75]
    sets = read(text, terms={"A+": 5, "A-": 4, "F": 1})
    np.testing.assert_allclose(sets.cells[:, 0, 0], [0.9, 0.7])


def test_terms_may_be_numbers_beside_numbered_items():
    sets = read("n,a,b\n1,2,1\n2,1,1", terms={1: (0.1, 0.8), 2: (0.8, 0.1)})
    assert (sets.criteria, sets.cells[0, :, 0].tolist()) == (("a", "b"), [0.8, 0.1])


def test_a_file_of_terms_is_recorded(tmp_path):
    (path := tmp_path / "terms.csv").write_text("term,mu\nfine,0.5")
    origin = read("item,a\nx,fine", terms=path).origin
    assert (origin.paths, origin.options) == ((path,), {"terms": str(path)})


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"good": (0.7, 0.2)}, "row 4, column 'a': 'poor' is not one of the terms"),
        ({"other": (0.7, 0.2)}, "'good' is not one of the terms"),
        ({"good": (0.7, 0.7)}, "sum to 1.4"),
        ({}, "empty"),
        (upload("term,mu\ngood,0.5\ngood,0.6"), "repeats 'good'"),
        (upload("term,mu\ngood,0.5\npoor,"), "'poor' has no degrees"),
        (upload("term,x,y,z\ngood,5,7,9"), "needs a column of names"),
    ],
)
def test_faulty_terms_are_refused(terms, cause):
    assert cause in refusal(read_sets, "item,a\nx,good\ny,good\nz,poor", terms=terms)


PAIRS = Family.named("intuitionistic")


def test_the_columns_of_a_frame_may_be_any_numbers():
    frame = pd.DataFrame([[15, 25, 31], [22, 14, 40], [33, 19, 21]], columns=[10, 20, 30])
    assert read_sets(frame).criteria == ("10", "20", "30")


def test_an_empty_row_of_a_frame_keeps_its_number_and_is_skipped():
    sets = read_sets(pd.DataFrame({"a": [1.5, None, 9.5], "b": [20.5, None, 4.5]}))
    assert (sets.items, [skipped.name for skipped in sets.origin.skipped]) == (("1", "3"), ["2"])
