//! Partial sums as lines that Spark can shuffle: a bucket's number, a tab, and opaque data.

use std::io::Write;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::learn::repeats::Window;

const BUCKETS: u64 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sums {
    pub words: Vec<(String, u64)>,
    pub numbers: Vec<(u64, u64)>,
    /// These are only brought together, by their hashes.
    pub windows: Vec<Window>,
}

impl Sums {
    pub fn write(self, mut out: impl Write) -> Result<()> {
        let mut buckets = vec![Self::default(); BUCKETS as usize];
        let bucket = |key: &[u8]| (xxh3_64(key) % BUCKETS) as usize;
        self.words.into_iter().for_each(|sum| buckets[bucket(sum.0.as_bytes())].words.push(sum));
        self.numbers
            .into_iter()
            .for_each(|sum| buckets[bucket(&sum.0.to_le_bytes())].numbers.push(sum));
        self.windows
            .into_iter()
            .for_each(|window| buckets[bucket(&window[0].to_le_bytes())].windows.push(window));
        for (number, sums) in buckets
            .iter()
            .enumerate()
            .filter(|(_, sums)| sums.words.len() + sums.numbers.len() + sums.windows.len() > 0)
        {
            writeln!(out, "{number}\t{}", BASE64_STANDARD.encode(postcard::to_stdvec(sums)?))?;
        }
        Ok(out.flush()?)
    }

    pub fn add(&mut self, line: &str) -> Result<()> {
        let (_, data) = line.split_once('\t').context("a line of sums has no bucket")?;
        let more: Self = postcard::from_bytes(&BASE64_STANDARD.decode(data)?)
            .context("a line of sums is damaged")?;
        append(&mut self.words, more.words);
        append(&mut self.numbers, more.numbers);
        self.windows.extend(more.windows);
        Ok(())
    }

    /// With each key once, in ascending order.
    pub fn merged(mut self) -> Self {
        merge(&mut self.words);
        merge(&mut self.numbers);
        self
    }
}

/// Merges before it grows, so memory follows the distinct keys and not the number of mappers.
fn append<K: Ord + Send>(sums: &mut Vec<(K, u64)>, more: Vec<(K, u64)>) {
    if sums.len() + more.len() > sums.capacity() {
        merge(sums);
        sums.reserve(sums.len() + more.len());
    }
    sums.extend(more);
}

fn merge<K: Ord + Send>(sums: &mut Vec<(K, u64)>) {
    sums.par_sort_unstable();
    sums.dedup_by(|later, first| {
        let same = later.0 == first.0;
        first.1 += if same { later.1 } else { 0 };
        same
    });
}
