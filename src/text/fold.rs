//! Folding removes the differences between spellings that readers ignore, and no others.

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointSetData;
use icu_properties::props::WhiteSpace;

use super::Language;
use super::chars::{is_apostrophe, is_hyphen, is_invisible, traits};

/// The ways in which languages' rules differ.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Folding {
    Plain,
    /// I is the capital of ı, and İ of i.
    Turkic,
    /// A grave accent tells Cyrillic words apart, as in Bulgarian ѝ and и.
    GraveMatters,
}

impl Language {
    /// The form under which `word` is counted and matched.
    pub fn fold(&self, word: &str) -> String {
        let mut folded = String::new();
        self.fold_word(word, &mut folded);
        folded
    }

    pub(super) fn fold_word(&self, word: &str, folded: &mut String) {
        folded.clear();
        // An abbreviation matches with or without its full stop.
        self.append_folded(word.strip_suffix('.').unwrap_or(word), folded);
        if folded.len() > 'σ'.len_utf8() && folded.ends_with('σ') {
            folded.pop();
            folded.push('ς');
        }
    }

    pub(super) fn append_folded(&self, text: &str, folded: &mut String) {
        let start = folded.len();
        for c in text.chars() {
            match traits(c).folded {
                Some(simple) if self.folding == Folding::Plain => folded.push(simple),
                Some(simple) if simple == c => folded.push(simple),
                _ => {
                    folded.truncate(start);
                    return folded.push_str(&fold_fully(text, self.folding));
                }
            }
        }
    }
}

/// The definition of folding. The table of single characters is a cache of it.
pub fn fold_fully(text: &str, folding: Folding) -> String {
    let quotes = text.chars().map(|c| if is_apostrophe(c) { '\'' } else { c });
    let mut kept = String::with_capacity(text.len());
    let mut dotless = false;
    for c in DecomposingNormalizerBorrowed::new_nfkd().normalize_iter(quotes) {
        let last = kept.chars().next_back().unwrap_or_default();
        match c {
            '\u{307}' if dotless => {
                kept.pop();
                kept.push('i');
            }
            '\u{307}' if last == 'i' => {}
            'I' if folding == Folding::Turkic => kept.push('ı'),
            '\u{300}' if folding == Folding::GraveMatters => kept.push(c),
            '\u{300}' | '\u{301}' if "аеиоуыэюяі".contains(last) => {}
            'ς' => kept.push('σ'),
            _ if is_apostrophe(c) => kept.push('\''),
            _ if is_hyphen(c) => kept.push('-'),
            _ if is_invisible(c) || is_vowel_point(c) => {}
            _ if CodePointSetData::new::<WhiteSpace>().contains(c) => {}
            _ => kept.push(CaseMapper::new().simple_lowercase(c)),
        }
        dotless = c == 'I' && folding == Folding::Turkic;
    }
    // Decomposing takes Thai and Lao "am" apart, and composing does not put it back.
    let composed = ComposingNormalizerBorrowed::new_nfc().normalize(&kept);
    composed.replace("\u{e4d}\u{e32}", "\u{e33}").replace("\u{ecd}\u{eb2}", "\u{eb3}")
}

/// Hebrew and Arabic vowels and chanting marks. Hamza and madda make other letters, so they stay.
fn is_vowel_point(c: char) -> bool {
    matches!(c,
        '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c4}' | '\u{5c5}' | '\u{5c7}'
        | '\u{610}'..='\u{61a}' | '\u{64b}'..='\u{652}' | '\u{656}'..='\u{65f}' | '\u{670}'
        | '\u{6d6}'..='\u{6dc}' | '\u{6df}'..='\u{6e4}' | '\u{6ea}'..='\u{6ed}')
}
