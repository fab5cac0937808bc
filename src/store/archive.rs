//! A model as one file. It holds records and no paths, so importing one can write nowhere else.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::format::{self, FORMAT, check_format, digest};
use crate::model::{Contents, Facts, Records};

const MAGIC: &str = "phrasewise model, format ";
/// Far above any model that fits a server.
const LARGEST: usize = 4 << 30;
/// Levels of compression.
pub const QUICK: i32 = 3;
pub const SMALL: i32 = 19;
const DAMAGED: &str = "it is damaged or cut short";

/// The digest, and each record's key, size and compressed value.
type Body<'a> = (&'a str, Vec<(&'a str, usize, &'a [u8])>);

pub fn write(records: &Records, level: i32, mut out: impl Write) -> Result<()> {
    let values: Vec<_> = records
        .par_iter()
        .map(|(_, value)| zstd::bulk::compress(value, level))
        .collect::<Result<_, _>>()?;
    let packed = records
        .iter()
        .zip(&values)
        .map(|((key, value), packed)| (key.as_str(), value.len(), &packed[..]));
    writeln!(out, "{MAGIC}{FORMAT}")?;
    out.write_all(&postcard::to_stdvec::<Body>(&(&digest(records), packed.collect()))?)?;
    Ok(out.flush()?)
}

pub fn is_export(mut input: impl Read) -> bool {
    let mut start = [0; MAGIC.len()];
    input.read_exact(&mut start).is_ok() && start == MAGIC.as_bytes()
}

fn read_header(input: &mut impl BufRead) -> Result<u64> {
    let mut header = Vec::new();
    input.take(64).read_until(b'\n', &mut header)?;
    let format = str::from_utf8(&header)
        .ok()
        .and_then(|line| line.strip_prefix(MAGIC)?.trim_end().parse().ok());
    let format = format.context("it is not a file that `phrasewise models export` wrote")?;
    check_format(format).map(|()| format)
}

/// The digest and the facts of a file that can be trusted.
pub fn peek(mut bytes: &[u8]) -> Result<(&str, Facts)> {
    read_header(&mut bytes)?;
    let (digest, packed): Body = postcard::from_bytes(bytes)?;
    let &(_, size, value) = packed.iter().find(|(key, ..)| *key == "facts").context(DAMAGED)?;
    Ok((digest, serde_json::from_slice(&zstd::bulk::decompress(value, size)?)?))
}

/// The checked model, and its digest.
pub fn read(input: impl BufRead) -> Result<(Contents, String)> {
    let (format, records, digest) = unpack(input)?;
    Ok((format::open(format, records)?, digest))
}

/// A file's format, its records, and their digest.
pub fn unpack(mut input: impl BufRead) -> Result<(u64, Records, String)> {
    let format = read_header(&mut input)?;
    let mut bytes = Vec::new();
    input.take(LARGEST as u64).read_to_end(&mut bytes)?;
    let ((expected, packed), rest): (Body, _) =
        postcard::take_from_bytes(&bytes).ok().context(DAMAGED)?;
    let size = packed.iter().fold(0usize, |sum, &(_, size, _)| sum.saturating_add(size));
    ensure!(size <= LARGEST, "it expands past the limit of {LARGEST} bytes");
    let unpack = |(key, size, value): (&str, usize, &[u8])| {
        Ok((key.into(), zstd::bulk::decompress(value, size)?))
    };
    let records: Records =
        packed.into_par_iter().map(unpack).collect::<Result<_>>().context(DAMAGED)?;
    ensure!(digest(&records) == expected && rest.is_empty(), "{DAMAGED}: its checksum differs");
    Ok((format, records, expected.into()))
}
