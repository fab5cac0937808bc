use std::io::IsTerminal;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::options::ModelOption;
use super::rows;
use crate::find::thousandths;
use crate::study::yomitan;
use crate::{Category, Level, Method, Order, PhraseKind, Query, Summary};

#[derive(clap::Args)]
pub struct Arguments {
    /// Words that the entries must hold, of which the last may be unfinished, or a pattern such as 'a * of'
    query: Vec<String>,
    #[arg(long, default_value = "phrases")]
    method: Method,
    #[arg(long)]
    category: Option<Category>,
    #[arg(long, ignore_case = true)]
    level: Option<Level>,
    /// The fewest words in an entry
    #[arg(long, value_name = "N")]
    min_words: Option<u8>,
    /// The most
    #[arg(long, value_name = "N")]
    max_words: Option<u8>,
    /// How often the corpus must have it
    #[arg(long, default_value_t = 0, value_name = "N")]
    min_count: u64,
    #[arg(long, default_value = "count")]
    order: Order,
    /// The most entries [default: 50 in a table, and otherwise all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[arg(long, default_value = "table")]
    format: Format,
    #[command(flatten)]
    model: ModelOption,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Table,
    Tsv,
    Json,
    /// A dictionary for Yomitan, as a zip file
    Yomitan,
}

#[derive(Default, Serialize)]
struct Row<'a> {
    phrase: &'a str,
    count: u64,
    per_million: f32,
    score: f32,
    kind: PhraseKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    gloss: Option<&'a str>,
    category: Option<Category>,
    level: Option<Level>,
    association: Option<f32>,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let name = self.model.name(&[])?;
        let (model, is_table) = (self.model.load(&name)?, self.format == Format::Table);

        let limit = self.limit.unwrap_or(if is_table { 50 } else { usize::MAX });
        let Self { method, category, level, min_words, max_words, min_count, order, .. } = self;
        let page = model.query(
            &Query {
                text: self.query.join(" "),
                method,
                category,
                level,
                min_words,
                max_words,
                min_count,
                order,
            },
            0,
            limit,
        );
        let format = match self.format {
            Format::Table => rows::Format::Table,
            Format::Tsv => rows::Format::Tsv,
            Format::Json => rows::Format::Json,
            Format::Yomitan => {
                ensure!(
                    !std::io::stdout().is_terminal(),
                    "this format is a zip file; add `> phrases.zip`"
                );
                let title = format!("Phrasewise {name}");
                return super::print(yomitan::dictionary(
                    &model.finder,
                    self.method,
                    &page.entries,
                    &title,
                    &self.model.read(&name)?.id,
                )?);
            }
        };
        let rows = page.entries.iter().map(|Summary { label, score, association, gloss }| Row {
            phrase: &label.phrase,
            count: label.count,
            per_million: (model.finder.contents.per_million(label.count) * 1000.0).round() / 1000.0,
            score: thousandths(*score),
            kind: label.kind,
            id: (!is_table).then_some(&label.id),
            gloss: *gloss,
            category: label.category,
            level: label.level,
            association: *association,
        });
        format.print_like(rows, Some(Row { id: Some(""), ..Row::default() }))?;
        match (page.entries.len(), page.next) {
            (0, None) => super::note("no entry matches"),
            (_, Some(_)) if self.limit.is_none() => {
                super::note("there are more; raise --limit, or use --format tsv")
            }
            _ => {}
        }
        Ok(())
    }
}
