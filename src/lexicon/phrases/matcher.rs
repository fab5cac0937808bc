//! Finds every place where a text has the pattern of an entry.

use std::ops::Range;

use super::network::Network;
use super::trie::WIDEST_GAP;
use super::{Basis, Entry, Match, StemId, Stems, Trie};
use crate::text::{BREAK, Language, Token, WordId, is_informative_capital};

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

    /// Replaces `out` with the matches that start within `starts` and have forms that their entry takes.
    pub fn matches(&self, text: &Text, starts: Range<usize>, out: &mut Vec<Match>) {
        out.clear();
        self.trie.matches(text.stems, starts.clone(), out);
        let source = |found: &Match| match found.source {
            Source::Pattern { entry, pattern } => {
                (&self.entries[entry as usize], usize::from(pattern))
            }
            _ => unreachable!("a trie gives only patterns"),
        };
        // So short a loop has many cache misses under way at once.
        let touch = |(entry, pattern): (&Entry, usize)| {
            entry.patterns[pattern].basis as usize
                + entry.fixed.first().map_or(0, |fixed| fixed.1 as usize)
                + entry.listings.len()
        };
        std::hint::black_box(out.iter().map(source).map(touch).sum::<usize>());
        out.retain(|found| {
            let (entry, pattern) = source(found);
            let fits = match entry.patterns[pattern].basis {
                Basis::Bracket => {
                    text.stem(found.extent.end) == BREAK
                        && !is_informative_capital(text.source, text.tokens, found.extent.start)
                }
                _ => found.gap.len() <= WIDEST_GAP,
            };
            fits && (entry.fixed.is_empty()
                || entry.admits(found.positions().map(|at| text.words[at])))
        });
        if self.finds_names {
            self.names(text, starts, |name| out.push(name));
        }
    }
}
