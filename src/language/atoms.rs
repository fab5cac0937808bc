//! A text as patterns see it: one atom for each piece of each word, with its word class.

use std::ops::Range;

use foldhash::HashMap;

use super::spread::{broken_word, ruby};
use super::tagger::{self, Vote, Votes, WINDOW};
use super::{Bond, Class, Language, Piece, Roles, Word, edges};
use crate::text::{Key, Kind, Token, is_informative_capital};

/// A reader forgets its words when it knows more pieces than this.
const MOST_PIECES: usize = 150_000;

/// The pieces that every reader knows, by number.
const SIGNS: [&str; 6] = ["¶", ".", ".", ",", ",", "0"];
const END: u32 = 0;
const PUNCTUATION: u32 = 1;
const BRACKET: u32 = 2;
const QUOTE: u32 = 3;
const COMMA: u32 = 4;
const LITERAL: u32 = 5;

bitflags::bitflags! {
    /// The ways in which a piece has a key.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Sense: u8 {
        const FORM = 1;
        const LEMMA = 1 << 1;
        /// The lemma of a noun or an adjective.
        const NOMINAL = 1 << 2;
    }
}

/// A key by which a pattern can take hold of a piece, or of the whole word that starts with it.
#[derive(Clone, Copy, Default)]
pub struct Handle {
    pub key: Key,
    pub sense: Sense,
    /// How many atoms that takes.
    pub width: u8,
    /// In a text, the atom that has it.
    pub atom: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Atom {
    piece: u32,
    first_handle: u32,
    /// The first of its word's tokens. A broken word, or one with its pronunciation, has several.
    pub token: u32,
    pub roles: Roles,
    handles: u8,
    pub tokens: u8,
    pub class: Class,
    pub bond: Bond,
    /// Whether it has a capital that its place does not explain.
    pub capital: bool,
    /// Whether a reader would see a word start here.
    pub starts_word: bool,
    /// Whether the tagger rules out that it is a verb.
    pub is_no_verb: bool,
    /// How many atoms lie between it and a stop on each side, as far as that fits.
    room: [u8; 2],
}

impl Atom {
    /// Whether no phrase crosses it. A few cross a comma.
    #[inline]
    pub fn is_stop(&self) -> bool {
        self.piece <= PUNCTUATION
    }

    /// Whether it is a comma, and not a quotation mark or a bracket.
    #[inline]
    pub fn is_comma(&self) -> bool {
        self.piece == COMMA
    }
}

/// Reads texts of one language. It analyses each distinct word once.
#[derive(Default)]
pub struct Reader {
    pub atoms: Vec<Atom>,
    /// Whether their classes come from a tagger.
    pub is_tagged: bool,
    /// The atoms' handles, in text order.
    pub handles: Vec<Handle>,
    /// Each word's first piece, and how many more it has.
    words: HashMap<u64, (u32, u8)>,
    /// Those of the tokens at hand, where they were known before.
    looked_up: Vec<Option<(u32, u8)>>,
    pieces: Vec<Known>,
    /// The handles that do not fit their pieces.
    spilled: Vec<Handle>,
}

/// Most pieces have no more handles than this.
const USUAL: usize = 2;

/// All about a piece, in two cache lines.
#[derive(Clone, Copy)]
#[repr(align(128))]
struct Known {
    atom: Atom,
    keys: [Key; USUAL],
    senses: [(Sense, u8); USUAL],
    votes: Votes,
}

/// What stands for a token that is no word. The hyphen of "Hals- und Beinbruch" counts as a comma.
fn sign(kind: Kind, written: &str) -> u32 {
    match (kind, written) {
        (Kind::End, _) => END,
        (Kind::Word | Kind::Literal, _) => LITERAL,
        (_, "," | ";" | "，" | "、" | "；" | "،" | "-") => COMMA,
        (_, "'" | "’" | "\"" | "„" | "“" | "”" | "«" | "»") => QUOTE,
        (_, "(" | ")") => BRACKET,
        _ => PUNCTUATION,
    }
}

impl Word {
    /// A token that is no word, as the tagger sees it.
    pub fn of_sign(kind: Kind, written: &str) -> Self {
        Self::of_form(SIGNS[sign(kind, written) as usize])
    }

