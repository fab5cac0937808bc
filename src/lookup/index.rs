//! Finds a lexicon's entries by their words.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::flat::{Column, Groups};
use crate::text::{Vocabulary, WordId, is_known};

/// An inverted index over numbered entries. A word goes by its *place* in the alphabet, so that all
/// the words with one prefix have their entries side by side.
#[derive(Serialize, Deserialize)]
pub struct Index {
    alphabetical: Column<WordId>,
    /// By word id.
    places: Column<u32>,
    /// By place: the entries that hold the word, ascending.
    pub entries: Groups,
    /// By entry: the places of its words, in order.
    pub words: Groups,
}

impl Index {
    /// `entries` gives each entry's words.
    pub fn new(
        vocabulary: &Vocabulary,
        entries: impl Iterator<Item = impl Iterator<Item = WordId>>,
    ) -> Self {
        let mut alphabetical: Vec<WordId> = vocabulary.ids().collect();
        alphabetical.sort_unstable_by_key(|&word| vocabulary.word(word));
        let mut places = vec![0; vocabulary.size()];
        alphabetical.iter().zip(0..).for_each(|(&word, place)| places[word as usize] = place);
        let words = Groups::of_lists(entries.map(|entry| entry.map(|word| places[word as usize])));
        let distinct = |entry| {
            let own = words.get(entry);
            (0..own.len())
                .filter(|&at| !own[..at].contains(&own[at]))
                .map(move |at| (own[at], entry))
        };
        let entries = Groups::of_pairs(alphabetical.len(), (0..words.count()).flat_map(distinct));
        Self { alphabetical: alphabetical.into(), places: places.into(), entries, words }
    }

    pub fn place(&self, vocabulary: &Vocabulary, word: &str) -> Option<u32> {
        Some(vocabulary.id(word)).filter(|&id| is_known(id)).map(|id| self.places[id as usize])
    }

    /// The places of the words that start with `prefix`.
    pub fn completions(&self, vocabulary: &Vocabulary, prefix: &str) -> Range<u32> {
        let word = |id: &WordId| vocabulary.word(*id);
        // A final sigma is final only in a finished word, and sorts just before the other one.
        let (head, last) = prefix.strip_suffix('ς').map_or((prefix, ""), |head| (head, "σ"));
        let open = format!("{head}{last}");
        let first = self.alphabetical.partition_point(|id| word(id) < prefix);
        let completes = |id: &WordId| word(id).starts_with(prefix) || word(id).starts_with(&open);
        first as u32..(first + self.alphabetical[first..].partition_point(completes)) as u32
    }
}
