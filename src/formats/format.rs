//! Tells which format a file has.

use anyhow::{Result, bail};

pub const ZIP: &[u8] = b"PK\x03\x04";
pub const OFFICE_97: &[u8] = b"\xd0\xcf\x11\xe0";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "program", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Markdown,
    Html,
    Epub,
    Docx,
    /// SRT, WebVTT, ASS or SSA
    Subtitles,
    /// One JSON object a line
    Jsonl,
    /// CoNLL-U or cupt
    Conllu,
}

impl Format {
    pub(super) fn of_name(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let compression = ["gz", "zst", "zstd", "bz2", "xz"];
        let mut extensions = name.split('.').skip(1).collect::<Vec<_>>().into_iter().rev();
        Some(match extensions.find(|extension| !compression.contains(extension))? {
            "txt" | "text" | "tok" => Self::Text,
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "epub" => Self::Epub,
            "docx" => Self::Docx,
            "srt" | "vtt" | "ass" | "ssa" => Self::Subtitles,
            "jsonl" | "ndjson" => Self::Jsonl,
            "conllu" | "cupt" => Self::Conllu,
            _ => return None,
        })
    }

    /// Refuses the documents that people often bring, and that would be read as noise.
    pub(super) fn check(start: &[u8]) -> Result<()> {
        let has =
            |at: usize, mark: &[u8]| start.get(at..).is_some_and(|rest| rest.starts_with(mark));
        bail!(match () {
            () if has(0, b"%PDF-") =>
                "this is a PDF; save its text as .txt first, for example with pdftotext",
            () if has(0, br"{\rtf") => "this is an RTF document; save it as .docx or .txt first",
            () if has(0, OFFICE_97) =>
                "this is an old Word document (.doc), or an Office file with a password; save it as .docx or .txt first, without one",
            () if has(60, b"BOOKMOBI") =>
                "this is a Kindle book (MOBI or AZW); convert it to EPUB first, for example with Calibre",
            () if has(0, b"AT&TFORM") =>
                "this is a DjVu book; save its text as .txt first, for example with djvutxt",
            () if has(0, b"Rar!\x1a") || has(0, b"7z\xbc\xaf") || has(257, b"ustar") =>
                "this is an archive; unpack it, and give its files",
            () if has(0, b"\x89PNG") || has(0, b"\xff\xd8\xff") =>
                "this is an image; get its text with an OCR program first",
            () => return Ok(()),
        })
    }

    /// For a pipe, or a file whose name does not tell.
    pub(super) fn of_text(start: &[u8]) -> Self {
        let start = String::from_utf8_lossy(&start[..start.len().min(4096)]).to_lowercase();
        let start = start.trim_start();
        let opens = |marks: &[&str]| marks.iter().any(|mark| start.starts_with(mark));
        let is_row = |line: &str| line.starts_with('1') && line.matches('\t').count() >= 9;
        if start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
            Self::Jsonl
        } else if opens(&["<!doctype html", "<html", "<?xml"]) {
            Self::Html
        } else if opens(&["webvtt", "[script info]"])
            || start.lines().take(2).any(super::subtitles::is_timing)
        {
            Self::Subtitles
        } else if start.lines().find(|line| !line.starts_with('#')).is_some_and(is_row) {
            Self::Conllu
        } else {
            Self::Text
        }
    }
}
