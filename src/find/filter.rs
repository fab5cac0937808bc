//! A Bloom filter of an index's paths. Most that a text suggests do not exist, and this says so from
//! the processor's cache, without a branch.

use serde::{Deserialize, Serialize};

use crate::flat::Column;

/// What can be said of a path. Each turns the path's bits by its number.
#[derive(Clone, Copy)]
pub enum Mark {
    /// It has a node.
    Leads = 0,
    /// It has one even where the tagger sees no verb.
    LeadsWithoutVerb = 21,
    /// A longer one starts with it.
    GoesOn = 43,
}

#[derive(Serialize, Deserialize)]
pub struct Filter(Column<u64>);

#[derive(Clone, Copy)]
pub struct View<'a>(&'a [u64]);

impl Filter {
    pub fn new(paths: usize) -> Self {
        Self(vec![0; (paths / 4).next_power_of_two()].into())
    }

    pub fn add(&mut self, path: u64, mark: Mark) {
        let (cell, bits) = self.view().place(path, mark);
        self.0.to_mut()[cell] |= bits;
    }

    /// What a hot loop keeps in registers.
    #[inline]
    pub fn view(&self) -> View<'_> {
        assert!(!self.0.is_empty());
        View(&self.0)
    }
}

impl View<'_> {
    #[inline(always)]
    fn place(self, path: u64, mark: Mark) -> (usize, u64) {
        let bits: u64 = 1 << (path & 63) | 1 << (path >> 6 & 63);
        ((path >> 32) as usize & (self.0.len() - 1), bits.rotate_left(mark as u32))
    }

    #[inline(always)]
    pub fn has(self, path: u64, mark: Mark) -> bool {
        let (cell, bits) = self.place(path, mark);
        self.0[cell] & bits == bits
    }
}
