//! Keeps the best of the entries that a search walks through.

use std::collections::BTreeMap;
use std::ops::Range;

use super::ranks::Ranks;

const BATCH: usize = 64;

/// The best entries so far, by rank.
pub struct Best<'a> {
    pub entries: BTreeMap<u32, u32>,
    count: usize,
    /// Without these, an entry's number is its rank.
    ranks: Option<&'a Ranks>,
    /// The ranks that could still be among them.
    open: Range<u32>,
}

impl<'a> Best<'a> {
    /// It seeks the first `count` from the rank `from` on.
    pub fn new(ranks: Option<&'a Ranks>, from: u32, count: usize) -> Self {
        Self { entries: BTreeMap::new(), count, ranks, open: from..u32::MAX }
    }

    /// Takes every entry of a range.
    pub fn among_all(&mut self, entries: Range<u32>, admits: impl Fn(u32) -> bool + Copy) {
        let batch = |start: u32| start..entries.end.min(start + BATCH as u32);
        entries.clone().step_by(BATCH).all(|start| self.offer(batch(start), admits));
    }

    /// Takes a part of the index's lists, which starts at their item `first`.
    pub fn among(&mut self, entries: &[u32], first: usize, admits: impl Fn(u32) -> bool + Copy) {
        let Some(ranks) = self.ranks else {
            entries.chunks(BATCH).all(|batch| self.offer(batch.iter().copied(), admits));
            return;
        };
        for (batch, rough) in entries.chunks(BATCH).zip(ranks.rough[first..].chunks(BATCH)) {
            let (limit, mut kept, mut length) = (ranks.roughly(self.open.end), [0; BATCH], 0);
            for (&entry, &rough) in batch.iter().zip(rough) {
                kept[length % BATCH] = entry;
                length += usize::from(rough <= limit);
            }
            self.offer(kept[..length].iter().copied(), admits);
        }
    }

    /// Takes ascending entries, and says whether a later one could still be among the best.
    #[inline]
    fn offer(
        &mut self,
        batch: impl Iterator<Item = u32> + Clone,
        admits: impl Fn(u32) -> bool,
    ) -> bool {
        let ranks = self.ranks;
        let rank = |entry: u32| ranks.map_or(entry, |ranks| ranks.of_entry[entry as usize]);
        // Most batches have no chance, and this tells so without a branch.
        let (from, width) = (self.open.start, self.open.len() as u32);
        let nearest =
            batch.clone().fold(u32::MAX, |least, at| least.min(rank(at).wrapping_sub(from)));
        if nearest >= width {
            return ranks.is_some();
        }
        for entry in batch {
            if self.open.contains(&rank(entry)) && admits(entry) {
                self.entries.insert(rank(entry), entry);
                if self.entries.len() > self.count {
                    self.open.end = self.entries.pop_last().map_or(0, |(rank, _)| rank);
                }
            }
        }
        true
    }
}
