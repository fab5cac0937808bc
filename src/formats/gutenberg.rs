//! Drops Project Gutenberg's header and licence from a stream of paragraphs.

use std::sync::LazyLock;

use regex::Regex;

/// A header is never longer than this.
const HEADER: usize = 32 << 10;

static START: LazyLock<Regex> = LazyLock::new(|| {
    let start = r"\*\*\* ?START OF (THE|THIS) PROJECT GUTENBERG([^*]{0,300}\*\*\*|.*)";
    Regex::new(start).expect("the pattern is valid")
});
static END: LazyLock<Regex> = LazyLock::new(|| {
    let end = r"\*\*\* ?END OF (THE|THIS) PROJECT GUTENBERG|End of (the |this )?Project Gutenberg";
    Regex::new(end).expect("the pattern is valid")
});

#[derive(Default)]
pub enum Boilerplate {
    #[default]
    Opening,
    /// What may be a header, held until its end is seen.
    Header(String),
    /// Text that has shown no header, where an end mark would only be a quotation.
    Other,
    Book,
    Licence,
}

impl Boilerplate {
    /// The part of the text so far that is now known to be the book's own.
    pub fn strip(&mut self, mut text: &str) -> String {
        let mut body = String::new();
        loop {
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
                        body = std::mem::replace(self, Self::Other).finish() + text;
                    }
                    Self::Other | Self::Book => body.push_str(text),
                    Self::Licence => {}
                }
                return body;
            };
            if matches!(self, Self::Book | Self::Other) {
                body.extend([&text[..found.start()], "\n\n"]);
            }
            *self = if matches!(self, Self::Book) { Self::Licence } else { Self::Book };
            text = &text[found.end()..];
        }
    }

    /// Text that was held, and was no header after all.
    pub fn finish(self) -> String {
        match self {
            Self::Header(held) => held,
            _ => String::new(),
        }
    }
}
