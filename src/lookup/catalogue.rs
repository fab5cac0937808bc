//! A lexicon laid out for searching. The phrases have one, and the n-grams of the other methods share one.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::index::Index;
use super::ranks::Ranks;
use super::{Item, Lookup, Order};
use crate::find::Method;
use crate::flat::{Column, Lazy};
use crate::language::phrasebook::{Category, Level};
use crate::model::{DEFAULT_MIN_SCORE, EntryId};
use crate::text::Vocabulary;

/// Its entries are numbered commonest first.
#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    /// Each entry's id or node.
    items: Column<u32>,
    pub traits: Column<Traits>,
    /// The phrases' own words, among which are a dictionary's. N-grams use the model's.
    pub vocabulary: Option<Vocabulary>,
    pub index: Index,
    /// Each entry's place by score, and by association.
    ranks: [Lazy<Ranks>; 2],
}

/// What a search can filter by.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Traits {
    /// After this many of its words in the index come those of its other forms.
    pub length: u8,
    /// A bit for each method that has it.
    methods: u8,
    /// Each is one more than its number, or 0.
    category: u8,
    level: u8,
}

impl Traits {
    /// `None` stands for any.
    pub fn has(self, category: Option<Category>, level: Option<Level>) -> bool {
        category.is_none_or(|category| category as u8 + 1 == self.category)
            && level.is_none_or(|level| level as u8 + 1 == self.level)
    }

    pub fn is_in(self, method: Method) -> bool {
        self.methods >> method as u8 & 1 == 1
    }
}

impl Catalogue {
    pub(super) fn item(&self, entry: u32) -> Item {
        self.numbered(self.items[entry as usize])
    }

    fn numbered(&self, number: u32) -> Item {
        if self.vocabulary.is_some() { Item::Entry(EntryId(number)) } else { Item::Ngram(number) }
    }

    /// How many entries come first that `holds` is true of.
    pub(super) fn count_while(&self, holds: impl Fn(Item) -> bool) -> u32 {
        self.items.partition_point(|&number| holds(self.numbered(number))) as u32
    }
}

impl<'a> Lookup<'a> {
    pub(super) fn catalogue(self, method: Method) -> &'a Catalogue {
        match method {
            Method::Phrases => self.indexes.phrases.get_or_init(|| self.catalogue_phrases()),
            _ => self.indexes.ngrams.get_or_init(|| self.catalogue_ngrams()),
        }
    }

    fn catalogue_phrases(self) -> Catalogue {
        let (lexicon, language, mut vocabulary) =
            (&self.finder.lexicon, self.language(), Vocabulary::default());
        let mut ids: Vec<_> =
            lexicon.ids().filter(|&id| lexicon.worth(id) >= DEFAULT_MIN_SCORE).collect();
        ids.sort_by_key(|&id| Reverse(lexicon[id].count));
        let (traits, words): (Vec<_>, Vec<Vec<_>>) = ids
            .iter()
            .map(|&id| {
                let cited = language.words(&lexicon[id].phrase);
                // A form with more words has a filled gap, whose words are not the phrase's.
                let forms = lexicon[id]
                    .forms
                    .iter()
                    .map(|(form, _)| language.words(form))
                    .filter(|words| words.len() == cited.len());
                let words = [cited.clone()]
                    .into_iter()
                    .chain(forms)
                    .flatten()
                    .map(|word| vocabulary.add(&word))
                    .collect();
                (self.traits(Item::Entry(id), cited.len()), words)
            })
            .unzip();
        let index = Index::new(&vocabulary, words.into_iter().map(Vec::into_iter));
        Catalogue {
            items: ids.into_iter().map(|id| id.0).collect(),
            traits: traits.into(),
            vocabulary: Some(vocabulary),
            index,
            ranks: Default::default(),
        }
    }

    fn catalogue_ngrams(self) -> Catalogue {
        let (table, vocabulary) = (self.table(), &self.finder.contents.vocabulary);
        let mut items: Vec<_> = table.multiword().collect();
        items.sort_by_cached_key(|&node| Reverse(table.count(node)));
        let traits =
            items.iter().map(|&node| self.traits(Item::Ngram(node), table.length(node))).collect();
        let index = Index::new(vocabulary, items.iter().map(|&node| table.words(node)));
        Catalogue {
            items: items.into(),
            traits,
            vocabulary: None,
            index,
            ranks: Default::default(),
        }
    }

    pub(super) fn traits(self, item: Item, length: usize) -> Traits {
        let (category, level) = if let Item::Entry(id) = item {
            self.finder.lexicon.category_and_level(id, None)
        } else {
            (None, None)
        };
        let methods = Method::ALL
            .into_iter()
            .map(|method| u8::from(self.has(method, item)) << method as u8)
            .sum();
        Traits {
            length: length.min(u8::MAX.into()) as u8,
            methods,
            category: category.map_or(0, |own| own as u8 + 1),
            level: level.map_or(0, |own| own as u8 + 1),
        }
    }

    /// The order by count needs none.
    pub(super) fn ranks(self, method: Method, order: Order) -> Option<&'a Ranks> {
        let catalogue = self.catalogue(method);
        let (ranks, figure): (_, fn(Self, Item) -> f32) = match order {
            Order::Count => return None,
            Order::Score => (&catalogue.ranks[0], Self::score),
            Order::Association => {
                (&catalogue.ranks[1], |lookup, item| lookup.log_dice(item).unwrap_or(f32::MIN))
            }
        };
        let figures =
            (0..catalogue.items.len() as u32).map(|entry| figure(self, catalogue.item(entry)));
        Some(ranks.get_or_init(|| Ranks::new(&catalogue.index, figures)))
    }

    /// Builds now all that a first query would wait for.
    pub fn warm(self) {
        let rank = |method| {
            self.catalogue(method);
            [Order::Score, Order::Association]
                .into_par_iter()
                .for_each(|order| _ = self.ranks(method, order));
        };
        rayon::join(|| rank(Method::Initial), || (rank(Method::Phrases), self.neighbours()));
    }

    /// Its place by count among the listed entries, from 1.
    pub(super) fn rank(self, method: Method, item: Item) -> Option<usize> {
        let (catalogue, order) = (self.catalogue(method), |item| (Reverse(self.count(item)), item));
        let before = catalogue.count_while(|other| order(other) < order(item)) as usize;
        let is_listed = before < catalogue.items.len() && catalogue.item(before as u32) == item;
        is_listed.then(|| {
            1 + catalogue.traits[..before].iter().filter(|traits| traits.is_in(method)).count()
        })
    }
}
