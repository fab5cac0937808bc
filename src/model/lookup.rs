//! Lists and searches a method's lexicon.

use std::cmp::Reverse;

use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::{Label, Method, Model};
use crate::lexicon::Index;
use crate::lexicon::phrases::{
    DEFAULT_MIN_SCORE, LONGEST_NAME, PhraseKind, Source, Text, parse_listing,
};
use crate::ngram::Node;
use crate::text::{Vocabulary, is_known};

/// One entry of a lexicon.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Summary<'a> {
    #[serde(flatten)]
    #[schema(inline)]
    pub label: Label<'a>,
    /// From 0 to 1, before any context is known.
    #[serde(serialize_with = "rounded")]
    pub score: f32,
    /// The first gloss, if a dictionary gives one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gloss: Option<&'a str>,
}

pub(super) fn rounded<S: Serializer>(score: &f32, out: S) -> Result<S::Ok, S::Error> {
    // Rounding up keeps a score at or above the cut that it passed.
    out.serialize_f32((score * 1000.0).ceil() / 1000.0)
}

/// Some entries, and the `from` that gives the next ones.
#[derive(Debug)]
pub struct Page<'a> {
    pub entries: Vec<Summary<'a>>,
    pub next: Option<u32>,
}

/// A lexicon's entries, commonest first, and an index of their words.
pub(super) struct Catalogue {
    /// Numbers of phrases, or else nodes.
    ranked: Vec<u32>,
    /// The phrases' own words, among which are a dictionary's. Nodes use the model's.
    vocabulary: Option<Vocabulary>,
    index: Index,
}

