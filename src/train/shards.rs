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

/// Cuts the corpus at places that depend on nothing but its text.
pub struct Cutter {
    spool: Spool,
    shards: Vec<Shard>,
    open: Vec<WordId>,
}

impl Cutter {
    pub fn new(budget: &Arc<Budget>) -> Self {
        Self { spool: Spool::new(budget), shards: Vec::new(), open: Vec::new() }
    }

    pub fn start_document(&mut self) -> Result<()> {
        if self.open.len() >= FEWEST {
            self.cut()?;
        }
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
        self.open.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Vec<Shard>> {
        if !self.open.is_empty() {
            self.cut()?;
        }
        Ok(self.shards)
    }
}

/// Replaces each shard's words, and frees the old ones as it goes.
pub fn rewrite(
    shards: Vec<Shard>,
    budget: &Arc<Budget>,
    change: impl Fn(&[WordId]) -> Vec<WordId> + Sync,
) -> Result<Vec<Shard>> {
    let spool = Spool::new(budget);
    let rewrite = |shard: Shard| {
        let changed = change(&shard.read()?);
        drop(shard);
        spool.keep(changed)
    };
    shards.into_par_iter().map(rewrite).collect()
}

/// Shares `items` out among the threads, each with a state of its own, and returns the states.
pub fn on_all_threads<T: Sync, S: Send>(
    items: &[T],
    progress: &ProgressBar,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &T) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let next = AtomicUsize::new(0);
    progress.set_length(items.len() as u64);
    progress.set_position(0);
    let run = |_: rayon::BroadcastContext| {
        let mut state = None;
        while let Some(item) = items.get(next.fetch_add(1, Relaxed)) {
            let done = work(state.get_or_insert_with(&start), item);
            done.inspect_err(|_| next.store(items.len(), Relaxed))?;
            progress.inc(1);
        }
        Ok(state)
    };
    rayon::broadcast(run).into_iter().filter_map(Result::transpose).collect()
}
