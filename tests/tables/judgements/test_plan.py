"""Columns are judged by their cells, scales have a direction, and each role has its reason."""

import json

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import penumbral as pn
from penumbral.origin import Role
from tests.paths import INPUTS
from tests.tables.judgements.surveys import (
    AGREEMENT,
    PEOPLE,
    advice,
    among,
    battery,
    numbers,
    roles,
    table,
    values,
    with_cells,
)
from tests.tables.saving import refusal, upload

ROLES, FILES = INPUTS / "roles", INPUTS / "files"
RATINGS = battery("q{}", range(1, 6))


def without_names(path):
    frame = pl.read_csv(path)
    return frame.rename({name: f"{chr(97 + at)}x" for at, name in enumerate(frame.columns)})


def measurements(seed=0, rows=PEOPLE):
    random = np.random.default_rng(seed)
    size = random.normal(size=rows)
    return {n: (50 + 5 * size + random.normal(0, 3, rows)).round(1) for n in ("ax", "bx", "cx")}


def labelled(tmp_path, columns, labels):
    pyreadstat = pytest.importorskip("pyreadstat")
    frame = pl.DataFrame({name: cells.astype(float) for name, cells in columns.items()}).to_pandas()
    pyreadstat.write_sav(frame, str(path := tmp_path / "a.sav"), variable_value_labels=labels)
    return path


def test_numbers_dates_and_places_form_no_groups():
    path = ROLES / "ids_among_measurements.csv"
    result = pn.cluster(path)
    assert roles(result)[Role.CRITERION] == ["wing", "tail", "mass"]
    pairs = pl.DataFrame({"kind": pl.read_csv(path)["kind"], "group": result.labels})
    assert pairs["group"].n_unique() == 2
    assert pairs.group_by("kind", "group").len()["len"].top_k(2).sum() >= 0.95 * len(pairs)
    assert pn.read_sets(without_names(path)).criteria == ("hx", "ix", "jx")


@pytest.mark.parametrize(
    ("cells", "because"),
    [
        (among(range(1, PEOPLE + 1)), "running number"),
        (among(range(1, 31)), "running number"),
        (np.random.default_rng(1).choice(900, PEOPLE, replace=False) + 500, "ID"),
        (np.random.default_rng(1).integers(10_000, 99_999, PEOPLE), "codes"),
        (numbers(1994, 2003), "date"),
        (numbers(1, 12), "date"),
        (1_700_000_000 + np.random.default_rng(1).integers(0, 10**6, PEOPLE), "date"),
        (among([105_780, 406_455, 582_625, 9_439_960]), "many rows share"),
        (numbers(1, 4), "lone code"),
        ([7.5] * PEOPLE, "same in every row"),
        (np.round(np.array([*measurements().values()]).T @ [0.5, 0.3, 0.2], 1), "worked out"),
    ],
)
def test_a_number_that_forms_no_groups_says_why(cells, because):
    source = table(measurements() | {"zx": cells})
    *others, last = pn.read_sets(source).origin.columns
    assert {use.role for use in others} == {Role.CRITERION}
    assert last.role is not Role.CRITERION
    assert because in last.because
    for job in ("rank", "recognise"):
        assert ("zx" in pn.read_sets(source, purpose=job).criteria) == (because != "worked out")


def test_a_close_measurement_is_no_total():
    columns = measurements()
    noise = np.random.default_rng(5).normal(0, 0.3, PEOPLE)
    columns["dx"] = (columns["ax"] / 2 + columns["bx"] / 2 + noise).round(1)
    assert pn.read_sets(table(columns)).criteria == tuple(columns)


def test_a_tables_own_total_is_no_criterion():
    sets = pn.read_sets(ROLES / "own_total.csv", purpose="rank")
    assert sets.criteria == ("technical", "communication", "leadership")
    judged = (ROLES / "own_total.csv").read_text().replace("2.5", "4.9")
    assert "Weighted score" in pn.read_sets(upload(judged), purpose="rank").criteria


