//! From a phrase as a text has it to the phrase as a dictionary would cite it: "se dio cuenta" to
//! "darse cuenta", "figured it out" to "figure out", and "à cause du" to "à cause de".

use std::rc::Rc;

use super::{Citer, GAP};
use crate::language::rules::Order;
use crate::language::{Bond, Class, Piece, Roles, Word};
use crate::model::Habits;

/// A word as it will be cited, and what it was. A gap has no analysis.
struct Item {
    written: String,
    word: Rc<Word>,
    /// Whether the corpus sometimes has other words before it.
    after_gap: bool,
}

impl Item {
    fn is(&self, roles: Roles) -> bool {
        self.word.whole.roles.intersects(roles)
    }

    fn first(&self) -> &Piece {
        &self.word.pieces()[0]
    }

    fn new(written: &str) -> Self {
        Self { written: written.into(), word: Rc::default(), after_gap: false }
    }

    /// Its lemma, if it is usually a verb.
    fn verb(&self) -> Option<&str> {
        let is_one_word = self.word.parts.get(1).is_none_or(|second| second.bond == Bond::Prefix);
        let piece = if is_one_word { &self.word.whole } else { self.first() };
        let has_only_pronouns = is_one_word
            || self.word.parts[1..]
                .iter()
                .all(|part| part.bond == Bond::Loose && part.roles.contains(Roles::OBJECT));
        (piece.class().is_verb() && has_only_pronouns).then(|| piece.lemma())
    }
}

