//! From a query or an id to entries.

mod details;
mod index;
mod search;

use std::sync::OnceLock;

use serde::Serialize;

pub use details::Details;
pub use search::Page;

use crate::find::{Finder, LONGEST_NAME, Label, Method, rounded};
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
    /// The first gloss, if a dictionary or the phrasebook gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gloss: Option<&'a str>,
}

/// Each method's index. It is built on first use, so that a short command pays only for what it needs.
#[derive(Default)]
pub struct Catalogues([OnceLock<search::Catalogue>; 4]);

/// Answers questions about one model's lexicons.
#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    pub finder: &'a Finder,
    pub catalogues: &'a Catalogues,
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

    fn summary(self, item: Item) -> Summary<'a> {
        let (finder, lexicon) = (self.finder, &self.finder.lexicon);
        match item {
            Item::Ngram(node) => Summary {
                label: finder.label_of_ngram(node),
                score: finder.ngram_score(node),
                gloss: None,
            },
            Item::Entry(id) => {
                let gloss = lexicon
                    .glosses(id, None, &finder.contents.dictionaries)
                    .first()
                    .map(|gloss| gloss.text);
                Summary { label: finder.label_of_entry(id, None), score: lexicon.worth(id), gloss }
            }
        }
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
            gloss: None,
        })
    }

    fn ngram_of_words(self, words: &[impl AsRef<str>], method: Method) -> Option<Node> {
        let contents = &self.finder.contents;
        let node = contents.table.find(
            &words.iter().map(|word| contents.vocabulary.id(word.as_ref())).collect::<Vec<_>>(),
        )?;
        let is_entry = match method {
            Method::Chunks => contents.chunk_gain(node).is_some(),
            Method::Paper => contents.splits[node as usize] == 0,
            Method::Initial | Method::Phrases => true,
        };
        (is_entry && words.len() > 1).then_some(node)
    }
}
