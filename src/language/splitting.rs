//! Finds the words inside a written word: de + el, déja + me, an + gerufen, state + of + the + art.

use super::inflection::Inflection;
use super::rules::List;
use super::{Bond, Class, Language, Piece, Reading, Word};
use crate::text::{base_letter, is_unspaced};

const MOST_ENCLITICS: usize = 3;
/// What is left of "antworten" or "danken" without a particle is no verb.
const SHORTEST_BOUND_VERB: usize = 7;

impl Language {
    pub(super) fn split(&self, word: &mut Word) {
        let whole = &word.whole;
        let parts = if self.rules.characters.is_some() && whole.form.starts_with(is_unspaced) {
            Some(
                whole
                    .form
                    .chars()
                    .map(|c| self.piece(c.encode_utf8(&mut [0; 4]), Bond::Character))
                    .collect(),
            )
        } else {
            (self.contraction(&whole.form).or_else(|| self.hyphenated(&whole.form)))
                .or_else(|| self.with_enclitics(whole))
                .or_else(|| self.separable(whole))
        };
        let Some(mut parts) = parts else { return };
        if !whole.form.starts_with('-') {
            parts[0].bond = Bond::None;
        }
        match &mut parts[..] {
            [only] => word.whole = std::mem::take(only),
            [particle, verb]
                if verb.bond == Bond::Prefix && self.own_lemma(&whole.form).is_none() =>
            {
                let joined = |reading: &Reading| Reading {
                    lemma: [&*particle.form, &reading.lemma].concat(),
                    ..*reading
                };
                if let Some(grammar) = self.grammar() {
                    let known = grammar
                        .inflection
                        .known(&whole.form)
                        .into_iter()
                        .filter(|reading| !reading.class.is_verb());
                    word.whole.readings = verb.readings.iter().map(joined).chain(known).collect();
                }
                word.parts = parts;
            }
            [.., last] => {
                // Portuguese "nos" is a pronoun as well as em + os.
                last.roles |= whole.roles;
                word.parts = parts;
            }
            [] => {}
        }
    }

    fn contraction(&self, form: &str) -> Option<Vec<Piece>> {
        let (splitting, piece) =
            (&self.rules.splitting, |form: &str| self.piece(form, Bond::Loose));
        if let words @ [_, ..] = splitting.contractions.get(form) {
            return Some(words.iter().map(|word| piece(word)).collect());
        }
        let mut tails =
            splitting.tails.0.iter().filter(|_| !self.rules.words.possessives.has(form));
        let (host, tail) =
            tails.find_map(|(short, full)| Some((form.strip_suffix(short)?, full)))?;
        let mut parts = self
            .hyphenated(host)
            .unwrap_or_else(|| Vec::from_iter((!host.is_empty()).then(|| piece(host))));
        parts.push(piece(tail));
        Some(parts)
    }

    fn hyphenated(&self, form: &str) -> Option<Vec<Piece>> {
        let words: Vec<_> = form.contains('-').then(|| form.split('-').collect())?;
        let splitting = &self.rules.splitting;
        let is_pronoun =
            |word: &&str| splitting.hyphenated.has(word) || splitting.linking.has(word);
        if words[1..].iter().all(is_pronoun) {
            // Other tokenizers cut "faut-il" in two, and leave "-il" without its verb.
            let verb = (!words[0].is_empty())
                .then(|| self.host(words[0]).unwrap_or_else(|| self.piece(words[0], Bond::None)));
            let pronouns = words[1..].iter().filter(|word| !splitting.linking.has(word));
            let parts: Vec<_> = verb
                .into_iter()
                .chain(pronouns.map(|word| self.piece(word, Bond::Loose)))
                .collect();
            return (!parts.is_empty()).then_some(parts);
        }
        if words.contains(&"") {
            return None;
        }
        let inner = |word: &&str| {
            let word = self.respell(word);
            let mut parts =
                self.contraction(&word).unwrap_or_else(|| vec![self.piece(&word, Bond::Compound)]);
            parts.iter_mut().for_each(|part| part.bond = Bond::Compound);
            parts
        };
        Some(words.iter().flat_map(inner).collect())
    }

    /// The verb that `written` is, before a pronoun moved its stress or changed its end.
    fn host(&self, written: &str) -> Option<Piece> {
        let (inflection, hosts) = (&self.grammar()?.inflection, &self.rules.splitting.hosts);
        let unstressed: String =
            written.chars().map(|c| if "áéíóú".contains(c) { base_letter(c) } else { c }).collect();
        let restored = |form| hosts.at_end(form).collect::<Vec<_>>();
        let is_verb =
            |form: &String| inflection.known(form).iter().any(|reading| reading.class.is_verb());
        let is_infinitive = |form: &String| inflection.has(form, Class::Verb);
        let (changed, plain) = (
            [restored(written), restored(&unstressed)].concat(),
            [unstressed.clone(), written.into()],
        );
        let form = changed
            .iter()
            .find(|form| is_infinitive(form))
            .or_else(|| plain.iter().chain(&changed).find(|form| is_verb(form)));
        let Some(form) = form else {
            let endings = &self.rules.citing.infinitives.0;
            let form = plain.into_iter().chain(changed).find(|form| {
                form.len() > SHORTEST_BOUND_VERB
                    && endings.iter().any(|ending| form.ends_with(ending))
            })?;
            return Some(Piece {
                readings: vec![Reading { lemma: form.clone(), class: Class::Verb }],
                form,
                ..Piece::default()
            });
        };
        let mut verb = self.piece(form, Bond::None);
        verb.readings.retain(|reading| reading.class.is_verb());
        Some(verb)
    }

