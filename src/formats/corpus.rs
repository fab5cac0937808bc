//! Many files as one stream of passages.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};
use indicatif::ProgressBar;
use walkdir::WalkDir;

use super::{Format, Passage, ReadOptions, advise, advise_option, read};

/// The most passages that have been read and not yet worked on.
fn waiting() -> usize {
    (32 * rayon::current_num_threads()).min(256)
}

/// A thread that reads, and what it has read.
type Reading = (Receiver<Passage>, JoinHandle<Result<()>>);

/// The files that some paths stand for. `-` is standard input.
pub struct Corpus {
    files: Vec<PathBuf>,
    /// Text that is already in memory.
    given: Vec<Passage>,
    /// What follows `given`, if `opening` has begun to read.
    rest: Mutex<Option<Reading>>,
    options: ReadOptions,
    /// Files in the folders that are of no known format.
    pub skipped: Vec<PathBuf>,
    /// The files' total size, as stored.
    pub bytes: u64,
}

impl Corpus {
    pub fn open(paths: &[impl AsRef<Path>], options: ReadOptions) -> Result<Self> {
        let mut corpus = Self { options, ..Self::of_passages(Vec::new()) };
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
            corpus.skipped.len()
        );
        Ok(corpus)
    }

    pub fn of_passages(given: Vec<Passage>) -> Self {
        Self {
            files: Vec::new(),
            given,
            rest: Mutex::default(),
            options: ReadOptions::default(),
            skipped: Vec::new(),
            bytes: 0,
        }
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
                self.skipped.push(entry.into_path());
            }
        }
        Ok(())
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// About the first `bytes` of the text. A pipe cannot be read twice, so `batches` goes on from there.
    pub fn opening(&mut self, bytes: usize, progress: &ProgressBar) -> Result<String> {
        let ((passages, reader), mut text) = (self.start(progress), String::new());
        for passage in &self.given {
            if text.len() < bytes {
                text.extend([&passage.text, "\n"]);
            }
        }
        while let Ok(passage) = passages.recv() {
            text.extend([&passage.text, "\n"]);
            self.given.push(passage);
            if text.len() >= bytes {
                self.rest = Some((passages, reader)).into();
                return Ok(text);
            }
        }
        finish(reader)?;
        self.rest = Some((passages, std::thread::spawn(|| Ok(())))).into();
        Ok(text)
    }

    fn start(&self, progress: &ProgressBar) -> Reading {
        let (sender, receiver) = sync_channel(waiting());
        let (files, options, progress) =
            (self.files.clone(), self.options.clone(), progress.clone());
        let read_file = move |(file, path): (usize, PathBuf)| {
            let mut send = |passage| {
                sender.send(Passage { file, ..passage }).map_err(|_| anyhow!("reading was stopped"))
            };
            match path.to_string_lossy().as_ref() {
                "-" => read("standard input", std::io::stdin().lock(), &options, &mut send),
                name => {
                    let input = File::open(&path).with_context(|| format!("cannot read {name}"))?;
                    read(name, progress.wrap_read(input), &options, &mut send)
                }
            }
        };
        // One encoding for many files would garble all those that are UTF-8.
        let advise = if files.len() == 1 {
            advise_option
        } else {
            |error| advise(error, "for example with iconv -f windows-1252 -t utf-8")
        };
        (
            receiver,
            std::thread::spawn(move || {
                files.into_iter().enumerate().try_for_each(read_file).map_err(advise)
            }),
        )
    }

    /// Reads on a thread of its own, and hands over in order whatever passages are ready, so that
    /// `each` can spread them over the cores and a slow pipe's text is not held back.
    pub fn batches(
        &self,
        progress: &ProgressBar,
        mut each: impl FnMut(Vec<Passage>) -> Result<()>,
    ) -> Result<()> {
        let rest = self.rest.lock().expect("no holder panics").take();
        let (receiver, reader) = rest.unwrap_or_else(|| self.start(progress));
        self.given.chunks(waiting()).try_for_each(|batch| each(batch.into()))?;
        while let Ok(first) = receiver.recv() {
            each(std::iter::once(first).chain(receiver.try_iter().take(waiting())).collect())?;
        }
        finish(reader)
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

fn finish(reader: JoinHandle<Result<()>>) -> Result<()> {
    reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
