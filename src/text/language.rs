//! A language's tag, and the few spelling rules that depend on it.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, anyhow};
use foldhash::HashSet;
use icu_locale_core::LanguageIdentifier;
use serde::{Deserialize, Serialize};

use super::Key;
use super::fold::Folding;

/// The rules by which one language's text is split and folded. Any BCP 47 tag gives one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language {
    tag: LanguageIdentifier,
    pub(super) folding: Folding,
    /// Abbreviations whose full stop ends no sentence.
    pub(super) abbreviations: HashSet<Key>,
    /// Abbreviations that end a sentence when a capital follows.
    pub(super) closing_abbreviations: HashSet<Key>,
}

impl Language {
    /// The tag without its region or script: `pt` for `pt-BR`.
    pub fn code(&self) -> &str {
        self.tag.language.as_str()
    }

    /// Whether a verb's prefix may stand alone at the end of its clause: "steht früh auf".
    pub fn separates_verbs(&self) -> bool {
        matches!(self.code(), "de" | "nl" | "af" | "lb")
    }

    /// Whether a capital marks any noun, and so is no sign of a name.
    pub fn capitalises_nouns(&self) -> bool {
        matches!(self.code(), "de" | "lb")
    }

    /// A folded word with a capital.
    pub fn capitalise(&self, word: &str) -> String {
        let mut letters = word.chars();
        let capital = letters.next().map(|first| match first {
            'i' if self.folding == Folding::Turkic => 'İ',
            _ => icu_casemap::CaseMapper::new().simple_titlecase(first),
        });
        capital.into_iter().chain(letters).collect()
    }

    /// Whether `word` and an apostrophe are a word of their own before another, as in l'eau.
    pub(super) fn elides(&self, word: &str) -> bool {
        let among = |list: &str| list.split(' ').any(|item| item.eq_ignore_ascii_case(word));
        match self.code() {
            "it" => true,
            "fr" => among("l d j m n s t c ç qu jusqu lorsqu puisqu quoiqu"),
            "ca" | "oc" => among("l d m n s t qu"),
            _ => false,
        }
    }

    /// Whether other tokenizers cut `token` off a word that this one keeps whole.
    pub(super) fn is_contraction_tail(&self, token: &str) -> bool {
        self.code() == "en"
            && token.len() <= "’ll".len()
            && token.contains(super::chars::is_apostrophe)
            && ["n't", "'s", "'m", "'d", "'ll", "'re", "'ve"].contains(&&*self.fold(token))
    }

    /// The words as they are written together: with spaces, where the script has them.
    pub fn join<S: AsRef<str>>(&self, words: impl IntoIterator<Item = S>) -> String {
        use super::chars::{Class, class};
        let unspaced = |c: Option<char>| c.is_some_and(|c| class(c) == Class::Unspaced);
        let mut text = String::new();
        let mut attached = true;
        let mut after_unspaced = false;
        for word in words {
            let word = word.as_ref();
            let starts_unspaced = unspaced(word.chars().next());
            if !(attached || after_unspaced && starts_unspaced) {
                text.push(' ');
            }
            text.push_str(word);
            attached = word.strip_suffix('\'').is_some_and(|stem| self.elides(stem));
            after_unspaced = starts_unspaced;
        }
        text
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(tag: &str) -> Result<Self, Error> {
        let tag: LanguageIdentifier = (tag.replace('_', "-").parse().ok())
            .filter(|tag: &LanguageIdentifier| tag.language.as_str().len() <= 3)
            .ok_or_else(|| {
                anyhow!("{tag:?} is not a language tag; use one like en, fr or pt-BR")
            })?;
        let code = tag.language.as_str();
        let folding = match code {
            "tr" | "az" => Folding::Turkic,
            "bg" | "mk" => Folding::GraveMatters,
            _ => Folding::Plain,
        };
        let listed = |closing: bool| {
            let rows = include_str!("languages/abbreviations.txt").lines();
            rows.filter_map(|row| row.split_once(": "))
                .filter(|&(language, _)| language == code || language == "all")
                .flat_map(|(_, words)| words.split(' '))
                .filter(|word| word.ends_with('.') == closing)
                .map(|word| Key::of(word.trim_end_matches('.')))
                .collect()
        };
        let (abbreviations, closing_abbreviations) = (listed(false), listed(true));
        Ok(Self { tag, folding, abbreviations, closing_abbreviations })
    }
}

impl TryFrom<String> for Language {
    type Error = Error;

    fn try_from(tag: String) -> Result<Self, Error> {
        tag.parse()
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.to_string()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tag.fmt(f)
    }
}
