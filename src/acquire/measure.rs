//! Validates candidates by corpus statistics.

use anyhow::{Result, ensure};
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::WordIndex;
use super::candidates::Candidate;
use super::statistics::{Agreement, kendall, kolmogorov_smirnov, ranks};
use crate::ngram::{Association, permutation_entropy};
use crate::text::{BREAK, WordId};

const BINS: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct Measured {
    pub phrase: String,
    pub count: u64,
    pub mi: f64,
    pub chi2: f64,
    pub permutation_entropy: f64,
    pub average_rank: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Option<u8>>,
}

/// Each measure's name, its value, and its sign if higher is better.
type Measure = (&'static str, fn(&Measured) -> f64, f64);
const MEASURES: [Measure; 3] = [
    ("mi", |row| row.mi, 1.0),
    ("chi2", |row| row.chi2, 1.0),
    ("permutation_entropy", |row| row.permutation_entropy, -1.0),
];

/// How far a measure's values differ between expressions and the rest.
#[derive(Debug, Serialize)]
pub struct Separation {
    pub measure: &'static str,
    pub d: f64,
    pub p: f64,
}

/// The shares of the expressions, and of the rest, whose values fall in a range.
#[derive(Debug, Serialize)]
pub struct Bin {
    pub measure: &'static str,
    pub from: f64,
    pub to: f64,
    pub expressions: f64,
    pub others: f64,
}

/// Best first. What never occurs, or is one word, has no evidence and ranks last on every measure.
pub fn measure(candidates: &[Candidate], text: &WordIndex) -> Vec<Measured> {
    let has_labels = candidates.iter().any(|candidate| candidate.label.is_some());
    let measure = |Candidate { phrase, label }: &Candidate| {
        let words = text.ids(phrase);
        let counts = subset_counts(&words, text);
        let (Association { mi, chi2 }, count) =
            (Association::new(&counts), counts[counts.len() - 1]);
        let (permutation_entropy, label) =
            (permutation_entropy(&orders(&words, text)), has_labels.then_some(label.map(u8::from)));
        (
            Measured {
                phrase: phrase.clone(),
                count,
                mi,
                chi2,
                permutation_entropy,
                average_rank: 0.0,
                label,
            },
            count > 0 && words.len() > 1,
        )
    };
    let (mut rows, has_evidence): (Vec<_>, Vec<_>) = candidates.par_iter().map(measure).unzip();
    for (_, value, sign) in MEASURES {
        let badness = rows
            .iter()
            .zip(&has_evidence)
            .map(|(row, &has_evidence)| if has_evidence { -sign * value(row) } else { f64::MAX });
        let ranks = ranks(&badness.collect::<Vec<_>>());
        rows.iter_mut().zip(ranks).for_each(|(row, rank)| row.average_rank += rank);
    }
    rows.iter_mut().for_each(|row| row.average_rank /= MEASURES.len() as f64);
    rows.sort_by(|a, b| a.average_rank.total_cmp(&b.average_rank));
    rows
}

/// For each set of the phrase's slots, how often its words stand there, with no break between them.
fn subset_counts(phrase: &[WordId], text: &WordIndex) -> Vec<u64> {
    let mut counts = vec![0; 1 << phrase.len()];
    let mut slots: Vec<_> = (0..phrase.len())
        .sorted_by_key(|&slot| std::cmp::Reverse(text.places(phrase[slot]).len()))
        .collect();
    // Each set is counted from its rarest word, so the commonest word's places are never walked.
    while let Some(own) = slots.pop() {
        let (commoner, mut seen) =
            (slots.iter().fold(0, |set, slot| set | 1 << slot), HashMap::<usize, u64>::default());
        for &at in text.places(phrase[own]).iter().take_while(|_| commoner != 0) {
            let (before, after) = text.words.split_at(at as usize);
            let unbroken = |&(_, &word): &(usize, &WordId)| word != BREAK;
            let around = (0..own)
                .rev()
                .zip(before.iter().rev())
                .take_while(unbroken)
                .chain((own..phrase.len()).zip(after).take_while(unbroken));
            *seen
                .entry(
                    around.fold(0, |set, (slot, &word)| {
                        set | usize::from(word == phrase[slot]) << slot
                    }) & commoner,
                )
                .or_default() += 1;
        }
        for (set, count) in seen {
            let subsets = std::iter::successors(Some(set), |&subset| {
                subset.checked_sub(1).map(|below| below & set)
            });
            subsets.for_each(|subset| counts[subset | 1 << own] += count);
        }
        counts[1 << own] = text.places(phrase[own]).len() as u64;
    }
    counts[0] = text.total;
    counts
}

/// The count of each order in which the phrase's words occur side by side.
fn orders(phrase: &[WordId], text: &WordIndex) -> Vec<u64> {
    let rarest = *phrase
        .iter()
        .min_by_key(|&&word| text.places(word).len())
        .expect("a candidate has a word");
    let (sorted, mut orders): (Vec<_>, HashMap<_, u64>) =
        (phrase.iter().sorted().collect(), Default::default());
    for (at, slot) in
        text.places(rarest).iter().map(|&at| at as usize).cartesian_product(0..phrase.len())
    {
        let Some(window) =
            at.checked_sub(slot).and_then(|start| text.words.get(start..start + phrase.len()))
        else {
            continue;
        };
        // A window with the word twice is counted at the first.
        if window.iter().all(|word| phrase.contains(word))
            && !window[..slot].contains(&rarest)
            && window.iter().sorted().eq(sorted.iter().copied())
        {
            *orders.entry(window).or_default() += 1;
        }
    }
    orders.into_values().sorted().collect()
}

/// Kendall's τ between each two measures' values.
pub fn agreements(rows: &[Measured]) -> Vec<Agreement> {
    let values = |measure: Measure| rows.iter().map(measure.1).collect::<Vec<_>>();
    MEASURES
        .into_iter()
        .tuple_combinations()
        .map(|(a, b)| kendall((a.0, &values(a)), (b.0, &values(b))))
        .collect()
}

/// The values of the expressions, and of the rest.
fn classes(rows: &[Measured], value: fn(&Measured) -> f64) -> Result<[Vec<f64>; 2]> {
    let classes = [1, 0].map(|label| {
        rows.iter().filter(|row| row.label == Some(Some(label))).map(value).collect::<Vec<_>>()
    });
    let [yes, no] = classes.each_ref().map(Vec::len);
    ensure!(
        yes > 0 && no > 0,
        "comparing classes needs candidates labelled 1 and candidates labelled 0; there are {yes} and {no}"
    );
    Ok(classes)
}

pub fn separations(rows: &[Measured]) -> Result<Vec<Separation>> {
    let test = |(measure, value, _): Measure| {
        let [expressions, others] = classes(rows, value)?;
        let (d, p) = kolmogorov_smirnov(expressions, others);
        Ok(Separation { measure, d, p })
    };
    MEASURES.into_iter().map(test).collect()
}

/// MI and χ² spread over many powers of ten, so their bins are even on a log scale.
pub fn histograms(rows: &[Measured]) -> Result<Vec<Bin>> {
    let mut bins = Vec::new();
    for (measure, value, sign) in MEASURES {
        let classes = classes(rows, value)?;
        let all = classes.concat();
        let (low, high) = all
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        let least = all.iter().copied().filter(|&value| value > 0.0).fold(high, f64::min);
        let edge = |bin: usize| match bin as f64 / BINS as f64 {
            0.0 => low,
            1.0 => high,
            part if sign > 0.0 && least > 0.0 => least * (high / least).powf(part),
            part => low + (high - low) * part,
        };
        for bin in 0..BINS {
            let holds = |&&value: &&f64| (1..BINS).filter(|&bin| edge(bin) <= value).count() == bin;
            let [expressions, others] = classes
                .each_ref()
                .map(|class| class.iter().filter(holds).count() as f64 / class.len() as f64);
            bins.push(Bin { measure, from: edge(bin), to: edge(bin + 1), expressions, others });
        }
    }
    Ok(bins)
}
