//! The pointer file: which of a model's version folders count, and in what order.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::version::write_synced;

pub const FILE: &str = "versions.json";
/// A withdrawn version has an empty file of this extension beside it, in case the pointer file is lost.
pub const WITHDRAWN: &str = "withdrawn";
const USUALLY_KEPT: usize = 3;

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// The current version, and then those to fall back to.
    pub versions: Vec<String>,
    /// Versions that were rolled back. They stay until the next is trained or imported.
    pub withdrawn: Vec<String>,
    /// Those of either list that only changed the dictionaries.
    #[serde(default)]
    pub amendments: Vec<String>,
    /// How many trained versions to keep, if the user has ever said.
    pub keep: Option<NonZeroUsize>,
}

/// The running number in a version's id, such as `3-9f2c41d0a7b3e815`.
pub fn number(id: &str) -> Option<u64> {
    let (number, digest) = id.split_once('-')?;
    number
        .parse()
        .ok()
        .filter(|_| digest.len() == 16 && digest.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// The version folders that are there, newest first.
pub fn folders(model: &Path) -> Vec<String> {
    let entries = model.read_dir().into_iter().flatten().flatten();
    let mut ids: Vec<_> =
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    ids.retain(|id| number(id).is_some());
    ids.sort_by_key(|id| std::cmp::Reverse(number(id)));
    ids
}

impl History {
    pub fn exists(model: &Path) -> bool {
        !folders(model).is_empty()
    }

    /// If the file is damaged, the folders stand in for it, and the cause comes with them.
    pub fn read(model: &Path) -> (Self, Option<String>) {
        let parse = || -> Result<Self> {
            let history: Self = serde_json::from_slice(&std::fs::read(model.join(FILE))?)?;
            ensure!(
                history.all().all(|id| number(id).is_some()),
                "it lists something that is no version"
            );
            ensure!(
                history.versions.iter().any(|id| model.join(id).exists()),
                "it lists no version that exists"
            );
            Ok(history)
        };
        match parse().with_context(|| format!("{FILE} is damaged")) {
            Ok(history) => (history, None),
            Err(error) => {
                let all = folders(model);
                let problem = (!all.is_empty()).then(|| format!("{error:#}"));
                // How many the user wanted is unknown, so there is room for them all and one more.
                let keep =
                    NonZeroUsize::new(all.len() + 1).filter(|keep| keep.get() > USUALLY_KEPT);
                let is_withdrawn = |id: &String| model.join(id).with_extension(WITHDRAWN).exists();
                let (withdrawn, versions) = all.into_iter().partition(is_withdrawn);
                (Self { versions, withdrawn, keep, ..Self::default() }, problem)
            }
        }
    }

    /// Makes `id` current.
    pub fn add(&mut self, id: String, is_amendment: bool) {
        self.amendments.extend(is_amendment.then(|| id.clone()));
        self.versions.insert(0, id);
    }

    /// Forgets what is too old to keep. An amendment pushes out only other amendments.
    pub fn prune(&mut self) {
        let (keep, mut counts) = (self.keep.map_or(USUALLY_KEPT, usize::from), [0; 2]);
        let was_trained = !self.amendments.contains(&self.versions[0]);
        self.versions.retain(|id| {
            let is_amendment = self.amendments.contains(id);
            let has_room =
                counts[usize::from(is_amendment)] < keep && (counts[0] < keep || !was_trained);
            counts[usize::from(is_amendment)] += 1;
            has_room || !is_amendment && !was_trained
        });
        self.withdrawn.retain(|_| !was_trained);
        self.amendments.retain(|id| self.versions.contains(id) || self.withdrawn.contains(id));
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.versions.iter().chain(&self.withdrawn)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_synced(&folder.join(FILE), &serde_json::to_vec_pretty(self)?)
    }
}