impl Citer<'_> {
    /// The citation form of a corpus's phrase, and its habits in terms of that.
    pub fn cite_form(
        &mut self,
        form: &str,
        mut habits: Habits,
        has_one_form: bool,
    ) -> (String, Habits) {
        let (language, mut tokens) = (self.language, Vec::new());
        if language.grammar().is_none() {
            return (form.into(), habits);
        }
        language.tokenize(form, &mut tokens);
        let (mut items, mut words) = (Vec::new(), 0);
        for token in tokens.iter().filter(|token| !token.span().is_empty()) {
            let after_gap = token.is_word() && words > 0 && words == habits.gap_after;
            let word = if token.is_word() { self.word(form, token) } else { Rc::default() };
            items.push(Item { written: form[token.span()].into(), word, after_gap });
            words = words.saturating_add(token.is_word().into());
        }
        if let [] | [_] = items[..] {
            return (
                items
                    .first()
                    .and_then(Item::verb)
                    .filter(|_| {
                        items[0].word.parts.get(1).is_some_and(|verb| verb.bond == Bond::Prefix)
                    })
                    .unwrap_or(form)
                    .into(),
                habits,
            );
        }
        self.bare_last_preposition(&mut items);
        // "according to" and "vielen Dank" only look like forms of a verb's phrase.
        let is_free = language.rules.order == Order::Free;
        let is_doubtful =
            |item: &Item| item.verb().is_some_and(|lemma| lemma != item.word.whole.form);
        let is_participle =
            items[0].first().class() == Class::Participle && !items[1].is(Roles::PARTICLE);
        habits.frozen |=
            has_one_form && if is_free { items.iter().any(is_doubtful) } else { is_participle };
        // A pronoun of the text's own shows that the phrase is more than this one form.
        let is_own = |item: &Item| {
            item.is(Roles::POSSESSIVE | Roles::OBJECT) && !language.rules.clitics_precede
        };
        let has_particle = items[1..]
            .iter()
            .any(|item| item.is(Roles::PARTICLE) && item.first().class() != Class::Preposition);
        habits.frozen &= is_free
            || items[0].word.whole.reading(Class::is_verb).is_none()
            || !(has_particle && items[1..items.len() - 1].iter().any(is_own));
        match is_free {
            _ if habits.frozen => {}
            true => self.put_verb_last(&mut items),
            false => self.put_verb_first(&mut items),
        }
        let words = items.iter().filter(|item| item.written != GAP);
        let gap_after = words.clone().position(|item| item.after_gap).unwrap_or(0) as u8;
        (language.join(items.iter().map(|item| &item.written)), Habits { gap_after, ..habits })
    }

    fn bare_last_preposition(&self, items: &mut [Item]) {
        let Some(last) = items.last_mut() else { return };
        let full = self.language.rules.spelling.stand_ins.get(&last.word.whole.form).first();
        match &last.word.parts[..] {
            [preposition, article]
                if article.bond == Bond::Loose
                    && article.roles.intersects(Roles::ARTICLE)
                    && preposition.class() == Class::Preposition =>
            {
                last.written = preposition.form.clone();
            }
            _ if last.written.ends_with('\'') => {
                last.written = full.unwrap_or(&last.written).clone()
            }
            _ => {}
        }
    }

    fn put_verb_first(&self, items: &mut Vec<Item>) {
        let (rules, citing) = (self.language.rules, &self.language.rules.citing);
        let leads = rules.clitics_precede && citing.reflexives.has(&items[0].word.whole.form);
        let at = usize::from(leads);
        let has_particle = items[items.len() - 1].is(Roles::PARTICLE) && items.len() <= 3 && !leads;
        let other_verb = items[at]
            .word
            .whole
            .reading(Class::is_verb)
            .filter(|_| has_particle && !items[at].first().class().is_closed());
        let Some(lemma) =
            items[at].verb().or(other_verb.map(|verb| &*verb.lemma)).map(String::from)
        else {
            return;
        };
        let is_attached =
            items[at].word.parts.iter().skip(1).any(|part| citing.reflexives.has(&part.form));
        let reflexive =
            citing.reflexive_verb.at_end(&lemma).next().filter(|_| leads || is_attached);
        if reflexive.is_some() && leads {
            items.remove(0);
        }
        let at = usize::from(leads && reflexive.is_none());
        items[at].written = reflexive.unwrap_or(lemma);
        if let [_, object, particle] = &mut items[..]
            && (object.is(Roles::OBJECT) || object.written == GAP)
            && particle.is(Roles::PARTICLE)
            && !rules.clitics_precede
        {
            particle.after_gap = true;
            items.remove(1);
        }
        self.generalise(items);
    }

    fn put_verb_last(&self, items: &mut Vec<Item>) {
        let is_verb = |at: &usize| {
            items[*at].verb().is_some() && !items[*at].written.starts_with(char::is_uppercase)
        };
        let Some(at) = [items.len() - 1, 0].into_iter().find(is_verb) else { return };
        // A subject or "zu" beside the verb makes a stretch of a sentence, which has no citation form.
        let is_grammar = |item: &Item| {
            !item.is(Roles::REFLEXIVE)
                && matches!(
                    item.first().class(),
                    Class::Pronoun | Class::Subordinator | Class::Coordinator
                )
        };
        if items.iter().any(is_grammar)
            || at > 0
                && items[at - 1].first().class().is_closed()
                && !items[at - 1].is(Roles::REFLEXIVE)
        {
            return;
        }
        let verb = Item::new(items[at].verb().unwrap_or_default());
        items.remove(at);
        items.retain(|item| item.written != GAP);
        if items.last().is_some_and(|last| last.first().class() == Class::Preposition) {
            items.push(Item::new(GAP));
        }
        items.push(verb);
        self.generalise(items);
    }

    /// "make up her mind" is "make up one's mind".
    fn generalise(&self, items: &mut [Item]) {
        let (citing, last) = (&self.language.rules.citing, items.len() - 1);
        for (at, item) in items.iter_mut().enumerate() {
            let general = match () {
                () if item.is(Roles::POSSESSIVE) && at < last && at > 0 => &citing.possessives,
                () if item.is(Roles::REFLEXIVE) && !item.is(Roles::OBJECT) => &citing.reflexives,
                () => continue,
            };
            if let Some(first) = general.0.first().filter(|_| !general.has(&item.word.whole.form)) {
                item.written.clone_from(first);
            }
        }
    }
}
