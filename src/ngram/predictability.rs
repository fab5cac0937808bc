//! How well the words of an n-gram predict each other (Brooke et al. 2014, section 3.1).

use rayon::prelude::*;

use super::{Halves, Node, Table};

/// A logarithm to base 2, in units of 2⁻¹⁶. Integer sums are exact, so ties are real ties and the
/// model does not depend on the order of work.
pub type Bits = i32;

const ONE_BIT: f64 = 65536.0;

pub fn log2(numerator: u64, denominator: u64) -> Bits {
    ((numerator as f64 / denominator as f64).log2() * ONE_BIT).round() as Bits
}

/// A logarithm good to 0.01, many times faster than the exact one and the same on every platform.
#[inline]
pub fn rough_log2(value: f32) -> f32 {
    let bits = value.to_bits();
    let fraction = f32::from_bits(bits & 0x7f_ffff | 0x3f80_0000) - 1.0;
    (bits >> 23) as f32 - 127.0 + fraction * (1.3465 - 0.3465 * fraction)
}

/// Smoothed, so that small counts stay near the usual.
#[inline]
pub fn log_odds(part: f32, whole: f32) -> f32 {
    rough_log2((part + 0.3) / ((whole - part).max(0.0) + 1.7)).max(-9.0)
}

/// Each word's pred in each n-gram.
pub struct Predictability {
    preds: Vec<Bits>,
    /// By node: how far its pred exceeds that of its words taken alone.
    pub gains: Vec<Bits>,
}

impl Predictability {
    pub const ONE_BIT: f32 = ONE_BIT as f32;

    /// `frames` holds the skip-gram count for each inner word of each n-gram.
    pub fn new(table: &Table, frames: &[u64]) -> Self {
        let alone = |word| log2(table.count(word), table.total);
        let mut preds: Vec<Bits> = table.level(1).map(alone).collect();
        let mut gains = vec![0; table.starts[1] as usize];
        for length in 2..=table.depth() {
            let (level, done) = (table.level(length), preds.len());
            preds.resize(done + level.len() * length, 0);
            let (shorter, new) = preds.split_at_mut(done);
            let shorter = &shorter[table.offset(table.starts[length - 2], length - 1, 0)..];
            let of =
                |half: Node| &shorter[(half - table.starts[length - 2]) as usize * (length - 1)..];
            let rows = new.par_chunks_exact_mut(length).zip(level).with_min_len(4096);
            let level_gains = rows.map(|(row, node)| {
                // A word's best context is the whole n-gram, or lies in one of its halves.
                let Halves(prefix, suffix) = table.halves[node as usize];
                for (slot, pred) in row.iter_mut().enumerate() {
                    let left = if slot < length - 1 { of(prefix)[slot] } else { Bits::MIN };
                    let right = if slot > 0 { of(suffix)[slot - 1] } else { Bits::MIN };
                    *pred = table.conditional(frames, node, length, slot).max(left).max(right);
                }
                let last = table.drop_first(suffix, length - 2);
                let apart = of(prefix)[..length - 1].iter().sum::<Bits>() + alone(last);
                gains[prefix as usize] + row.iter().sum::<Bits>() - apart
            });
            let level_gains: Vec<Bits> = level_gains.collect();
            gains.extend(level_gains);
        }
        Self { preds, gains }
    }

    /// The pred of each of the node's words, with the node as its context.
    pub fn of_words(&self, table: &Table, node: Node, length: usize) -> &[Bits] {
        &self.preds[table.offset(node, length, 0)..][..length]
    }
}

impl Table {
    /// How often any word fills `slot` between the node's other words.
    #[inline]
    pub fn context_count(&self, frames: &[u64], node: Node, length: usize, slot: usize) -> u64 {
        match slot {
            _ if length == 1 => self.total,
            0 => self.count(self.drop_first(node, 1)),
            _ if slot == length - 1 => self.count(self.drop_last(node, 1)),
            _ => frames[self.offset(node, length, 2) + slot - 1],
        }
    }

    /// The log probability of the word in `slot`, given all the node's other words.
    #[inline]
    pub fn conditional(&self, frames: &[u64], node: Node, length: usize, slot: usize) -> Bits {
        log2(self.count(node), self.context_count(frames, node, length, slot))
    }
}
