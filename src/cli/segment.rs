use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::formats::{Format, Printer};
use super::options::{ModelOption, ThreadsOption, parse_score, read_list};
use crate::find::{Lists, Method, Selection, Text};
use crate::formats::conllu::CUPT_HEADER;
use crate::formats::{Corpus, Passage, ReadOptions};
use crate::text::{Offsets, Token};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files or folders [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[arg(long, default_value = "phrases")]
    method: Method,
    /// Leave out units that score lower, from 0 to 1
    #[arg(long, value_parser = parse_score, value_name = "SCORE")]
    min_score: Option<f32>,
    /// A list of phrases to find wherever they occur
    #[arg(long, value_name = "FILE")]
    always: Option<PathBuf>,
    /// A list of phrases to leave out
    #[arg(long, value_name = "FILE")]
    never: Option<PathBuf>,
    #[arg(long, default_value = "joined")]
    format: Format,
    /// Give each unit of `json` its gloss
    #[arg(long)]
    glosses: bool,
    /// What joins a unit's words in `joined`
    #[arg(long, default_value = "_")]
    joiner: String,
    /// What the spans of `json` count
    #[arg(long, default_value = "utf16")]
    offsets: Offsets,
    #[command(flatten)]
    threads: ThreadsOption,
    #[command(flatten)]
    model: ModelOption,
    #[command(flatten)]
    input: ReadOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let is_plain = !self.joiner.is_empty()
            && !self.joiner.contains(|c: char| c.is_whitespace() || c == '\\');
        ensure!(is_plain, "--joiner must be one character or more, with no space or backslash");
        self.threads.apply()?;
        let (corpus, finder) =
            (Corpus::open(&self.files, self.input.clone())?, &self.model.load()?.finder);
        let lists = Lists::new(
            finder,
            &read_list(self.always.as_deref(), &self.input)?,
            &read_list(self.never.as_deref(), &self.input)?,
        )?;
        let selection = Selection {
            method: self.method,
            min_score: self.min_score,
            lists,
            glosses: self.glosses,
        };
        let printer = Printer {
            finder,
            selection: &selection,
            format: self.format,
            joiner: &self.joiner,
            offsets: self.offsets,
        };
        if self.format == Format::Cupt {
            super::print(CUPT_HEADER)?;
        }
        let segment = |tokens: &mut Vec<Token>, passage: &Passage| {
            passage.tokenize(&finder.language, tokens);
            printer.passage(
                passage,
                tokens,
                &finder.find(Text { source: &passage.text, tokens }, &selection),
            )
        };
        corpus.batches(&ProgressBar::hidden(), |passages| {
            passages
                .par_iter()
                .map_init(Default::default, segment)
                .collect::<Vec<_>>()
                .into_iter()
                .try_for_each(super::print)
        })
    }
}
