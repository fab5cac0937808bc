//! Keeps a model in a file as it is in memory, so that its next use starts at once. A cache is never
//! needed: where one cannot be read or written, the model is built from its records.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use itertools::Itertools;

use super::version::hash;
use crate::Model;
use crate::flat::image;

/// Several builds may be in use, such as the program and the Python package.
const BUILDS_KEPT: usize = 3;
const BUILD: &str = env!("PHRASEWISE_BUILD");

/// A folder with one model's images. Each is named after the build that wrote it, and its checksum.
pub struct Cache {
    folder: PathBuf,
    /// Checking takes longer than all the rest, so only what lies in a store is checked.
    is_checked: bool,
}

impl Cache {
    pub fn of_built_in(name: &str) -> Option<Self> {
        Some(Self {
            folder: dirs::cache_dir()?.join("phrasewise/models").join(name),
            is_checked: false,
        })
    }

    /// It lies in the version's folder, so that it goes when the version does.
    pub fn of_version(folder: &Path) -> Self {
        Self { folder: folder.join("cache"), is_checked: true }
    }

    /// The cached model, or else the one that `build` gives. `warm` adds what is worth keeping with it.
    pub fn load(&self, build: impl FnOnce() -> Result<Model>, warm: fn(&Model)) -> Result<Model> {
        if let Some(model) = self.read() {
            return Ok(model);
        }
        let model = build()?;
        Ok(self.write(&model, warm).ok().and_then(|()| self.read()).unwrap_or(model))
    }

    /// The newest first.
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let entries = self.folder.read_dir().into_iter().flatten().flatten();
        let modified =
            |entry: &fs::DirEntry| entry.metadata().and_then(|file| file.modified()).ok();
        entries.sorted_by_cached_key(modified).rev().map(|entry| entry.path())
    }

    fn read(&self) -> Option<Model> {
        let path = self.files().find(|path| path.file_stem().is_some_and(|stem| stem == BUILD))?;
        // A model may outlive any caller, so each file is mapped once, and stays so.
        static MAPPED: Mutex<BTreeMap<PathBuf, &[u8]>> = Mutex::new(BTreeMap::new());
        let mut mapped = MAPPED.lock().ok()?;
        let bytes = match mapped.get(&path) {
            Some(bytes) => *bytes,
            None => {
                let file = map(&File::open(&path).ok()?).ok()?;
                let is_sound = !self.is_checked || *path.extension()? == *hash(&file);
                &**Box::leak(Box::new(is_sound.then_some(file)?))
            }
        };
        let (finder, indexes) = image::read(bytes)?;
        mapped.insert(path, bytes);
        Some(Model { finder, indexes })
    }

    fn write(&self, model: &Model, warm: fn(&Model)) -> std::io::Result<()> {
        // A version that has just been deleted must not come back.
        _ = if self.is_checked {
            fs::create_dir(&self.folder)
        } else {
            fs::create_dir_all(&self.folder)
        };
        let file = tempfile::NamedTempFile::new_in(&self.folder)?;
        warm(model);
        image::write(&(&model.finder, &model.indexes), file.reopen()?)?;
        let name = format!("{BUILD}.{}", hash(&map(file.as_file())?));
        file.persist(self.folder.join(name))?;
        self.files().skip(BUILDS_KEPT).try_for_each(fs::remove_file)
    }
}

fn map(file: &File) -> std::io::Result<memmap2::Mmap> {
    // SAFETY: an image is renamed into place when it is whole, and is never written to again.
    unsafe { memmap2::Mmap::map(file) }
}
