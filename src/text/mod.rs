//! Words, sentences, folding, offsets and markup. One tokenizer serves every other module.

mod chars;
mod fold;
mod given;
pub mod html;
mod identity;
mod json;
mod language;
mod offsets;
mod scanner;
mod sentences;
mod stemmer;
mod token;
mod vocabulary;

pub use given::spaced_spans;
pub use json::JsonText;
pub use language::Language;
pub use offsets::{Locator, Offsets, Span};
pub use stemmer::Stemmer;
pub use token::{Key, Kind, Token, is_informative_capital, sentences};
pub use vocabulary::{BREAK, CAPITAL, FIRST_WORD, RARE, Vocabulary, WordId, is_known};

#[cfg(test)]
mod tests;
