//! Patterns around a verb. The verb inflects, and the other words form groups that move apart.

use std::ops::Range;

use super::terms::{Opening, Term, Terms};
use super::{Hints, spell};
use crate::find::pattern::{Gap, Part, Pattern, Role, Shape};
use crate::language::phrasebook::Category;
use crate::language::rules::Order;
use crate::language::{Bond, Class, Language, Roles};

/// The place of the phrase's verb, if it has one that inflects.
pub fn find_verb(language: &Language, terms: &Terms, hints: Hints) -> Option<usize> {
    let (list, citing) = (&terms.list, &language.rules.citing);
    let is_verbal = hints.category.is_some_and(Category::is_verbal);
    let may_be = is_verbal
        || matches!(hints.category, None | Some(Category::Collocation | Category::Formula));
    let first = list
        .iter()
        .position(|term| !precedes_verb(language, term))
        .filter(|_| may_be && !hints.is_frozen())?;
    let has_subject = list[..first].iter().any(|term| citing.impersonal.has(term.form()));
    if has_subject
        && list[first]
            .piece()
            .reading(|class| matches!(class, Class::Verb | Class::Auxiliary))
            .is_some()
    {
        return Some(first);
    }
    let could_be = |at: &usize| list[*at].piece().reading(Class::is_verb).is_some();
    match language.rules.order {
        _ if hints.category == Some(Category::Formula) => None,
        Order::VerbFirst if is_verbal => (first..list.len())
            .find(|&at| list[at].is_infinitive && list[at].class().is_verb())
            .filter(|_| !could_be(&first))
            .or(Some(first)),
        Order::VerbFirst => opens_with_verb(language, terms, first).then_some(first),
        Order::VerbLast => Some(list.len() - 1).filter(|&last| list[last].is_infinitive),
        Order::Free => {
            (0..list.len()).rev().find(|&at| closes_with_verb(terms, at)).or_else(|| {
                let last = list.len() - 1;
                // After "sich", a word that the grammar lacks is a verb.
                let is_coined = hints.habits.is_none()
                    && citing.reflexives.has(list[0].form())
                    && list[last].piece().reading(|class| class == Class::Other).is_some();
                let known = (0..list.len()).rfind(could_be).filter(|_| is_verbal);
                known.or((is_verbal || is_coined).then_some(last))
            })
        }
    }
}

pub fn precedes_verb(language: &Language, term: &Term) -> bool {
    let (rules, form) = (language.rules, term.form());
    rules.clitics_precede && term.is(Roles::OBJECT)
        || rules.citing.negations.has(form)
        || rules.citing.impersonal.has(form)
        || rules.citing.reflexives.has(form)
}

fn opens_with_verb(language: &Language, terms: &Terms, at: usize) -> bool {
    let (list, term) = (&terms.list, &terms.list[at]);
    let (usual, next) = (term.class(), list.get(at + 1));
    let is_reflexive =
        list[..at].iter().any(|term| language.rules.citing.reflexives.has(term.form()));
    let is_last_particle = |term: &Term, at: usize| {
        term.is(Roles::PARTICLE)
            && list.get(at + 1).is_none_or(|next| {
                next.class() == Class::Preposition || next.before != Opening::None
            })
    };
    let has_particle = next.is_some_and(|next| is_last_particle(next, at + 1));
    if term.is_infinitive {
        let governs = |next: &Term| {
            next.is(Roles::ARTICLE | Roles::POSSESSIVE | Roles::OBJECT | Roles::REFLEXIVE)
                || next.class() == Class::Preposition
                    && (at + 2 == list.len() || terms.has_placeholder())
        };
        let has_object = terms.after(at) != Opening::None;
        return usual.is_verb()
            || !usual.is_closed()
                && (is_reflexive || has_particle || has_object || next.is_some_and(governs));
    }
    // "took place" and "se dio cuenta" are forms of a phrase, while "o sea" and "given that" are fixed.
    let is_finite = term.piece().reading(|class| class == Class::Verb).is_some();
    let has_noun = list[at + 1..].iter().any(|term| term.class() == Class::Noun);
    let is_coined = matches!(usual, Class::Other | Class::Noun)
        && at == 0
        && (usual == Class::Other || terms.after(at) != Opening::None);
    is_finite
        && (is_reflexive
            || has_particle
            || list[at + 1..].iter().take(2).any(|term| term.class() == Class::Particle)
            || usual == Class::Verb && has_noun && at == 0)
        || is_coined && has_particle
}

