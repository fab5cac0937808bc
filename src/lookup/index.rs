//! Finds a lexicon's entries by their words.

use std::ops::Range;

use itertools::Itertools;

use crate::text::{Vocabulary, WordId};

/// An inverted index over entries numbered by rank, with the words in alphabetical order, so that
/// all the words with one prefix have their entries side by side.
pub struct Index {
    alphabetical: Vec<WordId>,
    /// By word id: its place in `alphabetical`.
    places: Vec<u32>,
    /// By place: the entries that hold the word, ascending.
    entries: Lists,
    /// By entry: the places of its words.
    words: Lists,
}

#[derive(Default)]
struct Lists {
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    fn range(&self, lists: Range<usize>) -> &[u32] {
        &self.items[self.starts[lists.start] as usize..self.starts[lists.end] as usize]
    }

    fn get(&self, list: u32) -> &[u32] {
        self.range(list as usize..list as usize + 1)
    }
}

impl Index {
    /// `entries` gives each entry's words, best entry first.
    pub fn new(
        vocabulary: &Vocabulary,
        entries: impl Iterator<Item = impl Iterator<Item = WordId>>,
    ) -> Self {
        let mut alphabetical: Vec<WordId> = vocabulary.ids().collect();
        alphabetical.sort_unstable_by_key(|&word| vocabulary.word(word));
        let mut places = vec![0; vocabulary.size()];
        alphabetical.iter().zip(0..).for_each(|(&word, place)| places[word as usize] = place);

        let mut words = Lists { starts: vec![0], items: Vec::new() };
        let mut starts = vec![0; alphabetical.len() + 1];
        for entry in entries {
            let first = words.items.len();
            for place in entry.map(|word| places[word as usize]) {
                if !words.items[first..].contains(&place) {
                    words.items.push(place);
                    starts[place as usize + 1] += 1;
                }
            }
            words.starts.push(words.items.len() as u32);
        }
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        let (mut next, mut items) = (starts.clone(), vec![0; words.items.len()]);
        for entry in 0..words.starts.len() as u32 - 1 {
            for &place in words.get(entry) {
                items[next[place as usize] as usize] = entry;
                next[place as usize] += 1;
            }
        }
        Self { alphabetical, places, entries: Lists { starts, items }, words }
    }

    /// The entries from `from` on, ascending, that hold all of `words` and a word that starts with
    /// `prefix`. It walks the shortest list that could hold them.
    pub fn search<'a>(
        &'a self,
        vocabulary: &Vocabulary,
        words: &[WordId],
        prefix: &str,
        from: u32,
    ) -> Box<dyn Iterator<Item = u32> + 'a> {
        let word = |id: &WordId| vocabulary.word(*id);
        // A final sigma is final only in a finished word, and sorts just before the other one.
        let (head, last) = prefix.strip_suffix('ς').map_or((prefix, ""), |head| (head, "σ"));
        let open = format!("{head}{last}");
        let first = self.alphabetical.partition_point(|id| word(id) < prefix);
        let completes = |id: &WordId| word(id).starts_with(prefix) || word(id).starts_with(&open);
        let completions =
            first as u32..(first + self.alphabetical[first..].partition_point(completes)) as u32;

        let places: Vec<u32> = words.iter().map(|&id| self.places[id as usize]).collect();
        let rest = move |place| {
            let entries = self.entries.get(place);
            &entries[entries.partition_point(|&entry| entry < from)..]
        };
        let completed = self.entries.range(first..completions.end as usize).len();
        let shortest = places.iter().map(|&place| rest(place)).min_by_key(|entries| entries.len());
        let candidates: Box<dyn Iterator<Item = u32>> = match shortest {
            // Merging many lists costs several times more for each entry than walking one.
            Some(entries) if entries.len() < completed * 4 => Box::new(entries.iter().copied()),
            _ => Box::new(completions.clone().map(rest).kmerge().dedup().copied()),
        };
        Box::new(candidates.filter(move |&entry| {
            let held = self.words.get(entry);
            places.iter().all(|place| held.contains(place))
                && held.iter().any(|place| completions.contains(place))
        }))
    }
}
