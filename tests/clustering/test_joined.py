import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from penumbral import InputError, cluster
from tests.clustering.samples import segments, sparse_votes
from tests.command import run, spawn

ADDED = ["group", "membership_1", "membership_2"]


@pytest.fixture(scope="module")
def survey():
    answers = segments(60, 6, 5, 2, seed=0)[0].astype(float)
    answers.iloc[3] = np.nan
    answers.insert(0, "id", np.random.default_rng(0).permutation(60) * 7 + 1_000)
    return answers.assign(**{"post code": [f"0{n % 4}100" for n in range(60)]})


@pytest.fixture(scope="module")
def result(survey):
    return cluster(survey, n_clusters=2, id_col="id", ignore="post code")


def groups_of(result, ids):
    by_name = dict(zip(result.items, result.labels + 1.0, strict=True))
    return [by_name.get(str(int(each)), np.nan) for each in ids]


def test_a_frame_keeps_its_index_and_types_in_any_order(survey, result):
    shuffled = survey.sample(frac=1, random_state=0)
    joined = result.joined(shuffled)
    pd.testing.assert_frame_equal(joined.drop(columns=ADDED), shuffled)
    np.testing.assert_array_equal(joined["group"], groups_of(result, shuffled["id"]))
    assert joined["group"].isna().sum() == 1


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "sav"])
def test_each_kind_of_file(survey, result, kind, tmp_path):
    file, out = tmp_path / "survey.csv", tmp_path / f"joined.{kind}"
    survey.to_csv(file, index=False)
    run("cluster", file, "--groups", 2, "--id", "id", "--ignore", "post code", "--joined", out)
    joined = {
        "csv": lambda: pd.read_csv(out, dtype={"post code": str}),
        "xlsx": lambda: pd.read_excel(out, dtype={"post code": str}),
        "parquet": lambda: pd.DataFrame(pl.read_parquet(out).to_dict(as_series=False)),
        "sav": lambda: pyreadstat.read_sav(out)[0].rename(columns={"post_code": "post code"}),
    }[kind]()
    assert list(joined) == [*survey, *ADDED]
    assert joined["post code"].tolist() == survey["post code"].tolist()
    np.testing.assert_array_equal(joined.iloc[:, :7], survey.iloc[:, :7])
    np.testing.assert_array_equal(joined["group"], groups_of(result, survey["id"]))
    np.testing.assert_allclose(joined[ADDED[1:]].dropna(), result.memberships)


def test_spss_keeps_its_labels_and_missing_codes(survey, tmp_path):
    file, out = tmp_path / "survey.sav", tmp_path / "joined.sav"
    coded = survey.drop(columns="post code").fillna(9)
    questions = list(coded)[1:]
    about = {
        "column_labels": {"q1": "Buses are on time"},
        "variable_value_labels": {"q1": {9.0: "Refused"}},
        "missing_ranges": {name: [9.0] for name in questions},
        "variable_format": {"id": "F12.0"},
    }
    pyreadstat.write_sav(coded, file, **about)
    cluster(file, n_clusters=2, id_col="id", names=["Keen", "Wary"]).joined(file, out)
    joined, found = pyreadstat.read_sav(out, user_missing=True)
    np.testing.assert_array_equal(joined[list(coded)], coded)
    assert found.column_names_to_labels["q1"] == "Buses are on time"
    assert found.variable_value_labels == {"q1": {9: "Refused"}, "group": {1: "Keen", 2: "Wary"}}
    assert found.missing_ranges["q2"] == [{"lo": 9, "hi": 9}]
    assert [found.original_variable_types[name] for name in ("id", "group")] == ["F12.0", "F8.0"]


def test_rows_without_names_meet_by_position(survey):
    answers = survey.filter(like="q")
    result = cluster(answers, n_clusters=2)
    joined = result.joined(survey.assign(group="mine"))
    assert (joined["group"] == "mine").all()
    np.testing.assert_array_equal(joined["new_group"], np.insert(result.labels + 1.0, 3, np.nan))
    with pytest.raises(InputError, match="same rows"):
        result.joined(survey[:50])


def test_every_row_of_a_long_table_gets_its_voters_group():
    votes = sparse_votes(45, 20, 700)
    result = cluster(votes, n_clusters=3)
    assert result.joined(votes)["group"].tolist() == groups_of(result, votes["voter-id"])


def test_standard_input(survey, tmp_path):
    text, out = survey.to_csv(index=False), tmp_path / "joined.csv"
    assert spawn("cluster", "-", "--joined", out, input=text).returncode == 0
    assert len(pd.read_csv(out)) == 60


@pytest.mark.parametrize(("name", "message"), [("survey.csv", "an input"), ("x.json", ".parquet")])
def test_files_that_are_not_written(survey, tmp_path, name, message):
    survey.to_csv(tmp_path / "survey.csv", index=False)
    with pytest.raises(InputError, match=message):
        run("cluster", tmp_path / "survey.csv", "--joined", tmp_path / name)
