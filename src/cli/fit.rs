use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{note, print, rows};
use crate::evaluate::gold::annotated;
use crate::fit::{self, judge, labels, ranker};
use crate::formats::lists::read_evidence;
use crate::formats::{Corpus, Passage, ReadOptions, read_text};
use crate::language::Language;
use crate::learn::{Local, Options, Progress, Survey, count};
use crate::ngram::Budget;
use crate::store;

/// A file or folder of one language.
#[derive(Clone)]
pub struct Source {
    language: Language,
    path: PathBuf,
}

/// Each prints a file of the source tree. `scripts/fit` runs them in order.
#[derive(clap::Subcommand)]
pub enum Command {
    /// Print a language's grammar.bin: its inflection and its tagger
    Grammar {
        /// It tells which lemmas are in use
        #[arg(value_name = "TAG=CORPUS", value_parser = source)]
        corpus: Source,
        /// A TSV of form, lemma and word class
        #[arg(long, value_name = "FILE")]
        forms: PathBuf,
        /// A CoNLL-U file
        #[arg(long, value_name = "FILE")]
        treebank: PathBuf,
    },
    /// Print ranker.json, which scores a corpus's candidates
    Ranker {
        #[arg(required = true, value_name = "TAG=CORPUS", value_parser = source)]
        corpora: Vec<Source>,
        /// A table of phrases that dictionaries list
        #[arg(long, value_name = "TAG=FILE", value_parser = source)]
        listed: Vec<Source>,
        /// A cupt file with every multiword expression marked
        #[arg(long, value_name = "TAG=FILE", value_parser = source)]
        gold: Vec<Source>,
    },
    /// Print judge.json, which scores a match in its context
    Judge {
        /// Cupt files
        #[arg(required = true, value_name = "TAG=FILE", value_parser = source)]
        gold: Vec<Source>,
        /// A corpus that has labelled matches
        #[arg(long, value_name = "TAG=CORPUS", value_parser = source, requires = "labels")]
        corpus: Vec<Source>,
        /// The folder that has those labels, as TAG.tsv
        #[arg(long, value_name = "DIR")]
        labels: Option<PathBuf>,
    },
    /// Print matches of a language's phrasebook, to be labelled
    Sample {
        #[arg(value_name = "TAG=CORPUS", value_parser = source)]
        corpus: Source,
        #[arg(long, default_value_t = 600, value_name = "N")]
        count: usize,
        /// Each of eight rounds draws from other sentences
        #[arg(long, default_value_t = 0, value_name = "N")]
        round: u64,
    },
}

fn source(text: &str) -> Result<Source> {
    let (tag, path) =
        text.split_once('=').context("write a language and a path, as in fr=corpora/fr")?;
    Ok(Source { language: tag.parse()?, path: path.into() })
}

impl Source {
    fn open(&self) -> Result<Corpus> {
        Corpus::open(&[&self.path], ReadOptions::default())
    }

    fn among<'a>(&'a self, others: &'a [Self]) -> impl Iterator<Item = &'a Self> {
        others.iter().filter(|other| other.language.code() == self.language.code())
    }

    fn pass<T>(&self, work: impl FnOnce(&mut Local, &Progress) -> Result<T>) -> Result<T> {
        let progress = Progress::hidden();
        work(&mut Local::new(&self.open()?, Budget::usual(), progress.bar.clone()), &progress)
    }
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Grammar { corpus, forms, treebank } => {
                let options = Options {
                    min_count: Some(2),
                    max_words: 1,
                    keep_duplicates: true,
                    ..Options::new(corpus.language.clone())
                };
                let (seen, ..) =
                    corpus.pass(|passes, progress| count(passes, &options, progress))?;
                let (grammar, accuracy) =
                    fit::grammar(&corpus.language, &forms, &treebank, &seen.vocabulary)?;
                note(format!(
                    "{}: {accuracy:.1}% of the held-out words get their class",
                    corpus.language
                ));
                print(postcard::to_stdvec(&grammar)?)
            }
            Self::Ranker { corpora, listed, gold } => fit_ranker(&corpora, &listed, &gold),
            Self::Judge { gold, corpus, labels } => {
                fit_judge(&gold, &corpus, &labels.unwrap_or_default())
            }
            Self::Sample { corpus, count, round } => rows::Format::Tsv.print(labels::sample(
                &store::built_in(corpus.language.code())?.finder,
                &corpus.open()?,
                count,
                round,
            )?),
        }
    }
}

fn fit_ranker(corpora: &[Source], listed: &[Source], gold: &[Source]) -> Result<()> {
    let mut examples = Vec::new();
    for corpus in corpora {
        let (language, options) = (&corpus.language, Options::new(corpus.language.clone()));
        let (mut phrases, mut passages) = (Vec::new(), Vec::<Passage>::new());
        for list in corpus.among(listed) {
            phrases.extend(read_evidence(&list.path, None)?.into_iter().map(|(phrase, _)| phrase));
        }
        for file in corpus.among(gold) {
            passages.extend(file.open()?.passages()?);
        }
        let sentences =
            if passages.is_empty() { Vec::new() } else { annotated(&passages, language)? };
        let mut survey =
            corpus.pass(|passes, progress| Survey::take(passes, &options, progress))?;

        examples.extend(
            survey.learn(&options, |learner| {
                ranker::examples(language, &learner, &phrases, &sentences)
            }),
        );
    }
    note(format!("{} candidates", examples.len()));
    print(serde_json::to_string(&ranker::fit(&examples))? + "\n")
}

fn fit_judge(gold: &[Source], corpora: &[Source], folder: &Path) -> Result<()> {
    let mut cases = Vec::new();
    for (source, is_gold) in
        gold.iter().map(|file| (file, true)).chain(corpora.iter().map(|corpus| (corpus, false)))
    {
        let (finder, corpus) = (store::built_in(source.language.code())?.finder, source.open()?);
        let own = match is_gold {
            true => judge::annotated(&finder, &annotated(&corpus.passages()?, &source.language)?),
            false => labels::labelled(
                &finder,
                &corpus,
                &read_text(&folder.join(format!("{}.tsv", source.language)), None)?,
            )?,
        };
        note(format!(
            "{}: {} matches, of which {} are the phrase",
            source.path.display(),
            own.len(),
            own.iter().filter(|case| case.is_phrase).count()
        ));
        cases.extend(own);
    }
    print(serde_json::to_string(&judge::fit(&cases))? + "\n")
}
