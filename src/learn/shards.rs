//! The corpus as word ids, in pieces that are worked on one at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::ngram::{Block, Budget, Spool};
use crate::text::{BREAK, WordId};

/// Small documents share a shard until it has this many tokens.
const FEWEST: usize = 2 << 10;
/// A long document's shard ends at the first break after this many.
const MANY: usize = 256 << 10;

/// A long document or a few short ones, so a phrase's number of shards shows how widely it is used.
pub type Shard = Block<WordId>;

/// A word's place is the number of its file, and then this many bits for its position there.
pub const FILE_BITS: u32 = 38;

/// Cuts the corpus at places that depend on nothing but its text.
pub struct Cutter {
    spool: Spool,
    shards: Vec<Shard>,
    /// The place of each shard's first word, and of the open one's.
    places: Vec<u64>,
    place: u64,
    open: Vec<WordId>,
}

impl Cutter {
    pub fn new(budget: &Arc<Budget>) -> Self {
        Self {
            spool: Spool::new(budget),
            shards: Vec::new(),
            places: Vec::new(),
            place: 0,
            open: Vec::new(),
        }
    }

    /// No shard spans two files, so files can be worked on apart.
    pub fn start_document(&mut self, file: usize) -> Result<()> {
        let start = (file as u64) << FILE_BITS;
        if self.open.len() >= if start > self.place { 1 } else { FEWEST } {
            self.cut()?;
        }
        self.place = self.place.max(start);
        Ok(())
    }

    /// Adds words that end with a break.
    pub fn extend(&mut self, mut words: &[WordId]) -> Result<()> {
        while self.open.len() + words.len() > MANY {
            let room = MANY.saturating_sub(self.open.len());
            let Some(end) = words[room..].iter().position(|&word| word == BREAK) else { break };
            let (last, rest) = words.split_at(room + end + 1);
            self.open.extend(last);
            self.cut()?;
            words = rest;
        }
        self.open.extend(words);
        Ok(())
    }

    fn cut(&mut self) -> Result<()> {
        self.shards.push(self.spool.keep(self.open.clone())?);
        self.places.push(self.place);
        self.place += self.open.len() as u64;
        self.open.clear();
        Ok(())
    }

    /// The shards, and their places.
    pub fn finish(mut self) -> Result<(Vec<Shard>, Vec<u64>)> {
        if !self.open.is_empty() {
            self.cut()?;
        }
        Ok((self.shards, self.places))
    }
}

/// Replaces each shard's words, and frees the old ones as it goes.
pub fn rewrite<S: std::borrow::Borrow<Shard> + Send>(
    shards: Vec<S>,
    budget: &Arc<Budget>,
    change: impl Fn(&[WordId]) -> Vec<WordId> + Sync,
) -> Result<Vec<Shard>> {
    let spool = Spool::new(budget);
    let rewrite = |shard: S| {
        let changed = change(&shard.borrow().read()?);
        drop(shard);
        spool.keep(changed)
    };
    shards.into_par_iter().map(rewrite).collect()
}

/// Shares the shards out among at most `threads` threads, and returns the state that each kept.
/// `work` gets a shard's number and its words.
pub fn visit<S: Send>(
    shards: &[Shard],
    threads: usize,
    progress: &ProgressBar,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize, &[WordId]) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let next = AtomicUsize::new(0);
    progress.set_length(shards.len() as u64);
    progress.set_position(0);
    let run = |thread: rayon::BroadcastContext| {
        let mut state = None;
        while thread.index() < threads
            && let number = next.fetch_add(1, Relaxed)
            && let Some(shard) = shards.get(number)
        {
            let done = shard
                .read()
                .and_then(|words| work(state.get_or_insert_with(&start), number, &words));
            done.inspect_err(|_| next.store(shards.len(), Relaxed))?;
            progress.inc(1);
        }
        Ok(state)
    };
    rayon::broadcast(run).into_iter().filter_map(Result::transpose).collect()
}
