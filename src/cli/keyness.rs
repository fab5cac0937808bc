use std::path::PathBuf;

use anyhow::Result;

use super::options::{ModelOption, ThreadsOption, open_corpus, parse_score};
use super::rows::LimitedOption;
use crate::explore::keyness::{KeyPhrase, keyness};
use crate::find::{Method, Selection};
use crate::formats::ReadOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files or folders whose own phrases are wanted
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The files or folders to compare them with
    #[arg(long, required = true, num_args = 1.., value_name = "FILES")]
    against: Vec<PathBuf>,
    #[arg(long, default_value = "phrases")]
    method: Method,
    /// Leave out uses that score lower, from 0 to 1
    #[arg(long, value_parser = parse_score, value_name = "SCORE")]
    min_score: Option<f32>,
    /// How often the first files must have a phrase
    #[arg(long, default_value_t = 1, value_name = "N")]
    min_count: u64,
    #[command(flatten)]
    output: LimitedOption,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    model: ModelOption,
    #[command(flatten)]
    input: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        self.threads.apply()?;
        let (mut own, other) =
            (open_corpus(&self.files, &self.input)?, open_corpus(&self.against, &self.input)?);
        let finder = &self.model.for_corpus(&mut own)?.finder;
        let selection = Selection { min_score: self.min_score, ..self.method.into() };
        let phrases = keyness(finder, &selection, [&own, &other], self.min_count)?;
        self.output
            .format
            .print_like(phrases.into_iter().take(self.output.limit()), Some(KeyPhrase::default()))
    }
}
