//! Words as small integers.

use foldhash::HashMap;

use super::{Key, Kind, Token};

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
#[derive(Clone)]
pub struct Vocabulary {
    letters: String,
    /// Word `n` lies from `bounds[n]` to `bounds[n + 1]`.
    bounds: Vec<usize>,
    ids: HashMap<Key, WordId>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        let bounds = vec![0; FIRST_WORD as usize + 1];
        Self { letters: String::new(), bounds, ids: HashMap::default() }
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
        self.ids.get(&key).copied().unwrap_or(RARE)
    }

    #[inline]
    pub fn id_of(&self, token: &Token) -> WordId {
        match token.kind {
            Kind::Word => self.id_of_key(token.key),
            Kind::Literal => RARE,
            Kind::Punctuation | Kind::End => BREAK,
        }
    }

    /// The word's id, which is new if the word is.
    pub fn add(&mut self, folded: &str) -> WordId {
        *self.ids.entry(Key::of(folded)).or_insert_with(|| {
            self.letters.push_str(folded);
            self.bounds.push(self.letters.len());
            self.bounds.len() as WordId - 2
        })
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        let words = words.into_iter();
        let mut vocabulary = Self::default();
        vocabulary.ids.reserve(words.size_hint().0);
        for word in words {
            vocabulary.add(word.as_ref());
        }
        vocabulary
    }
}
