//! Predicts the lexical types of a word or phrase, from its spelling and its contexts.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::WordIndex;
use super::maxent::{Classifier, Features};
use crate::text::{BREAK, RARE, Vocabulary, WordId};

/// This many uses show a word's contexts well enough.
const USES: usize = 300;

/// A grammar's lexicon: each word or phrase, with the numbers of its types.
#[derive(Default)]
pub struct Lexicon {
    pub entries: BTreeMap<String, Vec<usize>>,
    types: Vocabulary,
}

impl Lexicon {
    pub fn add(&mut self, phrase: &str, lexical_type: &str) {
        let (number, types) =
            (self.types.add(lexical_type) as usize, self.entries.entry(phrase.into()).or_default());
        types.extend(Some(number).filter(|number| !types.contains(number)));
    }
}

/// On words that the predictor did not learn from. A guess is right if the word has that type.
#[derive(Debug, Serialize)]
pub struct Accuracy {
    pub predictor: &'static str,
    pub words: usize,
    pub top1: f64,
    pub top3: f64,
}

pub struct Predictor<'a> {
    lexicon: &'a Lexicon,
    describer: Describer<'a>,
    classifier: Classifier,
}

impl<'a> Predictor<'a> {
    pub fn new(lexicon: &'a Lexicon, text: &'a WordIndex) -> Self {
        Self::learn(lexicon, text, |_| true)
    }

    fn learn(
        lexicon: &'a Lexicon,
        text: &'a WordIndex,
        wanted: impl Fn(&str) -> bool + Sync,
    ) -> Self {
        let describer = Describer::new(text);
        let entries = lexicon.entries.par_iter().filter(|(phrase, _)| wanted(phrase));
        let described: Vec<_> =
            entries.map(|(phrase, types)| (describer.describe(phrase), types)).collect();
        let examples: Vec<_> =
            described.iter().map(|(features, types)| (features, &types[..])).collect();
        Self { lexicon, classifier: Classifier::fit(&examples, lexicon.types.size()), describer }
    }

    /// The types that the phrase does not have yet, likeliest first, with their probabilities.
    pub fn predict(&self, phrase: &str) -> impl Iterator<Item = (&'a str, f32)> + use<'a> {
        let (lexicon, own) = (self.lexicon, self.lexicon.entries.get(phrase));
        let classes = self.classifier.predict(&self.describer.describe(phrase)).into_iter();
        let new = classes.filter(move |(class, _)| {
            *class > RARE as usize && own.is_none_or(|own| !own.contains(class))
        });
        new.map(|(class, probability)| (lexicon.types.word(class as WordId), probability))
    }

    /// Holds out a tenth of the words, and compares with always guessing the commonest types.
    pub fn accuracy(lexicon: &'a Lexicon, text: &'a WordIndex) -> Result<[Accuracy; 2]> {
        let is_held_out =
            |phrase: &str| xxh3_64(phrase.to_lowercase().as_bytes()).is_multiple_of(10);
        let (held, rest): (Vec<_>, Vec<_>) =
            lexicon.entries.iter().partition(|(phrase, _)| is_held_out(phrase));
        ensure!(!held.is_empty() && !rest.is_empty(), "the lexicon is too small to hold words out");
        let counts = rest.iter().flat_map(|(_, types)| *types).counts();
        let commonest: Vec<_> = counts
            .into_iter()
            .sorted_by_key(|&(class, count)| (std::cmp::Reverse(count), class))
            .map(|(&class, _)| class)
            .collect();
        let learned = Self::learn(lexicon, text, |phrase| !is_held_out(phrase));
        let guess = |phrase: &str| {
            learned
                .classifier
                .predict(&learned.describer.describe(phrase))
                .into_iter()
                .map(|(class, _)| class)
                .collect()
        };
        let score = |predictor, guess: &(dyn Fn(&str) -> Vec<usize> + Sync)| {
            let places: Vec<_> = held
                .par_iter()
                .filter_map(|(phrase, types)| {
                    guess(phrase).iter().position(|class| types.contains(class))
                })
                .collect();
            let within = |top| {
                (1000.0 * places.iter().filter(|&&place| place < top).count() as f64
                    / held.len() as f64)
                    .round()
                    / 10.0
            };
            Accuracy { predictor, words: held.len(), top1: within(1), top3: within(3) }
        };
        Ok([score("maximum entropy", &guess), score("commonest types", &|_| commonest.clone())])
    }
}

struct Describer<'a> {
    text: &'a WordIndex,
    /// The corpus's words by stem.
    forms: foldhash::HashMap<String, Vec<WordId>>,
}

