//! Reads dictionaries and lemma tables in the formats that people have them in.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::phrases::parse_listing;
use crate::corpus::sheet::Sheet;
use crate::corpus::{open_text, read_text};
use crate::text::Language;

/// A named list of multiword phrases, each with a gloss that may be empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dictionary {
    pub name: String,
    pub entries: Vec<(String, String)>,
}

pub const PHRASE_COLUMNS: [&str; 7] =
    ["phrase", "term", "expression", "word", "headword", "idiom", "front"];
const GLOSS_COLUMNS: [&str; 5] = ["gloss", "definition", "meaning", "translation", "back"];

impl Dictionary {
    /// The number of distinct phrases.
    pub fn phrases(&self) -> usize {
        self.entries.iter().map(|(phrase, _)| phrase).collect::<foldhash::HashSet<_>>().len()
    }

    /// Reads WordNet's database folder, a wiktextract file, or a table of phrases and glosses.
    /// The phrases that no text could hold as one unit come apart.
    pub fn read(
        path: &Path,
        language: &Language,
        encoding: Option<&'static Encoding>,
    ) -> Result<(Self, Vec<String>)> {
        let in_file = || format!("cannot read {}", path.display());
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let (name, mut entries) = if path.is_dir() {
            ("wordnet", wordnet(path)?)
        } else {
            let mut input = open_text(path, encoding)?;
            let entries =
                if input.fill_buf().with_context(in_file)?.trim_ascii_start().starts_with(b"{") {
                    wiktextract(input, language)
                } else {
                    crate::corpus::whole_text(input).and_then(|text| table(&text, language))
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
        entries.retain(|(phrase, _)| language.words(phrase).len() > 1);
        let (entries, unusable): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|(phrase, _)| parse_listing(phrase, language).is_some());
        let unusable: Vec<_> = unusable.into_iter().map(|(phrase, _)| phrase).collect();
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
        let Some(word) = record.word.filter(|word| in_language && language.words(word).len() > 1)
        else {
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
    let has_infinitives = language.code() == "en"
        && phrases.clone().filter_map(verb_of).count() * 20 > sheet.rows.len();
    let phrases =
        phrases.map(|phrase| verb_of(phrase).filter(|_| has_infinitives).unwrap_or(phrase));
    Ok(phrases
        .zip(&sheet.rows)
        .map(|(text, row)| (text.into(), row.get(gloss.unwrap_or(phrase + 1)).into()))
        .collect())
}

/// "give up" of "to give up", but nothing of "to some extent" or "to be honest".
fn verb_of(phrase: &str) -> Option<&str> {
    const FIXED: [&str; 16] = [
        "a", "all", "an", "and", "be", "begin", "her", "his", "my", "no", "one's", "say", "some",
        "that", "the", "this",
    ];
    let verb = ["to ", "To ", "(to) "].iter().find_map(|to| phrase.strip_prefix(to))?;
    verb.split_once(' ').is_some_and(|(first, _)| !FIXED.contains(&first)).then_some(verb)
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
    let usable = |(form, lemma): &(String, String)| !lemma.is_empty() && form != lemma;
    let lemmas: BTreeMap<_, _> = folded.filter(usable).collect();
    ensure!(!lemmas.is_empty(), "{} pairs no form with a lemma", path.display());
    Ok(lemmas.into_iter().collect())
}
