//! A smaller model that finds nearly the same phrases.

use super::{Chunk, Contents, DEFAULT_MIN_SCORE, PhraseKind};
use crate::ngram::Node;

/// Of a phrase's forms, this many show how it inflects.
const FORMS: usize = 3;

impl Contents {
    /// Keeps about the `ngrams` commonest n-grams, and no example sentence.
    pub fn compact(mut self, ngrams: usize) -> Self {
        let old = self.table;
        let mut counts = old.counts[old.starts[1] as usize..].to_vec();
        counts.sort_unstable_by_key(|&count| std::cmp::Reverse(count));
        let threshold = counts.get(ngrams).map_or(0, |count| count + 1);
        let (table, kept) = old.select(|node| old.count(node) >= threshold);

        let slots = |&node: &Node| match old.length(node) {
            length @ 3.. => &self.frames[old.offset(node, length, 2)..][..length - 2],
            _ => &[],
        };
        let frames = kept.iter().flat_map(slots).copied().collect();
        let gains = kept.iter().map(|&node| self.gains[node as usize]).collect();
        let splits = kept.iter().map(|&node| self.splits[node as usize]).collect();
        let renumber =
            |&Chunk(node, gain)| Some(Chunk(kept.binary_search(&node).ok()? as Node, gain));
        let chunks = self.chunks.iter().filter_map(renumber).collect();

        // Capitals find names anyway, and what is both rare and weak is seldom a unit.
        self.phrases.retain(|entry| {
            entry.count >= threshold
                || entry.is_listed
                || entry.score() >= DEFAULT_MIN_SCORE && entry.kind == PhraseKind::Phrase
        });
        for entry in &mut self.phrases {
            entry.forms.truncate(FORMS);
            entry.example = None;
        }
        self.settings.min_count = self.settings.min_count.max(threshold);
        self.settings.examples = false;
        Self { evidence: Vec::new(), table, frames, gains, splits, chunks, ..self }
    }
}
