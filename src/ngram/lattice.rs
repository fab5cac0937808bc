//! All the known n-grams in a stretch of text.

use std::ops::Range;

use super::{Node, Table};
use crate::flat::pair;
use crate::text::{BREAK, WordId, is_known};

/// Cuts a text at breaks into stretches whose lattice fits the processor's cache.
pub fn blocks(words: &[WordId]) -> impl Iterator<Item = Range<usize>> {
    const SHORTEST: usize = 1024;
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = (start + SHORTEST..words.len()).find(|&at| words[at - 1] == BREAK);
        let block = start..end.unwrap_or(words.len());
        start = block.end;
        (!block.is_empty()).then_some(block)
    })
}

/// Scratch space that is filled again for each stretch.
#[derive(Default)]
pub struct Lattice {
    /// A row for each length: the n-gram that starts at each position.
    nodes: Vec<Node>,
    longest: Vec<u8>,
    growing: Vec<u32>,
    /// The result of every look-up, 0 for a miss.
    found: Vec<u64>,
}

impl Lattice {
    pub fn fill(&mut self, table: &Table, words: &[WordId]) {
        let (depth, width) = (table.depth(), words.len());
        self.nodes.resize(self.nodes.len().max(words.len() * depth), BREAK);
        self.nodes[..width].copy_from_slice(words);
        self.longest.clear();
        self.longest.extend(words.iter().map(|&word| u8::from(is_known(word))));
        self.found.clear();
        self.growing.clear();
        self.growing.extend(0..words.len().saturating_sub(1) as u32);
        let (nodes, longest) = (&mut self.nodes[..], &mut self.longest[..]);
        for length in 2..=depth {
            let shorter = length as u8 - 1;
            keep(&mut self.growing, |at| (longest[at] == shorter) & (longest[at + 1] == shorter));
            if self.growing.is_empty() {
                break;
            }
            let (shorter, longer) = nodes[(length - 2) * width..].split_at_mut(width);
            let halves = |&at: &u32| pair(shorter[at as usize], shorter[at as usize + 1]);
            let before = self.found.len();
            self.found.extend(self.growing.iter().map(halves));
            table.map(length).get_all(&mut self.found[before..]);
            for (&at, &node) in self.growing.iter().zip(&self.found[before..]) {
                longer[at as usize] = node as Node;
                longest[at as usize] += u8::from(node != 0);
            }
        }
    }

    /// The number of positions.
    pub fn width(&self) -> usize {
        self.longest.len()
    }

    /// The length of the longest n-gram that starts at `at`.
    #[inline]
    pub fn longest(&self, at: usize) -> usize {
        usize::from(self.longest[at])
    }

    /// The n-gram of `length` words from `at`, which must be known.
    #[inline]
    pub fn node(&self, at: usize, length: usize) -> Node {
        self.nodes[(length - 1) * self.width() + at]
    }

    /// The positions that pass a test which seldom holds.
    pub fn positions(&self, test: impl FnMut(usize) -> bool) -> impl Iterator<Item = usize> {
        let mut positions = (0..self.width() as u32).collect();
        keep(&mut positions, test);
        positions.into_iter().map(|at| at as usize)
    }

    /// Every n-gram of two or more words, in no order and with zeros between.
    pub fn multiword(&self) -> impl Iterator<Item = Node> {
        self.found.iter().map(|&node| node as Node)
    }

    /// The word at `last` and the n-grams that end with it, with their lengths.
    #[inline]
    pub fn ending(&self, last: usize) -> impl Iterator<Item = (usize, Node)> {
        let known =
            (1..=last + 1).take_while(move |length| self.longest(last + 1 - length) >= *length);
        known.map(move |length| (length, self.node(last + 1 - length, length)))
    }

    /// The n-grams of two or more words that start at `at`, with their lengths.
    #[inline]
    pub fn starting(&self, at: usize) -> impl Iterator<Item = (usize, Node)> {
        (2..self.longest(at) + 1).map(move |length| (length, self.node(at, length)))
    }
}

/// `Vec::retain` without a branch, for tests that no processor can predict.
#[inline]
pub(super) fn keep(positions: &mut Vec<u32>, mut test: impl FnMut(usize) -> bool) {
    let (slots, mut kept) = (&mut positions[..], 0);
    for index in 0..slots.len() {
        let at = slots[index];
        slots[kept] = at;
        kept += usize::from(test(at as usize));
    }
    positions.truncate(kept);
}
