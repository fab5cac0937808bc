//! The numbered layouts of a model's records, and the steps between them. migrations/ describes them.

#[path = "../../migrations/0002.rs"]
mod to_2;

use anyhow::{Result, ensure};
use xxhash_rust::xxh3::Xxh3;

use crate::Error;
use crate::model::{Contents, Records};

/// Step `n` leads from format `n + 1` to the next.
const STEPS: [fn(Records) -> Result<Records>; 1] = [to_2::migrate];
/// The format that this release writes.
pub const FORMAT: u32 = STEPS.len() as u32 + 1;

pub fn check_format(format: u64) -> Result<()> {
    ensure!(format <= FORMAT.into(), Error::NewerFormat { found: format, supported: FORMAT });
    ensure!(format > 0, "it has format 0, which no release wrote");
    Ok(())
}

/// The model that records of a known format hold. Nothing on disk changes.
pub fn open(format: u64, records: Records) -> Result<Contents> {
    Contents::from_records(
        &STEPS[format as usize - 1..].iter().try_fold(records, |records, step| step(records))?,
    )
}

/// The same for the same model, wherever and whenever it was trained.
pub fn digest(records: &Records) -> String {
    let mut hash = Xxh3::new();
    for part in records.iter().flat_map(|(key, value)| [key.as_bytes(), value]) {
        hash.update(&(part.len() as u64).to_le_bytes());
        hash.update(part);
    }
    format!("{:016x}", hash.digest())
}
