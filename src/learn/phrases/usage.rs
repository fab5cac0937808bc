//! How each n-gram is used: at the edge of a clause, with capitals, or in bursts.

use crate::find::network::features;
use crate::ngram::{Lattice, Node, Table};
use crate::text::{BREAK, CAPITAL, WordId};

/// Four counts for each node. Only their shares matter, so they need no more room than this.
#[derive(Clone)]
pub struct Usage(pub Vec<f32>);

features! {
    /// The evidence that a corpus does not have, so that its absence counts against no candidate.
    pub struct Lacks {
        punctuation: f32,
        capitals: f32,
    }
}

const STARTS: usize = 0;
const ENDS: usize = 1;
const CAPITALS: usize = 2;
const REPEATS: usize = 3;

impl Usage {
    pub const COLUMNS: usize = 4;

    /// Counts a stretch of a shard, whose `words` still have their capital marks. `seen` has a bit
    /// for each node, set if the shard had it before.
    pub fn count(words: &[WordId], lattice: &Lattice, seen: &mut [u64], counts: &mut [u64]) {
        let size = counts.len() / Self::COLUMNS;
        let word = |at: usize| words.get(at).copied().unwrap_or(BREAK);
        let mut add = |column: usize, node: Node| counts[column * size + node as usize] += 1;
        for at in lattice.positions(|at| word(at.wrapping_sub(1)) == BREAK) {
            (1..=lattice.longest(at)).for_each(|length| add(STARTS, lattice.node(at, length)));
        }
        for at in lattice.positions(|at| word(at + 1) == BREAK) {
            lattice.ending(at).for_each(|(_, node)| add(ENDS, node));
        }
        for at in lattice.positions(|at| words[at] & CAPITAL != 0) {
            let opens =
                |start: usize| words[start] & CAPITAL != 0 || word(start.wrapping_sub(1)) == BREAK;
            lattice
                .ending(at)
                .filter(|&(length, _)| opens(at + 1 - length))
                .for_each(|(_, node)| add(CAPITALS, node));
        }
        for node in lattice.multiword() {
            let (cell, bit) = (&mut seen[node as usize / 64], node % 64);
            // A first sight is counted under node 0, which needs no branch and no cache miss.
            add(REPEATS, node * (*cell >> bit & 1) as Node);
            *cell |= 1 << bit;
        }
    }

    /// Without punctuation, the ends of lines are no ends of clauses. Capitals tell nothing if hardly
    /// any word has one, or most do.
    pub fn discard_noise(&mut self, table: &Table, marks: u64) -> Lacks {
        let capitals: u64 = table.level(1).map(|word| self.capitals(word)).sum();
        let words: u64 = table.level(1).map(|word| table.count(word)).sum();
        let (no_punctuation, no_capitals) =
            (marks < table.total / 200, !(words / 500..words * 3 / 5).contains(&capitals));
        for (column, is_noise) in
            [(STARTS, no_punctuation), (ENDS, no_punctuation), (CAPITALS, no_capitals)]
        {
            if is_noise {
                self.0[column * table.size()..][..table.size()].fill(0.0);
            }
        }
        Lacks { punctuation: no_punctuation.into(), capitals: no_capitals.into() }
    }

    fn get(&self, column: usize, node: Node) -> u64 {
        self.0[column * (self.0.len() / Self::COLUMNS) + node as usize] as u64
    }

    /// How often it follows punctuation or opens a sentence.
    pub fn starts(&self, node: Node) -> u64 {
        self.get(STARTS, node)
    }

    pub fn ends(&self, node: Node) -> u64 {
        self.get(ENDS, node)
    }

    /// How often its first and last words have capitals.
    pub fn capitals(&self, node: Node) -> u64 {
        self.get(CAPITALS, node)
    }

    /// How often it comes again in a shard that already had it.
    pub fn repeats(&self, node: Node) -> u64 {
        self.get(REPEATS, node)
    }

    /// The share of a word's uses that have a capital, where one is not required anyway.
    pub fn capital_share(&self, word: WordId, count: u64) -> f32 {
        let telling = count.saturating_sub(self.starts(word)).max(self.capitals(word));
        self.capitals(word) as f32 / (telling as f32 + 0.5)
    }
}
