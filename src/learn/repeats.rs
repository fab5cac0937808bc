//! Finds the long passages that a corpus repeats word for word, so that each is counted once.
//!
//! A *window* is a clause with as many of those before it as make it long. A window that has occurred
//! before is left out.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;
use foldhash::HashMap;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::reading::Read;
use super::shards::{Shard, visit};
use crate::flat::scatter;
use crate::ngram::{Budget, Spool, Tally};
use crate::text::{BREAK, CAPITAL, FIRST_WORD, Key, WordId};

/// The words that make a window long. A clause counts once, so a run of one stock reply never is.
const LONG: usize = 16;
const MOST_CLAUSES: usize = 24;
/// A longer clause, as in text without punctuation, is cut wherever its words say, so that its copies are cut alike.
const LONGEST_CLAUSE: usize = 48;

/// A window's hash, and the place of its last word.
pub type Window = [u64; 2];

/// The first place of each hash so far.
#[derive(Default)]
pub struct Firsts(HashMap<u64, u64>);

impl Firsts {
    /// The place that this shows to be a copy. Windows may come in any order.
    pub fn add(&mut self, [hash, place]: Window) -> Option<u64> {
        let first = self.0.entry(hash).or_insert(place);
        let later = place.max(*first);
        (*first != place).then(|| *first = place.min(*first)).map(|()| later)
    }
}

/// The windows of one reading of a corpus, of which some get marked as copies.
pub struct Windows<'a> {
    read: &'a Read,
    /// By word id, which differs between machines while this does not.
    hashes: Vec<u64>,
    /// By shard, a bit for each place.
    marks: Vec<Vec<AtomicU64>>,
}

impl<'a> Windows<'a> {
    pub fn new(read: &'a Read) -> Self {
        let words = read.words.vocabulary.words().map(|word| Key::of(word).into());
        let bits = |shard: &Shard| (0..shard.length().div_ceil(64)).map(|_| 0.into()).collect();
        Self {
            read,
            hashes: (0..FIRST_WORD.into()).chain(words).collect(),
            marks: read.shards.iter().map(bits).collect(),
        }
    }

    /// Calls `each` with every window of a shard, and the positions that it covers.
    fn scan(&self, words: &[WordId], mut each: impl FnMut(u64, Range<usize>)) {
        let mix = |hash: u64, next: u64| scatter(hash.rotate_left(23) ^ next);
        let hash = |word: &WordId| self.hashes[(word & !CAPITAL) as usize];
        let (mut recent, mut start) = (VecDeque::<(u64, Range<usize>)>::new(), 0);
        for clause in words.split(|&word| word == BREAK) {
            let goes_on = |a: &WordId, b: &WordId| mix(hash(a), hash(b)) >> 61 != 0;
            for piece in clause.chunk_by(|a, b| clause.len() <= LONGEST_CLAUSE || goes_on(a, b)) {
                recent.truncate(MOST_CLAUSES - 1);
                recent
                    .push_front((piece.iter().map(hash).fold(1, mix), start..start + piece.len()));
                start += piece.len();
                let (mut sum, mut length) = (1, 0);
                for (back, (own, range)) in recent.iter().enumerate() {
                    sum = mix(sum, *own);
                    length += if recent.range(..back).all(|later| later.0 != *own) {
                        range.len()
                    } else {
                        0
                    };
                    if length >= LONG {
                        each(sum, range.start..start);
                        break;
                    }
                }
            }
            start += 1;
        }
    }

    /// Gives every window to one of the threads' states, and returns those.
    pub fn gather<S: Send>(
        &self,
        start: impl Fn() -> S + Sync,
        add: impl Fn(&mut S, Window) + Sync,
    ) -> Result<Vec<S>> {
        visit(
            &self.read.shards,
            usize::MAX,
            &ProgressBar::hidden(),
            start,
            |state, shard, words| {
                self.scan(words, |hash, range| {
                    add(state, [hash, self.read.places[shard] + range.end as u64 - 1])
                });
                Ok(())
            },
        )
    }

    /// A place in a file that was not read is passed over.
    pub fn mark(&self, place: u64) {
        let shard = self.read.places.partition_point(|&first| first <= place).saturating_sub(1);
        let at = self.read.places.get(shard).and_then(|&first| place.checked_sub(first));
        if let Some((at, cell)) =
            at.and_then(|at| Some((at, self.marks[shard].get(at as usize / 64)?)))
        {
            cell.fetch_or(1 << (at % 64), Relaxed);
        }
    }

    /// Marks all but the first of each window, within the budget.
    pub fn mark_copies(&self, budget: &Arc<Budget>) -> Result<()> {
        let tally = Tally::new(budget);
        self.gather(|| tally.sink(), |sink, window| sink.add(window))?;
        tally.buckets()?.into_par_iter().try_for_each_init(Firsts::default, |firsts, bucket| {
            firsts.0.clear();
            for block in bucket {
                block
                    .read()?
                    .iter()
                    .filter_map(|&window| firsts.add(window))
                    .for_each(|place| self.mark(place));
            }
            Ok(())
        })
    }

    /// What is left of each shard that has a marked window, and how often each word was left out.
    pub fn without_copies(&self, budget: &Arc<Budget>) -> Result<(Vec<Option<Shard>>, Vec<u64>)> {
        let spool = Spool::new(budget);
        let left_out: Vec<AtomicU64> = self.hashes.iter().map(|_| 0.into()).collect();
        let shorten = |(shard, marks): (&Shard, &Vec<AtomicU64>)| {
            if marks.iter().all(|cell| cell.load(Relaxed) == 0) {
                return Ok(None);
            }
            let words = shard.read()?;
            let mut kept = words.to_vec();
            self.scan(&words, |_, range| {
                let last = range.end - 1;
                if marks[last / 64].load(Relaxed) >> (last % 64) & 1 == 1 {
                    for word in kept[range].iter_mut().filter(|word| **word != BREAK) {
                        left_out[(std::mem::replace(word, BREAK) & !CAPITAL) as usize]
                            .fetch_add(1, Relaxed);
                    }
                }
            });
            let mut last = BREAK;
            kept.retain(|&word| std::mem::replace(&mut last, word) != BREAK || word != BREAK);
            kept.shrink_to_fit();
            spool.keep(kept).map(Some)
        };
        let shards =
            self.read.shards.par_iter().zip(&self.marks).map(shorten).collect::<Result<_>>()?;
        Ok((shards, left_out.into_iter().map(AtomicU64::into_inner).collect()))
    }
}

impl Read {
    /// Leaves out the windows that `mark` marks.
    pub fn leave_out(
        &mut self,
        budget: &Arc<Budget>,
        mark: impl FnOnce(&Windows) -> Result<()>,
    ) -> Result<()> {
        let windows = Windows::new(self);
        mark(&windows)?;
        let (shortened, left_out) = windows.without_copies(budget)?;
        let shards =
            self.shards.drain(..).zip(shortened).map(|(whole, short)| short.unwrap_or(whole));
        self.shards = shards.filter(|shard| shard.length() > 0).collect();
        self.words
            .counts
            .iter_mut()
            .zip(&left_out)
            .for_each(|(count, left_out)| *count -= left_out);
        self.words.repeated = left_out.iter().sum();
        Ok(())
    }
}