def test_the_reason_shows_in_json_and_in_the_report(tmp_path):
    result = pn.rank(ROLES / "own_total.csv")
    for name in ("a.json", "a.html"):
        result.save(tmp_path / name)
    columns = json.loads((tmp_path / "a.json").read_text())["columns"]
    assert all(column["because"] for column in columns)
    assert "worked out" in columns[-1]["because"]
    assert columns[-1]["because"] in (tmp_path / "a.html").read_text(encoding="utf-8")


def test_a_scale_belongs_to_its_battery():
    result = pn.cluster(ROLES / "one_to_five_beside_bipolar.csv")
    assert list(result.origin.units.values()) == [(0.5, 5.5)] * 5 + [(-5.5, 5.5)] * 3
    assert any("reject" in line and "raise_taxes" in line for line in said(result))
    taxes = pn.read_sets(ROLES / "one_to_five_beside_bipolar.csv")[:, "raise_taxes"]
    assert (taxes.score() < 0).mean() == pytest.approx(0.88, abs=0.006)
    units = pn.read_sets(table(RATINGS | battery("z{}", range(6)))).origin.units
    assert (units["q1"], units["z1"]) == ((0.5, 5.5), (-0.5, 5.5))


def said(result):
    return [sentence for line in result.document().summary for sentence in line.split(". ")]


def test_labels_that_run_downward_turn_their_scale():
    pyreadstat = pytest.importorskip("pyreadstat")
    sets = pn.read_sets(ROLES / "labels_run_downward.sav")
    frame, _ = pyreadstat.read_sav(ROLES / "labels_run_downward.sav")
    assert sets.items == tuple(f"{number:.0f}" for number in frame["idno"])
    assert_allclose(values(sets), 7 - frame.iloc[:, 1:])
    assert sets.origin.questions[0].answers[-1] == "6 Very much like me"
    sets = pn.read_sets(ROLES / "labels_run_downward.csv")
    golf = pl.read_csv(ROLES / "labels_run_downward.csv")["golf"].str.head(1).cast(int)
    assert_allclose(values(sets)[:, 1], 5 - golf)


@pytest.mark.parametrize(("suffix", "unloved"), [("sav", "Wants to be rich"), ("csv", "golf")])
def test_what_few_want_is_never_called_supported(suffix, unloved):
    if suffix == "sav":
        pytest.importorskip("pyreadstat")
    lines = " ".join(said(pn.cluster(ROLES / f"labels_run_downward.{suffix}")))
    before, _, _ = lines.partition(unloved)
    assert before.rfind("reject") > before.rfind("support")


def test_ends_that_do_not_tell_the_direction_are_quoted():
    scale = ["1 - Left", "2", "3", "4", "5 - Right"]
    result = pn.cluster(table(battery("q{}", scale) | {"q5": among(scale[3:] * 9 + scale[:1])}))
    lines = " ".join(said(result))
    assert "Right" in lines
    assert "support" not in lines
    assert "reject" not in lines


@pytest.mark.parametrize("options", [range(1, 6), AGREEMENT, [1.5, 20.5, 7.25], ["yes", "no"]])
def test_reverse_turns_a_scale_also_in_a_later_table(options):
    source = table(battery("q{}", options))
    plain, turned = pn.read_sets(source), pn.read_sets(source, reverse="q2..q3")
    assert_allclose(turned.cells[:, 1:3], plain.cells[:, 1:3, ::-1], atol=1e-12)
    assert_array_equal(turned.cells[:, ::3], plain.cells[:, ::3])
    scheme = json.loads(json.dumps(turned.origin.scheme()))
    assert_array_equal(pn.read_sets(source, scheme=scheme).cells, turned.cells)


def test_background_only_describes():
    sets = pn.read_sets(table(RATINGS | {"town": among(["Ely", "Rye"])}), background="q1..q2")
    assert sets.criteria == ("q3", "q4")
    assert [each.name for each in sets.origin.background] == ["q1", "q2", "town"]
    assert pn.rank(ROLES / "own_total.csv", background="Weighted score").origin.background
    assert "reverse=" in refusal(pn.read_sets, table(RATINGS), background="q1", reverse="q1")


