//! The piece of a document that one thread works on.

use std::sync::Arc;

use super::conllu::Sentence;
use crate::language::{Language, identify};
use crate::text::Token;

/// Some whole paragraphs, lines or annotated sentences of one document.
#[derive(Clone, Debug, PartialEq)]
pub struct Passage {
    pub text: String,
    pub layout: Layout,
    /// The file's name, or the record's `id`.
    pub document: Arc<str>,
    /// The number of its file in the corpus.
    pub file: usize,
    pub starts_document: bool,
    pub outline: Outline,
}

/// What starts with a passage.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outline {
    /// The book's own title.
    pub title: Option<String>,
    /// A chapter's title, which may be empty.
    pub chapter: Option<String>,
    /// The paragraphs that are headings, from here to the end of the page.
    pub headings: Vec<String>,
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
            file: 0,
            starts_document: true,
            outline: Outline::default(),
        }
    }

    /// Some of the text from across all the passages, to tell their language by.
    pub fn sample(passages: &[Self]) -> String {
        identify::sample_all(passages.iter().map(|passage| &*passage.text))
    }

    /// Replaces `tokens` with the passage's.
    pub fn tokenize(&self, language: &Language, tokens: &mut Vec<Token>) {
        match self.layout {
            Layout::Prose => language.tokenize(&self.text, tokens),
            _ => language.adopt_lines(&self.text, tokens),
        }
    }
}
