//! From matches to what a caller gets.

use std::borrow::Cow;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::{Finder, Lists, Match, Selection, Source, Text};
use crate::language::phrasebook::{Category, Level};
use crate::model::{EntryId, PhraseKind, id};
use crate::ngram::Node;
use crate::text::{Locator, Span};

/// Which phrase something is.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Label<'a> {
    /// Depends only on the language and the phrase, so it survives retraining.
    #[cfg_attr(feature = "program", schema(example = "ZW4gbG9vayB1cA"))]
    pub id: String,
    /// Its citation form, which may differ from the text's.
    #[cfg_attr(feature = "program", schema(example = "look up"))]
    pub phrase: Cow<'a, str>,
    /// Whether it is language to learn, or a name.
    pub kind: PhraseKind,
    /// How often the training corpus has it. It is 0 for what the corpus has too seldom.
    pub count: u64,
    /// What kind of expression it is, if that is known.
    pub category: Option<Category>,
    /// When a learner meets it, if that is known.
    pub level: Option<Level>,
}

/// A multiword unit in a text.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema))]
pub struct Unit<'a> {
    /// Which phrase it is.
    #[serde(flatten)]
    #[cfg_attr(feature = "program", schema(inline))]
    pub label: Label<'a>,
    /// A half-open range for each stretch of its words, in text order.
    #[cfg_attr(feature = "program", schema(value_type = Vec<Vec<u32>>, example = json!([[4, 10], [14, 16]])))]
    pub spans: Vec<Span>,
    /// From 0 to 1.
    #[serde(serialize_with = "rounded")]
    pub score: f32,
    /// Its likeliest meanings here, if any are known.
    #[serde(skip)]
    pub gloss: Option<Cow<'a, str>>,
}

/// A multiword unit in a text.
#[derive(Serialize)]
#[cfg_attr(feature = "program", derive(utoipa::ToSchema), schema(as = Unit))]
pub struct Glossed<'a> {
    #[serde(flatten)]
    #[cfg_attr(feature = "program", schema(inline))]
    unit: Unit<'a>,
    /// Its likeliest meanings here, or null. It is there if `include` has `glosses`.
    #[serde(skip_serializing_if = "Option::is_none")]
    gloss: Option<Option<Cow<'a, str>>>,
}

impl<'a> Glossed<'a> {
    pub fn new(mut unit: Unit<'a>, selection: &Selection) -> Self {
        Self { gloss: selection.glosses.then(|| unit.gloss.take()), unit }
    }
}

/// Rounding up keeps a score at or above the cut that it passed.
pub fn thousandths(score: f32) -> f32 {
    (score * 1000.0).ceil() / 1000.0
}

pub fn rounded<S: Serializer>(score: &f32, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_f32(thousandths(*score))
}

impl Finder {
    pub fn units(&self, text: Text, locator: &Locator, selection: &Selection) -> Vec<Unit<'_>> {
        self.find(text, selection)
            .iter()
            .map(|found| self.unit(text, found, selection, |bytes| locator.locate(bytes)))
            .collect()
    }

    pub fn unit(
        &self,
        text: Text,
        found: &Match,
        selection: &Selection,
        locate: impl Fn(std::ops::Range<usize>) -> Span,
    ) -> Unit<'_> {
        let entry = self.entry(found, &selection.lists).filter(|_| selection.glosses);
        Unit {
            label: self.label(text, found, &selection.lists),
            spans: found.places.bytes(text.tokens).map(locate).collect(),
            score: found.score,
            gloss: entry.and_then(|entry| self.gloss(entry, found.has_object)),
        }
    }

    pub fn gloss(&self, entry: EntryId, has_object: Option<bool>) -> Option<Cow<'_, str>> {
        self.lexicon.gloss(entry, has_object, &self.contents.dictionaries)
    }

    pub(super) fn entry(&self, found: &Match, lists: &Lists) -> Option<EntryId> {
        match found.source {
            Source::Entry(entry) => Some(entry),
            Source::Always(number) => lists.always[number as usize].entry,
            Source::Name | Source::Ngram(_) => None,
        }
    }

    /// The words of a match's id.
    pub fn spelling<'a>(&'a self, text: Text, found: &Match, lists: &'a Lists) -> Cow<'a, str> {
        match (self.entry(found, lists), found.source) {
            (Some(entry), _) => (&*self.lexicon[entry].spelling).into(),
            (_, Source::Always(number)) => (&*lists.always[number as usize].spelling).into(),
            (_, Source::Ngram(node)) => self.words_of(node).join(" ").into(),
            _ => id::spell_name(&self.language, &self.written(text, found)).into(),
        }
    }

    fn written(&self, text: Text, found: &Match) -> String {
        self.language.join(found.places.iter().map(|at| &text.source[text.tokens[at].span()]))
    }

    fn words_of(&self, node: Node) -> impl Iterator<Item = &str> {
        self.contents.table.words(node).map(|word| self.contents.vocabulary.word(word))
    }

    pub fn label(&self, text: Text, found: &Match, lists: &Lists) -> Label<'_> {
        match (self.entry(found, lists), found.source) {
            (Some(entry), _) => self.label_of_entry(entry, found.has_object),
            (_, Source::Always(number)) => {
                let always = &lists.always[number as usize];
                self.bare_label(&always.spelling, always.phrase.clone(), 0)
            }
            (_, Source::Ngram(node)) => self.label_of_ngram(node),
            _ => self.label_of_name(&self.written(text, found)),
        }
    }

    fn bare_label(&self, spelling: &str, phrase: String, count: u64) -> Label<'static> {
        Label {
            id: id::encode(&self.language, spelling),
            phrase: phrase.into(),
            kind: PhraseKind::Phrase,
            count,
            category: None,
            level: None,
        }
    }

    pub fn label_of_entry(&self, id: EntryId, has_object: Option<bool>) -> Label<'_> {
        let (entry, (category, level)) =
            (&self.lexicon[id], self.lexicon.category_and_level(id, has_object));
        Label {
            id: id::encode(&self.language, &entry.spelling),
            phrase: (&*entry.phrase).into(),
            kind: entry.kind,
            count: entry.count,
            category,
            level,
        }
    }

    pub fn label_of_ngram(&self, node: Node) -> Label<'static> {
        self.bare_label(
            &self.words_of(node).join(" "),
            self.language.join(self.words_of(node)),
            self.contents.table.count(node),
        )
    }

    /// A run of capitalised words is the lexicon's name if it has that one.
    pub fn label_of_name(&self, written: &str) -> Label<'_> {
        let spelling = id::spell_name(&self.language, written);
        match self.lexicon.find(&spelling) {
            Some(entry) => self.label_of_entry(entry, None),
            None => Label {
                kind: PhraseKind::Name,
                category: Some(Category::Name),
                ..self.bare_label(&spelling, written.into(), 0)
            },
        }
    }
}
