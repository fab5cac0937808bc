"""gensim's Phrases, in two passes, as its users would train and serve it."""

import pickle
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from gensim.models.phrases import Phrases  # type: ignore[import-untyped]

app = FastAPI()


def train(path: Path, **options: Any) -> tuple[Any, Any]:
    def sentences() -> Iterable[list[str]]:
        with open(path) as lines:
            yield from map(str.split, lines)

    first = Phrases(sentences(), min_count=5, **options).freeze()
    return first, Phrases((first[words] for words in sentences()), min_count=5, **options).freeze()


@cache
def model() -> Any:
    return pickle.loads(Path("gensim.pickle").read_bytes())


@app.get("/healthz")
async def health() -> dict[str, int]:
    return {"passes": len(model())}


@app.post("/segment")
async def segment(request: dict[str, str]) -> dict[str, list[str]]:
    first, second = model()
    words = re.findall(r"\w+(?:'\w+)*|\S", request["text"].lower())
    return {"units": [unit for unit in second[first[words]] if "_" in unit]}
