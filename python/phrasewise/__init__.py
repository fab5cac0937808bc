"""Finds a language's multiword units, such as "in spite of", and learns more from raw text."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._native import Model, Unit

__all__ = ["Model", "Unit", "load", "train"]


def load(model: str | os.PathLike[str] = "en", *, store: str | os.PathLike[str] | None = None) -> Model:
    """Loads an exported file, a stored model, or a built-in one: en, es, fr, de, it, pt, ja or zh."""
    if isinstance(model, str) and os.sep not in model and not ("." in model and os.path.isfile(model)):
        return _native.load_name(model, store)
    return _native.load_file(model)


def train(
    corpus: str | os.PathLike[str] | Iterable[os.PathLike[str]] | Iterable[str] | Iterable[Sequence[str]],
    language: str | None = None,
    *,
    min_count: int | None = None,
    max_words: int = 10,
    corpus_only: bool = False,
    keep_duplicates: bool = False,
) -> Model:
    """Learns from a file or a folder, from several, or from any iterable of texts or of lists of tokens.

    Strings in an iterable are texts, unless each is the path of something that exists.
    """
    is_path = isinstance(corpus, str | os.PathLike)
    items: list[Any] = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    if is_path or any(isinstance(item, os.PathLike) for item in items) or all(map(_exists, items)):
        items = [Path(item) for item in items]
        for path in items:
            path.stat()
    settings = {
        "language": language,
        "min_count": min_count,
        "max_words": max_words,
        "corpus_only": corpus_only,
        "keep_duplicates": keep_duplicates,
    }
    return _native.train(items, settings)


def _exists(item: object) -> bool:
    return isinstance(item, str) and os.path.exists(item)
