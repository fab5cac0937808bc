//! Patterns of stems, with or without a gap, and the places where a text has them.

use std::ops::Range;

use super::separable::WIDEST_BRACKET;
use super::{Basis, Entry, Source, StemId};
use crate::ngram::{PairMap, pair, scatter};
use crate::text::{BREAK, Token, is_known};

/// The most words in an ordinary gap.
pub const WIDEST_GAP: usize = 4;

/// A unit's place in a text.
#[derive(Clone, Debug)]
pub struct Match {
    pub source: Source,
    /// From its first word to its last.
    pub extent: Range<usize>,
    /// The positions within the extent that are not its own. It may be empty.
    pub gap: Range<usize>,
}

impl Match {
    /// The one or two stretches of positions that it covers.
    pub fn pieces(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        [self.extent.start..self.gap.start, self.gap.end..self.extent.end]
            .into_iter()
            .filter(|piece| !piece.is_empty())
    }

    /// Where its pieces lie in the text of `tokens`.
    pub fn bytes(&self, tokens: &[Token]) -> impl Iterator<Item = Range<usize>> {
        self.pieces()
            .map(|piece| tokens[piece.start].span().start..tokens[piece.end - 1].span().end)
    }

    pub fn positions(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        (self.extent.start..self.gap.start).chain(self.gap.end..self.extent.end)
    }
}

/// The paths from this many starts fit the cache.
const STRETCH: usize = 2048;
/// Marks the state that a step leaves from, if the step goes over a gap.
const OVER_GAP: u32 = 1 << 31;

/// The patterns as paths of stems. A stem's id is the state that starts with it.
pub struct Trie {
    steps: PairMap,
    /// A Bloom filter of the steps. Most steps that a text suggests do not exist, and this says so
    /// from the processor's cache, without a branch.
    filter: Vec<u64>,
    /// By state: the entry and the pattern that end there.
    ends: Vec<Option<(u32, u8)>>,
    widest_gap: usize,
}

impl Trie {
    /// `patterns` gives each one's stems, the place of its gap, and its source.
    pub fn new<'a>(
        stems: usize,
        widest_gap: usize,
        patterns: impl Iterator<Item = (&'a [StemId], usize, (u32, u8))> + Clone,
    ) -> Self {
        let steps = patterns.clone().map(|(stems, ..)| stems.len() - 1).sum::<usize>();
        let mut trie = Self {
            steps: PairMap::with_capacity(steps),
            filter: vec![0; steps / 4 + 1],
            ends: vec![None; stems],
            widest_gap,
        };
        for (stems, gap_after, source) in patterns {
            let end = (1..stems.len()).fold(stems[0], |state, place| {
                trie.add(step(state, place == gap_after, stems[place]))
            });
            trie.ends[end as usize] = Some(source);
        }
        trie
    }

    pub fn of_entries(stems: usize, entries: &[Entry]) -> Self {
        let patterns = entries.iter().zip(0..).flat_map(|(entry, number)| {
            entry.patterns.iter().zip(0..).flat_map(move |(pattern, index)| {
                let path = |gap_after| (&entry.stems[..], gap_after, (number, index));
                [
                    Some(path(pattern.gap_after.into())),
                    (pattern.basis == Basis::Bracket).then(|| path(0)),
                ]
                .into_iter()
                .flatten()
            })
        });
        let has_brackets = entries
            .iter()
            .flat_map(|entry| &entry.patterns)
            .any(|pattern| pattern.basis == Basis::Bracket);
        Self::new(stems, if has_brackets { WIDEST_BRACKET } else { WIDEST_GAP }, patterns)
    }

    /// The state that a step leads to, which is new if the step is.
    fn add(&mut self, step: u64) -> u32 {
        if self.steps.get(step) == 0 {
            let (cell, bits) = self.in_filter(step);
            self.filter[cell] |= bits;
            self.steps.insert(step, self.ends.len() as u32);
            self.ends.push(None);
        }
        self.steps.get(step)
    }

