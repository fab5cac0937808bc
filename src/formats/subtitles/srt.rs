//! The cues of SRT and WebVTT.

use anyhow::Result;

use super::{Cue, add, seconds};

pub fn is_timing(line: &str) -> bool {
    timing(line).is_some()
}

fn timing(line: &str) -> Option<(f64, f64)> {
    let (start, end) = line.split_once("-->")?;
    Some((seconds(start)?, seconds(end)?))
}

pub fn cues(source: &str) -> Result<Vec<Cue>> {
    let is_vtt = source.trim_start().starts_with("WEBVTT");
    let (mut lines, mut cues) = (source.lines().map(str::trim).peekable(), Vec::new());
    let (mut in_cue, mut after_blank) = (false, false);
    while let Some(line) = lines.next() {
        if let Some((start, end)) = timing(line) {
            add(&mut cues, Cue { start, end, ..Cue::default() })?;
            in_cue = true;
        } else if let Some(cue) = cues.last_mut().filter(|_| in_cue) {
            let is_number = line.bytes().all(|byte| byte.is_ascii_digit());
            let names_next_cue = (is_number || after_blank && is_vtt)
                && lines.peek().is_some_and(|next| is_timing(next));
            let opens_block = after_blank
                && is_vtt
                && matches!(line.split([' ', '\t']).next(), Some("NOTE" | "STYLE" | "REGION"));
            // Some programs put an empty line before a cue's text.
            in_cue = if line.is_empty() {
                cue.text.is_empty()
            } else {
                !(names_next_cue || opens_block)
            };
            if in_cue && !line.is_empty() {
                cue.text.extend([line, "\n"]);
            }
        }
        after_blank = line.is_empty();
    }
    Ok(cues)
}
