//! What the rows of the phrasebook and of dictionaries say about an entry: its meanings, category and level.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Lexicon;
use crate::language::phrasebook::{self, Category, Level, Row};
use crate::model::{Dictionary, EntryId, PhraseKind, is_meaning};

/// A unit's gloss has this many senses, since its context seldom tells which is meant.
const SENSES: usize = 2;

/// A row that gives a phrase.
#[derive(Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct Listing {
    pub origin: Origin,
    pub takes_object: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub enum Origin {
    Dictionary { number: usize, row: usize, is_general: bool },
    Phrasebook(Row),
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Gloss<'a> {
    pub text: &'a str,
    /// The name of the dictionary, or of the phrasebook.
    pub source: &'a str,
}

impl Origin {
    /// Whether the row makes its phrase worth knowing.
    pub fn vouches(self) -> bool {
        !matches!(self, Self::Dictionary { is_general: true, .. })
    }
}

impl Lexicon {
    fn rows(&self, id: EntryId, has_object: Option<bool>) -> impl Iterator<Item = Origin> + Clone {
        let listings = &self.listings[id.0 as usize];
        let fits = move |listing: &Listing| has_object == Some(listing.takes_object);
        let is_told = listings
            .iter()
            .any(|listing| fits(listing) && matches!(listing.origin, Origin::Phrasebook(_)));
        listings
            .iter()
            .filter(move |listing| {
                !is_told || fits(listing) || matches!(listing.origin, Origin::Dictionary { .. })
            })
            .map(|listing| listing.origin)
    }

    /// From the phrasebook's row that fits, or its first.
    pub fn category_and_level(
        &self,
        id: EntryId,
        has_object: Option<bool>,
    ) -> (Option<Category>, Option<Level>) {
        let row = self
            .rows(id, has_object)
            .find_map(|origin| if let Origin::Phrasebook(row) = origin { Some(row) } else { None });
        let name = (self[id].kind == PhraseKind::Name).then_some(Category::Name);
        (row.map(|row| row.category).or(name).or(self[id].category), row.map(|row| row.level))
    }

    /// The senses that fit, a user's dictionaries' first. The rows of the phrasebook take turns.
    pub fn glosses<'a>(
        &'a self,
        id: EntryId,
        has_object: Option<bool>,
        dictionaries: &'a [Dictionary],
    ) -> Vec<Gloss<'a>> {
        let mut ranked = Vec::new();
        for origin in self.rows(id, has_object) {
            match origin {
                Origin::Dictionary { number, row, .. } => ranked.push((
                    0,
                    Gloss {
                        text: &dictionaries[number].entries[row].1,
                        source: &dictionaries[number].name,
                    },
                )),
                Origin::Phrasebook(row) => ranked.extend(
                    (1..).zip(row.senses().map(|text| Gloss { text, source: phrasebook::NAME })),
                ),
            }
        }
        ranked.sort_by_key(|(rank, _)| *rank);
        ranked
            .into_iter()
            .map(|(_, gloss)| gloss)
            .unique_by(|gloss| (gloss.text, gloss.source))
            .filter(|gloss| is_meaning(gloss.text))
            .collect()
    }

    /// The likeliest senses of the first source that has any.
    pub fn gloss<'a>(
        &'a self,
        id: EntryId,
        has_object: Option<bool>,
        dictionaries: &'a [Dictionary],
    ) -> Option<Cow<'a, str>> {
        let glosses = self.glosses(id, has_object, dictionaries);
        let first = glosses.first()?;
        let mut senses = glosses
            .iter()
            .take(SENSES)
            .filter(|gloss| gloss.source == first.source)
            .map(|gloss| gloss.text);
        Some(if glosses.len() == 1 { first.text.into() } else { senses.join("; ").into() })
    }
}
