//! Whether corpora agree on which candidates are common.

use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::Concordance;
use super::candidates::Candidate;
use super::statistics::{Agreement, kendall};

/// The candidates' counts in one corpus.
#[derive(Debug, Serialize)]
pub struct Frequencies {
    pub corpus: String,
    pub words: u64,
    pub total: u64,
    #[serde(skip)]
    pub counts: Vec<u64>,
}

#[derive(Debug, Serialize)]
pub struct Comparison {
    #[serde(flatten)]
    pub agreement: Agreement,
    pub first_total: u64,
    pub second_total: u64,
}

impl Frequencies {
    pub fn new(corpus: String, text: &Concordance, candidates: &[Candidate]) -> Self {
        let counts: Vec<_> = candidates
            .par_iter()
            .map(|candidate| text.find(&text.ids(&candidate.phrase)).count() as u64)
            .collect();
        Self { corpus, words: text.total, total: counts.iter().sum(), counts }
    }
}

pub fn compare(corpora: &[Frequencies]) -> Vec<Comparison> {
    let values =
        |corpus: &Frequencies| corpus.counts.iter().map(|&count| count as f64).collect::<Vec<_>>();
    let compare = |(a, b): (&Frequencies, &Frequencies)| Comparison {
        agreement: kendall((&a.corpus, &values(a)), (&b.corpus, &values(b))),
        first_total: a.total,
        second_total: b.total,
    };
    corpora.iter().tuple_combinations().map(compare).collect()
}
