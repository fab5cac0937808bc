//! Words as small integers.

use serde::{Deserialize, Serialize};

use super::{Key, Kind, Token};
use crate::flat::{Column, PairMap};

pub type WordId = u32;
/// Punctuation or the end of a sentence.
pub const BREAK: WordId = 0;
/// A literal, or a word that is not in the vocabulary.
pub const RARE: WordId = 1;
pub const FIRST_WORD: WordId = 2;
/// Marks a word of a training corpus that has a capital although it opens no sentence or quotation.
pub const CAPITAL: WordId = 1 << 31;

#[inline]
pub fn is_known(word: WordId) -> bool {
    word >= FIRST_WORD
}

/// Folded words, numbered from `FIRST_WORD` in the order added.
#[derive(Clone, Serialize, Deserialize)]
pub struct Vocabulary {
    letters: String,
    /// Word `n` lies from `bounds[n]` to `bounds[n + 1]`.
    bounds: Column<usize>,
    ids: PairMap,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let bounds = vec![0; FIRST_WORD as usize + 1];
        Self { letters: String::new(), bounds: bounds.into(), ids: PairMap::default() }
    }
}

impl Vocabulary {
    /// The number of ids, the two reserved ones included.
    pub fn size(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn ids(&self) -> std::ops::Range<WordId> {
        FIRST_WORD..self.size() as WordId
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.ids().map(|id| self.word(id))
    }

    pub fn word(&self, id: WordId) -> &str {
        &self.letters[self.bounds[id as usize]..self.bounds[id as usize + 1]]
    }

    pub fn id(&self, folded: &str) -> WordId {
        self.id_of_key(Key::of(folded))
    }

    #[inline]
    pub fn id_of_key(&self, key: Key) -> WordId {
        self.ids.get(key.into()).max(RARE)
    }

    #[inline]
    pub fn id_of(&self, token: &Token) -> WordId {
        self.ids.get(token.key.into()).max(otherwise(token))
    }

    /// The id of each token. It is faster than asking for one at a time.
    pub fn number(&self, tokens: &[Token]) -> Vec<WordId> {
        let mut ids = Vec::with_capacity(tokens.len());
        for batch in tokens.chunks(256) {
            let mut keys = [0; 256];
            keys.iter_mut().zip(batch).for_each(|(key, token)| *key = token.key.into());
            self.ids.get_all(&mut keys[..batch.len()]);
            ids.extend(
                keys.iter().zip(batch).map(|(&id, token)| otherwise(token).max(id as WordId)),
            );
        }
        ids
    }

    /// The word's id, which is new if the word is.
    pub fn add(&mut self, folded: &str) -> WordId {
        let (key, new) = (Key::of(folded), self.size() as WordId);
        let id = self.id_of_key(key);
        if is_known(id) {
            return id;
        }
        self.letters.push_str(folded);
        self.bounds.to_mut().push(self.letters.len());
        self.ids.set(key.into(), new);
        new
    }
}

/// The id of a token that is not in the vocabulary.
#[inline]
fn otherwise(token: &Token) -> WordId {
    if matches!(token.kind, Kind::Word | Kind::Literal) { RARE } else { BREAK }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        let words = words.into_iter();
        let ids = PairMap::with_capacity(words.size_hint().0);
        let mut vocabulary = Self { ids, ..Self::default() };
        for word in words {
            vocabulary.add(word.as_ref());
        }
        vocabulary
    }
}
