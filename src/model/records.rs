//! A model as keys and values. migrations/0002-format-2.md describes them.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Chunk, Contents};
use crate::ngram::{Halves, Node, Table};
use crate::text::Vocabulary;

pub type Records = BTreeMap<String, Vec<u8>>;

/// The items of a column in one record.
const PAGE: usize = 1 << 14;

impl Contents {
    pub fn to_records(&self) -> Records {
        let table = &self.table;
        let mut records = Records::new();
        records.insert(
            "settings".into(),
            serde_json::to_vec(&self.settings).expect("settings are plain data"),
        );
        records.insert(
            "facts".into(),
            serde_json::to_vec(&self.facts()).expect("facts are plain data"),
        );
        let out = &mut records;
        put(out, "capitals", &self.capitals);
        put(out, "dictionaries", &self.dictionaries);
        put(
            out,
            "general",
            &self.dictionaries.iter().map(|dictionary| dictionary.is_general).collect::<Vec<_>>(),
        );
        put(out, "evidence", &self.evidence);
        put(out, "former-ids", &self.former_ids);
        put(out, "lemmas", &self.lemmas);
        put(
            out,
            "lexicon/chunks/gains",
            &self.chunks.iter().map(|chunk| chunk.1).collect::<Vec<_>>(),
        );
        put(out, "lexicon/chunks/nodes", &differences(self.chunks.iter().map(|chunk| chunk.0)));
        put(out, "lexicon/initial", &self.gains);
        put(out, "lexicon/paper", &self.splits);
        put(out, "lexicon/phrases", &self.phrases);
        put(out, "ngrams/counts", &table.counts);
        put(out, "ngrams/frames", &self.frames);
        put(out, "ngrams/prefixes", &differences(table.halves.iter().map(|halves| halves.0)));
        put(out, "ngrams/shape", &[(table.total, &table.starts)]);
        put(out, "ngrams/suffixes", &differences(table.halves.iter().map(|halves| halves.1)));
        put(out, "vocabulary", &self.vocabulary.words().collect::<Vec<_>>());
        records
    }

    /// Accepts only a model that this program can use as it was meant.
    pub fn from_records(records: &Records) -> Result<Self> {
        let settings = records.get("settings").context("it has no settings")?;
        let settings = serde_json::from_slice(settings).context("its settings are damaged")?;
        let words = || vocabulary(records, "vocabulary");
        let table = || -> Result<_> {
            let (total, starts) =
                get(records, "ngrams/shape")?.pop().context("it has no n-gram table")?;
            let halves =
                sums(get(records, "ngrams/prefixes")?).zip(sums(get(records, "ngrams/suffixes")?));
            let table = Table::of_columns(
                total,
                starts,
                halves.map(|(prefix, suffix)| Halves(prefix, suffix)).collect(),
                get(records, "ngrams/counts")?,
            );
            Ok((table, get(records, "lexicon/phrases")?))
        };
        let (words, table) = rayon::join(words, table);
        let (vocabulary, (table, phrases)) = (words?, table?);
        let mut contents = Self {
            settings,
            lemmas: get(records, "lemmas")?,
            evidence: get(records, "evidence")?,
            vocabulary,
            table,
            frames: get(records, "ngrams/frames")?.into(),
            gains: get(records, "lexicon/initial")?.into(),
            splits: get(records, "lexicon/paper")?.into(),
            chunks: sums(get(records, "lexicon/chunks/nodes")?)
                .zip(get(records, "lexicon/chunks/gains")?)
                .map(|(node, gain)| Chunk(node, gain))
                .collect(),
            capitals: get(records, "capitals")?.into(),
            phrases,
            former_ids: get(records, "former-ids")?,
            dictionaries: get(records, "dictionaries")?,
        };
        for (dictionary, is_general) in
            contents.dictionaries.iter_mut().zip(get(records, "general")?)
        {
            dictionary.is_general = is_general;
        }
        contents.check()?;
        Ok(contents)
    }
}

pub fn put<T: Serialize + Sync>(records: &mut Records, column: &str, items: &[T]) {
    let encode = |(number, page): (usize, &[T])| {
        (
            format!("{column}/{number:06}"),
            postcard::to_stdvec(page).expect("columns are plain data"),
        )
    };
    records.par_extend(items.par_chunks(PAGE).enumerate().map(encode));
}

fn pages<'a, T: serde::Deserialize<'a> + Send>(
    records: &'a Records,
    column: &str,
) -> Result<Vec<T>> {
    let pages: Vec<_> = records.range(format!("{column}/")..format!("{column}0")).collect();
    let decode = |(key, page): (&String, &'a Vec<u8>)| {
        postcard::from_bytes(page).with_context(|| format!("its record {key} is damaged"))
    };
    let pages: Vec<Vec<T>> = pages.into_par_iter().map(decode).collect::<Result<_>>()?;
    let mut items = Vec::with_capacity(pages.iter().map(Vec::len).sum());
    pages.into_iter().for_each(|page| items.extend(page));
    Ok(items)
}

pub fn get<T: DeserializeOwned + Send>(records: &Records, column: &str) -> Result<Vec<T>> {
    pages(records, column)
}

pub fn vocabulary(records: &Records, column: &str) -> Result<Vocabulary> {
    Ok(pages::<&str>(records, column)?.into_iter().collect())
}

/// Neighbouring ids are close, so their differences are short.
fn differences(ids: impl Iterator<Item = Node>) -> Vec<i32> {
    let mut last: Node = 0;
    ids.map(|id| id.wrapping_sub(std::mem::replace(&mut last, id)) as i32).collect()
}

pub fn sums(differences: Vec<i32>) -> impl Iterator<Item = Node> {
    let mut last: Node = 0;
    differences.into_iter().map(move |difference| {
        last = last.wrapping_add_signed(difference);
        last
    })
}
