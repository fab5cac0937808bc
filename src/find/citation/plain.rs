//! Patterns without a verb. Their words keep their order, and only a noun phrase inflects.

use super::terms::{Opening, Term, Terms};
use super::{GAP, Hints, spell};
use crate::find::pattern::{Gap, Part, Pattern, Role, Shape};
use crate::language::phrasebook::Category;
use crate::language::rules::Order;
use crate::language::{Class, Language, Roles};

pub fn pattern(language: &Language, terms: &Terms, hints: Hints) -> (Pattern, String) {
    let (list, citing) = (&terms.list, &language.rules.citing);
    let inflecting = noun_phrase(language, list, hints);
    let mut pattern = Pattern {
        shape: if inflecting.is_empty() { Shape::Fixed } else { Shape::Nominal },
        ..Pattern::default()
    };
    let mut words = Vec::new();
    let is_class =
        |term: &Term| citing.possessives.has(term.form()) && hints.category != Some(Category::Name);
    let head = list.iter().position(|term| !is_class(term)).unwrap_or(0);
    for (at, term) in list.iter().enumerate() {
        if at == head {
            pattern.open(Role::Head, Gap::None);
        } else if at == 0 {
            pattern.open(Role::Other, Gap::None);
        } else if term.before != Opening::None {
            let gap = match (term.before, hints.habits) {
                (Opening::Ellipsis, None) => Gap::Frame,
                (_, None) => Gap::Slot,
                (_, Some(_)) => Gap::Narrow,
            };
            // A user's "a … b" also stands without its gap, but "so … that" is not "so that".
            let is_known = hints.habits.is_some() || hints.category.is_some();
            pattern.open(Role::Other, gap).is_apart =
                term.before == Opening::Ellipsis && is_known || term.before == Opening::Owner;
            if term.before == Opening::Ellipsis {
                words.push((at, GAP));
            }
        }
        let is_reflexive = citing.reflexives.has(term.form()) && !term.is(Roles::OBJECT) && at > 0;
        let (part, word) = match inflected(language, term).filter(|_| inflecting.contains(&at)) {
            _ if at != head && is_class(term) => {
                (Part::any(Roles::POSSESSIVE, Class::Determiner), &*citing.possessives.0[0])
            }
            _ if is_reflexive => (Part::any(Roles::REFLEXIVE, Class::Pronoun), term.form()),
            Some((lemma, class)) => {
                (Part { after_comma: term.after_comma, ..Part::inflecting(lemma, class) }, lemma)
            }
            None => term.fixed(language, hints),
        };
        pattern.push(part);
        words.push((at, word));
    }
    (pattern, spell(terms, words))
}

/// The terms that may inflect: the noun, and any adjectives that agree with it.
fn noun_phrase(language: &Language, list: &[Term], hints: Hints) -> std::ops::Range<usize> {
    let is_open = |term: &Term| !term.class().is_closed() && term.class() != Class::Adverb;
    let (start, last) = (usize::from(list[0].is(Roles::ARTICLE)), &list[list.len() - 1]);
    let is_nominal = match hints.category {
        Some(Category::Noun | Category::Collocation) => true,
        Some(Category::Adjective) => {
            language.rules.adjectives_agree && list[start].class() == Class::Adjective
        }
        Some(_) => false,
        None => {
            start == 0
                && is_open(&list[0])
                && (is_open(last)
                    || last.piece().reading(Class::is_nominal).is_some()
                        && language.rules.adjectives_agree
                        && last.class() == Class::Determiner)
        }
    };
    if !is_nominal || hints.is_frozen() || language.grammar().is_none() {
        return 0..0;
    }
    let ends = |at: &usize| {
        matches!(list[*at].class(), Class::Preposition | Class::Coordinator) && at + 1 < list.len()
    };
    let end = (start + 1..list.len()).find(ends).unwrap_or(list.len());
    // Where an adjective has no cases, it changes only if its noun does.
    let is_plural =
        |term: &Term| term.class() == Class::Noun && !term.piece().is_lemma(Class::is_nominal);
    match language.rules.adjectives_agree {
        true if language.rules.order != Order::Free && list[start..end].iter().any(is_plural) => {
            0..0
        }
        true => start..end,
        false => end - 1..end,
    }
}

/// A noun inflects only if it is cited in its dictionary form: "the hots" is never "the hot".
fn inflected<'t>(language: &Language, term: &'t Term) -> Option<(&'t str, Class)> {
    let piece = term.piece();
    let adjective = piece
        .reading(|class| class == Class::Adjective)
        .filter(|_| language.rules.adjectives_agree);
    let is_noun = piece.is_lemma(|class| matches!(class, Class::Noun | Class::Other));
    match adjective {
        Some(adjective) if !is_noun || piece.class() != Class::Noun => {
            Some((&adjective.lemma, Class::Adjective))
        }
        _ => is_noun.then_some((&piece.form, Class::Noun)),
    }
}
