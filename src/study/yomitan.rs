//! A lexicon as a Yomitan dictionary, format 3.

use std::io::{Cursor, Write};

use anyhow::Result;
use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::find::{Finder, Method};
use crate::lookup::Summary;

const BANK: usize = 10_000;

/// `entries` are in the order of their frequency.
pub fn dictionary(
    finder: &Finder,
    method: Method,
    entries: &[Summary],
    title: &str,
    revision: &str,
) -> Result<Vec<u8>> {
    let (mut terms, mut frequencies) = (Vec::new(), Vec::new());
    for (entry, rank) in entries.iter().zip(1..) {
        let phrase = &*entry.label.phrase;
        let number = finder.entry_of_id(&entry.label.id).filter(|_| method == Method::Phrases);
        let glosses = number
            .into_iter()
            .flat_map(|number| finder.lexicon.glosses(number, None, &finder.contents.dictionaries));
        let mut glossary: Vec<_> =
            glosses.map(|gloss| format!("{} ({})", gloss.text, gloss.source)).collect();
        if glossary.is_empty() {
            glossary.push(format!(
                "multiword unit, {:.2} per million words",
                finder.contents.per_million(entry.label.count)
            ));
        }
        terms.push(json!([
            phrase,
            "",
            "",
            "",
            (entry.score * 100.0).round() as i32,
            glossary,
            rank,
            ""
        ]));
        frequencies.push(json!([phrase, "freq", rank]));
        // Yomitan matches the text as it is, so each other form leads to the phrase.
        let forms = number.into_iter().flat_map(|number| &finder.lexicon[number].forms);
        for (form, _) in forms.filter(|(form, _)| form != phrase) {
            terms.push(json!([form, "", "", "", 0, [[phrase, ["form"]]], rank, ""]));
        }
    }
    let index = json!({
        "title": title,
        "revision": revision,
        "format": 3,
        "sequenced": true,
        "frequencyMode": "rank-based",
        "description": "Multiword units learned by Phrasewise",
    });
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: String, json: Vec<u8>| -> Result<()> {
        zip.start_file(name, SimpleFileOptions::default())?;
        Ok(zip.write_all(&json)?)
    };
    add("index.json".into(), serde_json::to_vec(&index)?)?;
    for (name, rows) in [("term_bank", terms), ("term_meta_bank", frequencies)] {
        for (bank, number) in rows.chunks(BANK).zip(1..) {
            add(format!("{name}_{number}.json"), serde_json::to_vec::<[Value]>(bank)?)?;
        }
    }
    Ok(zip.finish()?.into_inner())
}
