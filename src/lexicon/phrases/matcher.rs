//! Finds every place where a text has the pattern of an entry.

use std::ops::Range;

use super::network::Network;
use super::trie::WIDEST_GAP;
use super::{Basis, Entry, Match, StemId, Stems, Trie};
use crate::text::{BREAK, Language, Token, WordId};

/// A tokenized text, with the word and the stem at each position.
pub struct Text<'a> {
    pub source: &'a str,
    pub tokens: &'a [Token],
    pub words: &'a [WordId],
    pub stems: &'a [StemId],
}

impl Text<'_> {
    /// Beyond either end is a break.
    #[inline]
    pub fn stem(&self, at: usize) -> StemId {
        self.stems.get(at).copied().unwrap_or(BREAK)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Pattern {
        entry: u32,
        pattern: u8,
    },
    /// A run of capitalised words that the lexicon need not list.
    Name,
    /// A segment of a method other than `phrases`.
    Ngram(crate::ngram::Node),
    /// A phrase of the caller's own list.
    Listed(u32),
}

/// Finds and judges the matches of one lexicon.
pub struct Matcher {
    pub stems: Stems,
    pub entries: Vec<Entry>,
    pub context: Network,
    pub trie: Trie,
    pub finds_names: bool,
}

impl Matcher {
    pub fn new(language: &Language, stems: Stems, entries: Vec<Entry>, context: Network) -> Self {
        let trie = Trie::of_entries(stems.vocabulary.size(), &entries);
        Self { stems, entries, context, trie, finds_names: !language.capitalises_nouns() }
    }

    /// Calls `each` with the matches that start within `starts` and have forms that their entry takes.
    #[inline]
    pub fn matches(&self, text: &Text, starts: Range<usize>, mut each: impl FnMut(Match)) {
        self.trie.matches(text.stems, starts.clone(), &mut |found: Match| {
            let Source::Pattern { entry, pattern } = found.source else { return };
            let entry = &self.entries[entry as usize];
            let fits = match entry.patterns[usize::from(pattern)].basis {
                Basis::Bracket => {
                    text.stem(found.extent.end) == BREAK
                        && !crate::text::is_informative_capital(
                            text.source,
                            text.tokens,
                            found.extent.start,
                        )
                }
                _ => found.gap.len() <= WIDEST_GAP,
            };
            if fits
                && (entry.fixed.is_empty()
                    || entry.admits(found.positions().map(|at| text.words[at])))
            {
                each(found);
            }
        });
        if self.finds_names {
            self.names(text, starts, each);
        }
    }
}
