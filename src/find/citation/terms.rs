//! A citation's words, and the places that its placeholders leave open.

use std::rc::Rc;

use super::{Citer, Flaw, Hints};
use crate::find::pattern::Part;
use crate::language::{Bond, Class, Language, Piece, Roles, Word};
use crate::ngram::LONGEST;
use crate::text::{Kind, Token};

/// A match lies within 64 atoms, and needs room for its gaps.
const MOST_TERMS: usize = 48;
const LONGEST_PLACEHOLDER: usize = 3;

/// What a citation leaves open at some place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Opening {
    #[default]
    None,
    Thing,
    Person,
    Owner,
    Ellipsis,
    /// The corpus sometimes has words here.
    Habit,
}

/// A word of the phrase, or a piece of one.
#[derive(Clone)]
pub struct Term {
    pub word: Rc<Word>,
    part: Option<usize>,
    pub capital: bool,
    pub is_infinitive: bool,
    pub before: Opening,
    pub after_comma: bool,
}

#[derive(Default)]
pub struct Terms {
    pub list: Vec<Term>,
    pub after: Opening,
    /// Whether a word such as "something" was taken for a placeholder.
    pub has_vague_word: bool,
}

impl Opening {
    pub fn is_placeholder(self) -> bool {
        matches!(self, Self::Thing | Self::Person | Self::Owner)
    }
}

impl Term {
    pub fn piece(&self) -> &Piece {
        self.part.map_or(&self.word.whole, |part| &self.word.parts[part])
    }

    pub fn form(&self) -> &str {
        &self.piece().form
    }

    pub fn class(&self) -> Class {
        self.piece().class()
    }

    pub fn is(&self, roles: Roles) -> bool {
        self.piece().roles.intersects(roles)
    }

    /// The number of pieces of the contraction that starts with it.
    pub fn contraction_length(&self) -> Option<usize> {
        let is_first = self.part == Some(0)
            && self.word.parts[1..].iter().all(|part| part.bond == Bond::Loose);
        is_first.then(|| self.word.parts.len())
    }

    /// As it stands or, in a language that has only stems, in any form of its stem.
    pub fn fixed(&self, language: &Language, hints: Hints) -> (Part, &str) {
        let (piece, stand_ins) = (self.piece(), language.rules.spelling.stand_ins.get(self.form()));
        let (part, word) = match (language.grammar(), stand_ins.first()) {
            (None, _) if hints.is_frozen() => {
                (Part::form(&piece.form, piece.class()), piece.lemma())
            }
            (None, _) => (Part::inflecting(piece.lemma(), Class::Other), piece.lemma()),
            (_, Some(full)) if piece.form.ends_with('\'') => {
                (Part::form(full, piece.class()), &*piece.form)
            }
            _ => (Part::form(&piece.form, piece.class()), &*piece.form),
        };
        (Part { after_comma: self.after_comma, ..part }, word)
    }
}

impl Terms {
    pub fn has_placeholder(&self) -> bool {
        self.after.is_placeholder() || self.list.iter().any(|term| term.before.is_placeholder())
    }

    /// What is open after the term at `at`.
    pub fn after(&self, at: usize) -> Opening {
        self.list.get(at + 1).map_or(self.after, |next| next.before)
    }
}

