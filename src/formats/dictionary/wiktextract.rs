//! Wiktionary, as wiktextract's JSON Lines.

use std::collections::BTreeSet;
use std::io::BufRead;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde::Deserialize;

use super::Rows;
use crate::language::Language;
use crate::model::is_meaning;

pub fn read(input: impl BufRead, language: &Language) -> Result<Rows> {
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
    let (mut entries, mut others) = (Vec::new(), BTreeSet::new());
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let line = line?;
        if line.trim_ascii().is_empty() {
            continue;
        }
        let record: Record = serde_json::from_slice(&line)
            .with_context(|| format!("line {number} is not a wiktextract record"))?;
        let other = record.lang_code.filter(|code| {
            code != language.code() && Some(code) != language.rules.wiktionary_code.as_ref()
        });
        let in_language = other.is_none();
        others.extend(other.filter(|_| others.len() < 8));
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
        let glosses = senses.map(|mut sense| sense.glosses.pop().unwrap_or_default());
        entries.extend(
            glosses
                .filter(|gloss| gloss.is_empty() || is_meaning(gloss))
                .map(|gloss| (word.clone(), gloss)),
        );
    }
    ensure!(
        !entries.is_empty() || others.is_empty(),
        "it has no phrase in {language}, and has records in {}; choose the model of its language with --model",
        others.iter().join(", ")
    );
    Ok(entries)
}
