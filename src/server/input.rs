//! A request's text or tokens, checked.

use std::borrow::Cow;
use std::ops::Range;

use serde::Deserialize;
use utoipa::ToSchema;

use super::Config;
use super::body::List;
use super::error::{Error, Result};
use crate::formats::stretches;
use crate::language::Language;
use crate::text::{JsonText, Locator, Offsets, Token, html, spaced_spans};

/// A caller's tokens are taken this many at a time, at most.
const MOST_GIVEN: usize = 200_000;

/// With `html`, inline tags are transparent, block tags break, and spans index the markup.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Markup {
    Html,
}

/// A cut on the score.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f32")]
pub struct MinScore(pub f32);

impl TryFrom<f32> for MinScore {
    type Error = &'static str;

    fn try_from(score: f32) -> std::result::Result<Self, Self::Error> {
        if (0.0..=1.0).contains(&score) { Ok(Self(score)) } else { Err("it must be from 0 to 1") }
    }
}

pub struct Input<'a> {
    /// What its tokens index, which is not what was sent if that was markup or tokens.
    pub text: Cow<'a, str>,

    pub locator: Locator<'a>,
}

pub fn check_size(config: &Config, bytes: usize) -> Result<()> {
    if bytes <= config.max_text {
        Ok(())
    } else {
        Err(Error::too_large("the text", bytes, config.max_text))
    }
}

impl<'a> Input<'a> {
    pub fn of_text(sent: &'a str, markup: Option<Markup>, offsets: Offsets) -> Self {
        let (text, map) = markup.map(|Markup::Html| html::extract(sent)).unzip();
        Self {
            text: text.map_or(Cow::Borrowed(sent), Cow::Owned),
            locator: Locator::text(sent, offsets, map),
        }
    }

    pub fn of_tokens(given: &[JsonText]) -> Self {
        let (text, spans) = spaced_spans(given);
        Self { text: text.into(), locator: Locator::Tokens(spans) }
    }

    /// From a request that may have either field.
    pub fn new(
        (text, tokens): (&'a Option<JsonText>, &Option<List>),
        (markup, offsets): (Option<Markup>, Offsets),
        config: &Config,
    ) -> Result<Self> {
        match (text, tokens, markup) {
            (Some(text), None, _) => {
                check_size(config, text.0.len()).map(|()| Self::of_text(&text.0, markup, offsets))
            }
            (None, Some(given), None) => {
                let input = Self::of_tokens(&given.read("tokens", config.max_text / 2)?);
                check_size(config, input.text.len()).map(|()| input)
            }
            (None, Some(_), Some(_)) => {
                Err(Error::invalid("`markup` goes with `text`, not with `tokens`"))
            }
            (Some(_), Some(_), _) => Err(Error::invalid("give `text` or `tokens`, not both")),
            (None, None, _) => Err(Error::invalid("missing field `text`; give it, or `tokens`")),
        }
    }

    /// The tokens, a stretch of the text at a time, since they take many times its room.
    pub fn tokenize(&self, language: &Language) -> impl Iterator<Item = Vec<Token>> {
        let given = if let Locator::Tokens(spans) = &self.locator { Some(spans) } else { None };
        let mut length = 0;
        let ends_stretch = move |span: &Range<usize>| {
            length += 1;
            let ends =
                length >= MOST_GIVEN || length >= MOST_GIVEN / 2 && &self.text[span.clone()] == ".";
            length *= usize::from(!ends);
            ends
        };
        let adopt = |spans: &[Range<usize>]| {
            let mut tokens = Vec::new();
            language.adopt_spans(&self.text, spans, &mut tokens);
            tokens
        };
        let split = |bytes: Range<usize>| {
            let (mut tokens, shift) = (Vec::new(), bytes.start as u32);
            language.tokenize(&self.text[bytes], &mut tokens);
            tokens.iter_mut().for_each(|token| {
                (token.start, token.end) = (token.start + shift, token.end + shift)
            });
            tokens
        };
        given
            .map_or(&[][..], Vec::as_slice)
            .split_inclusive(ends_stretch)
            .map(adopt)
            .chain(stretches(if given.is_some() { "" } else { &self.text }).map(split))
    }

    /// What the reply's spans count.
    pub fn unit(&self, offsets: Offsets) -> Counted {
        if matches!(self.locator, Locator::Tokens(_)) { Counted::Tokens } else { offsets.into() }
    }
}

/// What a reply's spans count.
#[derive(serde::Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Counted {
    Utf16,
    Chars,
    Bytes,
    /// Positions in the request's `tokens`.
    Tokens,
}

impl From<Offsets> for Counted {
    fn from(offsets: Offsets) -> Self {
        match offsets {
            Offsets::Utf16 => Self::Utf16,
            Offsets::Chars => Self::Chars,
            Offsets::Bytes => Self::Bytes,
        }
    }
}
