//! Folding removes the differences between spellings that readers ignore, and no others.

use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use icu_properties::CodePointSetData;
use icu_properties::props::{DefaultIgnorableCodePoint, WhiteSpace};
use serde::Deserialize;

/// The ways in which languages' rules differ.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Folding {
    #[default]
    Plain,
    /// I is the capital of ı, and İ of i.
    Turkic,
    /// A grave accent tells Cyrillic words apart, as in Bulgarian ѝ and и.
    GraveMatters,
}

pub fn is_invisible(c: char) -> bool {
    c == '\u{640}' || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

pub fn is_apostrophe(c: char) -> bool {
    "'’‘ʼ`´′＇׳".contains(c)
}

pub fn is_hyphen(c: char) -> bool {
    "-‐‑﹣－".contains(c)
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

/// A letter without its accents.
pub fn base_letter(c: char) -> char {
    let mut parts = DecomposingNormalizerBorrowed::new_nfd().normalize_iter([c].into_iter());
    parts.next().unwrap_or(c)
}

/// Letters apart from their marks, and Korean syllables as their letters.
pub fn decomposed(text: &str) -> std::borrow::Cow<'_, str> {
    DecomposingNormalizerBorrowed::new_nfd().normalize(text)
}

pub fn composed(text: &str) -> std::borrow::Cow<'_, str> {
    ComposingNormalizerBorrowed::new_nfc().normalize(text)
}
