//! The stems of a vocabulary.

use rayon::prelude::*;

use super::Level;
use crate::text::{BREAK, RARE, Stemmer, Vocabulary, WordId};

pub type StemId = WordId;

/// The first few of a stem's traits, which are all that judging a context needs.
pub type Profile = [Level; 8];

#[derive(Clone, Default)]
pub struct Stems {
    /// The corpus's stems, and after them any that only dictionaries have.
    pub vocabulary: Vocabulary,
    pub of_word: Vec<StemId>,
    /// By stem, for the corpus's.
    pub profiles: Vec<Profile>,
}

impl Stems {
    pub fn new(words: &Vocabulary, stemmer: &Stemmer) -> Self {
        let stems: Vec<_> =
            words.ids().into_par_iter().map(|id| stemmer.stem(words.word(id))).collect();
        let mut vocabulary = Vocabulary::default();
        let of_word = [BREAK, RARE]
            .into_iter()
            .chain(stems.iter().map(|stem| vocabulary.add(stem)))
            .collect();
        Self { vocabulary, of_word, profiles: Vec::new() }
    }

    /// The stem of a folded word, which the corpus need not have.
    pub fn find(&self, word: &str, words: &Vocabulary, stemmer: &Stemmer) -> StemId {
        match words.id(word) {
            RARE => self.vocabulary.id(&stemmer.stem(word)),
            id => self.of_word[id as usize],
        }
    }

    #[inline]
    pub fn profile(&self, stem: StemId) -> &Profile {
        self.profiles.get(stem as usize).unwrap_or(&self.profiles[RARE as usize])
    }
}
