//! The lexicon of the `phrases` method: what a learner should notice.
//!
//! Training pools n-grams by their stems (`families`), describes each candidate (`features`), has a
//! small network rank it (`ranker`), and writes the good ones up as entries (`entries`). In a text,
//! `matcher` finds the entries' patterns, and a second network judges each in its `context`.

mod attach;
mod choose;
mod context;
mod entries;
mod families;
mod features;
mod inflection;
mod matcher;
mod names;
pub mod network;
pub mod ranker;
mod separable;
mod stems;
mod trie;
mod usage;
mod words;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use attach::{Listing, parse_listing};
pub use choose::{Field, choose};
pub use context::CONTEXT_FEATURES;
pub use entries::Learner;
pub use families::Statistics;
pub use features::{FEATURES, log2};
pub use matcher::{Matcher, Source, Text};
pub use names::LONGEST_NAME;
pub use separable::emit_brackets;
pub use stems::{Profile, StemId, Stems};
pub use trie::{Match, Trie, WIDEST_GAP};
pub use usage::Usage;

use crate::text::WordId;

/// The cut that gives the best link F1 on the development data.
pub const DEFAULT_MIN_SCORE: f32 = 0.33;

/// Whether a reader should treat a unit as language to learn, or as somebody's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = Kind)]
pub enum PhraseKind {
    #[default]
    Phrase,
    Name,
}

/// One phrase, in all its forms.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Its natural form, with an ellipsis for a gap that it usually has.
    pub phrase: String,
    pub stems: Vec<StemId>,
    pub kind: PhraseKind,
    pub count: u64,
    pub patterns: Vec<Pattern>,
    /// The only words that may stand at some places. At the others, any form of the stem may.
    pub fixed: Vec<(u8, WordId)>,
    /// How the corpus spells it, commonest first.
    pub forms: Vec<(String, u64)>,
    pub example: Option<String>,
    /// The dictionaries' rows for it: each one's dictionary, and its place there.
    #[serde(skip)]
    pub listings: Vec<(u16, u32)>,
}

/// One way for a phrase to lie in a text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Pattern {
    /// After how many words the gap opens, or 0 for none.
    pub gap_after: u8,
    pub basis: Basis,
    /// The ranker's two logits: that annotators would mark it, and that a dictionary would list it.
    pub logits: [Level; 2],
    /// The log odds that it starts a clause, and that it ends one.
    pub edges: [Level; 2],
    /// The stems that most often open the gap.
    pub fillers: Vec<StemId>,
}

/// Why a pattern is in the lexicon.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Basis {
    /// The corpus has it, and the ranker scored it.
    #[default]
    Ranked,
    /// The corpus has no count for it. A dictionary lists it, or phrases like it separate.
    Inferred,
    /// A verb, and its prefix at the end of the clause.
    Bracket,
}

/// A small number, stored in eighths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level(i8);

impl Level {
    pub fn new(value: f32) -> Self {
        Self((value * 8.0).round() as i8)
    }

    #[inline]
    pub fn get(self) -> f32 {
        f32::from(self.0) / 8.0
    }
}

impl Entry {
    /// How likely the phrase is to be worth noticing, before any context is known.
    pub fn score(&self) -> f32 {
        let logit = self.patterns.iter().map(Pattern::logit).fold(f32::MIN, f32::max);
        network::sigmoid(
            logit - ranker::OPTIMISM
                + ranker::DICTIONARY_EVIDENCE * f32::from(!self.listings.is_empty()),
        )
    }

    /// Whether a listing of the lexicon shows it. The weaker entries are found only by name.
    pub fn is_listed(&self) -> bool {
        self.score() >= DEFAULT_MIN_SCORE || !self.listings.is_empty()
    }

    /// The number of dictionaries that list it.
    fn dictionaries(&self) -> usize {
        self.listings.chunk_by(|a, b| a.0 == b.0).count()
    }
}

impl Pattern {
    fn logit(&self) -> f32 {
        ranker::combine(self.logits.map(Level::get))
    }
}
