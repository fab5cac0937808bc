//! A text as patterns see it: one atom for each piece of each word, with its word class.

use std::ops::Range;

use super::spread::{broken_word, may_be_broken, ruby};
use super::tagger::{self, Vote, WINDOW};
use super::wordlist::{self, Handle, Known, Run, Sign, USUAL, Wordlist, written_key};
use super::{Bond, Class, Language, Roles, edges};
use crate::flat::prefetch;
use crate::text::{Key, Kind, Token, is_informative_capital};

/// A reader forgets its own words when they have more pieces than this.
const MOST_PIECES: usize = 100_000;
/// Its own pieces are numbered from here, after any that it is lent.
const OWN: u32 = 1 << 23;
/// How many atoms ahead a piece is sent for.
const AHEAD: usize = 24;

#[derive(Clone, Copy, Default)]
pub struct Atom {
    /// The first of its word's tokens. A broken word, or one with its pronunciation, has several.
    pub token: u32,
    pub roles: Roles,
    pub tokens: u8,
    pub class: Class,
    pub bond: Bond,
    /// Whether it has a capital that its place does not explain.
    pub capital: bool,
    /// Whether a reader would see a word start here.
    pub starts_word: bool,
    /// Whether the tagger rules out that it is a verb.
    pub is_no_verb: bool,
    sign: Sign,
    /// How many atoms lie between it and a stop on each side, as far as that fits.
    room: [u8; 2],
}

impl Atom {
    /// Whether no phrase crosses it. A few cross other signs.
    #[inline]
    pub fn is_stop(&self) -> bool {
        self.sign == Sign::Stop
    }

    /// Whether it is a comma, and not a quotation mark or a bracket.
    #[inline]
    pub fn is_comma(&self) -> bool {
        self.sign == Sign::Comma
    }
}

/// Reads texts of one language. It analyses each distinct word once, unless it is lent the analysis.
#[derive(Default)]
pub struct Reader {
    pub atoms: Vec<Atom>,
    /// Whether their classes come from a tagger.
    pub is_tagged: bool,
    /// If so, how well each class fits each.
    pub scores: Vec<Vote>,
    /// The atoms' handles, in text order, and room for more.
    handles: Vec<Handle>,
    /// Where each atom's start, and where the last one's end.
    first_handles: Vec<u32>,
    /// Each atom's piece, with half a window more at each end.
    pieces: Vec<u32>,
    runs: Vec<u64>,
    own: Wordlist,
}

impl Reader {
    /// Replaces the atoms with those of the tokens `within`, which are whole sentences.
    pub fn read(
        &mut self,
        language: &Language,
        lent: Option<&Wordlist>,
        text: &str,
        tokens: &[Token],
        within: Range<usize>,
    ) {
        if self.own.pieces.len() > MOST_PIECES {
            self.own = Wordlist::default();
        }
        self.place(language, lent, text, tokens, within);
        self.describe(language, lent);
        if let Some(characters) =
            language.rules.characters.as_ref().filter(|characters| !characters.endings.0.is_empty())
        {
            edges::join_endings(characters, text, tokens, &mut self.atoms);
        }
    }

    /// Makes the atoms, and finds their pieces.
    fn place(
        &mut self,
        language: &Language,
        lent: Option<&Wordlist>,
        text: &str,
        tokens: &[Token],
        within: Range<usize>,
    ) {
        let key =
            |at: usize| written_key(language, tokens[at].key, is_informative_capital(tokens, at));
        self.runs.clear();
        self.runs.extend(within.clone().map(key));
        lent.unwrap_or(&self.own).words.get_all(&mut self.runs);
        let has_ruby = language.rules.characters.as_ref().is_some_and(|characters| characters.ruby);
        let edge =
            self.learn(Key::END.into(), || wordlist::analyse_sign(language, Kind::End, "")) >> 8;
        let (mut atoms, mut pieces) =
            (std::mem::take(&mut self.atoms), std::mem::take(&mut self.pieces));
        atoms.clear();
        pieces.clear();
        pieces.extend([edge; WINDOW / 2]);
        let mut at = within.start;
        while at < within.end {
            let (rest, capital) = (&tokens[at..within.end], is_informative_capital(tokens, at));
            let (mut run, mut length) = (self.runs[at - within.start] as Run, 1);
            if (run == 0) | may_be_broken(text, &rest[0]) {
                (run, length) = self.look_closer(language, text, rest, capital, run);
            }
            length += if has_ruby && rest[0].is_word() { ruby(text, rest) } else { 0 };
            let atom = Atom { token: at as u32, tokens: length as u8, capital, ..Atom::default() };
            atoms.push(Atom { starts_word: true, ..atom });
            pieces.push(run >> 8);
            for piece in 1..run & 0xff {
                atoms.push(atom);
                pieces.push((run >> 8) + piece);
            }
            at += length;
        }
        pieces.extend([edge; WINDOW / 2]);
        (self.atoms, self.pieces) = (atoms, pieces);
    }

