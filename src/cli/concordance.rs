use std::path::PathBuf;

use anyhow::Result;

use super::options::{ModelOption, ThreadsOption, open_corpus};
use super::rows::FormatOption;
use crate::Side;
use crate::explore::concordance::{Line, Sought, lines};
use crate::formats::ReadOptions;

#[derive(clap::Args)]
pub struct Arguments {
    /// A word, or a phrase as a dictionary cites it. It is found in all its forms
    phrase: String,
    /// Files or folders [default: standard input]
    #[arg(default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    /// Find only these very words, side by side
    #[arg(long)]
    exact: bool,
    /// The most words and marks on each side
    #[arg(long, default_value_t = 7, value_name = "N")]
    context: u8,
    /// Order the lines by the words on this side, the nearest first [default: as in the text]
    #[arg(long, value_name = "SIDE")]
    sort: Option<Side>,
    #[command(flatten)]
    output: FormatOption,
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
        let mut corpus = open_corpus(&self.files, &self.input)?;
        let finder = &self.model.for_corpus(&mut corpus)?.finder;
        let (sought, mut rows, mut held) = (
            Sought::new(finder, &self.phrase, self.exact)?,
            self.output.format.stream(),
            Vec::new(),
        );
        let mut count = 0;
        lines(finder, &corpus, &sought, self.context.into(), |line| {
            count += 1;
            match self.sort {
                Some(_) => held.push(line),
                None => rows.push(&line)?,
            }
            Ok(())
        })?;
        held.sort_by_cached_key(|line| match self.sort {
            Some(Side::Left) => finder.language.words(&line.left).into_iter().rev().collect(),
            _ => finder.language.words(&line.right),
        });
        held.iter().try_for_each(|line| rows.push(line))?;
        if count == 0 {
            super::note("the text does not have it");
        }
        rows.finish(Some(Line::default()))
    }
}
