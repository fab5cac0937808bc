//! Matches in the corpora that have been labelled. A label names its sentence by a hash, and holds none of its text.

use anyhow::Result;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::judge::Case;
use crate::find::judge::Occurrence;
use crate::find::{Finder, Match, Source, Text};
use crate::formats::Corpus;
use crate::text::sentences;

/// A sentence to label has this many tokens.
const LENGTHS: std::ops::RangeInclusive<usize> = 5..=32;
/// One sentence in this many is looked at.
const SPARSENESS: u64 = 8;
const MOST_OF_ONE_PHRASE: usize = 4;
/// Labels are made for the purpose, so each counts for more than an annotated match.
const WEIGHT: f32 = 1.5;

#[derive(Serialize)]
pub struct Question {
    /// The sentence's hash, and the byte at which each of the match's pieces starts.
    reference: String,
    phrase: String,
    gloss: String,
    sentence: String,
}

struct Seen {
    question: Question,
    occurrence: Occurrence,
}

/// Draws matches of the phrasebook to label, from other sentences in each round. Most are those that the
/// judge is least sure of, and those of phrases that are often literal.
pub fn sample(finder: &Finder, corpus: &Corpus, count: usize, round: u64) -> Result<Vec<Question>> {
    let mut all = matches(finder, corpus, |hash| hash % SPARSENESS == round % SPARSENESS)?;
    fastrand::Rng::with_seed(1).shuffle(&mut all);
    let mut uses = HashMap::<String, usize>::default();
    all.retain(|seen| {
        *uses.entry(seen.question.phrase.clone()).and_modify(|uses| *uses += 1).or_insert(1)
            <= MOST_OF_ONE_PHRASE
    });
    let mut rest = all.split_off(all.len().min(count / 4));
    rest.retain(|seen| {
        (0.1..0.8).contains(&seen.occurrence.verdict()) || seen.occurrence.literal > 0.3
    });
    Ok(all.into_iter().chain(rest).take(count).map(|seen| seen.question).collect())
}

/// The cases of `labels`, whose rows are a reference, a phrase, and `phrase`, `literal` or `accident`.
pub fn labelled(finder: &Finder, corpus: &Corpus, labels: &str) -> Result<Vec<Case>> {
    let rows = labels.lines().filter_map(|line| line.split('\t').collect_tuple());
    let labels: HashMap<(&str, &str), &str> =
        rows.map(|(reference, phrase, label)| ((reference, phrase), label)).collect();
    let hashes: foldhash::HashSet<_> = labels
        .keys()
        .filter_map(|(reference, _)| u64::from_str_radix(reference.split(' ').next()?, 16).ok())
        .collect();
    let case = |Seen { question, occurrence }| {
        let label = labels.get(&(&*question.reference, &*question.phrase))?;
        Some(Case { occurrence, is_phrase: *label == "phrase", weight: WEIGHT })
    };
    Ok(matches(finder, corpus, |hash| hashes.contains(&hash))?
        .into_iter()
        .filter_map(case)
        .collect())
}

fn matches(
    finder: &Finder,
    corpus: &Corpus,
    is_wanted: impl Fn(u64) -> bool + Sync,
) -> Result<Vec<Seen>> {
    let mut all = Vec::new();
    corpus.batches(&indicatif::ProgressBar::hidden(), |passages| {
        all.par_extend(passages.par_iter().flat_map_iter(|passage| {
            let (mut tokens, mut seen) = (Vec::new(), Vec::new());
            passage.tokenize(&finder.language, &mut tokens);
            for sentence in sentences(&tokens).filter(|sentence| LENGTHS.contains(&sentence.len()))
            {
                let text =
                    Text { source: &passage.text, tokens: &tokens[sentence.start..=sentence.end] };
                let bytes = tokens[sentence.start].span().start..tokens[sentence.end].span().end;
                let hash = xxh3_64(passage.text[bytes.clone()].as_bytes());
                for (found, occurrence) in
                    is_wanted(hash).then(|| finder.occurrences(text)).into_iter().flatten()
                {
                    seen.extend(
                        question(finder, text, &found, hash, bytes.clone())
                            .map(|question| Seen { question, occurrence }),
                    );
                }
            }
            seen
        }));
        Ok(())
    })?;
    Ok(all
        .into_iter()
        .unique_by(|seen| {
            (
                seen.question.reference.clone(),
                seen.question.phrase.clone(),
                seen.occurrence.takes_object > 0.0,
            )
        })
        .collect())
}

fn question(
    finder: &Finder,
    text: Text,
    found: &Match,
    hash: u64,
    bytes: std::ops::Range<usize>,
) -> Option<Question> {
    let Source::Entry(entry) = found.source else { return None };
    let (gloss, mut sentence) =
        (finder.gloss(entry, None)?.into_owned(), text.source[bytes.clone()].to_owned());
    let pieces = found
        .places
        .bytes(text.tokens)
        .map(|piece| piece.start - bytes.start..piece.end - bytes.start)
        .collect_vec();
    for piece in pieces.iter().rev() {
        sentence.insert(piece.end, '⟧');
        sentence.insert(piece.start, '⟦');
    }
    let reference = format!("{hash:016x} {}", pieces.iter().map(|piece| piece.start).join(" "));
    Some(Question {
        reference,
        phrase: finder.lexicon[entry].phrase.clone(),
        gloss,
        sentence: sentence.split_whitespace().join(" "),
    })
}
