//! From a text to its units.
//!
//! For `phrases`: a phrase's `citation` becomes a `pattern`, an `index` of those suggests places in
//! the text, `align` fits the pattern there, the `judge` says whether the words are that phrase, and
//! `choose` settles the rivals. The other methods `search` for the best cover by n-grams.

mod align;
mod choose;
pub mod citation;
mod drafts;
mod filter;
mod ids;
mod index;
pub mod judge;
mod lexicon;
mod listings;
mod lists;
mod names;
pub mod network;
mod pattern;
mod phrases;
mod places;
mod predict;
mod resolve;
mod search;
mod segments;
mod tokens;
mod units;

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Deserializer, Serialize};

pub use drafts::merge;
pub use lexicon::{Lexicon, cite_all, headword};
pub use listings::Gloss;
pub use lists::Lists;
pub use names::LONGEST_NAME;
pub use places::Places;
pub use predict::{Prediction, Predictions};
pub use search::{Search, Segment};
pub use tokens::TokenStyle;
pub use units::{Glossed, Label, Unit, rounded, thousandths};

use crate::flat::Lazy;
use crate::language::{Language, Reader, Wordlist};
use crate::model::{Contents, EntryId};
use crate::ngram::Node;
use crate::text::{Kind, Token};

/// A way to find units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema, clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// Only the units worth a learner's attention. They may be inflected, reordered or have gaps.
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

/// Which units are wanted.
#[derive(Default)]
pub struct Selection {
    pub method: Method,
    /// Without one, `phrases` has its default cut and the other methods have none.
    pub min_score: Option<f32>,
    pub lists: Arc<Lists>,
    pub glosses: bool,
}

impl From<Method> for Selection {
    fn from(method: Method) -> Self {
        Self { method, ..Self::default() }
    }
}

/// A unit, by the positions of its tokens.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub source: Source,
    pub places: Places,
    /// Those of its tokens that every form has: not an article that may change, nor a preposition that may go.
    pub core: Places,
    pub score: f32,
    /// Whether its verb has an object here, where that can be told.
    pub has_object: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Entry(EntryId),
    /// A run of capitalised words that the lexicon need not list.
    Name,
    /// A segment of a method other than `phrases`.
    Ngram(Node),
    /// A phrase of the caller's `always` list.
    Always(u32),
}

/// A text with its tokens.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub source: &'a str,
    pub tokens: &'a [Token],
}

/// A model, ready to find units. Threads can share it.
#[derive(Serialize)]
pub struct Finder {
    /// The model's, with its own lemmas.
    #[serde(skip)]
    pub language: Language,
    /// Its phrases have moved to `lexicon`.
    pub contents: Contents,
    pub lexicon: Lexicon,
    chunks: Lazy<segments::ChunkTable>,
    /// The corpus's commonest words. Without it, each thread analyses them as they come.
    wordlist: Lazy<Wordlist>,
    #[serde(skip)]
    idle: Mutex<Vec<Scratch>>,
}

impl<'de> Deserialize<'de> for Finder {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let (contents, lexicon, chunks, wordlist): (Contents, _, _, _) =
            Deserialize::deserialize(input)?;
        Ok(Self {
            language: contents.reading(),
            contents,
            lexicon,
            chunks,
            wordlist,
            idle: Mutex::default(),
        })
    }
}

/// What one thread works with. It outlives a call, so that each distinct word is analysed once.
#[derive(Default)]
struct Scratch {
    reader: Reader,
    search: Search,
}

/// Work goes through a text in blocks of whole sentences that have about this many tokens.
const BLOCK: usize = 1024;
/// The most words that are analysed in advance.
const LISTED: usize = 120_000;

impl Finder {
    pub fn new(mut contents: Contents) -> Self {
        let language = contents.reading();
        let lexicon = Lexicon::new(&language, &mut contents);
        let (chunks, wordlist, idle) = Default::default();
        Self { language, contents, lexicon, chunks, wordlist, idle }
    }

    /// Builds now what a first request would wait for.
    pub fn warm(&self) {
        if self.wordlist.get().is_some() {
            return;
        }
        let Contents { vocabulary, capitals, table, .. } = &self.contents;
        let words = vocabulary.ids().map(|id| (vocabulary.word(id), capitals[id as usize] > 0));
        _ = self.wordlist.set(Wordlist::new(&self.language, &Vec::from_iter(words.take(LISTED))));
        rayon::join(|| _ = self.chunk_table(), || table.build_maps());
    }

    /// The units in text order. No token is in two of them.
    pub fn find(&self, text: Text, selection: &Selection) -> Vec<Match> {
        let (mut found, mut rivals) = (Vec::new(), Vec::new());
        let Selection { method, lists, .. } = selection;
        let is_phrases = *method == Method::Phrases;
        let usual_cut = if is_phrases { crate::model::DEFAULT_MIN_SCORE } else { 0.0 };
        let cut = selection.min_score.unwrap_or(usual_cut);
        self.with_scratch(|Scratch { reader, search }| {
            for block in blocks(text.tokens) {
                if is_phrases || !lists.is_empty() {
                    reader.read(
                        &self.language,
                        self.wordlist.get(),
                        text.source,
                        text.tokens,
                        block.clone(),
                    );
                }
                let scene = phrases::Scene { language: &self.language, text, reader };
                match method {
                    Method::Phrases => self.phrases(&scene, cut, &mut rivals),
                    _ => self.segments(*method, text.tokens, block, search, &mut rivals),
                }
                lists.apply(self, &scene, &mut rivals);
                if is_phrases || !lists.is_empty() {
                    choose::choose(&mut rivals);
                }
                found.extend(rivals.drain(..).filter(|unit| unit.score >= cut));
            }
        });
        found
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> T) -> T {
        let idle = || self.idle.lock().expect("no holder panics");
        let mut scratch = idle().pop().unwrap_or_default();
        let result = work(&mut scratch);
        // An endless sentence leaves more behind than is worth keeping.
        if scratch.reader.atoms.capacity() < 64 * BLOCK && scratch.search.capacity() < 64 * BLOCK {
            idle().push(scratch);
        }
        result
    }
}

fn blocks(tokens: &[Token]) -> impl Iterator<Item = std::ops::Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start + BLOCK..tokens.len()).find(|&at| tokens[at - 1].kind == Kind::End);
        let block = start..end.unwrap_or(tokens.len());
        start = block.end;
        (!block.is_empty()).then_some(block)
    })
}

#[cfg(test)]
mod tests;
