//! From cues to running text: without sounds, speakers' names, or the repeats of rolling captions.

use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use regex::Regex;

use super::Cue;
use crate::formats::pattern;

/// A sentence without its full stop runs on into the next cue, unless the pause is this long.
const PAUSE_SECONDS: f64 = 3.0;
/// "Nora:" is a speaker if it opens this many lines. "NORA:" always is.
const NAMED_OFTEN: usize = 3;
/// Starts a line that has a voice's name.
const VOICE: char = '\u{1}';

static VOICES: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[^\s<>]*)?\s([^<>\n]*)>"));
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<rt>[^<]*|</?[A-Za-z0-9][^<>]*>|\{\\[^{}]*\}"));
/// A song's words start with a capital, and a description of music does not.
static SOUND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\[[^\[\]]*\]|[(（][^()（）]*[)）]|【[^【】]*】|(?m:^\*[^*\n]+\*$)|[♪♫]+ *(?:\p{Ll}|[^♪♫\n]*(?:MUSI|[Mm]usic play))[^♪♫\n]*[♪♫]+",
    )
});
static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(\p{Lu}[\p{L}.'’-]+(?: [\p{Lu}\d#][\p{L}\d.'’-]*){0,2}) *:(?: |$)")
});

pub fn text(mut cues: Vec<Cue>) -> String {
    for cue in &mut cues {
        let voiced = VOICES.replace_all(&cue.text, format!("\n{VOICE}$1\n")).into_owned();
        let plain =
            SOUND.replace_all(&htmlize::unescape(TAG.replace_all(&voiced, "")), "").into_owned();
        cue.text = plain
            .lines()
            .map(|line| line.split_whitespace().join(" "))
            .filter(|line| !line.is_empty())
            .join("\n");
    }
    let mut labels = HashMap::<&str, usize>::default();
    for label in
        cues.iter().flat_map(|cue| cue.text.lines()).filter_map(|line| label(without_dash(line)))
    {
        *labels.entry(label.0).or_default() += 1;
    }
    let rolls = |(before, cue): &(&Cue, &Cue)| {
        (1..cue.text.lines().count()).contains(&repeated(before, cue))
    };
    let is_rolling = cues.iter().tuple_windows().filter(rolls).count() * 5 >= cues.len();

    let (mut text, mut speaker, mut last_end) = (String::new(), "", 0.0);
    for (at, cue) in cues.iter().enumerate() {
        let mut is_new_turn = cue.start - last_end >= PAUSE_SECONDS || ends_sentence(&text);
        let repeats = if is_rolling && at > 0 { repeated(&cues[at - 1], cue) } else { 0 };
        for (number, whole) in cue.text.lines().enumerate().skip(repeats) {
            let line = without_dash(whole);
            let named = label(line).filter(|(name, _)| {
                !name.contains(char::is_lowercase) || labels[name] >= NAMED_OFTEN
            });
            let (name, line) = line
                .strip_prefix(VOICE)
                .map(|name| (name, ""))
                .or(named)
                .unwrap_or((speaker, line));
            // In some languages a dash before a small letter carries a sentence on.
            let has_dash = !whole.starts_with(without_dash(whole))
                && (number > 0 || !line.starts_with(char::is_lowercase));
            is_new_turn |= std::mem::replace(&mut speaker, name) != name || has_dash;
            if line.contains(char::is_alphanumeric) {
                let space = if std::mem::take(&mut is_new_turn) { "\n\n" } else { " " };
                text.extend([
                    if text.is_empty() { "" } else { space },
                    line.trim_matches(['♪', '♫', ' ']),
                ]);
            }
        }
        last_end = if cue.text.is_empty() { last_end } else { cue.end };
    }
    text
}

fn without_dash(line: &str) -> &str {
    line.trim_start_matches(['-', '–', '—', '>', ' '])
}

/// A name and a colon, and the rest of the line.
fn label(line: &str) -> Option<(&str, &str)> {
    let found = LABEL.captures(line.contains(':').then_some(line)?)?;
    Some((found.get(1)?.as_str(), &line[found.get(0)?.end()..]))
}

fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”']).ends_with(['.', '?', '!', '。', '？', '！'])
        && !["Mr.", "Mrs.", "Ms.", "Dr."].iter().any(|title| text.ends_with(title))
}

/// How many of a cue's first lines are the last of the one before, as when captions roll up.
fn repeated(before: &Cue, cue: &Cue) -> usize {
    const MOST: usize = 4;
    let (last, first) = (
        before.text.lines().rev().take(MOST).collect_vec(),
        cue.text.lines().take(MOST).collect_vec(),
    );
    let is_shared = |&count: &usize| {
        last[..count].iter().rev().eq(&first[..count]) && !first[count - 1].starts_with(VOICE)
    };
    (1..=last.len().min(first.len())).rfind(is_shared).unwrap_or(0)
}