def test_labels_for_no_answer_in_any_words(tmp_path):
    scale = {1: "Nunca lo hago", 2: "A ratos", 3: "A menudo", 4: "A diario"}
    scale |= {-1: "Omitida", 8: "Ignora", 99: "Calla"}
    columns = battery("p{}", [1, 2, 3, 4, 1, 2, 3, 4, -1, 8, 99], 3)
    columns["p4"] = among([1, 2, 3, 4])
    sets = pn.read_sets(labelled(tmp_path, columns, dict.fromkeys(columns, scale)))
    given = np.array([*columns.values()], float).T
    assert_allclose(values(sets), np.where((given > 0) & (given < 5), given, np.nan))


def test_a_label_that_nobody_chose_is_no_level(tmp_path):
    pytest.importorskip("pyreadstat")
    result = pn.cluster(FILES / "unused_label.dta")
    assert {str(question.kind) for question in result.origin.questions} == {"vote"}
    assert any("support" in line and "lights" in line for line in said(result))
    scale = {0: "Filtro", 1: "Poco", 2: "Algo", 3: "Mucho"}
    columns = battery("p{}", [1, 2, 3])
    sets = pn.read_sets(labelled(tmp_path, columns, dict.fromkeys(columns, scale)))
    assert set(sets.origin.units.values()) == {(0.5, 3.5)}


def test_a_form_in_another_language():
    found = roles(pn.read_sets(ROLES / "portuguese_form.csv"))
    names = pl.read_csv(ROLES / "portuguese_form.csv").columns
    assert (found[Role.BACKGROUND], found[Role.CRITERION]) == (names[1:4], names[4:])


def test_neither_postcode_nor_region_counts():
    sets = pn.read_sets(ROLES / "postcode_and_region.csv")
    assert len(sets) + len(sets.origin.skipped) == 80
    assert all(name.startswith("Which of these") for name in sets.criteria)


def test_a_question_about_a_duration_is_background():
    assert pn.read_sets(ROLES / "tenure_question.csv").origin.columns[0].role is Role.BACKGROUND


def test_the_time_that_a_survey_took_is_bookkeeping():
    sets = pn.read_sets(FILES / "duration_survey.xlsx")
    assert (len(sets), sets.origin.columns[1].kind) == (30, "bookkeeping")


@pytest.mark.parametrize("as_dates", [False, True])
def test_the_latest_vote_counts(as_dates):
    votes = pl.read_csv(ROLES / "changed_votes.csv")
    latest = votes.sort("timestamp").unique(["voter-id", "comment-id"], keep="last")
    if as_dates:
        votes = votes.with_columns(pl.from_epoch("timestamp").dt.strftime("%d %b %Y %H:%M:%S"))
    sets = pn.read_sets(upload(votes.sample(fraction=1, shuffle=True, seed=0).write_csv()))
    for voter, comment, vote, _ in latest.rows():
        assert sets[voter, comment].score().item() == vote


def test_many_dated_ratings_of_each_item_are_averaged():
    rows = "".join(f"{i},speed,{n},2024-01-0{n}\n" for i in "AB" for n in (1, 3, 5))
    assert_allclose(values(pn.read_sets(upload("item,criterion,rating,date\n" + rows))), 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ((ROLES / "weight_typo.csv").read_text(), "'0.5x' is no weight"),
        ((ROLES / "weight_typo.csv").read_text().replace("0.5x", ""), "weight of 'quality' blank"),
        ("car,a,b\nweights,0.5x,0.5\nx,1,2\ny,2,1", "'0.5x' is no weight"),
        ("car,a,b\nweights,,0.5\nx,1,2\ny,2,1", "weight of 'a' blank"),
    ],
)
def test_a_weight_that_cannot_be_read_is_never_zero(text, cause):
    assert cause in refusal(pn.rank, text)


def test_pairs_under_a_merged_heading():
    path = ROLES / "pairs_under_merged_header.csv"
    sets = pn.read_sets(path, **advice(path))
    assert (sets.family.name, sets.criteria) == ("intuitionistic", ("quality", "delivery", "price"))
    assert sets.cells[0].tolist() == [[0.6, 0.3], [0.5, 0.4], [0.7, 0.2]]


