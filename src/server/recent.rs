//! The lists that a model has compiled lately. A reader sends the same `always` and `never` with every page.

use std::sync::{Arc, Mutex};

use super::body::List;
use super::error::{Error, Result};
use crate::find::{Finder, Lists};
use crate::text::JsonText;

/// The most lists that are kept, and the most bytes of their JSON.
const MOST: usize = 64;
const MOST_BYTES: usize = 1 << 20;

/// Each with its JSON, the last used first.
#[derive(Default)]
pub struct Recent(Mutex<Vec<([String; 2], Arc<Lists>)>>);

impl Recent {
    pub fn lists(
        &self,
        finder: &Finder,
        always: &List,
        never: &List,
        limit: usize,
    ) -> Result<Arc<Lists>> {
        let (json, kept) =
            ([always.json(), never.json()], || self.0.lock().expect("no holder panics"));
        if json == ["", ""] {
            return Ok(Arc::default());
        }
        let mut recent = kept();
        if let Some(at) = recent.iter().position(|(own, _)| *own == json) {
            recent[..=at].rotate_right(1);
            return Ok(recent[0].1.clone());
        }
        drop(recent);
        let (always, never) =
            (always.read::<JsonText>("always", limit)?, never.read::<JsonText>("never", limit)?);
        let lists = Lists::new(finder, &always, &never)
            .map_err(|error| Error::invalid(format!("always or never: {error}")))?;
        let (lists, mut kept, mut bytes) = (Arc::new(lists), kept(), 0);
        kept.insert(0, (json.map(String::from), lists.clone()));
        kept.truncate(MOST);
        kept.retain(|([always, never], _)| {
            let fits = bytes + always.len() + never.len() <= MOST_BYTES;
            bytes += if fits { always.len() + never.len() } else { 0 };
            fits
        });
        Ok(lists)
    }
}
