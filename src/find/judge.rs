//! Are these words that phrase, here? "looked it up" is, and "looked up the road" may not be. The
//! judge never asks whether the phrase itself is worth knowing.

use std::sync::LazyLock;

use super::align::Alignment;
use super::network::{ByClass, Features, Network, features};
use super::pattern::{Gap, Pattern, Role, Shape};
use super::phrases::Scene;
use crate::language::rules::Order;
use crate::language::tagger::SCALE;
use crate::language::{Bond, Class, Roles};
use crate::model::sigmoid;

pub const WEIGHTS: &str = include_str!("judge.json");
/// How far from a reflexive pronoun its subject is sought.
const SUBJECT: usize = 6;

features! {
    /// One match of a pattern, in its context. Each is 1 or 0 unless it is a number of something.
    pub struct Occurrence {
        verbal: f32,
        nominal: f32,
        name: f32,
        frame: f32,
        pair: f32,
        long: f32,
        /// All its words are function words.
        closed: f32,
        takes_object: f32,
        idiom: f32,
        light: f32,
        /// Its verb is so common that it often stands near its other words by chance.
        auxiliary: f32,
        /// The phrasebook's share of literal uses, and that it gives none.
        literal: f32,
        no_prior: f32,
        free_order: f32,
        characters: f32,
        apart: f32,
        log_skipped: f32,
        log_intruders: f32,
        /// A placeholder within the phrase stands for nothing.
        empty_slot: f32,
        misfits: f32,
        reordered: f32,
        inflects_noun: f32,
        changes_article: f32,
        lacks_group: f32,
        overruns: f32,
        particle: f32,
        /// By how much the tagger prefers, from -1 to 1, a particle there, and a verb at the head.
        particle_margin: f32,
        verb_margin: f32,
        joined: f32,
        reflexive: f32,
        /// A pronoun that need not be reflexive has a subject or an ending of its person, or none.
        agrees: f32,
        disagrees: f32,
        object: f32,
        /// The object is a preposition's, or the first half of a compound.
        object_after_preposition: f32,
        object_before_noun: f32,
        governs: f32,
        capital_first: f32,
        capital_last: f32,
        capital_before: f32,
        capital_after: f32,
        /// For a run of capitals: how often the corpus has its words so.
        usual_capitals: f32,
        opens_clause: f32,
        closes_clause: f32,
        /// Signs between its words: any, and a comma that has no partner.
        sign_between: f32,
        comma_between: f32,
        classes: Classes,
    }
}

features! {
    /// What only a language with a tagger has.
    pub struct Classes {
        tagged: f32,
        before: ByClass,
        head: ByClass,
        last: ByClass,
        after: ByClass,

        /// How many of the skipped atoms open a phrase or a clause of their own.
        prepositions_between: f32,
        verbs_between: f32,
        nouns_between: f32,
        between: ByClass,
        /// Of the first and the last atom that is skipped.
        first_between: ByClass,
        last_between: ByClass,
    }
}

