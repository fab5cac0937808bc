//! Error mining (van Noord 2004): the n-grams whose sentences a parser fails on.

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use super::verdicts::Verdict;
use crate::formats::{Corpus, Layout, Passage};
use crate::language::Language;
use crate::learn::{Local, Options, Progress, Words, count};
use crate::ngram::{Budget, Halves, LONGEST, Lattice, Node, blocks};
use crate::text::is_known;

#[derive(clap::Args)]
pub struct Cuts {
    /// Keep what has a parsability below this
    #[arg(long, default_value_t = 0.1, value_name = "R")]
    pub max_parsability: f64,
    /// Keep what occurs this often
    #[arg(long, default_value_t = 5, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub min_count: u64,
}

#[derive(Debug, Serialize)]
pub struct Suspect {
    pub phrase: String,
    /// The share of its occurrences that are in parsed sentences.
    pub parsability: f64,
    pub count: u64,
    pub words: usize,
}

#[derive(Debug, Serialize)]
pub struct Spread {
    pub words: usize,
    pub ngrams: usize,
    pub percent: f64,
}

/// The least parsable first, and among equals the commonest.
pub fn mine(
    verdicts: &[Verdict],
    language: &Language,
    tokenized: bool,
    cuts: &Cuts,
) -> Result<Vec<Suspect>> {
    ensure!(
        !verdicts.is_empty(),
        "there are no verdicts; each line is 1 or 0, a tab, and a sentence"
    );
    ensure!(cuts.max_parsability > 0.0, "--max-parsability must be above 0");
    let passages = |parsed: bool| {
        let sentences: Vec<_> = verdicts
            .iter()
            .filter(|verdict| verdict.parsed == parsed)
            .map(|verdict| verdict.sentence.as_str())
            .collect();
        let layout = if tokenized { Layout::Tokenized } else { Layout::Prose };
        sentences
            .chunks(1000)
            .map(|some| Passage::new(some.join("\n\n"), layout.clone()))
            .collect::<Vec<_>>()
    };
    let (failed, options) = (
        passages(false),
        Options {
            min_count: Some(cuts.min_count),
            max_words: LONGEST,
            keep_duplicates: true,
            ..Options::new(language.clone())
        },
    );
    let corpus = Corpus::of_passages([passages(true), failed.clone()].concat());
    let (Words { vocabulary, .. }, table, _) = count(
        &mut Local::new(&corpus, Budget::usual(), ProgressBar::hidden()),
        &options,
        &Progress::hidden(),
    )?;

    table.build_maps();
    let add = |mut failures: Vec<u64>, passage: &Passage| {
        let (mut tokens, mut lattice) = (Vec::new(), Lattice::default());
        passage.tokenize(language, &mut tokens);
        let words: Vec<_> = tokens.iter().map(|token| vocabulary.id_of(token)).collect();
        for block in blocks(&words) {
            lattice.fill(&table, &words[block.clone()]);
            words[block]
                .iter()
                .copied()
                .chain(lattice.multiword())
                .for_each(|node| failures[node as usize] += 1);
        }
        failures
    };
    let share = failed.len().div_ceil(rayon::current_num_threads()).max(1);
    let failures: Vec<_> = failed
        .par_chunks(share)
        .map(|share| share.iter().fold(vec![0; table.size()], add))
        .collect();

    // By node: the lowest parsability of it and all its parts.
    let (mut lowest, mut suspects) = (vec![f64::INFINITY; table.size()], Vec::new());
    for node in (0..table.size() as Node).filter(|&node| is_known(node)) {
        let (count, Halves(prefix, suffix)) = (table.count(node), table.halves[node as usize]);
        let parsability = (count - failures.iter().map(|counts| counts[node as usize]).sum::<u64>())
            as f64
            / count as f64;
        let of_parts = lowest[prefix as usize].min(lowest[suffix as usize]);
        lowest[node as usize] = parsability.min(of_parts);
        if parsability < of_parts.min(cuts.max_parsability) {
            let phrase = language.join(table.words(node).map(|word| vocabulary.word(word)));
            suspects.push(Suspect { phrase, parsability, count, words: table.length(node) });
        }
    }
    suspects.sort_by(|a, b| {
        a.parsability
            .total_cmp(&b.parsability)
            .then(b.count.cmp(&a.count))
            .then_with(|| a.phrase.cmp(&b.phrase))
    });
    Ok(suspects)
}

pub fn spread(suspects: &[Suspect]) -> Vec<Spread> {
    let lengths = (1..=LONGEST)
        .map(|words| (words, suspects.iter().filter(|suspect| suspect.words == words).count()));
    let row = |(words, ngrams)| Spread {
        words,
        ngrams,
        percent: (1000.0 * ngrams as f64 / suspects.len() as f64).round() / 10.0,
    };
    lengths.filter(|&(_, ngrams)| ngrams > 0).map(row).collect()
}
