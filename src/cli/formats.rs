//! The output formats of `segment`.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use serde::Serialize;
use wide::u8x16;

use crate::find::{Finder, Glossed, Match, Selection, Text, TokenStyle};
use crate::formats::conllu::Sentence;
use crate::formats::{Layout, Passage};
use crate::text::{Kind, Locator, Offsets, Token, sentences};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// One sentence a line, with each unit's words joined
    Joined,
    /// One JSON object for each sentence, with its text and its units
    Json,
    /// One JSON object for each document, with its id and its tokens. A unit is one token, in its citation form
    Tokens,
    /// PARSEME's columns, with the units in the eleventh
    Cupt,
}

pub struct Printer<'a> {
    pub finder: &'a Finder,
    pub selection: Selection,
    pub format: Format,
    pub joiner: &'a str,
    pub offsets: Offsets,
    pub words_only: bool,
}

const JOINS_BEFORE: u8 = 1;
const JOINS_AFTER: u8 = 2;
/// The next token is the same unit's, so no space comes between.
const ATTACHED: u8 = 4;

impl Printer<'_> {
    /// `tokens` is room to work in.
    pub fn segment(&self, passage: &Passage, tokens: &mut Vec<Token>) -> String {
        passage.tokenize(&self.finder.language, tokens);
        self.passage(
            passage,
            tokens,
            &self.finder.find(Text { source: &passage.text, tokens }, &self.selection),
        )
    }

    fn passage(&self, passage: &Passage, tokens: &[Token], mut units: &[Match]) -> String {
        if self.format == Format::Tokens {
            return self.tokens(Text { source: &passage.text, tokens }, units);
        }
        if self.format == Format::Joined {
            let out = self.joined(&passage.text, tokens, units);
            return if passage.layout == Layout::Tokenized {
                with_empty_lines(&out, &passage.text)
            } else {
                out
            };
        }
        let mut out = String::new();
        for (number, sentence) in sentences(tokens).enumerate() {
            let count = units.partition_point(|unit| unit.places.extent().start < sentence.end);
            let own = units.split_off(..count).unwrap_or_default();
            let bytes = tokens[sentence.start].span().start..tokens[sentence.end].span().end;
            if self.format == Format::Json {
                self.json(passage, tokens, bytes, own, &mut out);
                continue;
            }
            let rows = match &passage.layout {
                Layout::Annotated(sentences) => &sentences[number],
                _ => &Sentence::of_tokens(
                    &passage.text[bytes],
                    given_tokens(&passage.text, &tokens[sentence]),
                ),
            };
            let positions = |unit: &Match| {
                let category = self
                    .finder
                    .label(Text { source: &passage.text, tokens }, unit, &self.selection.lists)
                    .category;
                (
                    unit.core.bytes(tokens).flat_map(|bytes| rows.positions(bytes)).collect(),
                    category,
                )
            };
            rows.write(&own.iter().map(positions).collect::<Vec<_>>(), &mut out);
        }
        out
    }

    /// Each as JSON, with a comma before it.
    fn tokens(&self, text: Text, units: &[Match]) -> String {
        let (mut out, style) =
            (Vec::new(), TokenStyle { joiner: self.joiner, words_only: self.words_only });
        for token in self.finder.tokens(text, units, &self.selection.lists, style) {
            out.push(b',');
            serde_json::to_writer(&mut out, &token).expect("it is in memory");
        }
        String::from_utf8(out).expect("JSON is text")
    }

    /// A gap leaves the joiner on the words around it: `looked_ it _up`.
    fn joined(&self, text: &str, tokens: &[Token], units: &[Match]) -> String {
        let mut marks = vec![0; tokens.len()];
        for unit in units {
            for (at, next) in unit.places.iter().zip(unit.places.iter().skip(1)) {
                marks[at] |= if next == at + 1 { JOINS_AFTER | ATTACHED } else { JOINS_AFTER };
                marks[next] |= if next == at + 1 { 0 } else { JOINS_BEFORE };
            }
        }
        let (joiner, bytes, mut out) =
            (self.joiner.as_bytes(), text.as_bytes(), Vec::with_capacity(text.len() * 5 / 4));
        let (backslashes, joiners) = (u8x16::splat(b'\\'), u8x16::splat(joiner[0]));
        // Whether a short word surely needs no escape.
        let is_plain = |window: u8x16, length: usize| {
            let is_space = window.min(u8x16::splat(b' ')).simd_eq(window);
            let special = is_space | window.simd_eq(backslashes) | window.simd_eq(joiners);
            length.wrapping_sub(1) < (special.to_bitmask() as u16).trailing_zeros() as usize
        };
        // Each token is written with a space after it, which is taken back where none belongs.
        for (token, mark) in tokens.iter().zip(marks) {
            let word = token.span();
            if token.kind == Kind::End {
                out.pop_if(|last| *last == b' ');
                out.push(b'\n');
                continue;
            }
            if mark & JOINS_BEFORE != 0 {
                out.extend(joiner);
            }
            match bytes[word.start..].first_chunk::<16>() {
                Some(window) if is_plain(u8x16::new(*window), word.len()) => {
                    out.extend_from_slice(window);
                    out.truncate(out.len() - 16 + word.len());
                }
                // Every token of a unit but the last has a mark, and the last follows a joiner.
                _ => out
                    .extend(self.escaped(&text[word], mark != 0 || out.ends_with(joiner)).bytes()),
            }
            if (mark & JOINS_AFTER != 0) & ((mark & ATTACHED == 0) | (joiner.len() > 1)) {
                out.extend(joiner);
            }
            match (mark & ATTACHED != 0, joiner) {
                (is_attached, &[only]) => out.push(select_unpredictable(is_attached, only, b' ')),
                (false, _) => out.push(b' '),
                (true, _) => {}
            }
        }
        simdutf8::basic::from_utf8(&out).expect("tokens are text").into()
    }

    fn escaped<'w>(&self, word: &'w str, in_unit: bool) -> Cow<'w, str> {
        if !word
            .bytes()
            .any(|byte| byte <= b' ' || byte == b'\\' || byte == self.joiner.as_bytes()[0])
        {
            return word.into();
        }
        let escape = |part: &str| match in_unit || part.contains(self.joiner) {
            true => part.replace('\\', "\\\\").replace(self.joiner, &format!("\\{}", self.joiner)),
            false => part.into(),
        };
        // A caller's "do n't" is one word to us and stays two tokens. A wrapped word stays one.
        let parts: Vec<_> =
            word.replace(['\r', '\n'], "").split_ascii_whitespace().map(escape).collect();
        parts.join(if in_unit { self.joiner } else { " " }).into()
    }

    fn json(
        &self,
        passage: &Passage,
        tokens: &[Token],
        bytes: std::ops::Range<usize>,
        units: &[Match],
        out: &mut String,
    ) {
        #[derive(Serialize)]
        struct Line<'a> {
            document: &'a str,
            text: &'a str,
            units: Vec<Glossed<'a>>,
        }
        let text = &passage.text[bytes.clone()];
        let locator = Locator::text(text, self.offsets, None);
        let locate = |piece: std::ops::Range<usize>| {
            locator.locate(piece.start - bytes.start..piece.end - bytes.start)
        };
        let unit = |found| {
            Glossed::new(
                self.finder.unit(
                    Text { source: &passage.text, tokens },
                    found,
                    &self.selection,
                    locate,
                ),
                &self.selection,
            )
        };
        let line =
            Line { document: &passage.document, text, units: units.iter().map(unit).collect() };
        out.extend([&serde_json::to_string(&line).expect("units are plain data"), "\n"]);
    }
}

/// Puts the input's empty lines back, so that line numbers still match.
fn with_empty_lines(output: &str, input: &str) -> String {
    let mut sentences = output.split_inclusive('\n');
    let lines = input.lines().map(|line| {
        if line.trim_ascii().is_empty() { "\n" } else { sentences.next().unwrap_or("") }
    });
    lines.collect::<String>() + &sentences.collect::<String>()
}

/// The tokens as the caller gave them, each with its place in the text.
fn given_tokens<'a>(text: &'a str, tokens: &'a [Token]) -> impl Iterator<Item = (usize, &'a str)> {
    tokens.iter().flat_map(|token| {
        let parts = text[token.span()].split([' ', '\t']).filter(|part| !part.is_empty());
        parts.map(|part| (part.as_ptr().addr() - text.as_ptr().addr(), part))
    })
}
