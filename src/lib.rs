pub mod corpus;
pub mod lexicon;
pub mod ngram;
pub mod segment;
pub mod text;
pub mod train;
