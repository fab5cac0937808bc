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

impl Format {
    pub fn print<T: Serialize>(self, rows: impl IntoIterator<Item = T>) -> Result<()> {
        let mut out = BufWriter::new(std::io::stdout().lock());
        self.write(rows, &mut out)?;
        Ok(out.flush()?)
    }

    pub fn write<T: Serialize>(
        self,
        rows: impl IntoIterator<Item = T>,
        out: &mut impl Write,
    ) -> Result<()> {
        if self == Self::Json {
            out.write_all(b"[")?;
            for (number, row) in rows.into_iter().enumerate() {
                out.write_all(if number == 0 { b"\n" } else { b",\n" })?;
                out.write_all(&serde_json::to_vec(&row)?)?;
            }
            return Ok(out.write_all(b"\n]\n")?);
        }
        let mut table = Table::new();
        for (number, row) in rows.into_iter().enumerate() {
            let row = fields(&row)?;
            let cells = row.values().map(|value| self.cell(value));
            match (self, number) {
                (Self::Tsv, 0) => {
                    writeln!(out, "{}\n{}", row.keys().join("\t"), { cells }.join("\t"))?
                }
                (Self::Tsv, _) => writeln!(out, "{}", { cells }.join("\t"))?,
                (_, 0) => {
                    table.load_style(presets::NOTHING).set_header(row.keys()).add_row(cells);
                    for (column, value) in table.column_iter_mut().zip(row.values()) {
                        column.set_padding((0, 2));
                        column.set_cell_alignment(if value.is_number() {
                            CellAlignment::Right
                        } else {
                            CellAlignment::Left
                        });
                    }
                }
                _ => _ = table.add_row(cells),
            }
        }
        if !table.is_empty() {
            writeln!(out, "{}", table.trim_fmt())?;
        }
        Ok(())
    }

    fn cell(self, value: &Value) -> String {
        match value {
            Value::Null => String::new(),
            Value::Array(items) => items.iter().map(|item| self.cell(item)).join(", "),
            // Control characters would break a row, or command the terminal.
            Value::String(text) if self == Self::Table => text.replace(char::is_control, " "),
            Value::String(text) if text.starts_with('"') => {
                format!("\"{}\"", text.replace(char::is_control, " ").replace('"', "\"\""))
            }
            Value::String(text) => guard(&text.replace(char::is_control, " ")),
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
