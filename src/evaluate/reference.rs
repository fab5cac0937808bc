//! The paper's measures: how well a segmentation keeps the phrases of a reference list whole.

use std::ops::Range;

use anyhow::{Result, ensure};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use serde::Serialize;

use super::{Contender, Segmenter, harmonic, percent, tenths};
use crate::find::Finder;
use crate::formats::Passage;
use crate::language::Language;
use crate::text::{Kind, Token};

/// Phrases and their beginnings, in small letters with a space after each word. A phrase is `true`.
pub struct Reference(HashMap<String, bool>);

#[derive(Debug, Serialize)]
pub struct Scores {
    pub method: String,
    /// How often the text has a phrase of the reference.
    pub matches: u64,
    pub sub: f64,
    pub exact: f64,
    pub mean: f64,
    pub mean3: f64,
    pub tokens_in_units: f64,
}

fn plain(word: &str) -> String {
    word.to_lowercase().replace('’', "'") + " "
}

impl Reference {
    pub fn new(phrases: &[String], excluded: &[String], language: &Language) -> Result<Self> {
        let words = |phrase: &String| -> Vec<String> {
            match phrase
                .split(|c: char| c == '_' || c.is_whitespace())
                .filter(|word| !word.is_empty())
                .collect::<Vec<_>>()[..]
            {
                [unspaced] if !unspaced.is_ascii() => {
                    language.words(unspaced).iter().map(|word| plain(word)).collect()
                }
                ref words => words.iter().map(|word| plain(word)).collect(),
            }
        };
        let (excluded, mut known): (HashSet<_>, HashMap<_, _>) =
            (excluded.iter().map(words).collect(), Default::default());
        for words in
            phrases.iter().map(words).filter(|words| words.len() > 1 && !excluded.contains(words))
        {
            (1..=words.len()).for_each(|length| {
                *known.entry(words[..length].concat()).or_default() |= length == words.len()
            });
        }
        ensure!(!known.is_empty(), "the reference has no phrase of two or more words");
        Ok(Self(known))
    }

    /// A match inside another is dropped, and so are both of two that overlap.
    fn matches(&self, text: &str, tokens: &[Token]) -> Vec<Range<usize>> {
        let mut found: Vec<Range<usize>> = Vec::new();
        for start in 0..tokens.len() {
            let (mut words, mut longest) = (String::new(), 0);
            for (token, end) in
                tokens[start..].iter().take_while(|token| token.kind != Kind::End).zip(start + 1..)
            {
                words += &plain(&text[token.span()]);
                let Some(&is_phrase) = self.0.get(&words) else { break };
                longest = if is_phrase { end } else { longest };
            }
            if longest > found.last().map_or(0, |last| last.end) {
                found.push(start..longest);
            }
        }
        let is_alone = |&at: &usize| {
            (at == 0 || found[at - 1].end <= found[at].start)
                && found.get(at + 1).is_none_or(|next| found[at].end <= next.start)
        };
        (0..found.len()).filter(is_alone).map(|at| found[at].clone()).collect()
    }
}

pub fn score(
    finder: &Finder,
    passages: &[Passage],
    reference: &Reference,
    contenders: &[Contender],
) -> Result<Vec<Scores>> {
    let prepare = |passage: &Passage| {
        let mut tokens = Vec::new();
        passage.tokenize(&finder.language, &mut tokens);
        (reference.matches(&passage.text, &tokens), tokens)
    };
    let prepared: Vec<_> = passages.par_iter().map(prepare).collect();
    ensure!(
        prepared.iter().any(|(wanted, _)| !wanted.is_empty()),
        "the text has no phrase of the reference"
    );
    let row = |&contender: &Contender| {
        let segmenter = Segmenter::new(finder, contender, None);
        // Matches, subsumed and exact; the same for three words or more; tokens in units; tokens.
        let count = |(passage, (wanted, tokens)): (&Passage, &(Vec<Range<usize>>, Vec<Token>))| {
            let mut pieces = segmenter.units(&passage.text, tokens, wanted).concat();
            pieces.retain(|piece| piece.len() > 1);
            pieces.sort_by_key(|piece| piece.start);
            let mut counts = [0; 8];
            for phrase in wanted {
                let piece = pieces.get(pieces.partition_point(|piece| piece.end < phrase.end));
                let outcome = [
                    true,
                    piece.is_some_and(|piece| piece.start <= phrase.start),
                    piece == Some(phrase),
                ];
                let columns = if phrase.len() > 2 { 6 } else { 3 };
                (0..columns).for_each(|column| counts[column] += u64::from(outcome[column % 3]));
            }
            counts[6] = pieces.iter().map(|piece| piece.len() as u64).sum();
            counts[7] = tokens.iter().filter(|token| token.kind != Kind::End).count() as u64;
            counts
        };
        let add = |a: [u64; 8], b: [u64; 8]| std::array::from_fn(|n| a[n] + b[n]);
        let [matches, sub, exact, long, long_sub, long_exact, grouped, tokens] =
            passages.par_iter().zip(&prepared).map(count).reduce(|| [0; 8], add);
        let (sub, exact) = (percent(sub, matches), percent(exact, matches));
        Scores {
            method: contender.name(),
            matches,
            sub: tenths(sub),
            exact: tenths(exact),
            mean: tenths(harmonic(sub, exact)),
            mean3: tenths(harmonic(percent(long_sub, long), percent(long_exact, long))),
            tokens_in_units: tenths(percent(grouped, tokens)),
        }
    };
    Ok(contenders.iter().map(row).collect())
}
