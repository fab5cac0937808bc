//! CoNLL-U, and cupt, which adds an eleventh column for multiword expressions.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

use super::documents::one_line;
use crate::language::phrasebook::Category;
use crate::text::composed;

pub const CUPT_HEADER: &str =
    "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n";

/// What `write` puts where a sentence's number in the whole output belongs. No text has it.
pub const NUMBER: char = '\0';

/// One sentence as its file has it. Positions count the rows with a plain number, from 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sentence {
    lines: Vec<String>,
    /// Each written word's place in the passage's text, and its rows: French "au" has two.
    words: Vec<(usize, Range<usize>)>,
}

/// The sentences of `rows`, and their written words as tokenized text.
pub fn parse(rows: &str, first_line: usize) -> Result<(String, Vec<Sentence>)> {
    let (mut text, mut sentences, mut open) = (String::new(), Vec::new(), Sentence::default());
    let (mut position, mut covered) = (0, 0);
    for (number, line) in (first_line..).zip(rows.lines().chain([""])) {
        if line.trim().is_empty() {
            if !open.words.is_empty() {
                text.push('\n');
                sentences.push(std::mem::take(&mut open));
            }
            (position, covered) = (0, 0);
            continue;
        }
        if !line.starts_with('#') {
            let columns: Vec<_> = line.split('\t').collect();
            let found = columns.len();
            ensure!(found >= 10, "line {number} has {found} tab-separated columns; CoNLL-U has 10");
            let bounds: Vec<_> = columns[0].split('-').map(str::parse::<u16>).collect();
            let (rows, is_word) = match bounds[..] {
                [Ok(_)] => (1, true),
                [Ok(first), Ok(last)] if first <= last => (usize::from(last - first) + 1, false),
                _ if columns[0].contains('.') => (0, false),
                _ => bail!("line {number} starts with {:?}, not a token's number", columns[0]),
            };
            if rows > 0 && position >= covered {
                covered = position + rows;
                open.words.push((text.len(), position..covered));
                let form = if columns[1].is_empty() { "_" } else { columns[1] };
                text.extend([&form.replace(|c: char| c.is_ascii_whitespace(), "\u{a0}"), " "]);
            }
            position += usize::from(is_word);
        }
        if !line.starts_with("# global.columns") {
            open.lines.push(line.into());
        }
    }
    Ok((text, sentences))
}

impl Sentence {
    /// A sentence of bare tokens, each with its place in the text. The validator demands a class and a
    /// tree, so every word is an `X` that hangs on the first.
    pub fn of_tokens<'a>(text: &str, tokens: impl Iterator<Item = (usize, &'a str)>) -> Self {
        let plain = |text: &str| one_line(&composed(text));
        let mut sentence = Self { lines: vec![format!("# text = {}", plain(text))], words: vec![] };
        let mut tokens = tokens.enumerate().peekable();
        while let Some((position, (start, form))) = tokens.next() {
            let is_joined = tokens.peek().is_some_and(|(_, (next, _))| *next == start + form.len());
            let (head, misc) = (
                if position == 0 { "0\troot" } else { "1\tdep" },
                if is_joined { "SpaceAfter=No" } else { "_" },
            );
            sentence.lines.push(format!(
                "{}\t{}\t_\tX\t_\t_\t{head}\t_\t{misc}",
                position + 1,
                plain(form)
            ));
            sentence.words.push((start, position..position + 1));
        }
        sentence
    }

    /// The positions of the rows whose words start within `bytes` of the text.
    pub fn positions(&self, bytes: Range<usize>) -> impl Iterator<Item = usize> {
        let first = self.words.partition_point(|(start, _)| *start < bytes.start);
        let words = self.words[first..].iter().take_while(move |(start, _)| *start < bytes.end);
        words.flat_map(|(_, rows)| rows.clone())
    }

    /// The expressions that the eleventh column marks.
    pub fn expressions(&self) -> Vec<Vec<usize>> {
        let mut members = BTreeMap::<&str, Vec<usize>>::new();
        for (position, row) in self.lines.iter().filter(|line| is_word_row(line)).enumerate() {
            let codes = row.split('\t').nth(10).unwrap_or("*").trim().split(';');
            for code in codes.filter(|code| !matches!(*code, "*" | "_" | "")) {
                members.entry(code.split(':').next().unwrap_or(code)).or_default().push(position);
            }
        }
        members.into_values().collect()
    }

    /// Appends the sentence as cupt, with `expressions` in the eleventh column.
    pub fn write(&self, expressions: &[(Vec<usize>, Option<Category>)], out: &mut String) {
        let mut codes = foldhash::HashMap::default();
        for (number, (positions, category)) in (1..).zip(expressions) {
            codes.extend(positions.iter().map(|&position| (position, format!("{number}"))));
            codes.extend(
                positions.first().map(|&first| (first, format!("{number}:{}", label(*category)))),
            );
        }
        let mut positions = 0..;
        // The validator wants this kind of id, and no other beside it.
        let has_id = self.lines.iter().any(|line| line.starts_with("# source_sent_id"));
        let plain_id = |line: &str| {
            Some(line.strip_prefix("# sent_id")?.trim_start_matches([' ', '=']).replace(' ', "_"))
                .filter(|_| !has_id)
        };
        if !has_id {
            let _ = writeln!(
                out,
                "# source_sent_id = . . {}",
                self.lines.iter().find_map(|line| plain_id(line)).unwrap_or(NUMBER.into())
            );
        }
        for line in self.lines.iter().filter(|line| plain_id(line).is_none()) {
            if line.starts_with('#') {
                out.extend([line, "\n"]);
                continue;
            }
            let code = is_word_row(line).then(|| codes.get(&positions.next()?)).flatten();
            out.extend(line.split('\t').take(10).flat_map(|column| [column, "\t"]));
            let _ = writeln!(out, "{}", code.map_or("*", String::as_str));
        }
        out.push('\n');
    }
}

fn is_word_row(line: &str) -> bool {
    line.split('\t').next().is_some_and(|id| id.parse::<u16>().is_ok())
}

/// PARSEME's name for a category.
fn label(category: Option<Category>) -> &'static str {
    match category {
        Some(Category::PhrasalVerb) => "VPC.full",
        Some(Category::ReflexiveVerb) => "IRV",
        Some(Category::PrepositionalVerb) => "IAV",
        Some(Category::LightVerb) => "LVC.full",
        Some(Category::VerbalIdiom) => "VID",
        Some(Category::Adjective) => "AdjID",
        Some(Category::Adverb) => "AdvID",
        Some(Category::Preposition) => "AdpID",
        Some(Category::Conjunction | Category::Frame) => "ConjID",
        Some(Category::Formula) => "IntjID",
        Some(Category::Noun | Category::Name | Category::Collocation) | None => "NID",
    }
}
