//! Questions about any files, answered as they stream by: where a phrase is, and which phrases mark them.

pub mod concordance;
pub mod exact;
pub mod frequencies;
pub mod keyness;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::find::Text;
use crate::formats::{Corpus, Passage};
use crate::language::Language;
use crate::text::{Kind, Token};

/// Calls `work` with each passage on any core, and then `gather` in order, with the passage's number of words.
fn scan<T: Send>(
    corpus: &Corpus,
    language: &Language,
    work: impl Fn(&Passage, Text) -> T + Sync,
    mut gather: impl FnMut(&Passage, u64, T) -> Result<()>,
) -> Result<()> {
    corpus.batches(&ProgressBar::hidden(), |passages| {
        let work = |tokens: &mut Vec<_>, passage: &Passage| {
            passage.tokenize(language, tokens);
            (count_words(tokens), work(passage, Text { source: &passage.text, tokens }))
        };
        let results: Vec<_> = passages.par_iter().map_init(Vec::new, work).collect();
        passages
            .iter()
            .zip(results)
            .try_for_each(|(passage, (words, result))| gather(passage, words, result))
    })
}

/// Numbers count as words, as they do in a model.
fn count_words(tokens: &[Token]) -> u64 {
    tokens.iter().filter(|token| matches!(token.kind, Kind::Word | Kind::Literal)).count() as u64
}
