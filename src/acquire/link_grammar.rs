//! Link Grammar: running its parser, reading its dictionary, and writing a larger copy.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::predictor::Lexicon;
use crate::formats::read_text;

/// The sentences for one process, whose start costs as much as twenty of them.
pub const RUN: usize = 400;
/// The parser's own line buffer is not much longer.
const LONGEST_LINE: usize = 1000;
const DICTIONARY: &str = "4.0.dict";
const INSTALL: &str = "Link Grammar is not installed; install it with `apt install link-grammar` or `brew install link-grammar`";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    /// With about this many analyses.
    Parsed(f64),
    Failed,
    TimedOut,
}

/// A dictionary's folder, which is named after its language.
#[derive(Clone)]
pub struct Grammar {
    folder: PathBuf,
    timeout: u32,
}

impl Grammar {
    /// Without a folder, the system's dictionary for the language.
    pub fn open(folder: Option<&Path>, language: &str, timeout: u32) -> Result<Self> {
        Command::new("link-parser").arg("--version").output().context(INSTALL)?;
        let mut usual = ["/usr", "/usr/local", "/opt/homebrew"]
            .into_iter()
            .map(|root| Path::new(root).join("share/link-grammar").join(language));
        let folder = folder.map(Path::to_owned).or_else(|| usual.find(|folder| folder.exists()));
        let folder = folder.with_context(|| {
            format!("Link Grammar has no dictionary for {language}; name its folder with --grammar")
        })?;
        ensure!(folder.join(DICTIONARY).exists(), "{} has no {DICTIONARY}", folder.display());
        Ok(Self { folder: folder.canonicalize()?, timeout })
    }

    /// On all cores.
    pub fn parse(&self, sentences: &[&str]) -> Result<Vec<Outcome>> {
        let share = sentences.len().div_ceil(rayon::current_num_threads()).clamp(1, RUN);
        Ok(sentences
            .par_chunks(share)
            .map(|run| self.run(run))
            .collect::<Result<Vec<_>>>()?
            .concat())
    }

    /// In one process.
    pub fn run(&self, sentences: &[&str]) -> Result<Vec<Outcome>> {
        let mut input = tempfile::tempfile()?;
        for sentence in sentences {
            // The space keeps a leading !, %, * or : from being a command.
            writeln!(
                input,
                " {}",
                if sentence.len() > LONGEST_LINE {
                    ".".into()
                } else {
                    sentence.replace(char::is_control, " ")
                }
            )?;
        }
        input.rewind()?;
        let options = [
            "-null=0",
            "-panic=0",
            "-spell=0",
            "-echo",
            "-verbosity=1",
            "-graphics=0",
            "-limit=100",
        ];
        let mut command = Command::new("link-parser");
        let output = command
            .arg(&self.folder)
            .args(options)
            .arg(format!("-timeout={}", self.timeout))
            .stdin(input)
            .output()
            .context(INSTALL)?;
        let mut outcomes = read_outcomes(&String::from_utf8_lossy(&output.stdout));
        let complaints = String::from_utf8_lossy(&output.stderr);
        ensure!(
            !outcomes.is_empty(),
            "link-parser failed on {}: {}",
            self.folder.display(),
            complaints.trim()
        );
        // It crashed on the last sentence that it began. That one is unknown, and the rest go again.
        if outcomes.len() < sentences.len() {
            outcomes.pop();
            outcomes.push(Outcome::TimedOut);
            outcomes.extend(self.run(&sentences[outcomes.len()..])?);
        }
        outcomes
            .iter_mut()
            .zip(sentences)
            .filter(|(_, sentence)| sentence.len() > LONGEST_LINE)
            .for_each(|(outcome, _)| *outcome = Outcome::TimedOut);
        Ok(outcomes)
    }

