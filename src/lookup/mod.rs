//! From a query or an id to entries.

mod best;
mod catalogue;
mod collocates;
mod details;

mod index;
mod ranks;
mod search;

use serde::{Deserialize, Serialize};

pub use collocates::{Collocate, Measures, Side, four_places};
pub use details::Details;
pub use search::{Order, Page, Query};

use crate::find::{Finder, LONGEST_NAME, Label, Method, rounded};
use crate::flat::Lazy;
use crate::language::Language;
use crate::model::{DEFAULT_MIN_SCORE, EntryId};
use crate::ngram::{Node, Table};

/// One entry of a lexicon.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Summary<'a> {
    /// Which phrase it is.
    #[serde(flatten)]
    #[cfg_attr(feature = "program", schema(inline))]
    pub label: Label<'a>,
    /// From 0 to 1, before any context is known.
    #[serde(serialize_with = "rounded")]
    pub score: f32,
    /// The logDice of its commonest form, where that is most easily broken. It is null without a count.
    pub association: Option<f32>,
    /// The first gloss, if a dictionary or the phrasebook gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gloss: Option<&'a str>,
}

/// Each is built on first use, so that a short command pays only for what it needs.
#[derive(Default, Serialize, Deserialize)]
pub struct Indexes {
    phrases: Lazy<catalogue::Catalogue>,
    ngrams: Lazy<catalogue::Catalogue>,
    neighbours: Lazy<collocates::Neighbours>,
}

/// Answers questions about one model's lexicons.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub finder: &'a Finder,
    pub indexes: &'a Indexes,
}

/// An entry of any method's lexicon.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Item {
    Entry(EntryId),
    Ngram(Node),
}

impl<'a> Lookup<'a> {
    fn language(self) -> &'a Language {
        &self.finder.language
    }

    fn table(self) -> &'a Table {
        &self.finder.contents.table
    }

    fn count(self, item: Item) -> u64 {
        match item {
            Item::Entry(id) => self.finder.lexicon[id].count,
            Item::Ngram(node) => self.table().count(node),
        }
    }

    fn score(self, item: Item) -> f32 {
        match item {
            Item::Entry(id) => self.finder.lexicon.worth(id),
            Item::Ngram(node) => self.finder.ngram_score(node),
        }
    }

    fn log_dice(self, item: Item) -> Option<f32> {
        let node = match item {
            Item::Ngram(node) => node,
            Item::Entry(id) => {
                let entry = &self.finder.lexicon[id];
                let form = entry.forms.first().map_or(&entry.phrase, |(form, _)| form);
                (entry.count > 0)
                    .then(|| self.ngram_of_words(&self.language().words(form), Method::Initial))??
            }
        };
        Some((self.table().log_dice(node) * 1000.0).round() / 1000.0)
    }

    fn has(self, method: Method, item: Item) -> bool {
        match (method, item) {
            (Method::Phrases, Item::Entry(_)) | (Method::Initial, Item::Ngram(_)) => true,
            (Method::Chunks, Item::Ngram(node)) => self.finder.contents.chunk_gain(node).is_some(),
            (Method::Paper, Item::Ngram(node)) => self.finder.contents.splits[node as usize] == 0,
            _ => false,
        }
    }

    fn summary(self, item: Item) -> Summary<'a> {
        let finder = self.finder;
        let (label, gloss) = match item {
            Item::Ngram(node) => (finder.label_of_ngram(node), None),
            Item::Entry(id) => {
                let glosses = finder.lexicon.glosses(id, None, &finder.contents.dictionaries);
                (finder.label_of_entry(id, None), glosses.first().map(|gloss| gloss.text))
            }
        };
        Summary { label, score: self.score(item), association: self.log_dice(item), gloss }
    }

    /// Names are found by their capitals, so any such words have an entry.
    fn name(self, written: &str) -> Option<Summary<'a>> {
        let mut tokens = Vec::new();
        self.language().tokenize(written, &mut tokens);
        tokens.retain(|token| !token.span().is_empty());
        let could_be_found = self.finder.finds_names()
            && (2..=LONGEST_NAME).contains(&tokens.len())
            && tokens.iter().all(|token| token.is_word() && token.capitalised);
        could_be_found.then(|| Summary {
            label: self.finder.label_of_name(written),
            score: DEFAULT_MIN_SCORE,
            association: None,
            gloss: None,
        })
    }

    fn ngram_of_words(self, words: &[impl AsRef<str>], method: Method) -> Option<Node> {
        let contents = &self.finder.contents;
        let node = contents.table.find(
            &words.iter().map(|word| contents.vocabulary.id(word.as_ref())).collect::<Vec<_>>(),
        )?;
        (self.has(method, Item::Ngram(node)) && words.len() > 1).then_some(node)
    }
}
