//! Example sentences for the phrases, taken from a bounded sample of the corpus.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::find::{Finder, Selection, Source, Text};
use crate::model::{Contents, EntryId};
use crate::text::{Token, sentences};

const SENTENCES: usize = 500_000;
/// An example has enough tokens to show a use, and few enough to be read at a glance.
const LENGTHS: std::ops::RangeInclusive<usize> = 6..=28;
const LONGEST_BYTES: usize = 400;

/// The sentences with the lowest hashes, which are the same in whatever order they are offered.
#[derive(Default)]
pub struct Sample(Mutex<BTreeMap<u64, String>>);

impl Sample {
    pub(super) fn offer(&self, text: &str, tokens: &[Token]) {
        let fitting = sentences(tokens).filter(|sentence| LENGTHS.contains(&sentence.len()));
        let texts = fitting.map(|sentence| {
            &text[tokens[sentence.start].span().start..tokens[sentence.end].span().end]
        });
        let mut kept = self.0.lock().expect("no holder panics");
        for sentence in texts.filter(|sentence| sentence.len() <= LONGEST_BYTES) {
            let hash = xxh3_64(sentence.as_bytes());
            if kept.len() < SENTENCES || kept.last_key_value().is_some_and(|(&last, _)| hash < last)
            {
                kept.insert(hash, sentence.split_whitespace().collect::<Vec<_>>().join(" "));
            }
            if kept.len() > SENTENCES {
                kept.pop_last();
            }
        }
    }

    /// Gives each phrase the sentence in which it scores best.
    pub fn illustrate(self, contents: &mut Contents) {
        let finder = Finder::new(contents.clone());
        let sentences: Vec<_> =
            self.0.into_inner().expect("no holder panics").into_values().collect();
        let uses = |tokens: &mut Vec<Token>, source: &String| {
            finder.language.tokenize(source, tokens);
            finder.find(Text { source, tokens }, &Selection::default())
        };
        let uses: Vec<_> = sentences.par_iter().map_init(Default::default, uses).collect();
        let mut best = vec![0.0; contents.phrases.len()];
        for (sentence, uses) in sentences.iter().zip(uses) {
            for found in uses {
                if let Source::Entry(EntryId(entry)) = found.source
                    && best.get(entry as usize).is_some_and(|&best| found.score > best)
                {
                    best[entry as usize] = found.score;
                    contents.phrases[entry as usize].example = Some(sentence.clone());
                }
            }
        }
    }
}
