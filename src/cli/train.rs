use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use bytesize::ByteSize;

use super::options::{KeepOption, StoreOption, ThreadsOption};
use crate::formats::dictionary::{read_evidence, read_lemmas};
use crate::formats::{Corpus, ReadOptions};
use crate::language::Language;
use crate::learn::{Local, Options, Progress, STAGES, Sample, train};
use crate::model::Contents;
use crate::ngram::{Budget, LONGEST};
use crate::store::{Name, Store};

/// What the stages hold for each n-gram. Unlike the corpus, it cannot go to temporary files.
const BYTES_PER_NGRAM: u64 = 230;

#[derive(clap::Args)]
#[group(id = "train")]
pub struct Arguments {
    /// Files or folders, or - for standard input
    #[arg(required = true)]
    pub corpus: Vec<PathBuf>,
    /// [default: the language tag]
    #[arg(long)]
    name: Option<Name>,
    /// A BCP 47 tag, such as en, fr or pt-BR
    #[arg(long, default_value = "en", value_name = "TAG")]
    pub language: Language,
    /// How often an n-gram must occur [default: once in 10 million words, and at least 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    min_count: Option<u64>,
    /// The most words in a unit
    #[arg(long, default_value_t = 10, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=LONGEST as i64))]
    max_words: u8,
    /// A table of forms and lemmas, as JSON, CSV or TSV, to use in place of the language's own
    #[arg(long, value_name = "FILE")]
    lemmas: Option<PathBuf>,
    /// Leave out the language's phrasebook, so that every phrase is the corpus's own
    #[arg(long)]
    corpus_only: bool,
    /// A table of phrases, with a column of categories if you like, whose scores are to be raised
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    /// Store a sentence of the corpus with each phrase
    #[arg(long)]
    pub examples: bool,
    /// Past this, the trainer works through temporary files
    #[arg(long, default_value = "4G", value_name = "SIZE", value_parser = parse_memory)]
    memory: u64,
    /// Where those files go [default: the system's temporary folder]
    #[arg(long, value_name = "DIR")]
    temp_dir: Option<PathBuf>,
    #[command(flatten)]
    pub threads: ThreadsOption,
    #[command(flatten)]
    keep: KeepOption,
    #[command(flatten)]
    store: StoreOption,
    #[command(flatten)]
    pub input: ReadOptions,
}

fn parse_memory(text: &str) -> Result<u64> {
    let bytes =
        text.parse::<ByteSize>().map_err(|_| anyhow::anyhow!("write a size such as 4G or 512M"))?.0;
    ensure!(bytes >= 1_000_000, "that is only {bytes} bytes; write a size such as 4G or 512M");
    Ok(bytes)
}

/// A training run whose options and store have been checked.
pub struct Run {
    pub corpus: Corpus,
    pub options: Options,
    evidence: Vec<(String, Option<crate::Category>)>,
    name: Name,
    store: Store,
    started: Instant,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (run, budget, progress) = (self.start()?, self.budget(), Progress::new(STAGES + 1));
        let mut passes =
            Local::new(&run.corpus, &self.language, budget.clone(), progress.bar.clone());
        passes.sample = self.examples.then(Sample::default);
        let mut contents = train(&mut passes, &run.options, &progress)?;
        if let Some(sample) = passes.sample {
            sample.illustrate(&mut contents);
        }
        let needed = contents.table.size() as u64 * BYTES_PER_NGRAM;
        if needed > self.memory {
            progress.bar.suspend(|| super::note(format!("warning: the n-grams alone took about {}, which is over --memory; a higher --min-count keeps fewer", ByteSize(needed))));
        }
        if budget.spilled() > 0 {
            progress.bar.suspend(|| {
                super::note(format!("{} went through temporary files", ByteSize(budget.spilled())))
            });
        }
        self.publish(&run, contents, progress)
    }

    pub fn budget(&self) -> Arc<Budget> {
        // The allocator keeps freed memory for a while. That is faster, but a tight budget has no room for it.
        if self.memory < 2_000_000_000 {
            // SAFETY: it stores one number, and no other thread of ours is at work yet.
            unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_purge_delay, 0) };
        }
        Budget::new(self.memory, self.temp_dir.clone().unwrap_or_else(std::env::temp_dir))
    }

    pub fn start(&self) -> Result<Run> {
        let started = Instant::now();
        self.threads.apply()?;
        let (corpus, store) = (Corpus::open(&self.corpus, self.input.clone())?, self.store.open()?);
        store.check_writable()?;
        let lemmas = self
            .lemmas
            .as_ref()
            .map_or(Ok(Vec::new()), |path| read_lemmas(path, &self.language))?;
        let options = Options {
            language: self.language.clone(),
            min_count: self.min_count,
            max_words: self.max_words.into(),
            lemmas,
            corpus_only: self.corpus_only,
        };
        let name = self.name.clone().map_or_else(|| self.language.to_string().parse(), Ok)?;
        let evidence = self.evidence.as_deref().map_or(Ok(Vec::new()), read_evidence)?;
        Ok(Run { corpus, options, evidence, name, store, started })
    }

    pub fn publish(&self, run: &Run, mut contents: Contents, progress: Progress) -> Result<()> {
        let Run { name, store, corpus, .. } = run;
        progress.begin("Publishing");
        crate::learn::phrases::weigh_evidence(&run.options.reading(), &mut contents, &run.evidence);
        let writer = store.writer()?;
        store.inherit(name, &mut contents);
        super::options::note_lost_dictionaries(store, name, &contents);
        let version = writer.publish(name, &contents, self.keep.keep)?;
        progress.finish();
        let (facts, count) = (contents.facts(), |count: usize| indicatif::HumanCount(count as u64));
        let skipped = if corpus.skipped > 0 {
            format!(", and {} of other kinds skipped", corpus.skipped)
        } else {
            String::new()
        };
        let lines = [
            format!(
                "Trained {name}, version {version}, in {:.1} s",
                run.started.elapsed().as_secs_f64()
            ),
            format!("  files    {} read{skipped}", count(corpus.files().len())),
            format!("  words    {}", indicatif::HumanCount(facts.words)),
            format!(
                "  n-grams  {} that occur {} times or more",
                count(facts.ngrams),
                facts.min_count
            ),
            format!(
                "  units    {} in the paper's lexicon, {} phrases",
                count(facts.units),
                count(facts.phrases)
            ),
            format!("  model    {}\n", store.folder(name).display()),
        ];
        // The program ends now, and freeing it piece by piece would only cost time.
        std::mem::forget(contents);
        super::print(lines.join("\n"))
    }
}
