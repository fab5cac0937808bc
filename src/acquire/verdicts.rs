//! Sentences, each with whether a parser could parse it.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use foldhash::HashSet;
use indicatif::ProgressBar;
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use super::link_grammar::{Grammar, Outcome, RUN};
use crate::formats::sheet::Sheet;
use crate::formats::{Corpus, Passage, read_text};
use crate::language::Language;
use crate::text::sentences;

/// A shorter sentence is mostly a heading or a fragment.
const FEWEST_WORDS: usize = 4;

pub struct Verdict {
    pub parsed: bool,
    pub sentence: String,
}

/// 1 or 0, as people and spreadsheets write them.
pub fn truth(cell: &str) -> Option<bool> {
    let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(cell));
    if is(&["1", "1.0", "true", "yes"]) {
        Some(true)
    } else {
        is(&["0", "0.0", "false", "no"]).then_some(false)
    }
}

pub fn parse(text: &str) -> Result<Vec<Verdict>> {
    const VERDICT: [&str; 4] = ["verdict", "parsed", "ok", "label"];
    let sheet = Sheet::parse(text, &VERDICT)?;
    let (verdict, first) = (
        sheet.column(&VERDICT, 0).unwrap_or(0),
        sheet.column(&["sentence", "text"], 1).unwrap_or(1),
    );
    let last = if sheet.has_header() { first + 1 } else { usize::MAX };
    let read = |row: &crate::formats::sheet::Row| match truth(row.get(verdict)) {
        Some(parsed) if !row.get(first).is_empty() => Ok(Verdict {
            parsed,
            sentence: row.cells[first..last.min(row.cells.len())].join(" , "),
        }),
        _ => bail!("line {} is not 1 or 0, a tab, and a sentence", row.line),
    };
    sheet.rows.iter().map(read).collect()
}

pub fn read(path: &Path, encoding: Option<&'static encoding_rs::Encoding>) -> Result<Vec<Verdict>> {
    parse(&read_text(path, encoding)?).with_context(|| format!("cannot read {}", path.display()))
}

/// A corpus's distinct sentences of at most `max_words`, each on one line, in an order that is
/// random but always the same.
pub fn sentences_of(corpus: &Corpus, language: &Language, max_words: usize) -> Result<Vec<String>> {
    let mut all = Vec::new();
    let split = |passage: &Passage| {
        let mut tokens = Vec::new();
        passage.tokenize(language, &mut tokens);
        let fitting = sentences(&tokens).filter(|sentence| {
            (FEWEST_WORDS..=max_words)
                .contains(&tokens[sentence.clone()].iter().filter(|token| token.is_word()).count())
        });
        let texts = fitting.map(|sentence| {
            &passage.text[tokens[sentence.start].span().start..tokens[sentence.end].span().end]
        });
        let lines = texts.map(|text| {
            text.replace('_', " ")
                .replace('’', "'")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        });
        lines.map(|line| (xxh3_64(line.as_bytes()), line)).collect::<Vec<_>>()
    };
    corpus.batches(&ProgressBar::hidden(), |passages| {
        all.par_extend(passages.par_iter().flat_map_iter(split));
        Ok(())
    })?;
    ensure!(!all.is_empty(), "the text has no sentence of {FEWEST_WORDS} to {max_words} words");
    all.par_sort_unstable();
    all.dedup();
    Ok(all.into_iter().map(|(_, sentence)| sentence).collect())
}

/// Parses the sentences that the file at `path` lacks, and appends their verdicts as they come.
/// Returns how many timed out. Those get no verdict.
pub fn judge(
    path: &Path,
    sentences: &[String],
    grammar: &Grammar,
    bar: &ProgressBar,
) -> Result<usize> {
    let in_file = || format!("cannot write {}", path.display());
    let mut file = OpenOptions::new().append(true).create(true).open(path).with_context(in_file)?;
    let mut done = std::fs::read(path)?;
    let whole = memchr::memrchr(b'\n', &done).map_or(0, |end| end + 1);
    if let [b'0' | b'1', rest @ ..] = &done[whole..]
        && let rest = rest.strip_prefix(b"\t").unwrap_or(rest)
        && sentences.iter().any(|sentence| sentence.as_bytes().starts_with(rest))
    {
        // An interrupted run left half a line.
        done.truncate(whole);
        file.set_len(whole as u64)?;
    }
    let is_ours = str::from_utf8(&done).is_ok_and(|text| {
        text.lines().all(|line| line.starts_with(['0', '1']) && line[1..].starts_with('\t'))
    });
    ensure!(
        is_ours,
        "{} holds something other than verdicts that this command wrote; name a new file",
        path.display()
    );
    if done.len() > whole {
        file.write_all(b"\n").with_context(in_file)?;
    }
    let done: HashSet<_> = str::from_utf8(&done)?.lines().map(|line| &line[2..]).collect();
    let waiting: Vec<_> =
        sentences.iter().map(String::as_str).filter(|sentence| !done.contains(sentence)).collect();
    bar.set_length(sentences.len() as u64);
    bar.set_position((sentences.len() - waiting.len()) as u64);
    let file = Mutex::new(file);
    let run = |run: &[&str]| {
        let (mut lines, mut timed_out) = (String::new(), 0);
        for (sentence, outcome) in run.iter().zip(grammar.run(run)?) {
            match outcome {
                Outcome::TimedOut => timed_out += 1,
                _ => lines.extend([
                    if outcome == Outcome::Failed { "0\t" } else { "1\t" },
                    sentence,
                    "\n",
                ]),
            }
        }
        file.lock().expect("no holder panics").write_all(lines.as_bytes()).with_context(in_file)?;
        bar.inc(run.len() as u64);
        Ok(timed_out)
    };
    waiting.chunks(RUN).par_bridge().map(run).sum()
}
