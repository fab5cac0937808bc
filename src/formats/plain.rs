//! Cuts a stream of text into pieces of bounded size, where no phrase can be cut in two.

use std::io::Read;
use std::ops::Range;

use anyhow::Result;
use memchr::{memmem, memrchr, memrchr_iter};

use super::decode::{count_lines, to_text, unreadable};

#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Paragraphs,
    Lines,
}

/// A paragraph or line longer than this is cut at its last sentence end.
const LONGEST: usize = 1 << 20;
const STEP: usize = 1 << 16;

/// Calls `each` with every piece and the number of its first line, as soon as it has arrived.
pub fn pieces(
    mut input: impl Read,
    cut: Cut,
    mut each: impl FnMut(&str, usize) -> Result<()>,
) -> Result<()> {
    let (mut buffer, mut filled, mut line) = (vec![0; 1 << 12], 0, 1);
    loop {
        let room = (filled + STEP).min(buffer.len());
        let arrived = input.read(&mut buffer[filled..room]).map_err(unreadable)?;
        let (searched, at_end) = (filled, arrived == 0);
        filled += arrived;
        let waiting = &buffer[..filled];
        let end = match last_cut(waiting, searched, cut) {
            _ if at_end => filled,
            Some(end) => end,
            None if filled == LONGEST => least_harmful_cut(waiting),
            None => 0,
        };
        if end > 0 {
            each(to_text(&waiting[..end], line)?, line)?;
            line += count_lines(&waiting[..end]);
        }
        if at_end {
            return Ok(());
        }
        if filled == buffer.len() {
            buffer.resize((filled * 4).min(LONGEST), 0);
        }
        buffer.copy_within(end..filled, 0);
        filled -= end;
    }
}

/// The same for prose that is already in memory, in as few pieces as may be.
pub fn stretches(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &text.as_bytes()[start..];
        let length = match rest.get(..LONGEST) {
            Some(head) => {
                last_cut(head, 0, Cut::Paragraphs).unwrap_or_else(|| least_harmful_cut(head))
            }
            None => rest.len(),
        };
        start += length;
        (length > 0).then(|| start - length..start)
    })
}

fn last_cut(text: &[u8], from: usize, cut: Cut) -> Option<usize> {
    let ends_blank_line =
        |&end: &usize| text[..end].iter().rfind(|byte| !b" \t\r".contains(byte)) == Some(&b'\n');
    let mut line_ends = memrchr_iter(b'\n', &text[from..]).map(|at| from + at);
    line_ends.find(|end| cut == Cut::Lines || ends_blank_line(end)).map(|end| end + 1)
}

/// A place in the second half: after a sentence, else after punctuation, else between words.
fn least_harmful_cut(text: &[u8]) -> usize {
    let half = text.len() / 2;
    // Abbreviations are short, so a full stop after five small letters ends a sentence.
    let after_long_word = |stop: &usize| text[stop - 5..*stop].iter().all(|&byte| byte >= b'a');
    let stops = memrchr_iter(b'.', &text[half..text.len() - 1]).map(|at| half + at);
    let mut stops = stops.filter(|stop| text[stop + 1].is_ascii_whitespace());
    let after =
        |mark: &str| Some(half + memmem::rfind(&text[half..], mark.as_bytes())? + mark.len());
    (stops.find(after_long_word).map(|stop| stop + 1))
        .or_else(|| ["。", " . ", "? ", "! ", "\r", ", ", "，", "\n"].into_iter().find_map(after))
        .or_else(|| memrchr(b' ', &text[half..]).map(|at| half + at + 1))
        .or_else(|| (half..text.len()).rfind(|&at| text[at] & 0xc0 != 0x80))
        .unwrap_or(text.len())
}

/// Turns every kind of line end into a line feed.
pub struct LineFeeds<R> {
    input: R,
    after_return: bool,
}

impl<R> LineFeeds<R> {
    pub fn new(input: R) -> Self {
        Self { input, after_return: false }
    }
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let (length, mut kept) = (self.input.read(buffer)?, 0);
        if length == 0 || !self.after_return && memchr::memchr(b'\r', &buffer[..length]).is_none() {
            return Ok(length);
        }
        for at in 0..length {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(
                !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n'),
            );
        }
        if kept == 0 { self.read(buffer) } else { Ok(kept) }
    }
}
