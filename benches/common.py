"""What the benchmarks share. DATA is the folder that docs/quality.md describes."""

import contextlib
import json
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).parents[1] / "target/release/phrasewise"
DATA = Path(sys.argv[1] if len(sys.argv) > 1 else "data").resolve()
LANGUAGES = ["en", "es", "fr", "de", "it", "pt", "ja", "zh"]
SENTENCE = "She looked it up in spite of him."
_FOLDER = tempfile.TemporaryDirectory()
WORK = Path(_FOLDER.name)
_OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))

Word = str | int | Path


def run(*words: Word, store: str = "full") -> str:
    command: list[str | Path] = [PROGRAM, *map(str, words), "--store", WORK / store]
    return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL)


def timed(work: Callable[[], object], runs: int = 5) -> float:
    """The median of some runs, in seconds."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def command(*words: Word, store: str = "full", before: tuple[str, ...] = ()) -> Callable[[], object]:
    line: list[str | Path] = [*before, PROGRAM, *map(str, words), "--store", WORK / store]
    quiet = subprocess.DEVNULL
    return lambda: subprocess.run(line, input=SENTENCE.encode(), stdout=quiet, stderr=quiet, check=True)


def peak(*words: Word, store: str) -> tuple[float, int]:
    """A command's seconds and megabytes."""
    timer: list[str | Path] = [
        "/usr/bin/time",
        "-f",
        "%e %M",
        PROGRAM,
        *map(str, words),
        "--store",
        WORK / store,
    ]
    seconds, kilobytes = subprocess.run(timer, capture_output=True, check=True).stderr.split()[-2:]
    return float(seconds), int(kilobytes) * 1024 // 10**6


def resident(process: int) -> int:
    """Megabytes, those of mapped files included."""
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 // 10**6


def rows(*words: Word, store: str = "full") -> Any:
    return json.loads(run(*words, "--format", "json", store=store))


def tokenized(name: str, *corpora: Path) -> Path:
    """The common input of us and the peers, so that no tokenizer decides a comparison."""
    with open(WORK / name, "w") as out:
        subprocess.run([sys.executable, DATA / "tools/tokenize", *corpora], stdout=out, check=True)
    return WORK / name


def texts(corpus: Path) -> Iterator[str]:
    for line in subprocess.check_output(["zstd", "-dc", corpus]).splitlines():
        yield json.loads(line)["text"]


def fetch(url: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    with _OPENER.open(urllib.request.Request(url, data, {"Content-Type": "application/json"})) as reply:
        return bytes(reply.read())


@contextlib.contextmanager
def serving(command: Sequence[Word]) -> Iterator[tuple[str, int, float]]:
    """A server's address, its process id, and its time to be ready. PORT stands for a free port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    words, url, started = (
        [str(word).replace("PORT", port) for word in command],
        f"http://127.0.0.1:{port}",
        time.time(),
    )
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=WORK) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(OSError):
                    fetch(f"{url}/healthz")
                    break
                time.sleep(0.005)
            yield url, server.pid, time.time() - started
        finally:
            server.terminate()


def show(*cells: object) -> None:
    print(
        "|",
        " | ".join(
            f"{cell:,.4g}"
            if isinstance(cell, float) and cell < 1e4
            else f"{cell:,.0f}"
            if isinstance(cell, float)
            else str(cell)
            for cell in cells
        ),
        "|",
        flush=True,
    )