fn closes_with_verb(terms: &Terms, at: usize) -> bool {
    let (term, next) = (&terms.list[at], terms.list.get(at + 1));
    let is_auxiliary = term.piece().is_lemma(|class| class == Class::Auxiliary);
    let is_separable = term.piece().bond == Bond::Prefix;
    let is_verb = is_separable
        || term.class().is_verb() && term.piece().roles.is_empty()
        || next.is_none() && (is_auxiliary || !term.class().is_closed());
    let ends = next.is_none_or(|next| {
        next.class() == Class::Preposition
            || next.is(Roles::PARTICLE)
            || next.before != Opening::None
            || next.after_comma
    });
    (term.is_infinitive || is_separable && terms.list.len() == 2)
        && is_verb
        && ends
        && (!term.capital || at == 0 && term.class().is_verb() || is_separable)
}

struct Builder<'a> {
    language: &'a Language,
    terms: &'a Terms,
    verb: usize,
    hints: Hints,
}

pub fn pattern(language: &Language, terms: &Terms, verb: usize, hints: Hints) -> (Pattern, String) {
    let builder = Builder { language, terms, verb, hints };
    let runs = builder.runs();
    // A corpus's "want to" is two neighbours, unless the corpus has it apart.
    let is_loose = |role: &Role| matches!(role, Role::Reflexive | Role::Particle | Role::Object);
    let moves = hints.habits.is_none_or(|habits| habits.gap_after > 0)
        || runs.iter().any(|(role, _)| is_loose(role))
        || terms.list.iter().any(|term| term.before == Opening::Ellipsis);
    let (mut pattern, mut words) = (
        Pattern {
            shape: Shape::Verbal,
            is_idiom: hints.category == Some(Category::VerbalIdiom),
            is_light: matches!(hints.category, Some(Category::LightVerb | Category::Collocation)),
            has_auxiliary: terms.list[verb]
                .piece()
                .reading(|class| class == Class::Auxiliary)
                .is_some(),
            ..Pattern::default()
        },
        Vec::new(),
    );
    for (number, (role, run)) in runs.iter().cloned().enumerate() {
        // The gap lies on the side of the verb.
        let (opening, neighbour) = match run.start > verb {
            true => (terms.list[run.start].before, number - 1),
            false => (terms.after(run.end - 1), number + 1),
        };
        let follows_verb = runs
            .get(neighbour)
            .is_some_and(|(role, _)| matches!(role, Role::Head | Role::Reflexive | Role::Clitic));
        let gap = match opening {
            _ if role == Role::Head || !moves => Gap::None,
            Opening::Thing | Opening::Person | Opening::Owner | Opening::Ellipsis => Gap::Slot,
            _ if follows_verb || role == Role::Governed => Gap::Wide,
            _ => Gap::Narrow,
        };
        let is_dative = role == Role::Governed && builder.is_dative(run.start) && runs.len() > 2;
        let group = pattern.open(role, gap);
        group.is_apart = opening == Opening::Owner && role != Role::Head;
        group.is_optional = is_dative
            || role == Role::Governed && runs.iter().any(|(role, _)| *role == Role::Object);
        let article = builder.article(run.clone()).filter(|_| role == Role::Object);
        group.article = article.as_ref().map_or(Roles::empty(), |(_, kind)| *kind);
        let first = article.map_or(run.start, |(end, _)| end);
        for at in run.clone() {
            let (part, word) = builder.part(at, role, run.clone());
            if at >= first {
                pattern.push(Part { stretches: part.stretches && at > first, ..part });
            }
            words.extend((!is_dative).then_some((role, at, word)));
        }
    }
    (pattern, builder.spelling(words))
}

