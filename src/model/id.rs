//! Public ids. An id holds its language and its *spelling*, which is its words with spaces between,
//! so it depends on nothing else.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use itertools::Itertools;

use crate::language::Language;

pub fn encode(language: &Language, spelling: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode([language.code(), " ", spelling].concat())
}

/// The code of its language, and its spelling.
pub fn parts(id: &str) -> Option<(String, String)> {
    let text = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(id).ok()?).ok()?;
    text.split_once(' ').map(|(code, spelling)| (code.into(), spelling.into()))
}

/// The spelling of an id of this language.
pub fn decode(language: &Language, id: &str) -> Option<String> {
    parts(id).filter(|(code, _)| code == language.code()).map(|(_, spelling)| spelling)
}

/// A name goes by its words with capitals, whether or not the lexicon lists it.
pub fn spell_name(language: &Language, written: &str) -> String {
    language.words(written).iter().map(|word| language.capitalise(word)).join(" ")
}

/// Release 0.1 spelled a phrase's id with its words' stems, and left out any gap.
pub fn spell_stems(
    language: &Language,
    words: impl IntoIterator<Item = impl AsRef<str>>,
) -> String {
    words.into_iter().map(|word| language.stem(word.as_ref()).into_owned()).join(" ")
}
