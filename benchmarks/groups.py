"""How well the default groups explain real votes and find known groups, and what they cost.

Name any of ``explained``, ``known``, ``verdicts``, ``sparse`` and ``speed`` to run only those.
"""

import os
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import skfuzzy
from sklearn import datasets
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from stepmix.stepmix import StepMix

from benchmarks.common import best_seconds, print_table, real_data, seconds_and_megabytes
from penumbral import FuzzyArray, cluster, read_sets
from tests.clustering.samples import (
    blobs,
    blocs,
    measured,
    one_trait,
    segments,
    sparse_votes,
    voted,
    votes_of,
)
from tests.naive.groups import hidden_votes, latent_class_likelihood, share_explained

CONVERSATIONS = {
    "House votes": "house_votes_1984.csv",
    "Polis, Brexit": "polis_brexit_votes.csv",
    "Polis, Seattle": "polis_seattle_votes.csv",
    "Polis, Bowling Green": "polis_bowling_green_votes.csv",
    "Polis, biodiversity": "polis_biodiversity_votes.csv",
}
DRAWS, SEEDS, SHUFFLES = 3, 10, 10
HEADER = ["Data", "Groups", "auto", "k-means", "Ward", "auto, count not given", "Count right"]

# Made a column at a time, so that the peak of memory is the job's and not the maker's.
LARGE_VOTES = """
import numpy as np, polars as pl
from penumbral import cluster
random = np.random.default_rng(0)
truth = random.choice(4, {count}, p=[0.4, 0.3, 0.2, 0.1])
def motion():
    whims = random.choice([1, 0, -1], len(truth), p=[0.45, 0.1, 0.45])
    votes = np.where(random.random(len(truth)) < 0.5, random.choice([1, -1], 4)[truth], whims)
    return pl.Series(np.where(random.random(len(truth)) < 0.5, np.nan, votes), nan_to_null=True)
frame = pl.DataFrame({{f"motion {{number}}": motion().cast(pl.Int8) for number in range(50)}})
cluster(frame[:500])
"""

SIZES = [(100, 8), (200, 6), (300, 12), (600, 8), (1_500, 20)]
SCALES = {"Yes or no": 2, "1 to 5": 5, "1 to 7": 7, "0 to 10": 11, "Measurements": 0}
ANSWER = "from penumbral import cluster; assert cluster({file!r}).document()"


def step_mix(votes: np.ndarray, count: int, starts: int) -> StepMix:
    options = {"n_init": starts, "random_state": 0, "progress_bar": 0}
    return StepMix(count, measurement="categorical_nan", **options).fit(votes + 1)


def explained(votes: np.ndarray, seed: int) -> list[float]:
    """Return the number of groups that ``auto`` chose, and each method's share with that many."""
    votes, left = hidden_votes(votes, seed)
    result = cluster(voted(left))
    count, filled = result.n_clusters, np.where(np.isnan(left), np.nanmean(left, axis=0), left)
    k_means = KMeans(count, n_init=10, random_state=0).fit_predict
    memberships = [
        result.memberships,
        step_mix(left, count, starts=1).predict_proba(left + 1),
        np.eye(count)[k_means(filled)],
        np.eye(count)[k_means(PCA(2, random_state=0).fit_transform(filled))],
    ]
    return [count, *(100 * share_explained(votes, left, each) for each in memberships)]


def explained_rows() -> Iterator[list[object]]:
    folder, means = real_data(), []
    for name, file in CONVERSATIONS.items() if folder else ():
        votes = votes_of(read_sets(folder / file))
        means.append(np.mean([explained(votes, seed) for seed in range(DRAWS)], axis=0))
        yield [name, *(f"{figure:.1f}" for figure in means[-1])]
    if means:
        yield ["Mean", *(f"{figure:.1f}" for figure in np.mean(means, axis=0))]


def scores(sets: FuzzyArray, truth: np.ndarray) -> list[float]:
    """Return the adjusted Rand indices of one table. Items whose truth is −1 are not scored.

    The peers get one number an answer (1, 0 or −1 for a vote), and the mean for a missing one.
    """
    degrees = sets.filled().degrees
    answers, count = degrees[..., 0] - degrees[..., -1], len(set(truth) - {-1})
    chosen = cluster(sets)
    labels = [
        cluster(sets, n_clusters=count).labels,
        KMeans(count, n_init=10, random_state=0).fit_predict(answers),
        AgglomerativeClustering(count).fit_predict(answers),
        chosen.labels,
    ]
    indices = [adjusted_rand_score(truth[truth >= 0], found[truth >= 0]) for found in labels]
    return [count, *indices, chosen.n_clusters]


def one_table(name: str, sets: FuzzyArray, truth: np.ndarray) -> list[object]:
    count, *indices, chosen = scores(sets, truth)
    right = "yes" if chosen == count else f"no: {chosen}"
    return [name, count, *(f"{index:.3f}" for index in indices), right]


