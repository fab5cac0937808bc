//! Files of each format, read as a stream of passages.

mod anki;
pub mod conllu;
mod corpus;
mod decode;
pub mod dictionary;
mod documents;
pub mod docx;
mod epub;
mod format;
mod gutenberg;
mod jsonl;
pub mod lists;
mod markdown;
mod passage;
mod plain;
mod reader;
pub mod sheet;
mod subtitles;
mod zipped;

pub use corpus::Corpus;
pub use decode::{
    TooLarge, advise, advise_option, decode_list, parse_encoding, read_list, read_text,
};
pub use documents::one_line;
pub use format::Format;
pub use passage::{Layout, Outline, Passage};
pub use plain::stretches;
pub use reader::{ReadOptions, read};

fn pattern(pattern: &str) -> regex::Regex {
    regex::Regex::new(pattern).expect("the pattern is valid")
}

#[cfg(test)]
mod tests;
