//! How often a corpus has each of some things, and in how many of its documents.

use std::hash::Hash;

use anyhow::{Result, ensure};
use foldhash::HashMap;

use crate::find::Text;
use crate::formats::Corpus;
use crate::language::Language;

pub struct Frequencies<K> {
    pub words: u64,
    pub uses: HashMap<K, Uses>,
}

#[derive(Clone, Copy, Default)]
pub struct Uses {
    pub count: u64,
    pub documents: u64,
    last_document: u64,
}

impl<K: Eq + Hash + Send> Frequencies<K> {
    pub fn count(
        corpus: &Corpus,
        language: &Language,
        find: impl Fn(Text) -> Vec<K> + Sync,
    ) -> Result<Self> {
        let (mut all, mut document) = (Self { words: 0, uses: HashMap::default() }, 0);
        super::scan(
            corpus,
            language,
            |_, text| find(text),
            |passage, words, found| {
                document += u64::from(passage.starts_document);
                all.words += words;
                for key in found {
                    let uses = all.uses.entry(key).or_default();
                    uses.count += 1;
                    uses.documents +=
                        u64::from(std::mem::replace(&mut uses.last_document, document) != document);
                }
                Ok(())
            },
        )?;
        ensure!(all.words > 0, "the corpus is empty: it has no words");
        Ok(all)
    }

    pub fn of(&self, key: &K) -> Uses {
        self.uses.get(key).copied().unwrap_or_default()
    }
}
