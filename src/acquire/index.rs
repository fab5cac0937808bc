//! A corpus in memory, with the places of every word.

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use crate::formats::Corpus;
use crate::language::Language;
use crate::learn::{Read, Words, read};
use crate::ngram::Budget;
use crate::text::{CAPITAL, Vocabulary, WordId, is_known};

pub struct WordIndex {
    pub language: Language,
    pub vocabulary: Vocabulary,
    /// The number of words.
    pub total: u64,
    pub words: Vec<WordId>,
    /// By word id: how often it has a capital in the middle of a sentence.
    pub capitals: Vec<u64>,
    starts: Vec<usize>,
    places: Vec<u32>,
}

impl WordIndex {
    pub fn new(corpus: &Corpus, language: &Language) -> Result<Self> {
        let Read { words: found, shards, .. } =
            read(corpus, language, &Budget::usual(), &ProgressBar::hidden(), |_, _| ())?;
        let (total, Words { vocabulary, counts, .. }) = (found.total(), found);
        ensure!(total > 0, "the corpus is empty: it has no words");
        let mut words = Vec::new();
        shards
            .into_iter()
            .try_for_each(|shard| shard.read().map(|part| words.extend_from_slice(&part)))?;
        ensure!(
            u32::try_from(words.len()).is_ok(),
            "the corpus has over 4 billion tokens; give a part of it"
        );
        let mut starts = vec![0];
        counts.iter().zip(0..).for_each(|(&count, word)| {
            starts.push(starts[word as usize] + if is_known(word) { count as usize } else { 0 })
        });
        let (mut next, mut places, mut capitals) =
            (starts.clone(), vec![0; starts[counts.len()]], vec![0; counts.len()]);
        for (word, at) in words.iter_mut().zip(0..) {
            capitals[(*word & !CAPITAL) as usize] += u64::from(*word & CAPITAL != 0);
            *word &= !CAPITAL;
            if is_known(*word) {
                places[next[*word as usize]] = at;
                next[*word as usize] += 1;
            }
        }
        Ok(Self { language: language.clone(), vocabulary, total, words, capitals, starts, places })
    }

    /// A word that the corpus lacks has none.
    pub fn places(&self, word: WordId) -> &[u32] {
        &self.places[self.starts[word as usize]..self.starts[word as usize + 1]]
    }

    pub fn ids(&self, phrase: &str) -> Vec<WordId> {
        self.language.words(phrase).iter().map(|word| self.vocabulary.id(word)).collect()
    }

    /// Where the words stand in this order.
    pub fn find<'a>(&'a self, phrase: &'a [WordId]) -> impl Iterator<Item = usize> + 'a {
        let rarest = (0..phrase.len()).min_by_key(|&slot| self.places(phrase[slot]).len());
        let starts = rarest.into_iter().flat_map(|slot| {
            self.places(phrase[slot]).iter().filter_map(move |&at| (at as usize).checked_sub(slot))
        });
        starts.filter(|&start| self.words[start..].starts_with(phrase))
    }
}