def test_a_column_called_none():
    source = table({"None": numbers(1, 5, 9)} | RATINGS)
    first = pn.read_sets(source)
    assert pn.read_sets(source, scheme=first.origin.scheme()) == first
    assert len(pn.recognise(source, patterns=pn.cluster(source, n_clusters=2)).to_frame()) == PEOPLE


@pytest.mark.parametrize("reverse", [(), "q1"])
def test_a_later_wave_may_answer_in_words(reverse):
    first = pn.read_sets(table(RATINGS), reverse=reverse)
    words = AGREEMENT[::-1] if reverse else AGREEMENT
    wave = {name: np.array(AGREEMENT)[cells.astype(int) - 1] for name, cells in RATINGS.items()}
    wave["q1"] = np.array(words)[RATINGS["q1"].astype(int) - 1]
    assert_array_equal(pn.read_sets(table(wave), scheme=first.origin.scheme()).cells, first.cells)


def test_a_large_survey_gets_one_short_question():
    columns = {}
    for name, top, size in (("a{}", 5, 12), ("b{}", 4, 20), ("c{}", 7, 12), ("d{}", 10, 12)):
        columns |= battery(name, range(1, top + 1), size)
    columns["a1"] = with_cells(columns["a1"], 8, [1, 2])
    message = refusal(pn.read_sets, table(columns))
    assert len(message) < 300
    assert all(run in message for run in ("a1..a12", "b1..b20", "c1..c12", "d1..d12"))
    assert len(pn.read_sets(table(columns), **advice(table(columns))).criteria) == 20


def test_real_answers_are_not_called_codes():
    count = np.minimum(np.random.default_rng(0).geometric(0.3, PEOPLE) - 1, 10)
    columns = RATINGS | {"liking": among([8, 9, 9, 9]), "visits": with_cells(count, 12, [0])}
    sets = pn.read_sets(table(columns), use=list(columns))
    assert_allclose(values(sets)[1:], np.array([*columns.values()], float).T[1:])


def test_choices_beside_as_many_measurements_are_asked_about():
    choices = {
        f"{word}s": among([word + n for n in "abc"], len(word)) for word in ("x", "yy", "zzz")
    }
    source = table(dict([*measurements().items()][:2]) | choices)
    assert pn.read_sets(source, **advice(source)).criteria == ("ax", "bx")


def test_judges_under_any_heading_are_asked_about():
    source = upload("Bewerber,Prüfer,x,y\nAda,K,4,5\nAda,H,3,4\nBo,K,2,2\nBo,H,1,3")
    assert pn.read_sets(source, purpose="rank", **advice(source, purpose="rank")).items == (
        "Ada",
        "Bo",
    )


def random_table(seed):
    """A survey, votes or measurements, with some of what stands beside them in real files."""
    random = np.random.default_rng(seed)
    rows, trait = int(random.choice([40, 120, 450])), random.normal(size=450)

    def graded(levels):
        shares = 1 / (1 + np.exp(-trait - random.normal(size=450) - random.normal()))
        return np.array(levels)[(shares * len(levels)).astype(int)][:rows]

    scales = [range(1, 6), range(11), range(-3, 4), AGREEMENT, ["no", "abstain", "yes"], [0, 1]]
    columns = measurements(seed, rows) if seed % 3 == 0 else {}
    for stem in () if columns else random.choice(["Q1_", "b", "Rate - "], 1 + seed % 2, False):
        scale = scales[random.integers(len(scales))]
        columns |= {f"{stem}{part}": graded(scale) for part in range(1, random.integers(4, 8))}
    beside = {
        "who": [f"p{row}" for row in range(rows)],
        "education": random.integers(1, 6, rows),
        "wohnort": random.integers(1, 4, rows),
        "age": random.integers(18, 80, rows),
        "smoker": random.choice(["yes", "no"], rows),
        "town": random.choice(["Ely", "Rye", "Hay"], rows),
        "parks": graded(range(1, 5)),
        "nr": np.arange(rows) + 1,
    }
    return pl.DataFrame(
        columns | {name: own for name, own in beside.items() if random.random() < 0.5}
    )


