//! Changes to a store. Each is prepared aside and takes effect with one rename, so a reader or a
//! crash sees all of it or none.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::history::{self, History};
use super::version::{self, sync};
use super::{Name, Store};
use crate::model::Contents;

const USUALLY_KEPT: usize = 3;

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
    /// Makes `contents` the current version, keeps the `keep` newest, and returns the new id.
    pub fn publish(
        self,
        name: &Name,
        contents: &Contents,
        keep: Option<NonZeroUsize>,
    ) -> Result<String> {
        let (model, records) = (self.store.folder(name), contents.to_records());
        let last = history::folders(&model).first().and_then(|id| history::number(id));
        let id = format!("{}-{}", last.unwrap_or(0) + 1, super::format::digest(&records));
        let before = History::read(&model).0;
        let keep = keep.or(before.keep);
        let older = before.versions.into_iter().take(keep.map_or(USUALLY_KEPT, usize::from) - 1);
        let history = History {
            versions: [id.clone()].into_iter().chain(older).collect(),
            withdrawn: Vec::new(),
            keep,
        };
        let write = || {
            version::write(&self.staging.join(&id), contents, &records)?;
            if model.exists() {
                fs::rename(self.staging.join(&id), model.join(&id))?;
                sync(&model)?;
                return self.point(name, &history);
            }
            history.write(&self.staging)?;
            sync(&self.staging)?;
            fs::rename(&self.staging, &model)?;
            sync(&self.store.root)
        };
        write().with_context(|| self.store.unwritable())?;
        Ok(id)
    }

    /// Goes back to the version before the current one, or to `to`, and returns its id.
    pub fn rollback(self, name: &Name, to: Option<&str>) -> Result<String> {
        let History { versions, withdrawn, keep } = History::read(&self.store.folder(name)).0;
        ensure!(
            !versions.is_empty(),
            "the store has no model {name}; `phrasewise models list` shows those that it has"
        );
        let mut all: Vec<_> = versions.iter().chain(&withdrawn).cloned().collect();
        all.sort_by_key(|id| std::cmp::Reverse(history::number(id)));
        let Some(wanted) = to.or(versions.get(1).map(String::as_str)) else {
            bail!("{name} has no version before {}", versions[0]);
        };
        let place = all.iter().position(|id| id == wanted || id.split('-').next() == Some(wanted));
        let place = place.with_context(|| {
            format!("{name} has no version {wanted:?}; it has {}", all.join(", "))
        })?;
        let id = self.store.read_version(name, &all[place])?.id;
        let history = History { versions: all.split_off(place), withdrawn: all, keep };
        self.point(name, &history).with_context(|| self.store.unwritable())?;
        Ok(id)
    }

    pub fn remove(self, name: &Name) -> Result<()> {
        let model = self.store.folder(name);
        ensure!(
            History::exists(&model),
            "the store has no model {name}; `phrasewise models list` shows those that it has"
        );
        fs::rename(model, self.staging.join("removed")).with_context(|| self.store.unwritable())?;
        sync(&self.store.root)
    }

    /// Replaces the pointer file, and then deletes the versions that it does not list. A server
    /// holds its version in memory, so no request misses them.
    fn point(&self, name: &Name, history: &History) -> Result<()> {
        let model = self.store.folder(name);
        history.write(&self.staging)?;
        fs::rename(self.staging.join(history::FILE), model.join(history::FILE))?;
        sync(&model)?;
        for id in
            history::folders(&model).iter().filter(|id| !history.all().any(|kept| kept == *id))
        {
            // The new version is published, and the next writer will try this again.
            _ = fs::rename(model.join(id), self.staging.join(id));
        }
        Ok(())
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.staging);
    }
}
