//! Lists and searches a method's lexicon.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use serde::Deserialize;

use super::best::Best;
use super::catalogue::{Catalogue, Traits};
use super::{Item, Lookup, Summary};
use crate::find::Method;
use crate::language::phrasebook::{Category, Level};
use crate::model::PhraseKind;
use crate::text::is_unspaced;

/// A cursor is 0 for the entry that the query spells, and otherwise one more than a rank. This is
/// added for the entries that only complete the query's last word.
const COMPLETED: u32 = 1 << 31;

/// Which entries of a lexicon are wanted.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Query {
    /// Words that the entries must hold, of which the last may be unfinished. With a `*` for any one
    /// word, it is a pattern for the whole entry. If it is empty, every entry will do.
    pub text: String,
    /// Whose lexicon it is.
    pub method: Method,
    /// Only entries of this category.
    pub category: Option<Category>,
    /// Only entries of this level.
    pub level: Option<Level>,
    /// The fewest words in an entry.
    pub min_words: Option<u8>,
    /// The most.
    pub max_words: Option<u8>,
    /// How often the corpus must have it.
    pub min_count: u64,
    /// Which entries come first.
    pub order: Order,
}

/// The figure by which entries are listed, highest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema, clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// How often the corpus has it.
    #[default]
    Count,
    /// Its score.
    Score,
    /// How strongly its words hold together, as logDice.
    Association,
}

/// Some entries of a search.
#[derive(Debug)]
pub struct Page<'a> {
    /// The best first.
    pub entries: Vec<Summary<'a>>,
    /// The `from` that gives the next ones, if there are more.
    pub next: Option<u32>,
}

/// What an entry's words must be, by their places in the index.
#[derive(Default)]
struct Wanted {
    all: Vec<u32>,
    one_of: Option<Range<u32>>,
    not: Option<u32>,
    /// Each of its own words, or any.
    pattern: Option<Vec<Option<u32>>>,
}

impl Wanted {
    #[inline]
    fn admits(&self, words: &[u32]) -> bool {
        match &self.pattern {
            Some(pattern) => pattern
                .iter()
                .zip(words)
                .all(|(wanted, word)| wanted.is_none_or(|wanted| wanted == *word)),
            None => {
                self.all.iter().all(|word| words.iter().fold(false, |has, own| has | (own == word)))
                    && self
                        .one_of
                        .as_ref()
                        .is_none_or(|range| words.iter().any(|word| range.contains(word)))
                    && self.not.is_none_or(|word| !words.contains(&word))
            }
        }
    }
}

impl Query {
    #[inline]
    fn admits(&self, traits: Traits) -> bool {
        traits.is_in(self.method)
            && (self.min_words.unwrap_or(0)..=self.max_words.unwrap_or(u8::MAX))
                .contains(&traits.length)
            && traits.has(self.category, self.level)
    }
}

