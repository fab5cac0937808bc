//! Subtitles: what is said, with a paragraph for each turn.

mod ass;
mod speech;
mod srt;

use anyhow::{Result, ensure};

pub use srt::is_timing;

const MOST_CUES: usize = 1_000_000;

/// What is on the screen for a while.
#[derive(Default)]
struct Cue {
    start: f64,
    end: f64,
    /// Its lines. A speaker is marked as in WebVTT, and other markup may remain.
    text: String,
}

/// `source` has line feeds only.
pub fn text(source: &str) -> Result<String> {
    let is_ass = source.lines().any(|line| line.trim().eq_ignore_ascii_case("[events]"));
    let cues = if is_ass { ass::cues(source)? } else { srt::cues(source)? };
    let is_empty = is_ass || matches!(source.trim(), "" | "WEBVTT");
    ensure!(!cues.is_empty() || is_empty, "it has no cue timed like 00:00:01,000 --> 00:00:02,000");
    Ok(speech::text(cues))
}

fn add(cues: &mut Vec<Cue>, cue: Cue) -> Result<()> {
    ensure!(cues.len() < MOST_CUES, "it has more cues than the limit of {MOST_CUES}; split it");
    cues.push(cue);
    Ok(())
}

fn seconds(stamp: &str) -> Option<f64> {
    let stamp = stamp.split_whitespace().next()?.replace(',', ".");
    let add = |total: f64, part: &str| Some(total * 60.0 + part.parse::<f64>().ok()?);
    stamp.split(':').try_fold(0.0, add).filter(|_| stamp.contains(':'))
}
