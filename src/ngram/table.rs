//! Every n-gram at the threshold, with its count.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Counts, Sink, Together};
use crate::flat::{Column, Lazy, PairMap, pair, unpair};
use crate::text::{BREAK, FIRST_WORD, WordId, is_known};

/// An n-gram's number. Words come first, under their own ids, and then each length in turn.
pub type Node = u32;

/// The most words that a unit may have.
pub const LONGEST: usize = 20;

/// An n-gram's prefix and suffix.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Pod, Zeroable)]
#[repr(C)]
pub struct Halves(pub Node, pub Node);

#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    /// The corpus's size in words.
    pub total: u64,
    /// The n-grams of length `n` are the nodes from `starts[n - 1]` to `starts[n]`.
    pub starts: Vec<Node>,
    /// In ascending order within a length. A word has none.
    pub halves: Column<Halves>,
    pub counts: Column<u64>,
    maps: [Lazy<PairMap>; LONGEST],
}

impl Table {
    /// A table of words only. `counts` is indexed by word id.
    pub fn of_words(counts: Vec<u64>, total: u64) -> Self {
        let starts = vec![FIRST_WORD, counts.len() as Node];
        Self::of_columns(total, starts, vec![Halves::default(); counts.len()], counts)
    }

    pub fn of_columns(
        total: u64,
        starts: Vec<Node>,
        halves: Vec<Halves>,
        counts: Vec<u64>,
    ) -> Self {
        Self {
            total,
            starts,
            halves: halves.into(),
            counts: counts.into(),
            maps: Default::default(),
        }
    }

    /// Adds the next length, from the counts of the keys that `emit_pairs` gave.
    pub fn extend(&mut self, ngrams: &Counts) {
        let halves = ngrams.iter().map(|&(key, _)| unpair(key));
        self.halves.to_mut().extend(halves.map(|(prefix, suffix)| Halves(prefix, suffix)));
        self.counts.to_mut().extend(ngrams.iter().map(|&(_, count)| count));
        self.starts
            .push(Node::try_from(self.counts.len()).expect("the threshold bounds the table"));
    }

    /// The number of nodes, the two reserved ones included.
    pub fn size(&self) -> usize {
        self.counts.len()
    }

