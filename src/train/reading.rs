//! The first stage: from files to shards of word ids, and each word's count.

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::shards::{Cutter, Shard};
use crate::corpus::{Corpus, Passage};
use crate::ngram::Budget;
use crate::text::{
    BREAK, CAPITAL, Kind, Language, RARE, Token, Vocabulary, WordId, is_informative_capital,
};

/// A corpus with its words numbered as they came.
pub struct Reading {
    pub vocabulary: Vocabulary,
    /// By word id. Numbers and addresses are counted under `RARE`.
    pub counts: Vec<u64>,
    pub shards: Vec<Shard>,
}

pub fn read(
    corpus: &Corpus,
    language: &Language,
    budget: &Arc<Budget>,
    progress: &ProgressBar,
) -> Result<Reading> {
    let (mut vocabulary, mut counts, mut cutter) =
        (Vocabulary::default(), Vec::new(), Cutter::new(budget));
    progress.set_length(corpus.bytes);
    corpus.batches(progress, |passages| {
        // The threads only read the vocabulary. The few words that it lacks are added afterwards.
        let number = |tokens: &mut Vec<Token>, passage: &Passage| {
            passage.tokenize(language, tokens);
            number(&passage.text, tokens, &vocabulary)
        };
        let numbered: Vec<_> = passages.par_iter().map_init(Vec::new, number).collect();
        for (passage, (mut words, new)) in passages.iter().zip(numbered) {
            for (at, token) in new {
                let id = match vocabulary.id_of(&token) {
                    RARE => vocabulary.add(&language.fold(&passage.text[token.span()])),
                    id => id,
                };
                words[at] = words[at] & CAPITAL | id;
            }
            counts.resize(vocabulary.size(), 0);
            words.iter().for_each(|&word| counts[(word & !CAPITAL) as usize] += 1);
            if passage.starts_document {
                cutter.start_document()?;
            }
            cutter.extend(&words)?;
        }
        Ok(())
    })?;
    counts.resize(vocabulary.size(), 0);
    counts[BREAK as usize] = 0;
    Ok(Reading { vocabulary, counts, shards: cutter.finish()? })
}

/// The tokens' ids, with one break for each run of them, and the places of new words.
fn number(
    text: &str,
    tokens: &[Token],
    vocabulary: &Vocabulary,
) -> (Vec<WordId>, Vec<(usize, Token)>) {
    let (mut words, mut new) = (Vec::with_capacity(tokens.len()), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let id = vocabulary.id_of(token);
        if id == RARE && token.kind == Kind::Word {
            new.push((words.len(), *token));
        }
        if id != BREAK || words.last().is_some_and(|&last| last != BREAK) {
            words.push(if is_informative_capital(text, tokens, at) { id | CAPITAL } else { id });
        }
    }
    (words, new)
}

/// The words at the threshold, commonest first, and their counts by new id.
pub fn select_words(
    vocabulary: &Vocabulary,
    counts: &[u64],
    threshold: u64,
) -> (Vocabulary, Vec<u64>) {
    let mut kept: Vec<_> =
        vocabulary.ids().filter(|&id| counts[id as usize] >= threshold).collect();
    kept.par_sort_unstable_by_key(|&id| {
        (std::cmp::Reverse(counts[id as usize]), vocabulary.word(id))
    });
    let kept_counts =
        [0, 0].into_iter().chain(kept.iter().map(|&id| counts[id as usize])).collect();
    (kept.iter().map(|&id| vocabulary.word(id)).collect(), kept_counts)
}

impl Reading {
    /// The shards with the ids of `kept`, in which the other words are `RARE`.
    pub fn renumber(self, kept: &Vocabulary, budget: &Arc<Budget>) -> Result<Vec<Shard>> {
        let words = self.vocabulary.words().map(|word| kept.id(word));
        let new: Vec<WordId> = [BREAK, RARE].into_iter().chain(words).collect();
        drop(self.vocabulary);
        let renumber = |&word: &WordId| word & CAPITAL | new[(word & !CAPITAL) as usize];
        super::shards::rewrite(self.shards, budget, |words| words.iter().map(renumber).collect())
    }
}
