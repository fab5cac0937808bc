//! The alternatives that Brooke et al. compare their method with.

use std::collections::BinaryHeap;
use std::ops::Range;

use crate::ngram::{LONGEST, Lattice, Node, Table, blocks, log2};
use crate::text::WordId;

pub enum Baseline {
    /// Takes n-grams greedily by this score, which is indexed by node.
    Rank(Vec<f64>),
    /// Joins the neighbours with the highest PMI, for as long as any two make a known n-gram.
    PmiJoin,
    /// Of the segmentations with no needless break, the one whose segments' counts sum highest.
    CountDecomposition,
}

impl Baseline {
    fn rank(table: &Table, score: impl Fn(Node, usize, f64) -> f64) -> Self {
        let score = |node| match table.length(node) {
            length @ 2.. => score(node, length, table.count(node) as f64),
            _ => 0.0,
        };
        Self::Rank((0..table.size() as Node).map(score).collect())
    }

    pub fn big_n(table: &Table) -> Self {
        Self::rank(table, |_, length, count| length as f64 + count / (table.total + 1) as f64)
    }

    /// Frantzi et al. (2000): the count, less the mean count of the n-grams that contain it.
    pub fn c_value(table: &Table) -> Self {
        let (mut containers, mut inside) = (vec![(0.0, 0.0); table.size()], Vec::new());
        for length in 3..=table.depth() {
            for node in table.level(length) {
                let ends = (0..length - 1)
                    .flat_map(|first| (0..length - 1 - first).map(move |last| (first, last)));
                inside.clear();
                inside.extend(
                    ends.skip(1)
                        .map(|(first, last)| table.drop_last(table.drop_first(node, first), last)),
                );
                inside.sort_unstable();
                inside.dedup();
                for &part in &inside {
                    containers[part as usize].0 += table.count(node) as f64;
                    containers[part as usize].1 += 1.0;
                }
            }
        }
        Self::rank(table, |node, length, count| {
            let (sum, number): (f64, f64) = containers[node as usize];
            (length as f64).log2() * (count - sum / number.max(1.0))
        })
    }

    /// Dias et al. (1999): the count, times its share of the mean count with one word left out.
    pub fn mutual_expectation(table: &Table, frames: &[u64]) -> Self {
        Self::rank(table, |node, length, count| {
            let open: u64 =
                (0..length).map(|slot| table.context_count(frames, node, length, slot)).sum();
            count * count * length as f64 / open as f64
        })
    }

    pub fn pmi(table: &Table) -> Self {
        let log = |node| (table.count(node) as f64 / table.total as f64).log2();
        Self::rank(table, |node, _, _| log(node) - table.words(node).map(log).sum::<f64>())
    }

    /// The units of two or more words, in text order.
    pub fn segment(&self, table: &Table, words: &[WordId]) -> Vec<Range<usize>> {
        let (mut lattice, mut units) = (Lattice::default(), Vec::new());
        for block in blocks(words) {
            lattice.fill(table, &words[block.clone()]);
            let lengths = match self {
                Self::Rank(scores) => greedily(&lattice, scores),
                Self::PmiJoin => by_joining(&lattice, table),
                Self::CountDecomposition => by_counts(&lattice, table),
            };
            let long = block.zip(lengths).filter(|&(_, length)| length > 1);
            units.extend(long.map(|(start, length)| start..start + length));
        }
        units
    }
}

// Each of these gives the length of the segment that starts at each position, or 0 inside one.

fn greedily(lattice: &Lattice, scores: &[f64]) -> Vec<usize> {
    let starting =
        |at| lattice.starting(at).map(move |(length, node)| (scores[node as usize], at, length));
    let mut ngrams: Vec<_> = (0..lattice.width()).flat_map(starting).collect();
    ngrams.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut lengths = vec![1; lattice.width()];
    for (_, at, length) in ngrams {
        if lengths[at..at + length].iter().all(|&own| own == 1) {
            lengths[at..at + length].fill(0);
            lengths[at] = length;
        }
    }
    lengths
}

fn by_joining(lattice: &Lattice, table: &Table) -> Vec<usize> {
    let mut lengths = vec![1; lattice.width()];
    let join = |lengths: &[usize], at: usize| {
        let (left, right) = (lengths[at], *lengths.get(at + lengths[at])?);
        let count = |at, length| table.count(lattice.node(at, length));
        (lattice.longest(at) >= left + right).then(|| {
            let pmi = log2(count(at, left + right), count(at, left))
                - log2(count(at + left, right), table.total);
            (pmi, std::cmp::Reverse(at), left, right)
        })
    };
    let mut joins: BinaryHeap<_> =
        (0..lattice.width()).filter_map(|at| join(&lengths, at)).collect();
    while let Some((_, std::cmp::Reverse(at), left, right)) = joins.pop() {
        if (lengths[at], lengths[at + left]) == (left, right) {
            (lengths[at], lengths[at + left]) = (left + right, 0);
            let before = lengths[..at].iter().rposition(|&length| length > 0);
            joins.extend(before.into_iter().chain([at]).filter_map(|at| join(&lengths, at)));
        }
    }
    lengths
}

fn by_counts(lattice: &Lattice, table: &Table) -> Vec<usize> {
    // By position and first segment's length: the best sum to the end, and the next length.
    let mut best = vec![[None; LONGEST + 1]; lattice.width() + 1];
    best[lattice.width()][1] = Some((0, 0));
    for at in (0..lattice.width()).rev() {
        for length in 1..=lattice.longest(at).max(1) {
            let own = table.count(lattice.node(at, length));
            let apart = (1..=LONGEST).filter(|next| lattice.longest(at) < length + next);
            best[at][length] =
                apart.filter_map(|next| Some((own + best[at + length][next]?.0, next))).max();
        }
    }
    let mut lengths = vec![0; lattice.width()];
    let (mut at, mut length) =
        (0, (1..=LONGEST).max_by_key(|&length| best[0][length]).unwrap_or(1));
    while at < lattice.width() {
        lengths[at] = length;
        (at, length) = (
            at + length,
            best[at][length].expect("joining neighbours always ends in a solution").1,
        );
    }
    lengths
}
