//! Uploaded files, and POST /extract.

use std::collections::{BTreeMap, HashSet};

use axum::body::Bytes;
use axum::extract::State;
use axum::response::Response;
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::body::Body;
use super::error::{Error, Result};
use super::load::{MEDIUM, run};
use super::reply::Reply;
use super::{Config, Shared};
use crate::formats::{self, Layout, Passage, ReadOptions, TooLarge};
use crate::text::{Locator, Offsets, Span};

/// A small archive may expand to a large text, so every upload counts as large.
pub const UPLOAD_COST: usize = MEDIUM + 1;

const SMALLEST_PASSAGE: usize = 32;

/// A multipart form's fields, each with its file's name.
pub struct Form(BTreeMap<String, (String, Bytes)>);

impl Form {
    pub fn new(body: &mut Body, names: &[&str]) -> Result<Self> {
        let boundary = body
            .boundary
            .take()
            .ok_or_else(|| Error::malformed("send multipart/form-data with a field `file`"))?;
        let whole =
            std::future::ready(Ok::<_, std::convert::Infallible>(std::mem::take(&mut body.bytes)));
        let mut parts = multer::Multipart::new(futures_util::stream::once(whole), boundary);
        let malformed = |error| Error::malformed(format!("the form is damaged: {error}"));
        let read = async {
            let mut fields = BTreeMap::new();
            while let Some(field) = parts.next_field().await.map_err(malformed)? {
                let (name, file) = (
                    field.name().unwrap_or_default().to_owned(),
                    field.file_name().unwrap_or("the file").to_owned(),
                );
                if !names.contains(&name.as_str()) || fields.contains_key(&name) {
                    return Err(Error::invalid(format!(
                        "unknown or repeated field `{name}`; the fields are: {}",
                        names.join(", ")
                    )));
                }
                fields.insert(name, (file, field.bytes().await.map_err(malformed)?));
            }
            Ok(Self(fields))
        };
        // The whole body is in memory, so there is nothing to wait for.
        read.now_or_never().unwrap_or_else(|| Err(Error::malformed("the form is cut short")))
    }

    /// A field's text, unless it is missing or empty.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let bytes = self.0.get(name).map(|(_, bytes)| bytes).filter(|bytes| !bytes.is_empty());
        let encoding = if name == "encoding" { None } else { self.encoding()? };
        bytes
            .map(|bytes| {
                formats::decode_list(bytes, encoding)
                    .map_err(|error| Error::invalid(format!("{name}: {error:#}")))
            })
            .transpose()
    }

    fn encoding(&self) -> Result<Option<&'static encoding_rs::Encoding>> {
        let encoding = self.text("encoding")?.map(|label| formats::parse_encoding(&label));
        encoding.transpose().map_err(|error| Error::invalid(error.to_string()))
    }

    /// The text of the field `file`.
    pub fn passages(&self, config: &Config) -> Result<Vec<Passage>> {
        let (name, bytes) =
            self.0.get("file").ok_or_else(|| Error::invalid("missing field `file`"))?;
        let options = ReadOptions {
            encoding: self.encoding()?,
            limit: Some(config.max_upload as u64),
            ..ReadOptions::default()
        };
        let (mut passages, mut size) = (Vec::new(), 0);
        let read = formats::read(name, &bytes[..], &options, &mut |passage| {
            // A record costs memory however short its text is, and its rows are not needed.
            size += passage.text.len().max(SMALLEST_PASSAGE);
            let layout =
                if passage.layout == Layout::Prose { Layout::Prose } else { Layout::Tokenized };
            anyhow::ensure!(size <= config.max_text, TooLarge(config.max_text as u64));
            passages.push(Passage { layout, ..passage });
            Ok(())
        });
        read.map(|()| passages).map_err(|error| match error.downcast_ref() {
            Some(&TooLarge(limit)) => Error::too_large(
                "the file, once expanded,",
                format!("over {limit}"),
                limit as usize,
            ),
            None => Error::unreadable(&formats::advise(
                error,
                "or name its encoding in the field `encoding`, such as windows-1252",
            )),
        })
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes the form")]
struct ExtractForm {
    /// Plain text, Markdown, HTML, EPUB, DOCX or subtitles.
    #[schema(value_type = String, format = Binary)]
    file: (),
    /// The encoding of a file that is not UTF-8 and has no byte-order mark.
    #[schema(nullable = false)]
    encoding: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ExtractReply {
    /// The book's own, if the file has it.
    title: Option<String>,
    /// In reading order. A file without a table of contents is one chapter.
    chapters: Vec<Chapter>,
}

#[derive(Serialize, ToSchema)]
struct Chapter {
    title: Option<String>,
    /// Plain text, with a blank line between paragraphs.
    text: String,
    /// Where `text` has headings, in UTF-16 code units.
    #[schema(value_type = Vec<Vec<u32>>)]
    headings: Vec<Span>,
}

/// The text of a file, as the trainer would read it
#[utoipa::path(post, path = "/extract", tag = "text", request_body(content = ExtractForm, content_type = "multipart/form-data"), responses(
    (status = 200, description = "The file's text", body = ExtractReply),
))]
pub async fn extract(State(app): Shared, mut body: Body) -> Result<Response> {
    run(&app, body.bytes.len().max(UPLOAD_COST), move |app| {
        let (mut title, mut chapters) =
            (None, Vec::<(Option<String>, String, HashSet<String>)>::new());
        for Passage { text, starts_document, outline, .. } in
            Form::new(&mut body, &["file", "encoding"])?.passages(&app.config)?
        {
            title = title.or(outline.title);
            match chapters.last_mut().filter(|_| outline.chapter.is_none()) {
                Some((_, open, headings)) => {
                    open.extend([if starts_document { "\n\n" } else { "" }, &text]);
                    headings.extend(outline.headings);
                }
                None => {
                    chapters.push((outline.chapter, text, outline.headings.into_iter().collect()))
                }
            }
        }
        let chapter = |(title, text, headings): (_, String, _)| Chapter {
            title,
            headings: locate(&text, &headings),
            text,
        };
        Ok(Reply::json(&ExtractReply {
            title,
            chapters: chapters.into_iter().map(chapter).collect(),
        }))
    })
    .await
}

/// The paragraphs that are among `headings`.
fn locate(text: &str, headings: &HashSet<String>) -> Vec<Span> {
    let locator = Locator::text(text, Offsets::Utf16, None);
    let found = text.split("\n\n").map(str::trim).filter(|paragraph| headings.contains(*paragraph));
    let start = |paragraph: &str| paragraph.as_ptr().addr() - text.as_ptr().addr();
    found
        .map(|paragraph| locator.locate(start(paragraph)..start(paragraph) + paragraph.len()))
        .collect()
}
