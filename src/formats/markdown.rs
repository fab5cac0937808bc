//! Markdown: its running text, without front matter, code blocks or images.

use anyhow::{Result, ensure};
use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::documents::Documents;
use crate::text::html;

/// The parser needs up to a hundred times the memory of its input, so a long file goes in parts.
const PART: usize = 1 << 20;
const DEEPEST: usize = 100;

pub fn read(source: &str, out: &mut Documents) -> Result<()> {
    let (mut part, mut in_fence) = (0..0, false);
    for (number, line) in (1..).zip(source.split_inclusive('\n')) {
        let markers = line.bytes().take_while(|byte| b"> \t".contains(byte));
        ensure!(
            markers.filter(|&byte| byte == b'>').count() <= DEEPEST,
            "line {number} nests quotations more than {DEEPEST} deep"
        );
        ensure!(
            line.len() <= 2 * PART,
            "line {number} is too long for Markdown; if it is plain text, name the file .txt"
        );
        in_fence ^= ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
        part.end += line.len();
        let is_between_blocks = !in_fence && line.trim().is_empty();
        if part.len() >= if is_between_blocks { PART } else { 2 * PART } || part.end == source.len()
        {
            out.page(html::document(&to_html(&source[part.clone()])))?;
            part.start = part.end;
        }
    }
    Ok(())
}

fn to_html(markdown: &str) -> String {
    let extensions = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    // Its definition may be in another part.
    let link =
        |link: BrokenLink| (link.link_type == LinkType::Reference).then(|| ("".into(), "".into()));
    let mut in_code = false;
    let events =
        Parser::new_with_broken_link_callback(markdown, extensions, Some(link)).filter(|event| {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_code = true,
                Event::End(TagEnd::CodeBlock) => in_code = false,
                _ => {}
            }
            !(in_code && matches!(event, Event::Text(_)))
        });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}
