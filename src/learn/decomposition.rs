//! Lexicon decomposition (Brooke et al. 2014, section 3.4).

use rayon::prelude::*;

use crate::ngram::{Bits, Node, Predictability, Table, log2};

/// The paper's final lexicon. Both columns are indexed by node.
#[derive(Clone, Default)]
pub struct Decomposition {
    /// After how many words the n-gram is broken, or 0 if it is kept.
    pub splits: Vec<u8>,
    /// How often it is a segment in the final segmentation.
    pub counts: Vec<u64>,
}

/// An entry at the threshold, broken at its best place.
pub struct Entry {
    pub node: Node,
    pub length: usize,
    pub count: u64,
    pub parts: [Part; 2],
}

pub struct Part {
    pub node: Node,
    pub count: u64,
    /// How much better the whole entry predicts the part's words than the part alone does.
    pub gain: Bits,
}

impl Entry {
    /// By how much the pred that the whole adds outweighs its being rarer, for the worse part.
    pub fn margin(&self) -> Bits {
        let seen = self.parts.iter().filter(|part| part.count > 0);
        seen.map(|part| part.gain - log2(part.count, self.count)).min().unwrap_or(Bits::MAX)
    }

    /// The paper's test.
    pub fn outweighs_its_parts(&self) -> bool {
        self.length == 2 || self.margin() > 0
    }
}

impl Decomposition {
    /// Breaks up the lexicon whose counts are `initial`, longest entries first, except for the
    /// entries at the threshold that `keep` accepts.
    pub fn new(
        table: &Table,
        predictability: &Predictability,
        initial: &[u64],
        threshold: u64,
        keep: impl Fn(&Entry) -> bool + Sync,
    ) -> Self {
        let (mut counts, mut splits) = (initial.to_vec(), vec![0; table.size()]);
        let pred = |node, length| predictability.of_words(table, node, length);
        for length in (2..=table.depth()).rev() {
            let decide = |node: Node| {
                let gain = |at| {
                    let (left, right) = table.split(node, length, at);
                    predictability.gains[left as usize] + predictability.gains[right as usize]
                };
                let at = (1..length).max_by_key(|&at| gain(at)).unwrap_or(1);
                let count = counts[node as usize];
                let entry = || {
                    let (left, right) = table.split(node, length, at);
                    let (left_preds, right_preds) = pred(node, length).split_at(at);
                    let parts = [(left, left_preds), (right, right_preds)].map(|(part, within)| {
                        let alone: Bits = pred(part, within.len()).iter().sum();
                        let gain = within.iter().sum::<Bits>() - alone;
                        Part { node: part, count: counts[part as usize], gain }
                    });
                    Entry { node, length, count, parts }
                };
                if count >= threshold && keep(&entry()) { 0 } else { at as u8 }
            };
            // All of one length are decided before any count moves, so their order has no effect.
            let decisions: Vec<u8> = table.level(length).into_par_iter().map(decide).collect();
            for (node, at) in table.level(length).zip(decisions).filter(|&(_, at)| at > 0) {
                let (left, right) = table.split(node, length, at.into());
                let count = std::mem::take(&mut counts[node as usize]);
                counts[left as usize] += count;
                counts[right as usize] += count;
                splits[node as usize] = at;
            }
        }
        Self { splits, counts }
    }
}
