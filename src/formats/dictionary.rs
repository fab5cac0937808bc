//! Reads dictionaries and lemma tables in the formats that people have them in.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use serde::Deserialize;

use crate::find::citation::{Flaw, Hints};
use crate::find::cite_all;
use crate::formats::sheet::Sheet;
use crate::formats::{open_text, read_text};
use crate::language::Language;
use crate::language::phrasebook::{Category, named};
use crate::model::Dictionary;

pub const PHRASE_COLUMNS: [&str; 7] =
    ["phrase", "term", "expression", "word", "headword", "idiom", "front"];
const GLOSS_COLUMNS: [&str; 5] = ["gloss", "definition", "meaning", "translation", "back"];

impl Dictionary {
    /// Reads WordNet's database folder, a wiktextract file, or a table of phrases and glosses.
    /// The phrases that no text could hold as one unit come apart.
    pub fn read(
        path: &Path,
        language: &Language,
        encoding: Option<&'static Encoding>,
    ) -> Result<(Self, Vec<String>)> {
        let in_file = || format!("cannot read {}", path.display());
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let (name, entries) = if path.is_dir() {
            ("wordnet", wordnet(path)?)
        } else {
            let mut input = open_text(path, encoding)?;
            let entries =
                if input.fill_buf().with_context(in_file)?.trim_ascii_start().starts_with(b"{") {
                    wiktextract(input, language)
                } else {
                    crate::formats::whole_text(input).and_then(|text| table(&text, language))
                };
            let uncompressed = [".gz", ".zst", ".bz2", ".xz"]
                .iter()
                .find_map(|end| file_name.strip_suffix(end))
                .unwrap_or(&file_name);
            (
                uncompressed.rsplit_once('.').map_or(uncompressed, |(stem, _)| stem),
                entries.with_context(in_file)?,
            )
        };
        let flaws = cite_all(language, &entries, |citer, (phrase, _)| {
            citer.cite(phrase, Hints::default()).err()
        });
        let (rows, mut entries, mut unusable) = (entries, Vec::new(), Vec::new());
        for (row, flaw) in rows.into_iter().zip(flaws) {
            match flaw {
                None => entries.push(row),
                Some(Flaw::Short) => {}
                Some(_) => unusable.push(row.0),
            }
        }
        ensure!(
            entries.len() > unusable.len(),
            "{} is no list of phrases in {language}: {} rows have one, and {} have numbers or punctuation. Put the phrase in the first \
             column, or head its column \"phrase\", and put a tab or a comma before the gloss",
            path.display(),
            entries.len(),
            unusable.len()
        );
        Ok((Self { name: name.into(), entries }, unusable))
    }
}

fn wordnet(folder: &Path) -> Result<Vec<(String, String)>> {
    let folder = if folder.join("dict").is_dir() { &folder.join("dict") } else { folder };
    let mut entries = Vec::new();
    for part in ["verb", "adv", "adj", "noun"] {
        let read = |kind| {
            let text =
                read_text(&folder.join(format!("{kind}.{part}")), Some(encoding_rs::WINDOWS_1252));
            text.context(
                "a folder must be WordNet's database, which holds index.noun and data.noun",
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

fn wiktextract(input: impl BufRead, language: &Language) -> Result<Vec<(String, String)>> {
    #[derive(Deserialize)]
    struct Record {
        word: Option<String>,
        lang_code: Option<String>,
        pos: Option<String>,
        #[serde(default)]
        senses: Vec<Sense>,
    }
    #[derive(Deserialize)]
    struct Sense {
        #[serde(default)]
        glosses: Vec<String>,
        form_of: Option<serde::de::IgnoredAny>,
    }
    let mut entries = Vec::new();
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let record: Record = serde_json::from_slice(&line)
            .with_context(|| format!("line {number} is not a wiktextract record"))?;
        let in_language = record.lang_code.is_none_or(|code| code == language.code());
        // Of a whole language's single words, only a verb or a saying may hold a phrase.
        let is_phrase = |word: &str| match record.pos.as_deref() {
            Some("phrase" | "proverb" | "prep_phrase") => true,
            Some("verb") if language.rules.characters.is_none() => true,
            _ => language.words(word).len() > 1 || word.matches('-').count() > 1,
        };
        let Some(word) = record.word.filter(|word| in_language && is_phrase(word)) else {
            continue;
        };
        if record.senses.is_empty() {
            entries.push((word.clone(), String::new()));
        }
        // A sense's glosses run from its heading to its own, and "past tense of…" is no meaning.
        let senses = record.senses.into_iter().filter(|sense| sense.form_of.is_none());
        entries.extend(
            senses.map(|mut sense| (word.clone(), sense.glosses.pop().unwrap_or_default())),
        );
    }
    Ok(entries)
}

fn table(text: &str, language: &Language) -> Result<Vec<(String, String)>> {
    let sheet = Sheet::parse(text, &[&PHRASE_COLUMNS[..], &GLOSS_COLUMNS].concat())?;
    let gloss = sheet.column(&GLOSS_COLUMNS, 1);
    let phrase = sheet.column(&PHRASE_COLUMNS, 0).unwrap_or(usize::from(gloss == Some(0)));
    let phrases = sheet.rows.iter().map(|row| row.get(phrase));
    // Learners often list verbs as "to give up". A dictionary that does not has few such rows.
    let has_infinitives = phrases.clone().filter_map(|phrase| verb_of(language, phrase)).count()
        * 20
        > sheet.rows.len();
    let phrases = phrases
        .map(|phrase| verb_of(language, phrase).filter(|_| has_infinitives).unwrap_or(phrase));
    Ok(phrases
        .zip(&sheet.rows)
        .map(|(text, row)| (text.into(), row.get(gloss.unwrap_or(phrase + 1)).into()))
        .collect())
}

/// "give up" of "to give up", but nothing of "to some extent" or "to be honest".
fn verb_of<'a>(language: &Language, phrase: &'a str) -> Option<&'a str> {
    let (citing, (marker, verb)) = (&language.rules.citing, phrase.split_once(' ')?);
    let is_marked =
        marker.trim_matches(['(', ')']).eq_ignore_ascii_case(citing.infinitive_marker.as_ref()?);
    (is_marked && !citing.not_infinitives.has(verb.split_once(' ')?.0)).then_some(verb)
}

/// Reads a table of phrases, each with a category if its second column names one.
pub fn read_evidence(path: &Path) -> Result<Vec<(String, Option<Category>)>> {
    let sheet = Sheet::parse(&read_text(path, None)?, &PHRASE_COLUMNS)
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
pub fn read_lemmas(path: &Path, language: &Language) -> Result<Vec<(String, String)>> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Lemmas {
        One(String),
        Several(Vec<String>),
    }
    let text = read_text(path, None)?;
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
