//! dictd: an index whose lines have a headword, and its article's offset and length in base 64.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use foldhash::HashSet;
use regex::Regex;

use super::{Headwords, article};
use crate::formats::pattern;

/// FreeDict puts the pronunciation and the word class after a headword.
static AFTER_HEADWORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" (?:/[^ /][^/]*/(?: |,|$)|<).*"));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(?:[a-z]{1,3} )?\d+[.:](?: |$)"));
static ASIDE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^(?:(?:Note|Synonyms?|see|See also):|")"#));
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r" ?<[^<>]*>| ?\[[^\[\]]*\]"));

pub fn read(index: &[u8], articles: &[u8], out: &mut Headwords) -> Result<()> {
    let mut seen = HashSet::default();
    for (number, line) in (1..)
        .zip(String::from_utf8_lossy(index).lines())
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let mut cells = line.split('\t');
        let mut entry = || Some((cells.next()?, base_64(cells.next()?)?, base_64(cells.next()?)?));
        let (key, offset, length) =
            entry().with_context(|| format!("line {number} of its index is not dictd's"))?;
        let article = String::from_utf8_lossy(article(articles, offset, length)?);
        let (first, rest) = article.trim_start().split_once('\n').unwrap_or((&article, ""));
        // The index has a headword without its capitals and signs, and other words that lead to it.
        let headword = AFTER_HEADWORD.replace(first.trim(), "");
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let headword = if letters(&headword) == letters(key) { &headword } else { key };
        if !key.replace('-', "").starts_with("00database") && seen.insert((offset, letters(key))) {
            out.add(headword, || senses(rest))?;
        }
    }
    Ok(())
}

fn base_64(digits: &str) -> Option<u64> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    digits.trim().chars().try_fold(0u64, |number, digit| {
        number.checked_mul(64)?.checked_add(DIGITS.find(digit)? as u64)
    })
}

/// A number starts a sense. A note, an example or a reference is no part of one.
fn senses(article: &str) -> Vec<String> {
    let (mut senses, mut in_aside) = (vec![String::new()], false);
    for line in article.lines().map(str::trim) {
        let number = NUMBER.find(line).map(|number| number.end());
        in_aside = number.is_none() && (in_aside || ASIDE.is_match(line));
        senses.extend(number.map(|_| String::new()));
        if let Some(sense) = senses.last_mut().filter(|_| !in_aside) {
            sense.extend([" ", &line[number.unwrap_or(0)..]]);
        }
    }
    senses.iter().map(|sense| LABEL.replace_all(sense, "").into()).collect()
}
