"""Times Phrasewise beside gensim, on the same input in one run: speed.py DATA."""

import http.client
import json
import os
import pickle
import re
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import peer
from common import (
    DATA,
    LANGUAGES,
    PROGRAM,
    SENTENCE,
    WORK,
    Word,
    command,
    fetch,
    peak,
    resident,
    rows,
    run,
    serving,
    show,
    texts,
    timed,
    tokenized,
)

BOOKS = DATA / "corpora/en/books-2.jsonl.zst"
ONE_CORE = ("taskset", "-c", "0")


def prepare(name: str, *corpora: Path) -> tuple[Path, Path]:
    """The text as tokens, and raw."""
    (WORK / f"{name}.txt").write_text("\n\n".join(text for corpus in corpora for text in texts(corpus)))
    return tokenized(f"{name}.tok", *corpora), WORK / f"{name}.txt"


def train_beside_gensim(name: str, corpus: Path) -> None:
    tokens, raw = prepare(name, corpus)
    theirs = timed(lambda: (WORK / "gensim.pickle").write_bytes(pickle.dumps(peer.train(tokens))), runs=1)
    show(f"gensim, two passes on {name}, tokenized", theirs, "s", "")
    inputs: dict[str, list[Word]] = {
        "tokenized": [tokens, "--tokenized"],
        "raw text": [raw],
        ".jsonl.zst": [corpus],
    }
    for kind, words in inputs.items():
        ours = timed(command("train", *words, store=name))
        show(f"train {name}, {kind}", ours, "s", f"{theirs / ours:.1f} times")


def segment_beside_gensim(name: str) -> None:
    """Ours is the whole command on one core: loading the built-in model, reading, tokenizing and printing."""
    sentences = [line.split() for line in (WORK / f"{name}.tok").read_text().splitlines()]
    tokens, text = sum(map(len, sentences)) / 1e6, WORK / f"{name}.txt"
    first, second = pickle.loads((WORK / "gensim.pickle").read_bytes())
    theirs = tokens / timed(lambda: sum(len(second[first[words]]) for words in sentences), runs=3)
    show(f"gensim, frozen, on the {tokens:.1f} M ready tokens of {name}", theirs, "M tokens/s", "")
    for method in ("phrases", "chunks", "paper"):
        ours = tokens / timed(command("segment", "--method", method, text, store="empty", before=ONE_CORE))
        show(f"segment {name}, {method}", ours, "M tokens/s", f"{ours / theirs:.1f} times")
    (WORK / "plain.txt").write_text("".join(row["phrase"] + "\n" for row in rows("lexicon", store="empty")))
    limit = tokens / float(
        subprocess.check_output([PROGRAM.parent / "examples/limit", WORK / "plain.txt", text])
    )
    show("aho-corasick, the lexicon's plain forms", limit, "M tokens/s", f"{limit / theirs:.1f} times")


def beside_gensim() -> None:
    for name, corpus in {"nonfiction": DATA / "corpora/en/nonfiction.jsonl.zst", "books": BOOKS}.items():
        train_beside_gensim(name, corpus)
        segment_beside_gensim(name)
    # The built-in model has not seen this one, and so must analyse more of its words.
    prepare("eval", *sorted(DATA.glob("corpora/eval/*")))
    segment_beside_gensim("eval")
    seconds, megabytes = peak("train", DATA / "corpora/en", store="full")
    show("train all of en", seconds, "s", f"{megabytes} MB")


def from_python() -> None:
    """The wheel beside the command, both on one core, with the built-in model and the same paragraphs."""
    (wheel,) = PROGRAM.parents[1].glob("dist/*.whl")
    shutil.unpack_archive(wheel, WORK / "wheel", "zip")
    script = """
import phrasewise, sys, time
texts, started = sys.stdin.read().split("\\n\\n"), time.perf_counter()
units = phrasewise.load("en", store=".").segment_many(texts)
print(time.perf_counter() - started)
"""
    text = WORK / "eval.txt"
    python, source, calls = [*ONE_CORE, sys.executable, "-c", script], text.read_bytes(), []
    whole = timed(
        lambda: calls.append(float(subprocess.check_output(python, input=source, cwd=WORK / "wheel")))
    )
    theirs = timed(command("segment", text, store="empty", before=ONE_CORE))
    for name, ours in (("load and segment_many", statistics.median(calls)), ("start to exit", whole)):
        show(f"Python, 4 M tokens, {name}", ours, "s", f"{theirs / ours:.0%} of the command")


