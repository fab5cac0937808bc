//! Phrasewise learns a language's multiword units from raw text, and finds them in new text.
//!
//! ```
//! use phrasewise::{Method, Model, Offsets, store};
//!
//! // The built-in English model. `Store::load` gives one that you have trained.
//! let model: Model = store::starter()?;
//! let text = "She looked it up in spite of him.";
//! let units = model.segment(text, Method::Phrases, Offsets::Bytes);
//!
//! let phrases: Vec<_> = units.iter().map(|unit| unit.label.phrase.as_ref()).collect();
//! assert_eq!(phrases, ["look up", "in spite of"]);
//! assert_eq!(units[0].spans, [[4, 10], [14, 16]]);
//! # anyhow::Ok(())
//! ```
//!
//! The items on this page are the public interface. Hidden modules serve the program and its tests,
//! and may change in any release.

#[doc(hidden)]
pub mod acquire;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod corpus;
#[doc(hidden)]
pub mod evaluate;
#[doc(hidden)]
pub mod fit;
#[doc(hidden)]
pub mod lexicon;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod ngram;
#[doc(hidden)]
pub mod segment;
#[doc(hidden)]
pub mod server;
pub mod store;
#[doc(hidden)]
pub mod study;
#[doc(hidden)]
pub mod text;
#[doc(hidden)]
pub mod train;

pub use lexicon::phrases::PhraseKind;
pub use model::{Label, Method, Model, Page, Prediction, Predictions, Summary, Unit};
pub use store::Store;
pub use text::{Offsets, Span};
