//! The lexicon of the `chunks` method. It keeps more long units than the paper's does, and weighs
//! its entries so that one search finds a text's chunks directly. docs/methods.md has the reasons.

use rayon::prelude::*;

use super::decomposition::{Decomposition, Entry};
use crate::model::NO_CHUNK;
use crate::ngram::{Bits, Halves, Node, Predictability, Table};

/// Both columns are indexed by node.
#[derive(Clone, Default)]
pub struct Chunks {
    pub gains: Vec<Bits>,
    pub counts: Vec<u64>,
}

impl Chunks {
    pub fn new(
        table: &Table,
        predictability: &Predictability,
        initial: &[u64],
        threshold: u64,
    ) -> Self {
        let commonness = |node| (table.count(node) as f32 / threshold as f32).log2();
        let keep = |entry: &Entry| {
            entry.length == 2
                || completes_a_part(table, entry)
                || is_worth_its_length(table, entry, commonness(entry.node))
        };
        let counts = Decomposition::new(table, predictability, initial, threshold, keep).counts;
        let segments = counts[table.starts[0] as usize..].iter().sum::<u64>() as f32;
        // A word that seldom stands alone is still a word, so its plain count has a say.
        let alone = |word: Node| {
            ((counts[word as usize] as f32 + 0.4 * table.count(word) as f32 + 1.0) / segments)
                .log2()
        };
        let gain = |node: Node| {
            let (count, length) = (counts[node as usize], table.length(node));
            if length < 2 || count == 0 {
                return NO_CHUNK;
            }
            let as_one =
                (count as f32 / segments).log2() - table.words(node).map(alone).sum::<f32>();
            // Pred grows with every word added, cohesion only with the right ones.
            let pred = bits(predictability.gains[node as usize]);
            let shape = 1.25 * table.cohesion(node, length) - 0.6 * pred + f32::from(length > 2);
            // Sixteenths are fine enough, and store far smaller.
            let sixteenths = ((as_one + shape + 0.2 * commonness(node)) * 16.0).round();
            if sixteenths > 0.0 {
                (sixteenths / 16.0 * Predictability::ONE_BIT) as Bits
            } else {
                NO_CHUNK
            }
        };
        Self { gains: (0..table.size() as Node).into_par_iter().map(gain).collect(), counts }
    }
}

fn bits(value: Bits) -> f32 {
    value as f32 / Predictability::ONE_BIT
}

/// "in spite" hardly occurs outside "in spite of".
fn completes_a_part(table: &Table, entry: &Entry) -> bool {
    let mut parts = entry.parts.iter().filter(|part| table.multiword().contains(&part.node));
    parts.any(|part| table.count(entry.node) as f32 > 0.7 * table.count(part.node) as f32)
}

/// The paper's test, eased for a common entry with loose halves ("on the whole"), and tightened
/// for one that only adds a word to a tight unit ("the united states").
fn is_worth_its_length(table: &Table, entry: &Entry, commonness: f32) -> bool {
    let Halves(prefix, suffix) = table.halves[entry.node as usize];
    let tightest =
        table.cohesion(prefix, entry.length - 1).max(table.cohesion(suffix, entry.length - 1));
    bits(entry.margin()).clamp(-10.0, 5.0) + commonness - 1.25 * tightest > -4.0
}
