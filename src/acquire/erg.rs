//! The English Resource Grammar's lexicon, in TDL.

use anyhow::{Result, ensure};
use itertools::Itertools;
use regex::Regex;

use super::predictor::Lexicon;

pub fn parse(tdl: &str) -> Result<Lexicon> {
    let comment = Regex::new(r"(?m)^\s*;.*$|(?s)#\|.*?\|#").expect("the pattern is valid");
    let entry = Regex::new(r"(?i):=\s*(\S+)\s*&\s*\[\s*(?:STEM|ORTH)\s*<([^>]*)>")
        .expect("the pattern is valid");
    let mut lexicon = Lexicon::default();
    for found in entry.captures_iter(&comment.replace_all(tdl, "")) {
        lexicon.add(&found[2].split('"').skip(1).step_by(2).join(" "), &found[1]);
    }
    ensure!(
        !lexicon.entries.is_empty(),
        "it has no entry like `dog_n1 := n_-_c_le & [ STEM < \"dog\" > ].`"
    );
    Ok(lexicon)
}

/// New entries, each from a phrase and its lexical type.
pub fn write<'a>(entries: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let entry = |((phrase, lexical_type), number): ((&str, &str), usize)| {
        let name = phrase.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "_");
        let stem = phrase
            .split(' ')
            .map(|word| format!("\"{}\"", word.replace('\\', "\\\\").replace('"', "\\\"")))
            .join(", ");
        let meaning = match lexical_type.split('_').next() {
            _ if lexical_type.contains("_pn") => format!("CARG \"{name}\""),
            Some("aj" | "av") => format!("PRED \"_{}_a_1_rel\"", name.replace('_', "+")),
            part => format!(
                "PRED \"_{}_{}_1_rel\"",
                name.replace('_', "+"),
                &part.unwrap_or("x").chars().next().unwrap_or('x')
            ),
        };
        let onset = if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "voc" } else { "con" };
        format!(
            "{name}_pw{number} := {lexical_type} &\n [ STEM < {stem} >,\n   SYNSEM [ LKEYS.KEYREL.{meaning},\n            PHON.ONSET {onset} ] ].\n\n"
        )
    };
    entries.zip(1..).map(entry).collect()
}
