from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, final

from typing_extensions import Unpack

__all__ = ["Model", "Unit", "load_file", "load_name", "run", "train"]

_Path: TypeAlias = str | PathLike[str]
_Method: TypeAlias = Literal["phrases", "chunks", "paper", "initial"]

class _Options(TypedDict, total=False):
    method: _Method
    min_score: float | None
    always: Sequence[str]
    never: Sequence[str]

class _Filters(TypedDict, total=False):
    method: _Method
    category: str | None
    level: str | None
    min_words: int | None
    max_words: int | None
    min_count: int
    order: Literal["count", "score", "association"]

@final
class Unit:
    """One use of a phrase in a text."""

    @property
    def id(self) -> str:
        """The same for all the phrase's forms, in any model of the language."""

    @property
    def phrase(self) -> str:
        """As a dictionary would cite it."""

    @property
    def spans(self) -> list[tuple[int, int]]:
        """A slice of the text for each stretch of its words."""

    @property
    def score(self) -> float: ...
    @property
    def count(self) -> int:
        """How often the model's corpus has it."""

    @property
    def kind(self) -> Literal["phrase", "name"]: ...
    @property
    def category(self) -> str | None: ...
    @property
    def level(self) -> str | None: ...
    @property
    def gloss(self) -> str | None:
        """Its likeliest meanings here."""

@final
class Model:
    """It never changes, and its methods release the GIL, so threads can share it."""

    @property
    def language(self) -> str: ...
    def segment(self, text: str, **keywords: Unpack[_Options]) -> list[Unit]:
        """The text's units, in its order."""

    def segment_many(self, texts: Iterable[str], **keywords: Unpack[_Options]) -> list[list[Unit]]:
        """The same for each text, on all cores."""

    def tokens(
        self, text: str | Sequence[str], *, joiner: str = "_", words_only: bool = False, **keywords: Unpack[_Options]
    ) -> list[str]:
        """The tokens of a text, or your own, with each unit as one token in its citation form."""

    def predictability(self, text: str) -> dict[str, Any]:
        """The `total` and the `words`, as POST /predictability gives them."""

    def search(self, query: str = "", *, limit: int = 20, **keywords: Unpack[_Filters]) -> list[dict[str, Any]]:
        """Entries of the lexicon, as GET /lexicon gives them."""

    def collocates(self, words: str, *, limit: int = 20) -> list[dict[str, Any]]:
        """The partners of a word or a phrase, as GET /collocates gives them."""

    def export(self) -> bytes:
        """A model that `train` made, as a file that `load` and `phrasewise models import` read."""

    def publish(self, name: str, *, store: _Path | None = None, replace: bool = False) -> str:
        """Stores a model that `train` made, and returns its version."""

def load_name(name: str, store: _Path | None) -> Model: ...
def load_file(path: _Path) -> Model: ...
def train(corpus: list[Any], settings: dict[str, Any]) -> Model: ...
def run(arguments: list[str]) -> int: ...
