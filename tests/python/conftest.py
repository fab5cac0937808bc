import random
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(__file__).parents[2] / "target/release/phrasewise"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the program in a folder of its own, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PHRASEWISE", str(PROGRAM))
    monkeypatch.setenv("PHRASEWISE_STORE", str(tmp_path / "store"))
    return lambda line: subprocess.check_output([PROGRAM, *line.split()], text=True)


@pytest.fixture
def clauses():
    """Makes random clauses over a skewed vocabulary."""

    def make(seed, count, vocabulary):
        chance = random.Random(seed)
        words = (f"w{int(vocabulary ** chance.random())}" for _ in iter(int, 1))
        return [[next(words) for _ in range(chance.randint(1, 12))] for _ in range(count)]

    return make
