//! The passes, on a cluster. `job.py` has Spark move lines between three roles:
//!
//! 1. the driver (`Cluster`) runs the trainer, and prints the path of a task file for each pass;
//! 2. `map` runs that pass on some of the corpus's files, and prints its sums in buckets;
//! 3. `sum` adds up all the lines of some buckets, and only then drops what is rare.

mod sums;

use std::borrow::Cow;
use std::io::{BufRead, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use super::repeats::{Firsts, Windows};
use super::shards::FILE_BITS;
use super::{Local, Options, Passes, Words};
use crate::formats::Corpus;
use crate::language::Language;
use crate::learn::phrases::{StemId, Usage};
use crate::model::usual_min_count;
use crate::ngram::{Bits, Budget, Counts, Frames, Table};
use crate::text::{RARE, Vocabulary};
use sums::Sums;

/// The PySpark job.
pub const JOB: &str = include_str!("job.py");

#[derive(Serialize, Deserialize)]
struct Task<'a> {
    language: Language,
    language_is_guess: bool,
    /// The places of the windows that repeat earlier ones.
    copies: Cow<'a, [u64]>,
    vocabulary: Cow<'a, [String]>,
    pass: Pass<'a>,
    threshold: u64,
}

#[derive(Serialize, Deserialize)]
enum Pass<'a> {
    Windows,
    Words,
    Ngrams(Table),
    Uses(Table),
    Segments(Table, Cow<'a, [Bits]>),
    Brackets(Cow<'a, [StemId]>),
}

/// The keys of the numbers that the pass over words also gives.
const WORDS: u64 = 0;
const SHARDS: u64 = 1;
const REPEATED: u64 = 2;
const MARKS: u64 = 3;

pub struct Cluster<R, W> {
    replies: R,
    requests: W,
    folder: tempfile::TempDir,
    passes: usize,
    language: Language,
    language_is_guess: bool,
    copies: Vec<u64>,
    words: Words,
    vocabulary: Vec<String>,
    shards: usize,
}

impl<R: BufRead, W: Write> Cluster<R, W> {
    pub fn new(replies: R, requests: W, options: &Options) -> Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        Ok(Self {
            replies,
            requests,
            folder,
            passes: 0,
            language: options.language.clone(),
            language_is_guess: options.language_is_guess,
            copies: Vec::new(),
            words: Words::default(),
            vocabulary: Vec::new(),
            shards: 0,
        })
    }

    fn run(&mut self, pass: Pass, threshold: u64) -> Result<Sums> {
        self.passes += 1;
        let path = self.folder.path().join(format!("pass-{}", self.passes));
        let task = Task {
            language: self.language.clone(),
            language_is_guess: std::mem::take(&mut self.language_is_guess),
            copies: Cow::Borrowed(&self.copies),
            vocabulary: Cow::Borrowed(&self.vocabulary),
            pass,
            threshold,
        };
        std::fs::write(&path, postcard::to_stdvec(&task)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
        writeln!(self.requests, "pass\t{}", path.display())?;
        self.requests.flush()?;
        let mut sums = Sums::default();
        for line in self.replies.by_ref().lines() {
            match line?.as_str() {
                "" => return Ok(sums.merged()),
                line => sums.add(line)?,
            }
        }
        bail!("the Spark job ended in the middle of a pass; nothing was published")
    }

    fn dense(&mut self, pass: Pass, size: usize) -> Result<Vec<u64>> {
        let mut counts = vec![0; size];
        self.run(pass, 1)?
            .numbers
            .into_iter()
            .for_each(|(key, count)| counts[key as usize] = count);
        Ok(counts)
    }
}

impl<R: BufRead, W: Write> Passes for Cluster<R, W> {
    fn words(&mut self, options: &Options) -> Result<&Words> {
        if !options.keep_duplicates {
            self.copies =
                self.run(Pass::Windows, 1)?.numbers.into_iter().map(|(place, _)| place).collect();
        }
        let Sums { words, numbers, .. } =
            self.run(Pass::Words, options.min_count.unwrap_or(usual_min_count(0)))?;
        let number =
            |wanted| numbers.iter().find(|(key, _)| *key == wanted).map_or(0, |&(_, count)| count);
        let mut counts: Vec<_> =
            [0, 0].into_iter().chain(words.iter().map(|&(_, count)| count)).collect();
        counts[RARE as usize] = number(WORDS) - counts.iter().sum::<u64>();
        self.shards = number(SHARDS) as usize;
        self.words = Words {
            vocabulary: words.iter().map(|(word, _)| word).collect(),
            counts,
            repeated: number(REPEATED),
            marks: number(MARKS),
        };
        Ok(&self.words)
    }

    fn keep(&mut self, vocabulary: &Vocabulary) -> Result<()> {
        self.vocabulary = vocabulary.words().map(str::to_owned).collect();
        Ok(())
    }

    fn ngrams(&mut self, table: &Table, threshold: u64) -> Result<Counts> {
        Ok(self.run(Pass::Ngrams(table.bare()), threshold)?.numbers)
    }

    fn uses(&mut self, table: &Table, frames: &Frames) -> Result<Vec<u64>> {
        self.dense(Pass::Uses(table.bare()), Usage::COLUMNS * table.size() + frames.size())
    }

    fn segments(&mut self, table: &Table, gains: &[Bits]) -> Result<Vec<u64>> {
        self.dense(Pass::Segments(table.bare(), gains.into()), table.size())
    }

    fn brackets(&mut self, stem_of: &[StemId], threshold: u64) -> Result<Counts> {
        Ok(self.run(Pass::Brackets(stem_of.into()), threshold)?.numbers)
    }

    fn finish(&mut self) -> usize {
        self.shards
    }
}

fn read_task(path: &Path) -> Result<Task<'static>> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    postcard::from_bytes(&bytes)
        .context("the task is from another release; install one release on every machine")
}

