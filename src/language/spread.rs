//! Words that are spread over several tokens.

use crate::text::{Token, is_han, is_hiragana};

const LONGEST_RUBY: usize = 8;

/// Whether a hyphen of some kind follows the token. It has no branch.
#[inline]
pub fn may_be_broken(text: &str, token: &Token) -> bool {
    let byte = |after: usize| text.as_bytes().get(token.end as usize + after).copied().unwrap_or(0);
    (byte(0) == b'-') | (byte(1) == 0xad) | (byte(0) == 0xe2) & (byte(2) == 0x90)
}

/// The number of tokens in a word that a hyphen breaks at the end of a line.
pub fn broken_word(text: &str, tokens: &[Token]) -> Option<usize> {
    let end = tokens[0].span().end;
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
