//! The passes, on this machine's cores.

use std::sync::{Arc, Mutex};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::reading::{Read, Words, read};
use super::shards::{Shard, rewrite, visit};
use super::{Options, Passes, Sample};
use crate::find::Search;
use crate::formats::Corpus;
use crate::language::identify::{self, Votes};
use crate::learn::phrases::{StemId, Usage, emit_brackets};
use crate::ngram::{Bits, Budget, Counts, Frames, Lattice, Sink, Table, Tally, blocks};
use crate::text::{CAPITAL, Vocabulary, WordId};

/// A language that was guessed from the corpus's opening is checked on samples this far apart.
const BYTES_PER_VOTE: u64 = 64 << 10;
const FEWEST_VOTES: usize = 24;

pub struct Local<'a> {
    corpus: &'a Corpus,
    budget: Arc<Budget>,
    bar: ProgressBar,
    /// Gathers example sentences, if they are wanted.
    pub sample: Option<Sample>,
    pub(super) read: Read,
    /// What is left of the text as n-grams of `frontier_length` words, once that is above 1.
    frontier: Vec<Shard>,
    frontier_length: usize,
}

impl<'a> Local<'a> {
    pub fn new(corpus: &'a Corpus, budget: Arc<Budget>, bar: ProgressBar) -> Self {
        Self {
            corpus,
            budget,
            bar,
            sample: None,
            read: Read::default(),
            frontier: Vec::new(),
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
        let work = |sink: &mut Sink, _, words: &[WordId]| {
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
        let work = |(scratch, counts): &mut (S, Vec<u64>), _, words: &[WordId]| {
            count(scratch, words, counts);
            Ok(())
        };
        let copies =
            visit(&self.read.shards, threads, &self.bar, || (S::default(), vec![0; size]), work)?;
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
    fn words(&mut self, options: &Options) -> Result<&Words> {
        let (language, votes) = (&options.language, Mutex::new(Votes::default()));
        let observe = |text: &str, tokens: &[_]| {
            self.sample.iter().for_each(|sample| sample.offer(text, tokens));
            let start = &text.as_bytes()[..text.len().min(identify::SAMPLE)];
            if options.language_is_guess && xxh3_64(start) % BYTES_PER_VOTE < text.len() as u64 {
                let vote = identify::language(
                    &identify::sample(text),
                    language.code(),
                    std::iter::empty(),
                );
                votes.lock().expect("no holder panics").0.push(vote);
            }
        };
        self.read = read(self.corpus, language, &self.budget, &self.bar, observe)?;
        let votes = votes.into_inner().expect("no holder panics");
        if votes.0.len() >= FEWEST_VOTES {
            let winner = votes.winner()?;
            ensure!(
                winner == language.code(),
                "the corpus opens in {language}, but most of it is in {winner}; name its language with --language"
            );
        }
        if !options.keep_duplicates {
            self.read.leave_out(&self.budget, |windows| windows.mark_copies(&self.budget))?;
        }
        Ok(&self.read.words)
    }

    fn keep(&mut self, vocabulary: &Vocabulary) -> Result<()> {
        let Read { words, shards, .. } = std::mem::take(&mut self.read);
        self.read.shards = words.renumber(shards, vocabulary, &self.budget)?;
        Ok(())
    }

    fn ngrams(&mut self, table: &Table, threshold: u64) -> Result<Counts> {
        if table.depth() == 1 {
            (self.frontier, self.frontier_length) = (Vec::new(), 1);
        }
        for length in self.frontier_length + 1..=table.depth() {
            table.map(length);
            let lengthen = |nodes: &[WordId]| table.lengthen(&without_capitals(nodes), length);
            self.frontier = match length {
                2 => rewrite(self.read.shards.iter().collect(), &self.budget, lengthen)?,
                _ => rewrite(std::mem::take(&mut self.frontier), &self.budget, lengthen)?,
            };
            self.frontier_length = length;
        }
        self.tally(
            if table.depth() == 1 { &self.read.shards } else { &self.frontier },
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
        self.tally(&self.read.shards, threshold, |words, sink| emit_brackets(words, stem_of, sink))
    }

    fn finish(&mut self) -> usize {
        std::mem::take(&mut self.read.shards).len()
    }
}