impl Builder<'_> {
    /// The groups, each with its terms.
    fn runs(&self) -> Vec<(Role, Range<usize>)> {
        let (list, mut runs) = (&self.terms.list, Vec::<(Role, Range<usize>)>::new());
        let is_link = |class| matches!(class, Class::Preposition | Class::Subordinator);
        for (at, term) in list.iter().enumerate() {
            let continues = || {
                let before = &list[at - 1];
                let ends_noun = self.language.rules.capitalises_nouns
                    && before.capital
                    && !term.capital
                    && !term.is(Roles::ARTICLE)
                    && term.class() != Class::Coordinator;
                term.before == Opening::None
                    && !ends_noun
                    && (!is_link(term.class())
                        || is_link(before.class())
                            && self.terms.after(at) == Opening::None
                            && at + 1 < list.len())
            };
            match (self.role_alone(at), runs.last_mut()) {
                (None, Some((Role::Other, run))) if continues() => run.end += 1,
                (role, _) => runs.push((role.unwrap_or(Role::Other), at..at + 1)),
            }
        }
        for (role, run) in runs.iter_mut().filter(|(role, _)| *role == Role::Other) {
            let is_open = self.terms.after(run.start) != Opening::None || run.end == list.len();
            let first = self.article(run.clone()).map_or(run.start, |(end, _)| end);
            let opens_object = first > run.start
                || !list[first].class().is_closed()
                || list[first].is(Roles::POSSESSIVE);
            if run.len() == 1 && is_open && list[run.start].piece().reading(is_link).is_some() {
                *role = Role::Governed;
            } else if opens_object && (first..run.end).any(|at| self.is_noun(at, first > run.start))
            {
                *role = Role::Object;
            }
        }
        runs
    }

    /// The role of a term that is a group by itself.
    fn role_alone(&self, at: usize) -> Option<Role> {
        let (list, rules, term) = (&self.terms.list, self.language.rules, &self.terms.list[at]);
        let leads =
            at < self.verb && list[..=at].iter().all(|term| precedes_verb(self.language, term));
        let is_attached = at > self.verb
            && list[self.verb + 1..=at].iter().all(|term| term.piece().bond == Bond::Loose);
        let is_own = rules.citing.reflexives.has(term.form())
            || term.is(Roles::REFLEXIVE) && !term.is(Roles::OBJECT);
        match () {
            () if at == self.verb => Some(Role::Head),
            () if is_own
                && (leads
                    || is_attached
                    || at == self.verb + 1
                    || at < self.verb
                        && rules.order == Order::Free
                        && list[at - 1].class() != Class::Preposition) =>
            {
                Some(Role::Reflexive)
            }
            () if leads || is_attached => Some(Role::Clitic),
            () => self.is_particle(at).then_some(Role::Particle),
        }
    }

    fn is_particle(&self, at: usize) -> bool {
        let (list, term) = (&self.terms.list, &self.terms.list[at]);
        let (is_open, next) = (self.terms.after(at) != Opening::None, list.get(at + 1));
        let is_preposition = term.class() == Class::Preposition;
        term.is(Roles::PARTICLE)
            && match (self.language.rules.order, self.hints.category) {
                (Order::Free, _) if at + 1 == self.verb => {
                    list[self.verb].piece().bond == Bond::Prefix
                        || !is_open && !is_preposition && !term.is(Roles::ARTICLE)
                }
                (Order::Free, _) => {
                    at > self.verb
                        && next.is_none()
                        && !is_open
                        && (term.before != Opening::None || !is_preposition)
                }
                (_, Some(Category::PrepositionalVerb)) => false,
                _ if at < self.verb
                    || !list[self.verb + 1..at]
                        .iter()
                        .all(|term| term.is(Roles::OBJECT | Roles::REFLEXIVE)) =>
                {
                    false
                }
                (_, Some(Category::PhrasalVerb)) => true,
                _ => {
                    !is_preposition
                        || !is_open && next.is_none_or(|next| next.class() == Class::Preposition)
                }
            }
    }

    /// Where the article that opens a run ends, and its kind. French "des" is one in two pieces.
    fn article(&self, run: Range<usize>) -> Option<(usize, Roles)> {
        let first = &self.terms.list[run.start];
        let is_partitive =
            run.start == self.verb + 1 && first.word.whole.roles.contains(Roles::INDEFINITE);
        let (length, roles) = match first.contraction_length().filter(|_| is_partitive) {
            Some(length) => (length, Roles::INDEFINITE),
            None => (1, first.piece().roles & Roles::ARTICLE),
        };
        (!roles.is_empty() && length < run.len()).then_some((run.start + length, roles))
    }

    fn is_noun(&self, at: usize, after_article: bool) -> bool {
        let term = &self.terms.list[at];
        match self.language.rules.capitalises_nouns
            && self.terms.list.iter().any(|term| term.capital)
        {
            true => term.capital,
            false => {
                term.class() == Class::Noun
                    || term.piece().reading(|class| class == Class::Noun).is_some()
                        && (after_article
                            || term.class().is_verb() && !self.language.rules.clitics_precede
                            || self.hints.category == Some(Category::LightVerb)
                            || at > 0 && self.terms.list[at - 1].is(Roles::POSSESSIVE))
            }
        }
    }

    fn is_dative(&self, at: usize) -> bool {
        self.terms.after(at) == Opening::Person
            && self.language.rules.citing.datives.has(self.terms.list[at].form())
    }

    fn lemma(&self) -> &str {
        let piece = self.terms.list[self.verb].piece();
        // After its subject a verb is inflected, even if its form is another's lemma.
        let impersonal = &self.language.rules.citing.impersonal;
        let has_subject =
            self.terms.list[..self.verb].iter().any(|term| impersonal.has(term.form()))
                && self.language.rules.order == Order::VerbFirst;
        let verb = piece
            .reading(Class::is_verb)
            .filter(|_| has_subject || !piece.is_lemma(Class::is_verb));
        verb.map_or(
            if self.language.grammar().is_some() { &piece.form } else { piece.lemma() },
            |reading| &reading.lemma,
        )
    }

    /// A term's part, and its word in the id.
    fn part(&self, at: usize, role: Role, run: Range<usize>) -> (Part, &str) {
        let (list, rules, term) = (&self.terms.list, self.language.rules, &self.terms.list[at]);
        let first_of = |words: &'static [String]| words.first().map_or(term.form(), String::as_str);
        let is_noun = self.is_noun(at, at > run.start && list[run.start].is(Roles::ARTICLE));
        // "make a mistake" is "make mistakes" too, but the noun of "kick the bucket" stays as it is.
        let counts = role == Role::Object
            && self.article(run.clone()).is_none_or(|(_, kind)| kind.contains(Roles::INDEFINITE));
        let noun = term
            .piece()
            .reading(|class| class == Class::Noun)
            .filter(|_| counts && is_noun && at + 1 == run.end);
        let is_light =
            matches!(self.hints.category, Some(Category::LightVerb | Category::Collocation));
        let bare = rules.citing.cases.at_end(term.form()).find(|noun| !noun.is_empty());
        let (part, word) = match (role, noun) {
            (Role::Head, _) => (Part::inflecting(self.lemma(), Class::Verb), self.lemma()),
            _ if role == Role::Reflexive
                || rules.citing.reflexives.has(term.form()) && !term.is(Roles::OBJECT) =>
            {
                (Part::any(Roles::REFLEXIVE, Class::Pronoun), first_of(&rules.citing.reflexives.0))
            }
            _ if term.is(Roles::POSSESSIVE)
                && (at + 1 < run.end || at > run.start)
                && (rules.citing.possessives.has(term.form())
                    || !term.is(Roles::OBJECT)
                    || role == Role::Object) =>
            {
                (
                    Part::any(Roles::POSSESSIVE, Class::Determiner),
                    first_of(&rules.citing.possessives.0),
                )
            }
            (_, Some(_)) if term.piece().is_lemma(|class| class == Class::Noun) => {
                (Part::inflecting(term.form(), Class::Noun), term.form())
            }
            (_, Some(noun)) if is_light => {
                (Part::inflecting(&noun.lemma, Class::Noun), term.form())
            }
            (Role::Clitic | Role::Governed, _) if term.form().ends_with('\'') => {
                let full = first_of(rules.spelling.stand_ins.get(term.form()));
                (Part::form(full, term.class()), full)
            }
            // The adjective of "quedarse dormido" agrees with its subject.
            _ if rules.adjectives_agree
                && rules.order != Order::Free
                && !is_noun
                && at + 1 == list.len()
                && term.piece().is_lemma(|class| class == Class::Adjective)
                && !term.class().is_closed()
                && term.class() != Class::Adverb =>
            {
                (Part::inflecting(term.form(), Class::Adjective), term.form())
            }
            // The text may have another particle on a Korean noun, or none.
            _ if bare.is_some() => {
                (Part::inflecting(&bare.unwrap_or_default(), Class::Other), term.form())
            }
            _ => term.fixed(self.language, self.hints),
        };
        let follows_determiner = at > run.start && list[at - 1].class().is_closed();
        (
            Part {
                stretches: is_noun && follows_determiner && self.hints.habits.is_none(),
                class: if is_noun && role != Role::Head { Class::Noun } else { part.class },
                ..part
            },
            word,
        )
    }

    /// However a dictionary orders the groups, the id has them in one order.
    fn spelling<'t>(&'t self, mut words: Vec<(Role, usize, &'t str)>) -> String {
        let order = self.language.rules.order;
        let citing = &self.language.rules.citing;
        words.sort_by_key(|&(role, _, word)| match (order, role) {
            (Order::Free, Role::Reflexive | Role::Clitic) => 0,
            (Order::Free, Role::Object | Role::Other) => 1,
            (Order::Free, Role::Governed) => 2,
            (Order::Free, Role::Particle) => 3,
            (Order::Free, Role::Head) => 4,
            (Order::VerbFirst, Role::Clitic)
                if citing.negations.has(word) || citing.impersonal.has(word) =>
            {
                0
            }
            (Order::VerbFirst, Role::Head) => 1,
            _ => 2,
        });
        let is_separable =
            order == Order::Free && words.iter().any(|(role, ..)| *role == Role::Particle);
        let mut spelling = spell(self.terms, words.into_iter().map(|(_, at, word)| (at, word)));
        // "se dio cuenta" is "darse cuenta".
        if let Some((own, attached)) =
            citing.reflexives.0.first().zip(citing.reflexive_verb.at_end(self.lemma()).next())
            && let Some(rest) = spelling.strip_prefix(&format!("{} {own}", self.lemma()))
            && rest.chars().next().is_none_or(|next| next == ' ')
        {
            spelling = attached + rest;
        }
        // "aufstehen" is not "auf etw. stehen".
        if let Some(space) = spelling.rfind(' ').filter(|_| is_separable) {
            spelling.remove(space);
        }
        spelling
    }
}
