//! Viterbi search: the exact best way to cover a text with known n-grams, in linear time.

use crate::flat::prefetch;
use crate::ngram::{Bits, Lattice, Node, Table, blocks};
use crate::text::WordId;

/// An n-gram at a place in the text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Segment {
    pub start: usize,
    pub length: usize,
    pub node: Node,
}

/// Scratch space for one thread.
#[derive(Default)]
pub struct Search {
    lattice: Lattice,
    /// The best score from each position to the end, with its first segment's length in the low bits.
    best: Vec<i64>,
}

const LENGTH_BITS: u32 = 5;
/// Room under one unit of gain to count the breaks saved, which decide ties.
const TIE_BITS: u32 = 10;

impl Search {
    /// How many positions it has room for.
    pub fn capacity(&self) -> usize {
        self.best.capacity()
    }

    /// Calls `each` with the segments, single words included, whose `gains` have the largest sum.
    /// A tie goes to fewer breaks, and then to the longer first segment.
    #[inline]
    pub fn run(
        &mut self,
        table: &Table,
        gains: &[Bits],
        words: &[WordId],
        mut each: impl FnMut(Segment),
    ) {
        const LENGTH: i64 = (1 << LENGTH_BITS) - 1;
        for block in blocks(words) {
            self.lattice.fill(table, &words[block.clone()]);
            let width = block.len();
            self.best.clear();
            self.best.resize(width + 1, 0);
            let (bests, lattice, mut following) = (&mut self.best[..], &self.lattice, 0);
            lattice.multiword().for_each(|node| prefetch(&gains[node as usize]));
            for at in (0..width).rev() {
                let longest = lattice.longest(at);
                let score = |length: usize| {
                    // A length that is not there counts as one word, which needs no branch.
                    let length = std::hint::select_unpredictable(length <= longest, length, 1);
                    let gain =
                        i64::from(gains[lattice.node(at, length) as usize]) * i64::from(length > 1);
                    let own = (gain << TIE_BITS) + length as i64 - 1;
                    (bests[at + length] & !LENGTH) + (own << LENGTH_BITS) + length as i64
                };
                let best = (following & !LENGTH | 1).max(score(2)).max(score(3));
                following = (4..=longest).map(score).fold(best, i64::max);
                bests[at] = following;
            }
            let mut at = 0;
            while at < width {
                let length = (self.best[at] & LENGTH) as usize;
                each(Segment {
                    start: block.start + at,
                    length,
                    node: self.lattice.node(at, length),
                });
                at += length;
            }
        }
    }
}
