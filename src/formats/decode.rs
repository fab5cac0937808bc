//! From stored bytes to UTF-8.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::format::{OFFICE_97, ZIP};

/// The most bytes of a list or a dictionary that is read whole.
pub const LONGEST_LIST: u64 = 1 << 30;

pub type Stream<'a> = BufReader<Box<dyn Read + 'a>>;

pub fn buffered<'a>(input: impl Read + 'a) -> Stream<'a> {
    BufReader::with_capacity(1 << 16, Box::new(input))
}

pub fn decompress<'a>(input: impl Read + 'a) -> Result<Stream<'a>> {
    let mut input = buffered(input);
    Ok(match input.fill_buf()? {
        [0x1f, 0x8b, ..] => buffered(flate2::bufread::MultiGzDecoder::new(input)),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50, 0x2a, 0x4d, 0x18, ..] => {
            buffered(zstd::Decoder::with_buffer(input)?)
        }
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => buffered(bzip2::bufread::MultiBzDecoder::new(input)),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            buffered(liblzma::bufread::XzDecoder::new_multi_decoder(input))
        }
        _ => input,
    })
}

/// The error of an input that expands past a limit.
#[derive(Debug, thiserror::Error)]
#[error("it expands past the limit of {0} bytes; split it")]
pub struct TooLarge(pub u64);

pub fn whole(input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    anyhow::ensure!(bytes.len() as u64 <= limit, TooLarge(limit));
    Ok(bytes)
}

/// The system's own errors say what is wrong. A decompressor's do not.
pub fn unreadable(error: std::io::Error) -> anyhow::Error {
    if error.raw_os_error().is_some() {
        error.into()
    } else {
        anyhow!("it is damaged or cut short; get another copy")
    }
}

/// A byte-order mark decides the encoding, then `encoding`. UTF-8 is left for `to_text` to check.
pub fn transcode<'a>(input: Stream<'a>, encoding: Option<&'static Encoding>) -> Result<Stream<'a>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding.filter(|&encoding| encoding != encoding_rs::UTF_8));
    let mut decoded = decoder.bom_override(true).utf8_passthru(true).strip_bom(true).build(input);
    // The decoder's first read gives only the bytes that it peeked at, too few to tell a format.
    let mut start = vec![0; 1 << 12];
    let mut length = decoded.read(&mut start).map_err(unreadable)?;
    if length <= 3 {
        length += decoded.read(&mut start[length..])?;
    }
    start.truncate(length);
    Ok(buffered(std::io::Cursor::new(start).chain(decoded)))
}

/// Checks bytes that start on line `line`.
pub fn to_text(bytes: &[u8], line: usize) -> Result<&str> {
    let text = simdutf8::compat::from_utf8(bytes).map_err(|error| error.valid_up_to());
    // NUL is valid, but only UTF-16 without its mark, or a binary file, holds it.
    let at = match (text, memchr::memchr(0, bytes)) {
        (Ok(text), None) => return Ok(text),
        (Ok(_), Some(at)) | (Err(at), _) => at,
    };
    let line = line + count_lines(&bytes[..at]);
    let column = at - memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1) + 1;
    bail!(NotUtf8 { line, column, byte: bytes[at] })
}

#[derive(Debug, thiserror::Error)]
#[error("line {line}, byte {column} (0x{byte:02x}) is not UTF-8 text; save the file as UTF-8")]
struct NotUtf8 {
    line: usize,
    column: usize,
    byte: u8,
}

/// Adds to an error of encoding how else to mend it, which only the caller knows.
pub fn advise(error: anyhow::Error, advice: &str) -> anyhow::Error {
    if error.is::<NotUtf8>() { anyhow!("{error:#}, {advice}") } else { error }
}

/// For a file that is the only one that `--encoding` applies to.
pub fn advise_option(error: anyhow::Error) -> anyhow::Error {
    advise(
        error,
        "or name its encoding with --encoding, such as windows-1252, shift_jis or utf-16le",
    )
}

pub fn count_lines(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

pub fn parse_encoding(label: &str) -> Result<&'static Encoding> {
    let spellings = [label.to_owned(), label.replace(['-', '_'], ""), label.replace('_', "-")];
    (spellings.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes())))
        .ok_or_else(|| anyhow!("unknown encoding; try windows-1252, koi8-r, shift_jis or utf-16le"))
}

/// A file, decompressed. `-` is standard input.
pub fn open(path: &Path) -> Result<Stream<'static>> {
    let open = || match path.to_str() {
        Some("-") => decompress(std::io::stdin()),
        _ => decompress(File::open(path)?),
    };
    open().with_context(|| format!("cannot read {}", path.display()))
}

/// A whole list or dictionary.
pub fn read_text(path: &Path, encoding: Option<&'static Encoding>) -> Result<String> {
    transcode(open(path)?, encoding)
        .and_then(whole_text)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// A list that comes beside a text. `encoding` may be meant for the text alone, so UTF-8 is read as that.
pub fn decode_list(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<String> {
    decode(bytes, encoding.filter(|_| str::from_utf8(bytes).is_err()))
}

pub fn read_list(path: &Path, encoding: Option<&'static Encoding>) -> Result<String> {
    let bytes = whole(open(path)?, LONGEST_LIST);
    bytes
        .and_then(|bytes| decode_list(&bytes, encoding))
        .with_context(|| format!("cannot read {}", path.display()))
}

pub fn decode(bytes: &[u8], encoding: Option<&'static Encoding>) -> Result<String> {
    whole_text(transcode(buffered(bytes), encoding)?)
}

pub fn whole_text(input: impl Read) -> Result<String> {
    let bytes = whole(input, LONGEST_LIST)?;
    anyhow::ensure!(
        ![ZIP, OFFICE_97].iter().any(|mark| bytes.starts_with(mark)),
        "this is a spreadsheet, a deck or another archive; save or export the list as CSV or plain text"
    );
    Ok(to_text(&bytes, 1)?.to_owned())
}
