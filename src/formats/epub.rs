//! EPUB: each chapter's text, in reading order.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, anyhow, ensure};
use foldhash::HashMap;
use rbook::Epub;

use super::TooLarge;
use super::documents::Documents;
use crate::text::html;

const DAMAGED: &str = "this is a damaged EPUB, or another kind of zip archive";
const ENCRYPTED: &str = "this EPUB is encrypted (DRM or a password); use a copy that is not";

pub fn read(bytes: Vec<u8>, limit: u64, out: &mut Documents) -> Result<()> {
    check_size(&bytes, limit)?;
    let book = Epub::read(Cursor::new(bytes)).context(DAMAGED)?;
    // Fonts are often listed here too, and do no harm.
    let encrypted = book.read_resource_str("/META-INF/encryption.xml").unwrap_or_default();
    let mut titles = HashMap::default();
    for entry in book.toc().contents().iter().flat_map(|root| root.flatten()) {
        if let Some(file) = entry.manifest_entry() {
            titles.entry(file.id()).or_insert(entry.label());
        }
    }
    let mut expanded = 0;
    for entry in book.spine().iter() {
        let missing = || anyhow!("{DAMAGED}: its chapter {:?} is missing", entry.idref());
        let file = entry.manifest_entry().ok_or_else(missing)?;
        ensure!(!encrypted.contains(file.href().as_str().trim_start_matches('/')), ENCRYPTED);
        if file.media_type().contains("html") {
            let markup = file.read_str().context(DAMAGED)?;
            // The reading order may name one file many times.
            expanded += markup.len() as u64;
            ensure!(expanded <= limit, TooLarge(limit));
            if let Some(title) = titles.get(file.id()) {
                out.chapter = Some(title.split_whitespace().collect::<Vec<_>>().join(" "));
            }
            out.text(html::text(&markup).as_bytes())?;
        }
    }
    ensure!(expanded > 0, "{DAMAGED}: its reading order has no page of text");
    Ok(())
}

/// The sizes that an archive declares may be false, so its files are also measured.
fn check_size(bytes: &[u8], limit: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context(DAMAGED)?;
    let mut room = limit;
    for index in 0..archive.len() {
        ensure!(!archive.by_index_raw(index).context(DAMAGED)?.encrypted(), ENCRYPTED);
        let file = archive.by_index(index).context(DAMAGED)?;
        let size = match file.size() {
            declared if declared > room => declared,
            _ => std::io::copy(&mut file.take(room + 1), &mut std::io::sink()).context(DAMAGED)?,
        };
        ensure!(size <= room, TooLarge(limit));
        room -= size;
    }
    Ok(())
}
