//! Turns byte offsets in the tokenized text into offsets in what the caller sent.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::html::SourceMap;

/// A half-open range: the start, then the end.
pub type Span = [u32; 2];

/// What spans count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema, clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Offsets {
    /// UTF-16 code units, as in JavaScript, Java and C#.
    #[default]
    Utf16,
    /// Code points, as in Python.
    Chars,
    /// UTF-8 bytes, as in Rust and Go.
    Bytes,
}

/// Answers in constant or logarithmic time, in any order.
pub enum Locator<'a> {
    Text {
        sent: &'a str,
        unit: Offsets,
        before_block: Vec<u32>,
        map: Option<SourceMap>,
    },
    /// The caller sent tokens, which lie at these places in the tokenized text.
    Tokens(Vec<Range<usize>>),
}

const BLOCK: usize = 32;

impl<'a> Locator<'a> {
    /// `map` leads from the tokenized text to `sent`, if they differ.
    pub fn text(sent: &'a str, unit: Offsets, map: Option<SourceMap>) -> Self {
        let unit = if sent.is_ascii() { Offsets::Bytes } else { unit };
        let mut before_block = Vec::new();
        if unit != Offsets::Bytes {
            let mut total = 0;
            before_block.push(0);
            before_block.extend(sent.as_bytes().chunks(BLOCK).map(|block| {
                total += width(block, unit);
                total
            }));
        }
        Self::Text { sent, unit, before_block, map }
    }

    pub fn locate(&self, bytes: Range<usize>) -> Span {
        match self {
            Self::Text { sent, unit, before_block, map } => {
                let bytes = map.as_ref().map_or(bytes.clone(), |map| map.source_of(bytes));
                [bytes.start, bytes.end].map(|at| match unit {
                    Offsets::Bytes => at as u32,
                    _ => {
                        let rest = &sent.as_bytes()[at - at % BLOCK..at];
                        before_block[at / BLOCK] + width(rest, *unit)
                    }
                })
            }
            Self::Tokens(spans) => [bytes.start, bytes.end]
                .map(|at| spans.partition_point(|span| span.start < at) as u32),
        }
    }
}

/// A character counts at its first byte, twice if UTF-16 needs a surrogate pair for it.
fn width(bytes: &[u8], unit: Offsets) -> u32 {
    let pairs = unit == Offsets::Utf16;
    bytes.iter().map(|&b| u32::from(b & 0xc0 != 0x80) + u32::from(pairs && b >= 0xf0)).sum()
}
