//! What the judge learns from: matches of known phrases, each marked as the phrase or not.

use itertools::Itertools;

use super::descent::{Example, Schedule, descend};
use crate::evaluate::gold::Annotated;
use crate::find::judge::Occurrence;
use crate::find::network::{Features, Weights};
use crate::find::{Finder, Source, Text};
use crate::model::PhraseKind;

/// A file's conventions may pass a phrase over. It counts only if this share of its unbroken uses is marked.
const CONSISTENT: f32 = 0.4;

/// A wrong highlight misleads a learner, which is this much worse than a missed one.
const WRONG_COSTS: f32 = 2.0;

/// A match whose truth is known.
pub struct Case {
    pub occurrence: Occurrence,
    pub is_phrase: bool,
    pub weight: f32,
}

/// The matches in one annotated file of the phrases that it marks elsewhere. The judge is not to
/// learn which phrases the annotators cared for, but where those are and are not.
pub fn annotated(finder: &Finder, gold: &[Annotated]) -> Vec<Case> {
    let has_gap = |rows: &Vec<usize>| rows[rows.len() - 1] - rows[0] >= rows.len();
    let all = gold.iter().flat_map(|sentence| &sentence.expressions);
    // A file that joins only neighbours says nothing about a match with a gap, and is less careful.
    let marks_gaps = all.clone().filter(|rows| has_gap(rows)).count() * 50 > all.count();
    let mut uses = Vec::new();
    for sentence in gold {
        for (found, occurrence) in
            finder.occurrences(Text { source: sentence.text, tokens: &sentence.tokens })
        {
            let (core, own) =
                (sentence.rows(found.core.pieces()), sentence.rows(found.places.pieces()));
            let holds =
                |outer: &[usize], inner: &[usize]| inner.iter().all(|row| outer.contains(row));
            let is_marked = |rows: &Vec<usize>| {
                holds(&own, rows) && rows.len() + 1 >= core.len() && rows.len() >= core.len().min(2)
                    || holds(rows, &core) && found.source != Source::Name
            };
            let is_name = |entry| finder.lexicon[entry].kind == PhraseKind::Name;
            let phrase = match found.source {
                Source::Entry(entry)
                    if finder.lexicon.is_given(entry)
                        || finder.lexicon[entry].is_listed
                        || is_name(entry) =>
                {
                    Some(entry)
                }
                Source::Name => None,
                _ => continue,
            };
            if marks_gaps || occurrence.apart == 0.0 {
                uses.push((
                    phrase,
                    Case {
                        occurrence,
                        is_phrase: sentence.expressions.iter().any(is_marked),
                        weight: 1.0,
                    },
                ));
            }
        }
    }
    uses.sort_by_key(|(phrase, _)| *phrase);
    let mut cases = Vec::new();
    for (phrase, own) in &uses.into_iter().chunk_by(|(phrase, _)| *phrase) {
        let own = own.map(|(_, case)| case).collect_vec();
        let marked = own.iter().filter(|case| case.is_phrase).count();
        let unbroken = own
            .iter()
            .filter(|case| case.occurrence.apart == 0.0)
            .map(|case| f32::from(case.is_phrase))
            .collect_vec();
        if unbroken.iter().sum::<f32>() >= CONSISTENT * unbroken.len() as f32 {
            let damping =
                if phrase.is_some() { (own.len() as f32 / 4.0).max(1.0).powf(-0.5) } else { 0.5 };
            let weight = damping * if marks_gaps { 1.0 } else { 0.25 };
            cases.extend(
                own.into_iter()
                    .filter(|case| marked > usize::from(case.is_phrase))
                    .map(|case| Case { weight, ..case }),
            );
        }
    }
    cases
}

/// Each case is also shown as a language without a tagger, and a user's phrase without a prior, would have it.
pub fn fit(cases: &[Case]) -> Weights {
    let examples = cases.iter().flat_map(|&Case { occurrence, is_phrase, weight }| {
        let bare = Occurrence { literal: 0.0, no_prior: 1.0, ..occurrence };
        [(occurrence, 1.0), (bare, 0.5), (bare.untagged(), 0.3)].map(|(shown, share)| Example {
            features: shown.values().into(),
            targets: [
                (is_phrase.into(), weight * share * if is_phrase { 1.0 } else { WRONG_COSTS }),
                (0.0, 0.0),
            ],
        })
    });
    descend(&examples.collect_vec(), 1, &Schedule { epochs: 12, decay: 0.3 })
        .into_weights::<Occurrence>()
}
