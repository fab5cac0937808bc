//! Lists of phrases, of evidence and of lemmas.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use itertools::Itertools;
use serde::Deserialize;

use super::read_list;
use super::sheet::Sheet;
use crate::language::Language;
use crate::language::phrasebook::{Category, Level, named};

pub const PHRASE_COLUMNS: [&str; 10] = [
    "phrase",
    "term",
    "expression",
    "phrasal verb",
    "collocation",
    "chunk",
    "word",
    "headword",
    "idiom",
    "front",
];
pub const GLOSS_COLUMNS: [&str; 6] =
    ["gloss", "definition", "meaning", "translation", "explanation", "back"];
/// A column is judged by this many rows.
const SAMPLE: usize = 1000;

/// The phrases of a plain list or of a table, which may have `most` rows.
pub fn phrases(text: &str, most: usize) -> Result<Vec<String>> {
    let sheet = Sheet::within(text, &[&PHRASE_COLUMNS[..], &GLOSS_COLUMNS].concat(), most)?;
    let column = phrase_column(&sheet, "head the right one \"phrase\"")?;
    Ok(sheet.rows.iter().map(|row| sheet.text(row, column)).collect())
}

/// The columns that hold words, and not just numbers or levels.
pub fn text_columns(sheet: &Sheet) -> impl Iterator<Item = usize> {
    let sample = &sheet.rows[..sheet.rows.len().min(SAMPLE)];
    let is_text = |cell: &str| {
        cell.contains(char::is_alphabetic)
            && named::<Level>(&cell.trim_end_matches('+').to_uppercase()).is_none()
    };
    let width = sample.iter().map(|row| row.cells.len()).max().unwrap_or(0).min(SAMPLE);
    (0..width).filter(move |&column| {
        let (texts, others): (Vec<_>, Vec<_>) = sample
            .iter()
            .map(|row| row.get(column))
            .filter(|cell| !cell.is_empty())
            .partition(|cell| is_text(cell));
        texts.len() > others.len()
    })
}

/// The one that the header names; or else the only other that has phrases; or without a header, the first that has words.
pub fn phrase_column(sheet: &Sheet, remedy: &str) -> Result<usize> {
    if !sheet.has_header() {
        return Ok(text_columns(sheet).next().unwrap_or(0));
    }
    if let Some(named) = sheet.column(&PHRASE_COLUMNS, 0) {
        return Ok(named);
    }
    let unnamed = text_columns(sheet)
        .filter(|&column| Some(column) != sheet.column(&GLOSS_COLUMNS, 1))
        .collect_vec();
    let has_phrases =
        |column: &usize| sheet.rows.iter().take(SAMPLE).any(|row| row.get(*column).contains(' '));
    match (&unnamed[..], &unnamed.iter().copied().filter(has_phrases).collect_vec()[..]) {
        ([only], _) | (_, [only]) => Ok(*only),
        ([], _) => Ok(0),
        _ => bail!(
            "the phrases could be in any of the columns {}; {remedy}",
            unnamed.iter().map(|column| (column + 1).to_string()).join(", ")
        ),
    }
}

/// Reads a table of phrases, each with a category if its second column names one.
pub fn read_evidence(
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<(String, Option<Category>)>> {
    let sheet = Sheet::parse(&read_list(path, encoding)?, &PHRASE_COLUMNS)
        .with_context(|| format!("cannot read {}", path.display()))?;
    let (phrase, category) =
        (sheet.column(&PHRASE_COLUMNS, 0).unwrap_or(0), sheet.column(&["category"], 1));
    Ok(sheet
        .rows
        .iter()
        .map(|row| (row.get(phrase).into(), category.and_then(|column| named(row.get(column)))))
        .collect())
}

/// Reads a JSON object from form to lemma, or a table with those two columns. The pairs are folded.
pub fn read_lemmas(
    path: &Path,
    language: &Language,
    encoding: Option<&'static Encoding>,
) -> Result<Vec<(String, String)>> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Lemmas {
        One(String),
        Several(Vec<String>),
    }
    let text = read_list(path, encoding)?;
    let parse = || -> Result<Vec<(String, String)>> {
        if text.trim_start().starts_with('{') {
            let object: BTreeMap<String, Lemmas> = serde_json::from_str(&text)?;
            let first = |(form, lemmas)| match lemmas {
                Lemmas::One(lemma) => Some((form, lemma)),
                Lemmas::Several(lemmas) => Some((form, lemmas.into_iter().next()?)),
            };
            return Ok(object.into_iter().filter_map(first).collect());
        }
        let sheet = Sheet::parse(&text, &["form", "lemma"])?;
        let (Some(form), Some(lemma)) =
            (sheet.column(&["form", "word"], 0), sheet.column(&["lemma"], 1))
        else {
            bail!("its header must name the columns form and lemma");
        };
        Ok(sheet.rows.iter().map(|row| (row.get(form).into(), row.get(lemma).into())).collect())
    };
    let pairs = parse().with_context(|| format!("cannot read {}", path.display()))?;
    let folded = pairs.iter().map(|(form, lemma)| (language.fold(form), language.fold(lemma)));
    let usable = |(form, lemma): &(String, String)| !form.is_empty() && !lemma.is_empty();
    let lemmas: BTreeMap<_, _> = folded.filter(usable).collect();
    ensure!(!lemmas.is_empty(), "{} pairs no form with a lemma", path.display());
    Ok(lemmas.into_iter().collect())
}