    fn of_form(form: &str) -> Self {
        Self { whole: Piece { form: form.into(), ..Piece::default() }, parts: Vec::new() }
    }
}

impl Reader {
    /// Replaces the atoms with those of the tokens `within`, which are whole sentences.
    pub fn read(
        &mut self,
        language: &Language,
        text: &str,
        tokens: &[Token],
        within: Range<usize>,
    ) {
        if !(SIGNS.len()..MOST_PIECES).contains(&self.pieces.len()) {
            self.forget(language);
        }
        self.atoms.clear();
        let has_ruby = language.rules.characters.as_ref().is_some_and(|characters| characters.ruby);
        // So short a loop has many cache misses under way at once.
        self.looked_up.clear();
        self.looked_up.extend(
            tokens[within.clone()].iter().map(|token| self.words.get(&token.key.into()).copied()),
        );
        let touch = |sum, known: &Option<(u32, u8)>| {
            let piece = &self.pieces[known.map_or(0, |(piece, _)| piece as usize)];
            sum ^ piece.atom.piece ^ piece.votes[WINDOW - 1][0] as u32 ^ piece.votes[0][0] as u32
        };
        std::hint::black_box(self.looked_up.iter().fold(0, touch));
        let mut at = within.start;
        while at < within.end {
            let (token, rest) = (&tokens[at], &tokens[at..within.end]);
            if !token.is_word() {
                self.atoms.push(Atom {
                    token: at as u32,
                    ..self.pieces[sign(token.kind, &text[token.span()]) as usize].atom
                });
                at += 1;
                continue;
            }
            let (mut length, key, broken) = match broken_word(text, rest) {
                Some(length) => {
                    let folded = [token, &rest[length - 1]]
                        .map(|half| language.fold(&text[half.span()]))
                        .join("-");
                    (length, Key::of(&folded), Some(folded))
                }
                None => (1, token.key, None),
            };
            let capital = is_informative_capital(text, tokens, at);
            let is_noun = capital && language.rules.capitalises_nouns;
            let key = u64::from(key) ^ u64::from(is_noun);
            let (first, more) = match self.looked_up[at - within.start]
                .filter(|_| length == 1 && !is_noun)
                .or_else(|| self.words.get(&key).copied())
            {
                Some(known) => known,
                None => {
                    let folded = broken.unwrap_or_else(|| language.fold(&text[token.span()]));
                    let known = self.learn(language, &language.analyse_written(&folded, capital));
                    *self.words.entry(key).or_insert(known)
                }
            };
            length += if has_ruby { ruby(text, rest) } else { 0 };
            let placed = |piece: &Known| Atom {
                token: at as u32,
                tokens: length as u8,
                capital,
                ..piece.atom
            };
            self.atoms.push(placed(&self.pieces[first as usize]));
            if more > 0 {
                self.atoms
                    .extend(self.pieces[first as usize + 1..][..more.into()].iter().map(placed));
            }
            at += length;
        }
        self.gather_handles();
        self.measure_room();
        if let Some(grammar) = language.grammar() {
            self.tag(&grammar.tagger);
        }
        if let Some(characters) =
            language.rules.characters.as_ref().filter(|characters| !characters.endings.0.is_empty())
        {
            edges::join_endings(characters, text, tokens, &mut self.atoms);
        }
    }

    fn gather_handles(&mut self) {
        let (total, mut next) =
            (self.atoms.iter().map(|atom| usize::from(atom.handles)).sum::<usize>(), 0);
        self.handles.resize(total + USUAL, Handle::default());
        for (atom, number) in self.atoms.iter_mut().zip(0..) {
            let (known, count) = (&self.pieces[atom.piece as usize], usize::from(atom.handles));
            // Copying these whatever the atom has needs no branch.
            for (at, (key, (sense, width))) in known.keys.into_iter().zip(known.senses).enumerate()
            {
                self.handles[next + at] = Handle { key, sense, width, atom: number };
            }
            for at in USUAL..count {
                self.handles[next + at] = Handle {
                    atom: number,
                    ..self.spilled[atom.first_handle as usize + at - USUAL]
                };
            }
            (atom.first_handle, next) = (next as u32, next + count);
        }
        self.handles.truncate(total);
    }

    fn measure_room(&mut self) {
        let step = |side: usize| {
            move |room: u8, atom: &mut Atom| {
                atom.room[side] = room;
                if atom.is_stop() { 0 } else { room.saturating_add(1) }
            }
        };
        self.atoms.iter_mut().fold(0, step(0));
        self.atoms.iter_mut().rfold(0, step(1));
    }

    /// Beyond either end of the text, it is a break.
    #[inline]
    pub fn class(&self, at: usize) -> Class {
        self.atoms.get(at).map_or(Class::Break, |atom| atom.class)
    }

