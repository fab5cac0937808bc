//! Text that its owner has already split into tokens.

use std::ops::Range;

use super::chars::{Class, class};
use super::scanner::plain_word;
use super::{Kind, Token, Tokenizer};

impl Tokenizer {
    /// Replaces `tokens` with those of a text that has one sentence a line and spaces between tokens.
    pub fn adopt_lines(&self, text: &str, tokens: &mut Vec<Token>) {
        assert!(u32::try_from(text.len()).is_ok(), "a text must be under 4 GiB");
        tokens.clear();
        let (bytes, mut at, mut folded) = (text.as_bytes(), 0, String::new());
        while at < bytes.len() {
            if let Some(word) =
                plain_word(self, bytes, at).filter(|w| bytes[w.end as usize] == b' ')
            {
                tokens.push(word);
                at = word.end as usize + 1;
            } else if bytes[at].is_ascii_whitespace() {
                if matches!(bytes[at], b'\n' | b'\r') {
                    end_sentence(tokens);
                }
                at += 1;
            } else {
                let length = bytes[at..].iter().take_while(|b| !b.is_ascii_whitespace()).count();
                self.adopt(text, at..at + length, tokens, &mut folded);
                at += length;
            }
        }
        end_sentence(tokens);
    }

    /// Replaces `tokens` with one sentence whose tokens lie at `spans`.
    pub fn adopt_spans(&self, text: &str, spans: &[Range<usize>], tokens: &mut Vec<Token>) {
        tokens.clear();
        let mut folded = String::new();
        for span in spans {
            // Some tokenizers keep spaces as tokens. They part words no more than other spaces do.
            let given = &text[span.clone()];
            if !given.chars().all(|c| matches!(class(c), Class::Space | Class::Invisible)) {
                self.adopt(text, span.clone(), tokens, &mut folded);
            }
        }
        end_sentence(tokens);
    }

    fn adopt(&self, text: &str, span: Range<usize>, tokens: &mut Vec<Token>, folded: &mut String) {
        let given = &text[span.clone()];
        if let Some(last) = tokens.last_mut().filter(|last| last.is_word()) {
            let after_title = given == "." && self.abbreviations.contains(&last.key);
            let is_first_tail = || !text[last.span()].contains(' ');
            if (after_title || self.is_contraction_tail(given)) && is_first_tail() {
                *last = self.word_token(text, last.start as usize..span.end, folded);
                return;
            }
        }
        let mut classes = given.chars().map(class);
        let letters = [Class::Letter, Class::Unspaced];
        tokens.push(
            match classes.find(|class| letters.contains(class) || *class == Class::Digit) {
                None => Token::punctuation(given.chars().next().unwrap_or_default(), span),
                Some(Class::Digit) => Token::literal(span),
                Some(_) if is_address(given) => Token::literal(span),
                Some(_) => self.word_token(text, span, folded),
            },
        );
    }
}

fn is_address(token: &str) -> bool {
    token.contains('@') || token.contains("://") || token.starts_with("www.")
}

fn end_sentence(tokens: &mut Vec<Token>) {
    if let Some(last) = tokens.last().filter(|last| last.kind != Kind::End) {
        tokens.push(Token::end(last.end as usize));
    }
}

/// `tokens` as one text with a space after each, and where each lies in it.
pub fn spaced_spans<S: AsRef<str>>(
    tokens: impl IntoIterator<Item = S>,
) -> (String, Vec<Range<usize>>) {
    let mut text = String::new();
    let append = |token: S| {
        let start = text.len();
        text.extend([token.as_ref(), " "]);
        start..text.len() - 1
    };
    let spans = tokens.into_iter().map(append).collect();
    (text, spans)
}
