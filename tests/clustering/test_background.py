import numpy as np
import pandas as pd
import pytest
from scipy import stats

from penumbral import cluster
from tests.clustering.samples import segments


@pytest.fixture(scope="module")
def survey():
    (answers, truth), random = segments(150, 8, 5, 3, seed=0), np.random.default_rng(0)
    regions = np.array(["north", "south", "west"])
    return answers.assign(
        region=regions[np.where(random.random(150) < 0.25, truth, random.integers(3, size=150))],
        age=(random.normal(45, 12, 150) + 3 * truth).round(),
        weight=random.lognormal(0, 0.6, 150),
    )


def grouped(survey, **options):
    return cluster(survey, use="q1..q8", n_clusters=3, compare=["region", "age"], **options)


def p_values(result):
    return {entry["column"]: entry["p_value"] for entry in result.payload()["background"]}


def test_the_tests_are_scipys(survey):
    result = grouped(survey)
    expected = {
        "region": stats.chi2_contingency(pd.crosstab(result.labels, survey["region"])).pvalue,
        "age": stats.f_oneway(*(ages for _, ages in survey["age"].groupby(result.labels))).pvalue,
    }
    assert p_values(result) == pytest.approx(expected, rel=1e-5)


def test_weights_lower_the_base(survey):
    result, weights = grouped(survey, item_weights="weight"), survey["weight"]
    table = pd.crosstab(result.labels, survey["region"], weights, aggfunc="sum").fillna(0)
    scaled = table * weights.sum() / (weights**2).sum()
    assert p_values(result)["region"] == pytest.approx(stats.chi2_contingency(scaled).pvalue, 1e-5)
    bases = weights.groupby(result.labels).agg(lambda own: own.sum() ** 2 / (own**2).sum())
    row = next(t for t in result.document().tables if t.title == "Background").frame.row(0)
    assert row[-1] == " / ".join(f"{base:.0f}{'*' * (base < 30)}" for base in bases)
    assert "*" in row[-1]


def test_only_the_strongest_of_many_columns_get_a_table(survey):
    random, truth = np.random.default_rng(0), grouped(survey).labels
    letters = np.array(["red", "green", "blue"])
    columns = {
        f"colour {n}": letters[np.where(random.random(150) < n / 30, truth, random.choice(3, 150))]
        for n in range(30)
    }
    result = cluster(survey.assign(**columns), use="q1..q8", n_clusters=3)
    titles = [table.title for table in result.document().tables]
    shown = [int(title.split()[-1]) for title in titles if title.startswith("Groups by colour")]
    assert len(shown) == 5
    assert min(shown) >= 22
    assert set(columns) <= set(p_values(result))


@pytest.mark.parametrize("compare", [None, "region"])
def test_a_category_of_one_or_two_people_is_not_shown(survey, compare):
    rare = survey.copy()
    rare.loc[:1, "region"] = "Atlantis"
    result = cluster(rare, use="q1..q8", n_clusters=3, compare=compare)
    about_groups = {key: value for key, value in result.payload().items() if key != "items"}
    tables = [table for table in result.document().tables if table.title != "Items"]
    shown = str([(table.titles, table.frame.rows()) for table in tables]) + str(about_groups)
    assert "north" in shown
    assert "Atlantis" not in shown
    region = next(table for table in result.cross_tables if table.name == "region")
    np.testing.assert_allclose(region.values.sum(axis=1), 1)


def test_the_bases_do_not_give_away_a_category_that_is_not_shown(survey):
    rare = survey.copy()
    rare.loc[:1, "region"] = "Atlantis"
    result = grouped(rare)
    region = next(table for table in result.cross_tables if table.name == "region")
    assert region.counts.tolist() == result.groups.sizes.tolist()
    np.testing.assert_allclose(region.bases, result.groups.sizes)
