//! Pools the n-grams that differ only in inflection, and those that differ only inside a gap.

use std::ops::AddAssign;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Lacks, StemId, Usage};
use crate::flat::{pair, unpair};
use crate::ngram::{Bits, Counts, Halves, Node, Predictability, Table};
use crate::text::Vocabulary;

/// All that the passes over the corpus found. Slices are indexed by node.
pub struct Statistics<'a> {
    pub vocabulary: &'a Vocabulary,
    pub table: &'a Table,
    pub threshold: u64,
    pub shards: usize,
    pub frames: &'a [u64],
    pub gains: &'a [Bits],
    pub usage: &'a Usage,
    pub lacks: Lacks,
    /// How often a stem is followed by another that ends its clause.
    pub brackets: &'a Counts,
}

/// By node: how often it is a segment of `initial`, `paper` and `chunks`.
pub type Segments = Vec<[f32; 3]>;

/// Sums over the occurrences of a family's members.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    pub count: f32,
    pub starts: f32,
    pub ends: f32,
    pub capitals: f32,
    pub repeats: f32,
    pub segments: [f32; 3],
    pub gain: f32,
    /// Each member's log count, which gives the entropy of the forms.
    pub log_count: f32,
    /// The log share that each word's form has of its stem in the whole corpus.
    pub log_form_share: f32,
    /// The probability of the least predictable inner word.
    pub inner: f32,
}

impl AddAssign<&Evidence> for Evidence {
    fn add_assign(&mut self, other: &Self) {
        self.count += other.count;
        self.starts += other.starts;
        self.ends += other.ends;
        self.capitals += other.capitals;
        self.repeats += other.repeats;
        self.segments = std::array::from_fn(|n| self.segments[n] + other.segments[n]);
        self.gain += other.gain;
        self.log_count += other.log_count;
        self.log_form_share += other.log_form_share;
        self.inner += other.inner;
    }
}

/// A table of stem n-grams. Each is the family of the word n-grams with its stems.
pub struct Families {
    pub table: Table,
    pub evidence: Vec<Evidence>,
    /// On each side, the commonest neighbour's count and stem.
    pub extensions: Vec<[(f32, StemId); 2]>,
    pub separated: Vec<Separated>,
    members: Vec<Node>,
    member_starts: Vec<u32>,
}

/// Two stem n-grams, and those that hold both with a gap between.
pub struct Separated {
    pub left: Node,
    pub right: Node,
    pub wholes: SmallVec<[Node; 4]>,
}

/// The most words in a gap that the n-gram table shows, and around one.
const WIDEST_GAP: usize = 3;
const LONGEST_SEPARATED: usize = 4;

impl Families {
    pub fn new(
        statistics: &Statistics,
        segments: Segments,
        stem_of: &[StemId],
        stems: usize,
    ) -> Self {
        let words = statistics.table;
        let mut family_of = stem_of.to_vec();
        let mut counts = vec![0; stems];
        words
            .level(1)
            .for_each(|word| counts[stem_of[word as usize] as usize] += words.count(word));
        let mut table = Table::of_words(counts, words.total);
        let mut members: Vec<Node> = (0..words.starts[1]).collect();
        members.sort_by_key(|&word| stem_of[word as usize]);
        for length in 2..=words.depth() {
            let key = |node: Node| {
                let Halves(prefix, suffix) = words.halves[node as usize];
                (pair(family_of[prefix as usize], family_of[suffix as usize]), node)
            };
            let mut keyed: Vec<_> = words.level(length).map(key).collect();
            keyed.par_sort_unstable();
            family_of.resize(words.starts[length] as usize, 0);
            let mut level = Counts::new();
            for family in keyed.chunk_by(|a, b| a.0 == b.0) {
                let number = (table.size() + level.len()) as Node;
                family.iter().for_each(|&(_, node)| family_of[node as usize] = number);
                level.push((family[0].0, family.iter().map(|&(_, node)| words.count(node)).sum()));
            }
            table.extend(&level);
            members.extend(keyed.iter().map(|&(_, node)| node));
        }
        let mut member_starts = vec![0; table.size() + 1];
        members
            .iter()
            .zip(1..)
            .for_each(|(&node, end)| member_starts[family_of[node as usize] as usize + 1] = end);

        drop(family_of);
        let (evidence, extensions, separated) = Default::default();
        let mut families = Self { table, evidence, extensions, separated, members, member_starts };
        // In this order, they need the least memory at once.
        families.separated = families.separate();
        let form_share =
            |word| words.count(word) as f32 / families.table.count(stem_of[word as usize]) as f32;
        let log_form_shares: Vec<_> =
            (0..words.starts[1]).map(|word| form_share(word).log2()).collect();
        let pool = |family| {
            let mut sum = Evidence::default();
            let members = families.members(family).iter().filter(|&&node| words.count(node) > 0);
            members.for_each(|&node| {
                sum += &Evidence {
                    segments: segments[node as usize],
                    ..evidence_of(statistics, node, &log_form_shares)
                }
            });
            sum
        };
        families.evidence = (0..families.table.size() as Node).into_par_iter().map(pool).collect();
        drop(segments);
        families.extensions = self::extensions(&families.table);
        families
    }

