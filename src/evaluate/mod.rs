//! Measures segmentations: against a reference list, against annotated text, and by people's choice.

mod baselines;
pub mod gold;
pub mod pairs;
pub mod reference;

use std::ops::Range;

use clap::ValueEnum;

use crate::find::{Finder, Method, Selection, Text};
use crate::text::Token;
use baselines::Baseline;

/// A row of the paper's Table 1, or one of our methods.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Contender {
    /// Every reference phrase that reaches the threshold
    Oracle,
    BigN,
    CValue,
    MutualExpectation,
    PmiRank,
    PmiJoin,
    CountDecomposition,
    Initial,
    #[value(alias = "final")]
    Paper,
    Chunks,
    Phrases,
}

impl Contender {
    pub fn name(self) -> String {
        self.to_possible_value().expect("none is skipped").get_name().into()
    }
}

/// A contender, ready to segment.
pub struct Segmenter<'a> {
    finder: &'a Finder,
    way: Way,
}

enum Way {
    Ours(Box<Selection>),
    Baseline(Baseline),
    Oracle,
}

/// A unit, as the runs of token positions that it covers.
pub type Pieces = Vec<Range<usize>>;

impl<'a> Segmenter<'a> {
    pub fn new(finder: &'a Finder, contender: Contender, min_score: Option<f32>) -> Self {
        let ours =
            |method| Way::Ours(Box::new(Selection { method, min_score, ..Selection::default() }));
        let table = &finder.contents.table;
        let way = match contender {
            Contender::Oracle => Way::Oracle,
            Contender::BigN => Way::Baseline(Baseline::big_n(table)),
            Contender::CValue => Way::Baseline(Baseline::c_value(table)),
            Contender::MutualExpectation => {
                Way::Baseline(Baseline::mutual_expectation(table, &finder.contents.frames))
            }
            Contender::PmiRank => Way::Baseline(Baseline::pmi(table)),
            Contender::PmiJoin => Way::Baseline(Baseline::PmiJoin),
            Contender::CountDecomposition => Way::Baseline(Baseline::CountDecomposition),
            Contender::Initial => ours(Method::Initial),
            Contender::Paper => ours(Method::Paper),
            Contender::Chunks => ours(Method::Chunks),
            Contender::Phrases => ours(Method::Phrases),
        };
        Self { finder, way }
    }

    /// `wanted` are the reference's matches, which only the oracle sees.
    pub fn units(&self, text: &str, tokens: &[Token], wanted: &[Range<usize>]) -> Vec<Pieces> {
        let (table, words) = (&self.finder.contents.table, self.finder.number(tokens));
        match &self.way {
            Way::Ours(selection) => {
                let found = self.finder.find(Text { source: text, tokens }, selection);
                found.iter().map(|found| found.core.pieces().collect()).collect()
            }
            Way::Baseline(baseline) => {
                baseline.segment(table, &words).into_iter().map(|unit| vec![unit]).collect()
            }
            Way::Oracle => {
                let known =
                    wanted.iter().filter(|&unit| table.find(&words[unit.clone()]).is_some());
                known.map(|unit| vec![unit.clone()]).collect()
            }
        }
    }
}

fn percent(part: u64, whole: u64) -> f64 {
    if whole == 0 { 0.0 } else { 100.0 * part as f64 / whole as f64 }
}

fn harmonic(a: f64, b: f64) -> f64 {
    if a + b == 0.0 { 0.0 } else { 2.0 * a * b / (a + b) }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}
