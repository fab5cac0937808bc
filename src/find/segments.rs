//! The matches of the methods that cover a text with n-grams.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Finder, Match, Method, Places, Search, Segment, Source};
use crate::flat::{Column, prefetch};
use crate::model::{Chunk, NO_CHUNK};
use crate::ngram::{Bits, Node, Predictability, Table, rough_log2};
use crate::text::{Token, WordId};

/// The chunks and their parts are far fewer than the n-grams, so a table of their own is faster.
#[derive(Serialize, Deserialize)]
pub struct ChunkTable {
    table: Table,
    gains: Column<Bits>,
    entries: Column<Scored>,
}

/// A node's number in the full table, and its score.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Scored(Node, f32);

impl Finder {
    /// The tokens' ids in the model's vocabulary.
    pub fn number(&self, tokens: &[Token]) -> Vec<WordId> {
        self.contents.vocabulary.number(tokens)
    }

    pub(super) fn segments(
        &self,
        method: Method,
        tokens: &[Token],
        block: Range<usize>,
        search: &mut Search,
        out: &mut Vec<Match>,
    ) {
        let (words, table, gains) =
            (&self.number(&tokens[block.clone()]), &self.contents.table, &self.contents.gains);
        let mut take = |Segment { start, length, node }, score: f32| {
            let places = Places::run(block.start + start..block.start + start + length)
                .expect("an n-gram is short");
            out.push(Match {
                source: Source::Ngram(node),
                places,
                core: places,
                score,
                has_object: None,
            });
        };
        let mut take_scored = |segment: Segment| {
            if segment.length > 1 {
                take(segment, self.ngram_score(segment.node));
            }
        };
        match method {
            Method::Paper => {
                search.run(table, gains, words, |segment| self.decompose(segment, &mut take_scored))
            }
            Method::Chunks => {
                let chunks = self.chunk_table();
                // They are gathered first, without a branch, so that their cache misses overlap.
                let (mut long, mut count) = (vec![Segment::default(); words.len() / 2 + 1], 0);
                search.run(&chunks.table, &chunks.gains, words, |segment| {
                    prefetch(&chunks.entries[segment.node as usize]);
                    long[count] = segment;
                    count += usize::from(segment.length > 1);
                });
                for &segment in &long[..count] {
                    let Scored(node, score) = chunks.entries[segment.node as usize];
                    take(Segment { node, ..segment }, score);
                }
            }
            Method::Initial | Method::Phrases => search.run(table, gains, words, take_scored),
        }
    }

    /// Calls `each` with the final segments that an initial one is broken into.
    fn decompose(&self, segment: Segment, each: &mut impl FnMut(Segment)) {
        let Segment { start, length, node } = segment;
        match usize::from(self.contents.splits[node as usize]) {
            0 => each(segment),
            at => {
                let (left, right) = self.contents.table.split(node, length, at);
                self.decompose(Segment { start, length: at, node: left }, each);
                self.decompose(
                    Segment { start: start + at, length: length - at, node: right },
                    each,
                );
            }
        }
    }

    /// The share of its words' information that an n-gram saves by predicting them.
    pub fn ngram_score(&self, node: Node) -> f32 {
        let table = &self.contents.table;
        let surprise = |word| rough_log2(table.total as f32 / table.count(word) as f32);
        let alone = table.words(node).map(surprise).sum::<f32>().max(0.01);
        (self.contents.gains[node as usize] as f32 / Predictability::ONE_BIT / alone)
            .clamp(0.0, 1.0)
    }

    pub(super) fn chunk_table(&self) -> &ChunkTable {
        self.chunks.get_or_init(|| {
            let mut gains = vec![NO_CHUNK; self.contents.table.size()];
            self.contents.chunks.iter().for_each(|&Chunk(node, gain)| gains[node as usize] = gain);
            let (table, nodes) =
                self.contents.table.select(|node| gains[node as usize] != NO_CHUNK);
            let gains: Column<_> = nodes.iter().map(|&node| gains[node as usize]).collect();
            let entry = |(&node, &gain)| {
                Scored(node, if gain == NO_CHUNK { 0.0 } else { self.ngram_score(node) })
            };
            ChunkTable {
                table: table.into_maps(),
                entries: nodes.iter().zip(&*gains).map(entry).collect(),
                gains,
            }
        })
    }
}
