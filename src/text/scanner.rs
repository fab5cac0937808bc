//! Splits running text into tokens in one pass.

use std::sync::LazyLock;

use icu_segmenter::{WordSegmenter, WordSegmenterBorrowed};
use wide::i8x16;

use super::chars::{Class, class, script, traits};
use super::normal::Folding;
use super::sentences::Sentences;
use super::{Key, Kind, Token, Tokenizer};

impl Tokenizer {
    /// Replaces `tokens` with those of `text`, in time linear in its length, which is under 4 GiB.
    pub fn tokenize(&self, text: &str, tokens: &mut Vec<Token>) {
        assert!(u32::try_from(text.len()).is_ok(), "a text must be under 4 GiB");
        let out = Sentences::new(text, tokens);
        Scanner { tokenizer: self, text, out, folded: String::new() }.run();
    }

    /// The folded words of a short text, such as a query.
    pub fn words(&self, text: &str) -> Vec<String> {
        let mut tokens = Vec::new();
        self.tokenize(text, &mut tokens);
        let words = tokens.iter().filter(|token| matches!(token.kind, Kind::Word | Kind::Literal));
        words.map(|token| self.fold(&text[token.span()])).collect()
    }
}

struct Scanner<'a> {
    tokenizer: &'a Tokenizer,
    text: &'a str,
    out: Sentences<'a>,
    folded: String,
}

