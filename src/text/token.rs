//! What the tokenizer produces.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The part that a token can play in a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// A number or an address: it fills a word's place, but is part of no phrase.
    Literal,
    Punctuation,
    /// An empty token after each sentence.
    End,
}

/// A hash of a folded word, so that matching handles no strings. Other tokens have small keys. No model stores any.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize,
)]
#[repr(transparent)]
pub struct Key(u64);

impl From<Key> for u64 {
    fn from(key: Key) -> Self {
        key.0
    }
}

impl Key {
    pub const END: Self = Self(1);
    const LITERAL: Self = Self(2);
    const COMMA: Self = Self::of_sign(',', true);

    const fn of_sign(first: char, is_alone: bool) -> Self {
        Self((first as u64) << 3 | 4 | is_alone as u64)
    }

    pub fn of(folded: &str) -> Self {
        let mut padded = [0; 16];
        match padded.get_mut(..folded.len()) {
            Some(head) => {
                head.copy_from_slice(folded.as_bytes());
                Self::of_padded(u128::from_le_bytes(padded))
            }
            None => Self(xxh3_64(folded.as_bytes())),
        }
    }

    /// The key of a word of up to 16 bytes, followed by zeros.
    #[inline]
    pub(super) fn of_padded(bytes: u128) -> Self {
        // No text has the byte 0xff, so neither factor can be 0.
        let factor = |half: u128, mask: u64| u128::from(half as u64 ^ mask);
        let product =
            factor(bytes, 0xff2f_6a88_85a3_08d3) * factor(bytes >> 64, 0xff19_8a2e_0370_7345);
        Self(crate::flat::scatter(product as u64 ^ (product >> 64) as u64))
    }
}

/// A piece of a text, by its byte offsets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub key: Key,
    pub start: u32,
    pub end: u32,
    pub kind: Kind,
    pub capitalised: bool,
}

impl Token {
    #[inline]
    pub(super) fn word(key: Key, span: Range<usize>, capitalised: bool) -> Self {
        Self { key, start: span.start as u32, end: span.end as u32, kind: Kind::Word, capitalised }
    }

    pub(super) fn literal(span: Range<usize>) -> Self {
        Self { kind: Kind::Literal, ..Self::word(Key::LITERAL, span, false) }
    }

    #[inline]
    pub(super) fn punctuation(first: char, span: Range<usize>) -> Self {
        let key = Key::of_sign(first, span.len() == first.len_utf8());
        Self { kind: Kind::Punctuation, ..Self::word(key, span, false) }
    }

    #[inline]
    pub(super) fn end(at: usize) -> Self {
        Self { kind: Kind::End, ..Self::word(Key::END, at..at, false) }
    }

    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }
}

/// The positions of each sentence's tokens, without its `End`.
pub fn sentences(tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let ends = tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::End);
    ends.map(move |(end, _)| std::mem::replace(&mut start, end + 1)..end)
}

/// Whether the token at `at` has a capital that its place does not explain, as a name's has.
#[inline]
pub fn is_informative_capital(tokens: &[Token], at: usize) -> bool {
    let before = &tokens[at.saturating_sub(1)];
    let continues = matches!(before.kind, Kind::Word | Kind::Literal) | (before.key == Key::COMMA);
    tokens[at].capitalised & (at > 0) & continues
}
