//! Reads one file of any format.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, bail};
use encoding_rs::Encoding;

use super::decode::{buffered, decompress, to_text, transcode, unreadable, whole};
use super::documents::Documents;
use super::format::ZIP;
use super::plain::{Cut, LineFeeds, pieces};
use super::zipped::Zipped;
use super::{Format, Layout, Passage, conllu, docx, epub, jsonl, markdown, subtitles};
use crate::text::html;

/// The most that a format which must be read whole may hold, once decompressed.
const WHOLE_FILE_LIMIT: u64 = 256 << 20;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "program", derive(clap::Args), command(next_help_heading = "Input"))]
pub struct ReadOptions {
    /// The text has one sentence a line and spaces between tokens, which are kept as given
    #[cfg_attr(feature = "program", arg(long))]
    pub tokenized: bool,
    /// The encoding of files that are not UTF-8 and have no byte-order mark
    #[cfg_attr(feature = "program", arg(long, value_name = "LABEL", value_parser = super::parse_encoding))]
    pub encoding: Option<&'static Encoding>,
    /// The files' format, if their names and first lines do not tell it
    #[cfg_attr(
        feature = "program",
        arg(long = "input-format", id = "input_format", value_name = "FORMAT")
    )]
    pub format: Option<Format>,
    /// The field of a JSON Lines record that holds its text
    #[cfg_attr(feature = "program", arg(long, default_value = "text"))]
    pub field: String,
    /// The most bytes that a file may expand to, where there is a limit.
    #[cfg_attr(feature = "program", arg(skip))]
    pub limit: Option<u64>,
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self { tokenized: false, encoding: None, format: None, field: "text".into(), limit: None }
    }
}

/// Passes the text of `input` to `sink` in reading order. `name` tells the format, if it can.
pub fn read(
    name: &str,
    input: impl Read,
    options: &ReadOptions,
    sink: &mut dyn FnMut(Passage) -> Result<()>,
) -> Result<()> {
    let mut documents = Documents::new(name, options.tokenized, sink);
    let read = read_into(name, input, options, &mut documents).and_then(|()| documents.flush());
    read.with_context(|| format!("cannot read {name}"))
}

fn read_into(
    name: &str,
    input: impl Read,
    options: &ReadOptions,
    out: &mut Documents,
) -> Result<()> {
    let limit = options.limit.unwrap_or(WHOLE_FILE_LIMIT);
    let mut input = decompress(input)?;
    if options.limit.is_some() {
        input = buffered(std::io::Cursor::new(whole(input, limit)?));
    }
    let (format, start) =
        (options.format.or(Format::of_name(name)), input.fill_buf().map_err(unreadable)?);
    Format::check(start)?;
    if start.starts_with(ZIP) || matches!(format, Some(Format::Epub | Format::Docx)) {
        return read_zipped(&whole(input, limit)?, limit, out);
    }
    let mut input = transcode(input, options.encoding)?;
    match format.unwrap_or(Format::of_text(input.fill_buf()?)) {
        Format::Jsonl => jsonl::read(buffered(LineFeeds::new(input)), &options.field, out),
        Format::Conllu => pieces(LineFeeds::new(input), Cut::Paragraphs, |rows, line| {
            let (text, sentences) = conllu::parse(rows, line)?;
            out.send(text, Layout::Annotated(sentences))
        }),
        Format::Subtitles => out
            .text(subtitles::text(to_text(&whole(LineFeeds::new(input), limit)?, 1)?)?.as_bytes()),
        Format::Markdown => markdown::read(to_text(&whole(LineFeeds::new(input), limit)?, 1)?, out),
        Format::Html => {
            let page = html::document(to_text(&whole(input, limit)?, 1)?);
            out.set_title(page.title.as_deref());
            out.page(page)
        }
        Format::Text | Format::Epub | Format::Docx => out.text(input),
    }
}

/// What it holds tells its format, whatever its name says.
fn read_zipped(bytes: &[u8], limit: u64, out: &mut Documents) -> Result<()> {
    let mut archive = Zipped::open(bytes, limit)?;
    let has = |name| archive.has(name);
    match () {
        () if has("META-INF/container.xml") => epub::read(bytes, archive, limit, out),
        () if has("word/document.xml") => docx::read(&mut archive, out),
        () if has("content.xml") => {
            bail!("this is an OpenDocument file; save it as .docx or .txt first")
        }
        () if has("[Content_Types].xml") => {
            bail!("this is a spreadsheet or a presentation; save its text as .txt first")
        }
        () => bail!("this is a zip archive, and no EPUB or DOCX; unpack it, and give its files"),
    }
}
