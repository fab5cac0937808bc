//! Changes to a store. Each is prepared aside and takes effect with one rename, so a reader or a
//! crash sees all of it or none.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::history::{self, History};
use super::version::{self, sync};
use super::{Name, Store};
use crate::language::Language;
use crate::model::Contents;

/// What a new version is to the model that has its name.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// It was trained or imported. It must be of the same language, and not far smaller.
    Succeed,
    /// The same, whatever it replaces.
    Replace,
    /// Only its dictionaries differ.
    Amend,
}

/// The only one who may change the store, until it is dropped or its process dies.
pub struct Writer<'a> {
    store: &'a Store,
    staging: PathBuf,
    _lock: File,
}

impl Store {
    fn unwritable(&self) -> String {
        format!(
            "cannot write to the store {}; check its permissions and free space, or choose another with --store",
            self.root.display()
        )
    }

    /// Fails now if publishing would fail for want of permission, and changes nothing.
    pub(crate) fn check_writable(&self) -> Result<()> {
        let root = std::path::absolute(&self.root).with_context(|| self.unwritable())?;
        let existing = root.ancestors().find(|folder| folder.exists()).unwrap_or(&root);
        tempfile::tempfile_in(existing).map(drop).with_context(|| self.unwritable())
    }

    /// A slip of the name or of the corpus must not cost a model.
    pub(crate) fn check_successor(
        &self,
        name: &Name,
        language: &Language,
        words: Option<u64>,
    ) -> Result<()> {
        const REMEDY: &str = "choose another name with --name, or give --replace";
        let Some(old) = self.current_manifest(name).map(|manifest| manifest.model) else {
            return Ok(());
        };
        ensure!(
            old.language.parse::<Language>()?.code() == language.code(),
            "the model {name} is in {}, and the new one is in {language}; {REMEDY}",
            old.language
        );
        match words.filter(|words| *words < old.words / 10) {
            Some(words) => bail!(
                "the model {name} has learned from {} words, and the new one from only {words}; {REMEDY}",
                old.words
            ),
            None => Ok(()),
        }
    }

    /// Waits for any other writer, and clears what a dead one left.
    pub(crate) fn writer(&self) -> Result<Writer<'_>> {
        let open = || -> Result<_> {
            fs::create_dir_all(&self.root)?;
            let lock = File::open(&self.root)?;
            lock.lock()?;
            let writer = Writer { store: self, staging: self.root.join(".staging"), _lock: lock };
            _ = fs::remove_dir_all(&writer.staging);
            fs::create_dir(&writer.staging)?;
            Ok(writer)
        };
        open().with_context(|| self.unwritable())
    }
}

impl Writer<'_> {
    /// Makes `contents` the current version, and returns its id.
    pub fn publish(
        self,
        name: &Name,
        contents: &Contents,
        change: Change,
        keep: Option<NonZeroUsize>,
    ) -> Result<String> {
        if change == Change::Succeed {
            self.store.check_successor(
                name,
                &contents.settings.language,
                Some(contents.table.total),
            )?;
        }
        let (model, records) = (self.store.folder(name), contents.to_records());
        let last = history::folders(&model).first().and_then(|id| history::number(id));
        let id = format!("{}-{}", last.unwrap_or(0) + 1, super::format::digest(&records));
        let (mut history, damage) = History::read(&model);
        history.keep = keep.or(history.keep);
        history.add(id.clone(), change == Change::Amend);
        if damage.is_none() {
            history.prune();
        }
        let (trial, staged) = rayon::join(
            || super::try_out(contents.clone()),
            || version::write(&self.staging.join(&id), contents, &records),
        );
        trial.context("the new version is not published")?;
        let write = || {
            staged?;
            if model.exists() {
                fs::rename(self.staging.join(&id), model.join(&id))?;
                sync(&model)?;
                return self.point(name, &history);
            }
            history.write(&self.staging)?;
            sync(&self.staging)?;
            fs::rename(&self.staging, &model)?;
            _ = fs::remove_file(self.store.tombstone(name));
            sync(&self.store.root)
        };
        write().with_context(|| self.store.unwritable())?;
        Ok(id)
    }

    /// Goes back to the version before the current one, or to `to`, and returns its id.
    pub fn rollback(self, name: &Name, to: Option<&str>) -> Result<String> {
        let history = History::read(&self.store.folder(name)).0;
        let versions = &history.versions;
        ensure!(
            history.all().next().is_some(),
            "the store has no model {name}; `phrasewise models list` shows those that it has"
        );
        let mut all: Vec<_> = history.all().cloned().collect();
        all.sort_by_key(|id| std::cmp::Reverse(history::number(id)));
        let Some(wanted) = to.or(versions.get(1).map(String::as_str)) else {
            bail!("{name} has no version before {}", versions.first().unwrap_or(&all[0]));
        };
        let place = all.iter().position(|id| id == wanted || id.split('-').next() == Some(wanted));
        let place = place.with_context(|| {
            format!("{name} has no version {wanted:?}; it has {}", all.join(", "))
        })?;
        let id = self.store.read_version(name, &all[place])?.id;
        let history = History { versions: all.split_off(place), withdrawn: all, ..history };
        self.point(name, &history).with_context(|| self.store.unwritable())?;
        Ok(id)
    }

    pub fn remove(self, name: &Name) -> Result<()> {
        let model = self.store.folder(name);
        ensure!(
            History::exists(&model),
            "the store has no model {name}; `phrasewise models list` shows those that it has"
        );
        let remove = File::create(self.store.tombstone(name))
            .and_then(|_| fs::rename(model, self.staging.join("removed")));
        remove.with_context(|| self.store.unwritable())?;
        super::cache::forget_stored();
        sync(&self.store.root)
    }

    /// Replaces the pointer file, and then deletes the versions that it does not list. A server
    /// holds its version in memory, so no request misses them.
    fn point(&self, name: &Name, history: &History) -> Result<()> {
        let model = self.store.folder(name);
        history.write(&self.staging)?;
        fs::rename(self.staging.join(history::FILE), model.join(history::FILE))?;
        sync(&model)?;
        // The change has taken effect, and the next writer will try all this again.
        for id in &history::folders(&model) {
            let mark = model.join(id).with_extension(history::WITHDRAWN);
            _ = if history.withdrawn.contains(id) {
                File::create(mark).map(drop)
            } else {
                fs::remove_file(mark)
            };
            if !history.all().any(|kept| kept == id) {
                _ = fs::rename(model.join(id), self.staging.join(id));
            }
        }
        Ok(())
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.staging);
    }
}
