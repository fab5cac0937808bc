//! What a model stores. Everything else in `Model` is derived from it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::lexicon::dictionary::Dictionary;
use crate::lexicon::phrases::network::Network;
use crate::lexicon::phrases::{Entry, Stems};
use crate::ngram::{Bits, Node, Table};
use crate::text::{Language, Vocabulary};

#[derive(Clone)]
pub struct Contents {
    pub settings: Settings,
    /// Folded forms with their lemmas.
    pub lemmas: Vec<(String, String)>,
    pub vocabulary: Vocabulary,
    pub table: Table,
    /// The skip-gram count for each inner word of each n-gram.
    pub frames: Vec<u64>,
    /// By node: its gain in the initial segmentation.
    pub gains: Vec<Bits>,
    /// By node: where the paper's decomposition breaks it, or 0.
    pub splits: Vec<u8>,
    /// The chunks, ascending, with their gains.
    pub chunks: Vec<(Node, Bits)>,
    pub stems: Stems,
    /// The learned phrases. A dictionary's are joined to them on loading, so it can be removed.
    pub phrases: Vec<Entry>,
    pub context: Network,
    pub dictionaries: Vec<Dictionary>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub language: Language,
    pub tokenizer: String,
    pub min_count: u64,
    pub max_words: usize,
}

impl Settings {
    pub fn new(language: &Language, min_count: u64, max_words: usize) -> Self {
        Self {
            language: language.clone(),
            tokenizer: language.tokenizer_identity(),
            min_count,
            max_words,
        }
    }
}

/// A model in figures.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Facts {
    #[schema(example = "en")]
    pub language: String,
    /// The size of the corpus.
    pub words: u64,
    /// How often an n-gram had to occur.
    pub min_count: u64,
    pub max_words: usize,
    pub ngrams: usize,
    /// The entries of the `paper` lexicon.
    pub units: usize,
    /// The learned phrases that reach the default cut.
    pub phrases: usize,
    pub dictionaries: Vec<String>,
}

impl Contents {
    pub fn facts(&self) -> Facts {
        let multiword = self.table.multiword();
        Facts {
            language: self.settings.language.to_string(),
            words: self.table.total,
            min_count: self.settings.min_count,
            max_words: self.settings.max_words,
            ngrams: multiword.len(),
            units: multiword.filter(|&node| self.splits[node as usize] == 0).count(),
            phrases: self.phrases.iter().filter(|entry| entry.is_listed()).count(),
            dictionaries: self
                .dictionaries
                .iter()
                .map(|dictionary| dictionary.name.clone())
                .collect(),
        }
    }
}
