//! One immutable model: what its corpus taught, and the rows of its dictionaries. It is only data.
//! What the program knows of a language stays with the program, so an upgrade improves every model.

mod check;
mod compact;
mod entry;
pub mod id;
pub mod records;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

pub use entry::{DEFAULT_MIN_SCORE, Entry, EntryId, Habits, Logit, PhraseKind, sigmoid};
pub use records::Records;

use crate::flat::Column;
use crate::language::Language;
use crate::language::phrasebook::Category;
use crate::ngram::{Bits, Node, Table};
use crate::text::{Vocabulary, WordId};

/// The gain of an n-gram that is no chunk.
pub const NO_CHUNK: Bits = Bits::MIN;

/// An n-gram that the `chunks` method may choose, with its gain.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Chunk(pub Node, pub Bits);

#[derive(Clone, Serialize, Deserialize)]
pub struct Contents {
    pub settings: Settings,
    /// Folded forms with their lemmas.
    pub lemmas: Vec<(String, String)>,
    /// The listed phrases whose scores training raised.
    pub evidence: Vec<(String, Option<Category>)>,
    pub vocabulary: Vocabulary,
    pub table: Table,
    /// The skip-gram count for each inner word of each n-gram.
    pub frames: Column<u64>,
    /// By node: its gain in the initial segmentation.
    pub gains: Column<Bits>,
    /// By node: where the paper's decomposition breaks it, or 0.
    pub splits: Column<u8>,
    /// Ascending.
    pub chunks: Column<Chunk>,
    /// By word: how many of its uses have a capital that their place does not explain, in 32nds.
    pub capitals: Column<u8>,
    /// The learned phrases, in the order of their spellings. A dictionary's are joined to them on
    /// loading, so that it can be removed.
    pub phrases: Vec<Entry>,
    pub dictionaries: Vec<Dictionary>,
    /// The spellings of an earlier format's ids, in order, each with that of an entry that it has become.
    pub former_ids: Vec<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Settings {
    pub language: Language,
    pub tokenizer: String,
    pub min_count: u64,
    pub max_words: usize,
    /// Whether the language's phrasebook is left out.
    #[serde(default)]
    pub corpus_only: bool,
    /// Whether `min_count` was given, and did not follow from the corpus.
    #[serde(default)]
    pub has_own_min_count: bool,
    #[serde(default)]
    pub keep_duplicates: bool,
    #[serde(default)]
    pub examples: bool,
    /// How many words were left out, as copies of passages that the corpus already had.
    #[serde(default)]
    pub repeated_words: u64,
}

/// The most words in an n-gram, unless the user says otherwise.
pub const USUAL_MAX_WORDS: usize = 10;

/// How often an n-gram must occur in a corpus of this size, unless the user says otherwise.
pub fn usual_min_count(words: u64) -> u64 {
    (words / 10_000_000).max(5)
}

/// A model in figures.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Facts {
    #[cfg_attr(feature = "program", schema(example = "en"))]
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
    /// Whether it was trained with the default options, and has had nothing added.
    pub fn is_plain(&self) -> bool {
        let Settings {
            max_words, corpus_only, has_own_min_count, keep_duplicates, examples, ..
        } = self.settings;
        let tables = self.lemmas.len()
            + self.evidence.len()
            + self.dictionaries.len()
            + self.former_ids.len();
        tables == 0
            && max_words == USUAL_MAX_WORDS
            && !(corpus_only || has_own_min_count || keep_duplicates || examples)
    }

    /// The language, with the user's lemmas.
    pub fn reading(&self) -> Language {
        self.settings.language.clone().with_lemmas(&self.lemmas)
    }

    pub fn capital_share(&self, word: WordId) -> f32 {
        f32::from(self.capitals[word as usize]) / 32.0
    }

    /// How often the corpus has these folded words, or 0 if that is under its threshold.
    pub fn count(&self, words: &[String]) -> u64 {
        let words: Vec<_> = words.iter().map(|word| self.vocabulary.id(word)).collect();
        self.table.find(&words).map_or(0, |node| self.table.count(node))
    }

    /// How often something with this count occurs in a million words.
    pub fn per_million(&self, count: u64) -> f32 {
        (count as f64 * 1e6 / self.table.total as f64) as f32
    }

    pub fn chunk_gain(&self, node: Node) -> Option<Bits> {
        self.chunks.binary_search_by_key(&node, |chunk| chunk.0).ok().map(|at| self.chunks[at].1)
    }

    pub fn facts(&self) -> Facts {
        let multiword = self.table.multiword();
        Facts {
            language: self.settings.language.to_string(),
            words: self.table.total,
            min_count: self.settings.min_count,
            max_words: self.settings.max_words,
            ngrams: multiword.len(),
            units: multiword.filter(|&node| self.splits[node as usize] == 0).count(),
            phrases: self.phrases.iter().filter(|entry| entry.score() >= DEFAULT_MIN_SCORE).count(),
            dictionaries: self
                .dictionaries
                .iter()
                .map(|dictionary| dictionary.name.clone())
                .collect(),
        }
    }
}

/// A named list of multiword phrases, each with a gloss that may be empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dictionary {
    pub name: String,
    pub entries: Vec<(String, String)>,
    /// Whether it is mostly of single words. The phrases of such a dictionary are often only examples of
    /// their use, so it gives them glosses and evidence, and does not make them worth knowing.
    #[serde(skip)]
    pub is_general: bool,
}

/// Wiktionary has senses that only point elsewhere.
pub fn is_meaning(gloss: &str) -> bool {
    let stubs = [
        "Used other than figuratively or idiomatically",
        "Used other than with a figurative",
        "This term needs a",
    ];
    !gloss.is_empty() && !stubs.iter().any(|stub| gloss.starts_with(stub))
}

impl Dictionary {
    /// The number of distinct phrases.
    pub fn phrases(&self) -> usize {
        self.entries.iter().map(|(phrase, _)| phrase).collect::<foldhash::HashSet<_>>().len()
    }
}
