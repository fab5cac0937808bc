//! Judges one match by its entry and its surroundings: "look it up", but not "look up the road".

use super::network::sigmoid;
use super::ranker::FLOOR;
use super::words::CAPITALS;
use super::{Basis, Field, Level, Match, Matcher, PhraseKind, Source, Text};
use crate::text::{BREAK, is_informative_capital};

pub const CONTEXT_FEATURES: usize = OWN + 6 * 8;
const OWN: usize = 35;
/// The most that a context can take off the logit of a pattern without a gap. A short gap
/// that opens as it does in the corpus is evidence itself, and halves that.
const DOUBT: f32 = 1.2;

impl Matcher {
    pub fn score(&self, text: &Text, field: &Field, found: &Match) -> f32 {
        if let Source::Pattern { entry, pattern } = found.source
            && let entry = &self.entries[entry as usize]
            && entry.patterns[usize::from(pattern)].basis == Basis::Bracket
        {
            // Of two verbs before a prefix, the nearer one is more likely its own.
            return entry.score() * (1.0 - 0.01 * found.gap.len() as f32);
        }
        // Without a gap, the profiles of its words are zeros.
        let features = &self.describe(text, field, found)
            [..CONTEXT_FEATURES - if found.gap.is_empty() { 2 * 8 } else { 0 }];
        let logit = self.context.logit(&self.context.hidden(features), 0);
        // The network has seen few uses of any one formula, so a very strong pattern outweighs its doubt.
        let Source::Pattern { entry, pattern } = found.source else { return sigmoid(logit) };
        let pattern = &self.entries[entry as usize].patterns[usize::from(pattern)];
        let doubt = match found.gap.len() {
            0 => DOUBT,
            1 | 2 if pattern.fillers.contains(&text.stem(found.gap.start)) => DOUBT / 2.0,
            _ => f32::INFINITY,
        };
        sigmoid(logit.max(pattern.logit() - doubt))
    }

    #[inline]
    pub fn describe(&self, text: &Text, field: &Field, found: &Match) -> [f32; CONTEXT_FEATURES] {
        let Match { extent, gap, .. } = found;
        let (first, last, before, after) =
            (extent.start, extent.end - 1, extent.start.wrapping_sub(1), extent.end);
        let (opens, closes) =
            (f32::from(text.stem(before) == BREAK), f32::from(text.stem(after) == BREAK));
        let capital = |at: usize| {
            f32::from(
                at < text.tokens.len() && is_informative_capital(text.source, text.tokens, at),
            )
        };
        let length = extent.len() - gap.len();
        let mut features = [0.0; CONTEXT_FEATURES];
        let (own, profiles) = features.split_at_mut(OWN);
        own[31..].copy_from_slice(&field.rivals(found, self.prior(found)));
        own[..12].copy_from_slice(&[
            f32::from(length == 2),
            length.min(6) as f32,
            f32::from(!gap.is_empty()),
            gap.len() as f32,
            f32::from(gap.len() == 1),
            opens,
            closes,
            capital(first),
            capital(last),
            capital(before),
            capital(after),
            f32::from(
                gap.clone().any(|at| {
                    text.stem(at) == text.stem(last) || text.stem(at) == text.stem(first)
                }),
            ),
        ]);
        match found.source {
            Source::Name | Source::Ngram(_) | Source::Listed(_) => {
                let usual =
                    found.positions().map(|at| self.stems.profile(text.stems[at])[CAPITALS].get());
                let listed = self
                    .trie
                    .find(&text.stems[extent.clone()])
                    .map(|entry| &self.entries[entry as usize]);
                own[12..15].copy_from_slice(&[
                    1.0,
                    usual.sum::<f32>() / length as f32,
                    listed.map_or(0.0, |entry| entry.score()),
                ]);
            }
            Source::Pattern { entry, pattern } => {
                let entry = &self.entries[entry as usize];
                let (pattern, solid) = (&entry.patterns[usize::from(pattern)], &entry.patterns[0]);
                let ([marked, listed], [starts, ends]) =
                    (pattern.logits.map(Level::get), pattern.edges.map(Level::get));
                let (dictionaries, separated) = (entry.dictionaries(), f32::from(!gap.is_empty()));
                let together = if solid.gap_after == 0 { solid.logit() } else { FLOOR - 1.0 };
                let filler =
                    pattern.fillers.iter().position(|&filler| filler == text.stem(gap.start));
                let is_name = f32::from(entry.kind == PhraseKind::Name);
                own[15..31].copy_from_slice(&[
                    marked.max(-6.0),
                    listed.max(-6.0),
                    separated * together,
                    f32::from(pattern.basis == Basis::Inferred),
                    f32::from(dictionaries > 0),
                    f32::from(dictionaries > 1),
                    separated * f32::from(dictionaries > 0),
                    f32::from(dictionaries > 0 && entry.count == 0),
                    starts,
                    ends,
                    starts * opens,
                    ends * closes,
                    f32::from(filler.is_some()),
                    filler.map_or(0.0, |rank| 1.0 / (1.0 + rank as f32)),
                    is_name,
                    is_name * capital(last),
                ]);
            }
        }
        let (opener, closer) =
            if gap.is_empty() { (usize::MAX, usize::MAX) } else { (gap.start, gap.end - 1) };
        for (slots, at) in
            profiles.chunks_exact_mut(8).zip([before, first, last, after, opener, closer])
        {
            slots.copy_from_slice(&self.stems.profile(text.stem(at)).map(Level::get));
        }
        features
    }
}
