//! From stored bytes to UTF-8.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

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
#[derive(Debug)]
pub struct TooLarge(pub u64);

impl std::fmt::Display for TooLarge {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "it expands past the limit of {} bytes; split it", self.0)
    }
}

impl std::error::Error for TooLarge {}

/// A byte-order mark decides the encoding, then `encoding`. UTF-8 is left for `to_text` to check.
pub fn transcode<'a>(input: Stream<'a>, encoding: Option<&'static Encoding>) -> Result<Stream<'a>> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding.filter(|&encoding| encoding != encoding_rs::UTF_8));
    let mut decoded = decoder.bom_override(true).utf8_passthru(true).strip_bom(true).build(input);
    // The decoder's first read gives only the bytes that it peeked at, too few to tell a format.
    let mut start = vec![0; 1 << 12];
    let mut length = decoded.read(&mut start)?;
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
    bail!(
        "line {line}, byte {column} (0x{:02x}) is not UTF-8 text; save the file as UTF-8, or name \
         its encoding with --encoding, such as windows-1252, shift_jis or utf-16le",
        bytes[at]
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

/// A list or a dictionary as a stream of UTF-8, not yet checked.
pub fn open_text(path: &Path, encoding: Option<&'static Encoding>) -> Result<Stream<'static>> {
    let open = || match path.to_str() {
        Some("-") => transcode(decompress(std::io::stdin())?, encoding),
        _ => transcode(decompress(File::open(path)?)?, encoding),
    };
    open().with_context(|| format!("cannot read {}", path.display()))
}

/// A whole list or dictionary.
pub fn read_text(path: &Path, encoding: Option<&'static Encoding>) -> Result<String> {
    whole_text(open_text(path, encoding)?)
        .with_context(|| format!("cannot read {}", path.display()))
}

/// An uploaded list.
pub fn decode(bytes: &[u8]) -> Result<String> {
    whole_text(transcode(buffered(bytes), None)?)
}

pub fn whole_text(mut input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes)?;
    anyhow::ensure!(
        !bytes.starts_with(b"PK\x03\x04"),
        "this is a spreadsheet or another zip archive; save the list as CSV"
    );
    Ok(to_text(&bytes, 1)?.to_owned())
}