def wrk(url: str, text: str | None = None) -> float:
    """Requests a second."""
    script = WORK / "request.lua"
    post = f'wrk.method = "POST"; wrk.body = [==[{json.dumps({"text": text})}]==]'
    post += '; wrk.headers["Content-Type"] = "application/json"'
    script.write_text(post if text else "")
    report = subprocess.check_output(["wrk", "-t1", "-c16", "-d4s", "-s", script, url], text=True)
    assert "Non-2xx" not in report, report
    return float(re.findall(r"Requests/sec: +(\S+)", report)[0])


def p99_at(rate: float, url: str, text: str) -> float:
    """Milliseconds under wrk, with each connection pausing so that all together ask at about `rate`."""
    connections = max(1, round(rate / 1000 * 2.2))
    wrk(url, text)
    with open(WORK / "request.lua", "a") as script:
        script.write("; function delay() return 2 end")
    line = ["wrk", "-t1", f"-c{connections}", "-d5s", "--latency", "-s", str(WORK / "request.lua"), url]
    report = subprocess.check_output(line, text=True)
    figure, unit = re.findall(r"99% +([\d.]+)(\w+)", report)[0]
    show("the same, paced", float(re.findall(r"Requests/sec: +(\S+)", report)[0]), "requests/s", "")
    return float(figure) * {"us": 0.001, "ms": 1, "s": 1000}[unit]


