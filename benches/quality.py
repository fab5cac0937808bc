"""Prints the tables of docs/quality.md: quality.py DATA."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from common import DATA, LANGUAGES, PROGRAM, WORK, Word, rows, run, show, texts, tokenized
from gensim.models.phrases import Phrases  # type: ignore[import-untyped]

MEASURES = ["sub", "exact", "mean", "mean3"]
GOLD = ["link_f1", "link_precision", "recall", "gappy_recall"]
CUTS = [0.15, 0.3]


def score(*words: str | Path) -> Any:
    """The independent scorer's figures."""
    return json.loads(subprocess.check_output([sys.executable, DATA / "tools/score", *words]))


def gensim(corpus: Path) -> Iterator[tuple[float, tuple[Any, Any]]]:
    """Two passes of NPMI over the runs between punctuation, for each cut."""
    path = WORK / "runs.txt"
    with open(corpus) as lines, open(path, "w") as out:
        out.writelines(re.sub(r"(?:^| )[^\w\s]+(?= |$)", "\n", line) for line in lines)

    def runs() -> Iterator[list[str]]:
        with open(path) as lines:
            yield from map(str.split, lines)

    counted = Phrases(runs(), min_count=8, scoring="npmi", threshold=0.1)
    for cut in CUTS:
        counted.threshold = cut
        first = counted.freeze()
        second = Phrases((first[words] for words in runs()), min_count=8, scoring="npmi", threshold=cut)
        yield cut, (first, second.freeze())


def gensim_on_text(model: tuple[Any, Any], text: Path) -> Any:
    lines = (" ".join(model[1][model[0][line.split()]]) + "\n" for line in text.read_text().splitlines())
    (WORK / "joined.txt").write_text("".join(lines))
    return score("wordnet", WORK / "joined.txt")


def gensim_on_gold(model: tuple[Any, Any], gold: Path) -> Any:
    with open(WORK / "found.cupt", "w") as out:
        for block in gold.read_text().strip().split("\n\n"):
            table = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
            units = model[1][model[0][[row[1].lower().replace("_", "-") for row in table]]]
            codes = [number for number, unit in enumerate(units, 1) for _ in unit.split("_")]
            print(
                *("\t".join([*row[:10], str(code)]) for row, code in zip(table, codes, strict=True)),
                "",
                sep="\n",
                file=out,
            )
    return score("gold", gold, WORK / "found.cupt")


def on_gold(language: str, gold: Path, measure: str, method: str = "phrases", store: str = "empty") -> Any:
    found = run("segment", gold, "--model", language, "--method", method, "--format", "cupt", store=store)
    (WORK / "found.cupt").write_text(found)
    return score(measure, gold, WORK / "found.cupt")


def built_in() -> None:
    """The built-in models, at their default settings."""
    sequoia = WORK / "sequoia-fr-dev.cupt"
    sequoia.write_bytes(subprocess.check_output(["zstd", "-dc", DATA / "gold/sequoia-fr-dev.cupt.zst"]))
    streusle = [("en", DATA / f"gold/streusle-{part}.cupt") for part in ("dev", "test")]
    for language, gold in [*streusle, ("fr", sequoia)]:
        row = on_gold(language, gold, "gold")
        show(gold.stem, *(row[measure] for measure in GOLD))
    for language in ("en", "fr", "de", "es"):
        row = on_gold(language, DATA / f"gold/parseme-{language}.cupt", "verbal")
        show(f"parseme-{language}", row["f1"], row["precision"], row["recall"], row["gappy_recall"])
    for language in LANGUAGES:
        cases = Path(__file__).parents[1] / f"tests/cases/{language}.jsonl"
        command: list[str | Path] = [sys.executable, DATA / "tools/check-phrases", cases]
        row = json.loads(subprocess.check_output(command, env={**os.environ, "PHRASEWISE": str(PROGRAM)}))[
            language
        ]
        show(language, 100 * row["found"] / row["phrases"], 100 * row["wrongly_marked"] / row["look_alikes"])


def from_a_corpus() -> None:
    """Models of one corpus, with and without its capitals and punctuation, and the phrasebook."""
    written = [text for name in ("books-1", "talk") for text in texts(DATA / f"corpora/en/{name}.jsonl.zst")]
    bare = [re.sub(r"[^\w\s'’]", " ", text.lower()) for text in written]
    for name, corpus in (("written", written), ("bare", bare)):
        (WORK / "corpus.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in corpus))
        for options in ([], ["--corpus-only"]):
            run("train", WORK / "corpus.jsonl", "--language", "en", "--forget", *options, store="own")
            row = on_gold("en", DATA / "gold/streusle-dev.cupt", "gold", store="own")
            show(" ".join([name, *options]), *(row[measure] for measure in GOLD))


def main() -> None:
    built_in()
    from_a_corpus()
    corpus = tokenized("en.tok", *sorted(DATA.glob("corpora/en/*")))
    evals = [tokenized(name, DATA / f"corpora/eval/{name}.jsonl.zst") for name in ("books", "modern")]
    run("train", corpus, "--tokenized", "--min-count", 8, "--keep-duplicates", store="tokenized")
    lists: list[Word] = [
        "--list",
        DATA / "gold/wordnet-multiwords.txt",
        "--exclude",
        DATA / "gold/wordnet-excluded.txt",
    ]
    tables = [rows("evaluate", "reference", text, "--tokenized", *lists, store="tokenized") for text in evals]
    for both in zip(*tables, strict=True):
        show(both[0]["method"], *(row[measure] for row in both for measure in MEASURES))

    for method in ("chunks", "paper"):
        row = on_gold("en", DATA / "gold/streusle-test.cupt", "gold", method)
        show("streusle-test", method, *(row[measure] for measure in GOLD))

    for cut, model in gensim(corpus):
        show(
            f"gensim {cut}",
            *(
                row[measure]
                for text in evals
                for row in [gensim_on_text(model, text)]
                for measure in MEASURES
            ),
        )
        row = gensim_on_gold(model, DATA / "gold/streusle-test.cupt")
        show("streusle-test", f"gensim {cut}", *(row[measure] for measure in GOLD))


if __name__ == "__main__":
    main()
