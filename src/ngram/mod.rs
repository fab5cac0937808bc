//! Counting, the n-gram table, and predictability.
//!
//! An n-gram is the pair of its prefix and its suffix, each one word shorter. So counting n-grams
//! is counting neighbouring pairs, and finding them is looking pairs up, one length at a time.

mod association;
mod frames;
mod lattice;

mod predictability;
mod spool;
mod table;
mod tally;

pub use association::{Association, Together, permutation_entropy};
pub use frames::Frames;
pub use lattice::{Lattice, blocks};

pub use predictability::{Bits, Predictability, log_odds, log2, rough_log2};
pub use spool::{Block, Budget, Spool};
pub use table::{Halves, LONGEST, Node, Table};
pub use tally::{Counts, Sink, Tally};
