//! A model's name, which is also its folder's.

use std::fmt;
use std::str::FromStr;

use anyhow::{Error, ensure};

/// It cannot point outside the store, or at the store's own hidden folders.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(String);

impl Name {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Name {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        ensure!(
            is_plain && name.starts_with(char::is_alphanumeric) && name.len() <= 100,
            "{name:?} is not a model name: start with a letter or digit, and use at most 100 of those, '-', '_' and '.'"
        );
        Ok(Self(name.into()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
