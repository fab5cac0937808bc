//! Finds phrases word for word, wherever they stand and whatever else they are part of.

use std::ops::Range;

use foldhash::HashMap;

use crate::language::Language;
use crate::text::{Key, Token};

/// By its first word, each phrase's number and words.
pub struct Exact(HashMap<Key, Vec<(usize, Vec<Key>)>>);

impl Exact {
    pub fn new<'a>(language: &Language, phrases: impl IntoIterator<Item = &'a str>) -> Self {
        let mut exact = Self(HashMap::default());
        for (number, phrase) in phrases.into_iter().enumerate() {
            let keys: Vec<_> = language.words(phrase).iter().map(|word| Key::of(word)).collect();
            if let Some(&first) = keys.first() {
                exact.0.entry(first).or_default().push((number, keys));
            }
        }
        exact
    }

    /// The number of the phrase and the tokens of each use, in text order.
    pub fn find(&self, tokens: &[Token]) -> impl Iterator<Item = (usize, Range<usize>)> {
        tokens.iter().enumerate().flat_map(move |(at, token)| {
            let is_here = move |(_, keys): &&(usize, Vec<Key>)| {
                tokens[at..].iter().take(keys.len()).map(|token| &token.key).eq(keys)
            };
            self.0
                .get(&token.key)
                .into_iter()
                .flatten()
                .filter(is_here)
                .map(move |(number, keys)| (*number, at..at + keys.len()))
        })
    }
}