impl Citer<'_> {
    /// "Something" is a placeholder beside a verb, and otherwise only after a last preposition.
    pub(super) fn terms(
        &mut self,
        phrase: &str,
        hints: Hints,
        has_verb: bool,
    ) -> Result<Terms, Flaw> {
        let (language, mut tokens) = (self.language, std::mem::take(&mut self.tokens));
        language.tokenize(phrase, &mut tokens);
        tokens.retain(|token| token.kind != Kind::End);
        let terms = self.read(phrase, &tokens, hints, has_verb);
        self.tokens = tokens;
        match terms? {
            terms if terms.list.len() < 2 && terms.has_vague_word && has_verb => {
                self.terms(phrase, hints, false)
            }
            terms if terms.list.len() < 2 => Err(Flaw::Short),
            terms if terms.list.len() > MOST_TERMS => Err(Flaw::Long),
            terms => Ok(terms),
        }
    }

    fn read(
        &mut self,
        phrase: &str,
        tokens: &[Token],
        hints: Hints,
        has_verb: bool,
    ) -> Result<Terms, Flaw> {
        let (mut terms, mut after_comma, mut words, mut at) = (Terms::default(), false, 0, 0);
        while let Some(token) = tokens.get(at) {
            let placeholder = (hints.habits.is_none() && self.openers.contains(&token.key))
                .then(|| self.placeholder(phrase, &tokens[at..], &terms, has_verb));
            if let Some((opening, length, is_vague)) = placeholder.flatten() {
                terms.after = opening;
                terms.has_vague_word |= is_vague;
                at += length;
                continue;
            }
            at += 1;
            let is_edge = || terms.list.is_empty() || !tokens[at..].iter().any(Token::is_word);
            match (token.kind, &phrase[token.span()]) {
                (Kind::Word, _) => {}
                (Kind::Literal, _) => return Err(Flaw::Signs),
                (_, "…" | "……" | "..." | "~" | "〜" | "～") => {
                    terms.after = Opening::Ellipsis
                }
                (_, "," | "，" | "、") => after_comma = true,
                (_, "'" | "’" | "-") if at > 1 && tokens[at - 2].end == token.start => {
                    after_comma = true
                }
                (_, ".") if terms.after.is_placeholder() => {}
                _ if is_edge() => {}
                _ => return Err(Flaw::Signs),
            }
            if token.is_word() {
                let is_habit = words > 0
                    && hints.habits.is_some_and(|habits| usize::from(habits.gap_after) == words);
                let before = if is_habit && terms.after == Opening::None {
                    Opening::Habit
                } else {
                    terms.after
                };
                let word = self.word(phrase, token);
                // A capital tells the noun "Aufgaben" from the verb.
                let is_noun =
                    token.capitalised && self.language.rules.capitalises_nouns && tokens.len() > 1;
                let is_whole =
                    word.parts.is_empty() || word.parts[1].bond == Bond::Prefix && is_noun;
                let pieces = if is_whole { std::slice::from_ref(&word.whole) } else { &word.parts };
                terms.list.extend(pieces.iter().enumerate().map(|(part, piece)| Term {
                    word: word.clone(),
                    part: (!is_whole).then_some(part),
                    capital: token.capitalised,
                    // Without a grammar, only an infinitive's ending gives a word the class of a verb.
                    is_infinitive: piece.is_lemma(Class::is_verb)
                        || self.language.grammar().is_none() && piece.class() == Class::Verb,
                    before: if part == 0 { before } else { Opening::None },
                    after_comma: after_comma && part == 0,
                }));
                (terms.after, after_comma, words) = (Opening::None, false, words + 1);
            }
        }
        if words > LONGEST && self.language.rules.characters.is_none() {
            Err(Flaw::Long)
        } else {
            Ok(terms)
        }
    }

    /// The placeholder that `tokens` start with, its number of tokens, and whether it is also a word.
    fn placeholder(
        &self,
        phrase: &str,
        tokens: &[Token],
        terms: &Terms,
        has_verb: bool,
    ) -> Option<(Opening, usize, bool)> {
        let (language, citing) = (self.language, &self.language.rules.citing);
        let words = tokens.iter().take(LONGEST_PLACEHOLDER).take_while(|token| token.is_word());
        let words: Vec<_> = words.map(|token| language.fold(&phrase[token.span()])).collect();
        (1..=words.len()).rev().find_map(|length| {
            let (written, is_last) =
                (words[..length].join("_"), !tokens[length..].iter().any(Token::is_word));
            let closes = || {
                is_last
                    && terms.list.len() > 1
                    && terms.list[terms.list.len() - 1].class() == Class::Preposition
            };
            match () {
                // "do sth" is a placeholder in "be about to do sth", but not in "do sth up".
                () if citing.things.has(&written)
                    && (length == 1 || is_last && !terms.list.is_empty()) =>
                {
                    Some((Opening::Thing, length, false))
                }
                () if citing.persons.has(&written) => Some((Opening::Person, length, false)),
                () if citing.owners.has(&written) => Some((Opening::Owner, length, false)),
                () if citing.vague.has(&written) && (has_verb || closes()) => {
                    Some((Opening::Thing, length, true))
                }
                () => None,
            }
        })
    }
}
