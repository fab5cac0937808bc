//! Learns the tagger's weights by logistic regression.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::treebank::Written;
use crate::language::tagger::{self, SCALE, Tagger, WINDOW};
use crate::language::{Bond, CLASSES, Class, Language, Word};
use crate::text::Kind;

const EPOCHS: usize = 8;
const RATE: f32 = 0.12;
/// A feature is kept if it is seen this often, and a weight if it is this large.
const LEAST_COUNT: usize = 3;
const LEAST_WEIGHT: f32 = 0.12;
/// Features are left out at random, so that the others learn to do without a word that is known.
const DROPOUT: f32 = 0.2;

type Row = [[f32; CLASSES]; WINDOW];

/// One atom of a sentence.
struct Seen {
    /// The hash of each feature, and whether it tells about the neighbours.
    features: Vec<(u32, bool)>,
    capital: bool,
    /// `None` for a sign, and where the treebank splits the word in another way.
    class: Option<Class>,
}

pub fn learn(language: &Language, treebank: &[Vec<Written>]) -> Tagger {
    let mut sentences = treebank.iter().map(|sentence| atoms(language, sentence)).collect_vec();
    let counts = sentences
        .iter()
        .flatten()
        .flat_map(|atom| &atom.features)
        .map(|feature| feature.0)
        .counts();
    let mut rows: foldhash::HashMap<u32, Row> = counts
        .into_iter()
        .filter(|&(_, count)| count >= LEAST_COUNT)
        .map(|(hash, _)| (hash, Row::default()))
        .collect();
    let (mut capital, mut random) = ([0.0f32; CLASSES], fastrand::Rng::with_seed(1));
    let mut active = Vec::new();
    for epoch in 0..EPOCHS {
        random.shuffle(&mut sentences);
        let rate = RATE / (1.0 + epoch as f32);
        for sentence in &sentences {
            for (at, atom) in sentence.iter().enumerate() {
                let Some(wanted) = atom.class else { continue };
                active.clear();
                for (other, place) in sentence[at - WINDOW / 2..].iter().zip((0..WINDOW).rev()) {
                    let telling = other.features.iter().filter(|&&(hash, reaches)| {
                        (reaches || place == WINDOW / 2) && rows.contains_key(&hash)
                    });
                    active.extend(
                        telling.filter(|_| random.f32() > DROPOUT).map(|&(hash, _)| (hash, place)),
                    );
                }
                let mut scores = if atom.capital { capital } else { [0.0; CLASSES] };
                for (hash, place) in &active {
                    scores
                        .iter_mut()
                        .zip(rows[hash][*place])
                        .for_each(|(score, weight)| *score += weight);
                }
                let top = scores.into_iter().fold(f32::MIN, f32::max);
                let odds = scores.map(|score| (score - top).exp());
                let total: f32 = odds.iter().sum();
                let step: [f32; CLASSES] = std::array::from_fn(|class| {
                    rate * (f32::from(class == wanted as usize) - odds[class] / total)
                });
                let add = |weights: &mut [f32; CLASSES]| {
                    weights.iter_mut().zip(step).for_each(|(weight, step)| *weight += step)
                };
                active.iter().for_each(|(hash, place)| {
                    add(&mut rows.get_mut(hash).expect("it is active")[*place])
                });
                if atom.capital {
                    add(&mut capital);
                }
            }
        }
    }
    let whole = |weight: f32| (weight * SCALE).round() as i8;
    let mut tagger = Tagger { capital: capital.map(whole), ..Tagger::default() };
    for (hash, row) in rows.into_iter().collect::<BTreeMap<_, _>>() {
        let large =
            (0..).zip(row.as_flattened()).filter(|(_, weight)| weight.abs() >= LEAST_WEIGHT);
        let start = tagger.weights.len() as u32;
        tagger
            .weights
            .extend(large.map(|(place, weight)| (place, whole(weight * (1.0 - DROPOUT)))));
        tagger.features.insert(hash, [start, tagger.weights.len() as u32]);
    }
    tagger
}

/// A sentence's atoms, between the ends of two others.
fn atoms(language: &Language, sentence: &[Written]) -> Vec<Seen> {
    let seen = |word: &Word, at: usize, class| {
        let mut features = Vec::new();
        tagger::features(word, at, |hash, reaches| features.push((hash, reaches)));
        Seen { features, capital: false, class }
    };
    let sign = |kind, text| seen(&Word::of_sign(kind, text), 0, None);
    let ends = || (0..WINDOW / 2).map(|_| sign(Kind::End, ""));
    let (mut atoms, mut continues) = (ends().collect_vec(), false);
    for Written { text, rows } in sentence {
        let is_word =
            text.contains(char::is_alphabetic) && !text.starts_with(|c: char| c.is_ascii_digit());
        if is_word {
            let capital = continues && text.starts_with(char::is_uppercase);
            let word =
                language.analyse_written(&language.fold(text.trim_start_matches('-')), capital);
            let pieces = word.pieces();
            let class = |at: usize| match &rows[..] {
                _ if rows.len() == pieces.len() => Some(rows[at].1.class),
                [(_, only)]
                    if only.class.is_verb()
                        && pieces.get(at + 1).is_some_and(|verb| verb.bond == Bond::Prefix) =>
                {
                    Some(Class::Particle)
                }
                [(_, only)] if only.class.is_verb() && pieces[at].bond == Bond::Loose => {
                    Some(Class::Pronoun)
                }
                [(_, only)] => Some(only.class),
                _ => None,
            };
            atoms.extend((0..pieces.len()).map(|at| Seen {
                capital,
                ..seen(&word, at, class(at).filter(|&class| class != Class::Break))
            }));
        } else if text.contains(char::is_numeric) {
            atoms.push(sign(Kind::Literal, ""));
        } else {
            atoms.push(sign(Kind::Punctuation, text));
        }
        continues = text.contains(char::is_alphanumeric) || text == ",";
    }
    atoms.into_iter().chain(ends()).collect()
}

/// The share of a treebank's words that get their class, in percent.
pub fn accuracy(language: &Language, treebank: &[Vec<Written>]) -> f32 {
    let (mut reader, mut tokens, mut right, mut all) =
        (crate::language::Reader::default(), Vec::new(), 0, 0);
    for sentence in treebank {
        let (text, spans) = crate::text::spaced_spans(sentence.iter().map(|word| &word.text));
        language.adopt_spans(&text, &spans, &mut tokens);
        reader.read(language, None, &text, &tokens, 0..tokens.len());
        let found =
            reader.atoms.iter().into_group_map_by(|atom| tokens[atom.token as usize].span());
        for (word, span) in sentence
            .iter()
            .zip(spans)
            .filter(|(word, _)| word.rows.last().is_some_and(|row| row.1.class != Class::Break))
        {
            let class = found.get(&span).and_then(|atoms| atoms.last()).map(|atom| atom.class);
            (right, all) =
                (right + u32::from(class == word.rows.last().map(|row| row.1.class)), all + 1);
        }
    }
    100.0 * right as f32 / all.max(1) as f32
}
