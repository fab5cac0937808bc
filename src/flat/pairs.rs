//! The one hash table on the hot path.

use std::hint::select_unpredictable;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Column, prefetch};

/// Two ids as one key.
#[inline]
pub fn pair(left: u32, right: u32) -> u64 {
    u64::from(left) << 32 | u64::from(right)
}

#[inline]
pub fn unpair(key: u64) -> (u32, u32) {
    ((key >> 32) as u32, key as u32)
}

/// Spreads keys over the high bits.
#[inline]
pub fn scatter(key: u64) -> u64 {
    (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

const SLOTS: usize = 5;
/// Some of the bucket's keys are in the next one.
const OVERFLOWED: u32 = u32::MAX;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Bucket {
    keys: [u64; SLOTS],
    /// The last is the answer for other keys: 0, or `OVERFLOWED`.
    values: [u32; SLOTS + 1],
}

/// Maps non-zero keys to non-zero ids. A look-up reads one cache line and seldom branches, so the processor
/// overlaps the cache misses of many.
#[derive(Clone, Serialize, Deserialize)]
pub struct PairMap {
    buckets: Column<Bucket>,
    length: usize,
}

impl Default for PairMap {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl PairMap {
    /// A map with room for `capacity` keys.
    pub fn with_capacity(capacity: usize) -> Self {
        Self { buckets: vec![Bucket::default(); capacity * 2 / SLOTS + 1].into(), length: 0 }
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (((scatter(key) >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    /// The key's id, or 0.
    #[inline]
    pub fn get(&self, key: u64) -> u32 {
        self.search(key, self.home(key))
    }

    #[inline(always)]
    fn search(&self, key: u64, mut at: usize) -> u32 {
        loop {
            let bucket = &self.buckets[at];
            let pick = |value, slot: usize| {
                select_unpredictable(bucket.keys[slot] == key, bucket.values[slot], value)
            };
            let value = (0..SLOTS).fold(bucket.values[SLOTS], pick);
            if value != OVERFLOWED {
                return value;
            }
            at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
        }
    }

    /// Replaces each key with its id, or 0.
    #[inline]
    pub fn get_all(&self, keys: &mut [u64]) {
        // Each bucket is sent for this many keys ahead, so that the waiting overlaps the work.
        const AHEAD: usize = 32;
        let (mut homes, last) = ([0; AHEAD], keys.len().saturating_sub(1));
        let send_for = |key: u64| {
            let home = self.home(key);
            prefetch(&self.buckets[home]);
            home
        };
        homes.iter_mut().zip(&*keys).for_each(|(home, &key)| *home = send_for(key));
        for at in 0..keys.len() {
            let home =
                std::mem::replace(&mut homes[at % AHEAD], send_for(keys[last.min(at + AHEAD)]));
            keys[at] = self.search(keys[at], home).into();
        }
    }

    /// Adds a key, or gives it another id. The map grows as needed.
    #[inline]
    pub fn set(&mut self, key: u64, value: u32) {
        if self.length * 2 > self.buckets.len() * SLOTS {
            self.grow();
        }
        let (mut at, buckets) = (self.home(key), self.buckets.to_mut());
        let slot = loop {
            let keys = buckets[at].keys;
            let fits = |bits, slot: usize| {
                bits | u32::from((keys[slot] == key) | (keys[slot] == 0)) << slot
            };
            match (0..SLOTS).fold(0, fits) {
                0 => buckets[at].values[SLOTS] = OVERFLOWED,
                bits => break bits.trailing_zeros() as usize,
            }
            at = (at + 1) % buckets.len();
        };
        self.length += usize::from(buckets[at].keys[slot] == 0);
        (buckets[at].keys[slot], buckets[at].values[slot]) = (key, value);
    }

    #[cold]
    fn grow(&mut self) {
        let old = std::mem::replace(self, Self::with_capacity(self.length * 2));
        let slots =
            old.buckets.iter().flat_map(|bucket| bucket.keys.into_iter().zip(bucket.values));
        slots.filter(|&(key, _)| key != 0).for_each(|(key, value)| self.set(key, value));
    }

    /// Numbers distinct keys from `first`.
    pub fn numbering(keys: impl ExactSizeIterator<Item = u64>, first: u32) -> Self {
        let mut map = Self::with_capacity(keys.len());
        keys.zip(first..).for_each(|(key, value)| map.set(key, value));
        map
    }
}