    /// A lexical type is the formula of links that an entry gives its words.
    pub fn lexicon(&self) -> Result<Lexicon> {
        let mut lexicon = Lexicon::default();
        for (words, formula) in entries(&read_text(&self.folder.join(DICTIONARY), None)?) {
            for item in words.split_whitespace() {
                let listed = match item.strip_prefix('/').and_then(|path| path.split_once('/')) {
                    Some((_, path)) => read_text(&self.folder.join(path), None)?,
                    None => item.into(),
                };
                // What follows a full stop only tells a word's entries apart. Capitals name its classes.
                let words = listed.split_whitespace().filter_map(|word| word.split('.').next());
                let words = words.filter(|word| {
                    word.starts_with(char::is_alphabetic) && word.contains(char::is_lowercase)
                });
                words.for_each(|word| lexicon.add(&word.replace('_', " "), &formula));
            }
        }
        ensure!(
            !lexicon.entries.is_empty(),
            "{} has no entries",
            self.folder.join(DICTIONARY).display()
        );
        Ok(lexicon)
    }

    /// A copy under `parent`, with a new entry for each phrase and formula.
    pub fn extended<'a>(
        &self,
        parent: &Path,
        additions: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        std::fs::create_dir_all(parent)?;
        let folder = parent
            .canonicalize()?
            .join(self.folder.file_name().context("the grammar's folder has no name")?);
        ensure!(
            !folder.starts_with(&self.folder),
            "the new dictionary would overwrite {}; choose another --output",
            self.folder.display()
        );
        for entry in walkdir::WalkDir::new(&self.folder).follow_links(true) {
            let entry = entry?;
            let copy = folder.join(entry.path().strip_prefix(&self.folder)?);
            if entry.file_type().is_dir() {
                std::fs::create_dir_all(copy)?
            } else {
                std::fs::write(copy, std::fs::read(entry.path())?)?
            }
        }
        let mut dictionary =
            std::fs::OpenOptions::new().append(true).open(folder.join(DICTIONARY))?;
        writeln!(dictionary, "\n% Acquired by Phrasewise.")?;
        let first =
            std::fs::read_to_string(self.folder.join(DICTIONARY))?.matches(".pw").count() + 1;
        for ((phrase, formula), number) in additions.zip(first..) {
            let word: String = phrase
                .replace(' ', "_")
                .chars()
                .filter(|&c| c.is_alphanumeric() || "_'-.".contains(c))
                .collect();
            writeln!(dictionary, "{word}.pw{number}: {formula};")?;
        }
        Ok(Self { folder, timeout: self.timeout })
    }
}

/// Each echoed sentence starts with a space, and its result follows. Without one, it is unknown.
fn read_outcomes(output: &str) -> Vec<Outcome> {
    let (mut outcomes, mut analyses) = (Vec::new(), 0.0);
    for line in output.lines() {
        match outcomes.last_mut() {
            _ if line.starts_with(' ') => outcomes.push(Outcome::TimedOut),
            Some(last) if line.starts_with("No complete") => *last = Outcome::Failed,
            Some(last) if line.starts_with("Found ") => {
                *last = Outcome::Failed;
                let numbers: Vec<f64> =
                    line.split([' ', '(']).filter_map(|word| word.parse().ok()).collect();
                analyses = match numbers[..] {
                    [found, valid, sampled] => found * valid / sampled,
                    [.., valid] => valid,
                    [] => 1.0,
                };
            }
            Some(last) if line.contains("cost vector") => *last = Outcome::Parsed(analyses),
            Some(last @ Outcome::Failed) if line.contains("Timer is expired") => {
                *last = Outcome::TimedOut
            }
            _ => {}
        }
    }
    outcomes
}

/// Each entry's words and formula. A quoted word is punctuation, which is of no use here.
fn entries(dictionary: &str) -> Vec<(String, String)> {
    let noise = regex::Regex::new(r#"(?m)"\S+"|%.*$"#).expect("the pattern is valid");
    let text = noise.replace_all(dictionary, " ");
    let entries = text.split(';').filter_map(|entry| entry.split_once(':'));
    entries
        .map(|(words, formula)| {
            (words.into(), formula.split_whitespace().collect::<Vec<_>>().join(" "))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::Outcome::{Failed, Parsed, TimedOut};

    #[test]
    fn a_sentence_that_times_out_is_no_failure() {
        let output = " a\nNo complete linkages found.\nTimer is expired!\n b\nNo complete linkages found.\n c\n \
            d\nFound 900 linkages (50 of 100 random linkages had no P.P. violations)\n\tLinkage 1, cost vector = ()\nBye.";
        assert_eq!(super::read_outcomes(output), [TimedOut, Failed, TimedOut, Parsed(450.0)]);
    }
}
