//! Drops Project Gutenberg's header and licence from a stream of paragraphs.

use std::sync::LazyLock;

use regex::Regex;

use super::pattern;

/// A header is never longer than this.
const HEADER: usize = 32 << 10;
/// The licence never goes on for this long without naming itself or the project, and it closes with these words.
const LICENCE_GAP: usize = 4 << 10;
const LICENCE_END: &str = "about new eBooks.";

static START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\*\*\* ?START OF (THE|THIS) PROJECT GUTENBERG([^*]{0,300}\*\*\*|.*)")
});
static END: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\*\*\* ?END OF (THE|THIS) PROJECT GUTENBERG([^*]{0,300}\*\*\*|.*)|End of (the |this )?Project Gutenberg.*(\n.*\S)?",
    )
});
static LICENCE: LazyLock<Regex> = LazyLock::new(|| pattern("(?i)gutenberg|licen[cs]e"));
static NEXT_BOOK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^\W*(the )?project gutenberg('s| e-?book| e-?text)"));
static PARAGRAPH: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?s).+?(\n[ \t\r]*\n|$)"));

#[derive(Default)]
pub enum Boilerplate {
    #[default]
    Opening,
    /// What may be a header, held until its end is seen.
    Header(String),
    /// Text that has shown no header, where an end mark would only be a quotation.
    Other,
    Book,
    /// What follows the licence's last naming of the project, held until it shows itself to be other text.
    Licence(String),
}

impl Boilerplate {
    /// The book's title, if this is the start of a header.
    pub fn title<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_header = matches!(self, Self::Opening) && NEXT_BOOK.is_match(text);
        is_header.then(|| text.lines().find_map(|line| line.strip_prefix("Title:")))?
    }

    /// The part of the text so far that is now known to be the book's own.
    pub fn strip(&mut self, mut text: &str) -> String {
        let mut body = String::new();
        loop {
            if let Self::Licence(held) = self {
                let Some(paragraph) = PARAGRAPH.find(text) else { return body };
                let (paragraph, rest) = text.split_at(paragraph.end());
                if NEXT_BOOK.is_match(paragraph) || START.is_match(paragraph) {
                    body += &std::mem::take(self).finish();
                    continue;
                }
                text = rest;
                held.push_str(paragraph);
                if let Some((_, after)) = held.split_once(LICENCE_END) {
                    body += after;
                    *self = Self::Opening;
                } else if paragraph.len() < LICENCE_GAP && LICENCE.is_match(paragraph) {
                    held.clear();
                } else if held.len() > LICENCE_GAP {
                    body += &std::mem::replace(self, Self::Other).finish();
                }
                continue;
            }
            let mentions = |name: &str| memchr::memmem::find(text.as_bytes(), name.as_bytes());
            let mention = mentions("Project Gutenberg").or_else(|| mentions("PROJECT GUTENBERG"));
            let mark = if matches!(self, Self::Book) { &END } else { &START };
            let Some(found) = mention.and_then(|_| mark.find(text)) else {
                match self {
                    Self::Opening if text.trim_start().is_empty() => {}
                    Self::Opening if mention.is_some() => {
                        *self = Self::Header(text.into());
                    }
                    Self::Header(held) if held.len() < HEADER => held.push_str(text),
                    Self::Opening | Self::Header(_) => {
                        body += &(std::mem::replace(self, Self::Other).finish() + text);
                    }
                    _ => body.push_str(text),
                }
                return body;
            };
            if matches!(self, Self::Book | Self::Other) {
                body.extend([&text[..found.start()], "\n\n"]);
            }
            *self =
                if matches!(self, Self::Book) { Self::Licence(String::new()) } else { Self::Book };
            text = &text[found.end()..];
        }
    }

    /// Text that was held, and was no header or licence after all.
    pub fn finish(self) -> String {
        match self {
            Self::Header(held) | Self::Licence(held) => held,
            _ => String::new(),
        }
    }
}
