//! The phrases that one corpus has more often than another.

use std::borrow::Cow;

use anyhow::Result;
use serde::Serialize;

use super::frequencies::Frequencies;
use crate::find::{Finder, Match, Selection, Source, Text};
use crate::formats::Corpus;
use crate::lookup::four_places;
use crate::model::{EntryId, PhraseKind};
use crate::ngram::{Node, Together};

#[derive(Default, Serialize)]
pub struct KeyPhrase<'a> {
    phrase: Cow<'a, str>,
    kind: PhraseKind,
    count: u64,
    documents: u64,
    against_count: u64,
    against_documents: u64,
    log_likelihood: f64,
    /// The binary logarithm of the ratio of the two frequencies. A count of 0 is taken as 0.5.
    log_ratio: f64,
}

#[derive(PartialEq, Eq, Hash)]
enum Unit {
    Entry(EntryId),
    Ngram(Node),
    Name(String),
}

/// The highest log-likelihood first.
pub fn keyness<'a>(
    finder: &'a Finder,
    selection: &Selection,
    corpora: [&Corpus; 2],
    min_count: u64,
) -> Result<Vec<KeyPhrase<'a>>> {
    let units = |text: Text| {
        let unit = |found: &Match| match found.source {
            Source::Entry(entry) => Unit::Entry(entry),
            Source::Ngram(node) => Unit::Ngram(node),
            _ => {
                let name = finder.spelling(text, found, &selection.lists);
                finder.lexicon.find(&name).map_or_else(|| Unit::Name(name.into()), Unit::Entry)
            }
        };
        finder.find(text, selection).iter().map(unit).collect()
    };
    let own = Frequencies::count(corpora[0], &finder.language, units)?;
    let other = Frequencies::count(corpora[1], &finder.language, units)?;
    let mut phrases = Vec::new();
    for (unit, uses) in own.uses.iter().filter(|(_, uses)| uses.count >= min_count) {
        let against = other.of(unit);
        let ratio =
            |against: f64| uses.count as f64 / own.words as f64 / (against / other.words as f64);
        if ratio(against.count as f64) > 1.0 {
            let label = match unit {
                Unit::Entry(entry) => finder.label_of_entry(*entry, None),
                Unit::Ngram(node) => finder.label_of_ngram(*node),
                Unit::Name(name) => finder.label_of_name(name),
            };
            let counts = Together {
                both: uses.count,
                first: uses.count + against.count,
                second: own.words,
                total: own.words + other.words,
            };
            phrases.push(KeyPhrase {
                phrase: label.phrase,
                kind: label.kind,
                count: uses.count,
                documents: uses.documents,
                against_count: against.count,
                against_documents: against.documents,
                log_likelihood: four_places(counts.log_likelihood()),
                log_ratio: four_places(ratio((against.count as f64).max(0.5)).log2()),
            });
        }
    }
    phrases.sort_unstable_by(|a, b| {
        b.log_likelihood.total_cmp(&a.log_likelihood).then_with(|| a.phrase.cmp(&b.phrase))
    });
    Ok(phrases)
}
