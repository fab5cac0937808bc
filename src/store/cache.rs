//! Keeps a model in a file as it is in memory, so that its next use starts at once. A cache is never
//! needed: where one cannot be read or written, the model is built from its records.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::Result;
use itertools::Itertools;
use memmap2::Mmap;

use super::version::{Manifest, hash};
use crate::Model;
use crate::flat::image;

const BUILD: &str = env!("PHRASEWISE_BUILD");
const STORED: &str = "stored";

/// The place of one model's image, in the user's cache folder.
pub struct Cache {
    folder: PathBuf,
    name: String,
    /// How many images the folder may have.
    room: usize,
}

fn folder(name: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("phrasewise/models").join(name))
}

/// A model that is deleted must leave nothing of its corpus behind.
pub fn forget_stored() {
    _ = folder(STORED).map(fs::remove_dir_all);
}

impl Cache {
    /// Two builds may be in use: the program and the Python package.
    pub fn of_built_in(name: &str) -> Option<Self> {
        Some(Self { folder: folder(name)?, name: BUILD.into(), room: 2 })
    }

    pub fn of_stored(manifest: &Manifest) -> Option<Self> {
        let name = format!("{BUILD}-{}", hash(manifest.files.values().join("").as_bytes()));
        Some(Self { folder: folder(STORED)?, name, room: 4 })
    }

    /// The cached model, or else the one that `build` gives. `warm` adds what is worth keeping with it.
    pub fn load(&self, build: impl FnOnce() -> Result<Model>, warm: fn(&Model)) -> Result<Model> {
        if let Some(model) = self.read() {
            return Ok(model);
        }
        let model = build()?;
        Ok(self.write(&model, warm).ok().and_then(|()| self.read()).unwrap_or(model))
    }

    fn read(&self) -> Option<Model> {
        // A model may outlive any caller, so each file is mapped once, and stays so.
        static MAPPED: Mutex<BTreeMap<PathBuf, &[u8]>> = Mutex::new(BTreeMap::new());
        let (path, mut mapped) = (self.folder.join(&self.name), MAPPED.lock().ok()?);
        let bytes = match mapped.get(&path) {
            Some(&bytes) => bytes,
            // SAFETY: an image is renamed into place when it is whole, and is never written to again.
            None => &**Box::leak(Box::new(unsafe { Mmap::map(&File::open(&path).ok()?) }.ok()?)),
        };
        let (finder, indexes) = image::read(bytes)?;
        mapped.insert(path, bytes);
        Some(Model { finder, indexes })
    }

    fn write(&self, model: &Model, warm: fn(&Model)) -> std::io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let file = tempfile::NamedTempFile::new_in(&self.folder)?;
        warm(model);
        image::write(&(&model.finder, &model.indexes), file.as_file().try_clone()?)?;
        file.persist(self.folder.join(&self.name))?;
        let modified =
            |entry: &fs::DirEntry| entry.metadata().and_then(|file| file.modified()).ok();
        let newest_first = self.folder.read_dir()?.flatten().sorted_by_cached_key(modified).rev();
        newest_first.skip(self.room).for_each(|entry| _ = fs::remove_file(entry.path()));
        Ok(())
    }
}
