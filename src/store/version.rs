//! One version's folder: a database, and a manifest that vouches for every byte of it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::database;
use super::format::{self, FORMAT, check_format};
use crate::model::{Contents, Facts, Records};

const MANIFEST: &str = "manifest.json";
const DATABASE: &str = "db";

#[derive(Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub created: String,
    pub tokenizer: String,
    pub model: Facts,
    /// Whether retraining has nothing to take from it, and so need not read it.
    #[serde(default)]
    pub is_plain: bool,
    /// The hash of each file of the database.
    pub files: BTreeMap<String, String>,
}

/// The manifest as it is stored, with the hash of its exact text.
#[derive(Serialize, Deserialize)]
struct Sealed {
    manifest: Box<serde_json::value::RawValue>,
    hash: String,
}

pub fn hash(bytes: &[u8]) -> String {
    format!("{:016x}", xxh3_64(bytes))
}

impl Manifest {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let bytes = std::fs::read(folder.join(MANIFEST))
            .with_context(|| format!("cannot read {MANIFEST}"))?;
        let damaged = || format!("{MANIFEST} is damaged");
        // The format comes first, since a newer release may have changed all the rest.
        let json: serde_json::Value = serde_json::from_slice(&bytes).with_context(damaged)?;
        check_format(json["manifest"]["format"].as_u64().with_context(damaged)?)?;
        let sealed: Sealed = serde_json::from_slice(&bytes).with_context(damaged)?;
        ensure!(
            hash(sealed.manifest.get().as_bytes()) == sealed.hash,
            "{MANIFEST} is damaged: its checksum differs"
        );
        serde_json::from_str(sealed.manifest.get()).with_context(damaged)
    }
}

/// Writes and syncs a new folder, the manifest last.
pub fn write(folder: &Path, contents: &Contents, records: &Records) -> Result<()> {
    std::fs::create_dir(folder)?;
    database::write(&folder.join(DATABASE), records)?;
    let mut files = BTreeMap::new();
    for entry in folder.join(DATABASE).read_dir()? {
        let entry = entry?;
        sync(&entry.path())?;
        files.insert(
            entry.file_name().to_string_lossy().into(),
            hash(&std::fs::read(entry.path())?),
        );
    }
    sync(&folder.join(DATABASE))?;
    let (created, tokenizer) =
        (format!("{:.0}", jiff::Timestamp::now()), contents.settings.tokenizer.clone());
    let text = serde_json::to_string_pretty(&Manifest {
        format: FORMAT,
        created,
        tokenizer,
        model: contents.facts(),
        is_plain: contents.is_plain(),
        files,
    })?;
    let sealed = Sealed {
        hash: hash(text.as_bytes()),
        manifest: serde_json::value::RawValue::from_string(text)?,
    };
    write_synced(&folder.join(MANIFEST), &serde_json::to_vec_pretty(&sealed)?)?;
    sync(folder)
}

pub fn read(folder: &Path) -> Result<(Manifest, Contents)> {
    let manifest = verify(folder)?;
    let contents = format::open(manifest.format.into(), database::read(&folder.join(DATABASE))?)?;
    Ok((manifest, contents))
}

pub fn verify(folder: &Path) -> Result<Manifest> {
    let manifest = Manifest::read(folder)?;
    for (name, expected) in &manifest.files {
        let bytes = std::fs::read(folder.join(DATABASE).join(name));
        let found = hash(
            &bytes
                .with_context(|| format!("its file {DATABASE}/{name} is missing or unreadable"))?,
        );
        ensure!(
            found == *expected,
            "its file {DATABASE}/{name} is damaged: the checksum is {found}, not {expected}"
        );
    }
    Ok(manifest)
}

pub fn sync(path: &Path) -> Result<()> {
    Ok(File::open(path)?.sync_all()?)
}

pub fn write_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    Ok(file.sync_all()?)
}
