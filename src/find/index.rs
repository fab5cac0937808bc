//! Suggests which patterns may have their head at a place in a text.
//!
//! A *path* is a hash of the words of a head so far. If the pattern has more, it leaps once to the
//! rarest of those, wherever that stands nearby. A filter says which paths go on or lead anywhere,
//! so few are looked up. The work at each place is bounded, so matching is linear in the text.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::align::reach;
use super::filter::{Filter, Mark};
use super::pattern::{Pattern, Role, Shape};
use crate::flat::{Column, Paged, PairMap, prefetch, scatter};
use crate::language::rules::Rules;
use crate::language::{Handle, Reader};
use crate::text::Key;

/// The most patterns tried at one place, and the most paths under way for each atom. Only lists made
/// of the same few words over and over come near these.
pub const MOST_TRIES: usize = 32;
const MOST_PATHS: usize = 8;
/// The paths from this many atoms fit the processor's cache.
const STRETCH: usize = 2048;

/// Where a path leads.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Node {
    /// Its range of `Index::ends`.
    ends: [u32; 2],
    /// How far back and ahead the leaps from it go or, at the end of a leap, those that lead to it.
    reach: [u16; 2],
}

/// A path that the text has, from the atom `start`.
#[derive(Clone, Copy, Default)]
struct Step {
    path: u64,
    start: u32,
    /// The atom after it or, for a leap, the number of atoms leapt ahead. That is below 1 for a leap back.
    next: i32,
}

/// Steps that are gathered without a branch, so that their cache misses overlap.
#[derive(Default)]
struct Steps {
    slots: Vec<Step>,
    length: usize,
}

/// What one thread works with.
#[derive(Default)]
struct Trail {
    growing: Steps,
    grown: Steps,
    heads: Steps,
    leaps: Steps,
    nodes: Vec<u64>,
    /// Each is a place and the number of a pattern.
    reached: Vec<u64>,
}

/// Patterns, each with what it belongs to.
#[derive(Serialize, Deserialize)]
#[serde(bound(serialize = "T: Serialize + DeserializeOwned", deserialize = ""))]
pub struct Index<T> {
    patterns: Paged<(Pattern, T)>,
    filter: Filter,
    paths: PairMap,
    nodes: Column<Node>,
    ends: Column<u32>,
}

/// A path is one of these two and a key.
#[inline]
fn onward(path: u64) -> u64 {
    scatter(path)
}

#[inline]
fn leaping(path: u64) -> u64 {
    scatter(!path)
}

impl Steps {
    #[inline]
    fn room(&mut self, more: usize) {
        if self.slots.len() <= self.length + more {
            self.slots.resize(self.length + more + STRETCH, Step::default());
        }
    }

    #[inline(always)]
    fn push_if(&mut self, step: Step, is_wanted: bool) {
        self.slots[self.length] = step;
        self.length += usize::from(is_wanted);
    }

