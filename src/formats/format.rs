//! Tells which format a file has.

use anyhow::{Result, bail};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "program", derive(clap::ValueEnum))]
pub enum Format {
    Text,
    Markdown,
    Html,
    Epub,
    /// SRT or WebVTT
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
            "srt" | "vtt" => Self::Subtitles,
            "jsonl" | "ndjson" => Self::Jsonl,
            "conllu" | "cupt" => Self::Conllu,
            _ => return None,
        })
    }

    /// Refuses the documents that people often bring, and that would be read as noise.
    pub(super) fn of_bytes(start: &[u8]) -> Result<Option<Self>> {
        if start.starts_with(b"%PDF-") {
            bail!("this is a PDF; save its text as .txt first, for example with pdftotext");
        }
        Ok(start.starts_with(b"PK\x03\x04").then_some(Self::Epub))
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
        } else if opens(&["webvtt"]) || start.lines().take(2).any(super::subtitles::is_timing) {
            Self::Subtitles
        } else if start.lines().find(|line| !line.starts_with('#')).is_some_and(is_row) {
            Self::Conllu
        } else {
            Self::Text
        }
    }
}
