"""The exports, loaded by Anki's and Lute's own importers. Yomitan has no package to do so."""

import json
import os
import re
import subprocess
import zipfile
from contextlib import closing
from pathlib import Path

import anki.collection
import anki.lang
import pytest
from anki.consts import MODEL_CLOZE
from lute.app_factory import create_app
from lute.db import db
from lute.language.service import Service as Languages
from lute.models.repositories import LanguageRepository
from lute.read.render.service import Service as Pages
from lute.term.model import Repository
from lute.termimport.service import Service as Importer

BOOK = """The plane took off at noon. Of course she picked up the book, and of course he picks it up too.

Neither the tall man in the green coat nor I lost my temper. She zapped out."""
SEQUEL = "He took off his coat, and then he chickened out."


@pytest.fixture
def export(run):
    """Writes a text's study list to a file. "zap out" has no gloss."""
    Path("bare.csv").write_text("zap out\n")
    run("dictionary add bare.csv")

    def write(text, options):
        Path("book.txt").write_text(text, "utf-8")
        Path("export.txt").write_text(run(f"study book.txt {options}"), "utf-8")
        return os.path.abspath("export.txt")

    return write


def new_anki(folder, menus="en_US"):
    """A collection whose owner has a note for "take off", and has last used Cloze."""
    anki.lang.set_lang(menus)
    cards = anki.collection.Collection(str(folder / f"{menus}.anki2"))
    kinds = sorted(cards.models.all(), key=lambda kind: kind["id"])
    basic, cloze = kinds[0], next(kind for kind in kinds if kind["type"] == MODEL_CLOZE)
    for kind, fields in [(basic, ["take off", "my own"]), (cloze, ["{{c1::gap}}", ""])]:
        note = cards.new_note(kind)
        note.fields = fields
        cards.add_note(note, cards.decks.id("Mine"))
    cards.models.set_current(cloze)
    return closing(cards)


def into_anki(cards, path):
    """Accepts what the import dialog offers."""
    offered = cards.get_csv_metadata(path, None)
    cards.import_csv(anki.collection.ImportCsvRequest(path=path, metadata=offered))


def notes(cards, search):
    found = [cards.get_note(number) for number in cards.find_notes(search)]
    by_front = {note.fields[0]: note for note in found}
    assert len(by_front) == len(found)
    return by_front


def test_anki_makes_basic_notes_in_our_deck_in_every_language_of_its_menus(export, tmp_path):
    path = export(BOOK, "--format anki")
    for _, menus in anki.lang.langs:
        with new_anki(tmp_path, menus) as cards:
            into_anki(cards, path)
            ours = notes(cards, "deck:Phrasewise::English")
            assert "pick up" in ours, menus
            assert {note.mid for note in ours.values()} == {notes(cards, "deck:Mine")["take off"].mid}, menus
            assert all(note.tags == ["phrasewise"] and "<b>" in note.fields[1] for note in ours.values())


def test_anki_updates_only_our_notes_with_the_sense_of_the_new_example(export, tmp_path):
    with new_anki(tmp_path) as cards:
        into_anki(cards, export(BOOK, "--format anki"))
        before = notes(cards, "tag:phrasewise")
        first = before["take off"]
        assert first.fields[1].startswith("The plane <b>took off</b> at noon.<br><br>leave the ground")
        first.add_tag("hard")
        cards.update_note(first)

        into_anki(cards, export(SEQUEL, "--format anki"))
        after = notes(cards, "tag:phrasewise")
        assert after.keys() == before.keys() | {"chicken out"}
        second = after["take off"]
        assert (second.id, second.tags) == (first.id, ["hard", "phrasewise"])
        assert "<b>took off</b> his coat" in second.fields[1] and "<br>remove clothing" in second.fields[1]
        own = notes(cards, "deck:Mine")["take off"]
        assert (own.fields, own.tags) == (["take off", "my own"], [])


class Lute:
    """Lute's database, with its own definition of English."""

    def __init__(self):
        Languages(db.session).load_language_def("English")
        self.english = LanguageRepository(db.session).find_by_name("English")

    def load(self, path, update=False):
        Importer(db.session).import_file(path, create_terms=True, update_terms=update)

    def term(self, text):
        return Repository(db.session).find(self.english.id, text)

    def save(self, text):
        """Saves a term as the learner would."""
        terms = Repository(db.session)
        term = terms.find_or_new(self.english.id, text)
        term.translation, term.term_tags, term.status = "my own", ["mine"], 4
        terms.add(term)
        terms.commit()

    def highlights(self, text):
        """The terms of several words that a page shows, each with its parents."""
        items = Pages(db.session).get_textitems(text, self.english)
        terms = [item.term for item in items if item.token_count > 1]
        return {plain(term.text): [plain(parent.text) for parent in term.parents] for term in terms}


def plain(term):
    return term.replace("\N{ZERO WIDTH SPACE}", "")


