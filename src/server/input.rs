//! A request's text or tokens, checked and tokenized.

use std::borrow::Cow;

use serde::Deserialize;
use utoipa::ToSchema;

use super::Config;
use super::error::{Error, Result};
use crate::language::Language;
use crate::text::{JsonText, Locator, Offsets, Token, html, spaced_spans};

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
    /// What `tokens` index, which is not what was sent if that was markup or tokens.
    pub text: Cow<'a, str>,
    pub tokens: Vec<Token>,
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
    pub fn of_text(
        sent: &'a str,
        markup: Option<Markup>,
        offsets: Offsets,
        language: &Language,
    ) -> Self {
        let (text, map) = markup.map(|Markup::Html| html::extract(sent)).unzip();
        let (text, mut tokens) = (text.map_or(Cow::Borrowed(sent), Cow::Owned), Vec::new());
        language.tokenize(&text, &mut tokens);
        Self { text, tokens, locator: Locator::text(sent, offsets, map) }
    }

    /// From a request that may have either field.
    pub fn new(
        (text, tokens): (&'a Option<JsonText>, &Option<Vec<JsonText>>),
        (markup, offsets): (Option<Markup>, Offsets),
        language: &Language,
        config: &Config,
    ) -> Result<Self> {
        match (text, tokens, markup) {
            (Some(text), None, _) => check_size(config, text.0.len())
                .map(|()| Self::of_text(&text.0, markup, offsets, language)),
            (None, Some(given), None) => {
                let ((text, spans), mut tokens) = (spaced_spans(given), Vec::new());
                check_size(config, text.len())?;
                language.adopt_spans(&text, &spans, &mut tokens);
                Ok(Self { text: text.into(), tokens, locator: Locator::Tokens(spans) })
            }
            (None, Some(_), Some(_)) => {
                Err(Error::invalid("`markup` goes with `text`, not with `tokens`"))
            }
            (Some(_), Some(_), _) => Err(Error::invalid("give `text` or `tokens`, not both")),
            (None, None, _) => Err(Error::invalid("missing field `text`; give it, or `tokens`")),
        }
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
