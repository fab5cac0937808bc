//! EPUB: each chapter's text, in reading order.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use foldhash::HashMap;
use quick_xml::events::Event;
use rbook::Epub;

use super::TooLarge;
use super::decode::decode;
use super::documents::{Documents, one_line};
use super::zipped::{Zipped, attribute, events};
use crate::text::html;

const DAMAGED: &str = "this EPUB is damaged; get another copy, or convert it with Calibre";
/// The table of contents is read as a tree.
const DEEPEST: usize = 200;
const MOST_ITEMS: usize = 200_000;

pub fn read(bytes: &[u8], archive: Zipped, limit: u64, out: &mut Documents) -> Result<()> {
    check(archive)?;
    // The text is of use without a sound table of contents.
    let open = |skip_toc| Epub::options().skip_toc(skip_toc).read(Cursor::new(bytes.to_vec())).ok();
    let book = open(false).or_else(|| open(true)).context(DAMAGED)?;
    ensure!(!book.spine().is_empty(), "it has no chapters: {DAMAGED}");
    out.set_title(book.metadata().title().map(|title| title.value()));
    let mut titles = HashMap::default();
    for entry in book.toc().contents().iter().flat_map(|root| root.flatten()) {
        if let Some(file) = entry.manifest_entry() {
            titles.entry(file.id()).or_insert(entry.label());
        }
    }
    let (mut expanded, mut has_text) = (0, false);
    for entry in book.spine().iter() {
        let missing = || format!("its chapter {:?} is missing: {DAMAGED}", entry.idref());
        let first = entry.manifest_entry().with_context(missing)?;
        let choices = || std::iter::once(first).chain(first.fallbacks().take(8));
        let Some(file) = ["html", "svg"]
            .iter()
            .find_map(|kind| choices().find(|file| file.media_type().contains(kind)))
        else {
            continue;
        };
        let markup = file.read_bytes().ok().with_context(missing)?;
        // The reading order may name one file many times.
        expanded += markup.len() as u64;
        ensure!(expanded <= limit, TooLarge(limit));
        if let Some(title) = titles.get(first.id()).or(titles.get(file.id())) {
            out.outline.chapter = Some(one_line(title));
        }
        let markup = decode(&markup, None).ok().context(DAMAGED)?;
        let page = if file.media_type().contains("svg") {
            html::drawing(&markup)
        } else {
            html::document(&markup)
        };
        has_text |= !page.text.trim().is_empty();
        out.page(page)?;
    }
    ensure!(
        has_text,
        "this EPUB has no text, only pictures or sound; get the text with an OCR program first"
    );
    Ok(())
}

/// Refuses DRM, and what would take too much memory.
fn check(mut archive: Zipped) -> Result<()> {
    let is_markup = |name: &str| {
        ["html", "htm", "xml", "opf", "ncx", "svg"]
            .iter()
            .any(|end| name.to_lowercase().ends_with(end))
    };
    // Fonts are often listed here too, and do no harm.
    for event in events(&archive.text("META-INF/encryption.xml")?).map_while(Result::ok) {
        let is_locked = matches!(event, Event::Start(tag) if attribute(&tag, "URI").is_some_and(|file| is_markup(&file)));
        ensure!(!is_locked, "this EPUB is encrypted with DRM; use a copy without it");
    }
    for name in archive.names() {
        let (bytes, mut depth, mut items) = (archive.bytes(&name)?, 0usize, 0);
        for event in events(&String::from_utf8_lossy(if bytes.contains(&0) { &[] } else { &bytes }))
            .map_while(Result::ok)
        {
            let nests = |name: &str| matches!(name, "navPoint" | "li" | "collection");
            match event {
                Event::Start(tag) if nests(tag.local_name().as_ref()) => {
                    (depth, items) = (depth + 1, items + 1)
                }
                Event::Start(tag)
                    if matches!(tag.local_name().as_ref(), "item" | "itemref" | "meta") =>
                {
                    items += 1
                }
                Event::End(tag) if nests(tag.local_name().as_ref()) => {
                    depth = depth.saturating_sub(1)
                }
                _ => {}
            }
            ensure!(
                depth <= DEEPEST && items <= MOST_ITEMS,
                "its file {name} nests lists more than {DEEPEST} deep, or has over {MOST_ITEMS} items"
            );
        }
    }
    Ok(())
}