    /// The run of the word that `rest` starts with, and its number of tokens. `run` is its first token's, or 0.
    #[cold]
    fn look_closer(
        &mut self,
        language: &Language,
        text: &str,
        rest: &[Token],
        capital: bool,
        run: Run,
    ) -> (Run, usize) {
        let (token, written) = (&rest[0], &text[rest[0].span()]);
        let analyse =
            |folded: &str| wordlist::analyse(language, &language.analyse_written(folded, capital));
        let key = written_key(language, token.key, capital);
        match token.is_word().then(|| broken_word(text, rest)).flatten() {
            Some(length) => {
                let folded =
                    [written, &text[rest[length - 1].span()]].map(|half| language.fold(half));
                let folded = folded.join("-");
                let key = written_key(language, Key::of(&folded), capital);
                (self.learn(key, || analyse(&folded)), length)
            }
            None if run != 0 => (run, 1),
            None if token.is_word() => (self.learn(key, || analyse(&language.fold(written))), 1),
            None => (self.learn(key, || wordlist::analyse_sign(language, token.kind, written)), 1),
        }
    }

    fn learn(&mut self, key: u64, analyse: impl FnOnce() -> wordlist::Analysis) -> Run {
        match self.own.words.get(key) {
            0 => self.own.add(key, analyse(), OWN),
            run => run,
        }
    }

    /// Gives the atoms what their pieces have, and their classes.
    fn describe(&mut self, language: &Language, lent: Option<&Wordlist>) {
        const VERBS: u16 =
            1 << Class::Verb as u16 | 1 << Class::Participle as u16 | 1 << Class::Auxiliary as u16;
        let lists = [lent.unwrap_or(&self.own), &self.own];
        let (tables, list) = (lists.map(|list| &*list.pieces), |piece| usize::from(piece >= OWN));
        let known = self.pieces.iter().map(|&piece| &tables[list(piece)][(piece % OWN) as usize]);
        let known: Vec<&Known> = known.collect();
        known.iter().take(AHEAD).for_each(|known| prefetch(*known));
        let (atoms, tagger) =
            (&mut self.atoms[..], language.grammar().map(|grammar| &grammar.tagger));
        self.is_tagged = tagger.is_some();

        self.first_handles.resize(atoms.len() + 1, 0);
        self.scores.resize(atoms.len(), Vote::default());
        let (handles, mut next, mut room, mut before) = (&mut self.handles, 0, 0u8, Class::Break);
        let each = atoms.iter_mut().zip(&mut self.first_handles).zip(&mut self.scores);
        for (at, (((atom, first), scores), window)) in each.zip(known.windows(WINDOW)).enumerate() {
            let (own, count) = (window[WINDOW / 2], usize::from(window[WINDOW / 2].handles));
            let placed = |mut handle: Handle| {
                handle.atom = at as u32;
                handle
            };
            prefetch(known[(at + AHEAD).min(known.len() - 1)]);
            if handles.len() < next + count + USUAL {
                handles.resize(2 * (next + count + USUAL), Handle::default());
            }
            // Copying these whatever the atom has needs no branch.
            handles[next..][..USUAL].copy_from_slice(&own.usual.map(placed));
            if count > USUAL {
                let spilled = lists[list(self.pieces[at + WINDOW / 2])].spilled(own);
                let slots = handles[next + USUAL..].iter_mut();
                slots.zip(spilled).for_each(|(slot, &handle)| *slot = placed(handle));
            }
            (*first, next) = (next as u32, next + count);
            (atom.roles, atom.bond, atom.sign, atom.class) =
                (own.roles, own.bond(), own.sign(), own.class());
            atom.room[0] = room;
            room = room.saturating_add(1) * u8::from(!atom.is_stop());
            if let Some(tagger) = tagger {
                *scores = tagger.scores(std::array::from_fn(|at| &window[at].votes), atom.capital);
                let (best, plausible) = tagger::best(*scores);
                atom.class =
                    std::hint::select_unpredictable(atom.sign == Sign::None, best, atom.class);
                // Treebanks have few imperatives, so the tagger is not believed where one could stand.
                atom.is_no_verb = (plausible & VERBS == 0) & (before != Class::Break);
                before = atom.class;
            }
        }
        self.first_handles[atoms.len()] = next as u32;
        atoms.iter_mut().rfold(0u8, |room, atom| {
            atom.room[1] = room;
            room.saturating_add(1) * u8::from(!atom.is_stop())
        });
    }

    /// Beyond either end of the text, it is a break.
    #[inline]
    pub fn class(&self, at: usize) -> Class {
        self.atoms.get(at).map_or(Class::Break, |atom| atom.class)
    }

    /// Whether the atom is a comma or a quotation mark.
    #[inline]
    pub fn is_pause(&self, at: usize) -> bool {
        self.atoms.get(at).is_some_and(|atom| atom.roles == Roles::COMMA)
    }

    /// The atoms around `at` that no stop parts from it.
    #[inline]
    pub fn unbroken(&self, at: usize) -> Range<usize> {
        let [before, after] = self.atoms[at].room.map(usize::from);
        at - before..at + 1 + after
    }

    /// The handles of some atoms that follow each other.
    #[inline]
    pub fn handles(&self, atoms: Range<usize>) -> &[Handle] {
        let start = |at: usize| self.first_handles[at.min(self.atoms.len())] as usize;
        &self.handles[start(atoms.start)..start(atoms.end)]
    }
}
