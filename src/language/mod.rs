//! What a word can be: its lemmas, its word class, and the words that it is made of.
//!
//! Each language's rules are data in its own folder, and `folders.rs` lists those.

mod atoms;
mod class;
mod edges;
mod folders;
#[cfg(feature = "train")]
pub mod identify;
pub mod inflection;
pub mod phrasebook;
mod readings;
pub mod rules;
mod splitting;
mod spread;
pub mod tagger;
mod wordlist;

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::sync::Arc;

use icu_locale_core::LanguageIdentifier;
use serde::{Deserialize, Serialize};

pub use atoms::{Atom, Reader};
pub use class::{CLASSES, Class, Roles};
pub use folders::{Grammar, built_in_models};
pub use readings::{Bond, Piece, Reading, Word};
pub use wordlist::{Handle, Sense, Wordlist};

use crate::Error;
use crate::text::Tokenizer;
use folders::Folder;
use readings::Lemmas;
use rules::Rules;

/// All that the program knows of one language. Any BCP 47 tag gives one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Language {
    tag: LanguageIdentifier,
    folder: &'static Folder,
    pub rules: &'static Rules,
    snowball: Option<frostem::Stemmer>,
    /// A user's own lemmas, which come before all else.
    lemmas: Arc<Lemmas>,
    /// Stands in for the folder's while that is being fitted.
    draft: Option<Arc<Grammar>>,
}

impl Language {
    /// The tag without its region or script: `pt` for `pt-BR`.
    pub fn code(&self) -> &str {
        self.tag.language.as_str()
    }

    /// The learned inflection and tagger. Languages without them have stems, and no word classes.
    pub fn grammar(&self) -> Option<&Grammar> {
        self.draft.as_deref().or_else(|| self.folder.grammar())
    }

    /// "give up" of "to give up", but nothing of "to some extent" or "to be honest".
    pub fn without_infinitive_marker<'a>(&self, phrase: &'a str) -> Option<&'a str> {
        let (citing, (marker, verb)) = (&self.rules.citing, phrase.split_once(' ')?);
        let is_marked = marker
            .trim_matches(['(', ')'])
            .eq_ignore_ascii_case(citing.infinitive_marker.as_ref()?);
        (is_marked && !citing.not_infinitives.has(verb.split_once(' ')?.0)).then_some(verb)
    }

    pub fn with_grammar(self, grammar: Grammar) -> Self {
        Self { draft: Some(grammar.into()), ..self }
    }

    /// `lemmas` pairs folded forms with their lemmas.
    pub fn with_lemmas(self, lemmas: &[(String, String)]) -> Self {
        Self { lemmas: Lemmas::new(&self, lemmas).into(), ..self }
    }
}

/// A language splits text as its tokenizer does.
impl Deref for Language {
    type Target = Tokenizer;

    fn deref(&self) -> &Tokenizer {
        &self.rules.writing
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(given: &str) -> Result<Self, Error> {
        let tag: LanguageIdentifier = (given.replace('_', "-").parse().ok())
            .filter(|tag: &LanguageIdentifier| tag.language.as_str().len() <= 3)
            .ok_or_else(|| Error::Language { tag: given.into() })?;
        let folder = Folder::of(tag.language.as_str());
        let rules = folder.rules();
        let stemmer = rules.stemmer.as_deref().unwrap_or(tag.language.as_str());
        let snowball = frostem::Stemmer::try_from_name(stemmer).ok();
        Ok(Self { tag, folder, rules, snowball, lemmas: Arc::default(), draft: None })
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

#[cfg(any(test, fuzzing))]
pub use folders::codes;
#[cfg(test)]
mod tests;
