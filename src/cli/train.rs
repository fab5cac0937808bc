use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use indicatif::HumanCount;

use super::options::{PublishOptions, StoreOption, ThreadsOption};
use crate::formats::lists::{read_evidence, read_lemmas};
use crate::formats::{Corpus, ReadOptions};
use crate::language::Language;
use crate::language::identify::{self, OPENING, Votes};
use crate::learn::{Local, Options, Progress, STAGES, Sample, train};
use crate::model::{Contents, USUAL_MAX_WORDS};
use crate::ngram::{Budget, LONGEST};
use crate::store::{Name, Store};

/// What the stages hold for each n-gram. Unlike the corpus, it cannot go to temporary files.
const BYTES_PER_NGRAM: u64 = 210;

#[derive(clap::Args)]
#[group(id = "train")]
pub struct Arguments {
    /// Files or folders, or - for standard input
    #[arg(required = true)]
    pub corpus: Vec<PathBuf>,
    /// [default: the language tag]
    #[arg(long)]
    name: Option<Name>,
    /// A BCP 47 tag, such as en, fr or pt-BR [default: told from the corpus]
    #[arg(long, value_name = "TAG")]
    language: Option<Language>,
    /// How often an n-gram must occur [default: once in 10 million words, and at least 5]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    min_count: Option<u64>,
    /// The most words in a unit [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(2..=LONGEST as i64))]
    max_words: Option<u8>,
    /// A table of forms and lemmas, as JSON, CSV or TSV, which comes before the language's own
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
    examples: bool,
    /// Count a long passage every time that it recurs word for word
    #[arg(long)]
    keep_duplicates: bool,
    /// Start from the default options, and not from those that the model was last trained with
    #[arg(long)]
    forget: bool,
    /// Past this, the trainer works through temporary files
    #[arg(long, default_value = "4G", value_name = "SIZE", value_parser = parse_memory)]
    memory: u64,
    /// Where those files go [default: the system's temporary folder]
    #[arg(long, value_name = "DIR")]
    temp_dir: Option<PathBuf>,
    #[command(flatten)]
    pub threads: ThreadsOption,
    #[command(flatten)]
    publishing: PublishOptions,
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
    /// The options that come from its last training.
    remembered: Vec<&'static str>,
    name: Name,
    store: Store,
    started: Instant,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (budget, progress) = (self.budget(), Progress::new(STAGES + 1));
        let run = self.start(&progress)?;
        let mut passes = Local::new(&run.corpus, budget.clone(), progress.bar.clone());
        passes.sample = run.options.examples.then(Sample::default);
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

    pub fn start(&self, progress: &Progress) -> Result<Run> {
        let started = Instant::now();
        self.threads.apply()?;
        let (mut corpus, store) =
            (Corpus::open(&self.corpus, self.input.clone())?, self.store.open()?);
        store.check_writable()?;
        let (language, language_is_guess) = self.language(&mut corpus, &store, progress)?;
        let name = self.name.clone().map_or_else(|| language.to_string().parse(), Ok)?;
        if !self.publishing.replace {
            store.check_successor(&name, &language, None)?;
        }
        let last = (!self.forget).then(|| store.predecessor(&name, &language)).flatten();
        let last = last.map_or(Options::new(language.clone()), Options::of);
        let remembered = [
            ("--min-count", last.min_count.is_some() && self.min_count.is_none()),
            ("--max-words", last.max_words != USUAL_MAX_WORDS && self.max_words.is_none()),
            ("--lemmas", !last.lemmas.is_empty() && self.lemmas.is_none()),
            ("--evidence", !last.evidence.is_empty() && self.evidence.is_none()),
            ("--corpus-only", last.corpus_only && !self.corpus_only),
            ("--keep-duplicates", last.keep_duplicates && !self.keep_duplicates),
            ("--examples", last.examples && !self.examples),
        ];
        let remembered = remembered
            .into_iter()
            .filter_map(|(option, is_taken)| is_taken.then_some(option))
            .collect();
        let encoding = self.input.encoding;
        let options = Options {
            min_count: self.min_count.or(last.min_count),
            max_words: self.max_words.map_or(last.max_words, usize::from),
            lemmas: self
                .lemmas
                .as_ref()
                .map_or(Ok(last.lemmas), |path| read_lemmas(path, &language, encoding))?,
            evidence: self
                .evidence
                .as_deref()
                .map_or(Ok(last.evidence), |path| read_evidence(path, encoding))?,
            corpus_only: self.corpus_only || last.corpus_only,
            keep_duplicates: self.keep_duplicates || last.keep_duplicates,
            examples: self.examples || last.examples,
            language,
            language_is_guess,
        };
        Ok(Run { corpus, options, remembered, name, store, started })
    }

