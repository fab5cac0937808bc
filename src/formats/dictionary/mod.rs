//! Reads dictionaries in the formats that people have them in.

pub(crate) mod dictd;
pub(crate) mod stardict;
pub(crate) mod table;
mod wiktextract;
mod wordnet;
pub(crate) mod yomitan;

use std::io::BufRead;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

pub use table::TableOptions;

use super::decode::{LONGEST_LIST, advise_option, open, transcode, whole, whole_text};
use super::documents::one_line;
use super::format::ZIP;
use super::sheet::MOST_ROWS;
use crate::find::citation::{Flaw, Hints};
use crate::find::cite_all;
use crate::language::{Class, Language};
use crate::model::Dictionary;
use crate::text::is_han;

/// A dictionary is *general* if it has this many single words, and more of those than of phrases.
const MANY_WORDS: usize = 500;
/// An article is cut to a gloss of this many characters, from its first bytes.
const LONGEST_GLOSS: usize = 300;
const LONGEST_ARTICLE: usize = 4096;

/// Phrases with their glosses.
type Rows = Vec<(String, String)>;

/// What is taken from a dictionary of whole articles.
pub(crate) struct Headwords<'a> {
    language: &'a Language,
    name: Option<String>,
    rows: Rows,
    words: usize,
}

impl<'a> Headwords<'a> {
    pub fn new(language: &'a Language) -> Self {
        Self { language, name: None, rows: Vec::new(), words: 0 }
    }

    /// Only a phrase's senses are worked out.
    fn add(&mut self, headword: &str, senses: impl FnOnce() -> Vec<String>) -> Result<()> {
        let language = self.language;
        let is_separable = || {
            let word = language.analyse(&language.fold(headword));
            word.parts.len() > 1 && word.whole.is_lemma(|class| class == Class::Verb)
        };
        let is_phrase = match language.rules.characters {
            Some(_) => {
                language.words(headword).len() > 1
                    || headword.chars().count() >= 4 && headword.contains(is_han)
            }
            None => {
                headword.trim().contains(' ')
                    || language.rules.splitting.separable && is_separable()
            }
        };
        self.words += usize::from(!is_phrase);
        // A sentence is an example, and no headword.
        if is_phrase
            && !(headword.ends_with(['.', '?', '!'])
                && headword.starts_with(char::is_uppercase)
                && headword.split(' ').count() > 3)
        {
            let senses = senses()
                .into_iter()
                .map(|sense| shortened(&sense))
                .filter(|sense| !sense.is_empty());
            self.rows.extend(senses.take(8).map(|sense| (one_line(headword), sense)));
        }
        ensure!(
            self.rows.len() <= MOST_ROWS,
            "it has more senses of phrases than the limit of {MOST_ROWS}"
        );
        Ok(())
    }
}

fn shortened(sense: &str) -> String {
    let sense = one_line(sense);
    match sense.char_indices().nth(LONGEST_GLOSS) {
        Some((end, _)) => {
            format!("{}…", sense[..end].rsplit_once(' ').map_or(&sense[..end], |(words, _)| words))
        }
        None => sense,
    }
}

/// The start of the article that an index points to.
fn article(articles: &[u8], offset: u64, length: u64) -> Result<&[u8]> {
    let article = articles.get(offset as usize..offset.saturating_add(length) as usize);
    Ok(&article.context("its index does not fit its articles; get another copy of both")?
        [..LONGEST_ARTICLE.min(length as usize)])
}

