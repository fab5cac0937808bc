//! The pointer file: which of a model's version folders count, and in what order.

use std::num::NonZeroUsize;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::version::write_synced;

pub const FILE: &str = "versions.json";

#[derive(Default, Serialize, Deserialize)]
pub struct History {
    /// The current version, and then those to fall back to.
    pub versions: Vec<String>,
    /// Versions that were rolled back. They stay until the next is published.
    pub withdrawn: Vec<String>,
    /// How many versions to keep, if the user has ever said.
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
                let versions = folders(model);
                let problem = (!versions.is_empty()).then(|| format!("{error:#}"));
                (Self { versions, ..Self::default() }, problem)
            }
        }
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.versions.iter().chain(&self.withdrawn)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_synced(&folder.join(FILE), &serde_json::to_vec_pretty(self)?)
    }
}
