//! What can go wrong in the library. Each message says what to do about it.

use std::path::PathBuf;

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A language was named by something other than a BCP 47 tag.
    #[error("{tag:?} is not a language tag; use one like en, fr or pt-BR")]
    Language {
        /// What was given.
        tag: String,
    },
    /// No stored or built-in model has the name.
    #[error("there is no model {name:?}; the models are: {}", available.join(", "))]
    UnknownModel {
        /// What was asked for.
        name: String,
        /// The names that would have worked.
        available: Vec<String>,
    },
    /// A later release wrote the model.
    #[error(
        "it has format {found}, from a newer release; this one reads format {supported}, so upgrade Phrasewise"
    )]
    NewerFormat {
        /// The model's format.
        found: u64,
        /// The newest that this release reads.
        supported: u32,
    },
    /// A model is damaged, or is no model.
    #[error("{cause}")]
    Damaged {
        /// What is wrong with it.
        cause: String,
    },
    /// A file could not be opened.
    #[error("cannot read {}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's reason.
        source: std::io::Error,
    },
    /// An item of `always` or `never` cannot be a phrase.
    #[error("{phrase:?} {flaw}")]
    Phrase {
        /// The item, or its start if it is long.
        phrase: String,
        /// What is wrong with it.
        flaw: String,
    },
    /// A store could not be written to.
    #[error("{cause}")]
    Store {
        /// What stood in the way.
        cause: String,
    },
    /// An option is out of its range.
    #[error("{name} must be {expected}")]
    Option {
        /// The option.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
    /// A corpus could not be read, or is too small to learn from.
    #[error("{cause}")]
    Corpus {
        /// What is wrong with it.
        cause: String,
    },
}

impl Error {
    /// The typed error at the root of `error`, or else `otherwise` of its whole message.
    pub(crate) fn of(error: anyhow::Error, otherwise: fn(String) -> Self) -> Self {
        error.downcast().unwrap_or_else(|error| otherwise(format!("{error:#}")))
    }

    pub(crate) fn of_model(error: anyhow::Error) -> Self {
        Self::of(error, |cause| Self::Damaged { cause })
    }
}
