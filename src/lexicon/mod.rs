//! From counts to lexicons: decomposition, ranking, inflection, gaps, dictionaries and search.

pub mod chunks;
pub mod decomposition;
pub mod dictionary;
mod index;
pub mod phrases;

pub use index::Index;
