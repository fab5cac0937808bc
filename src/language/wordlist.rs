//! Analysed words, in the form that reading a text needs.

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::tagger::Votes;
use super::{Bond, Class, Language, Piece, Roles, Word};
use crate::flat::{Column, PairMap};
use crate::text::{Key, Kind};

/// Most pieces have no more handles than this.
pub(super) const USUAL: usize = 2;

/// The ways in which a piece has a key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Sense(u8);

bitflags::bitflags! {
    impl Sense: u8 {
        const FORM = 1;
        const LEMMA = 1 << 1;
        /// The lemma of a noun or an adjective.
        const NOMINAL = 1 << 2;
    }
}

/// A key by which a pattern can take hold of a piece, or of the whole word that starts with it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Handle {
    pub key: Key,
    /// In a text, the atom that has it.
    pub atom: u32,
    /// How many atoms that takes.
    pub width: u16,
    pub sense: Sense,
    padding: u8,
}

/// What a token is if it is no word.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Sign {
    #[default]
    None,
    Literal,
    Comma,
    Quote,
    Bracket,
    Stop,
}

/// All about a piece, in two cache lines.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(128))]
pub(super) struct Known {
    pub usual: [Handle; USUAL],
    /// Where its other handles start among the spilled ones.
    spilled: u32,
    pub roles: Roles,
    pub handles: u8,
    class: u8,
    bond: u8,
    sign: u8,
    padding: [u8; 6],
    pub votes: Votes,
}

/// Words by their keys. Each has a run of pieces.
#[derive(Default, Serialize, Deserialize)]
pub struct Wordlist {
    pub(super) words: PairMap,
    pub(super) pieces: Column<Known>,
    spilled: Column<Handle>,
}

/// The number of a word's first piece, and in the lowest byte how many it has.
pub(super) type Run = u32;

impl Sign {
    /// The hyphen of "Hals- und Beinbruch" counts as a comma.
    fn of(kind: Kind, written: &str) -> Self {
        match (kind, written) {
            (Kind::Word | Kind::Literal, _) => Self::Literal,
            (_, "," | ";" | "，" | "、" | "；" | "،" | "-") => Self::Comma,
            (_, "'" | "’" | "\"" | "„" | "“" | "”" | "«" | "»") => Self::Quote,
            (_, "(" | ")") => Self::Bracket,
            _ => Self::Stop,
        }
    }
}

impl Word {
    /// A token that is no word, as the tagger sees it.
    pub fn of_sign(kind: Kind, written: &str) -> Self {
        let form = match Sign::of(kind, written) {
            _ if kind == Kind::End => "¶",
            Sign::Comma | Sign::Quote => ",",
            Sign::Bracket | Sign::Stop => ".",
            Sign::None | Sign::Literal => "0",
        };
        Self { whole: Piece { form: form.into(), ..Piece::default() }, parts: Vec::new() }
    }
}

impl Known {
    #[inline]
    pub fn class(&self) -> Class {
        Class::ALL[usize::from(self.class) % Class::ALL.len()]
    }

    #[inline]
    pub fn bond(&self) -> Bond {
        use Bond::*;
        [None, Loose, Compound, Prefix, Character][usize::from(self.bond).min(4)]
    }

    #[inline]
    pub fn sign(&self) -> Sign {
        use Sign::*;
        [None, Literal, Comma, Quote, Bracket, Stop][usize::from(self.sign).min(5)]
    }
}

/// Where every noun has a capital, a word with one is another word.
#[inline]
pub(super) fn written_key(language: &Language, key: Key, capital: bool) -> u64 {
    u64::from(key) ^ u64::from(capital & language.rules.capitalises_nouns)
}

/// A word's pieces, each with all its handles.
pub(super) type Analysis = Vec<(Known, Vec<Handle>)>;

