//! Uploaded files, and POST /extract.

use std::collections::BTreeMap;

use axum::body::Bytes;
use axum::extract::State;
use axum::response::Response;
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::body::Body;
use super::error::{Error, Result};
use super::load::{MEDIUM, Reply, run};
use super::{Config, Shared};
use crate::formats::{self, Layout, Passage, ReadOptions, TooLarge};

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
        bytes
            .map(|bytes| {
                formats::decode(bytes).map_err(|error| Error::invalid(format!("{name}: {error:#}")))
            })
            .transpose()
    }

    /// The text of the field `file`.
    pub fn passages(&self, config: &Config) -> Result<Vec<Passage>> {
        let (name, bytes) =
            self.0.get("file").ok_or_else(|| Error::invalid("missing field `file`"))?;
        let encoding =
            self.text("encoding")?.map(|label| formats::parse_encoding(&label)).transpose();
        let encoding = encoding.map_err(|error| Error::invalid(error.to_string()))?;
        let options = ReadOptions {
            encoding,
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
            None => Error::unreadable(&anyhow::anyhow!(
                format!("{error:#}").replace("with --encoding", "in the field `encoding`")
            )),
        })
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes the form")]
struct ExtractForm {
    /// Plain text, Markdown, HTML, EPUB or subtitles.
    #[schema(value_type = String, format = Binary)]
    file: (),
    /// The encoding of a file that is not UTF-8 and has no byte-order mark.
    #[schema(nullable = false)]
    encoding: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ExtractReply {
    /// In reading order. A file without a table of contents is one chapter.
    chapters: Vec<Chapter>,
}

#[derive(Serialize, ToSchema)]
struct Chapter {
    title: Option<String>,
    /// Plain text, with a blank line between paragraphs.
    text: String,
}

/// The text of a file, as the trainer would read it
#[utoipa::path(post, path = "/extract", tag = "text", request_body(content = ExtractForm, content_type = "multipart/form-data"), responses(
    (status = 200, description = "The file's text", body = ExtractReply),
))]
pub async fn extract(State(app): Shared, mut body: Body) -> Result<Response> {
    run(&app, body.bytes.len().max(UPLOAD_COST), move |app| {
        let mut chapters: Vec<Chapter> = Vec::new();
        for passage in Form::new(&mut body, &["file", "encoding"])?.passages(&app.config)? {
            match chapters.last_mut().filter(|_| passage.chapter.is_none()) {
                Some(open) => open
                    .text
                    .extend([if passage.starts_document { "\n\n" } else { "" }, &passage.text]),
                None => chapters.push(Chapter { title: passage.chapter, text: passage.text }),
            }
        }
        Ok(Reply::json(&ExtractReply { chapters }))
    })
    .await
}
