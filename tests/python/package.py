"""The package's own tests. test_dist.py runs them where the wheel is installed."""

import gc
import json
import os
import pickle
import subprocess
import threading
from pathlib import Path

import phrasewise
import pytest
import spacy

TEXT = "😀 Il s'est rendu compte de l'heure, bien sûr."


def command(*words, text):
    return json.loads(subprocess.check_output([os.environ["PHRASEWISE"], *words], input=text, text=True))


def test_it_agrees_with_the_command():
    model = phrasewise.load("fr")
    expected = command("segment", "--format", "json", "--offsets", "chars", "--glosses", text=TEXT)["units"]
    assert len(expected) == 2
    for unit, fields in zip(model.segment(TEXT), expected, strict=True):
        assert unit.score == pytest.approx(fields.pop("score"), abs=1e-3)
        assert unit.spans == list(map(tuple, fields.pop("spans")))
        assert {name: getattr(unit, name) for name in fields} == fields
    assert model.segment_many(iter([TEXT, ""])) == [model.segment(TEXT), []]
    assert gc.isenabled()
    assert model.tokens(TEXT) == command("segment", "--format", "tokens", text=TEXT)["tokens"]
    assert model.search("bien sûr", limit=1)[0]["id"] == expected[1]["id"]
    assert model.predictability(TEXT)["words"][0]["span"] == (2, 4)
    assert model.collocates("rendre")[0]["word"] == "compte"
    assert model.segment(TEXT, never=["bien sûr"]) == model.segment(TEXT)[:1]


def test_training_takes_paths_texts_and_tokens():
    texts = ["The red wine is on the table.", "We would like some red wine."] * 9
    Path("corpus.txt").write_text("\n\n".join(texts))
    corpora = [
        "corpus.txt",
        [Path("corpus.txt")],
        ["corpus.txt"],
        iter(texts),
        (t[:-1].split() for t in texts),
    ]
    for corpus in corpora:
        model = phrasewise.train(corpus)
        assert (model.language, model.search("red wine", method="initial")[0]["count"]) == ("en", 18)
    Path("mine.model").write_bytes(model.export())
    model.publish("mine")
    for name in ["mine", "mine.model", Path("mine.model")]:
        assert phrasewise.load(name).search("red wine", method="initial")[0]["count"] == 18


def test_errors_are_pythons_own():
    model = phrasewise.load()
    for error, call in [
        (LookupError, lambda: phrasewise.load("nothing")),
        (FileNotFoundError, lambda: phrasewise.load("./nothing.model")),
        (ValueError, lambda: phrasewise.load(__file__)),
        (FileNotFoundError, lambda: phrasewise.train("nothing.txt")),
        (ValueError, lambda: phrasewise.train(["Too short."], "en")),
        (ValueError, lambda: model.segment("", method="best")),
        (ValueError, lambda: model.segment("", min_score=2)),
        (ValueError, lambda: model.segment("\ud83d")),
        (TypeError, lambda: model.segment("", colour="red")),
        (TypeError, lambda: model.segment(b"bytes")),
        (TypeError, lambda: model.segment_many("one text")),
    ]:
        with pytest.raises(error):
            call()


def test_python_goes_on_while_a_model_trains():
    os.mkfifo("pipe")
    models = []
    trainer = threading.Thread(target=lambda: models.append(phrasewise.train("pipe", "en")))
    trainer.start()
    # The trainer waits for this, so it must not hold the GIL.
    Path("pipe").write_text("Of course. " * 9)
    trainer.join()
    assert models[0].search("of course")[0]["count"] == 9


def test_spacy_keeps_its_own_tokens_and_its_spans_survive_saving():
    nlp = spacy.blank("en")
    nlp.add_pipe("phrasewise")
    nlp.to_disk("pipeline")
    for pipeline in [nlp, spacy.load("pipeline"), pickle.loads(pickle.dumps(nlp))]:
        doc = pipeline(spacy.tokens.Doc(pipeline.vocab, ["She", "looked", "it", "up", ",", "of course"]))
        doc = spacy.tokens.Doc(pipeline.vocab).from_bytes(doc.to_bytes())
        assert [[token.i for token in span._.words] for span in doc.spans["phrases"]] == [[1, 3], [5]]