    /// The language, and whether it is a guess. A model keeps its own, or that of its name, unless the corpus is clearly in another.
    fn language(
        &self,
        corpus: &mut Corpus,
        store: &Store,
        progress: &Progress,
    ) -> Result<(Language, bool)> {
        if let Some(language) = &self.language {
            return Ok((language.clone(), false));
        }
        let opening = corpus.opening(OPENING, &progress.bar)?;
        ensure!(opening.contains(char::is_alphanumeric), "the corpus is empty: it has no words");
        let manifest = self.name.as_ref().and_then(|name| store.current_manifest(name));
        let named = self.name.as_ref().map(Name::to_string).filter(|name| identify::is_known(name));
        let last = manifest
            .map(|manifest| manifest.model.language)
            .or(named)
            .map(|tag| tag.parse::<Language>())
            .transpose()?;
        match (Votes::of_text(&opening).winner(), last) {
            (Ok(code), Some(last)) if code == last.code() || !identify::is_known(last.code()) => {
                Ok((last, false))
            }
            (Err(_), Some(last)) => Ok((last, false)),
            (code, _) => Ok((code?.parse()?, true)),
        }
    }

    pub fn publish(&self, run: &Run, mut contents: Contents, progress: Progress) -> Result<()> {
        let Run { name, store, .. } = run;
        progress.begin("Publishing");
        let writer = store.writer()?;
        store.inherit(name, &mut contents);
        let version = self.publishing.publish(writer, store, name, &contents)?;
        progress.finish();
        let report = run.report(&contents, &version);
        // The program ends now, and freeing it piece by piece would only cost time.
        std::mem::forget(contents);
        super::print(report)
    }
}

impl Run {
    fn report(&self, contents: &Contents, version: &str) -> String {
        let (Self { name, corpus, options, .. }, facts) = (self, contents.facts());
        let count = |count: usize| HumanCount(count as u64);
        let when = |holds: bool, text: String| if holds { text } else { String::new() };
        let repeated = contents.settings.repeated_words;
        let lines = [
            format!(
                "Trained {name}, version {version}, in {:.1} s",
                self.started.elapsed().as_secs_f64()
            ),
            format!(
                "  language {}{}",
                options.language,
                when(options.language_is_guess, ", told from the corpus".into())
            ),
            format!(
                "  files    {} read{}",
                count(corpus.files().len()),
                when(
                    !corpus.skipped.is_empty(),
                    format!(", and {} of other kinds skipped", corpus.skipped.len())
                )
            ),
            format!(
                "  words    {}{}",
                HumanCount(facts.words),
                when(
                    repeated > 0,
                    format!(
                        ", and {} left out as duplicates of earlier passages",
                        HumanCount(repeated)
                    )
                )
            ),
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
            when(
                !self.remembered.is_empty(),
                format!("  options  {}, as last time", self.remembered.join(", ")),
            ),
            format!("  model    {}", self.store.folder(name).display()),
        ];
        lines.into_iter().filter(|line| !line.is_empty()).map(|line| line + "\n").collect()
    }
}