impl Wordlist {
    /// Analyses folded words, each with whether it is ever written with a capital.
    pub fn new(language: &Language, words: &[(&str, bool)]) -> Self {
        let mut list = Self::default();
        for batch in words.chunks(4096) {
            let ways = batch.par_iter().flat_map_iter(|&(word, has_capital)| {
                let ways = 1 + usize::from(has_capital && language.rules.capitalises_nouns);
                [false, true].into_iter().take(ways).map(move |capital| {
                    let analysis = analyse(language, &language.analyse_written(word, capital));
                    (written_key(language, Key::of(word), capital), analysis)
                })
            });
            for (key, analysis) in ways.collect::<Vec<_>>() {
                list.add(key, analysis, 0);
            }
        }
        list
    }

    /// Its pieces are numbered from `base`.
    pub(super) fn add(&mut self, key: u64, analysis: Analysis, base: u32) -> Run {
        let run = (base + self.pieces.len() as u32) << 8 | analysis.len() as u32;
        for (known, handles) in analysis {
            self.pieces.to_mut().push(Known { spilled: self.spilled.len() as u32, ..known });
            self.spilled.to_mut().extend(handles.into_iter().skip(USUAL));
        }
        self.words.set(key, run);
        run
    }

    pub(super) fn spilled(&self, known: &Known) -> &[Handle] {
        &self.spilled[known.spilled as usize..][..usize::from(known.handles) - USUAL]
    }
}

pub(super) fn analyse_sign(language: &Language, kind: Kind, written: &str) -> Analysis {
    let (known, sign) =
        (analyse(language, &Word::of_sign(kind, written))[0].0, Sign::of(kind, written));
    let class = if sign == Sign::Literal { Class::Number } else { Class::Break };
    let is_comma = matches!(sign, Sign::Comma | Sign::Quote);
    let roles = if is_comma { Roles::COMMA } else { Roles::empty() };
    vec![(Known { handles: 0, class: class as u8, sign: sign as u8, roles, ..known }, Vec::new())]
}

pub(super) fn analyse(language: &Language, word: &Word) -> Analysis {
    let pieces = word.pieces();
    let analyse_piece = |(at, piece): (usize, &Piece)| {
        let mut handles = Vec::new();
        add_handles(language, piece, 1, &mut handles);
        let of_role = |role: Roles| Handle {
            key: role.key(),
            width: 1,
            sense: Sense::FORM,
            ..Handle::default()
        };
        handles.extend((piece.roles & Roles::OPEN).iter().map(of_role));
        if at == 0 && pieces.get(1).is_some_and(|next| next.bond != Bond::Character) {
            let width = pieces.len() as u16;
            add_handles(language, &word.whole, width, &mut handles);
            // "e-mail" is "email", and so is a word that a line's end broke.
            if pieces[1].bond == Bond::Compound {
                let solid = language.analyse(&word.whole.form.replace('-', ""));
                add_handles(language, &solid.whole, width, &mut handles);
            }
        }
        let tagger = language.grammar().map(|grammar| &grammar.tagger);
        let known = Known {
            usual: std::array::from_fn(|at| handles.get(at).copied().unwrap_or_default()),
            roles: piece.roles,
            handles: handles.len() as u8,
            class: piece.class() as u8,
            bond: piece.bond as u8,
            votes: tagger.map_or_else(Votes::default, |tagger| tagger.votes(word, at)),
            ..Known::zeroed()
        };
        (known, handles)
    };
    pieces.iter().enumerate().map(analyse_piece).collect()
}

fn add_handles(language: &Language, piece: &Piece, width: u16, handles: &mut Vec<Handle>) {
    let forms = [&piece.form].into_iter().chain(language.rules.spelling.stand_ins.get(&piece.form));
    // No pattern asks for a function word by its lemma.
    let lemmas = piece
        .readings
        .iter()
        .filter(|reading| !reading.class.is_closed() || language.grammar().is_none())
        .map(|reading| {
            (
                &reading.lemma,
                if reading.class.is_nominal() {
                    Sense::LEMMA | Sense::NOMINAL
                } else {
                    Sense::LEMMA
                },
            )
        });
    for (word, sense) in forms.map(|form| (form, Sense::FORM)).chain(lemmas) {
        let key = Key::of(word);
        match handles.iter_mut().find(|known| known.key == key && known.width == width) {
            Some(known) => known.sense |= sense,
            None => handles.push(Handle { key, sense, width, ..Handle::default() }),
        }
    }
}