    /// The word n-grams of a family.
    pub fn members(&self, family: Node) -> &[Node] {
        let [start, end] = [family, family + 1].map(|at| self.member_starts[at as usize] as usize);
        &self.members[start..end]
    }

    fn separate(&self) -> Vec<Separated> {
        let table = &self.table;
        let mut keyed = Vec::new();
        for length in 3..=table.depth().min(WIDEST_GAP + LONGEST_SEPARATED) {
            for gap in length.saturating_sub(LONGEST_SEPARATED).max(1)..=WIDEST_GAP.min(length - 2)
            {
                for before in 1..length - gap {
                    let around = |node| {
                        pair(
                            table.drop_last(node, length - before),
                            table.drop_first(node, before + gap),
                        )
                    };
                    keyed.extend(table.level(length).map(|node| (around(node), node)));
                }
            }
        }
        keyed.par_sort_unstable();
        let group = |group: &[(u64, Node)]| {
            let (left, right) = unpair(group[0].0);
            // One filler alone makes a fixed phrase, unless the parts also stand together.
            (group.len() > 1 || self.joined(left, right).is_some()).then(|| Separated {
                left,
                right,
                wholes: group.iter().map(|&(_, node)| node).collect(),
            })
        };
        (2..=table.depth().min(LONGEST_SEPARATED)).for_each(|length| _ = table.map(length));
        keyed.par_chunk_by(|a, b| a.0 == b.0).filter_map(group).collect()
    }

    /// The family of `left` directly followed by `right`.
    pub fn joined(&self, left: Node, right: Node) -> Option<Node> {
        let mut stems = [0; LONGEST_SEPARATED];
        let words = self.table.words(left).chain(self.table.words(right));
        let length = stems.iter_mut().zip(words).map(|(stem, word)| *stem = word).count();
        self.table.find(&stems[..length])
    }
}

fn extensions(table: &Table) -> Vec<[(f32, StemId); 2]> {
    let mut extensions = vec![[(0.0, 0); 2]; table.size()];
    for length in 2..=table.depth() {
        for node in table.level(length) {
            let (Halves(prefix, suffix), count) =
                (table.halves[node as usize], table.count(node) as f32);
            if count > extensions[suffix as usize][0].0 {
                extensions[suffix as usize][0] = (count, table.drop_last(prefix, length - 2));
            }
            if count > extensions[prefix as usize][1].0 {
                extensions[prefix as usize][1] = (count, table.drop_first(suffix, length - 2));
            }
        }
    }
    extensions
}

fn evidence_of(statistics: &Statistics, node: Node, log_form_shares: &[f32]) -> Evidence {
    let Statistics { table, usage, frames, .. } = statistics;
    let (count, length) = (table.count(node) as f32, table.length(node));
    let loosest = (1..length - 1).map(|slot| table.context_count(frames, node, length, slot)).max();
    Evidence {
        count,
        starts: usage.starts(node) as f32,
        ends: usage.ends(node) as f32,
        capitals: usage.capitals(node) as f32,
        repeats: usage.repeats(node) as f32,
        segments: [0.0; 3],
        gain: count * statistics.gains[node as usize] as f32 / Predictability::ONE_BIT,
        log_count: count * count.log2(),
        log_form_share: count
            * table.words(node).map(|word| log_form_shares[word as usize]).sum::<f32>(),
        inner: loosest.map_or(0.0, |loosest| count * count / loosest as f32),
    }
}
