//! Patterns of stems, with or without a gap, and the places where a text has them.

use std::ops::Range;

use super::separable::WIDEST_BRACKET;
use super::{Basis, Entry, Source, StemId};
use crate::ngram::{PairMap, pair};
use crate::text::{BREAK, RARE, Token, is_known};

/// The most words in an ordinary gap.
pub const WIDEST_GAP: usize = 4;
/// Stands for the gap in a pattern's path through the trie.
const GAP: StemId = RARE;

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

#[derive(Clone, Copy, Default)]
struct State {
    /// The entry whose pattern ends here, plus 1.
    entry: u32,
    pattern: u8,
    continues: bool,
    /// The widest gap that may open here.
    widest_gap: u8,
    /// For a stem's own state: whether any pattern goes on with it after a gap.
    closes_gap: bool,
    after_gap: u32,
}

/// The patterns as paths of stems. A stem's id is the state that starts with it.
pub struct Trie {
    steps: PairMap,
    states: Vec<State>,
}

impl Trie {
    /// `patterns` gives each one's stems, the place of its gap, the widest gap, and its source.
    pub fn new<'a>(
        stems: usize,
        patterns: impl Iterator<Item = (&'a [StemId], usize, usize, (u32, u8))> + Clone,
    ) -> Self {
        let steps = patterns
            .clone()
            .map(|(stems, gap_after, ..)| stems.len() - usize::from(gap_after == 0))
            .sum::<usize>();
        let mut trie =
            Self { steps: PairMap::with_capacity(steps), states: vec![State::default(); stems] };
        for (stems, gap_after, widest, (entry, pattern)) in patterns {
            let mut state = stems[0];
            for (place, &stem) in stems.iter().enumerate().skip(1) {
                if place == gap_after {
                    let after_gap = trie.step(state, GAP);
                    let open = &mut trie.states[state as usize];
                    (open.after_gap, open.widest_gap) =
                        (after_gap, open.widest_gap.max(widest as u8));
                    trie.states[stem as usize].closes_gap = true;
                    state = after_gap;
                }
                trie.states[state as usize].continues = true;
                state = trie.step(state, stem);
            }
            (trie.states[state as usize].entry, trie.states[state as usize].pattern) =
                (entry + 1, pattern);
        }
        trie
    }

    pub fn of_entries(stems: usize, entries: &[Entry]) -> Self {
        let patterns = entries.iter().zip(0..).flat_map(|(entry, number)| {
            entry.patterns.iter().zip(0..).flat_map(move |(pattern, index)| {
                let is_bracket = pattern.basis == Basis::Bracket;
                let widest = if is_bracket { WIDEST_BRACKET } else { WIDEST_GAP };
                let path = |gap_after| (&entry.stems[..], gap_after, widest, (number, index));
                [Some(path(pattern.gap_after.into())), is_bracket.then(|| path(0))]
                    .into_iter()
                    .flatten()
            })
        });
        Self::new(stems, patterns)
    }

    fn step(&mut self, state: u32, stem: StemId) -> u32 {
        match self.steps.get(pair(state, stem)) {
            0 => {
                self.steps.insert(pair(state, stem), self.states.len() as u32);
                self.states.push(State::default());
                self.states.len() as u32 - 1
            }
            next => next,
        }
    }

    /// The entry with exactly these stems, with or without a gap.
    pub fn find(&self, stems: &[StemId]) -> Option<u32> {
        let walk = |gap_after: usize| {
            let step = |state: u32, (place, &stem): (usize, &StemId)| {
                let from =
                    if place == gap_after { self.states[state as usize].after_gap } else { state };
                Some(self.steps.get(pair(from, stem))).filter(|&next| next != 0)
            };
            let end = stems.iter().enumerate().skip(1).try_fold(*stems.first()?, step)?;
            self.states[end as usize].entry.checked_sub(1)
        };
        stems.iter().all(|&stem| is_known(stem)).then(|| (0..stems.len()).find_map(walk))?
    }

    /// Calls `each` with every match that starts within `starts`.
    #[inline]
    pub fn matches(&self, stems: &[StemId], starts: Range<usize>, each: &mut impl FnMut(Match)) {
        for start in starts {
            self.walk(stems, stems[start], start..start + 1, None, each);
        }
    }

    #[inline]
    fn walk(
        &self,
        stems: &[StemId],
        mut at: u32,
        mut extent: Range<usize>,
        gap: Option<Range<usize>>,
        each: &mut impl FnMut(Match),
    ) {
        loop {
            let state = &self.states[at as usize];
            if let Some(entry) = state.entry.checked_sub(1) {
                let (source, gap) = (
                    Source::Pattern { entry, pattern: state.pattern },
                    gap.clone().unwrap_or(extent.end..extent.end),
                );
                each(Match { source, extent: extent.clone(), gap });
            }
            let Some(&next) = stems.get(extent.end).filter(|&&next| next != BREAK) else { return };
            if gap.is_none() {
                let beyond = stems[extent.end + 1..].iter().take(state.widest_gap.into());
                for (&stem, end) in beyond.take_while(|&&stem| stem != BREAK).zip(extent.end + 1..)
                {
                    if self.states[stem as usize].closes_gap
                        && let resumed @ 1.. = self.steps.get(pair(state.after_gap, stem))
                    {
                        self.walk(
                            stems,
                            resumed,
                            extent.start..end + 1,
                            Some(extent.end..end),
                            each,
                        );
                    }
                }
            }
            at = if state.continues && next != GAP { self.steps.get(pair(at, next)) } else { 0 };
            if at == 0 {
                return;
            }
            extent.end += 1;
        }
    }
}