impl Scanner<'_> {
    fn run(mut self) {
        let mut at = 0;
        let mut line_is_blank = false;
        loop {
            while let Some(word) = plain_word(self.tokenizer, self.text.as_bytes(), at) {
                self.out.push(word);
                at = word.end as usize;
                line_is_blank = false;
                // A branch that is foreseen lets the next word be read sooner than an addition would.
                if self.text.as_bytes()[at] != b' ' {
                    break;
                }
                at += 1;
            }
            let Some(c) = self.char_at(at) else { return self.out.end() };
            let next = at + c.len_utf8();
            let class = class(c);
            at = match class {
                Class::Space | Class::Invisible | Class::Underscore => {
                    at = next;
                    continue;
                }
                Class::LineEnd => {
                    if line_is_blank || matches!(c, '\u{c}' | '\u{2029}') {
                        self.out.end();
                    }
                    next + usize::from(self.text[at..].starts_with("\r\n"))
                }
                Class::Letter | Class::Digit => self.word(at),
                Class::Unspaced => self.unspaced_run(at),
                _ => {
                    let end = self.punctuation(at, c);
                    end + usize::from(self.text.as_bytes().get(end) == Some(&b' '))
                }
            };
            line_is_blank = class == Class::LineEnd;
        }
    }

    #[inline]
    fn char_at(&self, at: usize) -> Option<char> {
        self.text[at..].chars().next()
    }

    fn class_at(&self, at: usize) -> Class {
        self.char_at(at).map_or(Class::Space, class)
    }

    /// The end of the last visible character in the stretch of `classes` and marks from `at`.
    #[inline]
    fn stretch(&self, at: usize, wanted: impl Fn(Class) -> bool) -> usize {
        let mut end = at;
        for (offset, c) in self.text[at..].char_indices() {
            match class(c) {
                Class::Invisible => {}
                class if class == Class::Mark || wanted(class) => end = at + offset + c.len_utf8(),
                _ => break,
            }
        }
        end
    }

    /// A word, number or address, which may be several parts with a connector between each two.
    fn word(&mut self, start: usize) -> usize {
        let alphanumeric = |class| matches!(class, Class::Letter | Class::Digit);
        let mut literal = self.class_at(start) == Class::Digit;
        let (mut dotted, mut initials) = (false, true);
        let (mut part, mut end) = (start, self.stretch(start, alphanumeric));
        loop {
            initials &= self.is_one_letter(part, end);
            let Some(connector) = self.char_at(end) else { break };
            let next = end + connector.len_utf8();
            let follower = self.class_at(next);
            let is_host = dotted && !initials && !literal;
            if self.text[end..].starts_with("://")
                || connector == '@' && alphanumeric(follower)
                || connector == '/' && is_host
            {
                end = self.address_end(end);
                self.out.push(Token::literal(start..end));
                return end;
            }
            if !alphanumeric(follower) {
                break;
            }
            let part_end = || self.stretch(next, alphanumeric);
            match (connector, class(connector)) {
                (_, Class::Apostrophe) if self.tokenizer.elides(&self.text[part..end]) => {
                    end = next;
                    break;
                }
                (_, Class::Apostrophe | Class::Hyphen | Class::Underscore) | ('·' | '״', _) => {}
                ('.' | ',' | ':' | '/', _) if literal && follower == Class::Digit => {}
                ('.', _) if !self.is_capital(next) || self.is_one_letter(next, part_end()) => {
                    dotted = true;
                }
                _ => break,
            }
            (part, end) = (next, part_end());
        }
        let mut token = self.word_token(start, end);
        let closing = self.tokenizer.closing_abbreviations.contains(&token.key);
        let listed = self.tokenizer.is_abbreviation(token.key);
        literal |= dotted && !initials && !listed;
        if self.text[end..].starts_with('.') && !self.text[end..].starts_with("..") {
            let ordinal = literal && end - start <= 2 && self.tokenizer.ordinal_stops;
            if listed || ordinal || initials && (dotted || self.is_initial(start, end)) {
                end += 1;
                token.end += 1;
            }
        }
        self.out.push(if literal { Token::literal(start..end) } else { token });
        if closing && self.text[..end].ends_with('.') {
            self.out.may_end();
        }
        end
    }

    fn word_token(&mut self, start: usize, end: usize) -> Token {
        self.tokenizer.word_token(self.text, start..end, &mut self.folded)
    }

    fn is_capital(&self, at: usize) -> bool {
        self.char_at(at).is_some_and(|c| traits(c).capital)
    }

    fn is_one_letter(&self, start: usize, end: usize) -> bool {
        let mut bases = self.text[start..end].chars().map(class).filter(|&c| c != Class::Mark);
        bases.next() == Some(Class::Letter) && bases.next().is_none()
    }

    /// Whether a letter with a full stop is an initial, or part of a pair such as "z. B.".
    fn is_initial(&self, start: usize, end: usize) -> bool {
        let next = self.stretch(end + 1, |class| class == Class::Space);
        let next_end = self.stretch(next, |class| class == Class::Letter);
        let opens_pair = self.is_one_letter(next, next_end) && self.char_at(next_end) == Some('.');
        let closes_pair = self.out.last().is_some_and(|last| {
            let stop = last.end as usize - 1;
            self.text.as_bytes()[stop] == b'.' && self.is_one_letter(last.start as usize, stop)
        });
        opens_pair || closes_pair || self.is_capital(start) && &self.text[start..end] != "I"
    }

    fn address_end(&self, at: usize) -> usize {
        let inside = |c: char| match class(c) {
            Class::Letter | Class::Digit | Class::Mark => true,
            _ => c.is_ascii_graphic() && !"<>\"".contains(c),
        };
        let rest = &self.text[at..];
        let address = &rest[..rest.find(|c| !inside(c)).unwrap_or(rest.len())];
        at + address.trim_end_matches(|c: char| c.is_ascii_punctuation() && c != '/').len()
    }

    fn punctuation(&mut self, start: usize, first: char) -> usize {
        let mut end = start + first.len_utf8();
        let repeats = matches!(class(first), Class::Stop | Class::Hyphen);
        let mut joined = false;
        for c in self.text[end..].chars() {
            let attaches = c == '\u{200d}' || c == '\u{fe0f}' || class(c) == Class::Mark;
            if !(attaches || repeats && c == first || joined && class(c) == Class::Symbol) {
                break;
            }
            joined = c == '\u{200d}';
            end += c.len_utf8();
        }
        let spaced_closer = self.tokenizer.spaced_closer == Some(first);
        self.out.push_punctuation(start..end, first, spaced_closer);
        end
    }

    /// Splits a run of an unspaced script by ICU's dictionaries. They see the folded text without
    /// its line wraps, so that every spelling of the run is split alike.
    fn unspaced_run(&mut self, start: usize) -> usize {
        // The segmenter is quadratic in a run's length, and real runs are far shorter than this.
        const LONGEST: usize = 1024;
        static SEGMENTER: LazyLock<WordSegmenterBorrowed> =
            LazyLock::new(|| WordSegmenter::new_dictionary(Default::default()));
        let (mut run, mut clusters) = (String::with_capacity(192), Vec::with_capacity(64));
        let (mut at, mut end) = (start, start);
        let is_cjk = |c: char| c >= '\u{2e80}';
        let first = self.char_at(start).unwrap_or_default();
        while let Some(c) = self.char_at(at).filter(|&c| class(c) == Class::Unspaced) {
            let same_script = if is_cjk(first) { is_cjk(c) } else { script(c) == script(first) };
            if !same_script || run.len() > LONGEST {
                break;
            }
            end = self.stretch(at + c.len_utf8(), |_| false);
            clusters.push((run.len(), at..end));
            self.tokenizer.append_folded(&self.text[at..end], &mut run);
            let rest = self.text[end..].trim_start_matches(|c| class(c) == Class::Invisible);
            let rest = rest.strip_prefix('\r').unwrap_or(rest);
            at = self.text.len() - rest.strip_prefix('\n').unwrap_or(rest).len();
        }
        let mut rest = &clusters[..];
        for boundary in SEGMENTER.segment_str(&run) {
            let length = rest.iter().take_while(|(offset, _)| *offset < boundary).count();
            let word = rest.split_off(..length).unwrap_or_default();
            if let (Some((_, first)), Some((_, last))) = (word.first(), word.last()) {
                let token = self.word_token(first.start, last.end);
                self.out.push(token);
            }
        }
        end
    }
}

