//! A Universal Dependencies treebank, as words with their lemmas and classes.

use std::path::Path;

use anyhow::Result;

use crate::formats::read_text;
use crate::language::{Class, Language, Reading};

/// A word as it is written, and its rows. A contraction has several.
pub struct Written {
    pub text: String,
    pub rows: Vec<(String, Reading)>,
}

pub fn read(path: &Path, language: &Language) -> Result<Vec<Vec<Written>>> {
    let text = read_text(path, None)?;
    let spell =
        |word: &str| language.respell(&language.fold(word.trim_start_matches('-'))).into_owned();
    let sentence = |lines: &str| {
        let (mut words, mut owed) = (Vec::<Written>::new(), 0);
        for line in lines.lines().filter(|line| !line.starts_with('#')) {
            let [id, form, lemma, class, _, features, _, relation, ..] =
                line.split('\t').collect::<Vec<_>>()[..]
            else {
                continue;
            };
            if let Some((Ok(first), Ok(last))) = id
                .split_once('-')
                .map(|(first, last)| (first.parse::<usize>(), last.parse::<usize>()))
            {
                words.push(Written { text: form.into(), rows: Vec::new() });
                owed = last.saturating_sub(first) + 1;
            } else if !id.contains('.') {
                if owed == 0 {
                    words.push(Written { text: form.into(), rows: Vec::new() });
                }
                owed = owed.saturating_sub(1);
                let reading =
                    Reading { lemma: spell(lemma), class: class_of(class, features, relation) };
                words
                    .last_mut()
                    .into_iter()
                    .for_each(|word| word.rows.push((spell(form), reading.clone())));
            }
        }
        words
    };
    Ok(text.split("\n\n").map(sentence).filter(|words| !words.is_empty()).collect())
}

fn class_of(class: &str, features: &str, relation: &str) -> Class {
    match class {
        _ if relation == "compound:prt" => Class::Particle,
        "VERB" if features.contains("VerbForm=Part") || features.contains("VerbForm=Ger") => {
            Class::Participle
        }
        "PART" if features.contains("Polarity=Neg") => Class::Adverb,
        "PART" if relation == "mark" => Class::Subordinator,
        "PUNCT" => Class::Break,
        _ => class_named(class).unwrap_or(Class::Other),
    }
}

/// The class that a treebank or a table of forms calls by this name.
pub fn class_named(name: &str) -> Option<Class> {
    Some(match &*name.to_lowercase() {
        "noun" | "n" | "sub" => Class::Noun,
        "propn" | "name" | "prop" | "eig" => Class::Name,
        "verb" | "v" | "ver" => Class::Verb,
        "aux" => Class::Auxiliary,
        "adj" | "pa1" | "pa2" => Class::Adjective,
        "adv" => Class::Adverb,
        "pron" | "pro" => Class::Pronoun,
        "det" => Class::Determiner,
        "adp" | "prep" | "prp" => Class::Preposition,
        "cconj" => Class::Coordinator,
        "sconj" => Class::Subordinator,
        "num" | "zal" => Class::Number,
        _ => return None,
    })
}
