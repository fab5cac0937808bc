//! Where models come from: the program itself, exported files, and stores on disk.
//!
//! ```
//! let model = phrasewise::store::built_in("fr")?;
//! assert_eq!(model.language(), "fr");
//! # Ok::<(), phrasewise::Error>(())
//! ```

pub(crate) mod archive;
#[cfg(feature = "store")]
mod cache;
pub(crate) mod choice;
#[cfg(feature = "store")]
mod database;
#[cfg(feature = "store")]
mod folder;
pub(crate) mod format;
#[cfg(feature = "store")]
mod history;
mod name;
#[cfg(feature = "store")]
mod publish;
#[cfg(feature = "store")]
mod version;

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

#[cfg(feature = "store")]
pub use folder::Store;
pub(crate) use name::Name;
#[cfg(feature = "store")]
pub(crate) use publish::{Change, Writer};

use crate::model::Contents;
use crate::{Error, Model};

/// A model as it was read.
pub(crate) struct Version {
    pub id: String,
    pub created: Option<String>,
    pub contents: Contents,
    /// Why this is not the version that was published last.
    pub problem: Option<String>,
}

/// Turns a panic into an error, so that a fault in loading one model costs only that model.
pub(crate) fn contained<T>(load: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(load)).unwrap_or_else(|panic| {
        let cause =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        anyhow::bail!(
            "loading it met a fault in the program ({}); please report that",
            cause.unwrap_or("no cause given")
        )
    })
}

/// Fails unless a server could load it.
pub(crate) fn try_out(contents: Contents) -> anyhow::Result<()> {
    contained(|| contents.check().map(|()| drop(Model::new(contents))))
}

/// A model that is built into the library: `en`, `es`, `fr`, `de`, `it`, `pt`, `ja` or `zh`, if the
/// Cargo feature of that name is on. Keep the result. With the feature `store`, the first call leaves a
/// cache in the user's cache folder, from which later ones start in milliseconds.
pub fn built_in(name: &str) -> Result<Model, Error> {
    let file = choice::built_in(name).ok_or_else(|| choice::unknown(name, &[]))?;
    file.load().map_err(Error::of_model)
}

/// The built-in English model.
pub fn starter() -> Result<Model, Error> {
    built_in(choice::ENGLISH)
}

/// Reads a file that `phrasewise models export` wrote, in this release or an earlier one.
pub fn import(path: impl AsRef<Path>) -> Result<Model, Error> {
    let file =
        File::open(&path).map_err(|source| Error::Io { path: path.as_ref().into(), source })?;
    Ok(Model::new(archive::read(BufReader::new(file)).map_err(Error::of_model)?.0))
}

#[cfg(feature = "train")]
impl crate::Trained {
    /// The bytes of a file for [`import`], or for `phrasewise models import`.
    pub fn export(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        archive::write(&self.0.to_records(), archive::QUICK, &mut bytes).expect("it is in memory");
        bytes
    }
}

#[cfg(test)]
mod tests;