@pytest.fixture
def lute(tmp_path):
    config = tmp_path / "lute.yml"
    config.write_text(f"ENV: prod\nDBNAME: lute.db\nDATAPATH: {tmp_path / 'lute'}\n")
    with create_app(str(config)).app_context():
        yield Lute()


def test_lute_highlights_every_phrase_in_the_forms_of_the_text(export, lute):
    lute.load(export(BOOK, "--format lute"))
    assert lute.highlights(BOOK) == {
        "took off": ["take off"],
        "of course": [],
        "picked up": ["pick up"],
        "picks it up": ["pick up"],
        "Neither the tall man in the green coat nor": ["neither … nor"],
        "lost my temper": ["lose one's temper"],
        "zapped out": ["zap out"],
    }


def test_lute_takes_forms_that_differ_only_in_capitals_or_apostrophes(export, lute):
    text = "Picked up, it fell. We picked up a book. It’s up to you. It's up to you. First come first served."
    lute.load(export(text, "--format lute"))
    shown = lute.highlights(text)
    assert shown["picked up"] == ["pick up"]
    assert shown["First come first served"] == []


def test_lute_gets_the_glosses_though_a_phrase_has_none(export, lute):
    lute.load(export(BOOK, "--format lute"))
    assert not lute.term("zapped out").translation
    for text in ["took off", "take off"]:
        assert lute.term(text).translation.startswith("leave the ground")


@pytest.mark.parametrize(("options", "update"), [("", False), ("--known known.txt", True)])
def test_lute_keeps_what_the_learner_wrote(export, lute, options, update):
    own = ["of course", "pick up", "took off", "zapped out"]
    for text in own:
        lute.save(text)
    Path("known.txt").write_text("\n".join(["term", *(lute.term(text).text for text in own)]), "utf-8")
    lute.load(export(BOOK, f"--format lute {options}"), update)
    assert lute.term("lost my temper").translation
    for term in map(lute.term, own):
        assert (term.translation, term.term_tags, term.status) == ("my own", ["mine"], 4), term


def test_even_an_update_in_lute_keeps_tags_and_the_parents_translation(export, lute):
    lute.save("of course")
    lute.save("pick up")
    lute.load(export(BOOK, "--format lute"), update=True)
    assert lute.term("of course").term_tags == ["mine"]
    assert (lute.term("pick up").translation, lute.term("picks it up").status) == ("my own", 4)


@pytest.mark.parametrize("language", ["el", "fa", "nb", "nn", "pa", "sl"])
def test_lute_knows_the_language_by_the_name_that_we_give(run, export, lute, language):
    corpus = "alfa bravo kilo lima.\n" * 9
    Path("corpus.txt").write_text(corpus)
    run(f"train corpus.txt --language {language}")
    path = export(corpus, f"--format lute --model {language}")
    Languages(db.session).load_language_def(Path(path).read_text().splitlines()[1].split(",")[0])
    lute.load(path)


def yomitan(options=""):
    """The rows of the term banks."""
    with open("phrases.zip", "wb") as out:
        command = [os.environ["PHRASEWISE"], "lexicon", "--format", "yomitan", *options.split()]
        subprocess.run(command, stdout=out, check=True)
    with zipfile.ZipFile("phrases.zip") as banks:
        names = [name for name in banks.namelist() if name.startswith("term_bank")]
        return [row for name in names for row in json.loads(banks.read(name))]


def classes(rows, term):
    return {name for row in rows if row[0] == term for name in row[3].split()}


def test_yomitan_may_undo_the_inflection_of_verbs(run):
    english = yomitan()
    # "gave it up" is found through the row of "gave up".
    for term in ["look up", "chicken out", "gave up"]:
        assert {"v", "v_phr"} <= classes(english, term), term
    assert classes(english, "right away") == classes(english, "traffic jam") == {"n", "adj"}
    assert "v" in classes(yomitan("anrufen --model de"), "anrufen")
    assert "v1" in classes(yomitan("--model ja"), "腹を立てる")


@pytest.mark.parametrize("model", ["en", "es", "fr", "de", "it", "pt", "ja", "zh"])
def test_yomitan_has_only_terms_that_a_text_may_have(run, model):
    rows = yomitan(f"--model {model}")
    unmatchable = re.compile(r"^$|^ | $|  |[…()]|\b(sb|sth|qqn|qqch|etw|jdn|jdm)\b")
    assert [row[0] for row in rows if unmatchable.search(row[0])] == []
    glossaries = [(row[0], row[5][0]) for row in rows]
    headwords = {term for term, first in glossaries if isinstance(first, str)}
    assert {first[0] for _, first in glossaries if isinstance(first, list)} <= headwords


def test_yomitan_finds_a_phrase_with_a_placeholder_by_what_fills_it(run):
    Path("mine.csv").write_text("zap sth out,remove\n")
    run("dictionary add mine.csv")
    glossaries = {row[0]: row[5] for row in yomitan()}
    assert glossaries["zap out"] == glossaries["zap it out"] == ["zap sth out", "remove (mine)"]
    assert glossaries["lose their temper"] == [["lose one's temper", ["form"]]]
