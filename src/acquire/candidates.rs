//! A list of candidates: as a person typed it, or as the step before printed it.

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashMap;
use serde_json::Value;

use super::verdicts::truth;
use crate::formats::lists::PHRASE_COLUMNS;
use crate::formats::sheet::{Row, Sheet};
use crate::language::Language;
use crate::ngram::LONGEST;
use crate::text::Kind;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub phrase: String,
    /// Whether it is an expression, if someone has said.
    pub label: Option<bool>,
}

/// In the file's order, each once.
pub fn parse(text: &str, language: &Language) -> Result<Vec<Candidate>> {
    let (rows, mut candidates) = (rows(text)?, Vec::<Candidate>::new());
    let (mut places, mut tokens) = (HashMap::default(), Vec::new());
    for (phrase, label) in rows {
        let words = language.words(&phrase);
        language.tokenize(&phrase, &mut tokens);
        ensure!((1..=LONGEST).contains(&words.len()), "{phrase:?} is not 1 to {LONGEST} words");
        ensure!(
            tokens.iter().all(|token| token.kind != Kind::Literal),
            "{phrase:?} has a number or an address, which no phrase may hold"
        );
        ensure!(
            !phrase.contains('…'),
            "{phrase:?} has a gap, and a candidate's words stand side by side"
        );
        let label = (!label.is_empty())
            .then(|| {
                truth(&label)
                    .with_context(|| format!("{phrase:?} has the label {label:?}; write 1 or 0"))
            })
            .transpose()?;
        let place = *places.entry(words).or_insert(candidates.len());
        match candidates.get_mut(place) {
            Some(earlier) if earlier.label.zip(label).is_some_and(|(a, b)| a != b) => {
                bail!("{phrase:?} has both labels")
            }
            Some(earlier) => earlier.label = earlier.label.or(label),
            None => candidates.push(Candidate { phrase, label }),
        }
    }
    ensure!(!candidates.is_empty(), "there are no candidates");
    Ok(candidates)
}

/// Each phrase, with its label's cell.
fn rows(text: &str) -> Result<Vec<(String, String)>> {
    if text.trim_start().starts_with('[') {
        let cell = |value: &Value| {
            value.as_str().map_or_else(
                || if value.is_null() { String::new() } else { value.to_string() },
                str::to_owned,
            )
        };
        let rows: Vec<Value> = serde_json::from_str(text).context("it is not a JSON array")?;
        return Ok(rows
            .iter()
            .map(|row| {
                (cell(if row.is_object() { &row["phrase"] } else { row }), cell(&row["label"]))
            })
            .collect());
    }
    // A printed table has runs of spaces between its columns.
    let columns = regex::Regex::new("  +").expect("the pattern is valid");
    let text = if text.trim_start().starts_with("phrase  ") {
        columns.replace_all(text, "\t")
    } else {
        text.into()
    };
    let sheet = Sheet::parse(&text, &[&PHRASE_COLUMNS[..], &["candidate"]].concat())?;
    let phrase = sheet.column(&PHRASE_COLUMNS, 0).or(sheet.named("candidate")).unwrap_or(0);
    let label = sheet.column(&["label", "mwe", "is_mwe"], 1);
    let label = |row: &Row| {
        label
            .filter(|_| sheet.has_header() || row.cells.len() == 2)
            .map_or("", |label| row.get(label))
            .to_owned()
    };
    let read = |row: &Row| match (row.get(phrase).to_owned(), label(row)) {
        // A verdict file has its label first, and people follow that.
        (first, second)
            if truth(&first).is_some() && truth(&second).is_none() && !second.is_empty() =>
        {
            (second, first)
        }
        cells => cells,
    };
    Ok(sheet.rows.iter().map(read).collect())
}
