//! Is this a phrase worth knowing? `phrasewise fit ranker` makes the weights; docs/methods.md says from what.

use std::sync::LazyLock;

use super::Description;
use crate::find::network::{Features, Network};

pub const WEIGHTS: &str = include_str!("ranker.json");
/// A candidate with a lower logit is left out of the lexicon.
pub const FLOOR: f32 = -2.5;

pub struct Ranker(pub Network);

impl Ranker {
    pub fn shipped() -> &'static Self {
        static RANKER: LazyLock<Ranker> =
            LazyLock::new(|| Ranker(Network::parse::<Description>(WEIGHTS)));
        &RANKER
    }

    /// The mean of two logits: that annotators would mark it, and that a dictionary would list it.
    pub fn logit(&self, description: &Description) -> f32 {
        let hidden = self.0.hidden(description.values());
        0.5 * (self.0.logit(&hidden, 0) + self.0.logit(&hidden, 1))
    }
}
