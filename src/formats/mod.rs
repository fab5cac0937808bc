//! Files of each format, read as a stream of passages.

pub mod conllu;
mod decode;
pub mod dictionary;
mod documents;
mod epub;
mod format;
mod gutenberg;
mod jsonl;
mod passage;
mod plain;
mod reader;
pub mod sheet;
mod subtitles;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::sync_channel;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use walkdir::WalkDir;

pub use decode::{TooLarge, decode, open_text, parse_encoding, read_text, whole_text};
pub use format::Format;
pub use passage::{Layout, Passage};
pub use reader::{ReadOptions, read};

/// The files that some paths stand for. `-` is standard input.
pub struct Corpus {
    files: Vec<PathBuf>,
    /// Text that is already in memory.
    given: Vec<Passage>,
    options: ReadOptions,
    /// Files in the folders that are of no known format.
    pub skipped: usize,
    /// The files' total size, as stored.
    pub bytes: u64,
}

impl Corpus {
    pub fn open(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self> {
        let mut corpus =
            Self { files: Vec::new(), given: Vec::new(), options, skipped: 0, bytes: 0 };
        for path in paths.iter().map(AsRef::as_ref) {
            if path == Path::new("-") {
                corpus.files.push(path.into());
            } else {
                corpus.add(path).with_context(|| format!("cannot read {}", path.display()))?;
            }
        }
        ensure!(
            !corpus.files.is_empty(),
            "the corpus is empty: it has no file of a known format ({} skipped); \
             name the files, or give --input-format",
            corpus.skipped
        );
        Ok(corpus)
    }

    pub fn of_passages(given: Vec<Passage>) -> Self {
        Self { files: Vec::new(), given, options: ReadOptions::default(), skipped: 0, bytes: 0 }
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        path.metadata()?;
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !hidden(entry.file_name())) {
            let entry = entry?;
            let format = self.options.format.or(Format::of_name(&entry.path().to_string_lossy()));
            if entry.file_type().is_dir() {
            } else if entry.depth() == 0 || entry.file_type().is_file() && format.is_some() {
                self.bytes += entry.metadata()?.len();
                self.files.push(entry.into_path());
            } else {
                self.skipped += 1;
            }
        }
        Ok(())
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Reads on a thread of its own, and hands over in order whatever passages are ready, so that
    /// `each` can spread them over the cores and a slow pipe's text is not held back.
    pub fn batches(
        &self,
        progress: &ProgressBar,
        mut each: impl FnMut(Vec<Passage>) -> Result<()>,
    ) -> Result<()> {
        const WAITING: usize = 128;
        self.given.chunks(WAITING).try_for_each(|batch| each(batch.into()))?;
        let (sender, receiver) = sync_channel(WAITING);
        let (files, options, progress) =
            (self.files.clone(), self.options.clone(), progress.clone());
        let reader = std::thread::spawn(move || {
            let mut send =
                |passage| sender.send(passage).map_err(|_| anyhow!("reading was stopped"));
            files.iter().try_for_each(|path| match path.to_string_lossy().as_ref() {
                "-" => read("standard input", std::io::stdin().lock(), &options, &mut send),
                name => {
                    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
                    read(name, progress.wrap_read(file), &options, &mut send)
                }
            })
        });
        while let Ok(first) = receiver.recv() {
            each(std::iter::once(first).chain(receiver.try_iter().take(WAITING)).collect())?;
        }
        reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Every passage at once, for texts of a book's size.
    pub fn passages(&self) -> Result<Vec<Passage>> {
        let mut passages = Vec::new();
        self.batches(&ProgressBar::hidden(), |batch| {
            passages.extend(batch);
            Ok(())
        })?;
        Ok(passages)
    }
}

#[cfg(test)]
mod tests;