impl<'a> Lookup<'a> {
    pub fn search(self, query: &Query, from: u32, limit: usize) -> Page<'a> {
        let (catalogue, words) = (self.catalogue(query.method), self.words(&query.text));
        let is_pattern = words.contains(&None);
        let exact = (!is_pattern)
            .then(|| self.exact(query, &words.iter().flatten().collect_vec()))
            .flatten();
        let mut found = Vec::from_iter(exact.filter(|_| from == 0).map(|item| (0, item)));
        for (wanted, base) in self.tiers(catalogue, query, &words).into_iter().zip([0, COMPLETED]) {
            let room = limit.saturating_add(1).saturating_sub(found.len());
            if let Some(wanted) =
                wanted.filter(|_| room > 0 && from < base.saturating_add(COMPLETED))
            {
                let best = self.best(
                    query,
                    &wanted,
                    from.saturating_sub(base + 1),
                    room.saturating_add(1),
                );
                let best =
                    best.into_iter().map(|(rank, entry)| (base + 1 + rank, catalogue.item(entry)));
                found.extend(best.filter(|&(_, item)| Some(item) != exact).take(room));
            }
        }
        Page {
            entries: found.iter().take(limit).map(|&(_, item)| self.summary(item)).collect(),
            next: found.get(limit).map(|&(cursor, _)| cursor),
        }
    }

    /// A lone `*` is `None`.
    fn words(self, query: &str) -> Vec<Option<String>> {
        let is_alone = |at: &usize| {
            [query[..*at].chars().next_back(), query[at + 1..].chars().next()]
                .iter()
                .flatten()
                .all(|&c| !c.is_alphanumeric() || is_unspaced(c))
        };
        let (mut words, mut start) = (Vec::new(), 0);
        for star in query.match_indices('*').map(|(at, _)| at).filter(is_alone) {
            words.extend(self.plain_words(&query[start..star]).into_iter().map(Some).chain([None]));
            start = star + 1;
        }
        words.extend(self.plain_words(&query[start..]).into_iter().map(Some));
        words
    }

    fn plain_words(self, query: &str) -> Vec<String> {
        // An elided word, as in "se l'", keeps its apostrophe only before another word.
        if query.trim_end().ends_with(['\'', '’']) {
            let mut words = self.language().words(&format!("{}a", query.trim_end()));
            if words.pop().is_some_and(|last| last == "a") {
                return words;
            }
        }
        self.language().words(query)
    }

    /// The entries that have the query's words whole, and then those that complete its last.
    fn tiers(
        self,
        catalogue: &Catalogue,
        query: &Query,
        words: &[Option<String>],
    ) -> [Option<Wanted>; 2] {
        let vocabulary = catalogue.vocabulary.as_ref().unwrap_or(&self.finder.contents.vocabulary);
        let place = |word: &String| catalogue.index.place(vocabulary, word);
        let all = |words: &[Option<String>]| {
            words.iter().flatten().map(place).collect::<Option<Vec<_>>>()
        };
        match words {
            _ if query.method != Method::Phrases
                && (query.category.is_some() || query.level.is_some()) =>
            {
                [None, None]
            }
            [] => [query.text.trim().is_empty().then(Wanted::default), None],
            [whole @ .., Some(last)] if !whole.contains(&None) => {
                let (one_of, not) =
                    (Some(catalogue.index.completions(vocabulary, last)), place(last));
                [
                    all(words).map(|all| Wanted { all, ..Wanted::default() }),
                    all(whole).map(|all| Wanted { all, one_of, not, pattern: None }),
                ]
            }
            _ => {
                let pattern =
                    Some(words.iter().map(|word| word.as_ref().and_then(place)).collect());
                [all(words).map(|all| Wanted { all, pattern, ..Wanted::default() }), None]
            }
        }
    }

    /// The first `count` entries from the rank `from` on, by rank. It walks the shortest list that could hold them.
    fn best(self, query: &Query, wanted: &Wanted, from: u32, count: usize) -> BTreeMap<u32, u32> {
        let (catalogue, ranks) =
            (self.catalogue(query.method), self.ranks(query.method, query.order));
        let (index, end) =
            (&catalogue.index, catalogue.count_while(|item| self.count(item) >= query.min_count));
        let admits = |entry: u32| {
            let traits = catalogue.traits[entry as usize];
            let has_length = wanted
                .pattern
                .as_ref()
                .is_none_or(|pattern| pattern.len() == usize::from(traits.length));
            has_length && query.admits(traits) && wanted.admits(index.words.get(entry))
        };
        let mut best = Best::new(ranks, from, count);
        let first = if ranks.is_some() { 0 } else { from };
        let lists = wanted.all.iter().map(|&word| word..word + 1).chain(wanted.one_of.clone());
        let Some(rarest) = lists.min_by_key(|words| index.entries.range(words.clone()).len())
        else {
            best.among_all(first..end, admits);
            return best.entries;
        };
        for word in rarest.filter(|&word| Some(word) != wanted.not || wanted.all.contains(&word)) {
            let entries = index.entries.get(word);
            let [first, end] = [first, end].map(|limit| entries.partition_point(|&at| at < limit));
            best.among(
                &entries[first.min(end)..end],
                index.entries.start(word) + first.min(end),
                admits,
            );
        }
        best.entries
    }

    /// The entry that the query spells, in any of its forms.
    fn exact(self, query: &Query, words: &[&String]) -> Option<Item> {
        let (item, length) = match query.method {
            Method::Phrases => {
                let (text, lexicon, mut tokens) = (&query.text, &self.finder.lexicon, Vec::new());
                self.language().tokenize(text, &mut tokens);
                let is_name = tokens
                    .iter()
                    .filter(|token| token.is_word())
                    .all(|token| self.finder.may_be_in_name(text, token));
                let mut entries = self.finder.entries_spelled(text);
                entries.extend(
                    self.language()
                        .without_infinitive_marker(text)
                        .into_iter()
                        .flat_map(|verb| self.finder.entries_spelled(verb)),
                );
                let id = *entries
                    .iter()
                    .find(|&&id| is_name && lexicon[id].kind == PhraseKind::Name)
                    .or(entries.first())?;
                (Item::Entry(id), self.language().words(&lexicon[id].phrase).len())
            }
            method => (Item::Ngram(self.ngram_of_words(words, method)?), words.len()),
        };
        (query.admits(self.traits(item, length)) && self.count(item) >= query.min_count)
            .then_some(item)
    }
}
