//! Lists and tables as people and spreadsheets save them.

use anyhow::{Result, bail};

/// A table's rows below its header, if it has one. Cells are trimmed and empty rows dropped.
pub struct Sheet {
    /// Lower-cased, and empty if no row holds a name that the caller knows.
    header: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

/// A title and notes above the header take no more rows than this.
const HEADER_WITHIN: usize = 10;

impl Sheet {
    /// The header is the first row that holds one of `names`.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_name = |cell: &str| names.contains(&&*normal(cell));
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let top: Vec<_> = lines.take(HEADER_WITHIN).collect();
        let names_a_column = |line: &&&str| line.split(['\t', ',', ';', '|']).any(is_name);
        let sample = top.iter().find(names_a_column).map_or(&top[..], std::slice::from_ref);
        // Without a header, a plain list's phrases may hold commas: a separator must be on most lines.
        let unquoted: Vec<String> =
            sample.iter().map(|line| line.split('"').step_by(2).collect()).collect();
        let places =
            |separator: u8| unquoted.iter().filter_map(move |line| line.find(separator as char));
        let usual = b"\t;,|"
            .iter()
            .copied()
            .filter(|&separator| places(separator).count() * 2 > sample.len());
        // Glosses and sentences hold commas and semicolons, but the separator comes before them.
        let separator = usual.min_by_key(|&separator| {
            (separator != b'\t', places(separator).sum::<usize>() / places(separator).count())
        });
        let mut rows = split(&text, separator.unwrap_or(b'\t'))?;
        let header =
            rows.iter().take(HEADER_WITHIN).position(|row| row.cells.iter().any(|c| is_name(c)));
        let header = header.and_then(|at| rows.drain(..=at).next_back()).map(|row| row.cells);
        let header = header.unwrap_or_default().iter().map(|cell| normal(cell)).collect();
        Ok(Self { header, rows })
    }

    pub fn has_header(&self) -> bool {
        !self.header.is_empty()
    }

    /// The column headed by one of `names`. Without a header, it is column `position`.
    pub fn column(&self, names: &[&str], position: usize) -> Option<usize> {
        if self.header.is_empty() {
            return Some(position);
        }
        names.iter().find_map(|name| self.named(name))
    }

    pub fn named(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|cell| cell == name)
    }
}

fn normal(name: &str) -> String {
    name.trim().trim_matches('"').trim().to_lowercase()
}

fn split(text: &str, separator: u8) -> Result<Vec<Row>> {
    // Tab-separated files are seldom quoted, so a lone quotation mark in one is just text.
    let is_quoted = |cell: &str| {
        !cell.starts_with('"')
            || cell.matches('"').count().is_multiple_of(2) && cell.trim_end().ends_with('"')
    };
    let quoting = separator != b'\t' || text.split(['\t', '\n']).all(is_quoted);
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).quoting(quoting).has_headers(false).flexible(true);
    let mut rows = Vec::new();
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record?;
        let (line, start) = record.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let runs_on = record.iter().next_back().is_some_and(|cell| cell.ends_with('\n'));
        if runs_on && text[start..].matches('"').count() % 2 == 1 {
            bail!("line {line} opens a quotation mark that is never closed");
        }
        let cells: Vec<_> = record.iter().map(|cell| unguard(cell.trim()).to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells });
        }
    }
    Ok(rows)
}

const FORMULA: [char; 4] = ['=', '+', '-', '@'];

/// Keeps a spreadsheet from running a cell as a formula.
pub fn guard(cell: &str) -> String {
    let is_formula = cell.trim_start().starts_with(FORMULA) && cell.parse::<f64>().is_err();
    if is_formula { format!("'{cell}") } else { cell.into() }
}

fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA)).unwrap_or(cell)
}