impl Model {
    /// The entry that `query` spells, and then those that hold its words, commonest first. The last
    /// word may be unfinished. An empty query lists every entry. The first page is `from` 0.
    pub fn search(&self, query: &str, method: Method, from: u32, limit: usize) -> Page<'_> {
        let catalogue = self.catalogue(method);
        let vocabulary = catalogue.vocabulary.as_ref().unwrap_or(&self.vocabulary);
        let (words, first) = (self.language().words(query), from.saturating_sub(1));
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
        let exact = self.exact(query, method);
        let exact_id = exact.as_ref().map(|exact| exact.label.id.clone());
        let others =
            places.map(|place| (place + 1, self.summary(method, catalogue.ranked[place as usize])));
        let others = others.filter(|(_, entry)| Some(&entry.label.id) != exact_id.as_ref());
        let mut all = exact.filter(|_| from == 0).map(|exact| (0, exact)).into_iter().chain(others);
        let entries = all.by_ref().take(limit).map(|(_, entry)| entry).collect();
        Page { entries, next: all.next().map(|(place, _)| place) }
    }

    /// The entry that `query` spells, in any of its forms.
    fn exact(&self, query: &str, method: Method) -> Option<Summary<'_>> {
        let words = &self.language().words(query);
        if method != Method::Phrases {
            return self.ngram_of_words(words, method).map(|node| self.summary(method, node));
        }
        let mut tokens = Vec::new();
        self.language().tokenize(query, &mut tokens);
        let written: Vec<_> = tokens.iter().filter(|token| token.is_word()).collect();
        let fits = |word: &str| {
            self.phrases.may_be_in_name(word, self.stem_id(&self.language().fold(word)))
        };
        let is_name = written.len() == words.len()
            && written.iter().all(|token| token.capitalised && fits(&query[token.span()]));
        let written: Vec<_> = written.iter().map(|token| &query[token.span()]).collect();
        if let Some(name) =
            is_name.then(|| self.name(&written)).flatten().filter(|name| name.label.count == 0)
        {
            return Some(name);
        }
        self.entries_spelled(query).first().map(|&entry| self.summary(method, entry))
    }

    /// Every phrase that `query` is a form of, the closest first. It may fill or mark their gap.
    #[doc(hidden)]
    pub fn entries_spelled(&self, query: &str) -> Vec<u32> {
        let (words, (mut tokens, mut ids, mut stems, mut matches)) =
            (self.language().words(query), Default::default());
        self.language().tokenize(query, &mut tokens);
        self.number(query, &tokens, &mut ids, Some(&mut stems));
        self.phrases.matches(
            &Text { source: query, tokens: &tokens, words: &ids, stems: &stems },
            0..tokens.len().min(2),
            &mut matches,
        );
        let filled = matches.iter().filter_map(|found| match found.source {
            Source::Pattern { entry, .. } if found.extent.len() == words.len() => Some(entry),
            _ => None,
        });
        let marked = parse_listing(query, self.language())
            .and_then(|listing| self.entry_of_words(&listing.words));
        self.entry_of_words(&words).into_iter().chain(marked).chain(filled).collect()
    }

    /// Names are found by their capitals, so any such words have an entry.
    pub(super) fn name(&self, written: &[impl AsRef<str>]) -> Option<Summary<'_>> {
        let label = self.label_of_name(written);
        let could_be_found =
            self.phrases.finds_names && (2..=LONGEST_NAME).contains(&written.len());
        (could_be_found && label.kind == PhraseKind::Name).then_some(Summary {
            label,
            score: DEFAULT_MIN_SCORE,
            gloss: None,
        })
    }

    pub(super) fn ngram_of_words(&self, words: &[String], method: Method) -> Option<Node> {
        let node = self
            .table
            .find(&words.iter().map(|word| self.vocabulary.id(word)).collect::<Vec<_>>())?;
        let is_entry = match method {
            Method::Chunks => self.chunk_gain(node).is_some(),
            Method::Paper => self.splits[node as usize] == 0,
            Method::Initial | Method::Phrases => true,
        };
        (is_entry && words.len() > 1).then_some(node)
    }

    pub(super) fn summary(&self, method: Method, number: u32) -> Summary<'_> {
        if method != Method::Phrases {
            return Summary {
                label: self.label_of_ngram(number),
                score: self.ngram_score(number),
                gloss: None,
            };
        }
        let gloss = self.glosses(number).next().map(|gloss| gloss.text);
        Summary {
            label: self.label_of_entry(number),
            score: self.phrases.entries[number as usize].score(),
            gloss,
        }
    }

    /// Its place among the listed entries, from 1.
    pub(super) fn rank(&self, method: Method, number: u32) -> Option<usize> {
        let order = |&number: &u32| (Reverse(self.count(method, number)), number);
        self.catalogue(method)
            .ranked
            .binary_search_by_key(&order(&number), order)
            .ok()
            .map(|place| place + 1)
    }

    fn count(&self, method: Method, number: u32) -> u64 {
        match method {
            Method::Phrases => self.phrases.entries[number as usize].count,
            _ => self.table.count(number),
        }
    }

    /// Whether a search would be answered at once.
    #[doc(hidden)]
    pub fn is_indexed(&self, method: Method) -> bool {
        self.catalogues[method as usize].get().is_some()
    }

    pub(super) fn catalogue(&self, method: Method) -> &Catalogue {
        self.catalogues[method as usize].get_or_init(|| {
            let entries = &self.phrases.entries;
            let mut ranked: Vec<u32> = match method {
                Method::Phrases => (0..entries.len() as u32)
                    .filter(|&at| entries[at as usize].is_listed())
                    .collect(),
                Method::Chunks => self.chunks.iter().map(|&(node, _)| node).collect(),
                Method::Paper => {
                    self.table.multiword().filter(|&node| self.splits[node as usize] == 0).collect()
                }
                Method::Initial => self.table.multiword().collect(),
            };
            ranked.sort_by_cached_key(|&number| Reverse(self.count(method, number)));
            if method != Method::Phrases {
                let index =
                    Index::new(&self.vocabulary, ranked.iter().map(|&node| self.table.words(node)));
                return Catalogue { ranked, vocabulary: None, index };
            }
            let spellings = |&number: &u32| {
                let entry = &entries[number as usize];
                // A form with more words has a filled gap, whose words are not the phrase's.
                let forms = entry.forms.iter().map(|(form, _)| self.language().words(form));
                let forms = forms.filter(|words| words.len() == entry.stems.len()).flatten();
                self.language().words(&entry.phrase).into_iter().chain(forms).collect::<Vec<_>>()
            };
            let mut vocabulary = Vocabulary::default();
            let words = ranked
                .iter()
                .map(spellings)
                .map(|words| words.iter().map(|word| vocabulary.add(word)).collect());
            let words: Vec<Vec<_>> = words.collect();
            let index = Index::new(&vocabulary, words.into_iter().map(Vec::into_iter));
            Catalogue { ranked, vocabulary: Some(vocabulary), index }
        })
    }
}