def criteria_of(frame, **options):
    """Return each question that counts, with its cells in rising order."""
    sets = pn.read_sets(upload(frame.write_csv()), **options)
    cells = dict(
        zip(sets.criteria, np.sort(sets.cells, axis=0).swapaxes(0, 1).tolist(), strict=True)
    )
    return {q.name: (q, [cells[name] for name in q.criteria]) for q in sets.origin.questions}, sets


@pytest.mark.parametrize("seed", range(24))
def test_no_reading_changes_with_the_order_of_rows_or_columns(seed):
    frame, random = random_table(seed), np.random.default_rng(seed)
    mixed = frame[random.permutation(len(frame))].select(random.permutation(frame.columns).tolist())
    (expected, sets), (found, other) = criteria_of(frame), criteria_of(mixed)
    assert found == expected
    assert {b.name for b in other.origin.background} == {b.name for b in sets.origin.background}


@pytest.mark.parametrize("seed", range(24))
def test_no_criterion_changes_with_an_id_a_date_a_constant_or_a_remark(seed):
    frame, random = random_table(seed), np.random.default_rng(seed)
    rows, expected = len(frame), criteria_of(frame)[0]
    days = np.datetime64("2024-01-01") + random.integers(0, 300, rows)
    additions = {
        "lfd": random.permutation(rows) + 1,
        "kennung": [f"K{number:x}" for number in random.permutation(rows) + 4_096],
        "datum": days.astype(str),
        "Timestamp": [f"{day} 10:{row % 60:02}:11" for row, day in enumerate(days)],
        "welle": [random.choice(["1", "3", "2024", "spring"])] * rows,
        "notiz": [f"Called back {row} times, in vain" if row % 3 else None for row in range(rows)],
    }
    for name, cells in additions.items():
        more = frame.clone().insert_column(random.integers(frame.width + 1), pl.Series(name, cells))
        assert criteria_of(more)[0] == expected, name


def test_every_partition_reads_numbers_as_the_whole_does():
    frames = pytest.importorskip("dask.dataframe")
    sizes = [f"{n}.{n + 100}.445" for n in range(1, 21)] + [f"{n}.445" for n in range(1, 21)]
    frame = pl.DataFrame({"size": sizes, "mass": np.linspace(1, 9, 40) ** 2}).to_pandas()
    result = pn.cluster(frames.from_pandas(frame, npartitions=2), n_clusters=2)
    assert result.origin.measured["size"].tolist() == [int(n.replace(".", "")) for n in sizes]


def test_many_statements_are_read_as_a_few_are():
    random = np.random.default_rng(0)
    votes = random.choice([1, 0, -1, np.nan], (30, 150), p=[0.2, 0.1, 0.2, 0.5])
    votes[:, 7] = np.nan
    rows = [f"p{i},s{k},{'?' if np.isnan(v) else int(v)}" for (i, k), v in np.ndenumerate(votes)]
    sets = pn.read_sets(upload("\n".join(["voter,statement,vote", *rows])), ignore="s0")
    assert_array_equal(sets.score(), np.delete(votes, [0, 7], axis=1))


def test_a_level_that_is_rare_in_one_question_is_no_slip():
    columns = battery("q{}", range(1, 6)) | {"q5": numbers(1, 7), "q6": numbers(1, 7, 1)}
    columns["q1"] = with_cells(columns["q1"], 6, [0])
    assert pn.read_sets(table(columns)).known.all()


@pytest.mark.parametrize("job", ["rank", "recognise"])
def test_a_questionnaire_loses_its_bookkeeping_in_every_job(job):
    path = INPUTS / "survey_three_header_rows.csv"
    assert pn.read_sets(path, purpose=job).criteria == pn.read_sets(path).criteria
    products = battery("q{}", range(1, 6), 12) | {"weight": numbers(30, 90), "size": numbers(1, 3)}
    assert pn.read_sets(table(products), purpose=job).criteria == tuple(products)
