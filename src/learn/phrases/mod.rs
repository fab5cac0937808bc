//! Learns the lexicon of the `phrases` method: what a learner should notice.
//!
//! It pools n-grams by their lemmas (`families`), describes each candidate (`features`), has a small
//! network rank it (`ranker`), and writes the good ones up as entries (`forms`, `entries`).

mod entries;
mod evidence;
mod families;
mod features;
mod forms;
pub mod ranker;
mod separable;
mod stems;
mod usage;
mod words;

pub use entries::{Described, Learner};
pub use evidence::weigh_evidence;
pub use families::{Segments, Statistics};
pub use features::Description;
pub use separable::emit_brackets;
pub use stems::{StemId, Stems};
pub use usage::{Lacks, Usage};
