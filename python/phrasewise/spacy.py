"""A spaCy component. `nlp.add_pipe("phrasewise")` puts a text's units in `doc.spans["phrases"]`."""

from spacy.language import Language
from spacy.tokens import Doc, Span

from . import load

for _name in ("phrase", "gloss", "level", "score", "positions"):
    if not Span.has_extension(_name):
        Span.set_extension(_name, default=None)
if not Span.has_extension("words"):
    Span.set_extension("words", getter=lambda span: [span.doc[at] for at in span._.positions or []])


class Component:
    def __init__(self, model: str, min_score: float | None, spans_key: str) -> None:
        self.model_name = model
        self.model = load(model)
        self.min_score = min_score
        self.spans_key = spans_key

    def __reduce__(self) -> tuple[type["Component"], tuple[str, float | None, str]]:
        """Another process loads the model for itself."""
        return Component, (self.model_name, self.min_score, self.spans_key)

    def __call__(self, doc: Doc) -> Doc:
        spans = []
        for unit in self.model.segment(doc.text, min_score=self.min_score):
            pieces = (doc.char_span(start, end, alignment_mode="expand") for start, end in unit.spans)
            positions = sorted({token.i for piece in pieces for token in piece or () if not token.is_space})
            span = Span(doc, positions[0], positions[-1] + 1, label=unit.category or "phrase", kb_id=unit.id)
            span._.phrase, span._.gloss, span._.level = unit.phrase, unit.gloss, unit.level
            span._.score, span._.positions = unit.score, positions
            spans.append(span)
        doc.spans[self.spans_key] = spans
        return doc


@Language.factory("phrasewise", default_config={"model": None, "min_score": None, "spans_key": "phrases"})
def make_component(
    nlp: Language, name: str, model: str | None, min_score: float | None, spans_key: str
) -> Component:
    """Without a model, it takes that of the pipeline's language."""
    return Component(model or nlp.lang or "en", min_score, spans_key)
