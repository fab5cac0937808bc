//! The dialogue of SubStation Alpha: SSA and ASS.

use anyhow::{Context, Result};

use super::{Cue, add, seconds};

const USUAL_FIELDS: &str =
    "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text";
const MOST_FIELDS: usize = 32;

pub fn cues(source: &str) -> Result<Vec<Cue>> {
    let names = |format: &str| {
        format
            .split(',')
            .take(MOST_FIELDS)
            .map(|name| name.trim().to_lowercase())
            .collect::<Vec<_>>()
    };
    let (mut fields, mut in_events, mut cues) = (names(USUAL_FIELDS), false, Vec::new());
    for (number, line) in (1..).zip(source.lines().map(str::trim)) {
        match line.split_once(':').filter(|_| in_events) {
            _ if line.starts_with('[') => in_events = line.eq_ignore_ascii_case("[events]"),
            Some((kind, format)) if kind.eq_ignore_ascii_case("format") => fields = names(format),
            Some((kind, values)) if kind.eq_ignore_ascii_case("dialogue") => {
                // The text comes last, and may hold commas.
                let field = |name: &str| {
                    values.splitn(fields.len(), ',').nth(fields.iter().position(|own| own == name)?)
                };
                let cue = || {
                    let speaker = format!(
                        "{} {}",
                        field("style").unwrap_or(""),
                        field("name").or(field("actor")).unwrap_or("")
                    );
                    let text = format!(
                        "<v {}>{}",
                        speaker.replace(['<', '>'], ""),
                        spoken(field("text")?)
                    );
                    Some(Cue {
                        start: seconds(field("start")?)?,
                        end: seconds(field("end")?)?,
                        text,
                    })
                };
                add(
                    &mut cues,
                    cue().with_context(|| format!("line {number} lacks its times or its text"))?,
                )?;
            }
            _ => {}
        }
    }
    // Lines may come in any order, and an effect repeats one in several layers.
    cues.sort_by(|a, b| a.start.total_cmp(&b.start));
    cues.dedup_by(|later, cue| later.text == cue.text && later.start < cue.end);
    Ok(cues)
}

/// Without the commands in braces, and without the drawings that `\p1` starts.
fn spoken(text: &str) -> String {
    let (mut spoken, mut is_drawing) = (String::new(), false);
    for (number, part) in text.split('{').enumerate() {
        let (commands, words) = part.split_once('}').filter(|_| number > 0).unwrap_or(("", part));
        let scale = commands
            .split('\\')
            .filter_map(|command| command.strip_prefix('p')?.trim().parse::<u8>().ok())
            .next_back();
        is_drawing = scale.map_or(is_drawing, |scale| scale > 0);
        spoken += if is_drawing { "" } else { words };
    }
    spoken.replace("\\N", "\n").replace("\\n", "\n").replace("\\h", " ")
}