    #[inline]
    fn in_filter(&self, step: u64) -> (usize, u64) {
        let hash = scatter(step);
        let cell = ((hash >> 32) * self.filter.len() as u64) >> 32;
        (cell as usize, 1 << (hash >> 26 & 63) | 1 << (hash >> 20 & 63))
    }

    /// The entry with exactly these stems, with or without a gap.
    pub fn find(&self, stems: &[StemId]) -> Option<u32> {
        let walk = |gap_after: usize| {
            let next = |state, place| {
                Some(self.steps.get(step(state, place == gap_after, stems[place])))
                    .filter(|&next| next != 0)
            };
            Some(self.ends[(1..stems.len()).try_fold(stems[0], next)? as usize]?.0)
        };
        stems.iter().all(|&stem| is_known(stem)).then(|| (0..stems.len()).find_map(walk))?
    }

    /// Appends every match that starts within `starts`, in the order of their starts.
    ///
    /// All the paths under way take each step together, so that their cache misses overlap.
    pub fn matches(&self, stems: &[StemId], starts: Range<usize>, out: &mut Vec<Match>) {
        let (mut paths, mut steps, mut longer, mut reached) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for first in starts.clone().step_by(STRETCH) {
            let start = |at: usize| Path {
                state: stems[at],
                start: at as u32,
                end: at as u32 + 1,
                gap: [0; 2],
            };
            paths.extend((first..starts.end.min(first + STRETCH)).map(start));
            while !paths.is_empty() {
                for path in paths.drain(..) {
                    let following = &stems[path.end as usize..];
                    let mut skips = match following.first_chunk::<{ WIDEST_GAP + 1 }>() {
                        // The usual case has a fixed length, and so no loop.
                        Some(near) if path.gap[1] == 0 && self.widest_gap == WIDEST_GAP => {
                            self.skips(path.state, near, WIDEST_GAP)
                        }
                        _ => self.skips(
                            path.state,
                            following,
                            if path.gap[1] == 0 { self.widest_gap } else { 0 },
                        ),
                    };
                    while skips != 0 {
                        let (skipped, end) = (skips.trailing_zeros(), path.end);
                        steps.push(step(path.state, skipped > 0, following[skipped as usize]));
                        longer.push(Path {
                            end: end + skipped + 1,
                            gap: if skipped > 0 { [end, end + skipped] } else { path.gap },
                            ..path
                        });
                        skips &= skips - 1;
                    }
                }
                self.steps.get_all(&mut steps);
                let taken = longer
                    .drain(..)
                    .zip(steps.drain(..))
                    .map(|(path, state)| Path { state: state as u32, ..path });
                paths.extend(taken.filter(|path| path.state != 0));
                reached.extend(paths.iter().map(|&path| (path, self.ends[path.state as usize])));
            }
            reached.retain(|(_, end)| end.is_some());
            reached.sort_by_key(|(path, _)| path.start);
            out.extend(reached.drain(..).filter_map(|(path, end)| {
                let ((entry, pattern), [open, close]) =
                    (end?, if path.gap[1] == 0 { [path.end; 2] } else { path.gap });
                Some(Match {
                    source: Source::Pattern { entry, pattern },
                    extent: path.start as usize..path.end as usize,
                    gap: open as usize..close as usize,
                })
            }));
        }
    }

    /// A bit for each number of words, up to `widest`, that a step from `state` may skip.
    #[inline(always)]
    fn skips(&self, state: u32, following: &[StemId], widest: usize) -> u32 {
        let (mut skips, mut is_unbroken) = (0, true);
        for (skipped, &stem) in following.iter().take(widest + 1).enumerate() {
            let (cell, bits) = self.in_filter(step(state, skipped > 0, stem));
            is_unbroken &= stem != BREAK;
            skips |= u32::from(is_unbroken & (self.filter[cell] & bits == bits)) << skipped;
        }
        skips
    }
}

/// A pattern's beginning, at a place in a text. Without a gap, that is zeros.
#[derive(Clone, Copy)]
struct Path {
    state: u32,
    start: u32,
    end: u32,
    gap: [u32; 2],
}

#[inline]
fn step(state: u32, over_gap: bool, stem: StemId) -> u64 {
    pair(if over_gap { state | OVER_GAP } else { state }, stem)
}