    fn take(&mut self) -> &[Step] {
        &self.slots[..std::mem::take(&mut self.length).min(MOST_PATHS * STRETCH)]
    }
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
        let mut filter = Filter::new(patterns.iter().map(|(pattern, _)| pattern.parts.len()).sum());
        let (mut paths, mut nodes) =
            (PairMap::with_capacity(patterns.len()), vec![Node::default()]);
        let mut node = |path: u64, reach: [u8; 2]| {
            if paths.get(path) == 0 {
                paths.set(path, nodes.len() as u32);
                nodes.push(Node::default());
            }
            let own = &mut nodes[paths.get(path) as usize].reach;
            *own = [0, 1].map(|side| own[side].max(reach[side].into()));
            paths.get(path)
        };
        let mut ends = Vec::new();
        for ((pattern, _), number) in patterns.iter().zip(0..) {
            let head = pattern.parts_of(pattern.head());
            let mut path = u64::from(head[0].key);
            for part in head[1..].iter().take_while(|part| !part.stretches) {
                filter.add(path, Mark::GoesOn);
                path = onward(path) ^ u64::from(part.key);
            }
            filter.add(path, Mark::Leads);
            if pattern.shape != Shape::Verbal || pattern.is_wanted {
                filter.add(path, Mark::LeadsWithoutVerb);
            }
            let needed = pattern
                .groups
                .iter()
                .enumerate()
                .filter(|(_, group)| group.role != Role::Head && !group.is_optional);
            let words = needed
                .flat_map(|(at, group)| pattern.parts_of(group).iter().map(move |part| (at, part)));
            let Some((group, rarest)) = words.min_by_key(|(_, part)| uses[&part.key]) else {
                ends.push((node(path, [0; 2]), number));
                continue;
            };
            let (reach, leap) =
                (reach(rules, pattern, group), leaping(path) ^ u64::from(rarest.key));
            filter.add(leap, Mark::Leads);
            node(path, reach);
            ends.push((node(leap, reach), number));
        }
        ends.sort_unstable();
        let mut first = 0;
        for shared in ends.chunk_by(|a, b| a.0 == b.0) {
            nodes[shared[0].0 as usize].ends = [first, first + shared.len().min(MOST_TRIES) as u32];
            first += shared.len() as u32;
        }
        let (patterns, ends) =
            (patterns.into_iter().collect(), ends.iter().map(|end| end.1).collect());
        Self { patterns, filter, paths, nodes: nodes.into(), ends }
    }

    /// Calls `each` with every place, in order, and each pattern that may have its head there.
    #[inline]
    pub fn suggest<'a>(&'a self, reader: &Reader, mut each: impl FnMut(usize, &'a Pattern, &'a T)) {
        thread_local!(static TRAIL: std::cell::Cell<Trail> = Default::default());
        let mut trail = TRAIL.take();
        for first in (0..reader.atoms.len()).step_by(STRETCH) {
            self.follow_heads(reader, first..first + STRETCH, &mut trail);
            self.leap(reader, &mut trail);
            trail.reached.sort_unstable();
            trail.reached.dedup();
            let pattern = |found: u64| &self.patterns[found as u32 as usize];
            trail.reached.iter().for_each(|&found| prefetch(pattern(found)));
            for shared in trail.reached.chunk_by(|a, b| a >> 32 == b >> 32) {
                for &found in shared.iter().take(MOST_TRIES) {
                    each((found >> 32) as usize, &pattern(found).0, &pattern(found).1);
                }
            }
            trail.reached.clear();
        }
        TRAIL.set(trail);
    }

    /// Finds the heads that start at these atoms.
    #[inline(never)]
    fn follow_heads(&self, reader: &Reader, atoms: Range<usize>, trail: &mut Trail) {
        let (Trail { growing, grown, heads, .. }, filter) = (trail, self.filter.view());
        let offer = |path: u64,
                     start: u32,
                     last: &Handle,
                     growing: &mut Steps,
                     heads: &mut Steps| {
            let step = Step { path, start, next: (last.atom + u32::from(last.width)) as i32 };
            let is_no_verb = reader.atoms[start as usize].is_no_verb;
            let leads =
                std::hint::select_unpredictable(is_no_verb, Mark::LeadsWithoutVerb, Mark::Leads);
            growing.push_if(step, filter.has(path, Mark::GoesOn));
            heads.push_if(step, filter.has(path, leads));
        };
        let handles = reader.handles(atoms);
        growing.room(handles.len());
        heads.room(handles.len());
        handles
            .iter()
            .for_each(|handle| offer(handle.key.into(), handle.atom, handle, growing, heads));
        while growing.length > 0 {
            std::mem::swap(growing, grown);
            for &Step { path, start, next } in grown.take() {
                // Any part may have a comma before it, as far as the index knows.
                let next = next as usize + usize::from(reader.is_pause(next as usize));
                let handles = reader.handles(next..next + 1);
                growing.room(handles.len());
                heads.room(handles.len());
                for handle in handles {
                    offer(onward(path) ^ u64::from(handle.key), start, handle, growing, heads);
                }
            }
        }
    }

    /// Takes the patterns that end with each head, or with a leap from it.
    #[inline(never)]
    fn leap(&self, reader: &Reader, trail: &mut Trail) {
        let (Trail { heads, leaps, nodes, reached, .. }, filter) = (trail, self.filter.view());
        let mut take = |start: u32, Node { ends: [first, end], .. }| {
            let own = &self.ends[first as usize..end as usize];
            reached.extend(own.iter().map(|&number| u64::from(start) << 32 | u64::from(number)));
        };
        for (&Step { path, start, next }, node) in self.look_up(heads.take(), nodes) {
            take(start, node);
            if node.reach != [0; 2] {
                let ([back, ahead], sentence) =
                    (node.reach.map(usize::from), reader.unbroken(start as usize));
                let first = (start as usize).saturating_sub(back).max(sentence.start);
                let handles = reader.handles(first..(next as usize + ahead).min(sentence.end));
                leaps.room(handles.len());
                for handle in handles {
                    let (path, at) = (leaping(path) ^ u64::from(handle.key), handle.atom as i32);
                    let leapt = if at < next { at - start as i32 } else { at + 1 - next };
                    leaps.push_if(Step { path, start, next: leapt }, filter.has(path, Mark::Leads));
                }
            }
        }
        for (step, node) in self.look_up(leaps.take(), nodes) {
            if (-i32::from(node.reach[0])..=node.reach[1].into()).contains(&step.next) {
                take(step.start, node);
            }
        }
    }

    /// Each step with its node. `nodes` is room to work in.
    #[inline]
    fn look_up<'a>(
        &self,
        steps: &'a [Step],
        nodes: &mut Vec<u64>,
    ) -> impl Iterator<Item = (&'a Step, Node)> + use<'a, T> {
        nodes.clear();
        nodes.extend(steps.iter().map(|step| step.path));
        self.paths.get_all(nodes);
        steps.iter().zip(Vec::from_iter(nodes.iter().map(|&node| self.nodes[node as usize])))
    }
}
