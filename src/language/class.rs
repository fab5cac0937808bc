//! Word classes, and the small sets of words that patterns name.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::text::Key;

/// A word class. These are Universal Dependencies' parts of speech, with two more that matter to phrases.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Class {
    Noun,
    Name,
    Verb,
    /// Also a gerund.
    Participle,
    Auxiliary,
    Adjective,
    Adverb,
    Pronoun,
    Determiner,
    Preposition,
    /// Of a phrasal or separable verb.
    Particle,
    Coordinator,
    Subordinator,
    Number,
    /// Also any word of a language that has no tagger.
    #[default]
    Other,
    /// Punctuation, or the end of a sentence.
    Break,
}

pub const CLASSES: usize = Class::ALL.len();

impl Class {
    pub const ALL: [Self; 16] = [
        Self::Noun,
        Self::Name,
        Self::Verb,
        Self::Participle,
        Self::Auxiliary,
        Self::Adjective,
        Self::Adverb,
        Self::Pronoun,
        Self::Determiner,
        Self::Preposition,
        Self::Particle,
        Self::Coordinator,
        Self::Subordinator,
        Self::Number,
        Self::Other,
        Self::Break,
    ];

    pub fn is_verb(self) -> bool {
        matches!(self, Self::Verb | Self::Participle | Self::Auxiliary)
    }

    pub fn is_nominal(self) -> bool {
        matches!(self, Self::Noun | Self::Name | Self::Adjective)
    }

    /// Whether a language has only a few words of this class.
    pub fn is_closed(self) -> bool {
        (Self::Pronoun..=Self::Subordinator).contains(&self)
    }

    /// The class that a dictionary gives the lemma.
    pub fn of_lemma(self) -> Self {
        if self.is_verb() { Self::Verb } else { self }
    }
}

/// The lists of a language's rules that hold a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Roles(u16);

bitflags::bitflags! {
    impl Roles: u16 {
        const DEFINITE = 1;
        const INDEFINITE = 1 << 1;
        const POSSESSIVE = 1 << 2;
        const REFLEXIVE = 1 << 3;
        const OBJECT = 1 << 4;
        const PARTICLE = 1 << 5;
        const COMMA = 1 << 6;
        const CASE = 1 << 7;
        /// A character that may share a word with a phrase's first or last.
        const ATTACHED = 1 << 8;
        const GAP_OPENER = 1 << 9;
        const GAP_CLOSER = 1 << 10;
        /// A character that may start a phrase inside a word, as a verb's ending does.
        const SUFFIX = 1 << 11;
        const ARTICLE = Self::DEFINITE.bits() | Self::INDEFINITE.bits();
    }
}

impl Roles {
    /// Those that a pattern may ask for in place of a word.
    pub const OPEN: Self = Self::POSSESSIVE.union(Self::REFLEXIVE).union(Self::CASE);

    /// The key that every word with this role has. No word is spelled so.
    pub fn key(self) -> Key {
        Key::of(&format!(" {}", self.0))
    }
}
