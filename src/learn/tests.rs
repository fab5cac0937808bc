#[path = "../../tests/suite/corpus.rs"]
mod corpus;

use super::*;
use crate::formats::{Corpus, Layout, Passage};
use crate::ngram::Budget;
use crate::{Method, Model, Offsets};

/// A corpus, as if it had been copied 2³² times.
struct Copied<'a>(Local<'a>, Words);

fn scaled(counts: Result<Vec<u64>>) -> Result<Vec<u64>> {
    Ok(counts?.into_iter().map(|count| count << 32).collect())
}

impl Passes for Copied<'_> {
    fn words(&mut self, options: &Options) -> Result<&Words> {
        let words = self.0.words(options)?;
        self.1 = Words {
            vocabulary: words.vocabulary.clone(),
            counts: scaled(Ok(words.counts.clone()))?,
            ..*words
        };
        Ok(&self.1)
    }

    fn keep(&mut self, vocabulary: &Vocabulary) -> Result<()> {
        self.0.keep(vocabulary)
    }

    fn ngrams(&mut self, table: &Table, threshold: u64) -> Result<Counts> {
        Ok(self
            .0
            .ngrams(table, threshold >> 32)?
            .into_iter()
            .map(|(key, count)| (key, count << 32))
            .collect())
    }

    fn uses(&mut self, table: &Table, frames: &Frames) -> Result<Vec<u64>> {
        scaled(self.0.uses(table, frames))
    }

    fn segments(&mut self, table: &Table, gains: &[Bits]) -> Result<Vec<u64>> {
        scaled(self.0.segments(table, gains))
    }

    fn brackets(&mut self, stem_of: &[u32], threshold: u64) -> Result<Counts> {
        self.0.brackets(stem_of, threshold)
    }

    fn finish(&mut self) -> usize {
        self.0.finish()
    }
}

#[test]
fn counts_past_32_bits_are_trained_stored_and_served() {
    let (text, language, progress) =
        (corpus::corpus(2, 30_000, 300), "en".parse::<Language>().unwrap(), Progress::hidden());
    let corpus = Corpus::of_passages(vec![Passage::new(text.as_str(), Layout::Prose)]);
    let local = || Local::new(&corpus, Budget::usual(), progress.bar.clone());
    let learn = |passes: &mut dyn Passes, min_count| {
        let contents = train(
            passes,
            &Options { min_count: Some(min_count), ..Options::new(language.clone()) },
            &progress,
        )
        .unwrap();
        Model::new(Contents::from_records(&contents.to_records()).unwrap())
    };
    let (once, copied) =
        (learn(&mut local(), 5), learn(&mut Copied(local(), Words::default()), 5 << 32));
    let units = |model: &Model, shift: u32| {
        model
            .segment(&text, Method::Paper, Offsets::Bytes)
            .into_iter()
            .map(|unit| (unit.spans, unit.label.count << shift))
            .collect::<Vec<_>>()
    };
    assert_eq!(units(&copied, 0), units(&once, 32));
    assert_eq!(
        copied.predictability(&text, Offsets::Bytes).total,
        once.predictability(&text, Offsets::Bytes).total
    );
}
