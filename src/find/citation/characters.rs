//! Patterns of characters, for Japanese and Chinese, whose words the tokenizer only guesses at.

use super::terms::{Opening, Terms};
use super::{GAP, Hints};
use crate::find::pattern::{Gap, Part, Pattern, Role, Shape};
use crate::language::phrasebook::Category;
use crate::language::rules::Characters;
use crate::language::{Class, Roles};
use crate::text::{is_han, is_hiragana};

/// A longer Chinese phrase is a saying, which nothing interrupts.
const LONGEST_SEPARABLE: usize = 5;

pub fn pattern(rules: &Characters, terms: &Terms, hints: Hints) -> (Pattern, String) {
    let list = &terms.list;
    let spelling: String = list
        .iter()
        .enumerate()
        .flat_map(|(at, term)| {
            [if at > 0 && term.before == Opening::Ellipsis { GAP } else { "" }, term.form()]
        })
        .collect();
    let may_be_verb = hints.habits.is_none()
        && hints
            .category
            .is_none_or(|category| category.is_verbal() || category == Category::Collocation);
    let may_conjugate =
        may_be_verb || matches!(hints.category, Some(Category::Adjective | Category::Frame));
    let conjugates =
        may_conjugate && rules.conjugations.0.iter().any(|(ending, _)| spelling.ends_with(ending));
    let ending = if conjugates {
        1 + usize::from(rules.irregular.0.iter().any(|verb| spelling.ends_with(verb)))
    } else {
        0
    };
    let is_whole = list[1..].iter().all(|term| term.before == Opening::None);
    // An object's particle is never part of a word. The others are not between two kanji.
    let is_joint = |at: &usize| {
        let neighbours = [at - 1, at + 1].map(|at| list[at].form().starts_with(is_han));
        rules.joints.has(list[*at].form())
            && (neighbours == [true; 2] || rules.objects.has(list[*at].form()))
    };
    let joint = (1..list.len() - 1).rfind(is_joint).filter(|_| conjugates && is_whole);
    let splits = may_be_verb
        && is_whole
        && !rules.gap_openers.0.is_empty()
        && list.len() <= LONGEST_SEPARABLE;

    let is_verbal = joint.is_some()
        || splits
        || conjugates && list.iter().any(|term| !term.form().starts_with(is_hiragana));
    let mut pattern = Pattern {
        shape: if is_verbal { Shape::Verbal } else { Shape::Fixed },
        ..Pattern::default()
    };
    for (at, term) in list.iter().enumerate() {
        match term.before {
            _ if at == 0 && joint.is_some() => _ = pattern.open(Role::Other, Gap::Wide),
            _ if at == 0 || joint == Some(at - 1) => _ = pattern.open(Role::Head, Gap::None),
            _ if splits && at == list.len() / 2 => _ = pattern.open(Role::Other, Gap::Infix),
            Opening::None => {}
            Opening::Habit => _ = pattern.open(Role::Other, Gap::Narrow),
            Opening::Ellipsis if hints.habits.is_none() => {
                pattern.open(Role::Other, Gap::Frame).is_apart = hints.category.is_some()
            }
            opening => pattern.open(Role::Other, Gap::Slot).is_apart = opening == Opening::Ellipsis,
        }
        let part = match () {
            () if at + ending >= list.len() => Part::inflecting(term.form(), Class::Other),
            () if joint == Some(at) && term.is(Roles::CASE) => Part::any(Roles::CASE, Class::Other),
            () => Part::form(term.form(), Class::Other),
        };
        pattern.push(Part { after_comma: term.after_comma, ..part });
    }
    (pattern, spelling)
}
