//! JSON Lines: each record's text is a document.

use std::fmt;
use std::io::{self, BufRead, Read};

use anyhow::{Context, Result, anyhow, bail};
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use struson::reader::{JsonReader, JsonStreamReader, ReaderSettings};

use super::decode::{to_text, unreadable};
use super::documents::Documents;
use crate::text::JsonText;

/// A longer record is streamed, which is slower but needs no more memory.
const LONGEST_IN_MEMORY: u64 = 16 << 20;

pub fn read(mut input: impl BufRead, field: &str, out: &mut Documents) -> Result<()> {
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        let length = input
            .by_ref()
            .take(LONGEST_IN_MEMORY)
            .read_until(b'\n', &mut line)
            .map_err(unreadable)?;
        if length == 0 {
            break;
        } else if length as u64 == LONGEST_IN_MEMORY && !line.ends_with(b"\n") {
            out.start(&number.to_string())?;
            let record = line.as_slice().chain(RestOfLine(&mut input));
            stream(record, field, out).with_context(|| format!("line {number}"))?;
            input.skip_until(b'\n')?;
        } else if !line.trim_ascii().is_empty() {
            let record =
                parse(to_text(&line, number)?, field).with_context(|| format!("line {number}"))?;
            out.start(&record.id.unwrap_or_else(|| number.to_string()))?;
            out.text(record.text.replace('\0', " ").as_bytes())?;
            out.keep_place()?;
        }
    }
    Ok(())
}

struct Record {
    id: Option<String>,
    text: String,
}

fn parse(line: &str, field: &str) -> Result<Record> {
    let mut json =
        serde_json::Deserializer::from_str(line.trim_start_matches('\u{feff}').trim_end());
    let record = Field(field).deserialize(&mut json).and_then(|record| json.end().map(|()| record));
    let cause = |error: serde_json::Error| error.to_string().replace(" line 1 ", " ");
    match record.map_err(|error| anyhow!("not one JSON object: {}", cause(error)))? {
        Ok(record) => Ok(record),
        Err(others) => bail!("no field {field:?} among {others:?}; choose one with --field"),
    }
}

/// Picks the text and the id out of an object, or else lists the fields that it has.
struct Field<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for Field<'_> {
    type Value = Result<Record, Vec<String>>;

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<Self::Value, D::Error> {
        json.deserialize_map(self)
    }
}

impl<'de> Visitor<'de> for Field<'_> {
    type Value = Result<Record, Vec<String>>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "an object with a field {:?}", self.0)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let (mut id, mut text, mut names) = (None, None, Vec::new());
        while let Some(name) = object.next_key::<String>()? {
            if name == self.0 {
                text = Some(object.next_value::<Option<JsonText>>()?.unwrap_or_default().0);
            } else if name == "id" {
                let json = object.next_value::<&RawValue>()?.get();
                id = Some(serde_json::from_str(json).unwrap_or_else(|_| json.to_owned()));
            } else {
                object.next_value::<IgnoredAny>()?;
            }
            names.extend((names.len() < 20).then_some(name));
        }
        Ok(text.map(|text| Record { id, text }).ok_or(names))
    }
}

fn stream(record: impl Read, field: &str, out: &mut Documents) -> Result<()> {
    let settings = ReaderSettings { track_path: false, ..ReaderSettings::default() };
    let mut json = JsonStreamReader::new_custom(record, settings);
    let mut found = false;
    json.begin_object()?;
    while json.has_next()? {
        if json.next_name()? == field {
            found = true;
            out.text(json.next_string_reader()?)?;
        } else {
            json.skip_value()?;
        }
    }
    json.end_object()?;
    json.consume_trailing_whitespace()?;
    anyhow::ensure!(found, "no field {field:?}; choose one with --field");
    Ok(())
}

struct RestOfLine<'a, R>(&'a mut R);

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ready = self.0.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let length = memchr::memchr(b'\n', ready).unwrap_or(ready.len());
        self.0.read(&mut buffer[..length])
    }
}
