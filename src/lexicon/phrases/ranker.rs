//! The fitted weights. `phrasewise fit` makes them; docs/methods.md says from what.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::network::Network;

/// What being in a dictionary adds to an entry's logit.
pub const DICTIONARY_EVIDENCE: f32 = 2.0;
/// Listed phrases weigh extra in fitting, so logits run this much above what texts bear out.
pub const OPTIMISM: f32 = 0.8;
/// The least logit of a conjunction such as "потому что". English has too few to learn them from.
pub const CONJUNCTION: f32 = 1.5;
pub const LARGEST_LIFT: f32 = 0.6;
/// A pattern with a lower logit is left out of the lexicon.
pub const FLOOR: f32 = -2.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Ranker {
    /// Scores a pattern from its corpus statistics.
    pub patterns: Network,
    /// Scores one occurrence. A model keeps its own copy, so its answers never change.
    pub context: Network,
}

impl Ranker {
    pub fn shipped() -> &'static Self {
        static RANKER: LazyLock<Ranker> = LazyLock::new(|| {
            serde_json::from_str(include_str!("ranker.json"))
                .expect("the shipped weights are valid")
        });
        &RANKER
    }
}

/// One logit from the pattern network's two.
pub fn combine([marked, listed]: [f32; 2]) -> f32 {
    0.5 * (marked + listed)
}

/// What to add to every logit of a corpus, from its patterns' logits and counts. The network is
/// less sure of a language that it was not fitted on, which need not have fewer phrases.
pub fn lift(uses: impl Iterator<Item = (f32, f32)>, words: u64) -> f32 {
    /// Expected uses of phrases for each word. English corpora have more than this.
    const USUAL: f64 = 0.03;
    let expected: f64 = uses
        .map(|(logit, count)| f64::from(super::network::sigmoid(logit - OPTIMISM) * count))
        .sum();
    ((USUAL * words as f64 / expected).ln() as f32).clamp(0.0, LARGEST_LIFT)
}
