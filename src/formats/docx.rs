//! Word's documents. Their paragraphs, headings and superscripts are rewritten as HTML, and read as that.

use anyhow::Result;
use foldhash::HashSet;
use quick_xml::events::Event;

use super::documents::Documents;
use super::zipped::{Zipped, attribute, events};
use crate::text::html;

/// A copy for older programs, a ruby's reading, text that has moved away, and what is no longer so.
const LEFT_OUT: [&str; 6] = ["Fallback", "rt", "moveFrom", "del", "pPrChange", "rPrChange"];

pub(super) fn read(archive: &mut Zipped, out: &mut Documents) -> Result<()> {
    let headings = heading_styles(&archive.text("word/styles.xml")?);
    let properties = archive.text("docProps/core.xml")?;
    let title = properties.split_once("<dc:title>").and_then(|(_, rest)| rest.split_once('<'));
    out.set_title(title.map(|(title, _)| htmlize::unescape(title)).as_deref());
    out.page(html::document(&to_html(&archive.text("word/document.xml")?, &headings)?))
}

/// A style's id is in the language of the user's Word, but its name is not.
fn heading_styles(styles: &str) -> HashSet<String> {
    let (mut id, mut headings) = (None, HashSet::default());
    for event in events(styles).map_while(Result::ok) {
        let Event::Start(tag) = event else { continue };
        let is_heading = || {
            attribute(&tag, "val").is_some_and(|name| {
                ["heading", "title"].iter().any(|start| name.to_lowercase().starts_with(start))
            })
        };
        match tag.local_name().as_ref() {
            "style" => id = attribute(&tag, "styleId"),
            "name" if is_heading() => headings.extend(id.take()),
            _ => {}
        }
    }
    headings
}

pub fn to_html(xml: &str, headings: &HashSet<String>) -> Result<String> {
    let (mut html, mut left_out) = (String::new(), 0usize);
    let (mut in_text, mut is_heading, mut is_raised, mut is_hidden) = (false, false, false, false);
    for event in events(xml) {
        match event? {
            Event::Start(tag) if LEFT_OUT.contains(&tag.local_name().as_ref()) => left_out += 1,
            Event::End(tag) if LEFT_OUT.contains(&tag.local_name().as_ref()) => {
                left_out = left_out.saturating_sub(1)
            }
            _ if left_out > 0 => {}
            Event::Start(tag) => {
                match (tag.local_name().as_ref(), attribute(&tag, "val").as_deref()) {
                    ("p", _) => html += "<p>",
                    ("pStyle", Some(style)) if headings.contains(style) => {
                        (html, is_heading) = (html + "<h1>", true)
                    }
                    ("r", _) => (is_raised, is_hidden) = (false, false),
                    ("vertAlign", how) => is_raised = how == Some("superscript"),
                    ("vanish", None | Some("1" | "true" | "on")) => is_hidden = true,
                    ("t", _) => {
                        (html, in_text) = (html + if is_raised { "<sup>" } else { "" }, !is_hidden)
                    }
                    ("tab", None) => html += " ",
                    ("br" | "cr", _) => html += "<br>",
                    ("noBreakHyphen", _) => html += "-",
                    _ => {}
                }
            }
            Event::End(tag) => match tag.local_name().as_ref() {
                "t" => (html, in_text) = (html + if is_raised { "</sup>" } else { "" }, false),
                "p" => html += if std::mem::take(&mut is_heading) { "</h1>" } else { "</p>" },
                _ => {}
            },
            Event::Text(text) if in_text => html += &text,
            Event::GeneralRef(entity) if in_text => html.extend(["&", &entity, ";"]),
            _ => {}
        }
    }
    Ok(html)
}
