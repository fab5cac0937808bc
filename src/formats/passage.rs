//! The piece of a document that one thread works on.

use std::sync::Arc;

use super::conllu::Sentence;
use crate::language::Language;
use crate::text::Token;

/// Some whole paragraphs, lines or annotated sentences of one document.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub text: String,
    pub layout: Layout,
    /// The file's name, or the record's `id`.
    pub document: Arc<str>,
    pub starts_file: bool,
    pub starts_document: bool,
    /// The title of the chapter that starts here, which may be empty.
    pub chapter: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Prose,
    /// One sentence a line, with spaces between tokens.
    Tokenized,
    /// Tokenized, with the CoNLL-U rows of each line.
    Annotated(Vec<Sentence>),
}

impl Passage {
    pub fn new(text: impl Into<String>, layout: Layout) -> Self {
        Self {
            text: text.into(),
            layout,
            document: "".into(),
            starts_file: true,
            starts_document: true,
            chapter: None,
        }
    }

    /// Replaces `tokens` with the passage's.
    pub fn tokenize(&self, language: &Language, tokens: &mut Vec<Token>) {
        match self.layout {
            Layout::Prose => language.tokenize(&self.text, tokens),
            _ => language.adopt_lines(&self.text, tokens),
        }
    }
}
