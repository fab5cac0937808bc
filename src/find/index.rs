//! Suggests which patterns may have their head at a place in a text.
//!
//! It is a trie of keys. A path follows the words of the head and, if the pattern has more, leaps
//! once to the rarest of those, wherever that stands nearby. The work at each place is bounded, so
//! matching is linear in the text whatever the patterns.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::align::reach;
use super::pattern::{Part, Pattern, Role, Shape};
use crate::flat::{Column, Paged, PairMap, scatter};
use crate::language::rules::Rules;
use crate::language::{Handle, Reader};
use crate::text::Key;

/// The most patterns tried at one place, and the most paths under way for each atom. Only lists made
/// of the same few words over and over come near these.
pub const MOST_TRIES: usize = 32;
const MOST_PATHS: usize = 8;
/// The paths from this many atoms fit the processor's cache.
const STRETCH: usize = 2048;
const ROOT: u32 = 0;

/// How a step goes on from the head's words so far.
#[derive(Clone, Copy)]
enum Way {
    Back,
    Ahead,
    Next,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// Its range of `Index::ends`.
    ends: [u32; 2],
    /// How far back and ahead its leaps go.
    reach: [u8; 2],
    /// The longest leap that leads to it.
    leap: u8,
    /// These two are 1 or 0.
    continues: u8,
    needs_no_verb: u8,
    padding: [u8; 3],
}

/// A node that the text leads to from the atom `start`, by a last step of `leap` atoms.
#[derive(Clone, Copy, Default)]
struct Path {
    node: u32,
    start: u32,
    next: u32,
    leap: u32,
}

/// Steps that are looked up together, so that their cache misses overlap.
#[derive(Default)]
struct Batch {
    steps: Vec<u64>,
    paths: Vec<Path>,
    length: usize,
}

/// Patterns, each with what it belongs to.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize + DeserializeOwned", deserialize = ""))]
pub struct Index<T> {
    patterns: Paged<(Pattern, T)>,
    steps: PairMap,
    /// A Bloom filter of the steps. Most that a text suggests do not exist, and this says so from
    /// the processor's cache, without a branch.
    filter: Column<u64>,
    nodes: Column<Node>,
    ends: Column<u32>,
}

/// A step is this and a key.
#[inline]
fn from(node: u32, way: Way) -> u64 {
    scatter(u64::from(node) << 2 | way as u64)
}

impl<T: DeserializeOwned> Index<T> {
    pub fn new(rules: &Rules, mut patterns: Vec<(Pattern, T)>) -> Self {
        // Where not all can be tried, the longest are.
        patterns.sort_by_cached_key(|(pattern, _)| std::cmp::Reverse(pattern.parts.len()));
        let mut uses = HashMap::<Key, u32>::default();
        let gapped = patterns.iter().filter(|(pattern, _)| pattern.groups.len() > 1);
        gapped
            .flat_map(|(pattern, _)| &pattern.parts)
            .for_each(|part| *uses.entry(part.key).or_default() += 1);
        let steps = patterns
            .iter()
            .map(|(pattern, _)| pattern.parts.len() + usize::from(pattern.groups.len() > 1))
            .sum::<usize>();
        let mut index = Self {
            patterns: Paged::default(),
            steps: PairMap::with_capacity(steps),
            filter: vec![0; steps / 4 + 1].into(),
            nodes: vec![Node::default()].into(),
            ends: Column::default(),
        };
        let mut ends = Vec::new();
        for ((pattern, _), number) in patterns.iter().zip(0..) {
            let head = pattern.parts_of(pattern.head());
            let is_next =
                |part: &&Part| part.roles.is_empty() && !part.stretches && !part.after_comma;
            let mut keys = head[..1]
                .iter()
                .chain(head[1..].iter().take_while(is_next))
                .map(|part| u64::from(part.key));
            let first = keys.next().unwrap_or_default();
            // Nearly every word starts some pattern, so the first step takes two words if it can.
            let mut node = index.add(
                keys.next().map_or(from(ROOT, Way::Next) ^ first, |second| scatter(first) ^ second),
            );
            for key in keys {
                index.nodes.to_mut()[node as usize].continues = 1;
                node = index.add(from(node, Way::Next) ^ key);
            }
            index.nodes.to_mut()[node as usize].needs_no_verb |=
                u8::from(pattern.shape != Shape::Verbal || pattern.is_wanted);
            let mut end = |node| ends.push((node, number));
            let needed = pattern
                .groups
                .iter()
                .enumerate()
                .filter(|(_, group)| group.role != Role::Head && !group.is_optional);
            let words = needed
                .flat_map(|(at, group)| pattern.parts_of(group).iter().map(move |part| (at, part)));
            let Some((group, rarest)) = words
                .filter(|(_, part)| part.roles.is_empty())
                .min_by_key(|(_, part)| uses[&part.key])
            else {
                end(node);
                continue;
            };
            for (way, reach) in [Way::Back, Way::Ahead]
                .into_iter()
                .zip(reach(rules, pattern, group))
                .filter(|&(_, reach)| reach > 0)
            {
                let target = index.add(from(node, way) ^ u64::from(rarest.key));
                let widest = &mut index.nodes.to_mut()[node as usize].reach[way as usize];
                *widest = reach.max(*widest);
                index.nodes.to_mut()[target as usize].leap =
                    reach.max(index.nodes[target as usize].leap);
                end(target);
            }
        }
        ends.sort_unstable();
        for shared in ends.chunk_by(|a, b| a.0 == b.0) {
            let first = index.ends.len() as u32;
            index.ends.to_mut().extend(shared.iter().map(|end| end.1));
            index.nodes.to_mut()[shared[0].0 as usize].ends = [first, index.ends.len() as u32];
        }
        Self { patterns: patterns.into_iter().collect(), ..index }
    }

