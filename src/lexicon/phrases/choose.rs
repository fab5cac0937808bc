//! Chooses among the matches that compete for the same words.

use std::ops::Range;

use super::ranker::{DICTIONARY_EVIDENCE, FLOOR};
use super::{Match, Matcher, Source, Text};
use crate::ngram::blocks;

/// The strength of a place where there is no match.
const NONE: f32 = FLOOR - 2.0;

/// All the matches in a stretch of text. It is scratch space for one thread.
#[derive(Default)]
pub struct Field {
    pub matches: Vec<Match>,
    scores: Vec<f32>,
    start: usize,
    /// By position: the strongest match that holds it, and that joins it to the one before.
    strongest: Vec<[f32; 2]>,
}

impl Field {
    /// How strong the matches are that reach over this one's edges, and that share its edge words.
    #[inline]
    pub(super) fn rivals(&self, found: &Match, prior: f32) -> [f32; 4] {
        let at = |position: usize| self.strongest[position - self.start];
        let (first, last, next) =
            (at(found.extent.start), at(found.extent.end - 1), at(found.extent.end));
        [first[1] - NONE, next[1] - NONE, first[0] - prior, last[0] - prior]
            .map(|value| value / 2.0)
    }
}

impl Matcher {
    /// A match's logit before its context is seen.
    #[inline]
    pub(super) fn prior(&self, found: &Match) -> f32 {
        let Source::Pattern { entry, pattern } = found.source else { return 0.0 };
        let entry = &self.entries[entry as usize];
        let listed = DICTIONARY_EVIDENCE * f32::from(!entry.listings.is_empty());
        entry.patterns[usize::from(pattern)].logit() + listed
    }

    /// Fills `field` with the matches in `block`, which no match may cross.
    pub fn survey(&self, text: &Text, block: Range<usize>, field: &mut Field) {
        let Field { matches, start, strongest, .. } = field;
        strongest.clear();
        strongest.resize(block.len() + 1, [NONE; 2]);
        *start = block.start;
        self.matches(text, block, matches);
        for found in matches {
            let prior = self.prior(found);
            for piece in found.pieces() {
                for at in piece.clone() {
                    let [holds, joins] = &mut strongest[at - *start];
                    *holds = holds.max(prior);
                    *joins = if at > piece.start { joins.max(prior) } else { *joins };
                }
            }
        }
    }

    /// Appends the matches that `wanted` accepts and that reach `min_score`, with their scores.
    pub fn find(
        &self,
        text: &Text,
        min_score: f32,
        field: &mut Field,
        wanted: impl Fn(&Match) -> bool,
        out: &mut Vec<(Match, f32)>,
    ) {
        for block in blocks(text.words) {
            self.survey(text, block, field);
            let first = out.len();
            let mut scores = std::mem::take(&mut field.scores);
            scores.clear();
            scores.extend(field.matches.iter().map(|found| self.score(text, field, found)));
            let scored = field
                .matches
                .iter()
                .enumerate()
                .map(|(at, found)| (found, lifted(&field.matches, &scores, at)));
            let good = scored.filter(|(found, score)| *score >= min_score && wanted(found));
            out.extend(good.map(|(found, score)| (found.clone(), score)));
            field.scores = scores;
            choose(out, first);
        }
    }
}

/// A plausible phrase outscores the shorter ones that it starts with: "make up her mind" is no
/// worse for "make up" being good. Matches with one start are neighbours.
#[inline]
fn lifted(matches: &[Match], scores: &[f32], at: usize) -> f32 {
    const PLAUSIBLE: f32 = 0.55;
    let (found, own) = (&matches[at], scores[at]);
    if found.extent.len() - found.gap.len() < 3 {
        return own;
    }
    let starts_alike = |other: &usize| matches[*other].extent.start == found.extent.start;
    let others = (0..at)
        .rev()
        .take_while(starts_alike)
        .chain((at + 1..matches.len()).take_while(starts_alike));
    let is_part = |other: &usize| {
        matches[*other].positions().all(|at| found.extent.contains(&at) && !found.gap.contains(&at))
    };
    let part = others
        .filter(|&other| own >= PLAUSIBLE * scores[other])
        .filter(is_part)
        .map(|other| scores[other])
        .fold(0.0, f32::max);
    if part < own { own } else { part + (1.0 - part) * 0.02 * own }
}

/// Keeps the best of `matches[first..]` that share no word, in text order. Going strictly by score
/// means that a higher cut only ever takes units away.
pub fn choose(matches: &mut Vec<(Match, f32)>, first: usize) {
    let mut rivals = matches.split_off(first);
    let start = rivals.iter().map(|(found, _)| found.extent.start).min().unwrap_or(0);
    let end = rivals.iter().map(|(found, _)| found.extent.end).max().unwrap_or(0);
    let mut taken = vec![false; end - start];
    rivals.sort_by(|a, b| b.1.total_cmp(&a.1));
    for (found, score) in rivals {
        if found.positions().all(|at| !taken[at - start]) {
            found.positions().for_each(|at| taken[at - start] = true);
            matches.push((found, score));
        }
    }
    matches[first..].sort_unstable_by_key(|(found, _)| found.extent.start);
}
