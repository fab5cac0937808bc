//! Brings a word's inflected forms to one stem.

use std::borrow::Cow;

use foldhash::HashMap;
use rust_stemmers::Algorithm;

use super::Language;

/// Snowball's stemmer for the language, after a table of irregular forms.
pub struct Stemmer {
    snowball: Option<rust_stemmers::Stemmer>,
    lemmas: HashMap<Cow<'static, str>, Cow<'static, str>>,
}

impl Stemmer {
    /// `lemmas` pairs folded forms with their lemmas, and adds to the built-in table.
    pub fn new(language: &Language, lemmas: &[(String, String)]) -> Self {
        let irregular = match language.code() {
            "en" => include_str!("languages/irregular-en.txt"),
            "de" => include_str!("languages/irregular-de.txt"),
            "es" => include_str!("languages/irregular-es.txt"),
            "fr" => include_str!("languages/irregular-fr.txt"),
            _ => "",
        };
        let families = irregular.lines().filter(|line| !line.starts_with('#'));
        let built_in = families.flat_map(|line| line.split(", ")).flat_map(|family| {
            let lemma = family.split(' ').next().unwrap_or(family);
            family.split(' ').map(move |form| (form.into(), lemma.into()))
        });
        let given = lemmas.iter().map(|(form, lemma)| (form.clone().into(), lemma.clone().into()));
        let snowball = algorithm(language.code()).map(rust_stemmers::Stemmer::create);
        Self { snowball, lemmas: given.chain(built_in).collect() }
    }

    /// The dictionary form of a folded word, if a table gives it.
    pub fn lemma(&self, word: &str) -> Option<&str> {
        self.lemmas.get(word).map(|lemma| &**lemma)
    }

    pub fn is_irregular(&self, word: &str) -> bool {
        self.lemma(word).is_some_and(|lemma| lemma != word)
    }

    pub fn stem<'a>(&'a self, word: &'a str) -> Cow<'a, str> {
        // Snowball is not linear in a word's length, and no real word is this long.
        const LONGEST: usize = 100;
        let lemma = self.lemma(word).unwrap_or(word);
        match &self.snowball {
            // Short words are mostly function words, and a contraction is not its first word.
            Some(snowball) if (4..LONGEST).contains(&lemma.len()) && !lemma.contains('\'') => {
                snowball.stem(lemma)
            }
            _ => lemma.into(),
        }
    }
}

fn algorithm(code: &str) -> Option<Algorithm> {
    Some(match code {
        "ar" => Algorithm::Arabic,
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "el" => Algorithm::Greek,
        "en" => Algorithm::English,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nb" | "nn" | "no" => Algorithm::Norwegian,
        "nl" => Algorithm::Dutch,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "ru" => Algorithm::Russian,
        "sv" => Algorithm::Swedish,
        "ta" => Algorithm::Tamil,
        "tr" => Algorithm::Turkish,
        _ => return None,
    })
}
