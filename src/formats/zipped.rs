//! A zip archive in memory, of which only so much may be unpacked.

use std::io::Cursor;

use anyhow::{Context, Result, ensure};
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::TooLarge;
use super::decode::{decode, whole};

const DAMAGED: &str = "it is a damaged or unfinished zip archive; get another copy";
const MOST_FILES: usize = 100_000;

pub struct Zipped<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    limit: u64,
    /// The sizes that an archive declares may be false, so what is unpacked is measured.
    room: u64,
}

impl<'a> Zipped<'a> {
    pub fn open(bytes: &'a [u8], limit: u64) -> Result<Self> {
        let files = memchr::memmem::find_iter(bytes, b"PK\x01\x02").count();
        ensure!(files <= MOST_FILES, "it holds more files than the limit of {MOST_FILES}");
        Ok(Self {
            archive: ZipArchive::new(Cursor::new(bytes)).ok().context(DAMAGED)?,
            limit,
            room: limit,
        })
    }

    pub fn names(&self) -> Vec<String> {
        self.archive.file_names().filter_map(|name| Some(name.ok()?.into())).collect()
    }

    pub fn has(&self, name: &str) -> bool {
        self.archive.index_for_name(name).is_some()
    }

    pub fn bytes(&mut self, name: &str) -> Result<Vec<u8>> {
        let index = self
            .archive
            .index_for_name(name)
            .with_context(|| format!("its file {name} is missing; get another copy"))?;
        ensure!(
            !self.archive.by_index_raw(index).ok().context(DAMAGED)?.encrypted(),
            "it is encrypted with a password; use a copy that is not"
        );
        let file = self.archive.by_index(index).ok().context(DAMAGED)?;
        ensure!(file.size() <= self.room, TooLarge(self.limit));
        let bytes = whole(file, self.room).map_err(|error| {
            if error.is::<TooLarge>() { TooLarge(self.limit).into() } else { error }
        })?;
        self.room -= bytes.len() as u64;
        Ok(bytes)
    }

    /// It is empty if there is no such file.
    pub fn text(&mut self, name: &str) -> Result<String> {
        if self.has(name) { decode(&self.bytes(name)?, None) } else { Ok(String::new()) }
    }
}

/// The events of an XML file. An empty element has a start and an end.
pub fn events(xml: &str) -> impl Iterator<Item = Result<Event<'_>>> {
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    std::iter::from_fn(move || match reader.read_event() {
        Ok(Event::Eof) => None,
        event => Some(event.ok().context("its XML is damaged; get another copy")),
    })
}

/// By its name without a prefix.
pub fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut all = tag.attributes();
    all.with_checks(false)
        .map_while(Result::ok)
        .find(|found| found.key.local_name().as_ref() == name)
        .map(|found| found.value.into())
}
