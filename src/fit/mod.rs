//! Fits all that the program has learned about languages. docs/methods.md says on what, and why so.

mod descent;
mod inflection;
pub mod judge;
pub mod labels;
pub mod ranker;
mod tagger;
mod treebank;

use std::path::Path;

use anyhow::Result;

use crate::language::{Grammar, Language};
use crate::text::Vocabulary;

/// One sentence in this many is held out to measure the tagger.
const HELD_OUT: usize = 20;

/// Learns a language's inflection from a table of forms and a treebank, and then its tagger, whose
/// accuracy comes with them. `seen` are the words of a corpus, which tell the lemmas worth listing.
pub fn grammar(
    language: &Language,
    forms: &Path,
    treebank: &Path,
    seen: &Vocabulary,
) -> Result<(Grammar, f32)> {
    let (mut sentences, mut numbers) = (treebank::read(treebank, language)?, 0..);
    let held: Vec<_> = sentences
        .extract_if(.., |_| {
            numbers.next().is_some_and(|number: usize| number.is_multiple_of(HELD_OUT))
        })
        .collect();
    let inflection =
        inflection::learn(language, &inflection::read_forms(forms, language)?, &sentences, seen);
    let grammar = Grammar { inflection, ..Grammar::default() };
    let grammar = Grammar {
        tagger: tagger::learn(&language.clone().with_grammar(grammar.clone()), &sentences),
        ..grammar
    };
    let accuracy = tagger::accuracy(&language.clone().with_grammar(grammar.clone()), &held);
    Ok((grammar, accuracy))
}
