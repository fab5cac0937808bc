//! WordNet's database folder.

use std::path::Path;

use anyhow::{Context, Result};

use super::Rows;
use crate::formats::read_text;

pub fn read(folder: &Path) -> Result<Rows> {
    let folder = if folder.join("dict").is_dir() { &folder.join("dict") } else { folder };
    let mut entries = Vec::new();
    for part in ["verb", "adv", "adj", "noun"] {
        let read = |kind| {
            let text =
                read_text(&folder.join(format!("{kind}.{part}")), Some(encoding_rs::WINDOWS_1252));
            text.context(
                "a folder must hold a StarDict or dictd dictionary, or WordNet's index.noun and data.noun",
            )
        };
        let (index, data) = (read("index")?, read("data")?);
        let synsets: foldhash::HashMap<_, _> =
            data.lines().filter_map(|line| line.split_once(' ')).collect();
        // The index lists a lemma's senses last on its line, commonest first.
        for line in index.lines().filter(|line| !line.starts_with(' ')) {
            let fields: Vec<_> = line.split_whitespace().collect();
            let [lemma, _, senses, ..] = fields[..] else { continue };
            let senses = senses.parse().unwrap_or(0);
            for offset in
                fields[fields.len().saturating_sub(senses)..].iter().filter(|_| lemma.contains('_'))
            {
                let Some((words, gloss)) =
                    synsets.get(offset).and_then(|line| line.split_once('|'))
                else {
                    continue;
                };
                let spelling =
                    words.split([' ', '(']).find(|word| word.eq_ignore_ascii_case(lemma));
                let definition = gloss.split("; \"").next().unwrap_or(gloss).trim();
                entries.push((spelling.unwrap_or(lemma).replace('_', " "), definition.into()));
            }
        }
    }
    Ok(entries)
}
