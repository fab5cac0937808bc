//! The first stage: from files to shards of word ids, and each word's count.

use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::shards::{Cutter, Shard};
use crate::formats::{Corpus, Passage};
use crate::language::Language;
use crate::ngram::Budget;
use crate::text::{BREAK, CAPITAL, Kind, RARE, Token, Vocabulary, WordId, is_informative_capital};

/// Words and their counts, by id.
#[derive(Default)]
pub struct Words {
    pub vocabulary: Vocabulary,
    /// Numbers and addresses are counted under `RARE`.
    pub counts: Vec<u64>,
    /// How many more were left out as copies.
    pub repeated: u64,
    /// The number of punctuation marks.
    pub marks: u64,
}

/// A corpus that has been read.
#[derive(Default)]
pub struct Read {
    pub words: Words,
    pub shards: Vec<Shard>,
    /// Where each shard started, before any copies were left out.
    pub places: Vec<u64>,
}

/// Numbers the words as they come. `observe` sees each passage's tokens, on any thread.
pub fn read(
    corpus: &Corpus,
    language: &Language,
    budget: &Arc<Budget>,
    progress: &ProgressBar,
    observe: impl Fn(&str, &[Token]) + Sync,
) -> Result<Read> {
    let mut marks = 0;
    let (mut vocabulary, mut counts, mut cutter) =
        (Vocabulary::default(), Vec::new(), Cutter::new(budget));
    progress.set_length(corpus.bytes);
    corpus.batches(progress, |passages| {
        // The threads only read the vocabulary. The few words that it lacks are added afterwards.
        let number = |tokens: &mut Vec<Token>, passage: &Passage| {
            passage.tokenize(language, tokens);
            observe(&passage.text, tokens);
            (
                number(&passage.text, tokens, &vocabulary),
                tokens.iter().filter(|token| token.kind == Kind::Punctuation).count(),
            )
        };
        let numbered: Vec<_> = passages.par_iter().map_init(Vec::new, number).collect();
        for (passage, ((mut words, new), own_marks)) in passages.iter().zip(numbered) {
            marks += own_marks as u64;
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
                cutter.start_document(passage.file)?;
            }
            cutter.extend(&words)?;
        }
        Ok(())
    })?;
    counts.resize(vocabulary.size(), 0);
    counts[BREAK as usize] = 0;
    let (shards, places) = cutter.finish()?;
    Ok(Read { words: Words { vocabulary, counts, repeated: 0, marks }, shards, places })
}

/// The tokens' ids, with one break for each run of them, and the places of new words.
fn number(
    text: &str,
    tokens: &[Token],
    vocabulary: &Vocabulary,
) -> (Vec<WordId>, Vec<(usize, Token)>) {
    let (mut words, mut new) = (Vec::with_capacity(tokens.len()), Vec::new());
    // Among words in capitals, a capital says nothing.
    let is_shouted = |at: usize| {
        !text[tokens[at - 1].span().start..tokens[at].span().end].contains(char::is_lowercase)
    };
    for (at, (token, id)) in tokens.iter().zip(vocabulary.number(tokens)).enumerate() {
        if id == RARE && token.kind == Kind::Word {
            new.push((words.len(), *token));
        }
        if id != BREAK || words.last().is_some_and(|&last| last != BREAK) {
            words.push(if is_informative_capital(tokens, at) && !is_shouted(at) {
                id | CAPITAL
            } else {
                id
            });
        }
    }
    (words, new)
}

impl Words {
    pub fn total(&self) -> u64 {
        self.counts.iter().sum()
    }

    /// The words at the threshold, commonest first.
    pub fn select(&self, threshold: u64) -> Self {
        let (vocabulary, count) = (&self.vocabulary, |id: WordId| self.counts[id as usize]);
        let mut kept: Vec<_> = vocabulary.ids().filter(|&id| count(id) >= threshold).collect();
        kept.par_sort_unstable_by_key(|&id| (std::cmp::Reverse(count(id)), vocabulary.word(id)));
        Self {
            vocabulary: kept.iter().map(|&id| vocabulary.word(id)).collect(),
            counts: [0, 0].into_iter().chain(kept.iter().map(|&id| count(id))).collect(),
            ..*self
        }
    }

    /// Gives the shards the ids of `kept`, in which the other words are `RARE`.
    pub fn renumber(
        self,
        shards: Vec<Shard>,
        kept: &Vocabulary,
        budget: &Arc<Budget>,
    ) -> Result<Vec<Shard>> {
        let words = self.vocabulary.words().map(|word| kept.id(word));
        let new: Vec<WordId> = [BREAK, RARE].into_iter().chain(words).collect();
        drop(self);
        let renumber = |&word: &WordId| word & CAPITAL | new[(word & !CAPITAL) as usize];
        super::shards::rewrite(shards, budget, |words| words.iter().map(renumber).collect())
    }
}
