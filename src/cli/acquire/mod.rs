mod compare;
mod extend;
mod measure;
mod mine;
mod run;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::rows::{Format, FormatOption};
use crate::acquire::candidates::{self, Candidate};
use crate::acquire::link_grammar::Grammar;
use crate::acquire::predictor::{Lexicon, Predictor};
use crate::acquire::{WordIndex, erg};
use crate::formats::{Corpus, ReadOptions, read_list, read_text};
use crate::language::Language;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the n-grams whose sentences a parser fails on
    Mine(mine::Arguments),
    /// Rank candidates by mutual information, chi-square and permutation entropy
    Measure(measure::Arguments),
    /// Compare the candidates' frequencies in two or more corpora
    Compare(compare::Arguments),
    /// Write new entries for the best candidates, and measure the coverage that they gain
    Extend(extend::Arguments),
    /// Measure the predictor of lexical types on held-out words
    Types {
        /// A TDL lexicon, such as the English Resource Grammar's
        lexicon: PathBuf,
        /// Text that shows the words' contexts
        #[arg(long, required = true, num_args = 1.., value_name = "FILES")]
        corpus: Vec<PathBuf>,
        #[command(flatten)]
        shared: Shared,
    },
    /// Do all of it on raw text, and write a report
    Run(run::Arguments),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Mine(arguments) => arguments.run(),
            Self::Measure(arguments) => arguments.run(),
            Self::Compare(arguments) => arguments.run(),
            Self::Extend(arguments) => arguments.run(),
            Self::Types { lexicon, corpus, shared } => {
                shared.print(Predictor::accuracy(&read_tdl(&lexicon)?, &shared.index(&corpus)?)?)
            }
            Self::Run(arguments) => arguments.run(),
        }
    }
}

#[derive(clap::Args)]
pub struct Shared {
    #[arg(long, default_value = "en", value_name = "TAG")]
    language: Language,
    #[command(flatten)]
    output: FormatOption,
    #[command(flatten)]
    input: ReadOptions,
}

impl Shared {
    fn corpus(&self, paths: &[impl AsRef<Path>]) -> Result<Corpus> {
        super::options::open_corpus(paths, &self.input)
    }

    fn index(&self, paths: &[impl AsRef<Path>]) -> Result<WordIndex> {
        WordIndex::new(&self.corpus(paths)?, &self.language)
            .with_context(|| format!("in the corpus {}", paths[0].as_ref().display()))
    }

    fn candidates(&self, path: &Path) -> Result<Vec<Candidate>> {
        candidates::parse(&read_list(path, self.input.encoding)?, &self.language)
            .with_context(|| format!("cannot read {}", path.display()))
    }

    fn print<T: Serialize>(&self, rows: impl IntoIterator<Item = T>) -> Result<()> {
        self.output.format.print(rows)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Link Grammar")]
pub struct Parsing {
    /// A dictionary's folder [default: the system's for the language]
    #[arg(long, value_name = "DIR")]
    grammar: Option<PathBuf>,
    /// Leave out a sentence that takes longer
    #[arg(long, default_value_t = 2, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Leave out a sentence with more words
    #[arg(long, default_value_t = 20, value_name = "N")]
    sentence_words: usize,
}

impl Parsing {
    fn open(&self, language: &Language) -> Result<Grammar> {
        Grammar::open(self.grammar.as_deref(), language.code(), self.timeout)
    }
}

/// A summary goes to standard error, so that standard output can feed the next step.
fn summarise<T: Serialize>(title: &str, rows: impl IntoIterator<Item = T>) -> Result<()> {
    let mut table = Vec::new();
    Format::Table.write(rows, &mut table)?;
    super::note(format!("{title}\n{}", String::from_utf8_lossy(&table)));
    Ok(())
}

fn save(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn save_rows<T: Serialize>(path: &Path, rows: impl IntoIterator<Item = T>) -> Result<()> {
    let mut bytes = Vec::new();
    Format::Tsv.write(rows, &mut bytes)?;
    save(path, bytes)
}

fn read_tdl(path: &Path) -> Result<Lexicon> {
    erg::parse(&read_text(path, None)?).with_context(|| format!("cannot read {}", path.display()))
}
