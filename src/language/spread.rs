//! Words that are spread over several tokens.

use crate::text::{Token, is_han, is_hiragana};

const LONGEST_RUBY: usize = 8;

/// The number of tokens in a word that a hyphen breaks at the end of a line.
#[inline]
pub fn broken_word(text: &str, tokens: &[Token]) -> Option<usize> {
    let end = tokens[0].span().end;
    if !matches!(text.as_bytes().get(end), Some(b'-' | 0xc2 | 0xe2)) {
        return None;
    }
    let length = if tokens.get(1)?.is_word() { 2 } else { 3 };
    let second = tokens.get(length - 1).filter(|second| second.is_word())?;
    let space = text[end..second.span().start].strip_prefix(['-', '‐', '\u{ad}'])?;
    (space.contains(['\n', '\r']) && space.trim().is_empty()).then_some(length)
}

/// The number of tokens after the first that are its pronunciation in brackets.
pub fn ruby(text: &str, tokens: &[Token]) -> usize {
    let written = |token: &Token| &text[token.span()];
    let is_opened = tokens.get(1).is_some_and(|next| matches!(written(next), "(" | "（" | "《"));
    if !is_opened || !written(&tokens[0]).ends_with(is_han) {
        return 0;
    }
    let kana = tokens[2..]
        .iter()
        .take(LONGEST_RUBY)
        .take_while(|token| written(token).starts_with(is_hiragana))
        .count();
    let is_closed =
        tokens.get(2 + kana).is_some_and(|next| matches!(written(next), ")" | "）" | "》"));
    if kana > 0 && is_closed { kana + 2 } else { 0 }
}
