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

    /// No shard spans two files, so files can be worked on apart.
    pub fn start_document(&mut self, starts_file: bool) -> Result<()> {
        if self.open.len() >= if starts_file { 1 } else { FEWEST } {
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
pub fn visit<S: Send>(
    shards: &[Shard],
    threads: usize,
    progress: &ProgressBar,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, &[WordId]) -> Result<()> + Sync,
) -> Result<Vec<S>> {
    let next = AtomicUsize::new(0);
    progress.set_length(shards.len() as u64);
    progress.set_position(0);
    let run = |thread: rayon::BroadcastContext| {
        let mut state = None;
        while thread.index() < threads
            && let Some(shard) = shards.get(next.fetch_add(1, Relaxed))
        {
            let done =
                shard.read().and_then(|words| work(state.get_or_insert_with(&start), &words));
            done.inspect_err(|_| next.store(shards.len(), Relaxed))?;
            progress.inc(1);
        }
        Ok(state)
    };
    rayon::broadcast(run).into_iter().filter_map(Result::transpose).collect()
}
