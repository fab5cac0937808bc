//! The one hash table on the hot path.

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

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Bucket {
    keys: [u64; SLOTS],
    /// The last is the answer for other keys: 0, or `OVERFLOWED`.
    values: [u32; SLOTS + 1],
}

/// Maps non-zero keys to non-zero ids. A look-up reads one cache line and seldom branches, so the processor
/// overlaps the cache misses of many.
#[derive(Clone)]
pub struct PairMap(Vec<Bucket>);

impl PairMap {
    /// A map for at most `capacity` keys.
    pub fn with_capacity(capacity: usize) -> Self {
        Self(vec![Bucket::default(); capacity * 2 / SLOTS + 1])
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        (((scatter(key) >> 32) * self.0.len() as u64) >> 32) as usize
    }

    /// The key's id, or 0.
    #[inline]
    pub fn get(&self, key: u64) -> u32 {
        let mut at = self.home(key);
        loop {
            let bucket = &self.0[at];
            let matches =
                (0..SLOTS).fold(0, |bits, slot| bits | u32::from(bucket.keys[slot] == key) << slot);
            let value =
                bucket.values[((matches | 1 << SLOTS).trailing_zeros() as usize).min(SLOTS)];
            if value != OVERFLOWED {
                return value;
            }
            at = (at + 1) % self.0.len();
        }
    }

    /// Replaces each key with its id, or 0.
    #[inline]
    pub fn get_all(&self, keys: &mut [u64]) {
        for batch in keys.chunks_mut(64) {
            // So short a loop has many cache misses under way at once.
            let touch = |sum, &key| sum ^ self.0[self.home(key)].keys[0];
            std::hint::black_box(batch.iter().fold(0, touch));
            batch.iter_mut().for_each(|key| *key = self.get(*key).into());
        }
    }

    /// Adds a key that is not there yet.
    pub fn insert(&mut self, key: u64, value: u32) {
        let mut at = self.home(key);
        while self.0[at].keys[SLOTS - 1] != 0 {
            self.0[at].values[SLOTS] = OVERFLOWED;
            at = (at + 1) % self.0.len();
        }
        let bucket = &mut self.0[at];
        let slot = bucket.keys.iter().filter(|&&key| key != 0).count();
        (bucket.keys[slot], bucket.values[slot]) = (key, value);
    }

    /// Numbers distinct keys from `first`.
    pub fn numbering(keys: impl ExactSizeIterator<Item = u64>, first: u32) -> Self {
        let mut map = Self::with_capacity(keys.len());
        keys.zip(first..).for_each(|(key, value)| map.insert(key, value));
        map
    }
}
