//! Sums by key, for more keys than fit in memory.
//!
//! Keys are first dealt into buckets by their hash. Each bucket is then counted on its own, in a
//! table small enough for the processor's cache.

use std::sync::{Arc, Mutex};

use anyhow::{Error, Result};
use bytemuck::Pod;
use rayon::prelude::*;

use super::{Block, Budget, Spool};
use crate::flat::scatter;

/// Keys in ascending order, with their counts. No key is 0.
pub type Counts = Vec<(u64, u64)>;

const BUCKETS: usize = 256;
const BLOCK: usize = 2048;

/// An item is a key, or an array that starts with one.
pub struct Tally<T = u64> {
    spool: Spool,
    buckets: [Mutex<Vec<Block<T>>>; BUCKETS],
    failure: Mutex<Option<Error>>,
}

/// One thread's way into a tally.
pub struct Sink<'a, T: Pod = u64> {
    tally: &'a Tally<T>,
    open: Box<[Vec<T>; BUCKETS]>,
}

impl<T: Pod> Sink<'_, T> {
    #[inline]
    pub fn add(&mut self, item: T) {
        let bucket = (scatter(bytemuck::cast_slice(&[item])[0]) >> 56) as usize;
        let open = &mut self.open[bucket];
        open.push(item);
        if open.len() == BLOCK {
            self.tally.store(bucket, std::mem::replace(open, Vec::with_capacity(BLOCK)));
        }
    }
}

impl<T: Pod> Drop for Sink<'_, T> {
    fn drop(&mut self) {
        for (bucket, keys) in self.open.iter().enumerate().filter(|(_, keys)| !keys.is_empty()) {
            self.tally.store(bucket, keys.clone());
        }
    }
}

impl<T: Pod> Tally<T> {
    pub fn new(budget: &Arc<Budget>) -> Self {
        let buckets = std::array::from_fn(|_| Mutex::default());
        Self { spool: Spool::new(budget), buckets, failure: Mutex::default() }
    }

    pub fn sink(&self) -> Sink<'_, T> {
        Sink { tally: self, open: Box::new(std::array::from_fn(|_| Vec::new())) }
    }

    #[cold]
    fn store(&self, bucket: usize, keys: Vec<T>) {
        match self.spool.keep(keys) {
            Ok(block) => self.buckets[bucket].lock().expect("no holder panics").push(block),
            Err(error) => *self.failure.lock().expect("no holder panics") = Some(error),
        }
    }

    /// Fails if any key so far could not be kept.
    pub fn check(&self) -> Result<()> {
        self.failure.lock().expect("no holder panics").take().map_or(Ok(()), Err)
    }

    /// All the items of a key are in one bucket.
    pub fn buckets(self) -> Result<[Vec<Block<T>>; BUCKETS]> {
        self.check()?;
        Ok(self.buckets.map(|bucket| bucket.into_inner().expect("no holder panics")))
    }
}

impl Tally {
    /// The keys that were added at least `threshold` times.
    pub fn finish(self, threshold: u64) -> Result<Counts> {
        let count = |counter: &mut Counter, bucket: Vec<Block<u64>>| {
            for block in bucket {
                counter.add_all(&block.read()?);
            }
            Ok(counter.drain(threshold))
        };
        let buckets = self.buckets()?.into_par_iter().map_init(Counter::default, count);
        let mut counts = buckets.collect::<Result<Vec<_>>>()?.concat();
        counts.par_sort_unstable_by_key(|&(key, _)| key);
        Ok(counts)
    }
}

/// Linear probing, at most half full.
#[derive(Default)]
struct Counter {
    slots: Vec<(u64, u64)>,
    used: usize,
}

impl Counter {
    fn add_all(&mut self, keys: &[u64]) {
        let needed = (self.used + keys.len()) * 2;
        if needed > self.slots.len() {
            let old = std::mem::replace(&mut self.slots, vec![(0, 0); needed.next_power_of_two()]);
            self.used = 0;
            old.into_iter()
                .filter(|&(key, _)| key != 0)
                .for_each(|(key, count)| self.add(key, count));
        }
        keys.iter().for_each(|&key| self.add(key, 1));
    }

    #[inline]
    fn add(&mut self, key: u64, count: u64) {
        let mask = self.slots.len() - 1;
        let mut at = (scatter(key) >> 24) as usize & mask;
        // One test for "free or the same key" is predicted far better than one for each.
        while self.slots[at].0.min(self.slots[at].0 ^ key) != 0 {
            at = (at + 1) & mask;
        }
        self.used += usize::from(self.slots[at].0 == 0);
        self.slots[at] = (key, self.slots[at].1 + count);
    }

    fn drain(&mut self, threshold: u64) -> Counts {
        let frequent =
            self.slots.iter().filter(|&&(_, count)| count >= threshold).copied().collect();
        self.slots.fill((0, 0));
        self.used = 0;
        frequent
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_count_goes_past_32_bits() {
        let mut counter = super::Counter::default();
        counter.add_all(&[7]);
        counter.add(7, u32::MAX.into());
        counter.add_all(&[7, 8]);
        assert_eq!(counter.drain(2), [(7, (1 << 32) + 1)]);
    }
}
