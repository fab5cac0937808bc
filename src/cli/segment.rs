use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::formats::{Format, Printer};
use super::options::{ModelOption, ThreadsOption, open_corpus, parse_score, read_list};
use super::stitcher::Stitcher;
use crate::find::{Lists, Method, Selection};
use crate::formats::conllu::CUPT_HEADER;
use crate::formats::{Passage, ReadOptions};
use crate::language::identify;
use crate::store::Name;
use crate::store::choice::{self, Stored};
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
    /// In `tokens`, put words in lower case, and leave out punctuation and numbers
    #[arg(long)]
    words_only: bool,
    /// What joins a unit's words in `joined` and `tokens`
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
        let corpus = open_corpus(&self.files, &self.input)?;
        let (always, never) = (
            read_list(self.always.as_deref(), &self.input)?,
            read_list(self.never.as_deref(), &self.input)?,
        );
        let printer = |name: &str| -> Result<_> {
            let finder = &self.model.load(&name.parse()?)?.finder;
            let selection = Selection {
                method: self.method,
                min_score: self.min_score,
                lists: Lists::new(finder, &always, &never)?.into(),
                glosses: self.glosses,
            };
            Ok(Printer {
                finder,
                selection,
                format: self.format,
                joiner: &self.joiner,
                offsets: self.offsets,
                words_only: self.words_only,
            })
        };
        let mut printers = HashMap::new();
        if let Some(name) = self.model.given() {
            printers.insert(name.to_string(), printer(name.as_str())?);
        }
        if self.format == Format::Cupt {
            super::print(CUPT_HEADER)?;
        }
        let mut stitcher = Stitcher::new(self.format);
        self.model.among(|stored| {
            let mut follower = Follower::new(stored, self.model.given());
            corpus.batches(&ProgressBar::hidden(), |passages| {
                let names: Vec<_> =
                    passages.iter().map(|passage| follower.model(passage).to_owned()).collect();
                for name in &names {
                    if !printers.contains_key(name) {
                        printers.insert(name.clone(), printer(name)?);
                    }
                }
                let segment = |tokens: &mut Vec<Token>, (passage, name): (&Passage, &String)| {
                    printers[name].segment(passage, tokens)
                };
                let printed: Vec<_> =
                    passages.par_iter().zip(&names).map_init(Vec::new, segment).collect();
                passages
                    .iter()
                    .zip(printed)
                    .try_for_each(|(passage, printed)| super::print(stitcher.add(passage, printed)))
            })
        })??;
        super::print(stitcher.close())
    }
}

/// Follows the language of a stream. What is too short to tell goes with the text before it in its file.
struct Follower<'a> {
    stored: &'a [Stored<'a>],
    is_fixed: bool,
    model: String,
    /// The file whose language has been told.
    told: Option<usize>,
}

impl<'a> Follower<'a> {
    fn new(stored: &'a [Stored], given: Option<&Name>) -> Self {
        Self {
            stored,
            is_fixed: given.is_some(),
            model: given.map_or_else(|| choice::usual(stored), Name::to_string),
            told: None,
        }
    }

    fn model(&mut self, passage: &Passage) -> &str {
        let is_told = self.told == Some(passage.file);
        let is_aside = is_told && !passage.starts_document && passage.text.len() < identify::SAMPLE;
        if !self.is_fixed && !is_aside {
            match choice::of_text(self.stored, &passage.text, &self.model) {
                Some(model) => (self.model, self.told) = (model, Some(passage.file)),
                None if !is_told => self.model = choice::usual(self.stored),
                None => {}
            }
        }
        &self.model
    }
}
