//! The entries' places in an order other than that of their numbers.

use serde::{Deserialize, Serialize};

use super::index::Index;
use crate::flat::Column;

#[derive(Serialize, Deserialize)]
pub struct Ranks {
    pub of_entry: Column<u32>,
    /// Beside each item of the index's lists, its entry's rank in 256ths. So a long list can be sifted without
    /// leaping about in memory.
    pub rough: Column<u8>,
}

impl Ranks {
    /// The highest figure comes first.
    pub fn new(index: &Index, figures: impl Iterator<Item = f32>) -> Self {
        let mut ordered: Vec<_> = figures.zip(0u32..).collect();
        ordered.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let mut of_entry = vec![0; ordered.len()];
        ordered.into_iter().zip(0..).for_each(|((_, entry), rank)| of_entry[entry as usize] = rank);
        let ranks = Self { of_entry: of_entry.into(), rough: Column::default() };
        let listed = index.entries.range(0..index.entries.count()).iter();
        Self {
            rough: listed.map(|&entry| ranks.roughly(ranks.of_entry[entry as usize])).collect(),
            ..ranks
        }
    }

    #[inline]
    pub fn roughly(&self, rank: u32) -> u8 {
        (u64::from(rank) * 256 / self.of_entry.len().max(1) as u64).min(255) as u8
    }
}
