//! Models on disk, in immutable versions. Only this module names RocksDB.
//!
//! ```no_run
//! let model = phrasewise::Store::new("models").load("fr")?;
//! # anyhow::Ok(())
//! ```

#[doc(hidden)]
pub mod archive;
mod database;
mod history;
mod name;
mod publish;
mod version;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

#[doc(hidden)]
pub use {name::Name, publish::Writer, version::Manifest};

use crate::lexicon::dictionary::Dictionary;
use crate::model::{Contents, Model};
use crate::text::Language;
use history::History;

/// The layout that this release writes. migrations/ describes it.
const FORMAT: u32 = 1;
/// The name under which the starter model serves, unless a store has its own model of that name.
#[doc(hidden)]
pub const STARTER: &str = "en";

/// The English model that is built into the program.
pub fn starter() -> Result<Model> {
    Ok(Model::new(starter_version()?.contents))
}

#[doc(hidden)]
pub fn starter_version() -> Result<Version> {
    let (contents, digest) = archive::read(&include_bytes!("starter.model")[..])
        .context("the starter model is unusable")?;
    Ok(Version { id: format!("starter-{digest}"), created: None, contents, problem: None })
}

/// Whether `name` means the starter, in a store that has `names`.
#[doc(hidden)]
pub fn is_starter(name: &str, names: &[Name]) -> bool {
    name == STARTER && names.iter().all(|stored| stored.as_str() != name)
}

/// A folder of models.
#[derive(Clone, Debug)]
pub struct Store {
    root: PathBuf,
}

/// A model as it was read.
#[doc(hidden)]
pub struct Version {
    pub id: String,
    pub created: Option<String>,
    pub contents: Contents,
    /// Why this is not the version that was published last.
    pub problem: Option<String>,
}

impl Store {
    /// Nothing is read or made until it is needed.
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into() }
    }

    /// The store's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads a model's current version or, if that is damaged, the last good one.
    pub fn load(&self, name: &str) -> Result<Model> {
        Ok(Model::new(self.read(&name.parse()?)?.contents))
    }

    #[doc(hidden)]
    pub fn names(&self) -> Result<Vec<Name>> {
        let entries = match self.root.read_dir() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => {
                entries.with_context(|| format!("cannot read the store {}", self.root.display()))?
            }
        };
        let names = entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let mut names: Vec<_> = names.filter(|name| History::exists(&self.folder(name))).collect();
        names.sort();
        Ok(names)
    }

    #[doc(hidden)]
    pub fn folder(&self, name: &Name) -> PathBuf {
        self.root.join(name.as_str())
    }

    /// A model's versions, the current one first, and what is wrong with their list.
    #[doc(hidden)]
    pub fn versions(&self, name: &Name) -> (Vec<String>, Option<String>) {
        let (history, problem) = History::read(&self.folder(name));
        (history.versions, problem)
    }

    #[doc(hidden)]
    pub fn manifest(&self, name: &Name, version: &str) -> Result<Manifest> {
        Manifest::read(&self.folder(name).join(version))
    }

    /// Verifies and reads one version.
    #[doc(hidden)]
    pub fn read_version(&self, name: &Name, id: &str) -> Result<Version> {
        let read = version::read(&self.folder(name).join(id));
        let (manifest, contents) =
            read.with_context(|| format!("version {id} of {name} is refused"))?;
        Ok(Version { id: id.into(), created: Some(manifest.created), contents, problem: None })
    }

    /// The newest version that is good.
    #[doc(hidden)]
    pub fn read(&self, name: &Name) -> Result<Version> {
        loop {
            let (versions, mut problem) = self.versions(name);
            let mut found = None;
            for id in &versions {
                match self.read_version(name, id) {
                    Ok(version) => found = Some(version),
                    Err(error) => _ = problem.get_or_insert(format!("{error:#}")),
                }
                if found.is_some() {
                    break;
                }
            }
            // A version may have been pruned while it was read.
            if problem.is_none() || self.versions(name).0 == versions {
                return match found {
                    Some(version) => Ok(Version { problem, ..version }),
                    None => {
                        Err(problem.map_or_else(|| self.unknown(name), |problem| anyhow!(problem)))
                    }
                };
            }
        }
    }

    #[doc(hidden)]
    pub fn dictionary_names(&self, name: &Name) -> Option<Vec<String>> {
        Some(self.manifest(name, self.versions(name).0.first()?).ok()?.model.dictionaries)
    }

    /// The dictionaries of a model's current version, which a retrained one takes over.
    #[doc(hidden)]
    pub fn dictionaries(&self, name: &Name, language: &Language) -> Vec<Dictionary> {
        if self.dictionary_names(name).is_some_and(|names| names.is_empty()) {
            return Vec::new();
        }
        let contents = self.read(name).ok().map(|version| version.contents);
        contents
            .filter(|old| old.settings.language.code() == language.code())
            .map_or(Vec::new(), |old| old.dictionaries)
    }

    #[doc(hidden)]
    pub fn unknown(&self, name: &Name) -> anyhow::Error {
        let names = self.names().unwrap_or_default();
        anyhow!(unknown_model(name.as_str(), names.iter().map(Name::as_str)))
    }
}

#[doc(hidden)]
pub fn unknown_model<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> String {
    match itertools::join(names, ", ").as_str() {
        "" => format!(
            "there is no model {name:?}: the store is empty; make one with `phrasewise train`"
        ),
        names => format!("there is no model {name:?}; the models are: {names}"),
    }
}
