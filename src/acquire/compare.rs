//! Whether corpora agree on which candidates are common.

use anyhow::{Context, Result};
use itertools::Itertools;

use serde::Serialize;

use super::candidates::Candidate;
use super::statistics::{Agreement, kendall};
use crate::explore::exact::Exact;
use crate::explore::frequencies::Frequencies;
use crate::formats::Corpus;
use crate::language::Language;

/// The candidates' counts in one corpus.
#[derive(Debug, Serialize)]
pub struct Totals {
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

impl Totals {
    pub fn new(
        name: String,
        corpus: &Corpus,
        language: &Language,
        candidates: &[Candidate],
    ) -> Result<Self> {
        let exact = Exact::new(language, candidates.iter().map(|candidate| &*candidate.phrase));
        let all = Frequencies::count(corpus, language, |text| {
            exact.find(text.tokens).map(|(number, _)| number).collect()
        });
        let all = all.with_context(|| format!("in the corpus {name}"))?;
        let counts: Vec<_> = (0..candidates.len()).map(|number| all.of(&number).count).collect();
        Ok(Self { corpus: name, words: all.words, total: counts.iter().sum(), counts })
    }
}

pub fn compare(corpora: &[Totals]) -> Vec<Comparison> {
    let values =
        |corpus: &Totals| corpus.counts.iter().map(|&count| count as f64).collect::<Vec<_>>();
    let compare = |(a, b): (&Totals, &Totals)| Comparison {
        agreement: kendall((&a.corpus, &values(a)), (&b.corpus, &values(b))),
        first_total: a.total,
        second_total: b.total,
    };
    corpora.iter().tuple_combinations().map(compare).collect()
}
