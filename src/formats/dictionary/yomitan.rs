//! Yomitan: a zip archive with an index, and banks of terms as JSON.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{Headwords, LONGEST_ARTICLE};
use crate::formats::anki;
use crate::formats::zipped::Zipped;

/// The largest dictionaries unpack to about a gigabyte, in banks of some megabytes.
const LARGEST: u64 = 4 << 30;
const LONGEST_TERM: usize = 256 * LONGEST_ARTICLE;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Index {
    title: Option<String>,
    #[serde(alias = "version")]
    format: Option<u8>,
    source_language: Option<String>,
}

pub fn read(bytes: &[u8], out: &mut Headwords) -> Result<()> {
    let mut archive = Zipped::open(bytes, LARGEST)?;
    let names = archive.names();
    let folder = names.iter().find_map(|name| name.strip_suffix("index.json"));
    let folder = folder.context("this zip archive is no Yomitan dictionary; save a spreadsheet as CSV, and export an Anki deck as plain text")?;
    let index: Index = serde_json::from_str(&archive.text(&format!("{folder}index.json"))?)
        .ok()
        .context("its index.json is damaged")?;
    let own = [Some(out.language.code()), out.language.rules.wiktionary_code.as_deref()];
    if let Some(code) = index.source_language {
        ensure!(
            own.contains(&code.split('-').next()),
            "it is a dictionary of {code}, and the model is in {}; choose another with --model",
            out.language
        );
    }
    out.name = index.title;
    let number = |name: &str| {
        name.strip_prefix(folder)?
            .strip_prefix("term_bank_")?
            .strip_suffix(".json")?
            .parse::<u32>()
            .ok()
    };
    for (_, name) in itertools::sorted(names.iter().filter_map(|name| Some((number(name)?, name))))
    {
        read_bank(&archive.text(name)?, index.format == Some(1), out)
            .with_context(|| format!("in its file {name}"))?;
    }
    Ok(())
}

/// A term has its text first, and its glossary sixth. In format 1, the glossary is all the rest.
pub fn read_bank(json: &str, is_flat: bool, out: &mut Headwords) -> Result<()> {
    const DAMAGED: &str = "a term is damaged; get another copy";
    let terms: Vec<&RawValue> = serde_json::from_str(json).ok().context(DAMAGED)?;
    for term in terms.iter().filter(|term| term.get().len() <= LONGEST_TERM) {
        let fields: Vec<&RawValue> = serde_json::from_str(term.get()).ok().context(DAMAGED)?;
        let headword: String = fields
            .first()
            .and_then(|text| serde_json::from_str(text.get()).ok())
            .context(DAMAGED)?;
        let glossary = fields.iter().skip(5).take(if is_flat { usize::MAX } else { 1 });
        let glossary = glossary.filter_map(|field| serde_json::from_str(field.get()).ok());
        out.add(&headword, || {
            glossary
                .flat_map(|items| if let Value::Array(items) = items { items } else { vec![items] })
                .flat_map(senses)
                .collect()
        })?;
    }
    Ok(())
}

/// An array only leads to another form of the term.
fn senses(item: Value) -> Vec<String> {
    let mut marked = Vec::new();
    glossaries(&item["content"], &mut marked);
    let text = |content: &Value| {
        let mut text = String::new();
        flatten(content, &mut text);
        anki::lines(&text)
    };
    match item["type"].as_str() {
        Some("text") => vec![text(&item["text"])],
        Some("structured-content") if marked.is_empty() => vec![text(&item["content"])],
        Some("structured-content") => marked.into_iter().map(text).collect(),
        _ => item.is_string().then(|| text(&item)).into_iter().collect(),
    }
}

/// What a node says that it is.
fn role(node: &Value) -> &str {
    node["data"]["content"].as_str().unwrap_or("")
}

/// Many dictionaries mark their lists of senses, among the notes and the tags.
fn glossaries<'a>(node: &'a Value, out: &mut Vec<&'a Value>) {
    match node {
        Value::Array(nodes) => nodes.iter().for_each(|node| glossaries(node, out)),
        Value::Object(_) if matches!(role(node), "glossary" | "glosses") => out.push(node),
        Value::Object(_) => glossaries(&node["content"], out),
        _ => {}
    }
}

fn flatten(node: &Value, out: &mut String) {
    let is_aside = ["example", "extra-info", "tag", "attribution", "backlink"]
        .iter()
        .any(|word| role(node).contains(word));
    match (node, node["tag"].as_str()) {
        (Value::String(text), _) => out.push_str(text),
        (Value::Array(nodes), _) => nodes.iter().for_each(|node| flatten(node, out)),
        (_, None | Some("rt" | "rp" | "img" | "details")) => {}
        _ if is_aside => {}
        (_, Some(tag)) => {
            let edge = if matches!(tag, "span" | "a" | "ruby") { "" } else { "\n" };
            out.push_str(edge);
            flatten(&node["content"], out);
            out.push_str(edge);
        }
    }
}
