"""Collocates and keyness against naive counts, SciPy and NLTK, and their TSV against pandas."""

import io
import json
import math
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pandas as pd
import pytest
from nltk.metrics import BigramAssocMeasures
from scipy.stats import chi2_contingency


def table(tsv):
    return pd.read_csv(io.StringIO(tsv), sep="\t")


def write(name, clauses):
    Path(name).write_text("".join(" ".join(clause) + ".\n\n" for clause in clauses))


def test_collocates_have_the_measures_of_nltk(run, clauses):
    text = clauses(1, 5000, 200)
    write("corpus.txt", text)
    run("train corpus.txt --language en --keep-duplicates")
    words = Counter(word for clause in text for word in clause)
    pairs = Counter(pair for clause in text for pair in pairwise(clause))
    expected = {(a, "left"): count for (a, b), count in pairs.items() if b == "w3" and count >= 5}
    expected |= {(b, "right"): count for (a, b), count in pairs.items() if a == "w3" and count >= 5}
    rows = table(run("collocates w3 --measures --format tsv"))
    assert {(row["word"], row["side"]): row["count"] for _, row in rows.iterrows()} == expected
    assert rows["score"].is_monotonic_decreasing
    for _, row in rows.iterrows():
        counts = (row["count"], (words["w3"], words[row["word"]]), words.total())
        measures = [
            14 + math.log2(BigramAssocMeasures.dice(*counts)),
            BigramAssocMeasures.pmi(*counts),
            BigramAssocMeasures.student_t(*counts),
            BigramAssocMeasures.likelihood_ratio(*counts),
        ]
        assert list(row[["score", "mi", "t_score", "log_likelihood"]]) == pytest.approx(measures, abs=1e-4)


def test_keyness_counts_the_units_of_segment(run, clauses):
    sides = {}
    for side, vocabulary in [("own", 30), ("other", 300)]:
        Path(side).mkdir()
        for part in range(3):
            write(f"{side}/{part}.txt", clauses(vocabulary + part, 600, vocabulary))
    run("train own other --language en")
    for side in ["own", "other"]:
        lines = list(
            map(json.loads, run(f"segment {side} --model en --method chunks --format json").splitlines())
        )
        uses = [(unit["phrase"], line["document"]) for line in lines for unit in line["units"]]
        size = sum(len(line["text"].split()) for line in lines)
        sides[side] = (
            Counter(phrase for phrase, _ in uses),
            Counter(phrase for phrase, _ in set(uses)),
            size,
        )
    (counts, ranges, size), (other_counts, other_ranges, other_size) = sides.values()
    rows = table(run("keyness own --against other --model en --method chunks --format tsv"))
    assert set(rows["phrase"]) == {p for p in counts if counts[p] / size > other_counts[p] / other_size}
    assert rows["log_likelihood"].is_monotonic_decreasing and (rows["against_count"] == 0).any()
    for _, row in rows.iterrows():
        phrase = row["phrase"]
        a, b = counts[phrase], other_counts[phrase]
        cells = [[a, size - a], [b, other_size - b]]
        g2 = chi2_contingency(cells, correction=False, lambda_="log-likelihood").statistic
        expected = [
            a,
            ranges[phrase],
            b,
            other_ranges[phrase],
            g2,
            math.log2(a / size / ((b or 0.5) / other_size)),
        ]
        assert list(row.iloc[2:]) == pytest.approx(expected, abs=1e-4)


def test_pandas_reads_a_concordance_with_quotation_marks(run):
    Path("a.txt").write_text('He said "never\tgive up, and left.\n\n"Give up," she said.')
    rows = table(run("concordance give a.txt --model en --format tsv"))
    assert list(rows["left"]) == ['He said "never', '"']
    assert table(run("concordance nothing a.txt --format tsv")).empty
