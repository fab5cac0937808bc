//! Cuts what a format's reader finds into passages.

use std::io::Read;
use std::sync::Arc;

use anyhow::Result;

use super::gutenberg::Boilerplate;
use super::plain::{Cut, LineFeeds, pieces};
use super::{Layout, Outline, Passage};
use crate::text::html;

/// Where a format's reader puts its text.
pub(super) struct Documents<'a> {
    sink: &'a mut dyn FnMut(Passage) -> Result<()>,
    tokenized: bool,
    name: Arc<str>,

    is_new: bool,
    boilerplate: Boilerplate,
    pub outline: Outline,
}

impl<'a> Documents<'a> {
    pub fn new(
        name: &str,
        tokenized: bool,
        sink: &'a mut dyn FnMut(Passage) -> Result<()>,
    ) -> Self {
        let boilerplate = Boilerplate::default();
        Self {
            sink,
            tokenized,
            name: name.into(),
            is_new: true,
            boilerplate,
            outline: Outline::default(),
        }
    }

    pub fn start(&mut self, name: &str) -> Result<()> {
        self.flush()?;
        (self.name, self.is_new) = (name.into(), true);
        Ok(())
    }

    /// Adds to the open document.
    pub fn text(&mut self, input: impl Read) -> Result<()> {
        if self.tokenized {
            return pieces(LineFeeds::new(input), Cut::Lines, |lines, _| {
                self.send(lines.into(), Layout::Tokenized)
            });
        }
        pieces(input, Cut::Paragraphs, |paragraphs, _| {
            if let Some(title) =
                self.boilerplate.title(paragraphs).filter(|_| self.outline.title.is_none())
            {
                self.set_title(Some(title));
            }
            let body = self.boilerplate.strip(paragraphs);
            self.send(body, Layout::Prose)
        })
    }

    pub fn page(&mut self, page: html::Document) -> Result<()> {
        self.outline.headings.extend(page.headings);
        self.text(page.text.as_bytes())
    }

    pub fn set_title(&mut self, title: Option<&str>) {
        self.outline.title = title.map(one_line).filter(|title| !title.is_empty());
    }

    /// A record without text is still a document, so that records in and out can be paired.
    pub fn keep_place(&mut self) -> Result<()> {
        self.flush()?;
        if self.is_new { self.send(String::new(), Layout::Tokenized) } else { Ok(()) }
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
        let (document, outline) = (self.name.clone(), std::mem::take(&mut self.outline));
        let starts_document = std::mem::take(&mut self.is_new);

        (self.sink)(Passage { text, layout, document, file: 0, starts_document, outline })
    }
}

pub fn one_line(text: &str) -> String {
    itertools::join(text.split_whitespace(), " ")
}
