//! Finds the expressions that a parser lacks, validates them, and adds them to its grammar, after
//! Kordoni (2014).

pub mod candidates;
pub mod compare;
pub mod erg;
pub mod extend;
mod index;
pub mod link_grammar;
mod maxent;
pub mod measure;
pub mod mine;
pub mod plots;
pub mod predictor;
pub mod report;
pub mod statistics;
pub mod verdicts;

pub use index::WordIndex;
