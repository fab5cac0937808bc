//! Files of each format, read as a stream of passages.

pub mod conllu;
mod corpus;
mod decode;
pub mod dictionary;
mod documents;
mod epub;
mod format;
mod gutenberg;
mod jsonl;
mod markdown;
mod passage;
mod plain;
mod reader;
pub mod sheet;
mod subtitles;

pub use corpus::Corpus;
pub use decode::{TooLarge, decode, open_text, parse_encoding, read_text, whole_text};
pub use format::Format;
pub use passage::{Layout, Passage};
pub use reader::{ReadOptions, read};

#[cfg(test)]
mod tests;
