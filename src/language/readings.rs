//! From a folded word to its readings.

use std::borrow::Cow;

use foldhash::HashMap;

use super::{Class, Language, Roles};
use crate::text::{composed, decomposed};

/// Snowball is not linear in a word's length, and no real word has more bytes.
const LONGEST: usize = 100;
const MOST_STEMS: usize = 24;

/// One thing that a word may be.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reading {
    /// Its dictionary form, or else its stem.
    pub lemma: String,
    pub class: Class,
}

/// How a piece is joined to the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bond {
    /// It starts a written word.
    #[default]
    None,
    /// They are two words in all but spelling: de + el, déja + me.
    Loose,
    /// A hyphen makes them one word.
    Compound,
    /// It is a verb, after its particle.
    Prefix,
    Character,
}

/// A written word, or one of the words in it.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    /// Folded, in the one spelling that its variants share.
    pub form: String,
    /// The likeliest first.
    pub readings: Vec<Reading>,
    pub roles: Roles,
    pub bond: Bond,
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub whole: Piece,
    /// The words that it is made of, if there are several.
    pub parts: Vec<Piece>,
}

impl Word {
    pub fn pieces(&self) -> &[Piece] {
        if self.parts.is_empty() { std::slice::from_ref(&self.whole) } else { &self.parts }
    }
}

impl Piece {
    pub fn lemma(&self) -> &str {
        self.readings.first().map_or(&self.form, |reading| &reading.lemma)
    }

    /// Its usual class.
    pub fn class(&self) -> Class {
        self.readings.first().map_or(Class::Other, |reading| reading.class)
    }

    pub fn reading(&self, wanted: impl Fn(Class) -> bool) -> Option<&Reading> {
        self.readings.iter().find(|reading| wanted(reading.class))
    }

    /// Whether it is the dictionary form of a word of a `wanted` class.
    pub fn is_lemma(&self, wanted: impl Fn(Class) -> bool) -> bool {
        self.readings.iter().any(|reading| wanted(reading.class) && reading.lemma == self.form)
    }
}

/// A user's table.
#[derive(Default)]
pub struct Lemmas {
    of_form: HashMap<String, String>,
    /// Leads a form that the table lacks to the lemma that has its stem.
    of_stem: HashMap<String, String>,
}

impl Lemmas {
    pub fn new(language: &Language, pairs: &[(String, String)]) -> Self {
        let respell = |word| language.respell(word).into_owned();
        let mut lemmas = Self::default();
        for (form, lemma) in pairs {
            lemmas.of_form.insert(respell(form), respell(lemma));
            if language.grammar().is_none() {
                let lemma = respell(lemma);
                lemmas.of_stem.entry(language.stem(&lemma).into()).or_insert(lemma);
            }
        }
        for (_, lemma) in pairs.iter().filter(|_| language.grammar().is_none()) {
            lemmas.of_form.entry(respell(lemma)).or_insert_with_key(String::clone);
        }
        lemmas
    }
}

impl Language {
    pub fn analyse(&self, folded: &str) -> Word {
        if folded.len() > LONGEST {
            return Word {
                whole: Piece { form: folded.into(), ..Piece::default() },
                parts: Vec::new(),
            };
        }
        let mut word =
            Word { whole: self.piece(&self.respell(folded), Bond::None), parts: Vec::new() };
        self.split(&mut word);
        word
    }

    /// Where every noun has a capital, one that its place does not explain tells "Aufgaben" from the verb.
    pub fn analyse_written(&self, folded: &str, capital: bool) -> Word {
        let mut word = self.analyse(folded);
        if capital
            && self.rules.capitalises_nouns
            && word.parts.get(1).is_some_and(|verb| verb.bond == Bond::Prefix)
        {
            word.parts.clear();
            word.whole.readings.sort_by_key(|reading| reading.class.is_verb());
        }
        word
    }

    /// Whether these folded words would have capitals at their edges without being a name, as "Hals über Kopf" has.
    pub fn capitals_mark_nouns(&self, words: &[impl AsRef<str>]) -> bool {
        let is_noun = |word: &_| {
            self.analyse(AsRef::as_ref(word)).whole.reading(|class| class == Class::Noun).is_some()
        };
        let is_name = |word: &_| self.analyse(AsRef::as_ref(word)).whole.class() == Class::Name;
        self.rules.capitalises_nouns
            && matches!(words, [first, .., last] if is_noun(first) && is_noun(last) && !is_name(last))
    }

