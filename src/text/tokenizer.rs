//! The few ways in which splitting text depends on its language.

use foldhash::HashSet;
use serde::Deserialize;

use super::Key;
use super::chars::is_unspaced;
use super::normal::{Folding, is_apostrophe};

/// Abbreviations that texts in any language have.
const INTERNATIONAL: &str = "dr prof mr mrs vs cf etc.";

/// The `[writing]` table of a language's rules. Stored models depend on it, so a change to it needs
/// a migration. Each list has spaces between its items.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Writing {
    folding: Folding,
    /// One written with its full stop may also end a sentence.
    abbreviations: String,
    /// Words that lose their vowel before an apostrophe, or `*` for any.
    elisions: String,
    /// What other tokenizers cut off a word that this one keeps whole.
    tails: String,
    /// Whether "3." is an ordinal number.
    ordinal_stops: bool,
    /// A closing quotation mark that has a space before it.
    spaced_closer: Option<char>,
}

/// Splits and folds the text of one language.
#[derive(Deserialize)]
#[serde(from = "Writing")]
pub struct Tokenizer {
    pub(super) folding: Folding,
    /// Abbreviations whose full stop ends no sentence.
    pub(super) abbreviations: HashSet<Key>,
    /// Abbreviations that end a sentence when a capital follows.
    pub(super) closing_abbreviations: HashSet<Key>,
    elisions: Vec<String>,
    tails: Vec<String>,
    pub(super) ordinal_stops: bool,
    pub(super) spaced_closer: Option<char>,
}

impl Default for Tokenizer {
    fn default() -> Self {
        Writing::default().into()
    }
}

impl From<Writing> for Tokenizer {
    fn from(writing: Writing) -> Self {
        let abbreviations = |closing: bool| {
            let all = INTERNATIONAL.split(' ').chain(writing.abbreviations.split_whitespace());
            all.filter(|word| word.ends_with('.') == closing)
                .map(|word| Key::of(word.trim_end_matches('.')))
                .collect()
        };
        let list = |words: &str| words.split_whitespace().map(String::from).collect();
        Self {
            folding: writing.folding,
            abbreviations: abbreviations(false),
            closing_abbreviations: abbreviations(true),
            elisions: list(&writing.elisions),
            tails: list(&writing.tails),
            ordinal_stops: writing.ordinal_stops,
            spaced_closer: writing.spaced_closer,
        }
    }
}

impl Tokenizer {
    /// A folded word with a capital.
    pub fn capitalise(&self, word: &str) -> String {
        let mut letters = word.chars();
        let capital = letters.next().map(|first| match first {
            'i' if self.folding == Folding::Turkic => 'İ',
            _ => icu_casemap::CaseMapper::new().simple_titlecase(first),
        });
        capital.into_iter().chain(letters).collect()
    }

    #[inline]
    pub(super) fn is_abbreviation(&self, key: Key) -> bool {
        self.abbreviations.contains(&key) || self.closing_abbreviations.contains(&key)
    }

    /// Whether `word` and an apostrophe are a word of their own before another, as in l'eau.
    pub(super) fn elides(&self, word: &str) -> bool {
        self.elisions.iter().any(|item| item == "*" || item.eq_ignore_ascii_case(word))
    }

    pub(super) fn is_contraction_tail(&self, token: &str) -> bool {
        !self.tails.is_empty()
            && token.len() <= "’ll".len()
            && token.contains(is_apostrophe)
            && self.tails.contains(&self.fold(token))
    }

    /// The words as they are written together: with spaces, where the script has them.
    pub fn join<S: AsRef<str>>(&self, words: impl IntoIterator<Item = S>) -> String {
        let unspaced = |c: Option<char>| c.is_some_and(is_unspaced);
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