impl Occurrence {
    /// The probability that it is the phrase.
    #[inline]
    pub fn verdict(&self) -> f32 {
        static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::parse::<Occurrence>(WEIGHTS));
        sigmoid(NETWORK.logit(&NETWORK.hidden(self.values()), 0))
    }

    /// As it would look in a language without a tagger.
    pub fn untagged(self) -> Self {
        let unknown = Self::default();
        let Self {
            closed,
            misfits,
            particle_margin,
            verb_margin,
            object_after_preposition,
            object_before_noun,
            classes,
            ..
        } = unknown;
        Self {
            closed,
            misfits,
            particle_margin,
            verb_margin,
            object_after_preposition,
            object_before_noun,
            classes,
            ..self
        }
    }

    #[inline]
    pub fn new(scene: &Scene, pattern: &Pattern, found: &Alignment) -> Self {
        let (atoms, rules, extent) =
            (&scene.reader.atoms, scene.language.rules, found.atoms.extent());
        let class = |at| scene.reader.class(at);
        let capital = |at: usize| {
            f32::from(atoms.get(at).is_some_and(|atom| atom.capital) && !rules.capitalises_nouns)
        };
        let (before, last, skipped) =
            (extent.start.wrapping_sub(1), extent.end - 1, extent.len() - found.atoms.count());
        let (is_verbal, size) = (pattern.shape == Shape::Verbal, pattern.parts.len());
        let has_gap = |gap| {
            pattern.groups.iter().any(|group| group.gap == gap && group.role != Role::Governed)
        };
        let agrees = found.reflexive.and_then(|at| agreement(scene, at, found.head));
        let log = |count: usize| crate::ngram::rough_log2(1.0 + count as f32);
        let mut own = Self {
            verbal: is_verbal.into(),
            nominal: (pattern.shape == Shape::Nominal).into(),
            name: (pattern.shape == Shape::Name).into(),
            frame: has_gap(Gap::Frame).into(),
            pair: (size == 2).into(),
            long: (size > 3).into(),
            takes_object: pattern.takes_object.into(),
            literal: f32::from(pattern.literal.unwrap_or(0)) / 5.0,
            no_prior: pattern.literal.is_none().into(),
            free_order: (is_verbal && rules.order == Order::Free).into(),
            characters: rules.characters.is_some().into(),
            apart: (skipped > 0).into(),
            log_skipped: log(skipped),
            log_intruders: log(found.intruders),
            empty_slot: (skipped == 0 && has_gap(Gap::Slot)).into(),
            reordered: (found.is_reordered && rules.order != Order::Free).into(),
            inflects_noun: found.inflects_noun.into(),
            changes_article: found.changes_article.into(),
            lacks_group: found.lacks_group.into(),
            overruns: found.overruns.into(),
            particle: found.particle.is_some().into(),
            joined: (atoms[found.head].bond == Bond::Prefix
                || found.reflexive.is_some_and(|at| atoms[at].bond == Bond::Loose))
            .into(),
            reflexive: found.reflexive.is_some().into(),
            agrees: (agrees == Some(true)).into(),
            disagrees: (agrees == Some(false)).into(),
            object: found.noun.is_some().into(),
            governs: found.preposition.is_some().into(),
            capital_first: capital(extent.start),
            capital_last: capital(last),
            capital_before: capital(before),
            capital_after: capital(extent.end),
            opens_clause: (class(before) == Class::Break).into(),
            closes_clause: (class(extent.end) == Class::Break).into(),
            sign_between: found.atoms.skipped().any(|at| class(at) == Class::Break).into(),
            comma_between: (found.atoms.skipped().filter(|&at| atoms[at].is_comma()).count() % 2)
                as f32,
            idiom: pattern.is_idiom.into(),
            light: pattern.is_light.into(),
            auxiliary: pattern.has_auxiliary.into(),
            ..Self::default()
        };
        if !scene.reader.is_tagged {
            own.misfits = if rules.characters.is_some() { found.misfits as f32 } else { 0.0 };
            return own;
        }
        let margin = |at: usize, wanted: &[Class]| {
            let scores = scene.reader.scores[at];
            let mut others = scores;
            wanted.iter().for_each(|&class| others[class as usize] = i8::MIN);
            let (own, rival) = (
                wanted.iter().map(|&class| scores[class as usize]).fold(i8::MIN, i8::max),
                others.into_iter().fold(i8::MIN, i8::max),
            );
            ((f32::from(own) - f32::from(rival)) / SCALE / 4.0).clamp(-1.0, 1.0)
        };
        own.closed = pattern
            .parts
            .iter()
            .all(|part| part.class.is_closed() || part.class == Class::Adverb)
            .into();
        own.misfits = found.misfits.min(3) as f32;
        own.verb_margin = if is_verbal {
            margin(found.head, &[Class::Verb, Class::Participle, Class::Auxiliary])
        } else {
            0.0
        };
        own.particle_margin =
            found.particle.map_or(0.0, |at| margin(at, &[Class::Particle, Class::Adverb]));
        if let Some(noun) = found.noun {
            let is_inside = |at: &usize| {
                matches!(class(*at), Class::Noun | Class::Adjective | Class::Determiner)
                    || atoms[*at].roles.intersects(Roles::POSSESSIVE)
            };
            let opener = (0..noun).rev().take(SUBJECT).find(|at| !is_inside(at));
            own.object_after_preposition = opener
                .is_some_and(|at| class(at) == Class::Preposition && !found.atoms.has(at))
                .into();
            own.object_before_noun = (class(noun + 1) == Class::Noun).into();
        }
        let classes = &mut own.classes;
        classes.tagged = 1.0;
        classes.before.mark(class(before));
        classes.head.mark(class(found.head));
        classes.last.mark(class(last));
        classes.after.mark(class(extent.end));

        if skipped > 0 {
            let count =
                |wanted| log(found.atoms.skipped().filter(|&at| class(at) == wanted).count());
            classes.prepositions_between = count(Class::Preposition);
            classes.verbs_between = count(Class::Verb);
            classes.nouns_between = count(Class::Noun);
            found.atoms.skipped().take(1).for_each(|at| classes.first_between.mark(class(at)));
            found.atoms.skipped().for_each(|at| classes.between.mark(class(at)));
            found
                .atoms
                .skipped()
                .last()
                .into_iter()
                .for_each(|at| classes.last_between.mark(class(at)));
        }
        own
    }
}

/// Whether "me" is of the verb's own person, as in "me quejo". `None` for a pronoun that is always reflexive.
fn agreement(scene: &Scene, pronoun: usize, verb: usize) -> Option<bool> {
    let atoms = &scene.reader.atoms;
    let word = |at: usize| {
        scene.language.fold(&scene.text.source[scene.text.tokens[atoms[at].token as usize].span()])
    };
    let signs = scene.language.rules.words.agreement.get(&word(pronoun));
    let shows = |at: usize| {
        let (word, is_verb) = (word(at), at == verb || atoms[at].class.is_verb());
        let subject = scene.language.rules.spelling.stand_ins.get(&word).first().unwrap_or(&word);
        signs.iter().any(|sign| {
            sign.strip_prefix('-').map_or(subject.split('-').any(|word| word == sign), |ending| {
                is_verb && word.ends_with(ending)
            })
        })
    };
    let near =
        pronoun.min(verb).saturating_sub(SUBJECT / 2)..(pronoun.max(verb) + 2).min(atoms.len());
    (!signs.is_empty()).then(|| near.into_iter().any(|at| at != pronoun && shows(at)))
}