def lexicon_p99(url: str) -> tuple[float, str]:
    """The worst query's, in milliseconds."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"))

    def ask(query: str) -> None:
        connection.request("GET", query)
        connection.getresponse().read()

    queries = ["", "the", "a", "s", "of+the", "the+s", "the+of+and+a", "in+spite+of", "of+z", "to+the+x"]
    queries += ["a+*+of", "*+of+the", "*+*+the", "the+*+the+the", "*+*+*", "the&min_words=10"]
    asked = [
        f"/lexicon?q={query}&method={method}&order={order}"
        for query in queries
        for method in ("phrases", "chunks", "paper", "initial")
        for order in ("count", "score", "association")
    ]
    asked += [f"/collocates?q={query}" for query in ("the", "be", "and", "of+the", "evidence", "give+up")]
    return max(
        (1000 * sorted(timed(partial(ask, query), 1) for _ in range(100))[-2], query) for query in asked
    )


def service() -> None:
    novel = (WORK / "eval.txt").read_text()[:3_000_000]
    page, cores = " ".join(novel.split()[5000:5250]), str(os.cpu_count())
    uvicorn = ["-m", "uvicorn", "peer:app", "--port", "PORT", "--workers", cores, "--no-access-log"]
    with serving([sys.executable, *uvicorn, "--app-dir", Path(__file__).resolve().parent]) as (url, _, _):
        theirs = max(wrk(f"{url}/segment", page) for _ in range(2))
    show("gensim behind FastAPI, a 250-word page", theirs, "requests/s", "")
    with serving([PROGRAM, "serve", "--store", "full", "--listen", "127.0.0.1:PORT"]) as (
        url,
        process,
        ready,
    ):
        show("server ready with all of en", ready, "s", f"{resident(process)} MB")
        ours = wrk(f"{url}/segment", page)
        show("POST /segment, that page", ours, "requests/s", f"{ours / theirs:.1f} times")
        show("its p99", p99_at(ours / 2, f"{url}/segment", page), "ms", "")
        health, sentence = wrk(f"{url}/healthz"), wrk(f"{url}/segment", SENTENCE)
        show("POST /segment, one sentence", sentence, "requests/s", f"{sentence / health:.0%} of /healthz")
        worst, query = lexicon_p99(url)
        show("GET /lexicon and /collocates, p99 of the worst of 198 queries", worst, "ms", f"`{query}`")
        show("POST /predictability, that page", wrk(f"{url}/predictability", page), "requests/s", "")
        html = "".join(f"<p>{part.replace(' the ', ' <i>the</i> ')}</p>" for part in novel.split("\n\n"))
        large = [
            ("/segment", "a 3 MB novel", {"text": novel}),
            ("/segment", "that novel as HTML", {"text": html, "markup": "html"}),
            ("/segment/batch", "10,000 lines", {"texts": novel.splitlines()[:10_000]}),
            ("/predictability", "that novel", {"text": novel}),
            ("/study", "that novel", {"text": novel}),
        ]
        for path, name, body in large:
            show(f"POST {path}, {name}", 1000 * timed(partial(fetch, url + path, body)), "ms", "")
        with ThreadPoolExecutor(4) as pool:
            novels = [pool.submit(fetch, f"{url}/predictability", {"text": novel}) for _ in range(24)]
            waits = [
                timed(partial(fetch, f"{url}/segment", {"text": SENTENCE}), 1)
                for _ in iter(novels[-1].done, True)
            ]
        show(
            "one sentence beside four such novels, p99",
            1000 * statistics.quantiles(waits, n=100)[-1],
            "ms",
            "",
        )
    (WORK / "novel.txt").write_text(novel)


def the_rest() -> None:
    show("study, that novel", timed(command("study", WORK / "novel.txt")), "s", "")
    text = WORK / "eval.txt"
    commands: dict[str, list[Word]] = {
        "segment": ["segment", text],
        "segment --format tokens": ["segment", text, "--format", "tokens"],
        "concordance": ["concordance", "give up", text, "--format", "tsv"],
        "keyness, against the novel": ["keyness", text, "--against", WORK / "novel.txt"],
    }
    for name, words in commands.items():
        show(f"{name}, 4 M tokens", timed(command(*words)), "s", "")
    lists: list[Word] = ["--list", DATA / "gold/wordnet-multiwords.txt"]
    show(
        "evaluate reference, 11 methods, 4 M tokens",
        timed(command("evaluate", "reference", WORK / "eval.txt", *lists), 1),
        "s",
        "",
    )
    show(
        "dictionary add, 14,000 phrases",
        timed(command("dictionary", "add", DATA / "dictionaries/wiktionary-en.tsv"), 3),
        "s",
        "",
    )
    lines = (WORK / "books.tok").read_text().splitlines() + (WORK / "eval.tok").read_text().splitlines()
    judged = (f"{int(len(line) % 4 > 0)}\t{line}\n" for line in (lines * 2)[:1_000_000])
    (WORK / "verdicts.tsv").write_text("".join(judged))
    mine: list[str | Path] = [PROGRAM, "acquire", "mine", WORK / "verdicts.tsv", "--format", "tsv"]
    show(
        "acquire mine, a million sentences",
        timed(lambda: subprocess.run(mine, capture_output=True, check=True), 1),
        "s",
        "",
    )
    for language in [*LANGUAGES, "ru"]:
        corpora = [BOOKS] if language == "en" else sorted(DATA.glob(f"corpora/{language}/*"))
        text = WORK / "text.txt"
        megabytes = (
            text.write_bytes("\n\n".join(part for corpus in corpora for part in texts(corpus)).encode()) / 1e6
        )
        trained = megabytes / timed(partial(run, "train", text, "--language", language, store=language), 3)
        found = megabytes / timed(
            command("segment", text, "--model", language, store=language if language == "ru" else "empty")
        )
        show(f"train and segment {language}", f"{trained:.0f} and {found:.0f}", "MB/s", "")


if __name__ == "__main__":
    show("what", "figure", "unit", "note")
    show("---", "--:", "---", "---")
    for part in (beside_gensim, from_python, service, the_rest):
        part()