    fn with_enclitics(&self, whole: &Piece) -> Option<Vec<Piece>> {
        let splitting = &self.rules.splitting;
        let (parts, host) =
            self.strip_enclitics(&whole.form, &splitting.enclitics, MOST_ENCLITICS)?;
        if let Some(lemma) = self.own_lemma(&whole.form) {
            return (lemma == parts[0].lemma()).then_some(parts);
        }
        let (verb, known) = (&parts[0], self.grammar()?.inflection.known(&whole.form));
        let is_form_of_it = || known.iter().all(|reading| reading.lemma == verb.lemma());
        // "hablaste" is no habla + s + te, or it would have an accent, and "parte" is a noun.
        let takes_pronouns = verb.is_lemma(Class::is_verb)
            || splitting.short_hosts.has(host)
            || host.len() > 3
                && if splitting.marks_stress { host != verb.form } else { is_form_of_it() };
        (takes_pronouns && known.iter().all(|reading| reading.class.is_verb())).then_some(parts)
    }

    /// The verb and its pronouns, of which the last is one of `last`, and the verb as it is written.
    fn strip_enclitics<'a>(
        &self,
        form: &'a str,
        last: &List,
        most: usize,
    ) -> Option<(Vec<Piece>, &'a str)> {
        let cuts = form.char_indices().skip(2).filter(|_| most > 0 && !last.0.is_empty());
        cuts.map(|(at, _)| form.split_at(at)).filter(|(_, pronoun)| last.has(pronoun)).find_map(
            |(rest, pronoun)| {
                let more =
                    self.strip_enclitics(rest, &self.rules.splitting.inner_enclitics, most - 1);
                let (mut parts, host) = more.or_else(|| Some((vec![self.host(rest)?], rest)))?;
                parts.push(self.piece(pronoun, Bond::Loose));
                Some((parts, host))
            },
        )
    }

    fn separable(&self, whole: &Piece) -> Option<Vec<Piece>> {
        let (rules, form) = (self.rules, &whole.form);
        if !rules.splitting.separable || !whole.roles.is_empty() {
            return None;
        }
        let cuts = form.char_indices().rev().skip(2).map(|(at, _)| form.split_at(at));
        cuts.filter(|(particle, _)| rules.words.particles.has(particle)).find_map(
            |(particle, rest)| {
                let verb = match self.grammar() {
                    None => self.piece(rest, Bond::Prefix),
                    Some(grammar) => {
                        self.prefixed_verb(&grammar.inflection, form, particle, rest)?
                    }
                };
                Some(vec![self.piece(particle, Bond::None), verb])
            },
        )
    }

    /// The verb that `rest` is. Any known verb will do if `form` is nothing else, but a listed one comes first.
    fn prefixed_verb(
        &self,
        inflection: &Inflection,
        form: &str,
        particle: &str,
        rest: &str,
    ) -> Option<Piece> {
        let known = inflection.known(form);
        if known
            .first()
            .is_some_and(|usual| usual.class.is_closed() || usual.class == Class::Adverb)
        {
            return None;
        }
        let bare =
            self.rules.splitting.infixes.0.iter().filter_map(|infix| rest.strip_prefix(infix));
        let as_verb = |(must_be_listed, verb): (bool, &str)| {
            let mut readings = inflection.known(verb);
            readings.retain(|reading| {
                reading.class.is_verb()
                    && (!must_be_listed
                        || inflection.has(&[particle, &reading.lemma].concat(), Class::Verb))
            });
            (!readings.is_empty()).then(|| Piece {
                form: verb.into(),
                readings,
                bond: Bond::Prefix,
                ..Piece::default()
            })
        };
        // An infinitive is itself before it is a form of anything else.
        let is_infinitive = inflection.has(rest, Class::Verb)
            && !inflection.has(form, Class::Verb)
            && bare.clone().all(|verb| !inflection.has(verb, Class::Verb));
        let rounds = (!is_infinitive)
            .then_some(true)
            .into_iter()
            .chain((known.is_empty() || inflection.has(rest, Class::Verb)).then_some(false));
        // "einschüchtern" is listed, though "schüchtern" is no verb by itself.
        let stripped = |whole: &Reading| {
            Some(Reading { lemma: whole.lemma.strip_prefix(particle)?.into(), ..*whole })
        };
        let readings: Vec<_> = known
            .iter()
            .filter(|whole| whole.class.is_verb() && rest.len() > SHORTEST_BOUND_VERB)
            .filter_map(stripped)
            .collect();
        let bound = (!readings.is_empty()).then(|| Piece {
            form: rest.into(),
            readings,
            bond: Bond::Prefix,
            ..Piece::default()
        });
        itertools::iproduct!(rounds, [rest].into_iter().chain(bare)).find_map(as_verb).or(bound)
    }
}
