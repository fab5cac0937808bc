//! Ids. An id spells out its language and its words, so it depends on nothing else.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

use super::Model;
use crate::lexicon::phrases::{Entry, PhraseKind};

impl Model {
    pub(super) fn id<S: AsRef<str>>(&self, words: impl IntoIterator<Item = S>) -> String {
        let mut spelled = String::with_capacity(48);
        spelled.push_str(self.language().code());
        words.into_iter().for_each(|word| spelled.extend([" ", word.as_ref()]));
        BASE64_URL_SAFE_NO_PAD.encode(spelled)
    }

    /// A name goes by its words with capitals, whether or not the lexicon lists it.
    pub(super) fn id_of_name<S: AsRef<str>>(&self, folded: impl IntoIterator<Item = S>) -> String {
        self.id(folded.into_iter().map(|word| self.language().capitalise(word.as_ref())))
    }

    /// Any other phrase goes by its stems, which all its forms share.
    pub(super) fn id_of_entry(&self, entry: &Entry) -> String {
        match entry.kind {
            PhraseKind::Name => self.id_of_name(self.language().words(&entry.phrase)),
            PhraseKind::Phrase => {
                self.id(entry.stems.iter().map(|&stem| self.phrases.stems.vocabulary.word(stem)))
            }
        }
    }

    /// The words of an id of this model's language.
    pub(super) fn words_of_id(&self, id: &str) -> Option<Vec<String>> {
        let spelled = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(id).ok()?).ok()?;
        let words = spelled.strip_prefix(self.language().code())?.strip_prefix(' ')?;
        Some(words.split(' ').map(str::to_owned).collect())
    }

    /// The number of the phrase that has this id.
    #[doc(hidden)]
    pub fn entry_of_id(&self, id: &str) -> Option<u32> {
        let words = self.words_of_id(id)?;
        let stems: Vec<_> =
            words.iter().map(|stem| self.phrases.stems.vocabulary.id(stem)).collect();
        let folded: Vec<_> = words.iter().map(|word| self.language().fold(word)).collect();
        let mut numbers =
            [self.phrases.trie.find(&stems), self.entry_of_words(&folded)].into_iter().flatten();
        numbers.find(|&number| self.id_of_entry(&self.phrases.entries[number as usize]) == id)
    }

    #[doc(hidden)]
    pub fn could_have(&self, id: &str) -> bool {
        self.words_of_id(id).is_some()
    }
}
