use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::options::{ModelOption, open_corpus, parse_score, read_list};
use super::{print, rows};
use crate::formats::ReadOptions;
use crate::study::{StudyPhrase, export, study};

#[derive(clap::Args)]
pub struct Arguments {
    /// A book, a film's subtitles or any other text, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Phrases to leave out: a plain list, a table, or Lute's or Anki's export
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Leave out the phrases that are easier than this
    #[arg(long, ignore_case = true)]
    level: Option<crate::Level>,
    /// The most phrases [default: 50 in a table, and otherwise all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Leave out uses that score lower, from 0 to 1
    #[arg(long, value_parser = parse_score, value_name = "SCORE")]
    min_score: Option<f32>,
    #[arg(long, default_value = "table")]
    format: Format,
    /// The language's name in your Lute [default: its English name]
    #[arg(long, value_name = "NAME")]
    lute_language: Option<String>,
    #[command(flatten)]
    model: ModelOption,
    #[command(flatten)]
    input: ReadOptions,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    /// Lute's term import
    Lute,
    /// Anki's text import
    Anki,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (passages, known) = (
            open_corpus(&self.files, &self.input)?.passages()?,
            read_list(self.known.as_deref(), &self.input)?,
        );
        let finder = &self.model.load(&self.model.name(&passages)?)?.finder;
        let mut phrases = study(finder, &passages, &known, self.min_score, self.level);
        match phrases.len() {
            0 => super::note("the text has no phrases to learn"),
            found @ 51.. if self.format == Format::Table && self.limit.is_none() => {
                super::note(format!("the best 50 of {found} phrases; --limit shows more"));
                phrases.truncate(50);
            }
            _ => phrases.truncate(self.limit.unwrap_or(usize::MAX)),
        }
        let row = |phrase: &StudyPhrase| {
            let StudyPhrase { phrase, count, level, gloss, example, .. } = phrase;
            json!({"phrase": phrase, "count": count, "level": level, "gloss": gloss, "example": example})
        };
        let lute_language = self.lute_language.unwrap_or(export::lute_language(&finder.language));
        match self.format {
            Format::Table => rows::Format::Table.print(phrases.iter().map(row)),
            Format::Json => rows::Format::Json.print(phrases),
            Format::Lute => print(export::lute(&phrases, &lute_language)),
            Format::Anki => print(export::anki(&phrases, &finder.language)),
        }
    }
}
