"""Where a doubt remains there is one message, and following it gives the right reading."""

import numpy as np
import polars as pl
import pytest

from penumbral.errors import InputError
from penumbral.tables.judgements.read import read_sets, read_together
from tests.paths import INPUTS
from tests.tables.judgements.surveys import (
    AGREEMENT,
    advice,
    battery,
    numbers,
    table,
    values,
    with_cells,
)
from tests.tables.saving import refusal, upload

RATINGS = battery("q{}", range(1, 6))


def test_a_long_table_of_coded_votes():
    path = INPUTS / "votes_coded.csv"
    keys = {"id_col": "icpsr", "criterion_col": "rollnumber", "value_col": "cast_code"}
    codes = {"codes": {"1": "yes", "6": "no", "9": "unknown"}}
    assert advice(path) == keys | codes
    assert "1, 6 and 9 look like codes" in refusal(read_sets, path, **keys)
    assert advice(path, **keys)["codes"] == codes["codes"]
    cast = (
        pl.read_csv(path).pivot("rollnumber", index="icpsr", values="cast_code")[:, 1:].to_numpy()
    )
    sets = read_sets(path, **keys, **codes)
    np.testing.assert_array_equal(sets.score(), np.select([cast == 1, cast == 6], [1, -1], np.nan))


def test_a_public_long_table(real_data):
    path = real_data / "un_votes_2018_2019_long.csv"
    assert read_sets(path, **advice(path)).shape == (193, 122)


def test_a_sparse_long_table():
    random = np.random.default_rng(0)
    columns = {"comment-id": 80, "voter-id": 150, "vote": 3}
    cells = {name: random.integers(0, top, 600) - 1 for name, top in columns.items()}
    source = table(cells | {"seconds": random.uniform(1, 9, 600)})
    sets = read_sets(source, **advice(source))
    assert set(sets.items) == set(map(str, cells["voter-id"]))
    assert read_sets(table(cells)).items == sets.items


def test_a_code_that_was_forgotten_is_asked_for():
    source = table(battery("v{}", [1, 6] * 9 + [7, 9]))
    codes = advice(source, codes={1: "yes", 6: "no", 9: "unknown"})["codes"]
    assert read_sets(source, codes=codes).known.mean() == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("odd", "beside"),
    [
        ({"q1": (9, [3, 4, 5]), "q2": (8, [1, 7])}, {"nps": numbers(0, 10)}),
        ({"q1": (55, [3]), "q2": (6, [5]), "q4": ("x", [8])}, {}),
        ({"q3": (6, [5])}, battery("z{}", range(1, 8))),
        ({"q3": (-1, [5, 6, 7])}, {"age": numbers(18, 80)}),
    ],
)
def test_one_message_covers_all_codes_and_slips(odd, beside):
    columns = RATINGS | beside
    written = columns | {name: with_cells(columns[name], *odd[name]) for name in odd}
    blank = columns | {name: with_cells(columns[name], "", odd[name][1]) for name in odd}
    sets = read_sets(table(written), codes=advice(table(written))["codes"])
    np.testing.assert_array_equal(sets.cells, read_sets(table(blank)).cells)


def test_the_scale_that_a_message_offers_keeps_the_numbers():
    columns = RATINGS | {"q1": with_cells(RATINGS["q1"], 9, [3, 4])}
    sets = read_sets(table(columns), scale=advice(table(columns))["scale"])
    np.testing.assert_allclose(values(sets)[:, 0], columns["q1"].astype(float))


def test_unknown_and_misspelt_words():
    columns = battery("q{}", AGREEMENT)
    columns["q1"][:2], columns["q2"][:30] = "Strongly agree", ""
    written = {"q1": with_cells(columns["q1"], "Strongly agre", [0, 1])}
    written["q2"] = with_cells(columns["q2"], "Never been there", slice(30))
    sets = read_sets(table(columns | written), **advice(table(columns | written)))
    np.testing.assert_array_equal(sets.cells, read_sets(table(columns)).cells)


@pytest.mark.parametrize(
    ("columns", "code"),
    [(RATINGS, 99), (RATINGS, -99), ({"q1": np.linspace(1.5, 90, 120)}, -999)],
)
def test_a_plain_code_for_no_answer_needs_no_message(columns, code):
    other = {"q9": np.array(columns["q1"])[::-1]}
    coded, blank = (
        read_sets(table(columns | other | {"q1": with_cells(columns["q1"], cell, slice(9))}))
        for cell in (code, "")
    )
    np.testing.assert_array_equal(coded.cells, blank.cells)
    assert f"Read {code} among" in " ".join(coded.origin.notes)


def test_codes_give_own_words_their_levels():
    source = upload("firm,quality,service\nA,VG,G\nB,G,F\nC,VG,F")
    assert "codes=" in refusal(read_sets, source, purpose="rank")
    sets = read_sets(source, purpose="rank", codes={"VG": 3, "G": 2, "F": 1})
    np.testing.assert_allclose(values(sets), [[3, 2], [2, 1], [3, 1]])


def test_a_ranking_drops_no_column_in_silence():
    source = upload("firm,mass,finish,quality\nA,10 kg,matt,4\nB,20 kg,gloss,5")
    sets = read_sets(source, purpose="rank", **advice(source, purpose="rank"))
    assert "'finish'" in sets.origin.notes[0]


def test_a_word_among_measurements_can_be_given_a_number():
    source = upload("firm,price\nA,10.5\nB,free\nC,20.5")
    assert "codes=" in refusal(read_sets, source)
    assert read_sets(source, codes={"free": 0.5}).origin.measured["price"].tolist() == [
        10.5,
        0.5,
        20.5,
    ]


def test_samples_are_read_with_the_codes_that_a_message_asks_for():
    tables = upload("who,a,b\nx,-1,1\ny,1,Meh"), upload("name,a,b\np,1,0\nq,0,1")
    with pytest.raises(InputError, match=r"'-1' is none of the answers.*codes="):
        read_together(tables)
    samples, _ = read_together(tables, codes={-1: "no", "Meh": "abstain"})
    assert samples.score().tolist() == [[-1, 1], [1, 0]]


def test_a_criterion_that_the_samples_lack_can_be_left_out():
    tables = upload("who,a\nx,1.5"), upload("name,a,size\np,1.5,40\nq,2.5,60")
    with pytest.raises(InputError, match=r"lacks 'size'.*ignore=\['size'\]"):
        read_together(tables)
    assert [sets.criteria for sets in read_together(tables, ignore="size")] == [("a",)] * 2


@pytest.mark.parametrize(
    "options",
    [
        *({name: "absent"} for name in ["use", "categories", "compare", "item_weights", "purpose"]),
        *({"codes": codes} for codes in ["1=yes", {1: "yes"}]),
        *({"scheme": scheme} for scheme in [{}, {"questions": [1]}, "text"]),
        {"labels": {"other": "Some text"}},
        {"scale": (11, 20)},
    ],
)
def test_an_option_that_cannot_apply_is_named(options):
    assert f"{next(iter(options))}=" in refusal(read_sets, table(RATINGS), **options)
