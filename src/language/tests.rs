use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::*;
use crate::text::{Kind, class};

fn split(tag: &str, text: &str) -> String {
    let mut tokens = Vec::new();
    tag.parse::<Language>().unwrap().tokenize(text, &mut tokens);
    itertools::join(
        tokens.iter().map(|token| if token.kind == Kind::End { "¶" } else { &text[token.span()] }),
        "|",
    )
}

#[test]
fn abbreviations_end_no_sentence() {
    assert_eq!(
        split("en", "Mr. J. Doe left, e.g. today. So did I. Why?"),
        "Mr.|J.|Doe|left|,|e.g.|today|.|¶|So|did|I|.|¶|Why|?|¶"
    );
    assert_eq!(split("de", "Am 3. Mai z. B. nicht."), "Am|3.|Mai|z.|B.|nicht|.|¶");
}

#[test]
fn quotations_and_book_conventions() {
    assert_eq!(
        split("en", "“Go!” she said--_well-meant_. ‘It’s 3.5.’"),
        "“|Go|!|”|she|said|--|well-meant|.|¶|‘|It’s|3.5|.|’|¶"
    );
    assert_eq!(split("fr", "Qu'il aime l’eau aujourd'hui"), "Qu'|il|aime|l’|eau|aujourd'hui|¶");
}

/// Stored models depend on all of this. If it must change, raise `RULES` and write a migration.
#[test]
fn the_treatment_of_every_character_is_pinned() {
    let (language, mut hash) = ("en".parse::<Language>().unwrap(), Xxh3::new());
    for c in ('\0'..='\u{323af}').chain('\u{e0000}'..='\u{e01ef}') {
        hash.update(format!("{:?}{}", class(c), language.fold(&format!("a{c}"))).as_bytes());
    }
    // In their order here, not the folders', so that a new language changes nothing.
    for tag in "en fr de es it pt ca oc nl pl cs sv tr az bg mk ru uk el ja zh".split(' ') {
        let language: Language = tag.parse().unwrap();
        let writing =
            language.folder.rules.split("\n\n").find(|table| table.starts_with("[writing]"));
        hash.update([&language.identity(), writing.unwrap_or("").trim()].concat().as_bytes());
    }
    assert_eq!(hash.digest(), 1502480271546803370);
}

/// A word's pieces, each with its lemmas.
fn readings(language: &Language, word: &str) -> String {
    let word = language.analyse(&language.fold(word));
    word.pieces()
        .iter()
        .map(|piece| piece.readings.iter().map(|reading| &reading.lemma).unique().join("/"))
        .join(" + ")
}

#[test]
fn words_have_their_readings() {
    for (tag, word, expected) in [
        ("en", "saw", "see/saw"),
        ("en", "organised", "organize"),
        ("en", "unfriending", "unfriend"),
        ("es", "dio", "dar"),
        ("es", "del", "de + el"),
        ("es", "déjame", "dejar + yo"),
        ("es", "hablaste", "hablar"),
        ("fr", "Avez-vous", "avoir + vous"),
        ("de", "angerufen", "an + rufen"),
        ("de", "anzurufen", "an + rufen"),
        ("it", "darò", "dare"),
        ("pt", "levá-lo", "levar + "),
    ] {
        let found = readings(&tag.parse().unwrap(), word);
        assert!(found.contains(expected), "{word} is {found}");
    }
}

#[test]
fn a_users_lemmas_come_before_all_else() {
    for (tag, form, lemma) in [
        ("en", "saw", "saw"),
        ("en", "left", "left"),
        ("es", "fue", "ir"),
        ("ru", "шла", "идти"),
        ("es", "date", "datar"),
    ] {
        let language = tag.parse::<Language>().unwrap().with_lemmas(&[(form.into(), lemma.into())]);
        assert_eq!(readings(&language, form), lemma);
    }
}

#[test]
fn an_english_form_in_s_is_both_a_verb_and_a_plural() {
    let language: Language = "en".parse().unwrap();
    for lemma in ["figure", "point", "kick", "jam", "face", "bump", "paint", "rule"] {
        let word = language.analyse(&format!("{lemma}s")).whole;
        for class in [Class::Noun, Class::Verb] {
            let is_right = |reading: &Reading| reading.class == class && reading.lemma == lemma;
            assert!(word.readings.iter().any(is_right), "{lemma}s as {class:?}");
        }
    }
}

#[test]
fn japanese_words_keep_their_endings() {
    let (language, mut tokens, mut reader) =
        ("ja".parse::<Language>().unwrap(), Vec::new(), Reader::default());
    for expected in ["声|が|聞こえない", "本|を|読んだ", "値段|が|上がって"] {
        let text = expected.replace('|', "");
        language.tokenize(&text, &mut tokens);
        reader.read(&language, None, &text, &tokens, 0..tokens.len());
        let marked = reader
            .atoms
            .iter()
            .zip(text.chars())
            .map(|(atom, c)| format!("{}{c}", if atom.starts_word { "|" } else { "" }));
        assert_eq!(&marked.collect::<String>()[1..], expected);
    }
}
