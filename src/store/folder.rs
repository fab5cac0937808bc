//! A folder of models, each in immutable versions.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::cache::Cache;
use super::choice::BuiltIn;
use super::history::History;
use super::version::{self, Manifest};
use super::{Name, Version, choice};
use crate::language::Language;
use crate::model::{Contents, Facts};
use crate::{Error, Model};

/// A model with fewer n-grams, and no dictionary, loads quickly enough without a cache.
const CACHED_FROM: usize = 50_000;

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

    /// The one that the program uses unless told otherwise: `PHRASEWISE_STORE`, or `phrasewise` in the user's data folder.
    pub fn usual() -> Result<Self, Error> {
        let root = std::env::var_os("PHRASEWISE_STORE")
            .map(PathBuf::from)
            .or_else(|| Some(dirs::data_dir()?.join("phrasewise")));
        root.map(Self::new).ok_or(Error::Store {
            cause: "this user has no data folder; set PHRASEWISE_STORE".into(),
        })
    }

    /// The store's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Reads a model's current version or, if that is damaged, the last good one. A name that the
    /// store lacks may be a built-in model's.
    pub fn load(&self, name: &str) -> Result<Model, Error> {
        let load = |name: Name| match self.built_in(&name)? {
            Some(built_in) => built_in.load(),
            None => Ok(Model::new(self.read(&name)?.contents)),
        };
        super::contained(|| load(name.parse()?)).map_err(Error::of_model)
    }

    /// The model through its cache, unless it is small or damaged. A cache stays mapped for good, so this is
    /// for short-lived processes.
    pub(crate) fn cached(&self, name: &Name) -> Result<Option<Model>> {
        if let Some(built_in) = self.built_in(name)? {
            return built_in.load().map(Some);
        }
        let (versions, problem) = self.versions(name);
        let load = |id: &String| {
            let folder = self.folder(name).join(id);
            let manifest = version::verify(&folder).ok()?;
            let Facts { ngrams, dictionaries, .. } = &manifest.model;
            let is_slow = *ngrams >= CACHED_FROM || !dictionaries.is_empty();
            let cache = Cache::of_stored(&manifest).filter(|_| is_slow && problem.is_none())?;
            let build = || Ok(Model::new(version::read(&folder)?.1));
            super::contained(|| cache.load(build, |model| model.finder.warm())).ok()
        };
        Ok(versions.first().and_then(load))
    }

    /// Makes a model the current version of its name, which a running server picks up, and returns the version's id.
    /// It refuses to take the place of a model of another language, or of one from over ten times the words.
    #[cfg(feature = "train")]
    pub fn publish(&self, name: &str, trained: &crate::Trained) -> Result<String, Error> {
        self.put(name, trained, super::Change::Succeed)
    }

    /// As [`Store::publish`], whatever model has the name.
    #[cfg(feature = "train")]
    pub fn replace(&self, name: &str, trained: &crate::Trained) -> Result<String, Error> {
        self.put(name, trained, super::Change::Replace)
    }

    #[cfg(feature = "train")]
    fn put(
        &self,
        name: &str,
        trained: &crate::Trained,
        change: super::Change,
    ) -> Result<String, Error> {
        let name = name.parse().map_err(|_| Error::Option {
            name: "a model's name",
            expected: "letters, digits, '-', '_' and '.'",
        })?;
        let publish = |writer: super::publish::Writer| {
            let mut contents = trained.0.clone();
            self.inherit(&name, &mut contents);
            writer.publish(&name, &contents, change, None)
        };
        self.writer()
            .and_then(publish)
            .map_err(|error| Error::Store { cause: format!("{error:#}") })
    }

    /// The stored model of that name, or else the built-in one.
    pub(crate) fn open(&self, name: &Name) -> Result<Version> {
        self.built_in(name)?.map_or_else(|| self.read(name), BuiltIn::read)
    }

    /// The built-in model of that name, unless a stored one has taken it.
    fn built_in(&self, name: &Name) -> Result<Option<BuiltIn>> {
        let Some(built_in) = choice::built_in(name.as_str()) else { return Ok(None) };
        Ok((!self.names()?.contains(name)).then_some(built_in))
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
        let read = super::contained(|| version::read(&self.folder(name).join(id)));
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

    /// That of the newest version that has a sound one.
    pub(crate) fn current_manifest(&self, name: &Name) -> Option<Manifest> {
        self.versions(name).0.iter().find_map(|id| self.manifest(name, id).ok())
    }

    /// `models remove` leaves this file, so that a server can tell a removal from a loss.
    pub(crate) fn tombstone(&self, name: &Name) -> PathBuf {
        self.root.join(format!(".{name}.removed"))
    }

    /// The current version, if it is in this language and has anything to hand down.
    pub(crate) fn predecessor(&self, name: &Name, language: &Language) -> Option<Contents> {
        self.current_manifest(name).filter(|manifest| !manifest.is_plain)?;
        Some(self.read(name).ok()?.contents)
            .filter(|old| old.settings.language.code() == language.code())
    }

    /// Gives a new version the dictionaries and the former ids of the current one.
    pub(crate) fn inherit(&self, name: &Name, new: &mut Contents) {
        if let Some(old) = self.predecessor(name, &new.settings.language) {
            let lacked = old
                .dictionaries
                .into_iter()
                .filter(|old| new.dictionaries.iter().all(|own| own.name != old.name));
            new.dictionaries.extend(lacked.collect::<Vec<_>>());
            if new.former_ids.is_empty() {
                new.former_ids = old.former_ids;
            }
        }
    }

    pub(crate) fn unknown(&self, name: &Name) -> anyhow::Error {
        let names = self.names().unwrap_or_default();
        choice::unknown(name.as_str(), &names.iter().map(Name::as_str).collect::<Vec<_>>()).into()
    }
}
