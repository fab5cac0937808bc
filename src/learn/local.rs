//! The passes, on this machine's cores.

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::reading::{Words, read};
use super::shards::{Shard, rewrite, visit};
use super::{Passes, Sample};
use crate::find::Search;
use crate::formats::Corpus;
use crate::language::Language;
use crate::learn::phrases::{StemId, Usage, emit_brackets};
use crate::ngram::{Bits, Budget, Counts, Frames, Lattice, Sink, Table, Tally, blocks};
use crate::text::{CAPITAL, Vocabulary, WordId};

pub struct Local<'a> {
    corpus: &'a Corpus,
    language: &'a Language,
    budget: Arc<Budget>,
    bar: ProgressBar,
    /// Gathers example sentences, if they are wanted.
    pub sample: Option<Sample>,
    words: Words,
    shards: Vec<Shard>,
    /// What is left of the text as n-grams of `frontier_length` words, once that is above 1.
    frontier: Vec<Shard>,
    frontier_length: usize,
}

impl<'a> Local<'a> {
    pub fn new(
        corpus: &'a Corpus,
        language: &'a Language,
        budget: Arc<Budget>,
        bar: ProgressBar,
    ) -> Self {
        let (words, shards, frontier) = Default::default();
        Self {
            corpus,
            language,
            budget,
            bar,
            sample: None,
            words,
            shards,
            frontier,
            frontier_length: 1,
        }
    }

    /// Sums the keys that `emit` gives for each shard.
    fn tally(
        &self,
        shards: &[Shard],
        threshold: u64,
        emit: impl Fn(&[WordId], &mut Sink) + Sync,
    ) -> Result<Counts> {
        let tally = Tally::new(&self.budget);
        let work = |sink: &mut Sink, words: &[WordId]| {
            emit(&without_capitals(words), sink);
            tally.check()
        };
        visit(shards, usize::MAX, &self.bar, || tally.sink(), work)?;
        tally.finish(threshold)
    }

    /// Sums `size` counters, of which each thread has its own copy.
    fn count<S: Default + Send>(
        &self,
        size: usize,
        count: impl Fn(&mut S, &[WordId], &mut [u64]) + Sync,
    ) -> Result<Vec<u64>> {
        let threads = (self.budget.total / 4 / (8 * size as u64)).max(1) as usize;
        let work = |(scratch, counts): &mut (S, Vec<u64>), words: &[WordId]| {
            count(scratch, words, counts);
            Ok(())
        };
        let copies =
            visit(&self.shards, threads, &self.bar, || (S::default(), vec![0; size]), work)?;
        let sum = copies.into_iter().map(|(_, counts)| counts).reduce(|mut sum, counts| {
            sum.par_iter_mut()
                .zip(counts)
                .with_min_len(1 << 16)
                .for_each(|(sum, count)| *sum += count);
            sum
        });
        Ok(sum.unwrap_or_else(|| vec![0; size]))
    }
}

fn without_capitals(words: &[WordId]) -> Vec<WordId> {
    words.iter().map(|&word| word & !CAPITAL).collect()
}

impl Passes for Local<'_> {
    fn words(&mut self, _: u64) -> Result<&Words> {
        let observe = |text: &str, tokens: &[_]| {
            self.sample.iter().for_each(|sample| sample.offer(text, tokens))
        };
        (self.words, self.shards) =
            read(self.corpus, self.language, &self.budget, &self.bar, observe)?;
        Ok(&self.words)
    }

    fn keep(&mut self, vocabulary: &Vocabulary) -> Result<()> {
        let shards = std::mem::take(&mut self.shards);
        self.shards = std::mem::take(&mut self.words).renumber(shards, vocabulary, &self.budget)?;
        Ok(())
    }

    fn ngrams(&mut self, table: &Table, threshold: u64) -> Result<Counts> {
        for length in self.frontier_length + 1..=table.depth() {
            table.map(length);
            let lengthen = |nodes: &[WordId]| table.lengthen(&without_capitals(nodes), length);
            self.frontier = match length {
                2 => rewrite(self.shards.iter().collect(), &self.budget, lengthen)?,
                _ => rewrite(std::mem::take(&mut self.frontier), &self.budget, lengthen)?,
            };
            self.frontier_length = length;
        }
        self.tally(
            if table.depth() == 1 { &self.shards } else { &self.frontier },
            threshold,
            Table::emit_pairs,
        )
    }

    fn uses(&mut self, table: &Table, frames: &Frames) -> Result<Vec<u64>> {
        self.frontier.clear();
        let columns = Usage::COLUMNS * table.size();
        self.count(
            columns + frames.size(),
            |(lattice, seen): &mut (Lattice, Vec<u64>), marked, counts| {
                let (usage, of_frames) = counts.split_at_mut(columns);
                seen.clear();
                seen.resize(table.size().div_ceil(64), 0);
                for block in blocks(marked) {
                    let words = without_capitals(&marked[block.clone()]);
                    lattice.fill(table, &words);
                    frames.count(&words, lattice, of_frames);
                    Usage::count(&marked[block], lattice, seen, usage);
                }
            },
        )
    }

    fn segments(&mut self, table: &Table, gains: &[Bits]) -> Result<Vec<u64>> {
        self.count(table.size(), |search: &mut Search, words, counts| {
            search.run(table, gains, &without_capitals(words), |segment| {
                counts[segment.node as usize] += 1
            });
        })
    }

    fn brackets(&mut self, stem_of: &[StemId], threshold: u64) -> Result<Counts> {
        self.tally(&self.shards, threshold, |words, sink| emit_brackets(words, stem_of, sink))
    }

    fn finish(&mut self) -> usize {
        std::mem::take(&mut self.shards).len()
    }
}
