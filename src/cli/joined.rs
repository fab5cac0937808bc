//! The `joined` format of `segment`.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use wide::u8x16;

use super::formats::Printer;
use crate::find::Match;
use crate::text::{Kind, Token};

const JOINS_BEFORE: u8 = 1;
const JOINS_AFTER: u8 = 2;
/// The next token is the same unit's, so no space comes between.
const ATTACHED: u8 = 4;

impl Printer<'_> {
    /// A gap leaves the joiner on the words around it: `looked_ it _up`.
    pub fn joined(&self, text: &str, tokens: &[Token], units: &[Match]) -> String {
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
}

/// Puts the input's empty lines back, so that line numbers still match.
pub fn with_empty_lines(output: &str, input: &str) -> String {
    let mut sentences = output.split_inclusive('\n');
    let lines = input.lines().map(|line| {
        if line.trim_ascii().is_empty() { "\n" } else { sentences.next().unwrap_or("") }
    });
    lines.collect::<String>() + &sentences.collect::<String>()
}
