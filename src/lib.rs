//! Phrasewise learns a language's multiword units from raw text, and finds them in new text.
//!
//! ```
//! use phrasewise::{Method, Offsets, Options, store};
//!
//! let model = store::built_in("en")?;
//! let units = model.segment("She looked it up in spite of him.", Method::Phrases, Offsets::Bytes);
//!
//! let phrases: Vec<_> = units.iter().map(|unit| unit.label.phrase.as_ref()).collect();
//! assert_eq!(phrases, ["look up", "in spite of"]);
//! assert_eq!(units[0].spans, [[4, 10], [14, 16]]);
//!
//! // Your own phrases are found in any form.
//! let options = Options { always: vec!["feed sb to the lions".into()], ..Options::default() };
//! let units = model.segmenter(&options)?.segment("They fed their critics to the lions.");
//! assert_eq!(units[0].spans, [[5, 8], [23, 35]]);
//! # Ok::<(), phrasewise::Error>(())
//! ```
//!
//! A model is [built in](store::built_in), [read from an exported file](store::import), loaded from
//! a `Store` or made by a `Trainer`.
//!
//! | Cargo feature | What it adds |
//! |---|---|
//! | none | Finding, searching and predictability, with a model from a file |
//! | `en`, `es`, `fr`, `de`, `it`, `pt`, `ja`, `zh` | That built-in model. `languages` is all eight |
//! | `train` | `Trainer`, and the readers of files |
//! | `store` | `Store`, on RocksDB |
//! | `program` | The command line and the server |
//!
//! All of them are on by default.

#![warn(missing_docs)]
// The lower folders serve the program too, so a smaller build leaves some of their items unused.
#![cfg_attr(not(feature = "program"), allow(dead_code, unused_imports))]

// Each folder imports only from those above it.
mod error;

mod flat;

mod text;

mod language;

mod ngram;

mod model;

mod find;

mod lookup;

mod facade;

#[cfg(feature = "train")]
mod formats;

#[cfg(feature = "train")]
mod learn;

pub mod store;

#[cfg(feature = "program")]
mod acquire;
#[cfg(feature = "program")]
mod evaluate;
#[cfg(feature = "program")]
mod explore;
#[cfg(feature = "program")]
mod fit;
#[cfg(feature = "program")]
mod study;

#[cfg(feature = "program")]
mod server;

#[cfg(feature = "program")]
mod cli;

#[cfg(all(feature = "program", any(test, fuzzing)))]
#[path = "../tests/fuzz/targets.rs"]
pub mod fuzz;

#[cfg(feature = "program")]
pub use cli::{main, run};
pub use error::Error;
pub use facade::{Model, Options, Segmenter};
pub use find::{Label, Method, Prediction, Predictions, TokenStyle, Unit};
pub use language::phrasebook::{Category, Level};
#[cfg(feature = "train")]
pub use learn::{Trained, Trainer};
pub use lookup::{Collocate, Measures, Order, Page, Query, Side, Summary};
pub use model::PhraseKind;
#[cfg(feature = "store")]
pub use store::Store;
pub use text::{Offsets, Span};
