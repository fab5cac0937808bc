//! What each character means to the tokenizer, worked out from Unicode's properties on first use.

use std::sync::OnceLock;

use icu_properties::props::{
    EmojiModifier, GeneralCategory, GeneralCategoryGroup, HangulSyllableType, Script,
    SentenceTerminal,
};
use icu_properties::{CodePointMapData, CodePointSetData};

use super::normal::{Folding, fold_fully, is_apostrophe, is_hyphen, is_invisible};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Letter,
    /// A letter of a script that puts no spaces between words.
    Unspaced,
    Digit,
    /// Belongs to the character before it.
    Mark,
    /// Soft hyphens, joiners, zero-width spaces and the like.
    Invisible,
    Space,
    LineEnd,
    Underscore,
    Apostrophe,
    Hyphen,
    /// May end a sentence.
    Stop,
    Opener,
    Closer,
    Symbol,
}

#[derive(Clone, Copy)]
pub struct Traits {
    pub class: Class,
    pub capital: bool,
    script: Script,
    /// The folded form, if it is one character whatever surrounds it.
    pub folded: Option<char>,
}

const PAGE: usize = 128;
const PAGES: usize = (char::MAX as usize + 1) / PAGE;

#[inline]
pub fn traits(c: char) -> Traits {
    static TABLE: [OnceLock<Box<[Traits; PAGE]>>; PAGES] = [const { OnceLock::new() }; PAGES];
    let (page, place) = (c as usize / PAGE, c as usize % PAGE);
    TABLE[page].get_or_init(|| {
        let nth = |n| char::from_u32((page * PAGE + n) as u32).unwrap_or_default();
        Box::new(std::array::from_fn(|n| describe(nth(n))))
    })[place]
}

#[inline]
pub fn class(c: char) -> Class {
    traits(c).class
}

#[inline]
pub fn script(c: char) -> Script {
    traits(c).script
}

fn look_up_script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

fn category(c: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(c)
}

fn describe(c: char) -> Traits {
    use GeneralCategory::{TitlecaseLetter, UppercaseLetter};
    let class = classify(c);
    let stands_alone = |c: char| {
        // Hangul's jamo compose with their neighbours, as marks do.
        let syllable = CodePointMapData::<HangulSyllableType>::new().get(c);
        let whole = [
            HangulSyllableType::NotApplicable,
            HangulSyllableType::LVSyllable,
            HangulSyllableType::LVTSyllable,
        ];
        classify(c) != Class::Mark && whole.contains(&syllable)
    };
    let full = fold_fully(c.encode_utf8(&mut [0; 4]), Folding::Plain);
    let folded = full.parse().ok().filter(|&folded| stands_alone(c) && stands_alone(folded));
    Traits {
        class,
        capital: matches!(category(c), UppercaseLetter | TitlecaseLetter),
        script: look_up_script(c),
        folded,
    }
}

fn classify(c: char) -> Class {
    use GeneralCategory as G;
    const UNSPACED: [Script; 7] = [
        Script::Han,
        Script::Hiragana,
        Script::Katakana,
        Script::Thai,
        Script::Lao,
        Script::Khmer,
        Script::Myanmar,
    ];
    let category = category(c);
    match c {
        '\n' | '\r' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::LineEnd,
        '_' => Class::Underscore,
        '…' => Class::Stop,
        'ー' | 'ｰ' | '〆' | '〇' => Class::Unspaced,
        'ﾞ' | 'ﾟ' => Class::Mark,
        _ if is_apostrophe(c) => Class::Apostrophe,
        _ if is_hyphen(c) => Class::Hyphen,
        _ if is_invisible(c) => Class::Invisible,
        _ if CodePointSetData::new::<SentenceTerminal>().contains(c) => Class::Stop,
        _ if CodePointSetData::new::<EmojiModifier>().contains(c) => Class::Mark,
        _ if GeneralCategoryGroup::Mark.contains(category) => Class::Mark,
        _ if GeneralCategoryGroup::Letter.contains(category) => {
            if UNSPACED.contains(&look_up_script(c)) { Class::Unspaced } else { Class::Letter }
        }
        _ => match category {
            G::DecimalNumber => Class::Digit,
            G::SpaceSeparator | G::Control => Class::Space,
            G::OpenPunctuation => Class::Opener,
            G::ClosePunctuation => Class::Closer,
            _ => Class::Symbol,
        },
    }
}

/// Whether it is a letter of a script that puts no spaces between words.
pub fn is_unspaced(c: char) -> bool {
    class(c) == Class::Unspaced
}

pub fn is_han(c: char) -> bool {
    script(c) == Script::Han
}

pub fn is_hiragana(c: char) -> bool {
    script(c) == Script::Hiragana
}
