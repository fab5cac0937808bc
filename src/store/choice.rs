//! Which model answers, by its name or else by the text. A stored model comes before a built-in one.

use anyhow::{Context, Result};

use super::{Version, archive};
use crate::language::built_in_models;
use crate::model::Facts;
use crate::{Error, Model};

pub const ENGLISH: &str = "en";
/// With this before its name, a built-in model is reached even if a stored one has taken the name.
pub const BUILT_IN: &str = "built-in-";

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
    all_built_in().find(|model| model.name == name.strip_prefix(BUILT_IN).unwrap_or(name))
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

    pub fn load(self) -> Result<Model> {
        let build = || Ok(Model::new(self.read()?.contents));
        #[cfg(feature = "store")]
        if let Some(cache) = super::cache::Cache::of_built_in(self.name) {
            return cache.load(build, Model::warm);
        }
        build()
    }

    /// Its version and its facts, without unpacking it.
    pub fn describe(self) -> Result<(String, Facts)> {
        archive::peek(self.bytes).map(|(digest, facts)| (version(digest), facts))
    }
}

fn version(digest: &str) -> String {
    format!("{BUILT_IN}{digest}")
}

/// A stored model, as far as choosing needs it. Its facts are unknown if it is damaged.
pub struct Stored<'a> {
    pub name: &'a str,
    pub facts: Option<&'a Facts>,
}

impl Stored<'_> {
    fn code(&self) -> &str {
        let tag = self.facts.map_or(self.name, |facts| &facts.language);
        tag.split('-').next().unwrap_or(tag)
    }
}

/// Of the stored models of a language, the one named after it or else the largest; or the built-in one.
pub fn of_language(stored: &[Stored], code: &str) -> Option<String> {
    let own = stored.iter().rev().filter(|model| model.code() == code);
    let best = own.max_by_key(|model| (model.name == code, model.facts.map(|facts| facts.words)));
    let prefix = if stored.iter().any(|model| model.name == code) { BUILT_IN } else { "" };
    best.map(|model| model.name.into()).or_else(|| built_in(code).map(|_| [prefix, code].concat()))
}

/// For a query, or a text too short to tell: the store's only model, or else English.
pub fn usual(stored: &[Stored]) -> String {
    match stored {
        [only] => only.name.into(),
        _ => of_language(stored, ENGLISH).unwrap_or(ENGLISH.into()),
    }
}

/// The model for the language of `text`, if that can be told. It is quick if that model is `likely`.
#[cfg(feature = "train")]
pub fn of_text(stored: &[Stored], text: &str, likely: &str) -> Option<String> {
    use crate::language::identify;
    // Text in a language that cannot be recognised would pass for a neighbour's.
    if matches!(stored, [only] if !identify::is_known(only.code())) {
        return None;
    }
    let likely = stored.iter().find(|model| model.name == likely).map_or(likely, Stored::code);
    of_language(
        stored,
        identify::language(&identify::sample(text), likely, stored.iter().map(Stored::code))?,
    )
}

#[cfg(feature = "train")]
pub fn of_text_or_usual(stored: &[Stored], text: &str) -> String {
    let usual = usual(stored);
    of_text(stored, text, &usual).unwrap_or(usual)
}
