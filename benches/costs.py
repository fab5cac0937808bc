"""Measures starting, memory, and the features that have no peer: costs.py DATA."""

import random
import shutil
from functools import partial
from pathlib import Path

from common import DATA, LANGUAGES, PROGRAM, WORK, command, fetch, peak, resident, serving, show, texts, timed

SERVE = [str(PROGRAM), "serve", "--store", "empty", "--listen", "127.0.0.1:PORT"]
WORDS = [word for text in texts(DATA / "corpora/eval/books.jsonl.zst") for word in text.split()]


def starting() -> None:
    for language in LANGUAGES:
        start = command("segment", "--model", language, store="empty")
        start()
        text = next(texts(min((DATA / "corpora" / language).iterdir())))[:2000]
        with serving(SERVE) as (url, process, _):
            idle = resident(process)
            for path in ("segment", "predictability", "study"):
                fetch(f"{url}/{path}", {"text": text, "model": language})
            fetch(f"{url}/lexicon?model={language}")
            used = f"a server has {idle} MB, and {resident(process) - idle} more in use"
        show(f"echo … \\| phrasewise segment, {language}", 1000 * timed(start, 21), "ms", used)


def training_memory() -> None:
    for budget in (400, 600, 1000):
        seconds, megabytes = peak("train", DATA / "corpora/en", "--memory", f"{budget}M", store="tight")
        show(
            f"train all of en, --memory {budget}M", seconds, "s", f"{megabytes} MB, {megabytes / budget:.0%}"
        )


def some_phrases(count: int) -> list[str]:
    """Runs of a novel's words, which match far more often than a real dictionary's do."""
    words, chance, phrases = [word.lower() for word in WORDS if word.isalpha()], random.Random(1), set[str]()
    while len(phrases) < count:
        start = chance.randrange(len(words) - 4)
        phrases.add(" ".join(words[start : start + chance.randint(2, 4)]))
    return sorted(phrases)


def first_and_later(name: str, store: str) -> None:
    start = command("segment", store=store)
    show(f"{name}, first use", timed(start, 1), "s", f"{1000 * timed(start):.0f} ms later")


def stored_models() -> None:
    (WORK / "large.tsv").write_text("".join(f"{phrase}\tits meaning\n" for phrase in some_phrases(200_000)))
    show(
        "dictionary add, 200,000 rows",
        timed(command("dictionary", "add", WORK / "large.tsv", store="large"), 1),
        "s",
        "",
    )
    first_and_later("a model with that dictionary", "large")
    first_and_later("the model of all of en", "tight")
    shutil.copytree(Path(__file__).parents[1] / "tests/frozen/format-1", WORK / "old")
    first_and_later("a small model of format 1, migrated", "old")


def requests() -> None:
    page, phrases = " ".join(WORDS[5000:5250]), some_phrases(10_000)
    bodies: dict[str, dict[str, object]] = {
        "with its model named": {"model": "en"},
        "with its language detected": {},
        "with glosses": {"include": ["glosses"]},
        "with 10,000 always phrases": {"always": phrases},
        "with 10,000 never phrases": {"never": phrases},
    }
    with serving(SERVE) as (url, _, _):
        fetch(f"{url}/segment", {"text": page})
        for name, body in bodies.items():
            ask = partial(fetch, f"{url}/segment", {"text": page, **body})
            show(
                f"POST /segment, a page {name}",
                1000 * timed(ask, 1),
                "ms",
                f"{1000 * timed(ask, 101):.2f} ms later",
            )
        show("GET /collocates", 1000 * timed(partial(fetch, f"{url}/collocates?q=evidence"), 101), "ms", "")
    show(
        "collocates, start to exit", 1000 * timed(command("collocates", "evidence", store="empty")), "ms", ""
    )


if __name__ == "__main__":
    for part in (starting, training_memory, stored_models, requests):
        part()
