//! Bulk data that stays in memory while a budget lasts, and goes to a temporary file after that.

use std::borrow::Cow;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use bytemuck::Pod;

/// The room that all spools of one job share.
pub struct Budget {
    /// All the memory that the job may use.
    pub total: u64,
    room: AtomicU64,
    folder: PathBuf,
    spilled: AtomicU64,
}

impl Budget {
    /// Spools get at most half of `total`, and leave a usual table and its counters their room.
    pub fn new(total: u64, folder: PathBuf) -> Arc<Self> {
        Arc::new(Self {
            total,
            room: (total / 2).min(total.saturating_sub(450_000_000)).into(),
            folder,
            spilled: 0.into(),
        })
    }

    /// For a job that has no option for it.
    pub fn usual() -> Arc<Self> {
        Self::new(4 << 30, std::env::temp_dir())
    }

    /// The bytes written to temporary files so far.
    pub fn spilled(&self) -> u64 {
        self.spilled.load(Relaxed)
    }
}

/// One collection's share. Its file has no name, so it goes with its last block, or the process.
pub struct Spool {
    budget: Arc<Budget>,
    file: Mutex<Option<Arc<File>>>,
    end: AtomicU64,
}

pub enum Block<T> {
    Memory(Vec<T>, Arc<Budget>),
    Disk { file: Arc<File>, offset: u64, length: usize },
}

impl Spool {
    pub fn new(budget: &Arc<Budget>) -> Self {
        Self { budget: budget.clone(), file: Mutex::default(), end: 0.into() }
    }

    pub fn keep<T: Pod>(&self, values: Vec<T>) -> Result<Block<T>> {
        let bytes = size_of_val(&values[..]) as u64;
        if self.budget.room.fetch_update(Relaxed, Relaxed, |room| room.checked_sub(bytes)).is_ok() {
            return Ok(Block::Memory(values, self.budget.clone()));
        }
        self.budget.spilled.fetch_add(bytes, Relaxed);
        let offset = self.end.fetch_add(bytes, Relaxed);
        let written = self.file().and_then(|file| {
            file.write_all_at(bytemuck::cast_slice(&values), offset)?;
            Ok(Block::Disk { file, offset, length: values.len() })
        });
        written.with_context(|| {
            let folder = self.budget.folder.display();
            format!("cannot write temporary files in {folder}; free some space there, choose another folder with --temp-dir, or raise --memory")
        })
    }

    fn file(&self) -> std::io::Result<Arc<File>> {
        let mut file = self.file.lock().expect("no holder panics");
        Ok(match &*file {
            Some(open) => open.clone(),
            None => file.insert(tempfile::tempfile_in(&self.budget.folder)?.into()).clone(),
        })
    }
}

impl<T: Pod> Block<T> {
    pub fn length(&self) -> usize {
        match self {
            Self::Memory(values, _) => values.len(),
            Self::Disk { length, .. } => *length,
        }
    }

    pub fn read(&self) -> Result<Cow<'_, [T]>> {
        match self {
            Self::Memory(values, _) => Ok(values.into()),
            Self::Disk { file, offset, length } => {
                let mut values = vec![T::zeroed(); *length];
                let read = file.read_exact_at(bytemuck::cast_slice_mut(&mut values), *offset);
                read.context("cannot read a temporary file back").map(|()| values.into())
            }
        }
    }
}

impl<T> Drop for Block<T> {
    fn drop(&mut self) {
        if let Self::Memory(values, budget) = self {
            budget.room.fetch_add(size_of_val(&values[..]) as u64, Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_past_four_gigabytes_of_file_reads_back() {
        let spool = Spool::new(&Budget::new(0, std::env::temp_dir()));
        let first = spool.keep(vec![1u32, 2]).unwrap();
        spool.end.store(1 << 32, Relaxed);
        let far = spool.keep(vec![3u32, 4]).unwrap();
        assert_eq!([&*first.read().unwrap(), &*far.read().unwrap()], [[1, 2], [3, 4]]);
    }
}