    pub fn respell<'a>(&self, folded: &'a str) -> Cow<'a, str> {
        self.rules.spelling.variants.apply(folded)
    }

    pub(super) fn piece(&self, form: &str, bond: Bond) -> Piece {
        let mut readings = match self.grammar() {
            Some(grammar) => grammar.inflection.readings(form),
            None => self.stems(form),
        };
        if let Some(lemma) = self.own_lemma(form) {
            // The table gives no class, so the word keeps those that it has with that lemma.
            if readings.iter().any(|reading| reading.lemma == lemma) {
                readings.retain(|reading| reading.lemma == lemma);
            } else if let Some(grammar) = self.grammar() {
                readings = grammar.inflection.readings(lemma);
            }
            readings.iter_mut().for_each(|reading| reading.lemma = lemma.into());
        }
        Piece { form: form.into(), readings, roles: self.rules.roles(form), bond }
    }

    pub(super) fn own_lemma(&self, form: &str) -> Option<&str> {
        self.lemmas.of_form.get(form).map(String::as_str)
    }

    /// Snowball's stem. Short words are mostly function words, and a contraction is not its first word.
    pub fn stem<'a>(&self, word: &'a str) -> Cow<'a, str> {
        match self.snowball {
            Some(snowball) if (4..LONGEST).contains(&word.len()) && !word.contains('\'') => {
                snowball.stem(word)
            }
            _ => word.into(),
        }
    }

    /// The word's own stem, and those of what is left without its affixes.
    fn stems(&self, form: &str) -> Vec<Reading> {
        let (rules, stemming) = (self.rules, &self.rules.stemming);
        let is_infinitive = |ending: &String| form.len() > ending.len() && form.ends_with(ending);
        let class = match () {
            () if rules.words.prepositions.has(form) => Class::Preposition,
            () if rules.citing.infinitives.0.iter().any(is_infinitive) => Class::Verb,
            () => Class::Other,
        };
        let mut readings = Vec::new();
        for base in self.without_affixes(form) {
            let stem = self.stem(stemming.irregular.0.get(&base).unwrap_or(&base));
            let lemma = self.lemmas.of_stem.get(&*stem).cloned().unwrap_or(stem.into());
            if readings.iter().all(|reading: &Reading| reading.lemma != lemma) {
                readings.push(Reading {
                    lemma,
                    class: if readings.is_empty() { class } else { Class::Other },
                });
            }
        }
        if let Some(characters) = &rules.characters {
            let endings = characters
                .conjugations
                .0
                .iter()
                .filter(|(_, forms)| form.chars().count() == 1 && forms.contains(form));
            readings.extend(
                endings.map(|(ending, _)| Reading { lemma: ending.clone(), class: Class::Verb }),
            );
        }
        readings.truncate(MOST_STEMS);
        readings
    }

    /// The word itself comes first.
    fn without_affixes(&self, form: &str) -> Vec<String> {
        let stemming = &self.rules.stemming;
        if stemming.prefixes.is_empty() && stemming.suffixes.is_empty() {
            return vec![form.into()];
        }
        let mut bases = vec![decomposed(form).into_owned()];
        let stages = stemming.prefixes.iter().map(|stage| (stage, true));
        for (stage, is_prefix) in stages.chain(stemming.suffixes.iter().map(|stage| (stage, false)))
        {
            let before = bases.len();
            for (from, to) in &stage.0 {
                let (from, to) = (decomposed(from), decomposed(to));
                for at in 0..before {
                    let base = match is_prefix {
                        true => bases[at].strip_prefix(&*from).map(|rest| [&to, rest].concat()),
                        false => bases[at].strip_suffix(&*from).map(|rest| [rest, &to].concat()),
                    };
                    bases.extend(base.filter(|base| base.chars().count() > 1));
                }
            }
        }
        let finished = bases[1..].iter().filter(|base| !base.ends_with('-'));
        [form.into()].into_iter().chain(finished.map(|base| composed(base).into())).collect()
    }
}
