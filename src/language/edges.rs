//! Where Japanese words start, as a reader sees them. The tokenizer's dictionary has few conjugated
//! forms, and cuts 聞こえない into pieces; these rules put a stem and its endings together again.

use super::rules::Characters;
use super::{Atom, Bond, Class};
use crate::text::{Token, is_han, is_hiragana, is_unspaced};

pub fn join_endings(rules: &Characters, text: &str, tokens: &[Token], atoms: &mut [Atom]) {
    let written = |token: u32| tokens.get(token as usize).map_or("", |token| &text[token.span()]);
    let (mut before, mut after_function_word) = ("", false);
    for atom in atoms.iter_mut().filter(|atom| atom.bond == Bond::None) {
        let (word, next) = (written(atom.token), written(atom.token + u32::from(atom.tokens)));
        // が is a particle, but not in 上がって.
        let is_function_word = rules.function_words.has(word)
            && !(word.chars().count() == 1 && rules.starts_bound(next));
        // The tokenizer may have cut the ending itself in two.
        let is_closing =
            |rest: &str| rules.endings.has(rest) || rules.endings.has(&[rest, next].concat());
        let closes_stem = || {
            !is_function_word
                && word.char_indices().nth(1).is_some_and(|(at, _)| is_closing(&word[at..]))
        };
        let is_pair =
            |(last, first): &(String, String)| word.starts_with(first) && before.ends_with(last);
        let is_ending =
            || rules.endings.has(word) || closes_stem() || rules.ending_pairs.0.iter().any(is_pair);
        atom.starts_word = match () {
            () if atom.class == Class::Break
                || !before.ends_with(is_unspaced)
                || !word.starts_with(is_unspaced) =>
            {
                true
            }
            () if word.starts_with(is_han) => !rules.prefixes.has(before),
            () if !word.starts_with(is_hiragana) => {
                before.ends_with(|c| is_hiragana(c) || is_han(c))
            }
            () if rules.starts_bound(word) => false,
            () if after_function_word => true,
            () if is_ending() => false,
            () if before.chars().filter(|&c| is_han(c)).count() > 1
                && rules.verb_starts.0.iter().any(|start| word.starts_with(start)) =>
            {
                true
            }
            () if is_function_word || rules.prefixes.has(word) && next.starts_with(is_han) => true,
            // Kana after a single kanji are the rest of its word.
            () if before.ends_with(is_han) => {
                before.chars().count() > 1 && word.chars().count() > 2
            }
            () => word.chars().count() > 1,
        };
        (before, after_function_word) = (word, is_function_word && atom.starts_word);
    }
}

impl super::Language {
    /// Whether a phrase could start as `text` does without starting inside a word.
    pub fn could_start_word(&self, text: &str) -> bool {
        let Some(rules) = &self.rules.characters else { return true };
        let first = self.words(text).into_iter().next().unwrap_or_default();
        let is_lone_kana = first.chars().count() == 1 && first.starts_with(is_hiragana);
        let is_listed = rules.function_words.has(&first) || rules.prefixes.has(&first);
        is_listed || !(is_lone_kana || rules.endings.has(&first) || rules.starts_bound(&first))
    }
}

impl Characters {
    fn starts_bound(&self, word: &str) -> bool {
        word.split_inclusive(|_| true).next().is_some_and(|first| self.bound_starts.has(first))
    }
}