    /// The atoms around `at` that no stop parts from it.
    #[inline]
    pub fn unbroken(&self, at: usize) -> Range<usize> {
        let [before, after] = self.atoms[at].room.map(usize::from);
        at - before..at + 1 + after
    }

    fn tag(&mut self, tagger: &tagger::Tagger) {
        const VERBS: u16 =
            1 << Class::Verb as u16 | 1 << Class::Participle as u16 | 1 << Class::Auxiliary as u16;
        let (atoms, mut before) = (&mut self.atoms[..], Class::Break);
        let votes = |atoms: &[Atom], at: usize| {
            &self.pieces[atoms.get(at).map_or(END, |atom| atom.piece) as usize].votes
        };
        let mut window = [usize::MAX, usize::MAX, usize::MAX, 0, 1].map(|at| votes(atoms, at));
        for at in 0..atoms.len() {
            window = [window[1], window[2], window[3], window[4], votes(atoms, at + WINDOW / 2)];
            let atom = &mut atoms[at];
            let (best, plausible) = tagger::best(tagger.scores(window, atom.capital));
            atom.class = if atom.piece > LITERAL { best } else { atom.class };
            // Treebanks have few imperatives, so the tagger is not believed where one could stand.
            atom.is_no_verb = (plausible & VERBS == 0) & (before != Class::Break);
            before = atom.class;
        }
    }

    /// The handles of some atoms that follow each other.
    #[inline]
    pub fn handles(&self, atoms: Range<usize>) -> &[Handle] {
        let start = |at: usize| {
            self.atoms.get(at).map_or(self.handles.len(), |atom| atom.first_handle as usize)
        };
        &self.handles[start(atoms.start)..start(atoms.end)]
    }

    /// How well each class fits the atom.
    #[inline]
    pub fn scores(&self, tagger: &tagger::Tagger, at: usize) -> Vote {
        let atom = |offset: usize| self.atoms.get((at + offset).wrapping_sub(WINDOW / 2));
        let window = std::array::from_fn(|offset| {
            &self.pieces[atom(offset).map_or(END, |atom| atom.piece) as usize].votes
        });
        tagger.scores(window, self.atoms[at].capital)
    }

    fn forget(&mut self, language: &Language) {
        *self = Self { is_tagged: language.grammar().is_some(), ..Self::default() };
        for form in SIGNS {
            self.learn(language, &Word::of_form(form));
        }
        for (piece, number) in self.pieces.iter_mut().map(|known| &mut known.atom).zip(0..) {
            piece.handles = 0;
            piece.class = if number == LITERAL { Class::Number } else { Class::Break };
            piece.roles =
                if matches!(number, QUOTE | COMMA) { Roles::COMMA } else { Roles::empty() };
        }
    }

    fn learn(&mut self, language: &Language, word: &Word) -> (u32, u8) {
        let (first, pieces) = (self.pieces.len(), word.pieces());
        for (at, piece) in pieces.iter().enumerate() {
            let mut handles = Vec::new();
            add_handles(language, piece, 1, &mut handles);
            if at == 0 && pieces.get(1).is_some_and(|next| next.bond != Bond::Character) {
                let width = pieces.len() as u8;
                add_handles(language, &word.whole, width, &mut handles);
                // "e-mail" is "email", and so is a word that a line's end broke.
                if pieces[1].bond == Bond::Compound {
                    add_handles(
                        language,
                        &language.analyse(&word.whole.form.replace('-', "")).whole,
                        width,
                        &mut handles,
                    );
                }
            }
            let usual: [Handle; USUAL] =
                std::array::from_fn(|at| handles.get(at).copied().unwrap_or_default());
            let atom = Atom {
                piece: self.pieces.len() as u32,
                first_handle: self.spilled.len() as u32,
                handles: handles.len() as u8,
                roles: piece.roles,
                class: piece.class(),
                bond: piece.bond,
                tokens: 1,
                starts_word: at == 0,
                ..Atom::default()
            };
            let votes = language
                .grammar()
                .map_or_else(Votes::default, |grammar| grammar.tagger.votes(word, at));
            self.pieces.push(Known {
                atom,
                keys: usual.map(|handle| handle.key),
                senses: usual.map(|handle| (handle.sense, handle.width)),
                votes,
            });
            self.spilled.extend(handles.into_iter().skip(USUAL));
        }
        (first as u32, pieces.len() as u8 - 1)
    }
}

fn add_handles(language: &Language, piece: &Piece, width: u8, handles: &mut Vec<Handle>) {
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
            None => handles.push(Handle { key, sense, width, atom: 0 }),
        }
    }
}
