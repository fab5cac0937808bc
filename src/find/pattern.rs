//! A pattern: the parts of a phrase, in groups that stay together, and how each group may move.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::language::phrasebook::Category;
use crate::language::{Class, Roles, Sense};
use crate::text::Key;

/// One word, or one character, of a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub key: Key,
    /// In which ways a piece of the text may have the key.
    pub sense: Sense,

    /// The class that the citation suggests.
    pub class: Class,
    /// Whether modifiers may come before it.
    pub stretches: bool,
    /// Whether a comma may.
    pub after_comma: bool,
}

/// What a group is to the phrase, which says where it may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The verb, or else the first words. The other groups are sought from it.
    Head,
    Reflexive,
    /// A fixed pronoun, a negation or an empty subject.
    Clitic,
    Particle,
    /// A noun, which a passive or a relative clause puts before the verb.
    Object,
    /// A preposition or a conjunction, whose noun or clause is the text's own.
    Governed,
    Other,
}

/// What may lie between a group and its neighbour on the side of the head.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gap {
    None,
    /// An adverb or two.
    Narrow,
    /// Whatever may follow a verb.
    Wide,
    /// What a placeholder stands for.
    Slot,
    /// A clause or more, commas and all.
    Frame,
    /// What parts a Chinese verb from its object.
    Infix,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    /// Its range of the pattern's parts.
    pub parts: [u8; 2],
    pub role: Role,
    pub gap: Gap,
    /// Whether the gap must hold something.
    pub is_apart: bool,
    pub is_optional: bool,
    /// The kind of article that the citation gives an object, which the text may change or drop.
    pub article: Roles,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    #[default]
    Fixed,
    Nominal,
    Verbal,
    Name,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pattern {
    pub parts: SmallVec<[Part; 4]>,
    /// In the order of the citation.
    pub groups: SmallVec<[Group; 3]>,
    pub head: u8,
    pub shape: Shape,
    /// Whether the citation has a placeholder.
    pub takes_object: bool,
    /// In tenths, how often the words are only literal, if the phrasebook says.
    pub literal: Option<u8>,
    /// Whether its article is as fixed as its other words.
    pub is_idiom: bool,
    /// Whether its noun has the meaning, and moves as freely as any object.
    pub is_light: bool,
    /// Whether its verb can be an auxiliary, which its subject or a negation may follow.
    pub has_auxiliary: bool,
    /// Whether the caller asked for it, so that it is tried even where the tagger sees no verb.
    pub is_wanted: bool,
    /// Whether it was learned from a corpus, and not given.
    pub is_learned: bool,
}

impl Part {
    pub fn form(form: &str, class: Class) -> Self {
        Self { key: Key::of(form), sense: Sense::FORM, class, stretches: false, after_comma: false }
    }

    pub fn inflecting(lemma: &str, class: Class) -> Self {
        let sense = if class.is_nominal() { Sense::NOMINAL } else { Sense::LEMMA };
        Self { sense: Sense::FORM | sense, ..Self::form(lemma, class) }
    }

    /// Every word with this role will do.
    pub fn any(role: Roles, class: Class) -> Self {
        assert!(Roles::OPEN.contains(role), "no word has the key of this role");
        Self { key: role.key(), ..Self::form("", class) }
    }
}

impl Gap {
    /// The most atoms in it.
    pub fn reach(self) -> usize {
        match self {
            Self::None => 0,
            Self::Narrow => 4,
            Self::Wide => 6,
            Self::Slot | Self::Infix => 9,
            Self::Frame => 24,
        }
    }
}

impl Pattern {
    /// Starts a group, which the next parts join.
    pub fn open(&mut self, role: Role, gap: Gap) -> &mut Group {
        if role == Role::Head {
            self.head = self.groups.len() as u8;
        }
        let parts = [self.parts.len() as u8; 2];
        self.groups.push(Group {
            parts,
            role,
            gap,
            is_apart: false,
            is_optional: false,
            article: Roles::empty(),
        });
        self.groups.last_mut().expect("one was just added")
    }

    pub fn push(&mut self, part: Part) {
        self.parts.push(part);
        self.groups.last_mut().expect("a group is open").parts[1] += 1;
    }

    #[inline]
    pub fn parts_of(&self, group: &Group) -> &[Part] {
        &self.parts[group.parts[0].into()..group.parts[1].into()]
    }

    /// The category that its groups tell.
    pub fn category(&self) -> Option<Category> {
        let has = |role| self.groups.iter().any(|group| group.role == role);
        match () {
            () if self.shape != Shape::Verbal || has(Role::Object) || has(Role::Other) => None,
            () if has(Role::Particle) => Some(Category::PhrasalVerb),
            () if has(Role::Reflexive) => Some(Category::ReflexiveVerb),
            () => has(Role::Governed).then_some(Category::PrepositionalVerb),
        }
    }

    #[inline]
    pub fn head(&self) -> &Group {
        &self.groups[usize::from(self.head)]
    }
}