impl Tokenizer {
    pub(super) fn word_token(
        &self,
        text: &str,
        span: std::ops::Range<usize>,
        folded: &mut String,
    ) -> Token {
        let word = &text[span.clone()];
        self.fold_word(word, folded);
        let capitalised = word.chars().next().is_some_and(|c| traits(c).capital);
        Token::word(Key::of(folded), span, capitalised)
    }
}

/// The common case, sixteen bytes at a time: ASCII letters before something that surely ends a word.
#[inline(always)]
pub(super) fn plain_word(tokenizer: &Tokenizer, text: &[u8], at: usize) -> Option<Token> {
    let window: &[u8; 19] = text.get(at..)?.first_chunk()?;
    let lower = i8x16::new(bytemuck::cast(*window.first_chunk::<16>()?)) | i8x16::splat(0x20);
    let is_letter =
        lower.simd_gt(i8x16::splat(b'a' as i8 - 1)) & i8x16::splat(b'z' as i8 + 1).simd_gt(lower);
    let length = (is_letter.to_bitmask() as u16).trailing_ones() as usize;
    if length == 0 || tokenizer.folding == Folding::Turkic {
        return None;
    }
    let own = i8x16::splat(length as i8).simd_gt(i8x16::new(std::array::from_fn(|at| at as i8)));
    let key = Key::of_padded(bytemuck::cast((lower & own).to_array()));
    let is_whole = match window[length..] {
        [b' ', ..] => true,
        [b'\n' | b'\r' | b',' | b';' | b'!' | b'?' | b'"' | b')', ..] => true,
        // A closing quotation mark or a dash.
        [0xe2, 0x80, 0x9d | 0x94, ..] => true,
        [b'.', b' ' | b'\n' | b'"', ..] | [b'.', 0xe2, 0x80, 0x9d, ..] => {
            length > 1 && !tokenizer.is_abbreviation(key)
        }
        _ => false,
    };
    is_whole.then(|| Token::word(key, at..at + length, window[0] < b'a'))
}
