//! A table of phrases and glosses.

use anyhow::{Context, Result};
use encoding_rs::Encoding;

use super::Rows;
use crate::formats::lists::{GLOSS_COLUMNS, PHRASE_COLUMNS, phrase_column, text_columns};
use crate::formats::sheet::Sheet;
use crate::language::Language;

#[derive(Default)]
#[cfg_attr(feature = "program", derive(clap::Args))]
pub struct TableOptions {
    /// A table's column of phrases, by its heading or its number from 1
    #[cfg_attr(feature = "program", arg(long, value_name = "COLUMN"))]
    pub phrase_column: Option<String>,
    /// The same for its glosses
    #[cfg_attr(feature = "program", arg(long, value_name = "COLUMN"))]
    pub gloss_column: Option<String>,
    /// The encoding of a table that is not UTF-8 and has no byte-order mark
    #[cfg_attr(feature = "program", arg(long, value_name = "LABEL", value_parser = crate::formats::parse_encoding))]
    pub encoding: Option<&'static Encoding>,
}

pub fn read(text: &str, language: &Language, options: &TableOptions) -> Result<Rows> {
    let chosen = [&options.phrase_column, &options.gloss_column].map(Option::as_deref);
    let names = chosen.into_iter().flatten().filter(|name| name.parse::<usize>().is_err());
    let sheet = Sheet::parse(
        text,
        &PHRASE_COLUMNS.into_iter().chain(GLOSS_COLUMNS).chain(names).collect::<Vec<_>>(),
    )?;
    let [phrase, gloss] = chosen.map(|column| {
        let find = |column: &str| {
            column
                .parse::<usize>()
                .ok()
                .and_then(|number| number.checked_sub(1))
                .or(sheet.named(column))
        };
        column
            .map(|column| find(column).with_context(|| format!("it has no column {column:?}")))
            .transpose()
    });
    let phrase =
        phrase?.map_or_else(|| phrase_column(&sheet, "choose one with --phrase-column"), Ok)?;
    let named = GLOSS_COLUMNS.iter().filter_map(|name| sheet.named(name));
    // Under a header, only the very next column is taken for glosses without a name that says so.
    let unnamed = text_columns(&sheet)
        .filter(|&column| !sheet.has_header() || column == phrase + 1 || sheet.header().len() == 2);
    let (after, before): (Vec<_>, Vec<_>) = unnamed.partition(|&column| column > phrase);
    let gloss = gloss?.or(named.chain(after).chain(before).find(|&column| column != phrase));
    let phrases: Vec<_> = sheet.rows.iter().map(|row| sheet.text(row, phrase)).collect();
    // Learners often list verbs as "to give up". A dictionary that does not has few such rows.
    let has_infinitives =
        phrases.iter().filter_map(|phrase| language.without_infinitive_marker(phrase)).count() * 20
            > phrases.len();
    let phrases = phrases.iter().map(|phrase| {
        language.without_infinitive_marker(phrase).filter(|_| has_infinitives).unwrap_or(phrase)
    });
    Ok(phrases
        .zip(&sheet.rows)
        .map(|(phrase, row)| {
            (phrase.into(), gloss.map_or(String::new(), |gloss| sheet.text(row, gloss)))
        })
        .collect())
}
