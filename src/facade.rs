//! The library's friendly layer over `find` and `lookup`.

use crate::Error;
use crate::find::{Finder, Lists, Method, Predictions, Selection, Text, TokenStyle, Unit};
use crate::lookup::{Collocate, Indexes, Lookup, Page, Query, Side};
use crate::model::Contents;
use crate::text::{Locator, Offsets, Token, spaced_spans};

/// A model, in memory. It never changes, so threads can share it.
pub struct Model {
    pub(crate) finder: Finder,
    pub(crate) indexes: Indexes,
}

/// Which units are wanted, and how their places are counted.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The way to find them.
    pub method: Method,
    /// What spans count.
    pub offsets: Offsets,
    /// Leaves out units that score lower, from 0 to 1. `phrases` has a default cut; the others have none.
    pub min_score: Option<f32>,
    /// Phrases to find in any form, written as a dictionary cites them.
    pub always: Vec<String>,
    /// Phrases or ids to leave out.
    pub never: Vec<String>,
}

/// A model with options whose lists have been compiled, for any number of texts.
pub struct Segmenter<'a> {
    model: &'a Model,
    selection: Selection,
    offsets: Offsets,
}

impl Model {
    pub(crate) fn new(contents: Contents) -> Self {
        Self { finder: Finder::new(contents), indexes: Indexes::default() }
    }

    /// Builds now all that a first request would wait for.
    pub(crate) fn warm(&self) {
        self.finder.warm();
        self.lookup().warm();
    }

    pub(crate) fn lookup(&self) -> Lookup<'_> {
        Lookup { finder: &self.finder, indexes: &self.indexes }
    }

    /// Its language's BCP 47 tag.
    pub fn language(&self) -> String {
        self.finder.language.to_string()
    }

    /// The units of a plain text under 4 GiB, in text order. No word is in two of them. The time is linear in the text.
    pub fn segment(&self, text: &str, method: Method, offsets: Offsets) -> Vec<Unit<'_>> {
        Segmenter { model: self, selection: Selection { glosses: true, ..method.into() }, offsets }
            .segment(text)
    }

    /// Checks and compiles `options`, in time linear in their lists.
    pub fn segmenter(&self, options: &Options) -> Result<Segmenter<'_>, Error> {
        let Options { method, offsets, min_score, ref always, ref never } = *options;
        if min_score.is_some_and(|cut| !(0.0..=1.0).contains(&cut)) {
            return Err(Error::Option { name: "min_score", expected: "from 0 to 1" });
        }
        let lists = Lists::new(&self.finder, always, never)?.into();
        Ok(Segmenter {
            model: self,
            selection: Selection { method, min_score, lists, glosses: true },
            offsets,
        })
    }

    /// The entry that `query` spells, and then those that hold its words, commonest first. The last
    /// word may be unfinished. An empty query lists every entry. The first page is `from` 0, and a
    /// method's first search builds its index.
    pub fn search(&self, query: &str, method: Method, from: u32, limit: usize) -> Page<'_> {
        self.query(&Query { text: query.into(), method, ..Query::default() }, from, limit)
    }

    /// As [`Model::search`], with filters and a choice of order.
    pub fn query(&self, query: &Query, from: u32, limit: usize) -> Page<'_> {
        self.lookup().search(query, from, limit)
    }

    /// The words that most belong directly before or after a word or a phrase, with all their measures.
    /// The first call builds an index.
    pub fn collocates(&self, words: &str, side: Option<Side>, limit: usize) -> Vec<Collocate<'_>> {
        self.lookup().collocates(words, side, limit, true)
    }

    /// The predictability of each word of a plain text under 4 GiB.
    pub fn predictability(&self, text: &str, offsets: Offsets) -> Predictions {
        self.finder.predict(&self.tokens(text), &Locator::text(text, offsets, None))
    }

    fn tokens(&self, text: &str) -> Vec<Token> {
        let mut tokens = Vec::new();
        self.finder.language.tokenize(text, &mut tokens);
        tokens
    }
}

impl<'a> Segmenter<'a> {
    /// As [`Model::segment`].
    pub fn segment(&self, source: &str) -> Vec<Unit<'a>> {
        let text = Text { source, tokens: &self.model.tokens(source) };
        self.model.finder.units(text, &Locator::text(source, self.offsets, None), &self.selection)
    }

    /// The text's tokens, with each unit as one token in its citation form, such as `give_up`.
    pub fn tokens(&self, source: &str, style: TokenStyle) -> Vec<String> {
        self.join(Text { source, tokens: &self.model.tokens(source) }, style)
    }

    /// The same for a sentence that you have split into tokens yourself.
    pub fn join_tokens(&self, given: &[impl AsRef<str>], style: TokenStyle) -> Vec<String> {
        let ((source, spans), mut tokens) = (spaced_spans(given), Vec::new());
        self.model.finder.language.adopt_spans(&source, &spans, &mut tokens);
        self.join(Text { source: &source, tokens: &tokens }, style)
    }

    fn join(&self, text: Text, style: TokenStyle) -> Vec<String> {
        let finder = &self.model.finder;
        let units = finder.find(text, &self.selection);
        finder
            .tokens(text, &units, &self.selection.lists, style)
            .into_iter()
            .map(String::from)
            .collect()
    }
}
