use std::io::IsTerminal;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::options::ModelOption;
use super::rows;
use crate::find::thousandths;
use crate::study::yomitan;
use crate::{Category, Level, Method, Model, PhraseKind, Summary};

#[derive(clap::Args)]
pub struct Arguments {
    /// Words that the entries must hold. The last may be unfinished
    query: Vec<String>,
    #[arg(long, default_value = "phrases")]
    method: Method,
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

#[derive(Serialize)]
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
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let name = self.model.name(&[])?;
        let (version, is_table) = (self.model.read(&name)?, self.format == Format::Table);
        let model = &*Box::leak(Box::new(Model::new(version.contents)));
        let limit = self.limit.unwrap_or(if is_table { 50 } else { usize::MAX });
        let page = model.search(&self.query.join(" "), self.method, 0, limit);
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
                    &version.id,
                )?);
            }
        };
        format.print(page.entries.iter().map(|Summary { label, score, gloss }| Row {
            phrase: &label.phrase,
            count: label.count,
            per_million: (model.finder.contents.per_million(label.count) * 1000.0).round() / 1000.0,
            score: thousandths(*score),
            kind: label.kind,
            id: (!is_table).then_some(&label.id),
            gloss: *gloss,
            category: label.category,
            level: label.level,
        }))?;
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
