//! Which model a name means. A stored model comes before the built-in one of its name.

use anyhow::{Context, Result};

use super::{Version, archive};
use crate::Error;
use crate::language::built_in_models;
use crate::model::Facts;

/// The model that answers when none is named and the store is empty.
pub const ENGLISH: &str = "en";

/// An exported file that is part of the program.
#[derive(Clone, Copy)]
pub struct BuiltIn {
    pub name: &'static str,
    bytes: &'static [u8],
}

pub fn all_built_in() -> impl Iterator<Item = BuiltIn> {
    built_in_models().map(|(name, bytes)| BuiltIn { name, bytes })
}

pub fn built_in(name: &str) -> Option<BuiltIn> {
    all_built_in().find(|model| model.name == name)
}

pub fn unknown(name: &str, stored: &[&str]) -> Error {
    let others = all_built_in().map(|model| model.name).filter(|name| !stored.contains(name));
    Error::UnknownModel {
        name: name.into(),
        available: stored.iter().copied().chain(others).map(String::from).collect(),
    }
}

impl BuiltIn {
    pub fn read(self) -> Result<Version> {
        let (contents, digest) = archive::read(self.bytes)
            .with_context(|| format!("the built-in model {} is unusable", self.name))?;
        Ok(Version { id: version(&digest), created: None, contents, problem: None })
    }

    /// Its version and its facts, without unpacking it.
    pub fn describe(self) -> Result<(String, Facts)> {
        archive::peek(self.bytes).map(|(digest, facts)| (version(digest), facts))
    }
}

fn version(digest: &str) -> String {
    format!("built-in-{digest}")
}
