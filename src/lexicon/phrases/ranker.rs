//! The fitted weights. `phrasewise fit` makes them; docs/methods.md says from what.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::network::Network;

/// What being in a dictionary adds to an entry's logit.
pub const DICTIONARY_EVIDENCE: f32 = 2.0;
/// Listed phrases weigh extra in fitting, so logits run this much above what texts bear out.
pub const OPTIMISM: f32 = 0.8;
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
