//! POST /study.

use axum::extract::State;
use axum::response::Response;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::body::{Body, List};
use super::error::{Error, Result, at_most};
use super::input::{Markup, MinScore, check_size};
use super::load::run;
use super::registry::ModelVersion;
use super::reply::Reply;
use super::upload::{Form, UPLOAD_COST};
use super::{Config, Shared};
use crate::Level;
use crate::formats::{Layout, Passage, lists, stretches};
use crate::study::{self, StudyPhrase, export};
use crate::text::{JsonText, html};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({"text": "She looked it up in spite of him.", "known": ["in spite of"]}))]
struct StudyRequest {
    #[schema(value_type = String)]
    text: JsonText,
    markup: Option<Markup>,
    /// Without it, the text's language chooses.
    model: Option<String>,
    /// Phrases, in any form, or ids to leave out.
    #[serde(default)]
    #[schema(value_type = Vec<String>)]
    known: List,
    /// Leaves out the phrases that are easier than this.
    level: Option<Level>,
    /// The most phrases. Without it, all are returned.
    #[schema(value_type = Option<u64>, maximum = 4_294_967_295u32)]
    limit: Option<u32>,
    #[schema(value_type = Option<f32>, minimum = 0, maximum = 1)]
    min_score: Option<MinScore>,
    format: Option<StudyFormat>,
    /// The language's name in the learner's Lute. The default is its English name.
    lute_language: Option<String>,
}

/// The fields that are not described here are as in the JSON request.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[expect(dead_code, reason = "it only describes the form")]
struct StudyForm {
    /// Plain text, Markdown, HTML, EPUB, DOCX or subtitles.
    #[schema(value_type = String, format = Binary)]
    file: (),
    /// The encoding of a file that is not UTF-8 and has no byte-order mark.
    encoding: Option<String>,
    /// A list with one phrase a line, or Lute's or Anki's export.
    known: Option<String>,
    model: Option<String>,
    level: Option<Level>,
    limit: Option<u32>,
    #[schema(minimum = 0, maximum = 1)]
    min_score: Option<f32>,
    format: Option<StudyFormat>,
    lute_language: Option<String>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum StudyFormat {
    Json,
    Lute,
    Anki,
}

#[derive(Serialize, ToSchema)]
struct StudyReply<'a> {
    model: &'a ModelVersion,
    /// The number of phrases before `limit`.
    total: usize,
    /// The most worth learning first.
    phrases: Vec<StudyPhrase<'a>>,
}

/// A text's phrases, ranked by how much they are worth learning
#[utoipa::path(post, path = "/study", tag = "text",
    request_body(content((StudyRequest = "application/json"), (StudyForm = "multipart/form-data"))),
    responses((status = 200, description = "The phrases as JSON, or a file for Lute or Anki", content(
        (StudyReply = "application/json"), (String = "text/csv"), (String = "text/plain"),
    ))),
)]
pub async fn study(State(app): Shared, mut body: Body) -> Result<Response> {
    run(
        &app,
        body.bytes.len().max(if body.boundary.is_some() { UPLOAD_COST } else { 0 }),
        move |app| {
            let (request, passages) = if body.boundary.is_some() {
                of_form(&mut body, &app.config)?
            } else {
                of_json(&body, &app.config)?
            };
            let known = request.known.read::<JsonText>("known", app.config.max_list)?;
            let known: Vec<_> = known.into_iter().map(|phrase| phrase.0).collect();
            let served =
                app.registry.for_text(request.model.as_deref(), &Passage::sample(&passages))?;
            let mut phrases = study::study(
                &served.model.finder,
                &passages,
                &known,
                request.min_score.map(|cut| cut.0),
                request.level,
            );
            let total = phrases.len();
            phrases.truncate(request.limit.map_or(total, |limit| limit as usize));
            Ok(match request.format.unwrap_or(StudyFormat::Json) {
                StudyFormat::Json => {
                    Reply::json(&StudyReply { model: &served.identity, total, phrases })
                }
                StudyFormat::Anki => Reply::text(
                    "text/plain; charset=utf-8",
                    export::anki(&phrases, &served.model.finder.language),
                ),
                StudyFormat::Lute => {
                    let language = request
                        .lute_language
                        .unwrap_or(export::lute_language(&served.model.finder.language));
                    at_most(100, language.chars().count(), "characters in `lute_language`")?;
                    Reply::text("text/csv; charset=utf-8", export::lute(&phrases, &language))
                }
            })
        },
    )
    .await
}

fn of_json(body: &Body, config: &Config) -> Result<(StudyRequest, Vec<Passage>)> {
    let mut request: StudyRequest = body.json()?;
    let text = std::mem::take(&mut request.text).0;
    check_size(config, text.len())?;
    let text = if request.markup.is_some() { html::document(&text).text } else { text };
    Ok((request, stretches(&text).map(|bytes| Passage::new(&text[bytes], Layout::Prose)).collect()))
}

fn of_form(body: &mut Body, config: &Config) -> Result<(StudyRequest, Vec<Passage>)> {
    const FIELDS: [&str; 9] = [
        "file",
        "encoding",
        "known",
        "model",
        "level",
        "format",
        "lute_language",
        "limit",
        "min_score",
    ];
    let (form, mut fields) =
        (Form::new(body, &FIELDS)?, Map::from_iter([("text".into(), "".into())]));
    for name in &FIELDS[2..] {
        let Some(text) = form.text(name)? else { continue };
        let value = match *name {
            "known" => lists::phrases(&text, config.max_list)
                .map_err(|error| Error::invalid(format!("known: {error:#}")))?
                .into(),
            "limit" | "min_score" => text.trim().parse().map_or(text.into(), Value::Number),
            _ => text.into(),
        };
        fields.insert((*name).into(), value);
    }
    let request = serde_path_to_error::deserialize(Value::Object(fields))
        .map_err(|error| Error::invalid(error.to_string()))?;
    Ok((request, form.passages(config)?))
}
