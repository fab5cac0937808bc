"""The statistics of `acquire`, against SciPy."""

import json
import random
from collections import Counter
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

MEASURES = ["mi", "chi2", "permutation_entropy"]


def write(name, text):
    Path(name).write_text(" . ".join(map(" ".join, text)))


def table_of(phrase, text):
    """Slides the phrase over every clause, ends included. The empty cell takes the remaining words."""
    table, edge = np.zeros((2,) * len(phrase)), [None] * (len(phrase) - 1)
    for clause in text:
        padded = edge + clause + edge
        for start in range(len(clause) + len(edge)):
            table[tuple(int(padded[start + at] == word) for at, word in enumerate(phrase))] += 1
    table.flat[0] -= table.sum() - sum(map(len, text))
    return table


@pytest.mark.parametrize("size", [6, 25, 120])
def test_measures_and_their_tests(run, clauses, size):
    text, chance = clauses(size, 600, 25), random.Random(size)
    windows = Counter(tuple(c[at : at + n]) for c in text for n in (2, 3, 4) for at in range(len(c) - n + 1))
    write("corpus.txt", text)
    lines = (
        f"{' '.join(phrase)}\t{at % 3 // 2}\n"
        for at, phrase in enumerate(chance.sample(sorted(windows), size))
    )
    Path("list.tsv").write_text("".join(lines))
    rows, agreements, separations, bins = (
        json.loads(run(f"acquire measure list.tsv --corpus corpus.txt --format json --show {part}"))
        for part in ("candidates", "agreement", "separation", "histograms")
    )

    for row in rows:
        phrase = tuple(row["phrase"].split())
        table = table_of(phrase, text)
        test = stats.chi2_contingency(table, correction=False)
        mi = stats.entropy(table.ravel(), test.expected_freq.ravel(), base=2)
        entropy = stats.entropy([windows[order] for order in set(permutations(phrase))])
        assert [row["count"], *map(row.get, MEASURES)] == pytest.approx(
            [windows[phrase], mi, test.statistic, entropy]
        )

    values = {measure: np.array([row[measure] for row in rows]) for measure in MEASURES}
    ranks = [
        stats.rankdata(sign * values[measure]) for measure, sign in zip(MEASURES, (-1, -1, 1), strict=True)
    ]
    assert [row["average_rank"] for row in rows] == pytest.approx(np.mean(ranks, axis=0))
    for row, (first, second) in zip(agreements, combinations(MEASURES, 2), strict=True):
        assert (row["tau"], row["p"]) == pytest.approx(tuple(stats.kendalltau(values[first], values[second])))
    labels = np.array([row["label"] == 1 for row in rows])
    for row in separations:
        own = values[row["measure"]]
        assert (row["d"], row["p"]) == pytest.approx(tuple(stats.ks_2samp(own[labels], own[~labels])))
    assert [sum(row[kind] for row in bins) for kind in ("expressions", "others")] == pytest.approx([3, 3])


def test_corpora_with_tied_and_missing_counts(run, clauses):
    texts, phrases = [clauses(seed, 300, 40) for seed in (1, 2)], [("w1", f"w{n}") for n in range(60)]
    write("a.txt", texts[0])
    write("b.txt", texts[1])
    Path("list.txt").write_text("\n".join(map(" ".join, phrases)))
    [row] = json.loads(run("acquire compare list.txt --corpus a.txt b.txt --format json"))
    counts = [[table_of(phrase, text).flat[-1] for phrase in phrases] for text in texts]
    tau, p = stats.kendalltau(*counts)
    assert (row["tau"], row["p"], row["q"], row["first_total"]) == pytest.approx(
        (tau, p, (1 + tau) / 2, sum(counts[0]))
    )
