//! The words of a vocabulary, pooled by their usual lemmas or else by their stems.

use rayon::prelude::*;

use crate::language::{Bond, Class, Language};
use crate::text::{BREAK, RARE, Vocabulary, WordId};

pub type StemId = WordId;

#[derive(Clone, Default)]
pub struct Stems {
    pub vocabulary: Vocabulary,
    pub of_word: Vec<StemId>,
    /// By stem: the usual class of its commonest word.
    pub classes: Vec<Class>,
}

impl Stems {
    pub fn new(words: &Vocabulary, language: &Language) -> Self {
        let found: Vec<_> =
            words.ids().into_par_iter().map(|id| stem(language, words.word(id))).collect();
        let mut stems = Self {
            of_word: vec![BREAK, RARE],
            classes: vec![Class::Break, Class::Other],
            ..Self::default()
        };
        for (stem, class) in found {
            stems.of_word.push(stems.vocabulary.add(&stem));
            stems.classes.resize(stems.vocabulary.size(), class);
        }
        stems
    }
}

/// A function word, a contraction and a compound stand for themselves.
fn stem(language: &Language, folded: &str) -> (String, Class) {
    let word = language.analyse(folded);
    let (first, is_split) =
        (&word.pieces()[0], word.parts.get(1).is_some_and(|second| second.bond != Bond::Prefix));
    let piece = if is_split { first } else { &word.whole };
    let stands_alone = language.grammar().is_some() && (is_split || piece.class().is_closed())
        || language.rules.characters.is_some();
    (if stands_alone { &word.whole.form } else { word.whole.lemma() }.into(), piece.class())
}