impl<'a> Describer<'a> {
    fn new(text: &'a WordIndex) -> Self {
        let mut forms = foldhash::HashMap::<_, Vec<_>>::default();
        text.vocabulary.ids().for_each(|id| {
            forms.entry(family(text, text.vocabulary.word(id))).or_default().push(id)
        });
        Self { text, forms }
    }

    fn describe(&self, phrase: &str) -> Features {
        let (text, words) = (self.text, self.text.language.words(phrase));
        let (first, last) =
            (words.first().map_or("", String::as_str), words.last().map_or("", String::as_str));
        let shape: String = phrase
            .chars()
            .map(|c| {
                if c.is_uppercase() {
                    'A'
                } else if c.is_alphabetic() {
                    'a'
                } else if c.is_numeric() {
                    '0'
                } else {
                    c
                }
            })
            .dedup()
            .take(6)
            .collect();
        let mut named =
            vec!["bias".into(), format!("shape {shape}"), format!("words {}", words.len().min(4))];
        named.extend((1..=4).map(|length| format!("ends {}", ending(last, length))));
        named
            .extend((2..=3).map(|length| {
                format!("starts {}", first.chars().take(length).collect::<String>())
            }));
        if words.len() > 1 {
            named.extend([format!("first {first}"), format!("last {last}")]);
        }
        let ids = text.ids(phrase);
        let places: Vec<_> = text.find(&ids).take(100 * USES).collect();
        named.push(format!("uses {}", (places.len() + 1).ilog2() / 2));
        let mut shares = BTreeMap::<String, f32>::new();
        if let [id] = ids[..]
            && !places.is_empty()
        {
            named.push(format!(
                "capitals {}",
                4 * text.capitals[id as usize] / text.places(id).len() as u64
            ));
            // Which endings its stem takes tells a verb from a noun, and a mass noun from a countable one.
            let forms = &self.forms[&family(self.text, last)];
            let uses: usize = forms.iter().map(|&form| text.places(form).len()).sum();
            for &form in forms {
                let spelling = text.vocabulary.word(form);
                let shared = spelling.chars().zip(last.chars()).take_while(|(a, b)| a == b).count();
                let ending = ending(spelling, (spelling.chars().count() - shared).min(3));
                *shares.entry(format!("form {ending}")).or_default() +=
                    text.places(form).len() as f32 / uses as f32;
            }
        }
        let sample: Vec<_> = places.iter().step_by(places.len().div_ceil(USES).max(1)).collect();
        for &&start in &sample {
            let around = [
                ("before", start.wrapping_sub(1)),
                ("after", start + ids.len()),
                ("later", start + ids.len() + 1),
            ];
            for (side, at) in around {
                *shares
                    .entry(format!(
                        "{side} {}",
                        self.class(text.words.get(at).copied().unwrap_or(BREAK))
                    ))
                    .or_default() += 1.0 / (sample.len() + 1) as f32;
            }
        }
        let shares = shares
            .into_iter()
            .filter(|&(_, share)| share > 0.005)
            .map(|(name, share)| (name, share.sqrt()));
        named.into_iter().map(|name| (name, 0.5)).chain(shares).collect()
    }

    /// A common neighbour stands for itself, and any other for its ending.
    fn class(&self, word: WordId) -> String {
        let (spelling, uses) =
            (self.text.vocabulary.word(word), self.text.places(word).len() as u64);
        match word {
            BREAK | RARE => format!("#{word}"),
            _ if uses * 3000 > self.text.total => spelling.into(),
            _ if self.text.capitals[word as usize] * 2 > uses => "#name".into(),
            _ => format!("-{}", ending(spelling, 2)),
        }
    }
}

fn ending(word: &str, letters: usize) -> String {
    word.chars().skip(word.chars().count().saturating_sub(letters)).collect()
}

/// What a word's forms share.
fn family(text: &WordIndex, word: &str) -> String {
    text.language.stem(text.language.analyse(word).whole.lemma()).into()
}
