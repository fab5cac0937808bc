//! SRT and WebVTT: what is said, without timings or tags.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::Regex;

/// A sentence without its full stop runs on into the next cue, unless the pause is this long.
const PAUSE_SECONDS: f64 = 3.0;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"<rt>[^<]*|</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}").expect("the pattern is valid")
});

pub fn is_timing(line: &str) -> bool {
    timing(line).is_some()
}

fn timing(line: &str) -> Option<(f64, f64)> {
    let seconds = |stamp: &str| {
        let stamp = stamp.split_whitespace().next()?.replace(',', ".");
        let add = |total: f64, part: &str| Some(total * 60.0 + part.parse::<f64>().ok()?);
        stamp.split(':').try_fold(0.0, add).filter(|_| stamp.contains(':'))
    };
    let (start, end) = line.split_once("-->")?;
    Some((seconds(start)?, seconds(end)?))
}

pub fn text(source: &str) -> Result<String> {
    // Automatic captions time each word, and repeat each line while the next one rolls in.
    let rolling = source.contains("><c>");
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let mut lines = source.lines().peekable();
    let (mut text, mut last_line) = (String::new(), String::new());
    let (mut cue_end, mut in_cue, mut spoke) = (None, false, false);
    while let Some(line) = lines.next() {
        if let Some((start, end)) = timing(line) {
            let ended =
                text.trim_end_matches(['"', '”']).ends_with(['.', '?', '!', '。', '？', '！']);
            let paused = cue_end.is_some_and(|last| start - last >= PAUSE_SECONDS);
            let after_title =
                ["Mr.", "Mrs.", "Ms.", "Dr."].iter().any(|title| text.ends_with(title));
            if (ended && !after_title || paused) && !text.is_empty() && !text.ends_with('\n') {
                text.push_str("\n\n");
            }
            (cue_end, in_cue, spoke) = (Some(end), true, false);
        } else if line.trim().is_empty() {
            in_cue &= !spoke;
        } else if in_cue {
            let numbers_next_cue = line.trim().bytes().all(|byte| byte.is_ascii_digit())
                && lines.peek().is_some_and(|next| is_timing(next));
            let line = htmlize::unescape(TAG.replace_all(line, "")).trim().to_owned();
            if !(numbers_next_cue || line.is_empty() || rolling && line == last_line) {
                text.extend([
                    if text.is_empty() || text.ends_with('\n') { "" } else { " " },
                    &line,
                ]);
                last_line = line;
            }
            spoke = true;
        }
    }
    let is_empty = matches!(source.trim(), "" | "WEBVTT");
    ensure!(
        cue_end.is_some() || is_empty,
        "it has no cue timed like 00:00:01,000 --> 00:00:02,000"
    );
    Ok(text)
}
