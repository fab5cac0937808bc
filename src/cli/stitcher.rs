//! Joins what `segment` prints for each passage, across the cuts between them.

use serde_json::Value;

use super::formats::Format;
use crate::formats::Passage;
use crate::formats::conllu::NUMBER;

pub struct Stitcher {
    format: Format,
    sentences: u64,
    /// Whether a document's record is open, and whether it has a token yet.
    record: Option<bool>,
}

impl Stitcher {
    pub fn new(format: Format) -> Self {
        Self { format, sentences: 0, record: None }
    }

    pub fn add(&mut self, passage: &Passage, printed: String) -> String {
        match self.format {
            Format::Cupt => {
                let mut parts = printed.split(NUMBER);
                let first = parts.next().unwrap_or("").to_owned();
                parts.fold(first, |out, part| {
                    self.sentences += 1;
                    out + &self.sentences.to_string() + part
                })
            }
            Format::Tokens => {
                let opening = passage.starts_document.then(|| {
                    format!(
                        "{}{{\"id\":{},\"tokens\":[",
                        self.close(),
                        Value::from(&*passage.document)
                    )
                });
                let has_tokens = self.record.get_or_insert(false);
                // Each token comes with a comma before it.
                let tokens = if *has_tokens { &printed } else { printed.trim_start_matches(',') };
                *has_tokens |= !tokens.is_empty();
                opening.unwrap_or_default() + tokens
            }
            Format::Joined | Format::Json => printed,
        }
    }

    pub fn close(&mut self) -> &'static str {
        self.record.take().map_or("", |_| "]}\n")
    }
}