    /// The node that a step leads to, which is new if the step is.
    fn add(&mut self, step: u64) -> u32 {
        if self.steps.get(step) == ROOT {
            let (cell, bits) = self.in_filter(step);
            self.filter.to_mut()[cell] |= bits;
            self.steps.set(step, self.nodes.len() as u32);
            self.nodes.to_mut().push(Node::default());
        }
        self.steps.get(step)
    }

    #[inline]
    fn in_filter(&self, step: u64) -> (usize, u64) {
        (
            (((step >> 32) * self.filter.len() as u64) >> 32) as usize,
            1 << (step >> 26 & 63) | 1 << (step >> 20 & 63),
        )
    }

    /// Adds to the batch those steps to `handles` that may exist.
    #[inline(always)]
    fn offer(
        &self,
        batch: &mut Batch,
        from: u64,
        handles: &[Handle],
        path: impl Fn(&Handle) -> Path,
    ) {
        if batch.steps.len() < batch.length + handles.len() {
            batch.steps.resize(batch.length + handles.len() + STRETCH, 0);
            batch.paths.resize(batch.steps.len(), Path::default());
        }
        let (steps, paths, mut length) = (&mut batch.steps[..], &mut batch.paths[..], batch.length);
        for handle in handles {
            let step = from ^ u64::from(handle.key);
            let (cell, bits) = self.in_filter(step);
            (steps[length], paths[length]) = (step, path(handle));
            length += usize::from(self.filter[cell] & bits == bits);
        }
        batch.length = length;
    }

    /// Calls `each` with every place, in order, and each pattern that may have its head there.
    pub fn suggest<'a>(&'a self, reader: &Reader, mut each: impl FnMut(usize, &'a Pattern, &'a T)) {
        let (mut batch, mut paths, mut reached) = (Batch::default(), Vec::new(), Vec::new());
        let onward = |start: u32, handle: &Handle| Path {
            node: ROOT,
            start,
            next: handle.atom + u32::from(handle.width),
            leap: 0,
        };
        for first in (0..reader.atoms.len()).step_by(STRETCH) {
            let handles = reader.handles(first..first + STRETCH);
            self.offer(&mut batch, from(ROOT, Way::Next), handles, |handle| {
                onward(handle.atom, handle)
            });
            for one in handles {
                let next = one.atom as usize + usize::from(one.width);
                self.offer(
                    &mut batch,
                    scatter(one.key.into()),
                    reader.handles(next..next + 1),
                    |handle| onward(one.atom, handle),
                );
            }
            while batch.length > 0 {
                let length = std::mem::take(&mut batch.length).min(MOST_PATHS * STRETCH);
                self.steps.get_all(&mut batch.steps[..length]);
                let taken = batch.paths.iter().zip(&batch.steps[..length]);
                paths.extend(taken.map(|(&path, &node)| {
                    (Path { node: node as u32, ..path }, self.nodes[node as usize])
                }));
                for (Path { node, start, next, leap }, own) in
                    paths.drain(..).filter(|(path, _)| path.node != ROOT)
                {
                    let is_possible = leap > 0
                        || own.needs_no_verb > 0
                        || !reader.atoms[start as usize].is_no_verb;
                    if is_possible && leap <= own.leap.into() {
                        reached.extend((own.ends[0]..own.ends[1]).take(MOST_TRIES).map(|end| {
                            u64::from(start) << 32 | u64::from(self.ends[end as usize])
                        }));
                    }
                    if own.continues > 0 {
                        self.offer(
                            &mut batch,
                            from(node, Way::Next),
                            reader.handles(next as usize..next as usize + 1),
                            |handle| onward(start, handle),
                        );
                    }
                    if is_possible && own.reach != [0; 2] {
                        let sentence = reader.unbroken(start as usize);
                        let before = (start as usize)
                            .saturating_sub(own.reach[0].into())
                            .max(sentence.start)
                            ..start as usize;
                        let after = next as usize
                            ..(next as usize + usize::from(own.reach[1]))
                                .min(sentence.end)
                                .max(next as usize);
                        let leap = |leap| Path { node: ROOT, start, next, leap };
                        self.offer(
                            &mut batch,
                            from(node, Way::Back),
                            reader.handles(before),
                            |handle| leap(start - handle.atom),
                        );
                        self.offer(
                            &mut batch,
                            from(node, Way::Ahead),
                            reader.handles(after),
                            |handle| leap(handle.atom + 1 - next),
                        );
                    }
                }
            }
            reached.sort_unstable();
            reached.dedup();
            for shared in reached.chunk_by(|a, b| a >> 32 == b >> 32) {
                for &found in shared.iter().take(MOST_TRIES) {
                    let (pattern, owner) = &self.patterns[found as u32 as usize];
                    each((found >> 32) as usize, pattern, owner);
                }
            }
            reached.clear();
        }
    }
}
