//! A folder of models, each in immutable versions.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::format::FORMAT;
use super::history::History;
use super::version::{self, Manifest};
use super::{Name, Version, choice};
use crate::model::Contents;
use crate::{Error, Model};

/// A folder of models.
///
/// ```no_run
/// let model = phrasewise::Store::new("models").load("fr")?;
/// # Ok::<(), phrasewise::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Store {
    pub(super) root: PathBuf,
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

    /// Reads a model's current version or, if that is damaged, the last good one. A name that the
    /// store lacks may be a built-in model's.
    pub fn load(&self, name: &str) -> Result<Model, Error> {
        let version = name.parse().and_then(|name| self.open(&name));
        Ok(Model::new(version.map_err(Error::of_model)?.contents))
    }

    /// Makes a model the current version of its name, which a running server picks up, and returns the version's id.
    #[cfg(feature = "train")]
    pub fn publish(&self, name: &str, trained: &crate::Trained) -> Result<String, Error> {
        let name = name.parse().map_err(|_| Error::Option {
            name: "a model's name",
            expected: "letters, digits, '-', '_' and '.'",
        })?;
        let publish = |writer: super::publish::Writer| {
            let mut contents = trained.0.clone();
            self.inherit(&name, &mut contents);
            writer.publish(&name, &contents, None)
        };
        self.writer()
            .and_then(publish)
            .map_err(|error| Error::Store { cause: format!("{error:#}") })
    }

    /// The stored model of that name, or else the built-in one.
    pub(crate) fn open(&self, name: &Name) -> Result<Version> {
        match choice::built_in(name.as_str()) {
            Some(built_in) if !self.names()?.contains(name) => built_in.read(),
            _ => self.read(name),
        }
    }

    pub(crate) fn names(&self) -> Result<Vec<Name>> {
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

    pub(crate) fn folder(&self, name: &Name) -> PathBuf {
        self.root.join(name.as_str())
    }

    /// A model's versions, the current one first, and what is wrong with their list.
    pub(crate) fn versions(&self, name: &Name) -> (Vec<String>, Option<String>) {
        let (history, problem) = History::read(&self.folder(name));
        (history.versions, problem)
    }

    pub(crate) fn manifest(&self, name: &Name, version: &str) -> Result<Manifest> {
        Manifest::read(&self.folder(name).join(version))
    }

    /// Verifies and reads one version.
    pub(crate) fn read_version(&self, name: &Name, id: &str) -> Result<Version> {
        let read = version::read(&self.folder(name).join(id));
        let (manifest, contents) =
            read.with_context(|| format!("version {id} of {name} is refused"))?;
        Ok(Version { id: id.into(), created: Some(manifest.created), contents, problem: None })
    }

    /// The newest version that is good.
    pub(crate) fn read(&self, name: &Name) -> Result<Version> {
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

    pub(crate) fn dictionary_names(&self, name: &Name) -> Option<Vec<String>> {
        Some(self.manifest(name, self.versions(name).0.first()?).ok()?.model.dictionaries)
    }

    /// Gives a retrained model the dictionaries and the former ids of its current version.
    pub(crate) fn inherit(&self, name: &Name, new: &mut Contents) {
        let manifest = self.versions(name).0.first().and_then(|id| self.manifest(name, id).ok());
        if manifest.is_some_and(|manifest| {
            manifest.format == FORMAT
                && manifest.model.dictionaries.is_empty()
                && manifest.former_ids == 0
        }) {
            return;
        }
        let old = self.read(name).ok().map(|version| version.contents);
        if let Some(old) =
            old.filter(|old| old.settings.language.code() == new.settings.language.code())
        {
            (new.dictionaries, new.former_ids) = (old.dictionaries, old.former_ids);
        }
    }

    pub(crate) fn unknown(&self, name: &Name) -> anyhow::Error {
        let names = self.names().unwrap_or_default();
        choice::unknown(name.as_str(), &names.iter().map(Name::as_str).collect::<Vec<_>>()).into()
    }
}