    /// The length of the longest n-grams.
    pub fn depth(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn level(&self, length: usize) -> Range<Node> {
        self.starts[length - 1]..self.starts[length]
    }

    /// The n-grams of two or more words.
    pub fn multiword(&self) -> Range<Node> {
        self.starts[1]..self.size() as Node
    }

    #[inline]
    pub fn length(&self, node: Node) -> usize {
        self.starts.iter().take_while(|&&start| start <= node).count()
    }

    #[inline]
    pub fn count(&self, node: Node) -> u64 {
        self.counts[node as usize]
    }

    /// The node without its last `words` words.
    #[inline]
    pub fn drop_last(&self, node: Node, words: usize) -> Node {
        (0..words).fold(node, |node, _| self.halves[node as usize].0)
    }

    #[inline]
    pub fn drop_first(&self, node: Node, words: usize) -> Node {
        (0..words).fold(node, |node, _| self.halves[node as usize].1)
    }

    /// The first `at` words of a node of `length` words, and the rest.
    #[inline]
    pub fn split(&self, node: Node, length: usize, at: usize) -> (Node, Node) {
        (self.drop_last(node, length - at), self.drop_first(node, at))
    }

    /// Pointwise mutual information, in bits, at the place where the n-gram is most easily broken.
    pub fn cohesion(&self, node: Node, length: usize) -> f32 {
        let apart = (1..length).map(|at| self.split(node, length, at));
        let apart = apart.map(|(left, right)| self.count(left) as f32 * self.count(right) as f32);
        (self.count(node) as f32 * self.total as f32 / apart.fold(0.0, f32::max)).log2()
    }

    /// The logDice of its two parts, at the place where that is lowest.
    pub fn log_dice(&self, node: Node) -> f32 {
        let length = self.length(node);
        let parts = (1..length)
            .map(|at| self.split(node, length, at))
            .map(|(left, right)| (self.count(left), self.count(right)));
        let (first, second) =
            parts.max_by_key(|(first, second)| first + second).unwrap_or_default();
        Together { both: self.count(node), first, second, total: self.total }.log_dice() as f32
    }

    /// The n-grams that are `node` and one more word after it.
    pub fn continuations(&self, node: Node) -> Range<Node> {
        let Some(&[start, end]) = self.starts.get(self.length(node)..self.length(node) + 2) else {
            return 0..0;
        };
        let before = |prefix| {
            start
                + self.halves[start as usize..end as usize]
                    .partition_point(|halves| halves.0 < prefix) as Node
        };
        before(node)..before(node + 1)
    }

    pub fn words(&self, mut node: Node) -> impl ExactSizeIterator<Item = WordId> {
        (0..self.length(node)).rev().map(move |following| {
            let word = self.drop_last(node, following);
            node = self.halves[node as usize].1;
            word
        })
    }

    /// Finds the n-grams of one length by their halves. It is built on first use.
    pub fn map(&self, length: usize) -> &PairMap {
        self.maps[length - 1].get_or_init(|| {
            let level = self.level(length);
            let halves = &self.halves[level.start as usize..level.end as usize];
            PairMap::numbering(
                halves.iter().map(|&Halves(left, right)| pair(left, right)),
                level.start,
            )
        })
    }

    /// Keeps only what a lattice needs.
    pub fn into_maps(self) -> Self {
        (2..=self.depth()).for_each(|length| _ = self.map(length));
        Self { halves: Column::default(), counts: Column::default(), ..self }
    }

    /// A copy without the maps, which are quicker to build than to send.
    pub fn bare(&self) -> Self {
        let (starts, halves, counts) =
            (self.starts.clone(), self.halves.clone(), self.counts.clone());
        Self { total: self.total, starts, halves, counts, maps: Default::default() }
    }

    pub fn free_maps(&mut self) {
        self.maps = Default::default();
    }

    pub fn build_maps(&self) {
        (2..self.depth() + 1).into_par_iter().for_each(|length| _ = self.map(length));
    }

    pub fn find(&self, words: &[WordId]) -> Option<Node> {
        let mut nodes = [BREAK; LONGEST];
        nodes[..self.depth()].get_mut(..words.len())?.copy_from_slice(words);
        for length in 2..=words.len() {
            for at in 0..=words.len() - length {
                nodes[at] = self.map(length).get(pair(nodes[at], nodes[at + 1]));
            }
        }
        Some(nodes[0]).filter(|&node| is_known(node))
    }

    /// Emits the n-grams one word longer than those that `nodes` lists in text order.
    pub fn emit_pairs(nodes: &[Node], sink: &mut Sink) {
        for_pairs(nodes, |keys| keys.iter().for_each(|&key| sink.add(key)), 0);
    }

    /// Turns a text's n-grams of `length - 1` words into those of `length` words. Those without a
    /// neighbour can grow no further, so the text shrinks fast.
    pub fn lengthen(&self, nodes: &[Node], length: usize) -> Vec<Node> {
        let map = self.map(length);
        let mut longer = vec![BREAK; nodes.len() + 2];
        let (mut end, mut run) = (0, 0);
        let find = |keys: &mut [u64]| {
            map.get_all(keys);
            for &node in &*keys {
                let is_found = usize::from(node != 0);
                longer[end] = node as Node;
                end = end + usize::from(is_found + run / 2 > 0)
                    - usize::from(is_found == 0 && run == 1);
                run = (run + 1) * is_found;
            }
        };
        for_pairs(nodes, find, 1);
        longer.truncate(end);
        longer.shrink_to_fit();
        longer
    }

    /// The nodes that `keep` accepts, with the shorter ones that they are made of, and the old
    /// number of each. Words keep their ids.
    pub fn select(&self, keep: impl Fn(Node) -> bool) -> (Self, Vec<Node>) {
        let mut kept: Vec<_> =
            (0..self.size() as Node).map(|n| n < self.starts[1] || keep(n)).collect();
        for node in self.multiword().rev() {
            if kept[node as usize] {
                let Halves(prefix, suffix) = self.halves[node as usize];
                (kept[prefix as usize], kept[suffix as usize]) = (true, true);
            }
        }
        let old: Vec<Node> = (0..self.size() as Node).filter(|&node| kept[node as usize]).collect();
        let mut new = vec![0; self.size()];
        old.iter().zip(0..).for_each(|(&old, number)| new[old as usize] = number);
        let halves = old.iter().map(|&node| self.halves[node as usize]);
        let halves = halves
            .map(|Halves(left, right)| Halves(new[left as usize], new[right as usize]))
            .collect();
        let starts =
            self.starts.iter().map(|&start| old.partition_point(|&node| node < start) as Node);
        let counts = old.iter().map(|&node| self.count(node)).collect();
        (Self::of_columns(self.total, starts.collect(), halves, counts), old)
    }
}

const BATCH: usize = 512;

/// Gives the keys of neighbouring known nodes in batches, gathered without branches. With `ends`
/// at 1, a key that is in no map follows each run of them.
#[inline]
fn for_pairs(nodes: &[Node], mut each: impl FnMut(&mut [u64]), ends: usize) {
    let mut keys = [0; BATCH];
    for start in (0..nodes.len()).step_by(BATCH) {
        let mut length = 0;
        for two in nodes[start..nodes.len().min(start + BATCH + 1)].windows(2) {
            keys[length % BATCH] = pair(two[0], two[1]);
            length += usize::from(is_known(two[0])) & (usize::from(is_known(two[1])) | ends);
        }
        each(&mut keys[..length]);
    }
}
