//! Collects tokens, and puts an `End` after each sentence.

use std::ops::Range;

use super::chars::{Class, class};
use super::{Kind, Token};

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    No,
    /// After `?”`, an ellipsis or "etc.": a small letter or a number carries the sentence on.
    UnlessSmallLetter,
    Yes,
}

pub struct Sentences<'a> {
    text: &'a str,
    tokens: &'a mut Vec<Token>,
    ending: Ending,
}

impl<'a> Sentences<'a> {
    pub fn new(text: &'a str, tokens: &'a mut Vec<Token>) -> Self {
        tokens.clear();
        tokens.reserve(text.len() / 4);
        Self { text, tokens, ending: Ending::No }
    }

    /// The last token of the open sentence.
    pub fn last(&self) -> Option<&Token> {
        self.tokens.last().filter(|token| token.kind != Kind::End)
    }

    #[inline(always)]
    pub fn push(&mut self, token: Token) {
        if self.ending != Ending::No {
            self.decide(token.start as usize);
        }
        self.tokens.push(token);
    }

    /// Ends the sentence or carries it on, now that the next token is known to start at `next`.
    fn decide(&mut self, next: usize) {
        let small = self.text[next..].starts_with(|c: char| c.is_lowercase() || c.is_numeric());
        if self.ending == Ending::Yes || !small {
            self.end();
        }
        self.ending = Ending::No;
    }

    pub fn push_punctuation(&mut self, span: Range<usize>, first: char, spaced_closer: bool) {
        let attached = self.last().is_some_and(|last| last.end as usize == span.start);
        let token = Token::punctuation(first, span.clone());
        match class(first) {
            Class::Stop => {
                self.tokens.push(token);
                let trails_off = first == '…' || self.text[span].starts_with("..");
                self.ending = if trails_off { Ending::UnlessSmallLetter } else { Ending::Yes };
            }
            _ if matches!(first, ',' | ';' | ':') => {
                self.tokens.push(token);
                self.ending = Ending::No;
            }
            class
                if self.ending != Ending::No
                    && class != Class::Opener
                    && !self.opens_speech(&span) =>
            {
                if attached || spaced_closer || class == Class::Closer {
                    self.tokens.push(token);
                    self.may_end();
                } else {
                    self.push(token);
                }
            }
            _ => self.push(token),
        }
    }

    /// “ closes a German quotation. Between two sentences with no space, it opens a Chinese one.
    fn opens_speech(&self, mark: &Range<usize>) -> bool {
        let is_unspaced = self.text[..mark.start].ends_with(['。', '！', '？', '”'])
            || self.text[mark.end..].starts_with(char::is_alphanumeric);
        matches!(&self.text[mark.clone()], "“" | "‘") && is_unspaced
    }

    pub fn may_end(&mut self) {
        self.ending = Ending::UnlessSmallLetter;
    }

    pub fn end(&mut self) {
        if let Some(end) = self.last().map(|last| last.end as usize) {
            self.tokens.push(Token::end(end));
        }
        self.ending = Ending::No;
    }
}
