//! Reads one file of any format.

use std::io::{BufRead, Read};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::decode::{TooLarge, decompress, to_text, transcode};
use super::documents::Documents;
use super::plain::{Cut, pieces};
use super::{Format, Layout, Passage, conllu, epub, jsonl, markdown, subtitles};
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
        input = super::decode::buffered(std::io::Cursor::new(whole(input, limit)?));
    }
    let format = options.format.or(Format::of_bytes(input.fill_buf()?)?).or(Format::of_name(name));
    if format == Some(Format::Epub) {
        return epub::read(whole(input, limit)?, limit, out);
    }
    let mut input = transcode(input, options.encoding)?;
    match format.unwrap_or(Format::of_text(input.fill_buf()?)) {
        Format::Jsonl => jsonl::read(input, &options.field, out),
        Format::Conllu => pieces(input, Cut::Paragraphs, |rows, line| {
            let (text, sentences) = conllu::parse(rows, line)?;
            out.send(text, Layout::Annotated(sentences))
        }),
        Format::Text | Format::Epub => out.text(input),
        marked_up => {
            let bytes = whole(input, limit)?;
            let source = to_text(&bytes, 1)?;
            let text = match marked_up {
                Format::Subtitles => subtitles::text(source)?,
                Format::Markdown => markdown::text(source)?,
                _ => html::text(source),
            };
            out.text(text.as_bytes())
        }
    }
}

fn whole(input: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, TooLarge(limit));
    Ok(bytes)
}
