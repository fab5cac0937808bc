//! A lexicon as a Yomitan dictionary, format 3.

use std::io::{Cursor, Write};

use anyhow::Result;
use itertools::Itertools;
use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::find::citation::Citer;
use crate::find::{Finder, Method, headword};
use crate::language::Language;
use crate::language::phrasebook::Category;
use crate::lookup::Summary;
use crate::model::EntryId;

const BANK: usize = 10_000;
/// How phrases mark a gap. Yomitan would look for the mark itself.
const GAPS: [&str; 5] = ["…", "...", "~", "〜", "～"];

/// `entries` are in the order of their frequency.
pub fn dictionary(
    finder: &Finder,
    method: Method,
    entries: &[Summary],
    title: &str,
    revision: &str,
) -> Result<Vec<u8>> {
    let (mut terms, mut frequencies) = (Vec::new(), Vec::new());
    let citer = Citer::new(&finder.language);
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
        let spellings = match number {
            Some(number) => spellings(finder, &citer, number),
            None => vec![phrase.to_owned()],
        };
        // No text has "either … or", so each of its forms is a headword, which names the phrase.
        let is_headword = spellings.iter().any(|spelling| spelling == phrase);
        if !is_headword {
            glossary.insert(0, phrase.to_owned());
        }
        let rules = rules(&finder.language, entry.label.category);
        let score = (entry.score * 100.0).round() as i32;
        for term in &spellings {
            if is_headword && term != phrase {
                terms.push(json!([term, "", "", rules, 0, [[phrase, ["form"]]], rank, ""]));
            } else {
                terms.push(json!([term, "", "", rules, score, glossary, rank, ""]));
                frequencies.push(json!([term, "freq", rank]));
            }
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

/// Yomitan undoes an inflection only for a term of the word class that has it. It also looks past a
/// verb's object, so "right away" must be no verb, or it would be found in "right hand went away".
fn rules(language: &Language, category: Option<Category>) -> &str {
    let may_be_verb = category.is_none_or(|category| {
        category.is_verbal() || matches!(category, Category::Collocation | Category::Formula)
    });
    if may_be_verb { &language.rules.yomitan.verbs } else { &language.rules.yomitan.others }
}

/// The ways to write an entry that a text may have letter for letter.
fn spellings(finder: &Finder, citer: &Citer, number: EntryId) -> Vec<String> {
    let (language, entry) = (&finder.language, &finder.lexicon[number]);
    // A corpus's phrase has no placeholders or brackets, whatever its words look like.
    let mut spellings = match entry.is_listed || finder.lexicon.is_given(number) {
        true => {
            citer.variants(&entry.phrase).iter().flat_map(|cited| filled(language, cited)).collect()
        }
        false => vec![entry.phrase.clone()],
    };
    spellings.extend(entry.forms.iter().map(|(form, _)| form.clone()));
    let is_whole = |spelling: &String| !GAPS.iter().any(|&gap| spelling.contains(gap));
    spellings.into_iter().filter(is_whole).unique().collect()
}

/// "zap sth out" is written "zap out", "zap it out" or "zap them out".
fn filled(language: &Language, cited: &str) -> Vec<String> {
    let (citing, words) = (&language.rules.citing, cited.split_whitespace().collect::<Vec<_>>());
    // "something" is also a word.
    let is_placeholder = |word: &String| citing.is_placeholder(word) && !citing.vague.has(word);
    let is_open = |spelling: &str| language.words(spelling).iter().any(is_placeholder);
    let cited = words.join(" ");
    let mut spellings = vec![if is_open(&cited) { headword(language, &cited) } else { cited }];
    for &open in &words {
        for filler in language.rules.yomitan.fillers.get(open) {
            let filled = words.iter().map(|&word| if word == open { &**filler } else { word });
            spellings.push(itertools::join(filled, " "));
        }
    }
    spellings.retain(|spelling| !spelling.is_empty() && !is_open(spelling));
    spellings
}
