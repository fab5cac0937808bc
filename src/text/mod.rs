//! Words, sentences, folding, offsets and markup. One tokenizer serves every other module.

mod chars;
mod fold;
mod given;
pub mod html;
mod identity;
mod json;
mod normal;
mod offsets;
mod scanner;
mod sentences;
mod token;
mod tokenizer;
mod vocabulary;

pub use chars::{is_han, is_hiragana, is_unspaced};
pub use given::spaced_spans;
pub use json::JsonText;
pub use normal::{base_letter, composed, decomposed};
pub use offsets::{Locator, Offsets, Span};
pub use token::{Key, Kind, Token, is_informative_capital, sentences};
pub use tokenizer::Tokenizer;
pub use vocabulary::{BREAK, CAPITAL, FIRST_WORD, RARE, Vocabulary, WordId, is_known};

#[cfg(test)]
pub use chars::class;
