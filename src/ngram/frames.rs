//! Skip-grams: n-grams with one inner word left open, such as "in * of".

use super::lattice::keep;
use super::{Lattice, Table};
use crate::flat::{PairMap, pair, prefetch};
use crate::text::{BREAK, WordId};

/// The frames of a table's n-grams, numbered from 1. No others are needed, since a frame's count
/// is only ever the denominator of an n-gram's.
pub struct Frames {
    /// Finds a frame by the n-grams before and after its slot.
    map: PairMap,
    /// The frame of each inner word of each n-gram, in the table's order.
    of_slots: Vec<u32>,
    size: usize,
}

impl Frames {
    pub fn new(table: &Table) -> Self {
        let mut keys = Vec::new();
        for length in 3..=table.depth() {
            for node in table.level(length) {
                let around = |slot| {
                    pair(table.drop_last(node, length - slot), table.drop_first(node, slot + 1))
                };
                keys.extend((1..length - 1).map(around));
            }
        }
        let (mut map, mut size) = (PairMap::with_capacity(keys.len()), 1);
        let number = |key| {
            if map.get(key) == 0 {
                map.set(key, size as u32);
                size += 1;
            }
            map.get(key)
        };
        let of_slots = keys.into_iter().map(number).collect();
        Self { map, of_slots, size }
    }

    /// The number of counters that `count` needs.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Adds the frames in `words` to `counts`. Any word may fill a slot, but no punctuation.
    pub fn count(&self, words: &[WordId], lattice: &Lattice, counts: &mut [u64]) {
        // A frame is wanted only if the frames inside it are, so each search narrows the next.
        let mut slots: Vec<u32> = (1..words.len().saturating_sub(1) as u32).collect();
        keep(&mut slots, |slot| (words[slot] != BREAK) & (lattice.longest(slot + 1) > 0));
        let (mut wider, mut found) = (Vec::new(), Vec::new());
        let mut look_up = |slots: &mut Vec<u32>, before: usize, after: usize| {
            let frame = |&slot: &u32| {
                let slot = slot as usize;
                pair(lattice.node(slot - before, before), lattice.node(slot + 1, after))
            };
            found.clear();
            found.extend(slots.iter().map(frame));
            self.map.get_all(&mut found);
            found.iter().for_each(|&frame| prefetch(&counts[frame as usize]));
            let mut found = found.iter();
            keep(slots, |_| {
                let frame = found.next().map_or(0, |&frame| frame as usize);
                counts[frame] += u64::from(frame != 0);
                frame != 0
            });
        };
        for before in 1.. {
            keep(&mut slots, |slot| slot >= before && lattice.longest(slot - before) >= before);
            look_up(&mut slots, before, 1);
            if slots.is_empty() {
                break;
            }
            wider.clone_from(&slots);
            for after in 2.. {
                keep(&mut wider, |slot| lattice.longest(slot + 1) >= after);
                if wider.is_empty() {
                    break;
                }
                look_up(&mut wider, before, after);
            }
        }
    }

    /// The count for each inner word of each n-gram, in the table's order.
    pub fn by_slot(&self, counts: &[u64]) -> Vec<u64> {
        self.of_slots.iter().map(|&frame| counts[frame as usize]).collect()
    }
}

impl Table {
    /// Where a node's run starts in a column that has `length - spare` values for each node of
    /// more than `spare` words.
    pub fn offset(&self, node: super::Node, length: usize, spare: usize) -> usize {
        let before: usize = (spare + 1..length).map(|n| self.level(n).len() * (n - spare)).sum();
        before + (node - self.starts[length - 1]) as usize * length.saturating_sub(spare)
    }
}
