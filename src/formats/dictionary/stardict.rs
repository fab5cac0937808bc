//! StarDict: a description (.ifo), an index (.idx) and the articles (.dict).

use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use regex::Regex;

use super::{Headwords, article};
use crate::formats::{anki, pattern};
use crate::text::html;

/// XDXF repeats the headword, and gives its pronunciation and examples.
static XDXF_ASIDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)<k>.*?</k>|<tr>.*?</tr>|<ex\b.*?</ex>"));

pub fn read(
    description: &[u8],
    mut index: &[u8],
    articles: &[u8],
    out: &mut Headwords,
) -> Result<()> {
    let description = String::from_utf8_lossy(description);
    ensure!(
        description.contains("StarDict's dict ifo file"),
        "its .ifo file is not that of a StarDict dictionary"
    );
    let field = |name: &str| {
        description
            .lines()
            .find_map(|line| Some(line.strip_prefix(name)?.strip_prefix('=')?.trim()))
    };
    let (width, types) = (
        if field("idxoffsetbits") == Some("64") { 8 } else { 4 },
        field("sametypesequence").unwrap_or(""),
    );
    out.name = field("bookname").filter(|name| !name.is_empty()).map(String::from);
    while !index.is_empty() {
        let mut entry =
            || Some((until_zero(&mut index), number(&mut index, width)?, number(&mut index, 4)?));
        let (headword, offset, length) =
            entry().context("its index is cut short; get another copy")?;
        let article = article(articles, offset, length)?;
        out.add(&String::from_utf8_lossy(headword), || senses(article, types.as_bytes()))?;
    }
    Ok(())
}

fn until_zero<'a>(bytes: &mut &'a [u8]) -> &'a [u8] {
    let (text, rest) = bytes.split_at(memchr::memchr(0, bytes).unwrap_or(bytes.len()));
    *bytes = rest.get(1..).unwrap_or_default();
    text
}

fn number(bytes: &mut &[u8], width: usize) -> Option<u64> {
    Some(bytes.split_off(..width)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

/// Each field has a type, which comes before it unless all articles have the same `types`. A small
/// letter is text that ends with a zero, and a capital is data with its length.
fn senses(mut article: &[u8], types: &[u8]) -> Vec<String> {
    let (mut senses, mut given) = (Vec::new(), types.iter());
    while let Some(&kind) = if types.is_empty() {
        article.split_off_first()
    } else {
        given.next().filter(|_| !article.is_empty())
    } {
        if !kind.is_ascii_lowercase() {
            article = number(&mut article, 4)
                .and_then(|length| article.get(length as usize..))
                .unwrap_or_default();
            continue;
        }
        let text = String::from_utf8_lossy(until_zero(&mut article));
        senses.push(anki::lines(&match kind {
            b'm' | b'l' | b'w' => text.into(),
            b'h' => html::document(&text).text,
            b'g' | b'x' | b'k' => {
                html::document(&XDXF_ASIDE.replace_all(&text, "").replace('\n', "<br>")).text
            }
            _ => continue,
        }));
    }
    senses
}
