//! Chooses among the matches that compete for the same words.

use super::{Match, Source};
use crate::model::DEFAULT_MIN_SCORE;

/// Keeps the best matches that share no token, in text order. The caller's own phrases come first.
///
/// A match gains by each link between its words, as far as its score is above the default cut. So
/// "make up her mind" beats "make up" unless it is much less likely. The caller's cut plays no part,
/// which is why a higher one only ever takes units away.
pub fn choose(matches: &mut Vec<Match>) {
    let gain = |unit: &Match| {
        let gain =
            (unit.score - DEFAULT_MIN_SCORE) * unit.places.count().saturating_sub(1).max(1) as f32;
        (matches!(unit.source, Source::Always(_)), gain)
    };
    let start = matches.iter().map(|unit| unit.places.extent().start).min().unwrap_or(0);
    let end = matches.iter().map(|unit| unit.places.extent().end).max().unwrap_or(0);
    let mut taken = vec![false; end - start];
    // Matches come nearly in text order, and only those whose extents overlap need ranking.
    matches.sort_by_key(|unit| unit.places.extent().start);
    let mut reach = 0;
    let overlap = |a: &Match, b: &Match| {
        reach = reach.max(a.places.extent().end);
        b.places.extent().start < reach
    };
    for rivals in matches.chunk_by_mut(overlap) {
        rivals.sort_by(|a, b| gain(b).partial_cmp(&gain(a)).expect("scores are numbers"));
    }
    matches.retain_mut(|unit| {
        let is_free = unit.places.iter().all(|at| !taken[at - start]);
        if is_free {
            unit.places.iter().for_each(|at| taken[at - start] = true);
        }
        if let Source::Always(_) = unit.source {
            unit.score = 1.0;
        }
        is_free
    });
    matches.sort_by_key(|unit| unit.places.extent().start);
}