def real_rows() -> Iterator[list[object]]:
    if folder := real_data():
        sets = read_sets(folder / CONVERSATIONS["House votes"], compare="party")
        party = (sets.origin.aside["party"] == "democrat").to_numpy().astype(int)
        yield one_table("House votes, by party", sets, party)
    for name in ("iris", "wine", "breast_cancer", "digits"):
        values, truth = getattr(datasets, f"load_{name}")(return_X_y=True)
        yield one_table(name.replace("_", " ").capitalize(), measured(values), truth)


def made_up(seed: int) -> dict[str, tuple[FuzzyArray, np.ndarray]]:
    random = np.random.default_rng(seed)
    sizes = random.integers(20, 250, 2 + seed % 7)
    values, truth = blobs(sizes, 6, 1, seed)
    outliers = random.uniform(-40, 40, (len(truth) // 50 + 1, 6))
    measurements = {
        "Blobs, 2 columns": blobs(sizes, 2, 0.6, seed),
        "Blobs, 20 columns": blobs(sizes, 20, 4, seed),
        "Blobs with 2% outliers": (
            np.vstack([values, outliers]),
            np.r_[truth, [-1] * len(outliers)],
        ),
        "Moons": datasets.make_moons(500, noise=0.06, random_state=seed),
        "Rings": datasets.make_circles(600, noise=0.05, factor=0.4, random_state=seed),
    }
    votes = {
        "Votes": blocs(sizes, 20, seed),
        "Votes, 60% missing": blocs(sizes, 40, seed, missing=0.6),
    }
    return {
        name: (read(table), known)
        for read, tables in ((measured, measurements), (voted, votes))
        for name, (table, known) in tables.items()
    }


def made_up_rows() -> Iterator[list[object]]:
    draws = [made_up(seed) for seed in range(100, 100 + SEEDS)]
    for name in draws[0]:
        counts, *indices, chosen = np.transpose([scores(*draw[name]) for draw in draws])
        span = " to ".join(dict.fromkeys(f"{end:.0f}" for end in (min(counts), max(counts))))
        means = (f"{index.mean():.3f}" for index in indices)
        yield [name, span, *means, f"{sum(counts == chosen)} of {SEEDS}"]


def shuffled_rows() -> Iterator[list[object]]:
    folder, random = real_data(), np.random.default_rng(0)
    for name, file in CONVERSATIONS.items() if folder else ():
        votes = votes_of(read_sets(folder / file))
        results = (cluster(voted(random.permuted(votes, axis=0))) for _ in range(SHUFFLES))
        yield [name, f"{sum(each.evidence.verdict == 'none' for each in results)} of {SHUFFLES}"]


def united_nations_rows() -> Iterator[list[object]]:
    if folder := real_data():
        file = folder / "un_votes_2018_2019_long.csv"
        sets = read_sets(file, id_col="country", criterion_col="rcid", value_col="vote")
        smaller = set(np.array(sets.items)[cluster(sets, n_clusters=2).labels == 1])
        both = {"Israel", "United States"} <= smaller
        yield [len(sets), len(smaller), "yes" if both else "no"]


def scikit_fuzzy_rows() -> Iterator[list[object]]:
    for name, count in (("iris", 3), ("wine", 3), ("breast_cancer", 2)):
        sets = measured(getattr(datasets, f"load_{name}")().data)
        own = cluster(sets, method="c-means", n_clusters=count).memberships
        peer = skfuzzy.cmeans(sets.degrees[..., 0].T, count, 2, 1e-9, 1_000, seed=0)[1].T
        gap = np.abs(np.sort(own) - np.sort(peer)).max()
        yield [name.replace("_", " ").capitalize(), f"{gap:.4f}"]


def step_mix_rows(items: int = 20_000) -> Iterator[list[object]]:
    sizes = [items * tenths // 10 for tenths in (4, 3, 2, 1)]
    votes, _ = blocs(sizes, 50, seed=0, loyalty=0.5)
    votes[np.random.default_rng(0).random(votes.shape) < 0.5] = np.nan
    start = time.perf_counter()
    peer = step_mix(votes, 4, starts=10).predict_proba(votes + 1)
    theirs, job = time.perf_counter() - start, partial(cluster, voted(votes), n_clusters=4)
    own = job().memberships
    for name, seconds, memberships in (
        ("StepMix, 10 starts", theirs, peer),
        ("`cluster`", best_seconds(job), own),
        ("With `explained` and `stability`", best_seconds(lambda: job().document(), 1), own),
    ):
        likelihood = latent_class_likelihood(votes, memberships)
        yield [name, f"{seconds:.2f}", f"{theirs / seconds:.0f}×", f"{likelihood:.5f}"]


def scale_rows(counts: tuple[int, ...] = (250_000, 500_000, 1_000_000)) -> Iterator[list[object]]:
    for count in counts:
        setup = LARGE_VOTES.format(count=count)
        seconds, megabytes = seconds_and_megabytes(setup, "assert cluster(frame).n_clusters == 4")
        yield [f"{count:,}", f"{seconds:.1f}", f"{megabytes:,.0f}"]


def verdict_rows() -> Iterator[list[object]]:
    draws = [*enumerate(product(SIZES, (2, 3, 4, 5)), start=100)]
    for name, levels in SCALES.items():
        job = partial(cluster, scale={5: (1, 5), 7: (1, 7), 11: (0, 10)}.get(levels))
        traits = [job(one_trait(*size, levels, seed)) for seed, (size, _) in draws]
        planted = [job(segments(*size, levels, k, seed)[0]) for seed, (size, k) in draws]
        right = (
            sum(each.evidence.verdict in verdicts for each in results)
            for results, verdicts in (
                (traits, ["continuum"]),
                (planted, ["separate", "overlapping"]),
            )
        )
        yield [name, *(f"{count} of {len(draws)}" for count in right)]


def style_rows() -> Iterator[list[object]]:
    options = [{}, {"centre_rows": True}, {"centre_rows": True, "n_clusters": 3}]
    for style in (0.8, 1.2, 1.6):
        draws = [segments(400, 12, 7, 3, seed, style) for seed in range(100, 105)]
        indices = [
            [
                adjusted_rand_score(truth, cluster(answers, scale=(1, 7), **each).labels)
                for each in options
            ]
            for answers, truth in draws
        ]
        yield [style, *(f"{index:.2f}" for index in np.mean(indices, axis=0))]


def sparse_rows() -> Iterator[list[object]]:
    """Time the whole answer from a long CSV file, with its reruns, in a new process."""
    cases = [(2_000, statements, 100_000, h) for h in (False, True) for statements in (500, 5_000)]
    with TemporaryDirectory() as folder:
        file = str(Path(folder, "votes.csv"))
        for people, statements, count, habits in (*cases, (20_000, 5_000, 1_000_000, False)):
            votes = sparse_votes(people, statements, count)
            passes = np.random.default_rng(0).random(count) < 0.4 * (votes["voter-id"] % 2)
            votes.assign(vote=votes["vote"].mask(passes & habits, 0)).to_csv(file, index=False)
            before = os.times()
            _, megabytes = seconds_and_megabytes("", ANSWER.format(file=file))
            seconds = sum(os.times()[2:4]) - sum(before[2:4])
            sizes = (f"{number:,}" for number in (people, statements, count))
            yield [*sizes, "yes" if habits else "no", f"{seconds:.1f}", f"{megabytes:,.0f}"]


def main(parts: list[str]) -> None:
    if "explained" in parts:
        print_table(
            f"Percent of hidden votes explained: mean of {DRAWS} draws",
            ["Data", "Groups", "auto", "StepMix", "k-means", "PCA and k-means"],
            explained_rows(),
        )
    if "known" in parts:
        print_table("Known groups in real data: adjusted Rand index", HEADER, real_rows())
        print_table(f"Known groups in made-up data: mean of {SEEDS} draws", HEADER, made_up_rows())
        print_table("Shuffled columns", ["Data", 'Answer is "no real groups"'], shuffled_rows())
        print_table(
            "United Nations votes in two groups",
            ["Countries", "In the smaller group", "Israel and the United States among them"],
            united_nations_rows(),
        )
        print_table(
            "C-means beside scikit-fuzzy",
            ["Data", "Greatest difference in a membership"],
            scikit_fuzzy_rows(),
        )
    if "verdicts" in parts:
        print_table(
            "Verdicts on 100 to 1,500 made-up respondents",
            ["Scale", "One trait is a continuum", "2 to 5 segments are groups"],
            verdict_rows(),
        )
        print_table(
            "Three segments under response styles: adjusted Rand index, mean of 5 draws",
            ["Spread of levels", "No options", "`--centre-rows`", "With `--groups 3` too"],
            style_rows(),
        )
    if "sparse" in parts:
        print_table(
            "Votes in a long table",
            ["People", "Statements", "Votes", "Half pass by habit", "Processor seconds", "Peak MB"],
            sparse_rows(),
        )
    if "speed" in parts:
        print_table(
            "20,000 × 50 votes, half missing, in 4 groups",
            ["Method", "Seconds", "Speed", "Log likelihood an item"],
            step_mix_rows(),
        )
        print_table(
            "A frame of 50 votes an item, half missing, with no options",
            ["Items", "Seconds", "Peak MB"],
            scale_rows(),
        )


if __name__ == "__main__":
    main(sys.argv[1:] or ["explained", "known", "verdicts", "sparse", "speed"])