impl Dictionary {
    /// The phrases that no text could hold as one unit come apart.
    pub fn read(
        path: &Path,
        language: &Language,
        options: &TableOptions,
    ) -> Result<(Self, Vec<String>)> {
        let mut read = Headwords::new(language);
        let is_table =
            read.file(path, options).with_context(|| format!("cannot read {}", path.display()))?;
        let flaws = cite_all(language, &read.rows, |citer, (phrase, _)| {
            citer.cite(phrase, Hints::default()).err()
        });
        let (mut entries, mut unusable) = (Vec::new(), Vec::new());
        for (row, flaw) in read.rows.into_iter().zip(flaws) {
            match flaw {
                None => entries.push(row),
                Some(Flaw::Short) => {}
                Some(_) => unusable.push(row.0),
            }
        }
        ensure!(
            is_table || !entries.is_empty(),
            "{} has no phrase in {language}; choose the model of its language with --model",
            path.display()
        );
        ensure!(
            !is_table || entries.len() > unusable.len(),
            "{} is no list of phrases in {language}: {} rows have one, and {} have numbers or punctuation. Put the phrase in the first \
             column, or choose its column with --phrase-column, and put a tab or a comma before the gloss",
            path.display(),
            entries.len(),
            unusable.len()
        );
        let name = read
            .name
            .unwrap_or_else(|| stem(path).file_name().unwrap_or_default().to_string_lossy().into());
        let is_general = read.words >= MANY_WORDS
            && read.words > entries.iter().dedup_by(|a, b| a.0 == b.0).count();
        Ok((Self { name, entries, is_general }, unusable))
    }
}

impl Headwords<'_> {
    /// Says whether it was a table.
    fn file(&mut self, path: &Path, options: &TableOptions) -> Result<bool> {
        let inside = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let inside = inside
            .filter(|path| path.extension().is_some_and(|end| end == "ifo" || end == "index"))
            .sorted()
            .collect_vec();
        let stem = match &inside[..] {
            [] if path.is_dir() => {
                (self.name, self.rows) = (Some("wordnet".into()), wordnet::read(path)?);
                return Ok(false);
            }
            [] => stem(path),
            [only] => stem(only),
            [first, ..] => {
                bail!("it holds several dictionaries; give one, such as {}", first.display())
            }
        };
        let part = |ends: &[&str]| {
            ends.iter()
                .map(|end| PathBuf::from(format!("{}.{end}", stem.display())))
                .find(|path| path.is_file())
        };
        let bytes = |ends: &[&str]| {
            whole(
                open(&part(ends).with_context(|| {
                    format!("the file {}.{} is missing beside it", stem.display(), ends[0])
                })?)?,
                LONGEST_LIST,
            )
        };
        let is_part = path.is_dir()
            || ["ifo", "idx", "idx.gz", "index", "dict", "dict.dz"]
                .iter()
                .any(|end| part(&[end]).as_deref() == Some(path));
        match () {
            () if is_part && part(&["index"]).is_some() => {
                dictd::read(&bytes(&["index"])?, &bytes(&["dict.dz", "dict"])?, self)?
            }
            () if is_part => stardict::read(
                &bytes(&["ifo"])?,
                &bytes(&["idx", "idx.gz"])?,
                &bytes(&["dict.dz", "dict"])?,
                self,
            )?,
            () => return self.single_file(path, options),
        }
        Ok(false)
    }

    fn single_file(&mut self, path: &Path, options: &TableOptions) -> Result<bool> {
        let mut input = open(path)?;
        ensure!(
            input.fill_buf()?.get(257..262) != Some(b"ustar"),
            "this is a tar archive; unpack it, and give its folder"
        );
        if input.fill_buf()?.starts_with(ZIP) {
            return yomitan::read(&whole(input, LONGEST_LIST)?, self).map(|()| false);
        }
        let mut input = transcode(input, options.encoding)?;
        let is_table = input
            .fill_buf()?
            .trim_ascii_start()
            .strip_prefix(b"{")
            .is_none_or(|rest| rest.starts_with(b"{"));
        self.rows = match is_table {
            true => {
                table::read(&whole_text(input).map_err(advise_option)?, self.language, options)?
            }
            false => wiktextract::read(input, self.language)?,
        };
        Ok(is_table)
    }
}

/// Without its extension, and that of its compression.
fn stem(path: &Path) -> PathBuf {
    let is_compressed = path
        .extension()
        .is_some_and(|end| ["gz", "zst", "bz2", "xz", "dz"].iter().any(|own| end == *own));
    if is_compressed { path.with_extension("").with_extension("") } else { path.with_extension("") }
}
