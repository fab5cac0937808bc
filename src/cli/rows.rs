//! Prints rows as a table, as TSV or as JSON. A row's fields are the columns.

use std::io::{BufWriter, Write};

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::formats::sheet::guard;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Tsv,
    /// An array of rows
    Json,
}

#[derive(clap::Args)]
pub struct FormatOption {
    #[arg(long, default_value = "table")]
    pub format: Format,
}

#[derive(clap::Args)]
pub struct LimitedOption {
    /// The most rows [default: 50 in a table, and otherwise all]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    #[arg(long, default_value = "table")]
    pub format: Format,
}

impl LimitedOption {
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(if self.format == Format::Table { 50 } else { usize::MAX })
    }
}

/// Writes rows as they come. Only a table has to wait for the last.
pub struct Rows<W> {
    format: Format,
    out: W,
    table: Table,
    has_header: bool,
}

impl<W: Write> Rows<W> {
    pub fn new(format: Format, out: W) -> Self {
        Self { format, out, table: Table::new(), has_header: false }
    }

    fn header(&mut self, row: &Map<String, Value>) -> Result<()> {
        if self.format == Format::Tsv {
            writeln!(self.out, "{}", row.keys().join("\t"))?;
        }
        self.table.load_style(presets::NOTHING).set_header(row.keys());
        for (column, (name, value)) in self.table.column_iter_mut().zip(row) {
            column.set_padding((0, 2));
            // A concordance's left context ends at its match.
            column.set_cell_alignment(if value.is_number() || name == "left" {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
        }
        Ok(())
    }

    pub fn push(&mut self, row: &impl Serialize) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_header, true);
        if self.format == Format::Json {
            self.out.write_all(if is_first { b"[\n" } else { b",\n" })?;
            return Ok(self.out.write_all(&serde_json::to_vec(row)?)?);
        }
        let row = fields(row)?;
        if is_first {
            self.header(&row)?;
        }
        let mut cells = row.values().map(|value| self.format.cell(value));
        match self.format {
            Format::Tsv => writeln!(self.out, "{}", cells.join("\t"))?,
            _ => _ = self.table.add_row(cells),
        }
        Ok(())
    }

    /// If there was no row, a TSV gets the header of one `like` them, so that programs can still read it.
    pub fn finish(mut self, like: Option<impl Serialize>) -> Result<()> {
        match (self.format, self.has_header, like) {
            (Format::Json, has_rows, _) => {
                writeln!(self.out, "{}\n]", if has_rows { "" } else { "[" })?
            }
            (Format::Table, true, _) => writeln!(self.out, "{}", self.table.trim_fmt())?,
            (Format::Tsv, false, Some(row)) => self.header(&fields(&row)?)?,
            _ => {}
        }
        Ok(self.out.flush()?)
    }
}

impl Format {
    pub fn stream(self) -> Rows<impl Write> {
        Rows::new(self, BufWriter::new(std::io::stdout()))
    }

    pub fn print<T: Serialize>(self, rows: impl IntoIterator<Item = T>) -> Result<()> {
        self.print_like(rows, None)
    }

    pub fn print_like<T: Serialize>(
        self,
        rows: impl IntoIterator<Item = T>,
        like: Option<T>,
    ) -> Result<()> {
        let mut out = self.stream();
        rows.into_iter().try_for_each(|row| out.push(&row))?;
        out.finish(like)
    }

    pub fn write<T: Serialize>(
        self,
        rows: impl IntoIterator<Item = T>,
        out: &mut impl Write,
    ) -> Result<()> {
        let mut out = Rows::new(self, out);
        rows.into_iter().try_for_each(|row| out.push(&row))?;
        out.finish(None::<T>)
    }

    fn cell(self, value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::Array(items) => items.iter().map(|item| self.cell(item)).join(", "),
            // Control characters would break a row, or command the terminal.
            Value::String(text) if self == Self::Table => text.replace(char::is_control, " "),
            // R takes a quotation mark anywhere in a cell for the start of a quoted stretch.
            Value::String(text) => match guard(&text.replace(char::is_control, " ")) {
                text if text.contains('"') => format!("\"{}\"", text.replace('"', "\"\"")),
                text => text,
            },
            Value::Number(number) if self == Self::Table && number.is_f64() => {
                match number.as_f64().unwrap_or(0.0) {
                    small if small != 0.0 && small.abs() < 0.001 => format!("{small:.2e}"),
                    number => format!("{:?}", (number * 1e4).round() / 1e4),
                }
            }
            other => other.to_string(),
        }
    }
}

/// Going through text keeps 0.1f32 from becoming 0.10000000149.
fn fields(row: &impl Serialize) -> Result<Map<String, Value>> {
    Ok(serde_json::from_slice(&serde_json::to_vec(row)?)?)
}

/// The header and the rows, as a table shows them.
pub fn cells<T: Serialize>(rows: impl IntoIterator<Item = T>) -> Result<Vec<Vec<String>>> {
    let rows: Vec<_> = rows.into_iter().map(|row| fields(&row)).try_collect()?;
    let header = rows.first().map(|row| row.keys().cloned().collect());
    Ok(header
        .into_iter()
        .chain(rows.iter().map(|row| row.values().map(|value| Format::Table.cell(value)).collect()))
        .collect())
}
