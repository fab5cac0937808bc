//! Precision and recall against annotated text.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;
use serde::Serialize;

use super::{Contender, Segmenter, harmonic, percent, tenths};
use crate::find::Finder;
use crate::formats::conllu::Sentence;
use crate::formats::{Layout, Passage};
use crate::language::Language;
use crate::text::{Token, sentences};

/// One annotated sentence, tokenized on its own.
pub struct Annotated<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
    rows: &'a Sentence,
    /// Each expression's rows.
    pub expressions: Vec<Vec<usize>>,
}

#[derive(Debug, Serialize)]
pub struct Scores {
    pub method: String,
    pub gold: u64,
    pub found: u64,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    pub link_precision: f64,
    pub link_recall: f64,
    pub link_f1: f64,
    pub gappy_recall: f64,
}

pub fn annotated<'a>(passages: &'a [Passage], language: &Language) -> Result<Vec<Annotated<'a>>> {
    let (mut all, mut tokens) = (Vec::new(), Vec::new());
    for passage in passages {
        let Layout::Annotated(annotations) = &passage.layout else {
            bail!("{} is not a cupt file", passage.document)
        };
        passage.tokenize(language, &mut tokens);
        for (sentence, rows) in sentences(&tokens).zip(annotations) {
            let (tokens, expressions) = (
                tokens[sentence.start..=sentence.end].into(),
                rows.expressions().into_iter().unique().collect(),
            );
            all.push(Annotated { text: &passage.text, tokens, rows, expressions });
        }
    }
    ensure!(
        all.iter().any(|sentence| !sentence.expressions.is_empty()),
        "the file marks no expression in an eleventh column"
    );
    Ok(all)
}

impl Annotated<'_> {
    /// The rows of a unit's tokens.
    pub fn rows(&self, pieces: impl IntoIterator<Item = Range<usize>>) -> Vec<usize> {
        let bytes = |piece: Range<usize>| {
            self.tokens[piece.start].span().start..self.tokens[piece.end - 1].span().end
        };
        pieces.into_iter().flat_map(|piece| self.rows.positions(bytes(piece))).collect()
    }
}

/// How many links between a unit's neighbouring members lie inside one of `others`.
pub fn links_kept(unit: &[usize], others: &[Vec<usize>]) -> u64 {
    unit.windows(2)
        .filter(|link| others.iter().any(|other| link.iter().all(|row| other.contains(row))))
        .count() as u64
}

pub fn score(
    finder: &Finder,
    sentences: &[Annotated],
    contender: Contender,
    min_score: Option<f32>,
) -> Scores {
    let segmenter = Segmenter::new(finder, contender, min_score);
    let [
        mut gold,
        mut found,
        mut hit,
        mut gappy,
        mut gappy_hit,
        mut right,
        mut proposed,
        mut recalled,
        mut wanted,
    ] = [0; 9];
    for sentence in sentences {
        let units = segmenter.units(sentence.text, &sentence.tokens, &[]);
        let units: Vec<_> = units
            .into_iter()
            .map(|pieces| sentence.rows(pieces))
            .filter(|rows| rows.len() > 1)
            .collect();
        for unit in &units {
            found += 1;
            right += links_kept(unit, &sentence.expressions);
            proposed += unit.len() as u64 - 1;
        }
        for expression in sentence.expressions.iter().filter(|rows| rows.len() > 1) {
            let (is_hit, has_gap) = (
                units.contains(expression),
                expression[expression.len() - 1] - expression[0] >= expression.len(),
            );
            gold += 1;
            hit += u64::from(is_hit);
            gappy += u64::from(has_gap);
            gappy_hit += u64::from(has_gap && is_hit);
            recalled += links_kept(expression, &units);
            wanted += expression.len() as u64 - 1;
        }
    }
    let (precision, recall) = (percent(hit, found), percent(hit, gold));
    let (link_precision, link_recall) = (percent(right, proposed), percent(recalled, wanted));
    Scores {
        method: contender.name(),
        gold,
        found,
        precision: tenths(precision),
        recall: tenths(recall),
        f1: tenths(harmonic(precision, recall)),
        link_precision: tenths(link_precision),
        link_recall: tenths(link_recall),
        link_f1: tenths(harmonic(link_precision, link_recall)),
        gappy_recall: tenths(percent(gappy_hit, gappy)),
    }
}
