//! One phrase of a lexicon.

use serde::{Deserialize, Serialize};

use crate::language::phrasebook::Category;

/// The score that a unit of the `phrases` method must reach, unless the caller says otherwise.
pub const DEFAULT_MIN_SCORE: f32 = 0.33;

/// Whether a reader should treat a unit as language to learn, or as somebody's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema), schema(as = Kind))]
#[serde(rename_all = "lowercase")]
pub enum PhraseKind {
    /// Language to learn.
    #[default]
    Phrase,
    /// The name of a person, a place or a thing.
    Name,
}

/// An entry's place in its lexicon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntryId(pub u32);

/// One phrase, in all its forms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// The words of its id.
    pub spelling: String,
    /// As a dictionary would cite it.
    pub phrase: String,
    pub kind: PhraseKind,
    pub count: u64,
    /// That it is worth knowing, by the corpus's evidence.
    pub logit: Logit,
    pub habits: Habits,
    /// Whether a list gave its citation form, which may then have placeholders and a category.
    pub is_listed: bool,
    pub category: Option<Category>,
    /// How the corpus spells it, commonest first.
    pub forms: Vec<(String, u64)>,
    pub example: Option<String>,
}

/// What the corpus shows about a phrase, beyond its citation form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// None of its words inflects.
    pub frozen: bool,
    /// After how many words it sometimes has a gap, or 0.
    pub gap_after: u8,
}

/// Log odds, stored in eighths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Logit(i8);

impl Logit {
    pub const NEVER: Self = Self(i8::MIN);

    pub fn new(value: f32) -> Self {
        Self((value * 8.0).round() as i8)
    }

    pub fn get(self) -> f32 {
        f32::from(self.0) / 8.0
    }
}

impl Entry {
    pub fn score(&self) -> f32 {
        sigmoid(self.logit.get())
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
