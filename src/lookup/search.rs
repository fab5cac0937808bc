//! Lists and searches a method's lexicon.

use std::cmp::Reverse;

use super::index::Index;
use super::{Item, Lookup, Summary};
use crate::find::Method;
use crate::model::{DEFAULT_MIN_SCORE, EntryId, PhraseKind};
use crate::text::{Vocabulary, is_known};

/// Some entries of a search.
#[derive(Debug)]
pub struct Page<'a> {
    /// The best first.
    pub entries: Vec<Summary<'a>>,
    /// The `from` that gives the next ones, if there are more.
    pub next: Option<u32>,
}

/// A lexicon's entries, commonest first, and an index of their words.
pub struct Catalogue {
    ranked: Vec<Item>,
    /// The phrases' own words, among which are a dictionary's. N-grams use the model's.
    vocabulary: Option<Vocabulary>,
    index: Index,
}

impl<'a> Lookup<'a> {
    pub fn search(self, query: &str, method: Method, from: u32, limit: usize) -> Page<'a> {
        let catalogue = self.catalogue(method);
        let vocabulary = catalogue.vocabulary.as_ref().unwrap_or(&self.finder.contents.vocabulary);
        let (words, first) = (self.words(query), from.saturating_sub(1));
        let places: Box<dyn Iterator<Item = u32>> = match words.split_last() {
            None if query.trim().is_empty() => Box::new(first..catalogue.ranked.len() as u32),
            None => Box::new(std::iter::empty()),
            Some((prefix, whole)) => {
                match whole.iter().map(|word| vocabulary.id(word)).collect::<Vec<_>>() {
                    ids if ids.iter().all(|&id| is_known(id)) => {
                        catalogue.index.search(vocabulary, &ids, prefix, first)
                    }
                    _ => Box::new(std::iter::empty()),
                }
            }
        };
        let exact = self.exact(query, &words, method);
        let exact_id = exact.as_ref().map(|exact| exact.label.id.clone());
        let others =
            places.map(|place| (place + 1, self.summary(catalogue.ranked[place as usize])));
        let others = others.filter(|(_, entry)| Some(&entry.label.id) != exact_id.as_ref());
        let mut all = exact.filter(|_| from == 0).map(|exact| (0, exact)).into_iter().chain(others);
        let entries = all.by_ref().take(limit).map(|(_, entry)| entry).collect();
        Page { entries, next: all.next().map(|(place, _)| place) }
    }

    fn words(self, query: &str) -> Vec<String> {
        // An elided word, as in "se l'", keeps its apostrophe only before another word.
        if query.ends_with(['\'', '’']) {
            let mut words = self.language().words(&format!("{query}a"));
            if words.pop().is_some_and(|last| last == "a") {
                return words;
            }
        }
        self.language().words(query)
    }

    /// The entry that `query` spells, in any of its forms.
    fn exact(self, query: &str, words: &[String], method: Method) -> Option<Summary<'a>> {
        if method != Method::Phrases {
            return self.ngram_of_words(words, method).map(|node| self.summary(Item::Ngram(node)));
        }
        let mut tokens = Vec::new();
        self.language().tokenize(query, &mut tokens);
        let is_name = tokens
            .iter()
            .filter(|token| token.is_word())
            .all(|token| self.finder.may_be_in_name(query, token));
        let (entries, lexicon) = (self.finder.entries_spelled(query), &self.finder.lexicon);
        let name = entries.iter().find(|&&id| is_name && lexicon[id].kind == PhraseKind::Name);
        name.or(entries.first()).map(|&id| self.summary(Item::Entry(id)))
    }

    /// Its place among the listed entries, from 1.
    pub(super) fn rank(self, method: Method, item: Item) -> Option<usize> {
        let order = |&item: &Item| (Reverse(self.count(item)), item);
        self.catalogue(method)
            .ranked
            .binary_search_by_key(&order(&item), order)
            .ok()
            .map(|place| place + 1)
    }

    /// Whether a search would be answered at once.
    pub fn is_indexed(self, method: Method) -> bool {
        self.catalogues.0[method as usize].get().is_some()
    }

    pub fn catalogue(self, method: Method) -> &'a Catalogue {
        self.catalogues.0[method as usize].get_or_init(|| {
            let (lexicon, contents) = (&self.finder.lexicon, &self.finder.contents);
            let mut ranked: Vec<_> = match method {
                Method::Phrases => lexicon
                    .ids()
                    .filter(|&id| lexicon.worth(id) >= DEFAULT_MIN_SCORE)
                    .map(Item::Entry)
                    .collect(),
                Method::Chunks => {
                    contents.chunks.iter().map(|&(node, _)| Item::Ngram(node)).collect()
                }
                Method::Paper => contents
                    .table
                    .multiword()
                    .filter(|&node| contents.splits[node as usize] == 0)
                    .map(Item::Ngram)
                    .collect(),
                Method::Initial => contents.table.multiword().map(Item::Ngram).collect(),
            };
            ranked.sort_by_cached_key(|&item| Reverse(self.count(item)));
            if method != Method::Phrases {
                let nodes = ranked.iter().filter_map(|item| {
                    if let Item::Ngram(node) = item { Some(*node) } else { None }
                });
                let index =
                    Index::new(&contents.vocabulary, nodes.map(|node| contents.table.words(node)));
                return Catalogue { ranked, vocabulary: None, index };
            }
            let mut vocabulary = Vocabulary::default();
            let ids = ranked
                .iter()
                .filter_map(|item| if let Item::Entry(id) = item { Some(*id) } else { None });
            let words: Vec<Vec<_>> = ids
                .map(|id| self.words_of(id).iter().map(|word| vocabulary.add(word)).collect())
                .collect();
            let index = Index::new(&vocabulary, words.into_iter().map(Vec::into_iter));
            Catalogue { ranked, vocabulary: Some(vocabulary), index }
        })
    }

    fn words_of(self, id: EntryId) -> Vec<String> {
        let (entry, language) = (&self.finder.lexicon[id], self.language());
        let cited = language.words(&entry.phrase);
        // A form with more words has a filled gap, whose words are not the phrase's.
        let forms = entry
            .forms
            .iter()
            .map(|(form, _)| language.words(form))
            .filter(|words| words.len() == cited.len());
        let forms: Vec<_> = forms.flatten().collect();
        [cited, forms].concat()
    }
}
