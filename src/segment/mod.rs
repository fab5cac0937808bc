//! The search for the best segmentation.

mod search;

pub use search::{Search, Segment};
