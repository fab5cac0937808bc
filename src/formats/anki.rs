//! What is particular to Anki's text export: its header lines, and the markup in its fields.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::documents::one_line;
use super::pattern;
use crate::text::html;

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^#(separator|html|tags|columns|notetype|deck|if matches|match scope|\w+ column):(.*)\n?",
    )
});
/// What Anki's editor leaves in fields, and people do not type.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| pattern(r"<br ?/?>|<div>|&nbsp;|\[sound:"));
static EXTRAS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[sound:[^\[\]]*\]|\{\{c\d+::([^{}]*?)(?:::[^{}]*)?\}\}"));

#[derive(Default)]
pub struct Header<'a> {
    /// Its bytes.
    pub length: usize,
    pub separator: Option<u8>,
    pub names: Option<&'a str>,
    /// The columns that hold no field, from 0.
    pub others: Vec<usize>,
    pub is_plain: bool,
}

impl<'a> Header<'a> {
    /// Any other file has an empty one.
    pub fn of(text: &'a str) -> Self {
        let mut header = Self::default();
        while let Some((line, [key, value])) =
            LINE.captures(&text[header.length..]).map(|found| found.extract())
        {
            header.length += line.len();
            let separators = [
                ("tab", b'\t'),
                ("comma", b','),
                ("semicolon", b';'),
                ("pipe", b'|'),
                ("colon", b':'),
                ("space", b' '),
            ];
            let is_named = |&(name, byte): &(&str, u8)| {
                value.trim().eq_ignore_ascii_case(name) || value.as_bytes() == [byte]
            };
            match &*key.to_lowercase() {
                "separator" => {
                    header.separator = separators.into_iter().find(is_named).map(|(_, byte)| byte)
                }
                "html" => header.is_plain = value.trim() == "false",
                "columns" => header.names = Some(value),
                key if key.ends_with("column") && header.others.len() < 8 => header.others.extend(
                    value.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
                ),
                _ => {}
            }
        }
        header
    }
}

/// Before 2022, an export had no header.
pub fn has_markup(tab_separated: &str) -> bool {
    MARKUP.is_match(tab_separated)
}

/// A field as plain text on one line.
pub fn plain(field: &str) -> String {
    lines(&html::document(&EXTRAS.replace_all(field, "$1")).text)
}

/// Joins lines as the senses of one gloss.
pub fn lines(text: &str) -> String {
    text.lines().map(one_line).filter(|line| !line.is_empty()).join("; ")
}
