//! Learned inflection: a list of lemmas, the rules that lead from forms to them, and exceptions.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Class, Reading};

/// How many of an unknown word's endings are tried.
const GUESSES: usize = 5;

/// What turns a form into its lemma: "gemacht" loses "ge" and "t", and gains "en".
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub ending: String,
    pub front: String,
    pub base: String,
    pub class: Class,
}

/// What is known of one spelling.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Note {
    /// The classes in which it is a lemma, each with the rounded log of its count.
    pub lemmas: Vec<(Class, u8)>,
    /// Its readings as numbers of edits, if the rules would get them wrong.
    pub exception: Vec<u32>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Inflection {
    pub edits: Vec<Edit>,
    /// By ending: the edits that are rules, the best attested first.
    #[serde(serialize_with = "in_order")]
    pub rules: HashMap<String, Vec<u32>>,
    pub notes: Vec<Note>,
    /// The number of each spelling's note.
    #[serde(serialize_with = "write_map", deserialize_with = "read_map")]
    pub words: fst::Map<Vec<u8>>,
}

impl Edit {
    pub fn apply(&self, form: &str) -> Option<Reading> {
        // The C library takes very long over a string that is empty, and most of these are.
        let rest = if self.front.is_empty() { form } else { form.strip_prefix(&self.front)? };
        let stem = if self.ending.is_empty() { rest } else { rest.strip_suffix(&self.ending)? };
        let lemma = if self.base.is_empty() { stem.into() } else { [stem, &self.base].concat() };
        Some(Reading { lemma, class: self.class })
    }
}

impl Inflection {
    /// The likeliest first. An unknown word gets what its ending suggests.
    pub fn readings(&self, form: &str) -> Vec<Reading> {
        let mut readings = self.known(form);
        if readings.is_empty() {
            let is_likely = |reading: &Reading| {
                (reading.class.is_verb() || reading.class.is_nominal())
                    && !reading.lemma.starts_with(form)
                    && reading.lemma.len() > 2
            };
            readings.push(Reading { lemma: form.into(), class: Class::Other });
            readings.extend(self.by_ending(form).filter(is_likely).take(GUESSES));
        }
        readings
    }

    /// The readings whose lemmas are listed.
    pub fn known(&self, form: &str) -> Vec<Reading> {
        let note = self.note(form);
        if let Some(note) = note.filter(|note| !note.exception.is_empty()) {
            return note
                .exception
                .iter()
                .filter_map(|&edit| self.edits[edit as usize].apply(form))
                .collect();
        }
        let own = note
            .iter()
            .flat_map(|note| &note.lemmas)
            .map(|&(class, weight)| (Reading { lemma: form.into(), class }, weight));
        let weighed = |reading: Reading| {
            self.weight(&reading.lemma, reading.class).map(|weight| (reading, weight))
        };
        let mut readings: Vec<_> = own.chain(self.by_ending(form).filter_map(weighed)).collect();
        readings.sort_by_key(|&(_, weight)| Reverse(weight));
        readings.dedup();
        readings.into_iter().map(|(reading, _)| reading).collect()
    }

    pub fn has(&self, lemma: &str, class: Class) -> bool {
        self.weight(lemma, class).is_some()
    }

    fn note(&self, word: &str) -> Option<&Note> {
        self.notes.get(self.words.get(word)? as usize)
    }

    fn weight(&self, lemma: &str, class: Class) -> Option<u8> {
        let mut lemmas = self.note(lemma)?.lemmas.iter();
        lemmas.find(|(own, _)| *own == class.of_lemma()).map(|&(_, weight)| weight)
    }

    /// What every rule makes of the form, the longest ending first.
    fn by_ending(&self, form: &str) -> impl Iterator<Item = Reading> {
        let starts = form.char_indices().skip(1).map(|(at, _)| at).chain([form.len()]);
        let edits = starts.filter_map(|at| self.rules.get(&form[at..])).flatten();
        edits.filter_map(|&edit| self.edits[edit as usize].apply(form))
    }
}

/// So that fitting gives the same file each time.
pub fn in_order<K: Ord + Serialize, V: Serialize, S: Serializer>(
    map: &HashMap<K, V>,
    out: S,
) -> Result<S::Ok, S::Error> {
    map.iter().collect::<BTreeMap<_, _>>().serialize(out)
}

fn write_map<S: Serializer>(map: &fst::Map<Vec<u8>>, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(map.as_fst().as_bytes())
}

fn read_map<'de, D: Deserializer<'de>>(input: D) -> Result<fst::Map<Vec<u8>>, D::Error> {
    fst::Map::new(<&[u8]>::deserialize(input)?.into()).map_err(serde::de::Error::custom)
}
