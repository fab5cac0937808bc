//! Lists and tables as people and spreadsheets save them.

use anyhow::{Result, bail, ensure};

use super::anki;

/// A table's rows below its header, if it has one. Cells are trimmed and empty rows dropped.
pub struct Sheet {
    /// Lower-cased, and empty if no row holds a name that the caller knows.
    header: Vec<String>,
    pub rows: Vec<Row>,
    /// Whether its cells are text, and not Anki's HTML.
    is_plain: bool,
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
/// Far more than any dictionary or table of forms has.
pub const MOST_ROWS: usize = 10_000_000;
/// On average.
const CELLS_PER_ROW: usize = 16;

impl Sheet {
    /// The header holds one of `names`, of which the first is never taken for an item.
    pub fn parse(text: &str, names: &[&str]) -> Result<Self> {
        Self::within(text, names, MOST_ROWS)
    }

    /// Refuses more than `most` rows, before it has spent memory on the rest.
    pub fn within(text: &str, names: &[&str], most: usize) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let anki = anki::Header::of(&text);
        if anki.length > 0 {
            return Self::of_anki(&text, anki, most);
        }
        let is_name = |cell: &str| {
            let cell = normal(cell);
            names.iter().any(|name| normal(name) == cell)
        };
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
        let mut rows = split(&text, separator.unwrap_or(b'\t'), most, false)?;
        let is_header = |at: usize| {
            let filled = |row: &Row| row.cells.iter().filter(|cell| !cell.is_empty()).count();
            let named = rows[at].cells.iter().filter(|cell| is_name(cell)).count();
            // "Term" may be a word of the list. Under a header, rows are wider than the title above it.
            let is_under_title = rows[..at].iter().all(|above| filled(above) < filled(&rows[at]));
            // In "in return,back" the name is a phrase's gloss.
            let glosses_phrase = matches!(&rows[at].cells[..], [phrase, gloss, ..] if phrase.contains(' ') && is_name(gloss) && [phrase, gloss].iter().any(|cell| cell.starts_with(char::is_lowercase)));
            named > 1
                || named == 1
                    && !glosses_phrase
                    && (is_under_title
                        || filled(&rows[at]) == 1 && normal(&rows[at].cells[0]) == names[0])
        };
        let header = (0..rows.len().min(HEADER_WITHIN)).find(|&at| is_header(at));
        let header = header.and_then(|at| rows.drain(..=at).next_back()).map(|row| row.cells);
        let header: Vec<_> = header.unwrap_or_default().iter().map(|cell| normal(cell)).collect();
        let is_wider =
            |row: &&Row| row.cells.iter().skip(header.len()).any(|cell| !cell.is_empty());
        if let Some(row) =
            rows.iter().find(is_wider).filter(|_| header.len() > 1 && separator != Some(b'\t'))
        {
            bail!(
                "line {} has more cells than the header; put quotation marks around a cell that holds the separator",
                row.line
            );
        }
        Ok(Self { header, rows, is_plain: separator != Some(b'\t') || !anki::has_markup(&text) })
    }

    fn of_anki(text: &str, anki: anki::Header, most: usize) -> Result<Self> {
        let (lines, separator) =
            (text[..anki.length].lines().count() as u64, anki.separator.unwrap_or(b'\t'));
        let fields = |cells: Vec<String>| {
            (0..)
                .zip(cells)
                .filter(|(at, _)| !anki.others.contains(at))
                .map(|(_, cell)| cell)
                .collect::<Vec<_>>()
        };
        let names =
            anki.names.iter().flat_map(|names| names.split(char::from(separator))).map(normal);
        let rows = split(&text[anki.length..], separator, most, true)?.into_iter();
        let rows =
            rows.map(|row| Row { line: row.line + lines, cells: fields(row.cells) }).collect();
        Ok(Self { header: fields(names.collect()), rows, is_plain: anki.is_plain })
    }

    /// A cell as text. Lute puts zero-width spaces between words, and Anki writes HTML.
    pub fn text(&self, row: &Row, column: usize) -> String {
        let cell = row.get(column).replace('\u{200b}', "");
        if !self.is_plain && cell.contains(['<', '&', '[', '{']) {
            anki::plain(&cell)
        } else {
            cell
        }
    }

    pub fn header(&self) -> &[String] {
        &self.header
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
        self.header.iter().position(|cell| *cell == normal(name))
    }
}

/// Without case, quotation marks or a plural ending.
fn normal(name: &str) -> String {
    name.trim().trim_matches('"').trim().to_lowercase().trim_end_matches('s').into()
}

fn split(text: &str, separator: u8, most: usize, quotes_well: bool) -> Result<Vec<Row>> {
    let (cells, most_cells) =
        (memchr::memchr_iter(separator, text.as_bytes()).count(), most.max(1000) * CELLS_PER_ROW);
    ensure!(
        cells <= most_cells,
        "it has {cells} cells, and the limit is {most_cells}; leave out the columns that are not needed"
    );
    let pattern = |pattern: &str| {
        super::pattern(&pattern.replace('S', &regex::escape(&char::from(separator).to_string())))
    };
    let tight = pattern(r#"S +""#).replace_all(text, format!("{}\"", char::from(separator)));
    let sound = pattern(r#"^(?:(?:"(?:[^"]|"")*" *|[^"S\n][^S\n]*)?(?:[S\n]|$))*"#)
        .find(&tight)
        .map_or(0, |found| found.end());
    // Tab-separated files are seldom quoted, so a stray quotation mark in one is just text.
    // Two of them are not a cell, if what lies between them has a row's end and the next row's tab.
    let spans_rows = || {
        tight
            .split('"')
            .skip(1)
            .step_by(2)
            .any(|quoted| quoted.split_once('\n').is_some_and(|(_, rest)| rest.contains('\t')))
    };
    let quoting = sound == tight.len() && (quotes_well || separator != b'\t' || !spans_rows());
    let line = 1 + tight[..sound].matches('\n').count();
    ensure!(
        quoting || separator == b'\t',
        "line {line} has a quotation mark that is not closed at the end of its cell"
    );
    let text = if quoting { &tight } else { text };
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator).quoting(quoting).has_headers(false).flexible(true);
    let mut rows = Vec::new();
    for record in reader.from_reader(text.as_bytes()).records() {
        let record = record?;
        let line = record.position().map_or(0, |at| at.line());
        let cells: Vec<_> = record.iter().map(|cell| unguard(cell.trim()).to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push(Row { line, cells });
        }
        ensure!(
            rows.len() <= most + HEADER_WITHIN,
            "it has more rows than the limit of {most}; split it"
        );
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
