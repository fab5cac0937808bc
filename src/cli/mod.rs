//! The command line: one file for each command, with its arguments and its printing only.

mod acquire;
mod collocates;
mod concordance;
mod dictionary;
mod evaluate;
mod fit;
mod formats;
mod joined;
mod keyness;
mod lexicon;
mod models;
mod options;
mod rows;
mod segment;
mod spark;
mod stitcher;
mod study;
mod train;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

/// Learns a language's multiword units from raw text, and finds them in new text.
#[derive(Parser)]
#[command(name = "phrasewise", version, max_term_width = 100)]
enum Command {
    /// Learn a model from a corpus, and publish it in the store
    Train(train::Arguments),
    /// Serve the store's models over HTTP
    Serve {
        #[command(flatten)]
        store: options::StoreOption,
        #[command(flatten)]
        config: crate::server::Config,
    },
    /// Find the units in a text
    Segment(segment::Arguments),
    /// List or search a model's lexicon
    Lexicon(lexicon::Arguments),
    /// List the words that stand beside a word or a phrase in a model's corpus
    Collocates(collocates::Arguments),
    /// Show each use of a phrase in some files, with its context
    Concordance(concordance::Arguments),
    /// List the phrases that mark some files against others
    Keyness(keyness::Arguments),
    /// Rank a text's phrases by how much they are worth learning
    Study(study::Arguments),
    /// Attach dictionaries to a model
    Dictionary(dictionary::Arguments),
    /// Look after the store's models
    Models(models::Arguments),
    /// Measure segmentations
    #[command(subcommand)]
    Evaluate(evaluate::Command),
    /// Find the expressions that a parser lacks, and add them to its grammar
    #[command(subcommand)]
    Acquire(acquire::Command),
    /// Refit what the `phrases` method has learned about languages
    #[command(subcommand)]
    Fit(fit::Command),
    /// Train on Apache Spark
    #[command(subcommand)]
    Spark(spark::Command),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn run(self) -> Result<()> {
        match self {
            Self::Train(arguments) => arguments.run(),
            Self::Serve { store, config } => crate::server::run(store.open()?, config),
            Self::Segment(arguments) => arguments.run(),
            Self::Lexicon(arguments) => arguments.run(),
            Self::Collocates(arguments) => arguments.run(),
            Self::Concordance(arguments) => arguments.run(),
            Self::Keyness(arguments) => arguments.run(),
            Self::Study(arguments) => arguments.run(),
            Self::Dictionary(arguments) => arguments.run(),
            Self::Models(arguments) => arguments.run(),
            Self::Evaluate(command) => command.run(),
            Self::Acquire(command) => command.run(),
            Self::Fit(command) => command.run(),
            Self::Spark(command) => command.run(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "phrasewise", &mut script);
                print(script)
            }
        }
    }
}

/// Runs the `phrasewise` program on the arguments of this process.
pub fn main() -> ExitCode {
    run(std::env::args_os()).into()
}

/// Runs it on these arguments, the first of which is its name, and returns its exit status. A usage
/// error or `--help` ends the process.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Err(error) = Command::parse_from(arguments).run() else { return 0 };
    let io = error.chain().find_map(|cause| {
        match cause.downcast_ref::<csv::Error>().map(csv::Error::kind) {
            Some(csv::ErrorKind::Io(error)) => Some(error),
            _ => cause.downcast_ref::<std::io::Error>(),
        }
    });
    // Whoever closed the pipe has all the output that they want.
    if io.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        return 0;
    }
    note(format!("error: {error:#}"));
    1
}

/// Writes a result. Unlike `print!`, it does not panic on a closed pipe.
fn print(result: impl AsRef<[u8]>) -> Result<()> {
    let mut out = std::io::stdout().lock();
    out.write_all(result.as_ref())?;
    Ok(out.flush()?)
}

fn note(line: impl AsRef<str>) {
    _ = writeln!(std::io::stderr(), "{}", line.as_ref());
}