/// `numbers` are those of the corpus's files among all the job's, ascending.
pub fn map(
    task: &Path,
    corpus: &Corpus,
    numbers: &[u64],
    budget: Arc<Budget>,
    out: impl Write,
) -> Result<()> {
    let task = read_task(task)?;
    let mut local = Local::new(corpus, budget.clone(), ProgressBar::hidden());
    local.words(&Options {
        language_is_guess: task.language_is_guess,
        keep_duplicates: true,
        ..Options::new(task.language)
    })?;
    for place in &mut local.read.places {
        *place =
            numbers[(*place >> FILE_BITS) as usize] << FILE_BITS | *place & ((1 << FILE_BITS) - 1);
    }
    if matches!(task.pass, Pass::Windows) {
        let windows = Windows::new(&local.read).gather(Vec::new, Vec::push)?.concat();
        return Sums { windows, ..Sums::default() }.write(out);
    }
    local.read.leave_out(&budget, |windows| {
        task.copies.iter().for_each(|&place| windows.mark(place));
        Ok(())
    })?;
    let read = &local.read.words;
    let (sizes, mut words) =
        (vec![(WORDS, read.total()), (REPEATED, read.repeated), (MARKS, read.marks)], Vec::new());
    if matches!(task.pass, Pass::Words) {
        words.extend(
            read.vocabulary
                .ids()
                .map(|id| (read.vocabulary.word(id).into(), read.counts[id as usize])),
        );
    }
    local.keep(&task.vocabulary.iter().collect())?;
    let sparse = |counts: Vec<u64>| (0..).zip(counts).filter(|&(_, count)| count > 0).collect();
    let numbers = match task.pass {
        Pass::Windows | Pass::Words => [sizes, vec![(SHARDS, local.finish() as u64)]].concat(),
        Pass::Ngrams(table) => local.ngrams(&table, 1)?,
        Pass::Uses(table) => sparse(local.uses(&table, &Frames::new(&table))?),
        Pass::Segments(table, gains) => sparse(local.segments(&table, &gains)?),
        Pass::Brackets(stem_of) => local.brackets(&stem_of, 1)?,
    };
    Sums { words, numbers, ..Sums::default() }.write(out)
}

pub fn sum(task: &Path, lines: impl BufRead, out: impl Write) -> Result<()> {
    let Task { pass, threshold, .. } = read_task(task)?;
    let mut sums = Sums::default();
    lines.lines().try_for_each(|line| sums.add(&line?))?;
    let mut firsts = Firsts::default();
    sums.numbers.extend(sums.windows.drain(..).filter_map(|window| Some((firsts.add(window)?, 1))));
    let mut sums = sums.merged();
    sums.words.retain(|&(_, count)| count >= threshold);
    sums.numbers.retain(|&(_, count)| count >= threshold || matches!(pass, Pass::Words));
    sums.write(out)
}
