"""Both jobs from files to their words, JSON and exports."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import penumbral as pn
from penumbral import Family, FuzzyArray, InputError, rank, read_sets, recognise
from penumbral.decision.methods.table import METHODS
from tests.naive import decision as naive
from tests.paths import INPUTS, LAPTOP_WEIGHTS, LAPTOPS
from tests.sets.samples import laptops, random_sets

TERMS = "term,membership,non_membership\npoor,0.2,0.7\nfair,0.5,0.4\ngood,0.8,0.1\n"
PANEL = (
    "supplier,expert,quality,price\n"
    "Acme,Ann,good,fair\nAcme,Raj,fair,good\nBolt,Ann,Poor,poor\nBolt,Raj,good,poor\n"
)
PANEL_CELLS = [[[0.7, 0.2], [0.6, 0.3]], [[0.4, 0.5], [0.2, 0.7]]]
"""With Ann counting twice as much as Raj."""


@pytest.fixture
def write(tmp_path):
    def written(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return written


def as_json(result, folder):
    result.save(folder / "result.json")
    return json.loads((folder / "result.json").read_text(encoding="utf-8"))


def panel_options(write):
    terms = write("terms.csv", TERMS)
    return {"terms": terms, "expert_col": "expert", "expert_weights": {"Ann": 2, "Raj": 1}}


def test_experts_terms_and_a_file_of_weights(write):
    weights = write("weights.csv", "criterion,weight\nPrice,1\nquality,3\n")
    options = panel_options(write) | {"weights": weights, "cost": ["price"]}
    result = pn.rank(write("panel.csv", PANEL), **options)
    expected = naive.scores("topsis", PANEL_CELLS, [0.75, 0.25], result.family, [1])
    assert_allclose(result.scores, expected)
    assert {path.name for path in result.origin.paths} == {"panel.csv", "terms.csv", "weights.csv"}
    with pytest.raises(InputError):
        result.save(weights)


def test_fuzzy_weights_in_every_form_multiply_the_cells(write):
    sets = FuzzyArray.from_degrees(PANEL_CELLS, criteria=["quality", "price"])
    multiplied = [[[0.35, 0.6], [0.6, 0.3]], [[0.2, 0.75], [0.2, 0.7]]]
    expected = naive.scores("topsis", multiplied, [1, 1], sets.family, [1])
    file = write("weights.csv", "criterion,membership,non_membership\nprice,1,0\nquality,.5,.5\n")
    cells = [(0.5, 0.5), (1, 0)]
    array = FuzzyArray.from_degrees([cells], criteria=sets.criteria)
    named = {"price": (1, 0), "quality": (0.5, 0.5)}
    for weights in (file, pd.read_csv(file), cells, named, array):
        result = rank(sets, weights=weights, cost="price")
        assert_allclose(result.scores, expected)
        assert_allclose(rank(sets, **result.settings).scores, expected)
    with pytest.raises(InputError, match="a whole cell for each: membership, non_membership"):
        rank(sets, weights=[(0.5, 0.2, 0.1)] * 2)


def test_a_pandas_series_of_weights_goes_by_its_names():
    named = pd.Series(LAPTOP_WEIGHTS, laptops().criteria)[::-1]
    for weights in (named, pd.Series(LAPTOP_WEIGHTS)):
        assert_allclose(rank(laptops(), weights=weights).weights, LAPTOP_WEIGHTS)


def test_recognition_of_a_panel_in_words(write):
    patterns = write("patterns.csv", "kind,price,quality\nbudget,poor,fair\npremium,good,good\n")
    options = panel_options(write) | {"patterns": patterns}
    result = pn.recognise(write("panel.csv", PANEL), **options)
    assert result.table()["pattern"].to_list() == ["premium", "budget"]
    assert patterns in result.origin.paths


def test_every_layout_of_the_laptops_ranks_alike():
    expected = [0.2750, 0.7399, 0.4822, 0.6926]
    for source in (LAPTOPS, INPUTS / "laptops_paper_notation.csv", pd.read_csv(LAPTOPS)):
        assert_allclose(rank(source, weights=LAPTOP_WEIGHTS).scores, expected, atol=5e-5)
    reduced = rank(LAPTOPS, as_family="picture")
    assert reduced.table().equals(rank(INPUTS / "laptops_tuples.csv").table())


def test_pandas_in_gives_pandas_out():
    frame = pd.read_csv(LAPTOPS)
    assert rank(frame).to_frame()["rank"].tolist() == [1, 2, 3, 4]
    assert recognise(frame, frame).to_frame()["pattern"].tolist() == ["Z1", "Z2", "Z3", "Z4"]


def test_a_ranking_in_words():
    summary = rank(laptops(), weights=LAPTOP_WEIGHTS).document().summary
    assert summary[0] == "Z2 ranks first with a score of 0.7399, ahead of Z4 with 0.6926."
    assert summary[1] == "More is better on speed, cost, battery, storage and build."
    assert "Z2 by TOPSIS, the weighted geometric" in summary[2]
    assert "lowering storage from 0.200 to 0.136 puts Z4 first" in summary[4]
    tied = rank(INPUTS / "sets_ties.csv").document().summary
    assert tied[0].startswith("A, C and E share first place")
    assert "only item" in rank(laptops()[0]).document().summary[0]


@pytest.mark.parametrize("method", list(METHODS)[:4])
def test_the_steps_of_a_ranking_lead_to_its_scores(method, tmp_path):
    result = rank(laptops(), method=method, weights=LAPTOP_WEIGHTS, steps=True)
    found = as_json(result, tmp_path)
    assert found["method"] == method
    assert [list(row) for row in found["items"]] == [["item", "rank", "score"]] * 4
    assert found["methods_agree"] is False
    for row in found["steps"]["scores"]:
        if method == "topsis":
            score = row["distance_to_worst"] / (row["distance_to_best"] + row["distance_to_worst"])
        elif method == "ideal":
            score = row["correlation"] / np.sqrt(row["energy"] * row["ideal_energy"])
        else:
            gaps = (row[f"membership{x}"] - row[f"non_membership{x}"] for x in ("", "_phase"))
            score = sum(gaps) / 2
        assert_allclose(row["score"], score)
    assert result.document().steps[-1].title == "From cells to scores"
    assert "steps" not in as_json(rank(laptops(), method=method), tmp_path)


def test_a_recognition_in_words_and_as_json(tmp_path):
    result = recognise(laptops()[:1], laptops()[1:], weights=LAPTOP_WEIGHTS, steps=True)
    document = result.document()
    assert document.summary[:2] == ["Z1 matches Z3.", "For Z1: Z3 leads Z2 by 0.1."]
    assert document.steps[-1].titles == ["sample", "Z2", "Z3", "Z4"]
    found = as_json(result, tmp_path)
    assert (found["items"][0]["patterns"], found["items"][0]["runners_up"]) == (["Z3"], ["Z2"])
    assert_allclose(found["steps"]["coefficients"], [[0.7531, 0.8529, 0.6415]], atol=5e-5)


def test_many_samples_are_summarised():
    sets = random_sets(Family.named("picture"), 50)
    document = recognise(sets, sets[:1]).document()
    assert document.summary[0] == "The commonest match is item0, with 50 of 50 samples."


def test_awkward_names_come_back_as_typed(tmp_path):
    sets = read_sets(INPUTS / "sets_awkward_names.csv")
    names = {"=1+1", "<b>R&D</b>", "007", "NA", "[red]50%_off"}
    for result in (rank(sets, steps=True), recognise(sets, sets, steps=True)):
        assert {row["item"] for row in as_json(result, tmp_path)["items"]} == names


def mixed_table():
    """Ratings beside a price with an outlier: grouping would set the price aside, or clip it."""
    rng = np.random.default_rng(0)
    ratings = {name: rng.integers(1, 6, 60) for name in ("comfort", "style", "safety", "space")}
    price = np.append(rng.uniform(9_000, 30_000, 59).round(2), 150.5)
    return pd.DataFrame({"car": [f"car {at}" for at in range(60)], **ratings, "price": price})


def test_a_job_gives_the_same_on_a_frame_and_on_its_reading():
    frame = mixed_table()
    direct, indirect = (rank(each, cost="price") for each in (frame, read_sets(frame)))
    assert "price" in direct.criteria
    assert indirect.table().equals(direct.table())
    samples, patterns = frame[20:], frame[:20]
    expected = recognise(samples, patterns).coefficients
    assert_allclose(recognise(read_sets(samples), read_sets(patterns)).coefficients, expected)
    assert_allclose(recognise(samples, read_sets(patterns)).coefficients, expected)


def test_changing_an_array_of_weights_in_place_changes_the_scores():
    scorer = rank(laptops(), method="weighted-average").ranking.scorer
    scorer, weights = type(scorer)(scorer.matrix, scorer.operator), np.full(5, 0.2)
    scorer(weights)
    weights[:] = LAPTOP_WEIGHTS
    assert_allclose(scorer(weights), [0.0580, 0.4908, 0.2734, 0.5406], atol=5e-5)


def mean_score(sets, weights):
    return sets.score() @ weights


def test_a_ranking_by_every_method_and_by_ones_own_pickles():
    result = rank(laptops(), method=["all", mean_score], sweep="q=1..4")
    summary = result.document().summary
    assert pickle.loads(pickle.dumps(result)).document().summary == summary
