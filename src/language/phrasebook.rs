//! The phrases that a learner of a language should know. docs/phrasebooks.md describes the file.

use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

use super::Language;

/// The source that its glosses are credited to.
pub const NAME: &str = "phrasebook (model-written)";

/// What kind of expression a phrase is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema, clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Category {
    /// A verb with a particle, or a separable verb: "give up", "anrufen".
    PhrasalVerb,
    /// A verb whose meaning needs a reflexive pronoun: "quejarse".
    ReflexiveVerb,
    /// A verb with the preposition that it governs: "rely on".
    PrepositionalVerb,
    /// A verb that adds little to its noun: "make a decision".
    LightVerb,
    /// Any other phrase around a verb whose meaning is its own: "kick the bucket".
    VerbalIdiom,
    /// Words that keep their meanings and usually go together: "heavy rain".
    Collocation,
    /// "traffic jam".
    Noun,
    /// "well off".
    Adjective,
    /// "at last".
    Adverb,
    /// "in spite of".
    Preposition,
    /// "even though".
    Conjunction,
    /// A whole utterance: "never mind".
    Formula,
    /// Two parts with any words between them: "neither … nor".
    Frame,
    /// "New York".
    Name,
}

/// An estimate of when a learner meets a phrase, on the Common European Framework's scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(
    feature = "program",
    derive(utoipa::ToSchema, clap::ValueEnum),
    value(rename_all = "UPPER")
)]
pub enum Level {
    /// Beginner.
    A1,
    /// Elementary.
    A2,
    /// Intermediate.
    B1,
    /// Upper intermediate.
    B2,
    /// Advanced.
    C1,
    /// Proficient.
    C2,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Row {
    pub phrase: &'static str,
    pub category: Category,
    pub level: Level,
    /// In tenths: how often its words are only literal.
    pub literal: u8,
    senses: &'static str,
}

impl Category {
    pub(crate) fn is_verbal(self) -> bool {
        use Category::*;
        matches!(self, PhrasalVerb | ReflexiveVerb | PrepositionalVerb | LightVerb | VerbalIdiom)
    }
}

impl Row {
    fn parse(line: &'static str) -> Option<Self> {
        let mut cells = line.split('\t').map(str::trim);
        Some(Self {
            phrase: cells.next()?,
            category: named(cells.next()?)?,
            level: named(cells.next()?)?,
            literal: cells.next()?.parse().ok().filter(|&tenths| tenths < 10)?,
            senses: cells.next().filter(|senses| !senses.is_empty())?,
        })
    }

    /// The commonest first.
    pub fn senses(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.senses.split('|').map(str::trim)
    }
}

impl Language {
    /// It is empty for most languages.
    pub fn phrasebook(&self) -> impl Iterator<Item = Row> + use<> {
        let lines = self.folder.phrasebook.lines().skip(1).filter(|line| !line.trim().is_empty());
        lines.map(|line| {
            Row::parse(line)
                .unwrap_or_else(|| panic!("a test refuses the phrasebook's row {line:?}"))
        })
    }

    /// What corpora suggest and the phrasebook's writer turned down, as the corpora spell it.
    pub fn rejected(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.folder.rejected.lines().filter(|line| !line.starts_with('#'))
    }
}

/// The category or level that a table's cell names.
pub fn named<'a, T: Deserialize<'a>>(cell: &'a str) -> Option<T> {
    let cell: StrDeserializer<Error> = cell.into_deserializer();
    T::deserialize(cell).ok()
}
