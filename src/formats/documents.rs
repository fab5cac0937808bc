//! Cuts what a format's reader finds into passages.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;

use super::gutenberg::Boilerplate;
use super::plain::{Cut, pieces};
use super::{Layout, Passage};

/// Where a format's reader puts its text.
pub(super) struct Documents<'a> {
    sink: &'a mut dyn FnMut(Passage) -> Result<()>,
    tokenized: bool,
    name: Arc<str>,

    is_new: bool,
    boilerplate: Boilerplate,
    pub chapter: Option<String>,
}

impl<'a> Documents<'a> {
    pub fn new(
        name: &str,
        tokenized: bool,
        sink: &'a mut dyn FnMut(Passage) -> Result<()>,
    ) -> Self {
        let boilerplate = Boilerplate::default();
        Self { sink, tokenized, name: name.into(), is_new: true, boilerplate, chapter: None }
    }

    pub fn start(&mut self, name: &str) -> Result<()> {
        self.flush()?;
        (self.name, self.is_new) = (name.into(), true);
        Ok(())
    }

    /// Adds to the open document.
    pub fn text(&mut self, input: impl Read) -> Result<()> {
        if self.tokenized {
            return pieces(input, Cut::Lines, |lines, _| {
                self.send(lines.into(), Layout::Tokenized)
            });
        }
        pieces(input, Cut::Paragraphs, |paragraphs, _| {
            let body = self.boilerplate.strip(paragraphs);
            self.send(body, Layout::Prose)
        })
    }

    pub fn flush(&mut self) -> Result<()> {
        let held = std::mem::take(&mut self.boilerplate).finish();
        self.send(held, Layout::Prose)
    }

    pub fn send(&mut self, text: String, layout: Layout) -> Result<()> {
        // An empty line of tokenized text still has its place, as in a parallel corpus.
        if text.trim_start().is_empty() && layout != Layout::Tokenized {
            return Ok(());
        }
        let (document, chapter) = (self.name.clone(), self.chapter.take());
        let starts_document = std::mem::take(&mut self.is_new);

        (self.sink)(Passage { text, layout, document, file: 0, starts_document, chapter })
    }
}
