//! One immutable trained model, and what you can ask of it.

mod check;
mod compact;
mod contents;
mod details;
mod id;
mod lists;
mod lookup;
mod predict;
mod records;
mod units;

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use contents::{Contents, Facts, Settings};
pub use details::{Details, Gloss};
pub use lists::Lists;
pub use lookup::{Page, Summary};
pub use predict::{Prediction, Predictions};
pub use records::Records;
pub use units::{Label, Selection, Unit, Worker};

use crate::lexicon::dictionary::Dictionary;
use crate::lexicon::phrases::Matcher;
use crate::ngram::{Bits, Node, PairMap, Table};
use crate::text::{FIRST_WORD, Key, Language, Stemmer, Vocabulary};

/// A way to find units.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Only the units worth a learner's attention. They may be inflected, or have a gap.
    #[default]
    Phrases,
    /// The best full segmentation that raw text alone gives.
    Chunks,
    /// The final segmentation of Brooke et al. (2014).
    Paper,
    /// Their initial segmentation.
    Initial,
}

impl Method {
    /// Every method, the default first.
    pub const ALL: [Self; 4] = [Self::Phrases, Self::Chunks, Self::Paper, Self::Initial];
}

/// A trained model, in memory. It never changes, so threads can share it.
pub struct Model {
    settings: Settings,
    stemmer: Stemmer,
    vocabulary: Vocabulary,
    /// The vocabulary again, for looking many words up at once.
    word_ids: PairMap,
    table: Table,
    frames: Vec<u64>,
    gains: Vec<Bits>,
    splits: Vec<u8>,
    chunks: Vec<(Node, Bits)>,
    phrases: Matcher,
    dictionaries: Vec<Dictionary>,
    // The rest is built on first use, so that a short command pays only for what it needs.
    chunk_table: OnceLock<units::ChunkTable>,
    catalogues: [OnceLock<lookup::Catalogue>; 4],
}

impl Model {
    #[doc(hidden)]
    pub fn new(contents: Contents) -> Self {
        let Contents {
            settings,
            lemmas,
            vocabulary,
            table,
            frames,
            gains,
            splits,
            chunks,
            mut stems,
            mut phrases,
            context,
            dictionaries,
        } = contents;
        let stemmer = Stemmer::new(&settings.language, &lemmas);
        if !dictionaries.is_empty() {
            phrases = stems.attach(
                phrases,
                &dictionaries,
                (&settings.language, &stemmer),
                (&vocabulary, &table),
            );
        }
        let word_ids = || {
            PairMap::numbering(
                vocabulary.ids().map(|id| Key::of(vocabulary.word(id)).into()),
                FIRST_WORD,
            )
        };
        let (phrases, word_ids) =
            rayon::join(|| Matcher::new(&settings.language, stems, phrases, context), word_ids);
        let (chunk_table, catalogues) = Default::default();
        Self {
            settings,
            stemmer,
            vocabulary,
            word_ids,
            table,
            frames,
            gains,
            splits,
            chunks,
            phrases,
            dictionaries,
            chunk_table,
            catalogues,
        }
    }

    /// Builds now what a first request would wait for. Only the default method's index is built:
    /// the others are large and seldom wanted, so each waits for its first search.
    pub fn warm(&self) {
        use rayon::prelude::*;
        rayon::scope(|scope| {
            scope.spawn(|_| _ = self.catalogue(Method::Phrases));
            scope.spawn(|_| _ = self.chunk_table());
            (2..self.table.depth() + 1)
                .into_par_iter()
                .for_each(|length| _ = self.table.map(length));
        });
    }

    #[doc(hidden)]
    pub fn language(&self) -> &Language {
        &self.settings.language
    }

    #[doc(hidden)]
    pub fn table(&self) -> (&Vocabulary, &Table) {
        (&self.vocabulary, &self.table)
    }

    #[doc(hidden)]
    pub fn frames(&self) -> &[u64] {
        &self.frames
    }

    #[doc(hidden)]
    pub fn phrases(&self) -> &Matcher {
        &self.phrases
    }

    /// How often something with this count occurs in a million words.
    pub fn per_million(&self, count: u64) -> f32 {
        (count as f64 * 1e6 / self.table.total as f64) as f32
    }
}
